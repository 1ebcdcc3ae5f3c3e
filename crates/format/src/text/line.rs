//! A line that is kept, since a later error may have to point back to it.

use std::fmt::Display;

use jailbreak_core::unstable::check_size;

use super::fields::is_digits;
use super::tidy;
use crate::ReadError;

#[derive(Clone, Default)]
pub(crate) struct Line {
    pub(crate) number: u64,
    pub(crate) text: Vec<u8>,
}

impl Line {
    pub(crate) fn error(&self, cause: impl Display) -> ReadError {
        ReadError::new(self.number, &self.text, cause)
    }

    /// The line's `N` whole numbers. `expected` is the complaint if it holds anything else.
    pub(crate) fn numbers<const N: usize>(&self, expected: &str) -> Result<[u64; N], ReadError> {
        let number = |word: &str| match word.parse() {
            Ok(number) => Ok(number),
            Err(_) if is_digits(word) => Err(self.error("the number is far too large")),
            Err(_) if word.strip_prefix(['-', '−']).is_some_and(is_digits) => {
                Err(self.error("a negative number: counts and sides must be at least 1"))
            }
            Err(_) => Err(self.error(expected)),
        };
        let numbers: Result<Vec<u64>, _> = tidy::words(&self.text).split(' ').map(number).collect();
        numbers?.try_into().map_err(|_| self.error(expected))
    }

    pub(crate) fn checked_sides(&self, sides: [u64; 2]) -> Result<[usize; 2], ReadError> {
        let sides = sides.map(|side| usize::try_from(side).unwrap_or(usize::MAX));
        check_size(sides[0], sides[1]).map(|()| sides).map_err(|error| self.error(error))
    }
}
