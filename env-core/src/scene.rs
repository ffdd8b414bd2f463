//! A picture of a game in shapes, so that whoever draws it need not know the game.

use serde::{Deserialize, Serialize};

use crate::geometry::Point;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// The ground.
pub const FLOOR: Colour = [22, 26, 34];
/// The dodger and what belongs to it.
pub const DODGER: Colour = [86, 180, 233];
/// Shooters and hunters.
pub const SHOOTER: Colour = [230, 159, 0];
/// Whatever flies at the dodger.
pub(crate) const BULLET: Colour = [255, 244, 214];

/// The size of a picture, in pixels. It never depends on the field or the map, because a video's frames have one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Canvas {
    /// Down.
    pub height: usize,
    /// Across.
    pub width: usize,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { height: 480, width: 640 }
    }
}

impl Canvas {
    /// The game's units that one pixel covers, where a scene of this `size` is as large as fits.
    pub fn pixel(self, size: Point) -> f64 {
        (size.x / self.width as f64).max(size.y / self.height as f64)
    }

    /// The side of the square dots that a scoreboard is made of.
    pub fn dot(self) -> usize {
        (self.height.min(self.width) / 160).max(1)
    }

    /// The part that a scoreboard, which is ten dots high, leaves for the shapes.
    pub fn below_scoreboard(self) -> Self {
        Self { height: self.height.saturating_sub(10 * self.dot()), ..self }
    }
}

/// What to draw, back to front, on [`FLOOR`]. The origin is top left and y points down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// The width and height, in the game's own units.
    pub size: Point,
    /// The filled shapes.
    pub shapes: Vec<(Shape, Colour)>,
    /// What stands above them, in a player's view.
    pub scoreboard: Option<Scoreboard>,
}

/// How a round stands. Each pair has the player's side first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scoreboard {
    /// The energy or health, where it is known.
    pub gauges: [Option<Gauge>; 2],
    /// The score.
    pub score: [u64; 2],
}

/// An amount of energy or health.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gauge {
    /// What is left.
    pub level: f64,
    /// What a round starts with.
    pub full: f64,
}

/// A filled shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
pub enum Shape {
    /// An upright rectangle that stays where it is, and so may be snapped to pixels.
    Rectangle {
        /// The corner nearest the origin.
        low: Point,
        /// The opposite corner.
        high: Point,
    },
    /// An upright square that moves, and so shows its place to a fraction of a pixel.
    Square {
        /// Its middle.
        centre: Point,
        /// Half its side.
        radius: f64,
    },
    /// All that lies within `radius` of a segment: a line, or a disc if its ends are one.
    Stroke {
        /// One end.
        from: Point,
        /// The other.
        to: Point,
        /// Half the width.
        radius: f64,
    },
}

impl Shape {
    /// A disc.
    pub fn disc(centre: Point, radius: f64) -> Self {
        Self::Stroke { from: centre, to: centre, radius }
    }
}
