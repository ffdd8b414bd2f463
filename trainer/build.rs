//! Tells the trainer where libtorch is, so that it needs no `LD_LIBRARY_PATH`.

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=SIDESTEP_CUDA");
    let libraries = env::var("DEP_TCH_LIBTORCH_LIB").expect("torch-sys sets it");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libraries}");
    if env::var("SIDESTEP_CUDA").is_ok_and(|value| !matches!(&*value, "" | "0")) {
        // No symbol of it is named, so the linker would drop it, and the GPU with it.
        println!("cargo::rustc-link-arg-bins=-Wl,--no-as-needed,-ltorch_cuda");
    }
}
