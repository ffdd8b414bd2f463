//! The generated dodgers: how battles draw them, and that each kind moves as its name says.

use std::collections::HashSet;

use sidestep_agents::dodgers::generated::{DodgerKind, DodgerRecipe};
use sidestep_agents::gun::{GunConfig, GunGame};
use sidestep_agents::versus::{Versus, VersusConfig};
use sidestep_agents::{Privileged, Registry};
use sidestep_core::config::Config;
use sidestep_core::duel::family::TRAINING_SEEDS;
use sidestep_core::duel::shooters::generated::{GunKind, Recipe};
use sidestep_core::duel::{DODGER, Duel, Event, Percept};
use sidestep_core::geometry::{Point, wrap_bearing};
use sidestep_core::random::Key;
use sidestep_core::{Action, Env, Game, Inspect};

use crate::common::{config, settings};

fn key(seed: u64) -> Key {
    Key { seed, ..Key::default() }
}

/// The seeds in the name of an opponent.
fn seeds_in(name: &str) -> Vec<u64> {
    name.split(['+', ':']).filter_map(|part| part.strip_prefix("seed=")?.parse().ok()).collect()
}

fn drawn(words: &str) -> HashSet<u64> {
    let config: GunConfig = config(words);
    (0..200).flat_map(|seed| seeds_in(&GunGame::new(&config, key(seed)).shooter_name())).collect()
}

/// The dodger's position after each of so many shots at it.
fn positions(env: &mut Env<GunGame>, config: &GunConfig, shots: u32) -> Vec<Point> {
    let shoot = |shot| {
        env.step(config, |game| game.command(Action::Discrete(shot * 7 % 31)), &mut ());
        env.game().as_match().percepts()[DODGER].me.motion.position
    };
    (0..shots).map(shoot).collect()
}

#[test]
fn battles_draw_from_dodger_seeds_and_by_default_never_from_the_test_set() {
    assert_eq!(drawn("dodger=generated dodger_seeds=[5,8]"), [5, 6, 7].into());
    assert_eq!(drawn("dodger=generated:seed=9 dodger_seeds=[5,8]"), [9].into());
    let training = drawn("dodger=generated");
    assert!(training.len() == 200 && training.iter().all(|seed| TRAINING_SEEDS.contains(seed)));
    let kinds: HashSet<_> = training.iter().map(|&seed| DodgerRecipe::of(seed).kind()).collect();
    assert_eq!(kinds.len(), DodgerKind::ALL.len());
}

#[test]
fn a_kind_draws_only_its_own_dodgers_from_the_range() {
    for &kind in DodgerKind::ALL {
        let seeds = drawn(&format!("dodger=generated:kind={kind} dodger_seeds=[1000,1400]"));
        assert!(seeds.len() > 1, "{kind}");
        assert!(
            seeds.iter().all(|&seed| (1000..1400).contains(&seed) && DodgerRecipe::of(seed).kind() == kind)
        );
    }
}

#[test]
fn a_drawn_dodger_lasts_its_battle_and_its_name_or_a_snapshot_plays_it_again() {
    let words = "episode=battle rounds=99 max_turns=200 shooter_movement=orbit";
    for kind in DodgerKind::ALL {
        let drawing: GunConfig = config(&format!("dodger=generated:kind={kind} {words}"));
        for seed in 0..6 {
            let mut original = Env::<GunGame>::new(&drawing, seed);
            let name = original.game().shooter_name();
            let named: GunConfig = config(&format!("dodger={name} {words}"));
            let start = positions(&mut original, &drawing, 30);
            assert_eq!(positions(&mut Env::new(&named, seed), &named, 30), start, "{name}");

            let mut restored: Env<GunGame> =
                serde_json::from_str(&serde_json::to_string(&original).unwrap()).unwrap();
            assert_eq!(
                positions(&mut restored, &drawing, 20),
                positions(&mut original, &drawing, 20),
                "{name}"
            );
            assert_eq!(restored.game().shooter_name(), name);
        }
    }
}

