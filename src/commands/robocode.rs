//! `sidestep robocode`.

use std::path::PathBuf;

use anyhow::ensure;
use sidestep_agents::GameName;
use sidestep_core::duel::Duel;
use sidestep_robocode::{Agent, Install, Programme, RobotFiles, Site, Stopper, java_class};

use crate::flags::Threads;
use crate::league::{LeagueFlags, OutputFlags, progress};
use crate::signals;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    league: LeagueFlags,
    /// Java robots to play as java:CLASS, which run with your rights: a folder of jars and compiled
    /// packages, or one jar; may be repeated. Robocode's samples need none
    #[arg(long, value_name = "DIR")]
    robots: Vec<PathBuf>,
    /// The folder of a Robocode install [default: Debian's]
    #[arg(long, value_name = "DIR")]
    robocode_home: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: OutputFlags,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<()> {
        let game = self.league.game.game;
        ensure!(game == GameName::Duel, "`--game` cannot be {game} in Robocode; allowed: duel");
        let java_shooters = self.take_java_shooters();
        let league = self.league.league::<Duel>()?;
        let agents = self.agents()?;
        let scripted = java_shooters.is_empty() || !self.league.shooters.is_empty();
        let programme = Programme::new(&league, &agents, scripted, &java_shooters)?;

        let install = Install::find(self.robocode_home.as_deref())?;
        let mut robots = RobotFiles::default();
        let has_java = !java_shooters.is_empty() || agents.iter().any(|agent| agent.class().is_some());
        if has_java && install.samples.is_dir() {
            robots.add_at("sample".as_ref(), &install.samples)?;
        }
        self.robots.iter().try_for_each(|source| robots.add(source))?;
        self.output.check()?;

        let stopper = Stopper::default();
        let on_stop = stopper.clone();
        signals::on_stop(move || on_stop.exit(130))?;
        let site = Site::new(install, robots, &stopper)?;
        let bar = progress(programme.rounds());
        let leaderboard = self.threads.pool()?.install(|| programme.play(&site, &|| bar.inc(1)))?;
        drop(bar);
        self.output.publish(&leaderboard, &[])
    }

    /// Takes the Java robots out of `--shooters`, since no config can name them.
    fn take_java_shooters(&mut self) -> Vec<String> {
        let mut names = Vec::new();
        self.league.shooters.retain(|shooter| {
            let name = java_class(shooter).map(|class| format!("java:{class}"));
            let is_scripted = name.is_none() && !shooter.trim().is_empty();
            names.extend(name.filter(|name| !names.contains(name)));
            is_scripted
        });
        names
    }

    fn agents(&self) -> anyhow::Result<Vec<Agent>> {
        let mut agents = (self.league.agents::<Duel>().iter().map(|text| Agent::named(text)))
            .collect::<Result<Vec<_>, _>>()?;
        if self.league.agents.is_empty() {
            agents.retain(|agent| !agent.cheats());
        }
        Ok(agents)
    }
}
