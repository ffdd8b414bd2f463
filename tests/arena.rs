//! The arena from the command line: `sidestep path`, users' maps, and the shipped policy.

mod common;

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use common::{json, reference, refused};
use serde::Deserialize;
use serde_json::Value;
use sidestep_core::arena::planner::{Grid, Limits, Planner, Pursuit};
use sidestep_core::arena::{Cell, Map};
use sidestep_core::random::Stream;

const EXACT: [&str; 6] = ["--blur", "0", "--max-iterations", "0", "--max-expansions", "0"];
const YARD: &str = "type octile\nheight 3\nwidth 5\nmap\n..@..\n..@..\n.....\n";

#[derive(Debug, PartialEq, Deserialize)]
struct Found {
    length: f64,
    reached: bool,
    cells: Vec<Cell>,
}

/// One of Moving AI's maps with its problems: each a start, a goal and the published length.
struct Benchmark {
    files: [String; 2],
    map: Map,
    problems: Vec<(Cell, Cell, f64)>,
}

fn benchmarks() -> Vec<Benchmark> {
    let folder = reference("movingai");
    let benchmark = |name| {
        let files = [".map", "-even-1.scen"].map(|end| format!("{}/{name}{end}", folder.display()));
        let [map, scenarios] = files.each_ref().map(|file| fs::read_to_string(file).unwrap());
        let problem = |line: &str| {
            let numbers: Vec<f64> = line.split('\t').skip(4).map(|word| word.parse().unwrap()).collect();
            let cell = |at: usize| Cell(numbers[at] as i32, numbers[at + 1] as i32);
            (cell(0), cell(2), numbers[4])
        };
        Benchmark {
            files,
            map: map.parse().unwrap(),
            problems: scenarios.lines().skip(1).map(problem).collect(),
        }
    };
    ["maze-32-32-2", "random-32-32-20", "room-32-32-4"].map(benchmark).into()
}

impl Benchmark {
    /// What `path` finds, each path checked to be legal.
    fn solve(&self, flags: &[&str]) -> Vec<Found> {
        let paths = path(&self.files[0], &self.files[1], flags);
        assert_eq!(paths.len(), self.problems.len());
        for (found, &(start, goal, _)) in paths.iter().zip(&self.problems) {
            let mut length = 0.0;
            for (&Cell(x, y), &Cell(u, v)) in found.cells.iter().zip(&found.cells[1..]) {
                assert_eq!(x.abs_diff(u).max(y.abs_diff(v)), 1);
                assert!([Cell(u, v), Cell(x, v), Cell(u, y)].iter().all(|&cell| self.map.is_open(cell)));
                length += f64::from(x - u).hypot(f64::from(y - v));
            }
            assert!(found.cells[0] == start && (found.length - length).abs() < 1e-9);
            assert_eq!(found.reached, found.cells.last() == Some(&goal));
        }
        paths
    }
}

fn path(map: &str, scenarios: &str, flags: &[&str]) -> Vec<Found> {
    serde_json::from_value(json(["path", map, scenarios].iter().chain(flags))["paths"].take()).unwrap()
}

fn write(folder: &Path, name: &str, text: &str) -> String {
    fs::write(folder.join(name), text).unwrap();
    folder.join(name).display().to_string()
}

#[test]
#[cfg_attr(not(reference_data), ignore = "needs the reference data")]
fn without_blur_or_caps_every_length_is_the_published_one() {
    for benchmark in benchmarks() {
        for (found, problem) in benchmark.solve(&EXACT).iter().zip(&benchmark.problems) {
            assert!(found.reached && (found.length - problem.2).abs() < 1e-6, "{problem:?}");
        }
    }
}

#[test]
#[cfg_attr(not(reference_data), ignore = "needs the reference data")]
fn by_default_every_path_makes_progress_and_most_long_ones_differ_between_seeds() {
    for benchmark in benchmarks() {
        let [one, again, two] =
            [["--seed=1", "--threads=1"], ["--seed=1", "--threads=3"], ["--seed=2", "--threads=1"]]
                .map(|flags| benchmark.solve(&flags));
        assert_eq!(one, again);
        let mut long = HashMap::from([(true, 0), (false, 0)]);
        for ((one, two), &(start, goal, optimal)) in one.iter().zip(&two).zip(&benchmark.problems) {
            let end = *one.cells.last().unwrap();
            let left = Planner::default().search(&benchmark.map, end, goal, Limits::EXACT, || 0.0).length;
            assert!(
                one.reached || (left < optimal && end.distance(goal) < start.distance(goal)),
                "{start:?}"
            );
            long.entry(one.cells != two.cells).and_modify(|count| *count += usize::from(optimal > 20.0));
        }
        assert!(long[&true] > long[&false], "{long:?}");
    }
}

