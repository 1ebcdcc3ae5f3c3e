//! The ends of many routes: rows of CSV, or a Moving AI scenario file.

use std::fmt;
use std::io::Read;

use jailbreak_core::{Grid, PlaceError, Point};

use crate::ReadError;
use crate::text::fields::{self, Separator};
use crate::text::lines::{Lines, MAX_LINE_BYTES};
use crate::text::tidy;

const EXPECTED: &str = "expected ROW,COLUMN,ROW,COLUMN, four whole numbers from 0";

/// Reads a start and a goal from each row, and checks them against a map.
#[doc(hidden)]
pub struct Pairs<'a> {
    lines: Lines<'a>,
    ground: Ground<'a>,
    layout: Layout,
}

/// The map that the pairs must lie on.
struct Ground<'a> {
    shape: (usize, usize),
    is_open: Box<dyn Fn(Point) -> bool + Send + 'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// No row has come yet, so there may be a title or the names of the columns.
    Unknown,
    Table,
    Scenario,
}

impl<'a> Pairs<'a> {
    /// It reads no further than the row that is asked for.
    pub fn new(source: impl Read + Send + 'a, grid: &'a Grid) -> Self {
        Self::on(source, (grid.height(), grid.width()), |point| grid.is_open(point))
    }

    /// The same on any map of this height and width. `is_open` hears only of cells that are on it.
    pub fn on(
        source: impl Read + Send + 'a,
        shape: (usize, usize),
        is_open: impl Fn(Point) -> bool + Send + 'a,
    ) -> Self {
        let ground = Ground { shape, is_open: Box::new(is_open) };
        Self { lines: Lines::new(source), ground, layout: Layout::Unknown }
    }

    fn read(&mut self) -> Result<Option<[Point; 2]>, ReadError> {
        loop {
            let number = self.lines.number + 1;
            let Some(line) = self.lines.next(MAX_LINE_BYTES)? else { return Ok(None) };
            let pair = self.layout.pair_in(&tidy::text(line, |_| false), &self.ground);
            if let Some(pair) = pair.map_err(|cause| ReadError::new(number, line, cause))? {
                return Ok(Some(pair));
            }
        }
    }
}

impl Iterator for Pairs<'_> {
    type Item = Result<[Point; 2], ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

impl fmt::Debug for Pairs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pairs").field("line", &self.lines.number).finish_non_exhaustive()
    }
}

impl Layout {
    /// There is none in an empty row or a heading.
    fn pair_in(&mut self, row: &str, ground: &Ground) -> Result<Option<[Point; 2]>, String> {
        let mut fields: Vec<&str> = Separator::of(row, |_| false).split(row).collect();
        while fields.pop_if(|field| fields::is_empty(field)).is_some() {}
        let [from_row, from_column, to_row, to_column] = match *self {
            _ if fields.is_empty() => return Ok(None),
            Self::Unknown if row.trim_start().starts_with("version ") => {
                *self = Self::Scenario;
                return Ok(None);
            }
            Self::Unknown if is_heading(&fields) => return check_names(&fields).map(|()| None),
            Self::Unknown | Self::Table => {
                *self = Self::Table;
                whole_numbers(&fields).ok_or(EXPECTED)?
            }
            Self::Scenario => scenario(row, ground.shape)?,
        };
        let pair = [(from_row, from_column), (to_row, to_column)];
        let (height, width) = ground.shape;
        for (row, column) in pair {
            if row >= height || column >= width {
                return Err(format!("{row},{column} is {}", PlaceError::OffMap { height, width }));
            } else if !(ground.is_open)((row, column)) {
                return Err(format!("{row},{column} is {}", PlaceError::OnWall));
            }
        }
        Ok(Some(pair))
    }
}

fn whole_numbers<const N: usize>(fields: &[&str]) -> Option<[usize; N]> {
    let whole = |field: &str| {
        let number = field.parse().ok().or_else(|| fields::number(field))?;
        (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
    };
    let fields: [&str; N] = fields.try_into().ok()?;
    let numbers = fields.map(whole);
    numbers.iter().all(Option::is_some).then(|| numbers.map(Option::unwrap_or_default))
}

/// Every field has letters, and none is a number such as `nan`.
fn is_heading(fields: &[&str]) -> bool {
    let is_words =
        |field: &&str| field.contains(char::is_alphabetic) && fields::number(field).is_none();
    fields.iter().all(is_words)
}

/// Refuses names such as `x1,y1,x2,y2`, under which the numbers would be read the wrong way round.
fn check_names(names: &[&str]) -> Result<(), String> {
    for (position, name) in names.iter().enumerate().filter(|_| names.len() == 4) {
        let name = name.to_lowercase();
        let ends_in = |axis: char| {
            name.split(|it: char| !it.is_alphabetic()).any(|word| word.ends_with(axis))
        };
        let is_column = name.contains("col") || (!name.contains("row") && ends_in('x'));
        let is_row = name.contains("row") || (!is_column && ends_in('y'));
        if [is_column, is_row][position % 2] {
            return Err(
                "the columns must be in the order ROW,COLUMN,ROW,COLUMN, so y before x".into()
            );
        }
    }
    Ok(())
}

/// The fields are a bucket, the map's name, its width and height, x and y of both ends, and a length.
fn scenario(row: &str, (rows, columns): (usize, usize)) -> Result<[usize; 4], String> {
    let fields: Vec<&str> = row.split_whitespace().collect();
    let numbers = fields.get(2..).and_then(|rest| whole_numbers(&rest.last_chunk::<7>()?[..6]));
    let [width, height, from_x, from_y, to_x, to_y] =
        numbers.ok_or("expected the nine fields of a Moving AI scenario")?;
    if (height, width) != (rows, columns) {
        return Err(format!(
            "the scenario is for a map of height {height} and width {width}, not {rows} and {columns}"
        ));
    }
    Ok([from_y, from_x, to_y, to_x])
}
