//! `sidestep eval`.

use sidestep_agents::league::NamedAgent;
use sidestep_agents::{Registry, for_game};

use crate::flags::Threads;
use crate::league::{LeagueFlags, LeagueReport, OutputFlags, RecordFlags, begin, with_progress};

/// The flags of `eval`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    league: LeagueFlags,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    record: RecordFlags,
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
        self.record.check()?;

        let is_recorded = self.record.is_on();
        let players: Vec<_> = named.iter().map(|agent| (&agent.name, &agent.identity)).collect();
        let (sheet, unfinished) = begin(&league, &(&players, is_recorded), &self.output, || ())?;
        let pool = self.threads.pool()?;
        with_progress(&pool, league.rounds(&named), |progress| {
            league.play_on(&sheet, &named, is_recorded, progress)
        })?;

        let (leaderboard, recordings) = sheet.result();
        let report = LeagueReport::new(leaderboard, self.league.rank, self.record.keep(recordings));
        pool.install(|| unfinished.publish(&self.output, &report))
    }
}
