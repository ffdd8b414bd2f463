//! Reports as TensorBoard reads them: `Event` messages, each in a TFRecord frame.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use prost::Message;

use crate::Report;

/// The file of a run's first sitting.
pub(crate) const FIRST_FILE: &str = "events.out.tfevents.sidestep";
/// A `SessionLog`'s `START`.
const START: i32 = 1;

/// The fields that we use of TensorFlow's `event.proto` and `summary.proto`.
#[derive(Message)]
struct Event {
    #[prost(double, tag = "1")]
    wall_time: f64,
    #[prost(uint64, tag = "2")]
    step: u64,
    #[prost(string, optional, tag = "3")]
    file_version: Option<String>,
    #[prost(message, optional, tag = "5")]
    summary: Option<Summary>,
    #[prost(message, optional, tag = "7")]
    session_log: Option<SessionLog>,
}

#[derive(Message)]
struct SessionLog {
    #[prost(int32, tag = "1")]
    status: i32,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = "1")]
    values: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = "1")]
    tag: String,
    #[prost(float, optional, tag = "2")]
    simple_value: Option<f32>,
}

/// The clock, as events give it.
pub(crate) fn now() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}

/// The file that follows those in `folder`. A running TensorBoard reads them in the order of their
/// names, and never goes back over what it has read, so no file may be written anew.
pub(crate) fn next_file(folder: &Path) -> PathBuf {
    let later = (2..).map(|sitting| format!("{FIRST_FILE}.{sitting:06}"));
    let mut paths = std::iter::once(FIRST_FILE.into()).chain(later).map(|name| folder.join(name));
    paths.find(|path| !path.exists()).expect("there is no end to them")
}

/// The records that a file begins with. They make a reader drop what it has from `step` on.
pub(crate) fn opening(step: u64) -> Vec<u8> {
    let wall_time = now();
    let version = Event { wall_time, file_version: Some("brain.Event:2".into()), ..Event::default() };
    let start =
        Event { wall_time, step, session_log: Some(SessionLog { status: START }), ..Event::default() };
    [frame(&version), frame(&start)].concat()
}

/// The record of one report, in a run that began at `start`.
pub(crate) fn record(report: &Report, start: f64) -> Vec<u8> {
    let scalar = |(name, value): &(String, Option<f64>)| {
        value.map(|value| Scalar { tag: name.clone(), simple_value: Some(value as f32) })
    };
    let summary = Some(Summary { values: report.figures.iter().filter_map(scalar).collect() });
    frame(&Event { wall_time: start + report.seconds, step: report.steps, summary, ..Event::default() })
}

fn frame(event: &Event) -> Vec<u8> {
    let check = |bytes| crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes();
    let message = event.encode_to_vec();
    let length = (message.len() as u64).to_le_bytes();
    [&length[..], &check(&length), &message, &check(&message)].concat()
}
