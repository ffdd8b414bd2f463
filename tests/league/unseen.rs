//! The suites of generated guns and dodgers, and the command that describes them.

use std::collections::HashSet;
use std::fs;

use serde_json::{Value, json};
use sidestep_agents::league::ByRound;

use crate::{Scratch, column};

const BRIEF: &str = "--set rounds=1 --set max_turns=300";

#[test]
fn both_suites_meet_the_same_hundred_test_guns() {
    let scratch = Scratch::new();
    let seeds = |flags: &str| {
        let guns = scratch.json(&format!("describe {flags}"))["shooters"].take();
        assert_eq!(column(&guns, "set"), json!(vec!["test"; 100]));
        serde_json::from_value::<Vec<u64>>(column(&guns, "seed")).unwrap()
    };
    let unseen = seeds("--suite unseen");
    assert_eq!(unseen, seeds("--suite unseen-duel"));
    assert!(unseen.iter().all(|&seed| seed >= 1 << 31));
    let with_another_seed: HashSet<_> = unseen.into_iter().chain(seeds("--suite unseen --seed 2")).collect();
    assert_eq!(with_another_seed.len(), 200);
}

#[test]
fn every_agent_meets_the_gun_that_is_described_for_a_battle() {
    let scratch = Scratch::new();
    let league = format!("eval --suite unseen-duel --agents still,random --battles 4 --seed 3 {BRIEF}");
    let drawn = scratch.json(&league);
    let guns = scratch.json("describe --suite unseen-duel --battles 4 --seed 3");
    for battle in 0..4 {
        let gun = guns["shooters"][battle]["shooter"].as_str().unwrap();
        let named = scratch.json(&format!("{league} --shooters {gun}"));
        for agent in 0..2 {
            assert_eq!(named["cells"][agent]["shooter"], gun);
            assert_eq!(named["cells"][agent]["battles"][battle], drawn["cells"][agent]["battles"][battle]);
        }
    }
}

#[test]
fn every_gun_meets_the_test_dodger_that_is_described_for_a_battle() {
    let scratch = Scratch::new();
    let league = format!("eval --game gun --suite unseen-dodgers --agents linear --battles 3 {BRIEF}");
    let drawn = scratch.json(&league);
    let dodgers = scratch.json("describe --suite unseen-dodgers")["shooters"].take();
    assert_eq!(column(&dodgers, "set"), json!(vec!["test"; 100]));
    for battle in 0..3 {
        let dodger = dodgers[battle]["shooter"].as_str().unwrap();
        let named = scratch.json(&format!("{league} --shooters {dodger}"));
        assert_eq!(named["cells"][0]["battles"][battle], drawn["cells"][0]["battles"][battle]);
        let alone = scratch.json(&format!("describe --game gun {dodger}"));
        assert_eq!(alone["shooters"][0]["description"], dodgers[battle]["description"]);
    }
}

#[test]
fn a_robot_is_described_by_its_halves() {
    let scratch = Scratch::new();
    let robots = "generated:seed=1+generated:seed=2,surfer:waves=1+knn";
    let halves = scratch.json(&format!("describe --game versus {robots}"))["shooters"].take();
    assert_eq!(column(&halves, "role"), json!(["dodger", "gun", "dodger", "gun"]));
    assert_eq!(column(&halves, "seed"), json!([1, 2, null, null]));
    assert!(halves[2]["description"][1].as_str().unwrap().starts_with("waves = 1: "));
    scratch.refused("describe --game versus champion", &["champion", "DODGER+GUN"]);
    scratch.refused("describe --game gun knn", &["knn", "generated"]);
    scratch.refused("describe --game arena direct", &["arena", "duel, gun and versus"]);
}

#[test]
fn a_suite_says_how_many_battles_unless_the_flag_does() {
    let scratch = Scratch::new();
    let battles = |flags: &str| {
        let result = scratch.json(&format!("eval --agents still --set rounds=1 --set max_turns=5 {flags}"));
        result["cells"][0]["battles"].as_array().unwrap().len()
    };
    assert_eq!(["--suite unseen", "--suite unseen --battles 2", "--suite ladder"].map(battles), [100, 2, 4]);
    scratch.write("own.toml", "battles = 3.0\n[variants.own]\nshooter = 'linear'");
    assert_eq!(battles("--suite @own.toml"), 3);
    scratch.write("none.toml", "battles = 0\n[variants.own]");
    scratch.refused("eval --suite @none.toml --battles 2", &["battles", "0", "10000"]);
}

