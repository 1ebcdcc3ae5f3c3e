//! A FIFO queue that holds each tile at most once.

#[derive(Default)]
pub(crate) struct ListMemory {
    ring: Vec<u32>,
    queued: Vec<u8>,
}

impl ListMemory {
    #[inline(always)]
    pub(crate) fn empty_list(&mut self, tiles: usize) -> WorkList<'_> {
        let mask = (tiles + 1).next_power_of_two() - 1;
        self.ring.resize(mask + 1, 0);
        self.queued.clear();
        self.queued.resize(tiles, 0);
        WorkList {
            ring: &mut self.ring[..=mask],
            queued: &mut self.queued[..tiles],
            head: 0,
            tail: 0,
        }
    }
}

/// Borrows its memory, so that the rest of it can live in registers.
pub(crate) struct WorkList<'a> {
    ring: &'a mut [u32],
    /// 1 for a tile in the list, and else 0.
    queued: &'a mut [u8],
    head: usize,
    tail: usize,
}

impl WorkList<'_> {
    /// No processor can predict `wanted`, so this always stores and only sometimes advances.
    #[inline(always)]
    pub(crate) fn push_if(&mut self, wanted: bool, index: usize) {
        self.ring[self.tail & (self.ring.len() - 1)] = index as u32;
        let before = self.queued[index];
        self.queued[index] = before | u8::from(wanted);
        self.tail += usize::from(self.queued[index] ^ before);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let index = self.ring[self.head & (self.ring.len() - 1)] as usize;
        self.head += 1;
        self.queued[index] = 0;
        Some(index)
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.head == self.tail
    }
}
