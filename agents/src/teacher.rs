//! A dodger that watches a learner's environment, and says what it would do there.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sidestep_core::duel::{ActionKind, Duel, DuelConfig, Observer, Pace, SHOOTER};
use sidestep_core::random::Purpose;
use sidestep_core::weights::Policies;
use sidestep_core::{Env, Game, Watcher};

use crate::policy::{Header, LEARNED, Policy, PolicyRunner, PolicyState, Shipped};
use crate::seat::AgentKind;
use crate::{AgentError, Registry};

/// Follows one environment, and has a label for each of its steps: the command that it would give.
///
/// It plans for the learner's action and frame skip. A policy is asked on each of the learner's steps,
/// whatever its own frame skip, and sees its own observation.
#[derive(Clone)]
pub struct Teacher<G: Registry> {
    /// As it starts a battle.
    novice: Arc<AgentKind<G>>,
    mind: Option<Mind<G>>,
    label: G::Command,
}

/// What a teacher has learned in this battle.
#[derive(Clone)]
enum Mind<G: Registry> {
    Handcrafted(G::Handcrafted),
    /// In the duel, a policy has an observer and a kind of action of its own. Elsewhere it has the game's.
    Policy(Box<PolicyRunner>, Option<(Observer, ActionKind)>),
}

/// A teacher as a snapshot holds it.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct SavedTeacher<G: Registry> {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    dodger: Option<G::Handcrafted>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    policy: Option<(PolicyState, Option<Observer>)>,
    #[serde(rename = "advice")]
    label: G::Command,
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
        Ok(Self { novice: novice.into(), mind: None, label: G::Command::default() })
    }

    /// Itself, unless its labels would mean nothing under the config of its `learner`. A gun's policy must share the
    /// learner's gunsight. Where `learned` does not, `learned-1` stands in for it.
    pub fn suiting(self, learner: &G::Config) -> Result<Self, AgentError> {
        let gunsight = Header::new::<G>(learner).gunsight;
        match &*self.novice {
            AgentKind::Handcrafted(dodger) => G::can_teach(dodger, learner).map(|()| self),
            AgentKind::Policy(policy) if policy.header().gunsight != gunsight => {
                let is_shipped = Policy::built_in::<G>(LEARNED).is_some_and(|shipped| shipped == **policy);
                let first = Policy::namesakes::<G>(LEARNED)
                    .map(|(_, other)| other)
                    .find(|other| is_shipped && other.header().gunsight == gunsight);
                let first = first
                    .ok_or(AgentError::Gunsight { teacher: policy.header().gunsight, learner: gunsight })?;
                Self::new(AgentKind::Policy(first.into()))
            }
            _ => Ok(self),
        }
    }

    /// The policy that sees the game for it, unless it is a script or a whole robot.
    pub fn policy(&self) -> Option<&Policy> {
        if let AgentKind::Policy(policy) = &*self.novice { Some(policy) } else { None }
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
    pub fn label(&self) -> G::Command {
        self.label
    }

    /// The policies that its [saved](Self::save) form names, which must be [lent](Policies::lend) to read that.
    pub fn policies(&self) -> Policies {
        let AgentKind::Handcrafted(dodger) = &*self.novice else { return Policies::default() };
        let own = G::policies_of(dodger);
        // A robot that an earlier release saved finishes its battle with what `learned` was then.
        let shipped = own.iter().filter_map(|weights| Shipped::with_digest(weights.digest()));
        shipped.flat_map(Shipped::namesakes).map(Shipped::weights).chain(own.iter()).collect()
    }

    /// All that it has learned.
    pub fn save(&self) -> SavedTeacher<G> {
        let mut saved = SavedTeacher { dodger: None, policy: None, label: self.label };
        match &self.mind {
            Some(Mind::Handcrafted(dodger)) => saved.dodger = Some(dodger.clone()),
            Some(Mind::Policy(runner, own)) => {
                saved.policy =
                    Some((runner.states[0].clone(), own.as_ref().map(|(observer, _)| observer.clone())));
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
            (Mind::Policy(runner, None), None, Some((state, None))) => runner.resume(vec![state])?,
            (Mind::Policy(runner, Some((observer, _))), None, Some((state, Some(saved))))
                if saved.kind() == observer.kind() =>
            {
                runner.resume(vec![state])?;
                *observer = saved;
            }
            _ => return None,
        }
        Some(Self { novice: self.novice.clone(), mind: Some(mind), label: saved.label })
    }

    fn fresh_mind(&self, env: &Env<G>) -> Option<Mind<G>> {
        match &*self.novice {
            AgentKind::Handcrafted(dodger) => Some(Mind::Handcrafted(dodger.clone())),
            AgentKind::Policy(policy) => {
                let own = env
                    .game()
                    .as_duel()
                    .map(|_| policy.config::<Duel>(&DuelConfig::default()))
                    .transpose()
                    .ok()?;
                let own = own.map(|config| (Observer::empty(config.observation), config.action));
                Some(Mind::Policy(PolicyRunner::new(policy.clone(), 1).into(), own))
            }
            AgentKind::Java(_) => None,
        }
    }
}

impl<G: Registry> Watcher<G> for Teacher<G> {
    fn see(&mut self, env: &Env<G>) {
        let (game, frame_skip) = (env.game(), env.schedule().frame_skip);
        let new_round = (env.turn() == 0).then(|| env.key());
        // An environment may begin in the middle of a battle.
        if new_round.is_some_and(|key| key.round == 0 || self.mind.is_none()) {
            self.mind = self.fresh_mind(env);
        }
        // An observer sees a round's last percept too, since it remembers the hit that ended the round.
        if let (Some(Mind::Policy(_, Some((observer, action)))), Some((duel, _))) =
            (&mut self.mind, game.as_duel())
        {
            if let Some(key) = new_round {
                observer.start_round(&duel.percept().setup, Pace { action: *action, frame_skip }, key);
            }
            observer.see(duel.percept());
        }
        if env.end().is_some() {
            return;
        }
        let begins_step = env.turn().is_multiple_of(frame_skip) && (env.turn() == 0 || game.awaits_action());
        let label = match &mut self.mind {
            Some(Mind::Handcrafted(dodger)) => G::label(dodger, game, new_round, frame_skip),
            Some(Mind::Policy(runner, own)) if begins_step => {
                if let Some(key) = new_round {
                    runner.start_round(0, key.stream(Purpose::Agent));
                }
                if let Some(((observer, action), (duel, command_of))) = own.as_ref().zip(game.as_duel()) {
                    runner.act([0], |_, out| {
                        observer.write(duel.percept(), duel.world().flights(SHOOTER), out)
                    });
                    command_of(action.drive(runner.action(0), duel.percept()))
                } else {
                    runner.act([0], |_, out| game.observe(out));
                    game.command(runner.action(0))
                }
            }
            _ => return,
        };
        if begins_step {
            self.label = label;
        }
    }
}
