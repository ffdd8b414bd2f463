//! The guns that are not in the registry: a user's type, and one whose aims come from outside.

use std::fmt;

use super::{Gun, Sight};
use crate::Aim;
use crate::duel::Percept;
use crate::random::Stream;

/// A user's gun, whatever its type. A recording plays a round again from a copy of its start, gun and all.
pub(crate) trait OwnGun: Gun + Send + Sync {
    fn copy(&self) -> Box<dyn OwnGun>;
}

impl<G: Gun + Clone + Send + Sync + 'static> OwnGun for G {
    fn copy(&self) -> Box<dyn OwnGun> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn OwnGun> {
    fn clone(&self) -> Self {
        (**self).copy()
    }
}

impl fmt::Debug for dyn OwnGun {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("OwnGun")
    }
}

/// An outside gun is the aim that it was last handed.
impl Gun for Aim {
    fn aim(&mut self, _: &Sight<'_>, _: &mut Stream) -> f64 {
        self.offset
    }

    fn power(&mut self, _: &Percept) -> Option<f64> {
        self.power
    }
}
