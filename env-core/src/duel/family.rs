//! What the families of generated guns and generated dodgers share. Each has a member for every seed, so that a
//! learner can be trained on some members and tested on others.

use std::fmt::Display;
use std::ops::Range;

use super::battlefield::Drawn;
use crate::config::{ConfigError, Rule};
use crate::random::{Key, Stream};

/// The seeds that a config draws from by default. All higher ones are the test set.
pub const TRAINING_SEEDS: Range<u64> = 0..1 << 31;

/// What the keys `gun_seeds` and `dodger_seeds` allow.
pub(super) const SEED_RANGE: Rule<[u64; 2]> =
    Rule("[low, high], whole numbers from 0 with low below high, which is excluded", |[low, high]| {
        low < high
    });

/// The ranges from which a battle draws its generated players. Each lacks its upper end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seeds {
    /// The config's `dodger_seeds`.
    pub dodgers: [u64; 2],
    /// The config's `gun_seeds`.
    pub guns: [u64; 2],
}

impl Seeds {
    /// The training sets of both families.
    pub const TRAINING: Self = {
        let training = [TRAINING_SEEDS.start, TRAINING_SEEDS.end];
        Self { dodgers: training, guns: training }
    };

    /// The seed of the dodger in the battle of `key`. It is of `kind`, if one is given.
    pub fn dodger_in(&self, kind: Option<impl FamilyKind>, key: Key) -> u64 {
        next_of_kind(kind, Drawn::DodgerSeed.seed(self.dodgers, key), self.dodgers)
    }
}

/// The broad kinds that the members of one family are sorted into.
pub trait FamilyKind: Copy + PartialEq + Display {
    /// The config key that holds the family's range of seeds.
    const SEEDS_KEY: &'static str;

    /// The kind of the member that has this `seed`.
    fn of(seed: u64) -> Self;
}

/// The first seed of `kind` from `start` on, going round the range. Without a kind, or without such a seed, it is `start`.
pub fn next_of_kind<K: FamilyKind>(kind: Option<K>, start: u64, seeds: [u64; 2]) -> u64 {
    kind.and_then(|kind| next_seed(start, seeds, |seed| K::of(seed) == kind)).unwrap_or(start)
}

/// The first seed that `fits` from `start` on, going round the range.
pub(super) fn next_seed(start: u64, [low, high]: [u64; 2], fits: impl Fn(u64) -> bool) -> Option<u64> {
    (start..high).chain(low..start).find(|&seed| fits(seed))
}

/// Refuses the options of a player whose `seed` is not of its `kind`.
pub fn check_seed<K: FamilyKind>(kind: Option<K>, seed: Option<u64>) -> Result<(), ConfigError> {
    match kind.zip(seed) {
        Some((kind, seed)) if K::of(seed) != kind => Err(ConfigError::BadValue {
            key: "kind".into(),
            value: format!("\"{kind}\" with the seed {seed}"),
            allowed: format!("none, or {}, which is the kind of that seed", K::of(seed)),
        }),
        _ => Ok(()),
    }
}

/// Refuses a range of seeds that has none of the `kind` that a player is to draw from it.
pub fn check_range<K: FamilyKind>(kind: Option<K>, [low, high]: [u64; 2]) -> Result<(), ConfigError> {
    match kind {
        Some(kind) if !(low..high).any(|seed| K::of(seed) == kind) => Err(ConfigError::BadValue {
            key: K::SEEDS_KEY.into(),
            value: format!("[{low},{high}] while a player has kind={kind}"),
            allowed: "a range that has a seed of that kind".into(),
        }),
        _ => Ok(()),
    }
}

/// One of `choices`, each of which comes after its share.
pub fn one_of<T: Copy>(rng: &mut Stream, choices: &[(usize, T)]) -> T {
    let mut draw = rng.below(choices.iter().map(|(share, _)| share).sum());
    for &(share, choice) in choices {
        if draw < share {
            return choice;
        }
        draw -= share;
    }
    unreachable!("the draw is below the sum of the shares")
}

/// From `low` to `high`, with every doubling as likely as any other.
pub fn spread(rng: &mut Stream, low: f64, high: f64) -> f64 {
    low * libm::pow(high / low, rng.uniform())
}
