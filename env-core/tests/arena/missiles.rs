//! Bodies and missiles in motion.

use proptest::prelude::*;
use sidestep_core::Game;
use sidestep_core::arena::{Cell, DODGER, Map, Move, RADIUS, SPEED, Tile, Weapon};
use sidestep_core::geometry::Point;

use crate::stage::{HALL, arena, edited, placed, play, rng_of, rocket, wander};

#[test]
fn a_body_runs_320_units_a_second_in_every_direction() {
    for &step in &Move::ALL[1..] {
        let mut arena = placed(HALL, "", &[Cell(8, 4)]);
        play(&mut arena, step, 20);
        let run = arena.world().dodger().position - Map::centre(Cell(8, 4));
        assert!(run.distance(step.direction() * 320.0) < 1e-9);
    }
}

#[test]
fn a_wall_stops_a_body_and_a_pit_kills_it() {
    let mut walled = placed("..#", "", &[Cell(0, 0)]);
    play(&mut walled, Move::East, 30);
    let dodger = walled.world().dodger();
    assert!(dodger.health == 200.0 && (256.0 - RADIUS - SPEED..=256.0 - RADIUS).contains(&dodger.position.x));

    let mut ledge = placed("..~", "", &[Cell(0, 0)]);
    assert_eq!((1..30).find(|_| ledge.turn(Move::East).over), Some(12));
}

#[test]
fn the_weapons_have_the_figures_of_quake() {
    for (weapon, speed, damage, splash, shots) in
        [("rocket", 900.0, 100.0, (100.0, 120.0), 4), ("plasma", 2000.0, 20.0, (15.0, 20.0), 32)]
    {
        let keys = format!("weapon={weapon} shooter=direct health=10000");
        let (mut arena, mut fired) = (placed(HALL, &keys, &[Cell(5, 4), Cell(8, 4)]), 0);
        for _ in 0..64 {
            arena.turn(Move::Stand);
            for flight in arena.world().missiles.iter().filter(|it| it.age == 1).map(|it| it.flight) {
                assert_eq!((flight.velocity.length() * 20.0, flight.damage), (speed, damage));
                assert_eq!((flight.splash_damage, flight.splash_radius), splash);
                fired += 1;
            }
        }
        let tally = arena.tally();
        assert_eq!((fired, tally.hits), (shots, tally.shots));
        assert_eq!(arena.world().dodger().health, 10000.0 - damage * tally.hits as f64);
    }
}

#[test]
fn splash_fades_with_the_distance_and_counts_as_a_hit() {
    for (gap, damage) in [(30.0, 75.0), (90.0, 25.0), (121.0, 0.0)] {
        let mut arena = edited(&placed(HALL, "", &[Cell(8, 4)]), |world| {
            let beside = world.dodger().position + Point::new(RADIUS + gap, 45.0);
            world.missiles.push(rocket(beside, Point::new(0.0, -45.0), 1.0));
        });
        arena.turn(Move::Stand);
        let tally = arena.tally();
        assert_eq!((tally.shots, tally.hits, tally.damage), (1, u64::from(damage > 0.0), damage));
    }
}

#[test]
fn a_killing_blow_costs_only_the_health_that_was_left() {
    let mut arena = placed("..~..\n.....", "weapon=rocket health=30", &[Cell(1, 0), Cell(3, 0)]);
    (0..10).find(|_| arena.turn(Move::Stand).over).unwrap();
    assert_eq!(arena.tally().damage, 30.0);
}

#[test]
fn missiles_fly_over_pits_and_no_splash_passes_a_wall() {
    let mut open = placed("..~..\n.....", "weapon=rocket", &[Cell(1, 0), Cell(3, 0)]);
    play(&mut open, Move::Stand, 10);
    assert_eq!(open.tally().damage, 100.0);

    let mut covered = edited(&placed("..#..\n.....", "", &[Cell(1, 0)]), |world| {
        world.bodies[DODGER].position.x = 256.0 - RADIUS;
        world.missiles.push(rocket(Point::new(384.0 + 45.0, 64.0), Point::new(-45.0, 0.0), 1.0));
    });
    covered.turn(Move::Stand);
    assert_eq!((covered.tally().shots, covered.tally().damage), (1, 0.0));
}

proptest! {
    #![proptest_config(crate::cases(300))]

    #[test]
    fn no_missile_tunnels_through_a_running_body(
        step in 0..Move::COUNT, heading in 0.0..6.3, speed in 45.0..400.0, time in 1.0..5.0, miss in -29.0..29.0f64,
    ) {
        // It passes the middle of the body by `miss`, at a time between two turns.
        let (step, velocity) = (Move::ALL[step], Point::along(heading) * speed);
        let mut arena = edited(&placed(HALL, "", &[Cell(8, 4)]), |world| {
            let closing = velocity - step.direction() * SPEED;
            let from = world.dodger().position + closing.unit().right() * miss - closing * time;
            world.missiles.push(rocket(from, velocity, 40.0));
        });
        play(&mut arena, step, 6);
        prop_assert_eq!(arena.tally().hits, u64::from(miss.abs() < RADIUS));
    }

    #[test]
    fn no_missile_or_body_ever_enters_a_wall(seed: u64) {
        let (mut arena, mut rng) = (arena("generated", "hunters=4", seed), rng_of(seed));
        for _ in 0..200 {
            arena.turn(wander(&arena, &mut rng));
            let world = arena.world();
            let in_wall = |at: Point| world.map.tile(Map::cell(at)) == Tile::Wall;
            for flight in world.missiles.iter().filter(|it| it.age == 1).map(|it| it.flight) {
                // From the muzzle to the burst, two units at a time.
                let (start, way) = (flight.position - flight.velocity, flight.velocity.unit());
                let length = flight.velocity.length() * (flight.lifetime + 1.0);
                prop_assert!(!(0..length as u32).step_by(2).any(|far| in_wall(start + way * f64::from(far))));
            }
            for body in &world.bodies {
                let corner = |step: &Move| step.direction() * (RADIUS * 1.41);
                let mut corners = Move::ALL.iter().filter(|step| step.is_diagonal()).map(corner);
                prop_assert!(!corners.any(|corner| in_wall(body.position + corner)));
            }
        }
    }

    #[test]
    fn the_forecast_of_an_option_is_what_the_world_then_does(seed: u64, step in 0..Move::COUNT) {
        let mut rng = rng_of(seed);
        let mut arena = edited(&placed(HALL, "health=10000", &[Cell(8, 4)]), |world| {
            for _ in 0..4 {
                let from = world.dodger().position + Point::along(rng.between(0.0, 6.3)) * rng.between(0.0, 400.0);
                let spot = world.dodger().position + Point::along(rng.between(0.0, 6.3)) * 100.0;
                let velocity = (spot - from).unit() * Weapon::rocket().pace();
                world.missiles.push(rocket(from, velocity, rng.between(1.0, 14.0)));
            }
        });
        let forecast = arena.percept().threatened_options(|_| true).map_or(0.0, |options| options[step].damage);
        play(&mut arena, Move::ALL[step], 20);
        prop_assert!((arena.tally().damage - forecast).abs() < 1e-6);
    }
}
