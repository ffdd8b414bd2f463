//! The bots' part of a turn: driving, turning, walls and collisions.

use serde::{Deserialize, Serialize};

use super::{Event, World, along, wrap};
use crate::duel::Setup;
use crate::duel::rules::{
    COLLISION_DAMAGE, HALF_WIDTH, MAX_SPEED, START_ENERGY, START_HEAT, VELOCITIES, wall_damage,
};
use crate::geometry::Point;
use crate::lanes::Real;
use crate::random::Stream;
use crate::stored::{COORDINATE, Checked, NUMBER, TURN, unit_vector};
use crate::{check_fields, validate};

/// With less energy than this, a bot is disabled.
const LEAST_ENERGY: f64 = 1e-6;
/// The least width of the cells that bots start in.
const CELL: f64 = 50.0;

/// A bot, as the server reports it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the server's own names")]
pub struct Bot {
    pub id: u8,
    pub x: f64,
    pub y: f64,
    pub direction: f64,
    pub gun_direction: f64,
    pub radar_direction: f64,
    pub radar_sweep: f64,
    pub speed: f64,
    pub energy: f64,
    pub gun_heat: f64,
}

/// A bot's orders for a turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "the server's own names")]
pub struct Intent {
    pub target_speed: f64,
    pub turn_rate: f64,
    pub gun_turn_rate: f64,
    pub radar_turn_rate: f64,
    pub firepower: f64,
    pub adjust_gun_for_body: bool,
    pub adjust_radar_for_body: bool,
    pub adjust_radar_for_gun: bool,
    pub rescan: bool,
    pub fire_assist: bool,
}

/// What the server keeps of a bot and does not report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Hidden {
    pub intent: Intent,
    /// The unit vector along its body.
    pub facing: Point,
    /// Its energy at the moment of the last turn's scans.
    pub shown_energy: f64,
    /// Whether its radar worked in the last turn.
    pub scanning: bool,
    /// If it had a wall event in the last turn, the way into that wall.
    pub wall: Option<Point>,
    pub shots: u32,
}

validate!(Hidden: facing in unit_vector, shown_energy in NUMBER, shots in TURN);

impl Default for Intent {
    fn default() -> Self {
        Self {
            target_speed: 0.0,
            turn_rate: 0.0,
            gun_turn_rate: 0.0,
            radar_turn_rate: 0.0,
            firepower: 0.0,
            adjust_gun_for_body: false,
            adjust_radar_for_body: false,
            adjust_radar_for_gun: false,
            rescan: false,
            fire_assist: true,
        }
    }
}

impl Intent {
    pub(super) fn halt(&mut self) {
        self.target_speed = 0.0;
        self.firepower = 0.0;
        self.turn_rate = 0.0;
        self.gun_turn_rate = 0.0;
        self.radar_turn_rate = 0.0;
    }
}

impl Hidden {
    pub fn new(bot: Bot) -> Self {
        Self { facing: along(bot.direction), shown_energy: bot.energy, ..Self::default() }
    }
}

impl Bot {
    /// Its centre.
    #[inline]
    pub fn position(&self) -> Point {
        Point::new(self.x, self.y)
    }

    /// Energy is never clamped, and anything below zero kills.
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.energy >= 0.0
    }

    /// Checks a stored bot.
    pub(super) fn check(&self) -> Checked {
        check_fields!(self:
            x in COORDINATE, y in COORDINATE, direction in NUMBER, speed in VELOCITIES, energy in NUMBER,
            gun_heat in NUMBER,
        )
    }

    #[inline]
    pub(super) fn is_enabled(&self) -> bool {
        self.energy >= LEAST_ENERGY
    }

    #[inline]
    fn place(&mut self, position: Point) {
        self.x = position.x;
        self.y = position.y;
    }

    /// Drives along the old direction and then turns, as if the field were empty and had no walls.
    #[inline]
    fn obey(&mut self, hidden: &mut Hidden) {
        let intent = hidden.intent;
        self.speed = accelerate(self.speed, intent.target_speed);
        self.place(self.position() + hidden.facing * self.speed);

        // In the server's order, since fire assist asks whether two of these angles are exactly equal.
        let only_if = |flag: bool, angle: f64| if flag { angle } else { 0.0 };
        let body = intent.turn_rate.limited(10.0 - 0.75 * self.speed.abs());
        let own = intent.gun_turn_rate.limited(20.0);
        let gun = body + own - only_if(intent.adjust_gun_for_body, body);
        self.radar_sweep = gun + intent.radar_turn_rate.limited(45.0)
            - only_if(intent.adjust_radar_for_gun, own)
            + only_if(intent.adjust_radar_for_gun && intent.adjust_gun_for_body, body)
            - only_if(intent.adjust_radar_for_body, body);

        self.direction = wrap(self.direction + body);
        self.gun_direction = wrap(self.gun_direction + gun);
        self.radar_direction = wrap(self.radar_direction + self.radar_sweep);
        hidden.facing = along(self.direction);
    }

    /// Brings it back onto the field along its way from `start`, and returns how far out it was.
    /// In a corner the top or bottom wall wins, which can leave it beyond the other.
    #[inline]
    fn pull_back(&mut self, start: Point, setup: &Setup) -> Option<Point> {
        let (outside, inside) = (self.position(), setup.inside(self.position()));
        let way = outside - start;
        if inside.x != outside.x {
            self.x = inside.x;
            if way.x != 0.0 {
                self.y = start.y + (inside.x - start.x) * way.y / way.x;
            }
        }
        if inside.y != outside.y {
            self.y = inside.y;
            if way.y != 0.0 {
                self.x = start.x + (inside.y - start.y) * way.x / way.y;
            }
        }
        (inside != outside).then(|| outside - inside)
    }
}

