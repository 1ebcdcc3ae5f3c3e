//! Tables: a cell is a number or a character, with a separator or spaces between every two.

use jailbreak_core::unstable::check_size;

use super::body::{Body, Row, check_shape};
use super::characters::IF_SPACE_IS_FLOOR;
use super::numbering::{BareNumbering, numbered_columns};
use super::size::Size;
use crate::ReadError;
use crate::map::label::{Label, Pattern};
use crate::map::meanings::Kind;
use crate::map::request::{Goal, Request};
use crate::map::sheet::{Fault, Sheet};
use crate::map::value::{Value, not_a_value};
use crate::text::fields::{self, Separator, is_digits, is_empty};
use crate::text::heading::{Alphabet, has_words};
use crate::text::squeeze::squeeze;
use crate::text::tidy;

/// Whether the `first` rows of the `body` are a table's, and not rows of characters.
pub(super) fn is_table(first: &[Row], body: &Body, request: &Request) -> bool {
    let Some(row) = first.first() else { return false };
    let separator = Separator::of(&row.text, |mark| body.alphabet.has(mark));
    if separator == Separator::Spaces && body.alphabet.has(' ') {
        return false;
    }
    let fields = || separator.split(&row.text).filter(|field| !is_empty(field));
    match separator {
        _ if fields().nth(1).is_none() => is_one_column(first, body, request),
        // People also draw with these two, as in `#  ##` and `..|..`.
        Separator::Spaces | Separator::Mark('|') => {
            let numbers = fields().filter(|field| fields::number(field).is_some()).count();
            fields().all(|field| Value::of_field(field).is_some()) || 2 * numbers > fields().count()
        }
        Separator::Mark(_) => true,
    }
}

/// `1.0` is one number, but `10` is two cells unless a flag or the other rows tell otherwise.
fn is_one_column(first: &[Row], body: &Body, request: &Request) -> bool {
    let fields: Vec<&str> = first.iter().map(|row| row.text.trim_matches(tidy::is_gap)).collect();
    let patterns = || request.legend.patterns();
    let is_spelled_out = |field: &&str| {
        field.len() > 1 && !is_digits(field) && !field.starts_with('.') && !field.ends_with('.')
    };
    let is_named = |field: &&str| {
        field.parse().is_ok_and(|it| patterns().any(|own| own == Pattern::One(Label::Number(it))))
    };
    let is_ragged = fields.iter().any(|field| field.len() != fields[0].len());
    // Where each digit is a cost, ragged rows have more likely lost one.
    let has_digit_costs = request.goal == Goal::Costs && request.legend.takes_numbers_as_costs();
    let names_values = !has_digit_costs && patterns().any(|pattern| !pattern.is_character());
    let may_be_one = body.size.as_ref().is_none_or(|size| size.sides.contains(&1))
        && fields.iter().all(|field| Value::of_field(field).is_some());
    let must_be_one = fields.iter().any(is_spelled_out)
        || fields.iter().all(|field| field.len() == 1 || is_named(field))
        || is_ragged && names_values;
    may_be_one && must_be_one || numbered_columns(first).is_some()
}

/// Whether a first row that is refused may be a title, or name the columns.
pub(super) fn may_be_heading(row: &str) -> bool {
    has_words(row) || tidy::words(row.as_bytes()).to_lowercase().starts_with("a b")
}

