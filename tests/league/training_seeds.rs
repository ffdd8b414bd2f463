//! Several policies under one label, in one command.

use std::fs::{self, File};

use serde_json::json;

use crate::{Scratch, column};

const LEAGUE: &str = "eval --shooters linear,generated --battles 3 --set rounds=1 --set max_turns=200";
const SEEDS: [&str; 2] = ["ppo=policy-1.safetensors", "ppo=policy-2.safetensors"];

fn with_policies() -> Scratch {
    let scratch = Scratch::new();
    scratch.stored("policy-1.safetensors");
    scratch.stored("policy-2.safetensors");
    scratch
}

#[test]
fn one_command_pools_training_seeds_as_a_merge_does() {
    let scratch = with_policies();
    for (index, agent) in SEEDS.iter().enumerate() {
        scratch.json(&format!("{LEAGUE} --agents {agent} --out @{index}"));
    }
    let pooled = scratch.json(&format!("{LEAGUE} --agents {} --out @out --record @rounds", SEEDS.join(",")));
    assert_eq!(column(&pooled["ranking"], "runs"), json!([2]));
    // A merge numbers the runs in an order of its own.
    for merged in ["report @0 @1", "report @out @1"].map(|line| scratch.json(line)) {
        assert_eq!(pooled["ranking"], merged["ranking"]);
        for key in ["hit_rate_ci", "kinds"] {
            assert_eq!(column(&pooled["cells"], key), column(&merged["cells"], key));
        }
    }

    assert_eq!(scratch.list("rounds").len(), 2 * 2 * 3);
    let [first, second] = ["", "-2"].map(|run| {
        let name = format!("ppo-vs-linear-worst{run}");
        assert!(scratch.read("out/index.html").contains(&format!("{name}.html")));
        fs::read(scratch.path(&format!("out/replays/{name}.jsonl.gz"))).unwrap()
    });
    assert_ne!(first, second);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
fn each_training_seed_carries_on_from_its_own_battles() {
    let scratch = with_policies();
    let line = format!("{LEAGUE} --agents {}", SEEDS.join(","));
    let expected = scratch.json(&format!("{line} --record @whole"));

    // A result that cannot be printed is kept. Cutting it down leaves a league that stopped in its second run.
    let line = format!("{line} --record @rounds");
    scratch.command(&line).stdout(File::options().write(true).open("/dev/full").unwrap()).output().unwrap();
    fs::remove_dir_all(scratch.path("rounds")).unwrap();
    let kept = "cache/sidestep/unfinished";
    let file = format!("{kept}/{}/leaderboard.json", scratch.list(kept)[0]);
    let mut result: serde_json::Value = serde_json::from_str(&scratch.read(&file)).unwrap();
    for list in ["runs", "battles"] {
        result["cells"][1][list].as_array_mut().unwrap().retain(|item| item["run"] == 0);
    }
    scratch.write(&file, result.to_string());

    let again = scratch.command(&format!("{line} --json")).output().unwrap();
    assert!(String::from_utf8_lossy(&again.stderr).contains("carrying on from 9 finished battles"));
    let resumed: serde_json::Value = serde_json::from_slice(&again.stdout).unwrap();
    assert_eq!([&resumed["cells"], &resumed["identities"]], [&expected["cells"], &expected["identities"]]);
    let files = |folder: &str| -> Vec<_> {
        let read = |name: String| (fs::read(scratch.path(&format!("{folder}/{name}"))).unwrap(), name);
        scratch.list(folder).into_iter().map(read).collect()
    };
    assert!(files("rounds") == files("whole"));
}

#[test]
fn only_different_policies_share_a_label() {
    let scratch = with_policies();
    let policy = scratch.path("policy-1.safetensors");
    for agents in ["a=still,a=random".into(), format!("a={policy},a=still"), format!("a={policy},a={policy}")]
    {
        scratch
            .refused(&format!("eval --agents {agents}"), &["two agents are named `a`", "different policies"]);
    }
}