/// Two bots at rest, each wholly inside its own cell of a grid.
pub(crate) fn random_start(setup: &Setup, rng: &mut Stream) -> [Bot; 2] {
    let [columns, rows] = [setup.field.x, setup.field.y].map(|size| (size / CELL) as usize);
    let first = rng.below(columns * rows);
    let second = (first + 1 + rng.below(columns * rows - 1)) % (columns * rows);
    [(1, first), (2, second)].map(|(id, cell)| {
        let mut within =
            |place: usize, width: f64| place as f64 * width + rng.between(HALF_WIDTH, width - HALF_WIDTH);
        let x = within(cell % columns, setup.field.x / columns as f64);
        let y = within(cell / columns, setup.field.y / rows as f64);
        let direction = rng.between(0.0, 360.0);
        let (gun_direction, radar_direction, energy, gun_heat) =
            (direction, direction, START_ENERGY, START_HEAT);
        Bot { id, x, y, direction, gun_direction, radar_direction, energy, gun_heat, ..Bot::default() }
    })
}

/// The speed after a turn of making for `target`.
#[inline(always)]
pub(crate) fn accelerate<R: Real>(speed: R, target: R) -> R {
    let way = R::select(speed.lt(0.0), -1.0, 1.0);
    let (speed, target) = (way * speed, way * target);
    let onward = (speed + (target - speed).bounded(-2.0, 1.0)).at_most(MAX_SPEED);
    let moving = R::select(target.gt(0.0), onward, R::select(target.equals(0.0), 0.0, speed / 2.0 - 1.0));
    way * R::select(speed.equals(0.0), target.limited(1.0), moving)
}

impl World {
    #[inline]
    pub(super) fn move_bots(&mut self) {
        let before = self.bots;
        for ((bot, hidden), before) in self.bots.iter_mut().zip(&mut self.hidden).zip(&before) {
            if bot.is_enabled() {
                bot.obey(hidden);
            }
            let wall = bot.pull_back(before.position(), &self.setup);
            // A hit that follows a wall event is free, and is no event itself.
            hidden.wall = wall.filter(|_| hidden.wall.is_none());
            if hidden.wall.is_some() {
                bot.energy -= if self.setup.wall_damage { wall_damage(bot.speed) } else { 0.0 };
                self.events.push(Event::BotHitWall { bot: bot.id });
            }
            if wall.is_some() {
                bot.speed = 0.0;
            }
        }

        let gap = self.bots[1].position() - self.bots[0].position();
        if gap.dot(gap) <= 4.0 * HALF_WIDTH * HALF_WIDTH {
            self.collide(gap, &before);
        }

        let pose = |bot: &Bot| (bot.position(), bot.direction, bot.gun_direction, bot.radar_direction);
        for ((bot, hidden), before) in self.bots.iter_mut().zip(&mut self.hidden).zip(&before) {
            bot.pull_back(before.position(), &self.setup);
            hidden.scanning = hidden.intent.rescan || pose(bot) != pose(before);
            hidden.shown_energy = bot.energy;
        }
    }

    /// Both go back, but only one that drives toward the other is stopped.
    #[cold]
    fn collide(&mut self, gap: Point, before: &[Bot; 2]) {
        let ramming = [(0, gap), (1, -gap)]
            .map(|(index, way)| self.bots[index].speed * self.hidden[index].facing.dot(way) > 0.0);
        for ((bot, before), ramming) in self.bots.iter_mut().zip(before).zip(ramming) {
            bot.energy -= COLLISION_DAMAGE;
            bot.place(before.position());
            if ramming {
                bot.speed = 0.0;
            }
        }
        for (index, rammed) in ramming.into_iter().enumerate() {
            let Bot { id: other, energy, x, y, .. } = self.bots[1 - index];
            self.events.push(Event::BotHitBot { bot: self.bots[index].id, other, energy, x, y, rammed });
        }
    }
}
