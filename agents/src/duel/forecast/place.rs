//! The two ways to measure where on a wave something was.

use sidestep_core::duel::rules::{MAX_SPEED, escape_angle};
use sidestep_core::duel::{Setup, Target};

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
        // Straight across and slanting in, each sliding along any wall for as long as a bullet would fly.
        let room = |side: f64| {
            let reach = |slant: f64| {
                let step = (axis.right() * side - axis * slant).unit() * MAX_SPEED;
                let after = |end| setup.inside(me.motion.position + step * (me.gun.distance(end) / speed));
                side * axis.angle_to(after(after(me.motion.position)) - me.gun)
            };
            (reach(0.0).max(reach(0.7)) / escape_angle).max(0.1) as f32
        };
        Self {
            direction: me.direction as f32,
            escape_angle: escape_angle as f32,
            room_ahead: room(me.direction),
            room_astern: room(-me.direction),
        }
    }

    pub fn place(&self, offset: f64) -> Place {
        let of_escape = offset as f32 * self.direction / self.escape_angle;
        Place { of_escape, of_room: of_escape / self.room(of_escape) }
    }

    pub fn guess_factor(&self, of_room: f32) -> f32 {
        of_room * self.room(of_room)
    }

    fn room(&self, side: f32) -> f32 {
        if side < 0.0 { self.room_astern } else { self.room_ahead }
    }
}