#[test]
#[cfg_attr(not(reference_data), ignore = "needs the reference data")]
fn replanning_solves_every_problem_even_under_tight_caps() {
    let (mut planner, mut rng) = (Planner::default(), Stream::default());
    for Benchmark { map, problems, .. } in benchmarks() {
        for limits in [Limits::default(), Limits { max_iterations: 2, max_expansions: 20, blur: 0.2 }] {
            for &(mut here, goal, _) in &problems {
                let mut pursuit = Pursuit::default();
                assert!((0..10_000).any(|_| {
                    match pursuit.next(here) {
                        Some(next) => here = next,
                        None => pursuit.replan(&mut planner, &map, (here, goal), limits, || rng.uniform()),
                    }
                    here == goal
                }));
            }
        }
    }
}

#[test]
fn a_scenario_file_gives_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let clean = "version 1\n0\tyard.map\t5\t3\t1\t0\t3\t0\t6\n0\tyard.map\t5\t3\t4\t2\t4\t2\t0\n";
    let solve = |map: &str, scenarios: &str| {
        path(&write(folder.path(), "yard.map", map), &write(folder.path(), "yard.scen", scenarios), &EXACT)
    };
    let expected = solve(YARD, clean);
    assert_eq!((expected[0].length, &expected[1].cells[..]), (6.0, &[Cell(4, 2)][..]));
    let windows = |text: &str| format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
    assert_eq!(solve(&windows(YARD), &windows(clean)), expected);
    assert_eq!(solve(&YARD.replace('\n', "\r"), &clean.replace('\n', "\r")), expected);
    assert_eq!(
        solve(YARD, &clean.replace('\t', " ").replace("yard", "my yard").replace(" 3", " 3.0")),
        expected
    );
}

#[test]
fn a_map_is_scaled_to_the_size_that_a_problem_gives() {
    let folder = tempfile::tempdir().unwrap();
    let yard = write(folder.path(), "yard.map", YARD);
    let doubled =
        write(folder.path(), "doubled.map", &("....@@....\n".repeat(4) + &"..........\n".repeat(2)));
    let large = write(folder.path(), "large.scen", "version 1\n0 yard.map 10 6 3 0 6 0 11\n");
    let small = write(folder.path(), "small.scen", "version 1\n0 yard.map 5 3 1 0 3 0 6\n");
    assert_eq!(path(&yard, &large, &EXACT)[0].length, 11.0);
    for scenarios in [&large, &small] {
        assert_eq!(path(&yard, scenarios, &EXACT), path(&doubled, scenarios, &EXACT));
    }
    assert_eq!(json(["path", &yard, &large])["paths"][0]["scaled_to"], serde_json::json!([10, 6]));
    let table = String::from_utf8(common::sidestep(["path", &yard, &large]).stdout).unwrap();
    assert!(table.contains("scaled to the problems' 10 × 6"), "{table}");
}

#[test]
fn a_file_that_is_far_too_long_is_refused_with_its_limit() {
    let folder = tempfile::tempdir().unwrap();
    let yard = write(folder.path(), "yard.map", YARD);
    let huge = write(folder.path(), "huge", "");
    fs::File::options().write(true).open(&huge).unwrap().set_len(4 << 30).unwrap();
    refused(eval(&["--set", &format!("map={huge}")]), &["huge", "a map", "8 MiB"]);
    refused(["path", &huge, &yard], &["huge", "a map", "8 MiB"]);
    refused(["path", &yard, &huge], &["huge", "a scenario", "64 MiB"]);
    refused(["replay", &huge], &["huge", "a recording", "512 MiB"]);
}

