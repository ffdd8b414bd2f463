//! Saved results, and `sidestep report`.

use std::fs;

use serde_json::{Value, json};

use crate::merging::save_policy;
use crate::{SMALL, Scratch, column};

#[test]
fn a_saved_result_reads_back_the_same_even_if_given_twice() {
    let scratch = Scratch::new();
    let result = scratch.json(&format!("{SMALL} --out @out"));
    assert_eq!(scratch.list("out"), ["index.html", "leaderboard.csv", "leaderboard.json", "leaderboard.md"]);
    assert_eq!(scratch.json("report @out @out/leaderboard.json"), result);

    let mut table = csv::Reader::from_path(scratch.path("out/leaderboard.csv")).unwrap();
    let rate = table.headers().unwrap().iter().position(|heading| heading == "hit_rate").unwrap();
    let rates: Value = table.records().map(|row| row.unwrap()[rate].parse::<f64>().unwrap()).collect();
    assert_eq!(rates, column(&result["cells"], "hit_rate"));
}

#[test]
fn the_parts_of_a_league_merge_into_the_whole() {
    let scratch = Scratch::new();
    let mut line = String::from("report");
    for agent in ["still", "random"] {
        for shooter in ["head-on", "guess-factor"] {
            let out = format!("@{agent}-{shooter}");
            scratch.json(&format!(
                "eval --agents {agent} --shooters {shooter} --battles 3 --set rounds=2 --out {out}"
            ));
            line += &format!(" {out}");
        }
    }
    assert_eq!(scratch.json(&line), scratch.json(SMALL));
}

#[test]
fn policies_of_one_name_are_pooled_with_an_interval_across_them() {
    let scratch = Scratch::new();
    save_policy(&scratch, "poor.safetensors", 3.0);
    let play = |agent| {
        scratch.json(&format!(
            "eval --agents mine={agent} --shooters knn --battles 8 --set rounds=2 --out @{agent}.out"
        ))
    };
    let rates =
        ["learned-1", "poor.safetensors"].map(|agent| play(agent)["cells"][0]["hit_rate"].as_f64().unwrap());
    let merged = scratch.json("report @learned-1.out @poor.safetensors.out");
    assert_eq!(column(&merged["ranking"], "runs"), json!([2]));
    assert_eq!(merged["cells"][0]["battles"].as_array().unwrap().len(), 16);
    let [low, high] = [0, 1].map(|end| merged["ranking"][0]["hit_rate_ci"][end].as_f64().unwrap());
    assert!(low < rates[0] && high > 0.9 * rates[1], "{low} to {high} for {rates:?}");
}

#[test]
fn only_the_shooters_that_all_have_met_count_for_rank() {
    let scratch = Scratch::new();
    scratch.json("eval --agents still --shooters linear,random --set rounds=1 --out @a");
    scratch.json("eval --agents random --shooters linear --set rounds=1 --out @b");
    let merged = scratch.json("report @a @b --out @merged");
    assert_eq!(column(&merged["ranked_over"], "shooter"), json!(["linear"]));
    assert_eq!(merged["ranking"][1]["hit_rate"], merged["cells"][0]["hit_rate"]);
}

#[test]
fn a_variant_joins_the_one_that_has_its_shooter_or_is_refused() {
    let scratch = Scratch::new();
    let play = |name, variants| {
        scratch.write("suite.toml", format!("format = 1\n[variants]\n{variants}"));
        scratch.json(&format!("eval --agents {name}=still --suite @suite.toml --set rounds=1 --out @{name}"));
    };
    play("both", "a.shooter = 'linear'\nb.shooter = 'random'");
    play("one", "c.shooter = 'random'");
    play("twins", "d = { shooter = 'random', run = 1 }\ne = { shooter = 'random', run = 2 }");
    assert_eq!(column(&scratch.json("report @both @one")["ranked_over"], "variant"), json!(["b"]));
    scratch.refused("report @both @twins", &["`d` and `e`"]);
}

