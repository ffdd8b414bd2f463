//! Precise prediction: plays the dodger's own moves forward by the real drive rules, and adds up
//! the danger of every angle that it covers on the way.

use crate::Action;
use crate::duel::rules::{HALF_WIDTH, bullet_damage};
use crate::duel::steering::Orbit;
use crate::duel::{Drive, Motion, Percept, Setup, Span, Wave};
use crate::geometry::Point;

use super::options::MOST_WAVES;
use super::{Pace, SurfOptions, Threat, cover};

/// Each wave counts three quarters of the one before: there is still time to think again.
const WEIGHTS: [f64; MOST_WAVES] = [1.0, 0.75, 0.5625, 0.421875];
/// The hits that are to come from unheard shots, at a distance of one unit.
const CLOSENESS: f64 = 50.0;
/// The most that the dodger leans out of its circle to gain distance.
const LEAN: f64 = 1.0;

/// A future of the dodger, as far as it has been played.
#[derive(Clone, Copy, Debug)]
pub struct Future {
    pub motion: Motion,
    pub turn: u32,
    /// The offsets covered on each wave.
    pub(crate) covered: [Option<Span>; MOST_WAVES],
    /// Under a [`Pace`], the action of the step that it is in.
    held: Action,
}

/// Plays futures against the waves that arrive first.
#[derive(Clone, Copy, Debug)]
pub struct Predictor<'a> {
    percept: &'a Percept,
    setup: &'a Setup,
    orbit: Orbit,
    threats: &'a [Threat],
    exact_spans: bool,
    pace: Option<Pace>,
}

impl<'a> Predictor<'a> {
    pub(super) fn new(
        percept: &'a Percept,
        enemy: Point,
        threats: &'a [Threat],
        options: &SurfOptions,
        pace: Option<Pace>,
    ) -> Self {
        let orbit = Orbit { centre: enemy, distance: options.distance, lean: LEAN };
        Self { percept, setup: &percept.setup, orbit, threats, exact_spans: options.exact_spans, pace }
    }

    /// How many waves it looks at.
    pub fn waves(&self) -> usize {
        self.threats.len()
    }

    /// The present.
    pub fn now(&self) -> Future {
        let covered =
            std::array::from_fn(|index| self.threats.get(index)?.covered.filter(|_| self.exact_spans));
        Future { motion: self.percept.me.motion, turn: self.percept.turn, covered, held: Action::Discrete(0) }
    }

    /// One turn's drive round the enemy: clockwise at 1, counter-clockwise at −1, stopping at 0.
    #[inline]
    pub fn drive(&self, motion: &Motion, direction: i8) -> Drive {
        match self.pace {
            Some(pace) => self.hold(pace, pace.choose(self.setup, &self.orbit, motion, direction), motion),
            None => self.orbit.drive(self.setup, motion, direction.into()),
        }
    }

    /// Plays one turn of that drive.
    #[inline]
    pub fn step(&self, future: &mut Future, direction: i8) {
        // A robot at rest is taken to stay as it is. It would only turn on the spot.
        if self.pace.is_some() || !self.rests(future, direction) {
            self.advance(future, direction);
        }
        future.turn += 1;
        let position = future.motion.position;
        for (threat, covered) in self.threats.iter().zip(&mut future.covered) {
            let wave = &threat.wave;
            if self.exact_spans {
                cover(covered, wave.hit_span(self.setup.rules, position, future.turn));
            } else if covered.is_none() && wave.turns_to(position, future.turn) < 1.0 {
                *covered =
                    Some(Span::around(wave.offset(position), HALF_WIDTH / wave.origin.distance(position)));
            }
        }
    }

    /// Whether wave `index` can no longer hit in `future`.
    #[inline]
    pub fn has_passed(&self, future: &Future, index: usize) -> bool {
        let wave = &self.threats[index].wave;
        let (way, cleared) =
            (future.motion.position - wave.origin, wave.radius(future.turn + 1) - self.setup.rules.reach());
        cleared > 0.0 && way.dot(way) < cleared * cleared
    }

