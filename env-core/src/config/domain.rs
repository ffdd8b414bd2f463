//! The values that a key allows: how to read one, and how to tell a user which they are.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::canonical;
use crate::weights::Policies;

/// What is wrong with a refused value, where that takes more telling than what is allowed.
pub type Fault = Option<String>;

/// The values of type `T` that one key allows.
pub trait Domain<T: Serialize> {
    /// `value` as a `T`, if it is allowed. A player in it may name any of `policies`.
    fn read(&self, value: &Value, policies: &Policies) -> Result<T, Fault>;

    /// What is allowed, in words.
    fn allowed(&self) -> String;

    /// The inverse of [`read`](Self::read).
    fn write(&self, value: &T) -> Value {
        json!(value)
    }

    /// Adds the policies that `value` names to `policies`.
    fn collect_policies(&self, _value: &T, _policies: &mut Policies) {}
}

/// Every value of a type. The type says which those are, by implementing its [`Domain`] for this.
#[derive(Clone, Copy)]
pub struct Any;

impl Domain<bool> for Any {
    fn read(&self, value: &Value, _: &Policies) -> Result<bool, Fault> {
        let word = value.as_str().map_or_else(|| value.to_string(), |word| canonical(word, '-'));
        match word.as_str() {
            "true" | "on" | "yes" | "1" => Ok(true),
            "false" | "off" | "no" | "0" => Ok(false),
            _ => Err(None),
        }
    }

    fn allowed(&self) -> String {
        "true, false (or on, off)".into()
    }
}

/// The values of another domain, or none, which is written as `none` or as a null.
pub struct Optional<D>(pub D);

impl<T: Serialize, D: Domain<T>> Domain<Option<T>> for Optional<D> {
    fn read(&self, value: &Value, policies: &Policies) -> Result<Option<T>, Fault> {
        let is_none = value.is_null() || value.as_str().is_some_and(|word| canonical(word, '-') == "none");
        if is_none { Ok(None) } else { self.0.read(value, policies).map(Some) }
    }

    fn allowed(&self) -> String {
        format!("none, {}", self.0.allowed())
    }

    fn collect_policies(&self, value: &Option<T>, policies: &mut Policies) {
        value.iter().for_each(|value| self.0.collect_policies(value, policies));
    }
}

/// The values that pass a test, and the same in words.
pub struct Rule<T>(pub &'static str, pub fn(&T) -> bool);

impl<T: Serialize + DeserializeOwned> Domain<T> for Rule<T> {
    fn read(&self, value: &Value, _: &Policies) -> Result<T, Fault> {
        T::deserialize(value).ok().filter(self.1).ok_or(None)
    }

    fn allowed(&self) -> String {
        self.0.into()
    }
}

impl<T: Serialize + DeserializeOwned + PartialOrd + Display> Domain<T> for RangeInclusive<T> {
    fn read(&self, value: &Value, _: &Policies) -> Result<T, Fault> {
        T::deserialize(value).ok().filter(|number| self.contains(number)).ok_or(None)
    }

    fn allowed(&self) -> String {
        let kind = if json!(self.start()).is_f64() { "a number" } else { "a whole number" };
        format!("{kind} from {} to {}", self.start(), self.end())
    }
}
