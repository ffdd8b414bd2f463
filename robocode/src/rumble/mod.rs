//! The RoboRumble's game: each agent against each robot of a folder of jars, ranked by its average share of
//! the points. A [`Challenge`] fixes the opponents, and ranks by a score of its own.

mod battle;
mod cache;
mod challenge;
mod entrant;
mod field;
mod figure;
mod results;
mod rounds;
mod standings;

use std::path::PathBuf;
use std::sync::OnceLock;

use rayon::prelude::*;
use sidestep_agents::league::{Progress, check_names};
use sidestep_agents::store;

pub use cache::BattleCache;
pub use challenge::{Challenge, ChallengeScore, Group, GroupScore, Scoring};
pub use entrant::Entrant;
pub use field::{Field, Opponent};
pub use figure::Figure;
pub use results::{Battle, Counts, Results, Unplayable};
pub use standings::{Difference, Pairing, Place, Standings};

use self::battle::PlannedBattle;
use crate::engine::Engine;
use crate::workspace::Task;
use crate::{Agent, Workspace};

sidestep_core::config! {
    /// What can be set.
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
    pub agents: Vec<Agent<Entrant>>,
    /// Those whom they meet.
    pub opponents: Vec<Opponent>,
    /// The challenge whose reference robots those are, if any.
    pub challenge: Option<Challenge>,
    /// The rest of what decides the battles.
    pub config: RumbleConfig,
    /// Fixes the starts, which are the same for every agent.
    pub seed: u64,
    /// Of each pairing.
    pub battles: u32,
    /// Whether its battles keep rounds for [`recordings`](Self::recordings).
    pub is_recorded: bool,
}

impl Rumble {
    /// The rounds of all battles.
    pub fn rounds(&self) -> u64 {
        self.planned_battles().count() as u64 * u64::from(self.config.rounds)
    }

    /// Plays the battles that this rumble's `cache` lacks, a JVM to each thread of the caller's rayon pool.
    pub fn play(
        &self,
        workspace: &Workspace,
        cache: &BattleCache,
        progress: Progress<'_>,
    ) -> anyhow::Result<Results> {
        check_names(self.agents.iter().map(|agent| &agent.name))?;
        Engine::check(workspace, self.agents.iter().map(|agent| (&agent.name, agent.java())))?;
        let mut outcomes = cache.files.iter().map(|file| cache::read(file)).collect::<Result<Vec<_>, _>>()?;
        let (engine, turn_nanos) = self.inspect(workspace, outcomes.iter().any(Option::is_none))?;
        // Why each opponent is unplayable. That is not kept, since it may not hold under another Java.
        let fault = |opponent: &Opponent| opponent.robot.as_ref().err().cloned().map(OnceLock::from);
        let faults: Vec<_> =
            self.opponents.iter().map(|opponent| fault(opponent).unwrap_or_default()).collect();

        let play = |((opponent, planned), (outcome, file)): (
            (usize, PlannedBattle<'_>),
            (&mut Option<Counts>, &PathBuf),
        )| {
            let mut left = u64::from(self.config.rounds);
            if faults[opponent].get().is_none() && outcome.is_none() {
                let played = planned.play(workspace, turn_nanos, self.is_recorded, &mut || {
                    progress(left.min(1));
                    left = left.saturating_sub(1);
                })?;
                match played {
                    Ok((counts, recordings)) => {
                        // The recordings go first, so that no kept battle is ever without its own.
                        rounds::save(file, &recordings)?;
                        store::save(file, &serde_json::to_vec(outcome.insert(counts))?)?;
                    }
                    Err(reason) => drop(faults[opponent].set(reason)),
                }
            }
            progress(left);
            anyhow::Ok(())
        };
        // Unlike a split, a bridge hands the battles out in order, so an opponent's are played together.
        self.planned_battles().zip(outcomes.iter_mut().zip(&cache.files)).par_bridge().try_for_each(play)?;
        Ok(self.results(engine, outcomes, &faults))
    }

    /// Each with the number of its opponent. As on the ladder, no robot meets itself, but a challenge is not
    /// whole without each of its robots.
    fn planned_battles(&self) -> impl Iterator<Item = (usize, PlannedBattle<'_>)> + Send {
        let Self { agents, opponents, challenge, config, seed, battles, .. } = self;
        let mut all = Vec::new();
        for (index, Opponent { name, robot }) in opponents.iter().enumerate() {
            let Ok(enemy) = robot else { continue };
            for battle in 0..*battles {
                let others =
                    agents.iter().filter(|agent| challenge.is_some() || agent.identity != enemy.identity());
                let planned = |agent| PlannedBattle {
                    agent,
                    opponent: name,
                    enemy,
                    config,
                    challenge: challenge.as_ref(),
                    seed: *seed,
                    battle,
                };
                all.extend(others.map(|agent| (index, planned(agent))));
            }
        }
        all.into_iter()
    }

    /// The engine's name, and the nanoseconds for a turn. Those are measured before any battle can slow the machine.
    fn inspect(&self, workspace: &Workspace, will_play: bool) -> anyhow::Result<(String, u64)> {
        let measures = will_play && self.config.turn_millis == 0.0;
        let engine = Engine::start(workspace, Task::Inspect { measures })?;
        let turn_nanos =
            if measures { engine.about.turn_nanos } else { (self.config.turn_millis * 1e6) as u64 };
        Ok((engine.about.name(), turn_nanos))
    }

    fn results(&self, engine: String, outcomes: Vec<Option<Counts>>, faults: &[OnceLock<String>]) -> Results {
        let mut results = Results::new(engine, self.config.rounds, self.config.turn_millis);
        results.challenge.clone_from(&self.challenge);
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
        for ((index, PlannedBattle { agent, opponent, seed, battle, .. }), outcome) in
            self.planned_battles().zip(outcomes)
        {
            if let (Some(counts), None) = (outcome, faults[index].get()) {
                let (agent, opponent) = (agent.name.clone(), opponent.into());
                results.battles.push(Battle { agent, opponent, seed, battle, counts });
            }
        }
        results
    }
}
