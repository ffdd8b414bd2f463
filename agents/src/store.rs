//! Writing a file so that a crash never leaves half of it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

/// The folder beside a file to whose numbered folders its earlier versions are moved.
pub const EARLIER: &str = "earlier";

/// Begins the name of a file that is being written. Its writer holds a lock on it, which ends with the process.
const UNFINISHED: &str = ".sidestep-part-";

/// Writes `bytes` to a temporary name beside `path`, then renames it. Missing folders are made.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    save_with(path, |writer| writer.write_all(bytes))
}

/// The same for what `fill` writes, which need never be in memory all at once.
pub fn save_with(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    let write = || {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        sweep_once(folder);
        let file = tempfile::Builder::new().prefix(UNFINISHED).make_in(folder, create_locked)?;
        let mut writer = BufWriter::new(file.as_file());
        fill(&mut writer)?;
        writer.into_inner()?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    };
    write().map_err(|error: io::Error| {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
    })
}

/// What tells one build of the file at `path` from the next, without reading it.
pub fn stamp(path: &Path) -> io::Result<(u64, SystemTime)> {
    let metadata = path.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

/// Removes the half-written files that killed processes have left in `folder`. One that stays does no harm.
pub fn sweep(folder: &Path) {
    let files = folder.read_dir().into_iter().flatten().flatten();
    for file in files.filter(|file| file.file_name().to_string_lossy().starts_with(UNFINISHED)) {
        if let Ok(abandoned) = File::open(file.path())
            && abandoned.try_lock().is_ok()
        {
            let _ = fs::remove_file(file.path());
        }
    }
}

/// A folder may take thousands of files, which must not each list it.
fn sweep_once(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if SWEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.into()) {
        sweep(folder);
    }
}

/// Opened here, a file gets the user's usual permissions and not a temporary file's.
fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Where a file system has no locks, nothing is swept either.
    let _ = file.lock();
    // A sweep may have come before the lock. This error has another name tried.
    if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
}
