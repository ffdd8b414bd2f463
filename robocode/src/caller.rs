//! The program that started this one, when it plays the halves that are outside.
//!
//! Each question is a line of standard output: `? `, and then JSON. Each answer is a line of standard
//! input with a JSON list of numbers. The Python package asks its callables through this.

use std::io::{self, Write};

use anyhow::{Context, ensure};
use ndarray::{aview1, aview2};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sidestep_core::duel::Percept;
use sidestep_core::{Action, ActionSpace, Actions, Aim};

const GONE: &str = "the program that plays the policy or the gun has gone";

#[derive(Serialize)]
struct Question<'a> {
    #[serde(flatten)]
    to: Half<'a>,
    row: &'a [f32],
    round_start: bool,
    battle_start: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Half<'a> {
    /// It has no `choices` if its actions are continuous.
    Policy { choices: Option<u32> },
    /// Its aim counts for nothing unless the enemy was `scanned`.
    Gun { gun: &'a str, scanned: bool },
}

/// The policy's action for `observation`, which was made after `percept`.
pub fn action(percept: &Percept, observation: &[f32], space: ActionSpace) -> anyhow::Result<Action> {
    let checked = |actions: Actions<'_>| anyhow::Ok(actions.check(space, 1).map(|()| actions.get(0))?);
    match space {
        ActionSpace::Discrete(choices) => {
            let choice: [i64; 1] = ask(Half::Policy { choices: Some(choices) }, percept, observation)?;
            checked(Actions::Discrete(aview1(&choice)))
        }
        ActionSpace::Continuous => {
            let axes: [f32; Action::AXES] = ask(Half::Policy { choices: None }, percept, observation)?;
            checked(Actions::Continuous(aview2(&[axes])))
        }
    }
}

/// The aim of the gun called `gun`, whose robot has been told `percept`.
pub fn aim(gun: &str, percept: &Percept) -> anyhow::Result<Aim> {
    let row = percept.row().map(|value| value as f32);
    let (offset, power) = ask(Half::Gun { gun, scanned: percept.scan.is_some() }, percept, &row)?;
    Ok(Aim { offset, power })
}

fn ask<T: DeserializeOwned>(to: Half<'_>, percept: &Percept, row: &[f32]) -> anyhow::Result<T> {
    let round_start = percept.turn == 0;
    let question = Question { to, row, round_start, battle_start: round_start && percept.round == 0 };
    writeln!(io::stdout(), "? {}", serde_json::to_string(&question)?).context(GONE)?;
    let mut answer = String::new();
    ensure!(io::stdin().read_line(&mut answer)? > 0, GONE);
    serde_json::from_str(&answer).with_context(|| format!("the answer cannot be {:.80}", answer.trim()))
}
