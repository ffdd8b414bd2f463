//! The `scan` observation: the percept, scaled, and nothing worked out from it.

use serde::{Deserialize, Serialize};

use crate::duel::rules::{MAX_POWER, MAX_SPEED, START_ENERGY, START_HEAT};
use crate::duel::{Event, Motion, Percepts};
use crate::fields::{self, Fields, Signed, Unit};
use crate::geometry::Point;
use crate::lanes::{LaneSet, Lanes, Mask, One, Real, Single};

crate::observation! {
    /// Angles to and of the enemy are measured from the dodger's heading.
    pub(super) struct ScanView<R> {
        x: Signed<R>,
        y: Signed<R>,
        heading_sin: Signed<R>,
        heading_cos: Signed<R>,
        velocity: Signed<R>,
        energy: Unit<R>,
        gun_heat: Unit<R>,
        distance: Unit<R>,
        bearing_sin: Signed<R>,
        bearing_cos: Signed<R>,
        enemy_heading_sin: Signed<R>,
        enemy_heading_cos: Signed<R>,
        enemy_velocity: Signed<R>,
        enemy_energy: Unit<R>,
        enemy_energy_change: Signed<R>,
        hit_by_power: Unit<R>,
        bullet_hit_power: Unit<R>,
        hit_wall: Unit<R>,
        hit_robot: Unit<R>,
    }
}

/// What has happened since the last observation, so that a frame skip hides no shot and no scan.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ScanWatcher<L: Lanes = One> {
    frame_skip: L::Single,
    turns_left: L::Single,
    /// The lanes that have had a scan in this round, and the enemy's energy in the last.
    met: LaneSet,
    enemy_energy: L::Double,
    enemy_energy_change: L::Single,
    hit_by_power: L::Single,
    bullet_hit_power: L::Single,
    hit_wall: LaneSet,
    hit_robot: LaneSet,
    /// The lanes that have had one in an earlier turn of this step, and the enemy in the last of those.
    glimpsed: LaneSet,
    glimpse: Motion<L::Single>,
}

crate::columns!(ScanWatcher {
    frame_skip,
    turns_left,
    met,
    enemy_energy,
    enemy_energy_change,
    hit_by_power,
    bullet_hit_power,
    hit_wall,
    hit_robot,
    glimpsed,
    glimpse
});

impl ScanWatcher {
    pub fn new(frame_skip: u32) -> Self {
        Self { frame_skip: f64::from(frame_skip).into(), ..Self::default() }
    }
}

impl<L: Lanes> ScanWatcher<L> {
    #[inline(always)]
    pub fn see(&mut self, percepts: &Percepts<'_, L>, on: LaneSet) {
        let playing = percepts.turn.gt(0.0).lanes() & on;
        self.begin_step(self.turns_left.equals(0.0).lanes() & playing);
        self.turns_left.set_where(playing.into(), (self.turns_left - 1.0).at_least(0.0));

        let (scan, scanned) = (percepts.scan(), percepts.scanned & on);
        let change = self.enemy_energy_change + (scan.energy - self.enemy_energy).convert::<L::Single>();
        self.enemy_energy_change.set_where((scanned & self.met).into(), change);
        self.enemy_energy.set_where(scanned.into(), scan.energy);
        self.met |= scanned;
        let glimpsed = self.turns_left.gt(0.0).lanes() & scanned;
        if glimpsed.any() {
            self.glimpse.set_where(glimpsed.into(), scan.motion.convert());
            self.glimpsed |= glimpsed;
        }
        for lane in percepts.events.filled() {
            self.note(lane, percepts.events.of(lane));
        }
    }

    #[inline(always)]
    fn begin_step(&mut self, lanes: LaneSet) {
        self.turns_left.set_where(lanes.into(), self.frame_skip);
        for sum in [&mut self.enemy_energy_change, &mut self.hit_by_power, &mut self.bullet_hit_power] {
            sum.set_where(lanes.into(), 0.0.into());
        }
        for flags in [&mut self.hit_wall, &mut self.hit_robot, &mut self.glimpsed] {
            *flags -= lanes;
        }
    }

    #[inline]
    fn note(&mut self, lane: usize, events: &[Event]) {
        let add = |sum: &mut L::Single, power: f64| sum.set_lane(lane, sum.lane(lane) + power);
        for event in events {
            match event {
                Event::HitByBullet { bullet, .. } => add(&mut self.hit_by_power, bullet.power),
                Event::BulletHit { bullet, .. } => add(&mut self.bullet_hit_power, bullet.power),
                Event::HitWall { .. } => self.hit_wall.set(lane, true),
                Event::HitRobot { .. } => self.hit_robot.set(lane, true),
                _ => {}
            }
        }
    }

