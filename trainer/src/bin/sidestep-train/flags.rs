//! The trainer's flags, and the settings that they come to.

use std::path::PathBuf;

use anyhow::Context;
use clap::builder::NonEmptyStringValueParser;
use sidestep_agents::versus::{Versus, VersusConfig};
use sidestep_agents::{GameName, for_game};
use sidestep_core::Game;
use sidestep_core::config::{Config, Settings};
use sidestep_eval::flags::{GameFlags, Threads};
use sidestep_trainer::{
    DeviceName, Folder, TrainConfig, default_settings, inherited_settings, init_that_fits,
};

/// Train a policy with PPO, and leave it in DIR/policy.safetensors. Ctrl-C saves and exits.
#[derive(clap::Parser)]
#[command(name = "sidestep-train", version, after_long_help = keys())]
pub struct Args {
    /// The game: duel, arena, gun or versus [default: the config's, or duel]
    #[arg(long)]
    game: Option<GameName>,
    /// A TOML file of the trainer's and the game's keys [default: the best known, as in configs/]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Set one key, over the file; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Settings>,
    /// The budget in minutes, counting those before a resume [default: the config's, or 10]
    #[arg(long, value_name = "M", value_parser = minutes)]
    minutes: Option<f64>,
    /// The budget in steps, which makes a run repeatable
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    steps: Option<u64>,
    /// The seed [default: the config's, or 1]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Start from this policy's weights, scaling and shape: the path of its file, or `learned`. In `versus`,
    /// DODGER+GUN joins two
    #[arg(long, value_name = "POLICY", value_parser = NonEmptyStringValueParser::new())]
    init: Option<String>,
    /// Imitate this agent for the first `teacher_share` of the budget, fading into PPO
    #[arg(long, value_name = "DODGER", value_parser = NonEmptyStringValueParser::new())]
    teacher: Option<String>,
    /// The run's folder
    #[arg(long, value_name = "DIR", default_value = "runs/latest")]
    pub out: PathBuf,
    /// Carry on from the folder's checkpoint
    #[arg(long)]
    pub resume: bool,
    /// Where the networks run: cpu or cuda
    #[arg(long, default_value_t)]
    pub device: DeviceName,
    #[command(flatten)]
    pub threads: Threads,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl Args {
    /// Flags lie over `--set`, that over the file, and that over a resumed run's own settings. In a
    /// new run, the file lies over what `init` brings, and that over the default config.
    pub fn settings(&self, resumed: Option<&Folder>) -> anyhow::Result<Settings> {
        let read = |config, set| GameFlags { game: GameName::default(), config, set }.settings();
        let file = read(self.config.clone(), Vec::new())?;
        let mut given = read(None, self.set.clone())?;
        let flags = [
            ("game", self.game.map(|game| game.name().into())),
            ("seed", self.seed.map(Into::into)),
            ("steps", self.steps.map(Into::into)),
            ("init", self.init.clone().map(Into::into)),
            ("teacher", self.teacher.clone().map(Into::into)),
            ("minutes", self.minutes.map(serde_json::Value::from)),
        ];
        flags
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)))
            .for_each(|(key, value)| given.set(key, value));

        let mut settings = match resumed {
            Some(folder) => folder.settings()?,
            None if self.config.is_some() => Settings::default(),
            None => default_settings(game(&given)?),
        };
        let init = given.get("init").or(file.get("init")).and_then(|path| path.as_str());
        if let Some(path) = init.filter(|path| !path.is_empty() && resumed.is_none()) {
            let game = policy_game(&file, &given)?;
            // A flag names the present policy, and a file may be older.
            let actor = file.get("actor").filter(|_| given.get("init").is_none());
            let path =
                actor.map_or(path.into(), |actor| for_game!(game, G => init_that_fits::<G>(path, actor)));
            settings.extend(&for_game!(game, G => inherited_settings::<G>(&path))?);
            given.set("init", path);
        }
        for layer in [file, given] {
            // A budget of either kind takes the place of both.
            if layer.get("steps").or(layer.get("minutes")).is_some() {
                settings = settings.and("steps", 0).and("minutes", 0);
            }
            settings.extend(&layer);
        }
        Ok(settings)
    }
}

/// The game that `settings` name.
pub fn game(settings: &Settings) -> anyhow::Result<GameName> {
    let only = settings.get("game").map(|name| Settings::default().and("game", name.clone()));
    Ok(TrainConfig::from_settings(&only.unwrap_or_default())?.game)
}

fn minutes(text: &str) -> anyhow::Result<f64> {
    let minutes = text.parse().ok().filter(|minutes: &f64| minutes.is_finite() && *minutes > 0.0);
    minutes.context("allowed: a number of minutes above 0")
}

fn keys() -> String {
    let keys = TrainConfig::keys()
        .into_iter()
        .map(|key| format!("  {} = {}\n          {}", key.name, key.default, key.about));
    format!("The trainer's keys (`sidestep list` shows the game's):\n{}", keys.collect::<Vec<_>>().join("\n"))
}

/// The game whose policy the run leaves. In `versus`, that depends on which half is scripted.
fn policy_game(file: &Settings, given: &Settings) -> anyhow::Result<GameName> {
    let game = game(if given.get("game").is_some() { given } else { file })?;
    if game != GameName::Versus {
        return Ok(game);
    }
    let mut halves = Settings::default().with_policies(file.policies()).with_policies(given.policies());
    for (key, value) in file.iter().chain(given.iter()).filter(|(key, _)| ["body", "gun"].contains(key)) {
        halves.set(key, value.clone());
    }
    Ok(Versus::policy_game(&VersusConfig::from_settings(&halves)?).parse()?)
}
