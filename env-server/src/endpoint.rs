//! Where a server listens, checked for what ZeroMQ would get silently wrong.

use std::fmt;
use std::net::SocketAddr;
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// The most bytes that the address of a Unix socket holds.
const LONGEST_PATH: usize = if cfg!(target_os = "linux") { 107 } else { 103 };

/// An address to listen on: `tcp://ADDRESS:PORT` or `ipc://PATH`.
#[derive(Clone, Debug, PartialEq)]
pub enum Endpoint {
    /// A TCP port. Port 0 picks a free one.
    Tcp(SocketAddr),
    /// A Unix socket.
    Ipc(PathBuf),
}

/// Why a server cannot listen.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum BindError {
    #[error(
        "`{0}` is not an endpoint; allowed: ipc://PATH, or tcp://ADDRESS:PORT with an IP address, localhost \
         or *, and a port from 0 to 65535"
    )]
    Malformed(String),
    #[error("the path of `{0}` is too long for a socket; allowed: {LONGEST_PATH} bytes")]
    TooLong(String),
    #[error("{0} is already in use; stop what listens there, or choose another (port 0 picks a free one)")]
    InUse(Endpoint),
    #[error("{0} would replace a file that is not a socket; choose another path")]
    Occupied(Endpoint),
    #[error("cannot listen on {0}: {1}")]
    Refused(Endpoint, String),
}

impl Endpoint {
    /// Whether only this machine can reach it.
    pub fn is_local(&self) -> bool {
        match self {
            Self::Tcp(address) => address.ip().is_loopback(),
            Self::Ipc(_) => true,
        }
    }

    /// Makes `socket` listen here, and returns the endpoint with its true port.
    pub(crate) fn bind(&self, socket: &zmq::Socket) -> Result<String, BindError> {
        if let Self::Ipc(path) = self {
            self.check_vacant(path)?;
        }
        let bind = || {
            socket.set_ipv6(matches!(self, Self::Tcp(SocketAddr::V6(_))))?;
            socket.bind(&self.to_string())?;
            socket.get_last_endpoint()?.map_err(|_| zmq::Error::EINVAL)
        };
        bind().map_err(|error| match error {
            zmq::Error::EADDRINUSE => BindError::InUse(self.clone()),
            other => BindError::Refused(self.clone(), other.to_string()),
        })
    }

    /// ZeroMQ replaces whatever is at `path`, which is right only for the socket of a dead server.
    fn check_vacant(&self, path: &Path) -> Result<(), BindError> {
        match path.symlink_metadata() {
            Ok(file) if !file.file_type().is_socket() => Err(BindError::Occupied(self.clone())),
            Ok(_) if UnixStream::connect(path).is_ok() => Err(BindError::InUse(self.clone())),
            _ => Ok(()),
        }
    }
}

impl FromStr for Endpoint {
    type Err = BindError;

    fn from_str(text: &str) -> Result<Self, BindError> {
        let malformed = || BindError::Malformed(text.into());
        let (scheme, rest) = text.trim().split_once("://").ok_or_else(malformed)?;
        match scheme.to_lowercase().as_str() {
            "ipc" if rest.len() > LONGEST_PATH => Err(BindError::TooLong(text.into())),
            "ipc" if !rest.is_empty() => Ok(Self::Ipc(rest.into())),
            "tcp" => {
                let (host, port) = rest.rsplit_once(':').ok_or_else(malformed)?;
                let host = match host.to_lowercase().as_str() {
                    "localhost" => "127.0.0.1",
                    "*" => "0.0.0.0",
                    _ => host,
                };
                let port = if port == "*" { "0" } else { port };
                format!("{host}:{port}").parse().map(Self::Tcp).map_err(|_| malformed())
            }
            _ => Err(malformed()),
        }
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tcp(address) => write!(formatter, "tcp://{address}"),
            Self::Ipc(path) => write!(formatter, "ipc://{}", path.display()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_and_ipc_are_local() {
        let is_local = |text: &str| text.parse::<Endpoint>().unwrap().is_local();
        assert!(
            ["tcp://localhost:1", "TCP://127.0.0.2:*", "tcp://[::1]:0", "ipc://a"].into_iter().all(is_local)
        );
        assert!(
            !["tcp://*:1", "tcp://0.0.0.0:1", "tcp://192.0.2.1:1", "tcp://[::]:1"].into_iter().any(is_local)
        );
    }
}
