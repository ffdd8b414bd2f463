//! The truth, and the rules that take it from one turn to the next.

use serde::{Deserialize, Serialize};

use super::arsenal::MOST_IN_FLIGHT;
use super::grid::{Grid, index};
use super::scale::{SECOND, TOP_SPEED};
use super::threat::{Run, Threat};
use super::{
    ArenaConfig, Cell, Map, RADIUS, SPEED, Supply, TILE, TURNS_PER_SECOND, Tile, Weapon, WeaponName,
};
use crate::geometry::Point;
use crate::random::Stream;
use crate::stored::{COUNT, Checked, Every, Length, NUMBER, within};
use crate::{Tally, check_fields, validate};

/// The dodger's index among the bodies. The hunters follow it.
pub const DODGER: usize = 0;

/// The most hunters that a config allows.
pub(super) const MAX_HUNTERS: usize = 8;
pub(super) const FULL_AMMUNITION: u32 = 40;
/// What a health power-up restores.
const HEALING: f64 = 50.0;
/// The turns until a power-up that was taken comes back.
const RESTOCK: u32 = 10 * TURNS_PER_SECOND;
/// The turns until a dead hunter comes back.
pub(super) const RESPAWN: u32 = 3 * TURNS_PER_SECOND;
/// The turns for which a hunter that has just appeared holds its fire.
const GRACE: u32 = TURNS_PER_SECOND;
/// A hunter starts at the farthest from the dodger of this many cells.
const START_DRAWS: usize = 3;

/// The dodger or a hunter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Where it is.
    pub position: Point,
    /// How far it moved in the last turn.
    pub velocity: Point,
    /// At 0 it is dead.
    pub health: f64,
    /// What it has left to fire. The dodger has none.
    pub ammunition: u32,
    /// The turns until it can fire or, if it is a dead hunter, until it comes back.
    pub wait: u32,
    /// The body that it has in its sights.
    pub target: Option<usize>,
    /// Where it started, and comes back.
    pub home: Cell,
}

impl Body {
    /// Whether it is in play.
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    fn check(&self, map: &Map) -> Checked {
        let (width, height) = (map.size().0 as f64 * TILE, map.size().1 as f64 * TILE);
        check_fields!(self:
            position in |position: &Point| check_fields!(position: x in 0.0..=width, y in 0.0..=height),
            velocity in within(TOP_SPEED + 1.0),
            health in NUMBER,
            home in on_map(map),
        )
    }

    fn fresh(home: Cell, health: f64, ammunition: u32) -> Self {
        Self { position: Map::centre(home), health, ammunition, wait: GRACE, home, ..Self::default() }
    }

    /// Its way through the turn that is being played.
    #[inline]
    fn run(&self) -> Run {
        Run { position: self.position, velocity: self.velocity, radius: RADIUS, turns: 1.0 }
    }

    fn hurt(&mut self, damage: f64) {
        self.health = (self.health - damage).max(0.0);
        if !self.is_alive() {
            self.wait = RESPAWN;
            self.target = None;
        }
    }
}

/// Something that a hunter has fired.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Missile {
    /// What it was fired from.
    pub weapon: WeaponName,
    /// Where it is, where it will burst, and what it does.
    pub flight: Threat,
    /// The body that fired it.
    pub owner: usize,
    /// The body that it was fired at.
    pub target: usize,
    /// The turns that it has flown.
    pub age: u32,
}

impl Missile {
    fn check(&self) -> Checked {
        // One that bursts on the map's edge may be a little beyond it.
        let near_map = || within(2.0 * Map::MAX_SIDE as f64 * TILE);
        let flight = |flight: &Threat| {
            check_fields!(flight:
                position in near_map(), velocity in near_map(), lifetime in NUMBER, damage in NUMBER,
                splash_damage in NUMBER, splash_radius in NUMBER,
            )
        };
        check_fields!(self: flight in flight, age in COUNT)
    }

    /// Whether it is past a body at `position` that runs at `speed`, and bursts too far off for any run to
    /// matter. A body that could catch up with it could also get to its burst.
    #[inline]
    pub(super) fn has_missed(&self, position: Point, speed: f64) -> bool {
        let flight = &self.flight;
        let (now, burst) = (flight.position - position, flight.at(flight.lifetime) - position);
        let reach = speed * flight.lifetime + RADIUS + flight.splash_radius;
        now.dot(flight.velocity) > RADIUS * flight.velocity.length() && burst.dot(burst) > reach * reach
    }
}