    #[inline(always)]
    pub fn write(&self, percepts: &Percepts<'_, L>, out: &mut [f32], stride: usize) {
        fields::write_rows::<L, { <ScanView>::LEN }>(&self.view(percepts), out, stride);
    }

    /// All that tells of the enemy is 0 in a step without a scan.
    #[inline(always)]
    fn view(&self, percepts: &Percepts<'_, L>) -> ScanView<L::Single> {
        let (me, field) = (percepts.me.convert::<L::Single>(), percepts.walls().size.convert::<L::Single>());
        let (facing, one) = (me.motion.facing, L::Single::from(1.0));
        let (mut enemy, mut energy) =
            (percepts.scan().motion.convert(), self.enemy_energy.convert::<L::Single>());
        if percepts.scanned != L::ALL {
            let unseen = (L::ALL - percepts.scanned - self.glimpsed).into();
            enemy.set_where((self.glimpsed - percepts.scanned).into(), self.glimpse);
            enemy.set_where(unseen, Motion { position: me.motion.position, ..Motion::default() });
            energy.set_where(unseen, 0.0.into());
        }
        let way: Point<L::Single> = enemy.position - me.motion.position;
        let distance = way.length();
        let way = way * (one / distance.at_least(1.0));
        ScanView {
            x: (me.motion.position.x * 2.0 / field.x - 1.0).into(),
            y: (me.motion.position.y * 2.0 / field.y - 1.0).into(),
            heading_sin: facing.x.into(),
            heading_cos: facing.y.into(),
            velocity: (me.motion.velocity / MAX_SPEED).into(),
            energy: (me.energy * (0.5 / START_ENERGY)).into(),
            gun_heat: (me.gun_heat * (1.0 / START_HEAT)).into(),
            distance: (distance / field.length()).into(),
            bearing_sin: facing.cross(way).into(),
            bearing_cos: facing.dot(way).into(),
            enemy_heading_sin: facing.cross(enemy.facing).into(),
            enemy_heading_cos: facing.dot(enemy.facing).into(),
            enemy_velocity: (enemy.velocity / MAX_SPEED).into(),
            enemy_energy: (energy * (0.5 / START_ENERGY)).into(),
            // A shot at top power is −1/3, and the 9 that its hit gives back is 1.
            enemy_energy_change: (self.enemy_energy_change * (1.0 / 9.0)).into(),
            hit_by_power: (self.hit_by_power * (1.0 / MAX_POWER)).into(),
            bullet_hit_power: (self.bullet_hit_power * (1.0 / MAX_POWER)).into(),
            hit_wall: Unit::flag(self.hit_wall.into()),
            hit_robot: Unit::flag(self.hit_robot.into()),
        }
    }
}

crate::stored_as!(ScanWatcher => StoredScanWatcher);

#[derive(Serialize, Deserialize)]
struct StoredScanWatcher {
    frame_skip: u32,
    turns_left: u32,
    enemy_energy: Option<f64>,
    enemy_energy_change: Single,
    hit_by_power: Single,
    bullet_hit_power: Single,
    hit_wall: LaneSet,
    hit_robot: LaneSet,
    #[serde(default)]
    glimpse: Option<Motion>,
}

impl From<ScanWatcher> for StoredScanWatcher {
    fn from(watcher: ScanWatcher) -> Self {
        Self {
            frame_skip: watcher.frame_skip.0 as u32,
            turns_left: watcher.turns_left.0 as u32,
            enemy_energy: watcher.met.any().then_some(watcher.enemy_energy),
            enemy_energy_change: watcher.enemy_energy_change,
            hit_by_power: watcher.hit_by_power,
            bullet_hit_power: watcher.bullet_hit_power,
            hit_wall: watcher.hit_wall,
            hit_robot: watcher.hit_robot,
            glimpse: watcher.glimpsed.any().then(|| watcher.glimpse.lane(0)),
        }
    }
}

impl From<StoredScanWatcher> for ScanWatcher {
    fn from(stored: StoredScanWatcher) -> Self {
        Self {
            frame_skip: Single(stored.frame_skip as f32),
            turns_left: Single(stored.turns_left as f32),
            met: stored.enemy_energy.is_some().into(),
            enemy_energy: stored.enemy_energy.unwrap_or_default(),
            enemy_energy_change: stored.enemy_energy_change,
            hit_by_power: stored.hit_by_power,
            bullet_hit_power: stored.bullet_hit_power,
            hit_wall: stored.hit_wall,
            hit_robot: stored.hit_robot,
            glimpsed: stored.glimpse.is_some().into(),
            glimpse: stored.glimpse.unwrap_or_default().convert(),
        }
    }
}
