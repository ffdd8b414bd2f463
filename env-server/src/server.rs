//! The socket's thread: it takes requests to their sessions, and replies back to their clients.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use crate::connections::{Connection, Connections};
use crate::endpoint::{BindError, Endpoint};
use crate::limits::{Lease, Limits, Usage};
use crate::protocol::{MOST_FRAMES, Op, PROTOCOL, Refusal, Reply, Request, parts};
use crate::session::{Address, Opening, Outbox, Session};
use crate::{envs, huge_pages, league};

const REPLIES: &str = "inproc://replies";
/// Messages that may wait in each direction for one client. Further replies to one that never
/// reads are dropped.
const BACKLOG: i32 = 64;
/// A private server with this many sessions is serving single environments, each on a thread of its own.
const MANY_SESSIONS: usize = 8;

/// A server that is listening, and answers once it is [`run`](Self::run).
pub struct Server {
    socket: zmq::Socket,
    endpoint: String,
    connections: Connections,
    replies: zmq::Socket,
    outbox: Outbox,
    sessions: HashMap<String, (Session, Option<Connection>)>,
    limits: Limits,
    usage: Arc<Usage>,
    private: bool,
}

/// Stops a [`Server`] from another thread.
#[derive(Clone)]
pub struct Stopper(Outbox);

impl Stopper {
    /// Makes [`Server::run`] return.
    pub fn stop(&self) {
        self.0.post([zmq::Message::new()]);
    }
}

impl Server {
    /// Listens on `endpoint`.
    pub fn bind(endpoint: &Endpoint, limits: Limits) -> Result<Self, BindError> {
        Self::listen(endpoint, limits, false)
    }

    /// Listens on `endpoint` for one process of this machine and user, and for all its environments.
    ///
    /// Each session then has all of `limits` to itself, and may step through shared memory.
    pub fn bind_private(endpoint: &Endpoint, limits: Limits) -> Result<Self, BindError> {
        if !matches!(endpoint, Endpoint::Ipc(_)) {
            return Err(BindError::Refused(endpoint.clone(), "a private server needs ipc://PATH".into()));
        }
        Self::listen(endpoint, limits, true)
    }

    fn listen(endpoint: &Endpoint, limits: Limits, private: bool) -> Result<Self, BindError> {
        let mut server = Self::unbound(limits, private)
            .map_err(|error| BindError::Refused(endpoint.clone(), error.to_string()))?;
        server.endpoint = endpoint.bind(&server.socket)?;
        if !endpoint.is_local() {
            tracing::warn!(
                "{endpoint} is open to other machines, without encryption or passwords: trust the network"
            );
        }
        Ok(server)
    }

    fn unbound(limits: Limits, private: bool) -> zmq::Result<Self> {
        let context = zmq::Context::new();
        let socket = context.socket(zmq::ROUTER)?;
        socket.set_router_mandatory(true)?;
        socket.set_linger(0)?;
        // A private server's one connection carries the replies of any number of sessions.
        socket.set_sndhwm(if private { 0 } else { BACKLOG })?;
        socket.set_rcvhwm(BACKLOG)?;
        // Past this size ZeroMQ hangs up without a word, so leave room to explain a near miss.
        socket.set_maxmsgsize(i64::try_from(limits.message.saturating_mul(2)).unwrap_or(i64::MAX))?;
        // Finds the clients whose machine has gone, in two minutes.
        socket.set_tcp_keepalive(1)?;
        socket.set_tcp_keepalive_idle(60)?;
        socket.set_tcp_keepalive_intvl(10)?;
        socket.set_tcp_keepalive_cnt(6)?;

        let (replies, outbox) = (context.socket(zmq::PULL)?, context.socket(zmq::PUSH)?);
        replies.set_rcvhwm(0)?;
        replies.bind(REPLIES)?;
        outbox.set_sndhwm(0)?;
        outbox.set_linger(0)?;
        outbox.connect(REPLIES)?;
        Ok(Self {
            connections: Connections::follow(&context, &socket)?,
            socket,
            endpoint: String::new(),
            replies,
            outbox: Outbox::new(outbox),
            sessions: HashMap::new(),
            limits,
            usage: Arc::default(),
            private,
        })
    }

    /// Where clients connect, with the true port if 0 was asked for.
    pub fn endpoint(&self) -> &str {
        &self.endpoint
    }

    /// A way to stop this server.
    pub fn stopper(&self) -> Stopper {
        Stopper(self.outbox.clone())
    }

    /// Serves until stopped. It sleeps while nobody asks for anything.
    pub fn run(mut self) -> io::Result<()> {
        loop {
            let sockets = [&self.connections.events, &self.replies, &self.socket];
            let mut items = sockets.map(|socket| socket.as_poll_item(zmq::POLLIN));
            uninterrupted(|| zmq::poll(&mut items, -1))?;
            let [event, reply, request] = items.map(|item| item.is_readable());
            if event {
                self.free_abandoned();
            }
            if reply {
                let frames: Vec<_> = frames(&self.replies).collect::<Result<_, _>>()?;
                if frames.len() == 1 {
                    return Ok(());
                }
                self.send(frames);
            }
            if request {
                self.receive()?;
            }
        }
    }