/// Health or ammunition, for the first who needs it and steps into its cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PowerUp {
    /// Where it lies.
    pub cell: Cell,
    /// What it gives.
    pub supply: Supply,
    /// The turns until it is back, or 0 while it is there.
    pub wait: u32,
}

/// What happens within a turn, and cannot be told from the world before and after it.
/// [`Arena::witness_turn`](super::Arena::witness_turn) tells of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A missile burst.
    Burst {
        /// The missile as the turn began. At an `age` of 0, it was fired in this very turn.
        missile: Missile,
        /// Where it burst.
        position: Point,
    },
    /// The last burst hurt a body.
    Harm {
        /// Its index.
        body: usize,
        /// The health that it cost.
        damage: f64,
    },
}

/// What one body does in a turn.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Order<'a> {
    pub step: Point,
    pub target: Option<usize>,
    /// What to fire, and the spot to fire it at.
    pub shot: Option<(&'a Weapon, Point)>,
}

/// All that can be seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct World {
    /// The ground.
    pub map: Map,
    /// The [`DODGER`], and then the hunters.
    pub bodies: Vec<Body>,
    /// What flies, oldest first.
    pub missiles: Vec<Missile>,
    /// The map's power-ups.
    pub power_ups: Vec<PowerUp>,
    /// The cell that the dodger is to reach.
    pub goal: Cell,
    /// The health that everyone starts with.
    pub full_health: f64,
    /// How far everyone runs in a turn.
    #[serde(default = "usual_speed")]
    pub speed: f64,
}

fn usual_speed() -> f64 {
    SPEED
}

validate!(World as world:
    bodies in Length(1..=1 + MAX_HUNTERS),
    bodies in Every(|body: &Body| body.check(&world.map)),
    missiles in Length(0..=MAX_HUNTERS * MOST_IN_FLIGHT),
    missiles in Every(Missile::check),
    power_ups in |power_ups: &Vec<PowerUp>| check_power_ups(power_ups, &world.map),
    goal in on_map(&world.map),
    full_health in NUMBER,
    speed in 1.0..=TOP_SPEED,
);

/// A hunter that finds no ammunition to run for would fire without any.
fn check_power_ups(power_ups: &[PowerUp], map: &Map) -> Checked {
    let places = power_ups.iter().map(|power_up| (power_up.cell, power_up.supply));
    match places.eq(map.supplies().iter().copied()) {
        true => Ok(()),
        false => Err(" are not those of the map".into()),
    }
}

fn on_map(map: &Map) -> impl Fn(&Cell) -> Checked {
    |&cell| match index(map.size(), cell) {
        Some(_) => Ok(()),
        None => Err(format!(" is [{}, {}], which is off the map", cell.0, cell.1)),
    }
}

impl World {
    /// The dodger's body.
    #[inline]
    pub fn dodger(&self) -> &Body {
        &self.bodies[DODGER]
    }

    /// The nearest power-up of a kind, of those that are there if any is.
    pub(crate) fn nearest_power_up(&self, supply: Supply, to: Point) -> Option<&PowerUp> {
        let here = Map::cell(to);
        let remoteness = |power_up: &PowerUp| (power_up.wait, here.distance(power_up.cell));
        let matching = self.power_ups.iter().filter(|power_up| power_up.supply == supply);
        matching.reduce(|a, b| if remoteness(b) < remoteness(a) { b } else { a })
    }

    pub(super) fn empty(map: Map) -> Self {
        let (bodies, missiles, power_ups) = Default::default();
        Self { map, bodies, missiles, power_ups, goal: Cell::default(), full_health: 0.0, speed: SPEED }
    }

    /// Puts everyone on the map. The goal is left under the dodger, for the first to be drawn from.
    pub(super) fn start_round(&mut self, config: &ArenaConfig, rng: &mut Stream) {
        let (hunters, health) = (config.hunters.min(MAX_HUNTERS), config.health);
        let cells = self.map.reachable();
        let mut draw = || cells[rng.below(cells.len())];
        let start = draw();
        self.bodies.clear();
        self.bodies.push(Body::fresh(start, health, 0));
        for _ in 0..hunters {
            let farther = |a: Cell, b: Cell| if start.distance(b) > start.distance(a) { b } else { a };
            let home = (0..START_DRAWS).map(|_| draw()).fold(start, farther);
            self.bodies.push(Body::fresh(home, health, FULL_AMMUNITION));
        }
        self.missiles.clear();
        self.missiles.reserve(config.most_in_flight());
        self.power_ups.clear();
        self.power_ups.extend(self.map.supplies().iter().map(|&(cell, supply)| PowerUp {
            cell,
            supply,
            wait: 0,
        }));
        self.goal = start;
        self.full_health = health;
        self.speed = config.running_speed / SECOND;
    }

