//! Every battle of a league, and playing them on as many engines as there are threads.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};

use anyhow::ensure;
use rayon::prelude::*;
use sidestep_agents::league::{Fixture, League, Progress, Scoresheet, number_runs};
use sidestep_core::duel::{Duel, DuelConfig, Rules};

use crate::battle::Pairing;
use crate::engine::Engine;
use crate::workspace::Task;
use crate::{Dodger, Shooters, Workspace};

/// Every battle of a league in the real engine.
pub struct Tournament<'a> {
    league: League<Duel>,
    pairings: Vec<Pairing<'a>>,
}

impl<'a> Tournament<'a> {
    /// Each agent against each of `shooters`, in each variant of `league`. Its rounds are noted if it `is_recorded`.
    pub fn new(
        league: League<Duel>,
        agents: &'a [Dodger],
        shooters: &'a Shooters,
        is_recorded: bool,
    ) -> anyhow::Result<Self> {
        let league = if shooters.guns.is_empty() { league } else { league.against(&shooters.guns)? };
        let meets_guns = shooters.is_empty() || !shooters.guns.is_empty();
        let mut fixtures = Vec::new();
        for variant in league.fixtures().chunk_by(|a, b| a.variant == b.variant) {
            check(&variant[0].config)?;
            fixtures.extend(variant.iter().filter(|_| meets_guns).map(|fixture| (fixture.clone(), None)));
            for (name, robot) in &shooters.robots {
                fixtures.push((Fixture { shooter: name.into(), ..variant[0].clone() }, Some(robot)));
            }
        }

        let runs =
            number_runs(agents.iter().map(|agent| (agent.name.as_str(), Some(agent.identity.as_str()))))?;
        let mut pairings = Vec::new();
        for (agent, run) in agents.iter().zip(runs) {
            for &(ref fixture, java_shooter) in &fixtures {
                pairings.push(Pairing {
                    agent,
                    run,
                    fixture: agent.adapt(fixture)?,
                    java_shooter,
                    is_recorded,
                });
            }
        }
        Ok(Self { league, pairings })
    }

    /// The league, with the guns that are met.
    pub fn league(&self) -> &League<Duel> {
        &self.league
    }

    /// The rounds of all battles.
    pub fn rounds(&self) -> u64 {
        self.pairings.iter().map(|Pairing { fixture, .. }| fixture.rounds_in(fixture.battles as usize)).sum()
    }

    /// Whether the calling program plays.
    pub fn has_outside(&self) -> bool {
        self.pairings.iter().any(Pairing::is_outside)
    }

    /// Plays the battles that `sheet` lacks, and enters each as it ends. It works on the rayon pool that
    /// the caller runs in, a JVM to a thread. Returns warnings about robots that threw and played on.
    pub fn play(
        &self,
        workspace: &Workspace,
        sheet: &Scoresheet,
        progress: Progress<'_>,
    ) -> anyhow::Result<BTreeSet<String>> {
        let seated = self.pairings.iter().flat_map(|pairing| {
            [&pairing.agent.name, &pairing.fixture.shooter].into_iter().zip(pairing.robots())
        });
        Engine::check(workspace, seated)?;

        let mut battles = Vec::new();
        for pairing @ Pairing { agent, run, fixture, java_shooter, .. } in &self.pairings {
            if let Some(robot) = java_shooter {
                sheet.identify_shooter(&fixture.shooter, &robot.identity());
            }
            let missing = sheet.expect(&agent.name, *run, Some(&agent.identity), fixture, progress);
            battles.extend(missing.into_iter().map(|battle| (pairing, battle)));
        }

        let idle = Mutex::new(Vec::new());
        let warnings = Mutex::new(BTreeSet::new());
        let play = |(pairing, battle): (&Pairing<'_>, u32)| {
            // A Java robot may leave files or threads behind, and no battle may depend on another.
            let has_only_puppets = pairing.robots().iter().all(Option::is_none);
            let spare = has_only_puppets.then(|| lock(&idle).pop()).flatten();
            let mut engine =
                spare.map_or_else(|| Engine::start(workspace, Task::Play(pairing.robots())), Ok)?;
            sheet.name_engine(&engine.about.name());
            let played = pairing.play(&mut engine, battle, &|| progress(1))?;
            sheet.enter(played.log, played.cost);
            lock(&warnings).extend(played.warnings);
            if has_only_puppets {
                lock(&idle).push(engine);
            }
            anyhow::Ok(())
        };
        // The calling program keeps one memory for each player, so it plays one battle at a time.
        let (outside, inside): (Vec<_>, Vec<_>) =
            battles.into_iter().partition(|(pairing, _)| pairing.is_outside());
        outside.into_iter().try_for_each(play)?;
        inside.into_par_iter().with_max_len(1).try_for_each(play)?;
        Ok(std::mem::take(&mut lock(&warnings)))
    }
}

/// Refuses what the real engine cannot be set to.
fn check(config: &DuelConfig) -> anyhow::Result<()> {
    let rules = config.rules;
    ensure!(rules == Rules::Classic, "`rules` cannot be {rules} in Robocode; allowed: classic");
    ensure!(config.wall_damage, "`wall_damage` cannot be false in Robocode; allowed: true");
    let rate = config.battlefield.gun_cooling_rate;
    ensure!(rate >= 0.1, "`gun_cooling_rate` cannot be {rate} in Robocode; allowed: 0.1 to 1");
    Ok(())
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("nothing panics under this lock")
}
