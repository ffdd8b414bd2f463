//! `sidestep rumble`, in the real engine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::common::{self, command, refused};
use crate::robocode::{HOME, ROBOTS, is_installed, send, wait_until};

/// A folder of jars, each of one robot: three samples in `good`, and in `bad` those that cannot play.
static FIELD: LazyLock<PathBuf> = LazyLock::new(|| {
    let field = Path::new(env!("CARGO_TARGET_TMPDIR")).join("the field");
    let pack = |folder: &str, from: &Path, class: &str| {
        let jar = field.join(folder).join(format!("{class}_1.0.jar"));
        fs::create_dir_all(jar.parent().unwrap()).unwrap();
        let file = class.replace('.', "/") + ".class";
        assert!(
            Command::new("jar").arg("cf").arg(jar).arg("-C").arg(from).arg(file).status().unwrap().success()
        );
    };
    for class in ["sample.Walls", "sample.Fire", "sample.SpinBot"] {
        pack("good", &Path::new(HOME).join("robots"), class);
    }
    for class in
        ["mine.Burglar", "mine.Forger", "mine.Quitter", "mine.Sleeper", "mine.Thrower", "mine.Unborn"]
    {
        pack("bad", &ROBOTS.join("classes"), class);
    }
    pack("slow", &ROBOTS.join("classes"), "mine.Dawdler");
    fs::write(field.join("bad/torn.JAR"), "PK").unwrap();
    fs::create_dir_all(field.join("team/mine")).unwrap();
    fs::write(field.join("team/mine/Crew.team"), "team.members=mine.Circler,mine.Circler\n").unwrap();
    fs::write(field.join("team/mine/Circler.properties"), "robot.classname=mine.Circler\n").unwrap();
    fs::copy(ROBOTS.join("classes/mine/Circler.class"), field.join("team/mine/Circler.class")).unwrap();
    let crew = ["cf", "bad/mine.Crew_1.0.jar", "-C", "team", "mine"];
    assert!(Command::new("jar").args(crew).current_dir(&field).status().unwrap().success());
    field
});

