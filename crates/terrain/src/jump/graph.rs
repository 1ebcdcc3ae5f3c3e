//! The jumps from each jump point. They are found when a search first needs them, and then kept.

use std::ops::Range;

use jailbreak_core::Point;
use rustc_hash::FxHashMap;

use super::OpenBits;
use crate::layout::DIRECTIONS;

/// A diagonal ends in a jump point after so many steps, so a near route reads little of a map.
const LONGEST_DIAGONAL: u16 = 32;

/// A graph with more jumps than this, about 100 MB in all, is forgotten before the next search.
const MOST_JUMPS: usize = 1 << 21;

/// A source was reached from no direction.
const NO_DIRECTION: usize = DIRECTIONS.len();

/// Some diagonal steps and then some straight ones, which end on a jump point.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    pub(super) end: [u32; 2],
    pub(super) node: u32,
    pub(super) straight: u16,
    pub(super) diagonal: u16,
}

/// A cell, and the direction of the step onto it.
#[derive(Clone)]
struct Node {
    direction: u8,
    /// No scan from it went farther than this, in rows or in columns. It is 0 until they are made.
    reach: u16,
    jumps: Range<u32>,
}

#[derive(Default)]
pub(super) struct Graph {
    numbers: FxHashMap<([u32; 2], u8), u32>,
    nodes: Vec<Node>,
    jumps: Vec<Jump>,
}

impl Graph {
    /// The node from which a search starts.
    pub(super) fn source(&mut self, cell: Point) -> u32 {
        if self.jumps.len().max(self.nodes.len()) > MOST_JUMPS {
            *self = Self::default();
        }
        self.number(cell, NO_DIRECTION)
    }

    /// The jumps from `node`, which is at `cell`, and how far the scans for them went.
    #[inline(always)]
    pub(super) fn jumps(&mut self, bits: &OpenBits, node: u32, cell: Point) -> (&[Jump], usize) {
        if self.nodes[node as usize].reach == 0 {
            self.explore(bits, node as usize, cell);
        }
        let Node { jumps, reach, .. } = &self.nodes[node as usize];
        (&self.jumps[jumps.start as usize..jumps.end as usize], usize::from(*reach))
    }

    fn number(&mut self, (row, column): Point, direction: usize) -> u32 {
        let direction = direction as u8;
        *self.numbers.entry(([row as u32, column as u32], direction)).or_insert_with(|| {
            self.nodes.push(Node { direction, reach: 0, jumps: 0..0 });
            self.nodes.len() as u32 - 1
        })
    }

    fn explore(&mut self, bits: &OpenBits, node: usize, cell: Point) {
        let first = self.jumps.len() as u32;
        let ways = ways_on(bits, cell, self.nodes[node].direction.into());
        let mut reach = self.scan_sides(bits, cell, ways, 0);
        for corner in (4..8).filter(|corner| ways >> corner & 1 == 1) {
            for diagonal in 1..=LONGEST_DIAGONAL {
                let at = moved(cell, corner, diagonal);
                reach = reach.max(diagonal);
                if diagonal == LONGEST_DIAGONAL {
                    self.add(at, corner, 0, diagonal);
                    break;
                }
                let ways = ways_on(bits, at, corner);
                reach = reach.max(diagonal + self.scan_sides(bits, at, ways, diagonal));
                if ways >> corner & 1 == 0 {
                    break;
                }
            }
        }
        self.nodes[node].reach = reach.max(1);
        self.nodes[node].jumps = first..self.jumps.len() as u32;
    }

    /// Adds the jump points that lie straight along `ways` from `cell`. Returns the longest scan.
    #[inline(always)]
    fn scan_sides(&mut self, bits: &OpenBits, cell: Point, ways: u8, diagonal: u16) -> u16 {
        let mut longest = 0;
        for side in jailbreak_core::unstable::bits(u64::from(ways % 16)) {
            let side = side as usize;
            let (steps, is_jump_point) = bits.scan(side, cell);
            if is_jump_point {
                self.add(moved(cell, side, steps), side, steps, diagonal);
            }
            longest = longest.max(steps);
        }
        longest
    }

    fn add(&mut self, end: Point, direction: usize, straight: u16, diagonal: u16) {
        let node = self.number(end, direction);
        self.jumps.push(Jump { end: [end.0 as u32, end.1 as u32], node, straight, diagonal });
    }
}

#[inline(always)]
fn moved((row, column): Point, direction: usize, steps: u16) -> Point {
    let (down, right) = DIRECTIONS[direction];
    let steps = steps as isize;
    (row.wrapping_add_signed(down * steps), column.wrapping_add_signed(right * steps))
}

/// A bit for each direction in which a way goes on from `cell`, which it entered in direction `last`.
#[inline(always)]
fn ways_on(bits: &OpenBits, cell: Point, last: usize) -> u8 {
    static TABLE: std::sync::LazyLock<[[u8; 512]; 9]> = std::sync::LazyLock::new(|| {
        std::array::from_fn(|last| std::array::from_fn(|square| ways_in_square(last, square)))
    });
    TABLE[last][bits.square(cell)]
}

fn ways_in_square(last: usize, square: usize) -> u8 {
    let is_open = |down: isize, right: isize| square >> (3 * down + right + 4) & 1 == 1;
    let is_wanted = |(down, right): (isize, isize)| match DIRECTIONS.get(last) {
        None => true,
        Some(&last) if last == (down, right) => true,
        // After a straight step, a way turns only round a wall that it has just passed.
        Some(&(0, ahead)) => down != 0 && right != -ahead && !is_open(down, -ahead),
        Some(&(ahead, 0)) => right != 0 && down != -ahead && !is_open(-ahead, right),
        Some(&last) => [(last.0, 0), (0, last.1)].contains(&(down, right)),
    };
    let is_allowed = |(down, right)| is_open(down, right) && is_open(down, 0) && is_open(0, right);
    let bits = DIRECTIONS.map(|direction| u8::from(is_allowed(direction) && is_wanted(direction)));
    bits.iter().rfold(0, |all, bit| all << 1 | bit)
}
