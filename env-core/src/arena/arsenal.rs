//! The config's `weapons`, and which of them a hunter fires.

use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{Weapon, WeaponName};
use crate::config::{Any, Config, ConfigError, Domain, Fault, Settings};
use crate::weights::Policies;

/// The most missiles that a config may let one hunter have in flight. A turn's cost grows with them.
pub(super) const MOST_IN_FLIGHT: usize = 256;
const MOST_WEAPONS: usize = 16;

/// The values of the config's `weapon`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "WeaponName", into = "WeaponName")]
pub enum Arms {
    /// Every weapon that is listed.
    #[default]
    All,
    /// The weapon of this name.
    Only(WeaponName),
}

impl From<WeaponName> for Arms {
    fn from(name: WeaponName) -> Self {
        if matches!(name.as_str(), "both" | "all") { Self::All } else { Self::Only(name) }
    }
}

impl From<Arms> for WeaponName {
    fn from(arms: Arms) -> Self {
        if let Arms::Only(name) = arms { name } else { Self::of("both") }
    }
}

impl Domain<Arms> for Any {
    fn read(&self, value: &Value, policies: &Policies) -> Result<Arms, Fault> {
        Domain::<WeaponName>::read(self, value, policies).map(Arms::from)
    }

    fn allowed(&self) -> String {
        "both (or all), or the name of one of `weapons`".into()
    }
}

/// One or more weapons of different names. Clones share them.
#[derive(Clone, Debug, PartialEq)]
pub struct Arsenal(Arc<[Weapon]>);

impl Default for Arsenal {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Arsenal> =
            LazyLock::new(|| Arsenal([Weapon::rocket(), Weapon::plasma()].into()));
        BUILT_IN.clone()
    }
}

impl Deref for Arsenal {
    type Target = [Weapon];

    fn deref(&self) -> &[Weapon] {
        &self.0
    }
}

impl Arsenal {
    /// The weapons that `arms` selects.
    #[inline]
    fn selected(&self, arms: &Arms) -> impl Iterator<Item = &Weapon> {
        self.iter().filter(move |weapon| match arms {
            Arms::All => true,
            Arms::Only(name) => weapon.name == *name,
        })
    }

    /// Whether any of those reaches a target at `distance`.
    #[inline]
    pub(super) fn reaches(&self, arms: &Arms, distance: f64) -> bool {
        self.selected(arms).any(|weapon| distance <= weapon.range)
    }

    /// Of those that do, the first with the shortest range. One for which the target is too near comes last.
    pub(super) fn choose(&self, arms: &Arms, distance: f64) -> Option<&Weapon> {
        let rank = |weapon: &Weapon| (distance < weapon.min_range, weapon.range);
        let reaching = self.selected(arms).filter(|weapon| distance <= weapon.range);
        reaching.reduce(|a, b| if rank(b) < rank(a) { b } else { a })
    }

    /// Whether `ammunition` is too little for the costliest weapon, selected or not.
    #[inline]
    pub(super) fn is_low(&self, ammunition: u32) -> bool {
        self.iter().any(|weapon| ammunition < weapon.cost)
    }

    /// The most missiles that one hunter can have in flight.
    pub(super) fn most_in_flight(&self, arms: &Arms) -> usize {
        self.selected(arms).map(Weapon::most_in_flight).sum()
    }

    /// Refuses `arms` that select nothing, or too many missiles.
    pub(super) fn check(&self, arms: &Arms) -> Result<(), ConfigError> {
        let refusal =
            |key: &str, value, allowed| Err(ConfigError::BadValue { key: key.into(), value, allowed });
        match self.most_in_flight(arms) {
            0 => {
                let names: Vec<_> = self.iter().map(|weapon| weapon.name.as_str()).collect();
                let name = format!("\"{}\"", WeaponName::from(*arms));
                refusal("weapon", name, format!("both (or all), {}", names.join(", ")))
            }
            1..=MOST_IN_FLIGHT => Ok(()),
            count => refusal(
                "weapons",
                format!("such that a hunter could have {count} missiles in flight"),
                format!(
                    "up to {MOST_IN_FLIGHT}; lower `missiles`, `rate`, `range` or `lifetime`, or raise `speed`"
                ),
            ),
        }
    }

    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// The weapon of one table of a config.
fn read_weapon(table: &Value) -> Result<Weapon, String> {
    let keys = table.as_object().ok_or("it is not a table")?;
    let settings = Settings::try_from(keys.clone()).map_err(|error| error.to_string())?;
    let over = |defaults: &Weapon| defaults.with(&settings).map_err(|error| error.to_string());
    let weapon = over(&Weapon::default())?;
    if settings.get("name").is_none() {
        return Err("it has no `name`".into());
    }
    if Arms::from(weapon.name) == Arms::All {
        return Err(format!("the name `{}` is kept for selecting every weapon", weapon.name));
    }
    Arsenal::default().iter().find(|built_in| built_in.name == weapon.name).map_or(Ok(weapon), over)
}

impl Domain<Arsenal> for Any {
    /// One table counts as a list of one.
    fn read(&self, value: &Value, _: &Policies) -> Result<Arsenal, Fault> {
        let tables = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        if !(1..=MOST_WEAPONS).contains(&tables.len()) {
            return Err(Some(format!("it has {} weapons", tables.len())));
        }
        let mut weapons: Vec<Weapon> = Vec::new();
        for (number, table) in (1..).zip(tables) {
            let weapon = read_weapon(table).map_err(|fault| format!("weapon {number}: {fault}"))?;
            if weapons.iter().any(|earlier| earlier.name == weapon.name) {
                return Err(Some(format!("two weapons are named `{}`", weapon.name)));
            }
            weapons.push(weapon);
        }
        Ok(Arsenal(weapons.into()))
    }

    fn allowed(&self) -> String {
        format!("a list of 1 to {MOST_WEAPONS} tables, such as [{{name = \"shotgun\", missiles = 7}}]")
    }
}

impl Serialize for Arsenal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Config::settings))
    }
}

impl<'de> Deserialize<'de> for Arsenal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = Any.read(&Value::deserialize(deserializer)?, &Policies::default());
        read.map_err(|fault| serde::de::Error::custom(fault.unwrap_or_default()))
    }
}
