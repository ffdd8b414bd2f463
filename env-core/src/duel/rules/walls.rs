//! Where on the field a robot can be.

use super::HALF_WIDTH;
use crate::geometry::Point;
use crate::lanes::Real;

/// The walls of a field.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Walls<R: Real = f64> {
    /// The field's width and height.
    pub size: Point<R>,
}

crate::numbers!(Walls { size });

impl<R: Real> Walls<R> {
    /// The low and high corners of the rectangle that a robot's centre can be in.
    #[inline(always)]
    pub fn bounds(&self) -> (Point<R>, Point<R>) {
        let margin = Point::new(HALF_WIDTH, HALF_WIDTH).convert();
        (margin, self.size - margin)
    }

    /// The nearest position to `position` that a robot's centre can have.
    #[inline(always)]
    pub fn inside(&self, position: Point<R>) -> Point<R> {
        let (low, high) = self.bounds();
        position.limited(low, high)
    }

    /// Where a robot's centre can be at `position`.
    #[inline(always)]
    pub fn allow(&self, position: Point<R>) -> R::Mask {
        self.inside(position).equals(position)
    }

    /// How far a robot at `position` can go along the unit vector `way` before it hits a wall.
    #[inline(always)]
    pub fn room(&self, position: Point<R>, way: Point<R>) -> R {
        let middle = self.size * 0.5;
        room_along(position.x, middle.x, way.x).at_most(room_along(position.y, middle.y, way.y))
    }

    /// How many of `step` a robot at `position` can take. A wall that it only drives along does not stop it.
    #[inline(always)]
    pub fn steps_left(&self, position: Point<R>, step: Point<R>) -> R {
        let counted = |at: R, size: R, step: R| R::select(step.abs().lt(1e-9), size * 0.5, at);
        let (x, y) = (counted(position.x, self.size.x, step.x), counted(position.y, self.size.y, step.y));
        self.room(Point { x, y }, step)
    }
}

/// The same along one axis.
#[inline(always)]
fn room_along<R: Real>(at: R, middle: R, way: R) -> R {
    (middle - HALF_WIDTH + (middle - at) * way.sign()) / (way.abs() + 1e-12)
}
