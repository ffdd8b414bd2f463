//! The values that a key allows: how to read one, and how to tell a user which they are.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::canonical;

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

impl Described for u64 {
    fn allowed() -> String {
        format!("a whole number from 0 to {}", Self::MAX)
    }
}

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

    fn fault(value: &Value) -> Option<String> {
        T::fault(value)
    }
}
