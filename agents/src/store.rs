//! Writing a file so that a crash never leaves half of it.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Writes `bytes` to a temporary name beside `path`, then renames it. Missing folders are made.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    save_with(path, |writer| writer.write_all(bytes))
}

/// The same for what `fill` writes, which need never be in memory all at once.
pub fn save_with(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    let write = || {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder)?;
        // Opened here, so that it gets the user's usual permissions and not a temporary file's.
        let file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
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
