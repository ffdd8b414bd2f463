//! Keys that take a list, from which each battle draws.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{ConfigError, Described, Domain, Settings, Spec};
use crate::random::Stream;
use crate::weights::Weights;

/// One name, or several from which each battle draws. A name that is listed twice is drawn twice as often.
#[derive(Clone, Debug, PartialEq)]
pub struct Choices<T> {
    names: Vec<T>,
    /// One for each name.
    details: Vec<Option<Arc<Detail>>>,
}

/// What a choice has beside its name.
#[derive(Debug)]
pub(crate) struct Detail {
    /// With its label and its options.
    pub spelling: Spec,
    /// What no text can say: how to make a player that a user wrote, or a policy's [`Weights`].
    pub maker: Option<AssertUnwindSafe<Box<dyn Any + Send + Sync>>>,
}

impl Detail {
    /// None for a plain name.
    pub fn of(spelling: Spec) -> Option<Arc<Self>> {
        let weights = Weights::spelt(&spelling).and_then(Result::ok);
        let maker = weights.map(|weights| AssertUnwindSafe(Box::new(weights) as _));
        (!spelling.is_plain()).then(|| Arc::new(Self { spelling, maker }))
    }
}

impl PartialEq for Detail {
    fn eq(&self, other: &Self) -> bool {
        self.spelling == other.spelling
    }
}

impl<T> Choices<T> {
    /// These choices, if there are any.
    pub fn new(choices: Vec<T>) -> Option<Self> {
        Self::detailed(choices.into_iter().map(|name| (name, None)))
    }

    pub(crate) fn detailed(choices: impl IntoIterator<Item = (T, Option<Arc<Detail>>)>) -> Option<Self> {
        let (names, details): (Vec<_>, _) = choices.into_iter().unzip();
        (!names.is_empty()).then_some(Self { names, details })
    }

    /// Each of `names`, which must not be empty.
    pub fn every(names: &[T]) -> Self
    where
        T: Clone,
    {
        Self::new(names.to_vec()).expect("there is a name")
    }

    /// All of them.
    pub fn all(&self) -> &[T] {
        &self.names
    }

    /// One of them, at random.
    pub fn draw(&self, dice: &mut Stream) -> &T {
        &self.names[dice.below(self.names.len())]
    }

    /// The one whose place is drawn `below` their count. That is not asked if there is only one.
    pub(crate) fn draw_detailed(&self, below: impl FnOnce(usize) -> usize) -> (&T, Option<&Arc<Detail>>) {
        let drawn = if self.names.len() == 1 { 0 } else { below(self.names.len()) };
        (&self.names[drawn], self.details[drawn].as_ref())
    }
}

impl<T> From<T> for Choices<T> {
    fn from(only: T) -> Self {
        Self { names: vec![only], details: vec![None] }
    }
}

impl<T: Serialize> Serialize for Choices<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Written<'a, T> {
            Name(&'a T),
            Spelt(String),
        }
        serializer.collect_seq(self.names.iter().zip(&self.details).map(|(name, detail)| match detail {
            Some(detail) => Written::Spelt(detail.spelling.to_string()),
            None => Written::Name(name),
        }))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Choices<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Vec::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("the list is empty"))
    }
}

impl<T: Described> Described for Choices<T> {
    fn allowed() -> String {
        format!("{}, or a list of them", T::allowed())
    }

    fn read(value: &Value) -> Option<Self> {
        Self::new(items(value).iter().map(T::read).collect::<Option<_>>()?)
    }

