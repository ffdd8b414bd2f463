//! `sidestep rumble`, in the real engine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::common::{self, command, refused};
use crate::robocode::{HOME, ROBOTS, pack, send, wait_until};

/// A folder of jars, each of one robot: three samples in `good`, and in `bad` those that cannot play.
static FIELD: LazyLock<PathBuf> = LazyLock::new(|| {
    let field = Path::new(env!("CARGO_TARGET_TMPDIR")).join("the field");
    let _ = fs::remove_dir_all(&field);
    let pack_class = |folder: &str, from: &Path, class: &str| {
        let jar = field.join(folder).join(format!("{class}_1.0.jar"));
        pack(&jar, from, &[&(class.replace('.', "/") + ".class")], &[]);
    };
    for class in ["sample.Walls", "sample.Fire", "sample.SpinBot"] {
        pack_class("good", &Path::new(HOME).join("robots"), class);
    }
    for (folder, classes) in [
        ("bad", &["Burglar", "Orphan", "Quitter", "Sleeper", "Unborn"][..]),
        ("throwing", &["Forger", "Thrower"]),
        ("odd", &["Dawdler", "Thinker", "Trigger"]),
    ] {
        classes
            .iter()
            .for_each(|class| pack_class(folder, &ROBOTS.join("classes"), &format!("mine.{class}")));
    }
    fs::write(field.join("bad/torn.JAR"), "PK").unwrap();
    let team = [
        ("mine/Crew.team", "team.members=mine.Circler,mine.Circler\n"),
        ("mine/Circler.properties", "robot.classname=mine.Circler\n"),
    ];
    pack(&field.join("bad/mine.Crew_1.0.jar"), &ROBOTS.join("classes"), &["mine/Circler.class"], &team);
    let garbled = [("mine/notes.properties", "folder=C:\\users")];
    pack(&field.join("bad/garbled.jar"), &ROBOTS.join("classes"), &["mine/Circler.class"], &garbled);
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
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn an_exported_jar_our_robots_and_classes_are_ranked_by_their_shares_of_the_points() {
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
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_robot_that_cannot_play_is_listed_and_stops_nothing() {
    let result =
        common::json(rumble("still+head-on,java:sample.Walls", &["bad", "good/sample.Fire_1.0.jar"], ""));
    assert_eq!(result["opponents"], json!(["sample.Fire_1.0"]));
    let expected = [
        ("garbled", "Robocode fails as it loads"),
        ("mine.Burglar_1.0", "Preventing mine.Burglar"),
        ("mine.Crew_1.0", "a team"),
        ("mine.Orphan_1.0", "absent.Brain"),
        ("mine.Quitter_1.0", "exitVM"),
        ("mine.Sleeper_1.0", "it hangs"),
        ("mine.Unborn_1.0", "no parts"),
        ("torn", "cannot read"),
    ];
    assert_eq!(column(&result["unplayable"], "robot"), expected.map(|(robot, _)| robot));
    for (reason, (_, cause)) in column(&result["unplayable"], "reason").iter().zip(expected) {
        assert!(reason.as_str().unwrap().contains(cause), "{reason}");
    }
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn an_opponent_that_throws_loses_the_round_and_an_agents_gun_can_be_off() {
    let agent = format!("{}:gun=off", FIELD.join("odd/mine.Trigger_1.0.jar").display());
    let result = common::json(rumble(&agent, &["throwing"], ""));
    assert_eq!(result["opponents"], json!(["mine.Forger_1.0", "mine.Thrower_1.0"]));
    assert_eq!(column(&result["battles"], "wins"), [&json!([3, 0]); 2]);
    assert_eq!(column(&result["battles"], "opponent_crashes"), [3, 3]);
    // The trigger crashes if its gun is ever cold.
    assert_eq!([&result["ranking"][0]["aps"], &result["ranking"][0]["crashes"]], [100.0, 0.0]);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_rumble_without_a_battle_fails_unless_it_is_part_of_another() {
    refused(rumble("rammer", &["bad/torn.JAR"], ""), &["no battle could be played", "`torn`: cannot read"]);
    refused(rumble("java:sample.Fire", &["good/sample.Fire_1.0.jar"], ""), &["no robot meets itself"]);
    assert_eq!(common::json(rumble("rammer", &["bad/torn.JAR"], "--part"))["battles"], json!([]));
}

#[test]
#[ignore = "slow"]
fn a_jvm_that_is_killed_is_nobodys_fault() {
    for kills in [1, 2] {
        let out = tempfile::tempdir().unwrap();
        let more =
            format!("--opponents sample.Fire,sample.Walls --threads 1 --json --out {}", out.path().display());
        let mut run = command(rumble("still+head-on", &["good"], &more));
        let run = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let children = || {
            let threads = fs::read_dir(format!("/proc/{}/task", run.id())).unwrap().flatten();
            let lists: String =
                threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
            lists.split_whitespace().map(|child| child.parse().unwrap()).collect::<Vec<u32>>()
        };
        wait_until(|| out.path().join("battles").exists());
        let mut killed = Vec::new();
        for _ in 0..kills {
            wait_until(|| children().iter().any(|child| !killed.contains(child)));
            killed = children();
            send("KILL", killed[0]);
        }
        let output = run.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        if kills == 1 {
            let result: Value = serde_json::from_slice(&output.stdout).expect(&said);
            assert_eq!(result["opponents"], json!(["sample.Fire_1.0", "sample.Walls_1.0"]));
        } else {
            assert!(
                output.status.code() == Some(2) && said.contains("the same command carries on"),
                "{said}"
            );
            assert_eq!(out.path().join("battles").read_dir().unwrap().count(), 1);
        }
    }
}

/// From Java 20 on, the engine cannot stop a thread.
#[test]
#[ignore = "slow"]
fn a_robot_that_thinks_past_a_rounds_end_plays_on_in_either_seat() {
    let thinker = "odd/mine.Thinker_1.0.jar";
    for (agent, opponent) in [("java:mine.Thinker", "sample.Fire"), ("still+head-on", "mine.Thinker")] {
        let result = common::json(rumble(agent, &["good", thinker], &format!("--opponents {opponent}")));
        assert_eq!([&result["unplayable"], &result["battles"][0]["crashes"]], [&json!([]), &json!(0)]);
    }
    let agent = FIELD.join(thinker).display().to_string();
    let result =
        common::json(["robocode", "--agents", &agent, "--shooters=linear", "--battles=1", "--set=rounds=2"]);
    assert_eq!(result["cells"][0]["battles"][0]["deaths"], 2);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_robot_that_writes_outside_its_folder_is_stopped_under_both_commands() {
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
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{said}");
        assert!(said.contains("Preventing mine.Burglar") && said.contains("loot"), "{said}");
        assert!(!scratch.path().join("loot").exists());
    }
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn the_clock_runs_for_java_robots_alone() {
    let more = "--opponents sample.Fire --set turn_millis=1";
    let result = common::json(rumble("slow=java:mine.Dawdler,champion", &["good", "odd"], more));
    assert_eq!(column(&result["ranking"], "agent"), ["champion", "slow"]);
    assert_eq!([&result["ranking"][0]["skipped_turns"], &result["ranking"][1]["crashes"]], [0, 0]);
    assert!(number(&result["ranking"][1]["skipped_turns"]) >= 3.0, "{}", result["ranking"][1]);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn an_interrupt_keeps_the_finished_battles_and_the_same_command_carries_on() {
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
    send("INT", run.id());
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
fn opponents_are_found_as_people_list_them() {
    let folder = tempfile::tempdir().unwrap();
    let jars = ["a.One_1.0", "a.One_v2_1.0", "b.Two_0.2_b", "d.Four 4,0", "mini/c.Three_3.0"];
    fs::create_dir(folder.path().join("mini")).unwrap();
    jars.iter().for_each(|jar| fs::write(folder.path().join(format!("{jar}.jar")), "").unwrap());
    let list = |typed: &str| {
        ["rumble", "--list", "--robots", folder.path().to_str().unwrap(), "--opponents", typed]
            .map(String::from)
    };
    let path = folder.path().join("mini/c.Three_3.0.jar");
    for (typed, expected) in [
        (&*jars.join("\n"), &jars[..]),
        ("\u{feff}a.One 1.0*\r\n\r\n A.ONE_V2* ,b.Two,\r\n", &jars[..3]),
        ("a.One", &jars[..1]),
        ("java:d.Four\rc.Three 3.0", &jars[3..]),
        ("c.Three_3.0.JAR", &jars[4..]),
        (path.to_str().unwrap(), &jars[4..]),
    ] {
        assert_eq!(common::json(list(typed))["opponents"], json!(expected), "{typed:?}");
    }
    refused(list("a.One\nb.Tw"), &["no jar is named `b.Tw`"]);
    refused(list(" \n"), &["cannot be an empty list"]);
}

#[test]
fn the_page_and_the_markdown_say_who_crashed() {
    let mut result: Value = serde_json::from_str(include_str!("../compatibility/rumble-1.json")).unwrap();
    let battle = &mut result["battles"][0];
    [battle["crashes"], battle["opponent_crashes"]] = [json!(2), json!(1)];
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("result.json");
    fs::write(&file, result.to_string()).unwrap();
    common::json(["report".as_ref(), &*file, "--out".as_ref(), folder.path()]);
    for name in ["index.html", "leaderboard.md"] {
        let text = fs::read_to_string(folder.path().join(name)).unwrap();
        assert!(text.contains("crashed in 2 of its rounds") && text.contains("crashed in 1 of"), "{name}");
    }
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
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn bad_input_is_refused_with_its_cause() {
    let [torn, team] =
        ["bad/torn.JAR", "bad/mine.Crew_1.0.jar"].map(|jar| FIELD.join(jar).display().to_string());
    for (agents, more, cause) in [
        ("nobody", "", "or a jar, or java:CLASS"),
        ("lost.jar", "", "cannot read lost.jar"),
        (&torn, "", "cannot play"),
        (&team, "", "a team cannot play"),
        ("java:no.Body", "", "unknown robot `java:no.Body`"),
        ("java:mine.Forger:gun=of", "", "`gun` cannot be"),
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
