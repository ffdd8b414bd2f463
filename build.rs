//! Tells what is built with the `train` feature where libtorch is, so that it needs no `LD_LIBRARY_PATH`.

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=SIDESTEP_CUDA");
    // torch-sys sets this, and is only there with the `train` feature.
    let Ok(libraries) = env::var("DEP_TCH_LIBTORCH_LIB") else { return };
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libraries}");
    if env::var("SIDESTEP_CUDA").is_ok_and(|value| !matches!(&*value, "" | "0")) {
        // No symbol of it is named, so the linker would drop it, and the GPU with it.
        println!("cargo::rustc-link-arg-bin=sidestep-train=-Wl,--no-as-needed,-ltorch_cuda");
    }
}
