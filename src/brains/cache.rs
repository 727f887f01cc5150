//! Recent static scores, since each pass of a search, and each transposition, asks for them again.

/// Small enough for the second-level cache.
const SLOTS: usize = 1 << 15;

/// Each slot has a key's high bits, with the score in the low 16.
pub(crate) struct ScoreCache(Box<[u64; SLOTS]>);

impl Default for ScoreCache {
    fn default() -> ScoreCache {
        ScoreCache(bytemuck::zeroed_box())
    }
}

impl ScoreCache {
    /// The score that is kept for `key`, or else that of `evaluate`.
    #[inline(always)]
    pub fn get(&mut self, key: u64, evaluate: impl FnOnce() -> i32) -> i32 {
        let slot = &mut self.0[key as usize % SLOTS];
        if (*slot ^ key) >> 16 != 0 {
            *slot = key & !0xffff | u64::from(evaluate() as u16);
        }
        i32::from(*slot as i16)
    }
}
