//! Keeping the finished battles of a league or a rumble that stops early.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use super::{OutputFlags, Report};
use crate::{output, signals};

/// The wait before battles are kept again doubles from the first to the longest.
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Puts finished battles where the same command will find them.
pub trait Keeper: Send + 'static {
    /// The folder that they are in.
    fn place(&self) -> &Path;

    /// Writes any that are not there yet, and returns how many now are.
    fn keep(&mut self) -> anyhow::Result<usize>;

    /// Is called once the result is safe.
    fn discard(&self);
}

/// Battles that are being played. Until their result is [published](Self::publish), Ctrl-C, `SIGTERM` and
/// dropping this all keep those that have ended, and say so.
pub struct Unfinished(Arc<Shared>);

/// It is `None` once there is no more need to keep any battle.
type Shared = Mutex<Option<Box<dyn Keeper>>>;

impl Unfinished {
    /// Says so if `keeper` has battles already. `tidy` is called after a signal, once the battles are kept.
    pub fn begin(mut keeper: impl Keeper, tidy: impl FnOnce() + Send + 'static) -> anyhow::Result<Self> {
        if let count @ 1.. = keeper.keep()? {
            output::note(format!("note: carrying on from {}", battles_in(count, &keeper)));
        }
        let unfinished = Self(Arc::new(Mutex::new(Some(Box::new(keeper)))));
        let shared = unfinished.0.clone();
        signals::before_stopping(move || {
            give_up(&shared);
            tidy();
        })?;
        Ok(unfinished)
    }

    /// Also keeps the battles from time to time, against a kill that gives no warning.
    pub(super) fn keep_as_it_goes(&self) {
        let (shared, mut wait) = (self.0.clone(), FIRST_WAIT);
        thread::spawn(move || {
            loop {
                thread::sleep(wait);
                wait = LONGEST_WAIT.min(2 * wait);
                let Some(keeper) = &mut *lock(&shared) else { return };
                // A failure here loses nothing yet, and is told if it comes again when it matters.
                let _ = keeper.keep();
            }
        });
    }

    /// Saves and prints `report`. What was kept is discarded as soon as that is safe.
    pub fn publish(self, output: &OutputFlags, report: &impl Report) -> anyhow::Result<()> {
        let saved = output.save(report);
        if output.out.is_some() && saved.is_ok() {
            self.discard();
        }
        saved.and(output.print(report))?;
        self.discard();
        Ok(())
    }

    fn discard(&self) {
        if let Some(keeper) = lock(&self.0).take() {
            keeper.discard();
        }
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        give_up(&self.0);
    }
}

/// Keeps the battles for the last time, and says where.
fn give_up(shared: &Shared) {
    // It stays locked, so that no other thread ends the process in the middle of this.
    let mut locked = lock(shared);
    let Some(mut keeper) = locked.take() else { return };
    match keeper.keep() {
        Ok(0) => {}
        Ok(count) => output::note(format!(
            "note: kept {}; the same command carries on from there",
            battles_in(count, &*keeper)
        )),
        Err(error) => output::note(format!("warning: the finished battles are lost: {error:#}")),
    }
}

fn battles_in(count: usize, keeper: &dyn Keeper) -> String {
    format!(
        "{count} finished {} in {}",
        if count == 1 { "battle" } else { "battles" },
        keeper.place().display()
    )
}

fn lock(shared: &Shared) -> MutexGuard<'_, Option<Box<dyn Keeper>>> {
    shared.lock().expect("nothing panics while battles are kept")
}
