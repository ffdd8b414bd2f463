//! Turns the kernel's transparent huge pages off for this process.
//!
//! The allocator asks for them, and spreads each thread's blocks over about 2 MiB. With huge pages all of
//! that is resident, though a session of one environment touches a twentieth of it.

/// From now on, memory that this process touches comes in ordinary pages.
#[allow(unsafe_code, reason = "the standard library has no `prctl`")]
pub(crate) fn forgo() {
    #[cfg(target_os = "linux")]
    {
        let [on, unused]: [libc::c_ulong; 2] = [1, 0];
        // SAFETY: this call takes no pointer. If the kernel refuses it, that only costs memory.
        unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, on, unused, unused, unused) };
    }
}
