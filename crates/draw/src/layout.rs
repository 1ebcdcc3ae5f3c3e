//! Lays a scene out as a picture: a title, the map with its marks, a scale and a legend.
//!
//! All lengths are in pixels.

use jailbreak_core::Point;

use crate::backdrop::Backdrop;
use crate::cells::{Cells, MAX_CLASSES, MAX_SHADES};
use crate::classes::Classes;
use crate::colours::{self, FRAME, INK, Rgb, WHITE};
use crate::heat::Heat;
use crate::scene::{Mark, Scene, Side};

/// The width of a letter of the PNG's font. The SVG's letters are narrower.
pub(crate) const LETTER: f64 = 9.0;
const MARGIN: f64 = 28.0;
const TOP: f64 = 60.0;
const LINE: f64 = 26.0;
const MAP_SIDE: usize = 1024;
const MAX_CELL_SIDE: usize = 32;
const MIN_WIDTH: f64 = 480.0;

/// More marks than this are painted into the cells, or the SVG would be large and slow.
const MAX_SHAPES: usize = 20_000;

/// Up to this many dots of a kind are drawn large. More would hide the map.
const FEW: usize = 400;
/// Places are larger than doors, so they shrink sooner.
const VERY_FEW: usize = 40;

/// x, then y.
pub(crate) type Spot = [f64; 2];

pub(crate) enum Shape {
    Rectangle {
        corner: Spot,
        size: Spot,
        colour: Rgb,
    },
    /// Each line runs straight between its spots, with round ends. One spot makes a dot.
    Lines {
        lines: Vec<Vec<Spot>>,
        width: f64,
        colour: Rgb,
    },
    /// The spot is at half the height of the text.
    Text {
        spot: Spot,
        text: String,
        style: Style,
        colour: Rgb,
    },
    Map {
        corner: Spot,
        cells: Cells,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Title,
    Plain,
    Centred,
}

pub(crate) struct Picture {
    pub(crate) title: String,
    pub(crate) size: Spot,
    /// Later ones cover earlier ones.
    pub(crate) shapes: Vec<Shape>,
}

struct Layout<'a> {
    scene: &'a Scene<'a>,
    /// The side of a cell.
    scale: f64,
    shapes: Vec<Shape>,
}

impl Picture {
    pub(crate) fn of(scene: &Scene) -> Self {
        let classes = scene.classes(MAX_CLASSES);
        let mut cells = Cells::of(scene, classes.as_ref());
        let zoom = (MAP_SIDE / cells.height.max(cells.width)).clamp(1, MAX_CELL_SIDE);
        let size = [cells.width, cells.height].map(|pixels| (pixels * zoom) as f64);
        let mut title = scene.title();
        title[..1].make_ascii_uppercase();
        let width = size[0].max(LETTER * title.len() as f64).max(MIN_WIDTH);
        let mut layout =
            Layout { scene, scale: zoom as f64 / cells.step as f64, shapes: Vec::new() };

        let ways: Vec<Vec<Spot>> = scene.ways.iter().map(|way| layout.corners(way)).collect();
        let shapes = ways.iter().map(Vec::len).sum::<usize>() + scene.opened.len();
        let has_many_shapes = shapes > MAX_SHAPES;
        // Doors that are painted into the cells would vanish under many dots.
        let ends: usize = scene.ends.iter().map(|(_, cells)| cells.count()).sum();
        let has_many_ends = ends > if has_many_shapes { FEW } else { MAX_SHAPES };
        if has_many_shapes {
            cells.paint(scene.marks());
        } else if has_many_ends {
            cells.paint(scene.end_marks());
        }
        layout.text([MARGIN, 26.0], &title, Style::Title, INK);
        layout.rectangle([MARGIN - 1.0, TOP - 1.0], size.map(|side| side + 2.0), FRAME);
        layout.shapes.push(Shape::Map { corner: [MARGIN, TOP], cells: cells.enlarged(zoom) });
        if !has_many_shapes {
            layout.ways(ways);
        }
        if !has_many_ends {
            layout.ends();
        }
        if !has_many_shapes {
            layout.doors();
        }
        let mut y = TOP + size[1] + MARGIN + 8.0;
        if let Some(heat) = &scene.heat {
            layout.distances(heat);
            y = layout.scale_bar(heat, y);
        }
        if let Some(classes) = &classes {
            y = layout.cost_keys(classes, y, width);
        }
        let bottom = layout.legend(y, width);
        Self { title, size: [width + 2.0 * MARGIN, bottom + MARGIN], shapes: layout.shapes }
    }
}

