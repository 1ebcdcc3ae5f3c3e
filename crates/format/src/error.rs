//! Why a text was refused, and where.

use std::{fmt, io};

/// The most characters of a line that an error shows.
const EXCERPT: usize = 64;

/// A file that cannot be read, or that breaks a rule of the judge.
///
/// ```
/// # use jailbreak_format as jailbreak;
/// let error = jailbreak::parse("1\n2 3\n$.$\n.x.\n").unwrap_err();
/// assert_eq!((error.line(), error.excerpt()), (4, ".x."));
/// assert!(error.to_string().starts_with("line 4: unknown cell 'x'"));
/// ```
#[derive(Debug)]
pub struct ReadError(Box<Details>);

#[derive(Debug)]
struct Details {
    line: u64,
    cause: String,
    excerpt: String,
    culprit: Option<usize>,
    io: Option<io::Error>,
}

impl ReadError {
    pub(crate) fn new(line: u64, text: &[u8], cause: impl fmt::Display) -> Self {
        Self::pointing(line, text, None, cause)
    }

    /// An error about the character at byte `offset` of `text`, which the excerpt keeps in view.
    pub(crate) fn pointing(
        line: u64,
        text: &[u8],
        offset: Option<usize>,
        cause: impl fmt::Display,
    ) -> Self {
        let split = offset.unwrap_or(0).min(text.len());
        let head = String::from_utf8_lossy(&text[split.saturating_sub(4 * EXCERPT)..split]);
        let tail = String::from_utf8_lossy(&text[split..text.len().min(split + 8 * EXCERPT)]);
        let shown = head.chars().count().min(EXCERPT / 2);
        let hidden = head.chars().count() - shown;

        let mut excerpt = String::from(if hidden > 0 { "…" } else { "" });
        excerpt.extend(head.chars().skip(hidden).map(visible));
        let culprit = offset.map(|_| excerpt.len());
        excerpt.extend(tail.chars().take(EXCERPT - shown).map(visible));
        if tail.chars().count() > EXCERPT - shown {
            excerpt.push('…');
        }
        Self(Box::new(Details { line, cause: cause.to_string(), excerpt, culprit, io: None }))
    }

    pub(crate) fn io(line: u64, error: io::Error) -> Self {
        let mut this = Self::new(line, b"", format_args!("cannot read: {error}"));
        this.0.io = Some(error);
        this
    }

    /// An error in a file that has no lines.
    pub(crate) fn binary(cause: impl fmt::Display) -> Self {
        Self::new(0, b"", cause)
    }

    pub(crate) fn with_advice(mut self, advice: &str) -> Self {
        self.0.cause += advice;
        self
    }

    /// The line at fault, counted from 1. It is 0 for a picture or an array, which have no lines.
    pub fn line(&self) -> u64 {
        self.0.line
    }

    /// That line's text, cut short and with control characters escaped.
    pub fn excerpt(&self) -> &str {
        &self.0.excerpt
    }

    /// The error of the underlying reader, if the fault lay there and not in the text.
    pub fn io_error(&self) -> Option<&io::Error> {
        self.0.io.as_ref()
    }

    /// The byte of the excerpt at which the offending character starts.
    #[doc(hidden)]
    pub fn culprit(&self) -> Option<usize> {
        self.0.culprit
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.line {
            0 => f.write_str(&self.0.cause),
            line => write!(f, "line {line}: {}", self.0.cause),
        }
    }
}

impl std::error::Error for ReadError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.io_error()?)
    }
}

/// The start of a word, as it is safe to print.
pub(crate) fn abridged(word: &str) -> String {
    word.chars().take(EXCERPT / 2).map(visible).collect()
}

/// A character as it is safe to print.
pub(crate) fn visible(character: char) -> String {
    match character {
        '"' | '\'' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    }
}
