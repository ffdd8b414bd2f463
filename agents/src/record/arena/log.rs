//! A recording as its file has it: each frame with what happened in its turn, and long paths cut short.

use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sidestep_core::Game;
use sidestep_core::arena::{Arena, Cell, Map, Move, WeaponName};
use sidestep_core::geometry::Point;

use super::{FORMAT, Frame, Header, Round, RoundError};
use crate::record::About;

/// A whole recording, line for line.
#[derive(Clone, Debug, PartialEq)]
pub struct Log {
    /// Its first line.
    pub header: Header,
    /// The others.
    pub entries: Vec<Entry>,
}

/// The line of one turn. A recording of the first release has only the frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The arena at the end of the turn. A path of [`Plan::AHEAD`] cells goes on in its hunter's last plan.
    #[serde(flatten)]
    pub frame: Frame,
    /// The move that the dodger makes next.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<Move>,
    /// The body that fired each of the frame's missiles.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub owners: Vec<usize>,
    /// The missiles that burst in the turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bursts: Vec<Burst>,
    /// The long paths that were planned in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plans: Vec<Plan>,
}

/// The end of a missile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Burst {
    /// What it was fired from.
    pub weapon: WeaponName,
    /// The body that fired it.
    pub owner: usize,
    /// The body that it was fired at.
    pub target: usize,
    /// The whole turns that it had flown. At 0, no frame ever shows it in flight.
    pub age: u32,
    /// Where it was as the turn began.
    pub from: Point,
    /// Where it burst.
    pub position: Point,
    /// How far the burst reached.
    pub splash_radius: f64,
    /// Each body that it hurt, and the damage.
    pub harm: Vec<(usize, f64)>,
}

/// A hunter's long path, which is written once and not in every frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    body: usize,
    start: Cell,
    /// A digit for each further cell: the number of the [`Move`] that leads to it.
    moves: String,
}

impl Plan {
    /// The most cells of a path that a frame holds.
    pub const AHEAD: usize = 32;

    /// The plan of `body` to walk `path`, whose cells are each beside the last.
    pub(super) fn new(body: usize, path: &[Cell]) -> Self {
        let digit = |pair: &[Cell]| {
            let number = Move::ALL.iter().position(|&step| pair[0].beside(step) == pair[1]);
            char::from(b'0' + number.unwrap_or_default() as u8)
        };
        Self { body, start: path[0], moves: path.windows(2).map(digit).collect() }
    }

    fn cells(&self) -> Vec<Cell> {
        let mut cells = vec![self.start];
        for digit in self.moves.bytes() {
            cells.push(cells[cells.len() - 1].beside(Move::ALL[usize::from(digit - b'0')]));
        }
        cells
    }

    fn is_sound(&self, bodies: usize) -> bool {
        let on_a_map = |index: i32| (0..Map::MAX_SIDE as i32).contains(&index);
        self.body < bodies
            && on_a_map(self.start.0)
            && on_a_map(self.start.1)
            && self.moves.len() < Map::MAX_SIDE * Map::MAX_SIDE
            && self.moves.bytes().all(|digit| matches!(digit, b'0'..=b'8'))
    }
}

impl Burst {
    fn is_sound(&self, bodies: usize) -> bool {
        self.owner < bodies && self.target < bodies && self.harm.iter().all(|&(body, _)| body < bodies)
    }
}

impl FromStr for Log {
    type Err = RoundError;

    /// Blank lines and a byte-order mark are ignored.
    fn from_str(text: &str) -> Result<Self, RoundError> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        let mut lines = lines.filter(|(_, line)| !line.trim().is_empty());
        let first = lines.next().ok_or(RoundError::Foreign)?;
        let keys: Value = parse(first).map_err(|_| RoundError::Foreign)?;
        if keys["game"] != Arena::NAME || keys.get(About::KEY).is_none() {
            return Err(RoundError::Foreign);
        }
        if keys["format"] != FORMAT {
            return Err(RoundError::Format(keys["format"].clone()));
        }
        let log = Self { header: parse(first)?, entries: lines.map(parse).collect::<Result<_, _>>()? };
        log.check()?;
        Ok(log)
    }
}

fn parse<T: DeserializeOwned>((line, text): (usize, &str)) -> Result<T, RoundError> {
    serde_json::from_str(text).map_err(|problem| RoundError::Line { line, problem })
}

impl Log {
    fn check(&self) -> Result<(), RoundError> {
        let Self { header, entries } = self;
        if entries.len().checked_sub(1) != Some(header.turns) {
            return Err(RoundError::Length { found: entries.len(), turns: header.turns });
        }
        if header.map.first().is_none_or(String::is_empty) || header.tile <= 0.0 || header.radius <= 0.0 {
            return Err(RoundError::Damaged("it has no map"));
        }
        let bodies = entries[0].frame.bodies.len().max(1);
        for Entry { frame, bursts, plans, .. } in entries {
            if frame.bodies.len() != bodies {
                return Err(RoundError::Damaged("a frame lacks a body"));
            }
            if !bursts.iter().all(|burst| burst.is_sound(bodies)) {
                return Err(RoundError::Damaged("a burst names a body that is not there"));
            }
            if !plans.iter().all(|plan| plan.is_sound(bodies)) {
                return Err(RoundError::Damaged("a plan is no hunter's path"));
            }
        }
        Ok(())
    }
}

/// Gives every frame its whole paths again.
impl From<Log> for Round {
    fn from(Log { header, entries }: Log) -> Self {
        let mut planned: Vec<Vec<Cell>> = Vec::new();
        let mut frames = Vec::with_capacity(entries.len());
        for Entry { mut frame, plans, .. } in entries {
            planned.resize(frame.bodies.len(), Vec::new());
            for plan in plans {
                if let Some(cells) = planned.get_mut(plan.body) {
                    *cells = plan.cells();
                }
            }
            for (body, cells) in frame.bodies.iter_mut().zip(&planned) {
                if body.path.len() == Plan::AHEAD
                    && let Some(walked) = cells.iter().position(|&cell| cell == body.path[0])
                {
                    body.path = cells[walked..].to_vec();
                }
            }
            frames.push(frame);
        }
        Self { header, frames }
    }
}
