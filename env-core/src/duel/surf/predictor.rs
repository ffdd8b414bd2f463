//! Precise prediction: plays the dodger's own moves forward by the drive rules, and adds up
//! the danger of every angle that it covers on the way.

use super::driver::{Driver, Pose};
use super::outlook::{Front, Outlook};
use super::rides::{Fork, Forks, Retreat, Ride, Rides};
use super::{Future, MOST_WAVES, Pace, SurfOptions, Threat};
use crate::duel::rules::bullet_damage;
use crate::duel::steering::Orbit;
use crate::duel::{ActionKind, Drive, Percept, Rules, Span, Wave};
use crate::geometry::Point;
use crate::lanes::{One, Real, Single, on_widest};

/// Each wave counts three quarters of the one before: there is still time to think again.
const WEIGHTS: [f64; MOST_WAVES] = [1.0, 0.75, 0.5625, 0.421875];
/// The hits that are to come from unheard shots, at a distance of one unit.
const CLOSENESS: f64 = 50.0;
/// The most that the dodger leans out of its circle to gain distance.
const LEAN: f64 = 1.0;

/// Plays futures against the waves that arrive first.
///
/// A direction is a way round the enemy: clockwise at 1, counter-clockwise at −1, and stopping at 0.
#[derive(Clone, Copy, Debug)]
pub struct Predictor<'a> {
    percept: &'a Percept,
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

    /// Whether wave `index` can no longer hit in `future`.
    pub fn has_passed(&self, future: &Future, index: usize) -> bool {
        !Outlook::<One>::new(self).is_coming(&future.convert(), index)
    }

    /// Plays each of `rides` until wave `index` has passed, and gives it its costs.
    ///
    /// Neighbours share a vector, which takes as long as its longest ride. So put like with like.
    pub fn ride(&self, rides: &mut [Ride], index: usize) {
        on_widest(Rides { predictor: self, rides, index });
    }

    /// Plays each of `trunks` until wave `index` has passed, and returns its future after every `stride` turns
    /// and at its end. The order depends on the CPU.
    pub fn forks(&self, trunks: &[Ride], index: usize, stride: u32) -> Vec<Fork> {
        on_widest(Forks { predictor: self, trunks, index, stride })
    }

    /// With no wave to dodge: the direction that gains the most distance.
    pub fn retreat(&self) -> i8 {
        on_widest(Retreat(self))
    }

    /// The offsets on `wave` that the dodger's centre can still get to.
    pub fn reachable(&self, wave: &Wave) -> Span {
        let (outlook, middle) = (Outlook::<One>::new(self), self.percept.setup.field * 0.5);
        let [low, high] = [-1.0, 1.0].map(|direction| {
            let mut future = self.now().convert::<Single>();
            loop {
                let position = middle + future.pose.position.lane(0);
                if wave.turns_to(position, self.turn()) - future.elapsed.lane(0) > 1.0 {
                    outlook.advance(&mut future, true, Single(direction));
                    future.elapsed = future.elapsed + 1.0;
                } else {
                    break wave.offset(position);
                }
            }
        });
        Span { low: low.min(high), high: low.max(high) }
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
