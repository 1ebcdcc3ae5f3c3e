//! What the maps so far suggest about the next one. It changes only the time, never the answer.
//!
//! In a long run of mazes, the long shots of `bitset` fail again and again. So each failure doubles
//! the pause before the next one, and each success halves it.

const LONGEST_PAUSE: u32 = 32;

#[derive(Default)]
pub(crate) struct History {
    /// Whether `bitset` got through the last counted map cheaply, and far ahead of its rival.
    pub(crate) last_was_easy: bool,
    pause: u32,
    left: u32,
}

impl History {
    /// Whether to leave out the long shot on this map.
    pub(crate) fn skips_long_shot(&mut self) -> bool {
        let skips = self.left > 0;
        self.left -= u32::from(skips);
        skips
    }

    /// One failure is forgiven.
    pub(crate) fn note_long_shot(&mut self, has_paid: bool) {
        self.left = if has_paid { 0 } else { self.pause };
        self.pause =
            if has_paid { self.pause / 2 } else { (2 * self.pause).clamp(1, LONGEST_PAUSE) };
    }
}
