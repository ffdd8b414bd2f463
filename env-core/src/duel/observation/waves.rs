//! The `waves` observation: what a surfer knows, as seen from the dodger. docs/observations.md
//! defines each field.
//!
//! Sideways quantities are positive the way that the policy's own "go" leads: clockwise under the
//! `orbit` action, and otherwise whichever way round the dodger's nose points. A policy so learns
//! each dodge once, and not once more for its mirror image.

use super::evidence::Evidence;
use super::visits::Visits;
use super::wave_view::{Note, WaveView};
use crate::cpu::{prefetch, prefetch_first};
use crate::duel::rules::{HALF_WIDTH, MAX_SPEED, MAX_TURN, START_ENERGY};
use crate::duel::tracker::EndedWave;
use crate::duel::{ActionKind, Belief, DuelConfig, Motion, Percept, Setup, Tracker, Wave};
use crate::fields::{Signed, Unit};
use crate::geometry::Point;
use crate::random::{Key, Purpose, Stream};

/// Room to a wall beyond this makes no difference.
const FAR: f64 = 250.0;
/// A wall that is nearer than this starts to push.
const CLOSE: f64 = 80.0;

crate::observation! {
    pub(super) struct WavesView {
        distance: Unit,
        lateral_speed: Signed,
        advancing_speed: Signed,
        velocity: Signed,
        previous_velocity: Signed,
        turn_rate: Signed,
        /// The heading against the bearing from the enemy. At a cosine of 1 the nose points away.
        heading_sin: Signed,
        heading_cos: Signed,
        /// Of four times that bearing. A classic hit box never turns, so it is narrowest at a cosine of 1.
        slant_sin: Signed,
        slant_cos: Signed,
        /// To the corner that is farthest from the enemy.
        corner: Way,
        /// To the wall that is farthest from the enemy, straight across from it.
        far_wall: Way,
        /// Away from the walls that are close.
        walls: Way,
        room: Room,
        energy: Unit,
        enemy_energy: Unit,
        enemy_gun_heat: Unit,
        enemy_lateral_speed: Signed,
        enemy_advancing_speed: Signed,
        experience: Unit,
        hit_rate: Unit,
        recent_hit_rate: Unit,
        /// How likely a random shot would have hit, on the waves that ended in this step.
        exposure: Unit,
        matches: Matches,
        waves: [WaveView; 2],
    }

    /// A vector, as the dodger's body sees it.
    pub(super) struct Way {
        right: Signed,
        ahead: Signed,
    }

    pub(super) struct Room {
        orbit_on: Unit,
        orbit_back: Unit,
        ahead: Unit,
        astern: Unit,
        away: Unit,
    }

    pub(super) struct Matches {
        head_on: Unit,
        linear: Unit,
        circular: Unit,
        none: Unit,
    }
}

/// All that the `waves` observation remembers.
#[derive(Clone, Debug, Default)]
pub(crate) struct WaveWatcher {
    pub tracker: Tracker,
    /// One for each of the tracker's waves, in their order.
    pub notes: Vec<Note>,
    pub orbits: bool,
    pub frame_skip: u32,
    pub exposure: f32,
    /// The last turn of the step that `exposure` belongs to.
    pub exposed_until: u32,
    pub evidence: Evidence,
    pub visits: Visits,
    pub dice: Stream,
}

impl WaveWatcher {
    pub fn footprint(setup: &Setup) -> usize {
        let waves = setup.most_bullets() * (size_of::<Wave>() + size_of::<Note>());
        size_of::<Self>() + Evidence::HEAP + Visits::footprint(setup) + waves + 4 * size_of::<EndedWave>()
    }

    pub fn start_round(&mut self, config: &DuelConfig, key: Key) {
        if key.round == 0 {
            self.evidence.forget();
            self.visits.forget();
        }
        let setup = config.setup_in(key);
        self.visits.start_round(&setup);
        self.notes.clear();
        self.notes.reserve_exact(setup.most_bullets());
        (self.orbits, self.frame_skip) = (config.action == ActionKind::Orbit, config.frame_skip);
        (self.exposure, self.exposed_until, self.dice) = (0.0, 0, key.stream(Purpose::Observation));
    }

