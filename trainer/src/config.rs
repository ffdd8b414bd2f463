//! The trainer's own keys.

use std::collections::BTreeMap;

use sidestep_agents::GameName;
use sidestep_agents::policy::Choice;
use sidestep_core::config::{Any, Optional, Rule, Settings};

use crate::hardware::Precision;

/// The newest format of checkpoints, and of the trainer's config.
pub const FORMAT: u64 = 1;

const WIDTHS: Rule<Vec<usize>> = Rule("a list of up to 8 widths, each from 1 to 2048", |widths| {
    widths.len() <= 8 && widths.iter().all(|width| (1..=2048).contains(width))
});

sidestep_core::names! {
    /// The values of the trainer's `optimiser`.
    pub enum OptimiserName {
        /// Muon for the hidden layers' weights, and Adam for the rest.
        Muon = "muon",
        /// Adam for everything.
        Adam = "adam",
    }
}

sidestep_core::config! {
    /// The trainer's keys.
    pub struct TrainConfig {
        /// The version of this file's layout.
        format: u64 = FORMAT, in 1..=FORMAT;
        /// The game.
        game: GameName = GameName::Duel, in Any;
        /// The seed of the first weights, the environments and every draw.
        seed: u64 = 1, in 0..=u64::MAX;
        /// The budget in steps, over all environments. 0 sets none.
        steps: u64 = 0, in 0..=u64::MAX;
        /// The budget in minutes. 0 sets none; with neither budget, it is 10.
        minutes: f64 = 0.0, in 0.0..=1e6;
        /// The time between checkpoints.
        checkpoint_seconds: f64 = 20.0, in 0.0..=1e6;
        /// The environments that play at once.
        envs: usize = 512, in 1..=1 << 20;
        /// Tables of the game's keys, among which the environments are shared out evenly.
        variants: Vec<Settings> = Vec::new(), in Rule("a list of tables of the game's keys", |_| true);
        /// Fields of the observation, each with what a unit of it adds to the reward.
        bonus: BTreeMap<String, f64> = BTreeMap::new(), in Rule("a table of fields and numbers", |_| true);
        /// The steps that each environment plays between updates.
        rollout: usize = 64, in 1..=1 << 16;
        /// The passes over each rollout.
        epochs: usize = 1, in 1..=100;
        /// The steps behind each gradient.
        minibatch: usize = 4096, in 1..=1 << 24;
        /// The widths of the policy's hidden layers.
        actor: Vec<usize> = vec![128, 128], in WIDTHS;
        /// The widths of the value function's.
        critic: Vec<usize> = vec![64, 64], in WIDTHS;
        /// How gradients become changes of the weights.
        optimiser: OptimiserName = OptimiserName::Muon, in Any;
        /// The first learning rate. It falls to 0 over the budget.
        learning_rate: f64 = 2e-3, in Rule("a number above 0", |rate| *rate > 0.0);
        /// How fast Muon's weights shrink, as a share of the learning rate. A long run needs some.
        weight_decay: f64 = 0.0, in 0.0..=1.0;
        /// The discount of one step.
        gamma: f64 = 0.97, in 0.0..=1.0;
        /// How far an advantage trusts later rewards over the value function.
        lambda: f64 = 0.85, in 0.0..=1.0;
        /// How far from 1 the ratio of new to old probability may pay.
        clip: f64 = 0.2, in 0.0..=10.0;
        /// The first weight of the entropy bonus. It falls to 0 over the budget.
        entropy: f64 = 0.01, in 0.0..=10.0;
        /// The arithmetic of the matrix products.
        precision: Precision = Precision::Auto, in Any;
        /// How the saved policy picks its action. In training it always samples.
        choice: Choice = Choice::Best, in Any;
        /// The units of a GRU in the policy, whose memory lasts for the battle. With 0 it has none.
        memory: usize = 0, in 0..=2048;
        /// How many of the policy's hidden layers come before that GRU.
        memory_after: usize = 1, in 0..=8;
        /// A policy to start from: the path of its file, or `learned`.
        init: String = String::new(), in Rule("the path of a policy, or `learned`", |_| true);
        /// The updates for which that policy waits while the value function catches up, within a quarter of the budget.
        warm_up: u32 = 20, in 0..=1_000_000;
        /// An agent to imitate at first.
        teacher: String = String::new(), in Rule("an agent, as `sidestep eval` takes it", |_| true);
        /// The share of the budget by which imitation has faded into PPO.
        teacher_share: f64 = 0.2, in Rule("a number above 0, up to 2", |share| *share > 0.0 && *share <= 2.0);
        /// The weight of an auxiliary loss for predicting where the next bullet will pass.
        foresight: f64 = 0.0, in 0.0..=100.0;
        /// The extra environments that play test guns, or in self-play the fixed robots, as a share of `envs`.
        test_share: f64 = 0.0625, in 0.0..=1.0;
        /// The weight of a loss for aiming where a shot would have hit. With 0, aims are learned from the reward.
        hindsight: f64 = 1.0, in 0.0..=100.0;
        /// The chance of such an aim is its forecast of a hit, to this power.
        sharpness: f64 = 8.0, in 1.0..=64.0;
        /// In the duel, the keys of a gun that is trained at the same time, and takes the place of `shooter`.
        rival: Option<Settings> = None, in Optional(Rule("a table of a gun's training keys", |_| true));
        /// In `versus`, the share of battles against its own past policies. The rest are against `opponent`.
        self_play: f64 = 0.0, in 0.0..=1.0;
        /// How many of those it keeps.
        pool: usize = 8, in 1..=64;
        /// The updates after which the oldest makes room for the present one.
        pool_every: u64 = 20, in 1..=1_000_000;
    }
}

impl TrainConfig {
    /// The `bonus` of the default config of `game`.
    pub(crate) fn default_bonus(game: GameName) -> BTreeMap<String, f64> {
        let table = default_settings(game).remove("bonus");
        table.map(|table| serde_json::from_value(table).expect("a bonus is a table")).unwrap_or_default()
    }

    /// How many of the `actor`'s layers come before a memory.
    pub(crate) fn encoder_layers(&self) -> usize {
        if self.memory == 0 { 0 } else { self.memory_after.min(self.actor.len()) }
    }
}

/// The settings of a run that is given no config file: the best that are known for `game`.
pub fn default_settings(game: GameName) -> Settings {
    let text = match game {
        GameName::Duel => include_str!("../../configs/train.toml"),
        GameName::Arena => include_str!("../../configs/train-arena.toml"),
        GameName::Gun => include_str!("../../configs/train-gun.toml"),
        GameName::Versus => include_str!("../../configs/train-versus.toml"),
    };
    Settings::from_toml(text).expect("the shipped files are TOML").and("game", game.name())
}
