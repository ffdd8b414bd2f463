//! Surfing for a learner, whose actions are coarse and are each held for several turns.

use super::driver::{Driver, Pose, Steering, small_arcsine, small_sine};
use crate::Action;
use crate::duel::rules::MAX_SPEED;
use crate::duel::{ActionKind, Rules};
use crate::lanes::{LaneSet, Lanes, Mask, Real};

/// An action is chosen by no more than this many of the turns for which it is held.
const HORIZON: u32 = 20;

/// What a learner can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    pub action: ActionKind,
    pub frame_skip: u32,
}

/// An action of any kind, in a form that lanes can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Controls<R: Real = f64> {
    /// −1 astern, 0 to stop, 1 ahead. Under the `orbit` action it is the direction.
    gear: R,
    /// The change of heading, as a share of the most that the rules allow.
    turn: R,
}

crate::numbers!(Controls { gear, turn });

impl Pace {
    /// Whether an action is chosen after `turn`.
    pub fn begins_step(self, turn: u32) -> bool {
        turn.is_multiple_of(self.frame_skip)
    }

    /// The controls that, held for a step, come nearest to following the orbit of `driver` in `direction`.
    #[inline(never)]
    pub(super) fn choose<L: Lanes>(
        self,
        rules: Rules,
        driver: &Driver<L::Single>,
        pose: Pose<L::Single>,
        direction: L::Single,
    ) -> Controls<L::Single> {
        L::vectorize(
            #[inline(always)]
            || match self.action {
                ActionKind::Orbit => Controls { gear: direction, turn: 0.0.into() },
                _ => self.off_walls(rules, driver, &pose, self.ideal(rules, driver, pose, direction)),
            },
        )
    }

    /// The learner's action for `controls`.
    pub(super) fn action(self, Controls { gear, turn }: Controls) -> Action {
        match self.action {
            ActionKind::Orbit => Action::Discrete((1.0 - gear) as u32),
            ActionKind::Continuous => Action::Continuous([gear as f32, turn as f32]),
            _ => Action::Discrete((3.0 * (gear + 1.0) + (turn + 1.0)) as u32),
        }
    }

    /// The controls nearest to what a dodger that is free to steer on every turn would do in one step.
    #[inline(always)]
    fn ideal<R: Real>(
        self,
        rules: Rules,
        driver: &Driver<R>,
        mut pose: Pose<R>,
        direction: R,
    ) -> Controls<R> {
        let [mut gear, mut turned, mut most] = [R::from(0.0); 3];
        for turn in 0..self.frame_skip.min(HORIZON) {
            let steering = driver.steer(rules, &pose, direction);
            if turn == 0 {
                gear = steering.speed / MAX_SPEED;
            }
            let next = pose.after(rules, steering);
            turned = turned + small_arcsine(pose.facing.cross(next.facing));
            most = most + rules.turn_limit(pose.velocity, steering.speed);
            pose = next;
        }
        let turn = (turned / most).limited(1.0);
        Controls {
            gear,
            turn: if self.action == ActionKind::Continuous { turn } else { turn.nearest_whole() },
        }
    }

    /// A coarse turn can lead into a wall that the ideal one runs along. Then it takes another, or else it stops.
    #[inline(always)]
    fn off_walls<R: Real>(
        self,
        rules: Rules,
        driver: &Driver<R>,
        pose: &Pose<R>,
        ideal: Controls<R>,
    ) -> Controls<R> {
        let mut chosen = Controls { gear: 0.0.into(), ..ideal };
        let mut is_chosen = R::Mask::from(LaneSet::NONE);
        for turn in [ideal.turn, 0.0.into(), (-1.0).into(), 1.0.into()] {
            let option = Controls { turn, ..ideal };
            let clears = self.clears_walls(rules, driver, *pose, option);
            chosen.set_where(clears & !is_chosen, option);
            is_chosen = is_chosen | clears;
            if !(!is_chosen).any() {
                break;
            }
        }
        chosen
    }

    /// Where a robot that holds `controls` for a step can then still stop short of the walls.
    #[inline(always)]
    fn clears_walls<R: Real>(
        self,
        rules: Rules,
        driver: &Driver<R>,
        mut pose: Pose<R>,
        controls: Controls<R>,
    ) -> R::Mask {
        for _ in 0..self.frame_skip.min(HORIZON) {
            pose = pose.after(rules, controls.steering(rules, pose.velocity));
        }
        let roll = rules.braking_distance(pose.velocity).copysign(pose.velocity);
        driver.allows(pose.position + pose.facing * roll)
    }
}

impl<R: Real> Controls<R> {
    /// What they mean under the `orbit` action.
    #[inline(always)]
    pub fn direction(self) -> R {
        self.gear
    }

    /// What they mean under the other actions, to a robot at `velocity`.
    #[inline(always)]
    pub fn steering(self, rules: Rules, velocity: R) -> Steering<R> {
        let speed = self.gear * MAX_SPEED;
        Steering { speed, sine: small_sine(self.turn * rules.turn_limit(velocity, speed)) }
    }
}
