//! The cells of a map as a bitmap with a palette, which stays small and quick at any size.

use std::iter::repeat_n;

use base64::Engine;
use jailbreak_core::Point;

use crate::classes::Classes;
use crate::colours::{self, MARKS, Rgb};
use crate::scene::{Mark, Scene};

/// Each is in the palette twice, for floor and for doors.
pub(crate) const MAX_SHADES: u32 = 120;

/// The most classes of cost in a picture.
pub(crate) const MAX_CLASSES: usize = 10;

/// On a map with a longer side, a pixel stands for several cells.
const MAX_PIXELS: usize = 2048;

pub(crate) struct Cells {
    pub(crate) height: usize,
    pub(crate) width: usize,
    /// The side of the square of cells that a pixel stands for.
    pub(crate) step: usize,
    pub(crate) pixels: Vec<u8>,
    pub(crate) palette: Vec<Rgb>,
}

impl Cells {
    /// The bare map, its heat map, or its `classes` of cost.
    pub(crate) fn of(scene: &Scene, classes: Option<&Classes>) -> Self {
        let (rows, columns) = (scene.map.height(), scene.map.width());
        let side = rows.max(columns);
        let step = if side > MAX_PIXELS { side.div_ceil(MAX_PIXELS / 2) } else { 1 };
        let (height, width) = (rows.div_ceil(step), columns.div_ceil(step));
        // A pixel shows one cell of its square. Were that always the corner, a maze would be all wall.
        let sample = |(y, x): Point| {
            ((y * step + x % step).min(rows - 1), (x * step + y % step).min(columns - 1))
        };
        let colour = |point: Point| {
            if let Some(class) = classes.and_then(|classes| classes.at(point)) {
                return (MARKS.len() + class) as u8;
            }
            let ground = scene.ground(point);
            let shade =
                scene.heat.as_ref().and_then(|heat| Some(heat.shade(heat.get(point)?, MAX_SHADES)));
            shade.map_or(ground as u8, |shade| {
                MARKS.len() as u8 + 2 * shade as u8 + u8::from(ground == Mark::Door)
            })
        };
        let pixels =
            (0..height).flat_map(|y| (0..width).map(move |x| (y, x))).map(sample).map(colour);

        let shades = scene.heat.as_ref().map_or(0, |heat| heat.shades(MAX_SHADES));
        let heat = (0..shades).map(|shade| colours::heat(shade, shades));
        let heat = heat.flat_map(|floor| [floor, colours::darker(floor)]);
        let classes = classes.map_or(0, Classes::len);
        let costs = (0..classes).map(|class| colours::cost(class, classes));
        let palette = MARKS.into_iter().chain(heat).chain(costs);
        Self { height, width, step, pixels: pixels.collect(), palette: palette.collect() }
    }

    pub(crate) fn paint(&mut self, marks: impl Iterator<Item = (Point, Mark)>) {
        for ((row, column), mark) in marks {
            self.pixels[row / self.step * self.width + column / self.step] = mark as u8;
        }
    }

    /// Repeats each pixel across and down. Some SVG viewers would blur a bitmap that they enlarge.
    pub(crate) fn enlarged(self, zoom: usize) -> Self {
        let mut pixels = Vec::with_capacity(self.pixels.len() * zoom * zoom);
        for row in self.pixels.chunks(self.width) {
            let row: Vec<u8> = row.iter().flat_map(|&pixel| repeat_n(pixel, zoom)).collect();
            pixels.extend(row.repeat(zoom));
        }
        Self { height: self.height * zoom, width: self.width * zoom, pixels, ..self }
    }

    pub(crate) fn colour(&self, y: usize, x: usize) -> Rgb {
        self.palette[usize::from(self.pixels[y * self.width + x])]
    }

    /// A PNG, as a `data:` URL.
    pub(crate) fn url(&self) -> String {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_filter(png::Filter::NoFilter);
        let highest = self.pixels.iter().copied().max().unwrap_or(0).max(Mark::Start as u8);
        encoder.set_palette(self.palette[..=highest.into()].concat());
        if highest < 16 {
            encoder.set_depth(png::BitDepth::Four);
            let pairs = self.pixels.chunks(self.width).flat_map(|row| row.chunks(2));
            encode(
                encoder,
                &pairs.map(|pair| pair[0] << 4 | pair[pair.len() - 1]).collect::<Vec<_>>(),
            );
        } else {
            encode(encoder, &self.pixels);
        }
        format!("data:image/png;base64,{}", base64::prelude::BASE64_STANDARD.encode(file))
    }
}

pub(crate) fn encode(encoder: png::Encoder<&mut Vec<u8>>, data: &[u8]) {
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(data));
    written.expect("the pixels match the header, and memory takes any write");
}

impl Scene<'_> {
    /// A PNG with a pixel for each cell, as a `data:` URL.
    pub fn thumbnail(&self) -> String {
        let mut cells = Cells::of(self, self.classes(MAX_CLASSES).as_ref());
        cells.paint(self.marks());
        cells.url()
    }
}
