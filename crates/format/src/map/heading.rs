//! What stands above the rows of a text map: a title, then a judge's header, Moving AI's, or none.
//!
//! `1 1` may be a header or a row, and `WWW` a title or a row. The lines after it tell which, so
//! the first few are read ahead. In doubt a line is a row, since a row that is wrong gets an error,
//! but one that is skipped gets a wrong answer.

use jailbreak_core::Problem;

use super::legend::{Alphabet, Legend};
use super::split::split;
use crate::header::{Line, MAX_TITLE_LINES, is_title};
use crate::lines::{Lines, MAX_LINE_BYTES, MAX_ROW_BYTES};
use crate::{ReadError, tidy};

/// Enough for a title, Moving AI's four lines and a row.
const LINES_AHEAD: usize = MAX_TITLE_LINES + 5;

pub(super) struct Heading {
    pub(super) title_lines: usize,
    pub(super) size: Size,
    /// The lines that were read ahead and are rows.
    pub(super) rows: Vec<Line>,
}

pub(super) enum Size {
    Unstated,
    Judge { count: Option<Line>, sides: Line },
    MovingAi { header: Vec<Line> },
}

/// The sides that a header states, and the line that errors about them point to.
pub(super) struct Sides {
    pub(super) height: usize,
    pub(super) width: usize,
    pub(super) line: Line,
}

impl Heading {
    pub(super) fn read(lines: &mut Lines, legend: &Legend) -> Result<Self, ReadError> {
        let alphabet = legend.for_rows();
        let mut ahead = read_ahead(lines, &alphabet)?;
        let mut title_lines = 0;
        while ahead.get(title_lines).is_some_and(|line| {
            may_be_title(&line.text, title_lines, &alphabet) && !is_moving_ai(&line.text)
        }) {
            title_lines += 1;
        }
        let (size, header_lines) = header(&ahead[title_lines..], &alphabet);
        if let (Size::Unstated, Some(row)) = (&size, ahead.get(title_lines).or(ahead.last())) {
            let title = ahead[..title_lines].iter();
            title_lines =
                title.take_while(|line| !is_like(&line.text, &row.text, &alphabet)).count();
        }
        Ok(Self { title_lines, size, rows: ahead.split_off(title_lines + header_lines) })
    }

    pub(super) fn sides(&self) -> Result<Option<Sides>, ReadError> {
        let (line, [height, width]) = match &self.size {
            Size::Unstated => return Ok(None),
            Size::Judge { count, sides } => (sides, self.judges_sides(count.as_ref(), sides)?),
            Size::MovingAi { header } => moving_ai_sides(header)?,
        };
        Ok(Some(Sides { height, width, line: line.clone() }))
    }

    fn judges_sides(&self, count: Option<&Line>, line: &Line) -> Result<[usize; 2], ReadError> {
        if let Some(count) = count
            && let [cases @ (0 | 2..)] = count.numbers("expected the number of cases")?[..]
        {
            return Err(count.error(format_args!(
                "this input has {cases} cases, but a map file holds one; `jailbreak solve` takes many"
            )));
        }
        let expected = "expected the two sides of the map";
        let numbers = line.numbers(expected)?.try_into().map_err(|_| line.error(expected))?;
        // Without a count, the first row tells the problem, and so the order of the sides.
        let is_of = |problem: &Problem| {
            let mut row = self.rows.iter().take(1).flat_map(|row| tidy::characters(&row.text));
            let rules = problem.rules();
            row.any(|(_, cell)| [rules.floor, rules.door].map(char::from).contains(&cell))
        };
        let is_maze = count.is_none() && is_of(&Problem::Algospot) && !self.has_prison_row();
        let problem = if is_maze { Problem::Algospot } else { Problem::Jailbreak };
        Ok(problem.rules().reorder(line.checked_sides(numbers)?))
    }

    /// Whether the first row has a prison's cells. The dot of `0.0` is none.
    fn has_prison_row(&self) -> bool {
        let row = self.rows.first().map(|row| tidy::words(&row.text)).unwrap_or_default();
        let is_cell = |byte| Problem::Jailbreak.rules().cell(byte).is_some();
        row.split(' ').any(|word| word.parse::<f64>().is_err() && word.bytes().any(is_cell))
    }
}

/// The first lines that are not blank. It stops early at a line that can only be a row.
fn read_ahead(lines: &mut Lines, alphabet: &Alphabet) -> Result<Vec<Line>, ReadError> {
    let mut ahead = Vec::new();
    while ahead.len() < LINES_AHEAD {
        let number = lines.number + 1;
        let Some(text) = lines.next(MAX_ROW_BYTES)? else { break };
        if !is_blank(text, alphabet) {
            ahead.push(Line { number, text: text.to_vec() });
            if text.len() > MAX_LINE_BYTES {
                break;
            }
        }
    }
    Ok(ahead)
}

