//! A recipe in words.

use sidestep_core::duel::rules::{MAX_SPEED, MAX_TURN};

use super::driver::CANDIDATES;
use super::recipe::{AtWall, Bins, Change, Circling, DodgerRecipe, Gait, Path, Style, Surfing, Turns};
use super::surfing::BINS;
use crate::dodgers::sparring::Reflection;
use crate::listed;

impl DodgerRecipe {
    /// How its dodger moves, in a paragraph or two.
    pub fn description(&self) -> Vec<String> {
        match &self.style {
            Style::Gaits { first, change } => {
                [gait(first)].into_iter().chain(change.as_deref().map(second_gait)).collect()
            }
            Style::Surfing(surfing) => vec![search(surfing), danger_model(surfing)],
        }
    }
}

/// The sentences that are there, as a paragraph.
fn paragraph<const N: usize>(sentences: [Option<String>; N]) -> String {
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn second_gait(change: &Change) -> String {
    let (hits, second) = (change.hits, gait(&change.gait));
    if change.alternates {
        format!("After every {hits} hits, it changes between that movement and this one. {second}")
    } else {
        format!("After {hits} hits, it changes to this movement for the rest of the battle. {second}")
    }
}

fn gait(gait: &Gait) -> String {
    let flinch = match gait.path {
        Path::Corners { .. } => "A hit drives it to another corner.",
        Path::Points { .. } | Path::MinimumRisk { .. } => "A hit makes it pick another point.",
        _ => "A hit makes it reverse.",
    };
    paragraph([
        Some(path(gait.path)),
        (gait.top_speed < MAX_SPEED).then(|| format!("Its top speed is {:.1}.", gait.top_speed)),
        gait.flinches.then(|| flinch.into()),
    ])
}

fn path(path: Path) -> String {
    match path {
        Path::Walls { margin, pivots } => {
            let corners = if pivots { "stops to turn in each corner" } else { "cuts the corners" };
            format!("It drives around the field, {margin:.0} units from the walls, and {corners}.")
        }
        Path::Arcs { turn_rate, swing, at_wall } => arcs(turn_rate, swing, at_wall),
        Path::Oscillation { legs: [there, back], pause, circling: around } => paragraph([
            Some(format!("It goes one way for {there} turns, and back for {back}.")),
            (pause > 0).then(|| format!("It pauses for {pause} turns at each end.")),
            Some(around.map_or("It never turns.".into(), circling)),
        ]),
        Path::Routine { moves, at_wall } => {
            let count = moves.0.iter().filter(|step| step.turns > 0).count();
            let (period, wall) = (moves.period(), at_a_wall(at_wall));
            format!("It repeats a fixed list of {count} moves every {period} turns. {wall}")
        }
        Path::Corners { roam, stay, .. } => paragraph([
            Some(match roam > 0.0 {
                true => format!(
                    "It drives to the nearest corner, and wanders up to {roam:.0} units from each wall there."
                ),
                false => "It drives to the nearest corner, and stands there.".into(),
            }),
            stay.map(|stay| format!("After {stay} turns, it moves on to the next corner.")),
        ]),
        Path::StopAndGo { circling: around, run, reversal } => paragraph([
            Some(format!("It stands until it hears a shot, and then drives for {}.", turns(run))),
            on_shots(reversal),
            Some(circling(around)),
        ]),
        Path::Orbit { circling: around, flights, shot_reversal, speed_turns } => paragraph([
            Some(circling(around)),
            flights.map(|flights| {
                format!("It reverses at random, about {:.1} times in a bullet's flight.", 1.0 / flights)
            }),
            on_shots(shot_reversal),
            speed_turns.map(|turns| format!("It picks a new speed about every {turns:.0} turns.")),
        ]),
        Path::Points { reach, margin, pause, pivots } => paragraph([
            Some(format!(
                "It drives to random points up to {reach:.0} units away, and at least {margin:.0} from the walls."
            )),
            (pause != [0, 0]).then(|| format!("It waits at each for {}.", turns(pause))),
            pivots.then(|| "It turns on the spot before it sets off.".into()),
        ]),
        Path::MinimumRisk { reach, distance, sideways, hears_shots } => paragraph([
            Some(format!(
                "It drives to the least risky of {CANDIDATES} random points up to {reach:.0} units away. It likes to be \
                 {distance:.0} units from the enemy, and has a {} liking for moving across the line of fire.",
                if sideways < 1.0 { "slight" } else { "strong" }
            )),
            hears_shots.then(|| "It picks anew whenever it hears a shot.".into()),
        ]),
        Path::Ram { lead } if lead > 0.0 => {
            format!(
                "It rams, making for where the enemy will be after {:.0}% of the drive there.",
                100.0 * lead
            )
        }
        Path::Ram { .. } => "It rams, driving straight at the enemy.".into(),
        Path::Mirror(reflection) => {
            let how = match reflection {
                Reflection::Centre => "through the middle of the field",
                Reflection::LeftRight => "from left to right",
                Reflection::TopBottom => "from top to bottom",
            };
            format!("It mirrors the enemy's moves {how}.")
        }
    }
}

fn arcs(turn_rate: f64, swing: Option<Turns>, at_wall: AtWall) -> String {
    let rate = match turn_rate < MAX_TURN {
        true => format!("by {:.1}° a turn", turn_rate.to_degrees()),
        false => "as fast as it can".into(),
    };
    let shape = match swing {
        Some(swing) => format!("It weaves, turning {rate} to each side for {}.", turns(swing)),
        None => format!("It drives in circles, turning {rate}."),
    };
    format!("{shape} {}", at_a_wall(at_wall))
}

fn at_a_wall(at_wall: AtWall) -> &'static str {
    match at_wall {
        AtWall::Reverse => "It reverses just before a wall.",
        AtWall::Rebound => "It reverses when it has hit a wall.",
        AtWall::Scrape => "It takes no notice of walls.",
    }
}

