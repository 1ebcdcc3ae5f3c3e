//! The types of numbers that a raster holds.

use half::f16;

use crate::ReadError;
use crate::map::Legend;
use crate::map::meanings::Kind;
use crate::map::sheet::Sheet;
use crate::map::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    /// Any byte but 0 is true: Pillow's masks hold 255.
    #[cfg_attr(not(feature = "npy"), expect(dead_code))]
    Boolean,
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy)]
pub(super) struct Numbers {
    family: Family,
    /// In bytes.
    pub(super) size: usize,
    is_big_endian: bool,
}

impl Numbers {
    pub(super) fn new(family: Family, size: usize, is_big_endian: bool) -> Option<Self> {
        let exists = matches!(size, 2 | 4 | 8) || size == 1 && family != Family::Float;
        exists.then_some(Self { family, size, is_big_endian })
    }

    pub(super) fn sheet(self, legend: &Legend) -> Sheet {
        Sheet::rounding(legend, Kind::Raster, self.rounding())
    }

    pub(super) fn push(
        self,
        sheet: &mut Sheet,
        row: &[u8],
        no_data: Option<f64>,
    ) -> Result<(), ReadError> {
        let no_data = no_data.map(self.rounding());
        super::push(sheet, row, self.size, &|bytes| Value::number(self.decode(bytes), no_data))
    }

    fn rounding(self) -> fn(f64) -> f64 {
        match (self.family, self.size) {
            (Family::Float, 2) => |number| f16::from_f64(number).into(),
            (Family::Float, 4) => |number| f64::from(number as f32),
            _ => |number| number,
        }
    }

    fn decode(self, bytes: &[u8]) -> f64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big_endian {
            bytes.iter().fold(0, append)
        } else {
            bytes.iter().rfold(0, append)
        };
        let unused = 64 - 8 * self.size;
        match (self.family, self.size) {
            (Family::Boolean, _) => f64::from(bits != 0),
            (Family::Unsigned, _) => bits as f64,
            (Family::Signed, _) => ((bits << unused).cast_signed() >> unused) as f64,
            (Family::Float, 2) => f16::from_bits(bits as u16).into(),
            (Family::Float, 4) => f32::from_bits(bits as u32).into(),
            (Family::Float, _) => f64::from_bits(bits),
        }
    }
}
