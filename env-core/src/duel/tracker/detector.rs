//! Hears shots: a drop in the enemy's energy that nothing else explains.

use crate::duel::rules::{
    COLLISION_DAMAGE, MAX_POWER, MAX_SPEED, MIN_POWER, START_HEAT, ZAP, bullet_bonus, bullet_damage, cool,
    wall_damage,
};
use crate::duel::{Event, Percepts, Rules, Scan, Setup};
use crate::geometry::Point;
use crate::lanes::{LaneSet, Lanes, Mask, One, Real};

/// More than the rounding in a difference of energies.
const NOISE: f64 = 1e-6;

/// A shot, as heard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// The turn in which it was fired. After a gap in the scans, the earliest that it can have been.
    pub turn: u32,
    /// Where the enemy stood as that turn began.
    pub origin: Point,
    /// Its power.
    pub power: f64,
}

/// Keeps the books on the enemy's energy through one round, in each lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Detector<L: Lanes = One> {
    /// The lanes that have had a scan, and the last one.
    pub met: LaneSet,
    pub last_scan: Scan<L::Double>,
    pub last_scan_turn: L::Double,
    /// By how much the enemy's speed grew between its last two scans.
    pub acceleration: L::Double,
    /// The change in its energy since the last scan that is accounted for.
    pub booked: L::Double,
    /// The same, but not to show in a scan until the next turn.
    pub deferred: L::Double,
    /// The lanes that have had a percept, and the robot's own energy in the last.
    pub started: LaneSet,
    pub own_energy: L::Double,
    pub zapping: LaneSet,
    pub turn: L::Double,
    pub gun_heat: L::Double,
    /// The lanes in which its gun can fire, and the first turn in which it could.
    pub ready: LaneSet,
    pub ready_since: L::Double,
    pub last_power: L::Double,
}

crate::columns!(Detector {
    met,
    last_scan,
    last_scan_turn,
    acceleration,
    booked,
    deferred,
    started,
    own_energy,
    zapping,
    turn,
    gun_heat,
    ready,
    ready_since,
    last_power
});

impl<L: Lanes> Default for Detector<L> {
    fn default() -> Self {
        let zero = L::Double::default();
        Self {
            met: LaneSet::NONE,
            last_scan: Scan::default(),
            last_scan_turn: zero,
            acceleration: zero,
            booked: zero,
            deferred: zero,
            started: LaneSet::NONE,
            own_energy: zero,
            zapping: LaneSet::NONE,
            turn: zero,
            gun_heat: START_HEAT.into(),
            ready: LaneSet::NONE,
            ready_since: zero,
            last_power: MAX_POWER.into(),
        }
    }
}

impl<L: Lanes> Detector<L> {
    /// Takes in the next turn's percepts in the lanes `on`, and hands `heard` each shot that they show, with its lane.
    #[inline(always)]
    pub fn hear(&mut self, percepts: &Percepts<'_, L>, on: LaneSet, mut heard: impl FnMut(usize, Shot)) {
        self.cool_down(percepts, on);
        self.book(percepts, on);

        let scanned = percepts.scanned & on;
        let drop = self.last_scan.energy + self.booked - percepts.scan().energy;
        for lane in drop.gt(NOISE).lanes() & scanned & self.met {
            if let Some(shot) = self.explain(lane, drop.lane(lane), percepts) {
                heard(lane, shot);
            }
        }
        let scan = percepts.scan();
        let gain = scan.motion.velocity.abs() - self.last_scan.motion.velocity.abs();
        self.acceleration.set_where((scanned & self.met).into(), gain);
        if scanned == on {
            (self.booked, self.last_scan, self.last_scan_turn) = (0.0.into(), scan, self.turn);
        } else {
            self.booked.set_where(scanned.into(), 0.0.into());
            self.last_scan.set_where(scanned.into(), scan);
            self.last_scan_turn.set_where(scanned.into(), self.turn);
        }
        self.met |= scanned;
    }

    /// Follows the enemy's gun up to the turn of `percepts`. That is the next, unless the real engine skipped some.
    #[inline(always)]
    fn cool_down(&mut self, percepts: &Percepts<'_, L>, on: LaneSet) {
        loop {
            let behind = self.turn.lt(percepts.turn).lanes() & on;
            if !behind.any() {
                return;
            }
            self.turn.set_where(behind.into(), self.turn + 1.0);
            let cooled = (self.gun_heat.lt(NOISE).lanes() & behind) - self.ready;
            self.ready_since.set_where(cooled.into(), self.turn);
            self.ready |= cooled;
            self.gun_heat.set_where(behind.into(), cool(self.gun_heat, *percepts.gun_cooling_rate));
        }
    }

