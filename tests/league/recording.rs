//! Recorded rounds, and what `sidestep replay` refuses. Its pages are tested in a browser.

use std::fs;

use serde_json::{Value, json};
use sidestep_agents::record::{About, arena};
use sidestep_core::duel::DODGER;
use sidestep_core::duel::trace::Trace;

use crate::{SMALL, Scratch, common};

#[test]
fn recording_changes_no_result_and_threads_change_no_recording() {
    for game in ["duel --shooters knn --set dodger_gun=linear", "arena --shooters leading"] {
        let scratch = Scratch::new();
        let line = format!("eval --game {game} --battles 3 --set rounds=2 --set max_turns=120");
        let result = scratch.json(&line);
        for threads in [1, 2] {
            assert_eq!(scratch.json(&format!("{line} --threads {threads} --record @{threads}")), result);
        }
        assert_eq!(scratch.list("1").len(), 3 * result["cells"].as_array().unwrap().len());
        for name in scratch.list("1") {
            assert!(scratch.unzip(&format!("1/{name}")) == scratch.unzip(&format!("2/{name}")), "{name}");
        }
    }
}

#[test]
fn a_recorded_duel_verifies_and_is_the_round_that_was_counted() {
    for keys in [
        "--set shooter_movement=ram --set wall_damage=false",
        "--set shooter_movement=orbit --set dodger_gun=circular --set power=[0.5,3]",
        "--set rules=tank-royale --set shooter_movement=random --set dodger_gun=linear",
        "--set rules=tank-royale --set max_turns=200",
    ] {
        let scratch = Scratch::new();
        scratch.json(&format!("eval --agents random,surfer --shooters pattern --battles 1 --set rounds=2 {keys} --record @rounds"));
        let verdict = scratch.json("verify @rounds");
        assert_eq!((&verdict["traces"], &verdict["diverged"]), (&json!(6), &json!([])), "{keys}");
        for name in scratch.list("rounds") {
            let trace: Trace = scratch.unzip(&format!("rounds/{name}")).parse().unwrap();
            let (tally, frames) = (About::of(&trace.notes).unwrap().tally, trace.frames);
            let hits = frames.iter().flat_map(|frame| &frame.hits).filter(|bullet| bullet.owner != DODGER);
            assert_eq!(
                (frames.len() as u64 - 1, hits.count() as u64),
                (tally.turns, tally.hits),
                "{name} {keys}"
            );
        }
    }
}

#[test]
fn a_surfers_waves_lie_on_the_true_bullets() {
    let scratch = Scratch::new();
    scratch
        .json("eval --agents surfer --shooters linear --battles 1 --set rounds=1 --record @. --keep first");
    assert_eq!(scratch.list("."), ["surfer-vs-linear-first.jsonl.gz"]);
    let trace: Trace = scratch.unzip("surfer-vs-linear-first.jsonl.gz").parse().unwrap();
    let mut compared = 0;
    for frame in trace.frames {
        // A wave outlives a bullet that has left the field, but the newest is still far from that.
        let newest = frame.belief.iter().flat_map(|belief| &belief.waves).find(|wave| wave.radius < 50.0);
        if let Some((wave, bullet)) = newest.zip(frame.bullets.last()) {
            assert!(
                (wave.origin.distance(bullet.position) - wave.radius).abs() < 1e-6,
                "turn {}",
                frame.turn
            );
            assert!(wave.danger.contains(&1.0) && wave.reachable.is_some());
            compared += 1;
        }
    }
    assert!(compared > 20);
}

#[test]
fn the_first_the_last_and_the_worst_round_are_kept() {
    for (game, agent, shooter) in [("duel", "random", "linear"), ("arena", "brainworks", "direct")] {
        let scratch = Scratch::new();
        // With a round to a battle, the result lists every round.
        let line =
            format!("eval --game {game} --agents {agent} --shooters {shooter} --battles 12 --set rounds=1");
        let result = scratch.json(&format!("{line} --record @."));
        let badness = |round: &Value| {
            let count = |key| round[key].as_f64().unwrap();
            if game == "duel" { count("hits") / count("shots") } else { -count("goals") }
        };
        let rounds = result["cells"][0]["battles"].as_array().unwrap();
        let [first, last, worst] = ["first", "last", "worst"].map(|pick| {
            let text = scratch.unzip(&format!("{agent}-vs-{shooter}-{pick}.jsonl.gz"));
            serde_json::from_str::<Value>(text.lines().next().unwrap()).unwrap()["recorded"].take()
        });
        assert_eq!([&first["battle"], &last["battle"]], [0, 11]);
        assert_eq!(badness(&worst["tally"]), rounds.iter().map(badness).fold(f64::MIN, f64::max), "{game}");
    }
}

