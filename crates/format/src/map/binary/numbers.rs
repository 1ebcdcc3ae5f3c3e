//! The types of numbers that a raster holds.

use half::f16;

use crate::ReadError;
use crate::map::meanings::Kind;
use crate::map::request::Request;
use crate::map::sheet::Sheet;
use crate::map::value::{NoData, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    /// Any byte but 0 is true: Pillow's masks hold 255.
    Boolean,
    Unsigned,
    Signed,
    Float,
}

/// Each has its lowest byte first.
#[derive(Clone, Copy)]
pub(super) struct Numbers {
    family: Family,
    /// In bytes.
    pub(super) size: usize,
}

impl Numbers {
    pub(super) fn new(family: Family, size: usize) -> Option<Self> {
        let exists = match size {
            1 => family != Family::Float,
            2 | 4 | 8 => family != Family::Boolean,
            _ => false,
        };
        exists.then_some(Self { family, size })
    }

    pub(super) fn sheet(self, request: &Request) -> Sheet {
        Sheet::rounding(request, Kind::Raster, self.rounding())
    }

    /// The cells that are missing in a raster that declares this `number`.
    pub(super) fn no_data(self, number: f64) -> NoData {
        match (self.family, self.size) {
            (Family::Float, 2) => NoData::exactly(self.rounding()(number)),
            (Family::Float, _) => NoData::near(number),
            _ => NoData::exactly(number),
        }
    }

    pub(super) fn push(
        self,
        sheet: &mut Sheet,
        row: &[u8],
        no_data: Option<NoData>,
    ) -> Result<(), ReadError> {
        let is_narrow = (self.family, self.size) == (Family::Float, 4);
        if is_narrow && sheet.try_push_narrow_costs(row.as_chunks().0, no_data) {
            return Ok(());
        }
        if sheet.meanings.are_numbers_costs() {
            let pushed = sheet.push_costs(row.len() / self.size, no_data, &|numbers| {
                self.decode(row, numbers);
            });
            return pushed.map_err(|fault| ReadError::binary(fault.cause));
        }
        super::push(sheet, row, self.size, &|bytes| self.value(bytes, no_data))
    }

    /// The cells whose byte in `valid` is 0 are missing, whatever they hold.
    pub(super) fn push_masked(
        self,
        sheet: &mut Sheet,
        row: &[u8],
        no_data: Option<NoData>,
        valid: &[u8],
    ) -> Result<(), ReadError> {
        let values = row.chunks(self.size).zip(valid).map(|(bytes, &valid)| match valid {
            0 => Value::MISSING,
            _ => self.value(bytes, no_data),
        });
        sheet.push(&values.collect::<Vec<_>>()).map_err(|fault| ReadError::binary(fault.cause))
    }

    fn rounding(self) -> fn(f64) -> f64 {
        match (self.family, self.size) {
            (Family::Float, 2) => |number| f16::from_f64(number).into(),
            (Family::Float, 4) => |number| f64::from(number as f32),
            _ => |number| number,
        }
    }

    fn value(self, bytes: &[u8], no_data: Option<NoData>) -> Value {
        let mut number = [0.0];
        self.decode(bytes, &mut number);
        Value::number(number[0], no_data)
    }

    #[inline(always)]
    fn decode(self, row: &[u8], numbers: &mut [f64]) {
        match (self.family, self.size) {
            (Family::Boolean, _) => each(row, numbers, |[byte]| f64::from(byte != 0)),
            (Family::Unsigned, 1) => each(row, numbers, |it| u8::from_le_bytes(it).into()),
            (Family::Unsigned, 2) => each(row, numbers, |it| u16::from_le_bytes(it).into()),
            (Family::Unsigned, 4) => each(row, numbers, |it| u32::from_le_bytes(it).into()),
            (Family::Unsigned, _) => each(row, numbers, |it| u64::from_le_bytes(it) as f64),
            (Family::Signed, 1) => each(row, numbers, |it| i8::from_le_bytes(it).into()),
            (Family::Signed, 2) => each(row, numbers, |it| i16::from_le_bytes(it).into()),
            (Family::Signed, 4) => each(row, numbers, |it| i32::from_le_bytes(it).into()),
            (Family::Signed, _) => each(row, numbers, |it| i64::from_le_bytes(it) as f64),
            (Family::Float, 2) => each(row, numbers, |it| f16::from_le_bytes(it).into()),
            (Family::Float, 4) => each(row, numbers, |it| f32::from_le_bytes(it).into()),
            (Family::Float, _) => each(row, numbers, f64::from_le_bytes),
        }
    }
}

#[inline(always)]
fn each<const N: usize>(row: &[u8], numbers: &mut [f64], decode: impl Fn([u8; N]) -> f64) {
    numbers.iter_mut().zip(row.as_chunks().0).for_each(|(number, &bytes)| *number = decode(bytes));
}
