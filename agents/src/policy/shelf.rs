//! Policies as the [`Weights`] that a config can name.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use sha2::{Digest, Sha256};
use sidestep_core::config::Config;
use sidestep_core::duel::GunsightKind;
use sidestep_core::duel::games::{GunGame, GunKeys};
use sidestep_core::random::Stream;
use sidestep_core::weights::{Inference, Policies, Weights};
use sidestep_core::{Action, Env, Inspect};

use super::{Policy, PolicyError, choice};

/// [`Policies`] that are read from their files, or gathered so that those can be stored.
///
/// Hand them to [`Settings::with_policies`](sidestep_core::config::Settings::with_policies) to make a config that names
/// them, and [lend](Policies::lend) them to read a stored game.
#[derive(Clone, Debug, Default)]
pub struct Shelf(Policies);

impl Shelf {
    /// The policies that `configs` name, and those at play in `envs`. Whoever stores those must store these.
    pub fn of<'a, G: Inspect>(
        configs: impl IntoIterator<Item = &'a G::Config>,
        envs: impl IntoIterator<Item = &'a Env<G>>,
    ) -> Self {
        let mut policies: Policies = envs.into_iter().flat_map(|env| env.game().weights()).collect();
        for config in configs {
            policies.extend(config.policies().iter());
        }
        Self(policies)
    }

    /// Adds the policy in `file`.
    pub fn add(&mut self, file: &[u8]) -> Result<Weights, PolicyError> {
        let weights = Policy::weights(file)?;
        self.extend([weights.clone()]);
        Ok(weights)
    }
}

impl Deref for Shelf {
    type Target = Policies;

    fn deref(&self) -> &Policies {
        &self.0
    }
}

impl DerefMut for Shelf {
    fn deref_mut(&mut self) -> &mut Policies {
        &mut self.0
    }
}

impl Policy {
    /// The policy in `file`, as one that a config can name by the digest of that file.
    pub fn weights(file: &[u8]) -> Result<Weights, PolicyError> {
        let digest: String = Sha256::digest(file).iter().map(|byte| format!("{byte:02x}")).collect();
        let policy =
            PolicyFile { policy: Self::from_bytes(file)?, file: file.into(), as_gun: OnceLock::new() };
        Ok(Weights::new(&digest, policy))
    }

    /// The inverse of [`weights`](Self::weights), which reads the file again.
    pub(crate) fn of(weights: &Weights) -> Result<Self, PolicyError> {
        Self::from_bytes(weights.network().file())
    }
}

/// A policy with its file, since the same policy can be written in other bytes.
struct PolicyFile {
    policy: Policy,
    file: Vec<u8>,
    /// Whether it can aim a gun, which is asked in every round.
    as_gun: OnceLock<Result<(), String>>,
}

impl Inference for PolicyFile {
    fn file(&self) -> &[u8] {
        &self.file
    }

    fn check_gun(&self) -> Result<(), String> {
        let check = || {
            self.policy.config::<GunGame>(&GunKeys::default()).map(drop).map_err(|error| error.to_string())
        };
        self.as_gun.get_or_init(check).clone()
    }

    fn gunsight(&self) -> GunsightKind {
        self.policy.header().gunsight
    }

    fn inputs(&self) -> usize {
        self.policy.inputs()
    }

    fn outputs(&self) -> usize {
        self.policy.network().outputs()
    }

    fn frame_skip(&self) -> u32 {
        self.policy.header().frame_skip.as_f64().map_or(1, |turns| turns as u32)
    }

    fn memory(&self) -> usize {
        self.policy.network().memory()
    }

    fn act(&self, observation: &[f32], memory: &mut [f32], rng: &mut Stream) -> Action {
        self.policy.step(observation, memory, rng)
    }

    fn chances(&self, observation: &[f32], memory: &[f32]) -> Vec<f32> {
        let (header, outputs) =
            (self.policy.header(), self.policy.network().step(observation, &mut memory.to_vec()));
        let first = header.parts(outputs.len()).next().unwrap_or_default();
        choice::chances(header.choice, &outputs[..first])
    }
}
