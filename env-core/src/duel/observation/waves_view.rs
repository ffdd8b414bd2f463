//! The `waves` observation: what a surfer knows, as seen from the dodger. docs/observations.md
//! defines each field.
//!
//! Sideways quantities are positive the way that the policy's own "go" leads: clockwise under the
//! `orbit` action, and otherwise whichever way round the dodger's nose points. A policy so learns
//! each dodge once, and not once more for its mirror image.

use super::wave_view::{WaveGlance, WaveView};
use crate::duel::rules::{HALF_WIDTH, MAX_SPEED, MAX_TURN, START_ENERGY};
use crate::duel::{Motion, Setup};
use crate::fields::{Maybe, Signed, Unit};
use crate::geometry::Point;
use crate::lanes::{View, lanewise};

/// Room to a wall beyond this makes no difference.
const FAR: f64 = 250.0;
/// A wall that is nearer than this starts to push.
const CLOSE: f64 = 80.0;

crate::observation! {
    pub(super) struct WavesView {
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
        experience: Unit,
        hit_rate: Unit,
        recent_hit_rate: Unit,
        /// How likely a random shot would have hit, on the waves that ended in this step.
        exposure: Unit,
        matches: Matches,
        waves: [Maybe<WaveView>; 2],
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

    pub(super) struct Matches {
        head_on: Unit,
        linear: Unit,
        circular: Unit,
        none: Unit,
    }
}

lanewise! {
    /// All that the observation is made from.
    pub(super) struct Glance {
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
        waves_ended: f32,
        hits: f32,
        recent_hit_rate: f32,
        exposure: f32,
        matches: [f32; 4],
        /// The two that arrive first.
        first: WaveGlance,
        second: WaveGlance,
    }
}

impl View for WavesView {
    type From = Glance;

    #[inline(always)]
    fn of(glance: Glance) -> Maybe<Self> {
        let Glance { ref setup, side, ref me, away, enemy_step, waves_ended, .. } = glance;
        let on = away.right() * side;
        let room = |way| Unit::from(setup.room(me.position, way) * (1.0 / FAR));
        let slant = away.turned(away).turned(away.turned(away));
        let [corner, far_wall] = refuges(setup, glance.enemy);
        let (low, high) = setup.bounds();
        let margin = Point::new(CLOSE, CLOSE);
        let push = me.position.limited(low + margin, high - margin) - me.position;
        let [head_on, linear, circular, none] = glance.matches;

        let value = Self {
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
            experience: (waves_ended / (waves_ended + 200.0)).into(),
            hit_rate: (5.0 * glance.hits / (waves_ended + 10.0)).into(),
            recent_hit_rate: (3.0 * glance.recent_hit_rate).into(),
            exposure: glance.exposure.into(),
            matches: Matches {
                head_on: head_on.into(),
                linear: linear.into(),
                circular: circular.into(),
                none: none.into(),
            },
            waves: [
                WaveView::of(setup, me, &glance.first, side),
                WaveView::of(setup, me, &glance.second, side),
            ],
        };
        Maybe { present: glance.met, value }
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
