//! Reading a request from its frames.

use ndarray::{ArrayView1, ArrayView2};
use serde::Deserialize;
use serde_json::{Map, Value};
use sidestep_core::config::{Config, Settings};
use sidestep_core::{Action, ActionSpace, Actions, Aim};

use super::refusal::RefusalKind;
use super::{Array, PROTOCOL, Refusal, parts};

/// The most frames in a request: its header and its arrays.
pub(crate) const MOST_FRAMES: usize = 8;
/// Room for the text of the largest map, and yet quick to parse on the socket's thread.
const LONGEST_HEADER: usize = 16 << 20;

sidestep_core::names! {
    /// What a request asks for.
    pub(crate) enum Op {
        Hello = "hello",
        Make = "make",
        League = "league",
        Reset = "reset",
        Step = "step",
        Configure = "configure",
        Snapshot = "snapshot",
        Restore = "restore",
        Render = "render",
        Result = "result",
        Close = "close",
        Share = "share",
    }
}

/// A well-formed request of this protocol.
#[derive(Debug)]
pub(crate) struct Request {
    pub op: Op,
    pub session: Option<String>,
    /// Whether its arrays came in [`parts`], as those of its reply will go.
    pub in_parts: bool,
    /// The rest of the header.
    keys: Settings,
    arrays: Vec<Array>,
}

impl Request {
    /// The request in `frames`, with the id to answer under, which even a bad request may have.
    pub fn decode(frames: Vec<Vec<u8>>) -> (Value, Result<Self, Refusal>) {
        let mut frames = frames.into_iter();
        match header(&frames.next().unwrap_or_default()) {
            Ok(mut header) => (header.remove("id").unwrap_or_default(), Self::new(header, frames.collect())),
            Err(refusal) => (Value::Null, Err(refusal)),
        }
    }

    fn new(mut header: Map<String, Value>, frames: Vec<Vec<u8>>) -> Result<Self, Refusal> {
        let protocol = header.remove("protocol").unwrap_or_default();
        if protocol.as_f64() != Some(PROTOCOL.into()) {
            let version = env!("CARGO_PKG_VERSION");
            return Err(Refusal::new(
                RefusalKind::Protocol,
                format!(
                    "the client speaks protocol {protocol} and the server, Sidestep {version}, protocol \
                     {PROTOCOL}; install the same release on both"
                ),
            ));
        }
        let op: Option<Op> = take(&mut header, "op")?;
        let op = op
            .ok_or_else(|| Refusal::invalid(format!("`op` is missing; allowed: {}", Op::NAMES.join(", "))))?;
        let session = take(&mut header, "session")?;
        let in_parts = take(&mut header, "in_parts")?.unwrap_or_default();
        let frames = if in_parts { parts::join(&frames) } else { frames };
        let mut arrays: Vec<Array> = take(&mut header, "arrays")?.unwrap_or_default();
        if arrays.len() != frames.len() {
            let (listed, sent) = (arrays.len(), frames.len());
            return Err(Refusal::invalid(format!(
                "`arrays` lists {listed}, but {sent} frames follow the header"
            )));
        }
        arrays.iter_mut().zip(frames).try_for_each(|(array, frame)| array.attach(frame))?;
        Ok(Self { op, session, in_parts, keys: header.try_into()?, arrays })
    }

    /// The header's own keys, once it is sure that no arrays came but those `allowed`.
    pub fn keys<K: Config>(&self, allowed: &[&str]) -> Result<K, Refusal> {
        for (index, array) in self.arrays.iter().enumerate() {
            let name = &array.name;
            if !allowed.contains(&name.as_str())
                || self.arrays[..index].iter().any(|other| other.name == *name)
            {
                let op = self.op;
                return Err(Refusal::invalid(format!(
                    "`{op}` cannot take `{name}`; allowed, once each: {allowed:?}"
                )));
            }
        }
        Ok(K::from_settings(&self.keys)?)
    }

    /// Whether the header has this key.
    pub fn has(&self, key: &str) -> bool {
        self.keys.get(key).is_some()
    }

    /// The array of this name, if it came.
    pub fn array(&self, name: &str) -> Option<&Array> {
        self.arrays.iter().find(|array| array.name == name)
    }

    /// The array of this name, which must have come.
    pub fn required(&self, name: &str) -> Result<&Array, Refusal> {
        self.array(name).ok_or_else(|| Refusal::invalid(format!("`{}` needs the array `{name}`", self.op)))
    }

    /// Calls `step` with the actions of a step of `envs` environments.
    pub fn with_actions<T>(
        &self,
        space: ActionSpace,
        envs: usize,
        step: impl FnOnce(Actions<'_>) -> T,
    ) -> Result<T, Refusal> {
        self.keys::<()>(&["actions"])?;
        self.read_actions(space, envs, step)
    }

    /// The same, whatever else the request holds.
    pub fn read_actions<T>(
        &self,
        space: ActionSpace,
        envs: usize,
        step: impl FnOnce(Actions<'_>) -> T,
    ) -> Result<T, Refusal> {
        let actions = self.required("actions")?;
        Ok(match space {
            ActionSpace::Discrete(_) => step(Actions::Discrete(ArrayView1::from(&actions.read(&[envs])?))),
            ActionSpace::Continuous => {
                let axes = actions.read(&[envs, Action::AXES])?;
                step(Actions::Continuous(ArrayView2::from(axes.as_chunks::<{ Action::AXES }>().0)))
            }
        })
    }

    /// The `aims` of `envs` environments. Each is an offset and a power, and NaN stands for the config's power.
    pub fn read_aims(&self, envs: usize) -> Result<Vec<Aim>, Refusal> {
        let numbers: Vec<f64> = self.required("aims")?.read(&[envs, 2])?;
        let aim = |(row, &[offset, power]): (usize, &[f64; 2])| {
            if !offset.is_finite() {
                return Err(Refusal::invalid(format!(
                    "the aim of row {row} is {offset}; allowed: a finite number"
                )));
            }
            Ok(Aim { offset, power: (!power.is_nan()).then_some(power) })
        };
        numbers.as_chunks::<2>().0.iter().enumerate().map(aim).collect()
    }
}

fn header(frame: &[u8]) -> Result<Map<String, Value>, Refusal> {
    if frame.len() > LONGEST_HEADER {
        return Err(Refusal::limit(format!(
            "the header has {} bytes; allowed: {LONGEST_HEADER}",
            frame.len()
        )));
    }
    serde_json::from_slice(frame)
        .map_err(|error| Refusal::invalid(format!("the first frame must be a JSON object: {error}")))
}

fn take<T: for<'a> Deserialize<'a>>(
    header: &mut Map<String, Value>,
    key: &str,
) -> Result<Option<T>, Refusal> {
    serde_json::from_value(header.remove(key).unwrap_or_default())
        .map_err(|error| Refusal::invalid(format!("in `{key}`: {error}")))
}
