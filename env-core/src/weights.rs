//! Policies that a config names as opponents.
//!
//! A config is text, and a network is too large to be written into it. So a config names a policy by the digest of
//! its file, `policy:sha256=…`, and the [`Policies`] themselves travel beside the text:
//! [`Settings`](crate::config::Settings) carry them to the config, whose players then hold their own [`Weights`].

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Action;
use crate::duel::GunsightKind;
use crate::random::Stream;

/// What precedes the digest in a policy's spec.
const PREFIX: &str = "policy:sha256=";
/// The hexadecimal digits of a digest.
const DIGITS: usize = 64;

/// What a game asks of a policy. `sidestep-agents`, which reads their files, implements it.
pub trait Inference: Send + Sync {
    /// The bytes of its file.
    fn file(&self) -> &[u8];
    /// Why it cannot aim a gun, unless it can.
    fn check_gun(&self) -> Result<(), String>;
    /// What it aims by, if it aims.
    fn gunsight(&self) -> GunsightKind;
    /// The floats of its observation.
    fn inputs(&self) -> usize;
    /// How many numbers its network gives.
    fn outputs(&self) -> usize;
    /// It is asked only on every so many turns.
    fn frame_skip(&self) -> u32;
    /// How many numbers it carries from step to step.
    fn memory(&self) -> usize;
    /// Its action for `observation`. This also updates `memory`.
    fn act(&self, observation: &[f32], memory: &mut [f32], rng: &mut Stream) -> Action;
    /// The chance that it would pick each choice of the first part of that action, which must be discrete.
    fn chances(&self, observation: &[f32], memory: &[f32]) -> Vec<f32>;
}

/// A policy that configs can name, which is cheap to copy. It is serialised as its digest alone.
#[derive(Clone)]
pub struct Weights {
    digest: Arc<str>,
    network: Arc<dyn Inference>,
}

impl Weights {
    /// `network`, under the `digest` of its file.
    pub fn new(digest: &str, network: impl Inference + 'static) -> Self {
        Self { digest: digest.into(), network: Arc::new(network) }
    }

    /// The SHA-256 of its file, in hexadecimal.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// The policy.
    pub fn network(&self) -> &dyn Inference {
        &*self.network
    }

    /// Whether it can take the place of `other` in the middle of a battle.
    pub fn is_like(&self, other: &Self) -> bool {
        let shape = |of: &dyn Inference| (of.inputs(), of.outputs(), of.frame_skip(), of.memory());
        shape(self.network()) == shape(other.network())
    }
}

/// Writes its spec.
impl fmt::Display for Weights {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{PREFIX}{}", self.digest)
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Serialize for Weights {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.digest)
    }
}

/// This works only within [`Policies::lend`].
impl<'de> Deserialize<'de> for Weights {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let digest = String::deserialize(deserializer)?;
        LENT.with_borrow(|policies| policies.find(&digest)).map_err(serde::de::Error::custom)
    }
}

/// A set of policies, by their digests, and of guns that are outside, by their labels.
#[derive(Clone, Debug, Default)]
pub struct Policies {
    weights: BTreeMap<Arc<str>, Weights>,
    outside_guns: BTreeSet<Arc<str>>,
}

thread_local! {
    /// Empty outside [`Policies::lend`]. Serde's derived code has no argument in which to pass them down.
    static LENT: RefCell<Policies> = RefCell::default();
}

impl Policies {
    /// The policy that has `digest`.
    pub fn find(&self, digest: &str) -> Result<Weights, String> {
        let missing = || format!("no policy with the digest {digest:.64} has been handed over");
        self.weights.get(digest).cloned().ok_or_else(missing)
    }

    /// Lets a config name the gun `LABEL=own` for each of `labels`. The caller must then [hand](crate::Game::hand_aim)
    /// those their aims.
    pub fn add_outside_guns(&mut self, labels: &[String]) {
        self.outside_guns.extend(labels.iter().map(|label| label.as_str().into()));
    }

    pub(crate) fn has_outside_gun(&self, label: &str) -> bool {
        self.outside_guns.contains(label)
    }

    /// Adds all that `other` has.
    pub(crate) fn merge(&mut self, other: &Self) {
        self.extend(other.iter());
        self.outside_guns.extend(other.outside_guns.iter().cloned());
    }

    /// Those that are named anywhere in `text`.
    pub fn named_in(&self, text: &str) -> Self {
        text.split(PREFIX).skip(1).filter_map(|rest| self.find(rest.get(..DIGITS)?).ok()).collect()
    }

    /// Each of them, in the order of their digests.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Weights> {
        self.weights.values().cloned()
    }

    /// The digest and the file of each.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&str, &[u8])> {
        self.weights.values().map(|weights| (weights.digest(), weights.network.file()))
    }

    /// Runs `read`, which may deserialise games and players that name these policies.
    pub fn lend<T>(&self, read: impl FnOnce() -> T) -> T {
        /// Ends the loan, even if `read` panics.
        struct Loan(Policies);
        impl Drop for Loan {
            fn drop(&mut self) {
                LENT.set(std::mem::take(&mut self.0));
            }
        }
        let _loan = Loan(LENT.replace(self.clone()));
        read()
    }
}

impl Extend<Weights> for Policies {
    fn extend<I: IntoIterator<Item = Weights>>(&mut self, more: I) {
        self.weights.extend(more.into_iter().map(|weights| (weights.digest.clone(), weights)));
    }
}

impl FromIterator<Weights> for Policies {
    fn from_iter<I: IntoIterator<Item = Weights>>(all: I) -> Self {
        let mut policies = Self::default();
        policies.extend(all);
        policies
    }
}
