//! `versus`: the whole game, alike for both seats, to the death and for Robocode's points.

use super::{
    Duel, GunGame, Harness, Interface, Lineup, Match, Order, Script, VersusKeys, VersusReward, picture,
};
use crate::block::{Widen, widest_block};
use crate::duel::observation::BASIC_COLUMNS;
use crate::duel::rules::classic::Points;
use crate::duel::{ActionKind, Belief, Command, ObservationKind, Percept, Rules, Setup, World, direct};
use crate::fields::Field;
use crate::lanes::{Each, LaneSet, Lanes, MOST_LANES, One, Real};
use crate::random::Key;
use crate::scene::{Canvas, Scene};
use crate::weights::Weights;
use crate::{
    Action, ActionSlice, ActionSpace, Block, Episode, Game, Inspect, Measure, Outcome, Projectile, Schedule,
    Summary, Tally, Turn,
};

/// What the two seats are called where both are outside.
const SEATS: [&str; 2] = ["red", "blue"];
/// About what winning a round is worth.
const POINTS_SCALE: f64 = 100.0;

/// One battle of `versus` in each lane. Its tally is that of the first seat, whose shots and hits are those at it.
#[derive(Clone, Debug)]
pub struct Versus<C: Lineup<VersusKeys> = VersusKeys, L: Lanes = One> {
    pub(super) game: Match<L, C::Script>,
    pub(super) first: Harness<L>,
    /// The second seat has one only if it is outside too.
    pub(super) second: Option<Harness<L>>,
    pub(super) points: Points<L>,
    pub(super) reward: Each<VersusReward, L>,
    /// How many actions one seat has.
    pub(super) actions: u32,
    /// Whether a script gave the last order, and so wants to be asked on every turn. No block admits such a game.
    pub(super) is_scripted: bool,
    /// As [`last_ending`](Self::last_ending). It is read only as a round starts, and so is neither stored nor taken into a block.
    pub(super) ending: Option<Box<(Percept, bool)>>,
}

/// The key of the second seat's own draws. Like robots would otherwise draw the same numbers.
pub(super) fn second_key(key: Key) -> Key {
    Key { battle: !key.battle, ..key }
}

/// What a learner in either seat sees and does: all that `config` leaves to it.
fn interface(config: &impl Lineup<VersusKeys>) -> Interface {
    let &VersusKeys { observation, action, gunsight, .. } = config.game();
    let only_fires = config.body().is_some() && config.gun().is_none();
    Interface {
        observation: (!only_fires).then_some(observation),
        gunsight: (config.gun().is_none() && action != ActionKind::Direct).then_some(gunsight),
        action,
    }
}

impl<C: Lineup<VersusKeys>> Versus<C> {
    /// The match, truth and all.
    pub fn as_match(&self) -> &Match<One, C::Script> {
        &self.game
    }

    /// A harness like the one that a learner has under `config`.
    pub fn harness(config: &C) -> Harness {
        Harness::new(interface(config), config.game().schedule.frame_skip)
    }

    /// The first seat's last percept of the round before, and whether that was decided. A script that plays the seat from
    /// outside needs them for [`Script::end_round`], since it is next asked once the new round has started.
    pub fn last_ending(&self) -> Option<&(Percept, bool)> {
        self.ending.as_deref()
    }

    /// Whether each of its steps from now on is as long as its frame skip. Those of a gun alone last from shot to shot.
    fn keeps_step(&self) -> bool {
        !self.is_scripted && self.first.observer.is_some() && self.first.begins_step(0, self.percept().turn)
    }
}

impl<C: Lineup<VersusKeys>, L: Lanes> Versus<C, L> {
    /// No round in any lane, for learners with this `interface` in one seat or in both.
    fn empty(interface: Interface, has_second: bool) -> Self {
        Self {
            game: Match::empty(Rules::Classic),
            first: Harness::new(interface, 1),
            second: has_second.then(|| Harness::new(interface, 1)),
            points: Points::default(),
            reward: Each::default(),
            actions: interface.parts().iter().product(),
            is_scripted: false,
            ending: None,
        }
    }

