//! What a policy's action means as a drive, and the other way round.

use super::rules::{MAX_SPEED, MAX_TURN};
use super::steering::Orbit;
use super::{Drive, Motion, Percept, Percepts, Setup, direct};
use crate::geometry::Point;
use crate::lanes::{LaneSet, Lanes, Real};
use crate::{Action, ActionSlice, ActionSpace};

crate::names! {
    /// The values of the config's `action`.
    pub enum ActionKind {
        /// 3 × gear + steering: astern, stop or ahead at top speed, times left, straight or right.
        Drive = "drive",
        /// Clockwise, stop or counter-clockwise around the shooter, with walls and distance scripted.
        Orbit = "orbit",
        /// The target speed and the turn, as fractions of their limits.
        Continuous = "continuous",
        /// All of a robot's own controls, radar and gun included. Only `versus` has it.
        Direct = "direct",
    }
}

impl ActionKind {
    /// The actions of this kind.
    pub fn space(self) -> ActionSpace {
        match self {
            Self::Drive => ActionSpace::Discrete(9),
            Self::Orbit => ActionSpace::Discrete(3),
            Self::Continuous => ActionSpace::Continuous,
            Self::Direct => ActionSpace::Discrete(direct::PARTS.iter().product()),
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
            Action::Discrete(choice) if self == Self::Direct => direct::command(choice).drive,
            Action::Discrete(choice) => gear_and_steering(choice.into()),
            Action::Continuous([speed, turn]) => {
                let speed = f64::from(speed) * MAX_SPEED;
                Drive { speed, turn: f64::from(turn) * setup.rules.turn_limit(motion.velocity, speed) }
            }
        }
    }

    /// The same in the lanes `on`, for `actions` by lane.
    #[inline(always)]
    pub fn drives<L: Lanes>(
        self,
        actions: ActionSlice<'_>,
        percepts: &Percepts<'_, L>,
        on: LaneSet,
    ) -> Drive<L::Double> {
        if self == Self::Drive {
            let choices = actions.choices::<L>();
            return gear_and_steering(L::Double::from_fn(|lane| (choices[lane] as i32).into()));
        }
        let mut drives = Drive::default();
        for lane in on {
            let enemy = percepts.scanned.has(lane).then(|| percepts.enemy.position.lane(lane));
            let motion = percepts.me.motion.lane(lane);
            drives.set_lane(lane, self.drive_at(actions.get(lane), percepts.setup(lane), &motion, enemy));
        }
        drives
    }

    /// The action whose turn would come nearest to that of `drive`.
    pub fn nearest(self, drive: Drive, percept: &Percept) -> Action {
        let (rules, velocity) = (percept.setup.rules, percept.me.motion.velocity);
        let fractions = |drive: Drive| {
            [drive.speed / MAX_SPEED, drive.turn / rules.turn_limit(velocity, drive.speed)]
                .map(|part| part.limited(1.0))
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

/// The drive of the choice 3 × gear + steering.
#[inline(always)]
fn gear_and_steering<R: Real>(choice: R) -> Drive<R> {
    let gear = ((choice - 1.0) * (1.0 / 3.0)).nearest_whole();
    Drive { speed: (gear - 1.0) * MAX_SPEED, turn: (choice - gear * 3.0 - 1.0) * MAX_TURN }
}
