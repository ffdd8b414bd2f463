//! Which clients are still connected.
//!
//! The kernel is asked, and not the client. So one that is stopped in a debugger keeps its sessions
//! for as long as it likes, and one that is killed loses them at once.

use std::collections::HashSet;

use zmq::SocketEvent;

const MONITOR: &str = "inproc://connections";

/// One client's connection, by its file descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Connection(u32);

impl Connection {
    /// The connection that `frame` came by.
    pub fn of(frame: &mut zmq::Message) -> Option<Self> {
        // What `ZMQ_SRCFD` reads, for which the crate has no method.
        frame.gets("__fd")?.parse().ok().map(Self)
    }
}

/// Follows the connections of one socket.
pub(crate) struct Connections {
    pub events: zmq::Socket,
    open: HashSet<Connection>,
}

impl Connections {
    /// Starts to follow `socket`, which must not be bound yet.
    pub fn follow(context: &zmq::Context, socket: &zmq::Socket) -> zmq::Result<Self> {
        let wanted = SocketEvent::ACCEPTED.to_raw() | SocketEvent::DISCONNECTED.to_raw();
        socket.monitor(MONITOR, wanted.into())?;
        let events = context.socket(zmq::PAIR)?;
        events.set_rcvhwm(0)?;
        events.connect(MONITOR)?;
        Ok(Self { events, open: HashSet::new() })
    }

    /// Catches up with events, and returns the connections that have closed.
    pub fn update(&mut self) -> Vec<Connection> {
        let mut closed = Vec::new();
        while let Ok(frames) = self.events.recv_multipart(zmq::DONTWAIT) {
            let (event, descriptor) = frames[0].split_at(size_of::<u16>());
            let connection = Connection(bytemuck::pod_read_unaligned(descriptor));
            if bytemuck::pod_read_unaligned::<u16>(event) == SocketEvent::ACCEPTED.to_raw() {
                self.open.insert(connection);
            } else {
                self.open.remove(&connection);
                closed.push(connection);
            }
        }
        closed
    }

    /// Whether `connection` was open at the last [`update`](Self::update).
    pub fn is_open(&self, connection: Connection) -> bool {
        self.open.contains(&connection)
    }
}
