//! Stands still and shoots the enemy's bullets down, for as long as that costs less than a fight.
//!
//! Many guns that are hard to dodge are easy to predict while their target stands. Each of their bullets is met
//! with one of the least power, until they have no energy left.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::rules::{MIN_POWER, cool};
use sidestep_core::duel::steering::head;
use sidestep_core::duel::{Command, Drive, Motion, Percept, Scan, Tracker, Wave};
use sidestep_core::geometry::{Point, wrap_bearing};
use sidestep_core::stored::{Every, IN_FLIGHT, TURN};
use sidestep_core::validate;

use super::habit::{self, AIMS, ANGLE, Habit};
use super::ledger::Ledger;
use crate::robots::shielder::meeting;

/// Until this turn, which leaves time to stop before a gun has cooled, it backs away from an enemy within `ROOM`.
const OPENING: u32 = 22;
const ROOM: f64 = 115.0;
/// Nearer than this, a bullet comes too soon to be met. It leaves so many turns before the enemy could be there.
const CLOSE: f64 = 95.0;
const WARNING: f64 = 4.0;
/// A shot stronger than this costs the enemy clearly more than the parry does.
const DRAINING: f64 = 0.3;
/// After so many turns without one, it waits for the zap only if it has this lead in energy.
const STALL: u32 = 120;
const LEAD: f64 = 5.0;
/// Bullets on one line never cross, so it fires from this far aside. That is too little for most guns to notice.
const STEP: f64 = 0.4;
/// The least way that both bullets must cover in one turn. With less, it fires a turn later.
const OVERLAP: f64 = 4.0;
/// How far a gun turns in a turn while the body does not.
const GUN_TURN: f64 = 20f64.to_radians();

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Shield {
    /// Once down, it stays so for the round.
    pub is_up: bool,
    habit: Habit,
    ledger: Ledger,
    incoming: Vec<Incoming>,
    /// The enemy two turns ago, and one.
    seen: [Option<Motion>; 2],
    /// The turn of its last draining shot.
    drained: u32,
    /// The parry for which the gun was turned in the last turn.
    laid: Option<Parry>,
}

validate!(Shield: incoming in IN_FLIGHT, drained in TURN);

/// A bullet in flight.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
struct Incoming {
    wave: Wave,
    aims: [f64; AIMS],
    parry: Option<Parry>,
}

validate!(Incoming: aims in Every(ANGLE));

/// A shot to meet a bullet.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Parry {
    /// The turn in which it is fired.
    turn: u32,
    /// Where it expects that bullet: at this offset, and so far from the enemy's gun.
    offset: f64,
    radius: f64,
}

impl Shield {
    pub fn start_round(&mut self) {
        self.is_up = self.ledger.pays();
        self.incoming.clear();
        self.seen = [None; 2];
        self.drained = 0;
        self.laid = None;
    }

    /// Takes in a percept, with the tracker up to date, and lowers the shield if it must.
    pub fn watch(&mut self, percept: &Percept, tracker: &Tracker) {
        let Some(enemy) = tracker.enemy().filter(|_| self.is_up) else { return };
        self.follow_waves(percept.turn, tracker);
        self.seen = [self.seen[1], Some(enemy.motion)];

        let closing = -Point::along(enemy.bearing).dot(enemy.motion.step());
        let is_crowded = percept.turn > OPENING && enemy.distance - WARNING * closing.max(0.0) < CLOSE;
        let is_stalled = percept.turn > self.drained + STALL && percept.me.energy < enemy.energy + LEAD;
        if is_crowded || is_stalled {
            self.ledger.forfeit(enemy.energy);
        }
        self.is_up = !is_crowded && !is_stalled && self.ledger.pays();
    }

    /// The command, unless the shield is down or must first make room.
    pub fn decide(&mut self, percept: &Percept, enemy: &Scan) -> Option<Command> {
        if !self.is_up || (percept.turn < OPENING && enemy.distance < ROOM) {
            return None;
        }
        let (setup, me) = (&percept.setup, &percept.me);
        let side_on = head(setup, &me.motion, (me.motion.position - enemy.motion.position).right(), 0.0);
        let gun_turn = wrap_bearing(enemy.bearing - me.gun_heading);
        let mut command = Command { gun_turn, ..side_on.into() };
        // After a skipped turn, the gun must be laid again.
        let laid = self.laid.take().filter(|parry| parry.turn == percept.turn + 1);
        let Some(shot) = self.incoming.iter_mut().find(|shot| shot.parry.is_none()) else {
            return Some(command);
        };
        if laid.is_some() {
            shot.parry = laid;
            command.fire = MIN_POWER;
            command.drive = Drive { speed: -me.motion.velocity, turn: 0.0 };
        } else if cool(me.gun_heat, setup.gun_cooling_rate) == 0.0 {
            self.laid = shot.lay(percept, self.habit.expect(&shot.aims), &mut command);
        }
        Some(command)
    }

    fn follow_waves(&mut self, turn: u32, tracker: &Tracker) {
        if let (Some(&wave), [Some(aiming), Some(firing)]) = (tracker.new_wave(), &self.seen) {
            self.incoming.push(Incoming { wave, aims: habit::aims(&wave, aiming, firing), parry: None });
            self.drained = if wave.power > DRAINING { wave.turn } else { self.drained };
            self.ledger.hear(wave.power);
        }
        for ended in tracker.ended() {
            let shot = self.incoming.extract_if(.., |shot| shot.wave.turn == ended.wave.turn).next();
            let is_predicted =
                shot.zip(ended.found).is_some_and(|(shot, found)| self.habit.learn(&shot.aims, found));
            if ended.hit {
                self.ledger.suffer(ended.wave.power, is_predicted);
            }
        }
        // A bullet that has slipped past the best guess has no lesson in it.
        for Incoming { wave, aims, parry } in &self.incoming {
            if parry.is_some_and(|parry| {
                wave.radius(turn) > parry.radius && parry.offset == self.habit.expect(aims)
            }) {
                self.ledger.anticipate(wave.power);
            }
        }
    }
}

impl Incoming {
    /// Turns the gun to meet this bullet at `offset`. If it can fire next, it steps aside and returns the parry.
    fn lay(&mut self, percept: &Percept, offset: f64, command: &mut Command) -> Option<Parry> {
        let (me, wave) = (&percept.me.motion, &self.wave);
        let line = Point::along(wave.axis.bearing() + offset);
        let aside = line.cross(me.position - wave.origin);
        let speed = if aside.abs() > 1.0 { 0.0 } else { STEP.copysign(aside * line.cross(me.facing)) };
        let step = Drive { speed, turn: 0.0 };
        let muzzle = percept.setup.inside(percept.setup.rules.advance(me, step).position);

        let turn = percept.turn + 2;
        let (radius, overlap) = meeting(wave, muzzle, turn);
        let parry = Some(Parry { turn, offset, radius });
        if overlap < 0.0 {
            // Too late, so it counts as one that failed.
            self.parry = parry;
            return None;
        }
        command.gun_turn =
            wrap_bearing((wave.origin + line * radius - muzzle).bearing() - percept.me.gun_heading);
        if overlap < OVERLAP || command.gun_turn.abs() > GUN_TURN {
            return None;
        }
        command.drive = step;
        parry
    }
}
