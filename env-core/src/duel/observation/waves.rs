//! The `waves` observation: what a surfer knows, as seen from the dodger.
//!
//! Sideways quantities are positive the way that the policy's own "go" leads: clockwise under the
//! `orbit` action, and otherwise whichever way round the dodger's nose points. A policy so learns
//! each dodge once, and not once more for its mirror image.

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use crate::duel::rules::{HALF_WIDTH, MAX_POWER, MAX_SPEED, MAX_TURN, START_ENERGY};
use crate::duel::tracker::EndedWave;
use crate::duel::{ActionKind, Belief, BelievedWave, DuelConfig, Percept, Setup, Span, Tracker, Wave};
use crate::fields::{Signed, Unit};
use crate::random::{Key, Purpose, Stream};

const SAMPLES: usize = 9;
/// Room to a wall beyond this makes no difference.
const FAR: f64 = 400.0;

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
        /// The way to the corner that is farthest from the enemy, from the heading.
        corner_sin: Signed,
        corner_cos: Signed,
        room: Room,
        energy: Unit,
        enemy_energy: Unit,
        enemy_gun_heat: Unit,
        enemy_lateral_speed: Signed,
        enemy_advancing_speed: Signed,
        round: Unit,
        hit_rate: Unit,
        matches: Matches,
        waves: [WaveView; 2],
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

    pub(super) struct WaveView {
        present: Unit,
        turns_to_impact: Unit,
        power: Unit,
        /// The dodger's own offset, as a share of the escape angle.
        offset: Signed,
        /// The way that it was moving when the shot was aimed.
        direction: Signed,
        /// Drawn once for the wave, so that a greedy policy can still be unpredictable.
        dice: Signed,
        /// How far it can still get, each way, as shares of the escape angle.
        reach_back: Signed,
        reach_on: Signed,
        /// How far to the side the head-on, linear and circular bullets would pass it, squashed.
        aims: [Signed; 3],
        /// At even steps across the reachable span.
        found: [Unit; SAMPLES],
        visited: [Unit; SAMPLES],
        aimed: [Unit; SAMPLES],
    }
}

/// All that the `waves` observation remembers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct WaveWatcher {
    tracker: Tracker,
    orbits: bool,
    /// Each wave's random number, by the turn that it was fired in.
    draws: [f32; 32],
    evidence: Evidence,
    dice: Stream,
}

impl WaveWatcher {
    pub fn footprint(setup: &Setup) -> usize {
        size_of::<Self>() + setup.most_bullets() * size_of::<Wave>() + 4 * size_of::<EndedWave>()
    }

    pub fn start_round(&mut self, config: &DuelConfig, key: Key) {
        if key.round == 0 {
            self.evidence = Evidence::default();
        }
        (self.orbits, self.dice) = (config.action == ActionKind::Orbit, key.stream(Purpose::Observation));
    }

