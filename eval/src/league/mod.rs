//! What `eval`, `robocode` and `report` share: the league's flags, and showing and saving a result.

pub mod replays;

mod flags;
mod folder;
mod unfinished;

use std::io::IsTerminal;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub use flags::{LeagueFlags, OutputFlags, suite};
pub use folder::{CSV, MARKDOWN, check as check_folder, lock as lock_folder, set_aside};
pub use unfinished::{FOLDER as UNFINISHED, Unfinished, cache, finished_battles};

/// A bar that counts `rounds` on stderr, if that is a terminal. It goes when it is dropped.
pub fn progress(rounds: u64) -> ProgressBar {
    if !std::io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{bar:40} {human_pos}/{human_len} rounds, {elapsed}");
    ProgressBar::new(rounds)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}
