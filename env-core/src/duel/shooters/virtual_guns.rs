//! The `virtual-guns` gun: aims every other gun at each shot, sees which would have hit, and fires
//! the one that is doing best.

use serde::{Deserialize, Serialize};

use super::contest::Contest;
use super::{AnyGun, BuiltIn, Gun, GunName, Lesson, Sight};
use crate::duel::Setup;
use crate::random::Stream;

/// The number of guns that the registry lists before this one.
const RIVALS: usize = GunName::VirtualGuns as usize;

crate::config! {
    /// What may follow its name.
    pub(crate) struct VirtualGunsOptions {
        /// How much of each gun's score is left after a shot.
        decay: f64 = 0.995, in 0.0..=1.0;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct VirtualGuns {
    #[serde(default)]
    options: VirtualGunsOptions,
    pub guns: [AnyGun; RIVALS],
    pub contest: Contest<[f32; RIVALS]>,
}

impl BuiltIn for VirtualGuns {
    type Options = VirtualGunsOptions;
    const SEARCHES: bool = true;
    const LEARNS: bool = true;

    fn new(options: VirtualGunsOptions) -> Self {
        let guns = std::array::from_fn(|index| GunName::ALL[index].into());
        Self { options, guns, contest: Contest::default() }
    }

    fn footprint(setup: &Setup) -> usize {
        let guns = GunName::ALL[..RIVALS].iter().map(|gun| gun.footprint(setup));
        guns.sum::<usize>() + Contest::<[f32; RIVALS]>::footprint(setup)
    }

    fn learn(&mut self, setup: &Setup, lessons: &[Lesson]) {
        self.guns.iter_mut().for_each(|gun| gun.learn(setup, lessons));
        self.contest.learn(lessons, self.options.decay as f32);
    }
}

impl Gun for VirtualGuns {
    fn start_round(&mut self, setup: &Setup) {
        self.guns.iter_mut().for_each(|gun| gun.start_round(setup));
        self.contest.start_round(setup);
    }

    fn aim(&mut self, sight: &Sight<'_>, rng: &mut Stream) -> f64 {
        if sight.decisive {
            self.contest.enter(sight, self.guns.each_mut().map(|gun| gun.aim(sight, rng)))
        } else {
            self.guns[self.contest.leader()].aim(sight, rng)
        }
    }
}
