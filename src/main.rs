//! The `sidestep` command.

fn main() -> std::process::ExitCode {
    sidestep::run(std::env::args_os())
}
