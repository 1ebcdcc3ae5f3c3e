//! The judge's rules, byte for byte. The reader forgives; this does not.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};
use std::ops::RangeInclusive;

use jailbreak_core::unstable::can_escape;
use jailbreak_core::words::counted;
use jailbreak_core::{Cell, Grid, Point, Prison, Problem};

use super::rows::unknown_cell;
use crate::ReadError;
use crate::error::visible;

/// Far above any valid line, so that a line that never ends is cut off.
const MAX_LINE_BYTES: u64 = 4096;

/// Checks that `source` keeps the judge's exact format, limits and guarantees, and tells its problem.
///
/// ```
/// # mod jailbreak { pub use {jailbreak_core::*, jailbreak_format::*}; }
/// assert_eq!(jailbreak::validate("2 1\n00\n".as_bytes())?, jailbreak::Problem::Algospot);
/// let error = jailbreak::validate("2 1\n01\n".as_bytes()).unwrap_err();
/// assert_eq!(error.to_string(), "line 2: the bottom right cell must be 0");
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub fn validate(source: impl Read) -> Result<Problem, ReadError> {
    let mut text = Text { source: BufReader::new(source), line: Vec::new(), number: 0 };
    text.advance("the number of cases, or the width and height of a maze")?;
    let is_maze = text.line.trim_ascii().contains(&b' ');
    let problem = if is_maze { Problem::Algospot } else { Problem::Jailbreak };
    if is_maze {
        text.maze()?;
    } else {
        let [count] = text.numbers(["number of cases"], 1..=problem.rules().cases)?;
        (1..=count).try_for_each(|case| text.prison(case))?;
    }
    if text.read_line()? {
        return Err(text.error("nothing may follow the last row, not even a blank line"));
    }
    Ok(problem)
}

struct Text<R> {
    source: BufReader<R>,
    line: Vec<u8>,
    number: u64,
}

impl<R: Read> Text<R> {
    fn maze(&mut self) -> Result<(), ReadError> {
        let [height, width] = self.sides(Problem::Algospot)?;
        let floor = Problem::Algospot.rules().floor;
        for row in 0..height {
            self.row(Problem::Algospot, width)?;
            if row == 0 && self.line[0] != floor {
                return Err(self.error_at(0, "the top left cell must be 0"));
            }
        }
        if self.line[width - 1] != floor {
            return Err(self.error_at(width - 1, "the bottom right cell must be 0"));
        }
        Ok(())
    }

    fn prison(&mut self, case: usize) -> Result<(), ReadError> {
        self.advance(format_args!("the height and width of case {case}"))?;
        let ([height, width], rules) =
            (self.sides(Problem::Jailbreak)?, Problem::Jailbreak.rules());
        let (header_number, header) = (self.number, self.line.clone());
        let header_error = |cause: &dyn Display| ReadError::new(header_number, &header, cause);

        let (mut rows, mut prisoners) = (Vec::new(), Vec::new());
        for row in 0..height {
            self.row(Problem::Jailbreak, width)?;
            let columns = (0..width).filter(|&column| Some(self.line[column]) == rules.prisoner);
            prisoners.extend(columns.map(|column| (row, column)));
            if let Some(&(_, column)) = prisoners.get(2) {
                return Err(self.error_at(column, "a third prisoner: a case has exactly two"));
            }
            rows.push(self.line.clone());
        }
        let [first, second] = prisoners[..] else {
            let found = counted(prisoners.len(), "prisoner");
            return Err(header_error(&format_args!(
                "case {case} has {found}; it needs exactly two"
            )));
        };
        let cell = |(row, column): Point| rules.cell(rows[row][column]).unwrap_or(Cell::Wall);
        let grid = Grid::from_fn(height, width, cell);
        let prison = grid.and_then(|grid| Prison::new(grid, [first, second]));
        let free = can_escape(&prison.map_err(|error| header_error(&error))?);
        match prisoners.into_iter().zip(free).find(|&(_, free)| !free) {
            None => Ok(()),
            Some(((row, column), _)) => Err(ReadError::pointing(
                header_number + 1 + row as u64,
                &rows[row],
                Some(column),
                "this prisoner has no way out; the judge guarantees that both can get out",
            )),
        }
    }

