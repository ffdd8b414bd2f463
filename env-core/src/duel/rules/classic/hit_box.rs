//! The upright square that bullets, radar and the enemy meet.

use crate::duel::rules::HALF_WIDTH;
use crate::geometry::Point;
use crate::lanes::{Mask, Real};

const SIDE: f64 = 2.0 * HALF_WIDTH;

/// The engine keeps the low corner in single precision, and does not always refresh it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HitBox<R: Real = f64> {
    pub low: Point<R>,
}

crate::numbers!(HitBox { low });

impl<R: Real> HitBox<R> {
    #[inline(always)]
    pub fn around(centre: Point<R>) -> Self {
        let (x, y) = (centre.x - HALF_WIDTH, centre.y - HALF_WIDTH);
        Self { low: Point::new(x.rounded_to_single(), y.rounded_to_single()) }
    }

    #[inline(always)]
    pub fn corners(self) -> (Point<R>, Point<R>) {
        (self.low, self.low + Point::new(SIDE, SIDE).convert())
    }

    /// Touching is not enough.
    #[inline(always)]
    pub fn overlaps(self, other: Self) -> R::Mask {
        let gap = other.low - self.low;
        gap.x.abs().lt(SIDE) & gap.y.abs().lt(SIDE)
    }

    /// Where the upright rectangle around the segment comes within `slack` of the box.
    #[inline(always)]
    pub fn is_beside(self, from: Point<R>, to: Point<R>, slack: R) -> R::Mask {
        let (from, to) = (from - self.low, to - self.low);
        from.x.at_least(to.x).at_most(from.y.at_least(to.y)).ge(-slack)
            & from.x.at_most(to.x).at_least(from.y.at_most(to.y)).le(slack + SIDE)
    }

    /// Where the segment touches the box: no axis of either may separate them.
    #[inline(always)]
    pub fn touches(self, from: Point<R>, to: Point<R>) -> R::Mask {
        let (low, high) = self.corners();
        let across = from.x.at_least(to.x).ge(low.x) & from.x.at_most(to.x).le(high.x);
        let is_beside = across & from.y.at_least(to.y).ge(low.y) & from.y.at_most(to.y).le(high.y);
        if !is_beside.any() {
            return is_beside;
        }
        let way = to - from;
        is_beside & way.cross((low + high) * 0.5 - from).abs().le((way.x.abs() + way.y.abs()) * HALF_WIDTH)
    }
}

/// More than singles can be off by, anywhere on `field`.
#[inline(always)]
pub(super) fn slack<R: Real>(field: Point<R>) -> R {
    (field.x + field.y) * 1e-6
}

impl HitBox {
    /// The low edges count and the high edges do not.
    pub fn contains(self, point: Point) -> bool {
        let (low, high) = self.corners();
        (low.x..high.x).contains(&point.x) && (low.y..high.y).contains(&point.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::Single;
    use crate::random::Stream;

    #[test]
    fn the_quick_test_in_singles_misses_no_touch() {
        let (mut rng, mut touching, mut beside) = (Stream::default(), 0, 0);
        for _ in 0..200_000 {
            let hit_box = HitBox::around(Point::new(rng.between(18.0, 5000.0), rng.between(18.0, 5000.0)));
            let step = Point::along(rng.between(0.0, 6.3)) * rng.between(11.0, 19.7);
            // Half of them start or end right on a corner, where rounding decides.
            let aside = Point::new(rng.between(-30.0, 60.0), rng.between(-30.0, 60.0));
            let corner = Point::new(SIDE, SIDE) * rng.below(2) as f64 - step * rng.below(2) as f64;
            let from = hit_box.low + if rng.chance(0.5) { corner } else { aside };
            let (near, slack) = (from.convert::<Single>(), slack(Point::new(5000.0, 18.0).convert()));
            let is_beside = hit_box.convert().is_beside(near, near + step.convert(), slack);
            let touches = hit_box.touches(from, from + step);
            assert!(is_beside || !touches, "{hit_box:?} from {from:?} by {step:?}");
            (touching, beside) = (touching + u32::from(touches), beside + u32::from(is_beside));
        }
        assert!(touching > 50_000 && beside < 140_000, "{touching} and {beside}");
    }
}
