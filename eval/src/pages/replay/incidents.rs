//! What cost a duel's robots energy, other than bullets: collisions, walls and the inactivity zap.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::rules::{COLLISION_DAMAGE, ZAP, bullet_bonus, bullet_damage};
use sidestep_core::duel::trace::Frame;

/// Those of one turn, for each robot.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Incidents {
    pub collisions: [u32; 2],
    pub hit_wall: [bool; 2],
    pub is_zapping: bool,
}

#[derive(Deserialize)]
struct Line {
    events: Events,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Events {
    Classic([Vec<Event>; 2]),
    TankRoyale(Vec<Event>),
}

#[derive(Deserialize)]
struct Event {
    r#type: String,
    /// In Tank Royale, whose event it is, from 1.
    bot: Option<usize>,
}

impl Events {
    fn count(&self, robot: usize, types: [&str; 2]) -> u32 {
        let (events, bot) = match self {
            Self::Classic(events) => (&events[robot], None),
            Self::TankRoyale(events) => (events, Some(robot + 1)),
        };
        events.iter().filter(|event| event.bot == bot && types.contains(&&*event.r#type)).count() as u32
    }
}

impl Incidents {
    /// Those of each of `frames`, which are those of the trace `text`.
    pub fn of(text: &str, frames: &[Frame]) -> serde_json::Result<Vec<Self>> {
        let lines = text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
        let mut all = vec![Self::default()];
        for (line, pair) in lines.skip(1).zip(frames.windows(2)) {
            let Line { events } = serde_json::from_str(line)?;
            let collisions = [0, 1].map(|robot| events.count(robot, ["hit_robot", "bot_hit_bot"]));
            let hit_wall = [0, 1].map(|robot| events.count(robot, ["hit_wall", "bot_hit_wall"]) > 0);
            // A trace does not say what a wall cost. With both robots at one, the zap is taken to stay as it was.
            let witnesses = (0..2).filter(|&robot| !hit_wall[robot]);
            let zapped = witnesses.map(|robot| is_zapped(robot, &pair[0], &pair[1], collisions[robot]));
            let is_zapping =
                zapped.reduce(|one, other| one || other).unwrap_or(all[all.len() - 1].is_zapping);
            all.push(Self { collisions, hit_wall, is_zapping });
        }
        Ok(all)
    }
}

/// Neither engine tells of the zap. It shows as a loss of energy, or a death, that nothing else explains.
fn is_zapped(robot: usize, before: &Frame, after: &Frame, collisions: u32) -> bool {
    let mut expected = before.robots[robot].energy - COLLISION_DAMAGE * f64::from(collisions);
    for shot in after.shots.iter().filter(|shot| shot.owner == robot) {
        expected -= shot.power;
    }
    for hit in &after.hits {
        expected += if hit.owner == robot { bullet_bonus(hit.power) } else { -bullet_damage(hit.power) };
    }
    let was_struck = collisions > 0 || after.hits.iter().any(|hit| hit.owner != robot);
    let has_lost = expected - after.robots[robot].energy > ZAP / 2.0;
    before.robots[robot].alive && (has_lost || !(after.robots[robot].alive || was_struck))
}
