//! Work is never lost: not to another command, a broken stream or a signal.

use std::fs::{self, File};
use std::process::{Child, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::{SMALL, Scratch};

/// `still` is soon done, and the others take a while.
const LONG: &str =
    "eval --agents still,surfer,goto-surfer --shooters knn --battles 4 --set rounds=6 --threads 1";

fn full() -> File {
    File::options().write(true).open("/dev/full").unwrap()
}

fn message(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

fn signal(child: &Child, name: &str) {
    assert!(
        std::process::Command::new("kill").args([name, &child.id().to_string()]).status().unwrap().success()
    );
}

/// Starts `line`, and leaves it paused once it has kept some battles in the folder `out`. It is let
/// run only in short bursts, so that it does not end first on however fast a machine.
fn under_way(scratch: &Scratch, line: &str) -> Child {
    let mut child = scratch.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let has_kept = || {
        let places = fs::read_dir(scratch.path("out/unfinished")).into_iter().flatten().flatten();
        places.into_iter().any(|place| place.path().join("leaderboard.json").exists())
    };
    let start = Instant::now();
    while !has_kept() {
        assert!(child.try_wait().unwrap().is_none() && start.elapsed().as_secs() < 300, "nothing was kept");
        signal(&child, "-CONT");
        sleep(Duration::from_millis(5));
        signal(&child, "-STOP");
        sleep(Duration::from_millis(200));
    }
    child
}

fn battles(result: &Value) -> usize {
    result["cells"].as_array().unwrap().iter().map(|cell| cell["battles"].as_array().unwrap().len()).sum()
}

#[test]
fn leagues_that_end_together_in_one_folder_are_all_kept_whole() {
    const LEAGUES: usize = 6;
    let scratch = Scratch::new();
    let start = |seed| {
        let line =
            format!("eval --agents s{seed}=still --shooters linear --set rounds=1 --seed {seed} --out @out");
        scratch.command(&line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let children: Vec<_> = (0..LEAGUES).map(start).collect();
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));

    let folders = (1..LEAGUES).map(|number| format!("out/earlier/{number}")).chain(["out".into()]);
    let agent_of = |folder: String| {
        let agent =
            scratch.json(&format!("report @{folder}"))["cells"][0]["agent"].as_str().unwrap().to_owned();
        for file in ["leaderboard.csv", "leaderboard.md", "index.html"] {
            assert!(scratch.read(&format!("{folder}/{file}")).contains(&agent), "{folder}/{file}");
        }
        agent
    };
    let mut agents: Vec<_> = folders.map(agent_of).collect();
    agents.sort();
    assert_eq!(agents, ["s0", "s1", "s2", "s3", "s4", "s5"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
fn a_result_is_saved_although_nothing_can_be_printed() {
    let scratch = Scratch::new();
    let expected = scratch.json(SMALL);
    let output = scratch.command(&format!("{SMALL} --out @out")).stdout(full()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(message(&output).contains("cannot write to standard output"));
    assert_eq!(scratch.json("report @out"), expected);

    // Setting the first result aside has a note to print too.
    let line = format!("{SMALL} --seed 1 --out @out");
    assert_eq!(scratch.command(&line).stdout(full()).stderr(full()).status().unwrap().code(), Some(2));
    assert_eq!(scratch.json("report @out/earlier/1"), expected);
    assert_eq!(scratch.json("report @out")["cells"][0]["runs"][0]["seed"], 1);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
fn a_result_that_was_neither_saved_nor_printed_waits_for_the_same_command() {
    let scratch = Scratch::new();
    let expected = scratch.json(SMALL);
    let failed = scratch.command(SMALL).stdout(full()).output().unwrap();
    assert!(message(&failed).contains("kept 12 finished battles"), "{}", message(&failed));
    let other = scratch.command(&format!("{SMALL} --seed 1")).output().unwrap();
    assert_eq!(message(&other), "");

    let again = scratch.command(&format!("{SMALL} --json")).output().unwrap();
    assert!(message(&again).contains("carrying on from 12 finished battles"), "{}", message(&again));
    assert_eq!(serde_json::from_slice::<Value>(&again.stdout).unwrap()["cells"], expected["cells"]);
    assert!(scratch.list("cache/sidestep").is_empty());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
fn no_command_panics_on_a_full_or_closed_stream() {
    let scratch = Scratch::new();
    scratch.stored("result-1.json");
    scratch.stored("duel-1.jsonl.gz");
    let lines = [
        "list",
        "list --json",
        "report @result-1.json",
        "report @missing.json",
        "replay @duel-1.jsonl.gz",
        "verify @duel-1.jsonl.gz",
        "serve --bind tcp://127.0.0.1:0 --until-stdin-closes",
        "eval --no-such-flag",
        "eval --help",
        SMALL,
    ];
    for line in lines {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        for streams in
            [[full(), full()].map(Stdio::from), [closed.try_clone().unwrap(), closed].map(Stdio::from)]
        {
            let [stdout, stderr] = streams;
            let status = scratch.command(line).stdin(Stdio::null()).stdout(stdout).stderr(stderr).status();
            assert!(matches!(status.as_ref().unwrap().code(), Some(0 | 2)), "{line}: {status:?}");
        }
    }
}

#[test]
fn a_league_that_is_interrupted_or_killed_carries_on_to_the_same_result() {
    let scratch = Scratch::new();
    let expected = scratch.json(&format!("{LONG} --record @whole"));
    for (name, flags) in [("-INT", ""), ("-KILL", "--record @rounds")] {
        let line = format!("{LONG} --out @out {flags}");
        let child = under_way(&scratch, &line);
        signal(&child, name);
        signal(&child, "-CONT");
        let stopped = child.wait_with_output().unwrap();
        assert!(!stopped.status.success());
        let kept = battles(&scratch.json("report @out"));
        assert!((1..battles(&expected)).contains(&kept), "{kept}");
        assert_eq!(message(&stopped).contains(&format!("kept {kept} finished")), name == "-INT");

        let resumed = scratch.command(&line).output().unwrap();
        assert!(
            message(&resumed).contains(&format!("carrying on from {kept} finished")),
            "{}",
            message(&resumed)
        );
        assert_eq!(scratch.json("report @out"), expected);
        assert!(!scratch.list("out").contains(&"unfinished".into()));
        fs::remove_dir_all(scratch.path("out")).unwrap();
    }
    assert_eq!(scratch.list("rounds"), scratch.list("whole"));
    for name in scratch.list("whole") {
        let [resumed, whole] =
            ["rounds", "whole"].map(|folder| fs::read(scratch.path(&format!("{folder}/{name}"))));
        assert!(resumed.unwrap() == whole.unwrap(), "{name}");
    }
}

#[test]
fn curves_and_a_leaderboard_share_a_folder() {
    let scratch = Scratch::new();
    scratch.json(&format!("{SMALL} --out @run"));
    let page = scratch.read("run/index.html");
    scratch.write("run/metrics.csv", "steps,seconds,kl\n1,2,3\n");
    assert_eq!(scratch.json("report --curves @run")["html"], scratch.path("run/curves.html"));
    assert!(scratch.read("run/index.html") == page);
}

#[test]
fn what_a_kill_left_half_written_is_removed_and_what_is_being_written_is_not() {
    let scratch = Scratch::new();
    let is_hidden = |name: &String| name.starts_with('.');
    let mut temporary = String::new();
    let saved = sidestep_agents::store::save_with(scratch.path("out/slow").as_ref(), |_| {
        scratch.json(&format!("{SMALL} --out @out"));
        temporary = scratch.list("out").into_iter().find(is_hidden).unwrap();
        Ok(())
    });
    saved.unwrap();

    // A killed writer leaves its file, and no lock.
    let folders = ["out", "out/replays", "out/unfinished/other"];
    for folder in folders {
        fs::create_dir_all(scratch.path(folder)).unwrap();
        scratch.write(&format!("{folder}/{temporary}"), "{");
    }
    scratch.json(&format!("{SMALL} --out @out"));
    assert!(!folders.iter().flat_map(|folder| scratch.list(folder)).any(|name| is_hidden(&name)));
}
