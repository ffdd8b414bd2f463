//! All that a seed decides about its dodger, as a plain value. Times are in turns, and angles in radians.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::surf::SurfOptions;

use crate::dodgers::sparring::Reflection;

sidestep_core::names! {
    /// The broad kinds of generated dodger.
    pub enum DodgerKind {
        /// Drives around the field, along its walls.
        Walls = "walls",
        /// Turns one way all the time.
        Circles = "circles",
        /// Turns left and right by turns, and bounces off the walls.
        Weave = "weave",
        /// Goes back and forth in a fixed rhythm.
        Oscillator = "oscillator",
        /// Hides in a corner.
        Corners = "corners",
        /// Stands, and moves a little whenever it hears a shot.
        StopAndGo = "stop-and-go",
        /// Circles the enemy, and reverses at random.
        Orbit = "orbit",
        /// Drives from one random point to the next.
        Points = "points",
        /// Drives to the least risky of a few points nearby.
        MinimumRisk = "minimum-risk",
        /// Drives at the enemy.
        Rammer = "rammer",
        /// Copies the enemy's moves.
        Mirror = "mirror",
        /// Learns where the gun fires, and dodges its waves.
        Surfer = "surfer",
        /// Repeats a fixed list of moves.
        Routine = "routine",
    }
}

/// What the dodger of one seed is made of. It is stored as that seed.
///
/// ```
/// use sidestep_agents::dodgers::generated::DodgerRecipe;
///
/// let recipe = DodgerRecipe::of(7);
/// println!("{}: {}", recipe.kind(), recipe.description().join("\n"));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub struct DodgerRecipe {
    pub(super) seed: u64,
    pub(super) kind: DodgerKind,
    pub(super) style: Style,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Style {
    Gaits { first: Gait, change: Option<Box<Change>> },
    Surfing(Surfing),
}

/// A second gait, for when the first is hit too often.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Change {
    pub gait: Gait,
    /// The hits of a battle that it takes.
    pub hits: u32,
    /// Whether as many hits again bring the first gait back.
    pub alternates: bool,
}

/// A movement that follows no waves.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Gait {
    pub path: Path,
    pub top_speed: f64,
    /// Whether a hit makes it reverse, or give up the place that it was making for.
    pub flinches: bool,
}

/// Where a gait leads. `words.rs` says what each number means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Path {
    Walls { margin: f64, pivots: bool },
    Arcs { turn_rate: f64, swing: Option<Turns>, at_wall: AtWall },
    Oscillation { legs: [u32; 2], pause: u32, circling: Option<Circling> },
    Routine { moves: Moves, at_wall: AtWall },
    Corners { margin: f64, roam: f64, stay: Option<u32> },
    StopAndGo { circling: Circling, run: Turns, reversal: f64 },
    Orbit { circling: Circling, flights: Option<f64>, shot_reversal: f64, speed_turns: Option<f64> },
    Points { reach: f64, margin: f64, pause: Turns, pivots: bool },
    MinimumRisk { reach: f64, distance: f64, sideways: f64, hears_shots: bool },
    Ram { lead: f64 },
    Mirror(Reflection),
}

/// The most moves of a routine.
pub(super) const MOVES: usize = 8;

/// The moves of a routine. Those that a shorter one leaves over last no turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Moves(pub [Move; MOVES]);

impl Moves {
    /// The turns after which they repeat.
    pub fn period(&self) -> u32 {
        self.0.iter().map(|step| step.turns).sum()
    }

    /// The one that is due in `turn`.
    pub fn due(&self, turn: u32) -> Move {
        let (phase, mut end) = (turn % self.period(), 0);
        let due = self.0.into_iter().find(|step| {
            end += step.turns;
            phase < end
        });
        due.expect("a phase lies within the period")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Move {
    pub speed: f64,
    pub turn_rate: f64,
    pub turns: u32,
}

/// The least and the most turns that something lasts. Each time draws anew.
pub(super) type Turns = [u32; 2];

/// What a dodger that does not steer by the walls does about one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum AtWall {
    /// Reverses just before it.
    Reverse,
    /// Reverses once it has hit it.
    Rebound,
    /// Pushes on until it has turned free.
    Scrape,
}

/// A way to circle the enemy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Circling {
    pub distance: f64,
    /// The most that it leans in or out to keep that distance, as a slope against the circle.
    pub lean: f64,
    /// Whether it reverses before a wall, and does not bend along it.
    pub bounces: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Surfing {
    pub options: SurfOptions,
    /// Whether it searches as `goto-surfer` does, and not as `surfer`.
    pub goes_to: bool,
    /// How it counts bullets. Without bins, it has the danger model of `surfer`.
    pub bins: Option<Bins>,
}

/// A danger model that counts guess factors in bins, with a row of those for each segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bins {
    /// Into how many slices it cuts its lateral speed, its distance and its acceleration.
    pub slices: [usize; 3],
    /// How far a count spreads to each side, in bins.
    pub width: f32,
    /// The share of a row that is left after each new count in it.
    pub keep: f32,
    /// What its own place on a wave counts for, where a bullet counts 1.
    pub flattener: f32,
}

impl DodgerRecipe {
    /// Its seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Its kind.
    pub fn kind(&self) -> DodgerKind {
        self.kind
    }
}

impl Change {
    /// Its gait, if that is the one to drive by after so many `hits`.
    pub fn gait_after(&self, hits: u32) -> Option<&Gait> {
        let changes = hits / self.hits;
        let has_changed = if self.alternates { changes % 2 == 1 } else { changes > 0 };
        has_changed.then_some(&self.gait)
    }
}

impl From<DodgerRecipe> for u64 {
    fn from(recipe: DodgerRecipe) -> Self {
        recipe.seed
    }
}

impl From<u64> for DodgerRecipe {
    fn from(seed: u64) -> Self {
        Self::of(seed)
    }
}
