//! Which bullets of a wave would hit a robot: the exact span of angles that its shape covers.

use serde::{Deserialize, Serialize};

use super::{HALF_WIDTH, Rules};
use crate::geometry::Point;
use crate::lanes::{Mask, Real};
use crate::trig;

/// A range of angles, as clockwise offsets from some axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span<R: Real = f64> {
    /// The counter-clockwise end.
    pub low: R,
    /// The clockwise end.
    pub high: R,
}

crate::numbers!(Span { low, high });

impl<R: Real> Span<R> {
    /// No angle at all, for the lanes in which an `Option` would be `None`. To join it changes nothing.
    #[inline(always)]
    pub fn empty() -> Self {
        Self { low: f64::INFINITY.into(), high: f64::NEG_INFINITY.into() }
    }

    /// Where it is not [empty](Self::empty).
    #[inline(always)]
    pub fn exists(self) -> R::Mask {
        self.low.le(self.high)
    }

    /// All that lies within `half_width` of `middle`.
    #[inline(always)]
    pub fn around(middle: R, half_width: R) -> Self {
        Self { low: middle - half_width, high: middle + half_width }
    }

    /// The least span that holds both.
    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.at_most(other.low), high: self.high.at_least(other.high) }
    }

    /// Its size.
    #[inline(always)]
    pub fn width(self) -> R {
        self.high - self.low
    }

    /// Its middle.
    #[inline(always)]
    pub fn middle(self) -> R {
        (self.low + self.high) * 0.5
    }
}

impl Span {
    /// Itself, unless it is [empty](Self::empty).
    #[inline(always)]
    pub fn nonempty(self) -> Option<Self> {
        self.exists().then_some(self)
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
    #[inline(always)]
    pub(crate) fn half_angle<R: Real>(self, way: Point<R>) -> R {
        let squared = way.dot(way).at_least(1.0);
        match self {
            Self::Classic => (way.x.abs() + way.y.abs()) * HALF_WIDTH / squared,
            Self::TankRoyale => R::from(HALF_WIDTH) / squared.sqrt(),
        }
    }

    /// The headings, as offsets from the unit vector `axis`, on which a bullet that flies from
    /// radius `near` to radius `far` touches a robot whose centre is at `centre`. The bullet's
    /// origin is (0, 0).
    #[inline]
    pub fn hit_span(self, centre: Point, axis: Point, near: f64, far: f64) -> Option<Span> {
        self.hit_spans(true, centre, axis, near, far).nonempty()
    }

    /// The same in the lanes `on`. It is empty in the others, and wherever no such bullet touches the robot.
    #[inline(always)]
    pub fn hit_spans<R: Real>(
        self,
        on: R::Mask,
        centre: Point<R>,
        axis: Point<R>,
        near: R,
        far: R,
    ) -> Span<R> {
        let distance = centre.length();
        let in_reach = on & far.ge(distance - self.reach()) & near.le(distance + self.reach());
        let mut span = Span::empty();
        if !in_reach.any() {
            return span;
        }
        let middle = axis.angle_to(centre);
        let sides = match self {
            Self::Classic => box_span(centre, near, far),
            Self::TankRoyale => disc_span(distance, near, far),
        };
        span.set_where(in_reach, Span { low: middle + sides.low, high: middle + sides.high });
        let is_point_blank = distance.le(self.reach());
        span.set_where(in_reach & is_point_blank, Span::around(middle, std::f64::consts::PI.into()));
        span
    }
}

/// As offsets from the centre. The disc is widest where the tangents touch it, or as near to there as the ring gets.
#[inline(always)]
fn disc_span<R: Real>(distance: R, near: R, far: R) -> Span<R> {
    let tangent_squared = distance * distance - HALF_WIDTH * HALF_WIDTH;
    let radius = tangent_squared.sqrt().at_most(far).at_least(near);
    let cosine = ((radius * radius + tangent_squared) / (radius * 2.0 * distance)).at_most(1.0);
    let half_width = trig::atan2((R::from(1.0) - cosine * cosine).sqrt(), cosine);
    Span { low: -half_width, high: half_width }
}

/// As offsets from the centre. The extremes lie at corners inside the ring, or where its two circles cut the sides.
#[inline(always)]
fn box_span<R: Real>(centre: Point<R>, near: R, far: R) -> Span<R> {
    // Slopes against the centre sort like angles, so only the two extremes need an arctangent.
    let mut slopes = Span::empty();
    let (inner, outer) = (near * near, far * far);
    for side in [-HALF_WIDTH, HALF_WIDTH] {
        let (x, y) = (centre.x + side, centre.y + side);
        for corner in [Point::new(x, y), Point::new(x, centre.y - side)] {
            let squared = corner.dot(corner);
            widen(&mut slopes, centre, corner, inner.le(squared) & squared.le(outer));
        }
        for circle in [inner, outer] {
            let up = (circle - x * x).sqrt().copysign(centre.y);
            let across = (circle - y * y).sqrt().copysign(centre.x);
            widen(&mut slopes, centre, Point::new(x, up), (up - centre.y).abs().le(HALF_WIDTH));
            widen(&mut slopes, centre, Point::new(across, y), (across - centre.x).abs().le(HALF_WIDTH));
            // A side that straddles an axis can be cut twice.
            let again = [(up + centre.y).abs().le(HALF_WIDTH), (across + centre.x).abs().le(HALF_WIDTH)];
            if (again[0] | again[1]).any() {
                widen(&mut slopes, centre, Point::new(x, -up), again[0]);
                widen(&mut slopes, centre, Point::new(-across, y), again[1]);
            }
        }
    }
    let (mut span, one) = (Span::empty(), R::from(1.0));
    span.set_where(
        slopes.exists(),
        Span { low: trig::atan2(slopes.low, one), high: trig::atan2(slopes.high, one) },
    );
    span
}

/// Takes the slope of `point` against `centre` into `slopes`, where it `counts`.
#[inline(always)]
fn widen<R: Real>(slopes: &mut Span<R>, centre: Point<R>, point: Point<R>, counts: R::Mask) {
    // A NaN is never the lesser or the greater.
    let slope = R::select(counts, centre.cross(point) / centre.dot(point), f64::NAN);
    *slopes = Span { low: slope.at_most(slopes.low), high: slope.at_least(slopes.high) };
}
