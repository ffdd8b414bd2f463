//! Keys that take a list, from which each battle draws.

use std::ops::Deref;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Domain, Fault, shorten};
use crate::random::Stream;
use crate::weights::Policies;

/// A list that is never empty. An item that is listed twice is drawn twice as often.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct List<T>(Vec<T>);

impl<T> List<T> {
    /// A list of `items`, if there are any.
    pub fn new(items: Vec<T>) -> Option<Self> {
        (!items.is_empty()).then_some(Self(items))
    }

    /// A list of `items`, of which there must be one at least.
    pub fn of<const N: usize>(items: [T; N]) -> Self {
        const { assert!(N > 0) };
        Self(items.into())
    }

    /// One of them, at random.
    pub fn draw(&self, rng: &mut Stream) -> &T {
        &self.0[rng.below(self.0.len())]
    }
}

impl<T> From<T> for List<T> {
    fn from(only: T) -> Self {
        Self(vec![only])
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

/// One value of another domain, or a list of them. A list of one is written as that one.
pub struct OneOrMore<D>(pub D);

impl<T: Serialize, D: Domain<T>> Domain<List<T>> for OneOrMore<D> {
    fn read(&self, value: &Value, policies: &Policies) -> Result<List<T>, Fault> {
        if let Ok(only) = self.0.read(value, policies) {
            return Ok(only.into());
        }
        let items = items(value);
        let read = |(index, item): (usize, &Value)| {
            self.0.read(item, policies).map_err(|fault| match fault {
                Some(fault) if items.len() > 1 => Some(format!("item {index}: {fault}")),
                // The numbers of one field are no list of fields.
                None if items.len() > 1 && !item.is_number() => Some(not_allowed(item)),
                fault => fault,
            })
        };
        List::new(items.iter().enumerate().map(read).collect::<Result<_, _>>()?).ok_or(None)
    }

    fn allowed(&self) -> String {
        format!("{}, or a list of them", self.0.allowed())
    }

    fn write(&self, list: &List<T>) -> Value {
        if let [only] = &list[..] { json!(only) } else { json!(list) }
    }
}

/// The same, but always written as a list.
pub struct ListOf<D>(pub D);

impl<T: Serialize, D: Domain<T> + Copy> Domain<List<T>> for ListOf<D> {
    fn read(&self, value: &Value, policies: &Policies) -> Result<List<T>, Fault> {
        OneOrMore(self.0).read(value, policies)
    }

    fn allowed(&self) -> String {
        Domain::<List<T>>::allowed(&OneOrMore(self.0))
    }
}

/// The items of a list, which may be a text with commas. Anything else is a list of one.
pub fn items(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.clone(),
        // Not if it has several lines, as the text of a map does. A shell takes the quotes off
        // `["linear","knn"]`.
        Value::String(list) if !list.contains(['\n', '\r']) => {
            list.trim_matches(['[', ']']).split(',').map(Value::from).collect()
        }
        other => vec![other.clone()],
    }
}

/// The fault of a list that holds the wrong `item`.
pub(super) fn not_allowed(item: &Value) -> String {
    format!("{} is not allowed", shorten(&item.to_string()))
}
