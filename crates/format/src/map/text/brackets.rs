//! Rows in brackets, as JSON, Python and NumPy print them. A whole map may be on one line.
//!
//! A row is a list of values or a string. All rows are in one list, or each stands on its own line.

use jailbreak_core::Point;
use jailbreak_core::unstable::check_size;
use jailbreak_core::words::counted;

use super::body::empty_row;
use crate::ReadError;
use crate::map::meanings::Kind;
use crate::map::request::Request;
use crate::map::sheet::Sheet;
use crate::map::value::{Value, not_a_value};
use crate::text::fields::{is_digits, number};
use crate::text::heading::Alphabet;
use crate::text::lines::{Lines, MAX_ROW_BYTES};
use crate::text::tidy;

const MAX_DEPTH: usize = 8;

const AN_OBJECT: &str = "this is an object; save only the list of rows";
const UNEVEN: &str = "the brackets do not hold one list of rows: a map has 2 dimensions";

/// If the `line` opens rows in brackets, tells whether it gives them a name first, as `grid = [`.
pub(super) fn start(line: &str, alphabet: &dyn Alphabet) -> Option<Start> {
    let is_named = || line.split_once('=').is_some_and(|(_, value)| opens_list(value, alphabet));
    if opens_list(line, alphabet) { Some(Start::Bare) } else { is_named().then_some(Start::Named) }
}

fn opens_list(text: &str, alphabet: &dyn Alphabet) -> bool {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|it| it.is_alphabetic() || it == '.')
    };
    let call = text.split_once('(').filter(|(name, _)| is_name(name.trim_start()));
    let mut list = call.map_or(text, |(_, argument)| argument).trim_start().chars();
    let opener = list.next().filter(|&it| "[({".contains(it) && !alphabet.has(it));
    opener.is_some_and(|opener| starts_with_item(list.as_str().trim_start(), opener))
}

/// Unlike a title such as `[Level 1]` or `(2) Caves`, or a drawn row such as `[..]`.
fn starts_with_item(text: &str, opener: char) -> bool {
    let end = text.find([',', ' ', ']', '}', '(', ')']).unwrap_or(text.len());
    let is_call = text[end..].starts_with('(');
    let is_alone_in_parentheses = opener == '(' && !text[end..].starts_with(',');
    text.is_empty()
        || text.starts_with(['[', '(', '{', '"', '\''])
        || (is_call || value_of(&text[..end]).is_some()) && !is_alone_in_parentheses
}

#[derive(PartialEq)]
pub(super) enum Start {
    Bare,
    Named,
}

