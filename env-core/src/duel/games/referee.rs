//! The truth of a match, and what each seat is told of it.

use std::borrow::Cow;

use crate::Tally;
use crate::duel::rules::bullet_damage;
use crate::duel::{Command, Event, Percept, Percepts, Rules, Scan, Setup, World};
use crate::lanes::{Each, LaneSet, Lanes, One, Real};
use crate::random::Key;

/// The dodger's seat, which is its index among the two robots.
pub const DODGER: usize = 0;
/// The shooter's.
pub const SHOOTER: usize = 1;

/// Runs a match between two robots in each lane. It hands out each seat's [`Percepts`], and plays the commands that
/// come back. It knows nothing of who gives those.
#[derive(Clone, Debug)]
pub struct Referee<L: Lanes = One> {
    pub(super) world: World<L>,
    /// From centre to centre.
    pub(super) distance: L::Double,
    /// The direction in which each seat has the enemy.
    pub(super) bearings: [L::Double; 2],
    /// The lanes in which each seat turns a radar of its own, and is told only what that finds. Elsewhere a script
    /// is taken to keep it locked on the enemy.
    pub(super) own_radar: [LaneSet; 2],
    /// The lanes in which each seat has a scan.
    pub(super) scanned: [LaneSet; 2],
    /// For those who play lane by lane. A single environment's are always whole.
    pub(super) percepts: Box<[Each<Percept, L>; 2]>,
    pub(super) harm: Each<Harm, L>,
    pub(super) distance_sum: L::Double,
}

/// What the first seat has taken in this round.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Harm {
    hits: u32,
    wall_hits: u32,
    damage: f64,
}

impl Referee {
    /// Starts the round `key`.
    pub fn start_round(&mut self, setup: Setup, key: Key) {
        self.world.start_round(setup, key);
        for percept in &mut *self.percepts {
            percept.setup = setup;
            percept.round = key.round;
            percept.events.clear();
            percept.events.reserve(Event::ROOM);
        }
        self.tell(One::ALL, [One::ALL; 2]);
        *self.harm = Harm::default();
        self.distance_sum = 0.0;
    }

    /// A match as it was stored. What each seat was told follows from the rest.
    pub(super) fn restored(world: World, percepts: [Percept; 2], own_radar: [bool; 2], tally: Tally) -> Self {
        let mut game = Self {
            percepts: percepts.map(Each::from).into(),
            own_radar: own_radar.map(LaneSet::from),
            distance_sum: tally.distance,
            harm: Harm { hits: tally.hits as u32, wall_hits: tally.wall_hits as u32, damage: tally.damage }
                .into(),
            ..Self::empty(world.rules())
        };
        game.world = world;
        game.tell(One::ALL, [One::ALL; 2]);
        game
    }

    /// What the robot in `seat` was told after the last turn.
    #[inline]
    pub fn percept(&self, seat: usize) -> &Percept {
        &self.percepts[seat]
    }

    /// Whether a turn of its round has been played.
    pub fn has_begun(&self) -> bool {
        self.percept(DODGER).turn > 0
    }

    /// Says whether `seat` turns a radar of its own, from its present percept on. Only classic rules simulate one.
    pub fn give_radar(&mut self, seat: usize, is_own: bool) {
        if self.own_radar[seat] != is_own.into() {
            self.own_radar[seat] = is_own.into();
            self.scanned[seat] = self.find_enemy(seat);
            self.fill_in(seat, 0);
        }
    }

    /// Whether it does.
    pub fn has_own_radar(&self, seat: usize) -> bool {
        self.own_radar[seat].any()
    }

    /// Its percept as it would be with its own radar, or with a locked one.
    pub fn percept_by_radar(&self, seat: usize, is_own: bool) -> Cow<'_, Percept> {
        let percept = self.percept(seat);
        if is_own == self.has_own_radar(seat) {
            return Cow::Borrowed(percept);
        }
        let is_found = !is_own || self.radar_finds(seat).any();
        Cow::Owned(Percept { scan: is_found.then(|| self.percepts(seat).scan()), ..percept.clone() })
    }
}

impl<L: Lanes> Referee<L> {
    /// A block for these `rules`, with no round in any lane.
    pub fn empty(rules: Rules) -> Self {
        Self {
            world: World::empty(rules),
            distance: Default::default(),
            bearings: Default::default(),
            own_radar: Default::default(),
            scanned: Default::default(),
            percepts: Default::default(),
            harm: Each::default(),
            distance_sum: Default::default(),
        }
    }

    /// The truth.
    #[inline(always)]
    pub fn world(&self) -> &World<L> {
        &self.world
    }

