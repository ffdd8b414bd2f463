//! Guesses at where on a wave the bullet is, each as a gun of one kind would make it.

use sidestep_core::duel::learning::bumps::{Bumps, CURVES, Sketch, copy_by_curve};
use sidestep_core::duel::learning::math::to_byte;
use sidestep_core::duel::learning::{Memory, Traits, VirtualWaves};
use sidestep_core::duel::rules::{MAX_POWER, MAX_SPEED, bullet_speed};
use sidestep_core::duel::tracker::EndedWave;
use sidestep_core::duel::{Percept, Setup, Situation, Span, Target, Tracker, Wave};
use sidestep_core::vectorised;

use super::curve::{BINS, BINS_PER_FACTOR, Curve, middle_of};
use super::place::{Place, Scale};
use super::recipes::{Likeness, RECIPES, Source};

/// The experts that aim simply, and those that only know where the dodger can get to.
const AIMS: usize = 5;
const SHAPES: usize = 2 + BUMPS.len();
/// The middles of broad bumps across the dodger's room, from which the gate can build any prior.
const BUMPS: [f32; 5] = [-0.9, -0.45, 0.0, 0.45, 0.9];
pub const MEMORIES: usize = RECIPES.len();
/// Each memory is read in both of a [`Place`]'s measures.
pub const EXPERTS: usize = AIMS + SHAPES + 2 * MEMORIES;
/// The memories whose curves are drawn together. The first such group is of those that hold bullets.
const GROUP: usize = CURVES / 2;

const _: () = {
    let mut memory = 0;
    while memory < MEMORIES {
        assert!(matches!(RECIPES[memory].source, Source::Bullets) == (memory < GROUP));
        memory += 1;
    }
};

/// The turns of lateral speed that are kept, and those back in time that make a pattern.
pub const HISTORY: usize = 64;
const LAGS: [usize; 16] = [0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, 28, 32, 36];
const LAG_WEIGHTS: [u8; 16] = [90, 70, 60, 50, 50, 50, 45, 40, 40, 35, 30, 30, 25, 25, 20, 20];

/// All that the experts remember of a battle.
#[derive(Clone, Debug)]
pub struct Experts {
    /// One for each recipe.
    pub memories: Vec<Memory<Place>>,
    pub waves: VirtualWaves<Moment>,
    /// The dodger's clockwise speed, indexed by turn.
    pub velocities: Vec<f32>,
    /// That of the last bullet.
    pub speed: f64,
    pub turn: u32,
}

/// What each expert thinks of one wave: a row of [`BINS`] heights, of which the greatest is 255.
#[derive(Clone, Debug)]
pub struct Opinions {
    /// The rows, one after another.
    pub heights: Vec<u8>,
}

/// The dodger as it was aimed at.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub situation: Situation,
    pub pattern: Traits,
    pub scale: Scale,
}

impl Default for Experts {
    fn default() -> Self {
        Self {
            memories: RECIPES.iter().map(|recipe| Memory::new(recipe.capacity)).collect(),
            waves: VirtualWaves::default(),
            velocities: vec![0.0; HISTORY],
            speed: bullet_speed(MAX_POWER),
            turn: u32::MAX,
        }
    }
}

impl Experts {
    /// The bytes of their memories.
    pub fn footprint() -> usize {
        RECIPES.iter().map(|recipe| Memory::<Place>::footprint(recipe.capacity)).sum()
    }

    /// Sends a wave after the dodger on every turn, as a learning gun does.
    pub fn watch(&mut self, percept: &Percept, tracker: &Tracker) {
        if percept.turn <= std::mem::replace(&mut self.turn, percept.turn) {
            self.waves.start_round(&percept.setup);
            self.velocities.fill(0.0);
        }
        if tracker.enemy().is_none() {
            return;
        }
        if let Some(wave) = tracker.new_wave() {
            self.speed = wave.speed;
        }
        let me = tracker.me_as_target();
        self.velocities[percept.turn as usize % HISTORY] = me.lateral_speed() as f32;
        self.waves.break_on(me, percept.turn, 0.0, |moment, offset| {
            remember(&mut self.memories, Source::Turns, &moment, offset);
        });
        let moment = self.moment(&percept.setup, me, self.speed, percept.turn);
        self.waves.send(me, percept.turn, self.speed, moment);
    }

    pub fn learn(&mut self, setup: &Setup, ended: &EndedWave, covered: Option<Span>) {
        let moment = self.moment_of(setup, &ended.wave);
        let visit = ended.wave.visit.or(covered.map(Span::middle));
        for (source, offset) in [(Source::Bullets, ended.found), (Source::Visits, visit)] {
            if let Some(offset) = offset {
                remember(&mut self.memories, source, &moment, offset);
            }
        }
    }

    /// What they all think of `wave`.
    pub fn consult(&self, setup: &Setup, wave: &Wave) -> Opinions {
        let moment = self.moment_of(setup, wave);
        let mut opinions = Opinions { heights: vec![0; EXPERTS * BINS] };
        let fixed = aims(wave).into_iter().chain(shapes(&moment.scale));
        fixed.enumerate().for_each(|(expert, curve)| opinions.set(expert, &curve));
        (0..MEMORIES).step_by(GROUP).for_each(|first| self.recall(first, &moment, &mut opinions));
        opinions
    }

