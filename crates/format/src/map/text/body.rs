//! The lines under a heading: which are rows, and whether those make one whole map.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt::Display;

use jailbreak_core::words::counted;

use super::size::Size;
use crate::ReadError;
use crate::map::sheet::Sheet;
use crate::text::heading::{Alphabet, is_blank};
use crate::text::line::Line;
use crate::text::lines::{Lines, MAX_ROW_BYTES};
use crate::text::{fields, tidy};

/// So many short rows tell a column of numbers from rows of characters.
const FIRST_ROWS: usize = 16;

/// A line that is not blank, in plain characters.
#[derive(Clone)]
pub(super) struct Row<'a> {
    pub(super) number: u64,
    pub(super) text: Cow<'a, str>,
}

impl Row<'_> {
    pub(super) fn error(&self, cause: impl Display) -> ReadError {
        ReadError::new(self.number, self.text.as_bytes(), cause)
    }

    /// An error about `part`, which is a slice of the text.
    pub(super) fn error_at(&self, part: &str, cause: impl Display) -> ReadError {
        let offset = part.as_bytes().first().and_then(|it| self.text.as_bytes().element_offset(it));
        ReadError::pointing(self.number, self.text.as_bytes(), offset, cause)
    }

    pub(super) fn kept(&self) -> Row<'static> {
        Row { number: self.number, text: Cow::Owned(self.text.to_string()) }
    }
}

pub(super) struct Body<'a> {
    lines: Lines<'a>,
    /// Lines that were taken from `lines`, and are yet to be visited.
    ahead: VecDeque<Line>,
    pub(super) size: Option<Size>,
    pub(super) alphabet: &'a dyn Alphabet,
}

impl<'a> Body<'a> {
    pub(super) fn new(
        lines: Lines<'a>,
        taken: Vec<Line>,
        size: Option<Size>,
        alphabet: &'a dyn Alphabet,
    ) -> Self {
        Self { lines, ahead: taken.into(), size, alphabet }
    }

    /// Two rows or more, if there are so many. They will still be visited.
    pub(super) fn first_rows(&mut self) -> Result<Vec<Row<'static>>, ReadError> {
        let mut rows: Vec<Row> = Vec::new();
        for nth in 0..4 * FIRST_ROWS {
            if nth == self.ahead.len() {
                self.ahead.extend(self.lines.take(MAX_ROW_BYTES)?);
            }
            let Some(line) = self.ahead.get(nth) else { break };
            let row = row_on(line.number, &line.text, self.alphabet);
            if !is_blank(&row.text, self.alphabet)
                && (rows.is_empty() || !tidy::is_closing(&line.text))
            {
                rows.push(row.kept());
            }
            if rows.len() == FIRST_ROWS || rows.len() >= 2 && row.text.len() > 64 {
                break;
            }
        }
        Ok(rows)
    }

    /// Visits each row, and refuses what may be the start of a second map.
    pub(super) fn for_each(
        &mut self,
        mut visit: impl FnMut(&Row, Option<&Size>) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let (mut spacing, mut first_length, mut is_closed) = (Spacing::default(), None, false);
        loop {
            let (ahead, number) = (self.ahead.pop_front(), self.lines.number + 1);
            let row = match &ahead {
                Some(line) => row_on(line.number, &line.text, self.alphabet),
                None => match self.lines.next(MAX_ROW_BYTES)? {
                    Some(text) => row_on(number, text, self.alphabet),
                    None => break,
                },
            };
            if is_blank(&row.text, self.alphabet) {
                spacing.pass_blank(&row);
            } else if first_length.is_some_and(|it| is_closing_fence(&row.text, it, self.alphabet))
            {
                is_closed = true;
            } else if is_closed && !row.text.trim().is_empty() {
                return Err(row.error(EXTRA_TEXT));
            } else if !is_closed {
                if self.size.is_none() {
                    spacing.pass_row(row.number, self.alphabet)?;
                }
                first_length.get_or_insert_with(|| row.text.trim().chars().count());
                visit(&row, self.size.as_ref())?;
            }
        }
        spacing.finish()
    }

    /// The number of the last line that was read.
    pub(super) fn last_line(&self) -> u64 {
        self.lines.number
    }

    /// Checks the `sheet`, once every row is on it.
    pub(super) fn finish(&self, sheet: Sheet) -> Result<Sheet, ReadError> {
        if let Some(size) = &self.size {
            let height = size.height_for(sheet.width).unwrap_or(size.sides[0]);
            if sheet.height < height {
                return Err(size.line.error(format_args!(
                    "truncated: the map needs {}, but the input ends after {}",
                    counted(height, "row"),
                    sheet.height
                )));
            }
        }
        if sheet.height == 0 {
            let cause = "the input is empty: expected the rows of a map";
            return Err(ReadError::new(self.lines.number.max(1), b"", cause));
        }
        sheet.checked()
    }
}

