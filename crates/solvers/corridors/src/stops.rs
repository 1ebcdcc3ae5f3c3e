//! Finds and numbers the *stops*: open cells that are not the inside of a straight corridor.

use std::hint::select_unpredictable;

use fearless_simd::Simd;
use jailbreak_core::unstable::strips::{Plane, Spot, Strips};
use jailbreak_core::unstable::{bits, reserve};
use jailbreak_core::{Grid, Point};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Heading {
    Up,
    Left,
    Right,
    Down,
}

impl Heading {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    #[inline(always)]
    pub(crate) fn opposite(self) -> Self {
        Self::ALL[3 - self as usize]
    }
}

#[derive(Default)]
pub(crate) struct Stops {
    pub(crate) strips: Strips,
    pub(crate) open: Plane,
    pub(crate) doors: Plane,
    pub(crate) cells: Plane,
    /// For each word, the stops in earlier words. It is empty until they are numbered.
    before: Vec<u32>,
    /// The cells that are stops only for the current question, by their numbers.
    pinned: Vec<u32>,
    pub(crate) count: usize,
}

impl Stops {
    /// Every open cell on the border is a stop too. They are numbered by [`pin`](Self::pin).
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&mut self, simd: S, grid: &Grid) {
        self.strips = Strips::of(grid);
        self.pinned.clear();
        self.before.clear();
        Plane::load([&mut self.open, &mut self.doors], grid, |word| [word.open(), word.door]);
        self.cells.reshape(self.strips);
        for block in self.strips.blocks_from(simd, 0) {
            let open = self.open.around(block);
            let in_row = open.left & open.right & !(open.above | open.below);
            let in_column = open.above & open.below & !(open.left | open.right);
            let border = block.outer_rows() | block.outer_columns();
            self.cells.set(block, open.here & (border | !(in_row | in_column)));
        }
    }

    /// Makes the open cells `terminals` stops, in place of the last question's.
    #[inline(always)]
    pub(crate) fn pin(&mut self, terminals: impl Iterator<Item = Point>) {
        let words = &mut self.cells.words_mut()[..self.strips.word_count()];
        let last_pinned = std::mem::take(&mut self.pinned);
        for Spot { word, cell } in last_pinned.iter().copied().map(Spot::numbered) {
            words[word] ^= cell;
        }
        for spot @ Spot { word, cell } in terminals.map(|terminal| self.strips.spot(terminal)) {
            if words[word] & cell == 0 {
                words[word] |= cell;
                self.pinned.push(spot.number());
            }
        }
        if self.before.is_empty() || self.pinned != last_pinned {
            let mut count = 0;
            reserve(&mut self.before, words.len());
            self.before.extend(words.iter().map(|word| {
                count += word.count_ones();
                count - word.count_ones()
            }));
            self.count = count as usize;
        }
    }

    /// Every stop, in the order of their numbers.
    #[inline(always)]
    pub(crate) fn all(&self) -> impl Iterator<Item = Spot> {
        let words = self.cells.words().iter().enumerate();
        words.flat_map(|(word, &cells)| bits(cells).map(move |bit| Spot { word, cell: 1 << bit }))
    }

    #[inline(always)]
    pub(crate) fn number(&self, stop: Spot) -> usize {
        (self.before[stop.word] + stop.rank_in(self.cells.words()[stop.word])) as usize
    }

    /// The next cell, which may be off the map.
    #[inline(always)]
    pub(crate) fn step(&self, Spot { word, cell }: Spot, heading: Heading) -> Spot {
        let across_from = |end: u64| select_unpredictable(cell == end, self.strips.stride, 0);
        match heading {
            Heading::Up => Spot { word: word.wrapping_sub(1), cell },
            Heading::Down => Spot { word: word + 1, cell },
            Heading::Left => {
                Spot { word: word.wrapping_sub(across_from(1)), cell: cell.rotate_right(1) }
            }
            Heading::Right => Spot { word: word + across_from(1 << 63), cell: cell.rotate_left(1) },
        }
    }

    /// The headings from `stop` to an open cell, apart from the way `back`.
    #[inline(always)]
    pub(crate) fn ways_on(
        &self,
        stop: Spot,
        back: Option<Heading>,
    ) -> impl Iterator<Item = Heading> + use<> {
        let mut ways = 0;
        for heading in Heading::ALL {
            ways |= u64::from(self.open.contains(self.step(stop, heading))) << heading as u32;
        }
        bits(ways & !back.map_or(0, |back| 1 << back as u32))
            .map(|nth| Heading::ALL[nth as usize % 4])
    }

    /// Goes from `from`, whose next cell must be open, straight on to the first stop.
    /// Returns that stop, and the doors entered on the way.
    #[inline(always)]
    pub(crate) fn slide<S: Simd>(&self, simd: S, from: Spot, heading: Heading) -> (Spot, u32) {
        const BOTTOM: usize = Plane::COLUMN_HEIGHT - 1;
        let mut at = from;
        let mut doors = 0;
        loop {
            at = self.step(at, heading);
            // Outside corridors the very next cell is a stop, which spares gathering a column.
            if self.cells.contains(at) {
                return (at, doors + u32::from(self.doors.contains(at)));
            }
            // The cells ahead are bits of a word of the row, or of a piece of the column.
            let row = |plane: &Plane| plane.words()[at.word];
            let (last, doors_passed) = match heading {
                Heading::Right => {
                    let (last, doors) =
                        rising(at.cell, 1 << 63, row(&self.cells), row(&self.doors));
                    (Spot { cell: last, ..at }, doors)
                }
                Heading::Left => {
                    let (last, doors) = falling(at.cell, row(&self.cells), row(&self.doors));
                    (Spot { cell: last, ..at }, doors)
                }
                Heading::Down => {
                    let stops = self.cells.column(simd, at);
                    let (last, doors) = rising(1, 1 << BOTTOM, stops, self.doors.column(simd, at));
                    (at.further(last.trailing_zeros() as usize), doors)
                }
                Heading::Up => {
                    let top = Spot { word: at.word.wrapping_sub(BOTTOM), ..at };
                    let stops = self.cells.column(simd, top);
                    let (last, doors) = falling(1 << BOTTOM, stops, self.doors.column(simd, top));
                    (
                        Spot { word: top.word.wrapping_add(last.trailing_zeros() as usize), ..at },
                        doors,
                    )
                }
            };
            at = last;
            doors += doors_passed;
            if self.cells.contains(at) {
                return (at, doors);
            }
        }
    }
}

