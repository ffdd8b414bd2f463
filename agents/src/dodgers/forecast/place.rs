//! The two ways to measure where on a wave something was.

use sidestep_core::duel::rules::{MAX_SPEED, Walls, escape_angle};
use sidestep_core::duel::{Setup, Target};
use sidestep_core::geometry::Point;
use sidestep_core::lanes::{Pair, Real};

/// Four doubles, on any CPU.
type Four = Pair<Pair<f64>>;

/// Where on a wave something was. Guns measure that in either way.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// The guess factor.
    pub of_escape: f32,
    /// The share of the angle that the walls left the dodger on that side.
    pub of_room: f32,
}

/// What turns the offsets on one wave into places.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub direction: f32,
    pub escape_angle: f32,
    /// How far the walls let the dodger go each way, in guess factors.
    pub room_ahead: f32,
    pub room_astern: f32,
}

impl Scale {
    pub fn new(setup: &Setup, me: &Target, speed: f64) -> Self {
        let (axis, escape_angle) = (me.axis(), escape_angle(speed));
        // Straight across and slanting in, each way, and sliding along any wall for as long as a bullet would fly.
        // The four flights are long chains of roots and quotients, so they are worked out side by side.
        let sides = Four::from_fn(|lane| [me.direction, -me.direction][lane / 2]);
        let slants = Four::from_fn(|lane| [0.0, 0.7][lane % 2]);
        let four = |point: Point| Point::<Four>::new(point.x.into(), point.y.into());
        let (axis, start, gun) = (four(axis), four(me.motion.position), four(me.gun));
        let walls = Walls { size: four(setup.field) };
        let step = (axis.right() * sides - axis * slants).unit() * MAX_SPEED;
        let after = |end| walls.inside(start + step * (gun.distance(end) / speed));
        let reaches = sides * axis.angle_to(after(after(start)) - gun);
        let room =
            |lane: usize| (reaches.lane(lane).max(reaches.lane(lane + 1)) / escape_angle).max(0.1) as f32;
        Self {
            direction: me.direction as f32,
            escape_angle: escape_angle as f32,
            room_ahead: room(0),
            room_astern: room(2),
        }
    }

    pub fn place(&self, offset: f64) -> Place {
        let of_escape = offset as f32 * self.direction / self.escape_angle;
        Place { of_escape, of_room: of_escape / self.room(of_escape) }
    }

    #[inline]
    pub fn guess_factor(&self, of_room: f32) -> f32 {
        of_room * self.room(of_room)
    }

    fn room(&self, side: f32) -> f32 {
        std::hint::select_unpredictable(side < 0.0, self.room_astern, self.room_ahead)
    }
}
