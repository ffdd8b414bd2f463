//! `sidestep rumble`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use sidestep_agents::league::AgentKind;
use sidestep_agents::versus::Versus;
use sidestep_core::config::{Config, Settings};
use sidestep_eval::flags::Threads;
use sidestep_eval::league::{cache, check_folder, finished_battles, progress};
use sidestep_eval::{output, signals};
use sidestep_robocode::rumble::{Agent, Diary, Field, Rumble, RumbleConfig, ensure_played};
use sidestep_robocode::{Install, Robots, Site, Stopper};

use crate::rumble;

/// The folder of the finished battles, under `--out` or the user's cache.
const DIARY: &str = "battles";

#[derive(clap::Args)]
pub struct Args {
    /// Robots as in `versus`, paths of jars, or java:CLASS; LABEL=AGENT renames one, and a Java robot with
    /// :gun=off cannot fire
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "champion")]
    agents: Vec<String>,
    /// The opponents, which play in Robocode's sandbox: a folder of jars, or one jar; may be repeated
    #[arg(long, value_name = "DIR", required = true)]
    robots: Vec<PathBuf>,
    /// Meet only these of them, each by its class or its jar's name, with commas or a name to a line [default: all]
    #[arg(long, value_name = "X,Y")]
    opponents: Vec<String>,
    /// Meet only so many, drawn by the seed [default: all]
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
    /// Fixes the sample and every start
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Battles of each agent against each opponent
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    battles: u32,
    /// Set `rounds` (35), or `turn_millis` (Robocode's measure of this machine); may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Settings>,
    /// The folder of a Robocode install [default: Debian's]
    #[arg(long, value_name = "DIR")]
    robocode_home: Option<PathBuf>,
    /// Battles to play at once. With fewer, robots skip fewer turns [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Save the result here as JSON, CSV, Markdown and a web page, and keep every battle for later rumbles
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
    /// Only print the opponents' names
    #[arg(long)]
    list: bool,
    /// For the Python package: keep the battles here as --out does, but not the result
    #[arg(long, hide = true, conflicts_with = "out")]
    keep: Option<PathBuf>,
    /// For the Python package: this is a part of a rumble, so it may have no battle
    #[arg(long, hide = true)]
    part: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let mut settings = Settings::default();
        self.set.iter().for_each(|later| settings.extend(later));
        let config = RumbleConfig::from_settings(&settings)?;
        let robots = Robots::new(&self.robots)?;
        let mut field = Field::new(&robots)?;
        if !self.opponents.is_empty() {
            field.choose(&self.opponents)?;
        }
        if let Some(size) = self.sample {
            field.sample(size.into(), self.seed);
        }
        if self.list {
            return self.print_names(field.names());
        }
        let install = Install::find(self.robocode_home.as_deref())?;
        let opponents = field.opponents()?;
        let robots = robots.with_samples(&install.robots)?;
        let agents = AgentKind::<Versus>::split_list(&self.agents);
        let agents = agents.iter().map(|text| Agent::named(text, &robots)).collect::<Result<_, _>>()?;
        let rumble = Rumble { agents, opponents, config, seed: self.seed, battles: self.battles };

        let lasting = self.out.as_ref().or(self.keep.as_ref());
        let folder = lasting.cloned().unwrap_or_else(cache);
        check_folder(&folder)?;
        let folder = folder.join(DIARY);
        let diary = Diary::new(folder.clone(), &install)?;
        if let kept @ 1.. = rumble.kept(&diary) {
            output::note(format!(
                "note: carrying on from {} in {}",
                finished_battles(kept),
                folder.display()
            ));
        }
        let stopper = Stopper::default();
        let kept = format!(
            "note: the finished battles are in {}; the same command carries on from there",
            folder.display()
        );
        let (stopping, last_words) = (stopper.clone(), kept.clone());
        signals::on_stop(move || {
            output::note(&last_words);
            stopping.exit(130)
        })?;

        let site = Site::new(install, &stopper)?;
        let bar = progress(rumble.rounds());
        let pool = Threads { threads: self.threads }.pool()?;
        let results = pool.install(|| rumble.play(&site, &diary, &|rounds| bar.inc(rounds)));
        drop(bar);
        if results.is_err() && rumble.kept(&diary) > 0 {
            output::note(kept);
        }
        let results = results?;
        if !self.part {
            ensure_played(&results)?;
        }
        rumble::publish(&results, self.out.as_deref(), self.json)?;
        if lasting.is_none() {
            diary.forget(&rumble);
        }
        Ok(())
    }

    fn print_names(&self, names: Vec<&str>) -> anyhow::Result<()> {
        if self.json {
            output::print_json(&serde_json::json!({ "opponents": names }))
        } else {
            output::print(names.join("\n"))
        }
    }
}
