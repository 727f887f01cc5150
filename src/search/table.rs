//! The hash table that all threads share without locks.

use std::{
    io,
    sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
};

use memmap2::MmapMut;

use super::vector;

/// What a brain keeps about a position, in 48 bits.
pub(crate) trait Entry: Copy {
    fn pack(self) -> u64;

    fn unpack(bits: u64) -> Self;

    /// How much it is worth keeping, in plies of search.
    fn worth(self) -> i32;

    /// What to keep when the table already has `old` for the same position.
    fn merged_with(self, old: Self) -> Self;
}

const HUGE_PAGE: usize = 2 << 20;
const ENTRY_BITS: u32 = 48;
/// Each search since an entry was written lowers its worth by this much.
const WORTH_LOST_A_SEARCH: i32 = 4;

/// `check` is the key XOR `data`, so a slot torn by two writers matches no key.
#[repr(C)]
struct Slot {
    check: AtomicU64,
    /// The entry, under the stamp of the search that wrote it.
    data: AtomicU64,
}

/// One cache line.
type Bucket = [Slot; 4];

pub(crate) struct Table {
    /// Pages cost nothing until they are touched, so even a huge table is ready at once.
    memory: MmapMut,
    /// How much of the memory the keys are spread over.
    used_bytes: usize,
    /// How much of the memory has been offered for huge pages.
    enlarged_bytes: AtomicUsize,
    /// Counts searches.
    stamp: u16,
    /// Slots stamped before this are empty, which makes clearing free.
    first_valid_stamp: u16,
}

impl Table {
    pub fn new(bytes: usize) -> io::Result<Table> {
        let memory = MmapMut::map_anon(bytes.max(size_of::<Bucket>()))?;
        // The first touch of a huge page can take milliseconds, and a search touches them all at once.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::NoHugePage);
        Ok(Table {
            used_bytes: memory.len(),
            memory,
            enlarged_bytes: AtomicUsize::new(0),
            stamp: 1,
            first_valid_stamp: 1,
        })
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        let count = self.used_bytes / size_of::<Bucket>();
        // SAFETY: the mapping is writable, page-aligned and at least `count` buckets long, any bits
        // are a valid atomic, and while `self` is shared it is reached only through these atomics.
        unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast(), count) }
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        let buckets = self.buckets();
        &buckets[((u128::from(key) * buckets.len() as u128) >> 64) as usize]
    }

    /// Moves the next piece of the table into a huge page, which makes probes faster. It may take
    /// a few milliseconds, and does nothing once the whole table has been moved.
    pub(super) fn enlarge_a_page(&self) {
        let skipped = self.memory.as_ptr().align_offset(HUGE_PAGE);
        let next = |done: usize| {
            (skipped + done + HUGE_PAGE <= self.used_bytes).then_some(done + HUGE_PAGE)
        };
        if let Ok(_done) = self.enlarged_bytes.fetch_update(Relaxed, Relaxed, next) {
            #[cfg(target_os = "linux")]
            // SAFETY: the range lies inside the mapping, and neither advice changes its contents.
            unsafe {
                const MADV_COLLAPSE: libc::c_int = 25;
                let page = self.memory.as_ptr().add(skipped + _done).cast_mut().cast();
                libc::madvise(page, HUGE_PAGE, libc::MADV_HUGEPAGE);
                libc::madvise(page, HUGE_PAGE, MADV_COLLAPSE);
            }
        }
    }

    /// Empties the table, and pays now what its first searches would pay for its memory.
    pub fn warm_up(&mut self) {
        self.memory.fill(0);
        (0..self.memory.len() / HUGE_PAGE).for_each(|_| self.enlarge_a_page());
    }

    /// Starts a search that can fill about `wanted_bytes`. A short one keeps to a part of the table,
    /// which has fewer pages to fault in and stays in the processor's caches. A change of that part
    /// loses the entries, so within a game it only grows, and in large steps.
    pub fn begin_search(&mut self, wanted_bytes: usize) {
        if self.stamp == u16::MAX {
            self.wipe();
        }
        let is_empty = self.stamp == self.first_valid_stamp;
        if is_empty || wanted_bytes / 2 > self.used_bytes {
            self.used_bytes = wanted_bytes.max(HUGE_PAGE).min(self.memory.len());
        }
        self.stamp += 1;
    }

    pub fn clear(&mut self) {
        // Between games is the better time to run out of stamps.
        if self.stamp > u16::MAX - 4096 {
            self.wipe();
        }
        self.stamp += 1;
        self.first_valid_stamp = self.stamp;
    }

    fn wipe(&mut self) {
        match Table::new(self.memory.len()) {
            Ok(fresh) => *self = fresh,
            Err(_) => self.memory.fill(0),
        }
        (self.stamp, self.first_valid_stamp) = (1, 1);
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        vector::prefetch(self.bucket(key));
    }

    /// `key` must be well mixed in all its bits.
    #[inline(always)]
    pub fn probe<E: Entry>(&self, key: u64) -> Option<E> {
        for slot in self.bucket(key) {
            let data = slot.data.load(Relaxed);
            if slot.check.load(Relaxed) ^ data == key && stamp_of(data) >= self.first_valid_stamp {
                // An entry that is still of use must not age. This writes once a search at most.
                if stamp_of(data) != self.stamp {
                    self.write(slot, key, data & ((1 << ENTRY_BITS) - 1));
                }
                return Some(entry_of(data));
            }
        }
        None
    }

    #[inline(always)]
    pub fn store<E: Entry>(&self, key: u64, mut entry: E) {
        let bucket = self.bucket(key);
        let (mut victim, mut least_worth) = (&bucket[0], i32::MAX);
        for slot in bucket {
            let data = slot.data.load(Relaxed);
            // Slots fill in order, so none after an empty one holds this key.
            if stamp_of(data) < self.first_valid_stamp {
                victim = slot;
                break;
            }
            if slot.check.load(Relaxed) ^ data == key {
                (victim, entry) = (slot, entry.merged_with(entry_of(data)));
                break;
            }
            let age = i32::from(self.stamp) - i32::from(stamp_of(data));
            let worth = entry_of::<E>(data).worth() - WORTH_LOST_A_SEARCH * age;
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        self.write(victim, key, entry.pack());
    }

    #[inline(always)]
    fn write(&self, slot: &Slot, key: u64, entry: u64) {
        debug_assert_eq!(entry >> ENTRY_BITS, 0);
        let data = u64::from(self.stamp) << ENTRY_BITS | entry;
        slot.check.store(key ^ data, Relaxed);
        slot.data.store(data, Relaxed);
    }

    /// How many of the first thousand slots this search has written.
    pub fn fullness(&self) -> u32 {
        let sample = self.buckets().iter().flatten().take(1000);
        sample
            .filter(|slot| stamp_of(slot.data.load(Relaxed)) == self.stamp)
            .count() as u32
    }
}

