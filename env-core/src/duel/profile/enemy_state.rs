//! The enemy as it is aimed at, and what then became of it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::duel::learning::Scale;
use crate::duel::rules::MAX_SPEED;
use crate::duel::{Motion, Setup, Target};
use crate::geometry::Point;
use crate::lanes::Real;
use crate::stored::Length;
use crate::validate;

/// The traits of a `Situation`, and then those of [`Trail::observe`].
pub const TRAITS: usize = 10 + 8 + LAGS.len();
/// The turns for which the enemy's motion is kept, and those back in time that make a pattern.
const MEMORY: usize = 40;
const LAGS: [usize; 6] = [2, 7, 11, 16, 22, 30];

/// The enemy's recent past in this round.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Trail {
    /// The newest first.
    motions: VecDeque<Motion>,
    /// The turns for which its velocity has not changed.
    steady: u32,
}

validate!(Trail: motions in Length(0..=MEMORY + 1));

/// The enemy in one turn in which the gun could have fired.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct EnemyState {
    /// Each from 0 to 1.
    pub traits: [f32; TRAITS],
    pub scale: Scale,
    position: Point,
    /// The unit vector along which the enemy drives if it keeps its direction around the gun.
    forward: Point,
    pub turn: u32,
}

/// Where the enemy was when the bullet of such a turn would have come, in two measures.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Displacement {
    /// As a share of the angle that the walls left it.
    pub of_room: f32,
    /// As its mean velocity until then: toward the gun's side of `forward`, and along that.
    inward: f32,
    onward: f32,
}

impl Trail {
    /// An upper bound on the bytes that it keeps.
    pub const FOOTPRINT: usize = 4096;

    /// Takes in this turn's sight of the enemy, for a bullet at `speed`.
    pub fn observe(&mut self, setup: &Setup, target: &Target, speed: f64, turn: u32) -> EnemyState {
        let now = target.motion;
        let is_steady = (now.velocity - target.previous_velocity).abs() <= 0.01;
        self.steady = if is_steady { self.steady.saturating_add(1) } else { 0 };
        self.motions.truncate(MEMORY);
        self.motions.push_front(now);
        let ago = |turns: usize| self.motions[turns.min(self.motions.len() - 1)];

        let (scale, flight) = (Scale::new(setup, target, speed), (target.distance / speed).max(1.0));
        let on = target.axis().right() * target.direction;
        let forward = target.forward();
        let more = [
            scale.room_ahead.into(),
            scale.room_astern.into(),
            setup.room(now.position, forward) / (MAX_SPEED * flight),
            0.5 + 0.5 * forward.dot(target.axis()),
            0.5 + 5.0 * target.turn_rate * target.direction,
            f64::from(self.steady) / (f64::from(self.steady) + 0.4 * flight),
            0.5 + (now.position - ago(MEMORY).position).dot(on) / (2.0 * MAX_SPEED * MEMORY as f64),
            f64::from(turn) / (f64::from(turn) + 150.0),
        ];
        let pattern = LAGS.map(|lag| 0.5 + ago(lag).step().dot(forward) / (2.0 * MAX_SPEED));
        let more = more.into_iter().chain(pattern).map(|value| value.bounded(0.0, 1.0) as f32);
        let mut traits = [0.0; TRAITS];
        traits
            .iter_mut()
            .zip(target.situation(setup, speed).into_iter().chain(more))
            .for_each(|(own, value)| *own = value);
        EnemyState { traits, scale, position: now.position, forward, turn }
    }
}

impl EnemyState {
    /// The clockwise offset of a curve's `bin`.
    pub fn offset(&self, bin: usize) -> f64 {
        (super::factor(bin) * self.scale.direction * self.scale.escape_angle).into()
    }

    /// What became of the enemy, which in `turn` is at `position`, and at `offset` on this state's wave.
    pub fn displacement(&self, position: Point, turn: u32, offset: f64) -> Displacement {
        let velocity = (position - self.position) * (1.0 / f64::from(turn.saturating_sub(self.turn).max(1)));
        Displacement {
            of_room: self.scale.place(offset).of_room,
            inward: self.forward.cross(velocity) as f32 * self.scale.direction,
            onward: self.forward.dot(velocity) as f32,
        }
    }

    /// The guess factor at which a bullet from `gun` meets the enemy, if that drives as in `displacement`.
    pub fn replay(&self, setup: &Setup, gun: Point, speed: f64, displacement: Displacement) -> f32 {
        let inward = self.forward.right() * f64::from(displacement.inward * self.scale.direction);
        let step = inward + self.forward * f64::from(displacement.onward);
        let after = |end: Point, _| setup.inside(self.position + step * (gun.distance(end) / speed + 0.5));
        let end = (0..3).fold(self.position, after);
        self.scale.place((self.position - gun).angle_to(end - gun)).of_escape
    }
}
