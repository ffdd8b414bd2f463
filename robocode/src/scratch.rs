//! A temporary folder that a later run removes if this one is killed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use tempfile::TempDir;

const PREFIX: &str = "sidestep-engines-";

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
    // An empty one may be new, and about to be locked.
    let is_filled = |folder: &Path| folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    let is_free = |folder: &Path| File::open(folder).is_ok_and(|folder| folder.try_lock().is_ok());
    for entry in env::temp_dir().read_dir().into_iter().flatten().flatten() {
        let is_ours = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes());
        if is_ours && is_filled(&entry.path()) && is_free(&entry.path()) {
            // One that will not go is another user's.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
