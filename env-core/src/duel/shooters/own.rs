//! The guns that are not in the registry: a user's type, and one whose aims come from outside.

use std::fmt;
use std::panic::AssertUnwindSafe;

use super::{Gun, Sight};
use crate::Aim;
use crate::duel::{Percept, Setup};
use crate::random::Stream;

/// Makes a user's gun for a battle.
pub(super) type Maker = Box<dyn Fn() -> Own + Send + Sync>;

/// A user's gun, whatever its type.
pub(crate) struct Own(AssertUnwindSafe<Box<dyn BoxedGun>>);

/// A recording plays a round again from a copy of its start, gun and all.
trait BoxedGun: Gun + Send + Sync {
    fn copy(&self) -> Own;
}

impl<G: Gun + Clone + Send + Sync + 'static> BoxedGun for G {
    fn copy(&self) -> Own {
        Own::new(self.clone())
    }
}

impl Own {
    pub fn new(gun: impl Gun + Clone + Send + Sync + 'static) -> Self {
        Self(AssertUnwindSafe(Box::new(gun)))
    }
}

impl Clone for Own {
    fn clone(&self) -> Self {
        self.0.copy()
    }
}

impl fmt::Debug for Own {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Own")
    }
}

impl Gun for Own {
    fn start_round(&mut self, setup: &Setup) {
        self.0.start_round(setup);
    }

    fn watch(&mut self, sight: &Sight<'_>) {
        self.0.watch(sight);
    }

    /// An aim that is no number would stay in the gun's heading for good, so it counts as head-on.
    fn aim(&mut self, sight: &Sight<'_>, dice: &mut Stream) -> f64 {
        finite(self.0.aim(sight, dice))
    }

    fn power(&mut self, percept: &Percept) -> Option<f64> {
        self.0.power(percept)
    }
}

/// An outside gun is the aim that it was last handed.
impl Gun for Aim {
    fn aim(&mut self, _: &Sight<'_>, _: &mut Stream) -> f64 {
        finite(self.offset)
    }

    fn power(&mut self, _: &Percept) -> Option<f64> {
        self.power
    }
}

fn finite(offset: f64) -> f64 {
    if offset.is_finite() { offset } else { 0.0 }
}
