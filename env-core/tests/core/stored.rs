//! A damaged field of a saved state is refused by name, however deep it lies.

use serde_json::{Value, json};
use sidestep_core::arena::Arena;
use sidestep_core::duel::Duel;
use sidestep_core::{Env, Game};

use crate::common::config;

/// The first value under `key`, at any depth.
fn find<'a>(state: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    match state {
        Value::Object(fields) => fields
            .iter_mut()
            .find_map(|(name, value)| if name == key { Some(value) } else { find(value, key) }),
        Value::Array(items) => items.iter_mut().find_map(|item| find(item, key)),
        _ => None,
    }
}

/// Saves a game with a shot in flight, puts `bad` at the end of `path`, and returns why that does not open.
fn refusal<G: Game<Command: Default>>(words: &str, path: &str, bad: Value) -> String {
    let config = config(words);
    let mut env = Env::<G>::new(&config, 1);
    for _ in 0..34 {
        env.step(&config, &mut |_: &G| G::Command::default(), &mut ());
    }
    let mut state = serde_json::to_value(&env).unwrap();
    assert!(serde_json::from_value::<Env<G>>(state.clone()).is_ok());
    *path.split(' ').fold(&mut state, |state, key| find(state, key).expect(key)) = bad;
    serde_json::from_value::<Env<G>>(state).err().expect(path).to_string()
}

#[test]
fn a_damaged_duel_is_refused_with_the_field_and_what_it_allows() {
    for (words, path, bad, expected) in [
        ("", "world idle_pool", json!(11), ".idle_pool is 11.0; allowed: 0.0 to 10.0"),
        ("", "world bullets power", json!(4), "Bullet.power is 4.0; allowed: 0.0 to 3.0"),
        ("", "world robots velocity", json!(10), ".status.motion.velocity is 10.0; allowed: -9.0 to 9.0"),
        ("", "tracker waves speed", json!(0), "Wave.speed is 0.0; allowed: 10.0 to 20.0"),
        ("", "tracker seen direction", json!(2), "Target.direction is 2.0; allowed: -1.0 to 1.0"),
        ("", "tracker last_scan_turn", json!(35), ".last_scan_turn is 35; allowed: 0 to 34"),
        ("", "shooter mover", Value::Null, "missing field `mover`"),
        ("", "visits counts", json!([]), ".counts has 0 items; allowed: 45"),
        ("", "watcher frame_skip", json!(0), ".frame_skip is 0; allowed: 1 to"),
        ("observation=heard", "observer frame_skip", json!(0), "Listener.frame_skip is 0; allowed: 1 to"),
        ("rules=tank-royale", "world bots speed", json!(10), "World.bots[0].speed is 10.0; allowed:"),
        ("rules=tank-royale", "world flights way x", json!(2), "Flight.way.x is 2.0; allowed:"),
    ] {
        let refusal = refusal::<Duel>(words, path, bad);
        assert!(refusal.contains(expected), "{path}: {refusal}");
    }
}

#[test]
fn so_is_a_damaged_arena() {
    for (path, bad, expected) in [
        ("world goal", json!([99, 0]), "World.goal is [99, 0], which is off the map"),
        ("world power_ups", json!([]), "World.power_ups are not those of the map"),
        ("world speed", json!(41), "World.speed is 41.0; allowed: 1.0 to 40.0"),
        ("tactics weapons rate", json!(0), "weapon 1: `rate` cannot be 0; allowed: a number from 0.1 to 20"),
        ("game hunters", json!([]), "Arena.hunters has 0 items; allowed: 1"),
        ("tactics blur", json!(-1), "Tactics.limits.blur is -1.0; allowed: 0.0 to 100.0"),
    ] {
        let refusal = refusal::<Arena>("weapons={name='dart'}", path, bad);
        assert!(refusal.contains(expected), "{path}: {refusal}");
    }
}
