//! Everything that a user can set in the arena.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::aim::NamedAim;
use super::planner::Limits;
use super::scale::{SECOND, TOP_SPEED};
use super::world::MAX_HUNTERS;
use super::{Aim, Arms, Arsenal, Map, MapName, RewardKind, SPEED, TURNS_PER_SECOND};
use crate::Schedule;
use crate::config::{Any, ConfigError, Domain, Fault, List, ListOf};
use crate::weights::Policies;

crate::config! {
    /// The arena's config.
    pub struct ArenaConfig {
        /// How the hunters aim, or a list from which each battle draws one way.
        shooter: List<NamedAim> = List::of([Aim::Direct, Aim::Leading, Aim::Anticipating, Aim::Herder].map(NamedAim::from)), in Any;
        /// The map, or a list from which each battle draws one.
        map: List<MapChoice> = MapChoice::shipped(), in ListOf(Any);
        /// How many hunters there are.
        hunters: usize = 1, in 0..=MAX_HUNTERS;
        /// The weapons that there are.
        weapons: Arsenal = Arsenal::default(), in Any;
        /// Which of them the hunters fire.
        weapon: Arms = Arms::All, in Any;
        /// The units that everyone runs in a second.
        running_speed: f64 = SPEED * SECOND, in 50.0..=TOP_SPEED * SECOND;
        /// The health that everyone starts with.
        health: f64 = 200.0, in 1.0..=1_000_000.0;
        /// The share by which the hunters' planner raises its heuristic at most.
        blur: f64 = Limits::default().blur, in 0.0..=Limits::MAX_BLUR;
        /// The iterations after which a search is cut off, or 0 for no cap.
        max_iterations: u64 = Limits::default().max_iterations, in 0..=u64::MAX;
        /// The expansions after which a search is cut off, or 0 for no cap.
        max_expansions: u64 = Limits::default().max_expansions, in 0..=u64::MAX;
        /// What a policy is paid for.
        reward: RewardKind = RewardKind::Progress, in Any;
        ..schedule: Schedule = Schedule { rounds: 5, max_turns: 60 * TURNS_PER_SECOND, ..Schedule::default() };
    } checked by Self::check_weapons
}

impl ArenaConfig {
    fn check_weapons(&self) -> Result<(), ConfigError> {
        self.weapons.check(&self.weapon)
    }

    /// The most missiles that can be in flight at once.
    pub(super) fn most_in_flight(&self) -> usize {
        self.hunters.min(MAX_HUNTERS) * self.weapons.most_in_flight(&self.weapon)
    }

    /// How the hunters plan.
    pub fn limits(&self) -> Limits {
        Limits { blur: self.blur, max_iterations: self.max_iterations, max_expansions: self.max_expansions }
    }
}

/// A map as a config holds it: by name, or as its text. Never by a path, which another machine lacks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum MapChoice {
    /// A shipped map, or the generator.
    Named(MapName),
    /// A user's own.
    Own(Map),
}

impl MapChoice {
    /// The map, unless each battle generates its own.
    pub fn fixed(&self) -> Option<&Map> {
        match self {
            Self::Named(name) => name.shipped(),
            Self::Own(map) => Some(map),
        }
    }

    fn shipped() -> List<Self> {
        List::of([MapName::Open, MapName::Pillars, MapName::Rooms, MapName::Ledges].map(Self::Named))
    }
}

impl Domain<MapChoice> for Any {
    /// Reads a name, a text, or a table of the `text` and the name of the `file` that it came from.
    fn read(&self, value: &Value, _: &Policies) -> Result<MapChoice, Fault> {
        let text = value.get("text").unwrap_or(value).as_str().ok_or(None)?;
        let map = text
            .parse()
            .map(MapChoice::Named)
            .or_else(|_| Map::try_from(text.to_owned()).map(MapChoice::Own));
        map.map_err(|error| {
            Some(value["file"].as_str().map_or(error.to_string(), |file| format!("{file:.4096}: {error}")))
        })
    }

    fn allowed(&self) -> String {
        format!("{}, or a map: its text, or its path except on the wire", MapName::NAMES.join(", "))
    }
}
