//! The map under a scene: a grid of floor and doors, or a terrain of costs.

use jailbreak_core::{Cell, Grid, Mask, Place, Places, Point};
use jailbreak_terrain::Terrain;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Backdrop<'a> {
    Grid(&'a Grid),
    Terrain(&'a Terrain),
}

impl Backdrop<'_> {
    pub(crate) fn height(self) -> usize {
        match self {
            Self::Grid(grid) => grid.height(),
            Self::Terrain(terrain) => terrain.height(),
        }
    }

    pub(crate) fn width(self) -> usize {
        match self {
            Self::Grid(grid) => grid.width(),
            Self::Terrain(terrain) => terrain.width(),
        }
    }

    pub(crate) fn points(self) -> impl Iterator<Item = Point> + use<> {
        let width = self.width();
        (0..self.height()).flat_map(move |row| (0..width).map(move |column| (row, column)))
    }

    /// Every open cell of a terrain counts as floor.
    pub(crate) fn cell(self, point: Point) -> Cell {
        match self {
            Self::Grid(grid) => grid.get(point).unwrap_or(Cell::Wall),
            Self::Terrain(terrain) if terrain.check(point).is_ok() => Cell::Floor,
            Self::Terrain(_) => Cell::Wall,
        }
    }

    pub(crate) fn open_cells(self) -> usize {
        match self {
            Self::Grid(grid) => {
                grid.words().iter().map(|word| word.open().count_ones() as usize).sum()
            }
            Self::Terrain(_) => self.points().filter(|&at| self.cell(at) != Cell::Wall).count(),
        }
    }

    /// The open cells among `places`, apart from the outside.
    pub(crate) fn cells_of(self, places: &Places) -> Mask {
        let mut cells =
            places.mask().cloned().unwrap_or_else(|| Mask::empty(self.height(), self.width()));
        for &place in places.listed() {
            if let Place::At(point) = place
                && self.cell(point) != Cell::Wall
            {
                cells.insert(point);
            }
        }
        cells
    }
}