#[test]
fn a_robot_draws_each_half_from_its_own_range_and_plays_what_its_name_says() {
    let ranges = "dodger_seeds=[100,200] gun_seeds=[300,400]";
    let drawing: VersusConfig =
        config(&format!("opponent=generated:kind=orbit+generated:kind=bins {ranges}"));
    let commands = |config: &VersusConfig, seed| -> Vec<_> {
        let mut env = Env::<Versus>::new(config, seed);
        let step = |_| {
            env.step(config, |game| game.command(Action::Discrete(0)), &mut ());
            env.game().as_match().commands
        };
        (0..100).map(step).collect()
    };
    for seed in 0..10 {
        let name = Env::<Versus>::new(&drawing, seed).game().shooter_name();
        let [dodger, gun] = seeds_in(&name)[..] else { panic!("{name}") };
        assert!((100..200).contains(&dodger) && (300..400).contains(&gun), "{name}");
        assert_eq!(
            (DodgerRecipe::of(dodger).kind(), Recipe::of(gun).kind()),
            (DodgerKind::Orbit, GunKind::Bins)
        );
        assert_eq!(commands(&config(&format!("opponent={name}")), seed), commands(&drawing, seed), "{name}");
    }
}

#[test]
fn a_label_keeps_a_drawn_seed_and_new_seeds_bring_their_dodger_at_the_next_round() {
    let mut game = GunGame::new(&config("dodger=any=generated dodger_seeds=[4,5]"), key(0));
    assert_eq!(game.shooter_name(), "any:seed=4");
    game.start_round(&config("dodger=any=generated dodger_seeds=[6,7]"), Key { round: 1, ..key(0) });
    assert_eq!(game.shooter_name(), "any:seed=6");
    assert_eq!(GunGame::new(&config("dodger=seven=generated:seed=7"), key(0)).shooter_name(), "seven");
}

