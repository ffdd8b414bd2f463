//! Where a battle is played, and what else it draws from a config's lists.

use super::{Rules, Setup};
use crate::config::{List, OneOrMore, Rule};
use crate::geometry::Point;
use crate::random::{Key, Purpose};

crate::config! {
    /// The keys of the field, which every game of two robots has.
    pub struct Battlefield {
        /// The field's width and height, or a list from which each battle draws.
        field: List<[u32; 2]> = [800, 600].into(), in OneOrMore(Rule(
            "[width, height], each a whole number from 400 to 5000",
            |sides: &[u32; 2]| sides.iter().all(|side| (400..=5000).contains(side)),
        ));
        /// The heat that a gun loses in a turn.
        gun_cooling_rate: f64 = 0.1, in 0.01..=1.0;
    }
}

impl Battlefield {
    /// What the robots know of the battle of `key`.
    pub fn setup_in(&self, rules: Rules, wall_damage: bool, key: Key) -> Setup {
        self.setup_on(*Drawn::Field.among(&self.field, key), rules, wall_damage)
    }

    /// The most `bytes` that something takes on any of the fields.
    pub(super) fn most(&self, rules: Rules, bytes: impl Fn(&Setup) -> usize) -> usize {
        self.field.iter().map(|&field| bytes(&self.setup_on(field, rules, true))).max().unwrap_or(0)
    }

    fn setup_on(&self, [width, height]: [u32; 2], rules: Rules, wall_damage: bool) -> Setup {
        let field = Point::new(width.into(), height.into());
        Setup { rules, field, gun_cooling_rate: self.gun_cooling_rate, wall_damage }
    }
}

/// What a battle draws from lists, in the order of the draws.
#[derive(Clone, Copy)]
pub(super) enum Drawn {
    Gun,
    Movement,
    Field,
    GunSeed,
    DodgerGunSeed,
    DodgerSeed,
}

impl Drawn {
    /// A number below `count`. Each draw has its own place in the battle's stream, so no list changes what another gives.
    pub fn below(self, count: usize, key: Key) -> usize {
        let mut rng = key.battle_stream(Purpose::Battle);
        for _ in 0..self as usize {
            rng.uniform();
        }
        rng.below(count)
    }

    /// A seed from `low` up to `high`, which is excluded.
    pub fn seed(self, [low, high]: [u64; 2], key: Key) -> u64 {
        low + self.below(high.saturating_sub(low) as usize, key) as u64
    }

    /// An item of `list`. A list of one spares making the stream.
    pub fn among<T>(self, list: &List<T>, key: Key) -> &T {
        if let [only] = &list[..] { only } else { &list[self.below(list.len(), key)] }
    }
}
