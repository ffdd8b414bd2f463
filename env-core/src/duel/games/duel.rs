//! The duel: the learner drives, and a script fires at it.

use super::reward::Reward;
use super::{DODGER, DuelConfig, Match, SHOOTER, hints, picture};
use crate::block::{Widen, widest_block};
use crate::duel::observation::BASIC_COLUMNS;
use crate::duel::shooters::Gunner;
use crate::duel::{
    ActionKind, Belief, Command, Drive, GunName, ObservationKind, Observer, Percept, RewardKind, Rules,
    Setup, World,
};
use crate::fields::Field;
use crate::lanes::{LaneSet, Lanes, One};
use crate::random::Key;
use crate::scene::{Canvas, Scene};
use crate::weights::Weights;
use crate::{
    Action, ActionSlice, ActionSpace, Aim, Block, Game, Inspect, Measure, Outcome, Projectile, Schedule,
    Summary, Tally, Turn,
};

/// One battle of the duel in each lane.
#[derive(Clone, Debug)]
pub struct Duel<L: Lanes = One> {
    pub(super) game: Match<L>,
    pub(super) observer: Observer<L>,
    pub(super) action: ActionKind,
    pub(super) reward: Reward<L>,
}

impl Duel {
    /// The match, truth and all.
    pub fn as_match(&self) -> &Match {
        &self.game
    }

    /// The truth.
    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// What each seat was told after the last turn. A player may be shown its own alone.
    #[inline]
    pub fn percepts(&self) -> [&Percept; 2] {
        self.game.percepts()
    }

    /// What a policy answers in this duel.
    pub fn action_kind(&self) -> ActionKind {
        self.action
    }
}

impl<L: Lanes> Duel<L> {
    fn empty(rules: Rules, observation: ObservationKind, action: ActionKind) -> Self {
        Self {
            game: Match::empty(rules),
            observer: Observer::empty(observation),
            action,
            reward: Reward::default(),
        }
    }

    /// The lanes, of those `on`, whose round is over.
    #[inline(always)]
    fn over(&self, on: LaneSet) -> LaneSet {
        let energy = self.game.referee.world().status(SHOOTER).energy;
        self.game.dead_or_spent(on, self.game.players[SHOOTER].can_fire(energy))
    }

    /// Plays one turn in the lanes `on`, in which the dodger does `drive`. Returns its reward.
    #[inline(always)]
    fn play(&mut self, drive: Drive<L::Double>, on: LaneSet) -> L::Double {
        let Self { game, observer, reward, .. } = self;
        let before = game.referee.world().status(DODGER).motion.position;
        game.commands[DODGER] = drive.into();
        game.commands[SHOOTER] = Command::default();
        game.decide(DODGER, on);
        game.decide(SHOOTER, on);
        game.play(on, [observer.reads_whole(), LaneSet::NONE]);
        observer.see_all(&game.referee.percepts(DODGER), on);
        reward.pay(game, &before, on)
    }
}

impl Game for Duel {
    const NAME: &'static str = "duel";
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

    fn new(config: &DuelConfig, key: Key) -> Self {
        let mut duel = Self::empty(config.rules, config.observation, config.action);
        duel.start_round(config, key);
        duel
    }

    fn start_round(&mut self, config: &DuelConfig, key: Key) {
        let setup = config.setup_in(key);
        self.game.end_round(&[DODGER, SHOOTER], self.over(One::ALL).any());
        self.game.start_round(setup, key);
        for (seat, player) in self.game.players.iter_mut().enumerate() {
            config.start_player(player, seat, &setup, key);
        }
        if let Some(gunner) = &mut self.game.players[SHOOTER].gunner {
            gunner.keep_odds(config.reward == RewardKind::ExpectedHits);
        }
        self.observer.start_round(&setup, config.pace(), key);
        self.observer.see(self.game.referee.percept(DODGER));
        self.reward = Reward::new(config.reward, 0.0);
    }

    fn hand_aim(&mut self, aim: Aim) {
        self.game.players[SHOOTER].hand_aim(aim);
    }

    fn turn(&mut self, drive: Drive) -> Turn {
        Turn { reward: self.play(drive, One::ALL), over: self.over(One::ALL).any() }
    }

    fn block(&self) -> Option<Box<dyn Block<Self>>> {
        widest_block(self)
    }