    /// The height and the width on the current line.
    fn sides(&self, problem: Problem) -> Result<[usize; 2], ReadError> {
        let rules = problem.rules();
        Ok(rules.reorder(self.numbers(rules.side_names(), rules.sides.clone())?))
    }

    fn row(&mut self, problem: Problem, width: usize) -> Result<(), ReadError> {
        self.advance("another row")?;
        if let Some(at) = self.line.iter().position(|&cell| problem.rules().cell(cell).is_none()) {
            if self.number == 2 && Problem::Jailbreak.rules().cell(self.line[0]).is_some() {
                return Err(self.error("a Jailbreak input must start with the number of cases"));
            }
            return Err(self.error_at(at, unknown_cell(problem, self.line[at].into())));
        }
        if self.line.len() != width {
            let cells = counted(self.line.len(), "cell");
            return Err(self.error(format_args!("the row has {cells}, but the width is {width}")));
        }
        Ok(())
    }

    fn numbers<const N: usize>(
        &self,
        names: [&str; N],
        limits: RangeInclusive<usize>,
    ) -> Result<[usize; N], ReadError> {
        let words: Vec<&[u8]> = self.line.split(|&byte| byte == b' ').collect();
        let is_number = |word: &&[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_digit);
        if words.len() != N || !words.iter().all(is_number) {
            let wanted = names.join(", one space and the ");
            return Err(
                self.error(format_args!("the line must hold the {wanted}, and nothing else"))
            );
        }
        let mut numbers = [0; N];
        for ((number, word), name) in numbers.iter_mut().zip(words).zip(names) {
            *number = String::from_utf8_lossy(word).parse().unwrap_or(usize::MAX);
            if !limits.contains(number) {
                let (least, most) = (limits.start(), limits.end());
                return Err(self.error(format_args!("the {name} must be from {least} to {most}")));
            }
            if word[0] == b'0' {
                return Err(self.error(format_args!("the {name} must not have a leading zero")));
            }
        }
        Ok(numbers)
    }

    /// Moves to the next line, which must be printable ASCII that ends in one line feed.
    fn advance(&mut self, expected: impl Display) -> Result<(), ReadError> {
        if !self.read_line()? {
            return Err(self.error(format_args!("the input ends too early: expected {expected}")));
        }
        let ended = self.line.pop_if(|last| *last == b'\n').is_some();
        match self.line.iter().position(|byte| !matches!(byte, b' '..=b'~')) {
            Some(at) if self.line[at] == b'\r' => {
                Err(self.error_at(at, "a carriage return: lines must end in a line feed alone"))
            }
            Some(at) if self.line[at].is_ascii() => {
                let character = visible(self.line[at].into());
                Err(self.error_at(
                    at,
                    format_args!("the control character '{character}' is not allowed"),
                ))
            }
            Some(at) => Err(self.error_at(at, "the text must be ASCII, with no byte order mark")),
            None if self.line.len() as u64 == MAX_LINE_BYTES => {
                Err(self.error("the line is too long"))
            }
            None if !ended => Err(self.error("the last line must end in a line feed")),
            None if self.line.is_empty() => Err(self.error("blank lines are not allowed")),
            None if self.line.ends_with(b" ") => {
                Err(self.error_at(self.line.len() - 1, "a line must not end in a space"))
            }
            None => Ok(()),
        }
    }

    fn read_line(&mut self) -> Result<bool, ReadError> {
        self.line.clear();
        self.number += 1;
        let read = self.source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut self.line);
        read.map(|bytes| bytes > 0).map_err(|error| ReadError::io(self.number, error))
    }

    fn error(&self, cause: impl Display) -> ReadError {
        ReadError::new(self.number, self.line.strip_suffix(b"\n").unwrap_or(&self.line), cause)
    }

    fn error_at(&self, offset: usize, cause: impl Display) -> ReadError {
        ReadError::pointing(self.number, &self.line, Some(offset), cause)
    }
}