impl Layout<'_> {
    fn centre(&self, (row, column): Point) -> Spot {
        [MARGIN + (column as f64 + 0.5) * self.scale, TOP + (row as f64 + 0.5) * self.scale]
    }

    /// Where a way starts, turns and ends.
    fn corners(&self, way: &[Point]) -> Vec<Spot> {
        let is_straight = |nth: usize| {
            let around = way.get(nth.wrapping_sub(1)).zip(way.get(nth + 1));
            around.is_some_and(|(from, to)| {
                (from.0 + to.0, from.1 + to.1) == (2 * way[nth].0, 2 * way[nth].1)
            })
        };
        (0..way.len()).filter(|&nth| !is_straight(nth)).map(|nth| self.centre(way[nth])).collect()
    }

    /// A mark is `cells` wide, but never shrinks out of sight.
    fn width(&self, cells: f64, pixels: f64) -> f64 {
        pixels.max(cells * self.scale)
    }

    fn ways(&mut self, mut ways: Vec<Vec<Spot>>) {
        let scene = self.scene;
        let reach = self.scale / 2.0 + 14.0;
        ways.extend(scene.exits.iter().map(|&exit| {
            let [x, y] = self.centre(exit);
            let outside = match scene.way_out(exit) {
                Side::Up => [x, y - reach],
                Side::Down => [x, y + reach],
                Side::Left => [x - reach, y],
                Side::Right => [x + reach, y],
            };
            vec![[x, y], outside]
        }));
        if let Backdrop::Terrain(_) = scene.map {
            self.lines(ways.clone(), self.width(0.3, 2.5) + 3.0, WHITE);
        }
        self.lines(ways, self.width(0.3, 2.5), colours::of(Mark::Way));
        if let Some(meeting) = scene.meeting {
            let width = self.width(1.15, 26.0);
            self.dots(&[meeting], width, colours::of(Mark::Meeting));
            self.dots(&[meeting], 0.75 * width, WHITE);
        }
    }

    fn ends(&mut self) {
        for (mark, cells) in &self.scene.ends {
            let ends: Vec<Point> = cells.iter().collect();
            let width = match ends.len() {
                ..=VERY_FEW => self.width(0.72, 14.0),
                count if count <= FEW => self.width(0.72, 8.0),
                _ => self.width(0.72, 4.0),
            };
            if ends.len() <= FEW {
                self.dots(&ends, width + 4.0, WHITE);
            }
            self.dots(&ends, width, colours::of(*mark));
        }
    }

    /// They are the answer, so they lie on top. One under a place is small, and lets that show.
    fn doors(&mut self) {
        let scene = self.scene;
        let (under_places, others): (Vec<Point>, Vec<Point>) =
            scene.opened.iter().partition(|&&door| scene.is_end(door));
        let width = self.width(0.66, if scene.opened.len() <= FEW { 8.0 } else { 4.0 });
        if scene.opened.len() <= FEW {
            self.dots(&others, width + 2.5, WHITE);
        }
        self.dots(&others, width, colours::of(Mark::Opened));
        self.dots(&under_places, 0.65 * width, colours::of(Mark::Opened));
    }

    /// Writes each distance into its cell, if there is room.
    fn distances(&mut self, heat: &Heat) {
        if self.scale < LETTER * heat.label_length().max(2) as f64 + 4.0 {
            return;
        }
        let scene = self.scene;
        for point in scene.map.points().filter(|&point| !scene.is_end(point)) {
            if let Some(distance) = heat.get(point) {
                let ground =
                    colours::heat(heat.shade(distance, MAX_SHADES), heat.shades(MAX_SHADES));
                self.text(
                    self.centre(point),
                    &heat.label(distance),
                    Style::Centred,
                    colours::ink_on(ground),
                );
            }
        }
    }

    /// The colours of the distances, from the line at `y` on. Returns where the next line is.
    fn scale_bar(&mut self, heat: &Heat, y: f64) -> f64 {
        self.text([MARGIN, y], heat.unit, Style::Plain, INK);
        let shades = heat.shades(MAX_SHADES);
        let (left, step) = (MARGIN + 7.0 * LETTER, (400.0 / f64::from(shades)).floor().min(48.0));
        for shade in 0..shades {
            let corner = [left + f64::from(shade) * step, y - 8.0];
            self.rectangle(corner, [step, 16.0], colours::heat(shade, shades));
        }
        // Round numbers, and always the farthest.
        let room = LETTER * (heat.label_length() + 2) as f64;
        let per_door = step * f64::from(shades) / f64::from(heat.farthest + 1);
        let round = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
        let gap =
            round.into_iter().find(|&gap| f64::from(gap) * per_door >= room).unwrap_or(u32::MAX);
        let ticks = (0..heat.farthest)
            .step_by(gap as usize)
            .filter(|tick| f64::from(heat.farthest - tick) * per_door >= room);
        for tick in ticks.chain([heat.farthest]) {
            let x = (left + (f64::from(tick) + 0.5) * per_door).floor();
            self.rectangle([x, y + 8.0], [1.0, 4.0], INK);
            self.text([x, y + 22.0], &heat.label(tick), Style::Centred, INK);
        }
        y + 2.0 * LINE
    }

    /// The keys, in lines of at most `width` from `y` on. Returns where the last line is.
    fn legend(&mut self, y: f64, width: f64) -> f64 {
        let scene = self.scene;
        let mut next = [MARGIN, y];
        for key in scene.legend() {
            let [x, y] = self.name_key(&mut next, key.name, width);
            let (colour, dot) = (colours::of(key.mark), || vec![vec![[x + 7.0, y]]]);
            match key.mark {
                Mark::Way => self.lines(vec![vec![[x + 1.0, y], [x + 13.0, y]]], 4.0, colour),
                Mark::Opened | Mark::Start | Mark::Goal => self.lines(dot(), 14.0, colour),
                Mark::Meeting => {
                    self.lines(dot(), 16.0, colour);
                    self.lines(dot(), 10.0, WHITE);
                }
                Mark::Door if scene.heat.is_some() => {
                    let floor = colours::heat(1, 5);
                    self.rectangle([x, y - 7.0], [14.0; 2], floor);
                    self.rectangle([x + 4.0, y - 3.0], [10.0; 2], colours::darker(floor));
                }
                Mark::Floor | Mark::Wall | Mark::Door | Mark::Unreached => {
                    self.swatch([x, y], colour);
                }
            }
        }
        next[1]
    }

    /// The colours of the costs, from the line at `y` on. Returns where the next line is.
    fn cost_keys(&mut self, classes: &Classes, y: f64, width: f64) -> f64 {
        let mut next = [MARGIN, y];
        for (class, name) in classes.names().enumerate() {
            let spot = self.name_key(&mut next, &name, width);
            self.swatch(spot, colours::cost(class, classes.len()));
        }
        next[1] + LINE
    }

    /// Writes the name of a key at `next` or on a new line, and returns where its sample goes.
    fn name_key(&mut self, next: &mut Spot, name: &str, width: f64) -> Spot {
        let length = 22.0 + LETTER * name.len() as f64;
        let [x, y] =
            if next[0] + length > MARGIN + width { [MARGIN, next[1] + LINE] } else { *next };
        self.text([x + 22.0, y], name, Style::Plain, INK);
        *next = [x + length + 18.0, y];
        [x, y]
    }

    fn swatch(&mut self, [x, y]: Spot, colour: Rgb) {
        self.rectangle([x, y - 7.0], [14.0; 2], FRAME);
        self.rectangle([x + 1.0, y - 6.0], [12.0; 2], colour);
    }

    fn dots(&mut self, points: &[Point], width: f64, colour: Rgb) {
        self.lines(points.iter().map(|&point| vec![self.centre(point)]).collect(), width, colour);
    }

    fn lines(&mut self, lines: Vec<Vec<Spot>>, width: f64, colour: Rgb) {
        if !lines.is_empty() {
            self.shapes.push(Shape::Lines { lines, width, colour });
        }
    }

    fn rectangle(&mut self, corner: Spot, size: Spot, colour: Rgb) {
        self.shapes.push(Shape::Rectangle { corner, size, colour });
    }

    fn text(&mut self, spot: Spot, text: &str, style: Style, colour: Rgb) {
        self.shapes.push(Shape::Text { spot, text: text.to_owned(), style, colour });
    }
}
