//! Paints a picture into pixels, for a PNG.

use std::ops::Range;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use crate::cells::encode;
use crate::colours::{Rgb, WHITE};
use crate::layout::{LETTER, Picture, Shape, Spot, Style};
use crate::scene::Scene;

const FONT: RasterHeight = RasterHeight::Size20;

impl Scene<'_> {
    /// A whole PNG file, with a title and a legend.
    pub fn png(&self) -> Vec<u8> {
        let picture = Picture::of(self);
        let [width, height] = picture.size.map(|side| side as usize);
        let mut canvas = Canvas { width, height, pixels: vec![WHITE; width * height] };
        picture.shapes.iter().for_each(|shape| canvas.paint(shape));

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encode(encoder, canvas.pixels.as_flattened());
        file
    }
}

struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<Rgb>,
}

impl Canvas {
    fn paint(&mut self, shape: &Shape) {
        match shape {
            Shape::Rectangle { corner, size, colour } => {
                self.fill(*corner, *size, |_, _| (*colour, 1.0))
            }
            Shape::Map { corner, cells } => {
                let size = [cells.width as f64, cells.height as f64];
                self.fill(*corner, size, |x, y| (cells.colour(y, x), 1.0));
            }
            Shape::Lines { lines, width, colour } => {
                for line in lines {
                    if let [dot] = line[..] {
                        self.stroke(dot, dot, width / 2.0, *colour);
                    }
                    for pair in line.windows(2) {
                        self.stroke(pair[0], pair[1], width / 2.0, *colour);
                    }
                }
            }
            Shape::Text { spot: [x, y], text, style, colour } => {
                let length = LETTER * text.len() as f64;
                let left = if *style == Style::Centred { x - length / 2.0 } else { *x };
                self.write([left, y - FONT.val() as f64 / 2.0], text, *colour);
                if *style == Style::Title {
                    self.write([left + 1.0, y - FONT.val() as f64 / 2.0], text, *colour);
                }
            }
        }
    }

    /// Covers what is within `radius` of a line, with a smooth edge.
    fn stroke(&mut self, from: Spot, to: Spot, radius: f64, colour: Rgb) {
        let (low, high) = (
            [0, 1].map(|axis| from[axis].min(to[axis])),
            [0, 1].map(|axis| from[axis].max(to[axis])),
        );
        let corner = low.map(|low| (low - radius - 1.0).floor().max(0.0));
        let size = [0, 1].map(|axis| high[axis] + radius + 2.0 - corner[axis]);
        let line = [to[0] - from[0], to[1] - from[1]];
        let squared_length = (line[0] * line[0] + line[1] * line[1]).max(f64::MIN_POSITIVE);
        self.fill(corner, size, |x, y| {
            let offset =
                [(0, x), (1, y)].map(|(axis, at)| corner[axis] + at as f64 + 0.5 - from[axis]);
            let along = (offset[0] * line[0] + offset[1] * line[1]) / squared_length;
            let [across, down] =
                [0, 1].map(|axis| offset[axis] - along.clamp(0.0, 1.0) * line[axis]);
            (colour, (radius + 0.5 - across.hypot(down)).clamp(0.0, 1.0))
        });
    }

    fn write(&mut self, [left, top]: Spot, text: &str, colour: Rgb) {
        let letters =
            text.chars().filter_map(|letter| get_raster(letter, FontWeight::Regular, FONT));
        for (nth, letter) in letters.enumerate() {
            let size = [letter.width(), letter.height()].map(|side| side as f64);
            self.fill([left + nth as f64 * LETTER, top], size, |x, y| {
                (colour, f64::from(letter.pixel(x, y).unwrap_or(0)) / 255.0)
            });
        }
    }

    /// Asks `paint` for the colour and the opacity of each pixel, counted from `corner`.
    fn fill(&mut self, corner: Spot, size: Spot, paint: impl Fn(usize, usize) -> (Rgb, f64)) {
        let span = |axis: usize, limit: usize| -> Range<usize> {
            corner[axis] as usize..limit.min(corner[axis] as usize + size[axis] as usize)
        };
        let (columns, rows) = (span(0, self.width), span(1, self.height));
        for y in rows.clone() {
            for x in columns.clone() {
                let (colour, opacity) = paint(x - columns.start, y - rows.start);
                for (old, new) in self.pixels[y * self.width + x].iter_mut().zip(colour) {
                    *old =
                        (f64::from(*old) * (1.0 - opacity) + f64::from(new) * opacity + 0.5) as u8;
                }
            }
        }
    }
}
