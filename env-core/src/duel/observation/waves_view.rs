//! The `waves` observation: what a surfer knows, as seen from the dodger. docs/observations.md
//! defines each field.

use super::stance::{Stance, StanceGlance};
use super::wave_view::{WaveGlance, WaveView};
use crate::columns::{View, lanewise};
use crate::fields::{Maybe, Unit};

pub(super) type WavesView = (Stance, Knowledge);

crate::observation! {
    pub(super) struct Knowledge {
        experience: Unit,
        hit_rate: Unit,
        recent_hit_rate: Unit,
        /// How likely a random shot would have hit, on the waves that ended in this step.
        exposure: Unit,
        matches: Matches,
        waves: [Maybe<WaveView>; 2],
    }

    pub(super) struct Matches {
        head_on: Unit,
        linear: Unit,
        circular: Unit,
        none: Unit,
    }
}

lanewise! {
    /// All that the observation is made from.
    pub(super) struct Glance {
        stance: StanceGlance,
        record: Record,
        /// The two that arrive first.
        first: WaveGlance,
        second: WaveGlance,
    }
}

lanewise! {
    /// What the waves that have ended came to.
    pub(super) struct Record {
        waves_ended: f32,
        hits: f32,
        recent_hit_rate: f32,
        exposure: f32,
        matches: [f32; 4],
    }
}

impl View for WavesView {
    type From = Glance;

    #[inline(always)]
    fn of(glance: Glance) -> Maybe<Self> {
        let StanceGlance { ref setup, side, ref me, .. } = glance.stance;
        let first = WaveView::of(setup, me, &glance.first, side);
        let second = WaveView::of(setup, me, &glance.second, side);
        glance.record.view(glance.stance, [first, second])
    }
}

impl Record {
    /// The whole observation, given the rest.
    #[inline(always)]
    pub fn view(self, stance: StanceGlance, waves: [Maybe<WaveView>; 2]) -> Maybe<WavesView> {
        let waves_ended = self.waves_ended;
        let [head_on, linear, circular, none] = self.matches;
        let knowledge = Knowledge {
            experience: (waves_ended / (waves_ended + 200.0)).into(),
            hit_rate: (5.0 * self.hits / (waves_ended + 10.0)).into(),
            recent_hit_rate: (3.0 * self.recent_hit_rate).into(),
            exposure: self.exposure.into(),
            matches: Matches {
                head_on: head_on.into(),
                linear: linear.into(),
                circular: circular.into(),
                none: none.into(),
            },
            waves,
        };
        Maybe { present: stance.met, value: (Stance::of(stance), knowledge) }
    }
}
