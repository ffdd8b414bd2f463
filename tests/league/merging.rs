//! Which run and which variant each cell of a merge goes to.

use std::fs::{self, File};

use serde_json::{Value, json};
use sidestep_agents::league::{Leaderboard, League, NamedAgent};
use sidestep_agents::policy::Policy;
use sidestep_core::config::Settings;
use sidestep_core::duel::Duel;

use crate::common::command;
use crate::{Scratch, column};

/// Saves the stored policy with other biases in its first layer.
pub fn save_policy(scratch: &Scratch, name: &str, bias: f32) {
    scratch.stored("policy-1.safetensors");
    let mut bytes = fs::read(scratch.path("policy-1.safetensors")).unwrap();
    let data = 8 + u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize;
    let index: Value = serde_json::from_slice(&bytes[8..data]).unwrap();
    let [start, end] =
        [0, 1].map(|end| data + index["layers.0.bias"]["data_offsets"][end].as_u64().unwrap() as usize);
    bytes[start..end].as_chunks_mut().0.fill(bias.to_le_bytes());
    Policy::from_bytes(&bytes).unwrap();
    scratch.write(name, bytes);
}

/// `agent` under the name `mine`, against one gun.
fn part(agent: &str, shooter: &str) -> Leaderboard {
    let league = League::<Duel>::new(&Settings::default().and("shooter", shooter).and("rounds", 1), 3, 0);
    league.unwrap().play(&[NamedAgent::named(&format!("mine={agent}")).unwrap()]).unwrap()
}

#[test]
fn the_parts_of_three_policies_of_one_name_find_each_other_in_any_order() {
    let scratch = Scratch::new();
    for (name, bias) in [("a", -3.0), ("b", 0.0), ("c", 3.0)] {
        save_policy(&scratch, &format!("{name}.safetensors"), bias);
    }
    let play = |name: &str, guns: &str| {
        let policy = scratch.path(&format!("{name}.safetensors"));
        scratch.json(&format!(
            "eval --agents mine={policy} --shooters {guns} --set rounds=1 --out @{name}-{guns}"
        ))
    };
    // The second parts are played in another order than the first.
    for (names, guns) in [("abc", "linear"), ("cab", "head-on"), ("abc", "linear,head-on")] {
        for name in names.chars() {
            play(&name.to_string(), guns);
        }
    }
    let whole = scratch.json("report @a-linear,head-on @b-linear,head-on @c-linear,head-on");
    assert_eq!(column(&whole["ranking"], "runs"), json!([3]));
    assert!(whole["identities"][2]["identity"].as_str().unwrap().starts_with("sha256:"));
    for order in [
        "@a-linear @b-linear @c-linear @a-head-on @b-head-on @c-head-on",
        "@c-head-on @a-linear @b-head-on @c-linear @a-head-on @b-linear",
    ] {
        let merged = scratch.json(&format!("report {order}"));
        for key in ["ranking", "identities", "cells"] {
            assert_eq!(merged[key], whole[key], "{key} of {order}");
        }
    }
}

#[test]
fn a_part_that_could_be_of_either_run_is_refused_in_any_order() {
    let scratch = Scratch::new();
    // As the first release saved them, with no identity.
    let parts = [("a", "still", "linear"), ("b", "random", "linear"), ("c", "random", "head-on")];
    for (name, agent, shooter) in parts {
        let mut result = json!(part(agent, shooter));
        result.as_object_mut().unwrap().remove("identities");
        scratch.write(name, result.to_string());
    }
    assert_eq!(column(&scratch.json("report @a @b")["ranking"], "runs"), json!([2]));
    for order in ["@a @b @c", "@c @b @a"] {
        scratch.refused(&format!("report {order}"), &["`mine`", "belong together", &scratch.path("c")]);
    }
    // The advice holds.
    scratch.json("report @b @c --out @joined");
    assert_eq!(column(&scratch.json("report @a @joined")["ranking"], "runs"), json!([2]));
}

