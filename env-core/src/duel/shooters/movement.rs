//! How a shooter moves. None of these ways dodges.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::duel::rules::MAX_SPEED;
use crate::duel::steering::{Orbit, head, smooth};
use crate::duel::{Drive, Percept};
use crate::geometry::Point;
use crate::random::{Key, Purpose, Stream};

crate::names! {
    /// The values of the config's `shooter_movement`.
    #[non_exhaustive]
    pub enum Movement {
        /// Stands where it starts.
        Still = "still",
        /// Circles the dodger at about 450, and picks its direction anew every 10 to 60 turns.
        Orbit = "orbit",
        /// Picks a heading and a speed anew every 10 to 60 turns.
        Random = "random",
        /// Drives straight at the dodger.
        Ram = "ram",
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mover {
    pub movement: Movement,
    pub whim: Box<Whim>,
}

/// The present choices of a mover that makes them at random.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Whim {
    pub until: u32,
    pub direction: f64,
    pub way: Point,
    pub speed: f64,
    #[serde(rename = "dice")]
    pub rng: Stream,
}

impl Mover {
    pub fn start_round(&mut self, movement: Movement, key: Key) {
        self.movement = movement;
        self.whim.until = 0;
        self.whim.rng = key.stream(Purpose::ShooterMovement);
    }

    #[inline]
    pub fn decide(&mut self, percept: &Percept) -> Drive {
        if self.movement == Movement::Still { Drive::default() } else { self.roam(percept) }
    }

    fn roam(&mut self, percept: &Percept) -> Drive {
        let (setup, me, whim) = (&percept.setup, &percept.me.motion, &mut *self.whim);
        if percept.turn >= whim.until {
            whim.until = percept.turn + 10 + whim.rng.below(51) as u32;
            whim.direction = if whim.rng.chance(0.5) { 1.0 } else { -1.0 };
            whim.way = Point::along(whim.rng.between(0.0, TAU));
            whim.speed = whim.rng.between(2.0, MAX_SPEED);
        }
        let enemy = percept.scan.map_or(setup.field * 0.5, |scan| scan.motion.position);
        match self.movement {
            Movement::Still => Drive::default(),
            Movement::Orbit => {
                Orbit { centre: enemy, distance: 450.0, lean: 0.5 }.drive(setup, me, whim.direction)
            }
            Movement::Random => {
                head(setup, me, smooth(setup, me.position, whim.way, whim.direction), whim.speed)
            }
            Movement::Ram => head(setup, me, enemy - me.position, MAX_SPEED),
        }
    }
}
