//! What a `Map` and a `Terrain` have in common, so that places, edits and walkers are written once.

use jailbreak::{Cell, Downhill, Grid, Mask, PlaceError, Point, Terrain};

pub(crate) trait Ground: Sync {
    fn shape(&self) -> [usize; 2];

    fn check(&self, point: Point) -> Result<(), PlaceError>;

    /// The cells that the place "floor" names, if there is such a kind of cell.
    fn floor(&self) -> Option<Mask>;

    fn downhill<'a>(&'a self, field: impl Fn(Point) -> Option<f64> + 'a) -> Downhill<'a>;
}

impl Ground for Grid {
    fn shape(&self) -> [usize; 2] {
        [self.height(), self.width()]
    }

    fn check(&self, point: Point) -> Result<(), PlaceError> {
        self.check(point)
    }

    fn floor(&self) -> Option<Mask> {
        Some(Mask::of(self, Cell::Floor))
    }

    fn downhill<'a>(&'a self, field: impl Fn(Point) -> Option<f64> + 'a) -> Downhill<'a> {
        Downhill::on_grid(self, field)
    }
}

impl Ground for Terrain {
    fn shape(&self) -> [usize; 2] {
        [self.height(), self.width()]
    }

    fn check(&self, point: Point) -> Result<(), PlaceError> {
        self.check(point)
    }

    fn floor(&self) -> Option<Mask> {
        None
    }

    fn downhill<'a>(&'a self, field: impl Fn(Point) -> Option<f64> + 'a) -> Downhill<'a> {
        Downhill::on_terrain(self, field)
    }
}
