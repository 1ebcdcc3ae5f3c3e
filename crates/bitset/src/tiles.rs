//! The map cut into tiles, inside a border of solid ones.

use jailbreak_core::{Grid, Place, Point};

use crate::square::{SIDE, Square};

/// One tile's cells, and the state of the search in it.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Tile {
    /// Open cells that the search has not reached.
    pub(crate) unseen: Square,
    /// Cells that the search has stepped onto from a neighbouring tile.
    pub(crate) entered: Square,
    /// Reached doors that open at the next even level, and at the next odd one.
    pub(crate) doors: [Square; 2],
    pub(crate) floor: Square,
    pub(crate) targets: Square,
    pub(crate) open: Square,
    /// Cells that every earlier search of this map reached.
    pub(crate) common: Square,
}

#[derive(Default)]
pub(crate) struct Tiles {
    pub(crate) all: Vec<Tile>,
    /// The step from a tile to the one below. One solid column is the border on both sides.
    pub(crate) stride: usize,
    height: usize,
    width: usize,
}

impl Tiles {
    /// Takes the cells of `grid`. Search state is left for the search to reset.
    pub(crate) fn load(&mut self, grid: &Grid) {
        let (rows, stride) = (grid.height().div_ceil(SIDE), grid.width().div_ceil(SIDE) + 1);
        if (stride, (rows + 2) * stride) != (self.stride, self.all.len()) {
            self.all.clear();
            self.all.resize((rows + 2) * stride, Tile::default());
        }
        (self.height, self.width, self.stride) = (grid.height(), grid.width(), stride);

        let words_per_row = grid.words_per_row();
        let bands = grid.words().chunks(SIDE * words_per_row);
        for (band, tiles) in bands.zip(self.all[stride..].chunks_exact_mut(stride)) {
            for (word_column, tiles) in tiles[..stride - 1].chunks_mut(64 / SIDE).enumerate() {
                let (mut floor, mut open) = ([0; SIDE], [0; SIDE]);
                let words = band[word_column..].iter().step_by(words_per_row);
                for ((word, floor), open) in words.zip(&mut floor).zip(&mut open) {
                    (*floor, *open) = (word.floor, word.open());
                }
                for (quarter, tile) in tiles.iter_mut().enumerate() {
                    tile.floor = Square(floor.map(|row| (row >> (SIDE * quarter)) as u16));
                    tile.open = Square(open.map(|row| (row >> (SIDE * quarter)) as u16));
                    tile.common = tile.open;
                }
            }
        }
    }

    /// The tile that holds `point`, its row in that tile, and its bit in that row.
    #[inline]
    pub(crate) fn locate(&self, (row, column): Point) -> (usize, usize, u16) {
        ((row / SIDE + 1) * self.stride + column / SIDE, row % SIDE, 1 << (column % SIDE))
    }

    /// The top left cell of a tile.
    #[inline]
    pub(crate) fn origin(&self, index: usize) -> Point {
        let (index, stride) = (index as u32, self.stride as u32);
        ((index / stride - 1) as usize * SIDE, (index % stride) as usize * SIDE)
    }

    /// Hands `each` the open cells of `place`, a tile at a time. A tile may come more than once.
    #[inline]
    pub(crate) fn mark(&mut self, place: Place, mut each: impl FnMut(usize, &mut Tile, Square)) {
        let (bottom, right) = (self.height - 1, self.width - 1);
        let mut part = |point: Point, shape: fn(usize, u16) -> Square| {
            let (index, row, bit) = self.locate(point);
            let (tile, shape) = (&mut self.all[index], shape(row, bit));
            let cells = Square(std::array::from_fn(|row| shape.0[row] & tile.open.0[row]));
            if cells != Square::EMPTY {
                each(index, tile, cells);
            }
        };
        fn in_row(row: usize, bits: u16) -> Square {
            Square(std::array::from_fn(|each| if each as u16 == row as u16 { bits } else { 0 }))
        }
        match place {
            Place::At((row, column)) if row > bottom || column > right => {}
            Place::At(point) => part(point, in_row),
            _ => {
                for column in (0..=right).step_by(SIDE) {
                    part((0, column), |row, _| in_row(row, !0));
                    part((bottom, column), |row, _| in_row(row, !0));
                }
                for row in (0..=bottom).step_by(SIDE) {
                    part((row, 0), |_, bit| Square([bit; SIDE]));
                    part((row, right), |_, bit| Square([bit; SIDE]));
                }
            }
        }
    }
}
