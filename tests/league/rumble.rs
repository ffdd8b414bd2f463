//! A rumble's figures and merges, from made-up battles.

use serde_json::{Value, json};
use sidestep_core::random::Stream;
use sidestep_robocode::rumble::{Results, Standings};

use crate::{Scratch, column};

/// Enough rounds to hold any share that results/rumble prints.
const ROUNDS: f64 = 1000.0;

/// A score and a survival, in percent.
type Outcome = [f64; 2];

pub fn battle(agent: &str, opponent: &str, number: usize, [score, survival]: Outcome) -> Value {
    json!({
        "agent": agent, "opponent": opponent, "seed": 0, "battle": number, "turn_millis": 10.0, "turns": 100,
        "points": [score, 100.0 - score], "wins": [(survival * ROUNDS / 100.0).round() as u32, 0],
        "damage": [0, 0], "skipped_turns": [0, 0], "crashes": 0,
    })
}

/// A result of these `battles`, with `keys` laid over it.
pub fn rumble(battles: Vec<Value>, keys: Value) -> String {
    let mut result = json!({
        "format": 1, "game": "rumble", "engine": "robocode", "rounds": ROUNDS as u32,
        "identities": {}, "unplayable": [], "battles": battles,
    });
    result.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    result.to_string()
}

/// What `agent` came to against each robot of the real field, in the order of their names.
fn real(agent: &str) -> Vec<Outcome> {
    let (_, table) =
        include_str!("../../results/rumble/field.md").split_once(&format!("pairings of {agent}")).unwrap();
    let mut rows: Vec<_> = table.lines().skip(4).take_while(|row| row.starts_with('|')).collect();
    rows.sort();
    rows.iter()
        .map(|row| [2, 3].map(|cell| row.split('|').nth(cell).unwrap().trim().parse().unwrap()))
        .collect()
}

#[test]
fn intervals_cover_the_truth_in_a_field_whose_scores_pile_up_near_100() {
    const TRIALS: u32 = 1000;
    let mut rng = Stream::default();
    for pair in [["BeepBoop", "champion"], ["champion", "Pris"], ["Pris", "BeepBoop"]] {
        let fields = pair.map(real);
        let mean = |agent: usize, figure: usize| {
            fields[agent].iter().map(|outcome| outcome[figure]).sum::<f64>() / fields[agent].len() as f64
        };
        for (opponents, widest) in [(5, 1.0), (20, 1.0), (60, 0.99)] {
            let mut covered = [0; 3];
            let mut results = Results::from_json(&rumble(vec![], json!({}))).unwrap().unwrap();
            let all = [0, 1].map(|agent| {
                let battles = fields[agent].iter().map(|&outcome| battle(pair[agent], "", 0, outcome));
                Results::from_json(&rumble(battles.collect(), json!({}))).unwrap().unwrap().battles
            });
            for _ in 0..TRIALS {
                results.battles.clear();
                for opponent in 0..opponents {
                    let drawn = rng.below(fields[0].len());
                    for mut battle in all.each_ref().map(|battles| battles[drawn].clone()) {
                        battle.opponent = opponent.to_string();
                        results.battles.push(battle);
                    }
                }
                let ranking = Standings::new(&results).ranking;
                let first = ranking.iter().find(|place| place.agent == pair[0]).unwrap();
                let lead = (mean(0, 0) - mean(1, 0)) * if ranking[0].agent == pair[0] { 1.0 } else { -1.0 };
                let checks = [
                    (first.aps_ci, mean(0, 0)),
                    (first.survival_ci, mean(0, 1) / 100.0),
                    (ranking[0].lead.unwrap().ci, lead),
                ];
                for (count, ([low, high], truth)) in covered.iter_mut().zip(checks) {
                    assert!(low < high);
                    *count += u32::from((low..=high).contains(&truth));
                }
            }
            let shares = covered.map(|count| f64::from(count) / f64::from(TRIALS));
            println!("{pair:?} against {opponents}: APS, survival and lead {shares:?}");
            assert!(
                shares.iter().all(|share| (0.935..=widest).contains(share)),
                "{pair:?}, {opponents}: {shares:?}"
            );
        }
    }
}

#[test]
fn a_lead_is_over_the_starts_that_both_met_and_always_shows_its_interval() {
    let scratch = Scratch::new();
    let scores = |agent: &'static str, scores: &'static [f64]| {
        scores.iter().enumerate().map(move |(number, &score)| battle(agent, "foe", number, [score, 0.0]))
    };
    let twins = scores("many", &[40.0, 50.0, 90.0]).chain(scores("few", &[40.0, 50.0]));
    scratch.write("twins", rumble(twins.collect(), json!({})));
    assert_eq!(scratch.json("report @twins")["ranking"][0]["lead"]["value"], 0.0);

    let unlike = scores("best", &[100.0, 100.0]).chain(scores("worst", &[0.0, 0.0]));
    scratch.write("unlike", rumble(unlike.collect(), json!({})));
    scratch.json("report @unlike --out @out");
    let table = scratch.read("out/leaderboard.md");
    assert!(table.lines().nth(4).unwrap().split('|').nth(3).unwrap().contains(" to 100.0)"), "{table}");
}

