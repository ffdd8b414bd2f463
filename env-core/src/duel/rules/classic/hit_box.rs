//! The upright square that bullets, radar and the enemy meet.

use serde::{Deserialize, Serialize};

use crate::duel::rules::HALF_WIDTH;
use crate::geometry::Point;

const SIDE: f64 = 2.0 * HALF_WIDTH;

/// The engine keeps the low corner in single precision, and does not always refresh it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct HitBox([f32; 2]);

impl HitBox {
    #[inline]
    pub fn around(centre: Point) -> Self {
        Self([(centre.x - HALF_WIDTH) as f32, (centre.y - HALF_WIDTH) as f32])
    }

    #[inline]
    pub fn corners(self) -> (Point, Point) {
        let low = Point::new(self.0[0].into(), self.0[1].into());
        (low, low + Point::new(SIDE, SIDE))
    }

    /// The low edges count and the high edges do not.
    pub fn contains(self, point: Point) -> bool {
        let (low, high) = self.corners();
        (low.x..high.x).contains(&point.x) && (low.y..high.y).contains(&point.y)
    }

    /// Touching is not enough.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        let gap = other.corners().0 - self.corners().0;
        (gap.x.abs() < SIDE) & (gap.y.abs() < SIDE)
    }

    /// Whether the segment touches the box: no axis of either may separate them.
    #[inline]
    pub fn touches(self, from: Point, to: Point) -> bool {
        let (low, high) = self.corners();
        let spans =
            |a: f64, b: f64, low: f64, high: f64| ((a >= low) | (b >= low)) & ((a <= high) | (b <= high));
        let way = to - from;
        spans(from.x, to.x, low.x, high.x) & spans(from.y, to.y, low.y, high.y)
            && way.cross((low + high) * 0.5 - from).abs() <= HALF_WIDTH * (way.x.abs() + way.y.abs())
    }
}
