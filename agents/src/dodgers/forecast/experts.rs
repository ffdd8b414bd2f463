//! Guesses at where on a wave the bullet is, each as a gun of one kind would make it.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::learning::bumps::{CURVES, Sketch, copy_by_curve};
use sidestep_core::duel::learning::math::to_byte;
use sidestep_core::duel::learning::{Ensemble, Neighbourhood, Scale, Source, Traits, VirtualWaves};
use sidestep_core::duel::rules::{BULLET_SPEEDS, MAX_POWER, MAX_SPEED, bullet_speed};
use sidestep_core::duel::surf::evidence;
use sidestep_core::duel::tracker::EndedWave;
use sidestep_core::duel::{Percept, Setup, Span, Target, Tracker, Wave};
use sidestep_core::stored::Length;
use sidestep_core::{validate, vectorised};

use super::curve::{BINS, BINS_PER_FACTOR, Curve, middle_of};
use super::dodger_state::{DodgerState, LAGS, MODELS, PATTERN};

/// The experts that aim simply, and those that only know where the dodger can get to.
const AIMS: usize = 5;
const SHAPES: usize = 2 + BUMPS.len();
/// The middles of broad bumps across the dodger's room, from which the gate can build any prior.
const BUMPS: [f32; 5] = [-0.9, -0.45, 0.0, 0.45, 0.9];
/// Each nearest-neighbour model makes two experts: one for each measure of a `Place`.
pub const EXPERTS: usize = AIMS + SHAPES + 2 * MODELS.len();
/// The models whose curves are drawn together. The first such group is of those that learn from bullets.
const GROUP: usize = CURVES / 2;

const _: () = {
    let mut index = 0;
    while index < MODELS.len() {
        assert!(matches!(MODELS[index].source, Source::Bullets) == (index < GROUP));
        index += 1;
    }
};

/// The turns of lateral speed that are kept.
const HISTORY: usize = 64;

type Memories = Ensemble<DodgerState, { MODELS.len() }>;

/// All that the experts remember of a battle.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Experts {
    memories: Memories,
    waves: VirtualWaves<DodgerState>,
    /// The dodger's clockwise speed, indexed by turn.
    velocities: Vec<f32>,
    /// The speed of the last bullet.
    speed: f64,
    pub turn: u32,
}

validate!(Experts: velocities in Length::exactly(HISTORY), speed in BULLET_SPEEDS);

/// What each expert thinks of one wave: a row of [`BINS`] heights, of which the greatest is 255.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Opinions {
    /// The rows, one after another.
    pub heights: Vec<u8>,
}

validate!(Opinions: heights in Length::exactly(EXPERTS * BINS));

impl Default for Experts {
    fn default() -> Self {
        Self {
            memories: Memories::default(),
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
        Memories::footprint()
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
        self.waves.break_on(me, percept.turn, 0.0, |state, offset| {
            self.memories.remember(Source::Turns, &state, state.scale.place(offset));
        });
        let state = self.state(&percept.setup, me, self.speed, percept.turn);
        self.waves.send(me, percept.turn, self.speed, state);
    }

    pub fn learn(&mut self, setup: &Setup, ended: &EndedWave, covered: Option<Span>) {
        let state = self.state_of(setup, &ended.wave);
        for (source, offset) in evidence(ended, covered) {
            self.memories.remember(source, &state, state.scale.place(offset));
        }
    }

    /// What they all think of `wave`.
    pub fn consult(&self, setup: &Setup, wave: &Wave) -> Opinions {
        let state = self.state_of(setup, wave);
        let mut opinions = Opinions { heights: vec![0; EXPERTS * BINS] };
        let fixed = aims(wave).into_iter().chain(shapes(&state.scale));
        fixed.enumerate().for_each(|(expert, curve)| opinions.set(expert, &curve));
        (0..MODELS.len()).step_by(GROUP).for_each(|first| self.recall(first, &state, &mut opinions));
        opinions
    }

    /// `opinions` of `wave`, with the bullets that have been found since.
    pub fn reconsider(&self, setup: &Setup, wave: &Wave, mut opinions: Opinions) -> Opinions {
        self.recall(0, &self.state_of(setup, wave), &mut opinions);
        opinions
    }

    /// Lays on a wave what came of similar states, for the group of models from `first` on.
    fn recall(&self, first: usize, state: &DodgerState, opinions: &mut Opinions) {
        let (mut sketch, mut neighbours) = (Sketch::<BINS>::default(), Neighbourhood::default());
        for member in 0..GROUP {
            let index = first + member;
            self.memories.weigh(index, &self.memories.search(index, state), &mut neighbours);
            let half_width = MODELS[index].spread * BINS_PER_FACTOR;
            sketch.add(2 * member, &neighbours, half_width, |place| middle_of(place.of_escape));
            sketch.add(2 * member + 1, &neighbours, half_width, |place| {
                middle_of(state.scale.guess_factor(place.of_room))
            });
        }
        let mut curves = [[0.0; BINS]; CURVES];
        copy_by_curve(sketch.draw(), curves.each_mut());
        opinions.set_scaled(AIMS + SHAPES + 2 * first, curves.as_flattened(), 255.0);
    }

    /// A gun aims two turns before its shot flies.
    fn state_of(&self, setup: &Setup, wave: &Wave) -> DodgerState {
        self.state(setup, &wave.target, wave.speed, wave.turn.saturating_sub(2))
    }

    fn state(&self, setup: &Setup, me: &Target, speed: f64, turn: u32) -> DodgerState {
        let speeds = LAGS.iter().map(|lag| self.velocities[(turn as usize + HISTORY - lag) % HISTORY]);
        let shares = speeds.map(|speed| 0.5 + speed * (0.5 * me.direction / MAX_SPEED) as f32);
        DodgerState {
            situation: me.situation(setup, speed),
            pattern: Traits::new(shares, PATTERN),
            scale: Scale::new(setup, me, speed),
        }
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
