//! A network's recent answers. Each pass of a search asks again for most of the last one's,
//! whichever thread made it, and a line from another core's cache costs less than the network.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Zeroable, zeroed_slice_box};

use super::shared::{Shared, sharers};
use crate::search::vector;

/// Small enough for the second-level cache.
const BYTES_A_THREAD: usize = 256 << 10;

type Cache<S> = Shared<[S]>;

impl<S: Zeroable> Default for Cache<S> {
    fn default() -> Self {
        Shared(zeroed_slice_box(Self::slots(1)).into())
    }
}

impl<S: Zeroable> Cache<S> {
    fn slots(threads: usize) -> usize {
        (sharers(threads) * BYTES_A_THREAD / size_of::<S>()).next_power_of_two()
    }

    /// Readies a team's cache for its threads to join.
    pub fn fit(&mut self, threads: usize) {
        if self.0.len() != Self::slots(threads) {
            self.0 = zeroed_slice_box(Self::slots(threads)).into();
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        vector::prefetch(self.slot(key));
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &S {
        &self.0[key as usize & (self.0.len() - 1)]
    }
}

/// Each slot has a key's high bits, with the score in the low 32.
pub(crate) type ScoreCache = Cache<AtomicU64>;

impl ScoreCache {
    /// The score that is kept for `key`, or else that of `evaluate`.
    #[inline(always)]
    pub fn get(&self, key: u64, evaluate: impl FnOnce() -> i32) -> i32 {
        let slot = self.slot(key);
        let mut kept = slot.load(Relaxed);
        if (kept ^ key) >> 32 != 0 {
            kept = key >> 32 << 32 | u64::from(evaluate() as u32);
            slot.store(kept, Relaxed);
        }
        kept as i32
    }
}

/// What fits in a cache line beside a key.
type Words = [u64; 7];

/// `check` is the key XOR all `words`, so a line torn by two writers matches no key.
#[derive(Zeroable)]
#[repr(align(64))]
pub(crate) struct Line {
    check: AtomicU64,
    words: [AtomicU64; 7],
}

pub(crate) type LineCache = Cache<Line>;

impl LineCache {
    /// The words that are kept for `key`, or else those of `find`.
    #[inline(always)]
    pub fn get(&self, key: u64, find: impl FnOnce() -> Words) -> Words {
        let line = self.slot(key);
        let check = |words: Words| words.iter().fold(key, |check, word| check ^ word);
        let mut words = line.words.each_ref().map(|it| it.load(Relaxed));
        if line.check.load(Relaxed) != check(words) {
            words = find();
            line.check.store(check(words), Relaxed);
            for (slot, word) in line.words.iter().zip(words) {
                slot.store(word, Relaxed);
            }
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::mix;

    #[test]
    fn a_few_threads_share_their_scores_and_many_do_not() {
        let [mut team, mut first, mut second] = [(); 3].map(|()| ScoreCache::default());
        for (threads, recalled) in [(2, -300), (64, 5), (8, -300)] {
            let key = mix(threads as u64);
            team.fit(threads);
            first.join(&team, threads);
            second.join(&team, threads);
            assert_eq!(first.get(key, || -300), -300);
            assert_eq!(second.get(key, || 5), recalled);
        }
    }

    #[test]
    fn threads_that_contend_for_a_line_each_read_their_own_words() {
        let cache = &LineCache::default();
        std::thread::scope(|scope| {
            for thread in 1..=4 {
                scope.spawn(move || {
                    let key = mix(thread) << 32;
                    let words = std::array::from_fn(|it| mix(key + it as u64));
                    (0..200_000).for_each(|_| assert_eq!(cache.get(key, || words), words));
                });
            }
        });
    }
}
