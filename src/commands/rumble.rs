//! `sidestep rumble`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Context;
use sidestep_core::config::{Config, Settings};
use sidestep_eval::files::{Limit, read_text};
use sidestep_eval::flags::Threads;
use sidestep_eval::league::{Keeper, OutputFlags, RecordFlags, Unfinished, check_folder, with_progress};
use sidestep_eval::output;
use sidestep_robocode::rumble::{BattleCache, Challenge, Field, Rumble, RumbleConfig};
use sidestep_robocode::{Agent, Install, Robots, Stopper, Workspace};

use crate::rumble::RumbleReport;

/// The folder of the finished battles, under `--out` or the user's cache.
const BATTLES: &str = "battles";

#[derive(clap::Args)]
#[command(
    mut_arg("threads", |flag| flag.help("Battles to play at once. With fewer, robots skip fewer turns [default: one for each core]")),
    mut_arg("out", |flag| flag.help("Save the result here as JSON, CSV, Markdown and a web page, and keep every battle for later rumbles"))
)]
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
    /// Play the challenge of a RoboRunner file, whose jars are in --robots. There an agent may also be a gun alone,
    /// which stands still and fires at power 3, or a dodger alone, which never fires
    #[arg(long, value_name = "FILE.rrc", conflicts_with_all = ["opponents", "sample"])]
    challenge: Option<PathBuf>,
    /// Fixes the sample and every start
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Battles of each agent against each opponent, which are a challenge's seasons
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    battles: u32,
    /// Set `rounds` (35, or the challenge's), or `turn_millis` (Robocode's measure of this machine); may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Settings>,
    /// The folder of a Robocode install [default: Debian's]
    #[arg(long, value_name = "DIR")]
    robocode_home: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    record: RecordFlags,
    /// Only print the opponents' names
    #[arg(long)]
    list: bool,
    /// For the Python package: keep the battles here as --out does, but not the result
    #[arg(long, hide = true, conflicts_with = "out")]
    keep_battles: Option<PathBuf>,
    /// For the Python package: this is a part of a rumble, so it may have no battle
    #[arg(long, hide = true)]
    part: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let mut challenge = self.challenge.as_deref().map(read_challenge).transpose()?;
        let mut settings = Settings::default();
        if let Some(challenge) = &challenge {
            settings.set("rounds", challenge.rounds);
        }
        self.set.iter().for_each(|later| settings.extend(later));
        let config = RumbleConfig::from_settings(&settings)?;
        let robots = Robots::new(&self.robots)?;
        let mut field = Field::new(&robots)?;
        if let Some(challenge) = &mut challenge {
            field.choose_for(challenge)?;
        }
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
        let scoring = challenge.as_ref().map(|challenge| challenge.scoring);
        let agents = Agent::entrants(&self.agents, &robots, scoring)?;
        let rumble = Rumble {
            agents,
            opponents,
            challenge,
            config,
            seed: self.seed,
            battles: self.battles,
            is_recorded: self.record.is_on(),
        };

        let root = self.keep_battles.clone().unwrap_or_else(|| self.output.folder_for_battles());
        check_folder(&root)?;
        self.record.check()?;
        let cache = BattleCache::new(root.join(BATTLES), &rumble, &install)?;
        let kept = KeptBattles {
            cache: cache.clone(),
            are_lasting: self.output.out.is_some() || self.keep_battles.is_some(),
        };
        let stopper = Stopper::default();
        let unfinished = Unfinished::begin(kept, stopper.on_signal())?;

        let workspace = Workspace::new(install, &stopper)?;
        let results = with_progress(&self.threads.pool()?, rumble.rounds(), |progress| {
            rumble.play(&workspace, &cache, progress)
        })?;
        if !self.part {
            results.ensure_played()?;
        }
        let rounds = self.record.keep(rumble.recordings(&cache, &results)?);
        unfinished.publish(&self.output, &RumbleReport::new(&results, rounds))
    }

    fn print_names(&self, names: Vec<&str>) -> anyhow::Result<()> {
        if self.output.json {
            output::print_json(&serde_json::json!({ "opponents": names }))
        } else {
            output::print(names.join("\n"))
        }
    }
}

fn read_challenge(file: &Path) -> anyhow::Result<Challenge> {
    let text = read_text(file, Limit::SETTINGS)?;
    text.parse().with_context(|| format!("cannot play the challenge {}", file.display()))
}

/// A rumble writes each battle as it ends, so there is never any more to keep.
struct KeptBattles {
    cache: BattleCache,
    /// Whether they stay for later rumbles.
    are_lasting: bool,
}

impl Keeper for KeptBattles {
    fn place(&self) -> &Path {
        &self.cache.folder
    }

    fn keep(&mut self) -> anyhow::Result<usize> {
        Ok(self.cache.battles())
    }

    fn discard(&self) {
        if !self.are_lasting {
            self.cache.clear();
        }
    }
}
