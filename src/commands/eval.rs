//! `sidestep eval`.

use std::path::PathBuf;

use sidestep_agents::league::{NamedAgent, label};
use sidestep_agents::record::Pick;
use sidestep_agents::{Registry, for_game};

use crate::flags::Threads;
use crate::league::{LeagueFlags, OutputFlags, Unfinished, check_folder, progress};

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

        let identities: Vec<_> =
            agents.iter().zip(&named).map(|(text, named)| identity(text, named)).collect();
        let players: Vec<_> = named.iter().map(|named| &named.name).zip(&identities).collect();
        let unfinished = Unfinished::begin(&league, &(&players, self.record.is_some()), &self.output, || ())?;
        let sheet = unfinished.sheet();
        // A built-in agent's own name says all that there is to say.
        for (name, identity) in players.into_iter().filter(|(name, identity)| name != identity) {
            sheet.identify(name, identity);
        }

        let pool = self.threads.pool()?;
        let bar = progress(league.rounds() * named.len() as u64);
        pool.install(|| match self.record {
            Some(_) => league.record_on(sheet, &named, &|rounds| bar.inc(rounds)),
            None => league.play_on(sheet, &named, &|rounds| bar.inc(rounds)),
        })?;
        drop(bar);
        let record = self.record.as_deref().map(|folder| (folder, &self.keep[..]));
        pool.install(|| unfinished.publish(&self.output, record))
    }
}

/// What the agent that was typed as `text` is: a digest of its weights, or its name without any label.
fn identity<G: Registry>(text: &str, named: &NamedAgent<G>) -> String {
    named.agent.identity().unwrap_or_else(|| label(label(text).1).0)
}
