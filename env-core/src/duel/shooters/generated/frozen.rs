//! The generated guns that never change, which the option `frozen` draws.

use super::rule::Rule;
use super::way::Way;
use super::{GeneratedOptions, GunKind, Recipe};
use crate::config::ConfigError;
use crate::duel::family::{FamilyKind, next_seed};

impl Recipe {
    /// Whether its gun aims by the present alone, so that nothing earlier in a battle changes it.
    pub fn is_frozen(&self) -> bool {
        // These two are simple, yet they remember the target's driving and the last shot.
        let remembers = |rule| matches!(rule, Rule::Averaged { .. } | Rule::Echo { .. });
        matches!(self.ways[..], [Way::Rule(rule)] if !remembers(rule))
    }
}

/// The first seed of a frozen gun from `start` on, going round the range.
pub(crate) fn next_frozen(start: u64, seeds: [u64; 2]) -> Option<u64> {
    // A kind is much sooner drawn than a whole recipe.
    next_seed(start, seeds, |seed| GunKind::of(seed) == GunKind::Simple && Recipe::of(seed).is_frozen())
}

/// Refuses a range of `seeds` that has no frozen gun.
pub(crate) fn check_frozen_range(seeds @ [low, high]: [u64; 2]) -> Result<(), ConfigError> {
    next_frozen(low, seeds).map(drop).ok_or_else(|| ConfigError::BadValue {
        key: GunKind::SEEDS_KEY.into(),
        value: format!("[{low},{high}] while a gun has frozen=on"),
        allowed: "a range that has the seed of a frozen gun".into(),
    })
}

/// Refuses `frozen` beside a kind or a seed whose gun learns.
pub(super) fn can_be_frozen(options: &GeneratedOptions) -> Result<(), ConfigError> {
    let learner = match *options {
        GeneratedOptions { frozen: false, .. } => return Ok(()),
        GeneratedOptions { kind: Some(kind), .. } if kind != GunKind::Simple => format!("kind={kind}"),
        GeneratedOptions { seed: Some(seed), .. } if !Recipe::of(seed).is_frozen() => format!("seed={seed}"),
        _ => return Ok(()),
    };
    let allowed = "off, since that gun changes during a battle".into();
    Err(ConfigError::BadValue { key: "frozen".into(), value: format!("on with {learner}"), allowed })
}
