//! Places, as people name them.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use jailbreak::{
    Cell, CostMap, Georeferencing, Label, Map, Mask, Place, PlaceError, Places, Point,
};
use jailbreak_format::PlaceFile;

use crate::input;
use crate::paths::{self, STDIN};

#[derive(Clone)]
pub(super) enum Named {
    Cell(Point),
    /// The cell that holds this point, in the map's own coordinates.
    Xy([f64; 2]),
    Outside,
    /// Every floor cell.
    Floor,
    /// Every cell that holds it.
    Label(Label),
    /// Every cell that is not 0 in this table, raster or picture.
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
            _ => cell().or_else(|| coordinates(text).map(Self::Xy)).ok_or(
                "a place is ROW,COLUMN counted from 0, x=X,y=Y, outside, floor, one character, a \
                 number, a range, #rrggbb or @FILE",
            ),
        }
    }
}

/// Reads `x=5,y=-3.5`, in either order.
fn coordinates(text: &str) -> Option<[f64; 2]> {
    let (first, second) = text.split_once(',')?;
    let along = |axis: &str| {
        let mut parts = [first, second].into_iter().filter_map(|part| part.split_once('='));
        let (_, number) = parts.find(|(name, _)| name.trim().eq_ignore_ascii_case(axis))?;
        number.trim().parse().ok().filter(|number: &f64| number.is_finite())
    };
    Some([along("x")?, along("y")?])
}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell((row, column)) => write!(f, "{row},{column}"),
            Self::Xy([x, y]) => write!(f, "x={x},y={y}"),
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

/// What a [`Named`] place is on one map. None of its cells is a wall.
#[derive(Clone)]
pub(super) enum Found {
    Outside,
    Cell(Point),
    Cells(Mask),
    /// With the number that a file has in each cell, in reading order.
    Labelled(Mask, Vec<i32>),
}

impl Found {
    pub(super) fn into_places(self) -> Places {
        let mut places = Places::default();
        self.add_to(&mut places);
        places
    }

    pub(super) fn add_to(self, places: &mut Places) {
        match self {
            Self::Outside => places.push(Place::Outside),
            Self::Cell(point) => places.push(Place::At(point)),
            Self::Cells(mask) | Self::Labelled(mask, _) => places.push_mask(mask),
        }
    }
}

/// The places that the values of `flag` stand for on `map`.
pub(super) fn find(map: &Map, flag: &str, names: &[Named]) -> Result<Places> {
    let mut places = Places::default();
    for name in names {
        find_one(map, flag, name, false)?.add_to(&mut places);
    }
    Ok(places)
}

/// The same on a map of costs, one by one. A file keeps its numbers if `wants_labels`.
pub(super) fn find_each(
    map: &CostMap,
    flag: &str,
    names: &[Named],
    wants_labels: bool,
) -> Result<Vec<Found>> {
    names.iter().map(|name| find_one(map, flag, name, wants_labels)).collect()
}

/// The middle of each of the `cells`, if the map lies somewhere.
pub(super) fn xy(
    georeferencing: &Georeferencing,
    cells: impl IntoIterator<Item = Point>,
) -> Option<Vec<[f64; 2]>> {
    georeferencing.cell_size()?;
    cells.into_iter().map(|cell| georeferencing.centre(cell)).collect()
}

/// Either kind of map.
trait Ground {
    fn shape(&self) -> (usize, usize);
    fn floor(&self) -> Mask;
    fn check(&self, point: Point) -> Result<(), PlaceError>;
    fn first_wall(&self, mask: &Mask) -> Option<Point>;
}

impl Ground for Map {
    fn shape(&self) -> (usize, usize) {
        (self.grid().height(), self.grid().width())
    }

    fn floor(&self) -> Mask {
        Mask::of(self.grid(), Cell::Floor)
    }

    fn check(&self, point: Point) -> Result<(), PlaceError> {
        self.grid().check(point)
    }

    fn first_wall(&self, mask: &Mask) -> Option<Point> {
        mask.clone().among(self.grid(), |word| !word.open()).iter().next()
    }
}

impl Ground for CostMap {
    fn shape(&self) -> (usize, usize) {
        (self.costs().height(), self.costs().width())
    }

