//! The scene as SVG. The cells are one embedded picture with a pixel each, which stays small and
//! quick at any size. Routes and marks are drawn over it as shapes while there are few enough.

use base64::Engine;
use jailbreak_core::{Plan, Point};

use crate::scene::{Mark, Scene};

const MAX_SHAPES: usize = 20_000;
const MARGIN: f64 = 20.0;
const LEGEND_STEP: f64 = 112.0;
const MARKS: [Mark; 6] =
    [Mark::Floor, Mark::Wall, Mark::Door, Mark::Route, Mark::Opened, Mark::End];

fn rgb(mark: Mark) -> [u8; 3] {
    match mark {
        Mark::Floor => [0xf6, 0xf4, 0xee],
        Mark::Wall => [0x33, 0x38, 0x40],
        Mark::Door => [0xd9, 0xbd, 0x8a],
        Mark::Route => [0x00, 0x72, 0xb2],
        Mark::Opened => [0xd5, 0x5e, 0x00],
        Mark::End => [0x00, 0x9e, 0x73],
    }
}

fn colour(mark: Mark) -> String {
    let [red, green, blue] = rgb(mark);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl Scene<'_> {
    /// A whole SVG document, with a heading and a legend.
    pub fn svg(&self) -> String {
        let scale = (960.0 / self.height.max(self.width) as f64).min(32.0).floor();
        let scale = if scale < 1.0 { 1024.0 / self.height.max(self.width) as f64 } else { scale };
        let (map_width, map_height) =
            ((scale * self.width as f64).max(1.0), (scale * self.height as f64).max(1.0));
        let width = map_width.max(LEGEND_STEP * self.legend().len() as f64) + 2.0 * MARGIN;
        let (top, height) = (3.0 * MARGIN, map_height + 6.0 * MARGIN);
        let title = format!("{} × {} cells: {}", self.height, self.width, self.verdict());

        let routes: Vec<String> = self.routes().map(|route| path(&route)).collect();
        let doors = self.plan.map_or(&[][..], Plan::doors);
        let shapes = doors.len() + routes.iter().map(|route| route.len() / 3).sum::<usize>();
        let as_shapes = shapes <= MAX_SHAPES;
        let picture = self.picture(as_shapes);
        // Marks are a cell wide, but never shrink out of sight.
        let line = |cells: f64, pixels: f64| cells.max(pixels / scale);
        let mut overlay = String::new();
        if as_shapes {
            overlay += &stroke(&routes.concat(), &colour(Mark::Route), line(0.28, 1.5));
            overlay += &stroke(&dots(doors), &colour(Mark::Opened), line(0.72, 3.0));
        }
        overlay += &stroke(&dots(&self.case.ends()), "#fff", line(0.9, 14.0));
        overlay += &stroke(&dots(&self.case.ends()), &colour(Mark::End), line(0.72, 11.0));
        let ends_opened: Vec<Point> =
            self.case.ends().into_iter().filter(|end| doors.contains(end)).collect();
        overlay += &stroke(&dots(&ends_opened), &colour(Mark::Opened), line(0.45, 7.0));

        let legend: String = (self.legend().iter().enumerate())
            .map(|(nth, &(mark, name))| {
                key(MARGIN + LEGEND_STEP * nth as f64, height - 1.4 * MARGIN, mark, name)
            })
            .collect();
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">
<title>{title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{MARGIN}" y="28" font-size="16" font-weight="bold">{title}</text>
<image x="{MARGIN}" y="{top}" width="{map_width}" height="{map_height}" preserveAspectRatio="none" style="image-rendering:pixelated" href="{picture}"/>
<rect x="{MARGIN}" y="{top}" width="{map_width}" height="{map_height}" fill="none" stroke="#999"/>
<g transform="translate({MARGIN} {top}) scale({scale}) translate(.5 .5)" fill="none" stroke-linecap="round" stroke-linejoin="round">
{overlay}</g>
{legend}</svg>
"##
        )
    }

    /// A PNG with a pixel for each cell, as a `data:` URL.
    pub fn thumbnail(&self) -> String {
        self.picture(false)
    }

    fn picture(&self, leave_room_for_shapes: bool) -> String {
        let shown = |mark: Mark| match mark {
            Mark::Route | Mark::End if leave_room_for_shapes => Mark::Floor,
            Mark::Opened if leave_room_for_shapes => Mark::Door,
            _ => mark,
        } as u8;
        let pairs = self.rows().flat_map(|row| row.chunks(2));
        let pixels: Vec<u8> =
            pairs.map(|pair| shown(pair[0]) << 4 | shown(pair[pair.len() - 1])).collect();

        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_depth(png::BitDepth::Four);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_palette(MARKS.map(rgb).concat());
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
        written.expect("the pixels match the header, and memory takes any write");
        format!("data:image/png;base64,{}", base64::prelude::BASE64_STANDARD.encode(png))
    }
}

/// Path data with one command for each straight stretch.
fn path(route: &[(isize, isize)]) -> String {
    let steps: Vec<_> =
        route.windows(2).map(|pair| (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1)).collect();
    let stretches = steps.chunk_by(|a, b| a == b).map(|stretch| match stretch[0] {
        (0, right) => format!("h{}", right * stretch.len() as isize),
        (down, _) => format!("v{}", down * stretch.len() as isize),
    });
    format!("M{} {}{}", route[0].1, route[0].0, stretches.collect::<String>())
}

/// Lines of no length, which round caps turn into dots.
fn dots(points: &[Point]) -> String {
    points.iter().map(|(row, column)| format!("M{column} {row}h0")).collect()
}

fn stroke(data: &str, colour: &str, width: f64) -> String {
    if data.is_empty() {
        return String::new();
    }
    format!("<path d=\"{data}\" stroke=\"{colour}\" stroke-width=\"{width:.2}\"/>\n")
}

fn key(x: f64, y: f64, mark: Mark, name: &str) -> String {
    let (height, radius) = match mark {
        Mark::Route => (4.0, 2),
        Mark::Opened | Mark::End => (14.0, 7),
        _ => (14.0, 0),
    };
    let (top, fill) = (y - height / 2.0, colour(mark));
    let edge = if mark == Mark::Floor { "#999" } else { "none" };
    format!(
        "<rect x=\"{x}\" y=\"{top}\" width=\"14\" height=\"{height}\" rx=\"{radius}\" fill=\"{fill}\" stroke=\"{edge}\"/>\
         <text x=\"{}\" y=\"{}\">{name}</text>\n",
        x + 19.0,
        y + 4.5
    )
}
