//! What `eval`, `robocode`, `rumble` and `report` share: their flags, carrying on from an earlier run, and
//! showing and saving a result.

pub mod replays;

mod flags;
mod folder;
mod kept;
mod result;
mod unfinished;

use std::io::IsTerminal;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sidestep_agents::league::Progress;

pub use flags::{LeagueFlags, OutputFlags, RecordFlags, suite};
pub use folder::{Report, UNFINISHED, check as check_folder, lock as lock_folder, set_aside};
pub use kept::begin;
pub use result::LeagueReport;
pub use unfinished::{Keeper, Unfinished};

/// Calls `play` on `pool`. Meanwhile a bar counts its `rounds` on stderr, if that is a terminal.
pub fn with_progress<T: Send>(
    pool: &rayon::ThreadPool,
    rounds: u64,
    play: impl FnOnce(Progress<'_>) -> T + Send,
) -> T {
    let mut bar = ProgressBar::hidden();
    if std::io::stderr().is_terminal() {
        let style = ProgressStyle::with_template("{bar:40} {human_pos}/{human_len} rounds, {elapsed}");
        bar = ProgressBar::new(rounds)
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
    }
    pool.install(|| play(&|rounds| bar.inc(rounds)))
}