    /// The harnesses of the seats that are outside, by seat.
    #[inline(always)]
    fn harnesses(&self) -> impl Iterator<Item = (usize, &Harness<L>)> {
        [&self.first].into_iter().chain(&self.second).enumerate()
    }

    /// Plays one turn of `actions` in the lanes `on`, or in the first seat the commands of a `script`. Returns that
    /// seat's reward, and the lanes whose round is over.
    #[inline(always)]
    fn play(
        &mut self,
        actions: ActionSlice<'_>,
        script: Option<Command<L::Double>>,
        on: LaneSet,
    ) -> (L::Double, LaneSet) {
        let lead = self.lead();
        let mut choices = [[0; MOST_LANES]; 2];
        for (lane, choice) in (0..L::WIDTH).zip(actions.choices::<L>()) {
            (choices[0][lane], choices[1][lane]) = (choice % self.actions, choice / self.actions);
        }
        let Self { game, first, second, .. } = self;
        if let Some(command) = script {
            game.commands[0] = command;
        } else {
            first.act(&game.referee.percepts(0), &choices[0], on, &mut game.commands[0]);
            game.decide(0, on);
        }
        if let Some(second) = second {
            second.act(&game.referee.percepts(1), &choices[1], on, &mut game.commands[1]);
        }
        game.decide(1, on);

        game.play(on, [first.reads_whole(), second.as_ref().map_or(LaneSet::NONE, Harness::reads_whole)]);
        if let World::Classic(world, _) = game.referee.world() {
            self.points.count(world);
        }
        let over = game.referee.deaths() & on;
        for (seat, harness) in [Some(first), second.as_mut()].into_iter().enumerate() {
            if let Some(harness) = harness {
                harness.see(&game.referee.percepts(seat), on);
                over.into_iter().for_each(|lane| harness.end_round(lane));
            }
        }
        (L::Double::when(on.into(), self.lead() - lead), over)
    }

    /// What the reward is the change in.
    #[inline(always)]
    fn lead(&self) -> L::Double {
        let ([own, theirs], world) = (self.points.each(), self.game.referee.world());
        let counts_energy = L::Double::from_fn(|lane| f64::from(self.reward[lane] == VersusReward::Energy));
        (own - theirs + (world.status(0).energy - world.status(1).energy) * counts_energy) / POINTS_SCALE
    }
}

impl<C: Lineup<VersusKeys>> Game for Versus<C> {
    const NAME: &'static str = "versus";
    const MEASURES: &'static [Measure] =
        &[Measure::SCORE_SHARE, Measure::SURVIVAL, Measure::HIT_RATE, Measure::MEAN_DISTANCE];

    type Config = C;
    type Percept = Percept;
    type Command = Order;
    type Belief = Belief;

    fn schedule(config: &C) -> Schedule {
        config.game().schedule
    }

    fn fields(config: &C) -> Vec<Field> {
        let own = interface(config).fields();
        if config.game().seats == 1 {
            own
        } else {
            SEATS.map(|seat| Field::under(seat, own.clone())).concat()
        }
    }

    fn action_space(config: &C) -> ActionSpace {
        ActionSpace::Discrete(Self::action_parts(config).iter().product())
    }

    fn action_parts(config: &C) -> Vec<u32> {
        interface(config).parts().repeat(config.game().seats as usize)
    }

    fn aim_part(config: &C) -> Option<usize> {
        (interface(config).gunsight.is_some() && config.game().seats == 1)
            .then_some(config.body().is_none().into())
    }