    fn fault(value: &Value) -> Option<String> {
        let items = items(value);
        let (index, wrong) = items.iter().enumerate().find(|(_, item)| T::read(item).is_none())?;
        let placed = |fault| if items.len() > 1 { format!("item {index}: {fault}") } else { fault };
        T::fault(wrong).map(placed).or_else(|| culprit(&items, wrong))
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

/// Points at the `wrong` one among several `items`.
fn culprit(items: &[Value], wrong: &Value) -> Option<String> {
    (items.len() > 1).then(|| format!("{} is not allowed", super::shorten(&wrong.to_string())))
}

/// A list of shooters, each of which may have a label, and any options that this function accepts. The
/// second field stands for a gun's policy, if one can be listed.
pub struct Shooters<T>(pub fn(T, &Settings) -> Result<(), ConfigError>, pub Option<T>);

impl<T: Described + Copy> Shooters<T> {
    /// The shooter that `text` spells, or what is wrong with it.
    pub(crate) fn one(&self, text: &str) -> Result<(T, Spec), String> {
        let shown = super::shorten(text.trim());
        let spelling: Spec = text.parse().map_err(|error| format!("in `{shown}`: {error}"))?;
        if let Some((name, weights)) = self.1.zip(Weights::spelt(&spelling)) {
            let checked = weights.and_then(|weights| weights.network().check_gun());
            checked.map_err(|fault| format!("in `{}`: {fault}", super::shorten(&spelling.shown())))?;
            return Ok((name, spelling));
        }
        let name = T::read(&spelling.name.as_str().into())
            .ok_or_else(|| format!("there is no shooter `{}`", super::shorten(&spelling.name)))?;
        self.0(name, &spelling.options).map_err(|error| format!("in `{shown}`: {error}"))?;
        Ok((name, spelling))
    }

    fn all(&self, value: &Value) -> Result<Choices<T>, Option<String>> {
        let items = items(value);
        let texts = items.iter().map(|item| item.as_str().ok_or_else(|| culprit(&items, item)));
        let texts = Spec::split_list(texts.collect::<Result<Vec<_>, _>>()?, |text| self.one(text).is_ok());
        let shooters = texts.iter().map(|text| self.one(text)).collect::<Result<Vec<_>, _>>()?;
        check_labels(shooters.iter().map(|(_, spelling)| spelling))?;
        Choices::detailed(shooters.into_iter().map(|(name, spelling)| (name, Detail::of(spelling))))
            .ok_or(None)
    }
}

/// Refuses two different shooters that results would show under one name.
pub(crate) fn check_labels<'a>(spellings: impl IntoIterator<Item = &'a Spec>) -> Result<(), String> {
    let mut known = std::collections::HashMap::new();
    for spelling in spellings {
        if known.insert(spelling.shown(), spelling).is_some_and(|earlier| earlier != spelling) {
            return Err(format!("two different shooters are named `{}`", spelling.shown()));
        }
    }
    Ok(())
}

impl<T: Described + Copy> Domain<Choices<T>> for Shooters<T> {
    fn read(&self, value: &Value) -> Option<Choices<T>> {
        self.all(value).ok()
    }

    fn allowed(&self) -> String {
        let policies = if self.1.is_some() { "; also learned, or the path of a gun's policy" } else { "" };
        Choices::<T>::allowed() + policies
    }

    fn fault(&self, value: &Value) -> Option<String> {
        self.all(value).err().flatten()
    }
}

/// The domain of a key that takes one value of another domain, or a list of them. It gives the first
/// value, and the rest.
#[doc(hidden)]
pub struct OneOrMore<D>(pub D);

impl<T, D: Domain<T>> Domain<(T, Vec<T>)> for OneOrMore<D> {
    fn read(&self, value: &Value) -> Option<(T, Vec<T>)> {
        if let Some(only) = self.0.read(value) {
            return Some((only, Vec::new()));
        }
        let items = items(value);
        let mut values = items.iter().map(|item| self.0.read(item));
        Some((values.next()??, values.collect::<Option<_>>()?))
    }

    fn allowed(&self) -> String {
        format!("{}, or a list of them", self.0.allowed())
    }

    fn fault(&self, value: &Value) -> Option<String> {
        let items = items(value);
        // The numbers of one field are no list of fields.
        let wrong = items.iter().find(|item| !item.is_number() && self.0.read(item).is_none())?;
        culprit(&items, wrong)
    }
}

/// What such a key is written as.
#[doc(hidden)]
pub fn one_or_more<T: Serialize>(first: &T, rest: &[T]) -> Value {
    if rest.is_empty() {
        serde_json::json!(first)
    } else {
        serde_json::json!([first].into_iter().chain(rest).collect::<Vec<_>>())
    }
}
