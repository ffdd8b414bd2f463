//! When to wait awake. Waking a sleeper takes longer than a whole step of a small batch.

use std::time::{Duration, Instant};

/// A client that comes back sooner than this is waited for awake. One that takes longer is doing
/// work of its own, and needs the CPU.
const LONGEST: Duration = Duration::from_micros(200);
/// A spin that ends later than this has yielded the CPU to a busy thread. The kernel would have
/// run a woken sleeper ahead of that.
const CROWDED: Duration = Duration::from_micros(500);
/// After such a spin there is none for this many times as long, so that they waste little in all.
const REST: u32 = 30;
const LONGEST_REST: Duration = Duration::from_secs(1);

/// Decides from the last waits whether the next begins awake.
pub(super) struct Spinner {
    was_quick: bool,
    rests_until: Instant,
}

impl Spinner {
    pub fn new() -> Self {
        Self { was_quick: false, rests_until: Instant::now() }
    }

    /// Waits until `poll` is true, or else calls `sleep`.
    pub fn wait(&mut self, poll: impl Fn() -> bool, sleep: impl FnOnce()) {
        let start = Instant::now();
        if self.was_quick && start >= self.rests_until && self.spin(start, poll) {
            return;
        }
        sleep();
        self.was_quick = start.elapsed() < LONGEST;
    }

    fn spin(&mut self, start: Instant, poll: impl Fn() -> bool) -> bool {
        loop {
            std::thread::yield_now();
            let has_come = poll();
            let spent = start.elapsed();
            if spent > CROWDED {
                self.rests_until = start + (spent * REST).min(LONGEST_REST);
            }
            if has_come || spent > LONGEST {
                return has_come;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spin_that_lost_the_cpu_is_followed_by_a_rest() {
        let mut spinner = Spinner { was_quick: true, ..Spinner::new() };
        let crowded_out = || {
            std::thread::sleep(LONGEST_REST / REST);
            true
        };
        let start = Instant::now();
        spinner.wait(crowded_out, || panic!("it has come already"));
        assert!(spinner.rests_until >= start + LONGEST_REST / 2);

        spinner.rests_until += Duration::from_secs(3600);
        spinner.wait(|| panic!("it must not spin"), || {});
    }
}
