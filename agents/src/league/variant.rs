//! The configs that a result was played under, and the shooters that they list.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sidestep_core::config::{Settings, Spec};

use super::distinct;

/// One named config of a league.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// All its keys.
    pub config: Settings,
}

impl Variant {
    /// The shooters of its config, each once, by the names that their cells have.
    pub(super) fn shooters(&self) -> Vec<&str> {
        distinct(self.entries().map(name_of))
    }

    /// The shooters of its config as they are written there, with labels and options.
    pub(super) fn entries(&self) -> impl Iterator<Item = &str> {
        let listed = self.config.get(opponent_key(&self.config)).and_then(Value::as_array);
        listed.into_iter().flatten().filter_map(Value::as_str)
    }

    /// How the config writes the shooter whose cells have this `name`.
    pub(super) fn entry_of(&self, name: &str) -> Option<&str> {
        self.entries().find(|entry| name_of(entry) == name)
    }
}

/// The key under which a game's whole `config` lists the opponents. Results call them all shooters.
pub fn opponent_key(config: &Settings) -> &'static str {
    ["dodger", "opponent"].into_iter().find(|key| config.get(key).is_some()).unwrap_or("shooter")
}

/// What cells call the shooter that a config writes as `entry`.
pub(crate) fn name_of(entry: &str) -> &str {
    Spec::split_label(entry).0.unwrap_or(entry)
}
