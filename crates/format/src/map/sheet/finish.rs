//! From a full sheet to a [`Map`].

use jailbreak_core::unstable::Word;
use jailbreak_core::words::counted;
use jailbreak_core::{Cell, Grid, Mask, Values};

use super::Sheet;
use crate::ReadError;
use crate::map::Map;
use crate::map::meanings::Kind;
use crate::map::request::Goal;

impl Sheet {
    /// Refuses a sheet of one row or more if its values could be meant in another way.
    pub(in crate::map) fn checked(self) -> Result<Self, ReadError> {
        self.census.verdict(&self.meanings).map(|()| self)
    }

    pub(in crate::map) fn into_grid(mut self) -> Map {
        if self.census.is_only_door_a_place() {
            for plane in &self.planes {
                for (word, &cells) in self.words.iter_mut().zip(plane) {
                    *word = Word { floor: word.floor & !cells, door: word.door | cells };
                }
            }
        }
        let grid = Grid::from_words(self.height, self.width, std::mem::take(&mut self.words));
        let grid = if self.is_transposed { grid.transposed() } else { grid };
        self.into_map(grid)
    }

    pub(in crate::map) fn into_mask(self) -> Map<Mask> {
        let mask = self.mask(self.words.iter().map(|word| word.door).collect());
        self.into_map(mask)
    }

    /// With the height and the width.
    pub(in crate::map) fn into_numbers(mut self) -> Result<Map<(Values, [usize; 2])>, ReadError> {
        let mut sides = [self.height, self.width];
        if self.is_transposed {
            self.store.transpose(self.width).map_err(ReadError::binary)?;
            sides.reverse();
        }
        let values = std::mem::replace(&mut self.store.0, Values::F32(Vec::new()));
        Ok(self.into_map((values, sides)))
    }

    fn into_map<Cells>(mut self, cells: Cells) -> Map<Cells> {
        let planes = self.meanings.places.iter().zip(std::mem::take(&mut self.planes));
        let found = planes.filter(|(_, plane)| !plane.is_empty());
        let places: Vec<_> = found.map(|(&(label, _), plane)| (label, self.mask(plane))).collect();
        let title = (self.title_lines > 0)
            .then(|| format!("skipped {} as a title", counted(self.title_lines, "line")));
        let doubts = self.census.notes(&self.meanings, &places);
        let has_digits = self.meanings.kind == Kind::Rows && self.meanings.goal != Goal::Cells;
        Map {
            cells,
            places,
            floor: None,
            kind: if has_digits { Kind::Table } else { self.meanings.kind },
            title_lines: self.title_lines,
            notes: title.into_iter().chain(doubts).chain(self.notes).collect(),
            georeferencing: self.georeferencing,
        }
    }

    fn mask(&self, mut plane: Vec<u64>) -> Mask {
        plane.resize(self.height * self.width.div_ceil(64), 0);
        if !self.is_transposed {
            return Mask::from_words(self.height, self.width, plane);
        }
        let words = plane.into_iter().map(|floor| Word { floor, door: 0 }).collect();
        Mask::of(&Grid::from_words(self.height, self.width, words).transposed(), Cell::Floor)
    }
}
