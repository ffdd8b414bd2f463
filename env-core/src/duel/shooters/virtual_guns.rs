//! The `virtual-guns` gun: aims every other gun at each shot, sees which would have hit, and fires
//! the one that is doing best.

use serde::{Deserialize, Serialize};

use super::contest::Contest;
use super::{AnyGun, Gun, GunName, Sight};
use crate::duel::Setup;
use crate::random::Stream;

/// Those that the registry lists before this one.
const RIVALS: usize = GunName::VirtualGuns as usize;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct VirtualGuns {
    guns: [AnyGun; RIVALS],
    contest: Contest<[f32; RIVALS]>,
}

impl Default for VirtualGuns {
    fn default() -> Self {
        Self {
            guns: std::array::from_fn(|index| AnyGun::new(GunName::ALL[index])),
            contest: Contest::default(),
        }
    }
}

impl Gun for VirtualGuns {
    const SEARCHES: bool = true;

    fn footprint(setup: &Setup) -> usize {
        let guns = GunName::ALL[..RIVALS].iter().map(|gun| gun.footprint(setup));
        guns.sum::<usize>() + Contest::<[f32; RIVALS]>::footprint(setup)
    }

    fn start_round(&mut self, setup: &Setup) {
        self.guns.iter_mut().for_each(|gun| gun.start_round(setup));
        self.contest.start_round(setup);
    }

    #[inline]
    fn prefetch(&self, hops: usize) {
        self.guns.iter().for_each(|gun| gun.prefetch(hops));
        if hops == 1 {
            self.contest.prefetch();
        }
    }

    fn watch(&mut self, sight: &Sight<'_>) {
        self.guns.iter_mut().for_each(|gun| gun.watch(sight));
        self.contest.watch(sight);
    }

    fn aim(&mut self, sight: &Sight<'_>, dice: &mut Stream) -> f64 {
        if sight.decisive {
            self.contest.enter(sight, self.guns.each_mut().map(|gun| gun.aim(sight, dice)))
        } else {
            self.guns[self.contest.leader()].aim(sight, dice)
        }
    }
}
