//! `versus` as a [`Game`].

use serde::{Deserialize, Serialize};
use sidestep_core::duel::rules::classic::Points;
use sidestep_core::duel::{ActionKind, Belief, Duel, Percept, World, direct};
use sidestep_core::fields::Field;
use sidestep_core::lanes::{Each, LaneSet, Lanes, One};
use sidestep_core::random::{Key, Purpose};
use sidestep_core::scene::Scene;
use sidestep_core::weights::Weights;
use sidestep_core::{
    Action, ActionSlice, ActionSpace, Block, Game, Hindsight, Measure, Projectile, Schedule, Tally, Turn,
};

use super::config::under;
use super::play::{block_like, second_key};
use super::side::{self, Scripts, Side};
use super::{ROBOT_NAMES, VersusConfig, VersusReward};
use crate::gun::GunGame;
use crate::league::name_of;
use crate::seat::{Order, Robot};

/// What the two seats are called where both are outside.
const SEATS: [&str; 2] = ["red", "blue"];

/// One battle of `versus` in each lane. Its tally is that of the first seat, whose shots and hits are those at it.
#[derive(Clone, Debug)]
pub struct Versus<L: Lanes = One> {
    pub(crate) duel: Duel<L>,
    pub(crate) key: Each<Key, L>,
    pub(crate) first: Side<L>,
    pub(crate) second: Second<L>,
    pub(crate) points: Points<L>,
    pub(crate) reward: Each<VersusReward, L>,
    /// How many actions one seat has.
    pub(crate) actions: u32,
    /// The lanes in which a script gave the last order, and so wants to be asked on every turn.
    pub(crate) is_scripted: LaneSet,
    /// The first seat's last percept of the round before, and whether that was decided, for a robot that plays the seat
    /// from outside. It is read only as a round starts, and so is neither stored nor taken into a block.
    pub(crate) ending: Option<Box<(Percept, bool)>>,
}

/// Who has the second seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(
    serialize = "Scripts<Robot, L>: Serialize, Side<L>: Serialize",
    deserialize = "Scripts<Robot, L>: Deserialize<'de>, Side<L>: Deserialize<'de>"
))]
#[allow(clippy::large_enum_variant, reason = "a seat is worth keeping in line, for the cache")]
pub(crate) enum Second<L: Lanes = One> {
    Robot(Scripts<Robot, L>),
    Outside(Side<L>),
}

impl<L: Lanes> Second<L> {
    /// Its side, if it is outside.
    #[inline(always)]
    pub(super) fn side(&self) -> Option<&Side<L>> {
        if let Self::Outside(side) = self { Some(side) } else { None }
    }
}

impl Versus {
    /// The truth.
    pub fn duel(&self) -> &Duel {
        &self.duel
    }

    /// What the second robot believed as it answered `percept`.
    pub(crate) fn second_belief(&self, percept: &Percept) -> Option<Belief> {
        self.opponent()?.1.belief(percept)
    }

    /// Tells the policies among the scripts the last percepts of a round. They are otherwise told one only when they answer it.
    fn end_round(&mut self) -> (Percept, bool) {
        let ([first, second], is_decided) = (self.duel.percepts(), self.duel.game.deaths().any());
        // Where a whole robot had the seat, these have not played.
        if !self.is_scripted.any() {
            self.first.end_round(first, is_decided);
        }
        match &mut self.second {
            Second::Robot(seated) => {
                seated.iter_mut().for_each(|robot| robot.1.end_round(second, is_decided))
            }
            Second::Outside(side) => side.end_round(second, is_decided),
        }
        (first.clone(), is_decided)
    }

