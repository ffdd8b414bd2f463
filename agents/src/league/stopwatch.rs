//! Timing decisions that may cost less than reading the clock.

use std::ops::AddAssign;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// One call in this many is timed. It is a prime, so that it does not fall in step with a gun.
const STRIDE: u64 = 13;

/// What timing nothing at all comes to, at best.
static OVERHEAD: LazyLock<Duration> =
    LazyLock::new(|| (0..1000).map(|_| Instant::now().elapsed()).min().unwrap_or_default());

/// What some decisions took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Their time, in all.
    pub time: Duration,
    /// How many there were.
    pub decisions: u64,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.time += other.time;
        self.decisions += other.decisions;
    }
}

/// Times a sample of some calls.
#[derive(Default)]
pub(super) struct Stopwatch {
    calls: u64,
    elapsed: Duration,
}

impl Stopwatch {
    #[inline]
    pub fn run(&mut self, call: impl FnOnce()) {
        let start = self.calls.is_multiple_of(STRIDE).then(Instant::now);
        call();
        if let Some(start) = start {
            self.elapsed += start.elapsed();
        }
        self.calls += 1;
    }

    /// What the sample took, less the clock's own share.
    pub fn cost(&self) -> Cost {
        let decisions = self.calls.div_ceil(STRIDE);
        Cost { time: self.elapsed.saturating_sub(OVERHEAD.mul_f64(decisions as f64)), decisions }
    }
}
