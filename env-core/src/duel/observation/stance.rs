//! How the two robots stand, with which every observation of waves begins. docs/observations.md defines
//! each field.
//!
//! Sideways quantities are positive the way that the policy's own "go" leads: clockwise under the
//! `orbit` action, and otherwise whichever way round the dodger's nose points. A policy so learns
//! each dodge once, and not once more for its mirror image.

use crate::columns::lanewise;
use crate::duel::rules::{HALF_WIDTH, MAX_SPEED, MAX_TURN, START_ENERGY};
use crate::duel::{Motion, Percept, Setup, Tracker};
use crate::fields::{Signed, Unit};
use crate::geometry::Point;

/// Room to a wall beyond this makes no difference.
const FAR: f64 = 250.0;
/// A wall that is nearer than this starts to push.
const CLOSE: f64 = 80.0;

crate::observation! {
    pub(super) struct Stance {
        distance: Unit,
        lateral_speed: Signed,
        advancing_speed: Signed,
        velocity: Signed,
        previous_velocity: Signed,
        turn_rate: Signed,
        /// The heading against the bearing from the enemy. At a cosine of 1 the nose points away.
        heading_sin: Signed,
        heading_cos: Signed,
        /// Of four times that bearing. A classic hit box never turns, so it is narrowest at a cosine of 1.
        slant_sin: Signed,
        slant_cos: Signed,
        /// To the corner that is farthest from the enemy.
        corner: Way,
        /// To the wall that is farthest from the enemy, straight across from it.
        far_wall: Way,
        /// Away from the walls that are close.
        walls: Way,
        room: Room,
        energy: Unit,
        enemy_energy: Unit,
        enemy_gun_heat: Unit,
        enemy_lateral_speed: Signed,
        enemy_advancing_speed: Signed,
    }

    /// A vector, as the dodger's body sees it.
    pub(super) struct Way {
        right: Signed,
        ahead: Signed,
    }

    pub(super) struct Room {
        orbit_on: Unit,
        orbit_back: Unit,
        ahead: Unit,
        astern: Unit,
        away: Unit,
    }
}

lanewise! {
    /// All that a stance is made from.
    pub(super) struct StanceGlance {
        /// Until the enemy has been scanned, the observation is all zeros.
        met: bool,
        setup: Setup,
        /// 1 if clockwise is positive in the observation, or else −1.
        side: f64,
        me: Motion,
        previous_velocity: f64,
        turn_rate: f64,
        energy: f64,
        enemy: Point,
        enemy_step: Point,
        enemy_energy: f64,
        enemy_gun_heat: f64,
        distance: f64,
        /// The unit vector from the enemy to the dodger.
        away: Point,
    }
}

impl StanceGlance {
    /// `orbits` is whether the action is `orbit`.
    #[inline(always)]
    pub fn new(percept: &Percept, tracker: &Tracker, orbits: bool) -> Self {
        let Some(enemy) = tracker.enemy() else { return Self::default() };
        let seen = tracker.me_as_target();
        Self {
            met: true,
            setup: percept.setup,
            side: side(percept, tracker, orbits),
            me: percept.me.motion,
            previous_velocity: seen.previous_velocity,
            turn_rate: seen.turn_rate,
            energy: percept.me.energy,
            enemy: seen.gun,
            enemy_step: enemy.motion.step(),
            enemy_energy: enemy.energy,
            enemy_gun_heat: tracker.enemy_gun_heat(),
            distance: seen.distance,
            away: seen.axis(),
        }
    }
}

/// 1 if clockwise is positive in the observation, or else −1.
#[inline]
pub(super) fn side(percept: &Percept, tracker: &Tracker, orbits: bool) -> f64 {
    if orbits { 1.0 } else { 1f64.copysign(tracker.me_as_target().axis().cross(percept.me.motion.facing)) }
}

impl Stance {
    #[inline(always)]
    pub fn of(glance: StanceGlance) -> Self {
        let StanceGlance { ref setup, side, ref me, away, enemy_step, .. } = glance;
        let on = away.right() * side;
        let room = |way| Unit::from(setup.room(me.position, way) * (1.0 / FAR));
        let slant = away.turned(away).turned(away.turned(away));
        let [corner, far_wall] = refuges(setup, glance.enemy);
        let (low, high) = setup.bounds();
        let margin = Point::new(CLOSE, CLOSE);
        let push = me.position.limited(low + margin, high - margin) - me.position;

        Self {
            distance: (glance.distance * 1e-3).into(),
            lateral_speed: (on.dot(me.step()) / MAX_SPEED).into(),
            advancing_speed: (-away.dot(me.step()) / MAX_SPEED).into(),
            velocity: (me.velocity / MAX_SPEED).into(),
            previous_velocity: (glance.previous_velocity / MAX_SPEED).into(),
            turn_rate: (glance.turn_rate * (1.0 / MAX_TURN)).into(),
            heading_sin: away.cross(me.facing).into(),
            heading_cos: away.dot(me.facing).into(),
            slant_sin: (side * slant.x).into(),
            slant_cos: slant.y.into(),
            corner: Way::toward(me, corner),
            far_wall: Way::toward(me, far_wall),
            walls: Way::new(me, push * (1.0 / CLOSE)),
            room: Room {
                orbit_on: room(on),
                orbit_back: room(-on),
                ahead: room(me.facing),
                astern: room(-me.facing),
                away: room(away),
            },
            energy: (glance.energy * (0.5 / START_ENERGY)).into(),
            enemy_energy: (glance.enemy_energy * (0.5 / START_ENERGY)).into(),
            enemy_gun_heat: (glance.enemy_gun_heat * (1.0 / 1.6)).into(),
            enemy_lateral_speed: (on.dot(enemy_step) / MAX_SPEED).into(),
            enemy_advancing_speed: (away.dot(enemy_step) / MAX_SPEED).into(),
        }
    }
}

impl Way {
    #[inline]
    fn new(me: &Motion, vector: Point) -> Self {
        Self { right: me.facing.cross(vector).into(), ahead: me.facing.dot(vector).into() }
    }

    /// Of length 1/2 at a distance of 100, and never 1.
    #[inline]
    fn toward(me: &Motion, place: Point) -> Self {
        let way = place - me.position;
        Self::new(me, way * (1.0 / (way.length() + 100.0)))
    }
}

/// The corner that is farthest from `enemy`, and the nearest point to it of the farthest wall.
#[inline]
fn refuges(setup: &Setup, enemy: Point) -> [Point; 2] {
    let middle = setup.field * 0.5;
    let flee = |middle: f64, enemy: f64| middle + (middle - HALF_WIDTH).copysign(middle - enemy);
    let corner = Point::new(flee(middle.x, enemy.x), flee(middle.y, enemy.y));
    let sideways = (corner.x - enemy.x).abs() > (corner.y - enemy.y).abs();
    [corner, if sideways { Point::new(corner.x, enemy.y) } else { Point::new(enemy.x, corner.y) }]
}
