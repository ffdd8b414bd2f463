//! `sidestep rumble --challenge`, in the real engine.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::{self, refused};
use crate::robocode::{JAR, ROBOTS, pack};

const CHALLENGE: &str = "Plinking\nPERCENT_SCORE\n4 rounds\n500\n400\nmine.Rival 1.0\n";

/// The arguments for `agents` in that challenge, whose files are written to `folder`.
fn challenge(folder: &Path, agents: &str) -> Vec<String> {
    let (file, jar) = (folder.join("plinking.rrc"), folder.join("mine.Rival_1.0.jar"));
    fs::write(&file, CHALLENGE).unwrap();
    pack(&jar, &ROBOTS.join("classes"), &["mine/Plinker.class", "mine/Rival.class"], &[]);
    let paths = [("challenge", file), ("robots", jar), ("robots", ROBOTS.join("classes"))];
    let flags = paths.map(|(flag, path)| format!("--{flag}={}", path.display()));
    ["rumble", "--agents", agents, "--set=turn_millis=30"]
        .map(String::from)
        .into_iter()
        .chain(flags)
        .collect()
}

/// That battle as Robocode's own command plays it, with no bridge: a column of its results, for both robots.
fn engines_results(home: &Path) -> impl Fn(&str) -> [f64; 2] + use<> {
    let jar = home.join("robots/mine.jar");
    let properties = ["Plinker", "Rival"].map(|name| {
        (format!("mine/{name}.properties"), format!("robot.classname=mine.{name}\nrobocode.version=1.9"))
    });
    let properties = properties.each_ref().map(|(path, text)| (path.as_str(), text.as_str()));
    pack(&jar, &ROBOTS.join("classes"), &["mine/Plinker.class", "mine/Rival.class"], &properties);
    fs::create_dir(home.join("config")).unwrap();
    fs::write(home.join("config/robocode.properties"), "robocode.cpu.constant=1000000000\n").unwrap();
    let battle = "robocode.battle.numRounds=4\nrobocode.battle.selectedRobots=mine.Plinker,mine.Rival\n";
    fs::write(home.join("plinking.battle"), battle).unwrap();
    let output = Command::new("java")
        .args(["--add-opens=java.base/sun.net.www.protocol.jar=ALL-UNNAMED", "-DNOSECURITY=true"])
        .args(["-XX:TieredStopAtLevel=1", "-Djava.awt.headless=true", "-cp", JAR, "robocode.Robocode"])
        .args(["-nodisplay", "-results", "results.txt", "-battle"])
        .arg(home.join("plinking.battle"))
        .current_dir(home)
        .output()
        .unwrap();
    let table = fs::read_to_string(home.join("results.txt")).unwrap_or_else(|_| panic!("{output:?}"));
    move |heading| {
        let cells = |word| table.lines().find(|row| row.contains(word)).expect(&table).split('\t');
        let column = cells("Robot Name").position(|cell| cell.trim() == heading).expect(&table);
        let number = |cell: &str| cell.split_whitespace().next().unwrap().parse().unwrap();
        ["mine.Plinker", "mine.Rival"].map(|robot| number(cells(robot).nth(column).unwrap()))
    }
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_score_is_that_of_the_engines_own_results_and_half_a_robot_keeps_to_the_rules() {
    let (folder, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut result = common::json(challenge(folder.path(), "plinker=java:mine.Plinker*,head-on,random"));
    let of = |rows: &Value, agent: &str| {
        rows.as_array().unwrap().iter().find(|row| row["agent"] == agent).unwrap().clone()
    };
    // The rival crashes against whatever moves or fires weakly.
    let [gun, dodger] = ["head-on", "random"].map(|agent| of(&result["battles"], agent));
    assert_eq!([&gun["opponent_crashes"], &gun["wins"]], [&json!(0), &json!([4, 0])]);
    assert_eq!([&dodger["opponent_crashes"], &dodger["damage"][0]], [&json!(4), &json!(0.0)]);

    let column = engines_results(home.path());
    let share = |heading| 100.0 * column(heading)[0] / column(heading).iter().sum::<f64>();
    let [dealt, taken] = column("Bullet Dmg");
    let mut scores = Vec::new();
    for (scoring, expected) in [
        ("PERCENT_SCORE", share("Total Score")),
        ("SURVIVAL_FIRSTS", share("1sts")),
        ("SURVIVAL_SCORE", share("Survival")),
        ("BULLET_DAMAGE", dealt / 4.0),
        ("MOVEMENT_CHALLENGE", 100.0 - taken / 4.0),
    ] {
        result["challenge"]["scoring"] = json!(scoring);
        let file = folder.path().join("result.json");
        fs::write(&file, result.to_string()).unwrap();
        let ranking = &common::json(["report".as_ref(), &*file])["ranking"];
        let score = of(ranking, "plinker")["score"].as_f64().unwrap();
        assert!((score - expected).abs() < 1e-9, "{scoring}: {score}, and in the engine {expected}");
        assert!(!scores.contains(&score), "this battle does not tell {scoring} from another");
        scores.push(score);
    }
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn an_agent_that_is_no_robot_and_no_half_of_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    refused(challenge(folder.path(), "oracle"), &["needs to see the bullets"]);
    refused(challenge(folder.path(), "knn:neighbors=3"), &["as a gun alone", "neighbours"]);
}