    #[inline(always)]
    pub fn see(&mut self, percept: &Percept) {
        self.tracker.update(percept);
        if !self.tracker.ended().is_empty() || self.tracker.waves().len() != self.notes.len() {
            self.follow_waves(percept.turn);
        }
        if self.tracker.enemy().is_some() {
            self.visits.see(self.tracker.me_as_target());
        }
        let (position, rules) = (percept.me.motion.position, percept.setup.rules);
        for (wave, note) in self.tracker.waves().iter().zip(&mut self.notes) {
            let (way, front) =
                (position - wave.origin, wave.radius(percept.turn) + wave.speed + rules.reach());
            if way.dot(way) < front * front
                && let Some(span) = wave.hit_span(rules, position, percept.turn)
            {
                note.covered = Some(note.covered.map_or(span, |covered| covered.join(span)));
            }
        }
    }

    /// 1 if clockwise is positive in the observation, or else −1.
    #[inline]
    pub fn side(&self, percept: &Percept) -> f64 {
        if self.orbits {
            1.0
        } else {
            1f64.copysign(self.tracker.me_as_target().axis().cross(percept.me.motion.facing))
        }
    }

    #[inline(always)]
    pub(super) fn view(&self, percept: &Percept) -> WavesView {
        let Some(enemy) = self.tracker.enemy() else { return WavesView::default() };
        let (setup, me, seen) = (&percept.setup, &percept.me.motion, self.tracker.me_as_target());
        let (side, away, evidence) = (self.side(percept), seen.axis(), &self.evidence);
        let on = away.right() * side;
        let room = |way| Unit::from(setup.room(me.position, way) * (1.0 / FAR));
        let slant = away.turned(away).turned(away.turned(away));
        let [corner, far_wall] = refuges(setup, seen.gun);
        let ((low, high), margin) = (setup.bounds(), Point::new(CLOSE, CLOSE));
        let [head_on, linear, circular, none] = evidence.matches.map(Unit::from);
        let [first, second] = self.nearest(percept);

        WavesView {
            distance: (seen.distance * 1e-3).into(),
            lateral_speed: (on.dot(me.step()) / MAX_SPEED).into(),
            advancing_speed: (-away.dot(me.step()) / MAX_SPEED).into(),
            velocity: (me.velocity / MAX_SPEED).into(),
            previous_velocity: (seen.previous_velocity / MAX_SPEED).into(),
            turn_rate: (seen.turn_rate * (1.0 / MAX_TURN)).into(),
            heading_sin: away.cross(me.facing).into(),
            heading_cos: away.dot(me.facing).into(),
            slant_sin: (side * slant.x).into(),
            slant_cos: slant.y.into(),
            corner: Way::toward(me, corner),
            far_wall: Way::toward(me, far_wall),
            walls: Way::new(
                me,
                (me.position.limited(low + margin, high - margin) - me.position) * (1.0 / CLOSE),
            ),
            room: Room {
                orbit_on: room(on),
                orbit_back: room(-on),
                ahead: room(me.facing),
                astern: room(-me.facing),
                away: room(away),
            },
            energy: (percept.me.energy * (0.5 / START_ENERGY)).into(),
            enemy_energy: (enemy.energy * (0.5 / START_ENERGY)).into(),
            enemy_gun_heat: (self.tracker.enemy_gun_heat() * (1.0 / 1.6)).into(),
            enemy_lateral_speed: (on.dot(enemy.motion.step()) / MAX_SPEED).into(),
            enemy_advancing_speed: (away.dot(enemy.motion.step()) / MAX_SPEED).into(),
            experience: (evidence.waves as f32 / (evidence.waves as f32 + 200.0)).into(),
            hit_rate: (5.0 * evidence.hits as f32 / (evidence.waves as f32 + 10.0)).into(),
            recent_hit_rate: (3.0 * evidence.recent_hit_rate).into(),
            exposure: (if percept.turn <= self.exposed_until { self.exposure } else { 0.0 }).into(),
            matches: Matches { head_on, linear, circular, none },
            // Not `map`, which is never inlined and so would miss the vector instructions.
            waves: [WaveView::of(percept, first, side), WaveView::of(percept, second, side)],
        }
    }

