//! `versus` as a [`Game`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sidestep_core::duel::rules::classic::Points;
use sidestep_core::duel::{Belief, Command, Duel, Observer, Percept, World};
use sidestep_core::fields::Field;
use sidestep_core::random::Key;
use sidestep_core::scene::Scene;
use sidestep_core::weights::Weights;
use sidestep_core::{
    Action, ActionSpace, Game, Hindsight, Measure, Projectile, Schedule, Tally, Turn, vectorised,
};

use super::config::under;
use super::side::Side;
use super::{ROBOT_NAMES, VersusConfig, VersusReward};
use crate::gun::GunGame;
use crate::league::name_of;
use crate::seat::{Order, Robot};

/// What the two seats are called where both are outside.
const SEATS: [&str; 2] = ["red", "blue"];
/// About what winning a round is worth.
const SCALE: f64 = 100.0;
/// The seats whose observations are written at a time.
const BLOCK: usize = 16;

/// One battle of `versus`. Its tally is that of the first seat, whose shots and hits are those at it.
#[derive(Clone, Debug)]
pub struct Versus {
    pub(crate) duel: Duel,
    pub(crate) key: Key,
    pub(crate) first: Side,
    pub(crate) second: Second,
    pub(crate) points: Points,
    pub(crate) reward: VersusReward,
    /// How many actions one seat has.
    pub(crate) actions: u32,
    /// Whether a script gave the last order, and so wants to be asked on every turn.
    pub(crate) is_scripted: bool,
}

/// Who has the second seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a seat is worth keeping in line, for the cache")]
pub(crate) enum Second {
    /// With its spelling.
    Robot((Arc<str>, Robot)),
    Outside(Side),
}

impl Versus {
    /// The truth.
    pub fn duel(&self) -> &Duel {
        &self.duel
    }

    /// What the second robot believed as it answered `percept`.
    pub(crate) fn second_belief(&self, percept: &Percept) -> Option<Belief> {
        match &self.second {
            Second::Robot((_, robot)) => robot.belief(percept),
            Second::Outside(_) => None,
        }
    }

    /// The seats that are outside, each with its percept.
    #[inline]
    fn sides(&self) -> impl Iterator<Item = (&Side, &Percept)> {
        let second = if let Second::Outside(side) = &self.second { Some(side) } else { None };
        [&self.first].into_iter().chain(second).zip(self.duel.percepts())
    }

    /// What the reward is the change in.
    #[inline]
    fn lead(&self) -> f64 {
        let ([own, theirs], [me, enemy]) = (self.points.each(), self.duel.percepts());
        let energy = if self.reward == VersusReward::Energy { me.me.energy - enemy.me.energy } else { 0.0 };
        (own - theirs + energy) / SCALE
    }

    #[inline(always)]
    fn commands(&mut self, order: Order) -> [Command; 2] {
        let [first, second] = self.duel.percepts();
        let new_round = (first.turn == 0).then_some(self.key);
        let both = if let Order::Action(Action::Discrete(both)) = order { both } else { 0 };
        let [own, other] = [both % self.actions, both / self.actions].map(Action::Discrete);
        [
            match order {
                Order::Action(_) => self.first.command(first, own, new_round),
                Order::Direct { command, .. } => command,
            },
            match &mut self.second {
                Second::Robot((_, robot)) => robot.decide(second, new_round.map(second_key)),
                Second::Outside(side) => side.command(second, other, new_round.map(second_key)),
            },
        ]
    }

    #[inline(always)]
    fn play(&mut self, order: Order) -> Turn {
        let lead = self.lead();
        let commands = self.commands(order);
        self.is_scripted = matches!(order, Order::Direct { .. });
        self.duel.obey(commands);
        if let World::Classic(world, _) = self.duel.world() {
            self.points.count(world);
        }
        let [first, second] = self.duel.percepts();
        self.first.harness.see(first);
        if let Second::Outside(side) = &mut self.second {
            side.harness.see(second);
        }
        let over = self.duel.has_death();
        if over {
            self.first.end_round();
            if let Second::Outside(side) = &mut self.second {
                side.end_round();
            }
        }
        Turn { reward: self.lead() - lead, over }
    }
}

