//! Undoes what editors, spreadsheets and web pages do to a line.

use std::borrow::Cow;

/// The line in plain characters, apart from those to `keep`. Every space but the tab becomes ' '.
pub(crate) fn text(line: &[u8], keep: impl Fn(char) -> bool) -> Cow<'_, str> {
    if line.is_ascii()
        && !matches!(line.last(), Some(0x1a | 0x04))
        && let Ok(text) = str::from_utf8(line)
    {
        return Cow::Borrowed(text);
    }
    let characters = decoded(line).flat_map(|(_, character)| match character {
        '\t' | ' '..='~' => std::iter::repeat_n(character, 1),
        _ if keep(character) => std::iter::repeat_n(character, 1),
        _ if character.is_whitespace() => std::iter::repeat_n(' ', 1),
        _ => plain(character),
    });
    Cow::Owned(characters.collect())
}

/// Whether the character only says how to draw the emoji before it.
pub(crate) fn is_variation_selector(character: char) -> bool {
    matches!(character, '\u{fe00}'..='\u{fe0f}')
}

/// A line's characters with their byte offsets. Every kind of gap between values becomes a space.
pub(crate) fn characters(line: &[u8]) -> impl Iterator<Item = (usize, char)> {
    decoded(line).flat_map(|(at, character)| {
        plain(character).map(move |plain| (at, if is_gap(plain) { ' ' } else { plain }))
    })
}

/// A line's characters with their byte offsets, as they were typed.
pub(crate) fn decoded(line: &[u8]) -> impl Iterator<Item = (usize, char)> {
    let mut offset = 0;
    line.utf8_chunks().flat_map(move |chunk| {
        let (start, valid) = (offset, chunk.valid());
        offset += valid.len() + chunk.invalid().len();
        // Other bytes come from a legacy encoding: its no-break space, or letters of a title.
        let legacy = chunk.invalid().first().map(|&byte| match byte {
            0xa0 => (start + valid.len(), ' '),
            _ => (start + valid.len(), char::REPLACEMENT_CHARACTER),
        });
        valid.char_indices().map(move |(at, character)| (start + at, character)).chain(legacy)
    })
}

/// What a character was before an editor improved it: none, one or three plain ones.
fn plain(character: char) -> std::iter::RepeatN<char> {
    let (plain, times) = match character {
        // Zero-width marks, a byte order mark, and the end-of-file marks of DOS and Unix.
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\x1a' | '\x04' => (' ', 0),
        _ if is_variation_selector(character) => (' ', 0),
        '…' => ('.', 3),
        // The full-width forms that East Asian keyboards type.
        '！'..='～' => (char::from((character as u32 - 0xfee0) as u8), 1),
        _ => (character, 1),
    };
    std::iter::repeat_n(plain, times)
}

pub(crate) fn is_gap(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '|' | '"')
}

/// The line as tidy words, one space apart.
pub(crate) fn words(line: &[u8]) -> String {
    let text: String = characters(line).map(|(_, character)| character).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn is_blank(line: &[u8]) -> bool {
    // Most lines show at their first bytes that they are not, which saves decoding them.
    let is_mark = |byte: &u8| byte.is_ascii_graphic() && !is_gap(char::from(*byte));
    !line.iter().any(is_mark) && characters(line).all(|(_, character)| character == ' ')
}

pub(crate) fn is_fence(words: &str) -> bool {
    words.starts_with("```") || words.starts_with("~~~")
}

/// Whether the line is blank or only closes a block of code, so that it may follow a map.
pub(crate) fn is_closing(line: &[u8]) -> bool {
    characters(line).all(|(_, mark)| " `~".contains(mark))
}

pub(crate) fn is_letter(character: char) -> bool {
    character.is_alphabetic() || character == char::REPLACEMENT_CHARACTER
}
