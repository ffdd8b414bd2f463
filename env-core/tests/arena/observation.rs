//! What a policy sees.

use std::collections::HashMap;

use sidestep_core::Game;
use sidestep_core::arena::{Arena, ArenaConfig, Cell, Move};
use sidestep_core::geometry::Point;

use crate::stage::{HALL, edited, placed, rocket};

fn observe(arena: &Arena) -> HashMap<String, f32> {
    let fields = Arena::fields(&ArenaConfig::default());
    let mut floats = vec![0.0; fields.len()];
    arena.observe(&mut floats);
    fields.into_iter().map(|field| field.name).zip(floats).collect()
}

fn outlook(arena: &Arena, step: Move, field: &str) -> f32 {
    observe(arena)[&format!("moves.{}.{field}", step as usize)]
}

#[test]
fn each_move_shows_the_wall_or_pit_that_it_leads_to() {
    let arena = placed(".....\n..#..\n...~.\n.....\n.....", "", &[Cell(2, 2)]);
    let seen = |step| (outlook(&arena, step, "wall"), outlook(&arena, step, "pit"));
    assert_eq!([Move::North, Move::East, Move::West].map(seen), [(0.5, 0.0), (0.0, 0.5), (0.0, 0.0)]);
}

#[test]
fn each_move_shows_what_the_missiles_would_cost() {
    let arena = edited(&placed(HALL, "", &[Cell(8, 4)]), |world| {
        let from = world.dodger().position + Point::new(465.0, 0.0);
        world.missiles.push(rocket(from, Point::new(-45.0, 0.0), 40.0));
    });
    let danger = [Move::Stand, Move::East, Move::North].map(|step| outlook(&arena, step, "danger"));
    assert_eq!((danger, outlook(&arena, Move::Stand, "urgency")), ([1.0, 1.0, 0.0], 0.5));
    let seen = observe(&arena);
    assert_eq!((seen["missiles.0.offset.x"], seen["missiles.0.velocity.x"]), (465.0 / 1024.0, -0.45));
    assert_eq!((seen["missiles.0.present"], seen["missiles.1.present"]), (1.0, 0.0));
}

#[test]
fn hunters_are_seen_from_the_dodger_and_the_nearest_first() {
    let seen = observe(&placed(HALL, "", &[Cell(8, 4), Cell(0, 0), Cell(12, 4), Cell(8, 2)]));
    let offset = |hunter| ["x", "y"].map(|axis| seen[&format!("hunters.{hunter}.offset.{axis}")]);
    assert_eq!([0, 1].map(offset), [[0.0, -0.25], [0.5, 0.0]]);
}

#[test]
fn the_way_to_the_goal_goes_round_a_wall() {
    let mut rounds = (0..).map(|seed| crate::stage::arena(".#.\n.#.\n...", "hunters=0", seed));
    let across =
        |arena: &Arena| (arena.world().dodger().home, arena.world().goal) == (Cell(0, 0), Cell(2, 0));
    let arena = rounds.find(across).unwrap();
    let seen = observe(&arena);
    assert_eq!((seen["goal.way.x"], seen["goal.way.y"], seen["goal.distance"]), (0.0, 1.0, 0.25));
    assert_eq!([Move::South, Move::North].map(|step| outlook(&arena, step, "help")), [1.0, -1.0]);
}
