//! Tells a scan, which may be cut at half, from a picture whose many colours are classes.

use super::value::brightness;

/// A scanner's grey is seldom pure.
const MAX_TINT: u8 = 16;

/// Noise and smoothing give both the ink and the paper at least so many shades.
const MIN_SHADES_A_SIDE: usize = 4;

/// Classes are seldom numbered without a gap for so long.
const UNBROKEN_SHADES: usize = 8;

/// How many pixels have each brightness.
pub(super) struct Shades {
    pixels: [u64; 256],
    has_colour: bool,
}

impl Default for Shades {
    fn default() -> Self {
        Self { pixels: [0; 256], has_colour: false }
    }
}

impl Shades {
    pub(super) fn count(&mut self, colour @ [red, green, blue]: [u8; 3], pixels: u32) {
        self.pixels[usize::from(brightness(colour))] += u64::from(pixels);
        self.has_colour |= red.max(green).max(blue) - red.min(green).min(blue) > MAX_TINT;
    }

    /// A scan is grey, and has dark and light shades. Those run into each other, or else nine in
    /// ten pixels keep clear of the middle.
    pub(super) fn are_a_scan(&self) -> bool {
        let shades = |pixels: &[u64]| pixels.iter().filter(|&&count| count > 0).count();
        let has_both_sides = self.pixels.chunks(128).all(|side| shades(side) >= MIN_SHADES_A_SIDE);
        let is_continuous = self.pixels.windows(UNBROKEN_SHADES).any(|run| !run.contains(&0));
        let in_the_middle: u64 = self.pixels[96..160].iter().sum();
        let is_stark = 10 * in_the_middle <= self.pixels.iter().sum();
        !self.has_colour && has_both_sides && (is_continuous || is_stark)
    }
}
