//! One weapon: its keys, and the missiles of one shot.

use std::fmt;

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::scale::SECOND;
use super::threat::Threat;
use super::world::{FULL_AMMUNITION, RESPAWN};
use super::{Map, TILE, Tile};
use crate::config::{Any, Domain, Fault, Optional, canonical};
use crate::geometry::Point;
use crate::weights::Policies;

/// More than a tile's diagonal, since a hunter walks no nearer than its enemy's cell.
const SHORTEST_RANGE: f64 = 200.0;
const LONGEST_RANGE: f64 = 4000.0;
/// The spread of a ring.
const FULL_CIRCLE: f64 = 360.0;

crate::config! {
    /// One table of the config's `weapons`.
    pub struct Weapon {
        /// What `weapon` and replays call it. A `rocket` or a `plasma` has the built-in one's values as its defaults.
        name: WeaponName = WeaponName::default(), in Any;
        /// The units that a missile flies in a second.
        speed: f64 = 900.0, in 100.0..=20_000.0;
        /// The shots in a second. The time between two is rounded to whole turns.
        rate: f64 = 1.0, in 0.1..=SECOND;
        /// The farthest that a hunter fires it.
        range: f64 = 900.0, in SHORTEST_RANGE..=LONGEST_RANGE;
        /// Nearer than this, a hunter prefers its other weapons.
        min_range: f64 = 0.0, in 0.0..=LONGEST_RANGE;
        /// The ammunition that a shot uses.
        cost: u32 = 1, in 0..=FULL_AMMUNITION;
        /// What a direct hit by one missile costs.
        damage: f64 = 20.0, in 0.0..=1_000_000.0;
        /// What a burst costs a body that it just touches.
        splash: f64 = 0.0, in 0.0..=1_000_000.0;
        /// The distance over which the splash fades to nothing. Any longer, and it would pass through a wall.
        splash_radius: f64 = 120.0, in 0.0..=TILE;
        /// The missiles in a shot.
        missiles: usize = 1, in 1..=64;
        /// The degrees over which they fan out evenly. 360 makes a ring.
        spread: f64 = 20.0, in 0.0..=FULL_CIRCLE;
        /// The seconds after which a missile bursts, or none if it bursts at its range.
        lifetime: Option<f64> = None, in Optional(0.05..=10.0);
        /// Whether a missile also bursts at the distance of the spot that was aimed at, unless that is over a pit.
        fuse: bool = false, in Any;
    }
}

impl Weapon {
    /// Quake III's rocket: slow and heavy, and fired at the floor for its splash.
    pub fn rocket() -> Self {
        Self {
            name: WeaponName::of("rocket"),
            rate: 1.25,
            // From here on, a body in the open can outrun the splash, so the game stays one of dodging.
            min_range: 448.0,
            cost: 4,
            damage: 100.0,
            splash: 100.0,
            lifetime: Some(2.0),
            fuse: true,
            ..Self::default()
        }
    }

    /// Quake III's plasma: fast, light, and ten a second.
    pub fn plasma() -> Self {
        Self {
            name: WeaponName::of("plasma"),
            speed: 2000.0,
            rate: 10.0,
            splash: 15.0,
            splash_radius: 20.0,
            lifetime: Some(2.0),
            ..Self::default()
        }
    }

    /// How far a missile flies in a turn.
    #[inline]
    pub fn pace(&self) -> f64 {
        self.speed / SECOND
    }

    /// The turns from one shot to the next.
    #[inline]
    pub fn reload(&self) -> u32 {
        (SECOND / self.rate + 0.5) as u32
    }

    /// The turns after which a missile that has met nothing bursts.
    #[inline]
    fn longest_flight(&self) -> f64 {
        self.lifetime.map_or_else(|| self.range / self.pace(), |seconds| seconds * SECOND)
    }

    /// The most of its missiles that one hunter can have in flight.
    pub(super) fn most_in_flight(&self) -> usize {
        // A hunter that dies comes back with its weapon loaded.
        let earlier_shots = self.longest_flight() as u32 / self.reload().clamp(1, RESPAWN);
        (earlier_shots as usize + 1) * self.missiles
    }

    /// The missiles of a shot from `from` at `spot`.
    #[inline]
    pub(super) fn shot(&self, map: &Map, from: Point, spot: Point) -> impl Iterator<Item = Threat> {
        (0..self.missiles).map(move |index| match self.angle(index) {
            0.0 => self.flight(map, from, spot),
            angle => self.flight(map, from, from + (spot - from).turned(Point::along(angle.to_radians()))),
        })
    }

    /// The degrees between the aim and the missile of this `index`. A ring's first is on the aim.
    #[inline]
    fn angle(&self, index: usize) -> f64 {
        match self.missiles {
            1 => 0.0,
            count if self.spread == FULL_CIRCLE => FULL_CIRCLE * index as f64 / count as f64,
            count => self.spread * (index as f64 / (count - 1) as f64 - 0.5),
        }
    }

    /// The flight of one missile. Walls never move, so its end is known now.
    fn flight(&self, map: &Map, from: Point, spot: Point) -> Threat {
        let velocity = (spot - from).unit() * self.pace();
        let mut turns = self.longest_flight();
        if self.fuse && map.tile(Map::cell(spot)) == Tile::Floor {
            turns = turns.min(from.distance(spot) / self.pace());
        }
        Threat {
            position: from,
            velocity,
            lifetime: turns * map.clear_share(from, from + velocity * turns),
            damage: self.damage,
            splash_damage: self.splash,
            splash_radius: if self.splash > 0.0 { self.splash_radius } else { 0.0 },
        }
    }
}

/// A weapon's name. It is held in place, so that each missile can carry a copy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WeaponName(ArrayString<{ WeaponName::LONGEST }>);

impl WeaponName {
    const LONGEST: usize = 24;

    pub(super) fn of(built_in: &'static str) -> Self {
        Self(ArrayString::from(built_in).expect("a built-in name is short"))
    }

    /// It as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for WeaponName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl Domain<WeaponName> for Any {
    fn read(&self, value: &Value, _: &Policies) -> Result<WeaponName, Fault> {
        let name = canonical(value.as_str().ok_or(None)?, '-');
        let is_plain = name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_alphanumeric() || [' ', '-'].contains(&letter));
        ArrayString::from(&name).ok().filter(|_| is_plain).map(WeaponName).ok_or(None)
    }

    fn allowed(&self) -> String {
        format!(
            "a letter and then letters, digits, spaces or hyphens, in up to {} bytes",
            WeaponName::LONGEST
        )
    }
}
