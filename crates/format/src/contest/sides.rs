//! The line that starts a case.

use crate::text::tidy;

/// Two short numbers and one space, as the judge writes them. Such a line needs no tidying.
pub(super) fn clean_sides(line: &[u8]) -> Option<[u64; 2]> {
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
pub(super) fn is_sides(line: &[u8]) -> bool {
    clean_sides(tidy::words(line).as_bytes()).is_some()
}

/// Whether a line's `words` are more likely a number with a slip than a title: `2O`, `l0` or `3x`.
pub(super) fn is_mistyped_number(words: &str) -> bool {
    let looks_like_digit = |c: char| c.is_ascii_digit() || " OoIlОоΟο".contains(c);
    let mut slips = words.chars().filter(|&c| !looks_like_digit(c));
    let has_one_slip = slips.next().is_some_and(|c| c.is_ascii()) && slips.next().is_none();
    let starts_as_number = words.starts_with(|c: char| c.is_ascii_digit());
    words.chars().all(looks_like_digit) || starts_as_number && has_one_slip
}