    fn floor(&self) -> Mask {
        CostMap::floor(self)
    }

    fn check(&self, point: Point) -> Result<(), PlaceError> {
        let (height, width) = self.shape();
        let cost = self.costs().get(point).ok_or(PlaceError::OffMap { height, width })?;
        if cost.is_finite() { Ok(()) } else { Err(PlaceError::OnWall) }
    }

    fn first_wall(&self, mask: &Mask) -> Option<Point> {
        mask.iter().find(|&cell| self.check(cell).is_err())
    }
}

fn find_one<Cells>(map: &Map<Cells>, flag: &str, name: &Named, wants_labels: bool) -> Result<Found>
where
    Map<Cells>: Ground,
{
    let (mask, labels) = match *name {
        Named::Outside => return Ok(Found::Outside),
        Named::Cell(point) => {
            map.check(point).map_err(|error| anyhow!("{flag} {name} is {error}"))?;
            return Ok(Found::Cell(point));
        }
        Named::Xy(xy) => {
            let cell = cell_at(xy, map.georeferencing(), map);
            return cell.map(Found::Cell).map_err(|cause| anyhow!("{flag} {name} {cause}"));
        }
        Named::Floor => (map.floor(), None),
        Named::Label(label) => {
            let mask = map.mask(label).with_context(|| {
                let is_character = matches!(label, Label::Character(it) if !it.is_ascii_digit());
                let what = if is_character { "character" } else { "value" };
                format!("{flag} {name}: the map has no such {what}")
            })?;
            (mask.clone(), None)
        }
        Named::File(ref path) => {
            let file = open(path, wants_labels)?;
            check_fit(path, &file, map.shape(), map.georeferencing())?;
            (file.mask, file.labels)
        }
    };
    ensure!(mask.iter().next().is_some(), "{flag} {name}: there is no such cell");
    if let Some((row, column)) = map.first_wall(&mask) {
        bail!("{flag} {name} is on a wall, at row {row}, column {column}");
    }
    Ok(match labels {
        Some(labels) => Found::Labelled(mask, labels),
        None => Found::Cells(mask),
    })
}

/// The error goes on from the place's name.
fn cell_at(
    xy: [f64; 2],
    georeferencing: &Georeferencing,
    ground: &dyn Ground,
) -> Result<Point, String> {
    let (height, width) = ground.shape();
    let corners = [(0, 0), (height - 1, width - 1)].map(|cell| georeferencing.centre(cell));
    let [Some(first), Some(last)] = corners else {
        return Err("needs a map with georeferencing; on this one, give ROW,COLUMN".to_owned());
    };
    match georeferencing.cell_at(xy).map(|cell| (cell, ground.check(cell))) {
        Some((cell, Ok(()))) => Ok(cell),
        Some(((row, column), Err(PlaceError::OnWall))) => {
            Err(format!("is on a wall, at row {row}, column {column}"))
        }
        _ => Err(format!(
            "is off the map, whose first cell is at {} and whose last is at {}",
            Named::Xy(first),
            Named::Xy(last)
        )),
    }
}

fn open(path: &Path, wants_labels: bool) -> Result<PlaceFile> {
    ensure!(path != STDIN, "places cannot come from standard input");
    // For its checks. A named pipe can be opened only once.
    if path.is_file() || path.is_dir() || !path.exists() {
        input::open(path)?;
    }
    let file = if wants_labels { PlaceFile::open_with_labels(path) } else { PlaceFile::open(path) };
    file.map_err(|error| input::located(path, &error))
}

fn check_fit(
    path: &Path,
    file: &PlaceFile,
    shape @ (rows, columns): (usize, usize),
    georeferencing: &Georeferencing,
) -> Result<()> {
    let name = paths::name(path);
    let (height, width) = file.mask.shape();
    ensure!(
        (height, width) == shape,
        "the shape of {name} is {height} by {width}, but the map has {rows} rows and {columns} columns"
    );
    if let Some(difference) = georeferencing.difference(&file.georeferencing, shape) {
        bail!("the georeferencing of {name} differs from the map's: {difference}");
    }
    Ok(())
}
