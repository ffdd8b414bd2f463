//! What a policy sees, made from the dodger's percepts.

pub(crate) mod evidence;
mod heard_view;
pub(crate) mod listener;
mod oracle;
pub(crate) mod percept;
pub(crate) mod scan;
mod stance;
mod surf_view;
pub(crate) mod visits;
pub(crate) mod wave_view;
pub(crate) mod waves;
mod waves_view;

use serde::{Deserialize, Serialize};

pub(super) use percept::BASIC_COLUMNS;

use self::heard_view::HeardView;
use self::listener::Listener;
use self::oracle::OracleView;
use self::percept::PerceptWatcher;
use self::scan::{Recent, ScanView};
use self::surf_view::SurfView;
use self::waves::WaveWatcher;
use self::waves_view::{Glance, WavesView};
use super::rules::Flight;
use super::surf::Models;
use super::{Belief, Duel, DuelConfig, Percept, SHOOTER, Setup};
use crate::cpu::{may_use_avx2, vectorised};
use crate::fields::{Field, Fields};
use crate::random::Key;
use crate::{Game, columns};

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
            Self::Waves => WavesView::fields(),
            Self::Scan => ScanView::fields(),
            Self::Oracle => [WavesView::fields(), OracleView::fields()].concat(),
            Self::Percept => PerceptWatcher::fields(),
            Self::Heard => HeardView::fields(),
            Self::Surf => <(HeardView, SurfView)>::fields(),
        }
    }

    /// An upper bound on the bytes that its observer keeps on the heap.
    pub fn footprint(self, setup: &Setup) -> usize {
        match self {
            Self::Scan => 0,
            Self::Percept => size_of::<PerceptWatcher>(),
            Self::Waves | Self::Oracle => WaveWatcher::footprint(setup),
            Self::Heard => Listener::footprint(setup),
            Self::Surf => Listener::footprint(setup) + Models::footprint(setup),
        }
    }
}

/// Follows the dodger's percepts through a battle, and writes its observations.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Observer(pub(crate) Kind);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Kind {
    Scan(Recent),
    Waves { watcher: Box<WaveWatcher>, oracle: bool },
    Percept(Box<PerceptWatcher>),
    Listener(Box<Listener>),
}

impl Observer {
    /// An observer of the kind that `config` names.
    pub fn new(config: &DuelConfig) -> Self {
        Self(match config.observation {
            ObservationKind::Scan => Kind::Scan(Recent::default()),
            ObservationKind::Percept => Kind::Percept(Box::default()),
            ObservationKind::Waves => Kind::Waves { watcher: Box::default(), oracle: false },
            ObservationKind::Oracle => Kind::Waves { watcher: Box::default(), oracle: true },
            ObservationKind::Heard => Kind::Listener(Listener::heard().into()),
            ObservationKind::Surf => Kind::Listener(Listener::surf().into()),
        })
    }

    /// The observation that it writes.
    pub fn kind(&self) -> ObservationKind {
        match &self.0 {
            Kind::Scan(_) => ObservationKind::Scan,
            Kind::Percept(_) => ObservationKind::Percept,
            Kind::Waves { oracle: false, .. } => ObservationKind::Waves,
            Kind::Waves { oracle: true, .. } => ObservationKind::Oracle,
            Kind::Listener(listener) if listener.models.is_none() => ObservationKind::Heard,
            Kind::Listener(_) => ObservationKind::Surf,
        }
    }

    /// Starts the round `key`. At round 0 it forgets all.
    pub fn start_round(&mut self, config: &DuelConfig, key: Key) {
        match &mut self.0 {
            Kind::Scan(recent) => *recent = Recent::new(config.frame_skip),
            Kind::Waves { watcher, .. } => watcher.start_round(config, key),
            Kind::Percept(watcher) => **watcher = PerceptWatcher::new(config.frame_skip),
            Kind::Listener(listener) => listener.start_round(config, key.round),
        }
    }

