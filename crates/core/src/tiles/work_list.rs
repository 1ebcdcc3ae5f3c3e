//! A set of tiles that is also a FIFO queue, and costs nothing for the tiles that it never holds.

/// Holds each tile at most once, in the order of their coming.
#[derive(Debug, Default)]
pub struct TileSet {
    ring: Vec<u32>,
    /// 1 for a tile in the set, and else 0.
    held: Vec<u8>,
    ends: Ends,
}

#[derive(Clone, Copy, Debug, Default)]
struct Ends {
    head: usize,
    tail: usize,
}

impl TileSet {
    /// Makes room for the numbers below `tiles`. The set must be empty.
    #[inline(always)]
    pub fn fit(&mut self, tiles: usize) {
        debug_assert!(self.is_empty());
        if self.held.len() < tiles {
            self.grow(tiles);
        }
    }

    fn grow(&mut self, tiles: usize) {
        self.ring = vec![0; (tiles + 1).next_power_of_two()];
        self.held = vec![0; tiles];
    }

    /// Empties the set, and hands `each` the tiles that it held.
    #[inline(always)]
    pub fn clear(&mut self, mut each: impl FnMut(usize)) {
        let mut list = self.edit();
        while let Some(index) = list.pop() {
            each(index);
        }
    }

    /// The set, to be changed.
    #[inline(always)]
    pub fn edit(&mut self) -> WorkList<'_> {
        self.edit_below(self.held.len())
    }

    /// The same for tiles below `count`. A loop that has checked a number against it need not again.
    #[inline(always)]
    pub fn edit_below(&mut self, count: usize) -> WorkList<'_> {
        let Self { ring, held, ends } = self;
        WorkList { ring, held: &mut held[..count], ends: *ends, saved: ends }
    }

    /// Whether it holds no tile.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.ends.head == self.ends.tail
    }

    /// Whether it holds this tile.
    #[inline(always)]
    pub fn contains(&self, index: usize) -> bool {
        self.held[index] != 0
    }

    /// Its tiles, the earliest first.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        (self.ends.head..self.ends.tail).map(|nth| self.ring[nth & (self.ring.len() - 1)] as usize)
    }
}

/// A [`TileSet`] at work. It has its own copy of the ends, so that they can live in registers.
#[derive(Debug)]
pub struct WorkList<'a> {
    ring: &'a mut [u32],
    held: &'a mut [u8],
    ends: Ends,
    saved: &'a mut Ends,
}

impl WorkList<'_> {
    /// No processor can predict `wanted`, so this always stores and only sometimes advances.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, index: usize) {
        self.ring[self.ends.tail & (self.ring.len() - 1)] = index as u32;
        let before = self.held[index];
        self.held[index] = before | u8::from(wanted);
        self.ends.tail += usize::from(self.held[index] ^ before);
    }

    /// The tile that will come out after so many others.
    #[inline(always)]
    pub fn ahead(&self, others: usize) -> Option<usize> {
        let nth = self.ends.head + others;
        (nth < self.ends.tail).then(|| self.ring[nth & (self.ring.len() - 1)] as usize)
    }

    /// Takes the earliest tile out.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let index = self.ring[self.ends.head & (self.ring.len() - 1)] as usize;
        self.ends.head += 1;
        self.held[index] = 0;
        Some(index)
    }

    /// Whether it holds no tile.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.ends.head == self.ends.tail
    }
}

impl Drop for WorkList<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.saved = self.ends;
    }
}
