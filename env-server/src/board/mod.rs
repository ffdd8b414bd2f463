//! Steps through shared memory, for the client that started this server.
//!
//! A message wakes five threads on its way to a session and back, which takes longer than a step of
//! hundreds of environments. So the client writes its actions on a *board* and rings a bell, and the
//! session writes its reply there and rings back. Observations go straight to a *page* of the client's
//! choice, which it can hand out as an array and use again once nothing refers to that.

mod buffers;
mod memory;
mod spin;

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Release};

use serde_json::{Value, json};

use self::buffers::Places;
pub(crate) use self::buffers::{Buffers, Room};
pub(crate) use self::memory::Semaphore;
use self::memory::{Door, Memory};
use self::spin::Spinner;
use crate::protocol::{Refusal, Reply};

/// Every part of the board starts on a cache line of its own.
const LINE: usize = 64;
/// The semaphore that wakes the session.
const BELL: usize = 0;
/// The semaphore that wakes the client.
const ANSWERED: usize = LINE;
/// A word that asks for a step: one more than the number of the page for its observations.
const ASKED: usize = 2 * LINE;
/// A word that holds the length of the reply's header, or 0 if the step has no more to tell.
const HEADER_LENGTH: usize = ASKED + size_of::<u32>();
const BUFFERS: usize = 3 * LINE;
/// Room for a reply's header, and for the gaps between its arrays.
const HEADER_ROOM: usize = 16 << 10;
/// Pages beside page 0, which is part of the board.
pub(crate) const PAGES: usize = 3;

/// A service that can be stepped from a board.
pub(crate) trait InPlace {
    fn room(&self) -> Room;
    /// Plays the actions of `buffers`, and fills the others. The reply has all else.
    fn step_in_place(&mut self, buffers: Buffers<'_>) -> Result<Reply, Refusal>;
}

/// The memory that one session shares with its client.
pub(crate) struct Board {
    memory: Memory,
    pages: [Option<Memory>; PAGES],
    /// The way into the memory that was made last. The client has entered by its next step.
    door: Option<Door>,
    bell: Semaphore,
    answered: Semaphore,
    buffers: Places,
    page_size: usize,
    reply: Range<usize>,
    spinner: Spinner,
}

impl Board {
    /// A board with `room`, and the reply that tells the client its layout.
    pub fn new(room: &Room) -> Result<(Self, Reply), Refusal> {
        let mut offsets =
            json!({ "bell": BELL, "answered": ANSWERED, "asked": ASKED, "header_length": HEADER_LENGTH });
        let mut end = BUFFERS;
        let mut place = |(name, bytes): (&str, usize)| {
            let start = end.next_multiple_of(LINE);
            offsets[name] = start.into();
            end = start + bytes;
            start..end
        };
        let buffers = room.buffers().map(&mut place);
        let reply = place(("reply", HEADER_ROOM + room.other_arrays));
        let (memory, door) = Memory::new(reply.end).map_err(unshareable)?;
        let layout = way_in(&door)?.and("offsets", offsets).and("pages", PAGES);
        let board = Self {
            bell: memory.semaphore(BELL).map_err(unshareable)?,
            answered: memory.semaphore(ANSWERED).map_err(unshareable)?,
            memory,
            pages: Default::default(),
            door: Some(door),
            buffers,
            page_size: room.observations,
            reply,
            spinner: Spinner::new(),
        };
        Ok((board, layout))
    }

    /// Makes page `number` anew. Whatever the client has of the old one is never written again.
    pub fn new_page(&mut self, number: usize) -> Result<Reply, Refusal> {
        let (page, door) = Memory::new(self.page_size).map_err(unshareable)?;
        let reply = way_in(&door)?;
        self.pages[number - 1] = Some(page);
        self.door = Some(door);
        Ok(reply)
    }

    /// What ends a [`wait`](Self::wait).
    pub fn bell(&self) -> Semaphore {
        self.bell.clone()
    }

    /// Waits for the bell.
    pub fn wait(&mut self) {
        let poll = || {
            // An empty job keeps the pool's other threads awake too.
            rayon::join(|| (), || ());
            self.bell.try_wait()
        };
        self.spinner.wait(poll, || self.bell.wait());
    }

    /// If the client has asked for a step, has `step` play it and tells the client.
    pub fn serve(&mut self, step: impl FnOnce(Buffers<'_>) -> Result<Reply, Refusal>) {
        let Some(page) = self.memory.word(ASKED).swap(0, Acquire).checked_sub(1) else { return };
        self.door = None;
        let answer = self.buffers(page as usize).and_then(step);
        if answer.as_ref().is_ok_and(Reply::is_empty) {
            self.memory.word(HEADER_LENGTH).store(0, Release);
        } else if !self.write(answer) {
            self.write(Err(Refusal::internal("the reply is too long for the shared memory")));
        }
        self.answered.post();
    }

    /// The board's buffers, with the observations of `page`.
    fn buffers(&mut self, page: usize) -> Result<Buffers<'_>, Refusal> {
        let mut buffers = Buffers::new(self.memory.parts(self.buffers.clone()));
        if let Some(index) = page.checked_sub(1) {
            let missing = || Refusal::invalid(format!("there is no page {page}; ask for it with `share`"));
            let page = self.pages.get_mut(index).and_then(Option::as_mut).ok_or_else(missing)?;
            buffers.observations = page.numbers(0..self.page_size);
        }
        Ok(buffers)
    }

    /// Lays out the frames of `answer`, each from the start of a line. False if they do not fit.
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
            start = end.next_multiple_of(LINE);
        }
        true
    }
}

fn way_in(door: &Door) -> Result<Reply, Refusal> {
    Ok(Reply::default().and("path", door.path().map_err(unshareable)?))
}

fn unshareable(error: std::io::Error) -> Refusal {
    Refusal::limit(format!("no shared memory is to be had: {error}"))
}
