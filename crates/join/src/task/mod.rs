//! A join in its plainest form, in which every place is one cell, on a stretch of floor of its own.

use super::given::Given;
use super::patches::Patches;
use super::{BUDGET_GIB, GaveUp, GoOn, MAX_PLACES, Tree, exact, quick};
use crate::grid::Word;
use crate::query::Query;
use crate::{Cell, Driver, Field, Grid, Mask, Places, Point};

/// The question behind a [`Tree`].
#[derive(Debug)]
pub struct Task<'a> {
    original: &'a Grid,
    given: Given,
    /// The doors under places are open here. A ring of floor stands for the outside.
    pub grid: Grid,
    /// The first place of each stretch of floor.
    pub places: Mask,
    /// The number of doors under places, which every tree has besides those of its [`Draft`].
    pub doors_under_places: u32,
}

/// An answer to a [`Task`], on its grid.
#[derive(Debug)]
pub struct Draft {
    /// Doors that connect the places.
    pub doors: Mask,
    /// No fewer doors do.
    pub bound: u32,
}

impl<'a> Task<'a> {
    /// There is none if a place is a wall or lies off the map.
    pub fn new(original: &'a Grid, places: &Places) -> Option<Self> {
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
        let (mut places, mut word) = (Mask::new(&grid), 0);
        let mut floor = Patches::new(&Mask::of(&grid, Cell::Floor));
        while let Some(place) = floor.next_dry(&cells, &mut word) {
            places.insert(place);
            floor.pour(place, |_, _| {});
        }
        Some(Self { original, given, grid, places, doors_under_places })
    }

    /// A good tree by the shortest-path heuristic, or `None` if no doors connect the places.
    pub fn quick(&self, go_on: GoOn) -> Result<Option<Draft>, GaveUp> {
        quick::dig(&self.grid, &self.places, go_on)
    }

    /// Whether there are few enough places for [`exact`](Self::exact).
    pub fn has_few_places(&self) -> bool {
        self.places.count() <= MAX_PLACES
    }

    /// A best tree for few places. `progress` is told how many steps are done, and out of how many.
    pub fn exact(
        &self,
        solver: &mut Driver,
        progress: &mut dyn FnMut(usize, usize) -> Result<(), GaveUp>,
    ) -> Result<Option<Draft>, GaveUp> {
        assert!(self.has_few_places());
        let mut places: Vec<Point> = self.places.iter().collect();
        places.reverse();
        let vectors = solver.vectors();
        let search = &mut |grid: &Grid, query: &Query, field: &mut Field| {
            solver.search(grid, query, field);
        };
        let cells = exact::doors(search, &self.grid, places, BUDGET_GIB << 30, vectors, progress)?;
        Ok(cells.map(|cells| {
            let mut doors = Mask::new(&self.grid);
            cells.into_iter().for_each(|door| doors.insert(door));
            Draft { bound: doors.count() as u32, doors }
        }))
    }

    /// The tree on the user's map, with these `doors` of the task's grid and a `bound` for them.
    ///
    /// # Panics
    ///
    /// If a flood of the map shows that the doors do not connect the places.
    pub fn tree(self, doors: &Mask, bound: Option<u32>) -> Tree {
        assert!(self.is_joined_by(doors), "the doors of a tree connect its places");
        let ring = usize::from(self.given.outside);
        let mut cells = self.given.cells.clone();
        doors.iter().for_each(|(row, column)| cells.insert((row - ring, column - ring)));
        let bound = bound.map(|bound| bound + self.doors_under_places);
        Tree::new(self.original, cells.doors(self.original), bound, self.given)
    }

    fn is_joined_by(&self, doors: &Mask) -> bool {
        let mut open = Mask::of(&self.grid, Cell::Floor);
        open.insert_all(&doors.clone().among(&self.grid, |word| word.door));
        let mut open = Patches::new(&open);
        self.places.iter().take(1).for_each(|first| open.pour(first, |_, _| {}));
        open.next_dry(&self.places, &mut 0).is_none()
    }
}
