//! A leaderboard with its recorded rounds, as it is printed and saved.

use std::path::Path;

use serde::Serialize;
use sidestep_agents::league::{Leaderboard, Side};
use sidestep_agents::record::Recording;

use super::{Report, replays};
use crate::pages;
use crate::tables::{self, Medium};

/// The result of a league, in any engine.
pub struct LeagueReport<'a> {
    leaderboard: Leaderboard,
    recordings: Vec<Recording>,
    record: Option<&'a Path>,
}

impl<'a> LeagueReport<'a> {
    /// `leaderboard` with the `ranked` side ranked. Its page links to a replay of each of `recordings` that belongs
    /// to it, and all of those also go into any folder `record`.
    pub fn new(
        mut leaderboard: Leaderboard,
        ranked: Side,
        mut recordings: Vec<Recording>,
        record: Option<&'a Path>,
    ) -> Self {
        leaderboard.ranked = ranked;
        replays::name_by_run(&mut recordings, &leaderboard);
        Self { leaderboard, recordings, record }
    }
}

impl Report for LeagueReport<'_> {
    fn document(&self) -> &impl Serialize {
        &self.leaderboard
    }

    fn is_saved_as(&self, json: &str) -> bool {
        Leaderboard::from_json(json).is_ok_and(|saved| saved.has_the_battles_of(&self.leaderboard))
    }

    fn markdown(&self, medium: Medium) -> String {
        tables::markdown(&self.leaderboard, medium)
    }

    fn csv(&self) -> anyhow::Result<Vec<u8>> {
        tables::csv(&self.leaderboard)
    }

    fn page(&self, folder: &Path) -> anyhow::Result<String> {
        let present = replays::of_result(folder)?;
        let links = replays::publish(folder, &self.leaderboard, self.recordings.iter().chain(&present))?;
        pages::report::page(&self.leaderboard, &links)
    }

    fn save_elsewhere(&self) -> anyhow::Result<()> {
        self.record.map_or(Ok(()), |folder| replays::save(folder, &self.recordings))
    }
}
