//! The best cost so far to each cell. Clearing them costs only what the last search reached.

use jailbreak_core::FindError;
use jailbreak_core::unstable::zeros;

use crate::layout::Layout;

/// Less memory than this is taken without asking the system how much is left.
const SMALL_BYTES: usize = 32 << 20;

/// A search that reaches more than one cell in so many stops listing them.
const LISTED_SHARE: usize = 32;

/// Refuses work that needs more memory than is left.
pub(crate) fn check_memory(bytes: usize) -> Result<(), FindError> {
    let needed = bytes as u64;
    match (bytes > SMALL_BYTES).then(jailbreak_memory::bytes_left).flatten() {
        Some(available) if available < needed => Err(FindError::Memory { needed, available }),
        _ => Ok(()),
    }
}

/// Stores a distance so that zero bits mean infinity. Fresh pages then need no filling, and those
/// that a search does not reach take no memory.
#[inline(always)]
pub(crate) fn encode(distance: f64) -> u64 {
    distance.to_bits() ^ f64::INFINITY.to_bits()
}

#[inline(always)]
pub(crate) fn decode(bits: u64) -> f64 {
    f64::from_bits(bits ^ f64::INFINITY.to_bits())
}

#[derive(Default)]
pub(crate) struct Distances {
    /// By index, and [encoded](encode).
    pub(crate) bits: Vec<u64>,
    /// The cells that have a distance, for as long as those are few.
    listed: Vec<u32>,
    reached: usize,
}

impl Distances {
    /// The most memory that a search of so many cells takes, with room for its list and its buckets.
    pub(crate) fn bytes(cells: usize) -> usize {
        cells.saturating_mul(size_of::<u64>()).saturating_add(cells / 2)
    }

    /// Makes every distance infinity.
    pub(crate) fn reset(&mut self, layout: Layout) -> Result<(), FindError> {
        if self.bits.is_empty() {
            check_memory(Self::bytes(layout.size()))?;
            self.bits = zeros(layout.size());
        } else if self.listed.len() == self.reached {
            self.listed.iter().for_each(|&index| self.bits[index as usize] = 0);
        } else {
            self.bits.fill(0);
        }
        self.listed.clear();
        self.reached = 0;
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> f64 {
        decode(self.bits[index])
    }

    /// Gives a cell this distance if it is less than the one that it has, and returns that one.
    #[inline(always)]
    pub(crate) fn lower(&mut self, index: usize, distance: f64) -> f64 {
        let old = self.get(index);
        if distance < old {
            self.bits[index] = encode(distance);
            if old == f64::INFINITY {
                self.note_reached(&[index as u32]);
            }
        }
        old
    }

    /// Must hear once of each cell that is given a distance through `bits`.
    #[inline(always)]
    pub(crate) fn note_reached(&mut self, cells: &[u32]) {
        self.reached += cells.len();
        if self.reached <= self.bits.len() / LISTED_SHARE {
            self.listed.extend_from_slice(cells);
        }
    }

    /// How many cells have a distance.
    pub(crate) fn reached(&self) -> usize {
        self.reached
    }

    /// The cells that have a distance, if they are few.
    pub(crate) fn listed(&self) -> Option<&[u32]> {
        (self.listed.len() == self.reached).then_some(&self.listed)
    }
}
