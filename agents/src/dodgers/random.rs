//! `random`: spreads itself over the escape angles, and never adapts.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::rules::MAX_SPEED;
use sidestep_core::duel::steering::{Orbit, head};
use sidestep_core::duel::{Drive, Duel, Percept};
use sidestep_core::random::Stream;

use crate::Dodger;
use crate::registry::FromOptions;

/// The mean length of a leg, in turns for each unit of distance: about a fifth of a slow bullet's flight.
const LEG: f64 = 0.017;

/// Circles the shooter, and changes direction and speed at random.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Random {
    direction: f64,
    speed: f64,
    #[serde(rename = "dice")]
    rng: Stream,
}

impl FromOptions for Random {
    type Options = ();
    const ADAPTS: bool = false;

    fn new((): ()) -> Self {
        Self::default()
    }
}

impl Dodger<Duel> for Random {
    fn start_round(&mut self, _: u32, rng: Stream) {
        *self = Self { rng, ..Self::default() };
    }

    fn decide(&mut self, percept: &Percept) -> Drive {
        let Some(enemy) = percept.scan else { return Drive::default() };
        // Each turn is as likely as any other to end a leg, so its age tells a gun nothing.
        if self.direction == 0.0 || self.rng.chance(1.0 / (LEG * enemy.distance).max(8.0)) {
            self.direction = if self.rng.chance(0.5) { 1.0 } else { -1.0 };
            self.speed = self.rng.between(2.0, 3.0 * MAX_SPEED).min(MAX_SPEED);
        }
        let (setup, me) = (&percept.setup, &percept.me.motion);
        let orbit = Orbit { centre: enemy.motion.position, distance: 650.0, lean: 0.5 };
        head(setup, me, orbit.way(setup, me.position, self.direction), self.speed)
    }
}
