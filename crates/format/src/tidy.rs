//! Undoes what editors, spreadsheets and web pages do to a line.

/// A line's characters with their byte offsets. Every kind of gap between values becomes a space.
pub(crate) fn characters(line: &[u8]) -> impl Iterator<Item = (usize, char)> {
    let mut offset = 0;
    let decoded = line.utf8_chunks().flat_map(move |chunk| {
        let (start, valid) = (offset, chunk.valid());
        offset += valid.len() + chunk.invalid().len();
        // Other bytes come from a legacy encoding: its no-break space, or letters of a title.
        let legacy = chunk.invalid().first().map(|&byte| match byte {
            0xa0 => (start + valid.len(), ' '),
            _ => (start + valid.len(), char::REPLACEMENT_CHARACTER),
        });
        valid.char_indices().map(move |(at, character)| (start + at, character)).chain(legacy)
    });
    decoded.flat_map(|(at, character)| {
        let (plain, times) = match character {
            // Zero-width marks, a byte order mark, and the end-of-file marks of DOS and Unix.
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\x1a' | '\x04' => {
                (' ', 0)
            }
            '…' => ('.', 3),
            // The full-width forms that East Asian keyboards type.
            '！'..='～' => (char::from((character as u32 - 0xfee0) as u8), 1),
            _ => (character, 1),
        };
        let is_gap = plain.is_whitespace() || matches!(plain, ',' | ';' | '|' | '"');
        std::iter::repeat_n((at, if is_gap { ' ' } else { plain }), times)
    })
}

/// The line as tidy words, one space apart.
pub(crate) fn words(line: &[u8]) -> String {
    let text: String = characters(line).map(|(_, character)| character).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn is_blank(line: &[u8]) -> bool {
    characters(line).all(|(_, character)| character == ' ')
}

pub(crate) fn is_fence(words: &str) -> bool {
    words.starts_with("```") || words.starts_with("~~~")
}

pub(crate) fn has_letter(words: &str) -> bool {
    words.chars().any(|letter| letter.is_alphabetic() || letter == char::REPLACEMENT_CHARACTER)
}
