//! The two weapons, with Quake III's figures.

use super::threat::Threat;
use super::{Map, TURNS_PER_SECOND, Tile};
use crate::geometry::Point;

/// The turns after which a missile that has met nothing bursts.
pub(super) const LONGEST_FLIGHT: u32 = 2 * TURNS_PER_SECOND;
/// Nearer than this, a hunter that has both weapons fires plasma. From here on, a body in the open
/// can outrun a rocket's splash, so the game stays one of dodging.
const PLASMA_RANGE: f64 = 448.0;

crate::names! {
    /// What a missile is.
    pub enum Weapon {
        /// Slow and heavy. It is fired at the floor, for its splash.
        Rocket = "rocket",
        /// Fast, light, and ten a second.
        Plasma = "plasma",
    }
}

crate::names! {
    /// The values of the config's `weapon`.
    pub enum Arms {
        /// Plasma from close by, and otherwise rockets.
        Both = "both",
        /// Only rockets.
        Rocket = "rocket",
        /// Only plasma.
        Plasma = "plasma",
    }
}

impl Arms {
    /// The weapon for a target at `distance`.
    pub(super) fn at(self, distance: f64) -> Weapon {
        match self {
            Self::Plasma => Weapon::Plasma,
            Self::Both if distance < PLASMA_RANGE => Weapon::Plasma,
            Self::Both | Self::Rocket => Weapon::Rocket,
        }
    }
}

impl Weapon {
    /// How far its missile flies in a turn.
    pub const fn speed(self) -> f64 {
        [900.0, 2000.0][self as usize] / TURNS_PER_SECOND as f64
    }

    /// The turns from one shot to the next.
    pub const fn reload(self) -> u32 {
        [16, 2][self as usize]
    }

    /// The ammunition that a shot uses.
    pub const fn cost(self) -> u32 {
        [4, 1][self as usize]
    }

    /// The flight of a shot from `from` at `spot`. Walls never move, so its end is known now.
    pub(super) fn flight(self, map: &Map, from: Point, spot: Point) -> Threat {
        let (damage, splash_damage, splash_radius) =
            [(100.0, 100.0, 120.0), (20.0, 15.0, 20.0)][self as usize];
        let velocity = (spot - from).unit() * self.speed();
        let mut turns = f64::from(LONGEST_FLIGHT);
        if self == Self::Rocket && map.tile(Map::cell(spot)) == Tile::Floor {
            turns = turns.min(from.distance(spot) / self.speed());
        }
        let lifetime = turns * map.clear_share(from, from + velocity * turns);
        Threat { position: from, velocity, lifetime, damage, splash_damage, splash_radius }
    }
}
