//! What the questions so far suggest about the next one. It changes only the time, never the answer.
//!
//! In a long run of mazes, `bitset` runs out of its budget again and again. So each failure doubles
//! the pause before its next try, and each success halves it.

use crate::costs::Output;
use crate::method::Method;

const LONGEST_PAUSE: u32 = 32;

#[derive(Default)]
pub(crate) struct History {
    /// Whether `bitset` got through the last counted map cheaply, and far ahead of the others.
    pub(crate) last_was_easy: bool,
    /// Who answered in its place on the last counted map, if that was expected and cheap.
    pub(crate) last_fallback: Option<Fallback>,
    next_pause: u32,
    pause_left: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Fallback {
    pub(crate) method: Method,
    pub(crate) output: Output,
    /// Its estimated nanoseconds for each word of the map.
    pub(crate) word_cost: u64,
}

impl History {
    /// Whether this question falls into a pause.
    pub(crate) fn takes_pause(&mut self) -> bool {
        let is_paused = self.pause_left > 0;
        self.pause_left -= u32::from(is_paused);
        is_paused
    }

    /// Notes how a try of `bitset` ended. The first failure brings no pause.
    pub(crate) fn note(&mut self, has_succeeded: bool) {
        if has_succeeded {
            self.pause_left = 0;
            self.next_pause /= 2;
        } else {
            self.pause_left = self.next_pause;
            self.next_pause = (2 * self.next_pause).clamp(1, LONGEST_PAUSE);
        }
    }
}
