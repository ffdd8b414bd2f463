//! RoboRunner's `.rrc` files.
//!
//! Three lines give the name, the scoring and the rounds. After those, a number is the battlefield's width and then
//! its height, `NAME {` and `}` enclose a group, and a line with a `#` anywhere is a comment. Any other is a robot.

use std::mem;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, bail, ensure};

use super::{Challenge, Group, Scoring};

const USUAL_FIELD: [u32; 2] = [800, 600];
/// The sides of a battlefield that Robocode takes.
const SIDES: RangeInclusive<u32> = 400..=5000;
/// Several times the RoboRumble.
const MOST_ROBOTS: usize = 10_000;

impl FromStr for Challenge {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let lines: Vec<_> = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).collect();
        let is_scoring = |line: &str| line.parse::<Scoring>().is_ok();
        let (name, scoring, rounds, body) = match lines[..] {
            // The name's line may be blank.
            [scoring, rounds, ref body @ ..] if is_scoring(scoring) && !is_scoring(rounds) => {
                ("", scoring, rounds, body)
            }
            [name, scoring, rounds, ref body @ ..] => (name, scoring, rounds, body),
            _ => bail!("it must begin with three lines: a name, a way of scoring and the number of rounds"),
        };
        let scoring = scoring.parse()?;
        let rounds =
            (rounds.to_lowercase().replace("rounds", "").trim().parse().ok()).with_context(|| {
                format!("`{rounds:.80}` is no number of rounds; allowed: `35` or `35 rounds`")
            })?;

        let is_number = |line: &&str| line.bytes().all(|byte| byte.is_ascii_digit());
        let (sides, listing): (Vec<_>, Vec<_>) =
            body.iter().copied().filter(|line| !line.contains('#')).partition(is_number);
        let challenge =
            Self { name: name.into(), scoring, rounds, field: field(&sides)?, groups: groups(&listing)? };
        let robots = challenge.robots().count();
        ensure!((1..=MOST_ROBOTS).contains(&robots), "it lists {robots} robots; allowed: 1 to {MOST_ROBOTS}");
        Ok(challenge)
    }
}

fn field(sides: &[&str]) -> anyhow::Result<[u32; 2]> {
    let mut field = USUAL_FIELD;
    for (side, line) in field.iter_mut().zip(sides) {
        *side = line.parse().ok().filter(|side| SIDES.contains(side)).with_context(|| {
            format!(
                "a side of the battlefield cannot be {line:.80}; allowed: {} to {}",
                SIDES.start(),
                SIDES.end()
            )
        })?;
    }
    Ok(field)
}

/// Only `}` ends a group, so robots that are listed before a group belong to it.
fn groups(lines: &[&str]) -> anyhow::Result<Vec<Group>> {
    let (mut groups, mut name, mut robots) = (Vec::new(), String::new(), Vec::new());
    for line in lines.iter().chain(&["}"]) {
        if line.contains('{') {
            name = line.replace('{', "").trim().into();
        } else if line.contains('}') {
            groups.push(Group { name: mem::take(&mut name), robots: mem::take(&mut robots) });
        } else {
            let robot = line.trim_end_matches([',', ' ']);
            ensure!(!robot.contains(','), "`{line:.200}` is a melee; allowed: one robot to a line");
            robots.push(robot.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
    groups.retain(|group| !group.robots.is_empty());
    Ok(groups)
}
