//! Suites: several named variants of a config, in one TOML file.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use sidestep_core::config::Settings;

use super::{DEFAULT_BATTLES, LeagueError, MAX_BATTLES, check_format};
use crate::GameName;
use crate::record::PLAIN;

const FORMAT: u64 = 1;
const MAX_VARIANTS: usize = 100;

/// Named variants of a config. The default suite has one, which sets nothing.
#[derive(Clone, Debug, Default)]
pub struct Suite {
    /// What it is for.
    pub about: String,
    /// Its game, if it names one.
    pub game: Option<GameName>,
    battles: Option<u32>,
    seed: Option<u64>,
    /// The keys that all variants share. They carry the policies of the variants too.
    pub(super) config: Settings,
    variants: Vec<(String, Settings)>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    about: String,
    game: Option<GameName>,
    battles: Option<u32>,
    seed: Option<Value>,
    config: Settings,
    variants: Map<String, Value>,
}

impl Suite {
    /// The suites that come with Sidestep, by name.
    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        [
            ("five-guns", include_str!("../../../configs/suites/five-guns.toml")),
            ("ladder", include_str!("../../../configs/suites/ladder.toml")),
            ("full-duel", include_str!("../../../configs/suites/full-duel.toml")),
            ("unseen", include_str!("../../../configs/suites/unseen.toml")),
            ("unseen-duel", include_str!("../../../configs/suites/unseen-duel.toml")),
            ("unseen-frozen", include_str!("../../../configs/suites/unseen-frozen.toml")),
            ("unseen-dodgers", include_str!("../../../configs/suites/unseen-dodgers.toml")),
        ]
        .into_iter()
        .map(|(name, text)| (name, Self::from_toml(text).expect("a built-in suite is valid")))
    }

    /// The suite of a TOML file.
    pub fn from_toml(text: &str) -> Result<Self, LeagueError> {
        Self::from_settings(Settings::from_toml(text)?)
    }

    /// The same, from the file's keys.
    pub fn from_settings(mut keys: Settings) -> Result<Self, LeagueError> {
        let foreign = LeagueError::NotASuite(format!("`format` must be the number {FORMAT}"));
        check_format(&keys.remove("format").unwrap_or(json!(FORMAT)), FORMAT, foreign)?;
        let Written { about, game, battles, seed, config, variants } = serde_json::to_value(&keys)
            .and_then(serde_json::from_value)
            .map_err(|error| LeagueError::NotASuite(error.to_string()))?;
        if let Some(battles) = battles.filter(|battles| !(1..=MAX_BATTLES).contains(battles)) {
            return Err(LeagueError::Battles(battles));
        }
        let whole = |seed: Value| seed.as_u64().ok_or_else(|| LeagueError::Seed(seed.to_string()));
        let seed = seed.map(whole).transpose()?;
        if !(1..=MAX_VARIANTS).contains(&variants.len()) {
            let found = variants.len();
            let problem = format!("it has {found} [variants.NAME] tables; allowed: 1 to {MAX_VARIANTS}");
            return Err(LeagueError::NotASuite(problem));
        }
        let variant = |(name, keys): (String, Value)| match serde_json::from_value(keys) {
            Ok(keys) => Ok((name, keys)),
            Err(error) => Err(LeagueError::NotASuite(format!("in the variant `{name}`: {error}"))),
        };
        Ok(Self {
            about,
            game,
            battles,
            seed,
            config: config.with_policies(keys.policies()),
            variants: variants.into_iter().map(variant).collect::<Result<_, _>>()?,
        })
    }

    /// The battles of each of its cells, unless a league is told otherwise.
    pub fn battles(&self) -> u32 {
        self.battles.unwrap_or(DEFAULT_BATTLES)
    }

    /// The seed that its results are published on, which a league plays unless it is told otherwise.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_default()
    }

    /// The keys that [`from_settings`](Self::from_settings) makes this suite from.
    pub fn settings(&self) -> Settings {
        let variants: Map<_, _> = self.variants().map(|(name, keys)| (name.into(), json!(keys))).collect();
        let mut keys = Settings::default()
            .and("format", FORMAT)
            .and("about", self.about.as_str())
            .and("game", json!(self.game))
            .and("config", json!(self.config))
            .and("variants", variants);
        if let Some(battles) = self.battles {
            keys.set("battles", battles);
        }
        if let Some(seed) = self.seed {
            keys.set("seed", seed);
        }
        keys.with_policies(self.config.policies())
    }

    /// Each variant's name and own keys.
    pub(super) fn variants(&self) -> impl Iterator<Item = (&str, Settings)> {
        let plain = self.variants.is_empty().then(|| (PLAIN, Settings::default()));
        self.variants.iter().map(|(name, keys)| (name.as_str(), keys.clone())).chain(plain)
    }
}
