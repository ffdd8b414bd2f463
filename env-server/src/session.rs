//! One client's work, on threads of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use serde_json::Value;

use crate::limits::Lease;
use crate::protocol::{Op, Refusal, Reply, Request, parts};
use crate::shared_buffer::{PAGES, Semaphore, SharedBuffer, StepArrays, StepSizes};

/// Requests that may wait for one session.
const QUEUE: usize = 16;
/// A batch gives no thread fewer environments than this.
pub(crate) const ENVS_PER_THREAD: usize = 64;
const NO_SHARING: &str = "only a session that was opened by `make` has `share`";

/// What a session holds, and the requests that it answers.
pub(crate) trait Service: Send {
    fn answer(&mut self, request: &Request) -> Result<Reply, Refusal>;

    /// What a step takes of a [`SharedBuffer`].
    fn step_sizes(&self) -> Result<StepSizes, Refusal> {
        Err(Refusal::invalid(NO_SHARING))
    }

    /// Plays the actions of `arrays`, and fills the others. The reply has all else.
    fn step_in_place(&mut self, _arrays: StepArrays<'_>) -> Result<Reply, Refusal> {
        Err(Refusal::invalid(NO_SHARING))
    }
}

sidestep_core::config! {
    /// The keys of `share`.
    struct Share {
        /// The page to make, or 0 for the shared buffer itself.
        page: usize = 0, in 0..=PAGES;
    }
}

/// A service that has just been opened, and the reply that says so.
pub(crate) type Opened = (Box<dyn Service>, Reply);

/// A request for a session, as far as the socket's thread has read it.
pub(crate) struct Opening {
    /// The most threads that the client wants.
    pub threads: usize,
    /// The most environments that they could have to share.
    pub envs: usize,
    /// Makes the service, which may take long.
    pub open: Box<dyn FnOnce(Lease) -> Result<Opened, Refusal> + Send>,
}

/// Where a reply goes.
#[derive(Clone)]
pub(crate) struct Address {
    /// The frames that route it.
    pub envelope: Vec<Vec<u8>>,
    /// The id of the request.
    pub id: Value,
    /// Whether the client wants arrays in [`parts`].
    pub in_parts: bool,
}

impl Address {
    /// All the frames that carry `answer` here.
    pub fn frames(self, answer: Result<Reply, Refusal>) -> Vec<zmq::Message> {
        let mut reply = Reply::encode(self.id, answer);
        let mut frames: Vec<_> =
            self.envelope.into_iter().chain(reply.next()).map(zmq::Message::from).collect();
        for array in reply {
            if self.in_parts {
                frames.extend(parts::split(&array).map(zmq::Message::from));
            } else {
                frames.push(array.into());
            }
        }
        frames
    }
}

/// The way from any thread to the socket's.
#[derive(Clone)]
pub(crate) struct Outbox(Arc<Mutex<zmq::Socket>>);

impl Outbox {
    pub fn new(socket: zmq::Socket) -> Self {
        Self(Arc::new(Mutex::new(socket)))
    }

    pub fn post(&self, frames: impl IntoIterator<Item = zmq::Message>) {
        let socket = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // It has no high-water mark, so this fails only once the server has stopped.
        let _ = socket.send_multipart(frames, zmq::DONTWAIT);
    }
}

/// The socket thread's end of a session. Dropping it ends the session, with no more requests played.
pub(crate) struct Session {
    requests: SyncSender<(Address, Request)>,
    signals: Weak<Signals>,
    closing: bool,
}

/// What reaches a session past its queue.
#[derive(Default)]
struct Signals {
    abandoned: AtomicBool,
    /// A session that has a shared buffer sleeps on its semaphore, and not on the queue.
    semaphore: OnceLock<Semaphore>,
}

impl Session {
    /// Starts the session `token`, which itself answers the request that opens it.
    pub fn start(
        token: String,
        Opening { threads, envs, open }: Opening,
        lease: Lease,
        address: Address,
        outbox: Outbox,
    ) -> Result<Self, Refusal> {
        let threads = threads.min(lease.limits.threads).min(envs / ENVS_PER_THREAD).max(1);
        let pool = || {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            pool.map_err(|error| Refusal::limit(format!("no threads to be had: {error}")))
        };
        // Opening leaves more garbage than a single environment takes, and the allocator keeps a thread's
        // free blocks for as long as it lives. So that is done on threads that then end.
        let (opening, serving) = (pool()?, pool()?);
        let (requests, queue) = sync_channel(QUEUE);
        let signals = Arc::new(Signals::default());
        let session = Self { requests, signals: Arc::downgrade(&signals), closing: false };
        // A pool lasts until its job returns.
        opening.spawn(move || match guarded(|| open(lease)) {
            Ok((service, reply)) => {
                outbox.post(address.frames(Ok(reply.and("session", token).and("part", parts::PART))));
                let worker = Worker { service: Guarded(Ok(service)), buffer: None, signals };
                // The loop runs on one of the pool's own threads, so a step starts without a hand-over.
                serving.spawn(move || worker.serve(&queue, &outbox));
            }
            Err(refusal) => outbox.post(address.frames(Err(refusal))),
        });
        Ok(session)
    }

