//! BrainWorks' way to dodge, for any world: [`survey`] the nine options, let a [`Choice`] give each
//! its chance, and [`draw`] one.
//!
//! ```
//! use sidestep_core::arena::dodge::{Choice, Runner, Strike, Threat, draw, survey};
//! use sidestep_core::arena::{Move, Tile};
//! use sidestep_core::geometry::Point;
//!
//! // Your own world, in your own units: a cliff to the south, and an arrow from the east.
//! let ground = |at: Point| if at.y > 2.0 { Tile::Pit } else { Tile::Floor };
//! let (position, velocity) = (Point::new(9.0, 0.0), Point::new(-0.5, 0.0));
//! let arrow = Threat { position, velocity, lifetime: 60.0, damage: 10.0, ..Threat::default() };
//!
//! let me = Runner { position: Point::new(0.0, 0.0), speed: 0.1, radius: 0.4, horizon: 60 };
//! let options = survey(&me, Move::NorthEast.direction(), [arrow], ground);
//! assert_eq!(options[Move::East as usize].struck, Some(Strike::Missile));
//! assert_eq!(options[Move::South as usize].struck, Some(Strike::Pit));
//!
//! let chances = Choice::Weighted.chances(&options);
//! assert!(chances[Move::NorthEast as usize] > chances[Move::NorthWest as usize]);
//!
//! let roll = 0.9; // From your own generator. Hold the move for 0.75 to 1.5 seconds.
//! assert_eq!(draw(&chances, roll), Move::NorthWest);
//! ```

use serde::{Deserialize, Serialize};

use super::threat::Run;
pub use super::threat::Threat;
use super::{Move, Tile};
use crate::geometry::Point;

/// How many times likelier running straight at the goal is than standing, and standing than running
/// away. In the example that BrainWorks' author gives, it makes the best option 40%, as he has it.
pub const EAGERNESS: f64 = 3.0;

/// Whoever is to dodge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Runner {
    /// Where it is.
    pub position: Point,
    /// How far it runs in a turn.
    pub speed: f64,
    /// How near a missile must come to hit it.
    pub radius: f64,
    /// The turns to look ahead: about a second's worth.
    pub horizon: u32,
}

crate::names! {
    /// Why an option is struck out.
    pub enum Strike {
        /// A missile or its splash would hurt.
        Missile = "missile",
        /// It runs into a wall.
        Wall = "wall",
        /// It runs into a pit.
        Pit = "pit",
    }
}

/// What one option would come to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prospect {
    /// The worst thing that it meets. A pit is worse than a missile, and that than a wall.
    pub struck: Option<Strike>,
    /// What the missiles would cost.
    pub damage: f64,
    /// From 1 if it runs straight along the way to the goal, to −1 if straight back.
    pub help: f64,
}

/// Plays each option ahead, in the order of [`Move::ALL`].
///
/// `way` points along the path to the goal. `ground` tells what the runner would meet if it were at
/// a point, and is asked once for each turn of each option.
pub fn survey(
    runner: &Runner,
    way: Point,
    threats: impl IntoIterator<Item = Threat> + Clone,
    ground: impl Fn(Point) -> Tile,
) -> [Prospect; Move::COUNT] {
    let (&Runner { position, speed, radius, horizon }, way) = (runner, way.unit());
    std::array::from_fn(|option| {
        let direction = Move::ALL[option].direction();
        let velocity = direction * speed;
        let (clear, obstacle) = (0..horizon)
            .map(|turn| (turn, ground(position + velocity * f64::from(turn + 1))))
            .find(|&(_, tile)| tile != Tile::Floor)
            .unwrap_or((horizon, Tile::Floor));
        let run = Run { position, velocity, radius, turns: clear.into() };
        let harms = threats.clone().into_iter().map(|threat| threat.harm(&run, horizon.into()).0);
        let damage = harms.fold(0.0, |sum, harm| sum + harm);
        let struck = match obstacle {
            Tile::Pit => Some(Strike::Pit),
            _ if damage > 0.0 => Some(Strike::Missile),
            Tile::Wall => Some(Strike::Wall),
            Tile::Floor => None,
        };
        Prospect { struck, damage, help: direction.dot(way) }
    })
}

/// How to choose among the safe options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    /// BrainWorks': at random, the more helpful the likelier.
    Weighted,
    /// The most helpful, which an enemy can foresee.
    Greedy,
    /// Evenly, which forgets the goal.
    Uniform,
}

impl Choice {
    /// The chance of each option. If none is safe, those that cost the least share it.
    pub fn chances(self, options: &[Prospect; Move::COUNT]) -> [f64; Move::COUNT] {
        self.chances_with(EAGERNESS, options)
    }

    /// The same with an `eagerness` of your own in place of [`EAGERNESS`]. Only `Weighted` heeds it.
    pub fn chances_with(self, eagerness: f64, options: &[Prospect; Move::COUNT]) -> [f64; Move::COUNT] {
        let cost =
            |option: &Prospect| (option.struck == Some(Strike::Pit), option.damage, option.struck.is_some());
        let least = options.iter().map(cost).reduce(|a, b| if b < a { b } else { a });
        let allowed = options.each_ref().map(|option| Some(cost(option)) == least);
        let best = (0..Move::COUNT)
            .filter(|&option| allowed[option])
            .reduce(|a, b| if options[b].help > options[a].help { b } else { a });
        let weights: [f64; Move::COUNT] = std::array::from_fn(|option| match self {
            _ if !allowed[option] => 0.0,
            Self::Weighted => libm::pow(eagerness, options[option].help),
            Self::Greedy => f64::from(Some(option) == best),
            Self::Uniform => 1.0,
        });
        let total: f64 = weights.iter().sum();
        weights.map(|weight| weight / total)
    }
}

/// The option that `roll`, a random number in [0, 1), falls on. Never one without a chance.
pub fn draw(chances: &[f64; Move::COUNT], mut roll: f64) -> Move {
    let mut drawn = Move::Stand;
    for (&option, chance) in Move::ALL.iter().zip(chances).filter(|&(_, &chance)| chance > 0.0) {
        drawn = option;
        roll -= chance;
        if roll < 0.0 {
            break;
        }
    }
    drawn
}

/// What a dodger made of its options, for a replay to show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Belief {
    /// The options as it last surveyed them, in the order of [`Move::ALL`].
    pub options: [Prospect; Move::COUNT],
    /// The chance that it gave each.
    pub chances: [f64; Move::COUNT],
    /// The one that it drew.
    pub chosen: Move,
}