    fn policy_game(config: &C) -> &'static str {
        match (config.body(), config.gun()) {
            (None, None) => Self::NAME,
            (Some(_), None) => <GunGame>::NAME,
            (_, Some(_)) => Duel::NAME,
        }
    }

    fn new(config: &C, key: Key) -> Self {
        let mut game = Self::empty(interface(config), config.game().seats == 2);
        game.start_round(config, key);
        game
    }

    fn start_round(&mut self, config: &C, key: Key) {
        let (keys, is_decided) = (config.game(), self.game.referee.deaths().any());
        self.ending = self.game.referee.has_begun().then(|| (self.percept().clone(), is_decided).into());
        // Where a script had the first seat, that seat's own halves have not played.
        self.game.end_round(if self.is_scripted { &[1] } else { &[0, 1] }, is_decided);
        self.game.start_round(keys.battlefield.setup_in(Rules::Classic, true, key), key);

        let Match { referee, players, .. } = &mut self.game;
        let seats = [(Some(&mut self.first), key), (self.second.as_mut(), second_key(key))];
        for (seat, (player, (harness, own_key))) in players.iter_mut().zip(seats).enumerate() {
            let Some(harness) = harness else {
                player.start_scripts(config.opponent_in(key), None, &keys.seeds(), own_key);
                referee.give_radar(seat, player.script().is_some_and(Script::has_own_radar));
                continue;
            };
            player.start_scripts(config.body(), config.gun(), &keys.seeds(), own_key);
            referee.give_radar(seat, harness.is_direct());
            *harness.frame_skip = keys.schedule.frame_skip;
            harness.start_round(&referee.percept(seat).setup, own_key);
            harness.see(&referee.percept(seat).into(), One::ALL);
            if let Some(sight) = harness.sight.as_mut().filter(|_| keys.schedule.episode == Episode::Round) {
                sight.start_episode();
            }
        }
        if let World::Classic(world, _) = referee.world() {
            self.points = Points::new(world);
        }
        *self.reward = keys.reward;
        self.is_scripted = false;
    }

    fn turn(&mut self, order: Order) -> Turn {
        let (action, script, has_own_radar) = match order {
            Order::Action(action) => (action, None, self.first.is_direct()),
            Order::Direct { command, .. } => (Action::Discrete(0), Some(command), false),
            Order::Controls(command) => (Action::Discrete(0), Some(command), true),
        };
        // A league's agent need not be of the kind that the config is for.
        self.game.referee.give_radar(0, has_own_radar);
        self.is_scripted = script.is_some();
        let (reward, over) = self.play(ActionSlice::Discrete(&[action.choice().into()]), script, One::ALL);
        Turn { reward, over: over.any() }
    }

    #[inline]
    fn awaits_action(&self) -> bool {
        self.is_scripted || self.harnesses().any(|(_, harness)| harness.begins_step(0, self.percept().turn))
    }

    fn block(&self) -> Option<Box<dyn Block<Self>>> {
        self.keeps_step().then(|| widest_block(self))?
    }

    #[inline]
    fn prefetch(&self, hops: usize) {
        self.prefetch_all(hops);
    }

    #[inline]
    fn percept(&self) -> &Percept {
        self.game.referee.percept(0)
    }

    fn observe(&self, out: &mut [f32]) {
        self.observe_all(One::ALL, out, out.len());
    }

    #[inline]
    fn command(&self, action: Action) -> Order {
        Order::Action(action)
    }

    fn action(&self, order: Order) -> Action {
        match order {
            Order::Action(action) => action,
            Order::Direct { command, power } => self.first.nearest(self.percept(), command, power),
            Order::Controls(command) => Action::Discrete(direct::nearest(command)),
        }
    }

    fn tally(&self) -> Tally {
        self.summary().tally
    }

    fn summary(&self) -> Summary<'_> {
        self.summary_of(0)
    }
}

