//! Firing, and what bullets meet: a wall, the enemy, or one of its bullets.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::hit_box::{self, HitBox};
use super::{Shuffler, World};
use crate::duel::rules::{
    BULLET_SPEEDS, MAX_POWER, MIN_POWER, POWERS, bullet_bonus, bullet_damage, bullet_speed, shot_heat,
};
use crate::duel::{Event, Sighting};
use crate::geometry::{Point, wrap_bearing};
use crate::lanes::{Each, LaneSet, Lanes, Mask, Real, Slot};
use crate::stored::{near_field, within};

/// A bullet ends this near a wall.
const WALL_MARGIN: f64 = 3.0;

/// Whether a bullet still flies, and if not, why.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the engine's own names")]
pub enum BulletState {
    #[default]
    Moving,
    HitRobot,
    HitBullet,
    HitWall,
}

/// A bullet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Bullet {
    /// Robot r's k-th shot has the id 2k + r.
    pub id: u32,
    /// Whether it still flies.
    pub state: BulletState,
    /// Where it is.
    pub position: Point,
    /// How far it flies in a turn.
    pub step: Point,
    /// Which way it flies.
    pub heading: f64,
    /// Its power.
    pub power: f64,
    /// Where its most recent segment starts.
    previous: Point,
}

crate::validate!(Bullet: position in near_field, step in within(*BULLET_SPEEDS.end()), power in POWERS);

impl Bullet {
    /// The robot that fired it.
    #[inline]
    pub fn owner(&self) -> usize {
        (self.id % 2) as usize
    }

    /// Whether it is in flight.
    #[inline]
    pub fn flies(&self) -> bool {
        self.state == BulletState::Moving
    }

    fn sighting(&self) -> Sighting {
        Sighting { id: self.id, position: self.position, heading: self.heading, power: self.power }
    }

    /// Parallel segments, and a new bullet's empty one, divide by zero and so never cross.
    fn crosses(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.position - self.previous, other.position - other.previous);
        let (gap, skew) = (other.previous - self.previous, mine.cross(theirs));
        [gap.cross(theirs) / skew, gap.cross(mine) / skew].iter().all(|share| (0.0..=1.0).contains(share))
    }
}

/// A bullet of each lane.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bullets<L: Lanes> {
    position: Point<L::Double>,
    step: Point<L::Double>,
    previous: Point<L::Double>,
    /// The lanes in which robot 1 fired it.
    of_second: LaneSet,
    pub(super) state: Each<BulletState, L>,
    id: Each<u32, L>,
    heading: Each<f64, L>,
    power: Each<f64, L>,
}

impl<L: Lanes> Slot for Bullets<L> {
    type Item = Bullet;

    #[inline(always)]
    fn get(&self, lane: usize) -> Bullet {
        Bullet {
            id: self.id[lane],
            state: self.state[lane],
            position: self.position.lane(lane),
            step: self.step.lane(lane),
            heading: self.heading[lane],
            power: self.power[lane],
            previous: self.previous.lane(lane),
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, bullet: Bullet) {
        self.id[lane] = bullet.id;
        self.of_second.set(lane, bullet.owner() == 1);
        self.state[lane] = bullet.state;
        self.position.set_lane(lane, bullet.position);
        self.step.set_lane(lane, bullet.step);
        self.heading[lane] = bullet.heading;
        self.power[lane] = bullet.power;
        self.previous.set_lane(lane, bullet.previous);
    }
}

impl<L: Lanes> Bullets<L> {
    /// The lanes in which its next segment may cross the last or the next of `other`, whichever moves first.
    ///
    /// This is [`Bullet::crosses`] without its divisions, and with room for their rounding. It cannot ask how far
    /// apart they are: rounding alone decides whether bullets on one line meet, at any distance.
    #[inline(always)]
    fn may_cross(&self, other: &Self) -> LaneSet {
        let (gap, skew) = (other.position - self.position, self.step.cross(other.step).abs() + 1e-6);
        gap.cross(self.step).abs().at_least(gap.cross(other.step).abs()).le(skew).lanes()
    }
}

/// What may happen to the bullets in their next move.
struct Prospects<L: Lanes> {
    /// The lanes in which a bullet may reach a wall or a robot, and its place in the list if there is only one.
    ending: LaneSet,
    index: L::Single,
    /// Those in which the order of the bullets may matter.
    contested: LaneSet,
    /// Those in which both robots have bullets.
    mixed: LaneSet,
}

#[inline(always)]
fn is_at_wall(at: Point, field: Point) -> bool {
    (at.x.at_most(at.y) - WALL_MARGIN <= 0.0)
        | (at.x + WALL_MARGIN >= field.x)
        | (at.y + WALL_MARGIN >= field.y)
}

impl<L: Lanes> World<L> {
    #[inline(always)]
    pub(super) fn fire(&mut self, owner: usize, request: &L::Double, on: LaneSet) {
        let me = &self.robots[owner].status;
        let fires = !request.equals(0.0) & me.gun_heat.equals(0.0) & !me.energy.equals(0.0);
        for lane in fires.lanes() & on {
            self.launch(lane, owner, request.lane(lane));
        }
    }

