//! Esri's ASCII grid: a few lines of `name value`, and then the numbers.

use jailbreak_core::words::counted;

use super::size::checked_sides;
use crate::error::abridged;
use crate::georeferencing::Transform;
use crate::map::meanings::Kind;
use crate::map::request::{Goal, Request};
use crate::map::sheet::Sheet;
use crate::map::value::{NoData, Value};
use crate::text::line::Line;
use crate::text::lines::{Lines, MAX_LINE_BYTES, MAX_ROW_BYTES};
use crate::text::{fields, tidy};
use crate::{Georeferencing, ReadError};

/// The lines that place the grid on the earth.
const POSITION: [&str; 7] =
    ["xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy"];

const USUAL_NO_DATA: f64 = -9999.0;

struct Header {
    sides: [usize; 2],
    no_data: f64,
    transform: Option<Transform>,
}

pub(super) fn starts(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|name| {
        name.eq_ignore_ascii_case("ncols") || name.eq_ignore_ascii_case("nrows")
    })
}

pub(super) fn read(mut lines: Lines, request: &Request) -> Result<Sheet, ReadError> {
    let Header { sides: [height, width], no_data, transform } = header(&mut lines, request.goal)?;
    let mut sheet = Sheet::new(request, Kind::Raster);
    let sidecars = request.sidecars;
    sidecars.refuse_mask()?;
    let auxiliary = sidecars.auxiliary()?;
    let no_data = auxiliary.no_data.unwrap_or(no_data);
    let missing = NoData::near(no_data);
    let own = Georeferencing { transform, system: sidecars.projection()?, ..Default::default() };
    sheet.georeferencing = sidecars.complete(own, auxiliary)?;
    sheet.expect([height, width])?;

    let mut row = Vec::new();
    // The format lets a row run over several lines. If the first does not, none may.
    let mut has_line_a_row = None;
    while let Some(line) = lines.take(MAX_ROW_BYTES)? {
        let mut count = 0;
        for field in tidy::text(&line.text, |_| false).split_ascii_whitespace() {
            if sheet.height == height {
                return Err(line.error("extra text after the last row of the grid"));
            }
            let number = fields::number(field).ok_or_else(|| {
                let shown = abridged(field);
                let (row, column) = (sheet.height, row.len());
                line.error(format_args!("'{shown}' at row {row}, column {column} is no number"))
            })?;
            row.push(match Value::number(number, Some(missing)) {
                Value::NoData(_) => Value::number(no_data, Some(missing)),
                value => value,
            });
            count += 1;
            if row.len() == width {
                sheet.line = line.number;
                sheet.push(&row).map_err(|fault| line.error(fault.cause))?;
                row.clear();
            }
        }
        if count > 0 && *has_line_a_row.get_or_insert(count == width) && count != width {
            let has = counted(count, "cell");
            return Err(line.error(format_args!("the row has {has}, but ncols is {width}")));
        }
    }
    if sheet.height < height {
        let cause =
            format_args!("truncated: the grid ends after {} of its {height} rows", sheet.height);
        return Err(ReadError::new(lines.number, b"", cause));
    }
    sheet.checked()
}

fn header(lines: &mut Lines, goal: Goal) -> Result<Header, ReadError> {
    let mut position = [None; POSITION.len()];
    let (mut sides, mut no_data, mut last_side) = ([None; 2], USUAL_NO_DATA, Line::default());
    while let Some(start) = lines.glimpse(MAX_LINE_BYTES)? {
        let text = tidy::text(start, |_| false).to_lowercase();
        let (name, value) = text.trim().split_once([' ', '\t']).unwrap_or((text.trim(), ""));
        if fields::number(name).is_some() {
            break;
        }
        let line = lines.take(MAX_LINE_BYTES)?.unwrap_or_default();
        let wrong = || line.error(format_args!("{name} must be followed by its number"));
        match name {
            "nrows" | "ncols" => {
                sides[usize::from(name == "ncols")] =
                    Some(value.trim().parse().map_err(|_| wrong())?);
                last_side = line;
            }
            "nodata_value" => no_data = fields::number(value.trim()).ok_or_else(wrong)?,
            "" => {}
            _ => {
                let unknown = || line.error("this is no line of an Esri grid's header, nor a row");
                let nth = POSITION.iter().position(|&known| known == name).ok_or_else(unknown)?;
                // No program writes thousands here, so a comma is a decimal comma.
                position[nth] = Some(value.trim().replace(',', ".").parse().map_err(|_| wrong())?);
            }
        }
    }
    let [Some(height), Some(width)] = sides else {
        return Err(last_side.error("an Esri grid's header has both ncols and nrows"));
    };
    let sides = checked_sides(&last_side, [height, width], goal)?;
    Ok(Header { sides, no_data, transform: transform(position, sides[0]) })
}

/// The header gives the bottom left of the grid, in the order of [`POSITION`].
fn transform(position: [Option<f64>; POSITION.len()], rows: usize) -> Option<Transform> {
    let [left, bottom, centre_x, centre_y, size, width, height] = position;
    let (width, height) = (width.or(size)?, height.or(size)?);
    let left = left.or(centre_x.map(|x| x - width / 2.0))?;
    let bottom = bottom.or(centre_y.map(|y| y - height / 2.0))?;
    Transform::new([left, bottom + rows as f64 * height], [width, 0.0], [0.0, -height])
}
