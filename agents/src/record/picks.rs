//! Choosing which of a cell's rounds are kept, in whatever engine they are played.

use std::cmp::Reverse;
use std::io;
use std::sync::Arc;

use serde_json::{Map, Value};
use sidestep_core::duel::trace::Transcript;
use sidestep_core::{Measure, Tally};

use super::{About, FirstHits, Profile, Profiler, Record, Recording, Take};
use crate::Member;

sidestep_core::names! {
    /// The rounds of a cell that are recorded.
    pub enum Pick {
        /// The first round of its first battle.
        First = "first",
        /// The last round of its last battle.
        Last = "last",
        /// The round with the worst ranking figure. Of equals, the earliest with the most hits.
        Worst = "worst",
    }
}

/// A battle, and a round in it, both from 0.
type Place = (u32, u32);

impl Pick {
    /// Whether it takes the round `new` rather than the one that is `kept`, if `measure` ranks.
    fn prefers(self, measure: &Measure, new: (Place, &Tally), kept: (Place, &Tally)) -> bool {
        let sign = if measure.higher_is_better { -1.0 } else { 1.0 };
        let badness =
            |(place, tally): (Place, &Tally)| (sign * measure.of(tally), tally.hits, Reverse(place));
        match self {
            Self::First => new.0 < kept.0,
            Self::Last => new.0 > kept.0,
            Self::Worst => badness(new) > badness(kept),
        }
    }

    /// Its recording of a cell whose battles were recorded one by one. `parts` has all of their recordings.
    pub fn among(self, measure: &Measure, parts: &[Recording]) -> io::Result<Option<Recording>> {
        fn round(about: &About) -> (Place, &Tally) {
            ((about.battle, about.round), &about.tally)
        }
        let (mut best, mut profile) = (None::<&Recording>, None);
        for part in parts.iter().filter(|part| part.about.pick == self) {
            add(&mut profile, part.about.profile.as_ref());
            if best.is_none_or(|kept| self.prefers(measure, round(&part.about), round(&kept.about))) {
                best = Some(part);
            }
        }
        best.map(|best| best.with_about(About { profile, ..best.about.clone() })).transpose()
    }
}

/// A round in a form from which its recording can be written.
pub trait Footage: Send + Sync {
    /// The round as JSON Lines, with `notes` in the header.
    fn write(&self, notes: Map<String, Value>) -> String;

    /// The halves of the opponent that are generated.
    fn generated_opponent(&self) -> Vec<Member> {
        Vec::new()
    }
}

impl<G: Record> Footage for Take<G> {
    fn write(&self, notes: Map<String, Value>) -> String {
        G::write(self, notes)
    }

    fn generated_opponent(&self) -> Vec<Member> {
        self.start.generated_opponent()
    }
}

impl Footage for Transcript {
    fn write(&self, notes: Map<String, Value>) -> String {
        self.text(notes)
    }
}

/// All that was noted of one round.
pub struct Film {
    footage: Box<dyn Footage>,
    profile: Option<Profile>,
    first_hits: FirstHits,
}

impl Film {
    /// The round that has just ended, which `profiler` has followed.
    pub fn new(footage: Box<dyn Footage>, profiler: &mut Profiler) -> Self {
        let (profile, first_hits) = profiler.end_round();
        Self { footage, profile, first_hits }
    }
}

struct Candidate {
    place: Place,
    tally: Tally,
    film: Film,
}

/// The round of each [`Pick`] among those offered so far, in whatever order, and the profile of them all.
pub struct Picks {
    measure: Measure,
    kept: Option<[Arc<Candidate>; 3]>,
    profile: Option<Profile>,
}

/// The cell that rounds were played in.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "each is the field of that name in `About`")]
pub struct Origin<'a> {
    pub agent: &'a str,
    pub run: u32,
    pub shooter: &'a str,
    pub variant: &'a str,
    pub seed: u64,
}

impl Picks {
    /// None yet. The worst is judged by `measure`.
    pub fn new(measure: Measure) -> Self {
        Self { measure, kept: None, profile: None }
    }

    /// Whether no round has been offered.
    pub fn is_empty(&self) -> bool {
        self.kept.is_none()
    }

    /// Takes in the round at `place`, which is its battle and its number in that.
    pub fn offer(&mut self, place: Place, tally: Tally, film: Film) {
        add(&mut self.profile, film.profile.as_ref());
        self.consider(&Arc::new(Candidate { place, tally, film }));
    }

    /// Takes in other battles of the same cell.
    pub fn join(&mut self, other: &Self) {
        add(&mut self.profile, other.profile.as_ref());
        other.kept.iter().flatten().for_each(|round| self.consider(round));
    }

    /// A file for each [`Pick`], or none if no round was offered. `tally_of` gives the counts of a battle.
    pub fn recordings(&self, origin: Origin<'_>, tally_of: impl Fn(u32) -> Tally) -> Vec<Recording> {
        let record = |(&pick, kept): (&Pick, &Arc<Candidate>)| {
            let (battle, round) = kept.place;
            let about = About {
                version: env!("CARGO_PKG_VERSION").into(),
                agent: origin.agent.into(),
                run: origin.run,
                shooter: origin.shooter.into(),
                generated: kept.film.footage.generated_opponent(),
                variant: origin.variant.into(),
                seed: origin.seed,
                battle,
                round,
                pick,
                tally: kept.tally,
                battle_tally: tally_of(battle),
                profile: self.profile.clone(),
                first_hits: kept.film.first_hits.clone(),
            };
            Recording::new(about, &*kept.film.footage)
        };
        Pick::ALL.iter().zip(self.kept.iter().flatten()).map(record).collect()
    }

    fn consider(&mut self, round: &Arc<Candidate>) {
        let all = self.kept.get_or_insert_with(|| [(); 3].map(|()| round.clone()));
        for (pick, kept) in Pick::ALL.iter().zip(all) {
            if pick.prefers(&self.measure, (round.place, &round.tally), (kept.place, &kept.tally)) {
                *kept = round.clone();
            }
        }
    }
}

fn add(sum: &mut Option<Profile>, more: Option<&Profile>) {
    if let Some(more) = more {
        sum.get_or_insert_default().add(more);
    }
}
