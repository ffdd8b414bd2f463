//! The RoboRumble's game: each agent against each robot of a folder of jars, ranked by its average share of
//! the points.

mod agent;
mod battle;
mod diary;
mod field;
mod results;
mod standings;

use std::sync::OnceLock;

use anyhow::ensure;
use rayon::prelude::*;
use sidestep_agents::league::LeagueError;

pub use agent::{Agent, own_robot};
pub use diary::Diary;
pub use field::{Field, Opponent};
pub use results::{Battle, Counts, GAME, Results, Unplayable};
pub use standings::{Figure, Pairing, Place, Standings};

use self::battle::Bout;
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

impl Rumble {
    /// The rounds of all battles.
    pub fn rounds(&self) -> u64 {
        self.bouts().count() as u64 * u64::from(self.config.rounds)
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
        }
        let robots: Vec<_> =
            self.agents.iter().filter_map(|agent| Some((&agent.name, agent.java()?))).collect();
        robots.par_iter().try_for_each(|(name, robot)| Engine::check(site, name, robot))?;
        let mut outcomes = self.bouts().map(|(_, bout)| diary.read(&bout)).collect::<Result<Vec<_>, _>>()?;
        let (engine, turn_nanos) = self.inspect(site, outcomes.iter().any(Option::is_none))?;
        // Why each opponent is unplayable. That is not kept, since it may not hold under another Java.
        let fault = |opponent: &Opponent| opponent.robot.as_ref().err().cloned().map(OnceLock::from);
        let faults: Vec<_> =
            self.opponents.iter().map(|opponent| fault(opponent).unwrap_or_default()).collect();

        let play = |((opponent, bout), outcome): ((usize, Bout<'_>), &mut Option<Counts>)| {
            let mut left = u64::from(self.config.rounds);
            if faults[opponent].get().is_none() && outcome.is_none() {
                let played = bout.play(site, turn_nanos, &mut || {
                    progress(left.min(1));
                    left = left.saturating_sub(1);
                })?;
                match played {
                    Ok(counts) => diary.write(&bout, outcome.insert(counts))?,
                    Err(reason) => drop(faults[opponent].set(reason)),
                }
            }
            progress(left);
            anyhow::Ok(())
        };
        // Unlike a split, a bridge hands the battles out in order, so an opponent's are played together.
        self.bouts().zip(&mut outcomes).par_bridge().try_for_each(play)?;
        Ok(self.results(engine, outcomes, &faults))
    }

    /// Each with the number of its opponent. As on the ladder, no robot meets itself.
    fn bouts(&self) -> impl Iterator<Item = (usize, Bout<'_>)> + Send {
        let Self { agents, opponents, config, seed, battles } = self;
        let mut bouts = Vec::new();
        for (index, Opponent { name, robot }) in opponents.iter().enumerate() {
            let Ok(enemy) = robot else { continue };
            for battle in 0..*battles {
                let others = agents.iter().filter(|agent| agent.identity != enemy.identity());
                let bout = |agent| Bout { agent, opponent: name, enemy, config, seed: *seed, battle };
                bouts.extend(others.map(|agent| (index, bout(agent))));
            }
        }
        bouts.into_iter()
    }

    /// The engine's name, and the nanoseconds for a turn. Those are measured before any battle can slow the machine.
    fn inspect(&self, site: &Site, will_play: bool) -> anyhow::Result<(String, u64)> {
        let measures = will_play && self.config.turn_millis == 0.0;
        let engine = Engine::start(site, Errand::Inspect { measures })?;
        let turn_nanos =
            if measures { engine.about.turn_nanos } else { (self.config.turn_millis * 1e6) as u64 };
        Ok((engine.about.name(), turn_nanos))
    }

    fn results(&self, engine: String, outcomes: Vec<Option<Counts>>, faults: &[OnceLock<String>]) -> Results {
        let mut results = Results::new(engine, self.config.rounds, self.config.turn_millis);
        results
            .identities
            .extend(self.agents.iter().map(|agent| (agent.name.clone(), agent.identity.clone())));
        for (opponent, fault) in self.opponents.iter().zip(faults) {
            if let Ok(robot) = &opponent.robot {
                results.opponent_identities.insert(opponent.name.clone(), robot.identity());
            }
            let listed =
                |reason: &String| Unplayable { robot: opponent.name.clone(), reason: reason.clone() };
            results.unplayable.extend(fault.get().map(listed));
        }
        for ((index, Bout { agent, opponent, seed, battle, .. }), outcome) in self.bouts().zip(outcomes) {
            if let (Some(counts), None) = (outcome, faults[index].get()) {
                let (agent, opponent) = (agent.name.clone(), opponent.into());
                results.battles.push(Battle { agent, opponent, seed, battle, counts });
            }
        }
        results
    }
}

/// Fails if `results` has no battle, and says why.
pub fn ensure_played(results: &Results) -> anyhow::Result<()> {
    let causes =
        results.unplayable.iter().map(|Unplayable { robot, reason }| format!("\n`{robot}`: {reason}"));
    let causes: String =
        if results.unplayable.is_empty() { " no robot meets itself".into() } else { causes.collect() };
    ensure!(!results.battles.is_empty(), "no battle could be played:{causes}");
    Ok(())
}
