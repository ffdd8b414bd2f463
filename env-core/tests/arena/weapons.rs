//! Weapons and running speeds from the config.

use proptest::prelude::*;
use proptest::sample::select;
use sidestep_core::Game;
use sidestep_core::arena::dodge::Threat;
use sidestep_core::arena::{Arena, ArenaConfig, Cell, DODGER, Map, Move, Tile, Weapon};
use sidestep_core::config::{Config, Settings};
use sidestep_core::geometry::Point;

use crate::stage::{HALL, arena, edited, placed, play, rng_of, rocket, wander};

const HUNTER: usize = DODGER + 1;

/// The flights of the first shot at a dodger that stands three tiles east of the hunter.
fn first_shot(weapon: &str) -> Vec<Threat> {
    let mut arena =
        placed(HALL, &format!("shooter=direct weapons={{name='own',{weapon}}}"), &[Cell(8, 4), Cell(5, 4)]);
    arena.turn(Move::Stand);
    arena.world().missiles.iter().map(|missile| missile.flight).collect()
}

#[test]
fn missiles_fan_out_evenly_and_a_ring_has_one_on_the_aim() {
    let angles = |weapon| {
        let mut angles: Vec<_> = first_shot(weapon)
            .iter()
            .map(|flight| Point::new(1.0, 0.0).angle_to(flight.velocity).to_degrees().round() as i32)
            .collect();
        angles.sort_unstable();
        angles
    };
    assert_eq!(angles("spread=90"), [0]);
    assert_eq!(angles("missiles=4,spread=30"), [-15, -5, 5, 15]);
    assert_eq!(angles("missiles=5,spread=360"), [-144, -72, 0, 72, 144]);
}

#[test]
fn a_missile_bursts_at_its_range_its_lifetime_or_its_fuse() {
    for (weapon, distance) in [("range=500", 500.0), ("lifetime=0.5", 450.0), ("fuse=true", 384.0)] {
        let flight = first_shot(weapon)[0];
        assert!((flight.velocity.length() * (flight.lifetime + 1.0) - distance).abs() < 1e-9, "{weapon}");
    }
}

#[test]
fn a_shot_costs_once_and_each_of_its_missiles_counts() {
    let keys = "shooter=direct health=1000 weapons={name='own',speed=4000,rate=4,cost=3,damage=7,missiles=2,spread=0}";
    let mut arena = placed(HALL, keys, &[Cell(8, 4), Cell(5, 4)]);
    play(&mut arena, Move::Stand, 20);
    let tally = arena.tally();
    assert_eq!((tally.shots, tally.hits, tally.damage), (8, 8, 56.0));
    assert_eq!(arena.world().bodies[HUNTER].ammunition, 40 - 4 * 3);
}

#[test]
fn a_hunter_fires_the_shortest_weapon_that_reaches_or_walks_until_one_does() {
    let weapons = "weapons=[{name='rocket'},{name='far',range=1500},{name='near',range=300}]";
    let fired = |weapon: &str, tiles: i32| {
        let mut arena = placed(HALL, &format!("{weapons} weapon={weapon}"), &[Cell(tiles, 4), Cell(0, 4)]);
        let turn = (0..200).find(|_| !arena.turn(Move::Stand).over && !arena.world().missiles.is_empty());
        (arena.world().missiles[0].weapon.to_string(), turn > Some(0))
    };
    for (weapon, tiles, name, walked) in [
        ("all", 2, "near", false),
        ("all", 3, "far", false),
        ("all", 4, "rocket", false),
        ("all", 8, "far", false),
        ("all", 15, "far", true),
        ("Near", 8, "near", true),
        ("rocket", 2, "rocket", false),
    ] {
        assert_eq!(fired(weapon, tiles), (name.into(), walked), "{weapon} at {tiles} tiles");
    }
}

#[test]
fn a_missile_that_is_no_faster_than_its_target_leads_it_only_if_they_can_meet() {
    for (speed, step, leads) in [
        (300, Move::NorthWest, true),
        (320, Move::NorthWest, true),
        (300, Move::North, false),
        (320, Move::East, false),
    ] {
        let keys = format!("shooter=leading weapons={{name='own',speed={speed}}}");
        let mut arena = edited(&placed(HALL, &keys, &[Cell(8, 4), Cell(5, 4)]), |world| {
            world.bodies[DODGER].velocity = step.direction() * world.speed;
        });
        arena.turn(step);
        assert_eq!(arena.world().missiles[0].flight.velocity.y != 0.0, leads, "{speed}, {step}");
        play(&mut arena, step, 19);
        assert_eq!(arena.tally().hits, u64::from(leads), "{speed}, {step}");
    }
}

#[test]
fn the_dodge_sees_a_slow_missile_that_it_could_run_into_from_behind() {
    let arena = edited(&placed(HALL, "running_speed=800", &[Cell(1, 4)]), |world| {
        let ahead = world.dodger().position + Point::new(60.0, 0.0);
        world.missiles.push(rocket(ahead, Point::new(30.0, 0.0), 40.0));
    });
    assert_eq!(arena.percept().threatened_options(|_| true).unwrap()[Move::East as usize].damage, 100.0);
}

