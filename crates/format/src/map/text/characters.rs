//! Rows in which each character is a cell.

use super::body::{Body, Row, check_shape};
use super::size::Size;
use crate::ReadError;
use crate::map::meanings::Kind;
use crate::map::request::Request;
use crate::map::sheet::{Fault, Sheet};
use crate::map::value::Value;
use crate::text::heading::Alphabet;
use crate::text::tidy;

pub(super) const IF_SPACE_IS_FLOOR: &str = "; if a space is floor, add --floor ' '";

pub(super) fn read(body: &mut Body, request: &Request, kind: Kind) -> Result<Sheet, ReadError> {
    let mut sheet = Sheet::new(request, kind);
    if body.alphabet.has(' ') {
        with_spaces(body, &mut sheet)?;
    } else {
        without_spaces(body, &mut sheet)?;
    }
    body.finish(sheet)
}

fn without_spaces(body: &mut Body, sheet: &mut Sheet) -> Result<(), ReadError> {
    let (alphabet, mut first_indent) = (body.alphabet, None);
    body.for_each(|row, size| {
        let pushed = match size {
            Some(size) => push_of_stated_size(sheet, row, size, alphabet),
            None => {
                let is_any_of = |marks: &str, it| marks.contains(it) && !alphabet.has(it);
                let unindented = row.text.trim_start_matches(|it| is_any_of(" \t\"", it));
                let indent = &row.text[..row.text.len() - unindented.len()];
                if first_indent.get_or_insert_with(|| indent.to_owned()) != indent {
                    let cause = "the row is not indented like the one before it";
                    return Err(row.error(cause).with_advice(IF_SPACE_IS_FLOOR));
                }
                let cells = unindented.trim_end_matches(|it| is_any_of(" \t\",;", it));
                push(sheet, row, cells, None)
            }
        };
        let may_lack_spaces =
            |error: &ReadError| error.culprit().is_none() && row.text.contains(' ');
        pushed
            .map_err(|it| if may_lack_spaces(&it) { it.with_advice(IF_SPACE_IS_FLOOR) } else { it })
    })
}

/// The size shows that no gap was meant as a cell, so gaps may stand anywhere.
fn push_of_stated_size(
    sheet: &mut Sheet,
    row: &Row,
    size: &Size,
    alphabet: &dyn Alphabet,
) -> Result<(), ReadError> {
    let is_gap = |character| tidy::is_gap(character) && !alphabet.has(character);
    let cells = row.text.trim_matches(is_gap);
    if sheet.height > 0 && cells.len() == sheet.width && cells.is_ascii() {
        return push(sheet, row, cells, Some(size));
    }
    let row = Row { number: row.number, text: cells.replace(is_gap, "").into() };
    push(sheet, &row, &row.text, Some(size))
}

/// Editors trim the spaces from the ends of rows, so the width is known only after the last.
fn with_spaces(body: &mut Body, sheet: &mut Sheet) -> Result<(), ReadError> {
    let (mut rows, mut width) = (Vec::new(), 0);
    body.for_each(|row, _| {
        width = width.max(row.text.chars().count());
        rows.push(row.kept());
        sheet.meanings.goal.check_size(rows.len(), width).map_err(|error| row.error(error))
    })?;
    if let Some(size) = &body.size {
        let [height, stated_width] = size.sides;
        if [width, rows.len()] != size.sides {
            width = stated_width;
            restore_empty_rows(&mut rows, size.last_line(), height, body.last_line());
        }
    }
    for Row { number, text } in rows {
        let spaces = " ".repeat(width.saturating_sub(text.chars().count()));
        let row = Row { number, text: (text.into_owned() + &spaces).into() };
        push(sheet, &row, &row.text, body.size.as_ref())?;
    }
    Ok(())
}

/// If the `height` lines after `heading` hold all the rows, the empty ones among them are rows too.
fn restore_empty_rows(rows: &mut Vec<Row>, heading: u64, height: usize, last_line: u64) {
    let end = heading + height as u64;
    if end <= last_line && rows.last().is_none_or(|row| row.number <= end) {
        let mut written = std::mem::take(rows).into_iter().peekable();
        rows.extend((heading + 1..=end).map(|number| {
            written.next_if(|row| row.number == number).unwrap_or(Row { number, text: "".into() })
        }));
    }
}

/// `cells` is a slice of the `row`.
fn push(sheet: &mut Sheet, row: &Row, cells: &str, size: Option<&Size>) -> Result<(), ReadError> {
    let pushed = if cells.is_ascii() {
        check_shape(row, cells.len(), sheet, size)?;
        sheet.push_bytes(cells.as_bytes().as_chunks().0, |[byte]| Value::Character(byte.into()))
    } else {
        let characters: Vec<Value> = cells.chars().map(Value::Character).collect();
        check_shape(row, characters.len(), sheet, size)?;
        sheet.push(&characters)
    };
    sheet.line = row.number;
    pushed.map_err(|Fault { column, cause }| {
        let offset = cells.char_indices().nth(column).map_or(0, |(offset, _)| offset);
        row.error_at(&cells[offset..], cause)
    })
}
