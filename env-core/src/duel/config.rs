//! Everything that a user can set in the duel.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::rules::{MAX_POWER, MIN_POWER};
use super::shooters::GUNS;
use super::shooters::generated::TRAINING_SEEDS;
use super::{ActionKind, GunName, Movement, NamedGun, ObservationKind, RewardKind, Rules, Setup};
use crate::config::{Any, Choices, Described, Rule};
use crate::geometry::Point;
use crate::random::{Key, Purpose, Stream};
use crate::{Episode, Schedule};

/// Spelt out, so that a new gun does not change what `Duel-v0` draws.
const NINE: [GunName; 9] = {
    use GunName::*;
    [HeadOn, Linear, Circular, Random, GuessFactor, Pattern, Knn, AntiSurfer, VirtualGuns]
};

/// What the key `field` allows.
pub const FIELDS: Rule<[u32; 2]> = Rule("[width, height], each a whole number from 400 to 5000", |sides| {
    sides.iter().all(|side| (400..=5000).contains(side))
});

/// What `gun_cooling_rate` allows.
pub const COOLING_RATES: RangeInclusive<f64> = 0.01..=1.0;

crate::config! {
    /// The duel's config. New keys bring new fields, so end a literal with `..Default::default()`.
    pub struct DuelConfig {
        /// The rule set.
        rules: Rules = Rules::Classic, in Any;
        /// The shooter's gun, or a list from which each battle draws one.
        shooter: Choices<GunName> = Choices::every(&NINE), in GUNS;
        /// The seeds from which each battle draws a `generated` gun. Those from 2^31 up are the test set.
        gun_seeds: [u64; 2] = [TRAINING_SEEDS.start, TRAINING_SEEDS.end], in Rule(
            "[low, high], whole numbers from 0 with low below high, which is excluded",
            |[low, high]: &[u64; 2]| low < high,
        );
        /// How the shooter moves, or a list from which each battle draws.
        shooter_movement: Movement = Movement::Still, in Any, more in more_movements;
        /// The power of every shot, or a range from which each shot draws its own.
        power: Power = Power::fixed(MAX_POWER), in Any;
        /// The gun with which the dodger fires back, by script.
        dodger_gun: Option<GunName> = None, in Any;
        /// Whether hitting a wall costs energy.
        wall_damage: bool = true, in Any;
        /// What a policy sees.
        observation: ObservationKind = ObservationKind::Waves, in Any;
        /// What a policy answers.
        action: ActionKind = ActionKind::Drive, in Rule("drive, orbit, continuous", |kind| *kind != ActionKind::Direct);
        /// What a policy is paid for.
        reward: RewardKind = RewardKind::Energy, in Any;
        /// The turns for which an action is repeated.
        frame_skip: u32 = 1, in Schedule::FRAME_SKIPS;
        /// Whether an episode is one round or a whole battle.
        episode: Episode = Episode::Round, in Any;
        /// The field's width and height, or a list from which each battle draws.
        field: [u32; 2] = [800, 600], in FIELDS, more in more_fields;
        /// The heat that a gun loses in a turn.
        gun_cooling_rate: f64 = 0.1, in COOLING_RATES;
        /// The rounds of a battle, over which guns and dodgers keep what they learned.
        rounds: u32 = 35, in Schedule::LENGTHS;
        /// The turns after which a round is truncated.
        max_turns: u32 = 10_000, in Schedule::LENGTHS;
        /// Separates experiments whose seeds overlap.
        run: u64 = 0, in 0..=u64::MAX;
    }
}

/// What a battle draws from lists, in the order of the draws.
#[derive(Clone, Copy)]
enum Drawn {
    Gun,
    Movement,
    Field,
    GunSeed,
    DodgerGunSeed,
}

impl DuelConfig {
    /// The defaults, on the rules and the field that a robot has been told of.
    pub fn on(setup: &Setup) -> Self {
        let &Setup { rules, field, gun_cooling_rate, wall_damage } = setup;
        Self {
            rules,
            field: [field.x as u32, field.y as u32],
            gun_cooling_rate,
            wall_damage,
            ..Self::default()
        }
    }