pub(super) fn is_blank(line: &[u8], alphabet: &Alphabet) -> bool {
    tidy::is_blank(line) && !tidy::decoded(line).any(|(_, character)| alphabet.has(character))
}

/// The header that `lines` start with, and how many lines it takes.
fn header(lines: &[Line], alphabet: &Alphabet) -> (Size, usize) {
    let words = |line: &Line| numeric_words(&line.text);
    let [first, second] = [0, 1].map(|nth| lines.get(nth).map(words).unwrap_or_default());
    let has_zero = |words: &[String]| words.iter().any(|word| word.starts_with('0'));
    let is_row = |nth: usize| split(&lines[nth].text, alphabet, 0, false).is_ok();
    match (first.len(), second.len()) {
        _ if lines.first().is_some_and(|line| is_moving_ai(&line.text)) => {
            let header = lines[..lines.len().min(4)].to_vec();
            (Size::MovingAi { header }, lines.len().min(4))
        }
        (1, 2) if !(is_row(0) && (first[0].len() == 2 || has_zero(&second))) => {
            (Size::Judge { count: Some(lines[0].clone()), sides: lines[1].clone() }, 2)
        }
        (2, _) => {
            // `1 1` announces one cell, so a row of two after it shows that it is a row itself.
            let next = lines.get(1).map(|line| tidy::words(&line.text).split(' ').count());
            let is_small = first.iter().all(|word| word.len() == 1);
            if is_small && has_zero(&first) || is_row(0) && next.is_none_or(|words| words == 2) {
                return (Size::Unstated, 0);
            }
            (Size::Judge { count: None, sides: lines[0].clone() }, 1)
        }
        _ => (Size::Unstated, 0),
    }
}

/// The words of a short line that holds only digits. For any other line there are none.
fn numeric_words(line: &[u8]) -> Vec<String> {
    let marks = tidy::characters(line).map(|(_, mark)| mark).filter(|&mark| mark != ' ');
    if !marks.enumerate().all(|(nth, mark)| mark.is_ascii_digit() && nth < 24) {
        return Vec::new();
    }
    tidy::words(line).split(' ').map(str::to_owned).collect()
}

fn is_moving_ai(line: &[u8]) -> bool {
    line.len() < 64 && tidy::words(line).eq_ignore_ascii_case("type octile")
}

fn moving_ai_sides(header: &[Line]) -> Result<(&Line, [usize; 2]), ReadError> {
    let words: Vec<String> =
        header.iter().map(|line| tidy::words(&line.text).to_lowercase()).collect();
    let side = |name: &str| words.iter().find_map(|line| line.strip_prefix(name)?.parse().ok());
    match (side("height "), side("width "), words.last().is_some_and(|line| line == "map")) {
        (Some(height), Some(width), true) => {
            Ok((&header[2], header[2].checked_sides([height, width])?))
        }
        _ => Err(header[0]
            .error("a Moving AI header goes on with `height N`, `width N` and `map`, a line each")),
    }
}

fn may_be_title(line: &[u8], earlier: usize, alphabet: &Alphabet) -> bool {
    let is_plain =
        |&byte: &u8| b" ,".contains(&byte) || byte.is_ascii() && alphabet.has(byte.into());
    line.len() <= MAX_LINE_BYTES
        && !line.iter().all(is_plain)
        && is_title(&tidy::words(line), earlier)
        && split(line, alphabet, 0, false).is_err()
}

/// Whether a line that may be a title is mostly cells, or as long as `row`.
fn is_like(line: &[u8], row: &[u8], alphabet: &Alphabet) -> bool {
    let [line_words, row_words] = [line, row].map(tidy::words);
    let marks = |words: &str| words.chars().filter(|&mark| mark != ' ').count();
    let known = line_words.chars().filter(|&mark| mark != ' ' && alphabet.has(mark)).count();
    let is_rule = tidy::is_fence(&line_words) || !line_words.chars().any(tidy::is_letter);
    let is_prose = line_words.contains(' ') && line_words.split(' ').any(|word| marks(word) > 1);
    let is_as_long = if is_prose {
        // Words are a row only if its spaces are cells.
        alphabet.has(' ') && tidy::decoded(line).count() == tidy::decoded(row).count()
    } else {
        marks(&line_words) == marks(&row_words)
    };
    line == row || !is_rule && (2 * known > marks(&line_words) || is_as_long)
}
