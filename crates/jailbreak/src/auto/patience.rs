//! Remembers whether the long shots of `bitset` have paid on the maps so far.
//!
//! In a long run of mazes they fail again and again. So each failure doubles the pause before the
//! next one, and each success halves it.

const LONGEST_PAUSE: u32 = 32;

#[derive(Default)]
pub(super) struct Patience {
    pause: u32,
    left: u32,
}

impl Patience {
    /// Whether to leave out the try on this map.
    pub(super) fn skips(&mut self) -> bool {
        let skips = self.left > 0;
        self.left -= u32::from(skips);
        skips
    }

    /// One failure is forgiven.
    pub(super) fn learn(&mut self, has_paid: bool) {
        self.left = if has_paid { 0 } else { self.pause };
        self.pause =
            if has_paid { self.pause / 2 } else { (2 * self.pause).clamp(1, LONGEST_PAUSE) };
    }
}
