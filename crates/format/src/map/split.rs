//! Splits a row into cells, character by character. Clean and evenly spaced rows never get here.
//!
//! A map that does not state its width has nothing to check a row against, so this must notice
//! whatever would shift its cells: a value such as `0.5`, an empty field, a space meant as floor.

use jailbreak_core::internal::check_size;
use jailbreak_words::printable;

use super::legend::{Alphabet, NO_WEIGHTS, admit};
use crate::error::visible;
use crate::tidy;

/// The byte of the line that is wrong, and why.
pub(super) type Fault = (usize, String);

const EMPTY_FIELD: &str = "an empty field: every cell needs a character";

#[derive(Default)]
pub(super) struct Row {
    /// Positions in the alphabet.
    pub(super) cells: Vec<usize>,
    /// The empty fields before the first cell.
    pub(super) indent: usize,
}

/// The cells of `line`, which is row number `row`. A stated width allows gaps anywhere.
pub(super) fn split(
    line: &[u8],
    alphabet: &Alphabet,
    row: usize,
    is_width_stated: bool,
) -> Result<Row, Fault> {
    let is_gap =
        |&(_, character): &(usize, char)| tidy::is_gap(character) && !alphabet.has(character);
    let has_gaps = characters(line, alphabet)
        .skip_while(is_gap)
        .skip_while(|c| !is_gap(c))
        .any(|c| !is_gap(&c));
    let advice = advice_on_gaps(line, alphabet).unwrap_or_default();
    let mut splitter =
        Splitter { alphabet, row, is_width_stated, has_gaps, advice, result: Row::default() };
    let mut characters = characters(line, alphabet).peekable();
    let (mut gap, mut word, mut usual_separator) = (String::new(), Vec::new(), None);
    loop {
        gap.clear();
        gap.extend(std::iter::from_fn(|| characters.next_if(is_gap)).map(|(_, mark)| mark));
        let Some(&(offset, _)) = characters.peek() else { return Ok(splitter.result) };
        let separator = gap.chars().find(|&mark| tidy::is_separator(mark));
        if splitter.result.cells.is_empty() {
            splitter.result.indent = indent(&gap, line);
        } else if !is_width_stated && has_empty_field(&gap) {
            return Err((offset, EMPTY_FIELD.to_owned()));
        } else if !is_width_stated && *usual_separator.get_or_insert(separator) != separator {
            let cause =
                "two kinds of separators in one row; write whole numbers without a decimal comma";
            return Err((offset, cause.to_owned()));
        }
        word.clear();
        while let Some(character) = characters.next_if(|character| !is_gap(character)) {
            word.push(character);
            check_size(1, splitter.result.cells.len() + word.len())
                .map_err(|error| (offset, error.to_string()))?;
        }
        splitter.take(&word)?;
    }
}

/// The end of a message, if `line` has a gap that people also draw maps with.
pub(super) fn advice_on_gaps(line: &[u8], alphabet: &Alphabet) -> Option<&'static str> {
    [(b'|', "; if | is a wall, add --wall '|'"), (b' ', "; if a space is floor, add --floor ' '")]
        .into_iter()
        .find(|(gap, _)| line.contains(gap) && !alphabet.has(char::from(*gap)))
        .map(|(_, advice)| advice)
}

/// The empty fields in the `gap` that starts `line`. Tabs count if they also part its cells.
pub(super) fn indent(gap: &str, line: &[u8]) -> usize {
    let tabs = gap.matches('\t').count();
    separators(gap) + if tabs > 0 && line.trim_ascii().contains(&b'\t') { tabs } else { 0 }
}

fn separators(gap: &str) -> usize {
    gap.chars().filter(|&mark| tidy::is_separator(mark)).count()
}

pub(super) fn has_empty_field(gap: &str) -> bool {
    separators(gap) > 1 || gap.matches('\t').count() > 1
}

/// Tidies all but the characters of the alphabet.
fn characters(line: &[u8], alphabet: &Alphabet) -> impl Iterator<Item = (usize, char)> {
    tidy::decoded(line).flat_map(|(at, character)| {
        let is_kept = character.is_ascii_graphic() || alphabet.has(character);
        let plain =
            if is_kept { std::iter::repeat_n(character, 1) } else { tidy::plain(character) };
        plain.map(move |plain| (at, plain))
    })
}

struct Splitter<'a> {
    alphabet: &'a Alphabet,
    row: usize,
    is_width_stated: bool,
    /// Whether there are gaps between the cells, so that each word should be one.
    has_gaps: bool,
    advice: &'static str,
    result: Row,
}

impl Splitter<'_> {
    fn take(&mut self, word: &[(usize, char)]) -> Result<(), Fault> {
        let offset = word[0].0;
        if word.len() == 1 || !self.has_gaps {
            return word.iter().try_for_each(|&(offset, character)| self.push(offset, character));
        }
        let text: String = word.iter().map(|&(_, character)| character).collect();
        if let Some(character) = spelled_out(&text) {
            return self.push(offset, character);
        }
        if text.contains(|c: char| c.is_ascii_digit()) || text.eq_ignore_ascii_case("nan") {
            let shown = printable(text.chars().take(32).collect::<String>());
            return Err((
                offset,
                format!("the value {shown} {} is no cell: {NO_WEIGHTS}", self.place()),
            ));
        }
        word.iter().try_for_each(|&(offset, character)| self.push(offset, character))?;
        if self.is_width_stated {
            return Ok(());
        }
        Err((offset, format!("the row has gaps between some cells only{}", self.advice)))
    }

    fn push(&mut self, offset: usize, character: char) -> Result<(), Fault> {
        let Some(position) = self.alphabet.position(character) else {
            let advice = match character {
                '-' => "write a wall as *, or add --wall=- for - and -1".to_owned(),
                char::REPLACEMENT_CHARACTER | '\0'..='\x1f' => {
                    "a map is text in UTF-8, a PNG or a NumPy array".to_owned()
                }
                _ => admit(character),
            };
            return Err((
                offset,
                format!("unknown cell '{}' {}: {advice}", visible(character), self.place()),
            ));
        };
        self.result.cells.push(position);
        Ok(())
    }

    fn place(&self) -> String {
        format!("at row {}, column {}", self.row, self.result.cells.len())
    }
}

/// The character for a cell that a program wrote at length: `1.0`, `0.000e+00`, `True` or `-1`.
fn spelled_out(word: &str) -> Option<char> {
    if let Some(value) = ["false", "true"].iter().position(|name| name.eq_ignore_ascii_case(word)) {
        return char::from_digit(value as u32, 10);
    }
    // `0001` is four cells that lack their gaps.
    let value: f64 =
        word.parse().ok().filter(|_| !word.bytes().all(|byte| byte.is_ascii_digit()))?;
    match value {
        -1.0 => Some('-'),
        0.0..=9.0 if value.fract() == 0.0 => char::from_digit(value as u32, 10),
        _ => None,
    }
}
