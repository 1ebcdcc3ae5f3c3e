//! Esri's ASCII grid: a few lines of `name value`, and then the numbers.

use jailbreak_core::words::counted;

use crate::ReadError;
use crate::error::abridged;
use crate::map::meanings::Kind;
use crate::map::sheet::Sheet;
use crate::map::value::Value;
use crate::map::{Legend, Map};
use crate::text::line::Line;
use crate::text::lines::{Lines, MAX_LINE_BYTES, MAX_ROW_BYTES};
use crate::text::{fields, tidy};

/// The lines that only place the grid on the earth.
const GEOREFERENCING: [&str; 7] =
    ["xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy"];

const USUAL_NO_DATA: f64 = -9999.0;

pub(super) fn starts(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|name| {
        name.eq_ignore_ascii_case("ncols") || name.eq_ignore_ascii_case("nrows")
    })
}

pub(super) fn read(mut lines: Lines, legend: &Legend) -> Result<Map, ReadError> {
    let ([height, width], no_data) = header(&mut lines)?;
    let (mut sheet, mut row) = (Sheet::new(legend, Kind::Raster), Vec::new());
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
            // GDAL may write the header's number with more precision than the cells have.
            let is_missing = number as f32 == no_data as f32;
            row.push(Value::number(if is_missing { no_data } else { number }, Some(no_data)));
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
    sheet.finish()
}

/// The height, the width and the number for no-data.
fn header(lines: &mut Lines) -> Result<([usize; 2], f64), ReadError> {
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
            _ if name.is_empty() || GEOREFERENCING.contains(&name) => {}
            _ => return Err(line.error("this is no line of an Esri grid's header, nor a row")),
        }
    }
    let [Some(height), Some(width)] = sides else {
        return Err(last_side.error("an Esri grid's header has both ncols and nrows"));
    };
    Ok((last_side.checked_sides([height, width])?, no_data))
}
