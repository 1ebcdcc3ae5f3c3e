//! Dial's queue for Dijkstra's algorithm: a list of nodes for each distance, which is a small number.

use fastrand::Rng;

#[derive(Default)]
pub(crate) struct Buckets {
    lists: Vec<Vec<u32>>,
    /// Every list before this one is empty.
    first: usize,
    /// So is every list from this one on.
    end: usize,
}

impl Buckets {
    #[inline]
    pub(crate) fn push(&mut self, distance: u32, node: usize) {
        let distance = distance as usize;
        if distance >= self.lists.len() {
            self.lists.resize_with(distance + 1, Vec::new);
        }
        self.lists[distance].push(node as u32);
        self.first = self.first.min(distance);
        self.end = self.end.max(distance + 1);
    }

    /// A nearest node, after its distance.
    #[inline]
    pub(crate) fn pop(&mut self) -> Option<(u32, usize)> {
        let node = self.nearest()?.pop()?;
        Some((self.first as u32, node as usize))
    }

    /// Any of the nearest nodes. Many ways tie on a grid, and chance lets a search try them all.
    #[inline]
    pub(crate) fn pop_any(&mut self, rng: &mut Rng) -> Option<(u32, usize)> {
        let list = self.nearest()?;
        let node = list.swap_remove(rng.u32(..list.len() as u32) as usize);
        Some((self.first as u32, node as usize))
    }

    pub(crate) fn clear(&mut self) {
        self.lists[self.first..self.end].iter_mut().for_each(Vec::clear);
        (self.first, self.end) = (0, 0);
    }

    #[inline]
    fn nearest(&mut self) -> Option<&mut Vec<u32>> {
        while self.first < self.end && self.lists[self.first].is_empty() {
            self.first += 1;
        }
        self.lists[..self.end].get_mut(self.first)
    }
}
