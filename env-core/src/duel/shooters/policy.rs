//! A policy as a gun.

use serde::{Deserialize, Serialize};

use super::odds::Odds;
use crate::duel::{Command, Drive, Gunsight, Percept, Power};
use crate::random::Stream;
use crate::stored::Length;
use crate::weights::Weights;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct PolicyGun {
    pub weights: Weights,
    pub memory: Vec<f32>,
    pub sight: Gunsight,
    /// There while the dodger is paid by them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub odds: Option<Odds>,
}

crate::validate!(PolicyGun as gun:
    weights in |weights: &Weights| weights.network().check_gun().map_err(|fault| format!(": {fault}")),
    memory in Length::exactly(gun.weights.network().memory()),
);

impl PolicyGun {
    pub fn new(weights: Weights) -> Self {
        let sight = Gunsight::new(weights.network().gunsight());
        Self { memory: vec![0.0; weights.network().memory()], weights, sight, odds: None }
    }

    pub fn chooses_power(&self) -> bool {
        self.weights.network().outputs() > Gunsight::AIMS as usize
    }

    /// `drive`, with this turn's shot and gun turn added. It is asked as often as in `Gun-v0`: as a round
    /// starts, and for each shot.
    pub fn decide(&mut self, percept: &Percept, drive: Drive, powers: Power, rng: &mut Stream) -> Command {
        self.sight.load(powers);
        let known = self.sight.hindsight().len();
        self.sight.see(percept);
        self.odds.iter_mut().for_each(|odds| odds.see(&self.sight.hindsight()[known..]));
        if percept.turn == 0 || self.sight.is_aiming() {
            let mut observation = vec![0.0; self.sight.kind().width()];
            self.sight.write(percept, &mut observation);
            if let Some(odds) = &mut self.odds {
                odds.begin_step(&self.weights.network().chances(&observation, &self.memory), &percept.setup);
            }
            let action = self.weights.network().act(&observation, &mut self.memory, rng);
            self.sight.begin_step(action.choice());
        }
        self.sight.decide(percept, drive)
    }

    /// Takes in the last percept of a round, which needs no answer.
    pub fn end_round(&mut self, percept: &Percept, is_decided: bool) {
        self.sight.see(percept);
        if is_decided {
            self.sight.end_round();
        }
    }
}
