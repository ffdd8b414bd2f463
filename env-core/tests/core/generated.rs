//! The generated guns: what must hold for every seed, and how battles draw them.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use serde_json::{Value, json};
use sidestep_core::config::Config;
use sidestep_core::duel::family::TRAINING_SEEDS;
use sidestep_core::duel::rules::MAX_SPEED;
use sidestep_core::duel::shooters::generated::{GunKind, Recipe};
use sidestep_core::duel::steering::Orbit;
use sidestep_core::duel::{DODGER, Drive, Duel, DuelConfig, NamedGun, Percept, SHOOTER};
use sidestep_core::random::Key;
use sidestep_core::{Env, Game, Inspect, Measure, Tally};

use crate::common::{config, episode};

/// Circles the shooter, and turns round only rarely.
fn circle(duel: &Duel) -> Drive {
    let Percept { setup, me, turn, scan, .. } = duel.percept();
    let orbit = Orbit { centre: scan.unwrap().motion.position, distance: 350.0, lean: 0.5 };
    orbit.drive(setup, &me.motion, if turn % 300 < 150 { 1.0 } else { -1.0 })
}

fn weave(duel: &Duel) -> Drive {
    let turn = duel.percept().turn;
    Drive {
        speed: if turn % 37 < 22 { MAX_SPEED } else { -6.0 },
        turn: if turn % 53 < 20 { 0.06 } else { -0.03 },
    }
}

fn key(seed: u64) -> Key {
    Key { seed, ..Key::default() }
}

/// Both robots' gun turns, over so many `turns`.
fn swings(env: &mut Env<Duel>, config: &DuelConfig, turns: usize) -> Vec<[f64; 2]> {
    let swing = |_| {
        env.step(config, &mut weave, &mut ());
        [DODGER, SHOOTER].map(|seat| env.game().as_match().commands[seat].gun_turn)
    };
    (0..turns).map(swing).collect()
}

#[test]
fn the_kinds_come_in_their_shares_and_no_two_learners_are_alike() {
    let recipes: Vec<_> = (0..4000).map(Recipe::of).collect();
    let mut counts: HashMap<GunKind, usize> = HashMap::new();
    recipes.iter().for_each(|recipe| *counts.entry(recipe.kind()).or_default() += 1);
    assert!(GunKind::ALL.iter().all(|kind| counts[kind] > 180), "{counts:?}");
    assert!((720..880).contains(&counts[&GunKind::Simple]), "{counts:?}");
    assert!((1230..1430).contains(&counts[&GunKind::Expert]), "{counts:?}");

    let learners =
        recipes.iter().filter(|recipe| matches!(recipe.kind(), GunKind::Neighbours | GunKind::Expert));
    let descriptions: HashSet<_> = learners.map(Recipe::description).collect();
    assert_eq!(descriptions.len(), counts[&GunKind::Neighbours] + counts[&GunKind::Expert]);
}

#[test]
fn any_gun_aims_finitely_and_fires_under_any_config() {
    let extremes = [
        "shooter_movement=ram field=[400,400] gun_cooling_rate=1 power=0.1",
        "shooter_movement=random field=[5000,5000] power=[0.1,3] rules=tank-royale",
        "shooter_movement=orbit field=[400,5000] gun_cooling_rate=0.3 power=[0.1,3]",
    ];
    (0..450).into_par_iter().for_each(|seed| {
        let words = extremes[seed % extremes.len()];
        let config = config(&format!("shooter=generated dodger_gun=generated episode=battle {words}"));
        let mut env = Env::<Duel>::new(&config, seed as u64);
        let mut shots = 0;
        for _ in 0..600 {
            env.step(&config, &mut weave, &mut ());
            let commands = env.game().as_match().commands;
            assert!(commands.iter().all(|command| command.gun_turn.is_finite()), "{seed}: {words}");
            shots += usize::from(commands[SHOOTER].fire > 0.0);
        }
        assert!(shots > 15, "{} fired {shots} shots under {words}", env.game().shooter_name());
    });
}

