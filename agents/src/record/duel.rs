//! A round of `duel`, `gun` or `versus` is recorded as a trace in the real engine's format, which `verify` checks.

use std::borrow::Cow;

use serde_json::{Map, Value};
use sidestep_core::duel::games::{Match, Script};
use sidestep_core::duel::trace::Recorder;
use sidestep_core::duel::{Belief, DODGER, Duel, DuelConfig, ObservationKind, Observer, Percept, SHOOTER};
use sidestep_core::lanes::One;
use sidestep_core::random::Key;
use sidestep_core::{Game, Inspect};

use super::{Record, Take};
use crate::Member;
use crate::gun::GunGame;
use crate::versus::Versus;

/// The key of a header that names the game, unless that is the duel.
pub const GAME: &str = "game";

impl Record for Duel {
    fn write(take: &Take<Self>, notes: Map<String, Value>) -> String {
        write(take, notes, DODGER, Self::as_match)
    }

    fn generated_opponent(&self) -> Vec<Member> {
        let gunner = self.as_match().players[SHOOTER].gunner();
        gunner.and_then(|gunner| gunner.recipe()).map(Member::of_gun).into_iter().collect()
    }

    fn dodger_percept(&self) -> Option<Cow<'_, Percept>> {
        Some(self.as_match().referee.percept_by_radar(DODGER, false))
    }
}

impl Record for GunGame {
    fn write(take: &Take<Self>, notes: Map<String, Value>) -> String {
        write(take, notes, SHOOTER, Self::as_match)
    }

    fn generated_opponent(&self) -> Vec<Member> {
        Member::halves_of(self.as_match().players[DODGER].script())
    }

    fn dodger_percept(&self) -> Option<Cow<'_, Percept>> {
        Some(self.as_match().referee.percept_by_radar(DODGER, false))
    }
}

impl Record for Versus {
    fn write(take: &Take<Self>, notes: Map<String, Value>) -> String {
        write(take, notes, DODGER, Self::as_match)
    }

    fn generated_opponent(&self) -> Vec<Member> {
        Member::halves_of(self.as_match().players[1].script())
    }

    fn dodger_percept(&self) -> Option<Cow<'_, Percept>> {
        Some(self.as_match().referee.percept_by_radar(DODGER, false))
    }
}

/// The agent sat in `seat`. Its opponent answers a percept only in the next turn, so its belief comes a turn late.
fn write<G: Inspect<Belief = Belief>, S: Script>(
    take: &Take<G>,
    mut notes: Map<String, Value>,
    seat: usize,
    duel: impl Fn(&G) -> &Match<One, S>,
) -> String {
    if G::NAME != Duel::NAME {
        notes.insert(GAME.into(), G::NAME.into());
    }
    let mut recorder = Recorder::new(duel(&take.start), notes);
    // A robot that dodges, and tells no belief, is shown with that of the `waves` observation.
    let mut observers = [DODGER, SHOOTER].map(|robot| {
        let (mut observer, pace) = (Observer::empty(ObservationKind::Waves), DuelConfig::default().pace());
        observer.start_round(&duel(&take.start).percepts()[robot].setup, pace, Key::default());
        (robot == DODGER || G::NAME == Versus::NAME).then_some(observer)
    });
    let (mut answered, mut observed) = (Percept::default(), [None, None]);
    take.replay(|turn, game, belief| {
        if turn > 0 {
            let believed = duel(game).players[1 - seat].belief(&answered);
            recorder.believe_in(1 - seat, believed.or(observed[1 - seat].take()));
            recorder.turn(duel(game));
        }
        // Nobody answers the last percept.
        if (turn as usize) < take.turns.len() {
            let percepts = duel(game).percepts();
            observed = [DODGER, SHOOTER].map(|robot| {
                let observer = observers[robot].as_mut()?;
                observer.see(percepts[robot]);
                observer.belief(percepts[robot])
            });
            recorder.believe_in(seat, belief.or(observed[seat].take()));
            answered.clone_from(percepts[1 - seat]);
        }
    });
    recorder.finish()
}
