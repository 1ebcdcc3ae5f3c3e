//! The grammar: an optional title, then a count and cases, or one case alone.
//!
//! A prison alone may also lack its sides.

use std::fmt;
use std::io::Read;

use fearless_simd::dispatch;
use jailbreak_core::unstable::{Vectors, check_size};
use jailbreak_core::words::counted;
use jailbreak_core::{Case, Problem};

use super::rows::{Fault, Rows, UNKNOWN_HEIGHT};
use super::sides::{clean_sides, is_mistyped_number, is_sides};
use crate::ReadError;
use crate::text::heading::{Alphabet, Heading, Opening};
use crate::text::line::Line;
use crate::text::lines::{Lines, MAX_LINE_BYTES, MAX_ROW_BYTES};
use crate::text::tidy;

/// What a row may take on top of any line's bytes, with quotes and separators.
const MAX_BYTES_PER_CELL: usize = 8;

const PRISON: Problem = Problem::Jailbreak;
const SECOND_CASE: &str = "a second case: put the number of cases on the first line";
const EXPECTED_OPENING: &str = "expected the number of cases, or the two sides of one map";

/// Reads every case of `text`, which may be of either problem.
///
/// ```
/// # use jailbreak_format as jailbreak;
/// let cases = jailbreak::parse("2\n1 2\n$$\n2 2\n$#\n#$\n")?;
/// assert_eq!(cases.len(), 2);
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub fn parse(text: impl AsRef<[u8]>) -> Result<Vec<Case>, ReadError> {
    Reader::new(text.as_ref()).collect()
}

/// Reads cases one at a time, in memory that does not grow with their number.
///
/// It tells the problem from the text, and forgives encodings, line ends, spaces, separators and
/// a title. One prison may come as bare rows, with no count and no sides.
/// It does its own buffering. After an error it yields nothing more.
///
/// ```
/// # use jailbreak_format as jailbreak;
/// let mut reader = jailbreak::Reader::new("Sample 1\r\n3,1\r\n0,1,0\r\n".as_bytes());
/// let case = reader.next().expect("one case")?;
/// assert_eq!(case.grid().to_string(), ".#.\n");
/// assert_eq!(reader.title_lines(), 1);
/// assert!(reader.next().is_none());
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub struct Reader<'a> {
    lines: Lines<'a>,
    vectors: Vectors,
    problem: Option<Problem>,
    title: Vec<Line>,
    /// The line with the number of cases, and that number.
    count: Option<(Line, u64)>,
    /// The line with the sides of the latest case.
    header: Line,
    cases_read: u64,
    finished: bool,
}

impl<'a> Reader<'a> {
    /// Reads from a file, [`std::io::stdin`] (not its lock, which is not `Send`) or any other source.
    pub fn new(source: impl Read + Send + 'a) -> Self {
        Self {
            lines: Lines::new(source),
            vectors: Vectors::detect(),
            problem: None,
            title: Vec::new(),
            count: None,
            header: Line::default(),
            cases_read: 0,
            finished: false,
        }
    }

    /// Reads the text as `problem`, and refuses it if it is not.
    pub fn expecting(self, problem: Problem) -> Self {
        Self { problem: Some(problem), ..self }
    }

    #[doc(hidden)]
    pub fn with_vectors(self, vectors: Vectors) -> Self {
        Self { vectors, ..self }
    }

    /// How many leading lines were skipped as a title. Known once the first item has been read.
    pub fn title_lines(&self) -> usize {
        self.title.len()
    }

    fn next_case(&mut self) -> Result<Option<Case>, ReadError> {
        if self.cases_read == 0 {
            let heading = Heading::read(&mut self.lines, &PrisonCells, |_| false)?;
            self.title = heading.title;
            match heading.opening {
                Opening::Count(line) => self.count = Some((line.clone(), self.count_on(&line)?)),
                Opening::Sides(line) => return self.lone_case(line).map(Some),
                Opening::Rows(taken) => return self.bare_prison(taken).map(Some),
                Opening::Format(_) => unreachable!("no other format was asked for"),
            }
        }
        if self.count.as_ref().is_none_or(|&(_, count)| self.cases_read == count) {
            return self.closing().map(|()| None);
        }
        let [height, width] = self.sides()?;
        self.body(Rows::new(Problem::Jailbreak, height, width)).map(Some)
    }

    fn count_on(&self, line: &Line) -> Result<u64, ReadError> {
        match line.numbers(EXPECTED_OPENING)? {
            _ if self.problem == Some(Problem::Algospot) => {
                Err(line.error("expected the width and the height of an Algospot maze"))
            }
            [0] => Err(line.error("the number of cases is zero; it must be at least 1")),
            [count] => Ok(count),
        }
    }

