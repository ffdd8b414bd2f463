//! Playing a round again, and writing down what is seen.

use serde::Serialize;
use serde_json::{Map, Value};
use sidestep_core::Game;
use sidestep_core::arena::dodge::Belief;
use sidestep_core::arena::planner::Grid;
use sidestep_core::arena::{Arena, Cell, DODGER, Event, Move, RADIUS, TILE, Tile};

use super::{Body, Burst, Entry, FORMAT, Frame, Header, Missile, Plan};
use crate::record::{Record, Take};

impl Record for Arena {
    fn write(take: &Take<Self>, notes: Map<String, Value>) -> String {
        let mut text = line(&header(take, notes));
        let mut witness = Witness::new(take.start.clone());
        for (action, belief) in &take.turns {
            text += &line(&witness.entry(Some(*action), belief.clone()));
            witness.play(*action);
        }
        text + &line(&witness.entry(None, None))
    }
}

fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a recording is plain values") + "\n"
}

fn header(take: &Take<Arena>, notes: Map<String, Value>) -> Header {
    let world = take.start.world();
    let (width, height) = world.map.size();
    let letter = |x, y| match world.map.tile(Cell(x, y)) {
        Tile::Floor => '.',
        Tile::Wall => '#',
        Tile::Pit => '~',
    };
    Header {
        format: FORMAT,
        game: Arena::NAME.into(),
        notes,
        map: (0..height as i32).map(|y| (0..width as i32).map(|x| letter(x, y)).collect()).collect(),
        tile: TILE,
        radius: RADIUS,
        health: world.full_health,
        turns: take.turns.len(),
    }
}

/// Follows a round from turn to turn.
struct Witness {
    arena: Arena,
    turn: u32,
    /// Those of the last turn.
    bursts: Vec<Burst>,
    /// The cells of the last plan that was written for each hunter.
    planned: Vec<Vec<Cell>>,
}

impl Witness {
    fn new(arena: Arena) -> Self {
        Self { planned: vec![Vec::new(); arena.hunters().len()], arena, turn: 0, bursts: Vec::new() }
    }

    fn play(&mut self, action: Move) {
        self.turn += 1;
        self.arena.witness_turn(action, |event| match (event, self.bursts.last_mut()) {
            (Event::Burst { missile, position }, _) => self.bursts.push(Burst {
                weapon: missile.weapon,
                owner: missile.owner,
                target: missile.target,
                age: missile.age,
                from: missile.flight.position,
                position,
                splash_radius: missile.flight.splash_radius,
                harm: Vec::new(),
            }),
            (Event::Harm { body, damage }, Some(burst)) => burst.harm.push((body, damage)),
            _ => {}
        });
    }

    /// The line of the last turn. `action` and `belief` are those of the next.
    fn entry(&mut self, action: Option<Move>, belief: Option<Belief>) -> Entry {
        let plans = self.new_plans();
        let frame = self.frame(belief);
        let owners = self.arena.world().missiles.iter().map(|missile| missile.owner).collect();
        Entry { frame, action, owners, bursts: std::mem::take(&mut self.bursts), plans }
    }

    /// The paths that no frame holds whole, and that are not the rest of a plan already written.
    fn new_plans(&mut self) -> Vec<Plan> {
        let mut plans = Vec::new();
        for ((body, hunter), planned) in (DODGER + 1..).zip(self.arena.hunters()).zip(&mut self.planned) {
            let path: Vec<_> = hunter.path().collect();
            if path.len() >= Plan::AHEAD && !planned.ends_with(&path) {
                plans.push(Plan::new(body, &path));
                *planned = path;
            }
        }
        plans
    }

    fn frame(&self, belief: Option<Belief>) -> Frame {
        let (world, tally) = (self.arena.world(), self.arena.tally());
        let hunters_paths =
            self.arena.hunters().iter().map(|hunter| hunter.path().take(Plan::AHEAD).collect());
        let paths = [Vec::new()].into_iter().chain(hunters_paths);
        let bodies = world.bodies.iter().zip(paths);
        let bodies = bodies.map(|(body, path)| Body { position: body.position, health: body.health, path });
        let missiles = world.missiles.iter().map(|missile| Missile {
            weapon: missile.weapon,
            position: missile.flight.position,
            velocity: missile.flight.velocity,
            burst: missile.flight.position + missile.flight.velocity * missile.flight.lifetime,
            splash_radius: missile.flight.splash_radius,
        });
        let power_ups = world.power_ups.iter().filter(|power_up| power_up.wait == 0);
        let flying = world.missiles.iter().filter(|missile| missile.target == DODGER && missile.age == 1);
        let burst_at_once = self.bursts.iter().filter(|burst| burst.target == DODGER && burst.age == 0);
        Frame {
            turn: self.turn,
            bodies: bodies.collect(),
            missiles: missiles.collect(),
            power_ups: power_ups.map(|power_up| (power_up.cell, power_up.supply)).collect(),
            goal: world.goal,
            shots: flying.count() + burst_at_once.count(),
            hits: tally.hits,
            goals: tally.goals,
            belief,
        }
    }
}
