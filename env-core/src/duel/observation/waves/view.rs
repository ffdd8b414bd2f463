//! The `waves` observation: what a surfer knows, as seen from the dodger. docs/observations.md
//! defines each field.

use super::evidence::Outcomes;
use crate::duel::observation::stance::Stance;
use crate::duel::observation::wave_view::WaveView;
use crate::fields::Unit;
use crate::lanes::{Real, Single};

pub(crate) type WavesView<R = Single> = ((Stance<R>, Knowledge<R>), Nearest<R>);

crate::observation! {
    pub(crate) struct Knowledge<R> {
        experience: Unit<R>,
        hit_rate: Unit<R>,
        recent_hit_rate: Unit<R>,
        /// How likely a random shot would have hit, on the waves that ended in this step.
        exposure: Unit<R>,
        matches: Matches<R>,
    }

    pub(crate) struct Nearest<R> {
        /// The two that arrive first.
        waves: [WaveView<R>; 2],
    }

    pub(crate) struct Matches<R> {
        head_on: Unit<R>,
        linear: Unit<R>,
        circular: Unit<R>,
        none: Unit<R>,
    }
}

impl<R: Real> Knowledge<R> {
    #[inline(always)]
    pub(super) fn of(outcomes: &Outcomes<R>, turn: R) -> Self {
        Self {
            experience: (outcomes.waves / (outcomes.waves + 200.0)).into(),
            hit_rate: (outcomes.hits * 5.0 / (outcomes.waves + 10.0)).into(),
            recent_hit_rate: (outcomes.recent_hit_rate * 3.0).into(),
            exposure: R::when(turn.le(outcomes.exposed_until), outcomes.exposure).into(),
            matches: Matches {
                head_on: outcomes.head_on.into(),
                linear: outcomes.linear.into(),
                circular: outcomes.circular.into(),
                none: outcomes.unmatched.into(),
            },
        }
    }
}