    #[inline(never)]
    fn launch(&mut self, lane: usize, owner: usize, request: f64) {
        let robot = &mut self.robots[owner];
        let me = robot.status.lane(lane);
        let power = request.bounded(MIN_POWER, MAX_POWER).min(me.energy);
        let bullet = Bullet {
            id: 2 * robot.shots[lane] + owner as u32,
            state: BulletState::Moving,
            position: me.motion.position,
            previous: me.motion.position,
            step: Point::along(me.gun_heading) * bullet_speed(power),
            heading: me.gun_heading,
            power,
        };
        robot.shots[lane] += 1;
        robot.status.gun_heat.set_lane(lane, shot_heat(power));
        self.spend(lane, owner, power);
        self.notify(lane, owner, Event::Fired { bullet: bullet.sighting() });
        self.bullets.push(lane, bullet);
    }

    /// Most turns only carry the bullets on, or end one of them. Then their order does not matter.
    #[inline(always)]
    pub(super) fn move_bullets(&mut self, on: LaneSet, shuffler: &mut impl Shuffler) {
        let Prospects { ending, index, contested, mixed } = self.screen_bullets();
        let quiet = on - contested;
        if (mixed & quiet).any() {
            for &flying in &self.bullets.filled()[1..] {
                self.undrawn = self.undrawn + L::Double::when((flying & mixed & quiet).into(), 1.0);
            }
        }
        if quiet == on {
            for (bullets, _) in self.bullets.iter_mut() {
                (bullets.previous, bullets.position) = (bullets.position, bullets.position + bullets.step);
            }
        } else {
            for (bullets, _) in self.bullets.iter_mut() {
                bullets.previous.set_where(quiet.into(), bullets.position);
                bullets.position.set_where(quiet.into(), bullets.position + bullets.step);
            }
            for lane in contested & on {
                self.move_bullets_in_order(lane, shuffler);
            }
        }
        for lane in ending & quiet {
            self.end_at_wall_or_robot(lane, index.lane(lane) as usize);
        }
    }

    /// It looks for walls and robots in singles, with room for their rounding. So it may flag too much, but never too little.
    #[inline(always)]
    fn screen_bullets(&self) -> Prospects<L> {
        /// Each bullet that may end adds this and its index to a sum. No list is so long.
        const ONE_ENDS: f64 = 65_536.0;

        let field = self.setups.walls.size.convert::<L::Single>();
        let slack = hit_box::slack(field);
        let (margin, [first, second]) = (slack + WALL_MARGIN, &self.robots);
        let (first, second) = (first.hit_box.convert::<L::Single>(), second.hit_box.convert::<L::Single>());

        let [mut firsts, mut seconds, mut contested] = [LaneSet::NONE; 3];
        let (mut sum, mut term) = (L::Single::from(0.0), L::Single::from(ONE_ENDS));
        for (bullets, &flying) in self.bullets.iter() {
            let from = bullets.position.convert::<L::Single>();
            let to = from + bullets.step.convert();
            let target = HitBox { low: Point::select(bullets.of_second.into(), first.low, second.low) };
            let may_end = target.is_beside(from, to, slack)
                | to.x.at_most(to.y).le(margin)
                | to.x.ge(field.x - margin)
                | to.y.ge(field.y - margin);
            (sum, term) = (sum + L::Single::when(may_end & flying.into(), term), term + 1.0);
            (firsts, seconds) =
                (firsts | (flying - bullets.of_second), seconds | (flying & bullets.of_second));
        }
        // Bullets can meet only where both robots have fired.
        if (firsts & seconds).any() {
            contested = self.may_meet();
        }
        Prospects {
            ending: sum.gt(0.0).lanes(),
            index: sum - ONE_ENDS,
            contested: contested | sum.ge(2.0 * ONE_ENDS).lanes(),
            mixed: firsts & seconds,
        }
    }

