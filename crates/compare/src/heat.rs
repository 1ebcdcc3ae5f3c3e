//! Small pictures of a map, and of how often a solver worked on each of its cells.

use std::ops::Range;

use base64::Engine;
use jailbreak::{Grid, Point};

/// On a map with a longer side, a pixel stands for several cells.
pub(crate) const MOST_PIXELS: usize = 160;

/// A colour, and what it means.
pub(crate) type Key = (u32, &'static str);

/// Saved runs hold pictures in these colours, so they cannot change.
pub(crate) const GROUND: [Key; 4] =
    [(0xf6f4ee, "floor"), (0xd9bd8a, "door"), (0x333840, "wall"), (0x00a878, "start or goal")];
/// From the third on, each ends at a power of two.
pub(crate) const HEAT: [Key; 8] = [
    (0xb5dcf5, "1"),
    (0x6fb2e8, "2"),
    (0x3d7fd6, "3–4"),
    (0x7457d1, "5–8"),
    (0xb83fb5, "9–16"),
    (0xe8437a, "17–32"),
    (0xff7a33, "33–64"),
    (0xffd500, "more"),
];

const FLOOR: u8 = 0;
const DOOR: u8 = 1;
const WALL: u8 = 2;
const MARK: u8 = 3;

/// The bare map with `points` marked, as a PNG in Base64.
pub(crate) fn map_picture(grid: &Grid, points: &[Point]) -> String {
    let frame = Frame::new(grid);
    // A mark must be seen, even where a cell cannot.
    let reach = frame.size[0].max(frame.size[1]) / 50;
    frame.png(|pixel| {
        let is_near = |&(row, column): &Point| {
            let (y, x) = (row / frame.step[0], column / frame.step[1]);
            y.abs_diff(pixel.0) <= reach && x.abs_diff(pixel.1) <= reach
        };
        if points.iter().any(is_near) { MARK } else { frame.ground(pixel) }
    })
}

/// The same with `heat`, which is in reading order, on the cells that have some.
pub(crate) fn heat_picture(grid: &Grid, heat: &[u32]) -> String {
    let frame = Frame::new(grid);
    frame.png(|pixel| {
        let [rows, columns] = frame.cells(pixel);
        let (mut sum, mut count) = (0, 0);
        for row in rows {
            for &times in &heat[row * grid.width()..][columns.clone()] {
                (sum, count) = (sum + u64::from(times), count + u64::from(times > 0));
            }
        }
        // A solver may work on whole tiles, walls and all, but the walls should still show.
        let hides_wall = frame.step == [1, 1] && !grid.is_open(pixel);
        if count == 0 || hides_wall {
            return frame.ground(pixel);
        }
        let mean = (sum + count / 2) / count;
        (GROUND.len() + (mean.next_power_of_two().ilog2() as usize).min(HEAT.len() - 1)) as u8
    })
}

/// How pixels cover a map. Both pairs have the height first.
struct Frame<'a> {
    grid: &'a Grid,
    step: [usize; 2],
    size: [usize; 2],
}

impl<'a> Frame<'a> {
    fn new(grid: &'a Grid) -> Self {
        let sides = [grid.height(), grid.width()];
        let step = sides.map(|side| side.div_ceil(MOST_PIXELS));
        Self { grid, step, size: [0, 1].map(|axis| sides[axis].div_ceil(step[axis])) }
    }

    fn cells(&self, (y, x): Point) -> [Range<usize>; 2] {
        let span = |at: usize, step: usize, side: usize| at * step..side.min((at + 1) * step);
        [span(y, self.step[0], self.grid.height()), span(x, self.step[1], self.grid.width())]
    }

    /// A pixel shows one of its cells. Were that always the corner, a maze would be all wall.
    fn ground(&self, (y, x): Point) -> u8 {
        let [rows, columns] = self.cells((y, x));
        let cell = (rows.start + x % rows.len(), columns.start + y % columns.len());
        match (self.grid.is_open(cell), self.grid.is_door(cell)) {
            (false, _) => WALL,
            (true, true) => DOOR,
            (true, false) => FLOOR,
        }
    }

    fn png(&self, colour: impl Fn(Point) -> u8) -> String {
        let [height, width] = self.size;
        let mut pairs = Vec::new();
        for y in 0..height {
            let pair = |x| colour((y, x)) << 4 | if x + 1 < width { colour((y, x + 1)) } else { 0 };
            pairs.extend((0..width).step_by(2).map(pair));
        }
        let palette =
            GROUND.iter().chain(&HEAT).flat_map(|(rgb, _)| rgb.to_be_bytes().into_iter().skip(1));

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_depth(png::BitDepth::Four);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_palette(palette.collect::<Vec<u8>>());
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pairs));
        written.expect("the pixels match the header, and memory takes any write");
        base64::prelude::BASE64_STANDARD.encode(file)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    /// What the legend says of each pixel.
    fn meanings(picture: &str) -> Vec<&'static str> {
        let file = base64::prelude::BASE64_STANDARD.decode(picture).unwrap();
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        let key =
            |rgb: &[u8]| GROUND.iter().chain(&HEAT).find(|key| key.0.to_be_bytes()[1..] == *rgb);
        pixels.chunks(3).map(|rgb| key(rgb).unwrap().1).collect()
    }

    #[test]
    fn each_pixel_has_the_colour_that_the_legend_gives_its_count() {
        let grid = jailbreak::parse_grid(".#*........\n").unwrap();
        let picture = heat_picture(&grid, &[0, 0, 7, 1, 2, 3, 4, 5, 64, 65, u32::MAX]);
        let counts = ["1", "2", "3–4", "3–4", "5–8", "33–64", "more", "more"];
        assert_eq!(meanings(&picture), [&["floor", "door", "wall"][..], &counts].concat());
        assert_eq!(
            meanings(&map_picture(&grid, &[(0, 3)]))[2..5],
            ["wall", "start or goal", "floor"]
        );
    }

    #[test]
    fn on_a_large_map_a_pixel_shows_the_mean_of_the_cells_that_were_worked_on() {
        let grid = jailbreak::parse_grid(".".repeat(3 * MOST_PIXELS)).unwrap();
        let picture = heat_picture(&grid, &[0, 2, 10].repeat(MOST_PIXELS));
        assert_eq!(meanings(&picture), ["5–8"; MOST_PIXELS]);
    }
}
