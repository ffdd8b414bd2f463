//! Results by kind of generated opponent.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{Scratch, column};

const BRIEF: &str = "--set rounds=1 --set max_turns=200";

/// The battles, shots and hits of each kind.
type Counts = BTreeMap<String, [u64; 3]>;

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn counts(cell: &Value) -> Counts {
    let counts = |kind: &Value| ["battles", "shots", "hits"].map(|key| kind[key].as_u64().unwrap());
    items(&cell["kinds"])
        .iter()
        .map(|kind| (format!("{} {}", kind["role"], kind["kind"]), counts(kind)))
        .collect()
}

#[test]
fn a_kind_has_the_battles_whose_opponent_is_described_as_of_it() {
    let scratch = Scratch::new();
    scratch.stored("policy-1.safetensors");
    for (index, robot) in ["mine=generated+generated", "policy-1.safetensors+generated"].iter().enumerate() {
        scratch.write(
            &format!("{index}.toml"),
            format!("game = 'versus'\n[variants.own]\nopponent = ['{robot}']\nrun = 3"),
        );
    }
    for (game, agent, suite) in [
        ("duel", "random", "unseen"),
        ("gun", "linear", "unseen-dodgers"),
        ("versus", "rammer", "@0.toml"),
        ("versus", "rammer", "@1.toml"),
    ] {
        let league = format!("--game {game} --suite {suite} --battles 12");
        let cell = scratch.json(&format!("eval {league} --agents {agent} {BRIEF}"))["cells"][0].take();
        let mut expected = Counts::new();
        for met in items(&scratch.json(&format!("describe {league}"))["shooters"]) {
            let battle = &cell["battles"][met["battle"].as_u64().unwrap() as usize];
            let [battles, shots, hits] =
                expected.entry(format!("{} {}", met["role"], met["kind"])).or_default();
            *battles += 1;
            *shots += battle["shots"].as_u64().unwrap();
            *hits += battle["hits"].as_u64().unwrap();
        }
        assert!(expected.len() > 2, "{suite}");
        assert_eq!(counts(&cell), expected, "{suite}");
    }
}

#[test]
fn a_cell_of_one_kind_has_that_kinds_figures_and_no_table() {
    let scratch = Scratch::new();
    let result = scratch
        .json(&format!("eval --agents random --shooters a=generated:kind=bins,knn {BRIEF} --out @out"));
    let cell = &result["cells"][0];
    assert_eq!(column(&cell["kinds"], "kind"), json!(["bins"]));
    for key in ["shots", "hit_rate", "hit_rate_ci", "survival"] {
        assert_eq!(cell["kinds"][0][key], cell[key]);
    }
    assert!(result["cells"][1].get("kinds").is_none());
    assert!(!scratch.read("out/leaderboard.md").contains("bins"));
}

#[test]
fn kinds_add_up_in_a_merge_and_are_made_for_a_result_that_has_none() {
    let scratch = Scratch::new();
    let mut expected = Counts::new();
    for (name, flags) in [("a", ""), ("b", "--seed 2"), ("c", "--set run=5")] {
        let mut result =
            scratch.json(&format!("eval --suite unseen --agents random --battles 6 {BRIEF} {flags}"));
        for (kind, more) in counts(&result["cells"][0]) {
            expected.entry(kind).or_default().iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        }
        result["cells"][0].as_object_mut().unwrap().remove("kinds");
        result.as_object_mut().unwrap().remove("shooter_identities");
        scratch.write(name, result.to_string());
    }
    let cell = scratch.json("report @a @b @c --out @out")["cells"][0].take();
    assert_eq!(counts(&cell), expected);

    let tables = scratch.read("out/leaderboard.md");
    for kind in items(&cell["kinds"]) {
        let [rate, low, high] = [&kind["hit_rate"], &kind["hit_rate_ci"][0], &kind["hit_rate_ci"][1]]
            .map(|share| format!("{:.2}%", 100.0 * share.as_f64().unwrap()));
        let row =
            tables.lines().find(|line| line.starts_with(&format!("| {} ", kind["kind"].as_str().unwrap())));
        assert!(row.unwrap().contains(&format!("{rate} ({low} to {high})")), "{tables}");
    }
}

#[test]
fn a_replay_names_the_generated_opponent_of_its_battle() {
    let scratch = Scratch::new();
    let says = |file: &str, met: &Value| {
        scratch.json(&format!("replay @{file} --html @page.html"));
        let [role, spec, kind] = ["role", "shooter", "kind"].map(|key| met[key].as_str().unwrap());
        assert!(
            scratch.read("page.html").contains(&format!("the {role} is {spec}, of the kind {kind}")),
            "{file}"
        );
    };
    for (game, agent, suite) in [("duel", "random", "unseen"), ("gun", "linear", "unseen-dodgers")] {
        let league = format!("--game {game} --suite {suite} --battles 3");
        scratch.json(&format!("eval {league} --agents {agent} {BRIEF} --record @rounds"));
        let met = scratch.json(&format!("describe {league}"));
        says(&format!("rounds/{agent}-vs-generated-in-{suite}-last.jsonl.gz"), &met["shooters"][2]);
    }
    scratch.stored("duel-1-with-generated.jsonl.gz");
    says("duel-1-with-generated.jsonl.gz", &scratch.json("describe --suite unseen")["shooters"][0]);
}
