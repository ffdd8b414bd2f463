//! What a policy sees, made from the dodger's percepts.
//!
//! An observation is a file with two structs. Its view, declared with [`observation!`](crate::observation), gives the
//! names and bounds of the floats. Its watcher sees every turn, remembers what it needs, and writes the view.
//! `percept.rs` is the example of a watcher that works on one environment at a time, and `scan.rs` of one that works in lanes.
//!
//! To add one, name it in [`ObservationKind`], and its watcher in `Watcher` and `StoredWatcher`. The compiler then lists
//! the matches to fill in, which are all in this file.

mod heard_view;
mod listener;
mod note;
mod percept;
mod scan;
mod stance;
mod surf_view;
mod unaided_view;
mod wave_view;
mod waves;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(super) use percept::BASIC_COLUMNS;
pub use unaided_view::AimedView;

use self::heard_view::HeardView;
use self::listener::Listener;
use self::percept::PerceptWatcher;
use self::scan::{ScanView, ScanWatcher};
use self::surf_view::SurfView;
use self::unaided_view::UnaidedView;
use self::waves::{OracleView, WaveWatcher, WavesView};
use super::rules::Flight;
use super::surf::Models;
use super::{Belief, Pace, Percept, Percepts, Setup};
use crate::fields::{Field, Fields};
use crate::lanes::{Each, LaneSet, Lanes, One, Real};
use crate::random::Key;
use crate::stored::{Checked, MOST_TURNS, field};

crate::names! {
    /// The values of the config's `observation`.
    pub enum ObservationKind {
        /// What a surfer knows: the waves, and where bullets were found on earlier ones.
        Waves = "waves",
        /// The percept alone. The policy must hear shots for itself.
        Scan = "scan",
        /// `waves`, and the true bullets. No real robot can see this.
        Oracle = "oracle",
        /// All that a robot is told, unscaled, for a dodger that is written by hand.
        Percept = "percept",
        /// The waves in flight, and nothing that outlasts them. The policy must remember the gun for itself.
        Heard = "heard",
        /// All that the surfers know: `heard`, and the danger along each course that the dodger can take.
        Surf = "surf",
        /// All that the dodger `unaided` knows: how each wave was aimed and how it ended, with no guess at the gun.
        Unaided = "unaided",
    }
}

impl ObservationKind {
    /// The floats of this observation.
    pub fn fields(self) -> Vec<Field> {
        match self {
            Self::Waves => <WavesView>::fields(),
            Self::Scan => <ScanView>::fields(),
            Self::Oracle => [<WavesView>::fields(), OracleView::fields()].concat(),
            Self::Percept => PerceptWatcher::fields(),
            Self::Heard => HeardView::fields(),
            Self::Surf => <(HeardView, SurfView)>::fields(),
            Self::Unaided => UnaidedView::fields(),
        }
    }

    /// An upper bound on the bytes that its observer keeps on the heap.
    pub fn footprint(self, setup: &Setup) -> usize {
        match self {
            Self::Scan => 0,
            Self::Percept => 2 * size_of::<PerceptWatcher>(),
            Self::Waves | Self::Oracle => WaveWatcher::footprint(setup),
            Self::Heard | Self::Unaided => size_of::<Listener>() + Listener::footprint(setup),
            Self::Surf => size_of::<Listener>() + Listener::footprint(setup) + Models::footprint(setup),
        }
    }
}

/// Follows one seat's percepts through a battle in each lane, and writes its observations.
#[derive(Clone, Debug)]
pub struct Observer<L: Lanes = One>(Watcher<L>);

/// What each kind of observation remembers.
#[derive(Clone, Debug)]
enum Watcher<L: Lanes = One> {
    Scan(ScanWatcher<L>),
    Waves { watcher: Box<WaveWatcher<L>>, oracle: bool },
    Percept(Each<Box<PerceptWatcher>, L>),
    Listener(Each<Box<Listener>, L>),
}

/// Tells serde the variants of a [`Watcher`] at the width [`One`], which is the only one that is stored.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Watcher")]
enum StoredWatcher {
    Scan(ScanWatcher),
    Waves { watcher: Box<WaveWatcher>, oracle: bool },
    Percept(Each<Box<PerceptWatcher>>),
    Listener(Each<Box<Listener>>),
}

impl Serialize for Observer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredWatcher::serialize(&self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Observer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredWatcher::deserialize(deserializer).map(Self)
    }
}

impl Observer {
    /// Starts the round `key` for a policy that acts at `pace`. At round 0 it forgets all.
    pub fn start_round(&mut self, setup: &Setup, pace: Pace, key: Key) {
        match &mut self.0 {
            Watcher::Scan(watcher) => *watcher = ScanWatcher::new(pace.frame_skip),
            Watcher::Waves { watcher, .. } => watcher.start_round(setup, pace, key),
            Watcher::Percept(watcher) => ***watcher = PerceptWatcher::new(pace.frame_skip),
            Watcher::Listener(listener) => listener.start_round(pace, key.round),
        }
    }

    /// Takes in a percept. Call it for every turn, whatever the frame skip.
    pub fn see(&mut self, percept: &Percept) {
        self.see_all(&percept.into(), One::ALL);
    }

    /// Writes the observation for the percept last seen. Only `oracle` looks at `true_bullets`.
    pub fn write(&self, percept: &Percept, mut true_bullets: impl Iterator<Item = Flight>, out: &mut [f32]) {
        let mut bullets = Some(&mut true_bullets as &mut dyn Iterator<Item = Flight>);
        self.write_all(&percept.into(), |_| bullets.take().into_iter().flatten(), One::ALL, out, out.len());
    }