    #[inline]
    pub fn prefetch(&self, hops: usize) {
        match hops {
            1 => {
                prefetch(&self.tracker);
                prefetch(&self.notes);
                prefetch(&self.exposure);
                prefetch(&self.evidence);
            }
            2 => {
                prefetch_first::<3, _>(self.tracker.waves());
                prefetch_first::<3, _>(&self.notes);
            }
            _ => {}
        }
        self.visits.prefetch(hops);
    }

    pub fn belief(&self, percept: &Percept) -> Belief {
        let waves = self.tracker.waves().iter().zip(&self.notes);
        Belief { waves: waves.map(|(wave, note)| note.believed(percept, wave)).collect() }
    }

    /// Learns from the waves that have ended, and makes a note for any that is new.
    fn follow_waves(&mut self, turn: u32) {
        let waves = self.tracker.waves();
        for ended in self.tracker.ended() {
            let covered =
                self.notes.iter().find(|note| note.turn == ended.wave.turn).and_then(|note| note.covered);
            self.evidence.learn(ended, covered);
            if turn > self.exposed_until {
                (self.exposure, self.exposed_until) = (0.0, turn.next_multiple_of(self.frame_skip));
            }
            self.exposure +=
                covered.map_or(0.0, |span| (span.width() / (2.0 * ended.wave.escape_angle)) as f32);
        }

        self.notes.retain(|note| waves.iter().any(|wave| wave.turn == note.turn));
        if self.tracker.ended().iter().any(|ended| ended.found.is_some()) {
            self.notes
                .iter_mut()
                .zip(waves)
                .for_each(|(note, wave)| note.suspects = self.evidence.suspects(wave));
        }
        for wave in waves.iter().skip(self.notes.len()) {
            let (dice, suspects) = (self.dice.between(-1.0, 1.0) as f32, self.evidence.suspects(wave));
            let habits = self.visits.habits(wave);
            self.notes.push(Note { turn: wave.turn, dice, suspects, habits, covered: None });
            self.visits.expect(wave.speed);
        }
    }

    /// The two waves that arrive first.
    #[inline(always)]
    fn nearest(&self, percept: &Percept) -> [Option<(&Wave, &Note)>; 2] {
        let (mut first, mut second) = ((f64::INFINITY, None), (f64::INFINITY, None));
        for (wave, note) in self.tracker.waves().iter().zip(&self.notes) {
            let turns = wave.turns_to(percept.me.motion.position, percept.turn);
            if turns < first.0 {
                (first, second) = ((turns, Some((wave, note))), first);
            } else if turns < second.0 {
                second = (turns, Some((wave, note)));
            }
        }
        [first.1, second.1]
    }
}

impl Way {
    #[inline]
    fn new(me: &Motion, vector: Point) -> Self {
        Self { right: me.facing.cross(vector).into(), ahead: me.facing.dot(vector).into() }
    }

    /// Of length 1/2 at a distance of 100, and never 1.
    #[inline]
    fn toward(me: &Motion, place: Point) -> Self {
        let way = place - me.position;
        Self::new(me, way * (1.0 / (way.length() + 100.0)))
    }
}

/// The corner that is farthest from `enemy`, and the nearest point to it of the farthest wall.
#[inline]
fn refuges(setup: &Setup, enemy: Point) -> [Point; 2] {
    let middle = setup.field * 0.5;
    let flee = |middle: f64, enemy: f64| middle + (middle - HALF_WIDTH).copysign(middle - enemy);
    let corner = Point::new(flee(middle.x, enemy.x), flee(middle.y, enemy.y));
    let sideways = (corner.x - enemy.x).abs() > (corner.y - enemy.y).abs();
    [corner, if sideways { Point::new(corner.x, enemy.y) } else { Point::new(enemy.x, corner.y) }]
}
