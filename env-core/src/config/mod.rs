//! Configs: typed, with every key checked in one place, whoever fills them.
//!
//! TOML files, `--set`, the wire and Python keywords all become [`Settings`], and
//! [`Config::with`] lays those over a config or says which key is wrong and what it allows.

mod domain;
mod list;
mod names;
mod players;
mod settings;
mod spec;

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use domain::{Any, Domain, Fault, Optional, Rule};
pub use list::{List, ListOf, OneOrMore, items};
pub use names::{UnknownName, canonical};
pub use players::NamedPlayer;
pub(crate) use players::check_names;
pub use settings::Settings;
pub use spec::{Spec, fault_in};

use crate::weights::Policies;

/// A set of keys with defaults. Declare one with [`config!`](crate::config!).
pub trait Config:
    Clone + Debug + Default + PartialEq + Send + Sync + Serialize + DeserializeOwned + 'static
{
    /// Every key, in the order declared.
    fn keys() -> Vec<KeyInfo>;

    /// Sets one key, whose name is in [`canonical`] form, unless it does not allow `value`. `None` if there is no such key.
    #[doc(hidden)]
    fn assign(&mut self, key: &str, value: &Value, policies: &Policies) -> Option<Result<(), Fault>>;

    /// The policies that its players name.
    fn policies(&self) -> Policies;

    /// Refuses values that are each allowed, but not together.
    #[doc(hidden)]
    fn check_together(&self) -> Result<(), ConfigError> {
        Ok(())
    }

    /// This config, with `settings` laid over it. A player may name a policy of either.
    fn with(&self, settings: &Settings) -> Result<Self, ConfigError> {
        let mut policies = self.policies();
        policies.merge(settings.policies());
        let mut config = self.clone();
        for (key, value) in settings.iter() {
            let refusal = |fault| ConfigError::refusal(key, value, fault, &Self::keys());
            config.assign(key, value, &policies).unwrap_or(Err(None)).map_err(refusal)?;
        }
        config.check_together().map(|()| config)
    }

    /// The defaults, with `settings` laid over them.
    fn from_settings(settings: &Settings) -> Result<Self, ConfigError> {
        Self::default().with(settings)
    }

    /// Every key of this config, as the settings that would make it again.
    fn settings(&self) -> Settings {
        let keys = serde_json::to_value(self).and_then(serde_json::from_value::<Settings>);
        keys.expect("a config is a table of plain values").with_policies(&self.policies())
    }
}

/// The config of something that has no keys.
impl Config for () {
    fn keys() -> Vec<KeyInfo> {
        Vec::new()
    }

    fn assign(&mut self, _: &str, _: &Value, _: &Policies) -> Option<Result<(), Fault>> {
        None
    }

    fn policies(&self) -> Policies {
        Policies::default()
    }

    fn settings(&self) -> Settings {
        Settings::default()
    }
}

/// One key of a config, as `sidestep list` shows it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct KeyInfo {
    /// Its name.
    pub name: &'static str,
    /// What it does.
    pub about: String,
    /// Its value unless set.
    pub default: Value,
    /// The values that it takes, in words.
    pub allowed: String,
}

/// The keys of a config that is part of another, which gives it these `defaults`.
#[doc(hidden)]
pub fn keys_under<C: Config>(defaults: &C) -> impl Iterator<Item = KeyInfo> {
    C::keys().into_iter().zip(values_of(defaults)).map(|(key, (_, default))| KeyInfo { default, ..key })
}

/// Each key of such a config with its value, in the order declared.
#[doc(hidden)]
pub fn values_of(config: &impl Config) -> serde_json::Map<String, Value> {
    if let Value::Object(values) = serde_json::json!(config) { values } else { Default::default() }
}

/// Why settings were refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum ConfigError {
    #[error("unknown key `{key}` (set to {value}); allowed: {allowed}")]
    UnknownKey { key: String, value: String, allowed: String },
    #[error("`{key}` cannot be {value}; allowed: {allowed}")]
    BadValue { key: String, value: String, allowed: String },
    #[error("`{key}` is given twice")]
    Twice { key: String },
    #[error("`{text}` is not of the form KEY=VALUE")]
    NotAnAssignment { text: String },
    #[error("{0}")]
    Toml(String),
}

