//! Bullet shadows: an enemy bullet that crossed one of the dodger's own would have been destroyed,
//! so the angles that those have swept on a wave are safe. Beside each lies a penumbra, which is safe half the time.

use serde::{Deserialize, Serialize};

use crate::duel::rules::bullet_speed;
use crate::duel::{Event, Percept, Setup, Span, Wave};
use crate::geometry::Point;
use crate::stored::TURN;
use crate::validate;

/// Within this of a wall, a bullet may have ended before it is tested against others.
const WALL_MARGIN: f64 = 3.0;
/// The share of the bullets in a penumbra that are destroyed.
pub(super) const PENUMBRA: f64 = 0.5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
struct OwnBullet {
    id: u32,
    origin: Point,
    step: Point,
    fired: u32,
    ended: Option<u32>,
}

validate!(OwnBullet: fired in TURN);

impl OwnBullet {
    /// For how many turns from `turn` on it stays clear of `wave`, even if it flies straight at its origin.
    fn turns_outside(&self, wave: &Wave, turn: u32) -> u32 {
        let position = self.origin + self.step * f64::from(turn - self.fired);
        let gap = position.distance(wave.origin) - wave.radius(turn);
        (gap / (self.step.length() + wave.speed) - 1.0) as u32
    }
}

/// The dodger's bullets, for as long as they can shade a wave.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct OwnBullets(Vec<OwnBullet>);

impl OwnBullets {
    /// One bullet, which need not have been fired yet.
    pub fn only(origin: Point, step: Point, fired: u32) -> Self {
        Self(vec![OwnBullet { id: 0, origin, step, fired, ended: None }])
    }

    /// Takes in a percept. True if a bullet was fired, or ended before its wall.
    pub fn update(&mut self, percept: &Percept) -> bool {
        let mut changed = false;
        for event in &percept.events {
            match event {
                Event::Fired { bullet } => {
                    let memory = 2 * percept.setup.longest_flight() as u32;
                    self.0.retain(|old| old.fired + memory > percept.turn);
                    let step = Point::along(bullet.heading) * bullet_speed(bullet.power);
                    self.0.push(OwnBullet {
                        id: bullet.id,
                        origin: bullet.position,
                        step,
                        fired: percept.turn,
                        ended: None,
                    });
                }
                Event::BulletHit { bullet, .. } | Event::BulletHitBullet { bullet, .. } => {
                    self.0
                        .iter_mut()
                        .filter(|own| own.id == bullet.id)
                        .for_each(|own| own.ended = Some(percept.turn));
                }
                _ => continue,
            }
            changed = true;
        }
        changed
    }

    /// The shadows on `wave`, in order and apart. Only stretches that both bullets fly in the same
    /// turn count, since only those meet whichever moves first.
    pub fn shadows(&self, setup: &Setup, wave: &Wave, contact: Option<u32>) -> Vec<Span> {
        self.swept(setup, wave, contact, 0)
    }

    /// The shadows, widened by the stretches that the bullets fly a turn apart. The bullet that moves first is tested
    /// against the other's last stretch, and their order is shuffled, so those meet half the time.
    pub fn penumbras(&self, setup: &Setup, wave: &Wave, contact: Option<u32>) -> Vec<Span> {
        self.swept(setup, wave, contact, 1)
    }

    /// The offsets at which `wave` crosses a bullet's path within `slack` turns of that bullet. From the turn of
    /// `contact` on, the enemy's may hit the dodger before it meets anything else.
    fn swept(&self, setup: &Setup, wave: &Wave, contact: Option<u32>, slack: u32) -> Vec<Span> {
        let margin = f64::from(slack) * wave.speed;
        let corner = Point::new(WALL_MARGIN, WALL_MARGIN);
        let mut spans = Vec::new();
        for bullet in &self.0 {
            let last = bullet.ended.into_iter().chain(contact).min().unwrap_or(u32::MAX);
            // Tank Royale never tests a bullet's first stretch.
            let first = bullet.fired.max(wave.turn) + 1;
            for turn in first.saturating_add(bullet.turns_outside(wave, first).saturating_sub(slack))..last {
                let from = bullet.origin + bullet.step * f64::from(turn - bullet.fired);
                let (to, radius) = (from + bullet.step, wave.radius(turn));
                let way = from - wave.origin;
                // Once a bullet is well inside the wave, it may yet catch it up, but only on the far side.
                if to.limited(corner, setup.field - corner) != to
                    || way.length() < radius - 2.0 * wave.speed - 20.0
                {
                    break;
                }
                let Some((enters, leaves)) = inside(way, bullet.step, radius + margin) else { continue };
                let (hole_starts, hole_ends) =
                    inside(way, bullet.step, radius - wave.speed - margin).unwrap_or((leaves, leaves));
                for (start, end) in [(enters, hole_starts), (hole_ends, leaves)] {
                    if start < end {
                        let [a, b] = [start, end].map(|share| wave.offset(from + bullet.step * share));
                        // A stretch behind the shooter would wrap round and seem to shade all.
                        spans.extend(
                            ((a - b).abs() < std::f64::consts::PI)
                                .then(|| Span { low: a.min(b), high: a.max(b) }),
                        );
                    }
                }
            }
        }
        spans.sort_by(|a, b| a.low.total_cmp(&b.low));
        spans.dedup_by(|next, kept| {
            let overlaps = next.low <= kept.high;
            if overlaps {
                *kept = kept.join(*next);
            }
            overlaps
        });
        spans
    }
}

/// The part of the segment from `start` along `step` that lies within `radius` of (0, 0), as shares
/// of its length.
fn inside(start: Point, step: Point, radius: f64) -> Option<(f64, f64)> {
    let nearest = -start.dot(step) / step.dot(step);
    let half_chord = (nearest * nearest + (radius * radius - start.dot(start)) / step.dot(step)).sqrt();
    let (enters, leaves) = (nearest - half_chord, nearest + half_chord);
    (enters < 1.0 && leaves > 0.0).then(|| (enters.max(0.0), leaves.min(1.0)))
}
