//! The `sidestep` command.

#[global_allocator]
static ALLOCATOR: sidestep::Allocator = sidestep::Allocator;

fn main() -> std::process::ExitCode {
    sidestep::run(std::env::args_os())
}
