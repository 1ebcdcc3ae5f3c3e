//! Places, as people name them.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use jailbreak::{Cell, Grid, Label, Map, Mask, Place, Places, Point};
use jailbreak_format::read_mask;

use crate::input::{self, Source};
use crate::paths;

#[derive(Clone)]
pub(super) enum Named {
    Cell(Point),
    Outside,
    /// Every floor cell.
    Floor,
    /// Every cell that holds it.
    Label(Label),
    /// Every cell that is not 0 in this table or raster.
    File(PathBuf),
}

impl FromStr for Named {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let cell = || {
            let (row, column) = text.split_once(',')?;
            Some(Self::Cell((row.trim().parse().ok()?, column.trim().parse().ok()?)))
        };
        match (text.parse(), text.strip_prefix('@')) {
            (Ok(label), _) => Ok(Self::Label(label)),
            (_, Some(path)) => Ok(Self::File(path.into())),
            _ if text.eq_ignore_ascii_case("outside") => Ok(Self::Outside),
            _ if text.eq_ignore_ascii_case("floor") => Ok(Self::Floor),
            _ => cell().ok_or(
                "a place is ROW,COLUMN counted from 0, outside, floor, one character, a number, \
                 #rrggbb or @FILE",
            ),
        }
    }
}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell((row, column)) => write!(f, "{row},{column}"),
            Self::Outside => f.write_str("outside"),
            Self::Floor => f.write_str("floor"),
            Self::Label(label) => label.fmt(f),
            Self::File(path) => write!(f, "@{}", paths::name(path)),
        }
    }
}

impl Named {
    pub(super) fn label(&self) -> Option<Label> {
        if let Self::Label(label) = *self { Some(label) } else { None }
    }
}

/// The places that the values of `flag` stand for on `map`.
pub(super) fn find(map: &Map, flag: &str, names: &[Named]) -> Result<Places> {
    let (grid, mut places) = (map.grid(), Places::default());
    for name in names {
        let mask = match *name {
            Named::Outside => {
                places.push(Place::Outside);
                continue;
            }
            Named::Cell(point) => {
                ensure!(
                    grid.get(point).is_some(),
                    "{flag} {name} is off the map, which has rows 0 to {} and columns 0 to {}",
                    grid.height() - 1,
                    grid.width() - 1
                );
                ensure!(grid.is_open(point), "{flag} {name} is on a wall");
                places.push(Place::At(point));
                continue;
            }
            Named::Floor => Mask::of(grid, Cell::Floor),
            Named::Label(label) => map.mask(label).cloned().with_context(|| {
                let is_character = matches!(label, Label::Character(it) if !it.is_ascii_digit());
                let what = if is_character { "character" } else { "value" };
                format!("{flag} {name}: the map has no such {what}")
            })?,
            Named::File(ref path) => mask_in(path, grid)?,
        };
        ensure!(mask.iter().next().is_some(), "{flag} {name}: there is no such cell");
        if let Some((row, column)) = mask.clone().among(grid, |word| !word.open()).iter().next() {
            bail!("{flag} {name} is on a wall, at row {row}, column {column}");
        }
        places.push_mask(mask);
    }
    Ok(places)
}

fn mask_in(path: &Path, grid: &Grid) -> Result<Mask> {
    let Source::File(file) = input::open(path)? else {
        bail!("places cannot come from standard input")
    };
    let mask = read_mask(&file).map_err(|error| input::located(path, &error))?;
    let (height, width) = mask.shape();
    ensure!(
        (height, width) == (grid.height(), grid.width()),
        "the shape of {} is {height} by {width}, but the map has {} rows and {} columns",
        paths::name(path),
        grid.height(),
        grid.width()
    );
    Ok(mask)
}
