//! What a client can ask to be told beside the observation: a teacher's action, the true bullets,
//! the raw percept, which aims would have hit, and the points.

use sidestep_agents::versus::Versus;
use sidestep_agents::{Registry, SavedTeacher, Teacher};
use sidestep_core::duel::Gunsight;
use sidestep_core::{
    Action, ActionSpace, Autoreset, Env, Game, Hindsight, Projectile, Summary, Viewer, Watcher,
};

use super::Make;
use super::render::View;
use super::teacher::SessionTeacher;
use super::watchers::{ExtrasWatcher, WatchedBatch, Watchers};
use crate::protocol::{Array, Refusal};

/// Position, velocity and damage.
const BULLET_WIDTH: usize = 5;
/// The most waves of one step that hindsight tells of. More end at once only on a vast field.
const WAVES: usize = 8;
const AIMS: usize = Gunsight::AIMS as usize;

/// The extras that a session was made with.
pub(super) struct Extras<G: Registry> {
    pub teacher: Option<SessionTeacher<G>>,
    pub view: View,
    bullets: usize,
    percept: bool,
    hindsight: bool,
    points: bool,
    /// Whether the last state of an episode is gone by the time that its extras are written.
    keep_endings: bool,
}

impl<G: Registry> Extras<G> {
    /// Those that `make` asks for. It may have come with the file of its teacher's `policy`.
    pub fn new(make: &Make, config: &G::Config, policy: Option<&[u8]>) -> Result<Self, Refusal> {
        if make.hindsight && G::aim_part(config).is_none() {
            return Err(Refusal::invalid(
                "`hindsight` needs one learner that aims; allowed: in `gun`, and in `versus` but for action=direct",
            ));
        }
        if make.points && G::NAME != Versus::NAME {
            return Err(Refusal::invalid("`points` are not counted in this game; allowed: in `versus`"));
        }
        let teacher = SessionTeacher::new(make.teacher.as_deref(), policy, make.config.policies(), config)?;
        let any = teacher.is_some() || make.true_bullets > 0 || make.percept || make.hindsight || make.points;
        Ok(Self {
            teacher,
            view: make.render_view,
            bullets: make.true_bullets,
            percept: make.percept,
            hindsight: make.hindsight,
            points: make.points,
            keep_endings: any && make.autoreset == Autoreset::SameStep,
        })
    }

    /// The bytes that one environment's extras take in a reply, at most.
    pub fn room(&self) -> usize {
        let hindsight = if self.hindsight { WAVES * (AIMS + size_of::<i64>()) } else { 0 };
        (Action::AXES + 2 * usize::from(self.points) + self.bullets * BULLET_WIDTH + G::PERCEPT_FIELDS.len())
            * size_of::<f64>()
            + hindsight
    }

    /// The bytes that one environment can take, with its extras and its share of a reply.
    pub fn footprint(&self, config: &G::Config) -> usize {
        // Viewers keep less than their game does.
        let copies = 1 + usize::from(self.keep_endings) + usize::from(self.view == View::Player);
        let games = G::footprint(config) * copies;
        let reply = G::fields(config).len() * size_of::<f32>() + self.room();
        games + 3 * reply + self.teacher.as_ref().map_or(0, |teacher| teacher.fresh.footprint())
    }

    /// A watcher for `env`, which is at the start of a battle.
    pub fn watcher(&self, env: &Env<G>) -> Option<Box<ExtrasWatcher<G>>> {
        let teacher = self.teacher.as_ref().map(|teacher| teacher.fresh.clone());
        let mut watcher = self.watcher_with(teacher, Vec::new(), env);
        watcher.see(env);
        watcher
    }