#[test]
fn a_report_links_only_to_recordings_of_its_own_battles() {
    let scratch = Scratch::new();
    let line = "eval --agents random --shooters linear --battles 2 --set rounds=1 --keep worst";
    scratch.json(&format!("{line} --record @rounds --out @a"));
    scratch.json(&format!("{line} --record @rounds-b --out @b --seed 1"));
    scratch.json(&format!("{line} --record @weak --set power=1"));

    scratch.json("report @a @b --out @both");
    let pages = ["random-vs-linear-worst-2.html", "random-vs-linear-worst.html"];
    assert!(pages.iter().all(|page| scratch.read("both/index.html").contains(page)));
    assert_eq!(scratch.list("both/replays").len(), 4);

    scratch.json("report @a/leaderboard.json --replays @weak --replays @rounds-b --out @none");
    assert!(!scratch.read("none/index.html").contains("random-vs-linear"));
    scratch.json("report @a/leaderboard.json --replays @rounds --out @one");
    assert!(scratch.read("one/index.html").contains(pages[1]));
}

#[test]
fn no_name_leaves_the_folder_or_takes_anothers_file() {
    let scratch = Scratch::new();
    scratch.json(
        "eval --agents ../a=still,a=still,A=still --shooters linear --set rounds=1 --record @in --keep last",
    );
    assert_eq!(scratch.list("."), ["in"]);
    let mut names: Vec<_> = scratch.list("in").iter().map(|name| name.to_lowercase()).collect();
    names.dedup();
    assert_eq!(names.len(), 3);
}

#[test]
fn recordings_of_format_1_still_open() {
    let scratch = Scratch::new();
    for game in ["duel", "arena"] {
        scratch.stored(&format!("{game}-1.jsonl.gz"));
        assert!(common::sidestep(scratch.words(&format!("replay @{game}-1.jsonl.gz"))).status.success());
    }
    assert!(scratch.read("duel-1.html").contains("surfer against linear"));
    assert!(scratch.read("arena-1.html").contains("brainworks against direct"));
    assert_eq!(scratch.json("verify @duel-1.jsonl.gz")["turns"], 50);
    let round: arena::Round = scratch.unzip("arena-1.jsonl.gz").parse().unwrap();
    assert!(round.frames.iter().any(|frame| frame.belief.is_some() && !frame.missiles.is_empty()));
}

#[test]
fn a_cut_off_or_foreign_file_is_refused_and_no_page_is_made() {
    let scratch = Scratch::new();
    let refused = |contents: &[u8], cause| {
        scratch.write("bad", contents);
        scratch.refused("replay @bad --html @page.html", &["bad", cause]);
    };
    for name in ["duel-1.jsonl.gz", "arena-1.jsonl.gz"] {
        scratch.stored(name);
        let (zipped, text) = (fs::read(scratch.path(name)).unwrap(), scratch.unzip(name));
        refused(&zipped[..zipped.len() / 2], "cut off");
        for end in [100, text.len() - 20, text.trim_end().rfind('\n').unwrap()] {
            refused(&text.as_bytes()[..end], "cut off");
        }
        refused(text.replacen(r#""format":1"#, r#""format":2"#, 1).as_bytes(), "newer");
        scratch.refused(&format!("replay @{name} --html @{name}"), &["would replace"]);
    }
    refused(b"", "neither a recording nor a trace");
    refused(b"agent,shooter\n", "neither a recording nor a trace");
    refused(scratch.json(SMALL).to_string().as_bytes(), "neither a recording nor a trace");
    refused(b"\x89PNG\r\n", "not a trace");
    assert!(!scratch.list(".").contains(&"page.html".into()));
}
