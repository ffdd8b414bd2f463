//! Players are told apart by what they are, whatever they are called.

use serde_json::{Value, json};

use crate::{Scratch, column};

const BRIEF: &str = "--battles 2 --set rounds=1 --set max_turns=100";

fn names(result: &Value, side: &str) -> Vec<String> {
    let mut names: Vec<String> = serde_json::from_value(column(&result["cells"], side)).unwrap();
    names.sort();
    names.dedup();
    names
}

#[test]
fn two_built_in_players_of_one_label_get_a_name_each_and_keep_their_replays() {
    let scratch = Scratch::new();
    for (out, gun) in [("a", "knn:neighbours=1"), ("b", "linear"), ("c", "KNN:Neighbours=1.0 --seed 1")] {
        let league = format!("eval --game gun --opponents random --agents mine={gun} {BRIEF}");
        scratch.json(&format!("{league} --out @{out} --set max_turns=600 --record @rounds --keep last"));
    }
    let merged = scratch.json("report @a @b --out @merged");
    assert_eq!(column(&merged["identities"], "identity").as_array().unwrap().len(), 2);
    assert_eq!(column(&merged["ranking"], "runs"), json!([1, 1]));
    assert_eq!(scratch.list("merged/replays").len(), 4);
    // A later part finds its own, whatever that is called by now.
    let later = scratch.json("report @merged @c");
    assert_eq!(names(&later, "agent"), names(&merged, "agent"));
    assert_eq!(column(&later["cells"][0]["runs"], "seed"), json!([1, 0]));
    let said = scratch.command("report @a @b").output().unwrap().stderr;
    assert!(String::from_utf8(said).unwrap().contains(&names(&merged, "agent").join(", ")));
}

#[test]
fn a_later_revision_of_a_robot_is_another_robot_in_both_seats() {
    let scratch = Scratch::new();
    let now = scratch.json(&format!("eval --game versus --agents champion,rammer {BRIEF} --out @now"));
    let identity = now["identities"][0]["identity"].as_str().unwrap();
    assert_eq!(now["shooter_identities"][0]["identity"], identity);

    // As a release saved it that had no revisions.
    let mut old = now.clone();
    old.as_object_mut().unwrap().retain(|key, _| !key.ends_with("identities"));
    scratch.write("old.json", old.to_string());
    let first = now.to_string().replace(identity, &identity.replace("@2", "@1"));
    scratch.write("first.json", &first);
    assert_eq!(scratch.json("report @old.json @first.json").to_string(), first);

    for later in [identity.to_owned(), "champion@1/other-weights".into()] {
        scratch.write("later.json", now.to_string().replace(identity, &later));
        let merged = scratch.json("report @old.json @later.json");
        assert_eq!(names(&merged, "agent").len(), 3);
        assert_eq!(names(&merged, "agent"), names(&merged, "shooter"));
    }
}

#[test]
fn only_policies_and_callables_are_pooled() {
    let scratch = Scratch::new();
    let played = scratch.json(&format!("eval --agents NAME=still --shooters linear {BRIEF}")).to_string();
    for (name, identities, players) in [
        ("ppo", ["sha256:a", "sha256:b"], 1),
        ("ppo", ["own", "sha256:b"], 1),
        ("ppo", ["policy:sha256=a+knn@1", "policy:sha256=b+knn@1"], 1),
        ("ppo", ["policy:sha256=a+knn@1", "policy:sha256=b+linear@1"], 2),
        ("learned", ["sha256:a", "sha256:b"], 2),
        ("still", ["own", "still@1"], 2),
        ("java:me.Bot", ["java:me.Bot in sha256:a", "java:me.Bot in sha256:b"], 2),
    ] {
        for (file, identity) in ["a", "b"].into_iter().zip(identities) {
            scratch.write(file, played.replace("still@1", identity).replace("NAME", name));
        }
        assert_eq!(names(&scratch.json("report @a @b"), "agent").len(), players, "{identities:?}");
    }
}

#[test]
fn one_player_on_two_seeds_has_the_interval_of_all_its_battles() {
    let scratch = Scratch::new();
    let width = |result: Value| {
        let [low, high] = [0, 1].map(|end| result["ranking"][0]["hit_rate_ci"][end].as_f64().unwrap());
        high - low
    };
    let line = "eval --agents random --shooters linear --battles 8 --set rounds=1";
    let apart = [0, 1].map(|seed| width(scratch.json(&format!("{line} --seed {seed} --out @{seed}"))));
    assert!(width(scratch.json("report @0 @1")) < apart[0].max(apart[1]));
}

#[test]
fn a_stored_result_keeps_the_identities_of_both_sides() {
    let scratch = Scratch::new();
    scratch.stored("result-1-with-revisions.json");
    let stored: Value = serde_json::from_str(&scratch.read("result-1-with-revisions.json")).unwrap();
    let read = scratch.json("report @result-1-with-revisions.json");
    for key in ["cells", "identities", "shooter_identities"] {
        assert_eq!(read[key], stored[key], "{key}");
    }
}

#[test]
fn runs_that_disagree_about_a_battle_count_as_two_whatever_their_identity() {
    let scratch = Scratch::new();
    let mut result = scratch.json(&format!("eval --agents still --shooters linear {BRIEF}"));
    scratch.write("a", result.to_string());
    result["cells"][0]["battles"][0]["hits"] = json!(0);
    scratch.write("b", result.to_string());
    scratch.json("report @a @b --out @out");
    assert!(scratch.read("out/leaderboard.md").contains("pools 2"));
}
