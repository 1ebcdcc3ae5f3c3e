//! Places, as people name them.

use std::str::FromStr;

use anyhow::{Result, ensure};
use jailbreak::{Map, Place, Point};
use jailbreak_format::Format;
use jailbreak_words::printable;

#[derive(Clone, Copy)]
pub(super) enum Named {
    Cell(Point),
    Outside,
    /// Every cell that holds it.
    Character(char),
}

impl FromStr for Named {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let cell = || {
            let (row, column) = text.split_once(',')?;
            Some(Self::Cell((row.trim().parse().ok()?, column.trim().parse().ok()?)))
        };
        let outside = text.eq_ignore_ascii_case("outside").then_some(Self::Outside);
        (text.parse().ok().map(Self::Character).or(outside).or_else(cell))
            .ok_or("a place is ROW,COLUMN counted from 0, the word outside, or one character")
    }
}

impl Named {
    pub(super) fn character(&self) -> Option<char> {
        if let Self::Character(character) = *self { Some(character) } else { None }
    }
}

/// The places that the values of `flag` stand for on `map`.
pub(super) fn find(map: &Map, flag: &str, names: &[Named]) -> Result<Vec<Place>> {
    let (grid, mut places) = (map.grid(), Vec::new());
    for &name in names {
        match name {
            Named::Outside => places.push(Place::Outside),
            Named::Cell(point @ (row, column)) => {
                ensure!(
                    grid.get(point).is_some(),
                    "{flag} {row},{column} is off the map, which has rows 0 to {} and columns 0 to {}",
                    grid.height() - 1,
                    grid.width() - 1
                );
                ensure!(grid.is_open(point), "{flag} {row},{column} is on a wall");
                places.push(Place::At(point));
            }
            Named::Character(character) => {
                let shown = printable(character);
                ensure!(
                    matches!(map.format(), Format::Rows | Format::MovingAi),
                    "{flag} '{shown}': only a text map has characters; name the cell as ROW,COLUMN"
                );
                let first = map.find(character).next();
                ensure!(first.is_some(), "{flag} '{shown}': the map has no such character");
                ensure!(
                    first.is_some_and(|point| grid.is_open(point)),
                    "{flag} '{shown}' is on a wall"
                );
                places.extend(map.find(character).map(Place::At));
            }
        }
    }
    Ok(places)
}
