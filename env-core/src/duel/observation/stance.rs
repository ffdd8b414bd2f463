//! How the two robots stand, with which every observation of waves begins. docs/observations.md defines
//! each field.
//!
//! Sideways quantities are positive the way that the policy's own "go" leads: clockwise under the
//! `orbit` action, and otherwise whichever way round the dodger's nose points. A policy so learns
//! each dodge once, and not once more for its mirror image.

use crate::duel::rules::{HALF_WIDTH, MAX_SPEED, MAX_TURN, START_ENERGY, Walls};
use crate::duel::{Motion, Percepts, Tracker};
use crate::fields::{Signed, Unit};
use crate::geometry::Point;
use crate::lanes::{LaneSet, Lanes, Real};

/// Room to a wall beyond this makes no difference.
const FAR: f64 = 250.0;
/// A wall that is nearer than this starts to push.
const CLOSE: f64 = 80.0;

crate::observation! {
    pub(super) struct Stance<R> {
        distance: Unit<R>,
        lateral_speed: Signed<R>,
        advancing_speed: Signed<R>,
        velocity: Signed<R>,
        previous_velocity: Signed<R>,
        turn_rate: Signed<R>,
        /// The heading against the bearing from the enemy. At a cosine of 1 the nose points away.
        heading_sin: Signed<R>,
        heading_cos: Signed<R>,
        /// Of four times that bearing. A classic hit box never turns, so it is narrowest at a cosine of 1.
        slant_sin: Signed<R>,
        slant_cos: Signed<R>,
        /// To the corner that is farthest from the enemy.
        corner: Way<R>,
        /// To the wall that is farthest from the enemy, straight across from it.
        far_wall: Way<R>,
        /// Away from the walls that are close.
        walls: Way<R>,
        room: Room<R>,
        energy: Unit<R>,
        enemy_energy: Unit<R>,
        enemy_gun_heat: Unit<R>,
        enemy_lateral_speed: Signed<R>,
        enemy_advancing_speed: Signed<R>,
    }

    /// A vector, as the dodger's body sees it.
    pub(super) struct Way<R> {
        right: Signed<R>,
        ahead: Signed<R>,
    }

    pub(super) struct Room<R> {
        orbit_on: Unit<R>,
        orbit_back: Unit<R>,
        ahead: Unit<R>,
        astern: Unit<R>,
        away: Unit<R>,
    }
}

/// All that a stance is made from. It means nothing until the enemy has been scanned.
#[derive(Clone, Copy, Debug)]
pub(super) struct StanceInputs<R: Real = f64> {
    pub walls: Walls<R>,
    /// 1 if clockwise is positive in the observation, or else −1.
    pub side: R,
    pub me: Motion<R>,
    pub previous_velocity: R,
    pub turn_rate: R,
    pub energy: R,
    pub enemy: Point<R>,
    pub enemy_step: Point<R>,
    pub enemy_energy: R,
    pub enemy_gun_heat: R,
    pub distance: R,
    /// The unit vector from the enemy to the dodger.
    pub away: Point<R>,
}

impl<R: Real> StanceInputs<R> {
    /// `orbits` has the lanes whose action is `orbit`.
    #[inline(always)]
    pub fn of<L: Lanes>(percepts: &Percepts<'_, L>, tracker: &Tracker<L>, orbits: LaneSet) -> Self
    where
        R: From<L::Double>,
    {
        let (me, seen) = (percepts.me.convert::<R>(), tracker.me_as_target().convert::<R>());
        let (enemy, away) = (tracker.detector.last_scan.convert::<R>(), seen.axis());
        Self {
            walls: percepts.walls().convert(),
            side: R::select(orbits.into(), 1.0, away.cross(me.motion.facing).sign()),
            me: me.motion,
            previous_velocity: seen.previous_velocity,
            turn_rate: seen.turn_rate,
            energy: me.energy,
            enemy: seen.gun,
            enemy_step: enemy.motion.step(),
            enemy_energy: enemy.energy,
            enemy_gun_heat: tracker.enemy_gun_heat().convert(),
            distance: seen.distance,
            away,
        }
    }

    #[inline(always)]
    fn room(&self, way: Point<R>) -> Unit<R> {
        (self.walls.room(self.me.position, way) * (1.0 / FAR)).into()
    }
}

impl<R: Real> Stance<R> {
    #[inline(always)]
    pub fn of(inputs: &StanceInputs<R>) -> Self {
        let &StanceInputs { ref walls, side, ref me, away, enemy_step, .. } = inputs;
        let on = away.right() * side;
        let slant = away.turned(away).turned(away.turned(away));
        let [corner, far_wall] = refuges(walls, inputs.enemy);
        let (low, high) = walls.bounds();
        let margin = Point::new(CLOSE, CLOSE).convert();
        let push = me.position.limited(low + margin, high - margin) - me.position;

        Self {
            distance: (inputs.distance * 1e-3).into(),
            lateral_speed: (on.dot(me.step()) / MAX_SPEED).into(),
            advancing_speed: (-away.dot(me.step()) / MAX_SPEED).into(),
            velocity: (me.velocity / MAX_SPEED).into(),
            previous_velocity: (inputs.previous_velocity / MAX_SPEED).into(),
            turn_rate: (inputs.turn_rate * (1.0 / MAX_TURN)).into(),
            heading_sin: away.cross(me.facing).into(),
            heading_cos: away.dot(me.facing).into(),
            slant_sin: (side * slant.x).into(),
            slant_cos: slant.y.into(),
            corner: Way::toward(me, corner),
            far_wall: Way::toward(me, far_wall),
            walls: Way::new(me, push * (1.0 / CLOSE)),
            room: Room {
                orbit_on: inputs.room(on),
                orbit_back: inputs.room(-on),
                ahead: inputs.room(me.facing),
                astern: inputs.room(-me.facing),
                away: inputs.room(away),
            },
            energy: (inputs.energy * (0.5 / START_ENERGY)).into(),
            enemy_energy: (inputs.enemy_energy * (0.5 / START_ENERGY)).into(),
            enemy_gun_heat: (inputs.enemy_gun_heat * (1.0 / 1.6)).into(),
            enemy_lateral_speed: (on.dot(enemy_step) / MAX_SPEED).into(),
            enemy_advancing_speed: (away.dot(enemy_step) / MAX_SPEED).into(),
        }
    }
}

impl<R: Real> Way<R> {
    #[inline(always)]
    fn new(me: &Motion<R>, vector: Point<R>) -> Self {
        Self { right: me.facing.cross(vector).into(), ahead: me.facing.dot(vector).into() }
    }

    /// Of length 1/2 at a distance of 100, and never 1.
    #[inline(always)]
    fn toward(me: &Motion<R>, place: Point<R>) -> Self {
        let way = place - me.position;
        Self::new(me, way * (R::from(1.0) / (way.length() + 100.0)))
    }
}

/// The corner that is farthest from `enemy`, and the nearest point to it of the farthest wall.
#[inline(always)]
fn refuges<R: Real>(walls: &Walls<R>, enemy: Point<R>) -> [Point<R>; 2] {
    let middle = walls.size * 0.5;
    let away = middle - enemy;
    let corner = middle
        + Point::new((middle.x - HALF_WIDTH).copysign(away.x), (middle.y - HALF_WIDTH).copysign(away.y));
    let sideways = (corner.x - enemy.x).abs().gt((corner.y - enemy.y).abs());
    [corner, Point::select(sideways, Point::new(corner.x, enemy.y), Point::new(enemy.x, corner.y))]
}
