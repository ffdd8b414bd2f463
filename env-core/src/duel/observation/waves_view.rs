//! The `waves` observation: what a surfer knows, as seen from the dodger. docs/observations.md
//! defines each field.

use super::stance::Stance;
use super::wave_view::WaveView;
use crate::fields::Unit;
use crate::lanes::{Real, Single};

pub(super) type WavesView<R = Single> = ((Stance<R>, Knowledge<R>), Nearest<R>);

crate::observation! {
    pub(super) struct Knowledge<R> {
        experience: Unit<R>,
        hit_rate: Unit<R>,
        recent_hit_rate: Unit<R>,
        /// How likely a random shot would have hit, on the waves that ended in this step.
        exposure: Unit<R>,
        matches: Matches<R>,
    }

    pub(super) struct Nearest<R> {
        /// The two that arrive first.
        waves: [WaveView<R>; 2],
    }

    pub(super) struct Matches<R> {
        head_on: Unit<R>,
        linear: Unit<R>,
        circular: Unit<R>,
        none: Unit<R>,
    }
}

/// What the waves that have ended came to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Record<R: Real = f64> {
    pub waves: R,
    pub hits: R,
    /// The fading share of waves that hit.
    pub recent_hit_rate: R,
    /// The fading shares of found bullets that matched each simple aim, or none.
    pub head_on: R,
    pub linear: R,
    pub circular: R,
    pub unmatched: R,
    pub exposure: R,
    /// The last turn of the step that `exposure` belongs to.
    pub exposed_until: R,
}

crate::numbers!(Record {
    waves,
    hits,
    recent_hit_rate,
    head_on,
    linear,
    circular,
    unmatched,
    exposure,
    exposed_until
});

impl<R: Real> Knowledge<R> {
    #[inline(always)]
    pub fn of(record: &Record<R>, turn: R) -> Self {
        Self {
            experience: (record.waves / (record.waves + 200.0)).into(),
            hit_rate: (record.hits * 5.0 / (record.waves + 10.0)).into(),
            recent_hit_rate: (record.recent_hit_rate * 3.0).into(),
            exposure: R::when(turn.le(record.exposed_until), record.exposure).into(),
            matches: Matches {
                head_on: record.head_on.into(),
                linear: record.linear.into(),
                circular: record.circular.into(),
                none: record.unmatched.into(),
            },
        }
    }
}
