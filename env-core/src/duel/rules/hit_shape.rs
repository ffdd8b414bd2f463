//! Which bullets of a wave would hit a robot: the exact span of angles that its shape covers.

use serde::{Deserialize, Serialize};

use super::{HALF_WIDTH, Rules};
use crate::geometry::Point;
use crate::lanes::{Mask, Pair, Real};
use crate::trig;

/// A range of angles, as clockwise offsets from some axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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

    /// How much it has in common with `other`.
    #[inline(always)]
    pub(crate) fn overlap(self, other: Self) -> R {
        (self.high.at_most(other.high) - self.low.at_least(other.low)).at_least(0.0)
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

/// As offsets from the centre.
///
/// A box is the same in every mirror, so it is first mirrored to where both of its coordinates are positive. Its
/// counter-clockwise end is then the clockwise end of its image in the diagonal.
#[inline(always)]
fn box_span<R: Real>(centre: Point<R>, near: R, far: R) -> Span<R> {
    let (x, y) = (centre.x.abs(), centre.y.abs());
    let (inner, outer) = (near * near, far * far);
    let nearest = Point::new((x - HALF_WIDTH).at_least(0.0), (y - HALF_WIDTH).at_least(0.0));
    let farthest = Point::new(x + HALF_WIDTH, y + HALF_WIDTH);
    let touches = nearest.dot(nearest).le(outer) & inner.le(farthest.dot(farthest));

    let images = Point::new(Pair(x, y), Pair(y, x));
    let Pair(toward_x, toward_y) = clockwise_end(images, Pair(inner, inner), Pair(outer, outer));
    let is_mirrored = (centre.x.sign() * centre.y.sign()).lt(0.0);
    let (low, high) =
        (R::select(is_mirrored, toward_x, toward_y), R::select(is_mirrored, toward_y, toward_x));
    let mut span = Span::empty();
    span.set_where(touches, Span { low: -low, high });
    span
}

/// The most clockwise offset of a box that has no negative coordinate, between the squared radii `inner` and `outer`.
///
/// Seen from the origin, the box's outline bulges out to one corner and falls back behind it. So the end is that
/// corner if the ring holds it, and otherwise where the nearer of the ring's circles cuts the outline.
#[inline(always)]
fn clockwise_end<R: Real>(centre: Point<R>, inner: R, outer: R) -> R {
    let (left, right, bottom) = (centre.x - HALF_WIDTH, centre.x + HALF_WIDTH, centre.y - HALF_WIDTH);
    let corner = Point::new(R::select(bottom.lt(0.0), left, right), bottom);
    let circle = corner.dot(corner).bounded(inner, outer);

    // The circle cuts the bottom side, unless it passes that on the right or on the left and cuts the side there.
    let across = circle - bottom * bottom;
    let (cuts_right, cuts_left) = (across.gt(right * right), bottom.lt(0.0) & across.lt(left * left));
    let (cuts_side, side) = (cuts_right | cuts_left, R::select(cuts_right, right, left));
    let along = R::select(cuts_side, circle - side * side, across).at_least(0.0).sqrt();
    let on_side = Point::new(side, R::select(cuts_right, along, -along));
    let cut = Point::select(cuts_side, on_side, Point::new(along, bottom));

    let end = Point::select(circle.equals(corner.dot(corner)), corner, cut);
    trig::atan(centre.cross(end) / centre.dot(end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Key, Purpose};

    /// The plain twin of [`box_span`]. It tries every corner inside the ring, and every cut of a circle with a side.
    fn span_of_every_candidate(centre: Point, near: f64, far: f64) -> Option<Span> {
        let mut points = Vec::new();
        for side in [-HALF_WIDTH, HALF_WIDTH] {
            let (x, y) = (centre.x + side, centre.y + side);
            let corners = [Point::new(x, y), Point::new(x, centre.y - side)];
            points.extend(corners.into_iter().filter(|corner| (near..=far).contains(&corner.length())));
            for (radius, sign) in [(near, -1.0), (near, 1.0), (far, -1.0), (far, 1.0)] {
                let [up, across] = [x, y].map(|side| sign * (radius * radius - side * side).sqrt());
                points.extend(((up - centre.y).abs() <= HALF_WIDTH).then_some(Point::new(x, up)));
                points.extend(((across - centre.x).abs() <= HALF_WIDTH).then_some(Point::new(across, y)));
            }
        }
        let offsets =
            points.into_iter().map(|point| trig::atan2(centre.cross(point) / centre.dot(point), 1.0));
        offsets.map(|offset| Span::around(offset, 0.0)).reduce(Span::join)
    }

    #[test]
    fn a_box_ends_at_the_outermost_of_its_corners_and_cuts() {
        let mut rng = Key::default().stream(Purpose::Start);
        for case in 0..300_000 {
            let distance = rng.between(Rules::Classic.reach(), [60.0, 200.0, 1000.0][case % 3]);
            let centre = Point::along(rng.between(0.0, 7.0)) * distance;
            let near = (distance + rng.between(-50.0, 30.0)).max(0.0);
            let far = near + rng.between(11.0, 60.0);
            let (ours, plain) =
                (box_span(centre, near, far).nonempty(), span_of_every_candidate(centre, near, far));
            assert_eq!(ours, plain, "{centre:?} from {near} to {far}");
        }
    }
}
