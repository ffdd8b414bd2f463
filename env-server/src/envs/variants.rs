//! The configs of a batch's environments, as a client asks for them and is told of them.

use serde::{Deserialize, Serialize};
use sidestep_agents::gun::GunGame;
use sidestep_core::config::{Config, Settings};
use sidestep_core::weights::Policies;
use sidestep_core::{EnvConfigs, Episode, Game};

use super::Make;
use crate::policies::resolved;
use crate::protocol::{Refusal, Reply};

/// The most variants that a batch with fewer environments may be made with.
const MOST_VARIANTS: usize = 4096;

/// How the environments' configs differ from a base. Both lists are empty where none does.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Variants {
    /// The keys that each variant changes. The first changes none.
    variants: Vec<Settings>,
    /// Each environment's place among those.
    variant_of: Vec<u32>,
}

impl Variants {
    pub fn of<G: Game>(configs: &EnvConfigs<G>) -> Self {
        if configs.distinct().len() == 1 {
            return Self::default();
        }
        let base = configs.base().settings();
        let variants = configs.distinct().map(|config| difference(&base, config)).collect();
        Self { variants, variant_of: configs.places().into() }
    }

    /// The configs of `count` environments that these make of `base`.
    pub fn over<G: Game>(
        &self,
        base: G::Config,
        count: usize,
        policies: &Policies,
    ) -> Result<EnvConfigs<G>, Refusal> {
        if self.variants.is_empty() && self.variant_of.is_empty() {
            return Ok(EnvConfigs::new(base, count));
        }
        if self.variant_of.len() != count {
            return Err(Refusal::invalid(format!(
                "{} of {count} environments have a variant",
                self.variant_of.len()
            )));
        }
        Ok(EnvConfigs::from_parts(laid_over::<G>(&base, &self.variants, policies)?, self.variant_of.clone())?)
    }

    /// `reply`, with these in its header if any environment differs.
    pub fn tell(&self, reply: Reply) -> Reply {
        if self.variants.is_empty() {
            return reply;
        }
        reply.and("variants", &self.variants).and("variant_of", &self.variant_of)
    }
}

/// The keys in which `config` differs from `base`.
pub(super) fn difference(base: &Settings, config: &impl Config) -> Settings {
    let settings = config.settings();
    let changed = settings.iter().filter(|(key, value)| base.get(key) != Some(value));
    changed.fold(Settings::default(), |changes, (key, value)| changes.and(key, value.clone()))
}

/// The configs of the environments that `make` asks for. Without a `variant_of`, they take its variants in turn.
pub(super) fn of_make<G: Game>(base: G::Config, make: &Make) -> Result<EnvConfigs<G>, Refusal> {
    // Each environment may have a variant of its own, beside the base.
    let (count, most) = (make.variants.len(), MOST_VARIANTS.max(make.envs + 1));
    if count > most {
        let message = format!("`variants` cannot be {count} long; allowed: a list of up to {most}");
        return Err(Refusal::invalid(message));
    }
    let in_turn =
        || (0..make.envs).filter_map(|index| index.checked_rem(count)).map(|place| place as u32).collect();
    let variant_of = make.variant_of.clone().unwrap_or_else(in_turn);
    Variants { variants: make.variants.clone(), variant_of }.over(base, make.envs, make.config.policies())
}

/// `configs`, each as [`limit`] makes it.
pub(super) fn limited<G: Game>(
    configs: &EnvConfigs<G>,
    steps: Option<u64>,
) -> Result<EnvConfigs<G>, Refusal> {
    if steps.is_none() {
        return Ok(configs.clone());
    }
    let distinct = configs.distinct().map(|config| limit::<G>(config, steps)).collect::<Result<_, _>>()?;
    Ok(EnvConfigs::from_parts(distinct, configs.places().into())?)
}

/// `config`, with `max_turns` lowered so that no round outlasts `steps` steps.
pub(super) fn limit<G: Game>(config: &G::Config, steps: Option<u64>) -> Result<G::Config, Refusal> {
    let Some(steps) = steps else { return Ok(config.clone()) };
    let schedule = G::schedule(config);
    if schedule.episode == Episode::Battle {
        return Err(Refusal::invalid(
            "`max_episode_steps` cannot cut a battle short; limit it by `rounds` and `max_turns`",
        ));
    }
    if G::policy_game(config) == GunGame::NAME {
        return Err(Refusal::invalid("`max_episode_steps` cannot count shots; limit a round by `max_turns`"));
    }
    let turns = steps.saturating_mul(schedule.frame_skip.into()).min(schedule.max_turns.into());
    Ok(config.with(&Settings::default().and("max_turns", turns))?)
}

/// Each of `variants` over `base`. An error names the one at fault.
fn laid_over<G: Game>(
    base: &G::Config,
    variants: &[Settings],
    policies: &Policies,
) -> Result<Vec<G::Config>, Refusal> {
    let mut configs: Vec<G::Config> = Vec::with_capacity(variants.len());
    for (index, variant) in variants.iter().enumerate() {
        let fault = |cause: &dyn std::fmt::Display| Refusal::invalid(format!("in variant {index}: {cause}"));
        let config = base.with(&resolved(variant, policies)?).map_err(|error| fault(&error))?;
        let first = configs.first().unwrap_or(&config);
        if G::action_space(&config) != G::action_space(first) {
            return Err(fault(&"`action` differs from variant 0's; allowed: one action space for all"));
        }
        if G::fields(&config) != G::fields(first) {
            return Err(fault(
                &"`observation` differs from variant 0's; allowed: one observation space for all",
            ));
        }
        configs.push(config);
    }
    Ok(configs)
}
