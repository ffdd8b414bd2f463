//! The arena as a [`Game`]: the world, the hunters who act in it, and the dodger's goals.

use serde::{Deserialize, Serialize};

use super::dodge::Belief;
use super::grid::Grid;
use super::hunter::Tactics;
use super::observation::Observation;
use super::world::{MAX_HUNTERS, Order};
use super::{
    Aim, ArenaConfig, Body, Cell, DODGER, Event, Hunter, Map, MapChoice, MapName, Missile, Move, Percept,
    PowerUp, RewardKind, Route, TURNS_PER_SECOND, Weapon, World,
};
use crate::fields::{Field, Fields};
use crate::random::{Key, Purpose, Stream};
use crate::scene::{Canvas, Scene};
use crate::stored::Length;
use crate::{Action, ActionSpace, Game, Inspect, Measure, Projectile, Schedule, Tally, Turn};

/// One battle of the arena.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Arena {
    percept: Percept,
    hunters: Vec<Hunter>,
    tactics: Tactics,
    reward: RewardKind,
    turns_left: u32,
    tally: Tally,
    /// The battle for which the map was generated, if it was.
    generated_for: Option<Key>,
    // Boxed, since they are large and seldom used: the rest of a batch then fits the cache.
    #[serde(rename = "goal_dice")]
    goal_rng: Box<Stream>,
    #[serde(rename = "blur_dice")]
    blur_rng: Box<Stream>,
}

crate::validate!(Arena as arena:
    hunters in Length::exactly(arena.world().bodies.len() - 1),
    tally in Tally::check,
);

impl Arena {
    /// The truth.
    pub fn world(&self) -> &World {
        &self.percept.world
    }

    /// What the hunters mean to do, in the order of their bodies.
    pub fn hunters(&self) -> &[Hunter] {
        &self.hunters
    }

    /// The way of aiming that this battle drew.
    pub fn shooter(&self) -> Aim {
        self.tactics.aim
    }

    /// Plays a turn as [`Game::turn`] does, and tells `witness` what happens within it.
    #[inline]
    pub fn witness_turn(&mut self, step: Move, witness: impl FnMut(Event)) -> Turn {
        let before = self.reward.standing(&self.percept);
        let mut orders = [Order::default(); 1 + MAX_HUNTERS];
        orders[DODGER].step = step.direction() * self.percept.world.speed;
        for (me, hunter) in (DODGER + 1..).zip(&mut self.hunters) {
            orders[me] = hunter.decide(me, &self.percept, &self.tactics, &mut self.blur_rng);
        }
        let Percept { world, route } = &mut self.percept;
        world.step(&orders, &mut self.tally, witness);
        let (position, alive) = (world.dodger().position, world.dodger().is_alive());
        route.follow(&world.map, position, world.goal);
        self.turns_left = self.turns_left.saturating_sub(1);

        let mut reward = self.reward.standing(&self.percept) - before;
        if alive && Map::cell(position) == self.percept.world.goal {
            reward += 1.0;
            self.tally.goals += 1;
            self.next_goal();
        }
        Turn { reward, over: !alive }
    }

    fn choose_map(&mut self, choice: &MapChoice, battle: Key, rng: &mut Stream) {
        let map = &mut self.percept.world.map;
        match choice.fixed() {
            Some(fixed) => (*map, self.generated_for) = (fixed.clone(), None),
            None if self.generated_for == Some(battle) => {}
            None => (*map, self.generated_for) = (Map::generate(rng), Some(battle)),
        }
    }

    fn next_goal(&mut self) {
        let Percept { world, route } = &mut self.percept;
        world.draw_goal(&mut self.goal_rng);
        route.lead_to(&world.map, world.goal);
        route.follow(&world.map, world.dodger().position, world.goal);
    }
}

