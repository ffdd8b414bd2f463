//! Playing a whole league on all threads.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use rayon::prelude::*;
use sidestep_core::Game;

use super::reel::Reel;
use super::round_robin::is_round_robin;
use super::stopwatch::{Observed, Stopwatch};
use super::{Cell, Fixture, Leaderboard, League, LeagueError, Match, NamedAgent, Runner, Scoresheet, Timing};
use crate::record::{Record, Recording};

/// Timing an agent's observer doubles its work, so such an agent is timed in one battle of this many.
const TIMED_BATTLES: u32 = 4;

/// Is told whenever so many more rounds have ended.
type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// Turns the rounds that a cell has kept into files.
type Develop<G> = fn(&Reel<G>, &Cell) -> Vec<Recording>;

/// One agent in one fixture, which may be played as several matches.
struct Pairing<'a, G: Game> {
    named: &'a NamedAgent<G>,
    fixture: Fixture<G>,
    /// `None` unless it is recorded.
    develop: Option<Develop<G>>,
    /// What the matches of a recorded cell have come to so far.
    waiting: Mutex<Option<Played<G>>>,
}

/// What one or more matches of a pairing came to.
struct Played<G: Game> {
    cell: Cell,
    reel: Reel<G>,
    deciding: Duration,
    decisions: u64,
}

impl<G: Game> League<G> {
    /// Plays every agent in every fixture, on the rayon pool that the caller runs in.
    pub fn play(&self, agents: &[NamedAgent<G>]) -> Result<Leaderboard, LeagueError> {
        self.play_with(agents, &|_| {})
    }

    /// The rounds that each agent plays.
    pub fn rounds(&self) -> u64 {
        self.fixtures().iter().map(|fixture| rounds(fixture, fixture.battles as usize)).sum()
    }

    /// As [`play`](Self::play), and tells `progress` whenever so many more rounds have ended.
    pub fn play_with(
        &self,
        agents: &[NamedAgent<G>],
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Leaderboard, LeagueError> {
        let sheet = self.scoresheet();
        self.play_on(&sheet, agents, progress)?;
        Ok(sheet.result().0)
    }

    /// A sheet on which nothing has been played.
    pub fn scoresheet(&self) -> Scoresheet {
        Scoresheet::new(self.leaderboard([], Timing::default()), Vec::new())
    }

    /// As [`play_with`](Self::play_with), but plays only the battles that `sheet` lacks, and enters
    /// them as they end. `progress` is first told of the rounds that the sheet already has.
    pub fn play_on(
        &self,
        sheet: &Scoresheet,
        agents: &[NamedAgent<G>],
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<(), LeagueError> {
        play_all(&self.pairings(agents, None)?, sheet, progress);
        Ok(())
    }

    /// The rounds that all of `agents` play.
    pub fn rounds_of(&self, agents: &[NamedAgent<G>]) -> u64 {
        let fixtures = agents.iter().flat_map(|named| self.fixtures_of(named, agents));
        fixtures.map(|fixture| rounds(fixture, fixture.battles as usize)).sum()
    }

    /// All, but that in a round robin no robot meets itself.
    fn fixtures_of(
        &self,
        named: &NamedAgent<G>,
        agents: &[NamedAgent<G>],
    ) -> impl Iterator<Item = &Fixture<G>> {
        let opponents = self.fixtures().iter().map(|fixture| fixture.shooter.as_str());
        let is_round_robin =
            is_round_robin(G::NAME, agents.iter().map(|named| named.name.as_str()), opponents);
        self.fixtures().iter().filter(move |fixture| !(is_round_robin && fixture.shooter == named.name))
    }

    fn pairings<'a>(
        &self,
        agents: &'a [NamedAgent<G>],
        develop: Option<Develop<G>>,
    ) -> Result<Vec<Pairing<'a, G>>, LeagueError> {
        check_names(agents)?;
        let mut pairings = Vec::new();
        for named in agents {
            for fixture in self.fixtures_of(named, agents) {
                let fixture = fixture.under(&named.agent.settings())?;
                pairings.push(Pairing { named, fixture, develop, waiting: Mutex::default() });
            }
        }
        Ok(pairings)
    }
}

