//! Memory and semaphores that two processes share.
#![allow(unsafe_code, reason = "the compiler cannot see what another process does")]

use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use bytemuck::Pod;
use memmap2::MmapRaw;

/// Zeroed memory that has no name in any folder, so it ends with the last process that maps it.
pub(super) struct Memory(Arc<MmapRaw>);

/// Where other processes of this user can open the memory of `descriptor`, for as long as that is open.
pub(super) fn path_of(descriptor: &File) -> io::Result<PathBuf> {
    let process = Path::new("/proc").join(fs::read_link("/proc/self")?);
    Ok(process.join("fd").join(descriptor.as_raw_fd().to_string()))
}

impl Memory {
    /// New memory, and the file descriptor by which another process can map it.
    pub fn new(bytes: usize) -> io::Result<(Self, File)> {
        let file = system::unnamed_file()?;
        file.set_len(bytes as u64)?;
        Ok((Self(Arc::new(MmapRaw::map_raw(&file)?)), file))
    }

    /// The numbers in `bytes`, which the other process must leave alone meanwhile.
    pub fn numbers<T: Pod>(&mut self, bytes: Range<usize>) -> &mut [T] {
        let [numbers] = self.parts([bytes]);
        bytemuck::cast_slice_mut(numbers)
    }

    /// Several ranges at once, in rising order. None may hold a word or a semaphore.
    pub fn parts<const N: usize>(&mut self, ranges: [Range<usize>; N]) -> [&mut [u8]; N] {
        let ends = ranges.iter().flat_map(|range| [range.start, range.end]);
        assert!(ends.chain([self.0.len()]).is_sorted());
        // SAFETY: the ranges lie apart and inside the mapping, which is borrowed for as long as they are.
        ranges.map(|range| unsafe {
            std::slice::from_raw_parts_mut(self.0.as_mut_ptr().add(range.start), range.len())
        })
    }

    /// The word at `offset`, which either process may change at any time.
    pub fn word(&self, offset: usize) -> &AtomicU32 {
        // SAFETY: `place` has checked the bounds and the alignment.
        unsafe { AtomicU32::from_ptr(place(&self.0, offset)) }
    }

    /// Sets up a semaphore at `offset`.
    pub fn semaphore(&self, offset: usize) -> io::Result<Semaphore> {
        system::set_up_semaphore(&self.0, offset)?;
        Ok(Semaphore { map: self.0.clone(), offset })
    }
}

/// A POSIX semaphore. It calls the kernel only to sleep, or to wake a sleeper.
#[derive(Clone)]
pub(crate) struct Semaphore {
    map: Arc<MmapRaw>,
    offset: usize,
}

impl Semaphore {
    pub fn post(&self) {
        self.call(libc::sem_post);
    }

    /// Takes a post, if one is there.
    pub(super) fn try_wait(&self) -> bool {
        self.call(libc::sem_trywait)
    }

    /// Sleeps until it can take a post.
    pub(super) fn wait(&self) {
        // It fails only when a signal cuts it short.
        while !self.call(libc::sem_wait) {}
    }

    fn call(&self, function: unsafe extern "C" fn(*mut libc::sem_t) -> libc::c_int) -> bool {
        // SAFETY: the semaphore was set up at this place, in a mapping that `self` keeps.
        unsafe { function(place(&self.map, self.offset)) == 0 }
    }
}

fn place<T>(map: &MmapRaw, offset: usize) -> *mut T {
    assert!(offset.is_multiple_of(align_of::<T>()) && offset + size_of::<T>() <= map.len());
    map.as_mut_ptr().wrapping_add(offset).cast()
}

#[cfg(target_os = "linux")]
mod system {
    use super::{File, MmapRaw, io, place};

    pub fn unnamed_file() -> io::Result<File> {
        Ok(rustix::fs::memfd_create("sidestep", rustix::fs::MemfdFlags::CLOEXEC)?.into())
    }

    pub fn set_up_semaphore(map: &MmapRaw, offset: usize) -> io::Result<()> {
        // SAFETY: `place` has checked the bounds and the alignment.
        match unsafe { libc::sem_init(place(map, offset), 1, 0) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

/// Elsewhere `share` is refused, and steps go by message.
#[cfg(not(target_os = "linux"))]
mod system {
    use super::{File, MmapRaw, io};

    pub fn unnamed_file() -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn set_up_semaphore(_: &MmapRaw, _: usize) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
