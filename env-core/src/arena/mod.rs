//! The arena: visible missiles among walls and pits. The dodger runs from goal to goal, and hunters
//! try to stop it.
//!
//! The [`World`] hides nothing but what each player means to do next, so a [`Percept`] is the world
//! and the [`Route`] to the goal. The origin is top left, y points down, and time is in turns.
//!
//! [`dodge`] and [`planner`] know nothing of the rest, and work on any game's world.

pub mod dodge;
pub mod planner;

mod aim;
mod arsenal;
mod config;
mod game;
mod grid;
mod hunter;
mod map;
mod observation;
mod percept;
mod picture;
mod reward;
mod route;
mod scale;
mod threat;
mod weapon;
mod world;

pub use aim::{Aim, NamedAim};
pub use arsenal::{Arms, Arsenal};
pub use config::{ArenaConfig, MapChoice};
pub use game::Arena;
pub use grid::{Cell, Move, Tile};
pub use hunter::Hunter;
pub use map::{Map, MapError, MapFault, MapName, Supply, TILE};
pub use percept::Percept;
pub use reward::RewardKind;
pub use route::Route;
pub use scale::{RADIUS, SPEED, TURNS_PER_SECOND};
pub use weapon::{Weapon, WeaponName};
pub use world::{Body, DODGER, Event, Missile, PowerUp, World};
