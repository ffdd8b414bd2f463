//! Where the networks run, and in what precision.

use tch::{Device, Kind, Tensor};

use crate::TrainError;

sidestep_core::names! {
    /// The values of `--device`.
    pub enum DeviceName {
        /// The CPU.
        Cpu = "cpu",
        /// The first CUDA GPU.
        Cuda = "cuda",
    }
}

sidestep_core::names! {
    /// The arithmetic of the matrix products. Weights and losses are always `f32`.
    pub enum Precision {
        /// `bf16` on a CPU that has instructions for it, and else `f32`.
        Auto = "auto",
        /// Single precision.
        F32 = "f32",
        /// Half the bits, and several times the speed where the hardware has it.
        Bf16 = "bf16",
    }
}

impl DeviceName {
    pub(crate) fn open(self) -> Result<Device, TrainError> {
        match self {
            Self::Cpu => Ok(Device::Cpu),
            Self::Cuda if tch::Cuda::is_available() => Ok(warmed(Device::Cuda(0))),
            Self::Cuda => Err(TrainError::NoGpu),
        }
    }
}

/// Has each thread use `device`, libtorch's own for gradients too. A thread whose first work there is a matrix
/// product prints a warning.
fn warmed(device: Device) -> Device {
    rayon::broadcast(|_| {
        let one = Tensor::ones([1], (Kind::Float, device)).set_requires_grad(true);
        (&one * &one).backward();
    });
    device
}

impl Precision {
    pub(crate) fn kind(self, device: Device) -> Kind {
        match self {
            Self::Bf16 => Kind::BFloat16,
            Self::Auto if device == Device::Cpu && cpu_has_bf16() => Kind::BFloat16,
            Self::Auto | Self::F32 => Kind::Float,
        }
    }
}

/// Leaves the sharing of work to the caller's rayon pool, and has freed tensors' memory kept for the next.
pub(crate) fn prepare_libtorch() {
    tch::set_num_threads(1);
    // Another thread takes that number up when it first asks for it, which a matrix product does not.
    rayon::broadcast(|_| tch::get_num_threads());
    keep_freed_memory();
}

/// Every update frees tens of megabytes and takes them again. By default glibc hands those back to the
/// kernel in between, and each page then costs a fault.
#[allow(unsafe_code, reason = "libtorch allocates with the C library, which only `mallopt` can tune")]
fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (threshold, bytes) in [(libc::M_MMAP_THRESHOLD, 32 << 20), (libc::M_TRIM_THRESHOLD, 256 << 20)] {
        // SAFETY: this call takes no pointer, and holds the allocator's lock.
        unsafe { libc::mallopt(threshold, bytes) };
    }
}

fn cpu_has_bf16() -> bool {
    cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx512bf16"),
        _ => false,
    }
}
