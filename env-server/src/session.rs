//! One client's work, on threads of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use serde_json::Value;

use crate::limits::Lease;
use crate::protocol::{Op, Refusal, Reply, Request};

/// Requests that may wait for one session.
const QUEUE: usize = 16;
/// A batch gives no thread fewer rows than this.
const ROWS_PER_THREAD: usize = 64;

/// What a session holds, and the requests that it answers.
pub(crate) trait Service {
    fn answer(&mut self, request: &Request) -> Result<Reply, Refusal>;
}

/// A service that has just been opened, and the reply that says so.
pub(crate) type Opened = (Box<dyn Service>, Reply);

/// A request for a session, as far as the socket's thread has read it.
pub(crate) struct Opening {
    /// The most threads that the client wants.
    pub threads: usize,
    /// The most rows that they could have to share.
    pub rows: usize,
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
}

impl Address {
    /// All the frames that carry `answer` here.
    pub fn frames(self, answer: Result<Reply, Refusal>) -> impl Iterator<Item = zmq::Message> {
        self.envelope.into_iter().chain(Reply::encode(self.id, answer)).map(zmq::Message::from)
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

/// The socket thread's end of a session. Dropping it ends the session.
pub(crate) struct Session {
    requests: SyncSender<(Address, Request)>,
    running: Weak<()>,
}

impl Session {
    /// Starts the session `token`, which itself answers the request that opens it.
    pub fn start(
        token: String,
        Opening { threads, rows, open }: Opening,
        lease: Lease,
        address: Address,
        outbox: Outbox,
    ) -> Result<Self, Refusal> {
        let threads = threads.min(lease.limits.threads).min(rows / ROWS_PER_THREAD).max(1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Refusal::limit(format!("no threads to be had: {error}")))?;
        let (requests, queue) = sync_channel(QUEUE);
        let alive = Arc::new(());
        let running = Arc::downgrade(&alive);
        // The loop runs on one of the pool's own threads, so a step starts without a hand-over. The
        // pool lasts until the loop returns.
        pool.spawn(move || {
            let _alive = alive;
            match guarded(|| open(lease)) {
                Ok((service, reply)) => {
                    outbox.post(address.frames(Ok(reply.and("session", token))));
                    serve(service, &queue, &outbox);
                }
                Err(refusal) => outbox.post(address.frames(Err(refusal))),
            }
        });
        Ok(Self { requests, running })
    }

    /// Hands over a request, which the session will answer.
    pub fn ask(&self, address: Address, request: Request) -> Result<(), Refusal> {
        self.requests.try_send((address, request)).map_err(|error| match error {
            TrySendError::Full(_) => {
                Refusal::limit(format!("too many requests are waiting; allowed: {QUEUE}"))
            }
            TrySendError::Disconnected(_) => Refusal::no_session(),
        })
    }

    pub fn is_running(&self) -> bool {
        self.running.strong_count() > 0
    }
}

fn serve(service: Box<dyn Service>, queue: &Receiver<(Address, Request)>, outbox: &Outbox) {
    let mut service = Ok(service);
    for (address, request) in queue {
        let answer = match &mut service {
            // Freed before the reply, so that the client can count on the room.
            _ if request.op == Op::Close => {
                service = Err(Refusal::no_session());
                Ok(Reply::default())
            }
            Ok(open) => guarded(|| Ok(open.answer(&request))).unwrap_or_else(|fault| {
                service = Err(fault.clone());
                Err(fault)
            }),
            Err(reason) => Err(reason.clone()),
        };
        outbox.post(address.frames(answer));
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
