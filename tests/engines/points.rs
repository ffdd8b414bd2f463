//! Rounds that Sidestep has played, played again by the real engine for its points.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use sidestep_agents::Registry;
use sidestep_agents::versus::Versus;
use sidestep_core::duel::rules::classic::{Order, Points, Robot, World};
use sidestep_core::duel::rules::{START_ENERGY, START_HEAT};
use sidestep_core::duel::{Event, Motion, Percept, Setup, Status};
use sidestep_core::geometry::Point;
use sidestep_core::lanes::{Lanes, One};
use sidestep_core::random::{Key, Purpose};

use crate::robocode::JAR;

/// Two robots, and whether each may fire.
const PAIRS: [[(&str, bool); 2]; 6] = [
    [("rammer", true), ("rammer", true)],
    [("rammer", false), ("still+head-on", false)],
    [("random+linear", true), ("rammer", true)],
    [("still+head-on", true), ("still+head-on", true)],
    [("mirror", true), ("random+circular", true)],
    [("still+head-on", false), ("still+head-on", false)],
];
/// The rounds that are kept of each way to end.
const EACH: usize = 3;

struct Round {
    script: String,
    points: [f64; 2],
    /// What killed each robot.
    ending: [&'static str; 2],
}

/// Nothing is shuffled, here or in the engine.
fn play(pair: [(&str, bool); 2], seed: u64) -> Round {
    let mut rng = Key { seed, ..Key::default() }.stream(Purpose::Start);
    let starts =
        [50.0, 450.0].map(|left| Point::new(left + rng.between(0.0, 300.0), rng.between(50.0, 550.0)));
    let status = |at| Status {
        motion: Motion::new(at, 0.0, 0.0),
        energy: START_ENERGY,
        gun_heat: START_HEAT,
        ..Status::default()
    };
    let mut world = World::default();
    world.start(Setup::default(), starts.map(|at| Robot::new(status(at))));
    let mut script = format!("{} {} {} {}\n", starts[0].x, starts[0].y, starts[1].x, starts[1].y);

    let mut robots = pair.map(|(name, _)| Versus::handcrafted(name).unwrap());
    let (mut percepts, mut points) = (<[Percept; 2]>::default(), Points::new(&world));
    while world.robots.iter().all(|robot| robot.alive.any()) {
        world.tell(&mut percepts);
        let commands = [0, 1].map(|seat| {
            let key = Key { seed, battle: seat as u64, ..Key::default() };
            let mut command = robots[seat].decide(&percepts[seat], (world.turn == 0.0).then_some(key));
            command.fire *= f64::from(pair[seat].1);
            let (speed, turn) = (command.drive.speed, command.drive.turn);
            write!(script, "{speed} {turn} {} {} ", command.gun_turn, command.fire).unwrap();
            command
        });
        script.push('\n');
        world.step(&commands, One::ALL, &mut Order::default());
        points.count(&world);
    }
    let killer = |seat: usize| {
        let blows = world.events[1 - seat].of(0).iter().find_map(|event| match event {
            Event::BulletHit { energy: 0.0, .. } => Some("bullet"),
            Event::HitRobot { energy: 0.0, my_fault: true, .. } => Some("ram"),
            _ => None,
        });
        if world.robots[seat].alive.any() { "nothing" } else { blows.unwrap_or("zap") }
    };
    Round { script, points: points.each(), ending: [0, 1].map(killer) }
}

fn engine_points(rounds: &[&Round]) -> Vec<[f64; 2]> {
    let (home, root) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let run = |command: &mut Command| {
        let output = command.current_dir(home.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let ours = [
        "tests/engines/points/Scorer.java",
        "robocode/java/sidestep/Reins.java",
        "robocode/java/sidestep/Link.java",
    ];
    run(Command::new("javac").args(["-cp", JAR, "-d", "classes"]).args(ours.map(|file| root.join(file))));
    run(Command::new("javac")
        .args(["-cp", JAR, "-d", "robots"])
        .arg(root.join("tests/engines/points/Replayer.java")));
    fs::create_dir(home.path().join("config")).unwrap();
    fs::write(home.path().join("config/robocode.properties"), "robocode.cpu.constant=20000\n").unwrap();
    let files = rounds.iter().enumerate().map(|(index, round)| {
        let file = home.path().join(format!("round-{index}"));
        fs::write(&file, &round.script).unwrap();
        file
    });
    let opened =
        ["lang", "lang.reflect"].map(|package| format!("--add-opens=java.base/java.{package}=ALL-UNNAMED"));
    let printed = run(Command::new("java")
        .args(opened)
        .args(["--add-opens=java.base/sun.net.www.protocol.jar=ALL-UNNAMED", "-DNOSECURITY=true"])
        .args(["-Djava.awt.headless=true", "-cp", &format!("{JAR}:classes"), "sidestep.Scorer"])
        .args(files));
    let pairs = printed.lines().filter_map(|line| line.strip_prefix("points ")?.split_once(' '));
    pairs.map(|pair| <[&str; 2]>::from(pair).map(|points| points.parse().unwrap())).collect()
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn points_are_the_engines_through_rams_kills_and_ties() {
    let mut by_ending: BTreeMap<_, Vec<Round>> = BTreeMap::new();
    for round in (0..150).flat_map(|seed| PAIRS.map(|pair| play(pair, seed))) {
        by_ending.entry(round.ending).or_default().push(round);
    }
    for ending in [
        ["nothing", "bullet"],
        ["bullet", "nothing"],
        ["nothing", "ram"],
        ["bullet", "bullet"],
        ["zap", "zap"],
    ] {
        assert!(
            by_ending.contains_key(&ending),
            "no round ended in {ending:?}, only in {:?}",
            by_ending.keys()
        );
    }
    let rounds: Vec<_> = by_ending.values().flat_map(|rounds| rounds.iter().take(EACH)).collect();
    let theirs = engine_points(&rounds);
    assert_eq!(theirs.len(), rounds.len());
    let mut gap = 0f64;
    for (Round { points, ending, .. }, theirs) in rounds.iter().zip(theirs) {
        println!("{ending:?}: {points:?}, and in the engine {theirs:?}");
        gap = gap.max((points[0] - theirs[0]).abs()).max((points[1] - theirs[1]).abs());
    }
    assert!(gap < 1e-6, "the points differ by up to {gap}");
}
