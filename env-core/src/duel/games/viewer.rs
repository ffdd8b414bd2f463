//! A match as one robot knows it: no enemy bullet, no enemy gun, and the enemy only where it was scanned.

use serde::{Deserialize, Serialize};

use super::picture::Sketch;
use super::{Duel, GunGame, GunKeys, Lineup, Versus, VersusKeys};
use crate::duel::rules::{HALF_WIDTH, START_ENERGY, bullet_speed};
use crate::duel::{Event, Percept, Sighting, Tracker};
use crate::geometry::Point;
use crate::scene::{self, Canvas, Colour, Gauge, Scene, Scoreboard};
use crate::stored::IN_FLIGHT;
use crate::{Viewable, Viewer};

/// The enemy where it was last scanned, if that was not in this turn.
const LOST_ENEMY: Colour = [112, 84, 24];
const RADAR: Colour = [30, 92, 72];

/// What a robot remembers of a round. Its own gun is drawn if the game lets a learner aim.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct RobotViewer<const AIMS: bool> {
    /// Its own, so that the picture is the same under every observation.
    tracker: Tracker,
    own_bullets: Vec<Sighting>,
    /// Whether a turn has brought no scan, which shows that the radar is the robot's own to turn.
    turns_radar: bool,
    dodged: u32,
    hits_taken: u32,
    hits: u32,
    misses: u32,
}

crate::validate!(RobotViewer<AIMS> as viewer where [const AIMS: bool]: own_bullets in IN_FLIGHT);

impl<const AIMS: bool> Viewer<Percept> for RobotViewer<AIMS> {
    fn see(&mut self, percept: &Percept) {
        if percept.turn == 0 {
            *self = Self::default();
        }
        self.tracker.update(percept);
        self.turns_radar |= percept.scan.is_none();
        self.tracker.ended().iter().filter(|ended| !ended.hit).for_each(|_| count(&mut self.dodged));
        for event in &percept.events {
            match *event {
                Event::Fired { bullet } => self.own_bullets.push(bullet),
                Event::HitByBullet { .. } => count(&mut self.hits_taken),
                Event::BulletHit { bullet, .. } => self.end_bullet(bullet, true),
                Event::BulletMissed { bullet } | Event::BulletHitBullet { bullet, .. } => {
                    self.end_bullet(bullet, false);
                }
                _ => {}
            }
        }
        for bullet in &mut self.own_bullets {
            bullet.position += Point::along(bullet.heading) * bullet_speed(bullet.power);
        }
    }

    fn scene(&self, percept: &Percept, score: [u64; 2], canvas: Canvas) -> Scene {
        let (field, me, enemy) = (percept.setup.field, &percept.me, self.tracker.enemy());
        let mut sketch = Sketch::new(&percept.setup, canvas.below_scoreboard());
        if self.turns_radar {
            sketch.ray(me.motion.position, Point::along(me.radar_heading), field.length(), RADAR);
        }
        for wave in self.tracker.waves() {
            sketch.front(&wave.believed(percept.turn));
        }
        match enemy {
            Some(enemy) if percept.scan.is_some() => {
                sketch.robot(enemy.motion.position, enemy.motion.facing, scene::SHOOTER)
            }
            Some(enemy) => sketch.body(enemy.motion.position, LOST_ENEMY),
            None => {}
        }
        if AIMS {
            let length = (3.0 * HALF_WIDTH).max(8.0 * sketch.pixel);
            sketch.ray(me.motion.position, Point::along(me.gun_heading), length, scene::DODGER);
        }
        sketch.robot(me.motion.position, me.motion.facing, scene::DODGER);
        for bullet in &self.own_bullets {
            sketch.bullet(bullet.position, bullet.power, scene::DODGER);
        }
        let gauge = |level| Gauge { level, full: START_ENERGY };
        let gauges = [Some(gauge(me.energy)), enemy.map(|enemy| gauge(enemy.energy))];
        Scene { scoreboard: Some(Scoreboard { gauges, score }), ..sketch.finish() }
    }
}

impl<const AIMS: bool> RobotViewer<AIMS> {
    fn end_bullet(&mut self, bullet: Sighting, has_hit: bool) {
        self.own_bullets.retain(|own| own.id != bullet.id);
        count(if has_hit { &mut self.hits } else { &mut self.misses });
    }
}

/// Adds one to a count, which a damaged snapshot may have left at any value.
fn count(total: &mut u32) {
    *total = total.saturating_add(1);
}

impl Viewable for Duel {
    type Viewer = RobotViewer<false>;

    /// The tally would not do: it counts a shot as its bullet reaches a wall, which tells where that flew.
    fn score(&self, _: usize, viewer: &Self::Viewer) -> [u64; 2] {
        [viewer.dodged, viewer.hits_taken].map(u64::from)
    }
}

impl<C: Lineup<GunKeys>> Viewable for GunGame<C> {
    type Viewer = RobotViewer<true>;

    fn score(&self, _: usize, viewer: &Self::Viewer) -> [u64; 2] {
        [viewer.hits, viewer.misses].map(u64::from)
    }
}

impl<C: Lineup<VersusKeys>> Viewable for Versus<C> {
    type Viewer = RobotViewer<true>;

    fn learners(&self) -> impl Iterator<Item = &Percept> {
        self.game.percepts().into_iter().take(1 + usize::from(self.second.is_some()))
    }

    /// Points come only from hits, collisions and deaths, which both robots are told of.
    fn score(&self, seat: usize, _: &Self::Viewer) -> [u64; 2] {
        let points = self.points.each();
        [points[seat], points[1 - seat]].map(|points| points.round() as u64)
    }
}
