//! Whether the real radar finds the enemy. The batch does not ask: it plays a locked radar.

use super::{World, along, direction_of, touches_bot, wrap};
use crate::duel::rules::HALF_WIDTH;

const RANGE: f64 = 1200.0;

impl World {
    /// Whether the radar of the bot with this index found the enemy in the last turn.
    pub(crate) fn sees_enemy(&self, index: usize) -> bool {
        let me = &self.bots[index];
        let (centre, enemy) = (me.position(), self.bots[1 - index].position());
        let edges = [me.radar_direction - me.radar_sweep, me.radar_direction];
        let on_edge = |direction| touches_bot(centre, centre + along(direction) * RANGE, enemy);
        let between = || {
            wrap(direction_of(enemy - centre) - edges[0].min(edges[1])) <= me.radar_sweep.abs()
                && centre.distance(enemy) <= RANGE + HALF_WIDTH
        };
        self.hidden[index].scanning && (edges.into_iter().any(on_edge) || between())
    }
}