#[test]
fn a_bad_scenario_or_flag_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let map = write(folder.path(), "yard.map", YARD);
    for (problem, words) in [
        ("", ["bad.scen", "no problems"]),
        ("0 yard.map 5 3 0 0 4", ["line 2", "expected 9"]),
        ("0 yard.map 9 9 0 0 4 0 1", ["goal (4, 0)", "scaled to the problem's 9 × 9"]),
        ("0 yard.map 5 0 0 0 4 0 1", ["5 × 0", "1 to 2048"]),
        ("0 yard.map 5000000 3 0 0 4 0 1", ["5000000 × 3", "1 to 2048"]),
        ("0 yard.map 5 3 2 0 4 0 1", ["line 2", "start (2, 0)"]),
        ("0 yard.map 5 3 0 0 4 -1 1", ["line 2", "goal (4, -1)"]),
        ("0 yard.map 5 3 0 nan 4 0 1", ["line 2", "`nan`"]),
    ] {
        refused(
            ["path", &map, &write(folder.path(), "bad.scen", &format!("version 1\n{problem}\n"))],
            &words,
        );
    }
    refused(["path", &map, &map, "--blur", "-1"], &["--blur", "from 0 to 100"]);
}

fn eval<'a>(flags: &[&'a str]) -> Vec<&'a str> {
    [&["eval", "--game=arena", "--agents=brainworks", "--shooters=direct", "--battles=2"], flags].concat()
}

#[test]
fn a_map_plays_alike_by_path_or_text_and_from_a_config_or_suite() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(folder.path(), "my, yard.map", &format!("\u{feff}{}", YARD.replace('\n', "\r\n")));
    let config = write(folder.path(), "config.toml", "map = 'my, yard.map'");
    let suite = write(folder.path(), "suite.toml", "[variants.own]\nmap = ['my, yard.map']");
    let battles = |flags: &[&str]| json(eval(flags))["cells"][0]["battles"].take();
    let expected = battles(&["--set", &format!("map={YARD}")]);
    assert_ne!(battles(&[]), expected);
    for flags in [["--set", &format!("map={file}")], ["--config", &config], ["--suite", &suite]] {
        assert_eq!(battles(&flags), expected);
    }

    assert_eq!(battles(&["--set", &format!("map={}", YARD.replace('\n', "\r"))]), expected);

    let listed = format!("map=[open,{}]", write(folder.path(), "yard.map", YARD));
    let maps = json(eval(&["--set", &listed]))["config"]["map"].take();
    assert_eq!(maps, serde_json::json!(["open", "..#..\n..#..\n.....\n"]));
}

#[test]
fn a_bad_map_is_refused_with_its_file_line_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (text, line, cause) in [
        ("...\n..\n".into(), "line 2", "ragged"),
        (String::new(), "line 1", "empty"),
        (".".repeat(5000), "line 1", "too large"),
        ("##\n#.\n".into(), "line 1", "goal"),
        ("..\n..,..\n..\n".into(), "line 2", "unknown tile ','"),
    ] {
        let file = write(folder.path(), "bad.map", &text);
        refused(eval(&["--set", &format!("map={file}")]), &["bad.map", line, cause]);
        refused(eval(&["--set", &format!("map={text}")]), &[line, cause]);
        refused(["path", &file, &file], &["bad.map", line, cause]);
    }
    refused(eval(&["--set", "map=pilars"]), &["no file pilars", "pillars"]);
}

#[test]
fn results_merge_only_under_the_same_weapons() {
    let folder = tempfile::tempdir().unwrap();
    let played = |name: &str, flags: &[&str], edit: fn(&mut Value)| {
        let mut result = json(eval(&[&["--set=rounds=1"], flags].concat()));
        edit(&mut result);
        write(folder.path(), name, &result.to_string())
    };
    // Results from before 0.3.0 lack these keys.
    let old = played("old.json", &["--seed=1"], |result| {
        for config in ["/config", "/variants/0/config"] {
            let config = result.pointer_mut(config).unwrap().as_object_mut().unwrap();
            assert!(config.remove("weapons").and(config.remove("running_speed")).is_some());
        }
    });
    let same = played("same.json", &["--set=weapons=[{name='rocket'},{name='plasma'}]"], |_| ());
    assert_eq!(json(["report", &old, &same])["cells"][0]["battles"].as_array().unwrap().len(), 4);
    let other = played("other.json", &["--set=weapons=[{name='rocket'},{name='plasma',damage=21}]"], |_| ());
    refused(["report", &old, &other], &["`weapons`", "\"damage\":20", "\"damage\":21"]);
}

#[test]
fn learned_reaches_more_goals_than_brainworks_on_old_maps_and_new() {
    for map in ["map=open,pillars,rooms,ledges", "map=generated"] {
        let flags = ["--agents=learned,brainworks", "--battles=24", "--set=rounds=1", "--set", map];
        let result = json(["eval", "--game=arena"].iter().chain(&flags));
        let difference = &result["differences"][0];
        assert!(difference["agent"] == "learned" && difference["tie"] == false, "{difference}");
    }
}
