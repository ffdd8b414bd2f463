//! What to train and how: one flat set of keys, of which some are the trainer's and the rest the game's.

use std::collections::BTreeMap;

use serde_json::Value;
use sidestep_agents::league::{AgentKind, LeagueError};
use sidestep_agents::policy::{Choice, Shelf};
use sidestep_agents::seat::{Files, Role, SpecParser, spell_out};
use sidestep_agents::{GameName, Registry, Teacher};
use sidestep_core::config::{Any, Config, ConfigError, Rule, Settings};
use sidestep_core::weights::Policies;

use crate::optimiser::Method;
use crate::{FORMAT, Precision, TrainError, test_guns};

/// The most memory that a rollout, or the environments, may take.
const MEMORY: usize = 8 << 30;
/// The budget of a run that is given none.
const MINUTES: f64 = 10.0;
const WIDTHS: Rule<Vec<usize>> = Rule("a list of up to 8 widths, each from 1 to 2048", |widths| {
    widths.len() <= 8 && widths.iter().all(|width| (1..=2048).contains(width))
});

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
        optimiser: Method = Method::Muon, in Any;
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
        /// The weight of a loss for foretelling where the next bullet will pass.
        foresight: f64 = 0.0, in 0.0..=100.0;
        /// The extra environments that play test guns, or in self-play the fixed robots, as a share of `envs`.
        test_share: f64 = 0.0625, in 0.0..=1.0;
        /// The weight of a loss for aiming where a shot would have hit. With 0, aims are learned from the reward.
        hindsight: f64 = 1.0, in 0.0..=100.0;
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
    fn default_bonus(game: GameName) -> BTreeMap<String, f64> {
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

/// All the settings of a run, checked.
#[derive(Clone, Debug)]
pub struct Plan<G: Registry> {
    pub(crate) train: TrainConfig,
    pub(crate) game: G::Config,
    /// The config of each share of the environments.
    pub(crate) variants: Vec<G::Config>,
    /// Those of them that train on generated guns, with test guns in their place. In self-play, all of them
    /// as they are without the pool.
    pub(crate) test_variants: Vec<G::Config>,
    /// The place in the observation and the weight of each bonus.
    pub(crate) bonus: Vec<(usize, f32)>,
}

impl<G: Registry> Plan<G> {
    /// Sorts `settings` into the trainer's and the game's, and checks them.
    pub fn new(settings: &Settings) -> Result<Self, TrainError> {
        if let Some(format) = settings.get("format").and_then(Value::as_u64).filter(|&n| n > FORMAT) {
            return Err(TrainError::Newer(format));
        }
        let settings =
            &spell_out(settings, Files::Closed).map_err(|error| TrainError::Plan(error.to_string()))?;
        let own = TrainConfig::keys();
        let mut rest = settings.clone();
        let mut train = Settings::default();
        for key in &own {
            rest.remove(key.name).into_iter().for_each(|value| train.set(key.name, value));
        }
        let mut train = TrainConfig::from_settings(&train.and("game", G::NAME))?;
        if train.steps == 0 && train.minutes == 0.0 {
            train.minutes = MINUTES;
        }
        let game = G::Config::from_settings(&rest).map_err(|mut error| {
            if let ConfigError::UnknownKey { allowed, .. } = &mut error {
                own.iter().for_each(|key| allowed.extend([", ", key.name]));
            }
            error
        })?;

        if train.foresight > 0.0 && train.game != GameName::Duel {
            return Err(TrainError::Plan("`foresight` is for the duel, whose bullets cannot be seen".into()));
        }

        if train.self_play > 0.0 && train.game != GameName::Versus {
            return Err(TrainError::Plan("`self_play` is for `versus`, whose seats are alike".into()));
        }
        let keys = game.settings();
        if keys.get("seats").is_some_and(|seats| seats != 1) {
            return Err(TrainError::Plan("`seats` cannot be 2 here; allowed: 1, with `self_play`".into()));
        }
        if ["body", "gun"].iter().all(|half| keys.get(half).is_some_and(Value::is_string)) {
            return Err(TrainError::Plan(
                "with both `body` and `gun` scripted, there is nothing to learn".into(),
            ));
        }

        let variants = variants::<G>(&train, &game, settings.policies())?;
        let test_variants = if train.self_play > 0.0 {
            variants.clone()
        } else {
            variants.iter().filter_map(test_guns::test_variant).collect::<Result<_, _>>()?
        };
        let plan = Self { variants, test_variants, bonus: bonus::<G>(&train, &game)?, train, game };
        plan.check_sizes()?;
        Ok(plan)
    }

    /// The trainer's keys.
    pub fn train(&self) -> &TrainConfig {
        &self.train
    }

    /// How many extra environments play test guns.
    pub fn test_envs(&self) -> usize {
        let share = if self.test_variants.is_empty() { 0.0 } else { self.train.test_share };
        (share * self.train.envs as f64).ceil() as usize
    }

    /// The agent that `teacher` names, as one that has seen nothing.
    pub(crate) fn teacher(&self) -> Result<Teacher<G>, TrainError> {
        let named = || -> Result<_, LeagueError> {
            let (_, kind) = AgentKind::<G>::parse(&self.train.teacher)?;
            Ok(Teacher::new(kind)?.suiting(&self.game.settings())?)
        };
        named().map_err(|problem| TrainError::Teacher(problem.to_string()))
    }

    /// The digests of the files that `teacher` names, as they are now.
    pub(crate) fn teacher_files(&self) -> Vec<String> {
        let digests = |files| -> Vec<String> {
            let role = if self.train.game == GameName::Versus { Role::Robot } else { Role::Body };
            let mut parser = SpecParser::new(files, &Policies::default());
            let spec = parser.resolve(role, &self.train.teacher).unwrap_or_default();
            // In the order of the halves, as checkpoints hold them.
            let digest = |half| Some(parser.policies().named_in(half).iter().next()?.digest().into());
            spec.split('+').filter_map(digest).collect()
        };
        // A built-in policy is no file, and may be another in a later version.
        let built_in = digests(Files::Closed);
        digests(Files::from_here()).into_iter().filter(|digest| !built_in.contains(digest)).collect()
    }

    /// Whether aims are learned from which would have hit.
    pub(crate) fn has_hindsight(&self) -> bool {
        self.train.hindsight > 0.0 && G::aim_part(&self.game).is_some()
    }

    /// Whether it can draw a generated gun of the test set, so that no rate on those is that of unseen guns.
    pub fn trains_on_test_guns(&self) -> bool {
        self.variants.iter().any(test_guns::meets_test_guns)
    }

    /// Every key, as the settings that would make this plan again.
    pub fn settings(&self) -> Settings {
        let mut settings = self.train.settings();
        settings.extend(&self.game.settings());
        // In self-play, `variants` have lost to the pool some opponents that `test_variants` keep.
        settings.with_policies(&Shelf::of::<G>(self.variants.iter().chain(&self.test_variants), []))
    }

    /// The same as a file for `--config`.
    pub(crate) fn to_toml(&self) -> String {
        /// TOML has no null and no number past 63 bits. The configs read both from words.
        fn plain(value: &Value) -> Value {
            match value {
                Value::Null => "none".into(),
                Value::Number(number) if number.is_u64() && !number.is_i64() => number.to_string().into(),
                Value::Array(items) => items.iter().map(plain).collect(),
                Value::Object(table) => table.iter().map(|(key, value)| (key, plain(value))).collect(),
                other => other.clone(),
            }
        }
        toml::to_string(&plain(&serde_json::json!(self.settings()))).expect("settings are plain values")
    }

    fn check_sizes(&self) -> Result<(), TrainError> {
        let TrainConfig { envs, rollout, minibatch, epochs, memory, ref actor, ref critic, .. } = self.train;
        if envs < self.variants.len() {
            return Err(TrainError::Plan(format!(
                "`envs` is {envs}; allowed: at least one for each variant"
            )));
        }
        let game = self.variants.iter().chain(&self.test_variants).map(G::footprint).max().unwrap_or(0);
        // A teacher's file may be gone by a resume that no longer needs it.
        let teacher = self.teacher().map_or(0, |teacher| teacher.footprint());
        let battles = (envs + self.test_envs()).saturating_mul(game + teacher);
        // Observations are held twice while they are joined, and each epoch has an order of its own. A
        // memory is held as it was, and twice more with the observation for the value function.
        let fields = G::fields(&self.game).len();
        let recalled = if memory == 0 { 0 } else { 3 * memory + 2 * fields + 2 * epochs };
        let steps = envs * rollout * (2 * fields + recalled + 2 * epochs + 32) * size_of::<f32>();
        // A memory learns from at least one whole sequence, and has several numbers to each unit.
        let rows = if memory == 0 { minibatch } else { minibatch + rollout }.min(envs * rollout);
        let activations = rows * (actor.iter().chain(critic).sum::<usize>() + 8 * memory) * 16;
        if battles.saturating_add(steps + activations) > MEMORY {
            return Err(TrainError::Plan(format!(
                "`envs` = {envs}, `rollout` = {rollout} and `minibatch` = {minibatch} could take over {} GiB; \
                 lower one",
                MEMORY >> 30
            )));
        }
        Ok(())
    }
}

fn variants<G: Registry>(
    train: &TrainConfig,
    game: &G::Config,
    policies: &Policies,
) -> Result<Vec<G::Config>, TrainError> {
    let seen = |config| (G::fields(config), G::action_space(config), G::schedule(config).frame_skip);
    let configs = train.variants.iter().map(|variant| game.with(&variant.clone().with_policies(policies)));
    let configs = configs.collect::<Result<Vec<_>, _>>()?;
    if configs.iter().any(|config| seen(config) != seen(game)) {
        return Err(TrainError::Plan(
            "`variants` cannot change `observation`, `action` or `frame_skip`".into(),
        ));
    }
    Ok(if configs.is_empty() { vec![game.clone()] } else { configs })
}

fn bonus<G: Registry>(train: &TrainConfig, game: &G::Config) -> Result<Vec<(usize, f32)>, TrainError> {
    let fields = G::fields(game);
    let place = |(name, &weight): (&String, &f64)| {
        let index = fields.iter().position(|field| field.name.eq_ignore_ascii_case(name.trim()));
        index.map(|index| (index, weight as f32)).ok_or_else(|| {
            TrainError::Plan(format!(
                "`bonus` names `{name}`, which this observation lacks; `sidestep list` shows its fields, \
                 and --set 'bonus={{}}' drops the bonus"
            ))
        })
    };
    // The default config may be given any observation, and then pays on the fields that there are.
    let is_default = train.bonus == TrainConfig::default_bonus(train.game);
    // It is all penalties for what the robot has seen, which one with its own radar could avoid by never looking.
    if is_default && game.settings().get("action").is_some_and(|action| action == "direct") {
        return Ok(Vec::new());
    }
    train.bonus.iter().map(place).filter(|found| found.is_ok() || !is_default).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use sidestep_agents::versus::Versus;

    #[test]
    fn the_default_bonus_does_not_pay_a_robot_to_stay_blind() {
        let bonuses = |action: &str| {
            let settings = default_settings(GameName::Versus).and("action", action);
            Plan::<Versus>::new(&settings).unwrap().bonus.len()
        };
        assert_eq!([bonuses("drive"), bonuses("direct")], [3, 0]);
    }
}
