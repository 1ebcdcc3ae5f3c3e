//! What a file holds in one cell.

use std::fmt;

use jailbreak_core::Point;

use crate::error::{abridged, visible};
use crate::text::fields;

#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    Character(char),
    Number(f64),
    /// The number that a raster declares to stand for missing data.
    NoData(f64),
    Pixel {
        /// The grey sample as stored, or the brightness of a colour.
        shade: u16,
        /// How it looks on white.
        colour: [u8; 3],
    },
}

impl Value {
    /// A cell that a mask or transparency leaves out.
    pub(super) const MISSING: Self = Self::NoData(f64::NAN);

    /// A number, or the mark of missing data if it is `no_data`.
    pub(super) fn number(number: f64, no_data: Option<NoData>) -> Self {
        // There are two zeros and many NaNs.
        let number = if number.is_nan() { f64::NAN } else { number + 0.0 };
        let is_missing = no_data.is_some_and(|no_data| no_data.holds(number));
        if is_missing { Self::NoData(number) } else { Self::Number(number) }
    }

    /// A character of a table, where a digit is a number.
    pub(super) fn in_table(character: char) -> Self {
        character.to_digit(10).map_or(Self::Character(character), |it| Self::Number(it.into()))
    }

    /// A field of a table: a number or one character.
    pub(super) fn of_field(field: &str) -> Option<Self> {
        match field.parse() {
            Ok(character) => Some(Self::in_table(character)),
            Err(_) => fields::number(field).map(|number| Self::number(number, None)),
        }
    }

    pub(super) fn is_dark(self) -> bool {
        matches!(self, Self::Pixel { colour, .. } if brightness(colour) < 128)
    }

    pub(super) fn is_grey(self) -> bool {
        matches!(self, Self::Pixel { colour: [red, green, blue], .. } if red == green && green == blue)
    }

    /// Equal for equal values, NaN included.
    #[inline(always)]
    pub(super) fn key(self) -> (u8, u64) {
        match self {
            Self::Character(character) => (0, character.into()),
            Self::Number(number) => (1, number.to_bits()),
            Self::NoData(number) => (2, number.to_bits()),
            Self::Pixel { shade, colour: [red, green, blue] } => {
                let colour = u32::from_be_bytes([0, red, green, blue]);
                (3, u64::from(shade) << 24 | u64::from(colour))
            }
        }
    }
}

impl PartialEq for Value {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

/// As a flag would name it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Character('\'') => f.write_str("\"'\""),
            Self::Character(character) => write!(f, "'{}'", visible(character)),
            Self::Number(number) if number.is_nan() => f.write_str("nan"),
            Self::Number(number) if number.abs() < 1e15 && number.fract() == 0.0 => number.fmt(f),
            Self::Number(number) => write!(f, "{number:?}"),
            Self::NoData(_) => f.write_str("nodata"),
            Self::Pixel { shade, .. } if self.is_grey() => shade.fmt(f),
            Self::Pixel { colour: [red, green, blue], .. } => {
                write!(f, "'#{red:02x}{green:02x}{blue:02x}'")
            }
        }
    }
}

/// The numbers that stand for missing data in one raster, from the lowest to the highest.
#[derive(Clone, Copy)]
pub(super) struct NoData([f64; 2]);

impl NoData {
    pub(super) fn exactly(number: f64) -> Self {
        Self([number; 2])
    }

    /// For real numbers, which a header often gives with fewer digits than the cells have.
    ///
    /// Like GDAL, it allows four units in the last place of an `f32`. The largest `f32` is the usual
    /// choice, and is known by six digits too.
    pub(super) fn near(number: f64) -> Self {
        const SIX_DIGITS: f64 = 1e-5;
        let is_extreme = (number.abs() / f64::from(f32::MAX) - 1.0).abs() < SIX_DIGITS;
        let tolerance = if is_extreme { SIX_DIGITS } else { 4.0 * f64::from(f32::EPSILON) };
        let [first, second] = [1.0 - tolerance, 1.0 + tolerance].map(|factor| factor * number);
        if number.is_finite() {
            Self([first.min(second).max(f64::MIN), first.max(second).min(f64::MAX)])
        } else {
            Self::exactly(number)
        }
    }

    pub(super) fn span(self) -> [f64; 2] {
        self.0
    }

    /// The same span, for cells that are `f32`.
    pub(super) fn narrow_span(self) -> [f32; 2] {
        let [low, high] = self.0.map(|end| end as f32);
        [
            if f64::from(low) < self.0[0] { low.next_up() } else { low },
            if f64::from(high) > self.0[1] { high.next_down() } else { high },
        ]
    }

    fn holds(self, number: f64) -> bool {
        let [low, high] = self.0;
        (low..=high).contains(&number) || is_same(low, number)
    }
}

/// The cause for a `field` of which [`Value::of_field`] makes nothing.
pub(super) fn not_a_value(field: &str, (row, column): Point) -> String {
    let shown = abridged(field);
    format!("'{shown}' at row {row}, column {column} is neither a number nor one character")
}

/// Like `==`, but NaN is itself.
pub(super) fn is_same(first: f64, second: f64) -> bool {
    first == second || first.is_nan() && second.is_nan()
}

/// By the weights of ITU-R BT.601, with which most programs turn colour into grey.
pub(super) fn brightness(colour: [u8; 3]) -> u16 {
    let [red, green, blue] = colour.map(u32::from);
    ((299 * red + 587 * green + 114 * blue + 500) / 1000) as u16
}