    /// The cells of the next line, which must start as a prison's row does.
    fn width_of_bare_row(&mut self, has_title: bool) -> Result<usize, ReadError> {
        let Some((length, _)) = self.lines.peek(MAX_ROW_BYTES)? else {
            let what = if has_title { "nothing follows the title" } else { "the input is empty" };
            let cause = format_args!("{what}: {EXPECTED_OPENING}");
            return Err(ReadError::new(self.lines.number.max(1), b"", cause));
        };
        let line = &self.lines.window().0[..length];
        let cells = || tidy::characters(line).map(|(_, cell)| cell).filter(|&cell| cell != ' ');
        let may_be_prison = self.problem.is_none_or(|problem| problem == PRISON);
        if may_be_prison && cells().next().is_some_and(|first| PrisonCells.has(first)) {
            return Ok(cells().count());
        }
        self.next_header()?;
        let fault = self.header.numbers::<2>(EXPECTED_OPENING).err();
        Err(fault.unwrap_or_else(|| self.header.error(EXPECTED_OPENING)))
    }

    /// Two numbers start a maze or a prison without a count. The first row tells which.
    fn lone_case(&mut self, sides: Line) -> Result<Case, ReadError> {
        let [first, second] = sides.checked_sides(sides.numbers(EXPECTED_OPENING)?)?;
        self.header = sides;
        let limit = row_limit(first.max(second));
        let mut problem = self.problem;
        while problem.is_none()
            && let Some((length, _)) = self.lines.peek(limit)?
        {
            let row = tidy::characters(&self.lines.window().0[..length]).map(|(_, cell)| cell);
            problem = row.into_iter().find(|&cell| cell != ' ').map(|cell| {
                if cell.is_ascii_digit() { Problem::Algospot } else { Problem::Jailbreak }
            });
            if problem.is_none() {
                self.lines.next(limit)?;
            }
        }
        self.problem = problem;
        let problem = problem.unwrap_or(Problem::Jailbreak);
        if problem.rules().has_count() {
            self.refuse_mistyped_number()?;
        }
        let [height, width] = problem.rules().reorder([first, second]);
        self.body(Rows::new(problem, height, width))
    }

    /// A prison may lack its count and its sides, so a slip in them would pass for a title.
    fn refuse_mistyped_number(&mut self) -> Result<(), ReadError> {
        let is_slip = |line: &Line| is_mistyped_number(&tidy::words(&line.text));
        let Some(nth) = self.title.iter().position(is_slip) else { return Ok(()) };
        let untitled = self.title.split_off(nth);
        Err(untitled[0].error("a mistyped number: a count or a side has only digits"))
    }

    /// Rows that no sides announce. They end with the input, or at a code fence.
    fn bare_prison(&mut self, taken: Vec<Line>) -> Result<Case, ReadError> {
        let width = self.width_of_bare_row(!self.title.is_empty() || !taken.is_empty())?;
        self.refuse_mistyped_number()?;
        let mut rows = Rows::new(PRISON, UNKNOWN_HEIGHT, width);
        // These lines looked like a title at first, so they hold something that is no cell.
        if let Some(line) = taken.first()
            && let Err(Fault::At(offset, cause)) = rows.take(self.vectors, &line.text)
        {
            return Err(ReadError::pointing(line.number, &line.text, Some(offset), cause));
        }
        self.header = Line { number: self.lines.number + 1, text: Vec::new() };
        check_size(1, width).map_err(|error| self.header.error(error))?;
        while let Some((length, _)) = self.lines.peek(row_limit(width))? {
            let line = &self.lines.window().0[..length];
            if tidy::is_closing(line) && !tidy::is_blank(line) {
                break;
            }
            self.untidy_row(&mut rows, row_limit(width))?;
            check_size(rows.done, width).map_err(|error| self.header.error(error))?;
        }
        self.finish(rows)
    }

