//! Timing decisions that may cost less than reading the clock.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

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
