//! The duel as a [`Game`]: the world, the two robots' percepts, and who answers them.

use super::{block, hints};
use crate::duel::rules::{HALF_WIDTH, bullet_damage};
use crate::duel::shooters::Gunner;
use crate::duel::{
    ActionKind, Belief, Command, DODGER, Drive, DuelConfig, Event, GunName, Match, Observer, Percept, Player,
    Reward, Rules, SHOOTER, Setup, World, observation,
};
use crate::fields::Field;
use crate::geometry::Point;
use crate::lanes::{LaneSet, Lanes, One};
use crate::random::Key;
use crate::scene::{self, Scene, Shape};
use crate::weights::Weights;
use crate::{Action, ActionSpace, Aim, Block, Game, Measure, Projectile, Schedule, Tally, Turn};

/// One battle of the duel in each lane.
#[derive(Clone, Debug)]
pub struct Duel<L: Lanes = One> {
    /// The match. Another game may play it with commands of its own.
    pub game: Match<L>,
    /// What each robot asked for in the last turn.
    pub commands: [Command<L::Double>; 2],
    pub(crate) players: [Player<L>; 2],
    pub(crate) observer: Observer<L>,
    pub(crate) action: ActionKind,
    pub(crate) reward: Reward<L>,
}

impl Duel {
    /// The truth.
    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// What each robot asked for in the last turn.
    pub fn commands(&self) -> &[Command; 2] {
        &self.commands
    }

    /// The gun that this battle drew.
    pub fn shooter(&self) -> GunName {
        self.players[SHOOTER].gunner().map(Gunner::name).unwrap_or_default()
    }

    /// What each seat was told after the last turn. A player may be shown its own alone.
    #[inline]
    pub fn percepts(&self) -> [&Percept; 2] {
        [self.game.percept(DODGER), self.game.percept(SHOOTER)]
    }

    /// Whether a turn of its round has been played.
    pub fn has_begun(&self) -> bool {
        self.percept().turn > 0
    }

    /// What a policy answers in this duel.
    pub fn action_kind(&self) -> ActionKind {
        self.action
    }

    /// What writes the dodger's observations.
    pub fn observer(&self) -> &Observer {
        &self.observer
    }

    /// What the player in `seat` would do in the coming turn, if an outside body were given `drive`.
    /// With [`obey`](Self::obey), this lets another game seat players of its own in a duel.
    pub fn decide(&mut self, seat: usize, drive: Drive) -> Command {
        self.players[seat].decide(self.game.percept(seat), drive)
    }

    /// Plays one turn of these commands, whoever gave them. Nobody observes it, and nobody is paid.
    pub fn obey(&mut self, commands: [Command; 2]) {
        self.commands = commands;
        self.game.play(&commands, One::ALL, [One::ALL; 2]);
    }
}

impl<L: Lanes> Duel<L> {
    /// The lanes, of those `on`, whose round is over: a robot has died, or the shooter can no longer fire and no
    /// bullet flies.
    #[inline(always)]
    pub fn over(&self, on: LaneSet) -> LaneSet {
        let world = self.game.world();
        let mut over = self.game.deaths() & on;
        for lane in on - self.players[SHOOTER].can_fire(world.status(SHOOTER).energy) {
            let is_empty = |owner| world.flights_in(lane, owner).next().is_none();
            over |= LaneSet::only_if(lane, is_empty(DODGER) && is_empty(SHOOTER));
        }
        over
    }

    /// Plays one turn in the lanes `on`, in which the dodger does `drive`. Returns its reward.
    #[inline(always)]
    pub(super) fn play(&mut self, drive: Drive<L::Double>, on: LaneSet) -> L::Double {
        let Self { game, commands, players: [dodger, shooter], observer, reward, .. } = self;
        let before = game.world().status(DODGER).motion.position;
        dodger.act(&game.percepts(DODGER), &drive, on, &mut commands[DODGER]);
        shooter.act(&game.percepts(SHOOTER), &drive, on, &mut commands[SHOOTER]);
        game.play(commands, on, [dodger.reads_whole() | observer.reads_whole(), shooter.reads_whole()]);
        observer.see_all(&game.percepts(DODGER), on);
        reward.pay(game, shooter, &before, on)
    }

