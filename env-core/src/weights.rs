//! Policies that a config names, as opponents.
//!
//! A config is text, and a network is too large to be written into it. So it is spelt by its digest,
//! `policy:sha256=…`, and looked up among the [`Weights`] that the process holds. Whoever has the file
//! [`share`](Weights::share)s it first. Configs and games then keep it alive for as long as they need it.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::config::Spec;
use crate::random::Stream;

/// What a policy's spelling begins with. Its digest follows.
const PREFIX: &str = "policy:sha256=";
/// The hexadecimal digits of a digest.
const DIGITS: usize = 64;

static SHARED: Mutex<BTreeMap<String, Weak<Entry>>> = Mutex::new(BTreeMap::new());

/// What a game asks of a policy. `sidestep-agents`, which reads their files, implements it.
pub trait Network: Any + Send + Sync {
    /// Why it cannot aim a gun, unless it can.
    fn check_gun(&self) -> Result<(), String>;
    /// Whether it also chooses the power.
    fn chooses_power(&self) -> bool;
    /// It is asked only on every so many turns.
    fn frame_skip(&self) -> u32;
    /// How many numbers it carries from step to step.
    fn memory(&self) -> usize;
    /// Its discrete action.
    fn choose(&self, observation: &[f32], memory: &mut [f32], dice: &mut Stream) -> u32;
}

/// A policy that configs can name. It is serialised as its digest alone.
#[derive(Clone)]
pub struct Weights(Arc<Entry>);

struct Entry {
    digest: String,
    network: AssertUnwindSafe<Box<dyn Network>>,
}

impl Weights {
    /// Makes `network` known by the `digest` of its file, for as long as the result or a copy lives.
    pub fn share(digest: &str, network: impl Network) -> Self {
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        shared.retain(|_, entry| entry.strong_count() > 0);
        let entry = shared.get(digest).and_then(Weak::upgrade).unwrap_or_else(|| {
            Arc::new(Entry { digest: digest.into(), network: AssertUnwindSafe(Box::new(network)) })
        });
        shared.insert(digest.into(), Arc::downgrade(&entry));
        Self(entry)
    }

    /// The policy that `spelling` stands for, or why it cannot be had. `None` if it is no policy's.
    pub fn spelt(spelling: &Spec) -> Option<Result<Self, String>> {
        if spelling.name.ends_with(".safetensors") {
            return Some(Err("a policy's file is not opened here; its bytes must be handed over".into()));
        }
        let digest = spelling.options.get("sha256").filter(|_| spelling.name == "policy")?;
        if spelling.options.iter().count() > 1 {
            return Some(Err("a policy takes no options".into()));
        }
        Some(Self::find(&digest.as_str().unwrap_or_default().to_lowercase()))
    }

    /// The known policies that are spelt anywhere in `text`.
    pub fn within(text: &str) -> impl Iterator<Item = Self> {
        text.split(PREFIX).skip(1).filter_map(|rest| Self::find(rest.get(..DIGITS)?).ok())
    }

    /// The SHA-256 of its file, in hexadecimal.
    pub fn digest(&self) -> &str {
        &self.0.digest
    }

    /// The policy.
    pub fn network(&self) -> &dyn Network {
        &**self.0.network
    }

    fn find(digest: &str) -> Result<Self, String> {
        let shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = shared.get(digest).and_then(Weak::upgrade);
        entry.map(Self).ok_or_else(|| format!("no policy with the digest {digest:.64} has been handed over"))
    }
}

/// As a config spells it.
impl fmt::Display for Weights {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{PREFIX}{}", self.digest())
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Serialize for Weights {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.digest())
    }
}

impl<'de> Deserialize<'de> for Weights {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::find(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
