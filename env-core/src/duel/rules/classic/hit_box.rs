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

    /// As [`touches`](Self::touches) for a `step` from `from`, with room for rounding. It is quicker, and never says no
    /// where that says yes.
    #[inline(always)]
    pub fn may_touch(self, from: Point<R>, step: Point<R>) -> R::Mask {
        const HALF: f64 = HALF_WIDTH + 1e-6;
        let (half, reach) = (step * 0.5, Point::new(step.x.abs(), step.y.abs()) * 0.5);
        let gap = self.low + Point::new(HALF_WIDTH, HALF_WIDTH).convert() - from - half;
        (gap.x.abs() - reach.x).at_least(gap.y.abs() - reach.y).le(HALF)
            & half.cross(gap).abs().le((reach.x + reach.y) * HALF)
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
    use crate::random::Stream;

    #[test]
    fn the_quick_test_misses_no_touch_and_adds_next_to_none() {
        let (mut rng, mut touching, mut added) = (Stream::default(), 0, 0);
        for _ in 0..200_000 {
            let hit_box = HitBox::around(Point::new(rng.between(18.0, 5000.0), rng.between(18.0, 5000.0)));
            let step = Point::along(rng.between(0.0, 6.3)) * rng.between(11.0, 19.7);
            // Half of them pass right through a corner, where rounding decides.
            let aside = Point::new(rng.between(-30.0, 60.0), rng.between(-30.0, 60.0));
            let grazes = rng.chance(0.5);
            let from = hit_box.low + if grazes { step * -rng.uniform() } else { aside };
            let (touches, may_touch) = (hit_box.touches(from, from + step), hit_box.may_touch(from, step));
            assert!(may_touch || !touches, "{hit_box:?} from {from:?} by {step:?}");
            touching += u32::from(touches);
            added += u32::from(may_touch && !touches && !grazes);
        }
        assert!(touching > 50_000 && added < 3, "{touching} and {added}");
    }
}