    /// Hands over a request, which the session will answer.
    pub fn ask(&mut self, address: Address, request: Request) -> Result<(), Refusal> {
        if self.closing {
            return Err(Refusal::no_session());
        }
        let op = request.op;
        self.requests.try_send((address, request)).map_err(|error| match error {
            TrySendError::Full(_) => {
                Refusal::limit(format!("too many requests are waiting; allowed: {QUEUE}"))
            }
            TrySendError::Disconnected(_) => Refusal::no_session(),
        })?;
        self.closing = op == Op::Close;
        self.signals.upgrade().inspect(|signals| signals.wake());
        Ok(())
    }

    pub fn is_running(&self) -> bool {
        self.signals.strong_count() > 0
    }

    /// Whether it has been asked to close.
    pub fn is_closing(&self) -> bool {
        self.closing
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some(signals) = self.signals.upgrade() {
            signals.abandoned.store(true, Relaxed);
            signals.wake();
        }
    }
}

impl Signals {
    fn wake(&self) {
        if let Some(semaphore) = self.semaphore.get() {
            semaphore.post();
        }
    }
}

/// A session's own end.
struct Worker {
    service: Guarded,
    buffer: Option<SharedBuffer>,
    signals: Arc<Signals>,
}

impl Worker {
    fn serve(mut self, queue: &Receiver<(Address, Request)>, outbox: &Outbox) {
        while let Some((address, request)) = self.next_request(queue) {
            let answer = match request.op {
                Op::Close => {
                    // Freed before the reply, so that the client can count on the room.
                    drop(self);
                    return outbox.post(address.frames(Ok(Reply::default())));
                }
                Op::Share => self.share(&request),
                _ => self.service.run(|service| service.answer(&request)),
            };
            outbox.post(address.frames(answer));
        }
    }

    /// Plays the shared buffer's steps until a request comes. There is none once the client has gone.
    fn next_request(&mut self, queue: &Receiver<(Address, Request)>) -> Option<(Address, Request)> {
        let is_wanted = || !self.signals.abandoned.load(Relaxed);
        let Some(buffer) = &mut self.buffer else { return queue.recv().ok().filter(|_| is_wanted()) };
        while is_wanted() {
            // The queue is read first, so that no request overtakes a step that was asked for before it.
            let request = queue.try_recv().ok();
            buffer.serve(|arrays| self.service.run(|service| service.step_in_place(arrays)));
            if request.is_some() {
                return request;
            }
            buffer.wait();
        }
        None
    }

    fn share(&mut self, request: &Request) -> Result<Reply, Refusal> {
        match (request.keys::<Share>(&[])?.page, &mut self.buffer) {
            (0, None) => {
                let sizes = self.service.run(|service| service.step_sizes())?;
                let (buffer, layout) = SharedBuffer::new(&sizes)?;
                self.signals.semaphore.get_or_init(|| buffer.semaphore());
                self.buffer = Some(buffer);
                Ok(layout)
            }
            (0, Some(_)) => Err(Refusal::invalid("this session has its shared buffer already")),
            (page, Some(buffer)) => buffer.new_page(page),
            (_, None) => Err(Refusal::invalid("a page needs a shared buffer; ask for page 0 first")),
        }
    }
}

/// A service, or the panic that it was lost to.
struct Guarded(Result<Box<dyn Service>, Refusal>);

impl Guarded {
    fn run<T>(&mut self, work: impl FnOnce(&mut dyn Service) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let service = self.0.as_mut().map_err(|fault| fault.clone())?;
        guarded(|| Ok(work(service.as_mut()))).inspect_err(|fault| self.0 = Err(fault.clone()))?
    }
}

/// Turns a panic into a refusal.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Refusal::internal(format!("this session failed, and is lost: {}", cause.unwrap_or("a panic"))))
    })
}
