//! Maps of text. Under its heading, each is rows of characters, a table, or a format of its own.

mod body;
mod brackets;
mod characters;
mod esri;
mod numbering;
mod size;
mod table;

use std::io::Read;

use self::body::{Body, Row};
use self::size::Size;
use super::Legend;
use super::meanings::{Kind, Meanings};
use super::request::{Goal, Request};
use super::sheet::Sheet;
use crate::ReadError;
use crate::text::heading::{Alphabet, Heading, Opening};
use crate::text::lines::Lines;

pub(super) fn read(source: impl Read + Send, request: &Request) -> Result<Sheet, ReadError> {
    let (mut lines, alphabet) = (Lines::new(source), alphabet(request));
    let Heading { title, opening } = heading(&mut lines, &alphabet)?;
    let goal = request.goal;
    let (size, taken) = match opening {
        Opening::Format(line) if size::starts_moving_ai(&line) => {
            (Some(Size::of_moving_ai(&mut lines, &alphabet, goal)?), Vec::new())
        }
        Opening::Format(line) => {
            let mut sheet = match brackets::start(&line, &alphabet) {
                Some(start) => brackets::read(lines, start, request)?,
                None => esri::read(lines, request)?,
            };
            sheet.title_lines = title.len();
            return Ok(sheet);
        }
        Opening::Count(line) => {
            (Some(Size::under_count(&line, &mut lines, &alphabet, goal)?), Vec::new())
        }
        Opening::Sides(line) => (Some(Size::on(line, goal)?), Vec::new()),
        Opening::Rows(taken) => (None, taken),
    };
    let heading_end = size.as_ref().map(Size::last_line).or(title.last().map(|line| line.number));
    let mut body = Body::new(lines, taken, size, &alphabet);
    let mut sheet = rows(&mut body, request, heading_end.unwrap_or(0))?;
    sheet.title_lines = title.len();
    Ok(sheet)
}

/// Whether the text has a count or two sides above its rows.
pub(super) fn has_judges_heading(start: &[u8]) -> bool {
    heading(&mut Lines::new(start), &alphabet(&Legend::new().request(Goal::Cells)))
        .is_ok_and(|heading| matches!(heading.opening, Opening::Count(_) | Opening::Sides(_)))
}

/// Until the rows tell their kind, they may hold characters and numbers alike.
fn alphabet(request: &Request) -> Meanings {
    Meanings::new(request, Kind::Table, |number| number)
}

fn heading(lines: &mut Lines, alphabet: &dyn Alphabet) -> Result<Heading, ReadError> {
    Heading::read(lines, alphabet, |line| {
        size::starts_moving_ai(line)
            || esri::starts(line)
            || brackets::start(line, alphabet).is_some()
    })
}

fn rows(body: &mut Body, request: &Request, heading_end: u64) -> Result<Sheet, ReadError> {
    let first: Vec<Row> = body.first_rows()?;
    let sheet = if body.size.as_ref().is_some_and(Size::is_moving_ai) {
        characters::read(body, request, Kind::MovingAi)
    } else if table::is_table(&first, body, request) {
        table::read(body, &first, request, heading_end)
    } else {
        characters::read(body, request, Kind::Rows)
    };
    sheet.map_err(|error| match first.first() {
        Some(row) if row.number == error.line() && table::may_be_heading(&row.text) => {
            error.with_advice("; if this line is a title or names the columns, remove it")
        }
        _ => error,
    })
}
