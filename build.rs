//! Tells the tests what this machine has, so that one that lacks something is reported as ignored.

use std::env;
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=CI");
    // In CI, a test that lacks the engine fails.
    set("robocode", Path::new("/usr/share/java/robocode.jar").is_file() || env::var_os("CI").is_some());
    let folders = ["robocode-traces", "tank-royale-traces", "movingai"];
    set("reference_data", folders.iter().all(|folder| Path::new("../shared").join(folder).is_dir()));
}

fn set(name: &str, is_present: bool) {
    println!("cargo::rustc-check-cfg=cfg({name})");
    if is_present {
        println!("cargo::rustc-cfg={name}");
    }
}
