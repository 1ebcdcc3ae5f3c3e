//! Where a search starts or ends: a few cells, very many, or the outside.

use smallvec::SmallVec;

use crate::{FindError, Grid, Mask, Place, PlaceError, Point};

/// Any number of places. A cell, a [`Place`] and a [`Mask`] convert to it. So do arrays, vectors and
/// slices of cells or places, and an iterator of either collects into it.
///
/// ```
/// # use jailbreak_core as jailbreak;
/// use jailbreak::{Cell, Grid, Mask, Place, Places};
///
/// let grid = Grid::from_cells(2, 2, &[Cell::Floor, Cell::Door, Cell::Wall, Cell::Floor])?;
/// let mut places = Places::from(Mask::of(&grid, Cell::Door));
/// places.push(Place::Outside);
/// assert!(places.iter().eq([Place::Outside, Place::At((0, 1))]));
/// assert_eq!(Places::from(vec![(0, 0), (0, 1)]), (0..2).map(|column| (0, column)).collect());
/// # Ok::<(), jailbreak::MapError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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

    /// Refuses the first place that lies off `grid` or on a wall, and a mask of another shape.
    pub fn check(&self, grid: &Grid) -> Result<(), FindError> {
        for place in &self.listed {
            if let &Place::At(point) = place {
                grid.check(point).map_err(|fault| fault.at(point))?;
            }
        }
        let Some(mask) = &self.mask else { return Ok(()) };
        let (height, width) = mask.shape();
        if (height, width) != (grid.height(), grid.width()) {
            return Err(FindError::MaskShape(height, width));
        }
        let mut words = mask.words().iter().zip(grid.words());
        if words.all(|(cells, word)| cells & !word.open() == 0) {
            return Ok(());
        }
        let wall = mask.iter().find(|&point| !grid.is_open(point));
        wall.map_or(Ok(()), |point| Err(PlaceError::OnWall.at(point)))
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

impl From<Mask> for Places {
    fn from(mask: Mask) -> Self {
        Self { listed: SmallVec::new(), mask: Some(mask) }
    }
}

impl From<&Places> for Places {
    fn from(places: &Places) -> Self {
        places.clone()
    }
}

impl<P: Into<Place>> FromIterator<P> for Places {
    fn from_iter<I: IntoIterator<Item = P>>(places: I) -> Self {
        Self { listed: places.into_iter().map(P::into).collect(), mask: None }
    }
}

impl<P: Into<Place>, const N: usize> From<[P; N]> for Places {
    fn from(places: [P; N]) -> Self {
        Self::from_iter(places)
    }
}

impl<P: Into<Place>> From<Vec<P>> for Places {
    fn from(places: Vec<P>) -> Self {
        Self::from_iter(places)
    }
}

impl<P: Into<Place> + Copy> From<&[P]> for Places {
    fn from(places: &[P]) -> Self {
        places.iter().copied().collect()
    }
}

impl<P: Into<Place> + Copy, const N: usize> From<&[P; N]> for Places {
    fn from(places: &[P; N]) -> Self {
        places[..].into()
    }
}

impl<P: Into<Place> + Copy> From<&Vec<P>> for Places {
    fn from(places: &Vec<P>) -> Self {
        places[..].into()
    }
}

impl From<Point> for Place {
    fn from(point: Point) -> Self {
        Self::At(point)
    }
}

impl From<&Point> for Place {
    fn from(point: &Point) -> Self {
        Self::At(*point)
    }
}
