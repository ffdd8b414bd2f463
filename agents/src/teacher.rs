//! A dodger that watches a pupil's environment, and says what it would do there.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sidestep_core::config::Settings;
use sidestep_core::duel::{Battlefield, Duel, DuelConfig, Observer, SHOOTER};
use sidestep_core::random::Purpose;
use sidestep_core::{Env, Game, Watcher};

use crate::dodgers::PolicyDodger;
use crate::league::AgentKind;
use crate::policy::{Policy, PolicyRunner, Row};
use crate::{AgentError, Dodger, Registry};

/// Follows one environment, and has advice for each of its steps.
///
/// It plans for the pupil's action and frame skip. A policy is asked on each of the pupil's steps,
/// whatever its own frame skip, and sees its own observation.
#[derive(Clone)]
pub struct Teacher<G: Registry> {
    /// As it starts a battle.
    novice: Arc<AgentKind<G>>,
    mind: Option<Mind<G>>,
    advice: G::Command,
}

/// What a teacher has learned in this battle.
#[derive(Clone)]
enum Mind<G: Registry> {
    Handcrafted(G::Handcrafted),
    /// In a game that has one observation, which the environment makes.
    Policy(PolicyRunner),
    DuelPolicy(Box<PolicyDodger>),
}

/// A teacher as a snapshot holds it.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct SavedTeacher<G: Registry> {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    dodger: Option<G::Handcrafted>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    policy: Option<(Row, Option<Observer>)>,
    advice: G::Command,
}

impl<G: Registry> Teacher<G> {
    /// A teacher that has seen nothing yet. Copies of it share the policy.
    pub fn new(kind: AgentKind<G>) -> Result<Self, AgentError> {
        let novice = match kind {
            AgentKind::Java(class) => return Err(AgentError::Java { class }),
            AgentKind::Policy(policy) => {
                G::embody(&policy).map_or(AgentKind::Policy(policy), AgentKind::Handcrafted)
            }
            handcrafted => handcrafted,
        };
        Ok(Self { novice: novice.into(), mind: None, advice: G::Command::default() })
    }

    /// Itself, unless its advice would mean nothing under the config keys of its `pupil`.
    pub fn suiting(self, pupil: &Settings) -> Result<Self, AgentError> {
        if let AgentKind::Handcrafted(dodger) = &*self.novice {
            G::can_teach(dodger, pupil)?;
        }
        Ok(self)
    }

    /// About the most bytes that it keeps.
    pub fn footprint(&self) -> usize {
        match &*self.novice {
            AgentKind::Handcrafted(dodger) => G::dodger_footprint(dodger),
            // Its observer is no larger than a game that has one.
            AgentKind::Policy(policy) => {
                policy.config::<G>(&G::Config::default()).map_or(0, |own| G::footprint(&own))
            }
            AgentKind::Java(_) => 0,
        }
    }

    /// What it would do in the step that is about to begin.
    pub fn advice(&self) -> G::Command {
        self.advice
    }

    /// All that it has learned.
    pub fn save(&self) -> SavedTeacher<G> {
        let mut saved = SavedTeacher { dodger: None, policy: None, advice: self.advice };
        match &self.mind {
            Some(Mind::Handcrafted(dodger)) => saved.dodger = Some(dodger.clone()),
            Some(Mind::Policy(runner)) => saved.policy = Some((runner.rows[0].clone(), None)),
            Some(Mind::DuelPolicy(dodger)) => {
                saved.policy = Some((dodger.runner.rows[0].clone(), Some(dodger.observer.clone())));
            }
            None => {}
        }
        saved
    }

