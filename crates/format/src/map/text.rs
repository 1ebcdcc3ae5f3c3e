//! Maps of text: plain rows, CSV and Moving AI.

use jailbreak_core::internal::{Vectors, check_size};
use jailbreak_words::counted;

use super::heading::{Heading, Sides, Size, is_blank};
use super::legend::Legend;
use super::sheet::Sheet;
use super::split::{advice_on_gaps, has_empty_field, indent, split};
use super::{Format, Map};
use crate::lines::{Lines, MAX_LINE_BYTES};
use crate::squeeze::{is_ascii_gap, squeeze};
use crate::{ReadError, tidy};

/// NumPy's `savetxt` takes 26 bytes for a cell.
const MAX_BYTES_PER_CELL: usize = 32;

pub(super) fn read(mut lines: Lines, legend: &Legend, vectors: Vectors) -> Result<Map, ReadError> {
    let heading = Heading::read(&mut lines, legend)?;
    let (format, alphabet) = match heading.size {
        Size::MovingAi { .. } => (Format::MovingAi, legend.for_moving_ai()),
        Size::Judge { .. } | Size::Unstated => (Format::Rows, legend.for_rows()),
    };
    let mut body = Body {
        sheet: Sheet::new(alphabet, vectors),
        stated: heading.sides()?,
        first_row: None,
        is_closed: false,
        squeezed: Vec::new(),
    };
    for line in &heading.rows {
        body.take(line.number, &line.text)?;
    }
    loop {
        let (number, width) = (lines.number + 1, body.width().unwrap_or(0));
        let Some(line) = lines.next(MAX_LINE_BYTES + MAX_BYTES_PER_CELL * width)? else { break };
        body.take(number, line)?;
    }
    match &body.stated {
        Some(sides) if body.sheet.height < sides.height => Err(sides.line.error(format_args!(
            "truncated: the map needs {}, but the input ends after {}",
            counted(sides.height, "row"),
            body.sheet.height
        ))),
        _ if body.sheet.height == 0 => Err(ReadError::new(
            lines.number.max(1),
            b"",
            "the input is empty: expected the rows of a map",
        )),
        _ => Ok(Map { title_lines: heading.title_lines, ..body.sheet.into_map(format) }),
    }
}

/// The rows under the heading.
struct Body {
    sheet: Sheet,
    stated: Option<Sides>,
    first_row: Option<FirstRow>,
    /// The last row or a code fence has passed.
    is_closed: bool,
    squeezed: Vec<u8>,
}

struct FirstRow {
    number: u64,
    /// The empty fields before its first cell.
    indent: usize,
    advice: Option<&'static str>,
}

impl Body {
    fn width(&self) -> Option<usize> {
        let stated = self.stated.as_ref().map(|sides| sides.width);
        stated.or(self.first_row.as_ref().map(|_| self.sheet.width))
    }

    fn take(&mut self, number: u64, line: &[u8]) -> Result<(), ReadError> {
        if self.is_closed {
            if tidy::is_closing(line) {
                return Ok(());
            }
            return Err(ReadError::new(number, line, "extra text after the last row of the map"));
        }
        let indent = match self.take_evenly_spaced(line) {
            Some(indent) => indent,
            None if is_blank(line, &self.sheet.alphabet) => return Ok(()),
            None if self.is_fence(line) => {
                self.is_closed = true;
                return Ok(());
            }
            None => self.take_untidy(number, line)?,
        };
        let alphabet = &self.sheet.alphabet;
        let first = self.first_row.get_or_insert_with(|| FirstRow {
            number,
            indent,
            advice: advice_on_gaps(line, alphabet),
        });
        // Editors trim a row of spaces to nothing, and skipping it would move the rows below.
        let due = first.number + self.sheet.height as u64 - 1;
        if number > due && self.stated.is_none() && alphabet.has(' ') {
            let cause = "this line is empty; fill it with spaces if it is a row, or else remove it";
            return Err(ReadError::new(due, b"", cause));
        }
        self.is_closed =
            self.stated.as_ref().is_some_and(|sides| sides.height == self.sheet.height);
        check_size(self.sheet.height, self.sheet.width)
            .map_err(|error| ReadError::new(number, line, error))
    }

    /// `~~~` may as well be water, which must not end the map in silence.
    fn is_fence(&self, line: &[u8]) -> bool {
        line.len() < 64 && {
            let words = tidy::words(line);
            let is_like_row = words.starts_with('~') && self.width() == Some(words.len());
            tidy::is_fence(&words) && tidy::is_closing(line) && !is_like_row
        }
    }

    /// Takes the line if it is plainly the next row, and returns its indent.
    fn take_evenly_spaced(&mut self, line: &[u8]) -> Option<usize> {
        let is_gap = |byte| is_ascii_gap(byte) && !self.sheet.alphabet.has(byte.into());
        let gaps = squeeze(line, is_gap, &mut self.squeezed)?;
        let indent = indent(str::from_utf8(gaps.before).ok()?, line);
        let fits = self.width().is_none_or(|width| width == self.squeezed.len())
            && self.is_in_line(indent)
            && !has_empty_field(str::from_utf8(gaps.between).ok()?);
        (fits && self.sheet.push_ascii(&self.squeezed).is_ok()).then_some(indent)
    }

    fn take_untidy(&mut self, number: u64, line: &[u8]) -> Result<usize, ReadError> {
        let row = split(line, &self.sheet.alphabet, self.sheet.height, self.stated.is_some());
        let row = row.map_err(|(offset, cause)| {
            if self.sheet.height == 0 && is_column_names(line) {
                let cause =
                    "this line names or numbers the columns; save the map without header and index";
                return ReadError::new(number, line, cause);
            }
            ReadError::pointing(number, line, Some(offset), cause)
        })?;
        if self.width().is_some_and(|width| width != row.cells.len()) {
            return Err(ReadError::new(number, line, self.wrong_length(line, row.cells.len())));
        }
        if !self.is_in_line(row.indent) {
            let cause =
                "the row starts in another column than the first: every cell needs a character";
            return Err(ReadError::new(number, line, cause));
        }
        self.sheet.push_symbols(&row.cells);
        Ok(row.indent)
    }

    fn is_in_line(&self, indent: usize) -> bool {
        self.stated.is_some() || self.first_row.as_ref().is_none_or(|first| first.indent == indent)
    }

    fn wrong_length(&self, line: &[u8], cells: usize) -> String {
        let width = self.width().unwrap_or(0);
        let reference = match (&self.stated, &self.first_row) {
            (Some(sides), _) => format!("line {} gives a width of {width}", sides.line.number),
            (None, first) => {
                format!("line {} has {width}", first.as_ref().map_or(1, |row| row.number))
            }
        };
        let advice = match &self.stated {
            Some(sides) if self.sheet.height == 0 && cells == sides.height => {
                "; are the sides swapped?"
            }
            _ => advice_on_gaps(line, &self.sheet.alphabet)
                .or(self.first_row.as_ref().and_then(|first| first.advice))
                .unwrap_or_default(),
        };
        let fault = if cells < width { "short" } else { "long" };
        format!(
            "the row is too {fault}: it has {}, but {reference}{advice}",
            counted(cells, "cell")
        )
    }
}

/// Whether the line is `0,1,2,3` or `A,B,C,D` or the like, as tables have above them.
fn is_column_names(line: &[u8]) -> bool {
    let words = tidy::words(&line[..line.len().min(64)]).to_lowercase() + " ";
    ["0 1 2 3 ", "1 2 3 4 ", "a b c "].iter().any(|start| words.starts_with(start))
}
