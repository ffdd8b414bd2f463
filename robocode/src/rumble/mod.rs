//! The RoboRumble's game: each agent against each robot of a folder of jars, ranked by its average share of
//! the points.

mod agent;
mod battle;
mod diary;
mod field;
mod results;
mod standings;

use std::sync::OnceLock;

use anyhow::{bail, ensure};
use rayon::prelude::*;
use sidestep_agents::league::LeagueError;

pub use agent::{Agent, own_robot};
pub use diary::Diary;
pub use field::{Field, Opponent};
pub use results::{Battle, Counts, GAME, Results, Unplayable};
pub use standings::{Figure, Pairing, Place, Standings};

use self::battle::{Bout, Outcome};
use crate::Site;
use crate::engine::Engine;
use crate::site::Errand;

sidestep_core::config! {
    /// What can be set.
    #[non_exhaustive]
    pub struct RumbleConfig {
        /// The rounds of a battle.
        rounds: u32 = 35, in 1..=10_000;
        /// The time that a Java robot has for a turn. With 0 it is the engine's own measure of the machine.
        turn_millis: f64 = 0.0, in 0.0..=30.0;
    }
}

/// Every battle of one rumble.
pub struct Rumble {
    /// Those who are ranked.
    pub agents: Vec<Agent>,
    /// Those whom they meet.
    pub opponents: Vec<Opponent>,
    /// The rest of what decides the battles.
    pub config: RumbleConfig,
    /// Fixes the starts, which are the same for every agent.
    pub seed: u64,
    /// Of each pairing.
    pub battles: u32,
}

/// What is found out about an opponent as it is met.
#[derive(Default)]
struct Acquaintance {
    /// The engine's name for it, or why it has none.
    robot: OnceLock<anyhow::Result<Result<String, String>>>,
    /// Set once it has proved unplayable, which spares the rest of its battles.
    fault: OnceLock<String>,
}

impl Rumble {
    /// The rounds of all battles.
    pub fn rounds(&self) -> u64 {
        (self.agents.len() * self.opponents.len()) as u64
            * u64::from(self.battles)
            * u64::from(self.config.rounds)
    }

    /// How many of the battles `diary` has already.
    pub fn kept(&self, diary: &Diary) -> usize {
        self.bouts().filter(|(_, bout)| diary.has(bout)).count()
    }

    /// Plays the battles that `diary` lacks, a JVM to each thread of the caller's rayon pool. `progress` is
    /// told whenever so many more rounds have ended.
    pub fn play(
        &self,
        site: &Site,
        diary: &Diary,
        progress: &(dyn Fn(u64) + Sync),
    ) -> anyhow::Result<Results> {
        ensure!(!self.agents.is_empty(), LeagueError::NoAgents);
        for (index, agent) in self.agents.iter().enumerate() {
            let is_taken = self.agents[..index].iter().any(|earlier| earlier.name == agent.name);
            ensure!(!is_taken, LeagueError::NameTaken(agent.name.clone()));
            agent.robot(site)?;
        }
        let mut outcomes = self.bouts().map(|(_, bout)| diary.read(&bout)).collect::<Result<Vec<_>, _>>()?;
        let (engine, turn_nanos) = self.inspect(site, outcomes.iter().any(Option::is_none))?;
        let acquaintances: Vec<_> = self.opponents.iter().map(|_| Acquaintance::default()).collect();

        let play = |((opponent, bout), outcome): ((usize, Bout<'_>), &mut Option<Outcome>)| {
            let mut left = u64::from(self.config.rounds);
            let known = &acquaintances[opponent];
            if known.fault.get().is_none() && outcome.is_none() {
                let played = known.meet(site, &bout, turn_nanos, &mut || {
                    left = left.saturating_sub(1);
                    progress(1);
                })?;
                match played {
                    Ok(played) => diary.write(&bout, outcome.insert(played))?,
                    // It is not kept, since the cause may be the machine's, or go with another Java.
                    Err(reason) => drop(known.fault.set(reason)),
                }
            }
            progress(left);
            anyhow::Ok(())
        };
        // Unlike a split, a bridge hands the battles out in order, so an opponent's are played together.
        self.bouts().zip(&mut outcomes).par_bridge().try_for_each(play)?;
        Ok(self.results(engine, outcomes, &acquaintances))
    }

    /// Each with the number of its opponent.
    fn bouts(&self) -> impl Iterator<Item = (usize, Bout<'_>)> + Send {
        self.opponents.iter().enumerate().flat_map(move |(index, opponent)| {
            let of_battle = move |battle| {
                let Self { config, seed, .. } = self;
                self.agents
                    .iter()
                    .map(move |agent| (index, Bout { agent, opponent, config, seed: *seed, battle }))
            };
            (0..self.battles).flat_map(of_battle)
        })
    }

    /// The engine's name, and the nanoseconds for a turn. Those are measured before any battle can slow the machine.
    fn inspect(&self, site: &Site, will_play: bool) -> anyhow::Result<(String, u64)> {
        let measures = will_play && self.config.turn_millis == 0.0;
        let engine = Engine::start(site, Errand::Inspect { measures })?;
        let turn_nanos = if measures { engine.turn_nanos() } else { (self.config.turn_millis * 1e6) as u64 };
        Ok((format!("robocode {}", engine.version()), turn_nanos))
    }

    fn results(
        &self,
        engine: String,
        outcomes: Vec<Option<Outcome>>,
        acquaintances: &[Acquaintance],
    ) -> Results {
        let mut results = Results::new(engine, self.config.rounds, self.config.turn_millis);
        results
            .identities
            .extend(self.agents.iter().map(|agent| (agent.name.clone(), agent.identity.clone())));
        for (opponent, known) in self.opponents.iter().zip(acquaintances) {
            results.opponent_identities.insert(opponent.name.clone(), opponent.digest.clone());
            let listed =
                |reason: &String| Unplayable { robot: opponent.name.clone(), reason: reason.clone() };
            results.unplayable.extend(known.fault.get().map(listed));
        }
        for ((index, Bout { agent, opponent, seed, battle, .. }), outcome) in self.bouts().zip(outcomes) {
            if let (Some(Outcome::Played(counts)), None) = (outcome, acquaintances[index].fault.get()) {
                let (agent, opponent) = (agent.name.clone(), opponent.name.clone());
                results.battles.push(Battle { agent, opponent, seed, battle, counts });
            }
        }
        results
    }
}

impl Acquaintance {
    /// What came of `bout`, or why the opponent is unplayable.
    fn meet(
        &self,
        site: &Site,
        bout: &Bout<'_>,
        turn_nanos: u64,
        progress: &mut dyn FnMut(),
    ) -> anyhow::Result<Result<Outcome, String>> {
        match self.robot.get_or_init(|| bout.opponent.robot(site)) {
            Ok(Ok(robot)) => bout.play(site, robot, turn_nanos, progress),
            Ok(Err(reason)) => Ok(Err(reason.clone())),
            Err(error) => bail!("{error:#}"),
        }
    }
}