fn circling(Circling { distance, lean, bounces }: Circling) -> String {
    let range = match lean > 0.0 {
        true => {
            format!("leaning up to {:.0}° to stay {distance:.0} units away", libm::atan(lean).to_degrees())
        }
        false => "at whatever distance it has".into(),
    };
    let wall = if bounces { "reverses before a wall" } else { "bends along the walls" };
    format!("Its way leads around the enemy, {range}, and it {wall}.")
}

fn on_shots(reversal: f64) -> Option<String> {
    (reversal > 0.0).then(|| format!("It reverses on {:.0}% of the shots that it hears.", 100.0 * reversal))
}

fn turns([least, most]: Turns) -> String {
    if least == most { format!("{least} turns") } else { format!("{least} to {most} turns") }
}

fn search(Surfing { options, goes_to, .. }: &Surfing) -> String {
    let waves = if options.waves == 1 { "one wave" } else { "two waves" };
    let how = match goes_to {
        true => "driving to the safest point that it can reach",
        false => "choosing on every turn between going on, stopping and reversing",
    };
    paragraph([
        Some(format!(
            "It surfs {waves} at a time, {how}. It likes to be {:.0} units away.",
            options.distance
        )),
        options.exact_spans.then(|| "It works out the exact angles that it will cover.".into()),
        options.gun_heat_waves.then(|| "It dodges a shot from the turn in which that is aimed.".into()),
        options.shadows.then(|| "It hides behind its own bullets.".into()),
    ])
}

fn danger_model(Surfing { options, bins, .. }: &Surfing) -> String {
    const FLATTENER: &str = "It also avoids the angles that it has visited.";
    let Some(Bins { slices, keep, flattener, .. }) = *bins else {
        return paragraph([
            Some(
                "It expects the three simple aims, and the bullets that it found in similar situations."
                    .into(),
            ),
            options.weighted_models.then(|| "It trusts each of these as far as it has been right.".into()),
            options.flattener.then(|| FLATTENER.into()),
        ]);
    };
    let features = ["lateral speed", "distance", "acceleration"].into_iter().zip(slices);
    let cut: Vec<_> = features.filter(|&(_, slices)| slices > 1).map(|(feature, _)| feature).collect();
    paragraph([
        Some(format!("It counts the bullets that it has found in {BINS} bins.")),
        (!cut.is_empty()).then(|| format!("It keeps them apart by its {}.", listed(&cut))),
        (keep < 1.0).then(|| {
            format!("Each new bullet makes it forget {:.0}% of the earlier ones.", 100.0 * (1.0 - keep))
        }),
        (flattener > 0.0).then(|| FLATTENER.into()),
    ])
}
