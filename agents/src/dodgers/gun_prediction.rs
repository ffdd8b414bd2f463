//! `gun-prediction`: lays the head-on, linear and circular bullets on every wave and avoids all
//! three. It learns nothing, and has no answer to any other gun.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::surf::{Danger, Forecaster, Surf, SurfOptions};
use sidestep_core::duel::{Belief, Drive, Duel, Percept, Wave};
use sidestep_core::random::Stream;
use sidestep_core::validate;

use super::search::{DIRECTION, true_surf};
use crate::Dodger;
use crate::registry::FromOptions;

/// Avoids the three simple aims.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct GunPrediction {
    pub(crate) surf: Surf,
    direction: i8,
}

validate!(GunPrediction: direction in DIRECTION);

struct SimpleAims;

impl Forecaster for SimpleAims {
    fn forecast(&mut self, _: &Percept, wave: &Wave) -> Danger {
        Danger::at(wave, wave.simple_aims)
    }
}

impl FromOptions for GunPrediction {
    type Options = ();
    const ADAPTS: bool = false;

    fn new((): ()) -> Self {
        Self { surf: Surf::new(SurfOptions { waves: 2, ..SurfOptions::default() }), direction: 0 }
    }
}

impl Dodger<Duel> for GunPrediction {
    fn start_round(&mut self, _: u32, _: Stream) {
        self.surf.start_round();
    }

    fn decide(&mut self, percept: &Percept) -> Drive {
        self.surf.update(percept, &mut SimpleAims);
        true_surf(&self.surf, percept, &mut self.direction)
    }

    fn belief(&self, percept: &Percept) -> Option<Belief> {
        Some(self.surf.belief(percept))
    }
}
