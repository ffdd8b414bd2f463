//! A recorded round of the arena: a [`Header`], and a [`Frame`] for the start and for each turn.
//!
//! It holds what was seen and not how it came about, so it opens whatever becomes of the hunters.

mod log;
mod write;

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sidestep_core::arena::dodge::Belief;
use sidestep_core::arena::{Cell, Supply, WeaponName};
use sidestep_core::geometry::Point;

pub use log::{Burst, Entry, Log, Plan};

const FORMAT: u64 = 1;

/// A recording's frames, each with its whole paths. A [`Log`] is smaller, and has the bursts too.
#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    /// Its first line.
    pub header: Header,
    /// The others.
    pub frames: Vec<Frame>,
}

/// What does not change in a round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    format: u64,
    game: String,
    /// The rest of the line, such as who played.
    #[serde(flatten)]
    pub notes: Map<String, Value>,
    /// The rows of tiles from the top: `.` floor, `#` wall, `~` pit.
    pub map: Vec<String>,
    /// The side of a tile.
    pub tile: f64,
    /// The radius of a body.
    pub radius: f64,
    /// The health that everyone starts with.
    pub health: f64,
    /// The turns played. There is one frame more.
    pub turns: usize,
}

/// The arena at the end of one turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The turn. 0 is the start.
    pub turn: u32,
    /// The dodger, and then the hunters.
    pub bodies: Vec<Body>,
    /// What flies.
    pub missiles: Vec<Missile>,
    /// The power-ups that are there to be taken.
    pub power_ups: Vec<(Cell, Supply)>,
    /// The cell that the dodger is to reach.
    pub goal: Cell,
    /// The missiles fired at the dodger in this turn.
    pub shots: usize,
    /// The hits that it has taken so far.
    pub hits: u64,
    /// The goals that it has reached so far.
    pub goals: u64,
    /// The options that it weighed, while it is dodging.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub belief: Option<Belief>,
}

/// The dodger or a hunter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Where it is.
    pub position: Point,
    /// At 0 it is dead.
    pub health: f64,
    /// The cells that a hunter plans to walk.
    pub path: Vec<Cell>,
}

/// A missile in flight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Missile {
    /// What it was fired from.
    pub weapon: WeaponName,
    /// Where it is.
    pub position: Point,
    /// How far it flies in a turn.
    pub velocity: Point,
    /// Where it will burst, unless it meets a body first.
    pub burst: Point,
    /// How far that burst reaches.
    pub splash_radius: f64,
}

/// Why a text is no recording of the arena.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum RoundError {
    #[error("not a recording of the arena")]
    Foreign,
    #[error("the recording has format {0}; allowed: {FORMAT}. A newer format needs a newer Sidestep")]
    Format(Value),
    #[error("line {line} is damaged or cut off: {problem}")]
    Line { line: usize, problem: serde_json::Error },
    #[error("the recording is cut off or padded: it has {found} frames for {turns} turns")]
    Length { found: usize, turns: usize },
    #[error("the recording is damaged: {0}")]
    Damaged(&'static str),
}

impl FromStr for Round {
    type Err = RoundError;

    /// Blank lines and a byte-order mark are ignored.
    fn from_str(text: &str) -> Result<Self, RoundError> {
        text.parse::<Log>().map(Self::from)
    }
}
