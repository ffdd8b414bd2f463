//! The duel as a [`Game`]: the world, the two robots' percepts, and who answers them.

use serde::{Deserialize, Serialize};

use super::rules::{HALF_WIDTH, bullet_damage};
use super::shooters::Gunner;
use super::{
    ActionKind, Belief, Command, Controller, Drive, DuelConfig, Event, GunName, Observer, Percept, Reward,
    Rules, Setup, World, hints, observation,
};
use crate::cpu::vectorised;
use crate::fields::Field;
use crate::geometry::Point;
use crate::random::Key;
use crate::scene::{self, Scene, Shape};
use crate::weights::Weights;
use crate::{Action, ActionSpace, Aim, Game, Measure, Projectile, Schedule, Tally, Turn};

/// The dodger's seat, which is its index among the two robots.
pub const DODGER: usize = 0;
/// The shooter's.
pub const SHOOTER: usize = 1;

/// One battle of the duel.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "crate::stored::Duel", into = "crate::stored::Duel")]
pub struct Duel {
    pub(crate) world: World,
    pub(crate) percepts: [Percept; 2],
    pub(crate) commands: [Command; 2],
    pub(crate) controllers: [Controller; 2],
    pub(crate) observer: Observer,
    pub(crate) action: ActionKind,
    pub(crate) reward: Reward,
    pub(crate) tally: Tally,
}

impl Duel {
    /// The truth.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// What each robot asked for in the last turn.
    pub fn commands(&self) -> &[Command; 2] {
        &self.commands
    }

    /// The gun that this battle drew.
    pub fn shooter(&self) -> GunName {
        self.controllers[SHOOTER].gunner().map(Gunner::name).unwrap_or_default()
    }

    /// What each seat was told after the last turn. A player may be shown its own alone.
    pub fn percepts(&self) -> &[Percept; 2] {
        &self.percepts
    }

    /// What a policy answers in this duel.
    pub fn action_kind(&self) -> ActionKind {
        self.action
    }

    /// What writes the dodger's observations.
    pub fn observer(&self) -> &Observer {
        &self.observer
    }

    /// What the controller in `seat` would do in the coming turn, if an outside body were given `drive`.
    /// With [`obey`](Self::obey), this lets another game seat players of its own in a duel.
    #[inline(always)]
    pub fn decide(&mut self, seat: usize, drive: Drive) -> Command {
        self.controllers[seat].decide(&self.percepts[seat], drive)
    }

    /// Plays one turn of these commands, whoever gave them.
    #[inline(always)]
    pub fn obey(&mut self, commands: [Command; 2]) {
        self.commands = commands;
        self.advance();
    }

    /// Whether a robot has died.
    #[inline(always)]
    pub fn has_death(&self) -> bool {
        !(self.world.alive(DODGER) && self.world.alive(SHOOTER))
    }

    #[inline(always)]
    fn play(&mut self, drive: Drive) -> Turn {
        let before = self.percepts[DODGER].me.motion.position;
        self.commands[DODGER] = self.decide(DODGER, drive);
        self.commands[SHOOTER] = self.decide(SHOOTER, drive);
        self.advance();
        Turn {
            reward: self.reward.pay(&self.world, &self.controllers[SHOOTER], &self.percepts, before),
            over: self.has_death() || self.is_spent(),
        }
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.world.step(&self.commands);
        self.world.tell(&mut self.percepts);
        self.observer.see(&self.percepts[DODGER]);
        self.count();
    }

    /// Whether the shooter can no longer fire, and no bullet flies.
    #[inline]
    pub fn is_spent(&self) -> bool {
        !self.controllers[SHOOTER].can_fire(self.percepts[SHOOTER].me.energy)
            && [DODGER, SHOOTER].iter().all(|&owner| self.world.flights(owner).next().is_none())
    }

    #[inline]
    fn count(&mut self) {
        let percept = &self.percepts[DODGER];
        self.tally.distance += percept.scan.map_or(0.0, |scan| scan.distance);
        for event in &percept.events {
            match event {
                Event::HitByBullet { bullet, .. } => {
                    self.tally.hits += 1;
                    self.tally.damage += bullet_damage(bullet.power);
                }
                Event::HitWall { .. } => self.tally.wall_hits += 1,
                _ => {}
            }
        }
    }
}

