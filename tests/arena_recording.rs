//! What a recording of the arena holds, and how large it is.

mod common;

use std::fs;
use std::path::Path;

use sidestep_agents::record::arena::{Burst, Entry, Log, Plan, Round};
use sidestep_core::arena::planner::Grid;
use sidestep_core::arena::{DODGER, Map};

use crate::common::unzip;

/// The text of the one round of `eval FLAGS`.
fn record(flags: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let line =
        format!("eval --game arena --shooters leading --battles 1 --set rounds=1 --keep first {flags}");
    common::json(line.split(' ').chain(["--record", folder.path().to_str().unwrap()]));
    unzip(fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path())
}

fn stored(name: &str) -> String {
    unzip(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compatibility").join(name))
}

#[test]
fn a_missile_that_was_meant_for_a_hunter_is_recorded() {
    assert!(wounds(0).iter().any(|burst| burst.target != DODGER));
}

#[test]
fn a_missile_that_bursts_in_the_turn_of_its_firing_is_recorded() {
    assert!(wounds(1).iter().any(|burst| burst.target == DODGER && burst.age == 0));
}

/// The bursts that hurt the dodger in a crowd. Every shot and all lost health must have its burst.
fn wounds(seed: u64) -> Vec<Burst> {
    let crowd = "--agents straight --set map=open --set hunters=8 --set health=5000 --set max_turns=600";
    let Log { header, entries, .. } = record(&format!("{crowd} --seed {seed}")).parse().unwrap();
    let bursts = || entries.iter().flat_map(|entry| &entry.bursts);
    let shots = bursts().filter(|burst| burst.target == DODGER).count();
    assert_eq!(header.notes["recorded"]["tally"]["shots"], shots);

    for (turn, entry) in entries.iter().enumerate().skip(1) {
        let harm = entry.bursts.iter().flat_map(|burst| &burst.harm);
        let damage: f64 = harm.filter(|harm| harm.0 == DODGER).map(|harm| harm.1).sum();
        let before = &entries[turn - 1].frame;
        let lost = before.bodies[DODGER].health - entry.frame.bodies[DODGER].health;
        let was_healed = before.power_ups != entry.frame.power_ups;
        assert!((lost - damage).abs() < 1e-9 || was_healed, "turn {turn}");

        // A missile that bursts at this age was fired that many turns ago, and counted then.
        for burst in entry.bursts.iter().filter(|burst| burst.target == DODGER) {
            assert!(entries[turn - burst.age as usize].frame.shots > 0, "turn {turn}");
        }
    }
    bursts().filter(|burst| burst.harm.iter().any(|harm| harm.0 == DODGER)).cloned().collect()
}

/// One corridor that winds through a square.
fn maze(side: usize) -> String {
    let row = |y: usize| match y % 4 {
        1 => "#".repeat(side - 1) + ".\n",
        3 => ".".to_owned() + &"#".repeat(side - 1) + "\n",
        _ => ".".repeat(side) + "\n",
    };
    (0..side).map(row).collect()
}

#[test]
fn long_paths_are_written_once_and_read_back_whole() {
    let map = maze(Map::MAX_SIDE);
    let text = record(&format!("--agents straight --set hunters=8 --set max_turns=400 --set map={map}"));
    assert!(text.len() < 2_000_000, "{} bytes", text.len());
    let Round { frames, .. } = text.parse().unwrap();
    let cells: usize = frames.iter().flat_map(|frame| &frame.bodies).map(|body| body.path.len()).sum();
    assert!(cells > 5_000_000, "{cells} cells");

    let Log { entries, .. } = text.parse().unwrap();
    let map: Map = map.parse().unwrap();
    for (frame, entry) in frames.iter().zip(&entries) {
        for (body, written) in frame.bodies.iter().zip(&entry.frame.bodies) {
            assert_eq!(body.path[..body.path.len().min(Plan::AHEAD)], written.path);
            assert!(body.path.iter().all(|&cell| map.is_open(cell)));
        }
    }
}

/// The two files are of one round, which the first release recorded with whole paths.
#[test]
fn a_recording_with_plans_and_bursts_opens_as_the_round_that_it_was() {
    let text = stored("arena-1-with-plans.jsonl.gz");
    let Log { entries, .. } = text.parse().unwrap();
    assert!(entries.iter().any(|entry| !entry.plans.is_empty()));
    assert!(entries.iter().any(|Entry { bursts, action, .. }| !bursts.is_empty() && action.is_some()));

    let bodies = |text: &str| {
        let Round { frames, .. } = text.parse().unwrap();
        frames.into_iter().map(|frame| frame.bodies).collect::<Vec<_>>()
    };
    assert_eq!(bodies(&text), bodies(&stored("arena-1-with-whole-paths.jsonl.gz")));
}

#[test]
fn a_recording_names_the_users_own_weapons() {
    let fresh =
        record("--agents straight --set max_turns=200 --set map=open --set weapons={name='fan',missiles=3}");
    for text in [fresh, stored("arena-1-with-own-weapons.jsonl.gz")] {
        let Log { entries, .. } = text.parse().unwrap();
        let shot = entries.iter().find(|entry| entry.frame.shots > 0).unwrap();
        assert_eq!((shot.frame.shots, shot.frame.missiles[0].weapon.as_str()), (3, "fan"));
        assert_eq!(entries.iter().flat_map(|entry| &entry.bursts).next().unwrap().weapon.as_str(), "fan");
    }
}

#[test]
fn a_burst_or_a_plan_that_makes_no_sense_is_refused() {
    let text = stored("arena-1-with-plans.jsonl.gz");
    for (sound, damaged, cause) in [
        (r#""owner":"#, r#""owner":9"#, "a burst"),
        (r#""body":"#, r#""body":9"#, "a plan"),
        (r#""moves":""#, r#""moves":"9"#, "a plan"),
        (r#""start":["#, r#""start":[2000"#, "a plan"),
    ] {
        let error = text.replacen(sound, damaged, 1).parse::<Round>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
