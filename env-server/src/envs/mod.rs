//! A session that holds a batch of environments.

mod context;
mod counts;
mod extras;
mod guns;
mod render;
mod reseeding;
mod snapshot;
mod step;
mod teacher;
mod variants;
mod watchers;

use rayon::prelude::*;
use sidestep_agents::policy::Shelf;
use sidestep_agents::{GameName, Registry, for_game};
use sidestep_core::config::{Any, Config, Rule, Settings};
use sidestep_core::scene::Canvas;
use sidestep_core::{Autoreset, Batch, Env, EnvConfigs, Reset};

use self::extras::Extras;
use self::guns::GunEnvs;
use self::render::View;
use self::variants::Variants;
use self::watchers::{WatchedBatch, Watchers};
use crate::limits::Lease;
use crate::policies::{self, LISTING, Listing, POLICIES, Sent, resolved};
use crate::protocol::{Array, Op, Refusal, Reply, Request};
use crate::session::{Opened, Opening, Service};
use crate::shared_buffer::{StepArrays, StepSizes};
use crate::spaces::{CONFIG, describe, observations};

sidestep_core::config! {
    /// The keys of `make`.
    struct Make {
        /// The game.
        game: GameName = GameName::default(), in Any;
        /// How many environments.
        envs: usize = 1, in Rule("a whole number from 1", |&envs| envs > 0);
        /// The game's config. It is given the policies that were sent, for the variants and the teacher too.
        config: Settings = Settings::default(), in CONFIG;
        /// Keys that the environments take in turn, over `config`.
        variants: Vec<Settings> = Vec::new(), in Rule("a list of objects of config keys", |_| true);
        /// Each environment's place among those, if they are not to be taken in turn.
        variant_of: Option<Vec<u32>> = None, in Rule("a list of places among `variants`", |_| true);
        /// The labels of the client's own guns, each of which a config may name as `LABEL=own`.
        guns: Vec<String> = Vec::new(), in Rule("a list of up to 256 texts", |guns: &Vec<String>| guns.len() <= 256);
        /// The steps after which a round is truncated.
        max_episode_steps: Option<u64> = None, in Rule("a whole number from 1", |&steps| steps != Some(0));
        /// When finished episodes restart.
        autoreset: Autoreset = Autoreset::NextStep, in Any;
        /// The most threads to work on.
        threads: usize = 1024, in 1..=1024;
        /// A dodger whose action is reported for each state.
        teacher: Option<String> = None, in Rule("the name of a dodger", |_| true);
        /// How many true bullets are reported.
        true_bullets: usize = 0, in 0..=1024;
        /// Whether the raw percept is reported.
        percept: bool = false, in Any;
        /// Whether the shooter, the round and the episode's counts are reported.
        context: bool = false, in Any;
        /// Whether the aims that would have hit are reported.
        hindsight: bool = false, in Any;
        /// Whether both robots' points in the round so far are reported.
        points: bool = false, in Any;
        /// What pictures show.
        render_view: View = View::Truth, in Any;
        /// Their height and width.
        render_size: [usize; 2] = [Canvas::default().height, Canvas::default().width], in render::SIZES;
        /// The name and the length of each file in the array `policies`.
        policy_files: Listing = Vec::new(), in LISTING;
    }
}

sidestep_core::config! {
    /// The keys of `configure`.
    struct Configure {
        /// The keys to change.
        config: Settings = Settings::default(), in CONFIG;
        /// Whether the reply to a change of some environments tells of those alone.
        brief: bool = false, in Any;
        /// The name and the length of each file in the array `policies`.
        policy_files: Listing = Vec::new(), in LISTING;
    }
}

/// Reads a `make`.
pub(crate) fn opening(request: &Request) -> Result<Opening, Refusal> {
    let make: Make = request.keys(&[teacher::POLICY, POLICIES])?;
    let sent = Sent::new(request, &make.policy_files)?;
    let policy = request.array(teacher::POLICY).map(|file| file.bytes.clone());
    let (threads, envs) = (make.threads, make.envs);
    let open = move |lease| {
        let mut shelf = sent.shelve()?;
        shelf.add_outside_guns(&make.guns);
        let make = Make { config: resolved(&make.config, &shelf)?, ..make };
        open(&make, policy.as_deref(), lease)
    };
    Ok(Opening { threads, envs, open: Box::new(open) })
}

