//! What a policy sees, made from the dodger's percepts.

pub(crate) mod evidence;
mod heard_view;
pub(crate) mod listener;
pub(crate) mod note;
mod oracle;
pub(crate) mod percept;
pub(crate) mod scan;
mod stance;
mod surf_view;
pub(crate) mod visits;
mod wave_view;
pub(crate) mod waves;
pub(crate) mod waves_view;

pub(super) use percept::BASIC_COLUMNS;

use self::heard_view::HeardView;
use self::listener::Listener;
use self::oracle::OracleView;
use self::percept::PerceptWatcher;
use self::scan::{Recent, ScanView};
use self::surf_view::SurfView;
use self::waves::WaveWatcher;
use self::waves_view::WavesView;
use super::rules::Flight;
use super::surf::Models;
use super::{Belief, Pace, Percept, Percepts, Setup};
use crate::fields::{Field, Fields};
use crate::lanes::{Each, LaneSet, Lanes, MOST_LANES, One, Real};
use crate::random::Key;

crate::names! {
    /// The values of the config's `observation`.
    #[non_exhaustive]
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
        }
    }

    /// An upper bound on the bytes that its observer keeps on the heap.
    pub fn footprint(self, setup: &Setup) -> usize {
        match self {
            Self::Scan => 0,
            Self::Percept => 2 * size_of::<PerceptWatcher>(),
            Self::Waves | Self::Oracle => WaveWatcher::footprint(setup),
            Self::Heard => size_of::<Listener>() + Listener::footprint(setup),
            Self::Surf => size_of::<Listener>() + Listener::footprint(setup) + Models::footprint(setup),
        }
    }
}

/// Follows one seat's percepts through a battle in each lane, and writes its observations.
#[derive(Clone, Debug)]
pub struct Observer<L: Lanes = One>(pub(crate) Memory<L>);

/// What each kind of observation remembers.
#[derive(Clone, Debug)]
pub(crate) enum Memory<L: Lanes = One> {
    Scan(Recent<L>),
    Waves { watcher: Box<WaveWatcher<L>>, oracle: bool },
    Percept(Each<Box<PerceptWatcher>, L>),
    Listener { listeners: Each<Box<Listener>, L>, surfs: bool },
}

impl Observer {
    /// Starts the round `key` for a policy that acts at `pace`. At round 0 it forgets all.
    pub fn start_round(&mut self, setup: &Setup, pace: Pace, key: Key) {
        match &mut self.0 {
            Memory::Scan(recent) => *recent = Recent::new(pace.frame_skip),
            Memory::Waves { watcher, .. } => watcher.start_round(setup, pace, key),
            Memory::Percept(watcher) => ***watcher = PerceptWatcher::new(pace.frame_skip),
            Memory::Listener { listeners, surfs } => {
                if *surfs && listeners.models.is_none() {
                    ***listeners = Listener::surf();
                }
                listeners.start_round(pace, key.round);
            }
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
            Memory::Scan(_) | Memory::Percept(_) => None,
            Memory::Waves { watcher, .. } => Some(watcher.belief(percept)),
            Memory::Listener { listeners, .. } => Some(listeners.belief(percept)),
        }
    }
}

impl<L: Lanes> Observer<L> {
    /// An observer of this `kind`, with no round in any lane.
    pub fn empty(kind: ObservationKind) -> Self {
        Self(match kind {
            ObservationKind::Scan => Memory::Scan(Recent::default()),
            ObservationKind::Percept => Memory::Percept(Each::default()),
            ObservationKind::Waves | ObservationKind::Oracle => {
                Memory::Waves { watcher: Box::default(), oracle: kind == ObservationKind::Oracle }
            }
            // The models are large, and so are made only for a round.
            ObservationKind::Heard | ObservationKind::Surf => Memory::Listener {
                listeners: Each::from_fn(|_| Listener::heard().into()),
                surfs: kind == ObservationKind::Surf,
            },
        })
    }

