//! Tells the trainer where libtorch is, so that it needs no `LD_LIBRARY_PATH`, and how to link it.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-env-changed=SIDESTEP_CUDA");
    let libraries = env::var("DEP_TCH_LIBTORCH_LIB").expect("torch-sys sets it");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libraries}");
    if env::var("SIDESTEP_CUDA").is_ok_and(|value| !matches!(&*value, "" | "0")) {
        // No symbol of it is named, so the linker would drop it, and the GPU with it.
        for targets in ["bins", "examples"] {
            println!("cargo::rustc-link-arg-{targets}=-Wl,--no-as-needed,-ltorch_cuda");
        }
    }
    if env::var("TARGET").is_ok_and(|target| target == "aarch64-unknown-linux-gnu") {
        use_lld();
    }
}

/// Links with the linker that Rust brings, and uses by itself on x86-64. GNU's keeps `libtorch.so`, and then
/// demands all of CUDA's libraries.
fn use_lld() {
    let [rustc, host] = ["RUSTC", "HOST"].map(|name| env::var(name).expect("cargo sets it"));
    let sysroot = Command::new(rustc).arg("--print=sysroot").output().expect("rustc runs").stdout;
    let folder = format!("{}/lib/rustlib/{host}/bin/gcc-ld", String::from_utf8_lossy(&sysroot).trim_end());
    if Path::new(&folder).is_dir() {
        println!("cargo::rustc-link-arg=-B{folder}");
        println!("cargo::rustc-link-arg=-fuse-ld=lld");
    }
}
