//! The lines that hold numbers: a count of cases, or the sides of a map.

use std::fmt::Display;

use jailbreak_core::internal::check_size;

use crate::{ReadError, tidy};

pub(crate) const MAX_TITLE_LINES: usize = 5;

/// A line that is kept, since a later error may have to point back to it.
#[derive(Clone, Default)]
pub(crate) struct Line {
    pub(crate) number: u64,
    pub(crate) text: Vec<u8>,
}

impl Line {
    pub(crate) fn error(&self, cause: impl Display) -> ReadError {
        ReadError::new(self.number, &self.text, cause)
    }

    /// The line's whole numbers. `expected` is the complaint if it holds anything else.
    pub(crate) fn numbers(&self, expected: &str) -> Result<Vec<u64>, ReadError> {
        let number = |word: &str| match word.parse() {
            Ok(number) => Ok(number),
            Err(_) if is_digits(word) => Err(self.error("the number is far too large")),
            Err(_) if word.strip_prefix(['-', '−']).is_some_and(is_digits) => {
                Err(self.error("a negative number: counts and sides must be at least 1"))
            }
            Err(_) => Err(self.error(expected)),
        };
        tidy::words(&self.text).split(' ').map(number).collect()
    }

    pub(crate) fn checked_sides(&self, sides: [u64; 2]) -> Result<[usize; 2], ReadError> {
        let sides = sides.map(|side| usize::try_from(side).unwrap_or(usize::MAX));
        check_size(sides[0], sides[1]).map(|()| sides).map_err(|error| self.error(error))
    }
}

/// Two short numbers and one space, as the judge writes them. Such a line needs no tidying.
pub(crate) fn clean_sides(line: &[u8]) -> Option<[u64; 2]> {
    let number = |digits: &[u8]| {
        let digits = Some(digits).filter(|digits| (1..10).contains(&digits.len()))?;
        digits.iter().try_fold(0, |sum, digit| {
            digit.is_ascii_digit().then(|| 10 * sum + u64::from(digit - b'0'))
        })
    };
    let space = line.iter().position(|&byte| byte == b' ')?;
    Some([number(&line[..space])?, number(&line[space + 1..])?])
}

/// Whether the line looks like the start of a case.
pub(crate) fn is_sides(line: &[u8]) -> bool {
    clean_sides(tidy::words(line).as_bytes()).is_some()
}

/// Whether a line's `words` belong to a title, after `earlier` lines of it.
pub(crate) fn is_title(words: &str, earlier: usize) -> bool {
    let is_underline = earlier > 0 && words.chars().all(|c| "=- ".contains(c));
    let is_header = words.split(' ').take_while(|word| word.parse::<u64>().is_ok()).count() >= 2;
    let is_text = words.chars().any(tidy::is_letter) && !is_header;
    earlier < MAX_TITLE_LINES && (is_text || is_underline || tidy::is_fence(words))
}

/// Whether a line's `words` are more likely a number with a slip than a title: `2O`, `l0` or `3x`.
pub(crate) fn is_mistyped_number(words: &str) -> bool {
    let looks_like_digit = |c: char| c.is_ascii_digit() || " OoIlОоΟο".contains(c);
    let mut slips = words.chars().filter(|&c| !looks_like_digit(c));
    let has_one_slip = slips.next().is_some_and(|c| c.is_ascii()) && slips.next().is_none();
    let starts_as_number = words.starts_with(|c: char| c.is_ascii_digit());
    words.chars().all(looks_like_digit) || starts_as_number && has_one_slip
}

fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
