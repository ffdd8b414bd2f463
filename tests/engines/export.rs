//! `sidestep export`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::Command;

use crate::common::{self, command, refused};
use crate::robocode::JAR;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The files of a jar that have this ending.
fn files(jar: impl AsRef<Path>, ending: &str) -> BTreeMap<String, Vec<u8>> {
    let mut jar = zip::ZipArchive::new(File::open(jar).unwrap()).unwrap();
    let mut files = BTreeMap::new();
    for index in 0..jar.len() {
        let (mut file, mut bytes) = (jar.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        files.insert(file.name().unwrap().to_string(), bytes);
    }
    files.retain(|name, _| name.ends_with(ending));
    files
}

#[test]
fn the_built_in_classes_are_those_of_the_sources() {
    let folder = Path::new(ROOT).join("robocode/robot");
    let twin = folder.join("template/twin").read_dir().unwrap();
    let names = twin.map(|entry| format!("template/twin/{}", entry.unwrap().file_name().display()));
    let sources = names
        .chain(["template/Bot.java".into()])
        .map(|name| (name.clone(), fs::read(folder.join(name)).unwrap()));
    assert!(files(folder.join("template.jar"), ".java") == sources.collect(), "run `./x robot`");
}

#[test]
fn a_jar_needs_no_java_to_make_and_is_the_same_every_time() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = [("champion", "a"), (" Champion ", "b/c")].map(|(robot, out)| {
        let mut export =
            command(["export", robot, "--class", "me.Bot", "--robot-version", "2.1", "--out", out, "--json"]);
        let output = export.env("PATH", "").current_dir(&folder).output().unwrap();
        let said: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!([&said["jar"], &said["class"]], [&format!("{out}/me.Bot_2.1.jar"), "me.Bot"]);
        fs::read(folder.path().join(out).join("me.Bot_2.1.jar")).unwrap()
    });
    assert!(first == second);
    let mut jar = zip::ZipArchive::new(std::io::Cursor::new(first)).unwrap();
    assert_eq!(jar.by_index(0).unwrap().last_modified(), Some(zip::DateTime::DEFAULT));
}

#[test]
fn a_different_jar_of_the_same_name_moves_aside() {
    let folder = tempfile::tempdir().unwrap();
    let [first, again, second] = ["champion", "champion", "learned"].map(|robot| {
        common::json(["export", robot, "--class", "me.Bot", "--out", folder.path().to_str().unwrap()]);
        fs::read(folder.path().join("me.Bot_1.0.jar")).unwrap()
    });
    assert!(first == again && first != second);
    assert!(fs::read(folder.path().join("earlier/1/me.Bot_1.0.jar")).unwrap() == first);
    assert!(!folder.path().join("earlier/2").exists());
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_jar_finds_an_enemy_beyond_its_radar() {
    let folder = tempfile::tempdir().unwrap();
    let said =
        common::json(["export", "learned", "--class", "me.Bot", "--out", folder.path().to_str().unwrap()]);
    let league = "robocode --agents still --battles 1 --set rounds=4 --set field=[5000,5000] --shooters";
    let result = common::json(league.split(' ').chain(said["jar"].as_str()));
    // Without a search, it would meet the enemy in one round of seven.
    assert!(result["cells"][0]["battles"][0]["damage"].as_f64().unwrap() > 300.0, "{}", result["cells"]);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn the_source_in_a_jar_compiles_to_its_classes_whatever_they_are_called() {
    for class in ["org.template.deep.Wave", "twin.Pilot"] {
        let folder = tempfile::tempdir().unwrap();
        let said =
            common::json(["export", "learned", "--class", class, "--out", folder.path().to_str().unwrap()]);
        let jar = said["jar"].as_str().unwrap();
        let run = |command: &mut Command| assert!(command.current_dir(&folder).status().unwrap().success());
        run(Command::new("jar").args(["xf", jar]));
        run(Command::new("javac")
            .args(["--release", "8", "-cp", JAR, "-d", "again"])
            .args(files(jar, ".java").keys()));
        assert!(files(jar, ".class").keys().all(|name| folder.path().join("again").join(name).exists()));
    }
}

#[test]
fn what_cannot_be_exported_is_refused_with_what_can() {
    let folder = tempfile::tempdir().unwrap();
    let export = |robot: &str, class: &str| {
        ["export", robot, "--class", class, "--out", folder.path().to_str().unwrap()].map(String::from)
    };
    for (robot, cause) in [
        ("goto-surfer+learned", "its movement is a script"),
        ("rammer", "its movement is a script"),
        ("learned+knn", "its gun `knn` is a script"),
        ("learned-1+learned", "its policy sees `waves`"),
    ] {
        refused(export(robot, "me.Bot"), &[robot, cause, "allowed: champion, learned"]);
    }
    refused(export("nobody", "me.Bot"), &["there is no such robot", "champion"]);
    refused(export(&format!("{ROOT}/agents/weights/arena-learned.safetensors"), "me.Bot"), &["`arena`"]);
    for (class, cause) in [
        ("Bot", "no package"),
        ("me.", "no name in Java"),
        ("me.2Bot", "`2Bot`"),
        ("new.Bot", "`new`"),
        ("me/../x.Bot", "no name in Java"),
        ("robocode.Bot", "is taken"),
        ("me.twin", "also the name of a package"),
    ] {
        refused(export("champion", class), &[cause]);
    }
    refused(
        [&export("champion", "me.Bot")[..], &["--robot-version=1 beta".into()]].concat(),
        &["letters, digits"],
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
#[cfg_attr(not(robocode), ignore = "needs Robocode")]
fn a_jar_that_was_set_aside_joins_no_field() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    for robot in ["champion", "learned"] {
        assert!(
            command(["export", robot, "--class", "me.Bot", "--out", out]).output().unwrap().status.success()
        );
    }
    assert!(folder.path().join("earlier/1/me.Bot_1.0.jar").is_file());
    let listed = command(["rumble", "--robots", out, "--list"]).output().unwrap().stdout;
    assert_eq!(String::from_utf8(listed).unwrap().trim(), "me.Bot_1.0");
}
