//! The guns that learn nothing.

use serde::{Deserialize, Serialize};

use super::{BuiltIn, Gun, Lesson, Sight};
use crate::duel::Setup;
use crate::duel::aiming::{circular, linear};
use crate::duel::rules::escape_angle;
use crate::random::Stream;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HeadOn;

impl BuiltIn for HeadOn {
    type Options = ();
    const ADAPTS: bool = false;

    fn new((): ()) -> Self {
        Self
    }
}

impl Gun for HeadOn {
    #[inline]
    fn aim(&mut self, _: &Sight<'_>, _: &mut Stream) -> f64 {
        0.0
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Linear;

impl BuiltIn for Linear {
    type Options = ();
    const ADAPTS: bool = false;

    fn new((): ()) -> Self {
        Self
    }
}

impl Gun for Linear {
    #[inline]
    fn aim(&mut self, sight: &Sight<'_>, _: &mut Stream) -> f64 {
        linear(&sight.percept.setup, sight.target, sight.speed)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Circular;

impl BuiltIn for Circular {
    type Options = ();
    const ADAPTS: bool = false;

    fn new((): ()) -> Self {
        Self
    }
}

impl Gun for Circular {
    fn aim(&mut self, sight: &Sight<'_>, _: &mut Stream) -> f64 {
        circular(&sight.percept.setup, sight.target, sight.speed)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Random {
    /// The next shot's share of the escape angle, once drawn.
    pub share: Option<f64>,
}

impl Gun for Random {
    fn start_round(&mut self, _: &Setup) {
        self.share = None;
    }

    #[inline]
    fn watch(&mut self, sight: &Sight<'_>) {
        if sight.firing {
            self.share = None;
        }
    }

    fn aim(&mut self, sight: &Sight<'_>, rng: &mut Stream) -> f64 {
        *self.share.get_or_insert_with(|| rng.between(-1.0, 1.0)) * escape_angle(sight.speed)
    }
}

impl BuiltIn for Random {
    type Options = ();
    const ADAPTS: bool = false;

    fn new((): ()) -> Self {
        Self::default()
    }

    /// As one of `virtual-guns`, which hands on its own lessons.
    fn learn(&mut self, _: &Setup, lessons: &[Lesson]) {
        if lessons.iter().any(|lesson| lesson.firing) {
            self.share = None;
        }
    }
}
