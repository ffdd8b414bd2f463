//! What the `waves` observation remembers from turn to turn.

mod evidence;
mod oracle;
mod stored;
mod view;
mod visits;

pub(super) use oracle::OracleView;
pub(super) use view::WavesView;

use self::evidence::{Finds, Outcomes};
use self::view::Knowledge;
use self::visits::Visits;
use super::note::Note;
use super::stance::{Stance, StanceInputs};
use super::wave_view::WaveView;
use crate::cpu::{prefetch, prefetch_first};
use crate::duel::tracker::{EndedWave, is_within};
use crate::duel::{ActionKind, Belief, Pace, Percept, Percepts, Setup, Span, Tracker, Wave};
use crate::fields::{self, Fields, Maybe};
use crate::geometry::Point;
use crate::lanes::{Each, LaneSet, Lanes, Mask, One, Real, Slots};
use crate::random::{Key, Purpose, Stream};

/// The floats of each wave, and of all that comes before the waves.
const WAVE: usize = <WaveView>::LEN;
const HEAD: usize = <WavesView>::LEN - 2 * WAVE;
/// More than singles can be off by in a distance.
const ROUNDING: f64 = 0.05;

/// All that the `waves` observation remembers, in each lane.
#[derive(Clone, Debug, Default)]
pub(super) struct WaveWatcher<L: Lanes = One> {
    tracker: Tracker<L>,
    /// One for each of the tracker's waves, in their order.
    notes: Slots<Note<L::Single>>,
    outcomes: Outcomes<L::Single>,
    visits: Visits<L>,
    /// The lanes whose action is `orbit`.
    orbits: LaneSet,
    pub frame_skip: Each<u32, L>,
    finds: Each<Box<Finds>, L>,
    rng: Each<Box<Stream>, L>,
    /// The lanes in which a wave may well start in the coming turn, and end. They only say what to prefetch.
    expecting: LaneSet,
    crossing: LaneSet,
}

crate::columns!(WaveWatcher {
    tracker,
    notes,
    outcomes,
    visits,
    orbits,
    frame_skip,
    finds,
    rng,
    expecting,
    crossing
});

impl WaveWatcher {
    /// In a batch, each environment has the fixed parts twice.
    pub fn footprint(setup: &Setup) -> usize {
        let waves = setup.most_bullets().next_power_of_two() * (size_of::<Wave>() + size_of::<Note>());
        2 * (size_of::<(Self, Stream, Finds)>() + Visits::footprint(setup))
            + waves
            + 4 * size_of::<EndedWave>()
    }

    pub fn start_round(&mut self, setup: &Setup, pace: Pace, key: Key) {
        if key.round == 0 {
            **self.finds = Finds::default();
            self.outcomes = Outcomes::default();
            self.visits.forget();
        }
        self.visits.start_round(setup);
        self.notes.truncate(0, 0);
        self.notes.reserve(setup.most_bullets());
        self.orbits = (pace.action == ActionKind::Orbit).into();
        *self.frame_skip = pace.frame_skip;
        (self.outcomes.exposure, self.outcomes.exposed_until) = Default::default();
        **self.rng = key.stream(Purpose::Observation);
    }

    pub fn belief(&self, percept: &Percept) -> Belief {
        let waves = self.tracker.waves().iter().zip(self.notes.items(0));
        Belief { waves: waves.map(|(wave, note)| note.believed(percept, wave)).collect() }
    }
}

impl<L: Lanes> WaveWatcher<L> {
    #[inline(always)]
    pub fn see(&mut self, percepts: &Percepts<'_, L>, on: LaneSet) {
        self.tracker.listen(percepts, on);
        let (position, turn) = (percepts.me.motion.position.convert(), percepts.turn.convert());
        let mut passing = self.tracker.heard;
        for (Note { front, .. }, &flying) in self.notes.iter() {
            let cleared = front.radius(turn) - (percepts.rules.reach() - ROUNDING);
            passing |= is_within(position - front.origin, cleared).lanes() & flying;
        }
        for lane in passing & on {
            let position = percepts.me.motion.position.lane(lane);
            self.tracker.pass(lane, position, percepts.turn_in(lane), percepts.rules.reach());
        }
        for lane in (self.tracker.heard | self.tracker.ended.filled()) & on {
            crate::vectorized!(L, self.follow_waves(lane, percepts.turn_in(lane)));
        }
        self.visits.see(self.tracker.me_as_target(), self.tracker.detector.met & on);

        self.expecting =
            (self.tracker.enemy_gun_heat().equals(0.0).lanes() & on) - self.tracker.detector.ready;
        self.crossing = LaneSet::NONE;
        for (Note { front, covered, .. }, &flying) in self.notes.iter_mut() {
            let (way, radius) = (position - front.origin, front.radius(turn));
            let crossing =
                is_within(way, radius + front.speed + percepts.rules.reach()) & (flying & on).into();
            if crossing.any() {
                let span = percepts.rules.hit_spans(
                    crossing,
                    way,
                    front.axis,
                    radius.at_least(0.0),
                    radius + front.speed,
                );
                self.crossing |= crossing.lanes();
                *covered = covered.join(span);
            }
        }
    }