#[test]
fn bad_options_and_seeds_are_refused_by_name() {
    let other = DodgerKind::ALL.iter().find(|&&kind| kind != DodgerRecipe::of(5).kind()).unwrap();
    for (words, cause) in [
        ("dodger_seeds=[3,3]".into(), "`dodger_seeds` cannot be [3,3]; allowed: [low, high]"),
        ("dodger=generated:seed=-1".into(), "`seed` cannot be -1"),
        ("dodger=generated:kind=expert".into(), "allowed: none, walls, circles"),
        (format!("dodger=generated:kind={other}:seed=5"), "with the seed 5"),
        (format!("dodger=generated:kind={other} dodger_seeds=[5,6]"), "`dodger_seeds` cannot be [5,6]"),
    ] {
        let refusal = GunConfig::from_settings(&settings(&words)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    let other = GunKind::ALL.iter().find(|&&kind| kind != Recipe::of(5).kind()).unwrap();
    let words = format!("opponent=still+generated:kind={other} gun_seeds=[5,6]");
    assert!(VersusConfig::from_settings(&settings(&words)).unwrap_err().to_string().contains("`gun_seeds`"));
}

#[test]
fn nearly_every_seed_has_a_description_of_its_own() {
    let descriptions: HashSet<_> = (0..500).map(|seed| DodgerRecipe::of(seed).description()).collect();
    assert!(descriptions.len() > 400, "{}", descriptions.len());
}

/// The median of `measure` over some dodgers of `kind`. It is given a round's percepts, once the dodger has had time to
/// get going. The shots are light, so that the round lasts.
fn median(kind: &str, words: &str, measure: impl Fn(&[Percept]) -> f64) -> f64 {
    let config = config(&format!("shooter=random power=0.5 max_turns=700 {words}"));
    let play = |seed| {
        let mut env = Env::<Duel>::new(&config, seed);
        let mut dodger = Duel::handcrafted(&format!("generated:kind={kind}")).unwrap();
        let mut percepts = Vec::new();
        while env.end().is_none() {
            let new_round = (env.turn() == 0).then(|| env.key());
            env.step(&config, |duel| dodger.play(duel, new_round), &mut ());
            percepts.push(env.game().percept().clone());
        }
        measure(&percepts[percepts.len() / 4..])
    };
    let mut measured: Vec<_> = (0..21).map(play).collect();
    measured.sort_by(f64::total_cmp);
    measured[10]
}

/// The mean of `value`, which is given each percept and the next.
fn mean(percepts: &[Percept], value: impl Fn(&Percept, &Percept) -> f64) -> f64 {
    percepts.windows(2).map(|pair| value(&pair[0], &pair[1])).sum::<f64>() / (percepts.len() - 1) as f64
}

/// How far it is from the nearest wall along each axis.
fn gaps(percept: &Percept) -> [f64; 2] {
    let ((low, high), at) = (percept.setup.bounds(), percept.me.motion.position);
    [(at.x - low.x).min(high.x - at.x), (at.y - low.y).min(high.y - at.y)]
}

#[test]
fn each_kind_moves_as_its_name_says() {
    type Value = fn(&Percept, &Percept) -> f64;
    let speed: Value = |now, _| now.me.motion.velocity.abs();
    let turn: Value = |now, next| wrap_bearing(next.me.motion.heading - now.me.motion.heading).to_degrees();
    let turning: Value =
        |now, next| wrap_bearing(next.me.motion.heading - now.me.motion.heading).to_degrees().abs();
    let velocity: Value = |now, _| now.me.motion.velocity;
    let from_wall: Value = |now, _| gaps(now)[0].min(gaps(now)[1]);
    let from_corner: Value = |now, _| gaps(now)[0].max(gaps(now)[1]);
    let distance: Value = |now, _| now.scan.map_or(0.0, |enemy| enemy.distance);
    let sideways: Value =
        |now, _| now.scan.map_or(0.0, |enemy| Point::along(enemy.bearing).cross(now.me.motion.step()).abs());
    let from_reflection: Value = |now, _| {
        now.scan
            .map_or(0.0, |enemy| (now.setup.field - enemy.motion.position).distance(now.me.motion.position))
    };
    let hits: Value =
        |now, _| now.events.iter().filter(|event| matches!(event, Event::HitByBullet { .. })).count() as f64;

    let mut faults = Vec::new();
    for (kind, words, name, value, expected) in [
        ("walls", "", "gap to a wall", from_wall, 0.0..45.0),
        ("walls", "", "speed", speed, 5.0..8.0),
        ("circles", "", "net turn", turn, 3.0..10.0),
        ("weave", "", "net turn", turn, 0.0..0.7),
        ("weave", "", "turning", turning, 3.0..10.0),
        ("oscillator", "", "net velocity", velocity, 0.0..1.0),
        ("oscillator", "", "speed", speed, 3.5..8.0),
        ("corners", "", "gap to a corner", from_corner, 0.0..150.0),
        ("stop-and-go", "", "speed", speed, 1.5..6.0),
        // Hardly a shot is fired, and the round ends before the inactivity zap, which it would take for shots.
        ("stop-and-go", "gun_cooling_rate=0.01 max_turns=440", "speed", speed, 0.05..0.8),
        ("orbit", "", "lateral speed", sideways, 4.0..8.0),
        ("points", "", "speed", speed, 3.5..8.0),
        ("minimum-risk", "", "distance", distance, 330.0..700.0),
        ("minimum-risk", "", "lateral speed", sideways, 4.0..8.0),
        ("rammer", "", "distance", distance, 0.0..60.0),
        ("mirror", "shooter_movement=random", "gap to the reflection", from_reflection, 0.0..60.0),
        ("surfer", "shooter=head-on", "hits a turn", hits, 0.0..0.002),
    ] {
        let found = median(kind, words, |percepts| mean(percepts, value).abs());
        if !expected.contains(&found) {
            faults.push(format!("{kind} {words}: {name} is {found}, and not in {expected:?}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
