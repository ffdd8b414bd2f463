//! Steps through shared memory, for the client that started this server.
//!
//! A message wakes five threads on its way to a session and back, which takes longer than a step of
//! hundreds of environments. So the client writes its actions into a shared buffer and posts a semaphore,
//! and the session writes its reply there and posts another. Observations go straight to a *page* of the
//! client's choice, which it can hand out as an array and use again once nothing refers to that.

mod arrays;
mod memory;
mod spin;

use std::fs::File;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Release};

use serde_json::{Value, json};

use self::arrays::Ranges;
pub(crate) use self::arrays::{StepArrays, StepSizes};
use self::memory::Memory;
pub(crate) use self::memory::Semaphore;
use self::spin::Spinner;
use crate::protocol::{Refusal, Reply};

/// Every part of the buffer starts on a cache line of its own.
const CACHE_LINE: usize = 64;
/// The semaphore that wakes the session, which the protocol calls `bell`.
const WAKE_SESSION: usize = 0;
/// The semaphore that wakes the client, which the protocol calls `answered`.
const WAKE_CLIENT: usize = CACHE_LINE;
/// A word that asks for a step: one more than the number of the page for its observations.
const ASKED: usize = 2 * CACHE_LINE;
/// A word that holds the length of the reply's header, or 0 if the step has no more to tell.
const HEADER_LENGTH: usize = ASKED + size_of::<u32>();
const ARRAYS: usize = 3 * CACHE_LINE;
/// Room for a reply's header, and for the gaps between its arrays.
const HEADER_ROOM: usize = 16 << 10;
/// Pages beside page 0, which is part of the buffer.
pub(crate) const PAGES: usize = 3;

/// The memory that one session shares with its client.
pub(crate) struct SharedBuffer {
    memory: Memory,
    pages: [Option<Memory>; PAGES],
    /// The file descriptor of the memory that was made last. The client has mapped that by its next step.
    descriptor: Option<File>,
    wake_session: Semaphore,
    wake_client: Semaphore,
    arrays: Ranges,
    page_size: usize,
    reply: Range<usize>,
    spinner: Spinner,
}

impl SharedBuffer {
    /// A buffer for steps of these `sizes`, and the reply that tells the client its layout.
    pub fn new(sizes: &StepSizes) -> Result<(Self, Reply), Refusal> {
        let mut offsets = json!({
            "bell": WAKE_SESSION,
            "answered": WAKE_CLIENT,
            "asked": ASKED,
            "header_length": HEADER_LENGTH,
        });
        let mut end = ARRAYS;
        let mut place = |(name, bytes): (&str, usize)| {
            let start = end.next_multiple_of(CACHE_LINE);
            offsets[name] = start.into();
            end = start + bytes;
            start..end
        };
        let arrays = sizes.arrays().map(&mut place);
        let reply = place(("reply", HEADER_ROOM + sizes.other_arrays));
        let (memory, descriptor) = Memory::new(reply.end).map_err(unshareable)?;
        let layout = path_reply(&descriptor)?.and("offsets", offsets).and("pages", PAGES);
        let buffer = Self {
            wake_session: memory.semaphore(WAKE_SESSION).map_err(unshareable)?,
            wake_client: memory.semaphore(WAKE_CLIENT).map_err(unshareable)?,
            memory,
            pages: Default::default(),
            descriptor: Some(descriptor),
            arrays,
            page_size: sizes.observations,
            reply,
            spinner: Spinner::new(),
        };
        Ok((buffer, layout))
    }

    /// Makes page `number` anew. Whatever the client has of the old one is never written again.
    pub fn new_page(&mut self, number: usize) -> Result<Reply, Refusal> {
        let (page, descriptor) = Memory::new(self.page_size).map_err(unshareable)?;
        let reply = path_reply(&descriptor)?;
        self.pages[number - 1] = Some(page);
        self.descriptor = Some(descriptor);
        Ok(reply)
    }

    /// The semaphore that ends a [`wait`](Self::wait).
    pub fn semaphore(&self) -> Semaphore {
        self.wake_session.clone()
    }

    /// Waits until the client or the socket's thread posts that semaphore.
    pub fn wait(&mut self) {
        let poll = || {
            // An empty job keeps the pool's other threads awake too.
            rayon::join(|| (), || ());
            self.wake_session.try_wait()
        };
        self.spinner.wait(poll, || self.wake_session.wait());
    }

    /// If the client has asked for a step, has `step` play it and tells the client.
    pub fn serve(&mut self, step: impl FnOnce(StepArrays<'_>) -> Result<Reply, Refusal>) {
        let Some(page) = self.memory.word(ASKED).swap(0, Acquire).checked_sub(1) else { return };
        self.descriptor = None;
        let answer = self.arrays(page as usize).and_then(step);
        if answer.as_ref().is_ok_and(Reply::is_empty) {
            self.memory.word(HEADER_LENGTH).store(0, Release);
        } else if !self.write(answer) {
            self.write(Err(Refusal::internal("the reply is too long for the shared memory")));
        }
        self.wake_client.post();
    }

    /// The arrays of a step, with the observations of `page`.
    fn arrays(&mut self, page: usize) -> Result<StepArrays<'_>, Refusal> {
        let mut arrays = StepArrays::new(self.memory.parts(self.arrays.clone()));
        if let Some(index) = page.checked_sub(1) {
            let missing = || Refusal::invalid(format!("there is no page {page}; ask for it with `share`"));
            let page = self.pages.get_mut(index).and_then(Option::as_mut).ok_or_else(missing)?;
            arrays.observations = page.numbers(0..self.page_size);
        }
        Ok(arrays)
    }

    /// Lays out the frames of `answer`, each from the start of a cache line. False if they do not fit.
    fn write(&mut self, answer: Result<Reply, Refusal>) -> bool {
        let mut start = self.reply.start;
        for frame in Reply::encode(Value::Null, answer) {
            let end = start + frame.len();
            if end > self.reply.end {
                return false;
            }
            if start == self.reply.start {
                self.memory.word(HEADER_LENGTH).store(frame.len() as u32, Release);
            }
            self.memory.numbers(start..end).copy_from_slice(&frame);
            start = end.next_multiple_of(CACHE_LINE);
        }
        true
    }
}

/// The reply that tells the client where to open `descriptor`.
fn path_reply(descriptor: &File) -> Result<Reply, Refusal> {
    Ok(Reply::default().and("path", memory::path_of(descriptor).map_err(unshareable)?))
}

fn unshareable(error: std::io::Error) -> Refusal {
    Refusal::limit(format!("no shared memory is to be had: {error}"))
}