pub(super) fn read(mut lines: Lines, start: Start, request: &Request) -> Result<Sheet, ReadError> {
    let mut parser = Parser {
        sheet: Sheet::new(request, Kind::Table),
        line: lines.number + 1,
        state: if start == Start::Named { State::Name } else { State::Items },
        open: Vec::new(),
        depth: 0,
        word: Vec::new(),
        is_item_due: false,
        row: Vec::new(),
        row_depth: None,
        is_complete: false,
    };
    while let Some(block) = lines.next_block().map_err(|error| ReadError::io(parser.line, error))? {
        block.iter().try_for_each(|&byte| parser.take(byte))?;
    }
    parser.end_word()?;
    if !parser.open.is_empty() || parser.state != State::Items || parser.sheet.height == 0 {
        let rows = counted(parser.sheet.height, "row");
        return Err(parser
            .error(format_args!("truncated: after {rows}, a bracket or a quote is left open")));
    }
    parser.sheet.checked()
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Before the `=`.
    Name,
    Items,
    /// In a string that ends with this quote.
    String(u8),
    /// After a backslash in such a string.
    Escape(u8),
    /// After the list in `array([…], dtype=int8)`, and in so many further parentheses.
    Arguments(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// It ends with this byte.
    List(u8),
    /// `array(` and `np.int64(` only wrap what is in them.
    Call,
}

struct Parser {
    sheet: Sheet,
    line: u64,
    state: State,
    open: Vec<Open>,
    /// How many of those are lists.
    depth: usize,
    word: Vec<u8>,
    /// The last thing was a comma or an opening bracket.
    is_item_due: bool,
    row: Vec<Value>,
    /// How many lists are round every value.
    row_depth: Option<usize>,
    /// The list of rows has ended.
    is_complete: bool,
}

impl Parser {
    #[inline]
    fn take(&mut self, byte: u8) -> Result<(), ReadError> {
        match (self.state, byte) {
            (State::Items, b' ' | b'\t' | b'\r' | b'\n') => self.end_word()?,
            (State::Items, b',') => self.comma()?,
            (State::Items, b'[' | b'(' | b'{') => self.open(byte)?,
            (State::Items, b']' | b')' | b'}') => self.close(byte)?,
            (State::Items, b'"' | b'\'') => {
                self.end_word()?;
                self.state = State::String(byte);
            }
            (State::String(quote), _) if byte == quote => self.end_string()?,
            (State::String(_), b'\n') => return Err(self.error("a quote is left open")),
            (State::Items | State::String(_) | State::Escape(_), _) => self.extend_word(byte)?,
            (State::Name, b'=') => self.state = State::Items,
            (State::Arguments(0), b')') => {
                self.open.pop();
                self.state = State::Items;
            }
            (State::Arguments(depth), b')') => self.state = State::Arguments(depth - 1),
            (State::Arguments(depth), b'(') => self.state = State::Arguments(depth + 1),
            (State::Arguments(_), b'[') => return Err(self.error(UNEVEN)),
            (State::Name | State::Arguments(_), _) => {}
        }
        self.line += u64::from(byte == b'\n');
        Ok(())
    }

    #[inline]
    fn extend_word(&mut self, byte: u8) -> Result<(), ReadError> {
        match self.state {
            State::String(quote) if byte == b'\\' => self.state = State::Escape(quote),
            State::Escape(quote) => self.state = State::String(quote),
            _ => {}
        }
        self.word.push(byte);
        if self.word.len() > MAX_ROW_BYTES {
            Err(self.error("the value is too long"))
        } else {
            Ok(())
        }
    }

    fn comma(&mut self) -> Result<(), ReadError> {
        self.end_word()?;
        if std::mem::replace(&mut self.is_item_due, true) {
            let (row, column) = self.position();
            return Err(self.error(format_args!("an empty cell at row {row}, column {column}")));
        }
        Ok(())
    }

    fn open(&mut self, opener: u8) -> Result<(), ReadError> {
        let is_call = opener == b'(' && self.word.first().is_some_and(u8::is_ascii_alphabetic);
        if is_call {
            self.word.clear();
            self.open.push(Open::Call);
        } else {
            self.end_word()?;
            let is_top_row = self.depth == 0 && self.row_depth == Some(1);
            if is_top_row && self.line > self.sheet.line + 1 {
                return Err(empty_row(self.sheet.line + 1));
            }
            let closer = match opener {
                b'(' => b')',
                b'[' => b']',
                _ => b'}',
            };
            self.open.push(Open::List(closer));
            self.depth += 1;
        }
        self.is_item_due = true;
        let is_in_row = !is_call && !self.row.is_empty();
        if is_in_row || self.open.len() > MAX_DEPTH { Err(self.error(UNEVEN)) } else { Ok(()) }
    }

    fn close(&mut self, closer: u8) -> Result<(), ReadError> {
        self.end_word()?;
        self.is_item_due = false;
        match self.open.pop() {
            Some(Open::Call) if closer == b')' => return Ok(()),
            Some(Open::List(due)) if closer == due => {}
            _ => {
                return Err(
                    self.error(format_args!("this '{}' closes nothing", char::from(closer)))
                );
            }
        }
        match self.row_depth {
            Some(depth) if self.depth < depth => self.is_complete = true,
            _ if self.row.is_empty() => return Err(self.error("a list is empty")),
            _ => self.end_row()?,
        }
        self.depth -= 1;
        if self.open.last() == Some(&Open::Call) {
            self.state = State::Arguments(0);
        }
        Ok(())
    }

    #[inline]
    fn end_word(&mut self) -> Result<(), ReadError> {
        match self.word[..] {
            [] => return Ok(()),
            [digit @ b'0'..=b'9'] => self.add(Value::in_table(digit.into()), self.depth)?,
            _ => {
                let word = std::mem::take(&mut self.word);
                let text = tidy::text(&word, |_| false);
                text.split_ascii_whitespace().try_for_each(|word| self.add_word(word))?;
                self.word = word;
            }
        }
        self.word.clear();
        Ok(())
    }

    fn add_word(&mut self, word: &str) -> Result<(), ReadError> {
        let cause = match value_of(word) {
            _ if self.depth == 0 && word.chars().all(|it| "`~;".contains(it)) => return Ok(()),
            _ if self.depth == 0 => "extra text outside the brackets".to_owned(),
            _ if word.starts_with(':') => AN_OBJECT.to_owned(),
            _ if word == "..." => {
                "`...` stands for cells that were left out; use numpy.save".to_owned()
            }
            Some(value) => return self.add(value, self.depth),
            None => not_a_value(word, self.position()),
        };
        Err(ReadError::new(self.line, word.as_bytes(), cause))
    }

    fn end_string(&mut self) -> Result<(), ReadError> {
        self.state = State::Items;
        let written = String::from_utf8_lossy(&std::mem::take(&mut self.word)).into_owned();
        let unescaped =
            written.contains('\\').then(|| serde_json::from_str(&format!("\"{written}\"")));
        let text: String = unescaped.and_then(Result::ok).unwrap_or(written);
        let text = tidy::text(text.as_bytes(), |character| self.sheet.meanings.has(character));
        if self.open.last() == Some(&Open::List(b'}'))
            && self.depth == 1
            && text.contains(char::is_alphabetic)
        {
            return Err(self.error(AN_OBJECT));
        }
        let is_one_value =
            text.chars().count() == 1 || number(&text).is_some() && !is_digits(&text);
        if self.depth == 1 && self.row.is_empty() && !is_one_value {
            text.chars().try_for_each(|character| self.add(Value::in_table(character), 2))?;
            return self.end_row();
        }
        let value = Value::of_field(&text)
            .ok_or_else(|| self.error(not_a_value(&text, self.position())))?;
        self.add(value, self.depth)
    }

    #[inline]
    fn add(&mut self, value: Value, depth: usize) -> Result<(), ReadError> {
        if self.is_complete || depth == 0 || *self.row_depth.get_or_insert(depth) != depth {
            return Err(self.error(UNEVEN));
        }
        self.row.push(value);
        self.is_item_due = false;
        check_size(1, self.row.len()).map_err(|error| self.error(error))
    }

    fn end_row(&mut self) -> Result<(), ReadError> {
        if !self.sheet.fits(self.row.len()) {
            let (row, cells, width) =
                (self.sheet.height, counted(self.row.len(), "cell"), self.sheet.width);
            return Err(self.error(format_args!("row {row} has {cells}, but row 0 has {width}")));
        }
        self.sheet.line = self.line;
        self.sheet.push(&self.row).map_err(|fault| self.error(fault.cause))?;
        self.row.clear();
        Ok(())
    }

    fn position(&self) -> Point {
        (self.sheet.height, self.row.len())
    }

    fn error(&self, cause: impl std::fmt::Display) -> ReadError {
        ReadError::new(self.line, b"", cause)
    }
}

/// A list of NumPy's booleans prints as `np.True_`.
fn value_of(word: &str) -> Option<Value> {
    Value::of_field(word.strip_prefix("np.").map_or(word, |name| name.trim_end_matches('_')))
}