impl Game for Duel {
    const NAME: &'static str = "duel";
    const SHOOTERS: &'static [&'static str] = GunName::NAMES;
    const MEASURES: &'static [Measure] = &[
        Measure::HIT_RATE,
        Measure::DAMAGE_PER_ROUND,
        Measure::SURVIVAL,
        Measure::MEAN_DISTANCE,
        Measure {
            name: "wall_hits_per_round",
            ratio: |t| (t.wall_hits as f64, t.rounds as f64),
            higher_is_better: false,
        },
    ];
    const PERCEPT_FIELDS: &'static [&'static str] = observation::BASIC_COLUMNS;
    const TURNS_PER_SECOND: u32 = 30;

    type Config = DuelConfig;
    type Percept = Percept;
    type Command = Drive;
    type Belief = Belief;

    fn schedule(config: &DuelConfig) -> Schedule {
        let &DuelConfig { frame_skip, max_turns, rounds, episode, run, .. } = config;
        Schedule { frame_skip, max_turns, rounds, episode, run }
    }

    fn fields(config: &DuelConfig) -> Vec<Field> {
        config.observation.fields()
    }

    fn action_space(config: &DuelConfig) -> ActionSpace {
        config.action.space()
    }

    fn footprint(config: &DuelConfig) -> usize {
        let on = |setup: Setup| {
            let shooter = config.shooter.all().iter().map(|gun| gun.footprint(&setup)).max();
            let dodger_gun = config.dodger_gun.map(|gun| gun.footprint(&setup));
            let lists = 4 * Event::ROOM * size_of::<Event>() + 200 * setup.most_bullets();
            lists + config.observation.footprint(&setup) + shooter.unwrap_or(0) + dodger_gun.unwrap_or(0)
        };
        size_of::<Self>() + 2 * size_of::<Gunner>() + 1280 + config.setups().map(on).max().unwrap_or(0)
    }

    fn new(config: &DuelConfig, key: Key) -> Self {
        let mut duel = Self {
            world: World::new(config.setup_in(key), key),
            percepts: [(); 2]
                .map(|()| Percept { events: Vec::with_capacity(Event::ROOM), ..Percept::default() }),
            commands: Default::default(),
            controllers: Default::default(),
            observer: Observer::new(config),
            action: config.action,
            reward: Reward::default(),
            tally: Tally::default(),
        };
        duel.start_round(config, key);
        duel
    }

    fn start_round(&mut self, config: &DuelConfig, key: Key) {
        let setup = config.setup_in(key);
        self.world.start_round(setup, key);
        for seat in [DODGER, SHOOTER] {
            self.percepts[seat].setup = setup;
            self.percepts[seat].round = key.round;
            self.controllers[seat].start_round(seat, config, key);
        }
        self.world.tell(&mut self.percepts);
        self.observer.start_round(config, key);
        self.observer.see(&self.percepts[DODGER]);
        self.commands = Default::default();
        self.reward = Reward::new(config.reward);
        self.tally = Tally::default();
    }

    fn weights(&self) -> Vec<Weights> {
        self.controllers[SHOOTER].gunner().and_then(Gunner::weights).into_iter().cloned().collect()
    }

    fn hand_aim(&mut self, aim: Aim) {
        self.controllers[SHOOTER].hand_aim(aim);
    }

    fn turn(&mut self, drive: Drive) -> Turn {
        vectorised(
            #[inline(always)]
            || self.play(drive),
        )
    }

    #[inline(always)]
    fn prefetch(&self, hops: usize) {
        hints::duel(self, hops);
    }

    #[inline]
    fn percept(&self) -> &Percept {
        &self.percepts[DODGER]
    }

    #[inline]
    fn observe(&self, out: &mut [f32]) {
        self.observer.write(self.percept(), self.world.flights(SHOOTER), out);
    }

    fn observe_all<'a>(duels: impl ExactSizeIterator<Item = &'a Self>, out: &mut [f32]) {
        observation::write_all(duels, out);
    }

    #[inline]
    fn command(&self, action: Action) -> Drive {
        self.action.drive(action, self.percept())
    }

    fn action(&self, drive: Drive) -> Action {
        self.action.nearest(drive, self.percept())
    }

    fn tally(&self) -> Tally {
        let flying = self.world.flights(SHOOTER).count() as u64;
        let shots = u64::from(self.world.shots_fired(SHOOTER)).saturating_sub(flying);
        Tally { shots, deaths: u64::from(!self.world.alive(DODGER)), ..self.tally }
    }

    fn shooter_name(&self) -> String {
        self.controllers[SHOOTER].gunner().map(Gunner::shown).unwrap_or_default()
    }

    fn belief(&self) -> Option<Belief> {
        self.observer.belief(self.percept())
    }

    fn write_percept(&self, out: &mut [f64]) {
        out.copy_from_slice(&self.percept().row()[..Self::PERCEPT_FIELDS.len()]);
    }

    fn projectiles(&self) -> impl Iterator<Item = Projectile> {
        self.world.flights(SHOOTER).map(|bullet| Projectile {
            position: bullet.position,
            velocity: bullet.step,
            damage: bullet_damage(bullet.power),
        })
    }

    fn scene(&self) -> Scene {
        let setup = self.percept().setup;
        let flip = |point: Point| Point::new(point.x, setup.field.y - point.y);
        let mut shapes = Vec::new();
        for (robot, colour, bullets) in
            [(DODGER, scene::DODGER, scene::DODGER), (SHOOTER, scene::SHOOTER, scene::BULLET)]
        {
            let status = self.world.status(robot);
            let (centre, half) = (flip(status.motion.position), Point::new(HALF_WIDTH, HALF_WIDTH));
            let body = match setup.rules {
                Rules::Classic => Shape::Rectangle { low: centre - half, high: centre + half },
                Rules::TankRoyale => Shape::disc(centre, HALF_WIDTH),
            };
            let pointer =
                if robot == SHOOTER { Point::along(status.gun_heading) } else { status.motion.facing };
            let tip = flip(status.motion.position + pointer * (1.5 * HALF_WIDTH));
            shapes.extend([
                (body, colour),
                (Shape::Stroke { from: centre, to: tip, radius: 2.0 }, scene::BULLET),
            ]);
            let flights = self.world.flights(robot);
            shapes.extend(
                flights.map(|bullet| (Shape::disc(flip(bullet.position), 2.0 + bullet.power), bullets)),
            );
        }
        Scene { size: setup.field, shapes }
    }

    fn scene_with_waves(&self) -> Option<Scene> {
        let Scene { size, shapes } = self.scene();
        Some(Scene { size, shapes: [super::picture::waves(&self.belief()?, size), shapes].concat() })
    }
}
