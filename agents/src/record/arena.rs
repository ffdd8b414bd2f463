//! A recorded round of the arena: a [`Header`], and a [`Frame`] for the start and for each turn.
//!
//! It holds what was seen and not how it came about, so it opens whatever becomes of the hunters.

use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sidestep_core::Game;
use sidestep_core::arena::dodge::Belief;
use sidestep_core::arena::planner::Grid;
use sidestep_core::arena::{Arena, Cell, DODGER, RADIUS, Supply, TILE, Tile, Weapon};
use sidestep_core::geometry::Point;

use super::{About, Record, Take};

const FORMAT: u64 = 1;

/// A whole recording.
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
    /// The missiles fired at the dodger in this turn that are still flying.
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
    /// What it is.
    pub weapon: Weapon,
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
#[non_exhaustive]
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

impl Record for Arena {
    fn write(take: &Take<Self>, notes: Map<String, Value>) -> String {
        let mut text = line(&Header::new(take, notes));
        take.replay(|turn, arena, belief| text += &line(&Frame::new(turn, arena, belief)));
        text
    }
}

fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a recording is plain values") + "\n"
}

impl Header {
    fn new(take: &Take<Arena>, notes: Map<String, Value>) -> Self {
        let world = take.start.world();
        let (width, height) = world.map.size();
        let letter = |x, y| match world.map.tile(Cell(x, y)) {
            Tile::Floor => '.',
            Tile::Wall => '#',
            Tile::Pit => '~',
        };
        Self {
            format: FORMAT,
            game: Arena::NAME.into(),
            notes,
            map: (0..height as i32).map(|y| (0..width as i32).map(|x| letter(x, y)).collect()).collect(),
            tile: TILE,
            radius: RADIUS,
            health: world.full_health,
            turns: take.turns.len(),
        }
    }
}

impl Frame {
    fn new(turn: u32, arena: &Arena, belief: Option<Belief>) -> Self {
        let (world, tally) = (arena.world(), arena.tally());
        let paths =
            [Vec::new()].into_iter().chain(arena.hunters().iter().map(|hunter| hunter.path().collect()));
        let bodies = world.bodies.iter().zip(paths);
        let missiles = world.missiles.iter().map(|missile| Missile {
            weapon: missile.weapon,
            position: missile.flight.position,
            velocity: missile.flight.velocity,
            burst: missile.flight.position + missile.flight.velocity * missile.flight.lifetime,
            splash_radius: missile.flight.splash_radius,
        });
        Self {
            turn,
            bodies: bodies
                .map(|(body, path)| Body { position: body.position, health: body.health, path })
                .collect(),
            missiles: missiles.collect(),
            power_ups: world
                .power_ups
                .iter()
                .filter(|it| it.wait == 0)
                .map(|it| (it.cell, it.supply))
                .collect(),
            goal: world.goal,
            shots: world
                .missiles
                .iter()
                .filter(|missile| missile.target == DODGER && missile.age == 1)
                .count(),
            hits: tally.hits,
            goals: tally.goals,
            belief,
        }
    }
}

impl FromStr for Round {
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
        let (header, frames): (Header, Vec<Frame>) =
            (parse(first)?, lines.map(parse).collect::<Result<_, _>>()?);
        if frames.len().checked_sub(1) != Some(header.turns) {
            Err(RoundError::Length { found: frames.len(), turns: header.turns })
        } else if header.map.first().is_none_or(String::is_empty)
            || header.tile <= 0.0
            || header.radius <= 0.0
        {
            Err(RoundError::Damaged("it has no map"))
        } else if frames.iter().any(|frame| frame.bodies.len() != frames[0].bodies.len().max(1)) {
            Err(RoundError::Damaged("a frame lacks a body"))
        } else {
            Ok(Self { header, frames })
        }
    }
}

fn parse<T: DeserializeOwned>((line, text): (usize, &str)) -> Result<T, RoundError> {
    serde_json::from_str(text).map_err(|problem| RoundError::Line { line, problem })
}