    /// The part of this config that the robots know, on its first field.
    pub fn setup(&self) -> Setup {
        self.setup_on(self.field)
    }

    /// The same, on the field that the battle of `key` draws.
    pub fn setup_in(&self, key: Key) -> Setup {
        self.setup_on(draw(self.field, &self.more_fields, key, Drawn::Field))
    }

    /// The same, on each of its fields.
    pub fn setups(&self) -> impl Iterator<Item = Setup> {
        [&self.field].into_iter().chain(&self.more_fields).map(|&field| self.setup_on(field))
    }

    /// The shooter's gun in the battle of `key`.
    pub fn gun_in(&self, key: Key) -> NamedGun {
        let (&gun, detail) = self.shooter.draw_detailed(|count| dice(key, Drawn::Gun).below(count));
        self.seeded(NamedGun { gun, detail: detail.cloned(), drawn_seed: None }, key, Purpose::Shooter)
    }

    /// `gun` with its seed for the battle of `key`, if it needs one. `purpose` tells whose gun it is.
    pub(crate) fn seeded(&self, gun: NamedGun, key: Key, purpose: Purpose) -> NamedGun {
        let what = if purpose == Purpose::DodgerGun { Drawn::DodgerGunSeed } else { Drawn::GunSeed };
        let [low, high] = self.gun_seeds;
        gun.seeded(|| low + dice(key, what).below(high.saturating_sub(low) as usize) as u64)
    }

    /// The shooter's movement in the battle of `key`.
    pub fn movement_in(&self, key: Key) -> Movement {
        draw(self.shooter_movement, &self.more_movements, key, Drawn::Movement)
    }

    fn setup_on(&self, [width, height]: [u32; 2]) -> Setup {
        Setup {
            rules: self.rules,
            field: Point::new(width.into(), height.into()),
            gun_cooling_rate: self.gun_cooling_rate,
            wall_damage: self.wall_damage,
        }
    }
}

/// One of `first` and `more`.
fn draw<T: Copy>(first: T, more: &[T], key: Key, what: Drawn) -> T {
    if more.is_empty() {
        return first;
    }
    let drawn = dice(key, what).below(1 + more.len());
    drawn.checked_sub(1).map_or(first, |index| more[index])
}

/// The battle's stream, at the draw for `what`. So no list changes what another gives.
fn dice(key: Key, what: Drawn) -> Stream {
    let mut dice = key.battle_stream(Purpose::Battle);
    for _ in 0..what as usize {
        dice.uniform();
    }
    dice
}

/// The power of a gun's shots: one number, or a range to draw from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct Power {
    /// The least.
    pub low: f64,
    /// The greatest.
    pub high: f64,
}

impl Power {
    /// Checks a stored range.
    pub fn check(&self) -> crate::stored::Checked {
        crate::check_fields!(self: low in MIN_POWER..=MAX_POWER, high in self.low..=MAX_POWER)
    }

    /// The same power for every shot.
    pub const fn fixed(power: f64) -> Self {
        Self { low: power, high: power }
    }
}

impl Described for Power {
    fn allowed() -> String {
        format!("a number from {MIN_POWER} to {MAX_POWER}, or a range [low, high] of them")
    }

    fn read(value: &Value) -> Option<Self> {
        let ordered = |power: &Self| [MIN_POWER, power.low, power.high, MAX_POWER].is_sorted();
        Self::deserialize(value).ok().filter(ordered)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Written {
    Fixed(f64),
    Range([f64; 2]),
}

impl From<Written> for Power {
    fn from(written: Written) -> Self {
        match written {
            Written::Fixed(power) => Self::fixed(power),
            Written::Range([low, high]) => Self { low, high },
        }
    }
}

impl From<Power> for Written {
    fn from(Power { low, high }: Power) -> Self {
        if low == high { Self::Fixed(low) } else { Self::Range([low, high]) }
    }
}
