//! Where a search starts or ends: a few cells, very many, or the outside.

use smallvec::SmallVec;

use crate::{Mask, Place, Point};

/// Any number of places. A cell, a [`Place`], a list of those and a [`Mask`] all convert to it.
///
/// ```
/// # use jailbreak_core as jailbreak;
/// use jailbreak::{Cell, Grid, Mask, Place, Places};
///
/// let grid = Grid::from_cells(2, 2, &[Cell::Floor, Cell::Door, Cell::Wall, Cell::Floor])?;
/// let mut places = Places::from(Mask::of(&grid, Cell::Door));
/// places.push(Place::Outside);
/// assert!(places.iter().eq([Place::Outside, Place::At((0, 1))]));
/// # Ok::<(), jailbreak::MapError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Places {
    listed: SmallVec<[Place; 1]>,
    mask: Option<Mask>,
}

impl Places {
    /// Adds one place.
    pub fn push(&mut self, place: Place) {
        self.listed.push(place);
    }

    /// Adds every cell of `mask`.
    ///
    /// # Panics
    ///
    /// If an earlier mask had another shape.
    pub fn push_mask(&mut self, mask: Mask) {
        match &mut self.mask {
            Some(earlier) => earlier.insert_all(&mask),
            None => self.mask = Some(mask),
        }
    }

    /// The places that were added one by one, and then the cells of the masks.
    pub fn iter(&self) -> impl Iterator<Item = Place> {
        self.listed.iter().copied().chain(self.mask.iter().flat_map(Mask::iter).map(Place::At))
    }
}

#[doc(hidden)]
impl Places {
    pub fn listed(&self) -> &[Place] {
        &self.listed
    }

    pub fn mask(&self) -> Option<&Mask> {
        self.mask.as_ref()
    }
}

impl From<Place> for Places {
    fn from(place: Place) -> Self {
        Self { listed: [place].into(), mask: None }
    }
}

impl From<Point> for Places {
    fn from(point: Point) -> Self {
        Place::At(point).into()
    }
}

impl From<&[Place]> for Places {
    fn from(places: &[Place]) -> Self {
        Self { listed: places.into(), mask: None }
    }
}

impl<const N: usize> From<[Place; N]> for Places {
    fn from(places: [Place; N]) -> Self {
        places[..].into()
    }
}

impl From<Mask> for Places {
    fn from(mask: Mask) -> Self {
        Self { listed: SmallVec::new(), mask: Some(mask) }
    }
}

impl FromIterator<Place> for Places {
    fn from_iter<I: IntoIterator<Item = Place>>(places: I) -> Self {
        Self { listed: places.into_iter().collect(), mask: None }
    }
}