/// Environment i stands at the start of seed i.
fn open(make: &Make, policy: Option<&[u8]>, lease: Lease) -> Result<Opened, Refusal> {
    if !make.guns.is_empty() {
        return GunEnvs::open(make, policy, lease);
    }
    for_game!(make.game, G => {
        let envs = Envs::<G>::new(make, policy, lease)?;
        let reply = envs.description();
        Ok((Box::new(envs), reply))
    })
}

struct Envs<G: Registry> {
    batch: WatchedBatch<G>,
    /// As the client asked for them. The batch's own also keep to `max_episode_steps`.
    configs: EnvConfigs<G>,
    /// The bytes that all environments can take under `configs`.
    footprint: usize,
    max_episode_steps: Option<u64>,
    /// The labels of the client's own guns.
    guns: Vec<String>,
    extras: Extras<G>,
    tells_context: bool,
    canvas: Canvas,
    lease: Lease,
}

impl<G: Registry> Service for Envs<G> {
    fn answer(&mut self, request: &Request) -> Result<Reply, Refusal> {
        match request.op {
            Op::Step => self.step(request),
            Op::Reset => self.reset(request),
            Op::Configure => self.configure(request),
            Op::Render => self.render(&request.keys(&[])?),
            Op::Snapshot => {
                request.keys::<()>(&[])?;
                Ok(Reply::default().with([Array::blob("snapshot", self.snapshot()?)]))
            }
            Op::Restore => {
                request.keys::<()>(&["snapshot"])?;
                self.restore(&request.required("snapshot")?.bytes)?;
                let present = self.present();
                Ok(self.with_configs(present))
            }
            op => Err(Refusal::invalid(format!("a session that was opened by `make` has no `{op}`"))),
        }
    }

    fn step_sizes(&self) -> Result<StepSizes, Refusal> {
        Ok(self.sizes())
    }

    fn step_in_place(&mut self, arrays: StepArrays<'_>) -> Result<Reply, Refusal> {
        self.step_shared(arrays)
    }
}

impl<G: Registry> Envs<G> {
    fn new(make: &Make, policy: Option<&[u8]>, mut lease: Lease) -> Result<Self, Refusal> {
        let base = G::Config::from_settings(&make.config)?;
        let extras = Extras::new(make, &base, policy)?;
        // An absurd number of environments is refused before a list of them is made.
        lease.reserve(make.envs, 0)?;
        let configs = variants::of_make::<G>(base, make)?;
        let limited = variants::limited(&configs, make.max_episode_steps)?;
        let footprint = footprint(&configs, &extras);
        lease.reserve(make.envs, footprint.div_ceil(make.envs))?;
        let start = |index| {
            let env = Env::new(limited.of(index), index as u64);
            let watcher = extras.watcher(&env);
            Watchers::attach(env, watcher)
        };
        let envs = (0..make.envs).into_par_iter().map(start).collect();
        Ok(Self {
            batch: Batch::from_configs(limited, envs, make.autoreset),
            configs,
            footprint,
            max_episode_steps: make.max_episode_steps,
            guns: make.guns.clone(),
            extras,
            tells_context: make.context,
            canvas: Canvas { height: make.render_size[0], width: make.render_size[1] },
            lease,
        })
    }

    fn len(&self) -> usize {
        self.batch.count()
    }

    fn description(&self) -> Reply {
        self.with_configs(describe::<G>(self.configs.base()))
            .and("envs", self.len())
            .and("percept_fields", G::PERCEPT_FIELDS)
            .and("turns_per_second", G::TURNS_PER_SECOND)
            .and("render_size", [self.canvas.height, self.canvas.width])
    }

    fn with_configs(&self, reply: Reply) -> Reply {
        let reply = policies::tell(reply, &Shelf::of::<G>(self.configs.distinct(), []));
        Variants::of(&self.configs).tell(reply.and("config", self.configs.base()))
    }

    /// The flags of this name in `request`, which are all set unless it has them.
    fn flags(&self, request: &Request, name: &str) -> Result<Vec<bool>, Refusal> {
        request.array(name).map_or(Ok(vec![true; self.len()]), |flags| flags.read_flags(self.len()))
    }

