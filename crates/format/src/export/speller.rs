//! Writes long lists of small numbers, such as distances and coordinates.
//!
//! Each number is spelled once, with a comma after it, into the bytes of a `u64`. Writing it
//! again is then one store of eight bytes, of which the next number overwrites the unused ones.

use jailbreak_core::Point;

/// Numbers below this fit eight bytes with their comma, and all coordinates are.
const SPELLED: i32 = 1 << 20;

/// Keeps the numbers that it has spelled.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Speller {
    /// From -1 on.
    spellings: Vec<u64>,
}

impl Speller {
    /// Appends `7,-1,12,` to `text`. No number is below -1.
    pub(crate) fn list(
        &mut self,
        text: &mut Vec<u8>,
        numbers: impl ExactSizeIterator<Item = i32> + Clone,
    ) {
        let most = numbers.clone().max().unwrap_or(0);
        if most >= SPELLED {
            numbers.for_each(|number| {
                text.extend(itoa::Buffer::new().format(number).bytes().chain([b',']))
            });
            return;
        }
        let mut end = self.prepare(text, most, 8 * numbers.len());
        numbers.for_each(|number| end = self.put(text, end, number));
        text.truncate(end);
    }

    /// Appends the JSON `[[0,3],[1,2]]` to `text`.
    pub fn points(&mut self, text: &mut Vec<u8>, points: &[Point]) {
        let Some(most) = points.iter().map(|&(row, column)| row.max(column)).max() else {
            return text.extend(b"[]");
        };
        text.extend(b"[[");
        let mut end = self.prepare(text, most as i32, 20 * points.len());
        for &(row, column) in points {
            end = self.put(text, end, row as i32);
            end = self.put(text, end, column as i32) + 2;
            text[end - 3..end].copy_from_slice(b"],[");
        }
        text.truncate(end - 2);
        text.push(b']');
    }

    /// Spells the numbers up to `most`, and adds `room` to the text. Returns where that starts.
    fn prepare(&mut self, text: &mut Vec<u8>, most: i32, room: usize) -> usize {
        self.spellings.extend((self.spellings.len() as i32 - 1..=most).map(|number| {
            let mut digits = itoa::Buffer::new();
            digits
                .format(number)
                .bytes()
                .rfold(u64::from(b','), |rest, digit| rest << 8 | u64::from(digit))
        }));
        text.resize(text.len() + room, 0);
        text.len() - room
    }

    /// Writes `number` and a comma at `end`, and returns the new end.
    #[inline]
    fn put(&self, text: &mut [u8], end: usize, number: i32) -> usize {
        let spelling = self.spellings[(number + 1) as usize];
        text[end..end + 8].copy_from_slice(&spelling.to_le_bytes());
        end + 8 - spelling.leading_zeros() as usize / 8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_are_spelled() {
        let (mut speller, mut text) = (Speller::default(), Vec::new());
        speller.list(&mut text, [0, -1, 10, SPELLED - 1].into_iter());
        speller.list(&mut text, [67_108_863, -1].into_iter());
        speller.points(&mut text, &[]);
        speller.points(&mut text, &[(0, 99), (1_048_575, 1_048_575)]);
        let expected = "0,-1,10,1048575,67108863,-1,[][[0,99],[1048575,1048575]]";
        assert_eq!(String::from_utf8(text).unwrap(), expected);
    }
}
