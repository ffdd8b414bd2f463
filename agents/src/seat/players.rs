//! Players as the values of config keys.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use sidestep_core::config::{Described, Spec, items};
use sidestep_core::random::{Key, Purpose};

use super::{Files, Role};
use crate::league::{label_of_name, name_of};

/// The most different players in one list. Each is made as the list is read.
const MOST: usize = 256;

/// A body, a gun or a robot.
pub trait Player: Clone + Send + Sync + 'static {
    /// Which of those.
    const ROLE: Role;
    /// The names that it takes, in words.
    fn allowed() -> String;
    /// One that has learned nothing yet, or why there is none. `name` has no label, and no path.
    fn named(name: &str) -> Result<Self, String>;
}

/// A player as a config has it.
#[derive(Clone)]
pub struct Named<T> {
    spelling: Arc<str>,
    novice: Arc<T>,
}

/// One or more, from which each battle draws. One that is listed twice is drawn twice as often.
#[derive(Clone)]
pub struct Players<T>(Vec<Named<T>>);

impl<T: Player> Named<T> {
    /// The player that `text` spells, or what is wrong with it.
    pub fn parse(text: &str) -> Result<Self, String> {
        let spelt = T::ROLE.spell(text, Files::Closed).map_err(|error| error.to_string())?;
        let (name, player) = label_of_name(&spelt);
        let novice = T::named(player).map_err(|fault| format!("in `{name:.80}`: {fault}"))?;
        let has_label = Spec::split_label(&spelt).0.is_some();
        let spelling = if has_label { format!("{name}={}", label_of_name(player).0) } else { name };
        Ok(Self { spelling: spelling.into(), novice: novice.into() })
    }

    /// With its label, options and digests.
    pub fn spelling(&self) -> &Arc<str> {
        &self.spelling
    }

    /// As it starts a battle.
    pub fn novice(&self) -> &T {
        &self.novice
    }

    /// Makes this the `seated` player, with its spelling, unless it is already in the battle of `key`.
    pub(crate) fn take_seat(&self, seated: &mut (Arc<str>, T), key: Key) {
        if key.round == 0 || seated.0 != self.spelling {
            *seated = self.seated();
        }
    }

    pub(crate) fn seated(&self) -> (Arc<str>, T) {
        (self.spelling.clone(), self.novice().clone())
    }

    fn of_value(value: &Value) -> Result<Self, Option<String>> {
        match &Players::of_value(value)?.0[..] {
            [only] => Ok(only.clone()),
            _ => Err(Some("it takes one, and no list".into())),
        }
    }
}

impl<T: Player> Players<T> {
    /// Built-in ones.
    pub(crate) fn every(names: &[&str]) -> Self {
        Self::of_value(&names.into()).expect("the names are built in")
    }

    /// All of them.
    pub fn all(&self) -> &[Named<T>] {
        &self.0
    }

    /// The one of the battle of `key`.
    pub fn draw(&self, key: Key) -> &Named<T> {
        &self.0[key.battle_stream(Purpose::Battle).below(self.0.len())]
    }

    fn of_value(value: &Value) -> Result<Self, Option<String>> {
        let items = items(value);
        let texts = items.iter().map(|item| item.as_str().ok_or(None)).collect::<Result<Vec<_>, _>>()?;
        let texts = Spec::split_list(texts, |text| Named::<T>::parse(text).is_ok());
        let mut by_text: HashMap<&str, Named<T>> = HashMap::new();
        let mut by_name: HashMap<String, Arc<str>> = HashMap::new();
        let mut players = Vec::new();
        for text in &texts {
            let named = by_text.get(text.as_str()).cloned().map_or_else(|| Named::parse(text), Ok)?;
            let name = name_of(&named.spelling);
            if by_name
                .insert(name.into(), named.spelling.clone())
                .is_some_and(|other| other != named.spelling)
            {
                return Err(Some(format!("two different players are named `{name}`")));
            }
            by_text.insert(text, named.clone());
            if by_text.len() > MOST {
                return Err(Some(format!("it has more than {MOST} different players")));
            }
            players.push(named);
        }
        if players.is_empty() { Err(None) } else { Ok(Self(players)) }
    }
}

/// What a config asks of a key's type.
macro_rules! config_value {
    ($name:ident, $field:tt, $allowed:literal) => {
        impl<T: Player> Described for $name<T> {
            fn allowed() -> String {
                format!($allowed, T::allowed())
            }

            fn read(value: &Value) -> Option<Self> {
                Self::of_value(value).ok()
            }

            fn fault(value: &Value) -> Option<String> {
                Self::of_value(value).err().flatten()
            }
        }

        impl<T> Serialize for $name<T> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.$field.serialize(serializer)
            }
        }

        impl<'de, T: Player> Deserialize<'de> for $name<T> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let read = Self::of_value(&Value::deserialize(deserializer)?);
                read.map_err(|fault| serde::de::Error::custom(fault.unwrap_or_else(Self::allowed)))
            }
        }

        impl<T> PartialEq for $name<T> {
            fn eq(&self, other: &Self) -> bool {
                self.$field == other.$field
            }
        }

        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.$field.fmt(formatter)
            }
        }
    };
}

config_value!(Named, spelling, "{}");
config_value!(Players, 0, "{}; or a list of them");
