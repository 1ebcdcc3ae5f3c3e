//! Small helpers for the sentences that the commands print.

use std::fmt::Display;
use std::path::Path;

/// "1 row", "2 rows".
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Somebody's text, safe for one line of a terminal: line ends, escape sequences and invisible
/// characters are spelled out, as `\n` or `\u{1b}`.
pub fn printable(text: impl Display) -> String {
    // Only `str`'s escaping leaves the accents of a decomposed letter alone.
    let text = text.to_string();
    let pieces = text.split_inclusive(['"', '\'', '\\']).map(|piece| {
        let body = piece.trim_end_matches(['"', '\'', '\\']);
        format!("{}{}", body.escape_debug(), &piece[body.len()..])
    });
    pieces.collect()
}

/// A file's name as it is safe to print.
pub fn shown(path: &Path) -> String {
    printable(path.display())
}

/// Whether a spreadsheet might run a cell that holds `text`. Only a plainly harmless start is not.
pub fn may_be_formula(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_alphanumeric() && !"./_<([".contains(first))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_could_mislead_a_terminal_is_spelled_out() {
        for plain in ["a b.in", "C:\\maps\\\"it's\".in", "탈옥.in", "cafe\u{301}.in"] {
            assert_eq!(printable(plain), plain);
        }
        assert_eq!(printable("a\nok\x1b[2J\u{202e}\u{9b}"), "a\\nok\\u{1b}[2J\\u{202e}\\u{9b}");
    }
}
