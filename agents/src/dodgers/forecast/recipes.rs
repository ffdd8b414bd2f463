//! The experts that remember: what each learns from, and which moments it takes to be alike.

/// What a memory holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// Where bullets were found.
    Bullets,
    /// Where the dodger was as real waves broke.
    Visits,
    /// Where it would have been on a wave from any turn.
    Turns,
}

/// What makes two moments alike.
#[derive(Clone, Copy)]
pub enum Likeness {
    /// The traits of a `Situation`, with these weights.
    Situation([u8; 10]),
    /// The lateral speeds that led up to them.
    Pattern,
}

/// One nearest-neighbour model. The shipped gate was trained on these, so a change needs a new one.
pub struct Recipe {
    pub source: Source,
    pub likeness: Likeness,
    pub capacity: usize,
    pub neighbours: usize,
    /// The difference, and the age, at which a neighbour counts for half.
    pub near: f32,
    pub recent: f32,
    /// How far a neighbour's height spreads, in guess factors.
    pub spread: f32,
}

const ANY: Likeness = Likeness::Situation([0; 10]);
const SPEED: Likeness = Likeness::Situation([0, 0, 60, 100, 0, 0, 0, 0, 0, 160]);
const LATERAL: Likeness = Likeness::Situation([160, 0, 0, 100, 0, 0, 0, 0, 0, 0]);
const MOTION: Likeness = Likeness::Situation([140, 80, 120, 60, 60, 0, 0, 0, 100, 0]);
const WALLS: Likeness = Likeness::Situation([80, 0, 0, 60, 160, 100, 0, 0, 0, 0]);
const TIMES: Likeness = Likeness::Situation([100, 0, 80, 40, 40, 0, 140, 140, 60, 0]);
const ALL: Likeness = Likeness::Situation([110, 60, 60, 130, 120, 60, 60, 50, 80, 30]);
const PATTERN: Likeness = Likeness::Pattern;

const AGELESS: f32 = 1e9;

#[rustfmt::skip]
pub const RECIPES: [Recipe; 16] = [
    Recipe { source: Source::Bullets, likeness: ANY,     capacity: 16,   neighbours: 16,  near: 1.0,  recent: 1.5,     spread: 0.12 },
    Recipe { source: Source::Bullets, likeness: SPEED,   capacity: 256,  neighbours: 6,   near: 4.0,  recent: 6.0,     spread: 0.08 },
    Recipe { source: Source::Bullets, likeness: ALL,     capacity: 256,  neighbours: 6,   near: 10.0, recent: 30.0,    spread: 0.12 },
    Recipe { source: Source::Bullets, likeness: LATERAL, capacity: 256,  neighbours: 20,  near: 20.0, recent: AGELESS, spread: 0.15 },
    Recipe { source: Source::Visits,  likeness: ANY,     capacity: 12,   neighbours: 12,  near: 1.0,  recent: 1.5,     spread: 0.12 },
    Recipe { source: Source::Visits,  likeness: ALL,     capacity: 2048, neighbours: 32,  near: 30.0, recent: AGELESS, spread: 0.12 },
    Recipe { source: Source::Visits,  likeness: ALL,     capacity: 128,  neighbours: 12,  near: 40.0, recent: 30.0,    spread: 0.12 },
    Recipe { source: Source::Visits,  likeness: LATERAL, capacity: 256,  neighbours: 32,  near: 30.0, recent: 20.0,    spread: 0.12 },
    Recipe { source: Source::Visits,  likeness: WALLS,   capacity: 1024, neighbours: 48,  near: 60.0, recent: AGELESS, spread: 0.15 },
    Recipe { source: Source::Visits,  likeness: MOTION,  capacity: 512,  neighbours: 8,   near: 20.0, recent: 200.0,   spread: 0.12 },
    Recipe { source: Source::Turns,   likeness: ALL,     capacity: 8192, neighbours: 64,  near: 30.0, recent: AGELESS, spread: 0.12 },
    Recipe { source: Source::Turns,   likeness: SPEED,   capacity: 8192, neighbours: 128, near: 30.0, recent: AGELESS, spread: 0.12 },
    Recipe { source: Source::Turns,   likeness: MOTION,  capacity: 2048, neighbours: 32,  near: 30.0, recent: AGELESS, spread: 0.12 },
    Recipe { source: Source::Turns,   likeness: TIMES,   capacity: 4096, neighbours: 32,  near: 30.0, recent: AGELESS, spread: 0.12 },
    Recipe { source: Source::Turns,   likeness: LATERAL, capacity: 512,  neighbours: 64,  near: 40.0, recent: 150.0,   spread: 0.12 },
    Recipe { source: Source::Turns,   likeness: PATTERN, capacity: 8192, neighbours: 8,   near: 10.0, recent: AGELESS, spread: 0.12 },
];
