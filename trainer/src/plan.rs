//! What to train and how: one flat set of keys, of which some are the trainer's and the rest the game's.

use serde_json::Value;
use sidestep_agents::gun::GunGame;
use sidestep_agents::policy::Shelf;
use sidestep_agents::seat::{Files, Role, SpecParser, spell_out};
use sidestep_agents::{GameName, Registry, Teacher};
use sidestep_core::config::{Config, ConfigError, Settings};
use sidestep_core::weights::Policies;

use crate::{FORMAT, TrainConfig, TrainError, default_settings, inherited_settings, test_guns};

/// The most memory that a rollout, or the environments, may take.
const MEMORY: usize = 8 << 30;
/// The budget of a run that is given none.
const MINUTES: f64 = 10.0;
/// The keys of the duel that its rival's game starts from.
const SHARED_WITH_RIVAL: [&str; 9] = [
    "rules",
    "shooter_movement",
    "power",
    "dodger_gun",
    "wall_damage",
    "field",
    "gun_cooling_rate",
    "rounds",
    "max_turns",
];

/// All the settings of a run, checked.
#[derive(Clone, Debug)]
pub struct TrainPlan<G: Registry> {
    pub(crate) train: TrainConfig,
    pub(crate) game: G::Config,
    /// The config of each share of the environments.
    pub(crate) variants: Vec<G::Config>,
    /// Those of them that train on generated guns, with test guns in their place. In self-play, all of them
    /// as they are without the pool.
    pub(crate) test_variants: Vec<G::Config>,
    /// The place in the observation and the weight of each bonus.
    pub(crate) bonus: Vec<(usize, f32)>,
    /// That of the gun that learns beside a dodger.
    pub(crate) rival: Option<Box<TrainPlan<GunGame>>>,
}

impl<G: Registry> TrainPlan<G> {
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
        check_keys(&train, &game.settings())?;

        let variants = variants::<G>(&train, &game, settings.policies())?;
        let test_variants = if train.self_play > 0.0 {
            variants.clone()
        } else {
            variants.iter().filter_map(test_guns::test_variant).collect::<Result<_, _>>()?
        };
        let rival = train
            .rival
            .as_ref()
            .map(|own| rival(own.clone().with_policies(settings.policies()), &train, &game.settings()));
        let rival = rival.transpose().map_err(|error| TrainError::Rival(error.into()))?.map(Box::new);
        // With every key written out, a resume needs no file and no default of this release.
        train.rival = rival.as_ref().map(|rival| rival.settings());
        let plan = Self { variants, test_variants, bonus: bonus::<G>(&train, &game)?, rival, train, game };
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
        let agent = SpecParser::from_here().agent(&self.train.teacher);
        let teacher = agent.and_then(|agent| Teacher::new(agent.kind)?.suiting(&self.game));
        teacher.map_err(|problem| TrainError::Teacher(problem.to_string()))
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
        let configs = [&self.game].into_iter().chain(&self.variants).chain(&self.test_variants);
        let settings = settings.with_policies(&Shelf::of::<G>(configs, []));
        self.rival
            .iter()
            .fold(settings, |settings, rival| settings.with_policies(rival.settings().policies()))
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

/// Refuses keys of the trainer and of the `game` that make no sense together.
fn check_keys(train: &TrainConfig, game: &Settings) -> Result<(), TrainError> {
    let problem = if train.foresight > 0.0 && train.game != GameName::Duel {
        "`foresight` is for the duel, whose bullets cannot be seen"
    } else if train.self_play > 0.0 && train.game != GameName::Versus {
        "`self_play` is for `versus`, whose seats are alike"
    } else if train.rival.is_some() && train.game != GameName::Duel {
        "`rival` is for the duel, whose dodger it fires at"
    } else if game.get("seats").is_some_and(|seats| seats != 1) {
        "`seats` cannot be 2 here; allowed: 1, with `self_play`"
    } else if ["body", "gun"].iter().all(|half| game.get(half).is_some_and(Value::is_string)) {
        "with both `body` and `gun` scripted, there is nothing to learn"
    } else {
        return Ok(());
    };
    Err(TrainError::Plan(problem.into()))
}

/// The plan of a rival that has these keys of its `own`, beside a dodger with the keys `train` and `duel`.
fn rival(own: Settings, train: &TrainConfig, duel: &Settings) -> Result<TrainPlan<GunGame>, TrainError> {
    let mut settings = default_settings(GameName::Gun).and("seed", train.seed);
    for (key, value) in duel.iter().filter(|(key, _)| SHARED_WITH_RIVAL.contains(key)) {
        settings.set(key, value.clone());
    }
    let init = own.get("init").and_then(Value::as_str).filter(|init| !init.is_empty());
    if let Some(init) = init.filter(|_| own.get("actor").is_none()) {
        settings.extend(&inherited_settings::<GunGame>(init)?);
    }
    settings.extend(&own);
    TrainPlan::new(&settings)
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
            "`variants` cannot change `observation`, `gunsight`, `action` or `frame_skip`".into(),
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
    use sidestep_agents::versus::Versus;

    use super::*;

    #[test]
    fn the_default_bonus_does_not_pay_a_robot_to_stay_blind() {
        let bonuses = |action: &str| {
            let settings = default_settings(GameName::Versus).and("action", action);
            TrainPlan::<Versus>::new(&settings).unwrap().bonus.len()
        };
        assert_eq!([bonuses("drive"), bonuses("direct")], [3, 0]);
    }
}