    /// Writes the observations of the lanes `on` to rows of `out` that start `stride` floats apart.
    #[inline(always)]
    pub(super) fn write(&self, on: LaneSet, out: &mut [f32], stride: usize) {
        let true_bullets = |lane| self.game.world().flights_in(lane, SHOOTER);
        self.observer.write_all(&self.game.percepts(DODGER), true_bullets, on, out, stride);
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
        config.schedule
    }

    fn fields(config: &DuelConfig) -> Vec<Field> {
        config.observation.fields()
    }

    fn action_space(config: &DuelConfig) -> ActionSpace {
        config.action.space()
    }

    fn footprint(config: &DuelConfig) -> usize {
        let on = |setup: &Setup| {
            let shooter = config.shooter.iter().map(|named| named.gun().footprint(setup)).max();
            let dodger_gun = config.dodger_gun.map(|gun| gun.footprint(setup));
            let lists = 4 * Event::ROOM * size_of::<Event>() + 400 * setup.most_bullets();
            lists + config.observation.footprint(setup) + shooter.unwrap_or(0) + dodger_gun.unwrap_or(0)
        };
        // In a batch, a lane of a block and the blank that it was traded for each take this much.
        let fixed = size_of::<Self>() + 2 * size_of::<Gunner>() + 1600;
        2 * fixed + config.battlefield.most(config.rules, on)
    }

    fn new(config: &DuelConfig, key: Key) -> Self {
        let mut duel = Self::empty(config.rules, config.observation, config.action);
        duel.start_round(config, key);
        duel
    }

    fn start_round(&mut self, config: &DuelConfig, key: Key) {
        if self.has_begun() {
            let is_decided = self.over(One::ALL).any();
            for (seat, player) in self.players.iter_mut().enumerate() {
                player
                    .gunner
                    .iter_mut()
                    .for_each(|gunner| gunner.end_round(self.game.percept(seat), is_decided));
            }
        }
        self.game.start_round(config.setup_in(key), key);
        self.commands = Default::default();
        for seat in [DODGER, SHOOTER] {
            self.players[seat].start_round(seat, config, key);
        }
        self.observer.start_round(&config.setup_in(key), config.pace(), key);
        self.observer.see(self.game.percept(DODGER));
        self.reward = Reward::new(config.reward, 0.0);
    }

    fn weights(&self) -> Vec<Weights> {
        self.players[SHOOTER].gunner().and_then(Gunner::weights).into_iter().cloned().collect()
    }

    fn hand_aim(&mut self, aim: Aim) {
        self.players[SHOOTER].hand_aim(aim);
    }

    fn turn(&mut self, drive: Drive) -> Turn {
        Turn { reward: self.play(drive, One::ALL), over: self.over(One::ALL).any() }
    }

    fn block(&self) -> Option<Box<dyn Block<Self>>> {
        block::like(self)
    }

    #[inline]
    fn prefetch(&self, hops: usize) {
        hints::duel(self, hops);
    }

    #[inline]
    fn percept(&self) -> &Percept {
        self.game.percept(DODGER)
    }

    fn observe(&self, out: &mut [f32]) {
        self.write(One::ALL, out, out.len());
    }

    #[inline]
    fn command(&self, action: Action) -> Drive {
        self.action.drive(action, self.percept())
    }

    fn action(&self, drive: Drive) -> Action {
        self.action.nearest(drive, self.percept())
    }

    fn tally(&self) -> Tally {
        self.game.tally(0)
    }

    fn shooter_name(&self) -> String {
        self.players[SHOOTER].gunner().map(Gunner::shown).unwrap_or_default()
    }

    fn belief(&self) -> Option<Belief> {
        self.observer.belief(self.percept())
    }

    fn write_percept(&self, out: &mut [f64]) {
        out.copy_from_slice(&self.percept().row()[..Self::PERCEPT_FIELDS.len()]);
    }

    fn projectiles(&self) -> impl Iterator<Item = Projectile> {
        self.world().flights(SHOOTER).map(|bullet| Projectile {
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
            let status = self.world().status(robot);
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
            let flights = self.world().flights(robot);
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
