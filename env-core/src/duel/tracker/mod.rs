//! Turns percepts into knowledge: shots heard, the waves that they make, and where their bullets
//! were found. Every dodger and the `waves` observation use this one tracker.

mod detector;
mod looks;
mod stored;
mod wave;

use serde::{Deserialize, Serialize};

pub(crate) use detector::Detector;
pub use detector::Shot;
pub use wave::Wave;

use self::looks::Looks;
use super::rules::cool;
use super::{Belief, Event, Percept, Percepts, Scan, Sighting, Target};
use crate::geometry::{Point, wrap_bearing};
use crate::lanes::{Each, LaneSet, Lanes, Lists, MOST_LANES, Mask, One, Real};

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

/// What one robot knows of the shots fired at it, in each lane.
#[derive(Clone, Debug, Default)]
pub struct Tracker<L: Lanes = One> {
    pub(crate) detector: Detector<L>,
    pub(crate) looks: Looks<L>,
    /// The lanes whose last wave was heard in this turn.
    pub(crate) heard: LaneSet,
    pub(crate) waves: Each<Vec<Wave>, L>,
    pub(crate) ended: Lists<EndedWave, L>,
}

crate::columns!(Tracker { detector, looks, heard, waves, ended });

impl Tracker {
    /// Takes in a percept. Call it for every turn; one that is not later than the last starts a round.
    pub fn update(&mut self, percept: &Percept) {
        self.listen(&percept.into(), One::ALL);
        let position = percept.me.motion.position;
        for wave in self.waves.iter_mut().filter(|wave| wave.visit.is_none()) {
            if is_within(position - wave.origin, wave.radius(percept.turn) + wave.speed) {
                wave.visit = Some(wave.offset(position));
            }
        }
        self.pass(0, position, percept.turn, percept.setup.rules.reach());
    }

    /// The waves that have not yet passed, oldest first.
    #[inline]
    pub fn waves(&self) -> &[Wave] {
        &self.waves
    }

    /// The wave of the shot that was heard in this turn, if one was and it still flies.
    #[inline]
    pub fn new_wave(&self) -> Option<&Wave> {
        self.waves.last().filter(|_| self.heard.any())
    }

    /// The waves that ended in this turn.
    #[inline]
    pub fn ended(&self) -> &[EndedWave] {
        self.ended.of(0)
    }

    /// The enemy as last scanned in this round.
    #[inline]
    pub fn enemy(&self) -> Option<&Scan> {
        self.detector.met.any().then_some(&self.detector.last_scan)
    }

    /// The wave of a shot that has been aimed but not yet heard, supposing that the enemy fires as
    /// soon as its gun is cold, and with the power that it used last.
    pub fn expected_wave(&self, percept: &Percept) -> Option<Wave> {
        let (enemy, heat, power) = (self.enemy()?, self.enemy_gun_heat(), self.detector.last_power);
        let (now, wait) = (self.detector.turn as u32, u32::from(heat > 0.0));
        if cool(heat, percept.setup.gun_cooling_rate) > 0.0 || enemy.energy <= power {
            return None;
        }
        let origin = enemy.motion.position + enemy.motion.step() * f64::from(wait);
        let shot = Shot { turn: now + 1 + wait, origin, power };
        Some(Wave::new(&percept.setup, shot, self.looks.at(0, (now + wait).saturating_sub(1), now)))
    }

    /// The waves alone, for a dodger that judges nothing more about them.
    pub fn belief(&self) -> Belief {
        Belief { waves: self.waves.iter().map(|wave| wave.believed(self.detector.turn as u32)).collect() }
    }
}

impl<L: Lanes> Tracker<L> {
    /// The enemy's gun heat, by the shots heard.
    #[inline(always)]
    pub fn enemy_gun_heat(&self) -> L::Double {
        self.detector.gun_heat
    }

    /// This robot as the enemy sees it now.
    #[inline(always)]
    pub fn me_as_target(&self) -> &Target<L::Double> {
        self.looks.now()
    }