    /// The observation that it writes.
    pub fn kind(&self) -> ObservationKind {
        match &self.0 {
            Memory::Scan(_) => ObservationKind::Scan,
            Memory::Percept(_) => ObservationKind::Percept,
            Memory::Waves { oracle: false, .. } => ObservationKind::Waves,
            Memory::Waves { oracle: true, .. } => ObservationKind::Oracle,
            Memory::Listener { surfs: false, .. } => ObservationKind::Heard,
            Memory::Listener { surfs: true, .. } => ObservationKind::Surf,
        }
    }

    /// The lanes in which it needs its [whole percept](Percepts::whole).
    #[inline(always)]
    pub fn reads_whole(&self) -> LaneSet {
        match &self.0 {
            Memory::Scan(_) | Memory::Waves { oracle: false, .. } => LaneSet::NONE,
            Memory::Waves { oracle: true, .. } | Memory::Percept(_) | Memory::Listener { .. } => L::ALL,
        }
    }

    /// Takes in the percepts of the lanes `on`. Call it for every turn, whatever the frame skip.
    #[inline(always)]
    pub fn see_all(&mut self, percepts: &Percepts<'_, L>, on: LaneSet) {
        match &mut self.0 {
            Memory::Scan(recent) => crate::vectorized!(L, recent.see(percepts, on)),
            Memory::Waves { watcher, .. } => crate::vectorized!(L, watcher.see(percepts, on)),
            Memory::Percept(watchers) => {
                on.into_iter().for_each(|lane| watchers[lane].see(percepts.whole(lane)))
            }
            Memory::Listener { listeners, .. } => {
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
        if let Some(side) = self.write_honestly(percepts, on, out, stride) {
            for lane in on {
                let view = OracleView::new(percepts.whole(lane), side.lane(lane), true_bullets(lane));
                view.write(&mut out[lane * stride + <WavesView>::LEN..]);
            }
        }
    }

    /// Trades what it remembers in `lane` for the memory of a single environment of the same kind.
    pub fn swap_lane(&mut self, lane: usize, one: &mut Observer) {
        match (&mut self.0, &mut one.0) {
            (Memory::Scan(own), Memory::Scan(theirs)) => own.swap_lane(lane, theirs),
            (Memory::Waves { watcher: own, .. }, Memory::Waves { watcher, .. }) => {
                own.swap_lane(lane, watcher)
            }
            (Memory::Percept(own), Memory::Percept(theirs)) => own.swap_lane(lane, theirs),
            (Memory::Listener { listeners: own, .. }, Memory::Listener { listeners, .. }) => {
                own.swap_lane(lane, listeners)
            }
            _ => unreachable!("a block admits only its own kind of observation"),
        }
    }

    /// Writes all that comes of percepts. If the truth is to follow, it returns the sign of a clockwise offset.
    #[inline(always)]
    fn write_honestly(
        &self,
        percepts: &Percepts<'_, L>,
        on: LaneSet,
        out: &mut [f32],
        stride: usize,
    ) -> Option<L::Single> {
        match &self.0 {
            Memory::Scan(recent) => crate::vectorized!(L, recent.write(percepts, out, stride)),
            Memory::Waves { watcher, oracle } => {
                return Some(crate::vectorized!(L, watcher.write(percepts, on, out, stride)))
                    .filter(|_| *oracle);
            }
            Memory::Percept(watchers) => {
                on.into_iter()
                    .for_each(|lane| watchers[lane].write(percepts.whole(lane), &mut out[lane * stride..]));
            }
            Memory::Listener { listeners, .. } => {
                let mut seats = [None; MOST_LANES];
                on.into_iter().for_each(|lane| seats[lane] = Some((&*listeners[lane], percepts.whole(lane))));
                Listener::write_all(&seats[..L::WIDTH], out, stride);
            }
        }
        None
    }
}
