//! Plays a league in the real Robocode engine. The Java side, the bridge, is in `java/`.
//!
//! A [`Site`] is a scratch folder with the compiled bridge. Each engine is a JVM that runs in
//! it and plays one battle at a time. On either side is a Java robot, or one of our own
//! players behind the bridge's puppet.

mod battle;
mod engine;
mod install;
mod learned;
mod messages;
mod robots;
mod score;
mod side;
mod site;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::ensure;
use rayon::prelude::*;
use sidestep_agents::league::{Fixture, Leaderboard, League, LeagueError, Timing};
use sidestep_core::duel::{Duel, Rules};

pub use install::Install;
pub use robots::RobotFiles;
pub use side::{Agent, java_class};
pub use site::{Site, Stopper};

use crate::battle::Pairing;
use crate::engine::Engine;

/// Every battle of a league in the real engine.
pub struct Programme<'a> {
    league: &'a League<Duel>,
    pairings: Vec<Pairing<'a>>,
}

impl<'a> Programme<'a> {
    /// Each agent against the league's own shooters, if `scripted`, and against `java_shooters`.
    pub fn new(
        league: &'a League<Duel>,
        agents: &'a [Agent],
        scripted: bool,
        java_shooters: &[String],
    ) -> anyhow::Result<Self> {
        let mut fixtures = Vec::new();
        for variant in league.fixtures().chunk_by(|a, b| a.variant == b.variant) {
            let config = &variant[0].config;
            let rules = config.rules;
            ensure!(rules == Rules::Classic, "`rules` cannot be {rules} in Robocode; allowed: classic");
            ensure!(config.wall_damage, "`wall_damage` cannot be false in Robocode; allowed: true");
            let rate = config.gun_cooling_rate;
            ensure!(rate >= 0.1, "`gun_cooling_rate` cannot be {rate} in Robocode; allowed: 0.1 to 1");
            fixtures.extend(variant.iter().filter(|_| scripted).cloned());
            let named = |shooter: &String| Fixture { shooter: shooter.clone(), ..variant[0].clone() };
            fixtures.extend(java_shooters.iter().map(named));
        }

        ensure!(!agents.is_empty(), LeagueError::NoAgents);
        let mut pairings = Vec::new();
        for (index, agent) in agents.iter().enumerate() {
            let is_taken = agents[..index].iter().any(|earlier| earlier.name == agent.name);
            ensure!(!is_taken, LeagueError::NameTaken(agent.name.clone()));
            for fixture in &fixtures {
                pairings.push(Pairing { agent, fixture: agent.adapt(fixture)? });
            }
        }
        Ok(Self { league, pairings })
    }

    /// The rounds of all battles.
    pub fn rounds(&self) -> u64 {
        let rounds = |fixture: &Fixture<Duel>| u64::from(fixture.battles) * u64::from(fixture.config.rounds);
        self.pairings.iter().map(|pairing| rounds(&pairing.fixture)).sum()
    }

    /// Plays on the rayon pool that the caller runs in, a JVM to a thread, and tells `progress` of
    /// each round that ends.
    pub fn play(&self, site: &Site, progress: &(dyn Fn() + Sync)) -> anyhow::Result<Leaderboard> {
        let start = Instant::now();
        let first = Engine::start(site)?;
        for class in self.pairings.iter().flat_map(Pairing::classes).flatten() {
            first.find(class)?;
        }
        let version = first.version().to_owned();

        let idle = Mutex::new(vec![first]);
        let idle = || idle.lock().expect("nothing panics under this lock");
        let battles: Vec<_> = (self.pairings.iter())
            .flat_map(|pairing| (0..pairing.fixture.battles).map(move |battle| (pairing, battle)))
            .collect();
        let play = |(pairing, battle): (&Pairing<'_>, u32)| {
            let spare = idle().pop();
            let mut engine = spare.map_or_else(|| Engine::start(site), Ok)?;
            let played = pairing.play(&mut engine, battle, progress)?;
            // A Java robot may leave files or threads behind, and no battle may depend on another.
            if pairing.classes() == [None, None] {
                idle().push(engine);
            }
            anyhow::Ok(played)
        };
        let played = battles.into_par_iter().with_max_len(1).map(play).collect::<Result<Vec<_>, _>>()?;

        let mut timing = Timing { seconds: start.elapsed().as_secs_f64(), ..Timing::default() };
        for own in played.chunk_by(|a, b| a.cell.agent == b.cell.agent) {
            let decisions: u64 = own.iter().map(|played| played.decisions).sum();
            let time: Duration = own.iter().map(|played| played.deciding).sum();
            if decisions > 0 {
                let mean = 1e6 * time.as_secs_f64() / decisions as f64;
                timing.microseconds_per_decision.insert(own[0].cell.agent.clone(), mean);
            }
        }
        let mut warnings: Vec<_> = played.iter().flat_map(|played| &played.warnings).collect();
        warnings.sort();
        warnings.dedup();
        warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));

        let mut leaderboard = self.league.leaderboard(played.into_iter().map(|played| played.cell), timing);
        leaderboard.engine = format!("robocode {version}");
        Ok(leaderboard)
    }
}