    /// The robot in the second seat, with its spelling, unless that seat is outside.
    fn opponent(&self) -> Option<(&str, &Robot)> {
        let Second::Robot(seated) = &self.second else { return None };
        seated.as_deref().map(|(spelling, robot)| (&**spelling, robot))
    }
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
        config.schedule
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
        (config.has_gunsight() && config.seats == 1).then_some(config.body.is_none().into())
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
        let on = |setup: &_| {
            let body = config.body.as_ref().map_or(0, |body| body.novice().footprint(setup));
            let gun = config.gun.as_ref().map_or(0, |gun| gun.novice().footprint(setup));
            let side = harness.footprint(setup) + body + gun;
            let robots = config.opponent.iter().map(|robot| robot.novice().footprint(setup));
            side + if config.seats == 2 { side } else { robots.max().unwrap_or(0) }
        };
        2 * size_of::<Self>() + Duel::footprint(&duel) + config.battlefield.most(duel.rules, on)
    }

    fn new(config: &VersusConfig, key: Key) -> Self {
        let mut game = Self {
            duel: Duel::new(&config.duel(), key),
            key: key.into(),
            first: Side::new(config),
            second: if config.seats == 1 {
                Second::Robot(Each::default())
            } else {
                Second::Outside(Side::new(config))
            },
            points: Points::default(),
            reward: config.reward.into(),
            actions: config.seat_parts().iter().product(),
            is_scripted: LaneSet::NONE,
            ending: None,
        };
        game.start_round(config, key);
        game
    }

    fn start_round(&mut self, config: &VersusConfig, key: Key) {
        self.ending = self.duel.has_begun().then(|| self.end_round().into());
        self.duel.start_round(&config.duel(), key);
        *self.key = key;
        if let Second::Robot(seated) = &mut self.second {
            side::seat(Some(config.opponent.draw(&mut key.battle_stream(Purpose::Battle))), seated, key);
        }
        let is_direct = config.action == ActionKind::Direct;
        self.duel.game.give_radar(0, is_direct);
        self.duel.game.give_radar(1, self.opponent().map_or(is_direct, |(_, robot)| robot.has_own_radar()));

        let [first, second] = self.duel.percepts();
        self.first.start_round(config, key, first);
        if let Second::Outside(side) = &mut self.second {
            side.start_round(config, second_key(key), second);
        }
        if let World::Classic(world, _) = self.duel.world() {
            self.points = Points::new(world);
        }
        *self.reward = config.reward;
        self.is_scripted = LaneSet::NONE;
    }

    fn turn(&mut self, order: Order) -> Turn {
        let (action, script, has_own_radar) = match order {
            Order::Action(action) => (action, None, self.first.harness.is_direct()),
            Order::Direct { command, .. } => (Action::Discrete(0), Some(command), false),
            Order::Controls(command) => (Action::Discrete(0), Some(command), true),
        };
        // A league's agent need not be of the kind that the config is for.
        self.duel.game.give_radar(0, has_own_radar);
        let (reward, over) = self.play(ActionSlice::Discrete(&[action.choice().into()]), script, One::ALL);
        Turn { reward, over: over.any() }
    }

    #[inline]
    fn awaits_action(&self) -> bool {
        self.awaits()
    }

    fn is_aiming(&self) -> bool {
        self.first.harness.is_aiming(0)
    }

    fn hindsight(&self) -> &[Hindsight] {
        self.summary_of(0).hindsight
    }

    fn weights(&self) -> Vec<Weights> {
        let robot = self.opponent().map(|(_, robot)| robot.weights()).unwrap_or_default();
        self.sides().flat_map(|(_, side)| side.weights()).chain(robot).collect()
    }

    fn block(&self) -> Option<Box<dyn Block<Self>>> {
        block_like(self)
    }

    #[inline]
    fn prefetch(&self, hops: usize) {
        self.fetch(hops);
    }

    #[inline]
    fn percept(&self) -> &Percept {
        self.duel.percept()
    }

    fn observe(&self, out: &mut [f32]) {
        self.write(One::ALL, out, out.len());
    }

    #[inline]
    fn command(&self, action: Action) -> Order {
        Order::Action(action)
    }

    fn action(&self, order: Order) -> Action {
        match order {
            Order::Action(action) => action,
            Order::Direct { command, power } => self.first.harness.nearest(self.percept(), command, power),
            Order::Controls(command) => Action::Discrete(direct::nearest(command)),
        }
    }

    fn tally(&self) -> Tally {
        self.summary_of(0).tally
    }

    fn shooter_name(&self) -> String {
        self.opponent().map_or(SEATS[1], |(spelling, _)| name_of(spelling)).into()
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
