//! The least of steps + cost × doors, for every cell.
//!
//! This is Dijkstra's algorithm with a queue for floor, a queue for doors and a sorted list of
//! starts. Every way into a cell pays the same for it, so its first offer is its best, and each
//! queue stays in order by itself.

use std::collections::VecDeque;

use jailbreak_core::{FindError, Grid, Point, Query, UNREACHED};

/// What the moves of a search cost, and how far it goes.
#[derive(Clone, Copy, Debug)]
pub struct Prices {
    /// Of every move.
    pub step: u32,
    /// What a door adds to that. Without a price, the doors stay shut.
    pub door: Option<u32>,
    /// The greatest sum of interest.
    pub within: u64,
}

/// A way that waits for its turn.
#[derive(Clone, Copy, Debug)]
struct Offer {
    /// The number of its last cell's bit in the words of the grid.
    cell: u32,
    sum: u32,
}

/// The memory of these searches. One costs only the cells that it reaches.
#[derive(Debug, Default)]
pub struct PricedSearch {
    /// For each word of the grid, the cells that have had an offer, and those that are settled.
    marks: Vec<[u64; 2]>,
    /// The words that have marks.
    marked: Vec<u32>,
    /// The offers for floor, those for doors, and the starts that are not free.
    queues: [VecDeque<Offer>; 3],
}

const OFFERED: usize = 0;
const SETTLED: usize = 1;
const STARTS: usize = 2;

impl PricedSearch {
    /// Calls `settle` with each cell that the sources and starts of `query` reach, the nearest first.
    pub fn run(
        &mut self,
        grid: &Grid,
        query: &Query,
        prices: Prices,
        mut settle: impl FnMut(Point, u32),
    ) -> Result<(), FindError> {
        self.begin(grid, query, prices);
        let stride = 64 * grid.words_per_row() as u32;
        while let Some(Offer { cell, sum }) = self.take_cheapest() {
            if self.is_marked(cell, SETTLED) {
                continue;
            }
            if sum == UNREACHED {
                return Err(FindError::Overflow);
            }
            self.marks[cell as usize / 64][SETTLED] |= 1 << (cell % 64);
            self.mark_offered(cell);
            let row = (cell / stride) as usize;
            let column = (cell % stride) as usize;
            settle((row, column), sum);

            let sum = u64::from(sum) + u64::from(prices.step);
            if column > 0 {
                self.offer(grid, prices, cell - 1, sum);
            }
            if column + 1 < grid.width() {
                self.offer(grid, prices, cell + 1, sum);
            }
            if row > 0 {
                self.offer(grid, prices, cell - stride, sum);
            }
            if row + 1 < grid.height() {
                self.offer(grid, prices, cell + stride, sum);
            }
        }
        Ok(())
    }

    fn begin(&mut self, grid: &Grid, query: &Query, prices: Prices) {
        self.marked.drain(..).for_each(|word| self.marks[word as usize] = [0; 2]);
        self.queues.iter_mut().for_each(VecDeque::clear);
        if self.marks.len() < grid.words().len() {
            self.marks = vec![[0; 2]; grid.words().len()];
        }
        let sources = query
            .sources
            .starts(grid)
            .filter_map(|(point, doors)| Some((point, if doors == 0 { 0 } else { prices.door? })));
        for ((row, column), sum) in sources.chain(query.starts.iter().copied()) {
            let cell = (row * 64 * grid.words_per_row() + column) as u32;
            if sum == 0 {
                self.mark_offered(cell);
                self.queues[0].push_back(Offer { cell, sum });
            } else if u64::from(sum) <= prices.within {
                self.queues[STARTS].push_back(Offer { cell, sum: sum.min(UNREACHED) });
            }
        }
        self.queues[STARTS].make_contiguous().sort_by_key(|start| start.sum);
    }

    #[inline(always)]
    fn take_cheapest(&mut self) -> Option<Offer> {
        let [floor, door, start] =
            self.queues.each_ref().map(|queue| queue.front().map_or(u32::MAX, |offer| offer.sum));
        let queue = if start < floor.min(door) { STARTS } else { usize::from(door < floor) };
        self.queues[queue].pop_front()
    }

    /// Offers `cell` a way whose steps come to `sum`, unless the cell has had a better one.
    #[inline(always)]
    fn offer(&mut self, grid: &Grid, prices: Prices, cell: u32, sum: u64) {
        let word = grid.words()[cell as usize / 64];
        let open = if prices.door.is_some() { word.open() } else { word.floor };
        let fresh = open & !self.marks[cell as usize / 64][OFFERED];
        if fresh >> (cell % 64) & 1 == 0 {
            return;
        }
        let doors = word.door >> (cell % 64) & 1;
        let sum = sum + doors * u64::from(prices.door.unwrap_or(0));
        if sum <= prices.within {
            self.mark_offered(cell);
            let sum = sum.min(UNREACHED.into()) as u32;
            self.queues[doors as usize].push_back(Offer { cell, sum });
        }
    }

    #[inline(always)]
    fn is_marked(&self, cell: u32, kind: usize) -> bool {
        self.marks[cell as usize / 64][kind] >> (cell % 64) & 1 != 0
    }

    #[inline(always)]
    fn mark_offered(&mut self, cell: u32) {
        let offered = &mut self.marks[cell as usize / 64][OFFERED];
        if *offered == 0 {
            self.marked.push(cell / 64);
        }
        *offered |= 1 << (cell % 64);
    }
}
