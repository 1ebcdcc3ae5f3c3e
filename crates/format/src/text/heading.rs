//! Tells titles and size lines from rows, in the judges' text and in map files alike.
//!
//! In doubt a line is a row, since a row that is wrong gets an error, but one that is skipped gets
//! a wrong answer.

use super::fields::{self, Separator, is_digits};
use super::line::Line;
use super::lines::{Lines, MAX_LINE_BYTES, MAX_ROW_BYTES};
use super::tidy;
use crate::ReadError;

const MAX_TITLE_LINES: usize = 5;

/// So much of a line tells what it is.
const GLIMPSE_BYTES: usize = 1 << 16;

/// What the rows under a heading may hold.
pub(crate) trait Alphabet {
    /// Whether `character` is a cell.
    fn has(&self, character: char) -> bool;

    /// Whether `number` is a cell.
    fn has_number(&self, number: f64) -> bool;

    /// Whether a flag could make a cell of any other character or number.
    fn is_open(&self) -> bool;
}

pub(crate) struct Heading {
    pub(crate) title: Vec<Line>,
    pub(crate) opening: Opening,
}

/// What follows the title.
pub(crate) enum Opening {
    /// The number of cases.
    Count(Line),
    Sides(Line),
    /// Rows or nothing. These lines were taken before that was clear.
    Rows(Vec<Line>),
    /// The line that `starts_format` knew. It has not been taken.
    Format(String),
}

impl Heading {
    pub(crate) fn read(
        lines: &mut Lines,
        alphabet: &dyn Alphabet,
        starts_format: impl Fn(&str) -> bool,
    ) -> Result<Self, ReadError> {
        let mut title = Vec::new();
        let first = loop {
            skip_blanks(lines, alphabet)?;
            match glimpse(lines, alphabet)? {
                Some(text) if starts_format(&text) => {
                    return Ok(Self { title, opening: Opening::Format(text) });
                }
                Some(text) if may_be_title(&text, title.len(), alphabet) => {
                    title.extend(lines.take(MAX_LINE_BYTES)?);
                }
                other => break other,
            }
        };

        let mut taken = Vec::new();
        let numbers = first.as_deref().map(whole_numbers).unwrap_or_default();
        if matches!(numbers.len(), 1 | 2)
            && let Some(line) = lines.take(MAX_ROW_BYTES)?
        {
            let blank = skip_blanks(lines, alphabet)?;
            let next = glimpse(lines, alphabet)?;
            if !is_row_of_numbers(first.as_deref().unwrap_or_default(), next.as_deref(), alphabet) {
                let opening = if numbers.len() == 1 { Opening::Count } else { Opening::Sides };
                return Ok(Self { title, opening: opening(line) });
            }
            taken.extend([line].into_iter().chain(blank));
        }

        // No size line vouches for the title, so it ends at the first line that could be a row.
        let text = |line: &Line| plain(&line.text, alphabet);
        let row = first.or_else(|| title.last().map(text)).unwrap_or_default();
        let end = title.iter().position(|line| could_be_row(&text(line), &row, alphabet));
        let mut rows = title.split_off(end.unwrap_or(title.len()));
        rows.append(&mut taken);
        Ok(Self { title, opening: Opening::Rows(rows) })
    }
}

/// Whether the line has only gaps, none of which is a cell.
pub(crate) fn is_blank(text: &str, alphabet: &dyn Alphabet) -> bool {
    text.chars().all(|character| tidy::is_gap(character) && !alphabet.has(character))
}

/// Whether the line has two letters in a row, or one of a script with few letters to a word.
pub(crate) fn has_words(text: &str) -> bool {
    let is_word = |letters: &str| letters.len() > 1;
    words_but_numbers(text).any(|word| word.split(|mark| !tidy::is_letter(mark)).any(is_word))
}

/// Takes the blank lines ahead, and returns the last.
pub(crate) fn skip_blanks(
    lines: &mut Lines,
    alphabet: &dyn Alphabet,
) -> Result<Option<Line>, ReadError> {
    let mut last = None;
    while glimpse(lines, alphabet)?.is_some_and(|text| is_blank(&text, alphabet))
        && let Some((length, _)) = lines.peek(MAX_ROW_BYTES)?
        && tidy::is_blank(&lines.window().0[..length])
    {
        last = lines.take(MAX_ROW_BYTES)?;
    }
    Ok(last)
}

