//! One battle of a rumble, in a JVM of its own.

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};
use sidestep_agents::league::digest;
use sidestep_core::duel::Setup;
use sidestep_core::random::{Key, Purpose, spread_seed};

use super::agent::Kind;
use super::{Agent, Counts, Opponent, RumbleConfig};
use crate::Site;
use crate::engine::{Breakdown, Engine, Official};
use crate::messages::{Message, Totals};
use crate::site::Errand;

const AGENT: usize = 0;

/// A battle that is to be played.
pub(super) struct Bout<'a> {
    pub agent: &'a Agent,
    pub opponent: &'a Opponent,
    pub config: &'a RumbleConfig,
    pub seed: u64,
    pub battle: u32,
}

/// What came of it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    Played(Counts),
    /// On the ladder, no robot meets itself.
    Itself,
}

impl Bout<'_> {
    /// The outcome, or why the opponent is unplayable. `opponent` is the engine's name for that. `progress`
    /// is called after each round.
    pub fn play(
        &self,
        site: &Site,
        opponent: &str,
        turn_nanos: u64,
        progress: &mut dyn FnMut(),
    ) -> anyhow::Result<Result<Outcome, String>> {
        let agent = self.agent.robot(site)?;
        if agent == opponent {
            return Ok(Ok(Outcome::Itself));
        }
        let engine = Engine::start(site, Errand::Play(&[&self.opponent.files, &self.agent.files]));
        match engine.and_then(|mut engine| self.run(&mut engine, [agent, opponent], turn_nanos, progress)) {
            Ok(counts) => Ok(Ok(Outcome::Played(counts))),
            Err(error) => (error.downcast::<Breakdown>())
                .map(|Breakdown(reason)| Err(reason))
                .with_context(|| format!("in `{}` against `{}`", self.agent.name, self.opponent.name)),
        }
    }

    /// What the opponent may be to blame for is a [`Breakdown`].
    fn run(
        &self,
        engine: &mut Engine<'_>,
        robots: [&str; 2],
        turn_nanos: u64,
        progress: &mut dyn FnMut(),
    ) -> anyhow::Result<Counts> {
        let (setup, key) = (Setup::default(), self.key());
        let mut own = if let Kind::Own(robot) = &self.agent.kind { Some(robot.clone()) } else { None };
        let [first, second] = robots.map(|robot| engine.find(robot));
        let robots = [first?, second.map_err(|_| Breakdown("it does not load beside the agent".into()))?];
        let official = Official::Umpire { agent_is_puppet: own.is_some(), turn_nanos };
        engine.begin(
            robots,
            &setup,
            self.config.rounds,
            spread_seed(Purpose::Start, key.seed, 0),
            official,
        )?;

        let (mut counts, mut rounds) =
            (Counts { turn_millis: turn_nanos as f64 / 1e6, ..Counts::default() }, 0);
        loop {
            match (engine.hear()?, &mut own) {
                (Message::Percept(told), Some(robot)) => {
                    let percept = told.percept(setup);
                    let new_round = (percept.turn == 0).then_some(Key { round: percept.round, ..key });
                    engine.command(robot.decide(&percept, new_round))?;
                }
                (Message::Round(totals), _) => {
                    rounds += 1;
                    self.count(&mut counts, totals, rounds)?;
                    engine.answer(&[&"go"])?;
                    progress();
                }
                (Message::Hung { seat: AGENT, seconds }, _) => {
                    bail!("`{}` hangs: it gave no command for {seconds} seconds", self.agent.name)
                }
                (Message::Hung { seconds, .. }, _) => {
                    bail!(Breakdown(format!("it hangs: it gave no command for {seconds} seconds")))
                }
                (Message::Refused(reason), _) => bail!(Breakdown(reason)),
                (Message::Ready(_), _) if rounds == self.config.rounds => return Ok(counts),
                _ => bail!(Breakdown(format!("the engine gave up after {rounds} rounds"))),
            }
        }
    }

    /// An agent that throws loses the round, as on the ladder. One that breaks out of the sandbox is banned.
    fn count(&self, counts: &mut Counts, Totals { turns, robots }: Totals, round: u32) -> anyhow::Result<()> {
        let [agent, opponent] = robots;
        if let Some(console) = &agent.crash {
            let is_hopeless = console.contains("Preventing ") || counts.crashes + 1 == self.config.rounds;
            if is_hopeless || matches!(self.agent.kind, Kind::Own(_)) {
                bail!("`{}` crashed in round {round}:\n{console}", self.agent.name);
            }
            counts.crashes += 1;
        }
        if let Some(console) = opponent.crash {
            bail!(Breakdown(format!("it crashed in round {round}: {:.400}", console.replace('\n', "; "))));
        }
        *counts = Counts {
            turns,
            points: [agent.points, opponent.points],
            wins: [agent.wins, opponent.wins],
            damage: [agent.damage, opponent.damage],
            skipped_turns: [agent.skipped_turns, opponent.skipped_turns],
            ..*counts
        };
        Ok(())
    }

    /// The starts depend on nothing else, so every sample and every agent meets an opponent alike.
    fn key(&self) -> Key {
        let name = digest(self.opponent.name.as_bytes());
        let name =
            u64::from_str_radix(&name[name.len() - 16..], 16).expect("a digest ends in hexadecimal digits");
        Key { seed: spread_seed(Purpose::League, self.seed ^ name, self.battle.into()), ..Key::default() }
    }
}