#[test]
fn every_learner_comes_to_hit_a_regular_mover_that_head_on_misses() {
    let rate = |gun: &str| {
        let config = config(&format!("shooter={gun} episode=battle rounds=8 power=2 field=[1500,1500]"));
        let later_rounds: Tally = episode::<Duel>(&config, 1, circle).1.into_iter().skip(2).sum();
        Measure::HIT_RATE.of(&later_rounds)
    };
    let head_on = rate("head-on");
    for &kind in GunKind::ALL.iter().filter(|&&kind| kind != GunKind::Simple) {
        let seeds: Vec<_> = (0..).filter(|&seed| Recipe::of(seed).kind() == kind).take(20).collect();
        let mut rates: Vec<_> =
            seeds.par_iter().map(|seed| rate(&format!("generated:seed={seed}"))).collect();
        rates.sort_by(f64::total_cmp);
        println!("{kind}: {rates:.2?} against {head_on:.2}");
        // Some count a hit against its angle, which is the wrong lesson here, and some have a bias.
        assert!(rates[0] > head_on && rates[10] > head_on + 0.3, "{kind}: {rates:.2?} against {head_on:.2}");
    }
}

#[test]
fn any_gun_has_the_same_future_once_saved() {
    let config = config("shooter=generated dodger_gun=generated episode=battle max_turns=300 power=[0.5,2]");
    (0..120).into_par_iter().for_each(|seed| {
        let mut original = Env::<Duel>::new(&config, seed);
        swings(&mut original, &config, 400 + seed as usize);
        let mut restored: Env<Duel> =
            serde_json::from_str(&serde_json::to_string(&original).unwrap()).unwrap();
        assert_eq!(restored.game().shooter_name(), original.game().shooter_name());
        assert_eq!(swings(&mut restored, &config, 400), swings(&mut original, &config, 400), "{seed}");
    });
}

#[test]
fn a_saved_memory_that_is_not_its_seeds_is_refused() {
    let saved = |kind| {
        let seed = (0..).find(|&seed| Recipe::of(seed).kind() == kind).unwrap();
        json!(Duel::new(&config(&format!("shooter=generated:seed={seed}")), key(0)))
    };
    let refusal = |kind, path: &str, value: Value| {
        let mut state = saved(kind);
        *state.pointer_mut(&format!("/shooter/gunner/gun/Generated/{path}")).unwrap() = value;
        serde_json::from_value::<Duel>(state).unwrap_err().to_string()
    };
    let simple_seed = saved(GunKind::Simple)["shooter"]["gunner"]["gun"]["Generated"]["seed"].clone();
    assert!(refusal(GunKind::Expert, "seed", simple_seed).contains("is not the memory of the gun"));
    assert!(refusal(GunKind::Bins, "learned/0/Bins", json!([0.0])).contains("is not the memory of the gun"));
    assert!(
        refusal(GunKind::Simple, "learned", json!(vec![json!({"Rule": 0}); 9])).contains("is not the memory")
    );
    assert!(refusal(GunKind::Simple, "learned/0/Rule", json!(1e300)).contains("learned[0].Rule is 1e300"));
}

#[test]
fn battles_draw_from_gun_seeds_and_by_default_never_from_the_test_set() {
    let drawn = |words: &str| -> HashSet<u64> {
        let config: DuelConfig = config(words);
        (0..2000).map(|seed| config.gun_in(key(seed)).recipe().unwrap().seed()).collect()
    };
    assert_eq!(drawn("shooter=generated gun_seeds=[5,8]"), [5, 6, 7].into());
    assert_eq!(drawn("shooter=generated:seed=9 gun_seeds=[5,8]"), [9].into());
    assert_eq!(drawn("shooter=generated:seed=none gun_seeds=[5,6]"), [5].into());

    let training = drawn("shooter=generated");
    assert_eq!(TRAINING_SEEDS, 0..2_147_483_648);
    assert!(training.len() > 1990 && training.iter().all(|seed| TRAINING_SEEDS.contains(seed)));
    assert!(training.iter().any(|&seed| seed > TRAINING_SEEDS.end / 100 * 99));
}

#[test]
fn a_kind_draws_only_its_own_guns_from_the_range() {
    for &kind in GunKind::ALL {
        let config: DuelConfig = config(&format!("shooter=generated:kind={kind} gun_seeds=[100,200]"));
        let drawn: HashSet<_> =
            (0..100).map(|seed| config.gun_in(key(seed)).recipe().unwrap().seed()).collect();
        assert!(drawn.len() > 1, "{kind}");
        assert!(drawn.iter().all(|&seed| (100..200).contains(&seed) && Recipe::of(seed).kind() == kind));

        let name = Duel::new(&config, key(0)).shooter_name();
        assert_eq!(NamedGun::named(&name).unwrap().recipe(), config.gun_in(key(0)).recipe());
    }
}

