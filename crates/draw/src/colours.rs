//! The colours of pictures. Those of the marks stay apart for colour-blind readers.

use crate::scene::Mark;

pub(crate) type Rgb = [u8; 3];

pub(crate) const WHITE: Rgb = [0xff; 3];
pub(crate) const INK: Rgb = [0x1f, 0x23, 0x28];
pub(crate) const FRAME: Rgb = [0x99; 3];

/// In the order of [`Mark`].
pub(crate) const MARKS: [Rgb; 9] = [
    [0xf6, 0xf4, 0xee],
    [0x33, 0x38, 0x40],
    [0xd9, 0xbd, 0x8a],
    [0x00, 0x72, 0xb2],
    [0xd5, 0x5e, 0x00],
    [0x00, 0x9e, 0x73],
    [0x7b, 0x32, 0x94],
    [0xcc, 0x2f, 0x8e],
    [0xdd, 0xdd, 0xdd],
];

pub(crate) fn of(mark: Mark) -> Rgb {
    MARKS[mark as usize]
}

/// One of `shades` colours from near to far. The darkest end is left out, as it looks like a wall.
pub(crate) fn heat(shade: u32, shades: u32) -> Rgb {
    let far = f64::from(shade) / f64::from(shades.max(2) - 1);
    colorous::VIRIDIS.eval_continuous(1.0 - 0.88 * far).into_array()
}

/// One of `classes` colours from cheap to dear ground. All are light enough to show a route.
pub(crate) fn cost(class: usize, classes: usize) -> Rgb {
    let dear = class as f64 / (classes.max(3) - 1) as f64;
    colorous::YELLOW_GREEN.eval_continuous(0.75 * dear).into_array()
}

/// A door in a heat map.
pub(crate) fn darker(colour: Rgb) -> Rgb {
    colour.map(|part| part - part / 6)
}

/// The colour for text on `background`.
pub(crate) fn ink_on([red, green, blue]: Rgb) -> Rgb {
    if 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1200 { INK } else { WHITE }
}