    /// A watcher that carries on with the teacher and the `viewers` that were `saved` beside `env`.
    pub fn resume(
        &self,
        saved: Option<SavedTeacher<G>>,
        viewers: Vec<G::Viewer>,
        env: &Env<G>,
    ) -> Result<Option<Box<ExtrasWatcher<G>>>, &'static str> {
        let resumed = |teacher: &SessionTeacher<G>| {
            saved.and_then(|saved| teacher.fresh.resume(saved, env)).ok_or("an environment lacks its teacher")
        };
        Ok(self.watcher_with(self.teacher.as_ref().map(resumed).transpose()?, viewers, env))
    }

    fn watcher_with(
        &self,
        teacher: Option<Teacher<G>>,
        viewers: Vec<G::Viewer>,
        env: &Env<G>,
    ) -> Option<Box<ExtrasWatcher<G>>> {
        let viewers =
            if self.view == View::Player { one_for_each_learner(viewers, env.game()) } else { Vec::new() };
        let (keep_ending, reads_game) = (self.keep_endings, self.read_games() || !viewers.is_empty());
        (reads_game || keep_ending)
            .then(|| Box::new(ExtrasWatcher { teacher, viewers, keep_ending, reads_game, ending: None }))
    }

    /// Whether any needs more of a game than its [`Summary`].
    fn read_games(&self) -> bool {
        self.teacher.is_some() || self.bullets > 0 || self.percept
    }

    /// The extras of every environment as it stands.
    pub fn present(&self, batch: &mut WatchedBatch<G>) -> Vec<Array> {
        let summary = |index: usize| {
            let (progress, outcome) = (batch.progress(index), batch.outcomes()[index]);
            // Within a battle, the step that ends a round starts the next one too, and still tells of the old one.
            let goes_on = outcome.round_ended && !outcome.terminated && !outcome.truncated;
            Summary {
                tally: if goes_on { *progress.last_round } else { progress.game.tally },
                ..progress.game
            }
        };
        let mut arrays = self.summarise("", (0..batch.count()).map(summary));
        if self.read_games() {
            let (space, (envs, watchers)) = (batch.action_space(), batch.watched());
            let label = |watchers: &Watchers<G>| watchers.extras.as_ref().map(|watcher| watcher.label());
            let states = envs
                .iter()
                .zip(watchers)
                .map(|(env, watchers)| (env.game(), label(watchers).unwrap_or_default()));
            arrays.extend(self.read("", space, states));
        }
        arrays
    }

    /// The extras of the last states of the episodes that have just ended at `indices`.
    pub fn finals(&self, batch: &WatchedBatch<G>, indices: &[usize]) -> Vec<Array> {
        let endings =
            indices.iter().filter_map(|&index| batch.watchers()[index].extras.as_ref()?.ending.as_ref());
        let endings: Vec<_> = endings.map(|(game, label)| (game, *label)).collect();
        let mut arrays = self.summarise("final_", endings.iter().map(|(game, _)| game.summary()));
        arrays.extend(self.read("final_", batch.action_space(), endings.into_iter()));
        arrays
    }

    /// The extras that a summary is enough for.
    fn summarise<'a>(
        &self,
        prefix: &str,
        games: impl ExactSizeIterator<Item = Summary<'a>> + Clone,
    ) -> Vec<Array> {
        let mut arrays = Vec::new();
        if self.points {
            arrays.push(Array::filled(&format!("{prefix}points"), &[games.len(), 2], |out: &mut [f64]| {
                for (out, Summary { tally, .. }) in out.as_chunks_mut().0.iter_mut().zip(games.clone()) {
                    *out = [tally.points, tally.enemy_points];
                }
            }));
        }
        if self.hindsight {
            arrays.extend(hindsight(prefix, &games.map(|game| game.hindsight).collect::<Vec<_>>()));
        }
        arrays
    }

    /// The others.
    fn read<'a>(
        &self,
        prefix: &str,
        space: ActionSpace,
        states: impl ExactSizeIterator<Item = (&'a G, G::Command)> + Clone,
    ) -> Vec<Array> {
        let (mut arrays, count) = (Vec::new(), states.len());
        let games = states.clone().map(|(game, _)| game);
        if self.teacher.is_some() {
            let actions = states.map(|(game, label)| game.action(label));
            arrays.push(actions_array(&format!("{prefix}teacher_action"), space, actions));
        }
        if self.bullets > 0 {
            let shape = [count, self.bullets, BULLET_WIDTH];
            arrays.push(Array::filled(&format!("{prefix}true_bullets"), &shape, |out: &mut [f64]| {
                for (slots, game) in out.as_chunks_mut().0.chunks_mut(self.bullets).zip(games.clone()) {
                    for (slot, Projectile { position, velocity, damage }) in
                        slots.iter_mut().zip(game.projectiles())
                    {
                        *slot = [position.x, position.y, velocity.x, velocity.y, damage];
                    }
                }
            }));
        }
        if self.percept {
            let width = G::PERCEPT_FIELDS.len();
            arrays.push(Array::filled(&format!("{prefix}percept"), &[count, width], |out: &mut [f64]| {
                out.chunks_mut(width).zip(games).for_each(|(out, game)| game.write_percept(out));
            }));
        }
        arrays
    }
}

/// The `saved` viewers, or else new ones, which know nothing of the round before this turn.
fn one_for_each_learner<G: Registry>(saved: Vec<G::Viewer>, game: &G) -> Vec<G::Viewer> {
    let new = |percept| {
        let mut viewer = G::Viewer::default();
        viewer.see(percept);
        viewer
    };
    let mut saved = saved.into_iter();
    game.learners().map(|percept| saved.next().unwrap_or_else(|| new(percept))).collect()
}

/// For each wave that ended in the last step, which aims would have hit, and how many steps earlier it was
/// aimed. A slot without one has an age of −1.
fn hindsight(prefix: &str, games: &[&[Hindsight]]) -> [Array; 2] {
    let count = games.len();
    let slots = || games.iter().flat_map(|waves| (0..WAVES).map(|slot| waves.get(slot)));
    let hits =
        slots().flat_map(|wave| (0..AIMS).map(move |aim| wave.is_some_and(|wave| wave.hits >> aim & 1 == 1)));
    let ages = Array::filled(&format!("{prefix}hindsight_age"), &[count, WAVES], |out: &mut [i64]| {
        out.iter_mut().zip(slots()).for_each(|(out, wave)| *out = wave.map_or(-1, |wave| wave.age.into()));
    });
    let hits = Array::filled(&format!("{prefix}hindsight"), &[count, WAVES, AIMS], |out: &mut [u8]| {
        out.iter_mut().zip(hits).for_each(|(out, hit)| *out = hit.into());
    });
    [hits.into_flags(), ages]
}

/// `actions` as `step` would take them.
fn actions_array(name: &str, space: ActionSpace, actions: impl ExactSizeIterator<Item = Action>) -> Array {
    match space {
        ActionSpace::Discrete(_) => Array::of(
            name,
            actions.map(|action| if let Action::Discrete(choice) = action { i64::from(choice) } else { 0 }),
        ),
        ActionSpace::Continuous => {
            Array::filled(name, &[actions.len(), Action::AXES], |out: &mut [f32]| {
                for (out, action) in out.as_chunks_mut().0.iter_mut().zip(actions) {
                    if let Action::Continuous(axes) = action {
                        *out = axes;
                    }
                }
            })
        }
    }
}
