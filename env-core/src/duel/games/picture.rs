//! A match in shapes.

use super::{DODGER, Referee, SHOOTER};
use crate::duel::rules::HALF_WIDTH;
use crate::duel::{BelievedWave, Rules, Setup};
use crate::geometry::Point;
use crate::scene::{self, Canvas, Colour, Scene, Shape};

/// Robocode's usual speed.
pub(super) const TURNS_PER_SECOND: u32 = 30;

const FRONT: Colour = [156, 165, 182];
const DANGER: Colour = [176, 64, 84];

/// Half the width of a wave's lines.
const WAVE_RADIUS: f64 = 1.25;
/// The most straight pieces that make the curve of a front, and the pixels by which they may stray from it.
const MOST_PIECES: usize = 64;
const STRAY: f64 = 0.15;
/// How far behind a front its worst danger reaches.
const DANGER_DEPTH: f64 = 30.0;

/// The robots and their bullets, over `waves`.
pub(super) fn scene(referee: &Referee, waves: &[BelievedWave], canvas: Canvas) -> Scene {
    let mut sketch = Sketch::new(&referee.percept(DODGER).setup, canvas);
    for wave in waves {
        sketch.danger(wave);
        sketch.front(wave);
    }
    for (robot, colour, bullets) in
        [(DODGER, scene::DODGER, scene::DODGER), (SHOOTER, scene::SHOOTER, scene::BULLET)]
    {
        let status = referee.world().status(robot);
        let pointer = if robot == SHOOTER { Point::along(status.gun_heading) } else { status.motion.facing };
        sketch.robot(status.motion.position, pointer, colour);
        for bullet in referee.world().flights(robot) {
            sketch.bullet(bullet.position, bullet.power, bullets);
        }
    }
    sketch.finish()
}

/// Shapes on a field whose y points up. None is too small to make out.
pub(super) struct Sketch {
    rules: Rules,
    field: Point,
    /// The units of the field that one pixel covers.
    pub pixel: f64,
    shapes: Vec<(Shape, Colour)>,
}

impl Sketch {
    pub fn new(&Setup { rules, field, .. }: &Setup, canvas: Canvas) -> Self {
        Self { rules, field, pixel: canvas.pixel(field), shapes: Vec::with_capacity(64) }
    }

    pub fn finish(self) -> Scene {
        Scene { size: self.field, shapes: self.shapes, scoreboard: None }
    }

    /// A body, with a line along the unit vector `pointer`.
    pub fn robot(&mut self, centre: Point, pointer: Point, colour: Colour) {
        self.body(centre, colour);
        // From the very centre, the line would hide most of a small body.
        let from = centre + pointer * (1.5 * self.pixel);
        self.ray(from, pointer, (1.75 * HALF_WIDTH).max(4.0 * self.pixel), scene::BULLET);
    }

    pub fn body(&mut self, centre: Point, colour: Colour) {
        let (centre, radius) = (self.flip(centre), HALF_WIDTH.max(2.0 * self.pixel));
        let shape = match self.rules {
            Rules::Classic => Shape::Square { centre, radius },
            Rules::TankRoyale => Shape::disc(centre, radius),
        };
        self.shapes.push((shape, colour));
    }

    pub fn bullet(&mut self, centre: Point, power: f64, colour: Colour) {
        self.shapes.push((Shape::disc(self.flip(centre), (2.0 + power).max(self.pixel)), colour));
    }

    pub fn ray(&mut self, from: Point, way: Point, length: f64, colour: Colour) {
        self.line(from, from + way * length, 2.0, colour);
    }

    /// The front of `wave`, across its escape angle.
    pub fn front(&mut self, wave: &BelievedWave) {
        // A chord across the angle a strays from its circle by about r·a²/8.
        let widest = (8.0 * STRAY * self.pixel / wave.radius).sqrt();
        let pieces = ((2.0 * wave.escape_angle / widest) as usize).clamp(1, MOST_PIECES);
        let mut from = point(wave, 0.0, 0.0);
        for end in 1..=pieces {
            let to = point(wave, end as f64 / pieces as f64, 0.0);
            self.line(from, to, WAVE_RADIUS, FRONT);
            from = to;
        }
    }

    /// A comb behind that front, whose teeth are its danger.
    fn danger(&mut self, wave: &BelievedWave) {
        let depth = DANGER_DEPTH.min(wave.radius / 4.0);
        for (tooth, &danger) in wave.danger.iter().enumerate().filter(|&(_, &danger)| danger > 0.0) {
            let share = tooth as f64 / (wave.danger.len() - 1) as f64;
            let (from, to) = (point(wave, share, 0.0), point(wave, share, depth * f64::from(danger)));
            self.line(from, to, WAVE_RADIUS, DANGER);
        }
    }

    fn line(&mut self, from: Point, to: Point, radius: f64, colour: Colour) {
        let (from, to, radius) = (self.flip(from), self.flip(to), radius.max(0.5 * self.pixel));
        self.shapes.push((Shape::Stroke { from, to, radius }, colour));
    }

    fn flip(&self, point: Point) -> Point {
        Point::new(point.x, self.field.y - point.y)
    }
}

/// The point that lies a `share` of the way across the front of `wave`, and some way `behind` it.
fn point(wave: &BelievedWave, share: f64, behind: f64) -> Point {
    let heading = wave.bearing + wave.escape_angle * (2.0 * share - 1.0);
    wave.origin + Point::along(heading) * (wave.radius - behind)
}