/// The key of the second seat's own draws. Like robots would otherwise roll the same dice.
fn second_key(key: Key) -> Key {
    Key { battle: !key.battle, ..key }
}

impl Game for Versus {
    const NAME: &'static str = "versus";
    const SHOOTERS: &'static [&'static str] = &ROBOT_NAMES;
    const MEASURES: &'static [Measure] =
        &[Measure::SCORE_SHARE, Measure::SURVIVAL, Measure::HIT_RATE, Measure::MEAN_DISTANCE];
    const PERCEPT_FIELDS: &'static [&'static str] = Duel::PERCEPT_FIELDS;
    const TURNS_PER_SECOND: u32 = Duel::TURNS_PER_SECOND;

    type Config = VersusConfig;
    type Percept = Percept;
    type Command = Order;
    type Belief = Belief;

    fn schedule(config: &VersusConfig) -> Schedule {
        let &VersusConfig { frame_skip, max_turns, rounds, episode, run, .. } = config;
        Schedule { frame_skip, max_turns, rounds, episode, run }
    }

    fn fields(config: &VersusConfig) -> Vec<Field> {
        let own = config.seat_fields();
        if config.seats == 1 { own } else { SEATS.map(|seat| under(seat, own.clone())).concat() }
    }

    fn action_space(config: &VersusConfig) -> ActionSpace {
        ActionSpace::Discrete(Self::action_parts(config).iter().product())
    }

    fn action_parts(config: &VersusConfig) -> Vec<u32> {
        config.seat_parts().repeat(config.seats as usize)
    }

    fn aim_part(config: &VersusConfig) -> Option<usize> {
        (config.gun.is_none() && config.seats == 1).then_some(config.body.is_none().into())
    }

    fn policy_game(config: &VersusConfig) -> &'static str {
        match (&config.body, &config.gun) {
            (None, None) => Self::NAME,
            (Some(_), None) => GunGame::NAME,
            (_, Some(_)) => Duel::NAME,
        }
    }

    fn footprint(config: &VersusConfig) -> usize {
        let (duel, harness) = (config.duel(), config.harness());
        let on = |setup| {
            let body = config.body.as_ref().map_or(0, |body| body.novice().footprint(&setup));
            let gun = config.gun.as_ref().map_or(0, |gun| gun.novice().footprint(&setup));
            let side = harness.footprint(&setup) + body + gun;
            let robots = config.opponent.all().iter().map(|robot| robot.novice().footprint(&setup));
            side + if config.seats == 2 { side } else { robots.max().unwrap_or(0) }
        };
        size_of::<Self>() + Duel::footprint(&duel) + duel.setups().map(on).max().unwrap_or(0)
    }

    fn new(config: &VersusConfig, key: Key) -> Self {
        let mut game = Self {
            duel: Duel::new(&config.duel(), key),
            key,
            first: Side::new(config),
            second: match config.seats {
                1 => Second::Robot(config.opponent.draw(key).seated()),
                _ => Second::Outside(Side::new(config)),
            },
            points: Points::default(),
            reward: config.reward,
            actions: config.seat_parts().iter().product(),
            is_scripted: false,
        };
        game.start_round(config, key);
        game
    }

    fn start_round(&mut self, config: &VersusConfig, key: Key) {
        self.duel.start_round(&config.duel(), key);
        self.key = key;
        let [first, second] = self.duel.percepts();
        self.first.start_round(config, key, first);
        match &mut self.second {
            Second::Robot(seated) => config.opponent.draw(key).take_seat(seated, key),
            Second::Outside(side) => side.start_round(config, second_key(key), second),
        }
        if let World::Classic(world, _) = self.duel.world() {
            self.points = Points::new(world);
        }
        self.reward = config.reward;
        self.is_scripted = false;
    }

    fn turn(&mut self, order: Order) -> Turn {
        vectorised(
            #[inline(always)]
            || self.play(order),
        )
    }

    #[inline]
    fn awaits_action(&self) -> bool {
        self.is_scripted || self.sides().any(|(side, percept)| side.harness.begins_step(percept))
    }

    fn is_aiming(&self) -> bool {
        self.first.harness.is_aiming()
    }

    fn hindsight(&self) -> &[Hindsight] {
        self.first.harness.sight.as_ref().map_or(&[], |sight| sight.hindsight())
    }

    fn weights(&self) -> Vec<Weights> {
        let robot = if let Second::Robot((_, robot)) = &self.second { robot.weights() } else { Vec::new() };
        self.sides().flat_map(|(side, _)| side.weights()).chain(robot).collect()
    }

    #[inline(always)]
    fn prefetch(&self, hops: usize) {
        self.duel.world().prefetch(hops);
        for (side, percept) in self.sides() {
            side.harness.prefetch(percept, hops);
        }
    }

    #[inline]
    fn percept(&self) -> &Percept {
        self.duel.percept()
    }

    fn observe(&self, out: &mut [f32]) {
        let width = out.len() / self.sides().count();
        for ((side, percept), out) in self.sides().zip(out.chunks_exact_mut(width.max(1))) {
            side.harness.write(percept, std::iter::empty(), out);
        }
    }

    /// The bodies' parts of a block of seats are written side by side, as the duel's are, and then laid in place.
    fn observe_all<'a>(games: impl ExactSizeIterator<Item = &'a Self>, out: &mut [f32]) {
        let row = out.len() / games.len().max(1);
        let mut games = games.peekable();
        let Some(like) = games.peek().filter(|_| row > 0) else { return };
        let width = row / like.sides().count();
        let body_width = like.first.harness.body_width(width);
        let mut seats = games.flat_map(Self::sides);
        let (mut block, mut bodies) = (Vec::with_capacity(BLOCK), vec![0.0; BLOCK * body_width]);
        for out in out.chunks_mut(BLOCK * width) {
            block.clear();
            block.extend(seats.by_ref().take(BLOCK));
            if body_width > 0 {
                let observers = block.iter().map(|(side, percept)| {
                    (side.harness.observer.as_ref().expect("the games have the same spaces"), *percept)
                });
                Observer::write_all(observers, &mut bodies[..block.len() * body_width]);
            }
            for (index, ((side, percept), out)) in block.iter().zip(out.chunks_exact_mut(width)).enumerate() {
                let (body, gun) = out.split_at_mut(body_width);
                body.copy_from_slice(&bodies[index * body_width..][..body_width]);
                if let Some(sight) = &side.harness.sight {
                    sight.write(percept, gun);
                }
            }
        }
    }

    #[inline]
    fn command(&self, action: Action) -> Order {
        Order::Action(action)
    }

    fn action(&self, order: Order) -> Action {
        match order {
            Order::Action(action) => action,
            Order::Direct { command, power } => self.first.harness.nearest(self.percept(), command, power),
        }
    }

    fn tally(&self) -> Tally {
        let [points, enemy_points] = self.points.each();
        Tally { kills: u64::from(!self.duel.world().alive(1)), points, enemy_points, ..self.duel.tally() }
    }

    fn shooter_name(&self) -> String {
        match &self.second {
            Second::Robot((spelling, _)) => name_of(spelling).into(),
            Second::Outside(_) => SEATS[1].into(),
        }
    }

    fn belief(&self) -> Option<Belief> {
        self.first.belief(self.percept())
    }

    fn write_percept(&self, out: &mut [f64]) {
        self.duel.write_percept(out);
    }

    fn projectiles(&self) -> impl Iterator<Item = Projectile> {
        self.duel.projectiles()
    }

    fn scene(&self) -> Scene {
        self.duel.scene()
    }
}