    #[inline]
    pub fn see(&mut self, percept: &Percept) {
        self.tracker.update(percept);
        if let Some(wave) = self.tracker.new_wave() {
            self.draws[draw_index(wave)] = self.dice.between(-1.0, 1.0) as f32;
        }
        self.tracker.ended().iter().for_each(|ended| self.evidence.learn(ended));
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

    #[inline]
    pub fn view(&self, percept: &Percept) -> WavesView {
        let Some(enemy) = self.tracker.enemy() else { return WavesView::default() };
        let (setup, me, seen) = (&percept.setup, &percept.me.motion, self.tracker.me_as_target());
        let (side, away) = (self.side(percept), seen.axis());
        let on = away.right() * side;
        let room = |way| setup.room(me.position, way);
        let orbit_room = [room(-on), room(on)];
        let middle = setup.field * 0.5;
        let flee = |middle: f64, enemy: f64| middle + (middle - HALF_WIDTH).copysign(middle - enemy);
        let corner =
            crate::geometry::Point::new(flee(middle.x, seen.gun.x), flee(middle.y, seen.gun.y)) - me.position;
        let corner = corner * (1.0 / (corner.length() + 100.0));
        let [head_on, linear, circular, none] = self.evidence.matches.map(Unit::from);

        WavesView {
            distance: (seen.distance * 1e-3).into(),
            lateral_speed: (on.dot(me.step()) / MAX_SPEED).into(),
            advancing_speed: (-away.dot(me.step()) / MAX_SPEED).into(),
            velocity: (me.velocity / MAX_SPEED).into(),
            previous_velocity: (seen.previous_velocity / MAX_SPEED).into(),
            turn_rate: (seen.turn_rate * (1.0 / MAX_TURN)).into(),
            heading_sin: away.cross(me.facing).into(),
            heading_cos: away.dot(me.facing).into(),
            corner_sin: me.facing.cross(corner).into(),
            corner_cos: me.facing.dot(corner).into(),
            room: Room {
                orbit_on: (orbit_room[1] * (1.0 / FAR)).into(),
                orbit_back: (orbit_room[0] * (1.0 / FAR)).into(),
                ahead: (room(me.facing) * (1.0 / FAR)).into(),
                astern: (room(-me.facing) * (1.0 / FAR)).into(),
                away: (room(away) * (1.0 / FAR)).into(),
            },
            energy: (percept.me.energy * (0.5 / START_ENERGY)).into(),
            enemy_energy: (enemy.energy * (0.5 / START_ENERGY)).into(),
            enemy_gun_heat: (self.tracker.enemy_gun_heat() * (1.0 / 1.6)).into(),
            enemy_lateral_speed: (on.dot(enemy.motion.step()) / MAX_SPEED).into(),
            enemy_advancing_speed: (away.dot(enemy.motion.step()) / MAX_SPEED).into(),
            round: (f64::from(percept.round) * (1.0 / 35.0)).into(),
            hit_rate: (5.0 * self.evidence.hits as f32 / (self.evidence.waves as f32 + 10.0)).into(),
            matches: Matches { head_on, linear, circular, none },
            waves: self.nearest(percept).map(|wave| match wave {
                Some(wave) => self.wave_view(percept, wave, side, orbit_room),
                None => WaveView::default(),
            }),
        }
    }

    pub fn belief(&self, percept: &Percept) -> Belief {
        let believed = |wave: &Wave| {
            let (me, profile) = (&percept.me.motion, self.evidence.profile(wave));
            let clockwise = (me.position - wave.origin).unit().right();
            let room = [-clockwise, clockwise].map(|way| percept.setup.room(me.position, way));
            let [back, on] = reach(percept, wave, clockwise.dot(me.step()), room);
            let (offset, distance) = (wave.offset(me.position), wave.origin.distance(me.position).max(1.0));
            let found = |step: i8| profile.at(f32::from(step) / 15.0 * wave.target.direction as f32).found;
            BelievedWave {
                danger: (-15..=15).map(found).collect(),
                reachable: Some(Span { low: offset - back / distance, high: offset + on / distance }),
                ..wave.believed(percept.turn)
            }
        };
        Belief { waves: self.tracker.waves().iter().map(believed).collect() }
    }

    /// The two waves that arrive first.
    #[inline]
    fn nearest(&self, percept: &Percept) -> [Option<&Wave>; 2] {
        let (mut first, mut second) = ((f64::INFINITY, None), (f64::INFINITY, None));
        for wave in self.tracker.waves() {
            let turns = wave.turns_to(percept.me.motion.position, percept.turn);
            if turns < first.0 {
                (first, second) = ((turns, Some(wave)), first);
            } else if turns < second.0 {
                second = (turns, Some(wave));
            }
        }
        [first.1, second.1]
    }

    #[inline]
    fn wave_view(&self, percept: &Percept, wave: &Wave, side: f64, room: [f64; 2]) -> WaveView {
        let me = &percept.me.motion;
        let way = me.position - wave.origin;
        let distance = way.length().max(1.0);
        let [back, on] =
            reach(percept, wave, side * way.cross(me.step()) / distance, room).map(|far| far as f32);
        let offset = wave.offset(me.position);

        // From here on, lengths are along the wave, from the dodger.
        let aims = wave.simple_aims.map(|aim| (side * (aim - offset) * distance) as f32);
        let places: [f32; SAMPLES] =
            std::array::from_fn(|i| (on + back) * (i as f32 / (SAMPLES - 1) as f32) - back);
        let (own, direction) =
            ((side * offset / wave.escape_angle) as f32, (side * wave.target.direction) as f32);
        let per_length = (1.0 / (distance * wave.escape_angle)) as f32;
        let profile = self.evidence.profile(wave);
        let bins = places.map(|place| profile.at((own + place * per_length) * direction));
        let nearest_aim =
            |place: f32| aims.iter().fold(f32::INFINITY, |least, aim| least.min((aim - place).abs()));

        WaveView {
            present: true.into(),
            turns_to_impact: ((wave.turns_to(me.position, percept.turn) + 3.0) * (1.0 / 48.0)).into(),
            power: (wave.power * (1.0 / MAX_POWER)).into(),
            offset: own.into(),
            direction: direction.into(),
            dice: self.draws[draw_index(wave)].into(),
            reach_back: (-back * per_length).into(),
            reach_on: (on * per_length).into(),
            aims: aims.map(|aim| (aim / (aim.abs() + 50.0)).into()),
            found: bins.map(|bin| bin.found.into()),
            visited: bins.map(|bin| bin.visited.into()),
            aimed: places.map(|place| (1.0 - nearest_aim(place) * (1.0 / 70.0)).into()),
        }
    }
}

/// Shots are at least eleven turns apart at the usual cooling rate, so waves in flight never share one.
#[inline]
fn draw_index(wave: &Wave) -> usize {
    (wave.turn / 8) as usize % 32
}

/// About how far the dodger can get back and on before `wave` arrives, from a sideways speed of
/// `lateral` and with `room` to the walls. Predicting each turn would cost more than all the rest.
#[inline]
fn reach(percept: &Percept, wave: &Wave, lateral: f64, room: [f64; 2]) -> [f64; 2] {
    let turns = wave.turns_to(percept.me.motion.position, percept.turn).max(1.0);
    let run = |speed: f64, room: f64| {
        let braking = (-0.5 * speed).max(0.0).min(turns);
        let (start, left) = (speed.max(0.0), turns - braking);
        let gaining = (MAX_SPEED - start).min(left);
        let free =
            braking * (speed + braking) + gaining * (start + 0.5 * gaining) + (left - gaining) * MAX_SPEED;
        // Along a wall, only part of each step is sideways.
        free.min(room + 0.5 * (free - room).max(0.0))
    };
    [run(-lateral, room[0]), run(lateral, room[1])]
}
