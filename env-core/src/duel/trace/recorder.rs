//! Makes a trace of a live duel.

use std::f64::consts::TAU;

use super::round::{Playable, Round};
use super::{Notes, classic, tank_royale};
use crate::duel::games::{Match, Script};
use crate::duel::rules::{self, MAX_SPEED};
use crate::duel::{Belief, Command, DODGER, Drive, Status, World};
use crate::geometry::wrap_bearing;
use crate::lanes::{One, Real};

/// How far a locked radar swings to either side. It must move to scan, and at full range this
/// still lies on the enemy.
const SWING: f64 = 0.005;

/// Records one round of a [`Match`].
///
/// Most robots are handed their scans and never turn a radar, but a trace's scans are those of the real
/// radar. So the recorder plays each turn again in a world of its own, with radar turns added that
/// keep a lock. Nothing else depends on the radar, and play that is not recorded pays nothing.
#[derive(Clone, Debug)]
pub struct Recorder(Recording);

#[derive(Clone, Debug)]
enum Recording {
    Classic(Round<classic::Header>, rules::classic::World),
    TankRoyale(Round<tank_royale::Header>, rules::tank_royale::World),
}

impl Recorder {
    /// Begins with `duel` at the start of a round. `notes` go into the header, beside the keys that
    /// the format has, and must not repeat those.
    pub fn new<S: Script>(duel: &Match<One, S>, notes: Notes) -> Self {
        Self(match duel.world() {
            World::Classic(world, _) => {
                let header = classic::Header::new(world, notes);
                let world = header.start();
                Recording::Classic(Round { header, lines: Vec::new() }, world)
            }
            World::TankRoyale(world) => {
                let header = tank_royale::Header::new(&world.each, notes);
                let world = header.start();
                Recording::TankRoyale(Round { header, lines: Vec::new() }, world)
            }
        })
    }

    /// Adds the turn that `duel` has just played. Call it after every turn of the round.
    pub fn turn<S: Script>(&mut self, duel: &Match<One, S>) {
        match (&mut self.0, duel.world()) {
            (Recording::Classic(round, world), World::Classic(live, _)) => {
                let commands = with_locked_radars(duel, world.robots.each_ref().map(|robot| robot.status));
                round
                    .lines
                    .push(classic::Header::play(world, &classic::Inputs::new(&commands, &live.order())));
                round.header.turns = round.lines.len();
            }
            (Recording::TankRoyale(round, world), World::TankRoyale(_)) => {
                let commands = with_locked_radars(duel, [0, 1].map(|bot| world.status(bot)));
                let inputs = tank_royale::Inputs { commands: world.intents(&commands) };
                round.lines.push(tank_royale::Header::play(world, &inputs));
                round.header.turns = Some(round.lines.len());
            }
            _ => panic!("a recorder was given a turn of another round"),
        }
    }

    /// Notes what the robot in `seat` believed once it was told of the last turn that was added.
    pub fn believe_in(&mut self, seat: usize, belief: Option<Belief>) {
        let slots = match &mut self.0 {
            Recording::Classic(round, _) => round.last_beliefs(),
            Recording::TankRoyale(round, _) => round.last_beliefs(),
        };
        if let Some(slots) = slots {
            *slots[seat] = belief;
        }
    }

    /// The text of the trace of the turns so far.
    pub fn finish(self) -> String {
        match self.0 {
            Recording::Classic(round, _) => round.to_string(),
            Recording::TankRoyale(round, _) => round.to_string(),
        }
    }
}

/// The last turn's commands, with radar turns that take the radars of `before` onto their enemies.
/// A robot that turns its own keeps its turn.
fn with_locked_radars<S: Script>(duel: &Match<One, S>, before: [Status; 2]) -> [Command; 2] {
    let swing = if duel.percepts()[DODGER].turn.is_multiple_of(2) { SWING } else { -SWING };
    [0, 1].map(|robot| {
        let [me, enemy] = [robot, 1 - robot].map(|robot| duel.world().status(robot).motion.position);
        let lock = wrap_bearing((enemy - me).bearing() + swing - before[robot].radar_heading);
        // JSON has no infinity, and these limits are beyond those of the rules.
        let Command { drive: Drive { speed, turn }, gun_turn, radar_turn, fire } = duel.commands[robot];
        let radar_turn = if duel.referee.has_own_radar(robot) { radar_turn } else { lock };
        let drive = Drive { speed: speed.limited(2.0 * MAX_SPEED), turn: turn.limited(TAU) };
        Command { drive, gun_turn, radar_turn, fire }
    })
}
