//! A Java robot is known by its code and its class, whatever it is called and however it is packed.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{command, refused};
use crate::robocode::{ROBOTS, pack, wait_until};

const DUELIST: [&str; 2] = ["mine/Duelist.class", "tools/Power.class"];
const PROPERTIES: (&str, &str) =
    ("mine/Duelist.properties", "robot.classname=mine.Duelist\r\nrobot.version=1.0\r\n");

/// The new build of `mine.Duelist`, or the old one.
fn build(jar: &Path, is_new: bool, texts: &[(&str, &str)]) {
    let (classes, files) = if is_new { ("classes", &DUELIST[..]) } else { ("old", &DUELIST[..1]) };
    pack(jar, &ROBOTS.join(classes), files, texts);
}

fn words(line: &str, folder: &TempDir) -> Vec<String> {
    let path = |word: &str| word.replace("HERE", folder.path().to_str().unwrap());
    line.split(' ').map(|word| path(word).replace("ROBOTS", ROBOTS.to_str().unwrap())).collect()
}

/// That of an agent or an opponent, in a league or a rumble.
fn identity<'a>(result: &'a Value, name: &str) -> &'a str {
    let lists = ["identities", "shooter_identities", "opponent_identities"].map(|key| &result[key]);
    let rows = lists.into_iter().filter_map(Value::as_array).flatten();
    let in_rows =
        rows.filter(|row| row["agent"] == name || row["shooter"] == name).map(|row| &row["identity"]);
    in_rows.chain(lists.map(|list| &list[name])).find_map(Value::as_str).expect(name)
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_class_that_two_builds_have_is_refused_and_both_are_named() {
    let folder = tempfile::tempdir().unwrap();
    build(&folder.path().join("plain/old.jar"), false, &[]);
    build(&folder.path().join("packaged/old.jar"), false, &[PROPERTIES]);
    build(&folder.path().join("packaged/new.jar"), true, &[PROPERTIES]);
    for (robots, both) in [
        ("ROBOTS/classes --robots HERE/plain", ["Duelist*` in", "plain/old.jar"]),
        ("ROBOTS/classes --robots ROBOTS/old", ["robots/classes", "robots/old"]),
        ("HERE/packaged", ["Duelist 1.0` in", "packaged/old.jar"]),
        ("HERE/plain --robots HERE/packaged/new.jar", ["plain/old.jar", "packaged/new.jar"]),
    ] {
        for command in
            ["robocode --shooters", "robocode --agents", "rumble --robots ROBOTS/jars/torn.jar --agents"]
        {
            refused(words(&format!("{command} java:mine.Duelist --robots {robots}"), &folder), &both);
        }
    }
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn each_build_runs_its_own_code_beside_a_jar_that_cannot_be_read() {
    let folder = tempfile::tempdir().unwrap();
    build(&folder.path().join("lr=1,n=2/old.jar"), false, &[("log.properties", "")]);
    fs::write(folder.path().join("torn.jar"), "PK").unwrap();
    let line = "robocode --robots ROBOTS/classes --robots HERE --battles 1 --set rounds=1 --set max_turns=200 \
                --agents HERE/lr=1,n=2/old.jar:gun=off --shooters new=java:mine.Duelist*,old=HERE/lr=1,n=2/old.jar";
    let result = crate::common::json(words(line, &folder));
    let shots = [0, 1].map(|cell| result["cells"][cell]["shots"].as_u64().unwrap());
    assert!(shots[0] > 0 && shots[1] == 0, "{shots:?}");

    let agent = result["cells"][0]["agent"].as_str().unwrap();
    let [agent, new, old] = [agent, "new", "old"].map(|name| identity(&result, name));
    assert!(new.starts_with("java:mine.Duelist in sha256:") && new != old, "{new}");
    assert_eq!(agent, old.replace(" in", ":gun=off in"));
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn an_agent_meets_its_older_build_but_not_itself_and_both_play_as_they_were_at_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let [new, old, same] = ["mine.Duelist_1.0.jar", "field/mine.Duelist_1.0.jar", "field/same.jar"]
        .map(|jar| folder.path().join(jar));
    build(&new, true, &[PROPERTIES]);
    build(&old, false, &[PROPERTIES]);
    build(&same, true, &[("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n"), ("mine/Duelist.java", "")]);
    let line = "rumble --agents new=HERE/mine.Duelist_1.0.jar --robots HERE/field --set rounds=2 \
                --set turn_millis=30 --out HERE/out --json";
    let run = command(words(line, &folder)).stdout(Stdio::piped()).spawn().unwrap();
    wait_until(|| folder.path().join("out").exists());
    build(&new, false, &[PROPERTIES]);
    build(&old, true, &[PROPERTIES]);

    let result: Value = serde_json::from_slice(&run.wait_with_output().unwrap().stdout).unwrap();
    let [battle] = &result["battles"].as_array().unwrap()[..] else { panic!("{result}") };
    assert_eq!([&battle["opponent"], &battle["wins"]], [&"mine.Duelist_1.0".into(), &Value::from([2, 0])]);
    assert!(battle["damage"][0] != 0.0 && battle["damage"][1] == 0.0, "{battle}");
    let [new, old] = ["new", "mine.Duelist_1.0"].map(|name| identity(&result, name));
    assert!(old.starts_with("java:mine.Duelist in sha256:") && new != old, "{old}");
}
