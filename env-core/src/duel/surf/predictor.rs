//! Precise prediction: plays the dodger's own moves forward by the drive rules, and adds up
//! the danger of every angle that it covers on the way.
//!
//! This file sets up what futures are played against. `outlook.rs` plays them, and `rides.rs` prices them.

use super::driver::{Driver, Pose, from_middle};
use super::future::Future;
use super::{MOST_WAVES, Pace, SurfOptions, Threat};
use crate::duel::rules::bullet_damage;
use crate::duel::steering::Orbit;
use crate::duel::{ActionKind, Drive, Percept, Rules, Span, Wave};
use crate::geometry::Point;
use crate::lanes::{One, Real, Single};

/// Each wave counts three quarters of the one before: there is still time to think again.
const WEIGHTS: [f64; MOST_WAVES] = [1.0, 0.75, 0.5625, 0.421875];
/// The hits that are to come from unheard shots, at a distance of one unit.
const CLOSENESS: f64 = 50.0;
/// The most that the dodger leans out of its circle to gain distance.
const LEAN: f64 = 1.0;

/// A wave as a circle that grows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Front<R: Real = f64> {
    pub origin: Point<R>,
    pub axis: Point<R>,
    /// In the present.
    radius: R,
    pub speed: R,
}

crate::numbers!(Front { origin, axis, radius, speed });

impl Front {
    /// What stands in for a wave in a lane that has none: one that passed long ago.
    pub const GONE: Self =
        Self { origin: Point::new(0.0, 0.0), axis: Point::new(0.0, 1.0), radius: 1e6, speed: 1.0 };

    pub fn new(percept: &Percept, wave: &Wave) -> Self {
        let origin = from_middle(&percept.setup, wave.origin);
        Self { origin, axis: wave.axis, radius: wave.radius(percept.turn), speed: wave.speed }
    }
}

impl<R: Real> Front<R> {
    #[inline(always)]
    pub fn radius_after(&self, turns: R) -> R {
        self.radius + self.speed * turns
    }
}

/// Plays futures against the waves that arrive first.
///
/// A direction is a way round the enemy: clockwise at 1, counter-clockwise at −1, and stopping at 0.
#[derive(Clone, Copy, Debug)]
pub struct Predictor<'a> {
    pub(super) percept: &'a Percept,
    orbit: Orbit,
    pub(super) threats: &'a [Threat],
    pub(super) driver: Driver,
    pub(super) fronts: [Front; MOST_WAVES],
    pub(super) exact_spans: bool,
    pub(super) pace: Option<Pace>,
}

impl<'a> Predictor<'a> {
    /// Under a `pace`, a step must begin at `percept`.
    pub(super) fn new(
        percept: &'a Percept,
        enemy: Point,
        threats: &'a [Threat],
        options: &SurfOptions,
        pace: Option<Pace>,
    ) -> Self {
        let orbit = Orbit { centre: enemy, distance: options.distance, lean: LEAN };
        let is_scripted = pace.is_some_and(|pace| pace.action == ActionKind::Orbit);
        let driver = Driver::new(&percept.setup, &if is_scripted { Orbit::of_action(enemy) } else { orbit });
        let mut fronts = [Front::GONE; MOST_WAVES];
        for (front, threat) in fronts.iter_mut().zip(threats) {
            *front = Front::new(percept, &threat.wave);
        }
        Self { percept, orbit, threats, driver, fronts, exact_spans: options.exact_spans, pace }
    }

    /// How many waves it looks at.
    #[inline]
    pub fn waves(&self) -> usize {
        self.threats.len()
    }

    /// The turn that has just been played.
    #[inline]
    pub fn turn(&self) -> u32 {
        self.percept.turn
    }

    /// The present.
    pub fn now(&self) -> Future {
        let covered = |index: usize| self.threats.get(index)?.covered.filter(|_| self.exact_spans);
        Future {
            pose: Pose::new(&self.percept.setup, &self.percept.me.motion),
            elapsed: 0.0,
            covered: std::array::from_fn(|index| covered(index).unwrap_or(Span::empty())),
            held: Default::default(),
        }
    }

    /// This turn's drive in `direction`.
    pub fn drive(&self, direction: i8) -> Drive {
        let Percept { setup, me, .. } = self.percept;
        let Some(pace) = self.pace else { return self.orbit.drive(setup, &me.motion, direction.into()) };
        let (driver, pose) = (self.driver.convert(), self.now().pose.convert());
        let controls = pace.choose::<One>(setup.rules, &driver, pose, Single(direction.into()));
        pace.action.drive_at(pace.action(controls.lane(0)), setup, &me.motion, Some(self.orbit.centre))
    }

    #[inline]
    pub(crate) fn rules(&self) -> Rules {
        self.percept.setup.rules
    }

    /// What a hit by wave `index` would cost, in hits at full power.
    #[inline]
    pub(super) fn harm(&self, index: usize) -> f64 {
        WEIGHTS[index] * (0.5 + bullet_damage(self.threats[index].wave.power) / 32.0)
    }

    /// What it is expected to cost later to be as near the enemy as `future` ends.
    #[inline(always)]
    pub(super) fn exposure<R: Real>(&self, future: &Future<R>) -> R {
        let distance = future.pose.position.distance(self.driver.centre.convert());
        R::from(CLOSENESS) / distance.bounded(1.0, self.orbit.distance)
    }
}