const EXTRA_TEXT: &str = "extra text after the last row of the map";

/// Refuses a `row` of so many `cells`, unless it can be the next on the `sheet`.
pub(super) fn check_shape(
    row: &Row,
    cells: usize,
    sheet: &Sheet,
    size: Option<&Size>,
) -> Result<(), ReadError> {
    let (has, width) = (|| counted(cells, "cell"), sheet.width);
    match size {
        Some(size) if size.height_for(width) == Some(sheet.height) => Err(row.error(EXTRA_TEXT)),
        Some(size @ Size { sides: [first, second], line, .. })
            if sheet.height == 0 && size.height_for(cells).is_none() =>
        {
            Err(row.error(format_args!(
                "the row has {}, but line {} gives the sides {first} and {second}",
                has(),
                line.number
            )))
        }
        _ if sheet.fits(cells) => Ok(()),
        _ => Err(row.error(format_args!(
            "the row is too {}: it has {}, but line {} has {width}",
            if cells < width { "short" } else { "long" },
            has(),
            sheet.line
        ))),
    }
}

fn row_on<'a>(number: u64, line: &'a [u8], alphabet: &dyn Alphabet) -> Row<'a> {
    let text = tidy::text(line, |character| alphabet.has(character));
    // A spreadsheet puts quotes round a whole row that was pasted into one of its cells.
    if let Some((inside, rest)) = text.strip_prefix('"').and_then(|text| text.split_once('"'))
        && is_blank(rest, alphabet)
        && fields::number(inside).is_none()
        && !alphabet.has('"')
    {
        return Row { number, text: Cow::Owned(inside.to_owned()) };
    }
    Row { number, text }
}

/// `~~~` may as well be water, which must not end the map in silence.
fn is_closing_fence(text: &str, row_length: usize, alphabet: &dyn Alphabet) -> bool {
    let text = text.trim();
    let is_fence_of = |mark| text.chars().all(|it| it == mark) && !alphabet.has(mark);
    tidy::is_fence(text) && (is_fence_of('`') || is_fence_of('~') && text.len() != row_length)
}

/// Empty lines between rows are harmless only if they stand between every two.
#[derive(Default)]
struct Spacing {
    rows: usize,
    first_row: u64,
    last_row: u64,
    /// From the first row's line to the second's.
    step: u64,
    /// The lines between those have separators, as a spreadsheet's row has whose cells are empty.
    has_empty_cells: bool,
}

impl Spacing {
    fn pass_blank(&mut self, line: &Row) {
        self.has_empty_cells |= self.rows == 1 && !line.text.trim_matches(' ').is_empty();
    }

    fn pass_row(&mut self, number: u64, alphabet: &dyn Alphabet) -> Result<(), ReadError> {
        let step = number - self.last_row;
        match self.rows {
            0 => self.first_row = number,
            // Editors trim a row of spaces to nothing.
            _ if step > 1 && alphabet.has(' ') => {
                let cause =
                    "this line is empty; fill it with spaces if it is a row, or else remove it";
                return Err(ReadError::new(self.last_row + 1, b"", cause));
            }
            1 => self.step = step,
            _ if step > self.step => return Err(empty_row(self.last_row + 1)),
            _ if step < self.step => return Err(empty_row(self.first_row + 1)),
            _ => {}
        }
        (self.rows, self.last_row) = (self.rows + 1, number);
        Ok(())
    }

    /// Two rows are too few to show that a row of empty cells only spaces them out.
    fn finish(&self) -> Result<(), ReadError> {
        if self.rows == 2 && self.has_empty_cells {
            Err(empty_row(self.first_row + 1))
        } else {
            Ok(())
        }
    }
}

pub(super) fn empty_row(line: u64) -> ReadError {
    let cause = "an empty row, which may part two maps; remove it, fill it, or keep only one map";
    ReadError::new(line, b"", cause)
}
