//! Duels as a [`Block`].

use super::hints;
use crate::duel::{ActionKind, DODGER, Duel, Match, ObservationKind, Observer, Rules, SHOOTER};
use crate::lanes::{Job, LaneSet, Lanes, on_widest};
use crate::{ActionSlice, Block, Outcome, Summary};

/// An empty block for duels like `duel`, unless the CPU has no lanes for one.
pub(super) fn like(duel: &Duel) -> Option<Box<dyn Block<Duel>>> {
    struct Make<'a>(&'a Duel);

    impl Job for Make<'_> {
        type Output = Option<Box<dyn Block<Duel>>>;

        fn run<L: Lanes>(self) -> Self::Output {
            if const { L::WIDTH > 1 } { Some(Box::new(Duel::<L>::like(self.0))) } else { None }
        }
    }
    on_widest(Make(duel))
}

impl<L: Lanes> Duel<L> {
    /// No battle in any lane, and room for those like `duel`.
    pub fn like(duel: &Duel) -> Self {
        Self::empty(duel.world().rules(), duel.observer.kind(), duel.action)
    }

    pub(super) fn empty(rules: Rules, observation: ObservationKind, action: ActionKind) -> Self {
        let (game, observer) = (Match::empty(rules), Observer::empty(observation));
        Self {
            game,
            commands: Default::default(),
            players: Default::default(),
            observer,
            action,
            reward: Default::default(),
        }
    }
}

impl<L: Lanes> Block<Duel> for Duel<L> {
    fn admits(&self, duel: &Duel) -> bool {
        self.game.world().rules() == duel.world().rules()
            && self.observer.kind() == duel.observer.kind()
            && self.action == duel.action
    }

    fn swap_lane(&mut self, lane: usize, duel: &mut Duel) {
        let Self { game, commands, players, observer, action: _, reward } = self;
        game.swap_lane(lane, &mut duel.game);
        commands.iter_mut().zip(&mut duel.commands).for_each(|(own, theirs)| own.swap_lane(lane, theirs));
        players.iter_mut().zip(&mut duel.players).for_each(|(own, theirs)| own.swap_lane(lane, theirs));
        observer.swap_lane(lane, &mut duel.observer);
        reward.swap_lane(lane, &mut duel.reward);
    }

    fn turn_all(&mut self, actions: ActionSlice<'_>, on: LaneSet, outcomes: &mut [Outcome]) -> LaneSet {
        crate::vectorized!(L, {
            let drives = self.action.drives(actions, &self.game.percepts(DODGER), on);
            Outcome::add_rewards(outcomes, self.play(drives, on));
            self.over(on)
        })
    }

    fn observe_all(&self, on: LaneSet, out: &mut [f32], width: usize) {
        self.write(on, out, width);
    }

    fn summary(&self, lane: usize) -> Summary<'_> {
        Summary { tally: self.game.tally(lane), is_aiming: false, hindsight: &[] }
    }

    fn has_scattered_memory(&self) -> bool {
        self.observer.kind() != ObservationKind::Scan || self.players[SHOOTER].thinking.any()
    }

    fn prefetch_all(&self, hops: usize) {
        hints::duel(self, hops);
    }
}
