//! Playing a whole league on all threads, a battle to a task.

use rayon::prelude::*;

use super::round_robin::is_round_robin;
use super::stopwatch::Stopwatch;
use super::{
    CellLog, Cost, Fixture, Leaderboard, League, LeagueError, LiveBattle, NamedAgent, Progress, Scoresheet,
    number_runs,
};
use crate::record::{Record, Recording};

/// Timing an agent's observer doubles its work, so such an agent is timed in one battle of this many.
const TIMED_BATTLES: u32 = 4;

/// One agent in one fixture.
struct Pairing<'a, G: Record> {
    agent: &'a NamedAgent<G>,
    run: u32,
    fixture: Fixture<G>,
    is_recorded: bool,
}

impl<G: Record> League<G> {
    /// Plays every agent in every fixture, on the rayon pool that the caller runs in.
    pub fn play(&self, agents: &[NamedAgent<G>]) -> Result<Leaderboard, LeagueError> {
        let sheet = self.scoresheet();
        self.play_on(&sheet, agents, false, &|_| {})?;
        Ok(sheet.result().0)
    }

    /// As [`play`](Self::play), and records the first, last and worst round of each cell.
    pub fn record(
        &self,
        agents: &[NamedAgent<G>],
        progress: Progress<'_>,
    ) -> Result<(Leaderboard, Vec<Recording>), LeagueError> {
        let sheet = self.scoresheet();
        self.play_on(&sheet, agents, true, progress)?;
        Ok(sheet.result())
    }

    /// Plays the battles that `sheet` lacks, and enters each as it ends. `progress` is first told of the rounds
    /// that the sheet already has.
    ///
    /// If the league `is_recorded`, the cells that `sheet` begins with must be whole.
    pub fn play_on(
        &self,
        sheet: &Scoresheet,
        agents: &[NamedAgent<G>],
        is_recorded: bool,
        progress: Progress<'_>,
    ) -> Result<(), LeagueError> {
        let runs = number_runs(agents.iter().map(|agent| (agent.name.as_str(), agent.identity.as_deref())))?;
        let mut pairings = Vec::new();
        for (index, fixture) in self.pairings(agents) {
            let (agent, run) = (&agents[index], runs[index]);
            let fixture = fixture.under(&agent.settings)?;
            pairings.push(Pairing { agent, run, fixture, is_recorded });
        }
        let mut battles = Vec::new();
        for pairing @ Pairing { agent, run, fixture, .. } in &pairings {
            let missing = sheet.expect(&agent.name, *run, agent.identity.as_deref(), fixture, progress);
            battles.extend(missing.into_iter().map(|number| (pairing, number)));
        }
        battles.into_par_iter().with_max_len(1).for_each(|(pairing, number)| {
            let (log, cost) = pairing.play(number, progress);
            sheet.enter(log, cost);
        });
        Ok(())
    }

    /// The rounds that all of `agents` play.
    pub fn rounds(&self, agents: &[NamedAgent<G>]) -> u64 {
        self.pairings(agents).map(|(_, fixture)| fixture.rounds_in(fixture.battles as usize)).sum()
    }

    /// The index of each agent with each fixture, except that in a round robin no robot meets itself.
    fn pairings<'a>(&'a self, agents: &'a [NamedAgent<G>]) -> impl Iterator<Item = (usize, &'a Fixture<G>)> {
        let opponents = self.fixtures().iter().map(|fixture| fixture.shooter.as_str());
        let is_round_robin =
            is_round_robin(G::NAME, agents.iter().map(|agent| agent.name.as_str()), opponents);
        let all =
            (0..agents.len()).flat_map(|index| self.fixtures().iter().map(move |fixture| (index, fixture)));
        all.filter(move |&(index, fixture)| !(is_round_robin && fixture.shooter == agents[index].name))
    }
}

impl<G: Record> Pairing<'_, G> {
    fn play(&self, number: u32, progress: Progress<'_>) -> (CellLog, Cost) {
        let config = &self.fixture.config;
        let observer = (self.agent.observer)(config);
        let is_timed = observer.is_none() || number.is_multiple_of(TIMED_BATTLES);
        let mut observer = observer.filter(|_| is_timed);
        let [mut deciding, mut observing]: [Stopwatch; 2] = Default::default();

        let mut runner = self.agent.runner();
        let mut battle = LiveBattle::new(&self.fixture, number, self.is_recorded);
        let mut log = CellLog::new(&self.agent.name, &self.fixture);
        log.cell.run = self.run;
        while !battle.is_over() {
            let env = battle.env();
            let mut new_round = (env.turn() == 0).then(|| env.key());
            deciding.run(|| runner.decide(env));
            let steer = |game: &G| {
                if let Some(observe) = &mut observer {
                    observing.run(|| observe(game, new_round.take()));
                }
                runner.command(game)
            };
            if let Some(round) = battle.step(config, steer, |game| runner.belief(game)) {
                log.count(round);
                progress(1);
            }
        }
        let mut cost = deciding.cost();
        cost.time += observing.cost().time;
        (log, if is_timed { cost } else { Cost::default() })
    }
}