#[test]
fn everyone_runs_at_the_running_speed_and_nobody_slips_between_two_corners() {
    let mut chase = placed(HALL, "running_speed=500", &[Cell(0, 4), Cell(15, 4)]);
    chase.turn(Move::North);
    assert!(chase.world().bodies.iter().all(|body| (body.velocity.length() - 25.0).abs() < 1e-9));

    let mut cornered = edited(&placed("..#.\n..#.\n##..", "running_speed=800", &[Cell(1, 1)]), |world| {
        world.bodies[DODGER].position = Point::new(241.0, 241.0);
    });
    play(&mut cornered, Move::SouthEast, 3);
    assert_eq!(Map::cell(cornered.world().dodger().position), Cell(1, 1));
}

#[test]
fn a_table_named_for_a_built_in_weapon_changes_only_what_it_says() {
    let text = "\u{feff}[[Weapons]]\r\nName = ' Rocket'\r\nSplash-Radius = 60\r\nmissiles = 3.0\r\n";
    let config = ArenaConfig::from_settings(&Settings::from_toml(text).unwrap()).unwrap();
    assert_eq!(config.weapons[..], [Weapon { splash_radius: 60.0, missiles: 3, ..Weapon::rocket() }]);
    assert_eq!(ArenaConfig::from_settings(&config.settings()), Ok(config));
}

#[test]
fn a_refusal_names_the_weapon_the_key_and_what_is_allowed() {
    let too_many = format!("weapons=[{}]", ["{name='a'}"; 17].join(","));
    for (assignment, words) in [
        (
            "weapons=[{name='a'},{name='b',speed=0}]",
            "weapon 2: `speed` cannot be 0; allowed: a number from 100",
        ),
        ("weapons={name='a',rate=nan}", "`rate` cannot be \"NaN\""),
        ("weapons={name='a',sped=1}", "unknown key `sped` (set to 1); allowed: name, speed, rate"),
        ("weapons={name='a',cost=1,Cost=2}", "`Cost` is given twice"),
        ("weapons={name='a',splash_radius=129}", "from 0 to 128"),
        ("weapons={speed=900}", "weapon 1: it has no `name`"),
        ("weapons={name='<b>'}", "`name` cannot be \"<b>\"; allowed: a letter"),
        ("weapons={name='both'}", "kept for selecting every weapon"),
        ("weapons=[{name='a'},{name='A'}]", "two weapons are named `a`"),
        ("weapons=rocket", "it is not a table"),
        ("weapons=[]", "it has 0 weapons"),
        (&too_many, "it has 17 weapons"),
        ("weapons={name='a',missiles=64,rate=4}", "320 missiles in flight; allowed: up to 256"),
        ("weapon=shotgun", "`weapon` cannot be \"shotgun\"; allowed: both (or all), rocket, plasma"),
        ("running_speed=801", "from 50 to 800"),
    ] {
        let message = ArenaConfig::from_settings(&assignment.parse().unwrap()).unwrap_err().to_string();
        assert!(message.contains(words), "{assignment}: {message}");
    }
}

/// A weapon whose every key is at one of its ends, or between.
fn extreme_weapon() -> impl Strategy<Value = String> {
    let keys: [&[&str]; 8] = [
        &["speed=100", "speed=320", "speed=800", "speed=20000"],
        &["rate=0.1", "rate=3", "rate=20"],
        &["range=200", "range=4000"],
        &["cost=0", "cost=40"],
        &["damage=0", "damage=1000000", "splash=50,splash_radius=128", "splash=1000000,splash_radius=0"],
        &["missiles=1", "missiles=2,spread=0", "missiles=7,spread=359", "missiles=64,spread=360"],
        &["lifetime='none'", "lifetime=0.05", "lifetime=10"],
        &["fuse=true", "fuse=false"],
    ];
    keys.map(select).prop_map(|keys| keys.join(","))
}

proptest! {
    #![proptest_config(crate::cases(80))]

    #[test]
    fn no_allowed_config_takes_anything_through_a_wall_or_past_its_bounds(
        seed: u64,
        weapons in (extreme_weapon(), extreme_weapon())
            .prop_map(|(a, b)| format!("weapons=[{{name='a',{a}}},{{name='b',{b}}}]"))
            .prop_filter("allowed", |keys| ArenaConfig::from_settings(&keys.parse().unwrap()).is_ok()),
        speed in select(vec![50, 320, 800]),
    ) {
        let keys = format!("hunters=4 running_speed={speed} {weapons}");
        let (mut arena, mut rng) = (arena("generated", &keys, seed), rng_of(seed));
        let room = arena.world().missiles.capacity();
        for _ in 0..300 {
            arena.turn(wander(&arena, &mut rng));
            let world = arena.world();
            let tile = |at: Point| world.map.tile(Map::cell(at));
            for flight in world.missiles.iter().filter(|it| it.age == 1).map(|it| it.flight) {
                let (start, way) = (flight.position - flight.velocity, flight.velocity.unit());
                let length = flight.velocity.length() * (flight.lifetime + 1.0);
                prop_assert!(length.is_finite());
                prop_assert!((0..length as u32).step_by(16).all(|far| tile(start + way * f64::from(far)) != Tile::Wall));
            }
            prop_assert!(world.bodies.iter().all(|body| world.map.ground(body.position) != Tile::Wall));
            prop_assert!(world.bodies[HUNTER..].iter().all(|body| tile(body.position) == Tile::Floor));
            prop_assert_eq!(world.missiles.capacity(), room);
        }
        let restored: Arena = serde_json::from_value(serde_json::to_value(&arena).unwrap()).unwrap();
        let [ours, theirs] = [arena, restored].map(|mut arena| {
            play(&mut arena, Move::Stand, 50);
            arena.world().clone()
        });
        prop_assert_eq!(ours, theirs);
    }
}