    /// Books what this turn's events did to the enemy's energy.
    #[inline(always)]
    fn book(&mut self, percepts: &Percepts<'_, L>, on: LaneSet) {
        let [mut by_bullets, mut own] = [L::Double::from(0.0); 2];
        for lane in percepts.events.filled() {
            let (theirs, mine) = self.book_events(lane, percepts.events.of(lane));
            by_bullets.set_lane(lane, theirs);
            own.set_lane(lane, mine);
        }

        // The zap has no event, but takes as much from this robot. Where a greater loss, such as a
        // wall's, or an empty battery hides that, it is taken to go on as before.
        let energy = percepts.me.energy;
        let loss = self.own_energy + own - energy;
        let shows_zap = (!energy.equals(0.0) & loss.lt(ZAP + NOISE)).lanes() & self.started & on;
        self.zapping.set_where(shows_zap, loss.gt(ZAP - NOISE).lanes());
        self.own_energy = energy;
        self.started |= on;

        let mut due = by_bullets - L::Double::when(self.zapping.into(), ZAP);
        if percepts.rules.scans_lag() {
            std::mem::swap(&mut self.deferred, &mut due);
        }
        self.booked = self.booked + due;
    }

    /// Books the collisions among `events`. Returns what bullets did to the enemy's energy, and all to the robot's own.
    #[inline]
    fn book_events(&mut self, lane: usize, events: &[Event]) -> (f64, f64) {
        let (mut by_bullets, mut own) = (0.0, 0.0);
        for event in events {
            match event {
                Event::Fired { bullet } => own -= bullet.power,
                Event::BulletHit { bullet, .. } => {
                    by_bullets -= bullet_damage(bullet.power);
                    own += bullet_bonus(bullet.power);
                }
                Event::HitByBullet { bullet, .. } => {
                    by_bullets += bullet_bonus(bullet.power);
                    own -= bullet_damage(bullet.power);
                }
                Event::HitRobot { .. } => {
                    self.booked.set_lane(lane, self.booked.lane(lane) - COLLISION_DAMAGE);
                    own -= COLLISION_DAMAGE;
                }
                _ => {}
            }
        }
        (by_bullets, own)
    }

    /// Decides how much of `drop` was a shot.
    #[inline(never)]
    fn explain(&mut self, lane: usize, drop: f64, percepts: &Percepts<'_, L>) -> Option<Shot> {
        let (setup, last, scan) = (percepts.setup(lane), self.last_scan.lane(lane), percepts.scan_in(lane));
        let (now, last_turn) = (self.turn.lane(lane) as u32, self.last_scan_turn.lane(lane) as u32);
        let (gap, zapping) = (now - last_turn, self.zapping.has(lane));
        let wall = wall_hit(setup, &last, &scan, gap, self.acceleration.lane(lane));
        // A hot gun rules a shot out only where there is another explanation. Else the heat is wrong.
        if !self.ready.has(lane) && (wall.is_some() || gap > 1 || zapping) {
            return None;
        }
        let power = match wall {
            Some((_, most)) if drop <= most + NOISE => return None,
            Some((likely, _)) => (drop - likely).min(MAX_POWER),
            None => drop,
        };
        let last_of_its_energy = scan.energy == 0.0 && !zapping;
        // Tank Royale charges a request above the top power in full.
        let too_much = power > MAX_POWER + 0.01 && setup.rules == Rules::Classic;
        if too_much || (power < MIN_POWER - NOISE && !last_of_its_energy) {
            return None;
        }

        // Without the subtraction's rounding, the heat cools to the same last digit as the enemy's.
        let power = ((power * 1e9).round() / 1e9).min(MAX_POWER);
        let earliest = if self.ready.has(lane) { self.ready_since.lane(lane) as u32 } else { now };
        let turn = earliest.max(last_turn + 1);
        let heat = setup.rules.heat_after_shot(power, setup.gun_cooling_rate);
        self.gun_heat.set_lane(lane, (turn..now).fold(heat, |heat, _| cool(heat, setup.gun_cooling_rate)));
        self.ready.set(lane, false);
        self.last_power.set_lane(lane, power);

        let (from, to) = (last.motion.position, scan.motion.position);
        let origin = from + (to - from) * (f64::from(turn - 1 - last_turn) / f64::from(gap.max(1)));
        Some(Shot { turn, origin, power })
    }
}

/// If the enemy stopped dead at a wall, `gap` turns after the scan `last`: the likeliest damage, and the most.
fn wall_hit(setup: &Setup, last: &Scan, scan: &Scan, gap: u32, acceleration: f64) -> Option<(f64, f64)> {
    let ((low, high), at) = (setup.bounds(), scan.motion.position);
    let clearance = (at.x - low.x).min(at.y - low.y).min(high.x - at.x).min(high.y - at.y);
    if !setup.wall_damage || scan.motion.velocity != 0.0 || clearance > NOISE {
        return None;
    }
    let damage = |gain: f64| wall_damage((last.motion.velocity.abs() + gain).clamp(0.0, MAX_SPEED));
    let most = damage(gap.into());
    (most > 0.0).then(|| (damage(acceleration.min(1.0)), most))
}
