//! Sets scenes up.

use sidestep_core::Game;
use sidestep_core::arena::dodge::Threat;
use sidestep_core::arena::{Arena, ArenaConfig, Cell, DODGER, Map, Missile, Move, Weapon, World};
use sidestep_core::config::{Config, Settings};
use sidestep_core::geometry::Point;
use sidestep_core::random::{Key, Purpose, Stream};

/// A hall of 16 by 9 tiles, with health at the top left and ammunition at the bottom right.
pub const HALL: &str = "H...............\n................\n................\n................\n\
                        ................\n................\n................\n................\n\
                        ...............A\n";

pub fn rng_of(seed: u64) -> Stream {
    Key { seed, ..Key::default() }.stream(Purpose::Agent)
}

/// A round on `map`, with `keys` as `--set` takes them.
pub fn arena(map: &str, keys: &str, seed: u64) -> Arena {
    let mut settings = Settings::default().and("map", map);
    keys.split_whitespace().for_each(|key| settings.extend(&key.parse().unwrap()));
    Arena::new(&ArenaConfig::from_settings(&settings).unwrap(), Key { seed, ..Key::default() })
}

/// `arena` with its world changed, by way of its saved state.
pub fn edited(arena: &Arena, edit: impl FnOnce(&mut World)) -> Arena {
    let (mut state, mut world) = (serde_json::to_value(arena).unwrap(), arena.world().clone());
    edit(&mut world);
    state["percept"]["world"] = serde_json::to_value(world).unwrap();
    serde_json::from_value(state).unwrap()
}

/// A round with the dodger in the first of `cells`, and a hunter that is ready to fire in each other.
pub fn placed(map: &str, keys: &str, cells: &[Cell]) -> Arena {
    edited(&arena(map, &format!("hunters={} {keys}", cells.len() - 1), 0), |world| {
        for (body, &cell) in world.bodies.iter_mut().zip(cells) {
            body.position = Map::centre(cell);
            body.home = cell;
            body.wait = 0;
        }
    })
}

/// A rocket from nobody, for the dodger.
pub fn rocket(position: Point, velocity: Point, lifetime: f64) -> Missile {
    let flight =
        Threat { position, velocity, lifetime, damage: 100.0, splash_damage: 100.0, splash_radius: 120.0 };
    Missile { weapon: Weapon::rocket().name, flight, owner: usize::MAX, target: DODGER, age: 0 }
}

pub fn play(arena: &mut Arena, step: Move, turns: u32) {
    for _ in 0..turns {
        arena.turn(step);
    }
}

/// Mostly along the way to the goal, and otherwise anywhere.
pub fn wander(arena: &Arena, rng: &mut Stream) -> Move {
    let onward = Move::nearest(arena.percept().route.way());
    if rng.chance(0.6) { onward } else { Move::ALL[rng.below(Move::COUNT)] }
}
