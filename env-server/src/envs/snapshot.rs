//! All of a batch's state as bytes, and back.
//!
//! A snapshot is [`MAGIC`], the format, a CRC-32 of the rest, and a raw DEFLATE stream. The stream
//! is MessagePack with named fields: a [`Preface`], the file of each policy that it counts, then a [`StoredEnv`]
//! for each environment.

use std::io::{BufReader, BufWriter, Read, Write};

use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};
use sidestep_agents::policy::Shelf;
use sidestep_agents::{Registry, SavedTeacher};
use sidestep_core::config::{Config, Settings};
use sidestep_core::{Autoreset, Batch, Env, EnvConfigs, Watcher};

use super::variants::{self, Variants};
use super::watchers::Watchers;
use super::{Envs, footprint};
use crate::protocol::Refusal;
use crate::session::guarded;

const MAGIC: &[u8] = b"sidestep snapshot\n";
/// Format 1 had one config for all environments, and no counts of an episode's earlier rounds.
const FORMAT: u32 = 2;
/// Room for the text of the largest map.
const LONGEST_PREFACE: usize = 16 << 20;
/// Named fields make an environment this many times larger than it is in memory, at most.
const INFLATION: usize = 16;
/// What the header of a `restore` adds to its snapshot, at most.
const HEADER: usize = 1024;

#[derive(Serialize, Deserialize)]
struct Preface {
    game: String,
    envs: usize,
    autoreset: Autoreset,
    teacher: Option<String>,
    /// The labels of the client's own guns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    guns: Vec<String>,
    config: Settings,
    #[serde(default, rename = "rows")]
    variants: Variants,
    /// How many policies the configs and the battles under way name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    policies: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct StoredEnv<E, T, V> {
    env: E,
    teacher: Option<T>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    viewers: Vec<V>,
}

type WatchedEnvs<G> = Vec<(Env<G>, Watchers<G>)>;

impl<G: Registry> Envs<G> {
    pub(super) fn snapshot(&mut self) -> Result<Vec<u8>, Refusal> {
        let mut stream = BufWriter::new(DeflateEncoder::new(Vec::new(), Compression::fast()));
        let most = self.lease.limits.message.saturating_sub(HEADER);
        let shelf = Shelf::of(self.configs.distinct(), self.batch.envs());
        stream.write_all(&self.written_preface(&shelf)?).map_err(Refusal::internal)?;
        shelf.files().try_for_each(|(_, file)| write(&mut stream, &Bytes::new(file)))?;
        let (envs, watchers) = self.batch.watched();
        for (env, Watchers { extras, .. }) in envs.iter().zip(watchers) {
            let teacher = extras.as_ref().and_then(|extras| Some(extras.teacher.as_ref()?.save()));
            let viewers = extras.iter().flat_map(|extras| &extras.viewers).collect();
            write(&mut stream, &StoredEnv { env, teacher, viewers })?;
            if stream.get_ref().get_ref().len() > most {
                break;
            }
        }
        let body = stream.into_inner().map_err(Refusal::internal)?.finish().map_err(Refusal::internal)?;
        if body.len() > most {
            let message =
                format!("the snapshot would be too large to restore; allowed: {most} bytes (--max-message)");
            return Err(Refusal::limit(message));
        }
        Ok(seal(&body))
    }

    /// Replaces the batch, or leaves it as it was.
    pub(super) fn restore(&mut self, snapshot: &[u8]) -> Result<(), Refusal> {
        let mut stream = BufReader::new(DeflateDecoder::new(unseal(snapshot)?));
        let preface: Preface = read(&mut stream, LONGEST_PREFACE)?;
        let own_teacher = self.extras.teacher.as_ref().map(|teacher| teacher.identity.clone());
        self.switch_teacher(preface.teacher.as_deref());
        self.read_batch(&preface, stream).inspect_err(|_| self.switch_teacher(own_teacher.as_deref()))
    }

    fn switch_teacher(&mut self, identity: Option<&str>) {
        if let Some((teacher, identity)) = self.extras.teacher.as_mut().zip(identity) {
            teacher.switch_to(identity);
        }
    }

    /// Takes up what follows `preface`.
    fn read_batch(&mut self, preface: &Preface, mut stream: impl Read) -> Result<(), Refusal> {
        let (mut shelf, mut room) = (Shelf::default(), self.lease.limits.message);
        for _ in 0..preface.policies.unwrap_or_default() {
            let file: ByteBuf = read(&mut stream, room)?;
            room -= file.len();
            shelf.add(&file).map_err(damaged)?;
        }
        shelf.add_outside_guns(&self.guns);
        let configs = self.fitting_configs(preface, &shelf)?;
        // A snapshot fits only a session with the same teacher, and so does not hold that teacher's policies.
        if let Some(teacher) = &self.extras.teacher {
            shelf.extend(teacher.fresh.policies().iter());
        }
        let limited = variants::limited(&configs, self.max_episode_steps)?;
        let held = self.lease.memory();
        let footprint = footprint(&configs, &self.extras);
        self.lease.reserve(self.len(), footprint.div_ceil(self.len()))?;
        let envs =
            shelf.lend(|| self.read_envs(stream, &limited)).inspect_err(|_| self.lease.shrink_to(held))?;
        self.batch = Batch::from_configs(limited, envs, preface.autoreset);
        self.configs = configs;
        self.footprint = footprint;
        Ok(())
    }

