//! An environment: a game, and where it stands in its run of battles.

use super::sound;
use crate::random::Key;
use crate::{Game, RoundEnd, Schedule, Tally};

crate::stored! {
    struct Env<G> {
        game: G;
        schedule: Schedule;
        key: Key;
        turn: u32, in sound::COUNT;
        end: Option<RoundEnd>;
        last_round: Tally, in sound::tally;
        #[serde(default)]
        earlier_rounds: Tally, in sound::tally;
    }
}

impl<G: Game> From<crate::Env<G>> for Env<G> {
    fn from(env: crate::Env<G>) -> Self {
        let crate::Env { game, schedule, key, turn, end, last_round, earlier_rounds } = env;
        Self { game, schedule, key, turn, end, last_round: *last_round, earlier_rounds: *earlier_rounds }
    }
}

impl<G: Game> From<Env<G>> for crate::Env<G> {
    fn from(stored: Env<G>) -> Self {
        let Env { game, schedule, key, turn, end, last_round, earlier_rounds } = stored;
        Self {
            game,
            schedule,
            key,
            turn,
            end,
            last_round: last_round.into(),
            earlier_rounds: earlier_rounds.into(),
        }
    }
}
