//! The arena, and what its hunters mean to do.

use super::allowed::{Checked, Each, Length, fields};
use super::sound::{self, COUNT, NUMBER};
use crate::Tally;
use crate::arena::dodge::Threat;
use crate::arena::planner::{self, Grid, Limits};
use crate::arena::{
    self, Aim, Arms, Body, Cell, Map, Missile, Percept, PowerUp, RewardKind, SPEED, TILE, World, hunter,
    route,
};
use crate::geometry::Point;
use crate::random::{Key, Stream};

crate::stored! {
    struct Arena for arena::Arena {
        percept: Percept, in |percept: &Percept| fields!(percept: world in world);
        hunters: Vec<arena::Hunter>, in Length::exactly(percept.world.bodies.len() - 1);
        tactics: hunter::Tactics;
        reward: RewardKind;
        turns_left: u32;
        tally: Tally, in sound::tally;
        generated_for: Option<Key>;
        goal_dice: Box<Stream>;
        blur_dice: Box<Stream>;
    }

    struct Tactics for hunter::Tactics {
        aim: Aim;
        arms: Arms;
        limits: Limits, in |limits: &Limits| fields!(limits: blur in 0.0..=Limits::MAX_BLUR);
    }

    struct Hunter for arena::Hunter {
        pursuit: planner::Pursuit;
        planned_for: Cell;
        plan_age: u32, in COUNT;
    }

    struct Pursuit for planner::Pursuit {
        next: Option<Cell>;
        ahead: Vec<Cell>;
        doublings: u32, in COUNT;
        nearest: Option<f64>;
    }

    struct Route for arena::Route {
        entries: Vec<u32>;
        farthest: f64, in NUMBER;
        leg: Option<route::Leg>;
        way: Point, in sound::way;
        remaining: f64, in NUMBER;
    }

    struct Leg for route::Leg {
        from: Cell;
        to: Cell;
        beyond: f64, in NUMBER;
    }
}

fn world(world: &World) -> Checked {
    let map = &world.map;
    let most_hunters = arena::config::MAX_HUNTERS;
    fields!(
        world: bodies in Length(1..=1 + most_hunters),
        bodies in Each(|one: &Body| body(one, map)),
        missiles in Length(0..=most_hunters * World::MISSILES_EACH),
        missiles in Each(missile),
        power_ups in |all: &Vec<PowerUp>| power_ups(all, map),
        goal in |goal: &Cell| cell(goal, map),
        full_health in NUMBER,
    )
}

fn body(body: &Body, map: &Map) -> Checked {
    let (width, height) = map.size();
    let on_map = |at: &Point| fields!(at: x in 0.0..=width as f64 * TILE, y in 0.0..=height as f64 * TILE);
    fields!(
        body: position in on_map,
        velocity in sound::within(SPEED + 1.0),
        health in NUMBER,
        home in |home: &Cell| cell(home, map),
    )
}

fn missile(missile: &Missile) -> Checked {
    // One that bursts on the map's edge may be a little beyond it.
    let near_map = || sound::within(2.0 * Map::MAX_SIDE as f64 * TILE);
    let flight = |flight: &Threat| {
        fields!(
            flight: position in near_map(), velocity in near_map(), lifetime in NUMBER, damage in NUMBER,
            splash_damage in NUMBER, splash_radius in NUMBER,
        )
    };
    fields!(missile: flight in flight, age in COUNT)
}

/// A hunter that finds no ammunition to run for would fire without any.
fn power_ups(power_ups: &[PowerUp], map: &Map) -> Checked {
    let places = power_ups.iter().map(|power_up| (power_up.cell, power_up.supply));
    match places.eq(map.supplies().iter().copied()) {
        true => Ok(()),
        false => Err(" are not those of the map".into()),
    }
}

fn cell(cell: &Cell, map: &Map) -> Checked {
    match planner::index(map.size(), *cell) {
        Some(_) => Ok(()),
        None => Err(format!(" is [{}, {}], which is off the map", cell.0, cell.1)),
    }
}