#[test]
fn agents_that_nobody_named_are_never_one() {
    let unnamed = |agent, shooter| {
        let mut result = part(agent, shooter);
        result.identify("mine", &format!("unnamed:{agent}"));
        result
    };
    let names = |result: &Leaderboard| Vec::from_iter(result.cells().iter().map(|cell| cell.agent.clone()));
    let one = Leaderboard::merge([unnamed("still", "linear"), unnamed("still", "head-on")]).unwrap();
    assert_eq!(names(&one), ["mine", "mine"]);

    let two = Leaderboard::merge([one, unnamed("random", "linear")]).unwrap();
    let [still, same, random] = names(&two).try_into().unwrap();
    assert!(still == same && still != random && random.starts_with("mine-"));
    // A part that comes later still finds its own.
    let saved = Leaderboard::from_json(&serde_json::to_string(&two).unwrap()).unwrap();
    let later = Leaderboard::merge([saved, unnamed("random", "head-on")]).unwrap();
    assert_eq!(names(&later), [still, same, random.clone(), random]);
}

#[test]
fn a_plain_results_cells_go_to_the_variant_that_has_their_gun() {
    let scratch = Scratch::new();
    scratch.write("suite.toml", "[variants]\nsimple.shooter = 'linear'\nlearning.shooter = 'knn'");
    scratch.json("eval --agents random --shooters knn,linear,head-on --set rounds=1 --out @plain");
    scratch.json("eval --agents still --suite @suite.toml --set rounds=1 --out @suite");
    let merged = scratch.json("report @plain @suite");
    assert_eq!(
        column(&merged["cells"], "variant"),
        json!(["learning", "simple", "default", "simple", "learning"])
    );
    assert_eq!(column(&merged["ranked_over"], "shooter"), json!(["knn", "linear"]));
    assert_eq!(scratch.json("report @suite @plain"), merged);

    scratch.write(
        "suite.toml",
        "[variants]\na = { shooter = 'knn', run = 1 }\nb = { shooter = 'knn', run = 2 }",
    );
    scratch.json("eval --agents still --suite @suite.toml --set rounds=1 --out @twins");
    scratch.refused("report @plain @twins", &["`knn`", "`a` and `b`"]);
}

#[test]
fn an_error_names_the_files_at_fault() {
    let scratch = Scratch::new();
    let play =
        |name, flags| scratch.json(&format!("eval --agents still --set rounds=1 {flags} --out @{name}"));
    play("first", "--shooters linear");
    play("fine", "--shooters mine=head-on");
    play("weak", "--shooters linear --set power=1");
    play("relabelled", "--shooters mine=random");
    let both = |a, b| format!("{} and {}: ", scratch.path(a), scratch.path(b));
    scratch.refused("report @first @fine @weak", &[&both("first", "weak"), "`power`"]);
    scratch
        .refused("report @first @fine @relabelled", &[&both("fine", "relabelled"), "`head-on`", "`random`"]);

    File::create(scratch.path("huge")).unwrap().set_len(4 << 30).unwrap();
    scratch.refused("report @first @huge @fine", &[&scratch.path("huge"), "up to 512 MiB"]);
    scratch.refused("eval --suite @huge", &[&scratch.path("huge"), "up to 16 MiB"]);
    scratch.refused("eval --config @huge", &[&scratch.path("huge"), "up to 16 MiB"]);
}

#[test]
fn a_policy_plays_from_a_folder_that_is_named_after_its_parameters() {
    let scratch = Scratch::new();
    let folder = "trial_gamma=0.99,lr=0.0003";
    fs::create_dir(scratch.path(folder)).unwrap();
    let relative = format!("{folder}/policy.safetensors");
    save_policy(&scratch, &relative, 0.0);
    let absolute = scratch.path(&relative);
    let line =
        format!("eval --agents still,{relative},{absolute},mine={relative} --shooters linear --set rounds=1");
    let result = scratch.json(&line);
    assert_eq!(column(&result["cells"], "agent"), json!(["still", relative, absolute, "mine"]));
    assert_eq!(result["cells"][1]["battles"], result["cells"][3]["battles"]);
}

#[test]
fn a_result_of_the_first_release_merges_with_a_new_one() {
    let scratch = Scratch::new();
    scratch.stored("result-1.json");
    let stored: Value = serde_json::from_str(&scratch.read("result-1.json")).unwrap();
    scratch
        .json("eval --agents random,again=still --shooters linear,knn --battles 2 --set rounds=2 --out @new");
    let merged = scratch.json("report @result-1.json @new");
    assert_eq!(column(&merged["ranking"], "agent"), json!(["random", "still", "again"]));
    assert_eq!(column(&merged["ranking"], "runs"), json!([1, 1, 1]));
    for (stored, read) in stored["cells"].as_array().unwrap().iter().zip(merged["cells"].as_array().unwrap())
    {
        for key in ["agent", "shooter", "hit_rate", "hit_rate_ci"] {
            assert_eq!(stored[key], read[key], "{key}");
        }
        // A battle that was played again has lost the overkill of its killing blows, and nothing else.
        let mut battles = read["battles"].clone();
        for (now, then) in
            battles.as_array_mut().unwrap().iter_mut().zip(stored["battles"].as_array().unwrap())
        {
            let overkill = then["damage"].as_f64().unwrap() - now["damage"].as_f64().unwrap();
            assert!((0.0..=16.0 * then["deaths"].as_f64().unwrap()).contains(&overkill), "{now}");
            now["damage"] = then["damage"].clone();
        }
        assert_eq!(stored["battles"], battles);
    }
}

