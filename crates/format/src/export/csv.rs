//! Writes numbers as CSV.

use std::io::{self, Write};

use super::{NO_WAY, Rows, Shape, write_rows};

/// Whole numbers from -1 up to this are spelled only once.
const MAX_REMEMBERED: i32 = 99_999;

/// A field repeats a few small numbers, and to copy eight bytes takes less than half of `itoa`'s time.
pub(super) fn write_whole(out: &mut dyn Write, shape: Shape, rows: Rows<i32>) -> io::Result<()> {
    let mut spellings: Vec<([u8; 8], usize)> = Vec::new();
    write_rows(out, shape, rows, |numbers, text| {
        let most = numbers.iter().copied().fold(0, i32::max).min(MAX_REMEMBERED);
        spellings.extend((spellings.len() as i32 - 1..=most).map(|number| {
            let mut bytes = [b','; 8];
            let mut digits = itoa::Buffer::new();
            let digits = digits.format(number).as_bytes();
            bytes[..digits.len()].copy_from_slice(digits);
            (bytes, digits.len() + 1)
        }));
        for &number in numbers {
            if let Some((bytes, length)) = spellings.get(number.wrapping_add(1) as usize) {
                let end = text.len() + length;
                text.extend_from_slice(bytes);
                text.truncate(end);
            } else {
                text.extend(itoa::Buffer::new().format(number).bytes().chain([b',']));
            }
        }
        end_line(text);
    })
}

pub(super) fn write_costs(out: &mut dyn Write, shape: Shape, rows: Rows<f64>) -> io::Result<()> {
    let mut buffer = zmij::Buffer::new();
    write_rows(out, shape, rows, |costs, text| {
        for &cost in costs {
            text.extend(spell(cost, &mut buffer).as_bytes());
            text.push(b',');
        }
        end_line(text);
    })
}

/// The fewest digits that read back as the same cost, or -1 for infinity.
#[doc(hidden)]
pub fn spell_cost(cost: f64) -> String {
    spell(cost, &mut zmij::Buffer::new()).to_owned()
}

fn spell(cost: f64, buffer: &mut zmij::Buffer) -> &str {
    let digits = buffer.format(if cost.is_finite() { cost } else { NO_WAY.into() });
    digits.strip_suffix(".0").unwrap_or(digits)
}

/// In place of the last comma.
fn end_line(text: &mut Vec<u8>) {
    text.pop();
    text.push(b'\n');
}
