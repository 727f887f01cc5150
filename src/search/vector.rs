//! Chooses between the AVX-512, AVX2, NEON and portable code, once, at run time.

use std::sync::LazyLock;

/// Set this environment variable to anything but `0` to use the portable code everywhere.
const PORTABLE_VARIABLE: &str = "TRISTONE_PORTABLE";

static IS_DECLINED: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os(PORTABLE_VARIABLE).is_some_and(|value| value != "0"));
static HAS_AVX2: LazyLock<bool> = LazyLock::new(|| !*IS_DECLINED && processor_has_avx2());

#[cfg(target_arch = "x86_64")]
fn processor_has_avx2() -> bool {
    use std::arch::is_x86_feature_detected as has;
    has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
}

#[cfg(not(target_arch = "x86_64"))]
fn processor_has_avx2() -> bool {
    false
}

/// Whether code compiled for `avx2,bmi1,bmi2,lzcnt,popcnt` may run.
pub(crate) fn has_avx2() -> bool {
    *HAS_AVX2
}

/// Whether code for NEON may run. It is part of every ordinary 64-bit Arm target.
pub(crate) fn has_neon() -> bool {
    cfg!(all(target_arch = "aarch64", target_feature = "neon")) && !*IS_DECLINED
}

pub(crate) fn path_name() -> &'static str {
    match (has_avx2(), has_neon()) {
        (true, _) => "avx2",
        (_, true) => "neon",
        _ => "portable",
    }
}

/// Whether [`with_avx512`] may run.
#[cfg(target_arch = "x86_64")]
pub(crate) fn has_avx512() -> bool {
    has_avx2() && std::arch::is_x86_feature_detected!("avx512bw")
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(crate) fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(crate) fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// As [`fastest`], for long runs of arithmetic that gain from AVX-512.
#[inline(always)]
pub(crate) fn widest<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_avx512() {
        // SAFETY: `has_avx512` has found each of its features.
        return unsafe { with_avx512(work) };
    }
    fastest(work)
}

/// Runs `work`, compiled for AVX2 where the processor has it. Only what is inlined into `work`
/// gains, so mark the closure and what it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn fastest<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        // SAFETY: `has_avx2` has found each of its features.
        return unsafe { with_avx2(work) };
    }
    #[inline(never)]
    fn portable<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    portable(work)
}

/// Starts to bring the first bytes of `item` into the processor's cache.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch reads nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
