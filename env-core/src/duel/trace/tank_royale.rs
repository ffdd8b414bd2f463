//! The trace format of Tank Royale.

use serde::{Deserialize, Serialize};

use super::round::{Format, Line, Playable, check_length};
use super::{BulletView, FORMAT, Frame, Notes, RobotView, TraceError};
use crate::duel::rules::tank_royale::{Bot, Bullet, Event, Intent, World, heading};
use crate::duel::{Percept, Rules, Setup, Sighting};
use crate::geometry::Point;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Header {
    format: u64,
    rules: Rules,
    #[serde(default)]
    version: String,
    #[serde(flatten)]
    notes: Notes,
    width: serde_json::Number,
    height: serde_json::Number,
    gun_cooling_rate: f64,
    max_inactivity_turns: u32,
    wall_damage: Option<bool>,
    /// Without it, the trace runs to the round's end.
    pub turns: Option<usize>,
    bots: [Bot; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Inputs {
    pub commands: [Option<Intent>; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Results {
    bots: [Bot; 2],
    bullets: Vec<Bullet>,
    events: Vec<Event>,
    round_over: bool,
}

impl Header {
    /// The header of the round that `world` is about to play.
    pub fn new(world: &World, notes: Notes) -> Self {
        let Setup { rules, field, gun_cooling_rate, wall_damage } = world.setup;
        Self {
            format: FORMAT,
            rules,
            version: "1.1.0".into(),
            notes,
            width: (field.x as u32).into(),
            height: (field.y as u32).into(),
            gun_cooling_rate,
            max_inactivity_turns: world.inactivity_time,
            wall_damage: Some(wall_damage),
            turns: Some(0),
            bots: world.bots,
        }
    }
}

impl Playable for Header {
    type World = World;

    fn start(&self) -> World {
        let mut world = World::default();
        world.start(self.setup(), self.bots);
        world.inactivity_time = self.max_inactivity_turns;
        world
    }

    fn play(world: &mut World, inputs: &Inputs) -> Line<Self> {
        world.step(inputs.commands);
        let (bullets, events) = (world.bullets().collect(), world.events());
        let results = Results { bots: world.bots, bullets, events, round_over: world.is_over() };
        Line { turn: world.turn, inputs: inputs.clone(), results, belief: None, second_belief: None }
    }

    /// With a scan on every turn. These traces' radars are not locked, and would leave few shots to score.
    fn tell(world: &World, percepts: &mut [Percept; 2]) {
        world.tell(percepts);
    }
}

impl Format for Header {
    type Inputs = Inputs;
    type Results = Results;

    fn setup(&self) -> Setup {
        let [x, y] = [&self.width, &self.height].map(|side| side.as_f64().unwrap_or(0.0));
        let wall_damage = self.wall_damage.unwrap_or(true);
        Setup {
            rules: self.rules,
            field: Point::new(x, y),
            gun_cooling_rate: self.gun_cooling_rate,
            wall_damage,
        }
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }

    fn check(&self, lines: &[Line<Self>]) -> Result<(), TraceError> {
        let ids = self.bots.map(|bot| bot.id);
        if ids != [1, 2] {
            return Err(TraceError::Header {
                key: "bots[].id",
                value: format!("{ids:?}"),
                allowed: "[1, 2]",
            });
        }
        // After a death, a wrong `round_over` is a divergence and not a cut.
        let ends =
            |line: &Line<Self>| line.results.round_over || !line.results.bots.iter().all(Bot::is_alive);
        match self.turns {
            Some(promised) => check_length(lines.len(), promised),
            None if lines.last().is_some_and(ends) => Ok(()),
            None => Err(TraceError::Unfinished(lines.len())),
        }
    }

    fn robots(&self) -> [RobotView; 2] {
        self.bots.map(RobotView::from)
    }

    fn frame(results: &Results, _last: &Frame) -> Frame {
        let bullets = results.bullets.iter().map(BulletView::from).collect();
        let mut frame = Frame { robots: results.bots.map(RobotView::from), bullets, ..Frame::default() };
        for event in &results.events {
            match event {
                Event::Fired { bullet } => frame.shots.push(bullet.into()),
                Event::BulletHitBot { bullet, .. } => frame.hits.push(bullet.into()),
                &Event::BotHitBot { bot: bot @ 1..=2, .. } => frame.collisions[usize::from(bot) - 1] += 1,
                &Event::BotHitWall { bot: bot @ 1..=2 } => frame.hit_wall[usize::from(bot) - 1] = true,
                _ => {}
            }
        }
        frame
    }
}

impl From<Bot> for RobotView {
    fn from(bot: Bot) -> Self {
        Self::new(bot.status(Point::along(heading(bot.direction))), bot.is_alive())
    }
}

impl From<&Bullet> for BulletView {
    fn from(bullet: &Bullet) -> Self {
        let Sighting { id, position, heading, power } = (*bullet).into();
        Self { id, owner: bullet.owner_index(), position, heading, power }
    }
}
