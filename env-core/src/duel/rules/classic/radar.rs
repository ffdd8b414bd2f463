//! Whether the real radar finds the enemy. The batch does not ask: it plays a locked radar.

use super::World;
use crate::duel::{Scan, Span};
use crate::geometry::{Point, wrap_bearing};

const RANGE: f64 = 1200.0;

impl World {
    /// What the radar of robot `index` showed in the last turn.
    pub fn scan(&self, index: usize) -> Option<Scan> {
        let (me, enemy) = (&self.robots[index], &self.robots[1 - index]);
        let from = (me.stirred && me.alive && enemy.alive).then_some(me.swept_from)?;
        let (centre, to) = (me.status.motion.position, me.status.radar_heading);

        let on_edge = |heading| enemy.hit_box.touches(centre, centre + Point::along(heading) * RANGE);
        // A box that touches neither edge is wholly between them or wholly not, so one point decides.
        let (low, high) = enemy.hit_box.corners();
        let nearest = centre.limited(low, high) - centre;
        let sweep = wrap_bearing(to - from);
        let between =
            Span::around(sweep / 2.0, sweep.abs() / 2.0).contains(Point::along(from).angle_to(nearest));

        let found = on_edge(from) || on_edge(to) || (between && nearest.length() <= RANGE);
        found.then(|| Scan::new(centre, enemy.status.motion, enemy.status.energy))
    }
}
