//! Rounds that the real engines played replay exactly, and no change to one goes unnoticed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sidestep_core::duel::trace::{Divergence, Trace};

use crate::common::{self, reference, refused, sidestep, unzip};

const CLASSIC: &str = "classic";
const TANK_ROYALE: &str = "tank-royale";

/// The few rounds of a rule set that the project keeps.
fn kept(rules: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/traces").join(rules)
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "gz")).collect();
    files.sort();
    files
}

fn lines(file: &Path) -> Vec<Value> {
    unzip(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn join(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// Where a round diverges, if it ends with `turn` and `alter` has changed that turn.
fn divergence(round: &[Value], turn: usize, alter: impl FnOnce(&mut Value)) -> Option<Divergence> {
    let mut lines = round[..=turn].to_vec();
    lines[0]["turns"] = turn.into();
    alter(&mut lines[turn]);
    join(&lines).parse::<Trace>().unwrap().verify().divergence
}

/// The earliest place in any round that holds each kind of result.
#[derive(Default)]
struct Places(BTreeMap<String, Place>);

struct Place {
    round: usize,
    turn: usize,
    pointer: String,
}

impl Places {
    fn of(rounds: &[Vec<Value>]) -> Self {
        let mut places = Self::default();
        for (round, lines) in rounds.iter().enumerate() {
            for (turn, line) in lines.iter().enumerate().skip(1) {
                for key in ["robots", "bots", "bullets", "events", "scans"] {
                    places.visit(&line[key], key.into(), Place { round, turn, pointer: format!("/{key}") });
                }
            }
        }
        places
    }

    fn visit(&mut self, value: &Value, kind: String, place: Place) {
        let under = |step: &str| Place { pointer: format!("{}/{step}", place.pointer), ..place };
        let kind = value["type"].as_str().map_or(kind, |event| format!("event {event}"));
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            self.visit(item, kind.clone(), under(&index.to_string()));
        }
        for (key, field) in value.as_object().into_iter().flatten() {
            self.visit(field, format!("{kind}.{key}"), under(key));
        }
        let is_wanted = value.is_f64() || value["type"].is_string();
        if is_wanted && self.0.get(&kind).is_none_or(|known| place.turn < known.turn) {
            self.0.insert(kind, place);
        }
    }
}

/// `/events/0/1` as `verify` names it.
fn field(pointer: &str) -> String {
    let step = |step: &str| step.parse::<usize>().map_or(format!(".{step}"), |index| format!("[{index}]"));
    pointer.split('/').skip(1).map(step).collect::<String>()[1..].into()
}

#[track_caller]
fn assert_replays(folder: &Path, rounds: usize, shots: u64) {
    let summary = common::json([Path::new("verify"), folder]);
    assert_eq!((&summary["traces"], &summary["diverged"]), (&json!(rounds), &json!([])));
    assert!(summary["max_error"].as_f64().unwrap() <= 1e-9, "{summary}");

    let count = |key: &str| summary["detector"][key].as_u64().unwrap();
    assert_eq!(count("shots"), shots);
    assert!(100 * (count("missed") + count("phantom") + count("wrong_power")) <= shots, "{summary}");
}

#[test]
fn every_round_replays_and_its_shots_are_heard() {
    assert_replays(&kept(CLASSIC), 4, 123);
    assert_replays(&kept(TANK_ROYALE), 4, 222);
}

#[test]
#[cfg_attr(not(reference_data), ignore = "needs the reference data")]
fn so_does_every_round_of_the_whole_sets() {
    for (folder, rounds, shots) in [("robocode-traces", 40, 2125), ("tank-royale-traces", 20, 929)] {
        assert_replays(&reference(folder), rounds, shots);
    }
}

#[test]
fn any_number_moved_and_any_event_removed_is_caught_where_it_is() {
    for (rules, kinds_of_event) in [(CLASSIC, 7), (TANK_ROYALE, 8)] {
        let rounds: Vec<_> = files(&kept(rules)).iter().map(|file| lines(file)).collect();
        let mut removed = 0;
        for (kind, Place { round, turn, pointer }) in Places::of(&rounds).0 {
            let mut expected = field(&pointer);
            let found = divergence(&rounds[round], turn, |line| {
                if let Some(number) = line.pointer(&pointer).unwrap().as_f64() {
                    *line.pointer_mut(&pointer).unwrap() = (number + 1e-6).into();
                } else {
                    let (list, index) = pointer.rsplit_once('/').unwrap();
                    line.pointer_mut(list).unwrap().as_array_mut().unwrap().remove(index.parse().unwrap());
                    (expected, removed) = (field(list), removed + 1);
                }
            });
            let found = found.unwrap_or_else(|| panic!("a change to {kind} went unnoticed"));
            assert!(found.turn as usize == turn && found.field.starts_with(&expected), "{kind}: {found}");
        }
        assert_eq!(removed, kinds_of_event);
    }
}

#[test]
fn a_scan_removed_or_a_bullet_left_out_of_the_order_is_caught() {
    let round = lines(&kept(CLASSIC).join("chase-1-0.jsonl.gz"));
    let turn = round.iter().position(|line| line["bullets"][0].is_object()).unwrap();
    assert_eq!(divergence(&round, turn, |_| {}), None);
    for (pointer, nothing) in [("/scans/0", Value::Null), ("/order/bullets", json!([]))] {
        let found = divergence(&round, turn, |line| *line.pointer_mut(pointer).unwrap() = nothing).unwrap();
        assert!(found.field.starts_with(&field(pointer)), "{found}");
    }
}

#[test]
fn a_divergence_exits_1_and_names_the_file_the_turn_and_the_field() {
    let mut round = lines(&kept(CLASSIC).join("chase-1-0.jsonl.gz"));
    round[77]["robots"][1]["x"] = (round[77]["robots"][1]["x"].as_f64().unwrap() + 1e-6).into();
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("moved.jsonl");
    fs::write(&file, join(&round)).unwrap();

    let output = sidestep([Path::new("verify"), &file]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("moved.jsonl diverges at turn 77, robots[1].x"));
}

#[test]
fn a_trace_that_is_cut_off_anywhere_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let cut = scratch.path().join("cut.jsonl");
    for rules in [CLASSIC, TANK_ROYALE] {
        let file = &files(&kept(rules))[0];
        let (zipped, text) = (fs::read(file).unwrap(), unzip(file).into_bytes());
        let mut line_ends = (1..=text.len()).filter(|&end| text[end - 1] == b'\n');
        let (header, tenth) = (line_ends.next().unwrap(), line_ends.nth(9).unwrap());
        for part in
            [&zipped[..zipped.len() / 2], &text[..50], &text[..header], &text[..tenth], &text[..tenth + 50]]
        {
            fs::write(&cut, part).unwrap();
            refused([Path::new("verify"), &cut], &["cut.jsonl", "cut off"]);
        }
    }
}

#[test]
fn a_trace_saved_on_windows_gives_the_same_verdict() {
    for rules in [CLASSIC, TANK_ROYALE] {
        let clean = unzip(&files(&kept(rules))[0]);
        let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n"));
        let [clean, saved] = [clean, saved].map(|text| text.parse::<Trace>().unwrap().verify());
        assert_eq!(clean, saved);
    }
}

#[test]
fn what_is_no_trace_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("other.jsonl");
    refused([Path::new("verify"), &file], &["cannot read", "other.jsonl"]);
    refused([Path::new("verify"), scratch.path()], &["holds no trace"]);
    for (content, cause) in [
        (&b""[..], "not a trace"),
        (b"x,y\n1,2\n", "not a trace"),
        (b"\xff\xfe\x00", "not a trace"),
        (br#"{"format": 2, "engine": "1.9.3.9"}"#, "format 2"),
        (br#"{"format": 1, "rules": "tank-royale"}"#, "missing field `width`"),
    ] {
        fs::write(&file, content).unwrap();
        refused([Path::new("verify"), &file], &["other.jsonl", cause]);
    }
}
