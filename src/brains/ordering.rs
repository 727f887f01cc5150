//! Move-ordering steps that the brains share.

/// Swaps the largest of distinct entries to the front, and returns it. Most nodes need only their
/// first few moves, so this beats sorting. Neither pass branches, so both become vector code.
#[inline(always)]
pub(super) fn bring_best_forward(entries: &mut [i32]) -> i32 {
    let (first, mut best) = (entries[0], i32::MIN);
    for &entry in &*entries {
        best = best.max(entry);
    }
    // If the compiler sees through this it uses masked stores, which are slow on AMD processors.
    let difference = std::hint::black_box(best ^ first);
    for entry in &mut *entries {
        *entry ^= difference & -i32::from(*entry == best);
    }
    entries[0] = best;
    best
}

/// Moves a history score up or down, ever less as it nears `limit`.
#[inline(always)]
pub(super) fn nudge(score: &mut i16, by: i32, limit: i32) {
    *score += (by - i32::from(*score) * by.abs() / limit) as i16;
}
