//! The generated guns that are held out of training.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sidestep_core::config::{Config, ConfigError, Settings, Spec};
use sidestep_core::duel::family::TRAINING_SEEDS;

const GENERATED: &str = "generated";
/// The seeds of the test guns, as `gun_seeds` takes them.
const TEST_SEEDS: [u64; 2] = [TRAINING_SEEDS.end, 2 * TRAINING_SEEDS.end];

/// `variant` with test guns for its shooter, if it trains on generated ones. They are of the kinds that it trains on.
pub(crate) fn test_variant<C: Config>(variant: &C) -> Option<Result<C, ConfigError>> {
    let family = |gun: &Spec| match gun.options.get("kind").and_then(Value::as_str) {
        Some(kind) => format!("{GENERATED}:kind={kind}"),
        None => GENERATED.into(),
    };
    let families: BTreeSet<_> = generated_guns(&variant.settings()).iter().map(family).collect();
    let test_guns = Settings::default().and("shooter", json!(families)).and("gun_seeds", json!(TEST_SEEDS));
    (!families.is_empty()).then(|| variant.with(&test_guns))
}

/// Whether `variant` can draw a test gun.
pub(crate) fn meets_test_guns(variant: &impl Config) -> bool {
    let settings = variant.settings();
    let last_drawn = settings.get("gun_seeds").and_then(|seeds| seeds[1].as_u64()?.checked_sub(1));
    let last_seed = |gun: &Spec| gun.options.get("seed").and_then(Value::as_u64).or(last_drawn);
    generated_guns(&settings).iter().filter_map(last_seed).any(|seed| seed >= TEST_SEEDS[0])
}

fn generated_guns(settings: &Settings) -> Vec<Spec> {
    let shooters = settings.get("shooter").and_then(Value::as_array).into_iter().flatten();
    let guns = shooters.filter_map(|shooter| shooter.as_str()?.parse::<Spec>().ok());
    guns.filter(|gun| gun.name == GENERATED).collect()
}

#[cfg(test)]
mod tests {
    use sidestep_core::duel::DuelConfig;

    use super::*;

    #[test]
    fn the_test_guns_are_of_the_kinds_that_are_trained_on() {
        let tested = |shooters: &str| {
            let config = DuelConfig::from_settings(&Settings::default().and("shooter", shooters)).unwrap();
            test_variant(&config).map(|test| test.unwrap().settings().get("shooter").unwrap().clone())
        };
        assert_eq!(tested("linear,a=generated:kind=expert"), Some(json!(["generated:kind=expert"])));
        assert_eq!(tested("generated:seed=3,generated"), Some(json!(["generated"])));
        assert_eq!(tested("linear"), None);
    }
}
