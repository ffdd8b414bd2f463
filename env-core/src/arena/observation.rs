//! What a policy sees: all from where the dodger stands, with north up.

use std::f64::consts::SQRT_2;

use super::grid::Sides;
use super::scale::SECOND;
use super::threat::Run;
use super::world::FULL_AMMUNITION;
use super::{Body, DODGER, Map, Missile, Move, Percept, RADIUS, SPEED, Supply, TILE};
use crate::fields::{Signed, Unit};
use crate::geometry::Point;

/// The distance that an offset of 1 stands for.
const SIGHT: f64 = 8.0 * TILE;
/// The same for the goal, which is often farther.
const JOURNEY: f64 = 24.0 * TILE;
/// The turns for which each move is played ahead against the missiles.
const HORIZON: f64 = Percept::HORIZON as f64;
/// The damage that a danger of 1 stands for.
const WORST: f64 = 100.0;
/// The built-in plasma's speed and the built-in rocket's reload. No config moves a scale, so a policy
/// reads the same number in the same way under any weapons.
const MISSILE_SPEED: f64 = 2000.0 / SECOND;
const RELOAD: f32 = 16.0;

crate::observation! {
    pub(super) struct Observation {
        health: Unit,
        velocity: Vector,
        goal: Goal,
        /// In the order of the actions.
        moves: [Outlook; Move::COUNT],
        /// The nearest first.
        hunters: [SeenHunter; 2],
        /// The nearest first.
        missiles: [SeenMissile; 3],
        health_power_up: SeenPowerUp,
    }

    pub(super) struct Vector { x: Signed, y: Signed }

    pub(super) struct Goal { way: Vector, offset: Vector, distance: Unit }

    /// What one move would come to.
    pub(super) struct Outlook {
        /// How nearly it follows the way to the goal.
        help: Signed,
        /// From 0 for a wall that is a tile away or more, to 1 for one that is here.
        wall: Unit,
        /// The same for a pit.
        pit: Unit,
        /// What the missiles would cost.
        danger: Unit,
        /// From 0 if none hurts within the horizon, to 1 if one is about to.
        urgency: Unit,
    }

    pub(super) struct SeenHunter {
        present: Unit,
        offset: Vector,
        distance: Unit,
        velocity: Vector,
        aiming: Unit,
        reload: Unit,
        ammunition: Unit,
    }

    pub(super) struct SeenMissile { present: Unit, offset: Vector, velocity: Vector, lifetime: Unit }

    pub(super) struct SeenPowerUp { present: Unit, offset: Vector }
}

impl Vector {
    #[inline]
    fn new(point: Point, scale: f64) -> Self {
        let Point { x, y } = point * (1.0 / scale);
        Self { x: x.into(), y: y.into() }
    }
}

impl Observation {
    #[inline]
    pub(super) fn new(percept: &Percept) -> Self {
        let Percept { world, route } = percept;
        let (me, here) = (world.dodger(), world.dodger().position);
        let hunters = world.bodies[DODGER + 1..].iter().filter(|hunter| hunter.is_alive());
        let power_up = world.nearest_power_up(Supply::Health, here).filter(|power_up| power_up.wait == 0);
        Self {
            health: (me.health / world.full_health).into(),
            velocity: Vector::new(me.velocity, SPEED),
            goal: Goal {
                way: Vector::new(route.way(), 1.0),
                offset: Vector::new(Map::centre(world.goal) - here, JOURNEY),
                distance: (route.remaining() * (1.0 / JOURNEY)).into(),
            },
            moves: outlooks(percept),
            hunters: nearest(hunters, |hunter| hunter.position - here, SeenHunter::new),
            missiles: nearest(
                world.missiles.iter(),
                |missile| missile.flight.position - here,
                SeenMissile::new,
            ),
            health_power_up: power_up.map_or_else(SeenPowerUp::default, |power_up| SeenPowerUp {
                present: true.into(),
                offset: Vector::new(Map::centre(power_up.cell) - here, JOURNEY),
            }),
        }
    }
}