/// The arguments for `agents` against the jars of these `folders`. The clock is slow enough for a busy machine.
fn rumble(agents: &str, folders: &[&str], more: &str) -> Vec<String> {
    let robots = folders.iter().map(|folder| format!("--robots={}", FIELD.join(folder).display()));
    let fixed = ["rumble", "--agents", agents, "--set=rounds=3", "--set=turn_millis=10"];
    fixed.into_iter().chain(more.split_whitespace()).map(String::from).chain(robots).collect()
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a Value> {
    rows.as_array().unwrap().iter().map(|row| &row[key]).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn an_exported_jar_our_robots_and_classes_are_ranked_by_their_shares_of_the_points() {
    if !is_installed() {
        return;
    }
    let out = tempfile::tempdir().unwrap();
    let jar =
        common::json(["export", "champion", "--class", "me.Bot", "--out", out.path().to_str().unwrap()]);
    let agents = format!(
        "<jar>={},champion,java:sample.walls,duck=java:sample.SittingDuck",
        jar["jar"].as_str().unwrap()
    );
    let result = common::json(rumble(&agents, &["good"], &format!("--out {}", out.path().display())));

    assert_eq!(result["opponents"], json!(["sample.Fire_1.0", "sample.SpinBot_1.0", "sample.Walls_1.0"]));
    assert_eq!(result["unplayable"], json!([]));
    let ranking = result["ranking"].as_array().unwrap();
    assert_eq!([&ranking[2]["agent"], &ranking[3]["agent"]], ["java:sample.walls", "duck"]);
    for place in &ranking[..2] {
        assert!(number(&place["aps"]) > 85.0 && place["pwin"] == 1.0 && place["survival"] == 1.0, "{place}");
        assert_eq!(place["crashes"], 0);
    }
    // No robot meets itself. A kill brings 60 for outliving, and at least 100 of damage less the victim's own shots.
    assert_eq!(result["battles"].as_array().unwrap().len(), 11);
    for battle in result["battles"].as_array().unwrap().iter().filter(|battle| battle["agent"] == "duck") {
        assert!(number(&battle["points"][0]) <= 180.0 && number(&battle["points"][1]) >= 180.0, "{battle}");
    }

    let page = fs::read_to_string(out.path().join("index.html")).unwrap();
    assert!(page.contains("The worst pairings of &lt;jar&gt;") && !page.contains("<jar>"));
    assert_eq!(common::json(["report".as_ref(), out.path()]), result);
}

#[test]
fn a_robot_that_cannot_play_is_listed_and_stops_nothing() {
    if !is_installed() {
        return;
    }
    let result =
        common::json(rumble("still+head-on,java:sample.Walls", &["bad", "good/sample.Fire_1.0.jar"], ""));
    assert_eq!(result["opponents"], json!(["sample.Fire_1.0"]));
    let expected = [
        ("mine.Burglar_1.0", "Preventing mine.Burglar"),
        ("mine.Crew_1.0", "a team"),
        ("mine.Forger_1.0", "only a puppet"),
        ("mine.Quitter_1.0", "exitVM"),
        ("mine.Sleeper_1.0", "it hangs"),
        ("mine.Thrower_1.0", "out of ideas"),
        ("mine.Unborn_1.0", "no parts"),
        ("torn", "cannot read"),
    ];
    assert_eq!(column(&result["unplayable"], "robot"), expected.map(|(robot, _)| robot));
    for (reason, (_, cause)) in column(&result["unplayable"], "reason").iter().zip(expected) {
        assert!(reason.as_str().unwrap().contains(cause), "{reason}");
    }
}

#[test]
fn a_robot_that_writes_outside_its_folder_is_stopped_under_both_commands() {
    if !is_installed() {
        return;
    }
    let robots = format!("--robots={}", FIELD.join("bad/mine.Burglar_1.0.jar").display());
    let league = |agent: &str, shooter: &str| {
        ["robocode", "--agents", agent, "--shooters", shooter, &robots].map(String::from).into()
    };
    for arguments in [
        league("java:mine.Burglar", "head-on"),
        league("still", "java:mine.Burglar"),
        rumble("java:mine.Burglar", &["good", "bad/mine.Burglar_1.0.jar"], "--opponents sample.Fire"),
        rumble("still+head-on", &["bad/mine.Burglar_1.0.jar"], ""),
    ] {
        let scratch = tempfile::tempdir().unwrap();
        let output = command(arguments).env("TMPDIR", scratch.path()).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(said.contains("Preventing mine.Burglar") && said.contains("loot"), "{said}");
        assert!(!scratch.path().join("loot").exists());
    }
}

#[test]
fn the_clock_runs_for_java_robots_alone() {
    if !is_installed() {
        return;
    }
    let more = "--opponents sample.Fire --set turn_millis=1";
    let result = common::json(rumble("slow=java:mine.Dawdler,champion", &["good", "slow"], more));
    assert_eq!(column(&result["ranking"], "agent"), ["champion", "slow"]);
    assert_eq!([&result["ranking"][0]["skipped_turns"], &result["ranking"][1]["crashes"]], [0, 0]);
    assert!(number(&result["ranking"][1]["skipped_turns"]) >= 3.0, "{}", result["ranking"][1]);
}

#[test]
fn an_interrupt_keeps_the_finished_battles_and_the_same_command_carries_on() {
    if !is_installed() {
        return;
    }
    let out = tempfile::tempdir().unwrap();
    let arguments =
        rumble("random+linear", &["good"], &format!("--threads 1 --json --out {}", out.path().display()));
    let run = command(&arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let kept = || {
        let files =
            out.path().join("battles").read_dir().into_iter().flatten().map(|file| file.unwrap().path());
        files.filter(|file| file.extension().is_some_and(|ending| ending == "json")).collect::<Vec<_>>()
    };
    wait_until(|| !kept().is_empty());
    send("INT", &run);
    assert_eq!(run.wait_with_output().unwrap().status.code(), Some(130));
    let (first, stamp) = (kept().remove(0), |file: &Path| file.metadata().unwrap().modified().unwrap());
    let before = stamp(&first);

    let carried_on = common::sidestep(&arguments);
    assert!(String::from_utf8_lossy(&carried_on.stderr).contains("carrying on from"));
    let result: Value = serde_json::from_slice(&carried_on.stdout).unwrap();
    assert_eq!((result["battles"].as_array().unwrap().len(), stamp(&first)), (3, before));
    assert_eq!(result["unplayable"], json!([]));
}

#[test]
fn a_sample_follows_its_seed_and_holds_every_smaller_one() {
    let folder = tempfile::tempdir().unwrap();
    (0..40).for_each(|index| fs::write(folder.path().join(format!("a.B{index}_1.jar")), "").unwrap());
    let sample = |more: &str| {
        let fixed = ["rumble", "--list", "--robots", folder.path().to_str().unwrap()];
        common::json(fixed.into_iter().chain(more.split(' ')))["opponents"].as_array().unwrap().clone()
    };
    let [five, ten, other, all] =
        ["--sample 5", "--sample 10", "--sample 5 --seed 1", "--sample 99"].map(sample);
    assert_eq!([five.len(), ten.len(), all.len()], [5, 10, 40]);
    assert!(five != other && five.iter().all(|name| ten.contains(name)));
    assert_eq!(sample("--opponents A.b1,java:a.B22,a.B3_1.jar"), ["a.B1_1", "a.B22_1", "a.B3_1"]);
}

#[test]
fn a_stored_result_has_the_ladders_figures() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compatibility/rumble-1.json");
    let result = common::json(["report", file, file]);
    let scores = |agent: &Value| -> Vec<f64> {
        let battles = result["battles"].as_array().unwrap().iter().filter(|battle| battle["agent"] == *agent);
        let shares: Vec<_> = battles
            .map(|one| [0, 1].map(|side| number(&one["points"][side])))
            .map(|[a, b]| 100.0 * a / (a + b))
            .collect();
        shares.chunks(2).map(|pairing| (pairing[0] + pairing[1]) / 2.0).collect()
    };
    // Three opponents, and two battles against each.
    let mean = |draws: &[f64]| draws.iter().sum::<f64>() / 3.0;
    let [first, second] = [0, 1].map(|rank| scores(&result["ranking"][rank]["agent"]));
    let differences: Vec<_> = first.iter().zip(&second).map(|(a, b)| a - b).collect();
    let place = &result["ranking"][0];
    for (shown, expected) in [(&place["aps"], mean(&first)), (&place["lead"]["value"], mean(&differences))] {
        assert!((number(shown) - expected).abs() < 0.01, "{shown} for {expected}");
    }
    assert_eq!(
        result["ranking"][1]["pwin"],
        second.iter().filter(|&&score| score > 50.0).count() as f64 / 3.0
    );
    assert!(column(&result["pairings"], "score")[..3].iter().map(|score| number(score)).is_sorted());
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    if !is_installed() {
        return;
    }
    let [torn, team] =
        ["bad/torn.JAR", "bad/mine.Crew_1.0.jar"].map(|jar| FIELD.join(jar).display().to_string());
    for (agents, more, cause) in [
        ("nobody", "", "or a jar, or java:CLASS"),
        ("lost.jar", "", "cannot read lost.jar"),
        (&torn, "", "cannot play"),
        (&team, "", "a team cannot play"),
        ("java:no.Body", "", "unknown robot `java:no.Body`"),
        ("java:sample.Walls:gun=off", "", "`gun` cannot be off"),
        ("rammer,rammer", "", "two agents are named `rammer`"),
        ("rammer", "--opponents me.Bot", "no jar is named `me.Bot`; allowed: sample.Fire_1.0"),
        ("rammer", "--sample 0", "--sample"),
        ("rammer", "--set field=[400,400]", "allowed: rounds, turn_millis"),
    ] {
        refused(rumble(agents, &["good"], more), &[cause]);
    }
    refused(rumble("rammer", &["nowhere"], ""), &["nowhere"]);
    refused(["rumble", "--robots", concat!(env!("CARGO_MANIFEST_DIR"), "/docs")], &["there is no jar in"]);
}

#[test]
fn battles_on_other_starts_are_not_paired_and_damaged_counts_are_refused() {
    let (folder, stored) = (tempfile::tempdir().unwrap(), include_str!("../compatibility/rumble-1.json"));
    let report = |change: fn(&mut Value)| {
        let mut result: Value = serde_json::from_str(stored).unwrap();
        let battles = result["battles"].as_array_mut().unwrap();
        battles.retain(|battle| battle["opponent"] == "sample.Walls_1.0");
        battles.iter_mut().filter(|battle| battle["agent"] == "champion").for_each(change);
        let file = folder.path().join("result.json");
        fs::write(&file, result.to_string()).unwrap();
        ["report".into(), file]
    };
    let lead = |change| common::json(report(change))["ranking"][0]["lead"].clone();
    let (paired, unpaired) = (lead(|_| {}), lead(|battle| battle["seed"] = json!(9)));
    assert!(
        (number(&paired["value"]) - number(&unpaired["value"])).abs() < 1e-9
            && number(&paired["ci"][1]) < 90.0
    );
    assert_eq!(unpaired["ci"], json!([-100.0, 100.0]));
    refused(report(|battle| battle["wins"][0] = json!(900)), &["its counts are damaged"]);
}
