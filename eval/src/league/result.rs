//! A leaderboard with its recorded rounds, as it is printed and saved.

use std::path::Path;

use serde::Serialize;
use sidestep_agents::league::{Cell, Leaderboard, Side};
use sidestep_agents::record::About;

use super::Report;
use super::replays::{self, Rounds};
use crate::pages;
use crate::tables::{self, Medium};

/// The result of a league, in any engine.
pub struct LeagueReport {
    leaderboard: Leaderboard,
    rounds: Rounds,
}

impl LeagueReport {
    /// `leaderboard` with the `ranked` side ranked. Its page links to a replay of each of `rounds` that belongs to it.
    pub fn new(mut leaderboard: Leaderboard, ranked: Side, mut rounds: Rounds) -> Self {
        leaderboard.ranked = ranked;
        replays::name_by_run(&mut rounds.recordings, &leaderboard);
        Self { leaderboard, rounds }
    }
}

impl Report for LeagueReport {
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
        let links = self.rounds.publish(folder, |about| {
            let Cell { agent, shooter, variant, run, .. } = self.leaderboard.cell_of(about)?.clone();
            Some(About { agent, run, shooter, variant, ..about.clone() })
        })?;
        pages::report::page(&self.leaderboard, &links)
    }

    fn save_elsewhere(&self) -> anyhow::Result<()> {
        self.rounds.save()
    }
}
