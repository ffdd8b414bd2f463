//! A picture of a game in shapes, so that whoever draws it need not know the game.

use serde::{Deserialize, Serialize};

use crate::geometry::Point;

/// The pixels across a picture. Every frame has one size, whatever the field or the map, because a video's must.
pub const WIDTH: usize = 640;
/// The pixels down it.
pub const HEIGHT: usize = 480;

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

/// What to draw, back to front, on [`FLOOR`]. The origin is top left and y points down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// The width and height, in the game's own units.
    pub size: Point,
    /// The filled shapes.
    pub shapes: Vec<(Shape, Colour)>,
}

/// A filled shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
pub enum Shape {
    /// An upright rectangle.
    Rectangle {
        /// The corner nearest the origin.
        low: Point,
        /// The opposite corner.
        high: Point,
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
