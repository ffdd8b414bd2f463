//! The two decoders without a socket, for fuzz/. Each function panics if the server would fail.

use std::io::Read;
use std::sync::Arc;

use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use serde_json::{Value, json};

use crate::limits::Lease;
use crate::protocol::{Op, Refusal, Reply, Request};
use crate::session::{Opened, Service};
use crate::{Limits, PROTOCOL, envs, league};

const LIMITS: Limits = Limits { clients: 1, envs: 9, memory: 1 << 26, message: 1 << 26, threads: 1 };

/// Answers a request: a line of header, and then the frame of its one array, if any.
pub fn request(bytes: &[u8]) {
    let frames = bytes.splitn(2, |&byte| byte == b'\n').filter(|frame| !frame.is_empty());
    let (id, request) = Request::decode(frames.map(Vec::from).collect());
    let answer = request.and_then(|request| match request.op {
        Op::Make | Op::League => open(&request).map(|(_, reply)| reply),
        _ => session("duel").answer(&request),
    });
    let frames: Vec<_> = Reply::encode(id, answer).collect();
    let header: Value = serde_json::from_slice(&frames[0]).expect("a reply is JSON");
    assert_ne!(header["error"]["kind"], "internal");
}

/// Restores the snapshot of `contents` in each game, and plays on if it is taken. The checksum is
/// made right, or it would refuse everything.
pub fn snapshot(contents: &[u8]) -> bool {
    let snapshot = envs::seal(&read_all(DeflateEncoder::new(contents, Compression::none())));
    ["duel", "arena"].into_iter().map(session).any(|mut session| {
        let restore = with_array("restore", "snapshot", "uint8", snapshot.len(), snapshot.clone());
        let taken = session.answer(&restore).is_ok();
        if taken {
            play(&mut *session);
        }
        taken
    })
}

/// The contents of a snapshot of `game` in the middle of a round, for a fuzzer to start from.
pub fn sound_contents(game: &str) -> Vec<u8> {
    let mut session = session(game);
    play(&mut *session);
    let reply = session.answer(&decode(json!({ "op": "snapshot" }), None));
    let snapshot = Reply::encode(Value::Null, reply).last().expect("a snapshot is an array");
    read_all(DeflateDecoder::new(envs::unseal(&snapshot).expect("it is sound")))
}

fn play(session: &mut dyn Service) {
    for action in (0..9_i64).cycle().take(50) {
        let step = with_array("step", "actions", "int64", 1, action.to_le_bytes().into());
        session.answer(&step).expect("a step with autoreset is never refused");
    }
}

fn session(game: &str) -> Box<dyn Service> {
    let config = if game == "duel" { json!({ "shooter": "knn" }) } else { json!({ "map": "open" }) };
    open(&decode(json!({ "op": "make", "game": game, "config": config }), None)).expect("it is sound").0
}

fn open(request: &Request) -> Result<Opened, Refusal> {
    let opening = if request.op == Op::Make { envs::opening(request) } else { league::opening(request) };
    (opening?.open)(Lease::new(LIMITS, &Arc::default())?)
}

fn with_array(op: &str, name: &str, dtype: &str, length: usize, frame: Vec<u8>) -> Request {
    decode(json!({ "op": op, "arrays": [{ "name": name, "dtype": dtype, "shape": [length] }] }), Some(frame))
}

fn decode(mut header: Value, frame: Option<Vec<u8>>) -> Request {
    header["protocol"] = PROTOCOL.into();
    let frames = [header.to_string().into_bytes()].into_iter().chain(frame);
    Request::decode(frames.collect()).1.expect("it is sound")
}

fn read_all(mut stream: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).expect("it is in memory");
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fuzzers_starting_points_reach_the_games() {
        for game in ["duel", "arena"] {
            let contents = sound_contents(game);
            assert!(snapshot(&contents));
            assert!(!snapshot(&contents[..contents.len() - 1]));
        }
    }
}
