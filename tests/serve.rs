//! `sidestep serve` as a process. What it says over the wire is tested from Python.

mod common;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use common::{command, refused};

/// A server that ends when its `Child` is dropped or waited for, and the endpoint that it printed.
fn serve(bind: &str) -> (Child, String) {
    let mut command = command(["serve", "--until-stdin-closes", "--bind", bind]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let document: serde_json::Value = serde_json::from_str(&line).unwrap();
    (server, document["endpoint"].as_str().unwrap().into())
}

#[test]
fn port_0_picks_a_free_port_and_one_in_use_is_refused() {
    let (mut server, endpoint) = serve("tcp://localhost:0");
    assert!(endpoint.starts_with("tcp://127.0.0.1:") && !endpoint.ends_with(":0"), "{endpoint}");
    refused(["serve", "--bind", &endpoint], &[&endpoint, "in use", "port 0"]);
    assert!(server.wait().unwrap().success());
}

#[test]
fn a_path_is_taken_over_only_from_a_dead_server() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("socket");
    let endpoint = format!("ipc://{}", path.display());

    let (mut first, _) = serve(&endpoint);
    refused(["serve", "--bind", &endpoint], &["in use"]);
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(serve(&endpoint).0.wait().unwrap().success());
    assert!(!path.exists());

    std::fs::write(&path, "notes").unwrap();
    refused(["serve", "--bind", &endpoint], &["not a socket"]);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "notes");
}

#[test]
fn under_nohup_a_hangup_is_ignored_and_sigterm_stops_it_in_good_order() {
    let folder = tempfile::tempdir().unwrap();
    let (path, sidestep) = (folder.path().join("socket"), env!("CARGO_BIN_EXE_sidestep"));
    let mut nohup = Command::new("nohup");
    nohup.args([sidestep, "serve", "--until-stdin-closes", "--bind", &format!("ipc://{}", path.display())]);
    let mut server = nohup.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let _input = server.stdin.take();
    BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    let id = server.id().to_string();
    let send = |signal: &str| assert!(Command::new("kill").args([signal, &id]).status().unwrap().success());
    send("-HUP");
    std::thread::sleep(Duration::from_millis(300));
    assert!(server.try_wait().unwrap().is_none());
    send("-TERM");
    assert!(server.wait().unwrap().success() && !path.exists());
}

#[test]
fn what_is_no_endpoint_is_refused() {
    for bind in ["5555", "tcp://127.0.0.1", "tcp://127.0.0.1:70000", "udp://127.0.0.1:1", "ipc://"] {
        refused(["serve", "--bind", bind], &[bind, "allowed: ipc://PATH"]);
    }
    let allowed = if cfg!(target_os = "linux") { "107 bytes" } else { "103 bytes" };
    refused(["serve", "--bind", &format!("ipc://{}", "a".repeat(108))], &[allowed]);
    refused(["serve", "--max-envs", "0"], &["--max-envs"]);
}
