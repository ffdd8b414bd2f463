//! What the hunters do, and how they aim.

use proptest::prelude::*;
use sidestep_core::Game;
use sidestep_core::arena::dodge::Threat;
use sidestep_core::arena::{Arena, Cell, DODGER, Map, Move, SPEED, Supply, Tile};
use sidestep_core::geometry::Point;

use crate::stage::{HALL, arena, edited, placed, play, rng_of, rocket, wander};

const HUNTER: usize = DODGER + 1;

#[test]
fn each_attacks_the_closest_enemy_even_if_that_is_a_hunter() {
    let mut arena = placed(HALL, "", &[Cell(2, 4), Cell(4, 4), Cell(10, 4), Cell(12, 4)]);
    play(&mut arena, Move::Stand, 4);
    let bodies = &arena.world().bodies;
    assert_eq!(bodies.iter().map(|body| body.target).collect::<Vec<_>>(), [None, Some(0), Some(3), Some(2)]);
    assert!(bodies[1].health == 200.0 && bodies[2].health < 200.0);
    // Shots at hunters are not the dodger's to count.
    assert_eq!(arena.tally().damage, 200.0 - bodies[DODGER].health);
}

#[test]
fn one_that_runs_low_fetches_the_matching_power_up_which_comes_back() {
    for (supply, health, ammunition) in [(Supply::Health, 60.0, 40), (Supply::Ammunition, 200.0, 3)] {
        let mut arena = edited(&placed(HALL, "", &[Cell(8, 1), Cell(8, 4)]), |world| {
            world.bodies[HUNTER].health = health;
            world.bodies[HUNTER].ammunition = ammunition;
            world.bodies[DODGER].health = 1e6;
        });
        let is_there =
            |arena: &Arena| arena.world().power_ups.iter().any(|it| it.supply == supply && it.wait == 0);
        for _ in 0..100 {
            if is_there(&arena) {
                arena.turn(Move::Stand);
            }
        }
        let hunter = arena.world().bodies[HUNTER];
        let expected = if supply == Supply::Health { 110.0 } else { 200.0 };
        assert_eq!((hunter.health, hunter.ammunition, arena.tally().shots), (expected, 40, 0));

        // Out of the way, or it would take it again.
        arena = edited(&arena, |world| (world.bodies[HUNTER].health, world.bodies[HUNTER].wait) = (0.0, 999));
        play(&mut arena, Move::Stand, 199);
        assert!(!is_there(&arena));
        arena.turn(Move::Stand);
        assert!(is_there(&arena));
    }
}

#[test]
fn a_dead_one_comes_back_where_it_started_after_three_seconds() {
    let mut arena = edited(&placed(HALL, "health=100", &[Cell(0, 4), Cell(15, 4)]), |world| {
        world.missiles.push(rocket(world.bodies[HUNTER].position, Point::new(-45.0, 0.0), 1.0));
    });
    play(&mut arena, Move::Stand, 59);
    assert!(!arena.world().bodies[HUNTER].is_alive());
    arena.turn(Move::Stand);
    let hunter = arena.world().bodies[HUNTER];
    assert_eq!((hunter.health, hunter.position), (100.0, Map::centre(Cell(15, 4))));
}

/// A dodger in mid-hall that runs north while its goal lies to the east, and the rocket that a
/// hunter to the west fires at it. With `blocked`, a missile already rules out running east.
fn first_rocket(shooter: &str, blocked: bool) -> (Point, f64) {
    let keys = format!("weapon=rocket shooter={shooter}");
    let here = Map::centre(Cell(6, 4));
    let mut rounds = (0..).map(|seed| arena(HALL, &keys, seed));
    let eastward = rounds.find(|arena| matches!(arena.world().goal, Cell(12.., 4))).unwrap();
    let mut arena = edited(&eastward, |world| world.bodies[DODGER].position = here);
    arena.turn(Move::Stand);
    arena = edited(&arena, |world| {
        world.bodies[DODGER].velocity = Move::North.direction() * SPEED;
        world.bodies[HUNTER].position = Map::centre(Cell(3, 4));
        world.bodies[HUNTER].wait = 0;
        let mut oncoming = rocket(here + Point::new(900.0, 0.0), Point::new(-45.0, 0.0), 15.0);
        oncoming.flight.splash_radius = 1.0;
        world.missiles.extend(blocked.then_some(oncoming));
    });
    arena.turn(Move::Stand);
    let Threat { position, velocity, lifetime, .. } = arena.world().missiles.last().unwrap().flight;
    (position + velocity * lifetime - here, lifetime + 1.0)
}

#[test]
fn each_way_of_aiming_bursts_its_rocket_where_it_expects_the_dodger() {
    for (shooter, blocked, step, pace) in [
        ("direct", false, Move::Stand, 0.0),
        ("leading", false, Move::North, 1.0),
        ("anticipating", false, Move::East, 1.0),
        ("anticipating", true, Move::NorthEast, 1.0),
        ("herder", false, Move::East, 0.5),
    ] {
        let (burst, turns) = first_rocket(shooter, blocked);
        assert!(burst.distance(step.direction() * (SPEED * pace * turns)) < 1e-6, "{shooter}: {burst:?}");
    }
}

proptest! {
    #![proptest_config(crate::cases(200))]

    #[test]
    fn a_hunter_finds_a_dodger_that_stands_anywhere(seed: u64, caps in prop::sample::select(vec![0, 1, 3, 100])) {
        let mut arena = arena("generated", &format!("shooter=direct max_iterations={caps} max_expansions={caps}"), seed);
        prop_assert!((0..3000).any(|_| arena.turn(Move::Stand).over));
    }

    #[test]
    fn no_hunter_falls_into_a_pit(seed: u64, map in "generated|ledges") {
        let (mut arena, mut rng) = (arena(&map, "hunters=3 blur=2", seed), rng_of(seed));
        for _ in 0..600 {
            arena.turn(wander(&arena, &mut rng));
            let world = arena.world();
            for hunter in &world.bodies[HUNTER..] {
                prop_assert_eq!(world.map.tile(Map::cell(hunter.position)), Tile::Floor);
            }
        }
    }
}
