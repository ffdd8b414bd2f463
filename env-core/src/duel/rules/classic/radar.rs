//! Whether the real radar finds the enemy. Only a robot that turns its own radar asks. Others play a locked one.

use super::World;
use crate::duel::Scan;
use crate::geometry::{Point, wrap_near_bearing};
use crate::lanes::{LaneSet, Lanes, Mask, Real};

const RANGE: f64 = 1200.0;

impl<L: Lanes> World<L> {
    /// The lanes in which the radar of robot `index` found the enemy in the last turn.
    pub fn radar_finds(&self, index: usize) -> LaneSet {
        crate::vectorized!(L, {
            let (me, enemy) = (&self.robots[index], &self.robots[1 - index]);
            let (centre, from, to) = (me.status.motion.position, me.swept_from, me.status.radar_heading);
            let (first_edge, last_edge) = (Point::along(from), Point::along(to));
            let on_edge = enemy.hit_box.touches(centre, centre + first_edge * RANGE)
                | enemy.hit_box.touches(centre, centre + last_edge * RANGE);

            // A box that touches neither edge is wholly between them or wholly not, so one point decides.
            let (low, high) = enemy.hit_box.corners();
            let (nearest, sweep) = (centre.limited(low, high) - centre, wrap_near_bearing(to - from));
            let is_between =
                (first_edge.cross(nearest) * sweep).gt(0.0) & (nearest.cross(last_edge) * sweep).gt(0.0);

            let is_found = on_edge | (is_between & nearest.dot(nearest).le(RANGE * RANGE));
            is_found.lanes() & me.stirred & me.alive & enemy.alive
        })
    }
}

impl World {
    /// What the radar of robot `index` showed in the last turn.
    pub fn scan(&self, index: usize) -> Option<Scan> {
        let (me, enemy) = (&self.robots[index].status, &self.robots[1 - index].status);
        self.radar_finds(index).any().then(|| Scan::new(me.motion.position, enemy.motion, enemy.energy))
    }
}
