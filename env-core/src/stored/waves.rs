//! What the `waves` observation remembers.

use super::allowed::Length;
use super::sound::{self, COUNT, IN_FLIGHT};
use crate::duel::observation::evidence::{FINDS, Finds, Posture};
use crate::duel::observation::waves_view::Record;
use crate::duel::observation::{note, visits, waves};
use crate::duel::{Span, Tracker, Wave};
use crate::lanes::Single;
use crate::random::Stream;

/// The segments of [`Visits`].
const SEGMENTS: u8 = 45;

crate::stored! {
    struct WaveWatcher {
        tracker: Tracker;
        notes: Vec<Note>, in IN_FLIGHT;
        orbits: bool;
        frame_skip: u32;
        exposure: f32;
        exposed_until: u32;
        evidence: Evidence;
        visits: Visits;
        dice: Box<Stream>;
    }

    /// What is thought of one of the tracker's waves, in their order.
    struct Note {
        turn: u32;
        dice: f32;
        suspects: [Suspect; 4];
        habits: [Suspect; 4];
        covered: Option<Span>;
    }

    struct Evidence {
        matches: [f32; 4];
        hits: u32, in COUNT;
        waves: u32, in COUNT;
        recent_hit_rate: f32;
        finds: Vec<Find>, in Length(0..=FINDS);
    }

    struct Find {
        traits: [f32; 4];
        guess_factor: f32;
        trust: f32;
    }

    struct Suspect {
        guess_factor: f32;
        weight: f32;
    }

    struct Visits {
        moments: Vec<Moment>, in IN_FLIGHT;
        driven: f32;
        speed: f32, in 0.0..=*sound::BULLET_SPEED.end() as f32;
        bins_per_radian: f32;
        counts: Vec<[u8; 31]>, in Length::exactly(SEGMENTS.into());
    }

    struct Moment {
        driven: f32;
        direction: i8;
        segment: u8, in 0..=SEGMENTS - 1;
    }
}

crate::stored_as!(waves::WaveWatcher => WaveWatcher);

impl From<waves::WaveWatcher> for WaveWatcher {
    fn from(watcher: waves::WaveWatcher) -> Self {
        let waves::WaveWatcher { tracker, notes, record, visits, orbits, frame_skip, finds, rng, .. } =
            watcher;
        let find = |find: usize| Find {
            traits: finds.postures.map(|parts| parts[find]),
            guess_factor: finds.guess_factors[find],
            trust: finds.trusts[find],
        };
        Self {
            tracker,
            notes: notes.items(0).map(Note::from).collect(),
            orbits: orbits.into(),
            frame_skip: *frame_skip,
            exposure: record.exposure.0,
            exposed_until: record.exposed_until.0 as u32,
            evidence: Evidence {
                matches: [record.head_on.0, record.linear.0, record.circular.0, record.unmatched.0],
                hits: record.hits.0 as u32,
                waves: record.waves.0 as u32,
                recent_hit_rate: record.recent_hit_rate.0,
                finds: (0..finds.count).map(find).collect(),
            },
            visits: visits.into(),
            dice: rng.into_inner(),
        }
    }
}

impl From<WaveWatcher> for waves::WaveWatcher {
    fn from(watcher: WaveWatcher) -> Self {
        let WaveWatcher {
            tracker,
            notes,
            orbits,
            frame_skip,
            exposure,
            exposed_until,
            evidence,
            visits,
            dice,
        } = watcher;
        let mut finds = Box::<Finds>::default();
        evidence.finds.iter().for_each(|find| finds.add(Posture(find.traits), find.guess_factor, find.trust));
        let [head_on, linear, circular, unmatched] = evidence.matches.map(Single);
        Self {
            notes: notes.into_iter().zip(tracker.waves()).map(|(note, wave)| note.on(wave)).collect(),
            tracker,
            expecting: false.into(),
            crossing: false.into(),
            record: Record {
                waves: Single(evidence.waves as f32),
                hits: Single(evidence.hits as f32),
                recent_hit_rate: Single(evidence.recent_hit_rate),
                head_on,
                linear,
                circular,
                unmatched,
                exposure: Single(exposure),
                exposed_until: Single(exposed_until as f32),
            },
            visits: visits.into(),
            orbits: orbits.into(),
            frame_skip: frame_skip.into(),
            finds: finds.into(),
            rng: dice.into(),
        }
    }
}

impl From<note::Note> for Note {
    fn from(note::Note { covered, front, dice, suspects, habits }: note::Note) -> Self {
        let stored = |suspect: note::Suspect| Suspect {
            guess_factor: suspect.guess_factor as f32,
            weight: suspect.weight as f32,
        };
        let (suspects, habits) = (suspects.all().map(stored), habits.all().map(stored));
        Self { turn: front.turn as u32, dice: dice as f32, suspects, habits, covered: covered.nonempty() }
    }
}

impl Note {
    fn on(self, wave: &Wave) -> note::Note {
        let live = |suspect: Suspect| note::Suspect {
            guess_factor: suspect.guess_factor.into(),
            weight: suspect.weight.into(),
        };
        note::Note {
            covered: self.covered.unwrap_or(Span::empty()),
            front: wave.into(),
            dice: self.dice.into(),
            suspects: self.suspects.map(live).into(),
            habits: self.habits.map(live).into(),
        }
    }
}

impl From<visits::Visits> for Visits {
    fn from(mut visits: visits::Visits) -> Self {
        visits.settle();
        let visits::Visits { moments, driven, speed, bins_per_radian, counts, .. } = visits;
        let stored = |moment: &visits::Moment| Moment {
            driven: moment.driven.0,
            direction: moment.direction().0 as i8,
            segment: moment.segment() as u8,
        };
        let (moments, counts) = (moments.iter().map(stored).collect(), counts.into_inner());
        Self { moments, driven: driven.0, speed: speed.0, bins_per_radian: bins_per_radian.0, counts }
    }
}

impl From<Visits> for visits::Visits {
    fn from(Visits { moments, driven, speed, bins_per_radian, counts }: Visits) -> Self {
        let [driven, speed, bins_per_radian] = [driven, speed, bins_per_radian].map(Single);
        // A flight is of use only until its moment has been counted.
        let live = |Moment { driven, direction, segment }| {
            let [driven, direction, segment] = [driven, direction.into(), segment.into()].map(Single);
            visits::Moment::new(driven, direction, segment, Single(0.0))
        };
        Self {
            moments: moments.into_iter().map(live).collect::<Vec<_>>().into(),
            driven,
            speed,
            bins_per_radian,
            counts: counts.into(),
            ..Self::default()
        }
    }
}
