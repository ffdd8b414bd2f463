//! A session that holds a batch of environments.

mod counts;
mod extras;
mod render;
mod snapshot;
mod step;

use rayon::prelude::*;
use sidestep_agents::{GameName, Registry, for_game};
use sidestep_core::config::{Any, Config, Rule, Settings};
use sidestep_core::{Autoreset, Batch, Env, Reset};

use self::extras::{Extras, Followed};
use crate::board::InPlace;
use crate::limits::Lease;
use crate::protocol::{Array, Op, Refusal, Reply, Request};
use crate::session::{Opened, Opening, Service};
use crate::spaces::{CONFIG, describe, observations};

sidestep_core::config! {
    /// The keys of `make`.
    struct Make {
        /// The game.
        game: GameName = GameName::default(), in Any;
        /// How many environments.
        envs: usize = 1, in Rule("a whole number from 1", |&envs| envs > 0);
        /// The game's config.
        config: Settings = Settings::default(), in CONFIG;
        /// When finished episodes restart.
        autoreset: Autoreset = Autoreset::NextStep, in Any;
        /// The most threads to work on.
        threads: usize = 1024, in 1..=1024;
        /// A dodger whose action is reported for each state.
        teacher: Option<String> = None, in Rule("the name of a handcrafted dodger", |_| true);
        /// How many true bullets are reported.
        true_bullets: usize = 0, in 0..=1024;
        /// Whether the raw percept is reported.
        percept: bool = false, in Any;
    }
}

sidestep_core::config! {
    /// The keys of `configure`.
    struct Configure {
        /// The keys to change.
        config: Settings = Settings::default(), in CONFIG;
    }
}

sidestep_core::config! {
    /// The keys of `render`.
    struct Render {
        /// The environments to draw.
        rows: Vec<usize> = vec![0], in Rule("a list of up to 64 rows", |rows: &Vec<usize>| rows.len() <= 64);
    }
}

/// Reads a `make`.
pub(crate) fn opening(request: &Request) -> Result<Opening, Refusal> {
    let make: Make = request.keys(&[])?;
    Ok(Opening { threads: make.threads, rows: make.envs, open: Box::new(move |lease| open(&make, lease)) })
}

/// Environment i stands at the start of seed i.
fn open(make: &Make, lease: Lease) -> Result<Opened, Refusal> {
    for_game!(make.game, G => {
        let envs = Envs::<G>::new(make, lease)?;
        let reply = envs.description();
        Ok((Box::new(envs), reply))
    })
}

struct Envs<G: Registry> {
    batch: Followed<G>,
    extras: Extras<G>,
    lease: Lease,
}

impl<G: Registry> Service for Envs<G> {
    fn answer(&mut self, request: &Request) -> Result<Reply, Refusal> {
        match request.op {
            Op::Step => self.step(request),
            Op::Reset => self.reset(request),
            Op::Configure => self.configure(&request.keys::<Configure>(&[])?.config),
            Op::Render => self.render(&request.keys::<Render>(&[])?.rows),
            Op::Snapshot => {
                request.keys::<()>(&[])?;
                Ok(Reply::default().with([Array::blob("snapshot", self.snapshot()?)]))
            }
            Op::Restore => {
                request.keys::<()>(&["snapshot"])?;
                self.restore(&request.required("snapshot")?.bytes)?;
                Ok(self.present().and("config", self.batch.config()))
            }
            op => Err(Refusal::invalid(format!("a session that was opened by `make` has no `{op}`"))),
        }
    }

    fn in_place(&mut self) -> Option<&mut dyn InPlace> {
        Some(self)
    }
}

impl<G: Registry> Envs<G> {
    fn new(make: &Make, mut lease: Lease) -> Result<Self, Refusal> {
        let config = G::Config::from_settings(&make.config)?;
        let extras = Extras::new(make)?;
        lease.reserve(make.envs, extras.footprint(&config))?;
        let row = |seed| {
            let env = Env::new(&config, seed as u64);
            let follower = extras.follower(&env);
            (env, follower)
        };
        let rows = (0..make.envs).into_par_iter().map(row).collect();
        Ok(Self { batch: Batch::from_rows(config, rows, make.autoreset), extras, lease })
    }

    fn len(&self) -> usize {
        self.batch.envs().len()
    }

    fn description(&self) -> Reply {
        describe::<G>(self.batch.config())
            .and("envs", self.len())
            .and("percept_fields", G::PERCEPT_FIELDS)
            .and("turns_per_second", G::TURNS_PER_SECOND)
    }

    fn reset(&mut self, request: &Request) -> Result<Reply, Refusal> {
        request.keys::<()>(&["mask", "seeds", "seeded"])?;
        let count = self.len();
        let flags = |name| request.array(name).map_or(Ok(vec![true; count]), |flags| flags.read_flags(count));
        let (mask, seeded) = (flags("mask")?, flags("seeded")?);
        let seeds = request.array("seeds").map(|seeds| seeds.read(&[count])).transpose()?;
        self.batch.reset(|row| match &seeds {
            _ if !mask[row] => Reset::Keep,
            Some(seeds) if seeded[row] => Reset::Seed(seeds[row]),
            _ => Reset::Next,
        });
        Ok(self.present())
    }

    /// The observations and extras of the environments as they stand.
    fn present(&self) -> Reply {
        let observations = observations(self.len(), self.batch.width(), |out| self.batch.observe(out));
        Reply::default().with([observations]).with(self.extras.present(&self.batch))
    }

    fn configure(&mut self, settings: &Settings) -> Result<Reply, Refusal> {
        let config = self.batch.config_with(settings)?;
        self.lease.reserve(self.len(), self.extras.footprint(&config))?;
        self.batch.configure(settings)?;
        Ok(Reply::default().and("config", config))
    }

    fn render(&self, rows: &[usize]) -> Result<Reply, Refusal> {
        if let Some(row) = rows.iter().find(|&&row| row >= self.len()) {
            return Err(Refusal::invalid(format!("there is no row {row}; allowed: 0 to {}", self.len() - 1)));
        }
        let frames =
            Array::filled("frames", &[rows.len(), render::HEIGHT, render::WIDTH, 3], |out: &mut [u8]| {
                let frames = out.as_chunks_mut().0.par_chunks_mut(render::HEIGHT * render::WIDTH);
                frames
                    .zip(rows)
                    .for_each(|(frame, &row)| render::draw(&self.batch.envs()[row].game().scene(), frame));
            });
        Ok(Reply::default().with([frames]))
    }
}
