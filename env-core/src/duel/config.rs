//! Everything that a user can set in the duel.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::rules::{MAX_POWER, MIN_POWER};
use super::{ActionKind, GunName, Movement, ObservationKind, RewardKind, Rules, Setup};
use crate::Episode;
use crate::config::{Any, Choices, Described, Rule};
use crate::geometry::Point;

/// Spelt out, so that a new gun does not change what `Duel-v0` draws.
const NINE: [GunName; 9] = {
    use GunName::*;
    [HeadOn, Linear, Circular, Random, GuessFactor, Pattern, Knn, AntiSurfer, VirtualGuns]
};

crate::config! {
    /// The duel's config.
    pub struct DuelConfig {
        /// The rule set.
        rules: Rules = Rules::Classic, in Any;
        /// The shooter's gun, or a list from which each battle draws one.
        shooter: Choices<GunName> = Choices::every(&NINE), in Any;
        /// How the shooter moves.
        shooter_movement: Movement = Movement::Still, in Any;
        /// The power of every shot, or a range from which each shot draws its own.
        power: Power = Power::fixed(MAX_POWER), in Any;
        /// The gun with which the dodger fires back, by script.
        dodger_gun: Option<GunName> = None, in Any;
        /// Whether hitting a wall costs energy.
        wall_damage: bool = true, in Any;
        /// What a policy sees.
        observation: ObservationKind = ObservationKind::Waves, in Any;
        /// What a policy answers.
        action: ActionKind = ActionKind::Drive, in Any;
        /// What a policy is paid for.
        reward: RewardKind = RewardKind::Energy, in Any;
        /// The turns for which an action is repeated.
        frame_skip: u32 = 1, in 1..=1000;
        /// Whether an episode is one round or a whole battle.
        episode: Episode = Episode::Round, in Any;
        /// The field's width and height.
        field: [u32; 2] = [800, 600], in Rule(
            "[width, height], each a whole number from 400 to 5000",
            |sides: &[u32; 2]| sides.iter().all(|side| (400..=5000).contains(side)),
        );
        /// The heat that a gun loses in a turn.
        gun_cooling_rate: f64 = 0.1, in 0.01..=1.0;
        /// The rounds of a battle, over which guns and dodgers keep what they learned.
        rounds: u32 = 35, in 1..=1_000_000;
        /// The turns after which a round is truncated.
        max_turns: u32 = 10_000, in 1..=1_000_000;
        /// Separates experiments whose seeds overlap.
        run: u64 = 0, in 0..=u64::MAX;
    }
}

impl DuelConfig {
    /// The part of this config that the robots know.
    pub fn setup(&self) -> Setup {
        Setup {
            rules: self.rules,
            field: Point::new(self.field[0].into(), self.field[1].into()),
            gun_cooling_rate: self.gun_cooling_rate,
            wall_damage: self.wall_damage,
        }
    }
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