    /// The waves behind the observation, if it has any.
    pub fn belief(&self, percept: &Percept) -> Option<Belief> {
        match &self.0 {
            Watcher::Waves { watcher, .. } => Some(watcher.belief(percept)),
            Watcher::Listener(listener) => Some(listener.belief(percept)),
            _ => None,
        }
    }

    /// Checks that a stored observer has started a round, which is when it learns its frame skip and makes its models.
    pub fn check_started(&self) -> Checked {
        match &self.0 {
            Watcher::Waves { watcher, .. } => field("frame_skip", &*watcher.frame_skip, 1..=MOST_TURNS),
            Watcher::Listener(listener) => field("awaits_models", &listener.awaits_models, false..=false),
            _ => Ok(()),
        }
    }
}

impl<L: Lanes> Observer<L> {
    /// An observer of this `kind`, with no round in any lane.
    pub fn empty(kind: ObservationKind) -> Self {
        Self(match kind {
            ObservationKind::Scan => Watcher::Scan(ScanWatcher::default()),
            ObservationKind::Percept => Watcher::Percept(Each::default()),
            ObservationKind::Waves => Watcher::Waves { watcher: Box::default(), oracle: false },
            ObservationKind::Oracle => Watcher::Waves { watcher: Box::default(), oracle: true },
            ObservationKind::Heard | ObservationKind::Surf | ObservationKind::Unaided => {
                Watcher::Listener(Each::from_fn(|_| Listener::new(kind).into()))
            }
        })
    }

    /// The observation that it writes.
    pub fn kind(&self) -> ObservationKind {
        match &self.0 {
            Watcher::Scan(_) => ObservationKind::Scan,
            Watcher::Percept(_) => ObservationKind::Percept,
            Watcher::Waves { oracle: false, .. } => ObservationKind::Waves,
            Watcher::Waves { oracle: true, .. } => ObservationKind::Oracle,
            Watcher::Listener(listeners) => listeners[0].kind(),
        }
    }

    /// The lanes in which it needs its [whole percept](Percepts::whole).
    #[inline(always)]
    pub fn reads_whole(&self) -> LaneSet {
        match &self.0 {
            Watcher::Scan(_) | Watcher::Waves { oracle: false, .. } => LaneSet::NONE,
            _ => L::ALL,
        }
    }

    /// Takes in the percepts of the lanes `on`. Call it for every turn, whatever the frame skip.
    #[inline(always)]
    pub fn see_all(&mut self, percepts: &Percepts<'_, L>, on: LaneSet) {
        match &mut self.0 {
            Watcher::Scan(watcher) => crate::vectorized!(L, watcher.see(percepts, on)),
            Watcher::Waves { watcher, .. } => crate::vectorized!(L, watcher.see(percepts, on)),
            Watcher::Percept(watchers) => {
                on.into_iter().for_each(|lane| watchers[lane].see(percepts.whole(lane)))
            }
            Watcher::Listener(listeners) => {
                on.into_iter().for_each(|lane| listeners[lane].see(percepts.whole(lane)));
            }
        }
    }

    /// Writes the observations of the lanes `on` for the percepts last seen, to rows of `out` that start `stride`
    /// floats apart. Other rows may get anything. Only `oracle` asks for the `true_bullets` of a lane.
    #[inline(always)]
    pub fn write_all<Bullets: Iterator<Item = Flight>>(
        &self,
        percepts: &Percepts<'_, L>,
        mut true_bullets: impl FnMut(usize) -> Bullets,
        on: LaneSet,
        out: &mut [f32],
        stride: usize,
    ) {
        match &self.0 {
            Watcher::Scan(watcher) => crate::vectorized!(L, watcher.write(percepts, out, stride)),
            Watcher::Waves { watcher, oracle } => {
                let side = crate::vectorized!(L, watcher.write(percepts, on, out, stride));
                if *oracle {
                    for lane in on {
                        let view = OracleView::new(percepts.whole(lane), side.lane(lane), true_bullets(lane));
                        view.write(&mut out[lane * stride + <WavesView>::LEN..]);
                    }
                }
            }
            Watcher::Percept(watchers) => {
                for lane in on {
                    watchers[lane].write(percepts.whole(lane), &mut out[lane * stride..]);
                }
            }
            Watcher::Listener(listeners) => Listener::write_all(listeners, percepts, on, out, stride),
        }
    }

    /// Trades what it remembers in `lane` for the memory of a single environment of the same kind.
    pub fn swap_lane(&mut self, lane: usize, one: &mut Observer) {
        match (&mut self.0, &mut one.0) {
            (Watcher::Scan(own), Watcher::Scan(theirs)) => own.swap_lane(lane, theirs),
            (Watcher::Waves { watcher: own, .. }, Watcher::Waves { watcher, .. }) => {
                own.swap_lane(lane, watcher)
            }
            (Watcher::Percept(own), Watcher::Percept(theirs)) => own.swap_lane(lane, theirs),
            (Watcher::Listener(own), Watcher::Listener(theirs)) => own.swap_lane(lane, theirs),
            // Each is named, so that the compiler asks for a new watcher's arm.
            (Watcher::Scan(_) | Watcher::Waves { .. } | Watcher::Percept(_) | Watcher::Listener(_), _) => {
                unreachable!("a block admits only its own kind of observation")
            }
        }
    }

    /// As [`Game::prefetch`](crate::Game::prefetch).
    #[inline(always)]
    pub fn prefetch(&self, hops: usize) {
        match &self.0 {
            Watcher::Waves { watcher, .. } => watcher.prefetch(hops),
            Watcher::Listener(listeners) => listeners.as_slice().iter().for_each(|one| one.prefetch(hops)),
            _ => {}
        }
    }
}