    fn receive(&mut self) -> zmq::Result<()> {
        let mut kept = Vec::new();
        let mut count = 0;
        let mut size = 0;
        for frame in frames(&self.socket) {
            let frame = frame?;
            // The parts of an array count as one frame.
            count += usize::from(frame.len() != parts::PART || !frame.get_more());
            size += frame.len();
            if count <= MOST_FRAMES + 2 {
                kept.push(frame);
            }
        }
        let connection = kept.last_mut().and_then(Connection::of);
        // A REQ socket puts an empty frame after its name, and wants it back.
        let routing = if kept.len() > 2 && kept[1].is_empty() { 2 } else { 1 };
        let count = count - routing;
        let size = size - kept[0].len();
        let most = self.limits.message;
        let excess = if count > MOST_FRAMES {
            Some(format!("the request has {count} frames; allowed: {MOST_FRAMES}"))
        } else {
            (size > most).then(|| format!("the request has {size} bytes; allowed: {most} (--max-message)"))
        };
        if excess.is_some() {
            kept.truncate(routing + 1);
        }
        let mut envelope: Vec<_> = kept.iter().map(|frame| frame.to_vec()).collect();
        let (id, request) = Request::decode(envelope.split_off(routing));
        let in_parts = request.as_ref().is_ok_and(|request| request.in_parts);
        let address = Address { envelope, id, in_parts };
        let request = excess.map_or(request, |excess| Err(Refusal::limit(excess)));
        if let Err(refusal) = request.and_then(|request| self.route(address.clone(), request, connection)) {
            self.send(address.frames(Err(refusal)));
        }
        Ok(())
    }

    fn route(
        &mut self,
        address: Address,
        request: Request,
        connection: Option<Connection>,
    ) -> Result<(), Refusal> {
        match request.op {
            Op::Hello => {
                let reply =
                    Reply::default().and("protocol", PROTOCOL).and("version", env!("CARGO_PKG_VERSION"));
                self.send(address.frames(Ok(reply.and("limits", self.limits).and("usage", &*self.usage))));
            }
            Op::Make => self.open(address, envs::opening(&request)?, connection)?,
            Op::League => self.open(address, league::opening(&request)?, connection)?,
            Op::Share if !self.private => {
                return Err(Refusal::invalid("only a server that was started with --private has `share`"));
            }
            _ => {
                let session = request.session.as_ref().and_then(|token| self.sessions.get_mut(token));
                let (session, _) = session.ok_or_else(Refusal::no_session)?;
                session.ask(address, request)?;
            }
        }
        Ok(())
    }

    fn open(
        &mut self,
        address: Address,
        opening: Opening,
        connection: Option<Connection>,
    ) -> Result<(), Refusal> {
        // Descriptors are reused: an earlier client's leaving must not be taken for this one's.
        self.free_abandoned();
        if connection.is_none_or(|connection| self.connections.is_open(connection)) {
            if self.private && self.sessions.len() == MANY_SESSIONS {
                huge_pages::forgo();
            }
            let token = token()?;
            let usage = if self.private { Arc::default() } else { self.usage.clone() };
            let lease = Lease::new(self.limits, &usage)?;
            let session = Session::start(token.clone(), opening, lease, address, self.outbox.clone())?;
            self.sessions.insert(token, (session, connection));
        }
        Ok(())
    }

    fn free_abandoned(&mut self) {
        let closed = self.connections.update();
        self.sessions.retain(|_, (session, connection)| {
            let abandoned = connection.is_some_and(|connection| closed.contains(&connection));
            if abandoned && session.is_running() && !session.is_closing() {
                tracing::info!("a client left without closing its session, which is now freed");
            }
            session.is_running() && !abandoned
        });
    }

    /// Never waits: a client that has gone, or does not read, loses its reply.
    fn send(&self, frames: impl IntoIterator<Item = zmq::Message>) {
        if let Err(error) = self.socket.send_multipart(frames, zmq::DONTWAIT) {
            tracing::debug!("dropped a reply: {error}");
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(path) = self.endpoint.strip_prefix("ipc://") {
            // It may be gone already.
            let _ = std::fs::remove_file(path);
        }
    }
}

/// A name for a session that no other client can guess.
fn token() -> Result<String, Refusal> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(Refusal::internal)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// The frames of the message that waits at `socket`.
fn frames(socket: &zmq::Socket) -> impl Iterator<Item = zmq::Result<zmq::Message>> {
    let mut more = true;
    std::iter::from_fn(move || {
        let frame = more.then(|| uninterrupted(|| socket.recv_msg(0)))?;
        more = frame.as_ref().is_ok_and(zmq::Message::get_more);
        Some(frame)
    })
}

/// Calls again whenever a signal cuts `call` short.
fn uninterrupted<T>(mut call: impl FnMut() -> zmq::Result<T>) -> zmq::Result<T> {
    loop {
        match call() {
            Err(zmq::Error::EINTR) => {}
            result => return result,
        }
    }
}
