//! A run's folder. Its checkpoint is the one source: every other file can be made again from it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use sidestep_agents::policy::{Policy, Shelf};
use sidestep_agents::store;
use sidestep_core::config::Settings;
use sidestep_core::weights::Policies;

use crate::ppo::State;
use crate::{FORMAT, Report, TrainError, tensorboard};

const CHECKPOINT: &str = "checkpoint.msgpack";
const CONFIG: &str = "config.toml";
const POLICY: &str = "policy.safetensors";
const RIVAL: &str = "rival.safetensors";
const METRICS: &str = "metrics.csv";
const LOCK: &str = ".lock";

/// A run at the end of an update. It is stored with a CRC-32C after it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Checkpoint<B> {
    pub format: u64,
    pub settings: Settings,
    pub seconds: f64,
    pub reports: Vec<Report>,
    /// The files of the policies that the rest names by their digests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub policies: Vec<ByteBuf>,
    pub state: State,
    pub battles: B,
}

/// What must be known of a checkpoint before the rest can be read.
#[derive(Deserialize)]
struct Preface {
    format: u64,
    #[serde(default)]
    policies: Vec<ByteBuf>,
}

/// The folder of one run, which no other run can enter while this value lives.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    /// When the run would have begun, had it never stopped.
    start: f64,
    /// TensorBoard's file for this sitting.
    events: PathBuf,
    /// The policies of the checkpoint that it was opened with.
    shelf: Shelf,
    _lock: File,
}

impl Folder {
    /// Claims `path` for a new run.
    pub(crate) fn create(path: &Path) -> Result<Self, TrainError> {
        fs::create_dir_all(path).map_err(|error| cannot_write(path, &error))?;
        let folder = Self::lock(path)?;
        let files = [CHECKPOINT, CONFIG, POLICY, METRICS, tensorboard::FIRST_FILE];
        if files.iter().any(|name| path.join(name).exists()) {
            return Err(TrainError::Occupied(path.into()));
        }
        Ok(folder)
    }

    /// Claims the run in `path`, to resume it.
    pub fn open(path: &Path) -> Result<Self, TrainError> {
        if !path.join(CHECKPOINT).exists() {
            return Err(TrainError::NothingToResume(path.into()));
        }
        let mut folder = Self::lock(path)?;
        for file in folder.read()?.0.policies {
            folder.shelf.add(&file).map_err(|error| folder.unreadable(error))?;
        }
        Ok(folder)
    }

    /// The settings that its checkpoint was saved under.
    pub fn settings(&self) -> Result<Settings, TrainError> {
        Ok(self.checkpoint::<IgnoredAny>()?.settings.with_policies(&self.shelf))
    }

    /// Where the policy is saved.
    pub fn policy(&self) -> PathBuf {
        self.path.join(POLICY)
    }

    fn lock(path: &Path) -> Result<Self, TrainError> {
        let lock = File::create(path.join(LOCK)).map_err(|error| cannot_write(path, &error))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(TrainError::Busy(path.into())),
            // Some network file systems have no locks, which is no reason not to train.
            _ => {
                let events = tensorboard::next_file(path);
                Ok(Self { path: path.into(), start: 0.0, events, shelf: Shelf::default(), _lock: lock })
            }
        }
    }

    pub(crate) fn checkpoint<B: DeserializeOwned>(&self) -> Result<Checkpoint<B>, TrainError> {
        let (_, bytes) = self.read()?;
        self.shelf.lend(|| rmp_serde::from_slice(&bytes)).map_err(|error| self.unreadable(error))
    }

    /// The checkpoint's bytes, once they are known to be whole and of a format that can be read.
    fn read(&self) -> Result<(Preface, Vec<u8>), TrainError> {
        let bytes = fs::read(self.path.join(CHECKPOINT)).map_err(|error| self.unreadable(error))?;
        let whole =
            bytes.split_last_chunk().filter(|(body, check)| crc32c::crc32c(body).to_le_bytes() == **check);
        let (body, _) = whole.ok_or_else(|| self.unreadable("it is damaged"))?;
        let preface: Preface = rmp_serde::from_slice(body).map_err(|error| self.unreadable(error))?;
        if preface.format > FORMAT {
            return Err(self.unreadable(TrainError::Newer(preface.format)));
        }
        Ok((preface, body.into()))
    }

    pub(crate) fn unreadable(&self, problem: impl ToString) -> TrainError {
        TrainError::Checkpoint { path: self.path.join(CHECKPOINT), problem: problem.to_string() }
    }

    /// The checkpoint goes first, so a folder that holds anything can be resumed.
    pub(crate) fn save(&self, checkpoint: &Checkpoint<impl Serialize>, policy: &Policy) -> io::Result<()> {
        let mut bytes = rmp_serde::to_vec_named(checkpoint).map_err(io::Error::other)?;
        bytes.extend(crc32c::crc32c(&bytes).to_le_bytes());
        store::save(&self.path.join(CHECKPOINT), &bytes)?;
        store::save(&self.policy(), &policy.to_bytes())
    }

    pub(crate) fn save_rival(&self, policy: &Policy) -> io::Result<()> {
        store::save(&self.path.join(RIVAL), &policy.to_bytes())
    }

    /// Begins a sitting at the checkpoint's `steps` and `seconds`. A killed run may have reported past
    /// them, so the metrics are written anew, and TensorBoard is told to drop what came later.
    pub(crate) fn begin(
        &mut self,
        config: &str,
        policies: &Policies,
        steps: u64,
        seconds: f64,
        reports: &[Report],
    ) -> io::Result<()> {
        self.start = tensorboard::now() - seconds;
        store::save(&self.path.join(CONFIG), config.as_bytes())?;
        for (digest, file) in policies.named_in(config).files() {
            store::save(&self.path.join(format!("{digest}.safetensors")), file)?;
        }

        let csv: Vec<u8> =
            reports.iter().enumerate().flat_map(|(row, report)| report.to_csv(row == 0)).collect();
        store::save(&self.path.join(METRICS), &csv)?;

        let events = if self.events.ends_with(tensorboard::FIRST_FILE) {
            let records = reports.iter().flat_map(|report| tensorboard::record(report, self.start));
            tensorboard::opening(0).into_iter().chain(records).collect()
        } else {
            tensorboard::opening(steps + 1)
        };
        store::save(&self.events, &events)
    }

    /// Appends, as TensorBoard and `tail -f` follow a file that grows.
    pub(crate) fn report(&self, report: &Report, first: bool) -> io::Result<()> {
        let row = (self.path.join(METRICS), report.to_csv(first));
        let record = (self.events.clone(), tensorboard::record(report, self.start));
        for (path, bytes) in [row, record] {
            let file = File::options().create(true).append(true).open(&path);
            file.and_then(|mut file| file.write_all(&bytes)).map_err(|error| cannot_write(&path, &error))?;
        }
        Ok(())
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
