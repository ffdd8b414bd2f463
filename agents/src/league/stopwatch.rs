//! Timing decisions that may cost less than reading the clock.

use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use sidestep_core::random::Key;
use sidestep_core::{Env, Game};

use super::{Observe, Runner};

/// One step in this many is timed. A prime, so that it keeps no beat with a gun.
const STRIDE: u64 = 13;

/// What timing nothing at all comes to, at best.
static OVERHEAD: LazyLock<Duration> =
    LazyLock::new(|| (0..1000).map(|_| Instant::now().elapsed()).min().unwrap_or_default());

/// Times a sample of a match's steps.
#[derive(Default)]
pub(super) struct Stopwatch {
    /// The decisions of the steps that were timed.
    pub decisions: usize,
    steps: u64,
    elapsed: Duration,
}

impl Stopwatch {
    /// Runs one step's `decisions`.
    #[inline]
    pub fn run(&mut self, decisions: usize, decide: impl FnOnce()) {
        let start = self.steps.is_multiple_of(STRIDE).then(Instant::now);
        decide();
        if let Some(start) = start {
            self.elapsed += start.elapsed();
            self.decisions += decisions;
        }
        self.steps += 1;
    }

    /// What those decisions took, less the clock's own share.
    pub fn time(&self) -> Duration {
        self.elapsed.saturating_sub(OVERHEAD.mul_f64(self.steps.div_ceil(STRIDE) as f64))
    }
}

/// A runner of one battle, with any [observer](super::Agent::observer) of its agent run and timed beside it.
pub(super) struct Observed<'a, G: Game> {
    runner: Box<dyn Runner<G> + 'a>,
    observer: Option<Mutex<TimedObserver<G>>>,
}

struct TimedObserver<G> {
    observe: Observe<G>,
    /// The key of a round whose first turn it has yet to see.
    new_round: Option<Key>,
    stopwatch: Stopwatch,
}

impl<'a, G: Game> Observed<'a, G> {
    pub fn new(runner: Box<dyn Runner<G> + 'a>, observer: Option<Observe<G>>) -> Self {
        let timed = |observe| TimedObserver { observe, new_round: None, stopwatch: Stopwatch::default() };
        Self { runner, observer: observer.map(timed).map(Mutex::new) }
    }

    /// What the observer took, in the same share of the turns that a [`Stopwatch`] times of the steps.
    pub fn time(&self) -> Duration {
        self.observer
            .as_ref()
            .map_or(Duration::ZERO, |observer| observer.lock().expect(UNPOISONED).stopwatch.time())
    }
}

const UNPOISONED: &str = "an observer that panics ends the league";

impl<G: Game> Runner<G> for Observed<'_, G> {
    fn decide(&mut self, envs: &[Env<G>]) {
        if let Some(observer) = &mut self.observer {
            observer.get_mut().expect(UNPOISONED).new_round = (envs[0].turn() == 0).then(|| envs[0].key());
        }
        self.runner.decide(envs);
    }

    fn command(&self, row: usize, game: &G) -> G::Command {
        if let Some(observer) = self.observer.as_ref().filter(|_| row == 0) {
            let TimedObserver { observe, new_round, stopwatch } = &mut *observer.lock().expect(UNPOISONED);
            stopwatch.run(0, || observe(game, new_round.take()));
        }
        self.runner.command(row, game)
    }

    fn belief(&self, row: usize, game: &G) -> Option<G::Belief> {
        self.runner.belief(row, game)
    }
}
