//! How much a server gives out, and its account of what is taken.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::Serialize;

use crate::protocol::Refusal;

const MIB: usize = 1 << 20;

/// What a server allows. A request that would pass one of these is refused at once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Limits {
    /// Sessions open at once. A client usually has one.
    pub clients: usize,
    /// Environments in one session.
    pub envs: usize,
    /// Bytes that all sessions together could come to need.
    pub memory: usize,
    /// Bytes in one message.
    pub message: usize,
    /// Threads that work for one session.
    pub threads: usize,
}

impl Default for Limits {
    /// Allows this machine's memory and cores, or its container's share of them.
    fn default() -> Self {
        let memory = sysinfo::System::new().map_or(0, |mut system| {
            system.refresh_memory();
            system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
        });
        Self {
            clients: 512,
            envs: 1 << 20,
            // Where the machine does not tell, as without /proc, there is no limit.
            memory: usize::try_from(memory).ok().and_then(NonZero::new).map_or(usize::MAX, NonZero::get),
            message: 1024 * MIB,
            threads: std::thread::available_parallelism().map_or(1, NonZero::get),
        }
    }
}

/// What the open sessions hold between them.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Usage {
    clients: AtomicUsize,
    memory: AtomicUsize,
}

/// One session's share of a server, given back when dropped.
#[derive(Debug)]
pub(crate) struct Lease {
    pub limits: Limits,
    usage: Arc<Usage>,
    memory: usize,
}

impl Lease {
    /// A place for one more client.
    pub fn new(limits: Limits, usage: &Arc<Usage>) -> Result<Self, Refusal> {
        take(&usage.clients, 1, limits.clients).map_err(|open| {
            Refusal::limit(format!(
                "the server has {open} clients; allowed: {} (--max-clients)",
                limits.clients
            ))
        })?;
        Ok(Self { limits, usage: usage.clone(), memory: 0 })
    }

    /// Makes sure of room for `envs` environments of `footprint` bytes.
    pub fn reserve(&mut self, envs: usize, footprint: usize) -> Result<(), Refusal> {
        let Limits { envs: most, memory, .. } = self.limits;
        if envs > most {
            return Err(Refusal::limit(format!(
                "{envs} environments are too many; allowed: {most} (--max-envs)"
            )));
        }
        let needed = envs.saturating_mul(footprint);
        let more = needed.saturating_sub(self.memory);
        take(&self.usage.memory, more, memory).map_err(|taken| {
            Refusal::limit(format!(
                "{envs} environments could need {} MiB of memory, and other clients hold {} MiB; allowed: {} MiB \
                 in all (--max-memory)",
                needed.div_ceil(MIB),
                (taken - self.memory).div_ceil(MIB),
                memory / MIB,
            ))
        })?;
        self.memory += more;
        Ok(())
    }

    /// The bytes that it holds.
    pub fn memory(&self) -> usize {
        self.memory
    }

    /// Gives back all but `memory` bytes.
    pub fn shrink_to(&mut self, memory: usize) {
        self.usage.memory.fetch_sub(self.memory - memory, Relaxed);
        self.memory = memory;
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.shrink_to(0);
        self.usage.clients.fetch_sub(1, Relaxed);
    }
}

/// Adds `amount` to `taken` unless that passes `limit`. The error is what is taken already.
fn take(taken: &AtomicUsize, amount: usize, limit: usize) -> Result<usize, usize> {
    taken.fetch_update(Relaxed, Relaxed, |taken| taken.checked_add(amount).filter(|&sum| sum <= limit))
}
