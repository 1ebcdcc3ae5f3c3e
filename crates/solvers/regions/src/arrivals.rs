//! The list of the nodes that a search comes to at one level, whether they are new or not.

use std::ops::Range;

use crate::edges::{Arcs, CHUNK};

/// It has spare room at its end, so that a loop can write a whole chunk and keep only a part.
#[derive(Default)]
pub(crate) struct Arrivals {
    room: Vec<u32>,
    len: usize,
}

impl Arrivals {
    #[inline(always)]
    pub(crate) fn items(&self) -> &[u32] {
        &self.room[..self.len]
    }

    #[inline(always)]
    pub(crate) fn set_len(&mut self, len: usize) {
        self.len = len;
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    pub(crate) fn push(&mut self, entry: u32) {
        self.len = self.put(self.len, &[entry], 0);
    }

    #[inline(always)]
    pub(crate) fn push_neighbours(&mut self, arcs: Arcs, entry: u32, node_mask: u32) {
        self.len = self.put_neighbours(self.len, arcs, entry, node_mask);
    }

    /// Writes the neighbours of `entry` after the first `count` items, and returns their new number.
    /// They keep the bits of `entry` that are outside `node_mask`.
    #[inline(always)]
    pub(crate) fn put_neighbours(
        &mut self,
        count: usize,
        arcs: Arcs,
        entry: u32,
        node_mask: u32,
    ) -> usize {
        let Range { start, end } = arcs.of(entry & node_mask);
        let search = entry & !node_mask;
        match self.room.get_mut(count..count + CHUNK) {
            Some(room) if end - start <= CHUNK => {
                let neighbours = &arcs.neighbours[start..start + CHUNK];
                let chunk: [u32; CHUNK] = std::array::from_fn(|nth| neighbours[nth] | search);
                room.copy_from_slice(&chunk);
                count + (end - start)
            }
            _ => self.put(count, &arcs.neighbours[start..end], search),
        }
    }

    #[inline(never)]
    fn put(&mut self, count: usize, nodes: &[u32], search: u32) -> usize {
        let end = count + nodes.len();
        if self.room.len() < end + CHUNK {
            self.room.resize(end + end / 2 + CHUNK, 0);
        }
        self.room[count..end]
            .iter_mut()
            .zip(nodes)
            .for_each(|(entry, node)| *entry = node | search);
        end
    }

    #[inline(always)]
    pub(crate) fn retain(&mut self, is_kept: impl Fn(u32) -> bool) {
        let mut kept = 0;
        for nth in 0..self.len {
            let entry = self.room[nth];
            self.room[kept] = entry;
            kept += usize::from(is_kept(entry));
        }
        self.len = kept;
    }
}
