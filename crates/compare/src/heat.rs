//! Small pictures of a map, and of the time that a solver spent on each of its cells.

use std::ops::Range;

use base64::Engine;
use jailbreak::{Grid, Point};
use jailbreak_core::unstable::Trace;

/// On a map with a longer side, a pixel stands for several cells.
pub(crate) const MOST_PIXELS: usize = 128;

/// Saved runs hold pictures in these colours, so they cannot change.
pub(crate) const GROUND: [(u32, &str); 4] =
    [(0xf6f4ee, "floor"), (0xd9bd8a, "door"), (0x333840, "wall"), (0x00a878, "start or goal")];
pub(crate) const HEAT: [u32; 8] =
    [0xb5dcf5, 0x6fb2e8, 0x3d7fd6, 0x7457d1, 0xb83fb5, 0xe8437a, 0xff7a33, 0xffd500];
/// The nanoseconds at which each colour but the last ends.
pub(crate) const HEAT_ENDS: [f64; 7] = [1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0];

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

/// The steps of a search for each pixel in reading order, as the mean of its cells. A pixel that
/// the search never reached has none.
#[derive(Debug)]
pub(crate) struct Heat(Vec<Option<f32>>);

impl Heat {
    /// There is none if the solver does not say on which cells it takes its steps.
    pub(crate) fn new(grid: &Grid, trace: &Trace) -> Option<Self> {
        let frame = Frame::new(grid);
        let steps = |pixel| {
            let [rows, columns] = frame.cells(pixel);
            let cells = rows.len() * columns.len();
            let mut steps = 0;
            let mut is_reached = false;
            for first in rows.map(|row| row * grid.width() + columns.start) {
                let span = first..first + columns.len();
                steps += trace.heat[span.clone()].iter().copied().map(u64::from).sum::<u64>();
                is_reached |= trace.reached[span].contains(&true);
            }
            is_reached.then(|| steps as f32 / cells as f32)
        };
        let [height, width] = frame.size;
        let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (y, x)));
        let pixels: Vec<Option<f32>> = pixels.map(steps).collect();
        pixels.iter().flatten().any(|&steps| steps > 0.0).then_some(Self(pixels))
    }

    /// The time on each cell, where a step takes `step_ns`, as a PNG in Base64.
    pub(crate) fn picture(&self, grid: &Grid, step_ns: f64) -> String {
        let frame = Frame::new(grid);
        frame.png(|pixel @ (y, x)| match self.0[y * frame.size[1] + x] {
            Some(steps) => {
                let colour = HEAT_ENDS.partition_point(|&end| end < f64::from(steps) * step_ns);
                (GROUND.len() + colour) as u8
            }
            None => frame.ground(pixel),
        })
    }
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
        let colours = GROUND.into_iter().map(|(rgb, _)| rgb).chain(HEAT);
        let palette = colours.flat_map(|rgb| rgb.to_be_bytes().into_iter().skip(1));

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

    use jailbreak_core::unstable::Meter;

    use super::*;

    /// The meaning of each pixel: what the ground is, or the nanoseconds at which its colour ends.
    fn meanings(picture: &str) -> Vec<String> {
        let file = base64::prelude::BASE64_STANDARD.decode(picture).unwrap();
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        let ends = HEAT_ENDS.iter().map(f64::to_string).chain(["more".to_owned()]);
        let ground = GROUND.into_iter().map(|(rgb, meaning)| (rgb, meaning.to_owned()));
        let keys: Vec<_> = ground.chain(HEAT.into_iter().zip(ends)).collect();
        let key = |rgb: &[u8]| keys.iter().find(|key| key.0.to_be_bytes()[1..] == *rgb);
        pixels.chunks(3).map(|rgb| key(rgb).unwrap().1.clone()).collect()
    }

    /// `None` is a cell that was not reached.
    fn heat(grid: &Grid, steps: &[Option<u32>]) -> Option<Heat> {
        let mut trace = Meter::tracing(grid).trace();
        trace.heat = steps.iter().map(|steps| steps.unwrap_or(0)).collect();
        trace.reached = steps.iter().map(Option::is_some).collect();
        Heat::new(grid, &trace)
    }

    #[test]
    fn each_pixel_has_the_colour_of_the_time_that_was_spent_there() {
        let grid = jailbreak::parse_grid(".#*.....\n").unwrap();
        let steps = [None, None, None, Some(0), Some(1), Some(5), Some(6), Some(u32::MAX)];
        let found = heat(&grid, &steps).unwrap();
        let ground = ["floor", "door", "wall"];
        assert_eq!(meanings(&found.picture(&grid, 2.0))[..3], ground);
        assert_eq!(meanings(&found.picture(&grid, 2.0))[3..], ["1", "3", "10", "30", "more"]);
        assert_eq!(meanings(&found.picture(&grid, 50.0))[3..], ["1", "100", "300", "300", "more"]);
        assert!(heat(&grid, &[Some(0); 8]).is_none());
        assert_eq!(
            meanings(&map_picture(&grid, &[(0, 3)]))[2..5],
            ["wall", "start or goal", "floor"]
        );
    }

    #[test]
    fn on_a_large_map_a_pixel_shows_the_mean_of_its_cells() {
        let grid = jailbreak::parse_grid(".".repeat(3 * MOST_PIXELS)).unwrap();
        let found = heat(&grid, &[None, Some(2), Some(22)].repeat(MOST_PIXELS)).unwrap();
        assert_eq!(meanings(&found.picture(&grid, 1.0)), ["10"; MOST_PIXELS]);
    }
}
