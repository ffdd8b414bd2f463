//! `sidestep eval`.

use sidestep_agents::league::Entrant;
use sidestep_agents::{Roster, for_game};

use crate::flags::Threads;
use crate::league::{LeagueFlags, OutputFlags, progress};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    league: LeagueFlags,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: OutputFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        for_game!(self.league.game.game, G => self.play::<G>())
    }

    fn play<G: Roster>(&self) -> anyhow::Result<()> {
        let league = self.league.league::<G>()?;
        let agents = self.league.agents::<G>();
        let entrants = agents.iter().map(|agent| Entrant::named(agent)).collect::<Result<Vec<_>, _>>()?;
        self.output.check()?;

        let bar = progress(league.rounds() * entrants.len() as u64);
        let leaderboard =
            self.threads.pool()?.install(|| league.play_with(&entrants, &|rounds| bar.inc(rounds)))?;
        drop(bar);
        self.output.publish(&leaderboard)
    }
}
