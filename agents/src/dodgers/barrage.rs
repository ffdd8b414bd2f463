//! How the oracle gets through a barrage.
//!
//! A surfer plans for the first few waves. When a gun fires every other turn, those are too close
//! to dodge by the time that they come first. This searches for a way past all bullets in flight.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use sidestep_core::Projectile;
use sidestep_core::duel::steering::Orbit;
use sidestep_core::duel::{Drive, Motion, Percept, Setup};
use sidestep_core::geometry::Point;

/// The turns for which one choice of direction is held.
const STRIDE: u32 = 2;
/// The search gives up after following this many ways, and takes the best that it has.
const PATIENCE: usize = 2000;
/// Ways that end within this distance of each other, at one time and speed, count as one.
const GRAIN: f64 = 4.0;
/// It circles at this distance, and leans out by this slope at most to get there.
const DISTANCE: f64 = 600.0;
const LEAN: f64 = 1.0;
/// Nearer than this nearly every bullet hits, and ducking the next would keep it there. So it runs,
/// whichever way takes it furthest in this many strides.
const POINT_BLANK: f64 = 150.0;
const FLIGHT: u32 = 15;
/// A way round that loses less than this share of its length in distance is as good as level.
const LEVEL: f64 = 0.01;

/// One way from the present, as far as it has been played.
#[derive(Clone, Copy)]
struct Way {
    /// Its drive in the coming turn.
    first: Drive,
    motion: Motion,
    turns: u32,
    /// A bit for each bullet that has hit.
    hits: u64,
}

struct Search<'a> {
    percept: &'a Percept,
    orbit: Orbit,
    bullets: Vec<Projectile>,
}

/// This turn's drive, on the way round `enemy` that the fewest of `bullets` hit.
pub fn drive(percept: &Percept, enemy: Point, bullets: impl Iterator<Item = Projectile>) -> Drive {
    let orbit = Orbit { centre: enemy, distance: DISTANCE, lean: LEAN };
    let now = Way { first: Drive::default(), motion: percept.me.motion, turns: 0, hits: 0 };
    let threatens = |bullet: &Projectile| !has_passed(&percept.setup, bullet, &now);
    let bullets = bullets.filter(threatens).take(u64::BITS as usize).collect();
    let search = Search { percept, orbit, bullets };
    let way = if search.distance(&now) < POINT_BLANK { search.escape(now) } else { search.safest(now) };
    way.first
}

impl Search<'_> {
    fn escape(&self, now: Way) -> Way {
        let run = |direction| (0..FLIGHT).fold(now, |way, _| self.follow(way, direction));
        let [clockwise, other] = [1.0, -1.0].map(run);
        if self.distance(&clockwise) > self.distance(&other) { clockwise } else { other }
    }

    /// Depth first among the ways that are hit least, so that an easy way is found at once.
    fn safest(&self, now: Way) -> Way {
        let mut ways = vec![now];
        let mut open = BinaryHeap::from([(Reverse(0), 0, 0)]);
        let mut seen = HashSet::new();
        let mut furthest = now;
        for _ in 0..PATIENCE {
            let Some((_, _, index)) = open.pop() else { break };
            let way = ways[index];
            if way.turns > 0 && self.is_through(&way) {
                return way;
            }
            if way.turns > furthest.turns {
                furthest = way;
            }
            // Of equals, the last is followed first.
            let preferred = self.preferred(&way.motion);
            for longer in [-preferred, 0.0, preferred].map(|direction| self.follow(way, direction)) {
                if seen.insert(longer.outline()) {
                    open.push((Reverse(longer.hits.count_ones()), longer.turns, ways.len()));
                    ways.push(longer);
                }
            }
        }
        furthest
    }

    /// 1 for clockwise, or −1: as the robot is going, unless a wall bends that way toward the enemy.
    fn preferred(&self, motion: &Motion) -> f64 {
        let outward = (motion.position - self.orbit.centre).unit();
        let onward = 1f64.copysign(motion.step().dot(outward.right()));
        let gain = |direction| self.orbit.way(&self.percept.setup, motion.position, direction).dot(outward);
        if gain(onward) < gain(-onward).min(-LEVEL) { -onward } else { onward }
    }

    fn distance(&self, way: &Way) -> f64 {
        way.motion.position.distance(self.orbit.centre)
    }

    /// Plays `direction` to the end of the stride. Strides are counted from the start of the round,
    /// so that the way that one turn has found is still there for the next.
    fn follow(&self, mut way: Way, direction: f64) -> Way {
        let setup = &self.percept.setup;
        for _ in 0..STRIDE - (self.percept.turn + way.turns) % STRIDE {
            let drive = self.orbit.drive(setup, &way.motion, direction);
            if way.turns == 0 {
                way.first = drive;
            }
            let next = setup.rules.advance(&way.motion, drive);
            let position = setup.inside(next.position);
            let velocity = if position == next.position { next.velocity } else { 0.0 };
            way.motion = Motion { position, velocity, ..next };
            way.turns += 1;
            for (index, bullet) in self.bullets.iter().enumerate() {
                way.hits |= u64::from(is_hit(setup, bullet, &way)) << index;
            }
        }
        way
    }

    fn is_through(&self, way: &Way) -> bool {
        self.bullets.iter().all(|bullet| has_passed(&self.percept.setup, bullet, way))
    }
}

impl Way {
    /// Equal for ways that have much the same future.
    fn outline(&self) -> (u32, u32, [i32; 3]) {
        let Motion { position, velocity, .. } = self.motion;
        let state = [position.x / GRAIN, position.y / GRAIN, velocity].map(|value| value.round() as i32);
        (self.turns, self.hits.count_ones(), state)
    }
}

/// The robot at the end of `way`, as seen from where `bullet` is by then.
fn seen_from(bullet: &Projectile, way: &Way) -> Point {
    way.motion.position - (bullet.position + bullet.velocity * f64::from(way.turns))
}

fn has_passed(setup: &Setup, bullet: &Projectile, way: &Way) -> bool {
    seen_from(bullet, way).dot(bullet.velocity) < -setup.rules.reach() * bullet.velocity.length()
}

/// Whether the next stretch of the bullet's flight touches the robot at the end of `way`.
fn is_hit(setup: &Setup, bullet: &Projectile, way: &Way) -> bool {
    // A span is measured from the origin of a wave, and any point far enough back serves as that.
    const TURNS_BACK: f64 = 10.0;
    let speed = bullet.velocity.length();
    let centre = seen_from(bullet, way) + bullet.velocity * TURNS_BACK;
    let near = speed * TURNS_BACK;
    let span = setup.rules.hit_span(centre, bullet.velocity * (1.0 / speed), near, near + speed);
    span.is_some_and(|span| span.contains(0.0))
}
