//! A join in its plainest form, in which every place is one cell, on a stretch of floor of its own.

pub(crate) mod given;
pub(crate) mod patches;

use jailbreak_core::unstable::Word;
use jailbreak_core::{Cell, Grid, Mask, Places};

use self::given::Given;
use self::patches::Patches;
use crate::Tree;

/// The question behind a [`Tree`].
#[derive(Debug)]
pub(crate) struct Task<'a> {
    original: &'a Grid,
    given: Given,
    /// The doors under places are open here. A ring of floor stands for the outside.
    pub(crate) grid: Grid,
    /// The first place of each stretch of floor.
    pub(crate) places: Mask,
    /// The number of doors under places, which every tree has besides those on `grid`.
    pub(crate) doors_under_places: u32,
}

impl<'a> Task<'a> {
    /// There is none if a place is a wall or lies off the map.
    pub(crate) fn new(original: &'a Grid, places: &Places) -> Option<Self> {
        let given = Given::new(original, places)?;
        let doors_under_places =
            given.cells.clone().among(original, |word| word.door).count() as u32;
        let open =
            |word: Word, cells: u64| Word { floor: word.floor | cells, door: word.door & !cells };
        let mut grid = given.cells.combine(original, open);
        let mut cells = given.cells.clone();
        if given.outside {
            grid = grid.ringed();
            let just_places = cells.combine(original, |_, floor| Word { floor, door: 0 });
            cells = Mask::of(&just_places.ringed(), Cell::Floor);
        }
        let places = Patches::new(&Mask::of(&grid, Cell::Floor)).first_of_each(&cells);
        Some(Self { original, given, grid, places, doors_under_places })
    }

    /// The tree on the user's map, with these `doors` of the task's grid and a `bound` for them.
    ///
    /// # Panics
    ///
    /// If a flood of the map shows that the doors do not connect the places.
    pub(crate) fn tree(self, doors: &Mask, bound: Option<u32>) -> Tree {
        assert!(self.is_joined_by(doors), "the doors of a tree connect its places");
        let ring = usize::from(self.given.outside);
        let mut cells = self.given.cells.clone();
        doors.iter().for_each(|(row, column)| cells.insert((row - ring, column - ring)));
        let bound = bound.map(|bound| bound + self.doors_under_places);
        Tree::new(self.original, cells.doors(self.original), bound, self.given)
    }

    pub(crate) fn is_joined_by(&self, doors: &Mask) -> bool {
        let mut open = Mask::of(&self.grid, Cell::Floor);
        open.insert_all(&doors.clone().among(&self.grid, |word| word.door));
        let mut open = Patches::new(&open);
        self.places.iter().take(1).for_each(|first| open.flood(first, |_, _| {}));
        open.next_unreached(&self.places, &mut 0).is_none()
    }
}
