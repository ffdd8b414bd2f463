//! Turns percepts into knowledge: shots heard, the waves that they make, and where their bullets
//! were found. Every dodger and the `waves` observation use this one tracker.

mod detector;
mod wave;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(crate) use detector::Detector;
pub use detector::Shot;
pub use wave::Wave;

use super::rules::cool;
use super::{Belief, Event, Percept, Scan, Sighting, Target};
use crate::geometry::wrap_bearing;

/// A wave that is over.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EndedWave {
    /// The wave.
    pub wave: Wave,
    /// The offset at which its bullet was found, by being hit or by shooting it down.
    pub found: Option<f64>,
    /// Whether that bullet hit the dodger.
    pub hit: bool,
}

/// What one robot knows of the shots fired at it.
#[derive(Clone, Debug, Default)]
#[repr(C)] // In the order that they are needed in: on every turn, or now and then.
pub struct Tracker {
    pub(crate) detector: Detector,
    /// The turn of the round's first scan.
    pub(crate) met: Option<u32>,
    /// Whether it has been given any percept.
    pub(crate) started: bool,
    pub(crate) heard: bool,
    pub(crate) turn: u32,
    pub(crate) ended: Vec<EndedWave>,
    /// This robot as the enemy saw it on the last four turns, indexed by turn.
    pub(crate) seen: [Target; 4],
    pub(crate) waves: InFlight<Wave>,
}

/// Something for each wave in flight. On the usual field they fit without a place on the heap.
pub(crate) type InFlight<T> = SmallVec<[T; 7]>;

impl Tracker {
    /// Takes in a percept. Call it for every turn; one that is not later than the last starts a round.
    #[inline(always)]
    pub fn update(&mut self, percept: &Percept) {
        if percept.turn <= self.turn || !self.started {
            self.start_round();
        }
        self.turn = percept.turn;
        self.ended.clear();

        let shot = self.detector.hear(percept);
        self.look_at_self(percept);
        self.heard = shot.is_some();
        if let Some(shot) = shot {
            self.waves.push(Wave::new(&percept.setup, shot, self.seen_at(shot.turn.saturating_sub(2))));
        }
        for event in &percept.events {
            match event {
                Event::HitByBullet { bullet, .. } => self.find(bullet, true),
                Event::BulletHitBullet { other, .. } => self.find(other, false),
                _ => {}
            }
        }
        self.pass(percept);
    }

    /// The waves that have not yet passed, oldest first.
    #[inline]
    pub fn waves(&self) -> &[Wave] {
        &self.waves
    }

    /// The wave of the shot that was heard in this turn, if one was and it still flies.
    #[inline]
    pub fn new_wave(&self) -> Option<&Wave> {
        self.waves.last().filter(|_| self.heard)
    }

    /// The waves that ended in this turn.
    #[inline]
    pub fn ended(&self) -> &[EndedWave] {
        &self.ended
    }

    /// The enemy as last scanned in this round.
    #[inline]
    pub fn enemy(&self) -> Option<&Scan> {
        self.detector.last_scan()
    }

    /// The enemy's gun heat, by the shots heard.
    #[inline]
    pub fn enemy_gun_heat(&self) -> f64 {
        self.detector.gun_heat()
    }

    /// This robot as the enemy sees it now.
    #[inline]
    pub fn me_as_target(&self) -> &Target {
        &self.seen[self.turn as usize % 4]
    }

    /// The wave of a shot that has been aimed but not yet heard, supposing that the enemy fires as
    /// soon as its gun is cold, and with the power that it used last.
    pub fn expected_wave(&self, percept: &Percept) -> Option<Wave> {
        let (enemy, heat, power) = (self.enemy()?, self.enemy_gun_heat(), self.detector.last_power());
        let wait = u32::from(heat > 0.0);
        if cool(heat, percept.setup.gun_cooling_rate) > 0.0 || enemy.energy <= power {
            return None;
        }
        let origin = enemy.motion.position + enemy.motion.step() * f64::from(wait);
        let shot = Shot { turn: self.turn + 1 + wait, origin, power };
        Some(Wave::new(&percept.setup, shot, self.seen_at((self.turn + wait).saturating_sub(1))))
    }

    /// The waves alone, for a dodger that judges nothing more about them.
    pub fn belief(&self) -> Belief {
        Belief { waves: self.waves.iter().map(|wave| wave.believed(self.turn)).collect() }
    }

    #[cold]
    fn start_round(&mut self) {
        self.detector = Detector::default();
        self.met = None;
        self.started = true;
        self.waves.clear();
        self.ended.clear();
        self.ended.reserve(4);
    }

    /// In a gap between scans, the enemy is taken to be where it was last seen.
    #[inline(always)]
    fn look_at_self(&mut self, percept: &Percept) {
        let Some(last) = self.detector.last_scan() else { return };
        let (me, gun) = (percept.me.motion, last.motion.position);
        let scan = percept.scan.unwrap_or_else(|| Scan::new(me.position, last.motion, last.energy));
        let Scan { bearing, distance, .. } = scan.returned(me, percept.me.energy);
        self.seen[self.turn as usize % 4] = match self.met {
            Some(_) => self.seen[(self.turn as usize + 3) % 4].then(gun, me, bearing, distance),
            None => Target::new(gun, me, bearing, distance),
        };
        self.met.get_or_insert(self.turn);
    }

    /// This robot as the enemy saw it on `turn`, or as near to then as is remembered.
    fn seen_at(&self, turn: u32) -> Target {
        let earliest = self.met.unwrap_or(self.turn).max(self.turn.saturating_sub(3));
        self.seen[turn.max(earliest) as usize % 4]
    }

    /// Ends the wave that `bullet` belongs to, if it was heard.
    #[cold]
    fn find(&mut self, bullet: &Sighting, hit: bool) {
        /// A bullet is reported up to two moves from its wave, and a gap in the scans blurs more.
        const NEAR: f64 = 60.0;
        let miss = |wave: &Wave| {
            (wave.origin.distance(bullet.position) - wave.radius(self.turn)).abs()
                + 20.0 * (wave.power - bullet.power).abs()
        };
        let nearest = self.waves.iter().map(miss).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((index, _)) = nearest.filter(|(_, miss)| *miss < NEAR) {
            self.heard &= index + 1 < self.waves.len();
            let wave = self.waves.remove(index);
            let found = Some(wrap_bearing(bullet.heading - wave.target.bearing));
            self.ended.push(EndedWave { wave, found, hit });
        }
    }

    /// Notes where waves cross this robot, and ends those that have cleared it.
    #[inline(always)]
    fn pass(&mut self, percept: &Percept) {
        let (position, reach) = (percept.me.motion.position, percept.setup.rules.reach());
        let mut index = 0;
        while let Some(wave) = self.waves.get_mut(index) {
            let (way, radius) = (position - wave.origin, wave.radius(self.turn));
            let is_within = |radius: f64| radius > 0.0 && way.dot(way) < radius * radius;
            index += 1;
            if is_within(radius + wave.speed) {
                if wave.visit.is_none() {
                    wave.visit = Some(wave.offset(position));
                }
                if is_within(radius - reach) {
                    self.heard &= index < self.waves.len();
                    index -= 1;
                    self.ended.push(EndedWave { wave: self.waves.remove(index), found: None, hit: false });
                }
            }
        }
    }
}