#[test]
fn a_suite_says_which_seed_unless_the_flag_does() {
    let scratch = Scratch::new();
    let seed = |flags: &str| {
        let line = format!("eval --agents still --battles 1 --set rounds=1 --set max_turns=5 {flags}");
        scratch.json(&line)["cells"][0]["runs"][0]["seed"].take()
    };
    scratch.write("own.toml", "seed = 7.0\n[variants.own]");
    scratch.stored("suite-1.toml");
    assert_eq!(
        ["--suite @own.toml", "--suite @own.toml --seed 0", "--suite @suite-1.toml"].map(seed),
        [7, 0, 0]
    );
    for suite in ["five-guns", "ladder", "full-duel", "unseen", "unseen-duel", "unseen-frozen"] {
        let file = format!("{}/results/{suite}/leaderboard.json", env!("CARGO_MANIFEST_DIR"));
        let published: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        assert_eq!(seed(&format!("--suite {suite}")), published["cells"][0]["runs"][0]["seed"], "{suite}");
    }
    scratch.write("bad.toml", "seed = -1\n[variants.own]");
    scratch.refused("eval --suite @bad.toml", &["`seed` cannot be -1", "a whole number"]);
}

#[test]
fn against_frozen_guns_a_surfers_hit_rate_falls_and_randoms_is_flat() {
    let result = Scratch::new().json("eval --suite unseen-frozen --agents goto-surfer,random");
    let [surfer, random] = [0, 1].map(|cell| {
        let by_round: ByRound =
            serde_json::from_value(result["cells"][cell]["runs"][0]["by_round"].clone()).unwrap();
        let sum = |counts: &[u64]| counts.iter().sum::<u64>() as f64;
        let [first, later] =
            [0..3, 25..35].map(|rounds| sum(&by_round.hits[rounds.clone()]) / sum(&by_round.shots[rounds]));
        later / first
    });
    assert!(
        surfer < 0.7 && (0.85..1.15).contains(&random),
        "late rounds over early ones: {surfer} and {random}"
    );
}

#[test]
fn training_and_test_guns_are_never_pooled() {
    let scratch = Scratch::new();
    scratch.json(&format!("eval --agents still --battles 2 {BRIEF} --shooters generated --out @training"));
    scratch.json(&format!("eval --agents still --battles 2 {BRIEF} --suite unseen --out @test"));
    scratch.refused("report @training @test", &["gun_seeds"]);
}

#[test]
fn any_shooter_is_described_and_a_bad_one_is_refused() {
    let scratch = Scratch::new();
    let guns = scratch.json("describe Generated:Seed=7,wide=knn:neighbours=64 generated")["shooters"].take();
    assert_eq!(column(&guns, "shooter"), json!(["generated:seed=7", "wide", "generated"]));
    assert_eq!(column(&guns, "seed"), json!([7, null, null]));
    assert_eq!(guns[0]["set"], "training");
    assert!(guns[1]["description"][1].as_str().unwrap().starts_with("neighbours = 64: "));

    let text =
        String::from_utf8(scratch.command("describe generated:seed=7").output().unwrap().stdout).unwrap();
    assert!(
        text.starts_with(&format!(
            "generated:seed=7 ({}, training set)\n",
            guns[0]["kind"].as_str().unwrap()
        ))
    );
    assert!(text.contains(guns[0]["description"][0].as_str().unwrap()));

    scratch.refused("describe", &["SHOOTER"]);
    scratch.refused("describe sniper", &["no shooter `sniper`", "generated"]);
    scratch.refused("describe generated:seed=x", &["`seed` cannot be", "a whole number"]);
    scratch.refused("describe generated:seed=7,seed=8", &["no shooter `8`"]);
    scratch.refused("describe knn --seed 1", &["--seed"]);
    scratch.refused("describe --suite ladder", &["no generated gun"]);
    scratch.refused("describe --suite unseen --battles 0", &["--battles"]);
}

#[test]
fn any_other_option_that_is_given_twice_takes_its_last_value() {
    let scratch = Scratch::new();
    let battles = |agent: &str| {
        let result = scratch.json(&format!("eval --agents {agent} --shooters knn --battles 1 {BRIEF}"));
        assert_eq!(result["cells"].as_array().unwrap().len(), 1);
        result["cells"][0]["battles"].clone()
    };
    assert_eq!(battles("surfer:waves=1,waves=2"), battles("surfer:waves=2"));
}