#[test]
fn thousands_of_results_merge() {
    let text = serde_json::to_string(&part("still", "linear")).unwrap();
    let result = |index| {
        let own = match index % 3 {
            0 => text.replace(r#""seed":0"#, &format!(r#""seed":{index}"#)),
            1 => text.replace(r#""mine""#, &format!(r#""agent-{index}""#)),
            _ => text.clone(),
        };
        Leaderboard::from_json(&own).unwrap()
    };
    let merged = Leaderboard::merge((0..3000).map(result)).unwrap();
    let ranking = merged.ranking();
    assert_eq!([merged.cells().len(), ranking.places.len(), ranking.places[0].runs], [2000, 1001, 1000]);
}

#[test]
fn a_stored_result_keeps_its_identities_and_its_labelled_guns() {
    let scratch = Scratch::new();
    scratch.stored("result-1-with-identities.json");
    scratch.stored("policy-1.safetensors");
    let stored: Value = serde_json::from_str(&scratch.read("result-1-with-identities.json")).unwrap();
    let read = scratch.json("report @result-1-with-identities.json");
    for key in ["cells", "ranking", "identities"] {
        assert_eq!(read[key], stored[key], "{key}");
    }
    assert_eq!(read["config"]["shooter"], json!(["linear", "wide=knn:neighbours=64"]));

    // The same file is still the same policy, and a part that it plays now joins the stored run.
    scratch.json("eval --agents mine=policy-1.safetensors --shooters head-on --set rounds=1 --out @new");
    assert_eq!(
        scratch.json("report @result-1-with-identities.json @new")["identities"],
        stored["identities"]
    );
}

#[test]
fn a_battle_whose_killing_blow_was_counted_in_full_is_still_the_same_battle() {
    let folder = tempfile::tempdir().unwrap();
    let words = "eval --agents still --shooters head-on --battles 2 --set rounds=1 --json";
    let now: serde_json::Value =
        serde_json::from_slice(&command(words.split(' ')).output().unwrap().stdout).unwrap();
    let mut earlier = now.clone();
    for battle in earlier["cells"][0]["battles"].as_array_mut().unwrap() {
        battle["damage"] = 112.into();
    }
    let [now, earlier] = [("now.json", now), ("earlier.json", earlier)].map(|(name, result)| {
        std::fs::write(folder.path().join(name), result.to_string()).unwrap();
        folder.path().join(name).display().to_string()
    });
    for [first, second] in [[&now, &earlier], [&earlier, &now]] {
        let merged = command(["report", first, second, "--json"]).output().unwrap().stdout;
        let cell = &serde_json::from_slice::<serde_json::Value>(&merged).unwrap()["cells"][0];
        assert_eq!(
            (cell["battles"].as_array().unwrap().len(), cell["damage_per_round"].as_f64()),
            (2, Some(100.0))
        );
    }
}

#[test]
fn a_merge_names_the_agents_whose_damage_an_earlier_release_counted() {
    let scratch = Scratch::new();
    let play = |flags: &str| scratch.json(&format!("eval --shooters head-on --set rounds=1 {flags}"));
    let mut old = play("--agents still --battles 2");
    old.as_object_mut().unwrap().remove("shooter_identities");
    scratch.write("old", old.to_string());
    play("--agents still,twin=still --battles 1 --out @some");
    play("--agents still --battles 2 --out @all");

    assert_eq!(scratch.json("report @old @some --out @mixed")["agents_with_overkill"], json!(["still"]));
    assert!(scratch.read("mixed/leaderboard.md").contains("battles of still reads high"));
    assert_eq!(scratch.json("report @mixed")["agents_with_overkill"], json!(["still"]));
    assert_eq!(scratch.json("report @mixed @all")["agents_with_overkill"], Value::Null);
}
