//! Files of expected answers, which people save in as many ways as inputs.

use std::io::Read;

use crate::ReadError;
use crate::text::lines::Lines;
use crate::text::tidy;

const MAX_LINE_BYTES: usize = 1 << 20;

/// Reads whole numbers, one a line or with gaps between.
#[doc(hidden)]
pub fn read_answers(source: impl Read + Send) -> Result<Vec<i64>, ReadError> {
    let (mut lines, mut answers) = (Lines::new(source), Vec::new());
    loop {
        let number = lines.number + 1;
        let Some(line) = lines.next(MAX_LINE_BYTES)? else { return Ok(answers) };
        for word in tidy::words(line).split_whitespace() {
            let fault = |_| ReadError::new(number, line, "an answer must be a whole number");
            answers.push(word.parse().map_err(fault)?);
        }
    }
}
