//! Writing a file so that a crash never leaves half of it.

use std::io::{self, Write};
use std::path::Path;

/// Writes `bytes` to a temporary name beside `path`, then renames it. Missing folders are made.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let write = || {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder)?;
        // Opened here, so that it gets the user's usual permissions and not a temporary file's.
        let mut file = tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    };
    write().map_err(|error: io::Error| {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
    })
}
