//! Guns and whole robots on the command line.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use sidestep_core::duel::trace::Trace;

use crate::{Scratch, column};

const BRIEF: &str = "--battles 2 --set rounds=1 --set max_turns=400";

/// A folder with the shipped policies under awkward names.
fn with_policies() -> Scratch {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("lr=1+2")).unwrap();
    for (game, name) in [("duel", "Body"), ("gun", "Gun"), ("versus", "Robot")] {
        let shipped =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("agents/weights/{game}-learned.safetensors"));
        for folder in ["", "lr=1+2/"] {
            fs::copy(&shipped, scratch.path(&format!("{folder}{name}.safetensors"))).unwrap();
        }
    }
    scratch
}

fn battles(result: &Value) -> Value {
    column(&result["cells"], "battles")
}

#[test]
fn a_guns_policy_is_a_shooter_however_it_is_named() {
    let scratch = with_policies();
    scratch.write("lr=1+2/config.toml", "\u{feff}shooter = ['Gun.safetensors']\r\n");
    let play = |flags: &str| scratch.json(&format!("eval --agents random {BRIEF} {flags}"));
    let built_in = play("--shooters Learned");
    assert_eq!(built_in["cells"][0]["shooter"], "learned");
    assert!(built_in["config"]["shooter"][0].as_str().unwrap().starts_with("learned=policy:sha256="));
    for (flags, name) in [
        ("--shooters Gun.safetensors", "Gun.safetensors"),
        ("--set shooter=mine=lr=1+2/Gun.safetensors", "mine"),
        ("--shooters lr=1+2/Gun.safetensors", "lr_1+2/Gun.safetensors"),
        ("--config lr=1+2/config.toml", "Gun.safetensors"),
    ] {
        let result = play(flags);
        assert_eq!((&result["cells"][0]["shooter"], battles(&result)), (&json!(name), battles(&built_in)));
    }
}

#[test]
fn the_learned_gun_of_an_earlier_release_is_found_by_its_digest_and_kept_apart() {
    const STORED: &str =
        "learned=policy:sha256=a3b1d5c86bb262fa4ffc31e837af1588646bf5a6fb162ea4be0dcfeeff6490fa";
    let scratch = Scratch::new();
    let play = |gun: &str| scratch.json(&format!("eval --agents random {BRIEF} --shooters {gun}"));
    let (earlier, latest) = (play(STORED), play("learned"));
    assert_eq!(battles(&earlier), battles(&play("learned-1")));
    assert_ne!(battles(&earlier), battles(&latest));

    scratch.write("earlier.json", earlier.to_string());
    scratch.write("latest.json", latest.to_string());
    assert_eq!(battles(&scratch.json("report earlier.json")), battles(&earlier));
    scratch.refused("report @earlier.json @latest.json", &["the shooter `learned`", "its own label"]);
}

#[test]
fn a_robot_is_the_same_by_name_and_by_path() {
    let scratch = with_policies();
    let play = |agents: &str| scratch.json(&format!("eval --game versus --agents {agents},Rammer {BRIEF}"));
    let built_in = play("learned,learned+learned");
    let by_path = play("lr=1+2/Robot.safetensors,lr=1+2/Body.safetensors+Gun.safetensors");
    assert_eq!(battles(&by_path), battles(&built_in));
    assert_eq!(by_path["cells"].as_array().unwrap().len(), 6);
    for place in by_path["ranking"].as_array().unwrap() {
        let share = place["score_share"].as_f64().unwrap();
        assert!(place["score_share_ci"][0].as_f64().unwrap() <= share && place["survival"].is_number());
    }
}

#[test]
fn a_saved_round_robin_is_ranked_again_without_its_policies_and_its_rounds_verify() {
    let scratch = with_policies();
    let league = format!("eval --game versus --agents surfer:waves=1+Gun.safetensors,shielder {BRIEF}");
    let played = scratch.json(&format!("{league} --out @out --record @rounds"));
    fs::remove_file(scratch.path("Gun.safetensors")).unwrap();
    assert_eq!(scratch.json("report @out")["ranking"], played["ranking"]);
    assert_eq!(scratch.list("rounds").len(), 6);
    assert!(scratch.command("verify @rounds").output().unwrap().status.success());
}

#[test]
fn a_robot_that_is_merged_into_a_round_robin_is_ranked_with_it() {
    let scratch = Scratch::new();
    scratch.json(&format!("eval --game versus --agents rammer,mirror {BRIEF} --out @robin"));
    scratch
        .json(&format!("eval --game versus --agents shielder --opponents rammer,mirror {BRIEF} --out @one"));
    assert_eq!(scratch.json("report @robin @one")["ranking"].as_array().unwrap().len(), 3);
}