fn glimpse(lines: &mut Lines, alphabet: &dyn Alphabet) -> Result<Option<String>, ReadError> {
    Ok(lines.glimpse(GLIMPSE_BYTES)?.map(|text| plain(text, alphabet)))
}

fn plain(line: &[u8], alphabet: &dyn Alphabet) -> String {
    tidy::text(line, |character| alphabet.has(character)).into_owned()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(tidy::is_gap).filter(|word| !word.is_empty())
}

/// `nan`, `True` and `1e3` have letters, but are numbers.
fn words_but_numbers(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter(|word| fields::number(word).is_none())
}

fn marks(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&character| !tidy::is_gap(character))
}

/// The first three words of a line that has only digits and gaps. Any other line has none.
fn whole_numbers(text: &str) -> Vec<&str> {
    if words(text).all(is_digits) { words(text).take(3).collect() } else { Vec::new() }
}

/// Whether the line may be part of a title, after `earlier` lines of it.
fn may_be_title(text: &str, earlier: usize, alphabet: &dyn Alphabet) -> bool {
    let has_letters = || words_but_numbers(text).any(|word| word.contains(tidy::is_letter));
    let starts_with_sides = || words(text).take_while(|word| is_digits(word)).count() >= 2;
    let is_underline = || earlier > 0 && marks(text).all(|mark| "=-".contains(mark));
    let is_fence = || words(text).next().is_some_and(tidy::is_fence);
    earlier < MAX_TITLE_LINES
        && text.len() <= MAX_LINE_BYTES
        && !marks(text).all(|mark| alphabet.has(mark))
        && (has_letters() && !starts_with_sides() || is_underline() || is_fence())
}

/// Whether a `line` of one or two whole numbers is a row, given the `next` line.
fn is_row_of_numbers(line: &str, next: Option<&str>, alphabet: &dyn Alphabet) -> bool {
    let numbers = &whole_numbers(line)[..];
    if !alphabet.is_open() {
        return false;
    }
    let are_sides = |numbers: &[&str]| {
        numbers.len() == 2 && numbers.iter().all(|number| !number.starts_with('0'))
    };
    if numbers.len() == 1 {
        return !are_sides(&next.map(whole_numbers).unwrap_or_default());
    }
    let are_cells = numbers.iter().all(|word| word.parse().is_ok_and(|it| alphabet.has_number(it)));
    let Some(next) = next else { return are_cells || !are_sides(numbers) };
    let separator = |text| Separator::of(text, |mark| alphabet.has(mark));
    let is_parted_alike = separator(line) == separator(next);
    let next: Vec<&str> = separator(next).split(next).filter(|it| !fields::is_empty(it)).collect();
    let is_next_a_pair = next.len() == 2 && is_parted_alike;
    let is_next_numbers = next.iter().all(|field| fields::number(field).is_some());
    let could_announce_pairs = numbers.contains(&"2");
    !are_sides(numbers) || is_next_a_pair && (are_cells || is_next_numbers && !could_announce_pairs)
}

/// Whether a line that may be a title could as well be a row like `row`.
fn could_be_row(line: &str, row: &str, alphabet: &dyn Alphabet) -> bool {
    let cells = marks(line).filter(|&mark| alphabet.has(mark)).count();
    if 2 * cells > marks(line).count() {
        return true;
    }
    if !alphabet.is_open() {
        return cells > 0 && marks(line).count() == marks(row).count();
    }
    let is_code_fence = line.trim_start().starts_with("```");
    let has_lone_letters = line.contains(tidy::is_letter) && !has_words(line);
    !is_code_fence && (has_lone_letters || has_shape_of(line, row, alphabet))
}

fn has_shape_of(line: &str, row: &str, alphabet: &dyn Alphabet) -> bool {
    let separator = Separator::of(row, |mark| alphabet.has(mark));
    if separator == Separator::Spaces && alphabet.has(' ') {
        // Such rows may be short, so any that is indented or has a cell has the shape of one.
        let has_cell = marks(line).any(|mark| alphabet.has(mark) && !mark.is_ascii_digit());
        return has_cell || line.starts_with(' ') || line.chars().count() == row.chars().count();
    }
    let last_field = |text| {
        let fields = separator.split(text).enumerate();
        fields.filter(|(_, field)| !fields::is_empty(field)).last()
    };
    let length = |text: &str| text.trim_matches(tidy::is_gap).chars().count();
    match last_field(row) {
        Some((column @ 1.., _)) => last_field(line).is_some_and(|(own, _)| own == column),
        _ => length(line) == length(row),
    }
}