/// Goes up from the bit `first` to the next of `stops`, or else to the bit `end`.
/// Returns that last bit, and how many `doors` lie from the first to the last.
#[inline(always)]
fn rising(first: u64, end: u64, stops: u64, doors: u64) -> (u64, u32) {
    let ahead = (stops | end) & !(first - 1);
    let last = ahead & ahead.wrapping_neg();
    (last, (doors & (last | (last - first))).count_ones())
}

/// The same downwards, where the end is bit 0.
#[inline(always)]
fn falling(first: u64, stops: u64, doors: u64) -> (u64, u32) {
    let last = 1 << (stops & (first | (first - 1)) | 1).ilog2();
    (last, (doors & (first | (first - last))).count_ones())
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use jailbreak_core::Cell;
    use jailbreak_core::unstable::Vectors;

    use super::*;

    #[test]
    fn a_slide_of_any_length_ends_on_the_next_stop_with_the_doors_that_it_entered() {
        // A ring round a block of walls, which lies across the ends of words.
        for side in (3..70).chain([127, 128, 129, 200]) {
            let (near, far) = (30, 29 + side);
            let cell = |(row, column): Point| match [row.min(column), row.max(column)] {
                [least, most] if least < near || least > near && most < far => Cell::Wall,
                _ if (row + 2 * column).pow(2) % 7 < 2 => Cell::Door,
                _ => Cell::Floor,
            };
            let grid = Grid::from_fn(far + 1, far + 1, cell).unwrap();
            let line = |column| (near..=far).map(move |row| (row, column));
            let down: Vec<_> = line(near).collect();
            let right: Vec<_> = line(near).map(|(row, column)| (column, row)).collect();
            for (mut cells, heading) in [(down, Heading::Down), (right, Heading::Right)] {
                for heading in [heading, heading.opposite()] {
                    let doors = cells[1..].iter().filter(|&&at| grid.is_door(at)).count() as u32;
                    for vectors in Vectors::available() {
                        let mut stops = Stops::default();
                        let (stop, entered) = dispatch!(vectors.level(), simd => {
                            stops.load(simd, &grid);
                            stops.slide(simd, stops.strips.spot(cells[0]), heading)
                        });
                        assert_eq!((stops.strips.point(stop), entered), (cells[side - 1], doors));
                    }
                    cells.reverse();
                }
            }
        }
    }
}