impl SeenHunter {
    #[inline]
    fn new(hunter: &Body, offset: Point) -> Self {
        Self {
            present: true.into(),
            offset: Vector::new(offset, SIGHT),
            distance: (offset.length() / SIGHT).into(),
            velocity: Vector::new(hunter.velocity, SPEED),
            aiming: (hunter.target == Some(DODGER)).into(),
            reload: (hunter.wait as f32 / RELOAD).into(),
            ammunition: (hunter.ammunition as f32 / FULL_AMMUNITION as f32).into(),
        }
    }
}

impl SeenMissile {
    #[inline]
    fn new(missile: &Missile, offset: Point) -> Self {
        Self {
            present: true.into(),
            offset: Vector::new(offset, SIGHT),
            velocity: Vector::new(missile.flight.velocity, MISSILE_SPEED),
            lifetime: (missile.flight.lifetime * (1.0 / HORIZON)).into(),
        }
    }
}

/// What is `seen` of the `N` of `things` with the shortest `offset`.
#[inline]
fn nearest<T: Copy, Seen: Default, const N: usize>(
    things: impl Iterator<Item = T>,
    offset: impl Fn(T) -> Point,
    seen: impl Fn(T, Point) -> Seen,
) -> [Seen; N] {
    let mut kept = [(f64::INFINITY, None); N];
    for thing in things {
        let mut carried = (offset(thing).dot(offset(thing)), Some(thing));
        for place in &mut kept {
            if carried.0 < place.0 {
                std::mem::swap(place, &mut carried);
            }
        }
    }
    kept.map(|(_, thing)| thing.map_or_else(Seen::default, |thing| seen(thing, offset(thing))))
}

#[inline]
fn outlooks(Percept { world, route }: &Percept) -> [Outlook; Move::COUNT] {
    let (position, speed) = (world.dodger().position, world.speed);
    let cell = Map::cell(position);
    let (square, inside) = (world.map.square(cell), (position - Map::centre(cell)) * (1.0 / TILE));
    let (walls, pits) = (nearness(square.walls, inside), nearness(square.pits, inside));

    let (mut danger, mut soonest) = ([0.0; Move::COUNT], [HORIZON; Move::COUNT]);
    for missile in world.missiles.iter().filter(|missile| !missile.has_missed(position, speed)) {
        for (index, step) in Move::ALL.iter().enumerate() {
            let pace = if step.is_diagonal() { SQRT_2 / speed } else { 1.0 / speed };
            let room = ((1.0 - walls[index]) * TILE - RADIUS).max(0.0);
            let turns = if walls[index] > 0.0 { room * pace } else { HORIZON };
            let run = Run { position, velocity: step.direction() * speed, radius: RADIUS, turns };
            let (damage, time) = missile.flight.harm(&run, HORIZON);
            danger[index] += damage;
            soonest[index] = soonest[index].min(if damage > 0.0 { time } else { HORIZON });
        }
    }
    std::array::from_fn(|index| Outlook {
        help: Move::ALL[index].direction().dot(route.way()).into(),
        wall: walls[index].into(),
        pit: pits[index].into(),
        danger: (danger[index] * (1.0 / WORST)).into(),
        urgency: (1.0 - soonest[index] * (1.0 / HORIZON)).into(),
    })
}

/// How near each move's first tile among `sides` is, from a place `inside` the tile between them.
#[inline]
fn nearness(sides: Sides, inside: Point) -> [f64; Move::COUNT] {
    if sides == Sides::default() {
        return [0.0; Move::COUNT];
    }
    let near = |side, nearness: f64| f64::from(sides.has(side)) * nearness;
    std::array::from_fn(|index| {
        let step = Move::ALL[index];
        let (x, y) = step.offset();
        // How near the borders are that this move crosses.
        let (across, down) = (0.5 + f64::from(x) * inside.x, 0.5 + f64::from(y) * inside.y);
        if !step.is_diagonal() {
            return near(step, if x == 0 { down } else { across });
        }
        // A diagonal first crosses the nearer border, into a cell at the side.
        let sideways = near(if x > 0 { Move::East } else { Move::West }, across);
        let upright = near(if y > 0 { Move::South } else { Move::North }, down);
        near(step, across.min(down)).max(if across > down { sideways } else { upright })
    })
}
