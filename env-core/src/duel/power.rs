//! The power of a gun's shots.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::rules::{MAX_POWER, MIN_POWER};
use crate::config::{Any, Domain, Fault};
use crate::weights::Policies;

/// The energy that a gun will not spend, so that it never disables its robot.
pub(super) const RESERVE: f64 = 0.05;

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
    /// All that the rules allow.
    pub const ANY: Self = Self { low: MIN_POWER, high: MAX_POWER };

    /// Checks a stored range.
    pub fn check(&self) -> crate::stored::Checked {
        crate::check_fields!(self: low in MIN_POWER..=MAX_POWER, high in self.low..=MAX_POWER)
    }

    /// The same power for every shot.
    pub const fn fixed(power: f64) -> Self {
        Self { low: power, high: power }
    }
}

impl Domain<Power> for Any {
    fn read(&self, value: &Value, _: &Policies) -> Result<Power, Fault> {
        let ordered = |power: &Power| [MIN_POWER, power.low, power.high, MAX_POWER].is_sorted();
        Power::deserialize(value).ok().filter(ordered).ok_or(None)
    }

    fn allowed(&self) -> String {
        format!("a number from {MIN_POWER} to {MAX_POWER}, or a range [low, high] of them")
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
