//! `sidestep robocode`.

use std::mem;
use std::path::PathBuf;

use anyhow::ensure;
use sidestep_agents::GameName;
use sidestep_agents::league::Scoresheet;
use sidestep_core::duel::Duel;
use sidestep_eval::flags::Threads;
use sidestep_eval::league::{LeagueFlags, LeagueReport, OutputFlags, RecordFlags, begin, with_progress};
use sidestep_eval::{output, signals};
use sidestep_robocode::{Dodger, Install, Robots, Shooters, Stopper, Tournament, Workspace};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    league: LeagueFlags,
    /// Java robots to play as java:CLASS, in Robocode's sandbox: a folder of jars and compiled
    /// packages, or one jar; may be repeated. Robocode's samples need none, and nor does a jar that
    /// is named by its path. An agent with :gun=off cannot fire
    #[arg(long, value_name = "DIR")]
    robots: Vec<PathBuf>,
    /// The folder of a Robocode install [default: Debian's]
    #[arg(long, value_name = "DIR")]
    robocode_home: Option<PathBuf>,
    /// For the Python package: the name of a policy that is asked on stdout, and answers on stdin
    #[arg(long, hide = true, conflicts_with = "agents")]
    outside_agent: Option<String>,
    /// The same for one of --shooters; may be repeated
    #[arg(long, hide = true)]
    outside_gun: Vec<String>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    record: RecordFlags,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<()> {
        let game = self.league.game.game;
        ensure!(game == GameName::Duel, "`--game` cannot be {game} in Robocode; allowed: duel");
        let install = Install::find(self.robocode_home.as_deref())?;
        let robots = Robots::new(&self.robots)?.with_samples(&install.robots)?;
        let shooters = Shooters::parse(&mem::take(&mut self.league.shooters), &self.outside_gun, &robots)?;
        let league = self.league.league::<Duel>()?;
        let agents = self.agents(&robots)?;
        let tournament = Tournament::new(league, &agents, &shooters, self.record.is_on())?;
        self.output.check()?;
        self.record.check()?;

        let (engine, stopper) = (install.stamp()?, Stopper::default());
        let play = |sheet: &Scoresheet| {
            let (workspace, pool) = (Workspace::new(install, &stopper)?, self.threads.pool()?);
            let warnings = with_progress(&pool, tournament.rounds(), |progress| {
                tournament.play(&workspace, sheet, progress)
            })?;
            warnings.iter().for_each(|warning| output::note(format!("warning: {warning}")));
            let (leaderboard, recordings) = sheet.result();
            anyhow::Ok(LeagueReport::new(leaderboard, self.league.rank, self.record.keep(recordings)))
        };
        if tournament.has_outside() {
            // Nothing is kept, as there is no telling whether the next caller's players are the same.
            signals::on_stop(stopper.on_signal())?;
            return self.output.publish(&play(&tournament.league().scoresheet())?);
        }

        let dodgers: Vec<_> = agents.iter().map(|agent| (&agent.name, &agent.identity)).collect();
        // The rounds tell whether the config's guns are met beside the Java robots.
        let players = (engine, dodgers, shooters.identities(), tournament.rounds(), self.record.is_on());
        let (sheet, unfinished) = begin(tournament.league(), &players, &self.output, stopper.on_signal())?;
        unfinished.publish(&self.output, &play(&sheet)?)
    }

    fn agents(&self, robots: &Robots) -> anyhow::Result<Vec<Dodger>> {
        if let Some(name) = &self.outside_agent {
            return Ok(vec![Dodger::outside(name)]);
        }
        let typed = self.league.agents::<Duel>()?;
        let mut agents =
            typed.iter().map(|text| Dodger::named(text, robots)).collect::<Result<Vec<_>, _>>()?;
        if self.league.agents.is_empty() {
            agents.retain(|agent| !agent.cheats());
        }
        Ok(agents)
    }
}
