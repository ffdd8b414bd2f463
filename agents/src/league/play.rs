//! Playing a whole league on all threads.

use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use sidestep_core::Game;

use super::leaderboard::distinct;
use super::reel::Reel;
use super::stopwatch::Stopwatch;
use super::{Cell, Fixture, Leaderboard, League, LeagueError, Match, NamedAgent, Timing};
use crate::record::{Record, Recording};

/// One agent in one fixture, which may be played as several matches.
struct Pairing<'a, G: Game> {
    named: &'a NamedAgent<G>,
    fixture: Fixture<G>,
    reel: Option<Mutex<Reel<G>>>,
}

/// What one match came to.
struct Played {
    cell: Cell,
    stopwatch: Stopwatch,
}

impl<G: Game> League<G> {
    /// Plays every agent in every fixture, on the rayon pool that the caller runs in.
    pub fn play(&self, agents: &[NamedAgent<G>]) -> Result<Leaderboard, LeagueError> {
        self.play_with(agents, &|_| {})
    }

    /// The rounds that each agent plays.
    pub fn rounds(&self) -> u64 {
        let rounds = |fixture: &Fixture<G>| u64::from(G::schedule(&fixture.config).rounds);
        self.fixtures().iter().map(|fixture| u64::from(fixture.battles) * rounds(fixture)).sum()
    }

    /// As [`play`](Self::play), and tells `progress` whenever so many more rounds have ended.
    pub fn play_with(
        &self,
        agents: &[NamedAgent<G>],
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Leaderboard, LeagueError> {
        let start = Instant::now();
        let pairings = self.pairings(agents, false)?;
        Ok(self.sum_up(play_all(&pairings, progress), start))
    }

    fn pairings<'a>(
        &self,
        agents: &'a [NamedAgent<G>],
        record: bool,
    ) -> Result<Vec<Pairing<'a, G>>, LeagueError> {
        check_names(agents)?;
        let mut pairings = Vec::new();
        for named in agents {
            for fixture in self.fixtures() {
                let fixture = fixture.under(&named.agent.settings())?;
                pairings.push(Pairing { named, fixture, reel: record.then(Mutex::default) });
            }
        }
        Ok(pairings)
    }

    fn sum_up(&self, played: Vec<Played>, start: Instant) -> Leaderboard {
        let mut timing = Timing { seconds: start.elapsed().as_secs_f64(), ..Timing::default() };
        for agent in distinct(played.iter().map(|played| &played.cell.agent)) {
            let own = played.iter().filter(|played| played.cell.agent == *agent);
            let time: Duration = own.clone().map(|played| played.stopwatch.time()).sum();
            let decisions: usize = own.map(|played| played.stopwatch.decisions).sum();
            timing
                .microseconds_per_decision
                .insert(agent.clone(), 1e6 * time.as_secs_f64() / decisions as f64);
        }
        self.leaderboard(played.into_iter().map(|played| played.cell), timing)
    }
}

impl<G: Record> League<G> {
    /// As [`play_with`](Self::play_with), and records the first, last and worst round of each cell.
    pub fn record(
        &self,
        agents: &[NamedAgent<G>],
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<(Leaderboard, Vec<Recording>), LeagueError> {
        let start = Instant::now();
        let pairings = self.pairings(agents, true)?;
        let leaderboard = self.sum_up(play_all(&pairings, progress), start);
        let reels = pairings.into_par_iter().map(|pairing| pairing.reel?.into_inner().ok());
        let cells = reels.zip(leaderboard.cells());
        let recordings =
            cells.flat_map_iter(|(reel, cell)| reel.unwrap_or_default().recordings(cell)).collect();
        Ok((leaderboard, recordings))
    }
}

fn check_names<G: Game>(agents: &[NamedAgent<G>]) -> Result<(), LeagueError> {
    for (index, named) in agents.iter().enumerate() {
        if agents[..index].iter().any(|earlier| earlier.name == named.name) {
            return Err(LeagueError::NameTaken(named.name.clone()));
        }
    }
    if agents.is_empty() { Err(LeagueError::NoAgents) } else { Ok(()) }
}

/// Cuts `battles` into runs of at most `rows`.
fn shares(battles: u32, rows: usize) -> impl Iterator<Item = Range<u32>> {
    let rows = rows.clamp(1, battles as usize);
    (0..battles).step_by(rows).map(move |first| first..battles.min(first + rows as u32))
}

fn play_all<G: Game>(pairings: &[Pairing<'_, G>], progress: &(dyn Fn(u64) + Sync)) -> Vec<Played> {
    let mut matches = Vec::new();
    for pairing in pairings {
        let shares = shares(pairing.fixture.battles, pairing.named.agent.rows());
        matches.extend(shares.map(|battles| (pairing, battles)));
    }
    matches
        .into_par_iter()
        .with_max_len(1)
        .map(|(pairing, battles)| pairing.play(battles, progress))
        .collect()
}

impl<G: Game> Pairing<'_, G> {
    fn play(&self, battles: Range<u32>, progress: &(dyn Fn(u64) + Sync)) -> Played {
        let mut runner = self.named.agent.team(&self.fixture.config, battles.len());
        let mut game = Match::new(&self.named.name, &self.fixture, battles);
        if self.reel.is_some() {
            game = game.recorded();
        }
        let mut stopwatch = Stopwatch::default();
        while game.playing() > 0 {
            stopwatch.run(game.playing(), || runner.decide(game.envs()));
            match game.follow(&*runner) {
                0 => {}
                rounds => progress(rounds),
            }
        }
        if let Some((reel, own)) = self.reel.as_ref().zip(game.reel()) {
            reel.lock().expect("joining reels does not panic").join(own);
        }
        Played { cell: game.cell().clone(), stopwatch }
    }
}
