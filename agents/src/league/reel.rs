//! Choosing which rounds of a cell to keep.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex};

use sidestep_core::{Aim, Env, Game, Tally};

use super::Cell;
use crate::record::{About, Pick, Record, Recording, Take};

/// The first, the last and the worst of the rounds that it has been given, in whatever order.
pub(super) struct Reel<G: Game>(Option<[Arc<Round<G>>; 3]>);

struct Round<G: Game> {
    /// The battle, and the round in it.
    place: (u32, u32),
    tally: Tally,
    take: Take<G>,
}

impl<G: Game> Default for Reel<G> {
    fn default() -> Self {
        Self(None)
    }
}

impl<G: Game> Reel<G> {
    /// Takes in the rounds of another match of the same cell.
    pub fn join(&mut self, other: &Self) {
        other.0.iter().flatten().for_each(|round| self.offer(round));
    }

    fn offer(&mut self, round: &Arc<Round<G>>) {
        let [first, last, worst] = self.0.get_or_insert_with(|| [(); 3].map(|()| round.clone()));
        let better = [round.place < first.place, round.place > last.place, round.badness() > worst.badness()];
        for (kept, _) in [first, last, worst].into_iter().zip(better).filter(|&(_, better)| better) {
            *kept = round.clone();
        }
    }
}

impl<G: Record> Reel<G> {
    /// A file for each [`Pick`], or none if no round has ended. `cell` holds the rounds' counts.
    pub fn recordings(&self, cell: &Cell) -> Vec<Recording> {
        let record = |(&pick, kept): (&Pick, &Arc<Round<G>>)| {
            let (battle, round) = kept.place;
            let about = About {
                version: env!("CARGO_PKG_VERSION").into(),
                agent: cell.agent.clone(),
                shooter: cell.shooter.clone(),
                variant: cell.variant.clone(),
                seed: cell.seed,
                battle,
                round,
                pick,
                tally: kept.tally,
                battle_tally: cell.tally_of(battle).unwrap_or_default(),
            };
            Recording::new(about, &kept.take)
        };
        Pick::ALL.iter().zip(self.0.iter().flatten()).map(record).collect()
    }
}

impl<G: Game> Round<G> {
    fn badness(&self) -> impl PartialOrd + use<G> {
        let measure = G::MEASURES[0];
        let sign = if measure.higher_is_better { -1.0 } else { 1.0 };
        (sign * measure.of(&self.tally), self.tally.hits, Reverse(self.place))
    }
}

/// Notes the round that each row of a match is playing.
pub(super) struct Camera<G: Game> {
    /// Rows are steered from any thread, each from one at a time.
    takes: Vec<Mutex<Take<G>>>,
    pub reel: Reel<G>,
}

impl<G: Game> Camera<G> {
    /// Begins with `envs` at the start of a round.
    pub fn new(envs: &[Env<G>]) -> Self {
        Self { takes: envs.iter().map(|env| blank(env).into()).collect(), reel: Reel::default() }
    }

    /// Notes one turn of `row`.
    pub fn note(&self, row: usize, command: G::Command, belief: Option<G::Belief>) {
        self.takes[row].lock().expect(UNPOISONED).turns.push((command, belief));
    }

    /// Notes what an outside gun was handed in that turn.
    pub fn note_aim(&self, row: usize, aim: Aim) {
        self.takes[row].lock().expect(UNPOISONED).aims.push(aim);
    }

    /// Ends the round of `row`, which was at `place`, and begins the one that `env` has come to.
    pub fn cut(&mut self, row: usize, place: (u32, u32), env: &Env<G>) {
        let take = std::mem::replace(self.takes[row].get_mut().expect(UNPOISONED), blank(env));
        self.reel.offer(&Arc::new(Round { place, tally: *env.last_round(), take }));
    }
}

fn blank<G: Game>(env: &Env<G>) -> Take<G> {
    Take { start: env.game().clone(), turns: Vec::new(), aims: Vec::new() }
}

const UNPOISONED: &str = "nothing panics while a take is held";