    /// Takes in the percepts of the lanes `on`: starts the waves of new shots, and ends those whose bullets were found.
    /// Those that have cleared the robot are left for [`pass`](Self::pass).
    #[inline(always)]
    pub(crate) fn listen(&mut self, percepts: &Percepts<'_, L>, on: LaneSet) {
        // Only a single robot can miss turns. The lanes of a block keep in step.
        self.looks.advance(if L::WIDTH == 1 { (percepts.turn - self.detector.turn).lane(0) } else { 1.0 });
        for lane in on - (percepts.turn.gt(self.detector.turn).lanes() & self.detector.started) {
            self.start_round(lane, percepts.setup(lane).most_bullets());
        }
        self.ended.clear();
        self.heard = LaneSet::NONE;

        let mut shots = arrayvec::ArrayVec::<_, MOST_LANES>::new();
        self.detector.hear(percepts, on, |lane, shot| shots.push((lane, shot)));
        self.looks.note(percepts, &self.detector.last_scan, self.detector.met, on);
        for &(lane, shot) in &shots {
            self.start_wave(lane, shot, percepts);
        }
        for lane in percepts.events.filled() {
            for event in percepts.events.of(lane) {
                match event {
                    Event::HitByBullet { bullet, .. } => self.find(lane, bullet, true),
                    Event::BulletHitBullet { other, .. } => self.find(lane, other, false),
                    _ => {}
                }
            }
        }
    }

    /// Ends the waves of `lane` that have cleared a robot of this `reach` at `position` by the end of `turn`.
    #[inline]
    pub(crate) fn pass(&mut self, lane: usize, position: Point, turn: u32, reach: f64) {
        let has_passed = |wave: &Wave| is_within(position - wave.origin, wave.radius(turn) - reach);
        while let Some(index) = self.waves[lane].iter().position(has_passed) {
            self.end_wave(lane, index, None, false);
        }
    }

    #[cold]
    fn start_round(&mut self, lane: usize, most_waves: usize) {
        self.detector.swap_lane(lane, &mut Detector::default());
        self.looks.met.set(lane, false);
        self.waves[lane].clear();
        self.waves[lane].reserve_exact(most_waves);
        self.ended.reserve(2);
    }

    #[inline(never)]
    fn start_wave(&mut self, lane: usize, shot: Shot, percepts: &Percepts<'_, L>) {
        let target = self.looks.at(lane, shot.turn.saturating_sub(2), percepts.turn_in(lane));
        self.waves[lane].push(Wave::new(percepts.setup(lane), shot, target));
        self.heard.set(lane, true);
    }

    /// Ends the wave that `bullet` belongs to, if it was heard.
    #[inline(never)]
    fn find(&mut self, lane: usize, bullet: &Sighting, hit: bool) {
        /// A bullet is reported up to two moves from its wave, and a gap in the scans blurs more.
        const NEAR: f64 = 60.0;
        let turn = self.detector.turn.lane(lane) as u32;
        let miss = |wave: &Wave| {
            (wave.origin.distance(bullet.position) - wave.radius(turn)).abs()
                + 20.0 * (wave.power - bullet.power).abs()
        };
        let nearest = self.waves[lane].iter().map(miss).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((index, _)) = nearest.filter(|(_, miss)| *miss < NEAR) {
            let found = wrap_bearing(bullet.heading - self.waves[lane][index].target.bearing);
            self.end_wave(lane, index, Some(found), hit);
        }
    }

    #[inline(never)]
    fn end_wave(&mut self, lane: usize, index: usize, found: Option<f64>, hit: bool) {
        // A wave is so large that only wide vectors copy it without a call.
        crate::vectorized!(L, self.ended.push(lane, EndedWave { wave: self.waves[lane][index], found, hit }));
        self.waves[lane].remove(index);
        self.heard -= LaneSet::only_if(lane, index == self.waves[lane].len());
    }
}

/// Where `way` is shorter than `radius`, which may be negative.
#[inline(always)]
pub(crate) fn is_within<R: Real>(way: Point<R>, radius: R) -> R::Mask {
    radius.gt(0.0) & way.dot(way).lt(radius * radius)
}