#[test]
fn a_kind_that_the_seeds_do_not_have_is_refused() {
    let other = GunKind::ALL.iter().find(|&&kind| kind != Recipe::of(5).kind()).unwrap();
    for (words, cause) in
        [(":seed=5", "with the seed 5"), (" gun_seeds=[5,6]", "`gun_seeds` cannot be [5,6]")]
    {
        let settings = crate::common::settings(&format!("shooter=generated:kind={other}{words}"));
        let refusal = DuelConfig::from_settings(&settings).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_frozen_gun_plays_a_round_alike_whatever_came_before() {
    let turns = |duel: &mut Duel, steer: fn(&Duel) -> Drive| -> Vec<_> {
        let turn = |_| {
            duel.turn(steer(duel));
            duel.as_match().commands[SHOOTER].gun_turn
        };
        (0..200).map(turn).collect()
    };
    // Without `frozen`, some of the simple guns remember.
    for (option, is_frozen) in [("frozen=on", true), ("kind=simple", false)] {
        let config = config(&format!("shooter=generated:{option} power=0.1"));
        let forgets = |seed| {
            let [first, second] = [circle, weave].map(|earlier| {
                let mut duel = Duel::new(&config, key(seed));
                turns(&mut duel, earlier);
                duel.start_round(&config, Key { round: 1, ..key(seed) });
                turns(&mut duel, weave)
            });
            first == second
        };
        assert_eq!((0..200).all(forgets), is_frozen, "{option}");
    }
}

#[test]
fn frozen_is_refused_beside_a_gun_that_changes() {
    let seed = (0..).find(|&seed| !Recipe::of(seed).is_frozen()).unwrap();
    for (words, cause) in [
        (":kind=expert".into(), "on with kind=expert"),
        (format!(":seed={seed}"), "on with seed="),
        (format!(" gun_seeds=[{seed},{}]", seed + 1), "while a gun has frozen=on"),
    ] {
        let settings = crate::common::settings(&format!("shooter=generated:frozen=on{words}"));
        let refusal = DuelConfig::from_settings(&settings).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_drawn_gun_lasts_its_battle_and_its_name_plays_it_again() {
    let words = "episode=battle rounds=3 shooter_movement=orbit,random";
    let drawing: DuelConfig = config(&format!("shooter=generated {words}"));
    for seed in 0..20 {
        let name = Duel::new(&drawing, key(seed)).shooter_name();
        let gun = drawing.gun_in(key(seed));
        assert_eq!(name, format!("generated:seed={}", gun.recipe().unwrap().seed()));
        assert_eq!(name, gun.name());

        let played = episode::<Duel>(&drawing, seed, |duel| {
            assert_eq!(duel.shooter_name(), name);
            weave(duel)
        });
        let named = config(&format!("shooter={name} {words}"));
        assert_eq!(episode::<Duel>(&named, seed, weave), played);
        assert_eq!(DuelConfig { shooter: NamedGun::list(&[gun]).unwrap(), ..drawing.clone() }, named);
    }
}

#[test]
fn a_label_keeps_a_drawn_seed_and_stands_for_a_given_one() {
    let name =
        |shooter| Duel::new(&config(&format!("shooter={shooter} gun_seeds=[4,5]")), key(0)).shooter_name();
    assert_eq!(name("any=generated"), "any:seed=4");
    assert_eq!(name("seven=generated:seed=7"), "seven");
    assert_eq!(name("Generated:Seed=7.0"), "generated:seed=7");
}

#[test]
fn new_gun_seeds_bring_their_gun_at_the_next_round() {
    let mut duel = Duel::new(&config("shooter=generated gun_seeds=[4,5]"), key(0));
    duel.start_round(&config("shooter=generated gun_seeds=[6,7]"), Key { round: 1, ..key(0) });
    assert_eq!(duel.shooter_name(), "generated:seed=6");
}

#[test]
fn bad_seeds_are_refused_by_name() {
    for (assignment, words) in [
        ("gun_seeds=[3,3]", "`gun_seeds` cannot be [3,3]; allowed: [low, high]"),
        ("gun_seeds=[-1,3]", "`gun_seeds` cannot be [-1,3]"),
        ("gun_seeds=[1,2,3]", "`gun_seeds` cannot be [1,2,3]"),
        ("gun_seeds=200", "`gun_seeds` cannot be 200"),
        ("shooter=generated:seed=-1", "`seed` cannot be -1; allowed: none, a whole number"),
        ("shooter=generated:seed=1.5", "`seed` cannot be 1.5"),
        ("shooter=generated:sort=bins", "unknown key `sort`"),
        ("shooter=generated:kind=walls", "`kind` cannot be \"walls\"; allowed: none, simple, bins"),
    ] {
        let refusal = DuelConfig::from_settings(&assignment.parse().unwrap()).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}
