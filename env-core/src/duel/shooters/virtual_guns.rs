//! The `virtual-guns` gun: aims every other gun at each shot, sees which would have hit, and fires
//! the one that is doing best.

use serde::{Deserialize, Serialize};

use super::votes::HALF_PROFILE;
use super::{AnyGun, Gun, GunName, Sight};
use crate::duel::Setup;
use crate::duel::learning::VirtualWaves;
use crate::random::Stream;

/// All but this one, which the registry lists last.
const RIVALS: usize = GunName::VirtualGuns as usize;
/// How much of a score is left after each shot.
const MEMORY: f32 = 0.995;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct VirtualGuns {
    guns: [AnyGun; RIVALS],
    scores: [f32; RIVALS],
    /// Each with the offset that every gun chose.
    waves: VirtualWaves<[f32; RIVALS]>,
}

impl Default for VirtualGuns {
    fn default() -> Self {
        let guns = std::array::from_fn(|index| AnyGun::new(GunName::ALL[index]));
        Self { guns, scores: [0.0; RIVALS], waves: VirtualWaves::default() }
    }
}

impl Gun for VirtualGuns {
    const SEARCHES: bool = true;

    fn footprint(setup: &Setup) -> usize {
        let guns = GunName::ALL[..RIVALS].iter().map(|gun| gun.footprint(setup));
        guns.sum::<usize>() + VirtualWaves::<[f32; RIVALS]>::footprint(setup)
    }

    fn start_round(&mut self, setup: &Setup) {
        self.guns.iter_mut().for_each(|gun| gun.start_round(setup));
        self.waves.start_round(setup);
    }

    fn watch(&mut self, sight: &Sight<'_>) {
        self.guns.iter_mut().for_each(|gun| gun.watch(sight));
        self.waves.break_on(sight.target, sight.turn, 0.0, |aims, offset| {
            for (score, aim) in self.scores.iter_mut().zip(aims) {
                // Near misses count a little, which tells the guns apart in fewer shots.
                let miss = (f64::from(aim) - offset) * sight.target.distance / (1.5 * HALF_PROFILE);
                *score = MEMORY * *score + (1.0 - miss * miss).max(1e-9) as f32;
            }
        });
    }

    fn aim(&mut self, sight: &Sight<'_>, dice: &mut Stream) -> f64 {
        let best =
            (0..RIVALS).fold(0, |best, gun| if self.scores[gun] > self.scores[best] { gun } else { best });
        if !sight.decisive {
            return self.guns[best].aim(sight, dice);
        }
        let aims = self.guns.each_mut().map(|gun| gun.aim(sight, dice));
        self.waves.send(sight.target, sight.turn, sight.speed, aims.map(|aim| aim as f32));
        aims[best]
    }
}