#[inline(always)]
fn stamp_of(data: u64) -> u16 {
    (data >> ENTRY_BITS) as u16
}

#[inline(always)]
fn entry_of<E: Entry>(data: u64) -> E {
    E::unpack(data & ((1 << ENTRY_BITS) - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Entry for u8 {
        fn pack(self) -> u64 {
            self.into()
        }
        fn unpack(bits: u64) -> u8 {
            bits as u8
        }
        fn worth(self) -> i32 {
            self.into()
        }
        fn merged_with(self, old: u8) -> u8 {
            self.max(old)
        }
    }

    #[test]
    fn a_full_bucket_drops_its_least_worthy_entry() {
        let table = Table::new(64).unwrap();
        for (key, worth) in [(1, 9u8), (2, 3), (3, 7), (4, 8), (1, 2), (5, 1)] {
            table.store(key, worth);
        }
        let kept: Vec<Option<u8>> = (1..=5).map(|key| table.probe(key)).collect();
        assert_eq!(kept, [Some(9), None, Some(7), Some(8), Some(1)]);
    }

    #[test]
    fn a_hit_renews_its_entry() {
        let mut table = Table::new(64).unwrap();
        (1..=4).for_each(|key| table.store(key, 4 + key as u8));
        (0..2).for_each(|_| table.begin_search(0));
        assert_eq!(table.probe(1), Some(5u8));
        table.store(5, 1u8);
        assert_eq!([1, 2].map(|key| table.probe(key)), [Some(5u8), None]);
    }

    #[test]
    fn the_part_in_use_keeps_its_entries_until_a_far_longer_search() {
        let mut table = Table::new(16 * HUGE_PAGE).unwrap();
        let key = u64::MAX / 3;
        table.begin_search(2 * HUGE_PAGE);
        table.store(key, 1u8);
        for wanted in [0, 3 * HUGE_PAGE] {
            table.begin_search(wanted);
            assert_eq!(
                (table.used_bytes, table.probe(key)),
                (2 * HUGE_PAGE, Some(1u8))
            );
        }
        table.begin_search(usize::MAX);
        assert_eq!(table.used_bytes, 16 * HUGE_PAGE);
        table.clear();
        table.begin_search(0);
        assert_eq!(table.used_bytes, HUGE_PAGE);
    }

    #[test]
    fn clearing_holds_when_the_stamps_run_out() {
        let mut table = Table::new(4096).unwrap();
        for _ in 0..70_000 {
            table.begin_search(usize::MAX);
            assert_eq!(table.probe::<u8>(7), None);
            table.store(7, 1u8);
            assert_eq!(table.probe::<u8>(7), Some(1));
            table.clear();
        }
    }
}
