//! A gun that learns beside the dodger. After every update, each is handed the other's newest policy.
//!
//! A dodger that is trained against a finished gun only moves its weakness to where that gun does not look.

use sidestep_agents::Registry;
use sidestep_agents::policy::{Choice, Policy};
use sidestep_core::config::{Config, Settings};
use sidestep_core::weights::Weights;

use super::Trainer;
use crate::TrainError;

impl<G: Registry> Trainer<G> {
    /// Gives the rival, if there is one, an update of its own.
    pub fn update_rival(&mut self, left: f64) -> Result<(), TrainError> {
        self.rival.as_mut().map(|rival| rival.update(left)).transpose()?;
        self.swap_policies()
    }

    /// Seats each of the two in the other's battles, from their next rounds on.
    pub fn swap_policies(&mut self) -> Result<(), TrainError> {
        let Some(mut rival) = self.rival.take() else { return Ok(()) };
        rival.face("dodger", self.present_self())?;
        self.face("shooter", rival.present_self())?;
        self.rival = Some(rival);
        Ok(())
    }

    /// The rival's policy as it stands, which fires where a hit is likeliest.
    pub fn rival_policy(&self) -> Option<Policy> {
        self.rival.as_ref().map(|rival| rival.policy(Choice::Best))
    }

    /// Makes `weights` the value of `key`, in each variant that does not set that itself. They keep one label, and so
    /// what the player has seen of its battle.
    fn face(&mut self, key: &str, weights: Weights) -> Result<(), TrainError> {
        let seated = Settings::default().and(key, format!("rival={weights}"));
        let seated = seated.with_policies(&[weights].into_iter().collect());
        for (index, variant) in self.plan.variants.iter_mut().enumerate() {
            if self.plan.train.variants.get(index).is_none_or(|own| own.get(key).is_none()) {
                *variant = variant.with(&seated)?;
            }
        }
        self.envs.configure(&self.plan);
        Ok(())
    }
}
