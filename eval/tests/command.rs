//! The `eval` binary. The root's tests cover the same command as `sidestep eval`.

use std::process::{Command, Output};

fn eval(more: &[&str]) -> Output {
    let flags = "--agents still,random --shooters head-on,guess-factor --battles 3 --set rounds=2";
    Command::new(env!("CARGO_BIN_EXE_eval")).args(flags.split(' ')).args(more).output().unwrap()
}

#[test]
fn the_binary_prints_the_leaderboard() {
    let output = eval(&[]);
    let table = String::from_utf8(output.stdout).unwrap();
    let result: serde_json::Value = serde_json::from_slice(&eval(&["--json"]).stdout).unwrap();
    let rate = result["ranking"][0]["hit_rate"].as_f64().unwrap();
    let best = table.lines().nth(2).unwrap();
    assert!(best.contains("random") && best.contains(&format!("{:.2}%", 100.0 * rate)), "{table}");
    assert!(output.stderr.is_empty(), "progress is for terminals only");
}