impl<C: Lineup<VersusKeys>> Inspect for Versus<C> {
    const SHOOTERS: &'static [&'static str] = C::OPPONENTS;
    const PERCEPT_FIELDS: &'static [&'static str] = BASIC_COLUMNS;
    const TURNS_PER_SECOND: u32 = picture::TURNS_PER_SECOND;

    fn footprint(config: &C) -> usize {
        let on = |setup: &Setup| {
            let body = config.body().map_or(0, |(_, body)| body.footprint(setup));
            let gun = config.gun().map_or(0, |(_, gun)| gun.footprint(setup));
            let first = interface(config).footprint(setup) + body + gun;
            let robot = config.opponents().map(|(_, robot)| robot.footprint(setup)).max().unwrap_or(0);
            <Match>::footprint(setup) + first + if config.game().seats == 2 { first } else { robot }
        };
        2 * size_of::<Self>() + config.game().battlefield.most(Rules::Classic, on)
    }

    fn shooter_name(&self) -> String {
        self.game.players[1]
            .script_name()
            .filter(|_| self.second.is_none())
            .unwrap_or_else(|| SEATS[1].into())
    }

    fn weights(&self) -> Vec<Weights> {
        self.game.weights()
    }

    fn belief(&self) -> Option<Belief> {
        self.first.belief(self.percept()).or_else(|| self.game.players[0].belief(self.percept()))
    }

    fn write_percept(&self, out: &mut [f64]) {
        out.copy_from_slice(&self.percept().row()[..BASIC_COLUMNS.len()]);
    }

    fn projectiles(&self) -> impl Iterator<Item = Projectile> {
        self.game.projectiles(0)
    }

    fn scene(&self, canvas: Canvas) -> Scene {
        picture::scene(&self.game.referee, &[], canvas)
    }
}

impl<C: Lineup<VersusKeys>> Widen for Versus<C> {
    fn empty_block<L: Lanes>(&self) -> Box<dyn Block<Self>> {
        Box::new(Versus::<C, L>::empty(self.first.interface(), self.second.is_some()))
    }
}

impl<C: Lineup<VersusKeys>, L: Lanes> Block<Versus<C>> for Versus<C, L> {
    fn admits(&self, one: &Versus<C>) -> bool {
        one.keeps_step()
            && one.game.world().rules() == Rules::Classic
            && self.actions == one.actions
            && self.first.interface() == one.first.interface()
            && self.second.as_ref().map(Harness::interface) == one.second.as_ref().map(Harness::interface)
    }

    fn swap_lane(&mut self, lane: usize, one: &mut Versus<C>) {
        let Self { game, first, second, points, reward, actions: _, is_scripted: _, ending: _ } = self;
        game.swap_lane(lane, &mut one.game);
        first.swap_lane(lane, &mut one.first);
        if let Some((own, theirs)) = second.as_mut().zip(one.second.as_mut()) {
            own.swap_lane(lane, theirs);
        }
        points.swap_lane(lane, &mut one.points);
        reward.swap_lane(lane, &mut one.reward);
    }

    fn turn_all(&mut self, actions: ActionSlice<'_>, on: LaneSet, outcomes: &mut [Outcome]) -> LaneSet {
        crate::vectorized!(L, {
            let (pay, over) = self.play(actions, None, on);
            Outcome::add_rewards(outcomes, pay);
            over
        })
    }

    fn observe_all(&self, on: LaneSet, out: &mut [f32], width: usize) {
        let own = width / self.harnesses().count();
        crate::vectorized!(L, {
            for (seat, harness) in self.harnesses() {
                harness.write_all(&self.game.referee.percepts(seat), on, &mut out[seat * own..], own, width);
            }
        });
    }

    #[inline]
    fn summary_of(&self, lane: usize) -> Summary<'_> {
        let referee = &self.game.referee;
        let [points, enemy_points] = self.points.each().map(|points| points.lane(lane));
        let kills = u64::from(!referee.world().alive(1).has(lane));
        let tally = Tally { kills, points, enemy_points, ..referee.tally(lane) };
        self.first.sight.as_ref().map_or(tally.into(), |sight| sight[lane].summary(tally))
    }

    fn has_scattered_memory(&self) -> bool {
        let bare = Interface {
            observation: Some(ObservationKind::Scan),
            gunsight: None,
            action: ActionKind::Direct,
        };
        self.second.as_ref().map(Harness::interface) != Some(bare)
    }

    #[inline]
    fn prefetch_all(&self, hops: usize) {
        self.game.referee.prefetch(hops);
        self.harnesses().for_each(|(_, harness)| harness.prefetch(hops));
    }
}

impl Lineup<Self> for VersusKeys {
    type Script = ();

    fn game(&self) -> &Self {
        self
    }
}