    #[inline]
    fn prefetch(&self, hops: usize) {
        hints::duel(&self.game, &self.observer, hops);
    }

    #[inline]
    fn percept(&self) -> &Percept {
        self.game.referee.percept(DODGER)
    }

    fn observe(&self, out: &mut [f32]) {
        self.observe_all(One::ALL, out, out.len());
    }

    #[inline]
    fn command(&self, action: Action) -> Drive {
        self.action.drive(action, self.percept())
    }

    fn action(&self, drive: Drive) -> Action {
        self.action.nearest(drive, self.percept())
    }

    fn tally(&self) -> Tally {
        self.game.referee.tally(0)
    }
}

impl Inspect for Duel {
    const SHOOTERS: &'static [&'static str] = GunName::NAMES;
    const PERCEPT_FIELDS: &'static [&'static str] = BASIC_COLUMNS;
    const TURNS_PER_SECOND: u32 = picture::TURNS_PER_SECOND;

    fn footprint(config: &DuelConfig) -> usize {
        let on = |setup: &Setup| {
            let shooter = config.shooter.iter().map(|named| named.footprint(setup)).max().unwrap_or(0);
            let dodger_gun = config.dodger_gun.map_or(0, |gun| gun.footprint(setup));
            <Match>::footprint(setup) + config.observation.footprint(setup) + shooter + dodger_gun
        };
        2 * size_of::<Self>() + config.battlefield.most(config.rules, on)
    }

    fn shooter_name(&self) -> String {
        self.game.players[SHOOTER].gunner().map(Gunner::shown).unwrap_or_default()
    }

    fn weights(&self) -> Vec<Weights> {
        self.game.weights()
    }

    fn belief(&self) -> Option<Belief> {
        self.observer.belief(self.percept())
    }

    fn write_percept(&self, out: &mut [f64]) {
        out.copy_from_slice(&self.percept().row()[..BASIC_COLUMNS.len()]);
    }

    fn projectiles(&self) -> impl Iterator<Item = Projectile> {
        self.game.projectiles(DODGER)
    }

    fn scene(&self, canvas: Canvas) -> Scene {
        picture::scene(&self.game.referee, &[], canvas)
    }

    fn scene_with_waves(&self, canvas: Canvas) -> Option<Scene> {
        Some(picture::scene(&self.game.referee, &self.belief()?.waves, canvas))
    }
}

impl Widen for Duel {
    fn empty_block<L: Lanes>(&self) -> Box<dyn Block<Self>> {
        Box::new(Duel::<L>::empty(self.world().rules(), self.observer.kind(), self.action))
    }
}

impl<L: Lanes> Block<Duel> for Duel<L> {
    fn admits(&self, duel: &Duel) -> bool {
        self.game.referee.world().rules() == duel.world().rules()
            && self.observer.kind() == duel.observer.kind()
            && self.action == duel.action
    }

    fn swap_lane(&mut self, lane: usize, duel: &mut Duel) {
        let Self { game, observer, action: _, reward } = self;
        game.swap_lane(lane, &mut duel.game);
        observer.swap_lane(lane, &mut duel.observer);
        reward.swap_lane(lane, &mut duel.reward);
    }

    fn turn_all(&mut self, actions: ActionSlice<'_>, on: LaneSet, outcomes: &mut [Outcome]) -> LaneSet {
        crate::vectorized!(L, {
            let drives = self.action.drives(actions, &self.game.referee.percepts(DODGER), on);
            Outcome::add_rewards(outcomes, self.play(drives, on));
            self.over(on)
        })
    }

    #[inline]
    fn observe_all(&self, on: LaneSet, out: &mut [f32], width: usize) {
        let referee = &self.game.referee;
        let true_bullets = |lane| referee.world().flights_in(lane, SHOOTER);
        self.observer.write_all(&referee.percepts(DODGER), true_bullets, on, out, width);
    }

    fn summary_of(&self, lane: usize) -> Summary<'_> {
        self.game.referee.tally(lane).into()
    }

    fn has_scattered_memory(&self) -> bool {
        self.observer.kind() != ObservationKind::Scan || self.game.players[SHOOTER].thinking.any()
    }

    fn prefetch_all(&self, hops: usize) {
        hints::duel(&self.game, &self.observer, hops);
    }
}
