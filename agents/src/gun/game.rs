//! `gun` as a [`Game`].

use std::sync::Arc;

use sidestep_core::duel::rules::bullet_damage;
use sidestep_core::duel::{Belief, Command, DODGER, Drive, Duel, Event, Gunsight, Percept, SHOOTER};
use sidestep_core::fields::Field;
use sidestep_core::lanes::{Lanes, One};
use sidestep_core::random::{Key, Purpose};
use sidestep_core::scene::Scene;
use sidestep_core::weights::Weights;
use sidestep_core::{
    Action, ActionSpace, Episode, Game, Hindsight, Measure, Projectile, Schedule, Tally, Turn,
};

use super::config::DODGERS;
use super::{GunConfig, GunReward};
use crate::league::name_of;
use crate::seat::{Body, Order};

/// The swing of one hit at power 3, as in the duel.
const SCALE: f64 = 25.0;

/// One battle of `gun`. Its tally is the duel's: shots and hits are those at the dodger.
#[derive(Clone, Debug)]
pub struct GunGame {
    pub(crate) duel: Duel,
    pub(crate) key: Key,
    /// With its spelling.
    pub(crate) dodger: (Arc<str>, Body),
    pub(crate) sight: Gunsight,
    pub(crate) reward: GunReward,
    /// Whether a script gave the last order, and so wants to be asked on every turn.
    pub(crate) is_scripted: bool,
}

impl GunGame {
    /// The truth.
    pub fn duel(&self) -> &Duel {
        &self.duel
    }

    fn lead(&self) -> f64 {
        let [dodger, shooter] = self.duel.percepts();
        shooter.me.energy - dodger.me.energy
    }

    fn shooter_command(&mut self, order: Order) -> Command {
        let drive = self.duel.decide(SHOOTER, Drive::default()).drive;
        let percept = self.duel.percepts()[SHOOTER];
        match order {
            Order::Direct { command, .. } | Order::Controls(command) => Command { drive, ..command },
            Order::Action(action) => {
                if let (Action::Discrete(choice), true) =
                    (action, self.sight.is_aiming() || percept.turn == 0)
                {
                    self.sight.begin_step(choice);
                }
                self.sight.decide(percept, drive)
            }
        }
    }
}

