//! A turn of `versus`, in every lane of a block.

use sidestep_core::duel::rules::classic::Points;
use sidestep_core::duel::{Command, Duel, ObservationKind, World};
use sidestep_core::lanes::{Each, Job, LaneSet, Lanes, MOST_LANES, Real, on_widest};
use sidestep_core::random::Key;
use sidestep_core::{ActionSlice, Block, Outcome, Summary, Tally, vectorized};

use super::game::Second;
use super::side::Side;
use super::{Versus, VersusReward};

/// About what winning a round is worth.
const SCALE: f64 = 100.0;

/// The key of the second seat's own draws. Like robots would otherwise draw the same numbers.
pub(super) fn second_key(key: Key) -> Key {
    Key { battle: !key.battle, ..key }
}

/// An empty block for games like `game`, unless the CPU has no lanes for one.
pub(super) fn block_like(game: &Versus) -> Option<Box<dyn Block<Versus>>> {
    struct Make<'a>(&'a Versus);

    impl Job for Make<'_> {
        type Output = Option<Box<dyn Block<Versus>>>;

        fn run<L: Lanes>(self) -> Self::Output {
            if const { L::WIDTH > 1 } { Some(Box::new(Versus::<L>::like(self.0))) } else { None }
        }
    }
    game.keeps_step().then(|| on_widest(Make(game)))?
}

impl Versus {
    /// Whether a step may end here.
    pub(super) fn awaits(&self) -> bool {
        let turn = self.duel.percepts()[0].turn;
        self.is_scripted.any() || self.sides().any(|(_, side)| side.harness.begins_step(0, turn))
    }

    /// Whether each of its steps from now on is as long as its frame skip. Those of a gun alone last from shot to shot.
    fn keeps_step(&self) -> bool {
        let harness = &self.first.harness;
        !self.is_scripted.any()
            && harness.observer.is_some()
            && harness.begins_step(0, self.duel.percepts()[0].turn)
    }
}

impl<L: Lanes> Versus<L> {
    fn like(game: &Versus) -> Self {
        Self {
            duel: Duel::like(&game.duel),
            key: Each::default(),
            first: Side::like(&game.first),
            second: game
                .second
                .side()
                .map_or(Second::Robot(Each::default()), |side| Second::Outside(Side::like(side))),
            points: Points::default(),
            reward: Each::default(),
            actions: game.actions,
            is_scripted: LaneSet::NONE,
            ending: None,
        }
    }

    /// The sides that are outside, by seat.
    #[inline(always)]
    pub(super) fn sides(&self) -> impl Iterator<Item = (usize, &Side<L>)> {
        [&self.first].into_iter().chain(self.second.side()).enumerate()
    }

    /// Plays one turn of `actions` in the lanes `on`, or in the first seat the commands of a `script`. Returns that
    /// seat's reward, and the lanes whose round is over.
    #[inline(always)]
    pub(super) fn play(
        &mut self,
        actions: ActionSlice<'_>,
        script: Option<Command<L::Double>>,
        on: LaneSet,
    ) -> (L::Double, LaneSet) {
        let lead = self.lead();
        self.command(actions, script, on);
        self.is_scripted = script.is_some().into();
        let whole = [
            self.first.harness.reads_whole(),
            self.second.side().map_or(L::ALL, |side| side.harness.reads_whole()),
        ];

        let game = &mut self.duel.game;
        game.play(&self.duel.commands, on, whole);
        if let World::Classic(world, _) = game.world() {
            self.points.count(world);
        }
        let over = game.deaths() & on;
        let second = if let Second::Outside(side) = &mut self.second { Some(side) } else { None };
        for (seat, side) in [Some(&mut self.first), second].into_iter().enumerate() {
            if let Some(side) = side {
                side.harness.see(&game.percepts(seat), on);
                over.into_iter().for_each(|lane| side.harness.end_round(lane));
            }
        }
        (L::Double::when(on.into(), self.lead() - lead), over)
    }

    /// Writes the observations of the lanes `on` to rows of `out`, each of `width` floats.
    #[inline(always)]
    pub(super) fn write(&self, on: LaneSet, out: &mut [f32], width: usize) {
        let own = width / self.sides().count();
        for (seat, side) in self.sides() {
            side.harness.write_all(&self.duel.game.percepts(seat), on, &mut out[seat * own..], own, width);
        }
    }

