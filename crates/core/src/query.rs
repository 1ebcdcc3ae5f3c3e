//! The question that a [`Solver`](crate::Solver) is asked.

use crate::waves::Waves;
use crate::{Grid, Mask, Place, Places, Point};

/// Some places, borrowed. Those on walls or off the map reach nothing, and are never reached.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ends<'a> {
    /// Those that are named one by one.
    pub listed: &'a [Place],
    /// More cells, in the shape of the grid.
    pub mask: Option<&'a Mask>,
}

impl<'a> Ends<'a> {
    /// Whether the outside is one of them.
    #[inline]
    pub fn has_outside(self) -> bool {
        self.listed.contains(&Place::Outside)
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.listed.is_empty() && self.mask.is_none()
    }

    /// The open cells that are listed.
    #[inline]
    pub fn listed_cells(self, grid: &Grid) -> impl Iterator<Item = Point> {
        self.listed.iter().filter_map(|&place| match place {
            Place::At(point) => grid.is_open(point).then_some(point),
            Place::Outside => None,
        })
    }

    /// The open cells of the mask.
    #[inline]
    pub fn masked_cells(self, grid: &Grid) -> impl Iterator<Item = Point> {
        self.mask.into_iter().flat_map(Mask::iter).filter(|&point| grid.is_open(point))
    }

    /// Their open cells, apart from the outside. One may come twice.
    #[inline]
    pub fn cells(self, grid: &Grid) -> impl Iterator<Item = Point> {
        self.listed_cells(grid).chain(self.masked_cells(grid))
    }

    /// Like [`cells`](Self::cells), with the border for the outside.
    #[inline]
    pub fn cells_and_border(self, grid: &Grid) -> impl Iterator<Item = Point> {
        let border = self.has_outside().then(|| grid.cells_of(Place::Outside));
        self.cells(grid).chain(border.into_iter().flatten())
    }

    /// The cells where a search from them begins, each with the doors that it costs.
    pub fn starts(self, grid: &Grid) -> impl Iterator<Item = (Point, u32)> {
        let border = self.has_outside().then(|| grid.starts(Place::Outside));
        self.cells(grid).map(|cell| (cell, 0)).chain(border.into_iter().flatten())
    }

    /// Whether `point` is one of their cells, apart from the outside.
    pub fn has_cell(self, point: Point) -> bool {
        self.listed.contains(&Place::At(point))
            || self.mask.is_some_and(|mask| mask.contains(point))
    }

    /// Their cell, if they are just one open cell, however it was named.
    fn lone_cell(self, grid: &Grid) -> Option<Point> {
        let mut cells = self.cells(grid);
        cells.next().filter(|&first| !self.has_outside() && cells.all(|cell| cell == first))
    }
}

impl<'a> From<&'a [Place]> for Ends<'a> {
    #[inline]
    fn from(listed: &'a [Place]) -> Self {
        Self { listed, mask: None }
    }
}

impl<'a> From<&'a Place> for Ends<'a> {
    #[inline]
    fn from(place: &'a Place) -> Self {
        std::slice::from_ref(place).into()
    }
}

impl<'a> From<&'a Places> for Ends<'a> {
    #[inline]
    fn from(places: &'a Places) -> Self {
        Self { listed: places.listed(), mask: places.mask() }
    }
}

/// Where a search starts, and how far it must go.
///
/// It must reach every cell that is no farther than `limit`, and no farther than the nearest target.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// These start at distance 0, even on a door. But from outside, a door on the border costs 1.
    #[doc(hidden)]
    pub sources: Ends<'a>,
    /// More cells to start from, each with a distance of its own.
    #[doc(hidden)]
    pub starts: &'a [(Point, u32)],
    /// With none, only the limit ends the search.
    #[doc(hidden)]
    pub targets: Ends<'a>,
    /// The greatest distance of interest, or [`u32::MAX`] for any.
    pub limit: u32,
}

impl<'a> Query<'a> {
    /// A search of the whole map from `sources`: a `&Place`, a `&[Place]` or a `&Places`.
    #[inline]
    pub fn from(sources: impl Into<Ends<'a>>) -> Self {
        Self { sources: sources.into(), starts: &[], targets: Ends::default(), limit: u32::MAX }
    }

    /// A search of the whole map from cells that each have a distance. One that is a wall, lies off
    /// the map or has a distance of 2²⁸ or more reaches nothing.
    #[inline]
    pub fn from_starts(starts: &'a [(Point, u32)]) -> Self {
        Self { starts, ..Self::from(Ends::default()) }
    }

    /// Lets it stop at the nearest of `targets`.
    #[inline]
    pub fn to(self, targets: impl Into<Ends<'a>>) -> Self {
        Self { targets: targets.into(), ..self }
    }

    /// Lets it stop past the distance `limit`.
    #[inline]
    pub fn within(self, limit: u32) -> Self {
        Self { limit, ..self }
    }

    /// The open cells where the search begins, each with its distance, the nearest first.
    ///
    /// A start is not charged for its own cell. A cell may come twice, and there may be a cheaper
    /// way to it from another start. For the outside, the starts are the cells of the border.
    #[inline]
    pub fn starts(&self, grid: &'a Grid) -> impl Iterator<Item = (Point, u32)> + use<'a> {
        Waves::new(grid, self).into_starts()
    }

    /// The open cells at which the search may end. For the outside, these are the border's.
    #[inline]
    pub fn targets(&self, grid: &Grid) -> impl Iterator<Item = Point> {
        self.targets.cells_and_border(grid)
    }

    /// Whether nothing lets it stop early.
    #[doc(hidden)]
    #[inline]
    pub fn is_whole(&self) -> bool {
        self.targets.is_empty() && self.limit == u32::MAX
    }

    /// Whether the best way never enters the map, since it leads from outside to outside.
    #[doc(hidden)]
    #[inline]
    pub fn stays_outside(&self) -> bool {
        self.sources.has_outside() && self.targets.has_outside()
    }

    /// The source and the target, if each is just one open cell.
    #[doc(hidden)]
    pub fn lone_ends(&self, grid: &Grid) -> Option<[Point; 2]> {
        Some([self.sources.lone_cell(grid)?, self.targets.lone_cell(grid)?])
    }
}
