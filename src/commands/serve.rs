//! `sidestep serve`.

use std::io;
use std::num::NonZero;

use sidestep_eval::flags::Threads;
use sidestep_eval::{output, signals};
use sidestep_server::{Endpoint, Limits, Server};

#[derive(clap::Args)]
pub struct Args {
    /// Where to listen: tcp://ADDRESS:PORT (port 0 picks a free one) or ipc://PATH
    #[arg(long, value_name = "ENDPOINT", default_value = "tcp://127.0.0.1:5555")]
    bind: Endpoint,
    #[command(flatten)]
    threads: Threads,
    /// The most sessions open at once [default: 512]
    #[arg(long, value_name = "N")]
    max_clients: Option<NonZero<usize>>,
    /// The most environments in one session [default: 1048576]
    #[arg(long, value_name = "N")]
    max_envs: Option<NonZero<usize>>,
    /// The most memory that all sessions could come to need [default: the machine's]
    #[arg(long, value_name = "MIB")]
    max_memory: Option<NonZero<usize>>,
    /// The largest request, and so the largest snapshot [default: 1024]
    #[arg(long, value_name = "MIB")]
    max_message: Option<NonZero<usize>>,
    /// Stop when standard input closes, as it does when a parent that holds it dies
    #[arg(long)]
    until_stdin_closes: bool,
    /// Serve one process of this user on ipc://PATH, as the Python package does: each session has the
    /// limits to itself, and may step through shared memory
    #[arg(long)]
    private: bool,
    /// Changes nothing: the one line that this command prints is always JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        // It would report a closed stderr on stderr, and panic.
        tracing_subscriber::fmt()
            .with_writer(io::stderr)
            .with_target(false)
            .log_internal_errors(false)
            .init();
        let bind = if self.private { Server::bind_private } else { Server::bind };
        let server = bind(&self.bind, self.limits())?;
        let stopper = server.stopper();
        if self.until_stdin_closes {
            let stopper = stopper.clone();
            std::thread::spawn(move || {
                // An error ends the input as surely as its end does.
                let _ = io::copy(&mut io::stdin(), &mut io::sink());
                stopper.stop();
            });
        }
        signals::on_stop(move || stopper.stop())?;
        output::print(serde_json::json!({ "endpoint": server.endpoint() }))?;
        Ok(server.run()?)
    }

    fn limits(&self) -> Limits {
        let bytes = |mebibytes: NonZero<usize>| mebibytes.get().saturating_mul(1 << 20);
        let defaults = Limits::default();
        Limits {
            clients: self.max_clients.map_or(defaults.clients, NonZero::get),
            envs: self.max_envs.map_or(defaults.envs, NonZero::get),
            memory: self.max_memory.map_or(defaults.memory, bytes),
            message: self.max_message.map_or(defaults.message, bytes),
            threads: self.threads.threads.map_or(defaults.threads, usize::from),
        }
    }
}
