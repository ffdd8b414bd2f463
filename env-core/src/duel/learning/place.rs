//! The two ways to measure where on a wave something was.

use serde::{Deserialize, Serialize};

use crate::duel::rules::{MAX_SPEED, Walls, escape_angle};
use crate::duel::{Setup, Target};
use crate::geometry::Point;
use crate::lanes::{Pair, Real};

/// Four doubles, on any CPU.
type Four = Pair<Pair<f64>>;

/// Where on a wave something was. Guns measure that in either way.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Place {
    /// The guess factor.
    pub of_escape: f32,
    /// The share of the angle that the walls left the dodger on that side.
    pub of_room: f32,
}

/// What turns the offsets on one wave into places.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Scale {
    /// The way that the dodger last moved around the gun: 1 clockwise, −1 counter-clockwise.
    pub direction: f32,
    /// The offset of a guess factor of 1.
    pub escape_angle: f32,
    /// How far the walls let the dodger go that way, in guess factors.
    pub room_ahead: f32,
    /// And the other way.
    pub room_astern: f32,
}

impl Scale {
    /// For a bullet at `speed` that is aimed at `me`.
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

    /// The place of a clockwise `offset`.
    pub fn place(&self, offset: f64) -> Place {
        let of_escape = offset as f32 * self.direction / self.escape_angle;
        Place { of_escape, of_room: self.of_room(of_escape) }
    }

    /// The share of the room that a guess factor is.
    #[inline]
    pub fn of_room(&self, guess_factor: f32) -> f32 {
        guess_factor / self.room(guess_factor)
    }

    /// The guess factor of a share of the room.
    #[inline]
    pub fn guess_factor(&self, of_room: f32) -> f32 {
        of_room * self.room(of_room)
    }

    #[inline]
    fn room(&self, side: f32) -> f32 {
        std::hint::select_unpredictable(side < 0.0, self.room_astern, self.room_ahead)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duel::Motion;
    use crate::random::Stream;

    /// The room on one `side`, flight by flight.
    fn plain_room(setup: &Setup, me: &Target, speed: f64, side: f64) -> f32 {
        let reach = |slant: f64| {
            let step = (me.axis().right() * side - me.axis() * slant).unit() * MAX_SPEED;
            let after = |end| setup.inside(me.motion.position + step * (me.gun.distance(end) / speed));
            side * me.axis().angle_to(after(after(me.motion.position)) - me.gun)
        };
        (reach(0.0).max(reach(0.7)) / escape_angle(speed)).max(0.1) as f32
    }

    #[test]
    fn four_flights_side_by_side_equal_one_at_a_time() {
        let (setup, mut rng) = (Setup::default(), Stream::default());
        for direction in [1.0, -1.0].repeat(500) {
            let [gun, at] = [(); 2].map(|()| Point::new(rng.between(18.0, 782.0), rng.between(18.0, 582.0)));
            let seen = Target::new(gun, Motion::new(at, 0.0, 0.0), (at - gun).bearing(), gun.distance(at));
            let (me, speed) = (Target { direction, ..seen }, rng.between(11.0, 19.7));
            let scale = Scale::new(&setup, &me, speed);
            assert_eq!(scale.room_ahead, plain_room(&setup, &me, speed, direction));
            assert_eq!(scale.room_astern, plain_room(&setup, &me, speed, -direction));
        }
    }
}