impl<G: Record> League<G> {
    /// As [`play_with`](Self::play_with), and records the first, last and worst round of each cell.
    pub fn record(
        &self,
        agents: &[NamedAgent<G>],
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<(Leaderboard, Vec<Recording>), LeagueError> {
        let sheet = self.scoresheet();
        self.record_on(&sheet, agents, progress)?;
        Ok(sheet.result())
    }

    /// As [`play_on`](Self::play_on), and records. A cell's worst round is known only at its end, so
    /// cells are entered whole, and those that `sheet` begins with must be whole too.
    pub fn record_on(
        &self,
        sheet: &Scoresheet,
        agents: &[NamedAgent<G>],
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<(), LeagueError> {
        play_all(&self.pairings(agents, Some(Reel::recordings))?, sheet, progress);
        Ok(())
    }
}

fn check_names<G: Game>(agents: &[NamedAgent<G>]) -> Result<(), LeagueError> {
    let mut taken = HashSet::new();
    if let Some(twice) = agents.iter().find(|named| !taken.insert(&named.name)) {
        return Err(LeagueError::NameTaken(twice.name.clone()));
    }
    if agents.is_empty() { Err(LeagueError::NoAgents) } else { Ok(()) }
}

fn rounds<G: Game>(fixture: &Fixture<G>, battles: usize) -> u64 {
    battles as u64 * u64::from(G::schedule(&fixture.config).rounds)
}

/// Cuts `battles` into unbroken ranges of at most `rows`.
fn shares(battles: &[u32], rows: usize) -> impl Iterator<Item = Range<u32>> {
    let unbroken = battles.chunk_by(|a, b| a + 1 == *b);
    unbroken.flat_map(move |run| run.chunks(rows.max(1))).map(|share| share[0]..share[0] + share.len() as u32)
}

fn play_all<G: Game>(pairings: &[Pairing<'_, G>], sheet: &Scoresheet, progress: Progress<'_>) {
    for own in pairings.chunk_by(|a, b| a.named.name == b.named.name) {
        let NamedAgent { name, agent } = own[0].named;
        if let Some(identity) = agent.identity() {
            sheet.identify(name, &identity);
        }
    }
    let mut matches = Vec::new();
    for pairing in pairings {
        let missing = sheet.missing(&pairing.named.name, &pairing.fixture);
        if let kept @ 1.. = pairing.fixture.battles as usize - missing.len() {
            progress(rounds(&pairing.fixture, kept));
        }
        matches.extend(shares(&missing, pairing.named.agent.rows()).map(|battles| (pairing, battles)));
    }
    let matches = matches.into_par_iter().with_max_len(1);
    matches.for_each(|(pairing, battles)| pairing.enter(pairing.play(battles, progress), sheet));
}

impl<G: Game> Pairing<'_, G> {
    fn play(&self, battles: Range<u32>, progress: Progress<'_>) -> Played<G> {
        let (agent, config) = (&self.named.agent, &self.fixture.config);
        let observer = agent.observer(config);
        let is_timed = observer.is_none() || battles.start.is_multiple_of(TIMED_BATTLES);
        let mut runner = Observed::new(agent.team(config, battles.len()), observer.filter(|_| is_timed));
        let mut game = Match::new(&self.named.name, &self.fixture, battles);
        if self.develop.is_some() {
            game = game.recorded();
        }
        let mut stopwatch = Stopwatch::default();
        while game.playing() > 0 {
            stopwatch.run(game.playing(), || runner.decide(game.envs()));
            match game.follow(&runner) {
                0 => {}
                rounds => progress(rounds),
            }
        }
        let mut reel = Reel::default();
        game.reel().into_iter().for_each(|own| reel.join(own));
        let timed = is_timed.then(|| (stopwatch.time() + runner.time(), stopwatch.decisions as u64));
        let (deciding, decisions) = timed.unwrap_or_default();
        Played { cell: game.cell().clone(), reel, deciding, decisions }
    }

    /// Enters a match at once, or if it is recorded, with the last of its cell's.
    fn enter(&self, mut played: Played<G>, sheet: &Scoresheet) {
        let mut recordings = Vec::new();
        if let Some(develop) = self.develop {
            let mut waiting = self.waiting.lock().expect("joining matches does not panic");
            if let Some(earlier) = waiting.take() {
                played.join(earlier);
            }
            if played.cell.battles.len() < self.fixture.battles as usize {
                *waiting = Some(played);
                return;
            }
            recordings = develop(&played.reel, &played.cell);
        }
        sheet.enter_recorded(played.cell, played.deciding, played.decisions, recordings);
    }
}

impl<G: Game> Played<G> {
    fn join(&mut self, other: Self) {
        self.cell.join(other.cell);
        self.reel.join(&other.reel);
        self.deciding += other.deciding;
        self.decisions += other.decisions;
    }
}
