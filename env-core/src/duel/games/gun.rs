//! `gun`: the duel from the shooter's seat. A step is one shot: the learner aims, and a script swings and fires.

use super::config::start_dodger_gun;
use super::reward::ENERGY_SCALE;
use super::{DODGER, GunKeys, GunReward, Lineup, Match, Order, SHOOTER, Script, picture};
use crate::duel::battlefield::Drawn;
use crate::duel::observation::BASIC_COLUMNS;
use crate::duel::power::RESERVE;
use crate::duel::{Belief, Command, Drive, Event, Gunsight, Percept, Power, Setup};
use crate::fields::Field;
use crate::lanes::{Lanes, One};
use crate::random::Key;
use crate::scene::{Canvas, Scene};
use crate::weights::Weights;
use crate::{
    Action, ActionSpace, Episode, Game, Inspect, Measure, Projectile, Schedule, Summary, Tally, Turn,
};

/// One battle of `gun`. Its tally is the duel's: shots and hits are those at the dodger.
#[derive(Clone, Debug)]
pub struct GunGame<C: Lineup<GunKeys> = GunKeys> {
    pub(super) game: Match<One, C::Script>,
    pub(super) sight: Gunsight,
    pub(super) reward: GunReward,
    /// Whether a script gave the last order, and so wants to be asked on every turn.
    pub(super) is_scripted: bool,
}

impl<C: Lineup<GunKeys>> GunGame<C> {
    /// The match, truth and all.
    pub fn as_match(&self) -> &Match<One, C::Script> {
        &self.game
    }

    /// The powers that the shooter may fire with in this round.
    pub fn powers(&self) -> Power {
        self.sight.powers()
    }

    fn lead(&self) -> f64 {
        let [dodger, shooter] = self.game.percepts();
        shooter.me.energy - dodger.me.energy
    }

    fn is_over(&self) -> bool {
        let can_fire = self.percept().me.energy > self.powers().low + RESERVE;
        self.game.dead_or_spent(One::ALL, can_fire.into()).any()
    }