    /// How the round stands in `lane`.
    #[inline]
    pub(super) fn summary_of(&self, lane: usize) -> Summary<'_> {
        let (game, harness) = (&self.duel.game, &self.first.harness);
        let [points, enemy_points] = self.points.each().map(|points| points.lane(lane));
        let kills = u64::from(!game.world().alive(1).has(lane));
        Summary {
            tally: Tally { kills, points, enemy_points, ..game.tally(lane) },
            is_aiming: harness.is_aiming(lane),
            hindsight: harness.sight.as_ref().map_or(&[], |sight| sight[lane].hindsight()),
        }
    }

    /// As [`Game::prefetch`](sidestep_core::Game::prefetch).
    #[inline(always)]
    pub(super) fn fetch(&self, hops: usize) {
        self.duel.game.prefetch(hops);
        self.sides().for_each(|(_, side)| side.harness.prefetch(hops));
    }

    #[inline(always)]
    fn command(&mut self, actions: ActionSlice<'_>, script: Option<Command<L::Double>>, on: LaneSet) {
        let mut choices = [[0; MOST_LANES]; 2];
        for (lane, choice) in (0..L::WIDTH).zip(actions.choices::<L>()) {
            (choices[0][lane], choices[1][lane]) = (choice % self.actions, choice / self.actions);
        }
        let [first, second] = [self.duel.game.percepts(0), self.duel.game.percepts(1)];
        let new_round = |lane: usize| (first.turn_in(lane) == 0).then_some(self.key[lane]);
        let [own, other] = &mut self.duel.commands;
        match script {
            Some(command) => *own = command,
            None => self.first.act(&first, &choices[0], new_round, on, own),
        }
        let new_round = |lane| new_round(lane).map(second_key);
        match &mut self.second {
            Second::Outside(side) => side.act(&second, &choices[1], new_round, on, other),
            Second::Robot(robots) => {
                for lane in on {
                    if let Some((_, robot)) = robots[lane].as_deref_mut() {
                        other.set_lane(lane, robot.decide(second.whole(lane), new_round(lane)));
                    }
                }
            }
        }
    }

    /// What the reward is the change in.
    #[inline(always)]
    fn lead(&self) -> L::Double {
        let ([own, theirs], world) = (self.points.each(), self.duel.game.world());
        let counts_energy = L::Double::from_fn(|lane| f64::from(self.reward[lane] == VersusReward::Energy));
        (own - theirs + (world.status(0).energy - world.status(1).energy) * counts_energy) / SCALE
    }
}

impl<L: Lanes> Block<Versus> for Versus<L> {
    fn admits(&self, game: &Versus) -> bool {
        game.keeps_step()
            && self.duel.admits(&game.duel)
            && self.actions == game.actions
            && self.sides().count() == game.sides().count()
            && self
                .sides()
                .zip(game.sides())
                .all(|((_, own), (_, theirs))| own.harness.admits(&theirs.harness))
    }

    fn swap_lane(&mut self, lane: usize, game: &mut Versus) {
        let Self { duel, key, first, second, points, reward, actions: _, is_scripted, ending: _ } = self;
        duel.swap_lane(lane, &mut game.duel);
        key.swap_lane(lane, &mut game.key);
        first.swap_lane(lane, &mut game.first);
        match (second, &mut game.second) {
            (Second::Robot(own), Second::Robot(theirs)) => own.swap_lane(lane, theirs),
            (Second::Outside(own), Second::Outside(theirs)) => own.swap_lane(lane, theirs),
            _ => unreachable!("a block admits only games with its own seats"),
        }
        points.swap_lane(lane, &mut game.points);
        reward.swap_lane(lane, &mut game.reward);
        is_scripted.swap_lane(lane, &mut game.is_scripted);
    }

    fn turn_all(&mut self, actions: ActionSlice<'_>, on: LaneSet, outcomes: &mut [Outcome]) -> LaneSet {
        vectorized!(L, {
            let (pay, over) = self.play(actions, None, on);
            Outcome::add_rewards(outcomes, pay);
            over
        })
    }

    fn observe_all(&self, on: LaneSet, out: &mut [f32], width: usize) {
        vectorized!(L, self.write(on, out, width));
    }

    fn summary(&self, lane: usize) -> Summary<'_> {
        self.summary_of(lane)
    }

    fn has_scattered_memory(&self) -> bool {
        let is_bare = |side: &Side<L>| {
            !side.harness.reads_whole().any()
                && side
                    .harness
                    .observer
                    .as_ref()
                    .is_some_and(|observer| observer.kind() == ObservationKind::Scan)
        };
        !self.second.side().is_some_and(is_bare)
    }

    fn prefetch_all(&self, hops: usize) {
        self.fetch(hops);
    }
}