impl ConfigError {
    fn refusal(key: &str, value: &Value, fault: Fault, keys: &[KeyInfo]) -> Self {
        let known = keys.iter().find(|known| known.name == key);
        let (key, start) = (shorten(key), shorten(&value.to_string()));
        let value = match fault {
            // The start of a long list would show an item that may not be at fault.
            Some(fault) if value.is_array() && start.ends_with('…') => format!("this list ({fault})"),
            Some(fault) => format!("{start} ({fault})"),
            None => start,
        };
        match known {
            Some(known) => Self::BadValue { key, value, allowed: known.allowed.clone() },
            None => {
                let names: Vec<_> = keys.iter().map(|known| known.name).collect();
                let allowed = if names.is_empty() { "no keys".into() } else { names.join(", ") };
                Self::UnknownKey { key, value, allowed }
            }
        }
    }
}

/// The start of `text`, for a message. A value can be a whole map, or garbage of any length.
fn shorten(text: &str) -> String {
    const SHOWN: usize = 80;
    match text.char_indices().nth(SHOWN) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// Declares a struct that implements [`Config`](crate::config::Config). Each key has a doc
/// comment, a type, a default and a [`Domain`](crate::config::Domain). It is read from any serde
/// format through the same checks, and keys that are missing there take their defaults.
///
/// After the keys, `..FIELD: CONFIG = DEFAULT;` takes in all the keys of another config, which that field then holds.
/// After the struct, `checked by FUNCTION` names a test of the keys together.
///
/// ```
/// use sidestep_core::config::{Any, Config};
///
/// sidestep_core::config! {
///     /// How to weave.
///     pub struct Weave {
///         /// Turns between reversals.
///         period: u32 = 20, in 1..=100;
///         /// Whether to stop in between.
///         pause: bool = false, in Any;
///     }
/// }
/// let weave = Weave::from_settings(&"Period=30.0".parse()?)?;
/// assert_eq!(weave, Weave { period: 30, pause: false });
///
/// let error = weave.with(&"period=0".parse()?).unwrap_err();
/// assert_eq!(error.to_string(), "`period` cannot be 0; allowed: a whole number from 1 to 100");
/// # Ok::<(), sidestep_core::config::ConfigError>(())
/// ```
#[macro_export]
macro_rules! config {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[doc = $doc:literal])+ $key:ident: $kind:ty = $default:expr, in $domain:expr;)+
        $(..$group:ident: $group_kind:ty = $group_default:expr;)*
    } $(checked by $check:path)?) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $vis struct $name {
            $($(#[doc = $doc])+ pub $key: $kind,)+
            $(
                #[doc = concat!("The keys of [`", stringify!($group_kind), "`].")]
                pub $group: $group_kind,
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)+ $($group: $group_default,)* }
            }
        }

        impl $crate::config::Config for $name {
            fn keys() -> Vec<$crate::config::KeyInfo> {
                let defaults = Self::default();
                let own = [$($crate::config::KeyInfo {
                    name: stringify!($key),
                    about: concat!($($doc),+).trim().into(),
                    default: $crate::config::Domain::<$kind>::write(&$domain, &defaults.$key),
                    allowed: $crate::config::Domain::<$kind>::allowed(&$domain),
                }),+];
                own.into_iter()$(.chain($crate::config::keys_under(&defaults.$group)))*.collect()
            }

            fn assign(
                &mut self,
                key: &str,
                value: &$crate::serde_json::Value,
                policies: &$crate::weights::Policies,
            ) -> Option<Result<(), $crate::config::Fault>> {
                match key {
                    $(stringify!($key) => {
                        let read = $crate::config::Domain::<$kind>::read(&$domain, value, policies);
                        Some(read.map(|read| self.$key = read))
                    })+
                    _ => None$(.or_else(|| $crate::config::Config::assign(&mut self.$group, key, value, policies)))*,
                }
            }

            fn policies(&self) -> $crate::weights::Policies {
                let mut policies = $crate::weights::Policies::default();
                $($crate::config::Domain::<$kind>::collect_policies(&$domain, &self.$key, &mut policies);)+
                $(policies.extend($crate::config::Config::policies(&self.$group).iter());)*
                policies
            }

            $(fn check_together(&self) -> Result<(), $crate::config::ConfigError> {
                $check(self)
            })?
        }

        impl $crate::serde::Serialize for $name {
            fn serialize<S: $crate::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let keys = [$((stringify!($key).to_owned(), $crate::config::Domain::<$kind>::write(&$domain, &self.$key))),+];
                let keys = keys.into_iter()$(.chain($crate::config::values_of(&self.$group)))*;
                serializer.collect_map(keys.collect::<Vec<_>>())
            }
        }

        impl<'de> $crate::serde::Deserialize<'de> for $name {
            fn deserialize<D: $crate::serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let settings = $crate::serde::Deserialize::deserialize(deserializer)?;
                $crate::config::Config::from_settings(&settings).map_err($crate::serde::de::Error::custom)
            }
        }
    };
}
