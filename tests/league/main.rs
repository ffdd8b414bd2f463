//! The league, from the command line and as a library.

#[path = "../common/mod.rs"]
mod common;

mod bench;
mod challenge;
mod eval;
mod identity;
mod intervals;
mod keeping;
mod kinds;
mod merging;
mod own_gun;
mod profile;
mod ranking;
mod recording;
mod report;
mod rumble;
mod seats;
mod training_seeds;
mod unseen;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A league that is played in a moment.
const SMALL: &str = "eval --agents still,random --shooters head-on,guess-factor --battles 3 --set rounds=2";

/// A folder to work in.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// The words of `line`, where a leading `@` stands for this folder.
    fn words(&self, line: &str) -> Vec<String> {
        let word = |word: &str| word.strip_prefix('@').map_or(word.into(), |name| self.path(name));
        line.split_whitespace().map(word).collect()
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// The command of `line`, which works in this folder and has its cache there.
    fn command(&self, line: &str) -> Command {
        let mut command = common::command(self.words(line));
        command.current_dir(self.0.path()).env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    /// The document that `line` prints, without its timing.
    fn json(&self, line: &str) -> Value {
        let output = self.command(line).arg("--json").output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        let mut document: Value = serde_json::from_slice(&output.stdout).unwrap();
        document.as_object_mut().unwrap().remove("timing");
        document
    }

    #[track_caller]
    fn refused(&self, line: &str, words: &[&str]) {
        common::refused(self.words(line), words);
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn unzip(&self, name: &str) -> String {
        common::unzip(self.path(name))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted.
    fn list(&self, folder: &str) -> Vec<String> {
        let files = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Copies in a file that an earlier release stored.
    fn stored(&self, name: &str) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compatibility");
        fs::copy(folder.join(name), self.path(name)).unwrap();
    }
}

/// One key of each item of a list.
fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}
