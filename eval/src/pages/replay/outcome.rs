//! Who won a round, and why it ended, in words.

use sidestep_agents::record::arena::Log;
use sidestep_core::arena::{self, Cell, Map};
use sidestep_core::duel::rules::{MAX_POWER, MIN_POWER};
use sidestep_core::duel::trace::Frame;
use sidestep_core::duel::{DODGER, Rules, SHOOTER};

/// What can end a duel in which nobody dies.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// A recording of `versus`: only the limit on turns.
    Limit,
    /// One of `duel` or `gun`: that, or a shooter that can no longer fire.
    LimitOrLastShot,
    /// A real engine's trace, which may stop anywhere.
    Unknown,
}

/// The first death decides, though a real engine's trace may go on after it.
pub fn duel(frames: &[Frame], rules: Rules, ending: Ending, names: &[String]) -> String {
    let last = &frames[frames.len() - 1];
    let frame = frames.iter().find(|frame| frame.robots.iter().any(|robot| !robot.alive)).unwrap_or(last);
    let Frame { turn, collisions, hit_wall, .. } = frame;
    let causes = [0, 1].map(|robot| match () {
        _ if frame.hits.iter().any(|hit| hit.owner != robot) => "a bullet",
        _ if collisions[robot] > 0 => "a collision",
        // Under classic rules, a wall only disables.
        _ if hit_wall[robot] && rules == Rules::TankRoyale => "a wall",
        _ => "the inactivity zap",
    });
    let death = |robot: usize| format!("{} killed {}", causes[robot], names[robot]);
    match frame.robots.map(|robot| robot.alive) {
        [true, false] => format!("{} won on turn {turn}: {}.", names[0], death(1)),
        [false, true] => format!("{} won on turn {turn}: {}.", names[1], death(0)),
        [false, false] if causes[0] == causes[1] => {
            format!("A draw on turn {turn}: {} killed each.", causes[0])
        }
        [false, false] => format!("A draw on turn {turn}: {}, and {}.", death(0), death(1)),
        _ if ending == Ending::Unknown => {
            format!("Nobody won: the trace ends on turn {turn} with both alive.")
        }
        _ if ending == Ending::LimitOrLastShot && ends_with_last_shot(frames) => {
            format!(
                "{} survived: on turn {turn}, {} had no energy left to fire.",
                names[DODGER], names[SHOOTER]
            )
        }
        _ => format!("Nobody won: both were alive at the limit of {turn} turns."),
    }
}

/// Whether the last turn left no bullet in flight, and the shooter without the energy for its weakest shot.
fn ends_with_last_shot(frames: &[Frame]) -> bool {
    let shots = frames.iter().flat_map(|frame| &frame.shots).filter(|shot| shot.owner == SHOOTER);
    let weakest = shots.map(|shot| shot.power).fold(MAX_POWER, f64::min);
    // A gun keeps a little energy back, so as not to disable its robot.
    let is_spent =
        |frame: &Frame| frame.bullets.is_empty() && frame.robots[SHOOTER].energy < weakest + MIN_POWER;
    frames.last().is_some_and(is_spent)
}

pub fn arena(Log { header, entries, .. }: &Log, name: &str) -> String {
    let last = &entries[entries.len() - 1];
    let (turn, dodger) = (last.frame.turn, &last.frame.bodies[arena::DODGER]);
    let goals = format!("{} goal{}", last.frame.goals, if last.frame.goals == 1 { "" } else { "s" });
    let Cell(x, y) = Map::cell(dodger.position);
    let is_in_pit = header.map.get(y as usize).is_some_and(|row| row.chars().nth(x as usize) == Some('~'));
    let killer = last.bursts.iter().rfind(|burst| burst.harm.iter().any(|&(body, _)| body == arena::DODGER));
    let fate = match killer {
        _ if dodger.health > 0.0 => {
            return format!("{name} reached {goals}, and was alive at the limit of {turn} turns.");
        }
        _ if is_in_pit => "fell into a pit".into(),
        Some(burst) => format!("was killed by hunter {}’s {}", burst.owner, burst.weapon),
        // Recordings of the first release have no bursts.
        None => "was killed by a missile".into(),
    };
    format!("{name} reached {goals}, and {fate} on turn {turn}.")
}
