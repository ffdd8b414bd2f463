//! A temporary folder that a later run removes if this one is killed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use tempfile::TempDir;

const PREFIX: &str = "sidestep-engines-";
/// Tells such a folder from a user's own of a like name. It is made once the folder is locked.
const MARK: &str = ".sidestep-scratch";

pub struct Scratch {
    pub path: PathBuf,
    _folder: TempDir,
    /// It ends with the process, however that ends.
    _lock: File,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        sweep();
        let folder = TempDir::with_prefix(PREFIX)?;
        let lock = File::open(&folder)?;
        // Where there are no locks, no other run can take one either.
        let _ = lock.lock();
        File::create(folder.path().join(MARK))?;
        Ok(Self { path: std::path::absolute(&folder)?, _folder: folder, _lock: lock })
    }
}

impl Drop for Scratch {
    /// A killed run's JVM may still have been writing as this one began.
    fn drop(&mut self) {
        sweep();
    }
}

/// Removes the folders that no run holds.
fn sweep() {
    let is_free = |folder: &Path| File::open(folder).is_ok_and(|folder| folder.try_lock().is_ok());
    for entry in env::temp_dir().read_dir().into_iter().flatten().flatten() {
        let is_ours = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes());
        if is_ours && entry.path().join(MARK).is_file() && is_free(&entry.path()) {
            // One that will not go is another user's.
            remove(&entry.path());
        }
    }
}

/// The mark goes last, so that a folder which a dying JVM still writes to is tried again.
fn remove(folder: &Path) {
    let others =
        || folder.read_dir().into_iter().flatten().flatten().filter(|entry| entry.file_name() != MARK);
    for entry in others() {
        let _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
    }
    if others().next().is_none() {
        let _ = fs::remove_dir_all(folder);
    }
}