pub(super) fn read(
    body: &mut Body,
    first: &[Row],
    request: &Request,
    heading_end: u64,
) -> Result<Sheet, ReadError> {
    let numbered_columns = numbered_columns(first).filter(|_| body.size.is_none());
    let mut table = Table {
        sheet: Sheet::new(request, Kind::Table),
        alphabet: body.alphabet,
        numbered_columns,
        numbering: BareNumbering::default(),
        first_row: None,
        even_gaps: None,
        squeezed: Vec::new(),
        values: Vec::new(),
    };
    let header = first.first().filter(|_| numbered_columns.is_some()).map(|row| row.number);
    body.for_each(
        |row, size| if Some(row.number) == header { Ok(()) } else { table.take(row, size) },
    )?;

    // A stated size settles it, and a file of places must have the size of its map.
    let is_size_known = body.size.is_some() || !matches!(request.goal, Goal::Cells | Goal::Costs);
    if let (false, None, Some(row)) = (is_size_known, header, first.first())
        && let Some(cause) = table.numbering.objection(table.sheet.height)
    {
        return Err(row.error(cause));
    }
    let start = table.first_row.map(|(row, indent)| (row.number, indent));
    let mut sheet = body.finish(table.sheet)?;
    if let Some((line, indent)) = start
        && (indent > 0 || header.unwrap_or(line) > heading_end + 1)
    {
        sheet.notes.push(format!(
            "the map starts on line {line}, in field {}: that is its cell 0,0",
            indent + 1
        ));
    }
    Ok(sheet)
}

struct Table<'a> {
    sheet: Sheet,
    alphabet: &'a dyn Alphabet,
    /// How many columns a header numbers. Each row then starts with its number.
    numbered_columns: Option<usize>,
    numbering: BareNumbering,
    /// With the number of empty fields before its first cell.
    first_row: Option<(Row<'static>, usize)>,
    /// The gaps before and between the cells of an earlier row, if each cell was one byte.
    even_gaps: Option<[Vec<u8>; 2]>,
    squeezed: Vec<u8>,
    values: Vec<Value>,
}