#[test]
fn two_agents_are_compared_against_each_opponent_with_the_largest_difference_first() {
    let scratch = Scratch::new();
    let mut battles = vec![battle("new", "once", 0, [80.0, 0.0]), battle("old", "once", 0, [60.0, 0.0])];
    battles.push(battle("new", "unshared", 0, [90.0, 0.0]));
    for number in 0..20 {
        // The starts matter far more than the agents, which only a paired interval sees through.
        let luck = 3.0 * number as f64;
        for (opponent, new, old) in [("better", 35.0, 20.0), ("worse", 5.0, 30.0)] {
            let scores = [("new", new + luck), ("old", old + luck)];
            battles.extend(scores.map(|(agent, score)| battle(agent, opponent, number, [score, 0.0])));
        }
    }
    scratch.write("two", rumble(battles, json!({})));
    let differences = &scratch.json("report @two --out @out")["differences"];
    assert_eq!(column(differences, "opponent"), json!(["worse", "once", "better"]));
    assert_eq!(column(differences, "difference"), json!([-25.0, 20.0, 15.0]));
    assert_eq!(differences[1]["difference_ci"], json!([-100.0, 100.0]));
    assert!(differences[2]["difference_ci"][0].as_f64().unwrap() > 10.0, "{differences}");

    let terminal = String::from_utf8(scratch.command("report @two").output().unwrap().stdout).unwrap();
    for text in [terminal, scratch.read("out/leaderboard.md"), scratch.read("out/index.html")] {
        let (_, table) = text.split_once("Differences: new minus old").unwrap();
        assert!(["-25.0 (", "once", "15.0 ("].map(|words| table.find(words).unwrap()).is_sorted(), "{text}");
    }
    scratch.write("third", rumble(vec![battle("other", "once", 0, [1.0, 0.0])], json!({})));
    assert_eq!(scratch.json("report @two @third").get("differences"), None);
}

#[test]
fn robots_of_one_name_stay_apart_and_no_battle_is_dropped() {
    let scratch = Scratch::new();
    let write = |file: &str, score, me: &str, foe: &str| {
        let keys = json!({ "identities": { "me": me }, "opponent_identities": { "foe": foe } });
        scratch.write(file, rumble(vec![battle("me", "foe", 0, [score, 0.0])], keys));
    };
    write("first", 10.0, "sha256:1", "sha256:a");
    write("again", 20.0, "sha256:1", "sha256:a");
    write("new-foe", 30.0, "sha256:1", "sha256:b");
    write("new-me", 40.0, "sha256:2", "sha256:a");
    let scores = |files: &str| column(&scratch.json(&format!("report {files}"))["pairings"], "score");
    assert_eq!(scores("@first @again @first"), json!([15.0]));
    assert_eq!(scores("@first @new-foe --out @foes"), json!([10.0, 30.0]));
    assert_eq!(scores("@foes @again"), json!([15.0, 30.0]));
    assert_eq!(scores("@first @new-me"), json!([40.0, 10.0]));

    // A release that had no revisions wrote the first.
    for (file, score, me) in [("old", 10.0, "rammer"), ("now", 20.0, "rammer@1"), ("later", 40.0, "rammer@2")]
    {
        write(file, score, me, "sha256:a");
    }
    assert_eq!(scores("@old @now @later"), json!([40.0, 15.0]));
}

#[test]
fn an_opponent_that_one_rumble_could_not_play_keeps_its_battles_of_another() {
    let scratch = Scratch::new();
    let unplayable =
        json!([{ "robot": "foe", "reason": "killed" }, { "robot": "torn", "reason": "cannot read" }]);
    scratch.write("failed", rumble(vec![], json!({ "unplayable": unplayable })));
    scratch.write("played", rumble(vec![battle("me", "foe", 0, [60.0, 0.0])], json!({})));
    let merged = scratch.json("report @failed @played");
    assert_eq!(
        [column(&merged["ranking"], "aps"), column(&merged["unplayable"], "robot")],
        [json!([60.0]), json!(["torn"])]
    );
}

#[test]
fn rumbles_on_different_clocks_do_not_merge() {
    let scratch = Scratch::new();
    for (file, set, had) in [
        ("slow", json!(20), 20.0),
        ("measured", json!(0), 5.0),
        ("measured-elsewhere", json!(0), 7.123456),
        ("old-fast", Value::Null, 1.0),
        ("old-slow", Value::Null, 20.0),
        ("old-measured", Value::Null, 6.543217),
    ] {
        let mut battle = battle("me", file, 0, [50.0, 0.0]);
        battle["turn_millis"] = json!(had);
        scratch.write(file, rumble(vec![battle], json!({ "turn_millis": set })));
    }
    scratch.json("report @measured @measured-elsewhere @old-measured");
    scratch.json("report @slow @old-slow");
    for files in ["@slow @measured", "@old-fast @old-slow", "@old-measured @slow"] {
        scratch.refused(&format!("report {files}"), &["`turn_millis`", &scratch.words(files)[0]]);
    }
}
