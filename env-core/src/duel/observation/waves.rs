//! What the `waves` observation remembers from turn to turn.

use super::evidence::Evidence;
use super::stance::{self, StanceGlance};
use super::visits::Visits;
use super::wave_view::{Note, WaveGlance, WaveView};
use super::waves_view::{Glance, Record};
use crate::cpu::prefetch;
use crate::duel::tracker::{EndedWave, InFlight};
use crate::duel::{ActionKind, Belief, DuelConfig, Percept, Setup, Tracker, Wave};
use crate::fields::{Fields, Maybe};
use crate::random::{Key, Purpose, Stream};

/// All that the `waves` observation remembers.
///
/// What each turn reads is one block of memory, since many small blocks would each cost a wait for its
/// page. What only a new wave needs is kept apart.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct WaveWatcher {
    pub dice: Box<Stream>,
    pub evidence: Evidence,
    /// One for each of the tracker's waves, in their order.
    pub notes: InFlight<Note>,
    pub orbits: bool,
    pub frame_skip: u32,
    pub exposure: f32,
    /// The last turn of the step that `exposure` belongs to.
    pub exposed_until: u32,
    pub visits: Visits,
    pub tracker: Tracker,
}

impl WaveWatcher {
    pub fn footprint(setup: &Setup) -> usize {
        let waves = setup.most_bullets().next_power_of_two() * (size_of::<Wave>() + size_of::<Note>());
        size_of::<(Self, Stream)>()
            + Evidence::HEAP
            + Visits::footprint(setup)
            + waves
            + 4 * size_of::<EndedWave>()
    }

    pub fn start_round(&mut self, config: &DuelConfig, key: Key) {
        if key.round == 0 {
            self.evidence = Evidence::default();
            self.visits.forget();
        }
        let setup = config.setup_in(key);
        self.visits.start_round(&setup);
        self.notes.clear();
        self.orbits = config.action == ActionKind::Orbit;
        self.frame_skip = config.frame_skip;
        self.exposure = 0.0;
        self.exposed_until = 0;
        *self.dice = key.stream(Purpose::Observation);
    }

    #[inline(always)]
    pub fn see(&mut self, percept: &Percept) {
        self.tracker.update(percept);
        if !self.tracker.ended().is_empty() || self.tracker.waves().len() != self.notes.len() {
            self.follow_waves(percept.turn);
        }
        if self.tracker.enemy().is_some() {
            self.visits.see(self.tracker.me_as_target());
        }
        let (position, rules) = (percept.me.motion.position, percept.setup.rules);
        for (wave, note) in self.tracker.waves().iter().zip(&mut self.notes) {
            let (way, front) =
                (position - wave.origin, wave.radius(percept.turn) + wave.speed + rules.reach());
            if way.dot(way) < front * front
                && let Some(span) = wave.hit_span(rules, position, percept.turn)
            {
                note.covered = Some(note.covered.map_or(span, |covered| covered.join(span)));
            }
        }
    }

    /// 1 if clockwise is positive in the observation, or else −1.
    #[inline]
    pub fn side(&self, percept: &Percept) -> f64 {
        stance::side(percept, &self.tracker, self.orbits)
    }

    /// Writes the observation of this one duel. Unlike many at once, it spends nothing on an absent wave.
    pub fn write(&self, percept: &Percept, out: &mut [f32]) {
        prefetch(out);
        let stance = StanceGlance::new(percept, &self.tracker, self.orbits);
        let [first, second] = self.nearest(percept);
        let waves =
            [self.wave_view(first, percept, stance.side), self.wave_view(second, percept, stance.side)];
        self.record(percept).view(stance, waves).write(out);
    }

    #[inline(always)]
    pub(super) fn glance(&self, percept: &Percept) -> Glance {
        let [first, second] = self.nearest(percept);
        Glance {
            stance: StanceGlance::new(percept, &self.tracker, self.orbits),
            record: self.record(percept),
            first: self.wave_glance(first, percept.turn).unwrap_or_default(),
            second: self.wave_glance(second, percept.turn).unwrap_or_default(),
        }
    }

    #[inline]
    fn record(&self, percept: &Percept) -> Record {
        Record {
            waves_ended: self.evidence.waves as f32,
            hits: self.evidence.hits as f32,
            recent_hit_rate: self.evidence.recent_hit_rate,
            exposure: if percept.turn <= self.exposed_until { self.exposure } else { 0.0 },
            matches: self.evidence.matches,
        }
    }

    pub fn belief(&self, percept: &Percept) -> Belief {
        let waves = self.tracker.waves().iter().zip(&self.notes);
        Belief { waves: waves.map(|(wave, note)| note.believed(percept, wave)).collect() }
    }

    /// Learns from the waves that have ended, and makes a note for any that is new.
    fn follow_waves(&mut self, turn: u32) {
        let waves = self.tracker.waves();
        for ended in self.tracker.ended() {
            let covered =
                self.notes.iter().find(|note| note.turn == ended.wave.turn).and_then(|note| note.covered);
            self.evidence.learn(ended, covered);
            if turn > self.exposed_until {
                self.exposure = 0.0;
                self.exposed_until = turn.next_multiple_of(self.frame_skip.max(1));
            }
            self.exposure +=
                covered.map_or(0.0, |span| (span.width() / (2.0 * ended.wave.escape_angle)) as f32);
        }

        self.notes.retain(|note| waves.iter().any(|wave| wave.turn == note.turn));
        if self.tracker.ended().iter().any(|ended| ended.found.is_some()) {
            self.notes
                .iter_mut()
                .zip(waves)
                .for_each(|(note, wave)| note.suspects = self.evidence.suspects(wave));
        }
        for wave in waves.iter().skip(self.notes.len()) {
            let (dice, suspects) = (self.dice.between(-1.0, 1.0) as f32, self.evidence.suspects(wave));
            let habits = self.visits.habits(wave);
            self.notes.push(Note { turn: wave.turn, dice, suspects, habits, covered: None });
            self.visits.expect(wave.speed);
        }
    }

    /// The places of the two waves that arrive first.
    #[inline]
    fn nearest(&self, percept: &Percept) -> [usize; 2] {
        let none = (f64::INFINITY, usize::MAX);
        let [mut first, mut second] = [none; 2];
        for (place, wave) in self.tracker.waves().iter().enumerate() {
            let turns = wave.turns_to(percept.me.motion.position, percept.turn);
            if turns < first.0 {
                second = first;
                first = (turns, place);
            } else if turns < second.0 {
                second = (turns, place);
            }
        }
        [first.1, second.1]
    }

    fn wave_view(&self, place: usize, percept: &Percept, side: f64) -> Maybe<WaveView> {
        match self.wave_glance(place, percept.turn) {
            Some(wave) => WaveView::of(&percept.setup, &percept.me.motion, &wave, side),
            None => None.into(),
        }
    }

    #[inline]
    fn wave_glance(&self, place: usize, turn: u32) -> Option<WaveGlance> {
        Some(self.notes.get(place)?.glance(self.tracker.waves().get(place)?, turn))
    }
}
