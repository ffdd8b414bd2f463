//! `sidestep-train`, which `./x train` builds and runs.

fn main() {}
