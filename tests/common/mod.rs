//! What the tests of the command line share.
#![allow(dead_code, reason = "each test file uses some of these")]

use std::ffi::OsStr;
use std::fs::File;
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use flate2::read::GzDecoder;

/// The built `sidestep` command, with these arguments.
pub fn command(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sidestep"));
    command.args(arguments);
    command
}

/// Runs `sidestep` to its end.
pub fn sidestep(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Output {
    command(arguments).output().unwrap()
}

/// Runs it with `--json`, demands success, and returns the document.
pub fn json(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> serde_json::Value {
    let output = command(arguments).arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Runs it, and demands the exit code of bad input and a message that has each of `words`.
#[track_caller]
pub fn refused(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>, words: &[&str]) {
    let output = sidestep(arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{message}");
    assert!(output.stdout.is_empty());
    for word in words {
        assert!(message.contains(word), "no `{word}` in: {message}");
    }
}

/// The text of a recording or a trace.
pub fn unzip(file: impl AsRef<Path>) -> String {
    read_to_string(GzDecoder::new(File::open(file).unwrap())).unwrap()
}

/// A folder of the reference data that lies beside the checkout. `build.rs` sets `reference_data` if that is there.
pub fn reference(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(folder)
}