    /// `opinions` of `wave`, with the bullets that have been found since.
    pub fn reconsider(&self, setup: &Setup, wave: &Wave, mut opinions: Opinions) -> Opinions {
        self.recall(0, &self.moment_of(setup, wave), &mut opinions);
        opinions
    }

    /// Lays what came of like moments on a wave, for the group of memories from `first` on.
    fn recall(&self, first: usize, moment: &Moment, opinions: &mut Opinions) {
        let mut sketch = Sketch::<BINS>::default();
        let [mut by_escape, mut by_room] = [Bumps::default(), Bumps::default()];
        let mut places = [Place { of_escape: 0.0, of_room: 0.0 }; _];
        for member in 0..GROUP {
            let (recipe, memory) = (&RECIPES[first + member], &self.memories[first + member]);
            let nearest = memory.search(moment.traits(recipe.likeness), recipe.neighbours);
            (by_escape.count, by_room.count) = (nearest.iter().len(), nearest.iter().len());
            memory.copy_notes(&nearest, &mut places);
            for (bump, place) in places[..by_room.count].iter().enumerate() {
                by_escape.middles[bump] = middle_of(place.of_escape);
                by_room.middles[bump] = middle_of(moment.scale.guess_factor(place.of_room));
            }
            for (weight, neighbour) in by_escape.weights.iter_mut().zip(nearest.iter()) {
                let unlike = 1.0 + neighbour.distance as f32 / recipe.near;
                *weight = 1.0 / (unlike * (1.0 + neighbour.age as f32 / recipe.recent));
            }
            by_room.weights = by_escape.weights;
            sketch.add(2 * member, &by_escape, recipe.spread * BINS_PER_FACTOR);
            sketch.add(2 * member + 1, &by_room, recipe.spread * BINS_PER_FACTOR);
        }
        let mut curves = [[0.0; BINS]; CURVES];
        copy_by_curve(sketch.draw(), curves.each_mut());
        opinions.set_scaled(AIMS + SHAPES + 2 * first, curves.as_flattened(), 255.0);
    }

    /// A gun aims two turns before its shot flies.
    fn moment_of(&self, setup: &Setup, wave: &Wave) -> Moment {
        self.moment(setup, &wave.target, wave.speed, wave.turn.saturating_sub(2))
    }

    fn moment(&self, setup: &Setup, me: &Target, speed: f64, turn: u32) -> Moment {
        let speeds = LAGS.iter().map(|lag| self.velocities[(turn as usize + HISTORY - lag) % HISTORY]);
        let shares = speeds.map(|speed| 0.5 + speed * (0.5 * me.direction / MAX_SPEED) as f32);
        Moment {
            situation: me.situation(setup, speed),
            pattern: Traits::new(shares, &LAG_WEIGHTS),
            scale: Scale::new(setup, me, speed),
        }
    }
}

fn remember(memories: &mut [Memory<Place>], source: Source, moment: &Moment, offset: f64) {
    let place = moment.scale.place(offset);
    for (memory, recipe) in memories.iter_mut().zip(&RECIPES).filter(|(_, recipe)| recipe.source == source) {
        memory.remember(moment.traits(recipe.likeness), place);
    }
}

/// The three simple guns, and two that lead by the lateral speed alone: the present one, and the mean.
fn aims(wave: &Wave) -> [Curve; AIMS] {
    let [head_on, linear, circular] = wave.simple_aims;
    let lead = |speed: f64| libm::asin((speed / wave.speed).clamp(-1.0, 1.0));
    let offsets = [head_on, linear, circular, lead(wave.target.lateral_speed()), lead(wave.target.drift)];
    offsets.map(|offset| Curve::bump(wave.guess_factor(offset) as f32, 0.08))
}

fn shapes(scale: &Scale) -> impl Iterator<Item = Curve> {
    let plateaus = [Curve::plateau(-1.0, 1.0), Curve::plateau(-scale.room_astern, scale.room_ahead)];
    plateaus.into_iter().chain(BUMPS.map(|share| Curve::bump(scale.guess_factor(share), 0.45)))
}

impl Opinions {
    /// Each expert's heights.
    /// The heights of each expert.
    pub fn rows(&self) -> &[[u8; BINS]] {
        self.heights.as_chunks().0
    }

    fn set(&mut self, expert: usize, Curve(curve): &Curve) {
        // Floats that are not negative sort as their bits do, and integers are compared many at a time.
        let peak = curve
            .iter()
            .fold(1e-9f32.to_bits().cast_signed(), |peak, height| peak.max(height.to_bits().cast_signed()));
        self.set_scaled(expert, curve, 255.0 / f32::from_bits(peak.cast_unsigned()));
    }

    /// Writes `heights` times `scale` to the rows from that of `expert` on.
    fn set_scaled(&mut self, expert: usize, heights: &[f32], scale: f32) {
        let bytes = &mut self.heights[expert * BINS..];
        vectorised(
            #[inline(always)]
            || {
                for (byte, height) in bytes.iter_mut().zip(heights) {
                    *byte = to_byte(height * scale + 0.5);
                }
            },
        );
    }
}

impl Moment {
    fn traits(&self, likeness: Likeness) -> Traits {
        match likeness {
            Likeness::Situation(weights) => Traits::new(self.situation, &weights),
            Likeness::Pattern => self.pattern,
        }
    }
}
