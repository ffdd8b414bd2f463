//! `sidestep eval`.

use std::path::PathBuf;

use sidestep_agents::league::NamedAgent;
use sidestep_agents::record::Pick;
use sidestep_agents::{Registry, for_game};

use crate::flags::Threads;
use crate::league::{LeagueFlags, OutputFlags, check_folder, progress, replays};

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
    pub fn run(self) -> anyhow::Result<()> {
        for_game!(self.league.game.game, G => self.play::<G>())
    }

    fn play<G: Registry>(&self) -> anyhow::Result<()> {
        let league = self.league.league::<G>()?;
        let agents = self.league.agents::<G>();
        let named = agents.iter().map(|agent| NamedAgent::named(agent)).collect::<Result<Vec<_>, _>>()?;
        self.output.check()?;
        self.record.as_deref().map_or(Ok(()), check_folder)?;

        self.threads.pool()?.install(|| {
            let bar = progress(league.rounds() * named.len() as u64);
            let (leaderboard, mut recordings) = match self.record {
                Some(_) => league.record(&named, &|rounds| bar.inc(rounds))?,
                None => (league.play_with(&named, &|rounds| bar.inc(rounds))?, Vec::new()),
            };
            bar.finish_and_clear();
            recordings.retain(|recording| self.keep.contains(&recording.about.pick));
            let published = self.output.publish(&leaderboard, &recordings);
            self.record.as_deref().map_or(Ok(()), |folder| replays::save(folder, &recordings)).and(published)
        })
    }
}
