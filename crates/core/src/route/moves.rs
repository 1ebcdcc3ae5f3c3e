//! The four moves, and the geometry of a way.

use crate::Point;

/// One step. The order is that of the sides of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// To the next column.
    Right,
    /// To the column before.
    Left,
    /// To the next row.
    Down,
    /// To the row before.
    Up,
}

impl Move {
    /// All four, in order.
    pub const ALL: [Self; 4] = [Self::Right, Self::Left, Self::Down, Self::Up];

    #[inline(always)]
    pub(crate) fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The next point, which may be off the map.
    #[inline(always)]
    pub fn from(self, (row, column): Point) -> Point {
        static OFFSETS: [(isize, isize); 4] = [(0, 1), (0, -1), (1, 0), (-1, 0)];
        let (down, right) = OFFSETS[self as usize];
        (row.wrapping_add_signed(down), column.wrapping_add_signed(right))
    }
}

/// Each cell on the way from `start`, that one included.
pub(crate) fn cells_along(start: Point, moves: &[Move]) -> impl Iterator<Item = Point> + Clone {
    let onward = moves.iter().scan(start, |at, step| {
        *at = step.from(*at);
        Some(*at)
    });
    std::iter::once(start).chain(onward)
}

/// The steps between two points on open floor.
#[inline(always)]
pub fn manhattan(one: Point, other: Point) -> usize {
    one.0.abs_diff(other.0) + one.1.abs_diff(other.1)
}

/// How far `point` lies from the line through two others, in a unit that depends on those.
#[inline(always)]
pub fn off_line([start, end]: [Point; 2], point: Point) -> u64 {
    let offset = |to: Point| (to.0 as i64 - start.0 as i64, to.1 as i64 - start.1 as i64);
    let (along, to) = (offset(end), offset(point));
    (along.0 * to.1).abs_diff(along.1 * to.0)
}