#[test]
fn unlike_games_and_damaged_results_are_refused() {
    let scratch = Scratch::new();
    let result = scratch.json(&format!("{SMALL} --out @duel"));
    scratch.json(&format!("{SMALL} --set power=1 --out @weak"));
    scratch.json("eval --game arena --agents straight --battles 1 --set rounds=1 --out @arena");
    scratch.refused("report @duel @weak", &["unlike", "`power` is 3 in one and 1 in another"]);
    scratch.refused("report @duel @arena", &["unlike", "duel", "arena"]);
    scratch.refused("report @missing", &["cannot read", "missing"]);

    let altered = |pointer, value: Value| {
        let mut result = result.clone();
        *result.pointer_mut(pointer).unwrap() = value;
        result.to_string()
    };
    for (text, cause) in [
        (result.to_string()[..500].into(), "EOF"),
        ("{}".into(), "format"),
        (altered("/format", json!(2)), "upgrade"),
        (altered("/cells", json!([])), "no cells"),
        (altered("/cells/0/battles/0/hits", json!(1000)), "impossible counts"),
        (altered("/cells/0/battles/0/forfeited_turns", json!(u64::MAX)), "impossible counts"),
        (altered("/cells/0/battles/0/damage", json!(-1)), "impossible counts"),
    ] {
        scratch.write("bad.json", text);
        scratch.refused("report @bad.json", &["bad.json", cause]);
    }
}

#[test]
fn an_earlier_result_is_set_aside_unless_it_is_the_same() {
    let scratch = Scratch::new();
    let first = scratch.json(&format!("{SMALL} --out @out --record @rounds"));
    scratch.json(&format!("{SMALL} --out @out"));
    assert!(scratch.read("out/index.html").contains("random-vs-head-on-worst.html"));
    scratch.json(&format!("{SMALL} --out @out --record @rounds --seed 1"));
    assert_eq!(scratch.list("out/earlier"), ["1"]);
    assert_eq!(scratch.json("report @out/earlier/1"), first);
    assert_eq!(scratch.list("out/earlier/1/replays"), scratch.list("out/replays"));
    assert_eq!(scratch.list("rounds/earlier/1").len(), 12);
}

#[test]
fn names_stay_text_in_the_csv_and_the_markdown() {
    let scratch = Scratch::new();
    let result = scratch.json(SMALL).to_string();
    scratch.write(
        "named.json",
        result
            .replace(r#""agent":"still""#, r#""agent":"=1+1""#)
            .replace(r#""agent":"random""#, r#""agent":"<b>|\",""#),
    );
    scratch.json("report @named.json --out @out");
    let mut table = csv::Reader::from_path(scratch.path("out/leaderboard.csv")).unwrap();
    let agents: Vec<_> = table.records().map(|row| row.unwrap()[0].to_owned()).collect();
    assert_eq!(agents, ["'=1+1", "'=1+1", "<b>|\",", "<b>|\","]);
    assert!(scratch.read("out/leaderboard.md").contains(r#"| \<b\>\|","#));
}

#[test]
fn a_result_of_format_1_still_opens() {
    let scratch = Scratch::new();
    scratch.stored("result-1.json");
    let stored: Value = serde_json::from_str(&scratch.read("result-1.json")).unwrap();
    let read = scratch.json("report @result-1.json --out @out");
    for key in ["agent", "shooter", "shots", "hits", "hit_rate", "hit_rate_ci"] {
        assert_eq!(column(&read["cells"], key), column(&stored["cells"], key));
    }
    assert_eq!(column(&read["ranking"], "agent"), json!(["random", "still"]));
}

#[test]
fn curves_need_a_runs_metrics() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("run")).unwrap();
    scratch.refused("report --curves @run", &["cannot read", "metrics.csv"]);
    for (text, cause) in [("a,b\n1,2\n", "steps,seconds"), ("steps,seconds,kl\n1,2,3\n4,5,x\n", "line: 3")] {
        scratch.write("run/metrics.csv", text);
        scratch.refused("report --curves @run", &["metrics.csv", cause]);
    }
    // A run that has only begun, and one that has diverged.
    for text in
        ["", "steps,seconds,kl,hit_rate\n1,2,0,\n", "steps,seconds,kl\n1,2,-3e38\n2,3,3e38\n3,4,NaN\n"]
    {
        scratch.write("run/metrics.csv", text);
        assert_eq!(scratch.json("report --curves @run")["html"], scratch.path("run/index.html"));
        assert_eq!(scratch.read("run/index.html").matches("<figure").count(), usize::from(!text.is_empty()));
    }
}