    /// The shooter's shot and gun turn under `order`.
    fn carry_out(&mut self, order: Order) -> Command {
        let (percept, drive) = (self.game.referee.percept(SHOOTER), Drive::default());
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

impl<C: Lineup<GunKeys>> Game for GunGame<C> {
    const NAME: &'static str = "gun";
    const MEASURES: &'static [Measure] = &[
        Measure { higher_is_better: true, ..Measure::HIT_RATE },
        Measure { higher_is_better: true, ..Measure::DAMAGE_PER_ROUND },
        Measure { higher_is_better: false, ..Measure::MEAN_DISTANCE },
    ];

    type Config = C;
    type Percept = Percept;
    type Command = Order;
    type Belief = Belief;

    fn schedule(config: &C) -> Schedule {
        config.game().schedule
    }

    fn fields(config: &C) -> Vec<Field> {
        config.game().gunsight.fields()
    }

    fn action_space(config: &C) -> ActionSpace {
        ActionSpace::Discrete(Self::action_parts(config).iter().product())
    }

    fn action_parts(config: &C) -> Vec<u32> {
        Gunsight::parts(config.game().power)
    }

    fn aim_part(_: &C) -> Option<usize> {
        Some(0)
    }

    fn new(config: &C, key: Key) -> Self {
        let &GunKeys { rules, reward, gunsight, .. } = config.game();
        let mut game =
            Self { game: Match::empty(rules), sight: Gunsight::new(gunsight), reward, is_scripted: false };
        game.start_round(config, key);
        game
    }

    fn start_round(&mut self, config: &C, key: Key) {
        let keys = config.game();
        let setup = keys.battlefield.setup_in(keys.rules, keys.wall_damage, key);
        self.game.end_round(&[DODGER], self.is_over());
        self.game.start_round(setup, key);

        let [dodger, shooter] = &mut self.game.players;
        let seeds = keys.seeds();
        dodger.start_scripts(config.opponent_in(key), None, &seeds, key);
        start_dodger_gun(dodger, keys.dodger_gun, seeds.guns, &setup, keys.power, key);
        shooter.start_mover(*Drawn::Movement.among(&keys.shooter_movement, key), key);

        self.sight.start_round(&setup, keys.power, keys.schedule.frame_skip, key);
        if keys.schedule.episode == Episode::Round {
            self.sight.start_episode();
        }
        self.sight.see(self.game.referee.percept(SHOOTER));
        self.reward = keys.reward;
        self.is_scripted = false;
    }

    fn turn(&mut self, order: Order) -> Turn {
        let lead = self.lead();
        self.is_scripted = !matches!(order, Order::Action(_));
        self.game.commands = [Command::default(), self.carry_out(order)];
        // The dodger may be `oracle`, and so is shown the bullets.
        let Match { referee, commands, players } = &mut self.game;
        let true_bullets = |_| referee.world().flights(SHOOTER);
        players[DODGER].act(&referee.percepts(DODGER), true_bullets, One::ALL, &mut commands[DODGER]);
        self.game.decide(SHOOTER, One::ALL);
        self.game.play(One::ALL, [One::ALL; 2]);
        self.sight.see(self.game.referee.percept(SHOOTER));

        let over = self.is_over();
        if over {
            self.sight.end_round();
        }
        let hits = self.percept().events.iter().filter(|event| matches!(event, Event::BulletHit { .. }));
        let reward = match self.reward {
            GunReward::Energy => (self.lead() - lead) / ENERGY_SCALE,
            GunReward::Hits => hits.count() as f64,
        };
        Turn { reward, over }
    }

    fn awaits_action(&self) -> bool {
        self.is_scripted || self.sight.is_aiming()
    }

    fn percept(&self) -> &Percept {
        self.game.referee.percept(SHOOTER)
    }

    fn observe(&self, out: &mut [f32]) {
        self.sight.write(self.percept(), out);
    }

    fn command(&self, action: Action) -> Order {
        Order::Action(action)
    }

    fn action(&self, order: Order) -> Action {
        match order {
            // A teacher may choose a power where its learner has none to choose.
            Order::Action(Action::Discrete(choice)) if self.powers().low == self.powers().high => {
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
        self.game.referee.tally(0)
    }

    fn summary(&self) -> Summary<'_> {
        self.sight.summary(self.tally())
    }
}

impl<C: Lineup<GunKeys>> Inspect for GunGame<C> {
    const SHOOTERS: &'static [&'static str] = C::OPPONENTS;
    const PERCEPT_FIELDS: &'static [&'static str] = BASIC_COLUMNS;
    const TURNS_PER_SECOND: u32 = picture::TURNS_PER_SECOND;

    fn footprint(config: &C) -> usize {
        let keys = config.game();
        let on = |setup: &Setup| {
            let dodger = config.opponents().map(|(_, dodger)| dodger.footprint(setup)).max().unwrap_or(0);
            let dodger_gun = keys.dodger_gun.map_or(0, |gun| gun.footprint(setup));
            <Match>::footprint(setup) + keys.gunsight.footprint(setup) + dodger + dodger_gun
        };
        2 * size_of::<Self>() + keys.battlefield.most(keys.rules, on)
    }

    fn shooter_name(&self) -> String {
        self.game.players[DODGER].script_name().unwrap_or_default()
    }

    fn weights(&self) -> Vec<Weights> {
        self.game.weights()
    }

    fn write_percept(&self, out: &mut [f64]) {
        out.copy_from_slice(&self.percept().row()[..BASIC_COLUMNS.len()]);
    }

    fn projectiles(&self) -> impl Iterator<Item = Projectile> {
        self.game.projectiles(SHOOTER)
    }

    fn scene(&self, canvas: Canvas) -> Scene {
        picture::scene(&self.game.referee, &[], canvas)
    }
}

impl Lineup<Self> for GunKeys {
    type Script = ();

    fn game(&self) -> &Self {
        self
    }
}
