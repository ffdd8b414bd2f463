//! `sidestep eval`, its suites, and `sidestep list`.

use serde_json::{Value, json};

use crate::{SMALL, Scratch, column};

#[test]
fn every_agent_gives_the_same_result_on_one_thread_and_on_two() {
    let scratch = Scratch::new();
    for game in ["duel --shooters random,virtual-guns --set dodger_gun=knn", "arena --shooters herder"] {
        let line = format!("eval --game {game} --battles 3 --set rounds=2 --set max_turns=150");
        let [one, two] = [1, 2].map(|threads| scratch.json(&format!("{line} --threads {threads}")));
        assert_eq!(one.to_string(), two.to_string());
        assert_ne!(one["cells"], scratch.json(&format!("{line} --seed 1"))["cells"]);
    }
}

#[test]
fn the_figures_are_those_of_the_battles() {
    let result = Scratch::new().json(SMALL);
    assert_eq!(column(&result["ranking"], "agent"), json!(["random", "still"]));
    assert_eq!(column(&result["ranking"], "rank"), json!([1, 2]));
    let number = |value: &Value| value.as_f64().unwrap();
    for cell in result["cells"].as_array().unwrap() {
        let sum = |key| cell["battles"].as_array().unwrap().iter().map(|one| number(&one[key])).sum::<f64>();
        assert_eq!(
            [sum("shots"), sum("hits"), sum("rounds")],
            [number(&cell["shots"]), number(&cell["hits"]), 6.0]
        );
        assert_eq!(number(&cell["hit_rate"]), sum("hits") / sum("shots"));
        assert_eq!(number(&cell["survival"]), (6.0 - sum("deaths")) / 6.0);
        assert!(
            [&cell["hit_rate_ci"][0], &cell["hit_rate"], &cell["hit_rate_ci"][1]].map(number).is_sorted()
        );
    }
    let of_random = [2, 3].map(|cell| number(&result["cells"][cell]["hit_rate"]));
    assert_eq!(number(&result["ranking"][0]["hit_rate"]), (of_random[0] + of_random[1]) / 2.0);
}

#[test]
fn a_cell_does_not_depend_on_who_else_plays() {
    let scratch = Scratch::new();
    let alone = scratch.json("eval --agents RANDOM --shooters Guess_Factor --battles 3 --set rounds=2.0");
    assert_eq!(alone["cells"][0], scratch.json(SMALL)["cells"][3]);
}

#[test]
fn twins_meet_the_same_starts_and_tie() {
    let result =
        Scratch::new().json("eval --agents a=random,b=random,still --shooters linear --set rounds=2");
    assert_eq!(result["cells"][0]["battles"], result["cells"][1]["battles"]);
    assert_eq!(column(&result["ranking"], "rank"), json!([1, 1, 3]));
    assert_eq!(column(&result["ranking"], "tied_with"), json!([["b"], ["a"], []]));
    assert_eq!(result["differences"][0]["difference_ci"], json!([0.0, 0.0]));
}

#[test]
fn a_comma_may_part_options_as_well_as_agents() {
    let line = "eval --agents surfer:flattener=off,waves=1,still --shooters linear --set rounds=1 --set max_turns=50";
    let result = Scratch::new().json(line);
    assert_eq!(column(&result["cells"], "agent"), json!(["surfer:flattener=off:waves=1", "still"]));
}

#[test]
fn bad_input_is_refused_with_its_cause_and_what_is_allowed() {
    let scratch = Scratch::new();
    scratch.write("broken.toml", "power = \n");
    scratch.write("file", "");
    let cases: &[(&str, &[&str])] = &[
        ("--agents sufer", &["sufer", "goto-surfer"]),
        ("--agents surfer:flatener=off", &["flatener", "flattener"]),
        ("--agents surfer:waves=9", &["waves", "9", "from 1 to"]),
        ("--agents still,Still", &["two agents", "still"]),
        ("--agents ,", &["no agent"]),
        ("--game arena --agents surfer", &["surfer", "brainworks"]),
        ("--game chess", &["chess", "arena"]),
        ("--shooters liner", &["liner", "head-on"]),
        ("--set powr=1", &["powr", "power"]),
        ("--set power=3.5", &["power", "3.5", "0.1 to 3"]),
        ("--set power=nan", &["power", "0.1 to 3"]),
        ("--set power", &["KEY=VALUE"]),
        ("--battles 0", &["battles", "1 to 10000"]),
        ("--battles 10001", &["battles", "1 to 10000"]),
        ("--threads 0", &["--threads"]),
        ("--config @missing.toml", &["missing.toml"]),
        ("--config @broken.toml", &["broken.toml", "line 1"]),
        ("--suite laddr", &["laddr", "five-guns"]),
        ("--suite ladder --game arena", &["--game duel"]),
        ("--out @file", &["cannot write", "file"]),
        ("--record @file", &["cannot write", "file"]),
        ("--record @rounds --keep best", &["best", "worst"]),
        ("--keep worst", &["--record"]),
    ];
    for (flags, words) in cases {
        scratch.refused(&format!("eval {flags}"), words);
    }
}

