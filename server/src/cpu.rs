//! The SIMD level that this binary was built for, and the check that the CPU has it.

pub(crate) const SIMD_LEVEL: &str = if cfg!(target_feature = "avx512f") {
    "x86-64-v4"
} else if cfg!(target_feature = "avx2") {
    "x86-64-v3"
} else if cfg!(target_feature = "sse4.2") {
    "x86-64-v2"
} else {
    "x86-64"
};

/// Any compiled code may use the newer instructions, even Rust's start-up, so the check runs from
/// the loader's list of constructors. `is_x86_feature_detected!` is of no use here: it assumes
/// whatever the build assumes.
#[cfg(target_feature = "avx2")]
#[allow(unsafe_code, reason = "a constructor and two system calls")]
mod check {
    use std::arch::x86_64::{__cpuid, __cpuid_count};

    const MESSAGE: &str = "error: this CPU lacks instructions that this binary was built for (AVX2 or later); \
        build it on this machine with RUSTFLAGS=\"-C target-cpu=native\"\n";

    /// FMA, MOVBE, the operating system's support for wide registers, AVX and F16C.
    const LEAF_1: u32 = 1 << 12 | 1 << 22 | 1 << 27 | 1 << 28 | 1 << 29;
    /// BMI1, AVX2 and BMI2, and AVX-512F if the build uses it.
    const LEAF_7: u32 = 1 << 3 | 1 << 5 | 1 << 8 | (cfg!(target_feature = "avx512f") as u32) << 16;

    /// This list runs even before shared libraries' constructors, of which C++'s calls the allocator.
    #[used]
    #[unsafe(link_section = ".preinit_array")]
    static CONSTRUCTOR: extern "C" fn() = check;

    extern "C" fn check() {
        // `black_box` keeps the masking from becoming BMI1's `andn`.
        let has = |bits: u32, wanted: u32| std::hint::black_box(bits & wanted) == wanted;
        if __cpuid(0).eax >= 7
            && has(__cpuid(1).ecx, LEAF_1)
            && has(__cpuid_count(7, 0).ebx, LEAF_7)
        {
            return;
        }
        // SAFETY: the pointer and the length describe `MESSAGE`, and `_exit` runs none of our code.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(1);
        }
    }
}
