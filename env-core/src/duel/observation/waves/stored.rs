//! The watcher of `waves` as it is stored, which is not in columns.

use serde::{Deserialize, Serialize};

use super::WaveWatcher;
use super::evidence::{FINDS, Finds, Outcomes, Posture};
use super::visits::{BINS, LoggedTurn, SEGMENTS, Visits};
use crate::duel::observation::note::{Note, SUSPECTS, Suspect};
use crate::duel::rules::BULLET_SPEEDS;
use crate::duel::{Span, Tracker, Wave};
use crate::lanes::{Each, LaneSet, Single};
use crate::random::Stream;
use crate::stored::{COUNT, IN_FLIGHT, Length};
use crate::{stored_as, validate};

stored_as!(WaveWatcher => StoredWatcher, Visits => StoredVisits);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
struct StoredWatcher {
    tracker: Tracker,
    notes: Vec<StoredNote>,
    orbits: LaneSet,
    frame_skip: Each<u32>,
    exposure: Single,
    exposed_until: u32,
    evidence: Evidence,
    visits: Visits,
    #[serde(rename = "dice")]
    rng: Each<Box<Stream>>,
}

validate!(StoredWatcher: notes in IN_FLIGHT);

/// A [`Note`] without its wave, which the tracker has.
#[derive(Serialize, Deserialize)]
struct StoredNote {
    turn: u32,
    #[serde(rename = "dice")]
    noise: f32,
    suspects: [Suspect<Single>; SUSPECTS],
    habits: [Suspect<Single>; SUSPECTS],
    covered: Option<Span>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
struct Evidence {
    matches: [Single; 4],
    hits: u32,
    waves: u32,
    recent_hit_rate: Single,
    finds: Vec<Find>,
}

validate!(Evidence: hits in COUNT, waves in COUNT, finds in Length(0..=FINDS));

#[derive(Serialize, Deserialize)]
struct Find {
    traits: [f32; 4],
    guess_factor: f32,
    trust: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
struct StoredVisits {
    moments: Vec<StoredTurn>,
    driven: Single,
    speed: f32,
    bins_per_radian: Single,
    counts: Vec<[u8; BINS]>,
}

validate!(StoredVisits:
    moments in IN_FLIGHT,
    speed in 0.0..=*BULLET_SPEEDS.end() as f32,
    counts in Length::exactly(SEGMENTS),
);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
struct StoredTurn {
    driven: Single,
    direction: i8,
    segment: u8,
}

validate!(StoredTurn: segment in 0..=SEGMENTS as u8 - 1);

impl From<WaveWatcher> for StoredWatcher {
    fn from(watcher: WaveWatcher) -> Self {
        let WaveWatcher { tracker, notes, outcomes, visits, orbits, frame_skip, finds, rng, .. } = watcher;
        let find = |find: usize| Find {
            traits: finds.postures.map(|parts| parts[find]),
            guess_factor: finds.guess_factors[find],
            trust: finds.trusts[find],
        };
        let evidence = Evidence {
            matches: [outcomes.head_on, outcomes.linear, outcomes.circular, outcomes.unmatched],
            hits: outcomes.hits.0 as u32,
            waves: outcomes.waves.0 as u32,
            recent_hit_rate: outcomes.recent_hit_rate,
            finds: (0..finds.count).map(find).collect(),
        };
        let notes = notes.items(0).map(StoredNote::from).collect();
        let (exposure, exposed_until) = (outcomes.exposure, outcomes.exposed_until.0 as u32);
        Self { tracker, notes, orbits, frame_skip, exposure, exposed_until, evidence, visits, rng }
    }
}

impl From<StoredWatcher> for WaveWatcher {
    fn from(stored: StoredWatcher) -> Self {
        let StoredWatcher { tracker, notes, orbits, frame_skip, evidence, visits, rng, .. } = stored;
        let mut finds = Each::<Box<Finds>>::default();
        for find in &evidence.finds {
            finds.add(Posture(find.traits), find.guess_factor, find.trust);
        }
        let [head_on, linear, circular, unmatched] = evidence.matches;
        let outcomes = Outcomes {
            waves: Single(evidence.waves as f32),
            hits: Single(evidence.hits as f32),
            recent_hit_rate: evidence.recent_hit_rate,
            head_on,
            linear,
            circular,
            unmatched,
            exposure: stored.exposure,
            exposed_until: Single(stored.exposed_until as f32),
        };
        let notes = notes.into_iter().zip(tracker.waves()).map(|(note, wave)| note.on(wave)).collect();
        let (expecting, crossing) = (LaneSet::NONE, LaneSet::NONE);
        Self { tracker, notes, outcomes, visits, orbits, frame_skip, finds, rng, expecting, crossing }
    }
}

impl From<Note> for StoredNote {
    fn from(note: Note) -> Self {
        Self {
            turn: note.front.turn as u32,
            noise: note.noise as f32,
            suspects: note.suspects.convert().all(),
            habits: note.habits.convert().all(),
            covered: note.covered.nonempty(),
        }
    }
}

impl StoredNote {
    fn on(self, wave: &Wave) -> Note {
        Note {
            covered: self.covered.unwrap_or(Span::empty()),
            front: wave.into(),
            noise: self.noise.into(),
            suspects: self.suspects.map(|suspect| suspect.lane(0)).into(),
            habits: self.habits.map(|suspect| suspect.lane(0)).into(),
        }
    }
}

impl From<Visits> for StoredVisits {
    fn from(mut visits: Visits) -> Self {
        visits.settle();
        let Visits { moments, driven, speed, bins_per_radian, counts, .. } = visits;
        let stored = |moment: &LoggedTurn| StoredTurn {
            driven: moment.driven,
            direction: moment.direction().0 as i8,
            segment: moment.segment() as u8,
        };
        let moments = moments.iter().map(stored).collect();
        Self { moments, driven, speed: speed.0, bins_per_radian, counts: counts.into_inner() }
    }
}

impl From<StoredVisits> for Visits {
    fn from(StoredVisits { moments, driven, speed, bins_per_radian, counts }: StoredVisits) -> Self {
        // A flight is of use only until its moment has been counted.
        let live = |StoredTurn { driven, direction, segment }| {
            LoggedTurn::new(driven, Single(direction.into()), Single(segment.into()), Single(0.0))
        };
        let moments = moments.into_iter().map(live).collect::<Vec<_>>().into();
        Self {
            moments,
            driven,
            speed: Single(speed),
            bins_per_radian,
            counts: counts.into(),
            ..Self::default()
        }
    }
}