    fn read_envs(&self, mut stream: impl Read, configs: &EnvConfigs<G>) -> Result<WatchedEnvs<G>, Refusal> {
        let footprints = configs.distinct().map(|config| self.extras.footprint(config));
        let footprint = footprints.max().unwrap_or_default();
        let mut envs = Vec::with_capacity(self.len());
        for _ in 0..self.len() {
            // An environment may still be in a round that began under a larger config.
            let stored: StoredEnv<Env<G>, SavedTeacher<G>, G::Viewer> =
                read(&mut stream, (INFLATION * footprint).max(LONGEST_PREFACE))?;
            let watcher = self.extras.resume(stored.teacher, stored.viewers, &stored.env).map_err(damaged)?;
            envs.push(Watchers::attach(stored.env, watcher));
        }
        let width = self.batch.width();
        guarded(|| {
            envs.par_iter()
                .enumerate()
                .try_for_each(|(index, env)| try_a_step(env.clone(), configs.of(index), width))
        })
        .map_err(|_| damaged("it holds a state that no game can reach"))?;
        Ok(envs)
    }

    fn preface(&self) -> Preface {
        Preface {
            game: G::NAME.into(),
            envs: self.len(),
            autoreset: self.batch.autoreset(),
            teacher: self.extras.teacher.as_ref().map(|teacher| teacher.identity.clone()),
            guns: self.guns.clone(),
            config: self.configs.base().settings(),
            variants: Variants::of(&self.configs),
            policies: None,
        }
    }

    fn written_preface(&self, shelf: &Shelf) -> Result<Vec<u8>, Refusal> {
        let mut bytes = Vec::new();
        let policies = Some(shelf.files().count()).filter(|&count| count > 0);
        write(&mut bytes, &Preface { policies, ..self.preface() })?;
        if bytes.len() > LONGEST_PREFACE {
            let message =
                format!("the configs would be too long to restore; allowed: {LONGEST_PREFACE} bytes");
            return Err(Refusal::limit(message));
        }
        Ok(bytes)
    }

    /// The configs of a snapshot, if the client could not tell its batch from this one by any shape.
    fn fitting_configs(&self, theirs: &Preface, shelf: &Shelf) -> Result<EnvConfigs<G>, Refusal> {
        let foreign = |what: &str| Refusal::invalid(format!("the snapshot is of other environments: {what}"));
        let traits = |Preface { game, envs, autoreset, teacher, guns, .. }: &Preface| {
            [
                format!("the game {game}"),
                format!("{envs} environments"),
                format!("autoreset {autoreset}"),
                format!("the teacher {}", teacher.as_deref().unwrap_or("none")),
                format!("the client's guns {guns:?}"),
            ]
        };
        for (theirs, ours) in traits(theirs).into_iter().zip(traits(&self.preface())) {
            if theirs != ours {
                return Err(foreign(&format!("it has {theirs}, and these have {ours}")));
            }
        }
        let config =
            G::Config::from_settings(&theirs.config.clone().with_policies(shelf)).map_err(damaged)?;
        let configs = theirs
            .variants
            .over::<G>(config, self.len(), shelf)
            .map_err(|refusal| damaged(refusal.message))?;
        if G::fields(configs.base()) != G::fields(self.batch.config()) {
            return Err(foreign("its `observation` differs"));
        }
        if G::action_space(configs.base()) != self.batch.action_space() {
            return Err(foreign("its `action` differs"));
        }
        Ok(configs)
    }
}

/// Plays one step with a copy, so that nonsense which decodes fails before it replaces anything.
fn try_a_step<G: Registry>(
    (mut env, mut watcher): (Env<G>, impl Watcher<G>),
    config: &G::Config,
    width: usize,
) -> Result<(), Refusal> {
    // Whatever a config allows makes a step end.
    let schedule = serde_json::to_value(env.schedule()).and_then(serde_json::from_value).map_err(damaged)?;
    config.with(&schedule)?;
    env.game().observe(&mut vec![0.0; width]);
    env.step(config, |_| G::Command::default(), &mut watcher);
    env.game().observe(&mut vec![0.0; width]);
    Ok(())
}

fn write(stream: &mut impl Write, value: &impl Serialize) -> Result<(), Refusal> {
    rmp_serde::encode::write_named(stream, value).map_err(Refusal::internal)
}

/// Reads one value of at most `longest` bytes, however far the stream would inflate.
fn read<T: DeserializeOwned>(stream: &mut impl Read, longest: usize) -> Result<T, Refusal> {
    let mut reader = rmp_serde::Deserializer::new(stream.take(longest as u64));
    reader.set_max_depth(64);
    T::deserialize(&mut reader).map_err(damaged)
}

/// The snapshot whose DEFLATE stream is `body`.
fn seal(body: &[u8]) -> Vec<u8> {
    [MAGIC, &FORMAT.to_le_bytes(), &checksum(body), body].concat()
}

/// The DEFLATE stream of `snapshot`, if that is whole.
fn unseal(snapshot: &[u8]) -> Result<&[u8], Refusal> {
    let rest =
        snapshot.strip_prefix(MAGIC).ok_or_else(|| Refusal::invalid("these bytes are not a snapshot"))?;
    let (&format, rest) = rest.split_first_chunk().ok_or_else(|| damaged("it is cut off"))?;
    let format = u32::from_le_bytes(format);
    if !(1..=FORMAT).contains(&format) {
        let message = format!(
            "the snapshot has format {format}; this release reads 1 to {FORMAT}, so it may need a newer"
        );
        return Err(Refusal::invalid(message));
    }
    match rest.split_first_chunk() {
        Some((&sum, body)) if sum == checksum(body) => Ok(body),
        _ => Err(damaged("its checksum is wrong")),
    }
}

pub(super) fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

fn damaged(cause: impl std::fmt::Display) -> Refusal {
    Refusal::invalid(format!("the snapshot is damaged: {cause}"))
}
