//! What the `oracle` observation adds to `waves`: the truth, which no real robot can see.

use crate::duel::Percept;
use crate::duel::rules::Flight;
use crate::fields::{Signed, Unit};

crate::observation! {
    pub(crate) struct OracleView {
        bullets: [BulletView; 3],
    }

    pub(crate) struct BulletView {
        present: Unit,
        turns_to_impact: Unit,
        /// How far to the side it would pass a dodger that stood still, squashed.
        miss: Signed,
    }
}

impl OracleView {
    /// The oldest bullets that have not yet passed. `side` is the sign of a clockwise offset.
    pub fn new(percept: &Percept, side: f64, bullets: impl Iterator<Item = Flight>) -> Self {
        let coming = bullets.filter_map(|bullet| {
            let (way, speed) = (percept.me.motion.position - bullet.position, bullet.step.length());
            let (ahead, miss) = (way.dot(bullet.step) / speed, side * way.cross(bullet.step) / speed);
            (ahead > -percept.setup.rules.reach()).then(|| BulletView {
                present: true.into(),
                turns_to_impact: (ahead / speed / 60.0).into(),
                miss: (miss / (miss.abs() + 50.0)).into(),
            })
        });
        let mut view = Self::default();
        view.bullets.iter_mut().zip(coming).for_each(|(slot, bullet)| *slot = bullet);
        view
    }
}