    /// The lanes in which two bullets may meet.
    #[inline(always)]
    fn may_meet(&self) -> LaneSet {
        let mut meeting = LaneSet::NONE;
        for (index, (bullets, &flying)) in self.bullets.iter().enumerate() {
            for older in &self.bullets.slots()[..index] {
                let opposed =
                    ((bullets.of_second - older.of_second) | (older.of_second - bullets.of_second)) & flying;
                if opposed.any() {
                    meeting |= bullets.may_cross(older) & opposed;
                }
            }
        }
        meeting
    }

    #[inline(never)]
    fn move_bullets_in_order(&mut self, lane: usize, shuffler: &mut impl Shuffler) {
        self.bullets.of(lane).iter().for_each(|bullets| self.moved.push(lane, bullets.id[lane]));
        self.catch_up(lane, shuffler);
        shuffler.shuffle_bullets(lane, self.moved.of_mut(lane));
        let count = self.moved.of(lane).len();
        for place in 0..count {
            let id = self.moved.of(lane)[place];
            let is_next =
                |bullets: &Bullets<L>| bullets.id[lane] == id && bullets.state[lane] == BulletState::Moving;
            if let Some(index) = self.bullets.slots()[..count].iter().position(is_next) {
                self.move_bullet(lane, index);
            }
        }
    }

    #[inline]
    fn move_bullet(&mut self, lane: usize, index: usize) {
        let slot = self.bullets.slot_mut(index);
        let from = slot.position.lane(lane);
        slot.previous.set_lane(lane, from);
        slot.position.set_lane(lane, from + slot.step.lane(lane));
        self.end_at_wall_or_robot(lane, index);

        let bullet = self.bullets.slots()[index].get(lane);
        if bullet.flies() {
            let meets =
                |other: Bullet| other.owner() != bullet.owner() && other.flies() && bullet.crosses(&other);
            let met = self.bullets(lane).position(meets);
            if let Some(other) = met {
                self.hit_bullet(lane, index, other);
            }
        }
    }

    /// Ends a bullet that has just moved, if it has reached either.
    #[inline(never)]
    fn end_at_wall_or_robot(&mut self, lane: usize, index: usize) {
        let bullet = self.bullets.slots()[index].get(lane);
        let enemy = &self.robots[1 - bullet.owner()];
        if is_at_wall(bullet.position, self.setups.walls.size.lane(lane)) {
            self.miss(lane, index);
        } else if enemy.hit_box.lane(lane).touches(bullet.previous, bullet.position) & enemy.alive.has(lane) {
            self.hit_robot(lane, index);
        }
    }

    fn miss(&mut self, lane: usize, index: usize) {
        let bullet = self.end_bullet(lane, index, BulletState::HitWall, false);
        self.notify(lane, bullet.owner(), Event::BulletMissed { bullet: bullet.sighting() });
    }

    fn hit_robot(&mut self, lane: usize, index: usize) {
        let flown = self.bullets.slots()[index].get(lane);
        let (bullet, owner, victim) = (flown.sighting(), flown.owner(), 1 - flown.owner());
        let (damage, robot) = (bullet_damage(bullet.power), &mut self.robots[victim]);
        robot.overkill[lane] = (damage - robot.energy(lane)).at_least(0.0);
        self.spend(lane, victim, damage);
        let hit = self.robots[victim].status.lane(lane);
        if hit.energy == 0.0 {
            self.kill(lane, victim);
        }
        self.robots[owner].gain(lane, bullet_bonus(bullet.power));

        let bearing = wrap_bearing(bullet.heading + PI - hit.motion.heading);
        self.notify(lane, victim, Event::HitByBullet { bullet, bearing });
        self.notify(lane, owner, Event::BulletHit { bullet, energy: hit.energy });
        let began_inside = self.robots[victim].hit_box.lane(lane).contains(flown.previous);
        self.end_bullet(lane, index, BulletState::HitRobot, began_inside);
    }

    #[cold]
    fn hit_bullet(&mut self, lane: usize, first: usize, second: usize) {
        let [first, second] =
            [first, second].map(|index| self.end_bullet(lane, index, BulletState::HitBullet, true));
        for (mine, theirs) in [(first, second), (second, first)] {
            self.notify(
                lane,
                mine.owner(),
                Event::BulletHitBullet { bullet: mine.sighting(), other: theirs.sighting() },
            );
        }
    }

    /// Ends a bullet where it is, or where its last segment began if it `steps_back`.
    #[inline]
    fn end_bullet(&mut self, lane: usize, index: usize, state: BulletState, steps_back: bool) -> Bullet {
        let slot = self.bullets.slot_mut(index);
        slot.state[lane] = state;
        self.spent.set(lane, true);
        if steps_back {
            slot.position.set_lane(lane, slot.previous.lane(lane));
        }
        slot.get(lane)
    }
}
