//! `sidestep eval`.

use std::path::PathBuf;

use sidestep_agents::league::NamedAgent;
use sidestep_agents::record::Pick;
use sidestep_agents::{Registry, for_game};

use crate::flags::Threads;
use crate::league::{LeagueFlags, OutputFlags, Unfinished, check_folder, progress};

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

        let players: Vec<_> = named.iter().map(|named| (&named.name, named.agent.identity())).collect();
        let unfinished = Unfinished::begin(&league, &(&players, self.record.is_some()), &self.output, || ())?;
        let sheet = unfinished.sheet();

        let pool = self.threads.pool()?;
        let bar = progress(league.rounds_of(&named));
        pool.install(|| match self.record {
            Some(_) => league.record_on(sheet, &named, &|rounds| bar.inc(rounds)),
            None => league.play_on(sheet, &named, &|rounds| bar.inc(rounds)),
        })?;
        drop(bar);
        let record = self.record.as_deref().map(|folder| (folder, &self.keep[..]));
        pool.install(|| unfinished.publish(&self.output, record))
    }
}
