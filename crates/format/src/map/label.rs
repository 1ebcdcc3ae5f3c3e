//! How people name the values of a file.

use std::fmt;
use std::str::FromStr;

use jailbreak_core::words::printable;

use super::value::{Value, is_same};
use crate::text::tidy::is_variation_selector;

/// What a file holds in the cells of a place.
///
/// ```
/// # use jailbreak_format as jailbreak;
/// use jailbreak::Label;
///
/// assert_eq!("S".parse(), Ok(Label::Character('S')));
/// assert_eq!("2.5".parse(), Ok(Label::Number(2.5)));
/// assert_eq!("1..".parse(), Ok(Label::Range(1.0, f64::INFINITY)));
/// assert_eq!("#ff0000".parse(), Ok(Label::Colour([255, 0, 0])));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Label {
    /// A character of a text. In a table, a raster or a picture, a digit stands for its number.
    Character(char),
    /// A number of a table or a raster, a grey sample, or the brightness of a colour.
    Number(f64),
    /// Red, green and blue, as the pixel looks on white.
    Colour([u8; 3]),
    /// Any number from the first to the second, with both ends.
    Range(f64, f64),
}

impl Label {
    pub(super) fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Number(own), Self::Number(other)) => is_same(own, other),
            _ => self == other,
        }
    }
}

impl FromStr for Label {
    type Err = LegendError;

    fn from_str(text: &str) -> Result<Self, LegendError> {
        let character = text.trim_end_matches(is_variation_selector).parse().map(Self::Character);
        character.ok().or_else(|| range(text)).or_else(|| number_or_colour(text)).ok_or_else(|| {
            let text = printable(text);
            LegendError(format!("'{text}' is not one character, a number, a range or #rrggbb"))
        })
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Character(character) => Value::Character(character).fmt(f),
            Self::Number(number) => Value::Number(number).fmt(f),
            Self::Colour([red, green, blue]) => write!(f, "'#{red:02x}{green:02x}{blue:02x}'"),
            Self::Range(low, high) => {
                let end = |end: f64| end.is_finite().then(|| Value::Number(end).to_string());
                write!(f, "{}..{}", end(low).unwrap_or_default(), end(high).unwrap_or_default())
            }
        }
    }
}

fn range(text: &str) -> Option<Label> {
    let (low, high) = text.split_once("..")?;
    let end = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let (low, high) = (end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?);
    // `0...5` may end at 5 or at .5.
    (low <= high && !text.contains("...")).then_some(Label::Range(low, high))
}

fn number_or_colour(text: &str) -> Option<Label> {
    let Some(digits) = text.strip_prefix('#') else { return text.parse().ok().map(Label::Number) };
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, colour @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    is_hex.then_some(Label::Colour(colour))
}

/// One entry of a legend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pattern {
    /// Any label but a range.
    One(Label),
    /// With both its ends.
    Range(f64, f64),
    NoData,
}

impl From<Label> for Pattern {
    fn from(label: Label) -> Self {
        if let Label::Range(low, high) = label { Self::Range(low, high) } else { Self::One(label) }
    }
}

impl Pattern {
    /// Reads `12,21`, `2..`, `..0.5`, `nan`, `nodata` or `#ff0000`.
    pub(super) fn list(text: &str) -> Result<Vec<Self>, LegendError> {
        let parse = |entry| {
            Self::parse(entry).ok_or_else(|| {
                LegendError(format!(
                    "'{}' is no value; write them like 12,21 or 2.. or ..0.5 or 200..210, or nan, \
                     inf, nodata or #ff0000",
                    printable(entry)
                ))
            })
        };
        text.split(',').map(str::trim).map(parse).collect()
    }

    fn parse(entry: &str) -> Option<Self> {
        if entry.eq_ignore_ascii_case("nodata") {
            return Some(Self::NoData);
        }
        range(entry).or_else(|| number_or_colour(entry)).map(Self::from)
    }

    /// The lowest and the highest number that it names.
    pub(super) fn span(self) -> Option<[f64; 2]> {
        match self {
            Self::One(Label::Number(number)) => Some([number; 2]),
            Self::Range(low, high) => Some([low, high]),
            _ => None,
        }
    }

    /// No range holds no-data, whose number says nothing of the cell.
    pub(super) fn matches(self, value: Value) -> bool {
        let number = match value {
            Value::Character(digit @ '0'..='9') if matches!(self, Self::Range(..)) => {
                return self.matches(Value::in_table(digit));
            }
            Value::Character(own) => return self == Self::One(Label::Character(own)),
            Value::Number(number) | Value::NoData(number) => number,
            Value::Pixel { shade, .. } => shade.into(),
        };
        match (self, value) {
            (Self::One(Label::Number(own)), _) => is_same(own, number),
            (Self::One(Label::Colour(own)), Value::Pixel { colour, .. }) => own == colour,
            (Self::One(_), _) | (Self::Range(..), Value::NoData(_)) => false,
            (Self::Range(low, high), _) => low <= number && number <= high,
            (Self::NoData, _) => matches!(value, Value::NoData(_)) || number.is_nan(),
        }
    }

    pub(super) fn is_character(self) -> bool {
        matches!(self, Self::One(Label::Character(_)))
    }

    /// For a file of numbers, each of which went through `round`.
    pub(super) fn for_numbers(self, round: fn(f64) -> f64) -> Self {
        match self {
            Self::One(Label::Character(digit)) => {
                digit.to_digit(10).map_or(self, |digit| Self::One(Label::Number(digit.into())))
            }
            Self::One(Label::Number(number)) => Self::One(Label::Number(round(number))),
            Self::Range(low, high) => Self::Range(round(low), round(high)),
            _ => self,
        }
    }
}

/// Why a text names no value, or contradicts itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LegendError(pub(super) String);

impl fmt::Display for LegendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LegendError {}
