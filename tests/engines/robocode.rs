//! `sidestep robocode`, in the real engine.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;

use crate::common::{self, command, refused};

pub const JAR: &str = "/usr/share/java/robocode.jar";
pub const HOME: &str = "/usr/share/games/robocode";

/// The robots beside this file: as classes in `classes`, and as `jars/mine.jar` beside a damaged jar. The older
/// build is in `old`.
pub static ROBOTS: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("my robots");
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engines/robots");
    let sources = |package| root.join(package).read_dir().unwrap().map(|entry| entry.unwrap().path());
    fs::create_dir_all(folder.join("jars")).unwrap();
    let run = |command: &mut Command| assert!(command.current_dir(&folder).status().unwrap().success());
    for (out, packages) in [("classes", &["mine", "tools", "absent"][..]), ("old", &["old/mine"])] {
        run(Command::new("javac")
            .args(["--release", "11", "-cp", JAR, "-d", out])
            .args(packages.iter().flat_map(sources)));
    }
    fs::remove_dir_all(folder.join("classes/absent")).unwrap();
    run(Command::new("jar").args(["cf", "jars/mine.jar", "-C", "classes", "mine"]));
    fs::write(folder.join("jars/torn.jar"), "PK").unwrap();
    folder
});

/// Writes a jar of these `files` of a `folder`, and of more that are given by their `texts`.
pub fn pack(jar: &Path, folder: &Path, files: &[&str], texts: &[(&str, &str)]) {
    fs::create_dir_all(jar.parent().unwrap()).unwrap();
    let mut jar = zip::ZipWriter::new(fs::File::create(jar).unwrap());
    let files = files.iter().map(|&file| (file, fs::read(folder.join(file)).unwrap()));
    for (name, bytes) in texts.iter().map(|&(name, text)| (name, text.into())).chain(files) {
        jar.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        jar.write_all(&bytes).unwrap();
    }
    jar.finish().unwrap();
}

/// The arguments for each agent against each shooter, with `more` after them. One battle is the default.
fn league(agents: &str, shooters: &str, more: &str) -> Vec<String> {
    let battles = if more.contains("--battles") { "" } else { "--battles 1" };
    let line = format!("robocode --agents {agents} --shooters {shooters} {battles} --set rounds=2 {more}");
    let robots =
        |word: &str| word.strip_prefix("ROBOTS/").map(|rest| ROBOTS.join(rest).display().to_string());
    line.split_whitespace().map(|word| robots(word).unwrap_or(word.into())).collect()
}

fn battles(result: &Value) -> Vec<&Value> {
    result["cells"].as_array().unwrap().iter().map(|cell| &cell["battles"][0]).collect()
}

fn count(battle: &Value, key: &str) -> u64 {
    battle[key].as_u64().unwrap()
}

/// When each file and folder within `folder` was last changed.
fn stamps(folder: &Path) -> BTreeMap<PathBuf, SystemTime> {
    let mut found = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        found.insert(entry.path(), entry.metadata().unwrap().modified().unwrap());
        if entry.file_type().unwrap().is_dir() {
            found.extend(stamps(&entry.path()));
        }
    }
    found
}