    /// Moves the next line that is not blank into `header`, if there is one.
    fn next_header(&mut self) -> Result<bool, ReadError> {
        while let Some(line) = self.lines.next(MAX_LINE_BYTES)? {
            if !tidy::is_blank(line) {
                line.clone_into(&mut self.header.text);
                self.header.number = self.lines.number;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn sides(&mut self) -> Result<[usize; 2], ReadError> {
        let found = self.next_header()?;
        if found && let Some(sides) = clean_sides(&self.header.text) {
            return self.header.checked_sides(sides);
        }
        if let Some((line, count)) = &self.count
            && (!found || tidy::is_fence(&tidy::words(&self.header.text)))
        {
            return Err(line.error(format_args!(
                "fewer cases than the count: it promises {count}, but the input ends after {}",
                self.cases_read
            )));
        }
        let expected = format!("expected the height and the width of case {}", self.cases_read + 1);
        self.header.checked_sides(self.header.numbers(&expected)?)
    }

    fn body(&mut self, mut rows: Rows) -> Result<Case, ReadError> {
        loop {
            let (done, (window, length)) = (rows.done, self.lines.window());
            let taker = &mut rows;
            let used =
                dispatch!(self.vectors.level(), simd => taker.take_clean(simd, window, length));
            self.lines.skip(used, rows.done - done);
            if rows.done == rows.height {
                break;
            }
            // The window may just have ended in mid-row. Tidy only what fails when it is whole.
            let limit = row_limit(rows.width.max(if rows.done == 0 { rows.height } else { 0 }));
            if self.lines.peek(limit)?.is_none() || self.lines.window().1 <= length - used {
                self.untidy_row(&mut rows, limit)?;
            }
        }
        self.finish(rows)
    }

    fn finish(&mut self, rows: Rows) -> Result<Case, ReadError> {
        if rows.problem == PRISON && rows.prisoners.count != 2 {
            return Err(self.header.error(format_args!(
                "case {} has {} ($); it needs exactly two prisoners",
                self.cases_read + 1,
                if rows.prisoners.count == 0 { "no prisoner" } else { "only one prisoner" },
            )));
        }
        self.cases_read += 1;
        let Rows { problem, prisoners, .. } = rows;
        Case::assemble(problem, rows.into_grid(), prisoners.cells)
            .map_err(|error| self.header.error(error))
    }

    fn untidy_row(&mut self, rows: &mut Rows, limit: usize) -> Result<(), ReadError> {
        let (number, case) = (self.lines.number + 1, self.cases_read + 1);
        let Some(line) = self.lines.next(limit)? else {
            return Err(self.header.error(format_args!(
                "truncated: case {case} needs {}, but the input ends after {}",
                counted(rows.height, "row"),
                rows.done
            )));
        };
        if tidy::is_blank(line) {
            return Ok(());
        }
        let cause = match rows.take(self.vectors, line) {
            Ok(()) => return Ok(()),
            Err(Fault::At(..)) if rows.height == UNKNOWN_HEIGHT && is_sides(line) => {
                SECOND_CASE.to_owned()
            }
            Err(Fault::At(..)) if rows.problem == PRISON && is_sides(line) => format!(
                "too few rows: case {case} needs {}, but another case starts after {}",
                rows.height, rows.done
            ),
            Err(Fault::At(offset, cause)) => {
                return Err(ReadError::pointing(number, line, Some(offset), cause));
            }
            Err(Fault::Length(cells)) if rows.done == 0 && cells == rows.height => {
                let (title, [first, second]) =
                    (rows.problem.rules().title, rows.problem.rules().side_names());
                format!(
                    "the sides on line {} look swapped: this row has {}, not {}, and {title} gives \
                     the {first} first, then the {second}",
                    self.header.number,
                    counted(cells, "cell"),
                    rows.width,
                )
            }
            Err(Fault::Length(cells)) => format!(
                "the row is too {}: it has {}, but the width on line {} is {}",
                if cells < rows.width { "short" } else { "long" },
                counted(cells, "cell"),
                self.header.number,
                rows.width
            ),
        };
        Err(ReadError::new(number, line, cause))
    }

    /// Nothing may be lost in silence, so only blank lines and code fences may follow the last case.
    fn closing(&mut self) -> Result<(), ReadError> {
        while self.next_header()? {
            if tidy::is_closing(&self.header.text) {
                continue;
            }
            return Err(self.header.error(match (&self.count, is_sides(&self.header.text)) {
                (Some((line, count)), true) => {
                    format!("more cases than the count: line {} promises {count}", line.number)
                }
                (None, true) if self.problem == Some(Problem::Algospot) => {
                    "a second maze: an Algospot input holds exactly one, not two mazes".to_owned()
                }
                (None, true) => SECOND_CASE.to_owned(),
                _ => "extra text after the last row of the last case".to_owned(),
            }));
        }
        Ok(())
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Case, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let item = self.next_case().transpose();
        self.finished = !matches!(item, Some(Ok(_)));
        item
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut reader = f.debug_struct("Reader");
        reader.field("line", &self.lines.number).field("cases_read", &self.cases_read);
        reader.finish_non_exhaustive()
    }
}

/// Only a prison's rows may come without a size line.
struct PrisonCells;

impl Alphabet for PrisonCells {
    fn has(&self, character: char) -> bool {
        u8::try_from(character).is_ok_and(|byte| PRISON.rules().cell(byte).is_some())
    }

    fn has_number(&self, _: f64) -> bool {
        false
    }

    fn is_open(&self) -> bool {
        false
    }
}

fn row_limit(cells: usize) -> usize {
    MAX_LINE_BYTES + MAX_BYTES_PER_CELL * cells
}