impl Game for GunGame {
    const NAME: &'static str = "gun";
    const SHOOTERS: &'static [&'static str] = &DODGERS;
    const MEASURES: &'static [Measure] = &[
        Measure { higher_is_better: true, ..Measure::HIT_RATE },
        Measure { higher_is_better: true, ..Measure::DAMAGE_PER_ROUND },
        Measure { higher_is_better: false, ..Measure::MEAN_DISTANCE },
    ];
    const PERCEPT_FIELDS: &'static [&'static str] = Duel::PERCEPT_FIELDS;
    const TURNS_PER_SECOND: u32 = Duel::TURNS_PER_SECOND;

    type Config = GunConfig;
    type Percept = Percept;
    type Command = Order;
    type Belief = Belief;

    fn schedule(config: &GunConfig) -> Schedule {
        config.schedule
    }

    fn fields(_: &GunConfig) -> Vec<Field> {
        Gunsight::fields()
    }

    fn action_space(config: &GunConfig) -> ActionSpace {
        ActionSpace::Discrete(Self::action_parts(config).iter().product())
    }

    fn action_parts(config: &GunConfig) -> Vec<u32> {
        Gunsight::parts(config.power)
    }

    fn aim_part(_: &GunConfig) -> Option<usize> {
        Some(0)
    }

    fn footprint(config: &GunConfig) -> usize {
        let duel = config.duel();
        let on = |setup: &_| {
            let dodger = config.dodger.iter().map(|dodger| dodger.novice().footprint(setup)).max();
            dodger.unwrap_or(0) + Gunsight::footprint(setup)
        };
        size_of::<Self>() + Duel::footprint(&duel) + config.battlefield.most(duel.rules, on)
    }

    fn new(config: &GunConfig, key: Key) -> Self {
        let mut game = Self {
            duel: Duel::new(&config.duel(), key),
            key,
            dodger: config.dodger.draw(&mut key.battle_stream(Purpose::Battle)).seated(),
            sight: Gunsight::default(),
            reward: config.reward,
            is_scripted: false,
        };
        game.start_round(config, key);
        game
    }

    fn start_round(&mut self, config: &GunConfig, key: Key) {
        if self.duel.has_begun() {
            self.dodger.1.end_round(self.duel.percepts()[DODGER], self.duel.over(One::ALL).any());
        }
        self.duel.start_round(&config.duel(), key);
        self.key = key;
        config.dodger.draw(&mut key.battle_stream(Purpose::Battle)).take_seat(&mut self.dodger, key);
        self.sight.start_round(config.power, config.schedule.frame_skip, key);
        if config.schedule.episode == Episode::Round {
            self.sight.start_episode();
        }
        self.sight.see(self.duel.percepts()[SHOOTER]);
        self.reward = config.reward;
        self.is_scripted = false;
    }

    fn turn(&mut self, order: Order) -> Turn {
        let lead = self.lead();
        let drive = self.dodger.1.dodge(&self.duel, (self.percept().turn == 0).then_some(self.key));
        let commands = [self.duel.decide(DODGER, drive), self.shooter_command(order)];
        self.is_scripted = !matches!(order, Order::Action(_));
        self.duel.obey(commands);
        self.sight.see(self.duel.percepts()[SHOOTER]);

        let over = self.duel.over(One::ALL).any();
        if over {
            self.sight.end_round();
        }
        let hits = self.percept().events.iter().filter(|event| matches!(event, Event::BulletHit { .. }));
        let reward = match self.reward {
            GunReward::Energy => (self.lead() - lead) / SCALE,
            GunReward::Hits => hits.count() as f64,
        };
        Turn { reward, over }
    }

    fn awaits_action(&self) -> bool {
        self.is_scripted || self.sight.is_aiming()
    }

    fn is_aiming(&self) -> bool {
        self.sight.is_aiming()
    }

    fn hindsight(&self) -> &[Hindsight] {
        self.sight.hindsight()
    }

    fn weights(&self) -> Vec<Weights> {
        self.dodger.1.weights().into_iter().cloned().collect()
    }

    fn percept(&self) -> &Percept {
        self.duel.percepts()[SHOOTER]
    }

    fn observe(&self, out: &mut [f32]) {
        self.sight.write(self.percept(), out);
    }

    fn command(&self, action: Action) -> Order {
        Order::Action(action)
    }

    fn action(&self, order: Order) -> Action {
        let powers = self.sight.powers();
        match order {
            // A teacher may choose a power where its pupil has none to choose.
            Order::Action(Action::Discrete(choice)) if powers.low == powers.high => {
                Action::Discrete(choice % Gunsight::AIMS)
            }
            Order::Action(action) => action,
            Order::Direct { command, power } => {
                Action::Discrete(self.sight.nearest(self.percept(), command.gun_turn, power))
            }
            Order::Controls(command) => self.action(Order::Direct { command, power: command.fire }),
        }
    }

    fn tally(&self) -> Tally {
        self.duel.tally()
    }

    fn shooter_name(&self) -> String {
        name_of(&self.dodger.0).into()
    }

    fn belief(&self) -> Option<Belief> {
        None
    }

    fn write_percept(&self, out: &mut [f64]) {
        out.copy_from_slice(&self.percept().row()[..Self::PERCEPT_FIELDS.len()]);
    }

    fn projectiles(&self) -> impl Iterator<Item = Projectile> {
        let flights = self.duel.world().flights(DODGER);
        flights.map(|bullet| Projectile {
            position: bullet.position,
            velocity: bullet.step,
            damage: bullet_damage(bullet.power),
        })
    }

    fn scene(&self) -> Scene {
        self.duel.scene()
    }
}