pub fn wait_until(is_done: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_done() {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn send(signal: &str, process: u32) {
    let kill = format!("kill -{signal} {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_short_league_comes_out_as_in_the_simulation_and_on_any_threads() {
    let play = |threads| common::json(league("still,gun-prediction", "head-on,circular", threads));
    let result = play("--threads 1");
    assert_eq!(result["engine"], "robocode 1.9.3.9");
    assert_eq!(result["ranking"][0]["agent"], "gun-prediction");
    let battles = battles(&result);
    for still in &battles[..2] {
        assert_eq!([count(still, "shots"), count(still, "hits"), count(still, "deaths")], [14, 14, 2]);
        // Each round brings the shooter 100 for damage, 20 for the kill and 60 for outliving.
        assert_eq!((still.get("points"), still["enemy_points"].as_f64()), (None, Some(360.0)));
        // The seventh hit of 16 finds only 4 left.
        assert_eq!(still["damage"], 200.0);
    }
    for dodger in &battles[2..] {
        // A hit pays for three more shots, and the last bullet lands within a hundred turns.
        let (shots, hits) = (count(dodger, "shots"), count(dodger, "hits"));
        assert!(shots == 66 + 3 * hits && hits < 6, "{dodger}");
        assert!(count(dodger, "turns") <= 16 * shots + 2 * (31 + 100), "{dodger}");
    }
    assert_eq!(result["cells"], play("--threads 2")["cells"]);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_policy_dodges_as_well_as_in_the_simulation() {
    let policy = concat!(env!("CARGO_MANIFEST_DIR"), "/agents/weights/duel-learned.safetensors");
    let mut arguments = league("POLICY", "linear", "--set rounds=6");
    arguments[2] = policy.into();
    let real = common::json(&arguments);
    arguments[0] = "eval".into();
    let [real, simulated] = [real, common::json(&arguments)].map(|result| result["cells"][0].clone());
    assert_eq!(real["runs"][0]["settings"], simulated["runs"][0]["settings"]);
    // Blind to the waves, it would be hit by over a sixth of some 200 shots.
    assert!(count(&real, "hits") <= count(&simulated, "hits") + 12, "{real}");
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_round_stops_at_max_turns_whatever_else_is_set() {
    let keys = "--set max_turns=25 --set dodger_gun=linear --set shooter_movement=ram --set field=[400,400] \
                --set gun_cooling_rate=1 --set power=0.1";
    let result = common::json(league("surfer", "knn", keys));
    let battle = battles(&result)[0];
    assert_eq!([count(battle, "turns"), count(battle, "rounds")], [50, 2]);
    assert!(count(battle, "shots") > 0, "at the default rate no gun is cold before turn 31");
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn the_samples_play_on_either_side_and_nothing_is_left_anywhere() {
    let (samples, scratch) =
        ("java:sample.Walls,java:sample.SpinBot,java:sample.Tracker", tempfile::tempdir().unwrap());
    let before = stamps(HOME.as_ref());
    // The duck writes a data file.
    for (agents, shooters) in
        [(&*format!("{samples},java:sample.SittingDuck"), "linear"), ("random", samples)]
    {
        let mut command = command(league(agents, shooters, &format!("--json --robots {HOME}/robots")));
        let output = command.env("TMPDIR", scratch.path()).env("HOME", scratch.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        for (cell, sample) in result["cells"].as_array().unwrap().iter().zip(samples.split(',')) {
            assert!(cell["agent"] == sample || cell["shooter"] == sample, "{cell}");
            assert!(count(cell, "shots") > 0 && count(cell, "hits") <= count(cell, "shots"), "{cell}");
        }
    }
    assert_eq!(stamps(HOME.as_ref()), before);
    assert_eq!(stamps(scratch.path()), BTreeMap::new());
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_slow_robot_plays_the_same_from_classes_and_from_a_jar() {
    let [classes, jar] =
        [("java:mine.Circler", "classes"), ("JAVA:Mine.circler", "jars")].map(|(agent, folder)| {
            let output =
                common::sidestep(league(agent, "circular", &format!("--json --robots ROBOTS/{folder}")));
            let warning = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success() && warning.contains("threw and played on"), "{warning}");
            battles(&serde_json::from_slice(&output.stdout).unwrap())[0].clone()
        });
    assert!(count(&classes, "hits") > 0);
    assert_eq!(classes, jar);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_robot_with_its_gun_off_sees_a_hot_gun_and_is_counted_as_our_dodgers_are() {
    // The first rate leaves a heat of just under 0, the second of just over, and the last of exactly 0.
    for rate in [0.1, 0.3, 1.0] {
        let more = format!("--robots ROBOTS/jars --set gun_cooling_rate={rate}");
        let result = common::json(league("still,Java:mine.Trigger:Gun=OFF", "head-on", &more));
        assert_eq!(result["cells"][1]["agent"], "java:mine.Trigger:gun=off");
        let battles = battles(&result);
        assert_eq!(count(battles[1], "hits"), 14);
        assert_eq!(battles[0], battles[1]);
    }
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn only_the_agent_has_its_gun_off_when_a_robot_meets_itself() {
    // This robot stands still, and its `fire` waits for the turn to end.
    let agents = "still,quiet=java:sample.TrackFire:gun=off,java:sample.TrackFire:gun=on";
    let result = common::json(league(agents, "java:sample.TrackFire", ""));
    let [still, quiet, firing] = battles(&result)[..] else { panic!("{result}") };
    assert_eq!(count(quiet, "deaths"), 2);
    assert_eq!(quiet, still);
    assert_ne!(quiet, firing);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_robot_that_is_unknown_or_crashes_is_named() {
    for (agent, shooter, words) in [
        ("java:mine.Nobody", "head-on", ["unknown robot `java:mine.Nobody`", "java:mine.Circler"]),
        ("java:mine.Orphan", "head-on", ["`java:mine.Orphan` cannot play", "absent.Brain"]),
        ("still", "java:mine.Thrower", ["`java:mine.Thrower` crashed", "out of ideas"]),
        ("java:mine.Forger", "head-on", ["`java:mine.Forger` crashed", "only a puppet"]),
        ("java:mine.Unborn", "head-on", ["`java:mine.Unborn` crashed", "no parts"]),
        ("java:mine.Trigger", "head-on", ["`java:mine.Trigger` crashed", "it fired"]),
        ("java:mine.Thrower:gun=off", "head-on", ["`java:mine.Thrower:gun=off` crashed", "out of ideas"]),
        ("java:mine.Quitter", "head-on", ["`java:mine.Quitter` crashed", "exitVM"]),
    ] {
        refused(league(agent, shooter, "--robots ROBOTS/classes"), &words);
    }
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn of_two_java_robots_the_one_that_hangs_is_named() {
    let arguments = league("java:sample.Walls", "java:mine.Sleeper", "--robots ROBOTS/classes");
    refused(arguments, &["`java:mine.Sleeper` hangs"]);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn no_jvm_outlives_an_interrupt_or_a_kill_and_the_next_run_clears_up() {
    for signal in ["INT", "KILL"] {
        let scratch = tempfile::tempdir().unwrap();
        let works_in_scratch = |process: fs::DirEntry| {
            fs::read_link(process.path().join("cwd")).is_ok_and(|folder| folder.starts_with(scratch.path()))
        };
        let has_jvm = || fs::read_dir("/proc").unwrap().flatten().any(works_in_scratch);
        let mut run = command(league("random", "head-on", "--set rounds=100000"));
        let mut run = run.env("TMPDIR", scratch.path()).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| stamps(scratch.path()).keys().any(|path| path.ends_with("robot.database")));
        let another_run = || {
            let mut run = command(league("still", "head-on", "--set max_turns=1"));
            assert!(run.env("TMPDIR", scratch.path()).output().unwrap().status.success());
        };
        if signal == "KILL" {
            another_run();
        }
        assert!(has_jvm() && !stamps(scratch.path()).is_empty());

        send(signal, run.id());
        if run.wait().unwrap().code() == Some(130) {
            assert!(!has_jvm());
        } else {
            assert_eq!(signal, "KILL");
            wait_until(|| !has_jvm());
            another_run();
        }
        assert_eq!(stamps(scratch.path()), BTreeMap::new());

        if signal == "KILL" {
            let own = scratch.path().join("sidestep-engines-compared/notes");
            fs::create_dir_all(&own).unwrap();
            another_run();
            assert!(own.exists());
        }
    }
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn an_interrupt_keeps_the_finished_battles_and_the_same_command_carries_on() {
    // Each battle of a Java robot starts a JVM, so the last ends seconds after the first.
    let arguments =
        |more: &str| league("still,java:sample.Walls", "linear", &format!("--battles 3 --threads 1 {more}"));
    let out = tempfile::tempdir().unwrap();
    let saving = arguments(&format!("--json --out {}", out.path().display()));
    let run = command(&saving).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let places = || out.path().join("unfinished").read_dir().into_iter().flatten().flatten();
    wait_until(|| places().any(|place| place.path().join("leaderboard.json").exists()));
    send("INT", run.id());
    let stopped = run.wait_with_output().unwrap();
    assert_eq!(stopped.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&stopped.stderr).contains("the same command carries on"));
    let kept = common::json(["report".as_ref(), out.path()]);
    assert_eq!(kept["engine"], "robocode 1.9.3.9");

    let carried_on = common::sidestep(&saving);
    assert!(String::from_utf8_lossy(&carried_on.stderr).contains("carrying on from"));
    let result: Value = serde_json::from_slice(&carried_on.stdout).unwrap();
    assert_eq!(result["cells"], common::json(arguments(""))["cells"]);
    assert_eq!(places().count(), 0);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn the_result_is_saved_though_it_cannot_be_printed() {
    let out = tempfile::tempdir().unwrap();
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let mut run = command(league("still", "head-on", &format!("--out {}", out.path().display())));
    assert_eq!(run.stdout(full).output().unwrap().status.code(), Some(2));
    assert_eq!(count(&common::json(["report".as_ref(), out.path()])["cells"][0], "hits"), 14);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn players_take_labels_and_options_as_in_the_simulation() {
    let shooters = "knn,near=knn:neighbours=1,same=knn,walls=java:sample.Walls";
    let result = common::json(league("mine=random", shooters, "--rank shooters"));
    let names: Vec<_> = result["cells"].as_array().unwrap().iter().map(|cell| &cell["shooter"]).collect();
    assert_eq!(names, ["knn", "near", "same", "walls"]);
    assert_eq!(result["ranking"].as_array().unwrap().len(), 4);
    assert_eq!(result["identities"][0]["identity"], "random@1");
    let battles = battles(&result);
    assert_eq!(battles[0], battles[2]);
    assert_ne!(battles[0], battles[1]);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn each_battle_draws_its_field_from_a_list() {
    let play = |field: &str| {
        let arguments =
            league("still", "head-on", &format!("--battles 8 --set max_turns=5 --set field={field}"));
        common::json(arguments)["cells"][0]["battles"].as_array().unwrap().clone()
    };
    let [small, large, mixed] = ["[400,400]", "[1000,900]", "[[400,400],[1000,900]]"].map(play);
    let [on_small, on_large] =
        [small, large].map(|only| mixed.iter().filter(|one| only.contains(one)).count());
    assert!(on_small > 0 && on_large > 0 && on_small + on_large == 8, "{on_small} and {on_large}");
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn an_install_elsewhere_plays_as_debians_does() {
    // The engine takes "build" in its path for a sign that it runs from its own source tree.
    let home = tempfile::TempDir::with_prefix("build-").unwrap();
    let libs = home.path().join("libs");
    fs::create_dir(&libs).unwrap();
    for jar in Path::new(JAR).parent().unwrap().read_dir().unwrap().map(Result::unwrap) {
        let name = jar.file_name().to_string_lossy().into_owned();
        if name.starts_with("robocode") || name == "picocontainer.jar" {
            fs::copy(jar.path(), libs.join(name)).unwrap();
        }
    }
    let play = |more: &str| common::json(league("still", "head-on", more))["cells"].clone();
    assert_eq!(play(&format!("--robocode-home {}", home.path().display())), play(""));
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn of_the_environments_flags_for_java_only_the_limits_on_memory_count() {
    let play = |flags: &str| {
        let mut run = command(league("still", "head-on", "--set max_turns=1"));
        run.envs(["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"].map(|name| (name, flags)));
        String::from_utf8(run.output().unwrap().stderr).unwrap()
    };
    assert_eq!(play("-XX:+UseG1GC -Xlog:gc -Xmx512m"), "");
    assert!(play("-Xmx1k").contains("Too small maximum heap"));
}

#[test]
fn a_missing_robocode_says_what_to_install() {
    refused(league("still", "head-on", "--robocode-home nowhere"), &["nowhere", "apt install robocode"]);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_missing_java_says_what_to_install() {
    let output = command(league("still", "head-on", "")).env("PATH", "").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("apt install default-jdk-headless"));
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn what_the_real_engine_cannot_play_is_refused() {
    for (agents, more, cause) in [
        ("oracle", "", "`oracle` needs to see the bullets"),
        ("sample.Walls", "", "java:CLASS"),
        ("java:a.B:gun=maybe", "", "of `java:a.B`: `gun` cannot be \"maybe\"; allowed: true, false"),
        ("java:a.B:radar=off", "", "unknown key `radar` (set to \"off\"); allowed: gun"),
        ("java:a.B:gun", "", "`gun` is not of the form KEY=VALUE"),
        ("still,still", "", "two agents are named `still`"),
        ("still", "--set rules=tank-royale", "allowed: classic"),
        ("still", "--set wall_damage=false", "`wall_damage`"),
        ("still", "--set gun_cooling_rate=0.05", "allowed: 0.1 to 1"),
        ("still", "--game arena", "allowed: duel"),
        ("lost.jar:gun=off", "", "cannot read lost.jar"),
        ("ROBOTS/jars/mine.jar", "", "named after none of its robots: mine.Burglar, mine.Circler"),
        ("java:mine.Circler*", "--robots ROBOTS/jars", "unknown robot"),
        ("lost.safetensors", "", "lost.safetensors: cannot read the policy"),
    ] {
        refused(league(agents, "head-on", more), &[cause]);
    }
    for (shooters, cause) in [
        ("sniper", "there is no shooter `sniper`"),
        ("knn:neighbours=0", "`neighbours`"),
        ("java:sample.Fire:gun=off", "`gun` cannot be off for the shooter `java:sample.Fire"),
        ("java:a.B:radar=off", "unknown key `radar`"),
        (",", "cannot be an empty list"),
        ("linear,linear=java:sample.Walls", "two different shooters are named `linear`"),
        ("a=java:sample.Fire,a=java:sample.Walls", "two different shooters are named `a`"),
    ] {
        refused(league("still", shooters, ""), &[cause]);
    }
}