    /// Takes in a percept. Call it for every turn, whatever the frame skip.
    #[inline(always)]
    pub fn see(&mut self, percept: &Percept) {
        match &mut self.0 {
            Kind::Scan(recent) => recent.see(percept),
            Kind::Waves { watcher, .. } => watcher.see(percept),
            Kind::Percept(watcher) => watcher.see(percept),
            Kind::Listener(listener) => listener.see(percept),
        }
    }

    /// Writes the observation for the percept last seen. Only `oracle` looks at `true_bullets`.
    #[inline(always)]
    pub fn write(&self, percept: &Percept, true_bullets: impl Iterator<Item = Flight>, out: &mut [f32]) {
        match &self.0 {
            Kind::Scan(recent) => recent.view(percept).write(out),
            Kind::Percept(watcher) => watcher.write(percept, out),
            Kind::Listener(listener) => Listener::write_all(&[Some((listener, percept))], out, out.len()),
            Kind::Waves { watcher, oracle } => {
                watcher.write(percept, out);
                if *oracle {
                    OracleView::new(percept, watcher.side(percept), true_bullets)
                        .write(&mut out[WavesView::LEN..]);
                }
            }
        }
    }

    /// Writes the observations of `seats`, all of one kind, one after another. None sees a true bullet.
    pub fn write_all<'a>(seats: impl ExactSizeIterator<Item = (&'a Self, &'a Percept)>, out: &mut [f32]) {
        let width = out.len() / seats.len().max(1);
        let mut seats = seats.peekable();
        if seats.peek().is_some_and(|(observer, _)| observer.suits_lanes()) {
            return write_in_lanes(seats, out);
        }
        for (out, (observer, percept)) in out.chunks_exact_mut(width.max(1)).zip(seats) {
            observer.write(percept, std::iter::empty(), out);
        }
    }

    /// Only `waves` has enough sums to be worth laying out in lanes, and only for wide vectors.
    #[inline]
    fn suits_lanes(&self) -> bool {
        may_use_avx2() && matches!(self.0, Kind::Waves { oracle: false, .. })
    }

    /// The waves behind the observation, if it has any.
    pub fn belief(&self, percept: &Percept) -> Option<Belief> {
        match &self.0 {
            Kind::Scan(_) | Kind::Percept(_) => None,
            Kind::Waves { watcher, .. } => Some(watcher.belief(percept)),
            Kind::Listener(listener) => Some(listener.belief(percept)),
        }
    }
}

/// As [`Game::observe_all`]. The duels have the same spaces, and so one kind of observer.
pub(super) fn write_all<'a>(duels: impl ExactSizeIterator<Item = &'a Duel>, out: &mut [f32]) {
    let width = out.len() / duels.len().max(1);
    let mut duels = duels.peekable();
    if width > 0 && duels.peek().is_some_and(|duel| matches!(duel.observer.0, Kind::Listener(_))) {
        for out in out.chunks_mut(8 * width) {
            let seat = |duel: &'a Duel| match &duel.observer.0 {
                Kind::Listener(listener) => Some((&**listener, duel.percept())),
                _ => None,
            };
            let seats: arrayvec::ArrayVec<_, 8> = duels.by_ref().take(8).map(seat).collect();
            Listener::write_all(&seats, out, width);
        }
        return;
    }
    if !duels.peek().is_some_and(|duel| duel.observer.suits_lanes()) {
        return vectorised(
            #[inline(always)]
            || {
                for (out, duel) in out.chunks_exact_mut(width.max(1)).zip(duels) {
                    duel.observer.write(duel.percept(), duel.world.flights(SHOOTER), out);
                }
            },
        );
    }
    write_in_lanes(duels.map(|duel| (&duel.observer, duel.percept())), out);
}

#[inline(always)]
fn write_in_lanes<'a>(seats: impl ExactSizeIterator<Item = (&'a Observer, &'a Percept)>, out: &mut [f32]) {
    let glances = seats.map(|(observer, percept)| match &observer.0 {
        Kind::Waves { watcher, .. } => watcher.glance(percept),
        _ => Glance::default(),
    });
    columns::observe::<WavesView, { WavesView::LEN }>(glances, out);
}
