//! Finds and numbers the *stops*: open cells that are not the inside of a straight corridor.

use jailbreak_core::unstable::bits;
use jailbreak_core::{Grid, Point};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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

    /// The next point, which may be off the map.
    #[inline(always)]
    pub(crate) fn step(self, (row, column): Point) -> Point {
        static OFFSETS: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
        let (down, right) = OFFSETS[self as usize];
        (row.wrapping_add_signed(down), column.wrapping_add_signed(right))
    }
}

/// 64 cells of a row.
#[derive(Clone, Copy, Default)]
struct Span {
    stops: u64,
    doors: u64,
    stops_before: u32,
}

#[derive(Default)]
pub(crate) struct Stops {
    /// Stored by columns of words, so that sliding up or down reads memory in order.
    spans: Vec<Span>,
    height: usize,
    /// The cells that are stops only for the current question, as bits of the spans.
    pinned: Vec<u32>,
    is_numbered: bool,
    pub(crate) count: usize,
}

impl Stops {
    /// Every open cell on the border is a stop too. They are numbered by [`pin`](Self::pin).
    #[inline(always)]
    pub(crate) fn load(&mut self, grid: &Grid) {
        let (words, height, per_row) = (grid.words(), grid.height(), grid.words_per_row());
        (self.height, self.is_numbered) = (height, false);
        self.pinned.clear();
        self.spans.resize(words.len(), Span::default());
        for (column, spans) in self.spans.chunks_exact_mut(height).enumerate() {
            let is_last = column == per_row - 1;
            let border = u64::from(column == 0) | u64::from(is_last) << ((grid.width() - 1) % 64);
            for (row, span) in spans.iter_mut().enumerate() {
                let index = row * per_row + column;
                let (word, mut straight) = (words[index], 0);
                if row > 0 && row < height - 1 {
                    // At a row's ends these two read the next row, but only for border cells.
                    let left = word.open() << 1 | words[index - 1].open() >> 63;
                    let right = word.open() >> 1 | words[index + 1].open() << 63;
                    let (up, down) = (words[index - per_row].open(), words[index + per_row].open());
                    straight = !((left ^ right) | (up ^ down)) & (left ^ up) & !border;
                }
                (span.stops, span.doors) = (word.open() & !straight, word.door);
            }
        }
    }

    /// Makes the open cells `terminals` stops, in place of the last question's.
    #[inline(always)]
    pub(crate) fn pin(&mut self, terminals: impl Iterator<Item = Point>) {
        let before = std::mem::take(&mut self.pinned);
        before.iter().for_each(|&cell| self.spans[cell as usize / 64].stops ^= 1 << (cell % 64));
        for terminal in terminals {
            if !self.contains(terminal) {
                let (index, bit) = (self.index(terminal), terminal.1 % 64);
                self.spans[index].stops |= 1 << bit;
                self.pinned.push((64 * index + bit) as u32);
            }
        }
        if std::mem::replace(&mut self.is_numbered, true) && self.pinned == before {
            return;
        }
        let mut count = 0;
        for span in &mut self.spans {
            span.stops_before = count;
            count += span.stops.count_ones();
        }
        self.count = count as usize;
    }

    #[inline(always)]
    fn index(&self, (row, column): Point) -> usize {
        column / 64 * self.height + row
    }

    /// Every stop, in the order of their numbers.
    #[inline(always)]
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        self.spans.iter().enumerate().flat_map(move |(index, span)| {
            bits(span.stops)
                .map(move |bit| (index % self.height, index / self.height * 64 + bit as usize))
        })
    }

    #[inline(always)]
    pub(crate) fn contains(&self, point: Point) -> bool {
        self.spans[self.index(point)].stops >> (point.1 % 64) & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn number(&self, stop: Point) -> usize {
        let (span, bit) = (&self.spans[self.index(stop)], 1 << (stop.1 % 64));
        (span.stops_before + (span.stops & (bit - 1)).count_ones()) as usize
    }

    /// Goes from `from`, whose next cell must be open, straight on to the first stop.
    /// Returns that stop, and the doors entered on the way.
    #[inline(always)]
    pub(crate) fn slide(&self, from: Point, heading: Heading) -> (Point, u32) {
        let (mut at, mut doors) = (heading.step(from), 0);
        let (column, bit) = (&self.spans[self.index((0, at.1))..], 1 << (at.1 % 64));
        let is_stop = |span: &Span| {
            doors += u32::from(span.doors & bit != 0);
            span.stops & bit != 0
        };
        let stop_row = match heading {
            Heading::Up => column[..=at.0].iter().rposition(is_stop),
            Heading::Down => column[at.0..].iter().position(is_stop).map(|steps| at.0 + steps),
            _ => None,
        };
        if let Some(row) = stop_row {
            return ((row, at.1), doors);
        }
        loop {
            let (span, bit) = (&self.spans[self.index(at)], at.1 as u32 % 64);
            // The last bit to pass in this word: a stop's, or else the word's own.
            let last = match heading {
                Heading::Right => (span.stops & !0 << bit).trailing_zeros().min(63),
                _ => (span.stops & !0 >> (63 - bit) | 1).ilog2(),
            };
            let (low, high) = (bit.min(last), bit.max(last));
            doors += (span.doors >> low << (63 - high + low)).count_ones();
            at.1 = at.1 - bit as usize + last as usize;
            if span.stops >> last & 1 != 0 {
                return (at, doors);
            }
            at = heading.step(at);
        }
    }
}
