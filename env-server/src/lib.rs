//! Sidestep's ZeroMQ protocol and server.
