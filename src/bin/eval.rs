//! `cargo run --bin eval`, which is `sidestep eval`.

#[global_allocator]
static ALLOCATOR: sidestep::Allocator = sidestep::Allocator;

fn main() -> std::process::ExitCode {
    let command = ["sidestep", "eval"].map(Into::into);
    sidestep::run(command.into_iter().chain(std::env::args_os().skip(1)))
}
