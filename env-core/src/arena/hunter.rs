//! The hunters, after Waterstorm's bots: attack the closest enemy, or run for what is lacking.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use super::planner::{Limits, Planner, Pursuit};
use super::world::Order;
use super::{Aim, Arms, Arsenal, Body, Cell, Map, Percept, Supply, TURNS_PER_SECOND, World};
use crate::geometry::Point;
use crate::random::Stream;
use crate::stored::COUNT;
use crate::{check_fields, validate};

/// A hunter comes no closer to an enemy that it can fire at.
const STAND_OFF: f64 = 448.0;
/// Below this share of its health, it runs for more.
const LOW_HEALTH: f64 = 0.35;
/// The turns for which it keeps a plan whose target has moved.
const PATIENCE: u32 = TURNS_PER_SECOND;

thread_local! {
    /// Shared by a thread's environments, so that it stays in the cache. No result depends on it.
    static PLANNER: RefCell<Planner> = RefCell::default();
}

/// What all the hunters of a round have in common.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Tactics {
    pub aim: Aim,
    #[serde(default, skip_serializing_if = "Arsenal::is_default")]
    pub weapons: Arsenal,
    pub arms: Arms,
    pub limits: Limits,
}

validate!(Tactics: limits in |limits: &Limits| check_fields!(limits: blur in 0.0..=Limits::MAX_BLUR));

/// What a hunter means to do. Its body is in the [`World`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Hunter {
    pursuit: Pursuit,
    planned_for: Cell,
    plan_age: u32,
}

validate!(Hunter: plan_age in COUNT);

impl Hunter {
    /// The cells that it plans to walk.
    pub fn path(&self) -> impl Iterator<Item = Cell> {
        self.pursuit.path()
    }

    pub(super) fn restart(&mut self, map: &Map) {
        self.pursuit.restart(map.reachable().len().min(256));
        (self.planned_for, self.plan_age) = Default::default();
    }

    /// The order for body `me` in the turn after `percept`.
    #[inline]
    pub(super) fn decide<'a>(
        &mut self,
        me: usize,
        percept: &Percept,
        tactics: &'a Tactics,
        rng: &mut Stream,
    ) -> Order<'a> {
        let (world, body) = (&percept.world, &percept.world.bodies[me]);
        if !body.is_alive() {
            self.restart(&world.map);
            return Order::default();
        }
        let mut walk = |to| self.walk(&world.map, body.position, to, tactics.limits, rng) * world.speed;
        let Tactics { aim, weapons, arms, .. } = tactics;
        if let Some(power_up) =
            lack(body, world, weapons).and_then(|it| world.nearest_power_up(it, body.position))
        {
            return Order { step: walk(power_up.cell), ..Order::default() };
        }
        let Some((distance, enemy)) = closest_enemy(world, me) else { return Order::default() };
        let there = world.bodies[enemy].position;
        let in_sight = weapons.reaches(arms, distance) && world.map.clear_share(body.position, there) == 1.0;
        let weapon = if in_sight && body.wait == 0 { weapons.choose(arms, distance) } else { None };
        Order {
            step: if in_sight && distance <= STAND_OFF { Point::default() } else { walk(Map::cell(there)) },
            target: in_sight.then_some(enemy),
            shot: weapon.map(|weapon| (weapon, aim.spot(percept, body.position, enemy, weapon))),
        }
    }

    /// The direction from `position` along the path to `target`. It keeps to the cells of that path and
    /// those beside a diagonal, so it never leads into a pit.
    #[inline]
    fn walk(&mut self, map: &Map, position: Point, target: Cell, limits: Limits, rng: &mut Stream) -> Point {
        let here = Map::cell(position);
        self.plan_age += 1;
        let stale = target != self.planned_for && self.plan_age >= PATIENCE;
        if (self.pursuit.next(here).is_none() && here != target) || stale {
            PLANNER.with_borrow_mut(|planner| {
                self.pursuit.replan(planner, map, (here, target), limits, || rng.uniform());
            });
            self.planned_for = target;
            self.plan_age = 0;
        }
        self.pursuit.next(here).map_or(Point::default(), |next| (Map::centre(next) - position).unit())
    }
}

/// What `body` is too low on to fight.
#[inline]
fn lack(body: &Body, world: &World, weapons: &Arsenal) -> Option<Supply> {
    if body.health < LOW_HEALTH * world.full_health {
        Some(Supply::Health)
    } else {
        weapons.is_low(body.ammunition).then_some(Supply::Ammunition)
    }
}

/// The distance to the closest other living body, and its index.
#[inline]
fn closest_enemy(world: &World, me: usize) -> Option<(f64, usize)> {
    let enemies = world.bodies.iter().enumerate().filter(|&(index, body)| index != me && body.is_alive());
    let distances = enemies.map(|(index, body)| (body.position.distance(world.bodies[me].position), index));
    distances.min_by(|a, b| a.0.total_cmp(&b.0))
}
