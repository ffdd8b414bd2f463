//! Policies as the [`Weights`] that a config can name.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use sidestep_core::duel::Gunsight;
use sidestep_core::random::Stream;
use sidestep_core::weights::{self, Weights};
use sidestep_core::{Action, Env, Game};

use super::{Policy, PolicyError};
use crate::gun::{GunConfig, GunGame};
use crate::league::digest;

/// Some policies, which every config can name while this lives.
#[derive(Clone, Debug, Default)]
pub struct Shelf(BTreeMap<String, Weights>);

/// A policy with its file, since the same policy can be written in other bytes.
struct Shared {
    policy: Policy,
    file: Vec<u8>,
    /// Whether it can aim a gun, which is asked in every round.
    as_gun: OnceLock<Result<(), String>>,
}

impl Shelf {
    /// The policies that `configs` name, and those at play in `envs`. Whoever stores those must store these.
    pub fn of<'a, G: Game>(
        configs: impl IntoIterator<Item = &'a G::Config>,
        envs: impl IntoIterator<Item = &'a Env<G>>,
    ) -> Self {
        let named = |config| Weights::within(&serde_json::json!(config).to_string()).collect::<Vec<_>>();
        let all =
            configs.into_iter().flat_map(named).chain(envs.into_iter().flat_map(|env| env.game().weights()));
        let mut shelf = Self::default();
        shelf.extend(all);
        shelf
    }

    /// Adds the policy in `file`.
    pub fn add(&mut self, file: &[u8]) -> Result<Weights, PolicyError> {
        let weights = Policy::share(file)?;
        self.extend([weights.clone()]);
        Ok(weights)
    }

    /// The digest and the file of each.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(digest, weights)| (digest.as_str(), &shared(weights).file[..]))
    }
}

impl Extend<Weights> for Shelf {
    fn extend<I: IntoIterator<Item = Weights>>(&mut self, more: I) {
        self.0.extend(more.into_iter().map(|weights| (weights.digest().into(), weights)));
    }
}

impl Policy {
    /// Reads `file`, and makes it known by its digest.
    pub fn share(file: &[u8]) -> Result<Weights, PolicyError> {
        let shared = Shared { policy: Self::from_bytes(file)?, file: file.into(), as_gun: OnceLock::new() };
        Ok(Weights::share(digest(file).trim_start_matches("sha256:"), shared))
    }

    /// The policy that was shared as `weights`.
    pub(crate) fn of(weights: &Weights) -> &Self {
        &shared(weights).policy
    }
}

fn shared(weights: &Weights) -> &Shared {
    (weights.network() as &dyn Any).downcast_ref().expect("weights come from a shelf")
}

impl weights::Network for Shared {
    fn check_gun(&self) -> Result<(), String> {
        let check = || {
            self.policy.config::<GunGame>(&GunConfig::default()).map(drop).map_err(|error| error.to_string())
        };
        self.as_gun.get_or_init(check).clone()
    }

    fn chooses_power(&self) -> bool {
        self.policy.network().outputs() > Gunsight::AIMS as usize
    }

    fn frame_skip(&self) -> u32 {
        self.policy.header().frame_skip.as_f64().map_or(1, |turns| turns as u32)
    }

    fn memory(&self) -> usize {
        self.policy.network().memory()
    }

    fn choose(&self, observation: &[f32], memory: &mut [f32], dice: &mut Stream) -> u32 {
        match self.policy.step(observation, memory, dice) {
            Action::Discrete(choice) => choice,
            Action::Continuous(_) => 0,
        }
    }
}