impl Game for Arena {
    const NAME: &'static str = "arena";
    const MEASURES: &'static [Measure] = &[
        // The clock runs on after a death, or running blindly into the first rocket would rank best.
        Measure {
            name: "goals_per_minute",
            ratio: |t| {
                (t.goals as f64, (t.turns + t.forfeited_turns) as f64 / f64::from(60 * TURNS_PER_SECOND))
            },
            higher_is_better: true,
        },
        Measure::HIT_RATE,
        Measure::DAMAGE_PER_ROUND,
        Measure::SURVIVAL,
    ];

    type Config = ArenaConfig;
    type Percept = Percept;
    type Command = Move;
    type Belief = Belief;

    fn schedule(config: &ArenaConfig) -> Schedule {
        config.schedule
    }

    fn fields(_: &ArenaConfig) -> Vec<Field> {
        Observation::fields()
    }

    fn action_space(_: &ArenaConfig) -> ActionSpace {
        ActionSpace::Discrete(Move::COUNT as u32)
    }

    fn new(config: &ArenaConfig, key: Key) -> Self {
        let stand_in = MapName::Open.shipped().expect("`open` is shipped").clone();
        let mut arena = Self {
            percept: Percept { world: World::empty(stand_in), route: Route::default() },
            hunters: Vec::new(),
            tactics: Tactics::default(),
            reward: config.reward,
            turns_left: 0,
            tally: Tally::default(),
            generated_for: None,
            goal_rng: Box::default(),
            blur_rng: Box::default(),
        };
        arena.start_round(config, key);
        arena
    }

    fn start_round(&mut self, config: &ArenaConfig, key: Key) {
        let mut rng = key.battle_stream(Purpose::Battle);
        self.tactics = Tactics {
            aim: config.shooter.draw(&mut rng).aim,
            weapons: config.weapons.clone(),
            arms: config.weapon,
            limits: config.limits(),
        };
        self.choose_map(config.map.draw(&mut rng), Key { round: 0, ..key }, &mut rng);
        let world = &mut self.percept.world;
        world.start_round(config, &mut key.stream(Purpose::Start));
        self.hunters.resize_with(world.bodies.len() - 1, Hunter::default);
        self.hunters.iter_mut().for_each(|hunter| hunter.restart(&world.map));
        *self.goal_rng = key.stream(Purpose::Goals);
        *self.blur_rng = key.stream(Purpose::ShooterMovement);
        self.reward = config.reward;
        self.turns_left = config.schedule.max_turns;
        self.tally = Tally::default();
        self.next_goal();
    }

    fn turn(&mut self, step: Move) -> Turn {
        self.witness_turn(step, |_| {})
    }

    #[inline]
    fn percept(&self) -> &Percept {
        &self.percept
    }

    fn observe(&self, out: &mut [f32]) {
        Observation::new(&self.percept).write(out);
    }

    #[inline]
    fn command(&self, action: Action) -> Move {
        match action {
            Action::Discrete(choice) => Move::ALL.get(choice as usize).copied().unwrap_or_default(),
            Action::Continuous(_) => Move::Stand,
        }
    }

    fn action(&self, step: Move) -> Action {
        Action::Discrete(step as u32)
    }

    fn tally(&self) -> Tally {
        let deaths = u64::from(!self.world().dodger().is_alive());
        Tally { deaths, forfeited_turns: deaths * u64::from(self.turns_left), ..self.tally }
    }
}

impl Inspect for Arena {
    const SHOOTERS: &'static [&'static str] = Aim::NAMES;
    const PERCEPT_FIELDS: &'static [&'static str] = &[
        "x",
        "y",
        "velocity_x",
        "velocity_y",
        "health",
        "goal_x",
        "goal_y",
        "way_x",
        "way_y",
        "goal_distance",
    ];
    const TURNS_PER_SECOND: u32 = TURNS_PER_SECOND;

    fn footprint(config: &ArenaConfig) -> usize {
        let maps = config.map.iter().filter_map(|choice| choice.fixed().or(MapName::Open.shipped()));
        let cells = maps.map(|map| map.size().0 * map.size().1).max().unwrap_or(0);
        // The route, and the map itself where it is generated or has come out of a snapshot.
        let ground = 32 * cells + (Map::MAX_SUPPLIES + 2) * 2 * size_of::<PowerUp>();
        let hunter = 4 * (size_of::<Hunter>() + size_of::<Body>()) + 2 * cells * size_of::<Cell>();
        let weapons =
            config.weapons.len() * size_of::<Weapon>() + config.most_in_flight() * size_of::<Missile>();
        size_of::<Self>() + 2 * size_of::<Stream>() + 1024 + ground + weapons + config.hunters * hunter
    }

    fn shooter_name(&self) -> String {
        self.shooter().to_string()
    }

    fn write_percept(&self, out: &mut [f64]) {
        let Percept { world, route } = &self.percept;
        let &Body { position, velocity, health, .. } = world.dodger();
        let (goal, way) = (Map::centre(world.goal), route.way());
        out.copy_from_slice(&[
            position.x,
            position.y,
            velocity.x,
            velocity.y,
            health,
            goal.x,
            goal.y,
            way.x,
            way.y,
            route.remaining(),
        ]);
    }

    fn projectiles(&self) -> impl Iterator<Item = Projectile> {
        self.world().missiles.iter().map(|Missile { flight, .. }| Projectile {
            position: flight.position,
            velocity: flight.velocity,
            damage: flight.damage,
        })
    }

    fn scene(&self, canvas: Canvas) -> Scene {
        super::picture::scene(self.world(), canvas)
    }
}
