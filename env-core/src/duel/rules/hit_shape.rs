//! Which bullets of a wave would hit a robot: the exact span of angles that its shape covers.

use serde::{Deserialize, Serialize};

use super::{HALF_WIDTH, Rules};
use crate::geometry::Point;
use crate::trig;

/// A range of angles, as clockwise offsets from some axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// The counter-clockwise end.
    pub low: f64,
    /// The clockwise end.
    pub high: f64,
}

impl Span {
    /// All that lies within `half_width` of `middle`.
    #[inline]
    pub fn around(middle: f64, half_width: f64) -> Self {
        Self { low: middle - half_width, high: middle + half_width }
    }

    /// The least span that holds both.
    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Its size.
    #[inline]
    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// Its middle.
    #[inline]
    pub fn middle(self) -> f64 {
        0.5 * (self.low + self.high)
    }

    /// Whether `angle` lies in it, ends included.
    #[inline]
    pub fn contains(self, angle: f64) -> bool {
        self.low <= angle && angle <= self.high
    }
}

impl Rules {
    /// The farthest that any part of a robot lies from its centre.
    #[inline]
    pub fn reach(self) -> f64 {
        match self {
            Self::Classic => HALF_WIDTH * std::f64::consts::SQRT_2,
            Self::TankRoyale => HALF_WIDTH,
        }
    }

    /// Half the angle that a robot fills, as seen from far along `way`.
    #[inline]
    pub(crate) fn half_angle(self, way: Point) -> f64 {
        let squared = way.dot(way).max(1.0);
        match self {
            Self::Classic => HALF_WIDTH * (way.x.abs() + way.y.abs()) / squared,
            Self::TankRoyale => HALF_WIDTH / squared.sqrt(),
        }
    }

    /// The headings, as offsets from the unit vector `axis`, on which a bullet that flies from
    /// radius `near` to radius `far` touches a robot whose centre is at `centre`. The bullet's
    /// origin is (0, 0).
    #[inline]
    pub fn hit_span(self, centre: Point, axis: Point, near: f64, far: f64) -> Option<Span> {
        let distance = centre.length();
        if far < distance - self.reach() || near > distance + self.reach() {
            return None;
        }
        if distance <= self.reach() {
            return Some(Span::around(axis.angle_to(centre), std::f64::consts::PI));
        }
        match self {
            Self::Classic => box_span(centre, axis, near, far),
            Self::TankRoyale => {
                // The disc is widest where the tangents touch it, or as near to there as the ring gets.
                let tangent_squared = distance * distance - HALF_WIDTH * HALF_WIDTH;
                let radius = tangent_squared.sqrt().min(far).max(near);
                let cosine = ((radius * radius + tangent_squared) / (2.0 * radius * distance)).min(1.0);
                Some(Span::around(axis.angle_to(centre), trig::atan2((1.0 - cosine * cosine).sqrt(), cosine)))
            }
        }
    }
}

/// The extremes lie at corners inside the ring, or where its two circles cut the box's sides.
fn box_span(centre: Point, axis: Point, near: f64, far: f64) -> Option<Span> {
    // Slopes against the centre sort like angles, so only the two extremes need an arctangent.
    let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
    let mut consider = |point: Point, counts: bool| {
        let slope = centre.cross(point) / centre.dot(point);
        least = if counts && slope < least { slope } else { least };
        most = if counts && slope > most { slope } else { most };
    };
    for side in [-HALF_WIDTH, HALF_WIDTH] {
        let (x, y) = (centre.x + side, centre.y + side);
        for corner in [Point::new(x, y), Point::new(x, centre.y - side)] {
            let squared = corner.dot(corner);
            consider(corner, (near * near <= squared) & (squared <= far * far));
        }
        for radius in [near, far] {
            // A side that straddles an axis can be cut twice.
            let (up, across) = ((radius * radius - x * x).sqrt(), (radius * radius - y * y).sqrt());
            let (up, across) = (up.copysign(centre.y), across.copysign(centre.x));
            consider(Point::new(x, up), (up - centre.y).abs() <= HALF_WIDTH);
            consider(Point::new(across, y), (across - centre.x).abs() <= HALF_WIDTH);
            if (up + centre.y).abs() <= HALF_WIDTH {
                consider(Point::new(x, -up), true);
            }
            if (across + centre.x).abs() <= HALF_WIDTH {
                consider(Point::new(-across, y), true);
            }
        }
    }
    (least <= most).then(|| {
        let middle = axis.angle_to(centre);
        Span { low: middle + trig::atan2(least, 1.0), high: middle + trig::atan2(most, 1.0) }
    })
}