    /// What `seat` was told after the last turn.
    #[inline(always)]
    pub fn percepts(&self, seat: usize) -> Percepts<'_, L> {
        let (world, setups) = (&self.world, self.world.setups());
        Percepts {
            rules: world.rules(),
            gun_cooling_rate: &setups.gun_cooling_rate,
            turn: *world.turn(),
            me: world.status(seat),
            scanned: self.scanned[seat],
            events: world.events(seat).view(),
            field: &setups.walls.size,
            enemy: &world.status(1 - seat).motion,
            enemy_energy: world.shown_energy(1 - seat),
            distance: &self.distance,
            bearing: &self.bearings[seat],
            setups: setups.each.as_slice(),
            rows: self.percepts[seat].as_slice(),
        }
    }

    /// The counts of the round so far in `lane`. Shots and hits are those at the first seat.
    pub fn tally(&self, lane: usize) -> Tally {
        let flying = self.world.flights_in(lane, SHOOTER).count() as u64;
        let shots = u64::from(self.world.shots_fired(lane, SHOOTER)).saturating_sub(flying);
        let deaths = u64::from(!self.world.alive(DODGER).has(lane));
        let (Harm { hits, wall_hits, damage }, distance) = (self.harm[lane], self.distance_sum.lane(lane));
        Tally {
            shots,
            hits: hits.into(),
            damage,
            deaths,
            distance,
            wall_hits: wall_hits.into(),
            ..Tally::default()
        }
    }

    /// The lanes in which a robot has died.
    #[inline(always)]
    pub fn deaths(&self) -> LaneSet {
        L::ALL - (self.world.alive(DODGER) & self.world.alive(SHOOTER))
    }

    /// Plays one turn of `commands` in the lanes `on`. `whole` has the lanes in which each seat's player wants its
    /// [whole percept](Percepts::whole).
    #[inline(always)]
    pub fn play(&mut self, commands: &[Command<L::Double>; 2], on: LaneSet, whole: [LaneSet; 2]) {
        self.world.step(commands, on);
        self.tell(on, if L::WIDTH == 1 { [on; 2] } else { whole });
        self.distance_sum = self.distance_sum + self.distance;
        for lane in self.world.events(DODGER).filled() {
            self.count_events(lane);
        }
    }

    /// Trades the match in `lane` for that of a single environment under the same rules.
    pub fn swap_lane(&mut self, lane: usize, one: &mut Referee) {
        for seat in [DODGER, SHOOTER] {
            crate::cpu::prefetch(&self.percepts[seat][lane]);
            crate::cpu::prefetch(&one.percepts[seat]);
        }
        let Self { world, distance, bearings, own_radar, scanned, percepts, harm, distance_sum } = self;
        world.swap_lane(lane, &mut one.world);
        distance.swap_lane(lane, &mut one.distance);
        harm.swap_lane(lane, &mut one.harm);
        distance_sum.swap_lane(lane, &mut one.distance_sum);
        for seat in [DODGER, SHOOTER] {
            bearings[seat].swap_lane(lane, &mut one.bearings[seat]);
            own_radar[seat].swap_lane(lane, &mut one.own_radar[seat]);
            scanned[seat].swap_lane(lane, &mut one.scanned[seat]);
            percepts[seat].swap_lane(lane, &mut one.percepts[seat]);
            one.fill_in(seat, 0);
        }
    }

    #[inline(always)]
    fn tell(&mut self, on: LaneSet, whole: [LaneSet; 2]) {
        let [first, second] = [self.world.status(DODGER), self.world.status(SHOOTER)];
        let scan = Scan::new(first.motion.position, second.motion, second.energy);
        self.distance = scan.distance;
        self.bearings = [scan.bearing, scan.returned(first.motion, first.energy).bearing];
        for seat in [DODGER, SHOOTER] {
            self.scanned[seat] = self.find_enemy(seat);
            for lane in whole[seat] & on {
                self.fill_in(seat, lane);
            }
        }
    }

    /// The lanes in which `seat` has a scan.
    #[inline(always)]
    fn find_enemy(&self, seat: usize) -> LaneSet {
        if self.own_radar[seat].any() {
            L::ALL - (self.own_radar[seat] - self.radar_finds(seat))
        } else {
            L::ALL
        }
    }

    /// Those in which a real radar found the enemy in the last turn.
    #[inline(always)]
    fn radar_finds(&self, seat: usize) -> LaneSet {
        match &self.world {
            World::Classic(world, _) => world.radar_finds(seat),
            World::TankRoyale(_) => L::ALL,
        }
    }

    /// Copies the columns into the percept of `lane`.
    #[inline(always)]
    fn fill_in(&mut self, seat: usize, lane: usize) {
        let percepts = self.percepts(seat);
        let (turn, me, scan) = (percepts.turn_in(lane), percepts.me.lane(lane), percepts.scan_in(lane));
        let percept = &mut self.percepts[seat][lane];
        (percept.turn, percept.me, percept.scan) = (turn, me, self.scanned[seat].has(lane).then_some(scan));
        percept.events.clear();
        if self.world.events(seat).filled().has(lane) {
            percept.events.extend_from_slice(self.world.events(seat).of(lane));
        }
    }

    #[inline]
    fn count_events(&mut self, lane: usize) {
        let harm = &mut self.harm[lane];
        let hits = harm.hits;
        for event in self.world.events(DODGER).of(lane) {
            match event {
                Event::HitByBullet { bullet, .. } => {
                    harm.hits = harm.hits.saturating_add(1);
                    harm.damage += bullet_damage(bullet.power);
                }
                Event::HitWall { .. } => harm.wall_hits = harm.wall_hits.saturating_add(1),
                _ => {}
            }
        }
        if harm.hits != hits {
            harm.damage = (harm.damage - self.world.overkill(lane, DODGER)).max(0.0);
        }
    }
}
