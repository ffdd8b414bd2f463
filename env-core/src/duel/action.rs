//! What a policy's action means as a drive, and the other way round.

use super::rules::{MAX_SPEED, MAX_TURN};
use super::steering::Orbit;
use super::{Drive, Motion, Percept, Setup};
use crate::geometry::{Point, limit};
use crate::{Action, ActionSpace};

crate::names! {
    /// The values of the config's `action`.
    #[non_exhaustive]
    pub enum ActionKind {
        /// 3 × gear + steering: astern, stop or ahead at top speed, times left, straight or right.
        Drive = "drive",
        /// Clockwise, stop or counter-clockwise around the shooter, with walls and distance scripted.
        Orbit = "orbit",
        /// The target speed and the turn, as fractions of their limits.
        Continuous = "continuous",
    }
}

impl ActionKind {
    /// The actions of this kind.
    pub fn space(self) -> ActionSpace {
        match self {
            Self::Drive => ActionSpace::Discrete(9),
            Self::Orbit => ActionSpace::Discrete(3),
            Self::Continuous => ActionSpace::Continuous,
        }
    }

    /// What `action` means to a robot that has just been told `percept`.
    #[inline]
    pub fn drive(self, action: Action, percept: &Percept) -> Drive {
        let enemy = percept.scan.as_ref().map(|scan| scan.motion.position);
        self.drive_at(action, &percept.setup, &percept.me.motion, enemy)
    }

    /// The same for a robot in `motion`, such as one in a future that a dodger plays ahead.
    #[inline]
    pub fn drive_at(self, action: Action, setup: &Setup, motion: &Motion, enemy: Option<Point>) -> Drive {
        match action {
            Action::Discrete(choice) if self == Self::Orbit => {
                // Until the radar finds the shooter, the middle of the field stands in for it.
                let centre = enemy.unwrap_or(setup.field * 0.5);
                Orbit::of_action(centre).drive(setup, motion, 1.0 - f64::from(choice))
            }
            Action::Discrete(choice) => Drive {
                speed: (f64::from(choice / 3) - 1.0) * MAX_SPEED,
                turn: (f64::from(choice % 3) - 1.0) * MAX_TURN,
            },
            Action::Continuous([speed, turn]) => {
                let speed = f64::from(speed) * MAX_SPEED;
                Drive { speed, turn: f64::from(turn) * setup.rules.turn_limit(motion.velocity, speed) }
            }
        }
    }

    /// The action whose turn would come nearest to that of `drive`.
    pub fn nearest(self, drive: Drive, percept: &Percept) -> Action {
        let (rules, velocity) = (percept.setup.rules, percept.me.motion.velocity);
        let fractions = |drive: Drive| {
            [drive.speed / MAX_SPEED, drive.turn / rules.turn_limit(velocity, drive.speed)]
                .map(|part| limit(part, 1.0))
        };
        let wanted = fractions(drive);
        let ActionSpace::Discrete(count) = self.space() else {
            return Action::Continuous(wanted.map(|part| part as f32));
        };
        let miss = |action: &Action| {
            let [speed, turn] = fractions(self.drive(*action, percept));
            // An orbit's turn is the script's, so it only breaks ties.
            (speed - wanted[0]).abs() + 0.01 * (turn - wanted[1]).abs()
        };
        (0..count)
            .map(Action::Discrete)
            .min_by(|a, b| miss(a).total_cmp(&miss(b)))
            .unwrap_or(Action::Discrete(0))
    }
}