    /// Writes each lane's observation to a row of `out`, and returns its `side`: 1 if clockwise is positive, or else −1.
    #[inline(always)]
    pub fn write(
        &self,
        percepts: &Percepts<'_, L>,
        on: LaneSet,
        out: &mut [f32],
        stride: usize,
    ) -> L::Single {
        let (stance, turn) =
            (StanceInputs::of(percepts, &self.tracker, self.orbits), percepts.turn.convert());
        let reordered = self.reordered(stance.me.position, turn);
        let nearest = reordered.as_ref().map_or(self.notes.slots(), |notes| notes);

        let present: <L::Single as Real>::Mask = (self.tracker.detector.met | (L::ALL - on)).into();
        let head = Maybe { present, value: (Stance::of(&stance), Knowledge::of(&self.outcomes, turn)) };
        fields::write_rows::<L, HEAD>(&head, out, stride);
        for index in 0..2 {
            let out = &mut out[HEAD + index * WAVE..];
            match nearest.get(index).zip(self.notes.filled().get(index)) {
                Some((note, &flying)) => {
                    let view = WaveView::of(percepts.rules, &stance, note, turn, flying.into());
                    fields::write_rows::<L, WAVE>(&view, out, stride);
                }
                None => out.chunks_mut(stride).for_each(|row| row[..WAVE].fill(0.0)),
            }
        }
        stance.side
    }

    #[inline(always)]
    pub fn prefetch(&self, hops: usize) {
        let Self { tracker, notes, visits, finds, rng, expecting, crossing, .. } = self;
        match hops {
            1 if L::WIDTH == 1 => prefetch(self),
            1 => {
                prefetch(expecting);
                prefetch(finds);
                prefetch(rng);
                prefetch(&visits.counts);
            }
            2 => {
                notes.slots().iter().for_each(|note| prefetch(&note.front.turn));
                tracker.looks.prefetch();
                prefetch(&visits.log[usize::from(visits.logged) % visits.log.len()]);
                if expecting.any() {
                    prefetch(&*visits.log);
                }
            }
            _ => {
                for lane in *expecting | *crossing {
                    prefetch(&*finds[lane]);
                    prefetch_first::<2, _>(&tracker.waves[lane]);
                }
                for lane in *expecting {
                    prefetch_first::<1, _>(&tracker.waves[lane][tracker.waves[lane].len()..]);
                    prefetch(&*rng[lane]);
                    prefetch(visits.counts_at(lane, tracker.me_as_target().distance.lane(lane)));
                    prefetch(&visits.moments[lane][..]);
                }
            }
        }
    }

    /// The two waves that arrive first in each lane, unless those are the two oldest everywhere, as they mostly are.
    #[inline(always)]
    fn reordered(&self, position: Point<L::Single>, turn: L::Single) -> Option<[Note<L::Single>; 2]> {
        let (mut overtaking, mut before) = (LaneSet::NONE, L::Single::from(f64::NEG_INFINITY));
        for (note, &flying) in self.notes.iter() {
            let arrival = note.front.turns_to(position, turn);
            overtaking |= arrival.lt(before).lanes() & flying;
            before = arrival;
        }
        if !overtaking.any() {
            return None;
        }
        let (mut nearest, mut arrivals) = ([Note::default(); 2], [L::Single::from(f64::INFINITY); 2]);
        for (note, &flying) in self.notes.iter() {
            let arrival =
                L::Single::select(flying.into(), note.front.turns_to(position, turn), f64::INFINITY);
            let (is_first, is_among, was_first) =
                (arrival.lt(arrivals[0]), arrival.lt(arrivals[1]), nearest[0]);
            nearest[1].set_where(is_among, *note);
            nearest[1].set_where(is_first, was_first);
            nearest[0].set_where(is_first, *note);
            arrivals = [arrival.at_most(arrivals[0]), arrival.at_least(arrivals[0]).at_most(arrivals[1])];
        }
        Some(nearest)
    }

    /// Learns from the waves of `lane` that have ended, and makes a note for any that is new.
    #[inline(always)]
    fn follow_waves(&mut self, lane: usize, turn: u32) {
        let (waves, ended, finds) =
            (&self.tracker.waves[lane], self.tracker.ended.of(lane), &mut self.finds[lane]);
        if !ended.is_empty() {
            let mut outcomes = self.outcomes.lane(lane);
            for ended in ended {
                let is_of_it =
                    |note: &Note<L::Single>| note.front.turn.lane(lane) == f64::from(ended.wave.turn);
                let index = self.notes.of(lane).iter().position(is_of_it);
                let covered = index.and_then(|index| self.notes.slots()[index].covered.lane(lane).nonempty());
                finds.learn(ended, covered);
                outcomes.learn(ended, covered, turn, self.frame_skip[lane]);
                index.into_iter().for_each(|index| self.notes.remove(lane, index));
            }
            self.outcomes.set_lane(lane, outcomes);
            if ended.iter().any(|ended| ended.found.is_some()) {
                for (note, wave) in self.notes.of_mut(lane).iter_mut().zip(waves) {
                    note.suspects.set_lane(lane, finds.suspects(wave));
                }
            }
        }
        for wave in waves.iter().skip(self.notes.len(lane)) {
            let (noise, suspects) = (self.rng[lane].between(-1.0, 1.0), finds.suspects(wave));
            let habits = self.visits.habits(lane, wave);
            self.notes
                .push(lane, Note { covered: Span::empty(), front: wave.into(), noise, suspects, habits });
            self.visits.expect(lane, wave.speed, wave.escape_angle);
        }
    }
}