#[test]
fn what_is_no_robot_gun_or_dodger_is_refused_with_the_cause() {
    let scratch = with_policies();
    scratch.write("cut.safetensors", "not a policy");
    for (line, words) in [
        ("--game versus --agents surfer", &["`surfer`", "DODGER+GUN"][..]),
        ("--game versus --agents oracle+knn", &["see the bullets"]),
        ("--game versus --agents surfer+sniper", &["no shooter `sniper`"]),
        ("--game versus --agents @Gun.safetensors+knn", &["for the game `gun`, not `duel`"]),
        ("--game versus --agents @Body.safetensors", &["for the game `duel`, not `versus`"]),
        ("--game versus --agents rammer,rammer", &["two agents"]),
        ("--game versus --agents rammer --set seats=2", &["`seats`"]),
        ("--game versus --agents rammer --set body=oracle", &["see the bullets"]),
        ("--shooters @Body.safetensors", &["for the game `duel`, not `gun`"]),
        ("--shooters @cut.safetensors", &["cut.safetensors", "damaged"]),
        ("--shooters @gone.safetensors", &["gone.safetensors", "cannot read"]),
        ("--game gun --opponents knn", &["unknown agent `knn`"]),
    ] {
        scratch.refused(&format!("eval {line}"), words);
    }
}

#[test]
fn a_stored_policy_aims_by_the_gunsight_that_it_names() {
    let scratch = Scratch::new();
    scratch.stored("policy-1-turns.safetensors");
    let result = scratch.json(
        "eval --game gun --agents policy-1-turns.safetensors --opponents still --battles 1 --set rounds=1",
    );
    assert_eq!(result["cells"][0]["runs"][0]["settings"]["gunsight"], "turns");
    assert!(result["cells"][0]["hit_rate"].as_f64() > Some(0.5));
}

#[test]
fn stored_results_policies_and_recordings_of_both_games_still_open() {
    let scratch = Scratch::new();
    for (game, policy) in [("gun", "policy-1-gun.safetensors"), ("versus", "policy-1-robot.safetensors")] {
        let (result, recording) = (format!("result-1-{game}.json"), format!("{game}-1.jsonl.gz"));
        [policy, &result, &recording].into_iter().for_each(|name| scratch.stored(name));
        let stored: Value = serde_json::from_str(&scratch.read(&result)).unwrap();
        assert_eq!(scratch.json(&format!("report {result}"))["ranking"], stored["ranking"]);
        let again = format!(
            "eval --game {game} --agents {policy} --opponents rammer --battles 2 --set rounds=1 --set max_turns=80"
        );
        assert_eq!(battles(&scratch.json(&again)), battles(&stored));
        assert_eq!(scratch.json(&format!("verify {recording}"))["turns"], 80);
        scratch.json(&format!("replay {recording}"));
    }
}

#[test]
fn stored_results_keep_their_weapons_seeds_and_warnings() {
    let scratch = Scratch::new();
    for file in ["result-1-arena.json", "result-1-with-generated.json", "result-1-with-overkill.json"] {
        scratch.stored(file);
        let stored: Value = serde_json::from_str(&scratch.read(file)).unwrap();
        let read = scratch.json(&format!("report {file}"));
        assert_eq!(battles(&read), battles(&stored), "{file}");
        for key in ["config", "ranking", "agents_with_overkill"] {
            assert_eq!(read[key], stored[key], "{key} of {file}");
        }
    }
}

#[test]
fn a_stored_recording_keeps_the_beliefs_of_both_robots() {
    let scratch = Scratch::new();
    let name = "versus-1-with-both-beliefs.jsonl.gz";
    scratch.stored(name);
    assert_eq!(scratch.json(&format!("verify {name}"))["turns"], 80);
    let trace: Trace = scratch.unzip(name).parse().unwrap();
    assert_eq!(trace.second_beliefs.iter().flatten().count(), 79);
}

#[test]
fn two_robots_with_no_points_have_half_each() {
    let agents = "shielder,twin=shielder,random+linear";
    let result =
        Scratch::new().json(&format!("eval --game versus --agents {agents} --battles 2 --set rounds=2"));
    let cell = &result["cells"][0];
    assert_eq!([&cell["battles"][0]["points"], &cell["score_share"]], [&Value::Null, &json!(0.5)]);
    let shares =
        result["ranking"].as_array().unwrap().iter().map(|place| place["score_share"].as_f64().unwrap());
    assert!((shares.sum::<f64>() - 1.5).abs() < 1e-9);
}