    /// Plays `direction` until wave `index` has passed.
    pub fn ride(&self, mut future: Future, direction: i8, index: usize) -> Future {
        while !self.has_passed(&future, index) {
            if self.rests(&future, direction) && self.exact_spans {
                return self.wait(future, index);
            }
            self.step(&mut future, direction);
        }
        future
    }

    /// Stands still until wave `index` has passed. All those turns make one wide ring.
    fn wait(&self, mut future: Future, index: usize) -> Future {
        let (rules, position, wave) = (self.setup.rules, future.motion.position, &self.threats[index].wave);
        let turns = (wave.turns_to(position, future.turn) + rules.reach() / wave.speed).max(1.0) as u32;
        for (Threat { wave, .. }, covered) in self.threats.iter().zip(&mut future.covered) {
            let (near, far) = (wave.radius(future.turn + 1).max(0.0), wave.radius(future.turn + turns + 1));
            cover(covered, rules.hit_span(position - wave.origin, wave.axis, near, far));
        }
        future.turn += turns;
        future
    }

    /// What wave `index` is expected to cost, once it has passed in `future`, in hits at full power.
    #[inline]
    pub fn risk(&self, future: &Future, index: usize) -> f64 {
        let threat = &self.threats[index];
        let weight = WEIGHTS[index];
        let harm = 0.5 + bullet_damage(threat.wave.power) / 32.0;
        future.covered[index].map_or(0.0, |span| weight * harm * threat.danger.within(span))
    }

    /// What it is expected to cost later to be as near the enemy as `future` ends.
    #[inline]
    pub fn exposure(&self, future: &Future) -> f64 {
        CLOSENESS / self.orbit.centre.distance(future.motion.position).min(self.orbit.distance).max(1.0)
    }

    /// The same, less as much as the next few waves' moves are likely to take off it.
    #[inline]
    pub fn least_exposure(&self, future: &Future) -> f64 {
        0.92 * self.exposure(future)
    }

    /// With no wave to dodge: the direction that gains the most distance.
    pub fn retreat(&self) -> i8 {
        let exposure = |direction: &i8| {
            let mut future = self.now();
            (0..20).for_each(|_| self.step(&mut future, *direction));
            self.exposure(&future)
        };
        [0, 1, -1]
            .map(|direction| (direction, exposure(&direction)))
            .into_iter()
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |best| best.0)
    }

    /// The offsets on `wave` that the dodger's centre can still get to.
    pub fn reachable(&self, wave: &Wave) -> Span {
        let [low, high] = [-1, 1].map(|direction| {
            let mut future = self.now();
            while wave.turns_to(future.motion.position, future.turn) > 1.0 {
                self.advance(&mut future, direction);
                future.turn += 1;
            }
            wave.offset(future.motion.position)
        });
        Span { low: low.min(high), high: low.max(high) }
    }

    /// Whether the dodger stands, and goes on standing under `direction`.
    #[inline]
    fn rests(&self, future: &Future, direction: i8) -> bool {
        let may_choose = self.pace.is_none_or(|pace| pace.begins_step(future.turn));
        direction == 0 && future.motion.velocity == 0.0 && may_choose
    }

    /// Moves the dodger through the turn after that of `future`.
    #[inline]
    fn advance(&self, future: &mut Future, direction: i8) {
        let drive = match self.pace {
            Some(pace) => {
                if pace.begins_step(future.turn) {
                    future.held = pace.choose(self.setup, &self.orbit, &future.motion, direction);
                }
                self.hold(pace, future.held, &future.motion)
            }
            None => self.drive(&future.motion, direction),
        };
        let next = self.setup.rules.advance(&future.motion, drive);
        let position = self.setup.inside(next.position);
        future.motion =
            if position == next.position { next } else { Motion { position, velocity: 0.0, ..next } };
    }

    fn hold(&self, pace: Pace, action: Action, motion: &Motion) -> Drive {
        pace.action.drive_at(action, self.setup, motion, Some(self.orbit.centre))
    }
}
