//! The places of a join, as the user gave them.

use jailbreak_core::unstable::Word;
use jailbreak_core::{Grid, Mask, Place, Places, Point};

#[derive(Clone, Debug)]
pub(crate) struct Given {
    /// Every place but the outside.
    pub(crate) cells: Mask,
    /// Those of them that were named one by one, and not by a mask.
    pub(crate) named: Vec<Point>,
    pub(crate) outside: bool,
}

impl Given {
    /// There are none if a place is a wall or lies off the map.
    pub(crate) fn new(grid: &Grid, places: &Places) -> Option<Self> {
        let mut cells = places.mask().cloned().unwrap_or_else(|| Mask::new(grid));
        assert_eq!(cells.shape(), (grid.height(), grid.width()), "the mask is of another map");
        let mut named = Vec::new();
        for &place in places.listed() {
            if let Place::At(point) = place {
                grid.get(point)?;
                cells.insert(point);
                named.push(point);
            }
        }
        let outside = places.listed().contains(&Place::Outside);
        let are_open = cells.clone().among(grid, Word::open) == cells;
        are_open.then_some(Self { cells, named, outside })
    }
}
