//! Playing a whole league on all threads.

use std::ops::Range;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use sidestep_core::Game;

use super::{Cell, Entrant, Fixture, Leaderboard, League, LeagueError, Match, Timing};

/// One step in this many is timed, as reading the clock costs more than a simple decision. A prime,
/// so that it keeps no beat with a gun.
const TIMED_STEP: u64 = 13;

/// What one match came to.
struct Played {
    cell: Cell,
    timed_decisions: usize,
    time: Duration,
}

impl<G: Game> League<G> {
    /// Plays every entrant in every fixture, on the rayon pool that the caller runs in.
    pub fn play(&self, entrants: &[Entrant<G>]) -> Result<Leaderboard, LeagueError> {
        self.play_with(entrants, &|_| {})
    }

    /// The rounds that each entrant plays.
    pub fn rounds(&self) -> u64 {
        let rounds = |fixture: &Fixture<G>| u64::from(G::schedule(&fixture.config).rounds);
        self.fixtures().iter().map(|fixture| u64::from(fixture.battles) * rounds(fixture)).sum()
    }

    /// As [`play`](Self::play), and tells `progress` whenever so many more rounds have ended.
    pub fn play_with(
        &self,
        entrants: &[Entrant<G>],
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Leaderboard, LeagueError> {
        check_names(entrants)?;
        let start = Instant::now();
        let mut fixtures = Vec::new();
        for entrant in entrants {
            for fixture in self.fixtures() {
                fixtures.push((entrant, fixture.under(&entrant.agent.settings())?));
            }
        }
        let matches = fixtures.iter().flat_map(|(entrant, fixture)| {
            shares(fixture.battles, entrant.agent.rows()).map(move |battles| (*entrant, fixture, battles))
        });
        let played: Vec<_> = matches
            .collect::<Vec<_>>()
            .into_par_iter()
            .with_max_len(1)
            .map(|(entrant, fixture, battles)| play_match(entrant, fixture, battles, progress))
            .collect();

        let mut timing = Timing { seconds: start.elapsed().as_secs_f64(), ..Timing::default() };
        for Entrant { name, .. } in entrants {
            let own = played.iter().filter(|played| played.cell.agent == *name);
            let time: Duration = own.clone().map(|played| played.time).sum();
            let decisions: usize = own.map(|played| played.timed_decisions).sum();
            timing
                .microseconds_per_decision
                .insert(name.clone(), 1e6 * time.as_secs_f64() / decisions as f64);
        }
        Ok(self.leaderboard(played.into_iter().map(|played| played.cell), timing))
    }
}

fn check_names<G: Game>(entrants: &[Entrant<G>]) -> Result<(), LeagueError> {
    for (index, entrant) in entrants.iter().enumerate() {
        if entrants[..index].iter().any(|earlier| earlier.name == entrant.name) {
            return Err(LeagueError::NameTaken(entrant.name.clone()));
        }
    }
    if entrants.is_empty() { Err(LeagueError::NoAgents) } else { Ok(()) }
}

/// Cuts `battles` into runs of at most `rows`.
fn shares(battles: u32, rows: usize) -> impl Iterator<Item = Range<u32>> {
    let rows = rows.clamp(1, battles as usize);
    (0..battles).step_by(rows).map(move |first| first..battles.min(first + rows as u32))
}

fn play_match<G: Game>(
    entrant: &Entrant<G>,
    fixture: &Fixture<G>,
    battles: Range<u32>,
    progress: &(dyn Fn(u64) + Sync),
) -> Played {
    let mut team = entrant.agent.team(&fixture.config, battles.len());
    let mut game = Match::new(&entrant.name, fixture, battles);
    let (mut timed_decisions, mut time) = (0, Duration::ZERO);
    for step in 0.. {
        if game.playing() == 0 {
            break;
        }
        let start = (step % TIMED_STEP == 0).then(Instant::now);
        team.decide(game.envs());
        if let Some(start) = start {
            time += start.elapsed();
            timed_decisions += game.playing();
        }
        match game.follow(&*team) {
            0 => {}
            rounds => progress(rounds),
        }
    }
    Played { cell: game.cell().clone(), timed_decisions, time }
}
