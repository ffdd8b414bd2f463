//! `sidestep eval`.

use std::path::PathBuf;

use sidestep_agents::league::NamedAgent;
use sidestep_agents::record::Pick;
use sidestep_agents::{Registry, for_game};

use crate::flags::Threads;
use crate::league::{LeagueFlags, LeagueReport, OutputFlags, begin, check_folder, with_progress};

/// The flags of `eval`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    league: LeagueFlags,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: OutputFlags,
    /// Save rounds of each cell here, for `sidestep replay`; the page of --out links to their replays
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// The rounds to record
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        default_value = "first,last,worst",
        requires = "record"
    )]
    keep: Vec<Pick>,
}

impl Args {
    /// Plays the league, and publishes its result.
    pub fn run(self) -> anyhow::Result<()> {
        for_game!(self.league.game.game, G => self.play::<G>())
    }

    fn play<G: Registry>(&self) -> anyhow::Result<()> {
        let league = self.league.league::<G>()?;
        let agents = self.league.agents::<G>()?;
        let named = agents.iter().map(|text| NamedAgent::named(text)).collect::<Result<Vec<_>, _>>()?;
        self.output.check()?;
        self.record.as_deref().map_or(Ok(()), check_folder)?;

        let (record, is_recorded) = (self.record.as_deref(), self.record.is_some());
        let players: Vec<_> = named.iter().map(|agent| (&agent.name, &agent.identity)).collect();
        let (sheet, unfinished) = begin(&league, &(&players, is_recorded), &self.output, || ())?;
        let pool = self.threads.pool()?;
        with_progress(&pool, league.rounds(&named), |progress| {
            league.play_on(&sheet, &named, is_recorded, progress)
        })?;

        let (leaderboard, mut recordings) = sheet.result();
        recordings.retain(|recording| self.keep.contains(&recording.about.pick));
        let report = LeagueReport::new(leaderboard, self.league.rank, recordings, record);
        pool.install(|| unfinished.publish(&self.output, &report))
    }
}
