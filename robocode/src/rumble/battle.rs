//! One battle of a rumble, in a JVM of its own.

use std::mem;

use anyhow::{Context, bail};
use sidestep_agents::league::short_digest;
use sidestep_agents::record::{Origin, PLAIN, Picks, Recording};
use sidestep_core::duel::Setup;
use sidestep_core::geometry::Point;
use sidestep_core::random::{Key, Purpose, spread_seed};

use super::{Challenge, Counts, Entrant, RumbleConfig, rounds};
use crate::engine::{Breakdown, Engine, Fault, Official};
use crate::film::Camera;
use crate::java::JavaRobot;
use crate::messages::{Message, Snapshot, Totals};
use crate::score::Score;
use crate::workspace::Task;
use crate::{Agent, Workspace};

const AGENT: usize = 0;
const OPPONENT: usize = 1;

/// A battle that is to be played.
pub(super) struct PlannedBattle<'a> {
    pub agent: &'a Agent<Entrant>,
    /// The name of the `enemy`.
    pub opponent: &'a str,
    pub enemy: &'a JavaRobot,
    pub config: &'a RumbleConfig,
    pub challenge: Option<&'a Challenge>,
    pub seed: u64,
    pub battle: u32,
}

impl PlannedBattle<'_> {
    /// Its counts and any recordings, or why the opponent is unplayable. `progress` is called after each round.
    pub fn play(
        &self,
        workspace: &Workspace,
        turn_nanos: u64,
        is_recorded: bool,
        progress: &mut dyn FnMut(),
    ) -> anyhow::Result<Result<(Counts, Vec<Recording>), String>> {
        let mut played = self.run(workspace, turn_nanos, is_recorded, progress);
        // The JVM may have been killed, as for want of memory.
        if played.as_ref().is_err_and(|error| error.is::<Breakdown>()) {
            played = self.run(workspace, turn_nanos, is_recorded, progress);
        }
        (played.map(Ok).or_else(|error| error.downcast().map(|Fault(reason)| Err(reason))))
            .with_context(|| format!("in `{}` against `{}`", self.agent.name, self.opponent))
    }

    /// Any [`Fault`] is the opponent's, since the agent is known to load.
    fn run(
        &self,
        workspace: &Workspace,
        turn_nanos: u64,
        is_recorded: bool,
        progress: &mut dyn FnMut(),
    ) -> anyhow::Result<(Counts, Vec<Recording>)> {
        let mut engine = Engine::start(workspace, Task::Play([self.agent.java(), Some(self.enemy)]))?;
        let (setup, key) = (self.setup(), self.key());
        let mut own = self.agent.native().cloned();
        let seed = spread_seed(Purpose::Start, key.seed, 0);
        engine.begin(
            &setup,
            self.config.rounds,
            seed,
            self.agent.may_fire(),
            Official::Umpire { turn_nanos, is_recorded },
        )?;

        let (mut counts, mut rounds) =
            (Counts { turn_millis: turn_nanos as f64 / 1e6, ..Counts::default() }, 0);
        let mut camera = Camera::new(&engine.about.version, setup).of_versus(self.profiled_seat());
        let mut picks = Picks::new(rounds::MEASURE);
        loop {
            match (engine.receive()?, &mut own) {
                (Message::Percept(told), Some(robot)) => {
                    let percept = told.into_percept(setup);
                    let new_round = (percept.turn == 0).then_some(Key { round: percept.round, ..key });
                    engine.command(robot.decide(&percept, new_round))?;
                    if is_recorded {
                        camera.believe(percept.turn, robot.belief(&percept));
                    }
                }
                (Message::Round(mut totals), _) => {
                    self.film(mem::take(&mut totals.snapshots), &mut camera, &mut picks);
                    rounds += 1;
                    self.count(&mut counts, totals, rounds)?;
                    engine.answer(&[&"go"])?;
                    progress();
                }
                (Message::Hung { seat: AGENT, seconds }, _) => {
                    bail!("`{}` hangs: it gave no command for {seconds} seconds", self.agent.name)
                }
                (Message::Hung { seconds, .. }, _) => {
                    bail!(Fault(format!("it hangs: it gave no command for {seconds} seconds")))
                }
                (Message::Refused(reason), _) => bail!(reason),
                (Message::Ready(_), _) if rounds == self.config.rounds => {
                    let counts = if self.challenge.is_some() { counts.rounded() } else { counts };
                    let (agent, shooter, seed) = (&self.agent.name, self.opponent, self.seed);
                    let origin = Origin { agent, run: 0, shooter, variant: PLAIN, seed };
                    return Ok((counts, picks.recordings(origin, |_| counts.tally())));
                }
                _ => return Err(engine.breakdown(&format!("the engine gave up after {rounds} rounds"))),
            }
        }
    }

    /// Offers `picks` the round of these `snapshots`, if there are any.
    fn film(&self, snapshots: Vec<Snapshot>, camera: &mut Camera, picks: &mut Picks) {
        let mut score = Score::default();
        let Some(tally) = snapshots.iter().skip(1).find_map(|turn| score.count(turn, true, u32::MAX)) else {
            return;
        };
        let place = (self.battle, snapshots[0].round);
        snapshots.into_iter().for_each(|snapshot| camera.see(snapshot));
        picks.offer(place, tally, camera.end_round());
    }

    /// A robot that throws loses the round, as on the ladder. One that the engine bans can play no more.
    fn count(
        &self,
        counts: &mut Counts,
        Totals { turns, robots, .. }: Totals,
        round: u32,
    ) -> anyhow::Result<()> {
        let [agent, opponent] = robots;
        if let Some(console) = &agent.crash {
            let is_hopeless = agent.banned || counts.crashes + 1 == self.config.rounds;
            if is_hopeless || self.agent.native().is_some() {
                bail!("`{}` crashed in round {round}:\n{console}", self.agent.name);
            }
            counts.crashes += 1;
        }
        counts.opponent_crashes += u32::from(opponent.crash.is_some());
        if let Some(console) = opponent.crash.filter(|_| opponent.banned) {
            bail!(Fault(format!("it crashed in round {round}: {:.400}", console.replace('\n', "; "))));
        }
        *counts = Counts {
            turns,
            points: [agent.points, opponent.points],
            wins: [agent.wins, opponent.wins],
            survival_points: Some([agent.survival_points, opponent.survival_points]),
            damage: [agent.damage, opponent.damage],
            skipped_turns: [agent.skipped_turns, opponent.skipped_turns],
            ..*counts
        };
        Ok(())
    }

    /// The robot whose dodging a recording's profile shows.
    pub fn profiled_seat(&self) -> usize {
        if self.challenge.is_some_and(Challenge::measures_guns) { OPPONENT } else { AGENT }
    }

    fn setup(&self) -> Setup {
        let usual = Setup::default();
        self.challenge.map_or(usual, |&Challenge { field: [width, height], .. }| Setup {
            field: Point::new(width.into(), height.into()),
            ..usual
        })
    }

    /// The starts depend on nothing else, so every sample and every agent meets an opponent alike.
    fn key(&self) -> Key {
        let name = u64::from_str_radix(&short_digest(self.opponent.as_bytes(), 16), 16)
            .expect("a digest is hexadecimal");
        Key { seed: spread_seed(Purpose::League, self.seed ^ name, self.battle.into()), ..Key::default() }
    }
}