#[test]
fn the_shipped_suites_play_their_guns() {
    let scratch = Scratch::new();
    for (suite, cells) in [("five-guns", 5), ("ladder", 9), ("Full_Duel", 18)] {
        let line =
            format!("eval --suite {suite} --agents still --battles 1 --set rounds=1 --set max_turns=60");
        assert_eq!(scratch.json(&line)["cells"].as_array().unwrap().len(), cells, "{suite}");
    }
}

#[test]
fn flags_go_over_a_variant_and_that_over_its_suite() {
    let scratch = Scratch::new();
    scratch.stored("suite-1.toml");
    let line = "eval --agents random --battles 2 --set rounds=1";
    let result = scratch.json(&format!("{line} --suite @suite-1.toml"));
    let configs = column(&result["variants"], "config");
    assert_eq!(column(&result["variants"], "name"), json!(["slow", "fast"]));
    assert_eq!([column(&configs, "power"), column(&configs, "rounds")], [json!([3, 0.5]), json!([1, 1])]);
    let fast = scratch.json(&format!("{line} --shooters linear --set power=0.5"));
    assert_eq!(result["cells"][1]["battles"], fast["cells"][0]["battles"]);

    scratch
        .write("windows.toml", format!("\u{feff}{}", scratch.read("suite-1.toml").replace('\n', "\r\n\r\n")));
    assert_eq!(scratch.json(&format!("{line} --suite @windows.toml")), result);
    scratch.write("pointed.toml", scratch.read("suite-1.toml").replace("format = 1", "format = 1.0"));
    assert_eq!(scratch.json(&format!("{line} --suite @pointed.toml")), result);
}

#[test]
fn a_bad_suite_is_refused() {
    let scratch = Scratch::new();
    let cases: [(&str, &[&str]); 4] = [
        ("", &["[variants.NAME]"]),
        ("format = 2\n[variants.a]", &["format 2", "upgrade"]),
        ("[variant.a]", &["`variant`", "`variants`"]),
        ("[variants.a]\n[variants.b]\npower = 9", &["variant `b`", "power", "0.1 to 3"]),
    ];
    for (text, words) in cases {
        scratch.write("suite.toml", text);
        scratch.refused("eval --suite @suite.toml", words);
    }
}

#[test]
fn list_names_what_eval_plays() {
    let scratch = Scratch::new();
    for game in ["duel", "arena"] {
        let list = scratch.json(&format!("list --game {game}"));
        let result =
            scratch.json(&format!("eval --game {game} --battles 1 --set rounds=1 --set max_turns=1"));
        assert_eq!(list["agents"], column(&result["ranking"], "agent"));
        let mut shooters = list["shooters"].as_array().unwrap().clone();
        shooters.retain(|name| name != "generated");
        assert_eq!(Value::from(shooters), result["config"]["shooter"]);
        assert_eq!(
            column(&list["config"], "name"),
            Value::from_iter(result["config"].as_object().unwrap().keys().cloned())
        );
    }
    let fields = |line| scratch.json(line)["observation"].as_array().unwrap().len();
    assert!(fields("list --set observation=scan") < fields("list"));
}

#[test]
fn list_names_every_shipped_policy_and_keeps_long_names_apart() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json("list")["other_policies"], json!(["learned-2", "learned-1", "elusive"]));
    let text = String::from_utf8(scratch.command("list --game versus").output().unwrap().stdout).unwrap();
    assert!(text.contains("\n  goto-surfer+virtual-guns  A strong"), "{text}");
    assert!(text.contains("only when named\n  learned-1\n"), "{text}");
}