    /// This teacher as it was `saved` beside `env`, unless that was a teacher of another kind.
    pub fn resume(&self, saved: SavedTeacher<G>, env: &Env<G>) -> Option<Self> {
        let mut mind = self.fresh_mind(env)?;
        match (&mut mind, saved.dodger, saved.policy) {
            (Mind::Handcrafted(dodger), Some(saved), None) => *dodger = saved,
            (Mind::Policy(runner), None, Some((row, None))) => runner.resume(vec![row])?,
            (Mind::DuelPolicy(dodger), None, Some((row, Some(observer))))
                if observer.kind() == dodger.observer.kind() =>
            {
                dodger.runner.resume(vec![row])?;
                dodger.observer = observer;
            }
            _ => return None,
        }
        Some(Self { novice: self.novice.clone(), mind: Some(mind), advice: saved.advice })
    }

    fn fresh_mind(&self, env: &Env<G>) -> Option<Mind<G>> {
        Some(match (&*self.novice, as_duel(env)) {
            (AgentKind::Handcrafted(dodger), _) => Mind::Handcrafted(dodger.clone()),
            (AgentKind::Policy(policy), None) => Mind::Policy(PolicyRunner::new(policy.clone(), 1)),
            (AgentKind::Policy(policy), Some(env)) => Mind::DuelPolicy(
                PolicyDodger::new(policy.clone(), config_for(policy, env)?, env.key()).into(),
            ),
            (AgentKind::Java(_), _) => return None,
        })
    }
}

impl<G: Registry> Watcher<G> for Teacher<G> {
    fn see(&mut self, env: &Env<G>) {
        if env.end().is_some() {
            // There is nothing to advise, but an observation remembers the hit that ended a round.
            if let (Some(Mind::DuelPolicy(dodger)), Some(env)) = (&mut self.mind, as_duel(env)) {
                dodger.observer.see(env.game().percept());
            }
            return;
        }
        let new_round = (env.turn() == 0).then(|| env.key());
        // An environment may begin in the middle of a battle.
        if new_round.is_some_and(|key| key.round == 0 || self.mind.is_none()) {
            self.mind = self.fresh_mind(env);
        }
        let frame_skip = env.schedule().frame_skip;
        let begins_step =
            env.turn().is_multiple_of(frame_skip) && (env.turn() == 0 || env.game().awaits_action());
        let advice = match &mut self.mind {
            Some(Mind::Handcrafted(dodger)) => G::advise(dodger, env.game(), new_round, frame_skip),
            Some(Mind::Policy(runner)) if begins_step => {
                if let Some(key) = new_round {
                    runner.start_round(0, key.stream(Purpose::Agent));
                }
                runner.act([0], |_, out| env.game().observe(out));
                env.game().command(runner.action(0))
            }
            Some(Mind::DuelPolicy(dodger)) => advise_in_duel::<G>(dodger, env),
            _ => return,
        };
        if begins_step {
            self.advice = advice;
        }
    }
}

fn advise_in_duel<G: Game>(dodger: &mut PolicyDodger, env: &Env<G>) -> G::Command {
    let env = as_duel(env).expect("only a duel's teacher has an observer");
    if env.turn() == 0 {
        dodger.config = rules_of(env, dodger.config.clone());
        dodger.battle = env.key();
        dodger.start_round(env.key().round, env.key().stream(Purpose::Agent));
    }
    let drive = dodger.decide_knowing(env.game().percept(), env.game().world().flights(SHOOTER));
    *(&drive as &dyn Any).downcast_ref().expect("a duel's command is a drive")
}

/// The duel is the one game in which a teacher's observation may differ from its pupil's.
fn as_duel<G: Game>(env: &Env<G>) -> Option<&Env<Duel>> {
    (env as &dyn Any).downcast_ref()
}

fn config_for(policy: &Policy, env: &Env<Duel>) -> Option<DuelConfig> {
    policy.config::<Duel>(&DuelConfig::default()).ok().map(|own| rules_of(env, own))
}

/// `own`, with the frame skip and the field of the round that `env` is in.
fn rules_of(env: &Env<Duel>, own: DuelConfig) -> DuelConfig {
    let setup = env.game().percept().setup;
    let field = [setup.field.x as u32, setup.field.y as u32].into();
    let battlefield = Battlefield { field, gun_cooling_rate: setup.gun_cooling_rate };
    DuelConfig { schedule: env.schedule(), battlefield, ..own }
}