    fn reset(&mut self, request: &Request) -> Result<Reply, Refusal> {
        request.keys::<()>(&["mask", "seeds", "seeded"])?;
        let mask = self.flags(request, "mask")?;
        let seeded = self.flags(request, "seeded")?;
        let seeds = request.array("seeds").map(|seeds| seeds.read(&[self.len()])).transpose()?;
        let how = |index: usize| match &seeds {
            _ if !mask[index] => Reset::Keep,
            Some(seeds) if seeded[index] => Reset::Seed(seeds[index]),
            _ => Reset::Next,
        };
        let reseeded = (0..self.len()).filter(|&index| matches!(how(index), Reset::Seed(_)));
        let forgetful = reseeding::cuts_learning_short(&mut self.batch, reseeded);
        self.batch.reset(how);
        Ok(self.present().and("forgetful", forgetful))
    }

    /// The environments as they stand.
    fn present(&mut self) -> Reply {
        let observations = observations(self.len(), self.batch.width(), |out| self.batch.observe(out));
        self.with_state(Reply::default().with([observations]))
    }

    /// `reply`, with all that the client wants to know of the present beside the observations.
    fn with_state(&mut self, reply: Reply) -> Reply {
        let reply = reply.with(self.extras.present(&mut self.batch));
        if !self.tells_context {
            return reply;
        }
        let envs = self.batch.watchers().iter().zip(self.batch.outcomes()).enumerate();
        let envs = envs
            .map(|(index, (watchers, outcome))| (self.batch.progress(index), &*watchers.context, outcome));
        reply.with(context::present(envs))
    }

    fn configure(&mut self, request: &Request) -> Result<Reply, Refusal> {
        let Configure { config, brief, policy_files } = request.keys(&["mask", POLICIES])?;
        let mut shelf = Sent::new(request, &policy_files)?.shelve()?;
        shelf.extend(Shelf::of::<G>(self.configs.distinct(), []).iter());
        shelf.add_outside_guns(&self.guns);
        let settings = resolved(&config, &shelf)?;
        let mask = self.flags(request, "mask")?;
        if mask.contains(&false) {
            let changes = self.configs.changes(&settings, |index| mask[index])?;
            self.change_some(&changes)?;
            if brief {
                let base = self.configs.base().settings();
                let told =
                    changes.iter().map(|(indices, config)| (indices, variants::difference(&base, config)));
                let shelf = Shelf::of::<G>(changes.iter().map(|(_, config)| config), []);
                return Ok(policies::tell(Reply::default().and("changes", told.collect::<Vec<_>>()), &shelf));
            }
        } else {
            let configs = self.configs.with(&settings)?;
            let limited = variants::limited(&configs, self.max_episode_steps)?;
            self.adopt(footprint(&configs, &self.extras), configs, limited)?;
        }
        Ok(self.with_configs(Reply::default()))
    }

    /// Gives each group of environments its new config, without looking into those of the others.
    fn change_some(&mut self, changes: &[(Vec<usize>, G::Config)]) -> Result<(), Refusal> {
        let (mut footprint, mut limited) = (self.footprint, Vec::new());
        for (indices, config) in changes {
            footprint += indices.len() * self.extras.footprint(config);
            footprint -= indices.len() * self.extras.footprint(self.configs.of(indices[0]));
            limited.push((indices.clone(), variants::limit::<G>(config, self.max_episode_steps)?));
        }
        self.adopt(
            footprint,
            self.configs.with_changes(changes)?,
            self.batch.configs().with_changes(&limited)?,
        )
    }

    fn adopt(
        &mut self,
        footprint: usize,
        configs: EnvConfigs<G>,
        limited: EnvConfigs<G>,
    ) -> Result<(), Refusal> {
        self.lease.reserve(self.len(), footprint.div_ceil(self.len()))?;
        self.batch.set_configs(limited)?;
        self.configs = configs;
        self.footprint = footprint;
        Ok(())
    }
}

/// The bytes that all environments can take.
fn footprint<G: Registry>(configs: &EnvConfigs<G>, extras: &Extras<G>) -> usize {
    let footprints: Vec<_> = configs.distinct().map(|config| extras.footprint(config)).collect();
    configs.places().iter().map(|&place| footprints[place as usize]).sum()
}
