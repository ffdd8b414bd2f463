//! The values that a key allows: how to read one, and how to tell a user which they are.

use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::canonical;
use crate::random::Stream;

/// The values of type `T` that one key allows.
pub trait Domain<T> {
    /// `value` as a `T`, if it is allowed.
    fn read(&self, value: &Value) -> Option<T>;
    /// What is allowed, in words.
    fn allowed(&self) -> String;

    /// As [`Described::fault`].
    fn fault(&self, _value: &Value) -> Option<String> {
        None
    }
}

/// A type that knows which values it takes.
pub trait Described: DeserializeOwned {
    /// Those values, in words.
    fn allowed() -> String;

    /// `value` as this type, if it is one.
    fn read(value: &Value) -> Option<Self> {
        Self::deserialize(value).ok()
    }

    /// What is wrong with a refused `value`, where that takes more telling than what is allowed.
    fn fault(_value: &Value) -> Option<String> {
        None
    }
}

/// Every value of a [`Described`] type.
pub struct Any;

impl<T: Described> Domain<T> for Any {
    fn read(&self, value: &Value) -> Option<T> {
        T::read(value)
    }

    fn allowed(&self) -> String {
        T::allowed()
    }

    fn fault(&self, value: &Value) -> Option<String> {
        T::fault(value)
    }
}

/// The values that pass a test, and the same in words.
pub struct Rule<T>(pub &'static str, pub fn(&T) -> bool);

impl<T: DeserializeOwned> Domain<T> for Rule<T> {
    fn read(&self, value: &Value) -> Option<T> {
        T::deserialize(value).ok().filter(self.1)
    }

    fn allowed(&self) -> String {
        self.0.into()
    }
}

macro_rules! range_domains {
    ($($kind:ty: $words:literal),+) => {$(
        impl Domain<$kind> for RangeInclusive<$kind> {
            fn read(&self, value: &Value) -> Option<$kind> {
                <$kind>::deserialize(value).ok().filter(|number| self.contains(number))
            }

            fn allowed(&self) -> String {
                format!("{} from {} to {}", $words, self.start(), self.end())
            }
        }
    )+};
}

range_domains!(u32: "a whole number", u64: "a whole number", usize: "a whole number", f64: "a number");

impl Described for bool {
    fn allowed() -> String {
        "true, false (or on, off)".into()
    }

    fn read(value: &Value) -> Option<Self> {
        let word = value.as_str().map_or_else(|| value.to_string(), |word| canonical(word, '-'));
        match word.as_str() {
            "true" | "on" | "yes" | "1" => Some(true),
            "false" | "off" | "no" | "0" => Some(false),
            _ => None,
        }
    }
}

/// `none`, or a null, stands for no value.
impl<T: Described> Described for Option<T> {
    fn allowed() -> String {
        format!("none, {}", T::allowed())
    }

    fn read(value: &Value) -> Option<Self> {
        let none = value.is_null() || value.as_str().is_some_and(|word| canonical(word, '-') == "none");
        if none { Some(None) } else { T::read(value).map(Some) }
    }
}

/// One name, or several from which each battle draws. A name that is listed twice is drawn twice as often.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choices<T>(Vec<T>);

impl<T> Choices<T> {
    /// These choices, if there are any.
    pub fn new(choices: Vec<T>) -> Option<Self> {
        (!choices.is_empty()).then_some(Self(choices))
    }

    /// Each of `names`, which must not be empty.
    pub fn every(names: &[T]) -> Self
    where
        T: Clone,
    {
        assert!(!names.is_empty());
        Self(names.to_vec())
    }

    /// All of them.
    pub fn all(&self) -> &[T] {
        &self.0
    }

    /// One of them, at random.
    pub fn draw(&self, dice: &mut Stream) -> &T {
        &self.0[dice.below(self.0.len())]
    }
}

impl<T> From<T> for Choices<T> {
    fn from(only: T) -> Self {
        Self(vec![only])
    }
}

impl<T: Described> Described for Choices<T> {
    fn allowed() -> String {
        format!("{}, or a list of them", T::allowed())
    }

    fn read(value: &Value) -> Option<Self> {
        let choices: Option<_> = match value {
            Value::Array(items) => items.iter().map(T::read).collect(),
            // Such as the text of a map.
            Value::String(text) if text.contains('\n') => T::read(value).map(|only| vec![only]),
            // A shell takes the quotes off `["linear","knn"]`.
            Value::String(list) => {
                list.trim_matches(['[', ']']).split(',').map(|name| T::read(&name.into())).collect()
            }
            _ => None,
        };
        Self::new(choices?)
    }

    fn fault(value: &Value) -> Option<String> {
        value.as_array().map_or_else(|| T::fault(value), |items| items.iter().find_map(T::fault))
    }
}
