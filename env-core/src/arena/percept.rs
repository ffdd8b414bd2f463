//! What the players of the arena are told.

use serde::{Deserialize, Serialize};

use super::dodge::{Prospect, Runner, survey};
use super::{Missile, Move, RADIUS, Route, TURNS_PER_SECOND, World};

/// All that the dodger and the hunters are told: everything but each other's plans.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Percept {
    /// What can be seen.
    pub world: World,
    /// The dodger's shortest way to its goal, which anyone could work out from that.
    pub route: Route,
}

impl Percept {
    /// The turns for which an option is played ahead.
    pub const HORIZON: u32 = TURNS_PER_SECOND;

    /// The dodger's options against the missiles that are `noticed`, if any would hurt it under any.
    pub fn threatened_options(&self, noticed: impl Fn(&Missile) -> bool) -> Option<[Prospect; Move::COUNT]> {
        let world = &self.world;
        let matters = |missile: &&Missile| {
            noticed(missile) && !missile.has_missed(world.dodger().position, world.speed)
        };
        let threats = world.missiles.iter().filter(matters).map(|missile| missile.flight);
        threats.clone().next()?;
        let me = Runner {
            position: world.dodger().position,
            speed: world.speed,
            radius: RADIUS,
            horizon: Self::HORIZON,
        };
        let options = survey(&me, self.route.way(), threats, |point| world.map.ground(point));
        options.iter().any(|option| option.damage > 0.0).then_some(options)
    }
}
