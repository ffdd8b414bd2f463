//! Keys and values as users type them, before any config has checked them.

use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{ConfigError, canonical};
use crate::weights::Policies;

/// Keys and their values, in the order given. Keys ignore letter case, and `3.0` is `3`.
///
/// Settings also carry the policies that their players name by digests. Those are neither compared nor serialised.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Map<String, Value>")]
pub struct Settings {
    keys: Map<String, Value>,
    policies: Policies,
}

impl Settings {
    /// The keys of a TOML file.
    pub fn from_toml(text: &str) -> Result<Self, ConfigError> {
        let table: toml::Table = text.parse().map_err(|error| ConfigError::Toml(format!("{error}")))?;
        from_toml_table(table).try_into()
    }

    /// Sets `key`, in place of any value that it had.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.keys.insert(canonical(key, '_'), whole_numbers(value.into()));
    }

    /// These settings, with `key` set.
    pub fn and(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.set(key, value);
        self
    }

    /// Lays `later` over these.
    pub fn extend(&mut self, later: &Self) {
        self.keys.extend(later.keys.clone());
        self.policies.merge(&later.policies);
    }

    /// These settings, whose players may now name `policies` too.
    pub fn with_policies(mut self, policies: &Policies) -> Self {
        self.policies.merge(policies);
        self
    }

    /// The policies that their players may name.
    pub fn policies(&self) -> &Policies {
        &self.policies
    }

    /// The value of `key`, if it is set.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.keys.get(key)
    }

    /// Takes `key` out.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.keys.shift_remove(key)
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.keys.iter().map(|(key, value)| (key.as_str(), value))
    }
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        self.keys == other.keys
    }
}

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.keys.serialize(serializer)
    }
}

impl TryFrom<Map<String, Value>> for Settings {
    type Error = ConfigError;

    fn try_from(table: Map<String, Value>) -> Result<Self, ConfigError> {
        let mut settings = Self::default();
        for (key, value) in table {
            if settings.get(&canonical(&key, '_')).is_some() {
                return Err(ConfigError::Twice { key });
            }
            settings.set(&key, value);
        }
        Ok(settings)
    }
}

/// One `KEY=VALUE`. The value is TOML, and whatever is not is a string.
impl FromStr for Settings {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        let (key, value) =
            text.split_once('=').ok_or_else(|| ConfigError::NotAnAssignment { text: text.into() })?;
        let value = value.trim();
        // JSON also reads what TOML cannot: whole numbers of 64 bits.
        let typed = serde_json::from_str(value).ok().or_else(|| value.parse().ok().map(from_toml));
        Ok(Self::default().and(key, typed.unwrap_or_else(|| value.into())))
    }
}

fn from_toml_table(table: toml::Table) -> Map<String, Value> {
    table.into_iter().map(|(key, value)| (key, from_toml(value))).collect()
}

fn from_toml(value: toml::Value) -> Value {
    match value {
        // JSON has no NaN. As a word it is still refused, and by its name.
        toml::Value::Float(number) if !number.is_finite() => number.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(from_toml).collect(),
        toml::Value::Table(table) => from_toml_table(table).into(),
        plain => serde_json::json!(plain),
    }
}

/// Turns `3.0` into `3`, which a key of either type reads, and reads from a word what TOML cannot hold.
fn whole_numbers(value: Value) -> Value {
    const EXACT: f64 = (1u64 << 53) as f64;
    match value {
        Value::Array(items) => items.into_iter().map(whole_numbers).collect(),
        Value::Number(ref number) => match number.as_f64() {
            Some(float) if float.fract() == 0.0 && float.abs() < EXACT => (float as i64).into(),
            _ => value,
        },
        Value::String(ref word) => match word.parse::<u64>() {
            Ok(number) if i64::try_from(number).is_err() => number.into(),
            _ => value,
        },
        other => other,
    }
}
