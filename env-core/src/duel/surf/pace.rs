//! Surfing for a pupil, whose actions are coarse and are each held for several turns.

use crate::Action;
use crate::duel::rules::MAX_SPEED;
use crate::duel::steering::Orbit;
use crate::duel::{ActionKind, Motion, Setup};
use crate::geometry::wrap_bearing;

/// An action is chosen by no more than this many of the turns for which it is held.
const HORIZON: u32 = 20;

/// What a pupil can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    pub action: ActionKind,
    pub frame_skip: u32,
}

/// What a dodger that is free to steer on every turn would do in one step.
struct Ideal {
    /// −1 astern, 0 to stop, 1 ahead.
    gear: f64,
    /// Its change of heading, as a share of the most that the rules allow.
    turn: f64,
}

impl Pace {
    /// Whether an action is chosen after `turn`.
    pub fn begins_step(self, turn: u32) -> bool {
        turn.is_multiple_of(self.frame_skip)
    }

    /// The action that, held for a step, comes nearest to following `orbit` in `direction`.
    pub fn choose(self, setup: &Setup, orbit: &Orbit, motion: &Motion, direction: i8) -> Action {
        if self.action == ActionKind::Orbit {
            return Action::Discrete((1 - direction) as u32);
        }
        let Ideal { gear, turn } = self.ideal(setup, orbit, motion, direction);
        let turn = if self.action == ActionKind::Continuous { turn } else { turn.round() };
        let action = |gear: f64, turn: f64| match self.action {
            ActionKind::Continuous => Action::Continuous([gear as f32, turn as f32]),
            _ => Action::Discrete((3.0 * (gear + 1.0) + (turn + 1.0)) as u32),
        };
        // A coarse turn can lead into a wall that the ideal one runs along.
        let mut options = [turn, 0.0, -1.0, 1.0].into_iter().map(|turn| action(gear, turn));
        options.find(|&action| self.clears_walls(setup, motion, action)).unwrap_or(action(0.0, turn))
    }

    fn ideal(self, setup: &Setup, orbit: &Orbit, from: &Motion, direction: i8) -> Ideal {
        let gear = orbit.drive(setup, from, direction.into()).speed / MAX_SPEED;
        let (mut motion, mut turned, mut most) = (*from, 0.0, 0.0);
        for _ in 0..self.frame_skip.min(HORIZON) {
            let drive = orbit.drive(setup, &motion, direction.into());
            let next = setup.rules.advance(&motion, drive);
            turned += wrap_bearing(next.heading - motion.heading);
            most += setup.rules.turn_limit(motion.velocity, drive.speed);
            motion = next;
        }
        Ideal { gear, turn: (turned / most).clamp(-1.0, 1.0) }
    }

    /// Whether a robot that holds `action` for a step can then still stop short of the walls.
    fn clears_walls(self, setup: &Setup, from: &Motion, action: Action) -> bool {
        let end = (0..self.frame_skip.min(HORIZON)).fold(*from, |motion, _| {
            setup.rules.advance(&motion, self.action.drive_at(action, setup, &motion, None))
        });
        let roll = setup.rules.braking_distance(end.velocity).copysign(end.velocity);
        let rest = end.position + end.facing * roll;
        setup.inside(rest) == rest
    }
}
