//! Plays a future in each lane, and gathers the offsets that it covers on each wave.
//!
//! The lanes may be the candidate paths of one surfer, or the courses of several environments. Each keeps its own
//! clock, and one that is done is masked off until the rest are. A test over all lanes only ever skips work that
//! would change none, so a future has the same bits whatever shares its vector.

use super::driver::Driver;
use super::predictor::{Front, Predictor};
use super::{Future, MOST_WAVES, Pace};
use crate::duel::rules::HALF_WIDTH;
use crate::duel::{ActionKind, Rules, Span, Wave};
use crate::lanes::{Lanes, Mask, One, Real, Single};

type MaskOf<L> = <<L as Lanes>::Single as Real>::Mask;

/// All that the futures in a vector are played against.
pub(super) struct Outlook<L: Lanes> {
    pub rules: Rules,
    pub driver: Driver<L::Single>,
    pub fronts: [Front<L::Single>; MOST_WAVES],
    /// The most waves that any lane has.
    pub waves: usize,
    exact_spans: bool,
    pace: Option<Pace>,
}

impl<L: Lanes> Outlook<L> {
    /// The outlook of `predictor`, in every lane.
    #[inline(always)]
    pub fn new(predictor: &Predictor<'_>) -> Self {
        let mut fronts = [Front::GONE.convert(); MOST_WAVES];
        for (lanes, front) in fronts.iter_mut().zip(&predictor.fronts) {
            *lanes = front.convert();
        }
        Self {
            rules: predictor.rules(),
            driver: predictor.driver.convert(),
            fronts,
            waves: predictor.waves(),
            exact_spans: predictor.exact_spans,
            pace: predictor.pace,
        }
    }

    /// Gives `lane` the field, the enemy and the waves of `predictor`. The rules and the options stay.
    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, predictor: &Predictor<'_>) {
        self.driver.set_lane(lane, predictor.driver);
        for (lanes, front) in self.fronts.iter_mut().zip(&predictor.fronts) {
            lanes.set_lane(lane, *front);
        }
        self.waves = self.waves.max(predictor.waves());
    }

    /// Where wave `index` can still hit.
    #[inline(always)]
    pub fn is_coming(&self, future: &Future<L::Single>, index: usize) -> MaskOf<L> {
        let front = &self.fronts[index];
        let cleared = (front.radius_after(future.elapsed + 1.0) - self.rules.reach()).at_least(0.0);
        let way = future.pose.position - front.origin;
        way.dot(way).ge(cleared * cleared)
    }

    /// Plays `direction` until wave `index` has passed. The waves before that one are taken to be done with.
    #[inline(always)]
    pub fn ride(&self, future: &mut Future<L::Single>, direction: L::Single, index: usize) {
        loop {
            let coming = self.is_coming(future, index);
            if !coming.any() {
                return;
            }
            // A dodger that has come to rest sits out the rest in one go, and those turns make one wide ring.
            // Such lanes wait until no other moves, so that they share that work.
            let moving = if self.exact_spans { coming & !self.rests(future, direction) } else { coming };
            let (on, turns) = if moving.any() {
                let on = self.in_phase(future, moving);
                self.advance(future, on, direction);
                (on, 1.0.into())
            } else {
                (coming, self.turns_to_pass(future, index))
            };
            self.sweep(future, on, turns, index);
        }
    }

    /// Of the lanes `on`, those that should play the next turn. To choose an action is the costliest part of a
    /// [`Pace`], so the lanes that are about to choose wait until all are.
    #[inline(always)]
    pub fn in_phase(&self, future: &Future<L::Single>, on: MaskOf<L>) -> MaskOf<L> {
        let Some(pace) = self.pace else { return on };
        let mid_step = on & !is_multiple(future.elapsed, pace.frame_skip);
        if mid_step.any() { mid_step } else { on }
    }

    /// Moves the dodger through one turn in the lanes `on`. Its clock is left for [`sweep`](Self::sweep).
    #[inline(always)]
    pub fn advance(&self, future: &mut Future<L::Single>, mut on: MaskOf<L>, mut direction: L::Single) {
        let (rules, mut pose) = (self.rules, future.pose);
        if let Some(pace) = self.pace {
            let chooses = on & is_multiple(future.elapsed, pace.frame_skip);
            if chooses.any() {
                future.held.set_where(chooses, pace.choose::<L>(rules, &self.driver, pose, direction));
            }
            direction = future.held.direction();
        } else {
            // A robot at rest is taken to stay as it is. It would only turn on the spot.
            on = on & !self.rests(future, direction);
        }
        let steering = match self.pace {
            Some(pace) if pace.action != ActionKind::Orbit => future.held.steering(rules, pose.velocity),
            _ => self.driver.steer(rules, &pose, direction),
        };
        pose.set_where(on, self.driver.confine(pose.after(rules, steering)));
        future.pose = pose;
    }

    /// In the lanes `on`, lets the waves from `first` on fly for `turns` against the dodger where it stands.
    #[inline(always)]
    pub fn sweep(&self, future: &mut Future<L::Single>, on: MaskOf<L>, turns: L::Single, first: usize) {
        // A position meets the stretch that the bullet flies in the turn after.
        let (start, end) = (future.elapsed + 1.0, future.elapsed + turns + 1.0);
        future.elapsed = future.elapsed + L::Single::when(on, turns);
        for index in first..self.waves.min(MOST_WAVES) {
            let (front, covered) = (&self.fronts[index], &mut future.covered[index]);
            let way = future.pose.position - front.origin;
            let (near, far) = (front.radius_after(start), front.radius_after(end));
            if self.exact_spans {
                *covered = covered.join(self.rules.hit_spans(on, way, front.axis, near.at_least(0.0), far));
            } else {
                let arrives = on & !covered.exists() & way.length().lt(far);
                if arrives.any() {
                    let half_width = L::Single::from(HALF_WIDTH) / way.length();
                    covered.set_where(arrives, Span::around(front.axis.angle_to(way), half_width));
                }
            }
        }
    }

    /// Where the dodger stands, and goes on standing under `direction`.
    #[inline(always)]
    fn rests(&self, future: &Future<L::Single>, direction: L::Single) -> MaskOf<L> {
        let stands = direction.equals(0.0) & future.pose.velocity.equals(0.0);
        match self.pace {
            Some(pace) => stands & is_multiple(future.elapsed, pace.frame_skip),
            None => stands,
        }
    }

    /// How long a dodger has to stand until wave `index` has passed.
    #[inline(always)]
    fn turns_to_pass(&self, future: &Future<L::Single>, index: usize) -> L::Single {
        let front = &self.fronts[index];
        let far_side = front.origin.distance(future.pose.position) + self.rules.reach();
        ((far_side - front.radius_after(future.elapsed)) / front.speed).at_least(1.0).whole_part()
    }
}

impl Predictor<'_> {
    /// Whether wave `index` can no longer hit in `future`.
    pub fn has_passed(&self, future: &Future, index: usize) -> bool {
        !Outlook::<One>::new(self).is_coming(&future.convert(), index)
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
}

/// Where the whole number `turns` is a multiple of `period`.
#[inline(always)]
pub(super) fn is_multiple<R: Real>(turns: R, period: u32) -> R::Mask {
    let period = f64::from(period);
    ((turns / period).nearest_whole() * period).equals(turns)
}