    /// Moves the goal to any other reachable cell.
    pub(super) fn draw_goal(&mut self, rng: &mut Stream) {
        let cells = self.map.reachable();
        let drawn = cells[rng.below(cells.len() - 1)];
        self.goal = if drawn == self.goal { cells[cells.len() - 1] } else { drawn };
    }

    /// Plays a turn with an order for each body, and counts the shots at the dodger that end in it.
    #[inline]
    pub(super) fn step(&mut self, orders: &[Order], tally: &mut Tally, mut witness: impl FnMut(Event)) {
        for (owner, (body, order)) in self.bodies.iter_mut().zip(orders).enumerate() {
            body.velocity = self.map.slide(body.position, order.step);
            body.target = order.target;
            if let (Some((weapon, spot)), Some(target)) = (order.shot, order.target) {
                body.ammunition -= weapon.cost;
                body.wait = weapon.reload();
                for flight in weapon.shot(&self.map, body.position, spot) {
                    self.missiles.push(Missile { weapon: weapon.name, flight, owner, target, age: 0 });
                }
            }
        }
        self.missiles.retain_mut(|missile| fly(missile, &mut self.bodies, tally, &mut witness));
        for (index, body) in self.bodies.iter_mut().enumerate() {
            body.position += body.velocity;
            body.wait = body.wait.saturating_sub(1);
            if !body.is_alive() {
                if index != DODGER && body.wait == 0 {
                    *body = Body::fresh(body.home, self.full_health, FULL_AMMUNITION);
                }
            } else if self.map.tile(Map::cell(body.position)) == Tile::Pit {
                body.hurt(body.health);
            }
        }
        self.hand_out_power_ups();
    }

    #[inline]
    fn hand_out_power_ups(&mut self) {
        self.power_ups.iter_mut().for_each(|power_up| power_up.wait = power_up.wait.saturating_sub(1));
        for (index, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| body.is_alive()) {
            let here = Map::cell(body.position);
            for power_up in self.power_ups.iter_mut().filter(|it| it.cell == here && it.wait == 0) {
                match power_up.supply {
                    Supply::Health if body.health < self.full_health => {
                        body.health = (body.health + HEALING).min(self.full_health);
                    }
                    Supply::Ammunition if index != DODGER && body.ammunition < FULL_AMMUNITION => {
                        body.ammunition = FULL_AMMUNITION;
                    }
                    _ => continue,
                }
                power_up.wait = RESTOCK;
            }
        }
    }
}

/// Sweeps `missile` through one turn, while the bodies move. False if it burst.
#[inline]
fn fly(
    missile: &mut Missile,
    bodies: &mut [Body],
    tally: &mut Tally,
    witness: &mut impl FnMut(Event),
) -> bool {
    let flight = &mut missile.flight;
    let others = bodies.iter().enumerate().filter(|&(index, body)| index != missile.owner && body.is_alive());
    let contacts = others.filter_map(|(index, body)| Some((flight.contact(&body.run(), 1.0)?, index)));
    let (time, struck) = match contacts.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((time, index)) => (time, Some(index)),
        None if flight.lifetime <= 1.0 => (flight.lifetime, None),
        None => {
            flight.position = flight.at(1.0);
            flight.lifetime -= 1.0;
            missile.age += 1;
            return true;
        }
    };
    let flight = missile.flight;
    witness(Event::Burst { missile: *missile, position: flight.at(time) });
    tally.shots += u64::from(missile.target == DODGER);
    for (index, body) in bodies.iter_mut().enumerate().filter(|(_, body)| body.is_alive()) {
        let damage = if struck == Some(index) { flight.damage } else { flight.splash(&body.run(), time) };
        let damage = damage.min(body.health);
        if damage > 0.0 {
            witness(Event::Harm { body: index, damage });
            if index == DODGER && missile.target == DODGER {
                tally.hits += 1;
                tally.damage += damage;
            }
        }
        body.hurt(damage);
    }
    false
}