impl Table<'_> {
    /// A row with the same even gaps as an earlier one needs no parsing: every n-th byte is a cell.
    fn take(&mut self, row: &Row, size: Option<&Size>) -> Result<(), ReadError> {
        let text = if self.numbered_columns.is_some() { self.after_index(row)? } else { &row.text };
        let gaps = squeeze(text.as_bytes(), &mut self.squeezed).map(|it| [it.before, it.between]);
        let is_like_earlier = self.squeezed.len() == self.sheet.width
            && gaps.zip(self.even_gaps.as_ref()).is_some_and(|(own, earlier)| *earlier == own);
        if !is_like_earlier {
            self.split(row, text, size)?;
            let is_even = self.squeezed.len() == self.values.len();
            self.even_gaps = gaps.filter(|_| is_even).map(|gaps| gaps.map(<[u8]>::to_vec));
            self.sheet.line = row.number;
            self.numbering.pass(self.values.iter().copied());
            return self.sheet.push(&self.values).map_err(|fault| self.located(row, text, fault));
        }
        check_shape(row, self.squeezed.len(), &self.sheet, size)?;
        self.sheet.line = row.number;
        self.numbering.pass(self.squeezed.iter().map(|&byte| Value::in_table(byte.into())));
        let cells = self.squeezed.as_chunks().0;
        self.sheet.push_bytes(cells, |[byte]| Value::in_table(byte.into())).or_else(|fault| {
            // What was taken for a cell may be a gap, and then the row has another fault.
            self.split(row, text, size)?;
            Err(self.located(row, text, fault))
        })
    }

    fn located(&self, row: &Row, text: &str, Fault { column, cause }: Fault) -> ReadError {
        let mut cells = self.separator(&row.text).split(text).skip_while(|it| self.is_void(it));
        row.error_at(cells.nth(column).unwrap_or_default(), cause)
    }

    fn separator(&self, text: &str) -> Separator {
        Separator::of(text, |mark| self.alphabet.has(mark))
    }

    fn is_void(&self, field: &str) -> bool {
        is_empty(field) && !(field == " " && self.alphabet.has(' '))
    }

    fn after_index<'a>(&self, row: &'a Row) -> Result<&'a str, ReadError> {
        let (text, due) = (row.text.trim_start(), self.sheet.height);
        let is_separator = |mark| mark != '"' && tidy::is_gap(mark);
        match text.split_once(is_separator) {
            Some((index, rest)) if fields::number(index.trim_matches('"')) == Some(due as f64) => Ok(rest),
            _ => Err(row.error(format_args!(
                "the rows are numbered, but this one is not {due}; save the table without header and index"
            ))),
        }
    }

    /// Replaces the values by those of `text`, which is the end of the `row`.
    fn split(&mut self, row: &Row, text: &str, size: Option<&Size>) -> Result<(), ReadError> {
        let separator = self.separator(&row.text);
        let (mut indent, mut has_ended) = (0, false);
        self.values.clear();
        for field in separator.split(text) {
            let column = self.values.len();
            if self.is_void(field) {
                indent += usize::from(column == 0);
                has_ended = column > 0;
            } else if has_ended {
                return Err(empty_cell(row, self.sheet.height, column));
            } else {
                let value = Value::of_field(field).ok_or_else(|| self.no_value(row, field))?;
                check_size(1, column + 1).map_err(|error| row.error(error))?;
                self.values.push(value);
            }
        }
        if separator == Separator::Spaces && size.is_none() && !self.is_mostly_numbers() {
            self.check_spaces(row)?;
        }
        self.check_edges(row, indent, || separator.split(text).count())?;
        check_shape(row, self.values.len(), &self.sheet, size)
    }

    fn is_mostly_numbers(&self) -> bool {
        let numbers = self.values.iter().filter(|value| matches!(value, Value::Number(_)));
        2 * numbers.count() > self.values.len()
    }

    /// Between characters, any space but the one that parts them may be floor.
    fn check_spaces(&self, row: &Row) -> Result<(), ReadError> {
        let indent = |row: &Row| row.text.len() - row.text.trim_start().len();
        let cells = row.text.trim();
        let error = if let Some(at) = cells.find("  ") {
            row.error_at(&cells[at..], "two spaces between cells")
        } else if self.first_row.as_ref().is_some_and(|(first, _)| indent(first) != indent(row)) {
            row.error("the row is not indented like the first")
        } else {
            return Ok(());
        };
        Err(error.with_advice(IF_SPACE_IS_FLOOR))
    }

    /// Empty fields at the ends of a row are no cells only if every row has them.
    fn check_edges(
        &mut self,
        row: &Row,
        indent: usize,
        fields: impl Fn() -> usize,
    ) -> Result<(), ReadError> {
        let (cells, width, height) = (self.values.len(), self.sheet.width, self.sheet.height);
        if self.numbered_columns.is_some_and(|columns| cells < columns && columns <= fields()) {
            return Err(empty_cell(row, height, if indent > 0 { 0 } else { cells }));
        }
        let Some((first, first_indent)) = &self.first_row else {
            self.first_row = Some((row.kept(), indent));
            return Ok(());
        };
        let first_fields = || self.separator(&first.text).split(&first.text).count();
        if indent > *first_indent {
            Err(empty_cell(row, height, 0))
        } else if indent < *first_indent {
            Err(empty_cell(first, 0, 0))
        } else if cells < width && indent + width <= fields() {
            Err(empty_cell(row, height, cells))
        } else if cells > width && indent + cells <= first_fields() {
            Err(empty_cell(first, 0, width))
        } else {
            Ok(())
        }
    }

    fn no_value(&self, row: &Row, field: &str) -> ReadError {
        let error = row.error_at(field, not_a_value(field, (self.sheet.height, self.values.len())));
        let is_drawn = row.text.contains(' ') && field.chars().all(|it| self.alphabet.has(it));
        error.with_advice(if is_drawn { IF_SPACE_IS_FLOOR } else { "" })
    }
}

fn empty_cell(line: &Row, row: usize, column: usize) -> ReadError {
    line.error(format_args!(
        "an empty cell at row {row}, column {column}: every cell needs a value, such as 0 or nan"
    ))
}
