//! The scene as text. Every mark has its own character, so colour only adds emphasis.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use jailbreak_core::Point;

use crate::classes::Classes;
use crate::scene::{Mark, Scene, Side};

/// Taller maps would scroll out of sight.
pub(crate) const MAX_ROWS: usize = 200;

/// Indexed by the sides that a way leaves a cell through: 1 up, 2 down, 4 left, 8 right.
const LINES: [char; 16] =
    ['+', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];

/// In the order of [`Side`].
const ARROWS: [char; 4] = ['↑', '↓', '←', '→'];

/// The ground of a terrain, from cheap to dear.
const SHADES: [char; 5] = ['·', ':', '░', '▒', '▓'];

/// Indexed by the corners that a way leaves a cell through: 1 and 2 above, 4 and 8 below.
const DIAGONALS: [char; 16] =
    ['+', '╲', '╱', 'v', '╱', '>', '╱', '╳', '╲', '╲', '<', '╳', '^', '╳', '╳', '╳'];

/// What is drawn in one place.
#[derive(Clone, Copy, Default)]
struct Square {
    /// Nothing, off the map.
    mark: Option<Mark>,
    /// The index into [`LINES`].
    sides: usize,
    /// The index into [`DIAGONALS`].
    corners: usize,
    /// The index into [`SHADES`], on a terrain.
    class: Option<usize>,
    arrow: Option<Side>,
}

impl Scene<'_> {
    /// The drawing and its legend, with ANSI colours, or `None` if it does not fit in `columns`.
    pub fn text(&self, columns: usize) -> Option<String> {
        if self.map.width() > columns || self.map.height() > MAX_ROWS {
            return None;
        }
        let mut pen = Pen::default();
        match &self.heat {
            Some(heat) => self.write_heat(&mut pen, heat, columns),
            None => {
                let classes = self.classes(SHADES.len());
                self.write_marks(&mut pen, classes.as_ref(), columns);
                let keys =
                    self.legend().map(|key| (style(key.mark), key.glyph, key.name.to_owned()));
                let costs = SHADES.into_iter().zip(classes.iter().flat_map(Classes::names));
                let costs = costs.map(|(glyph, name)| (style(Mark::Floor), glyph, name));
                pen.keys(keys.chain(costs), columns);
            }
        }
        Some(pen.text)
    }

    fn write_marks(&self, pen: &mut Pen, classes: Option<&Classes>, columns: usize) {
        let (height, width) = (self.map.height(), self.map.width());
        // The arrows get a margin, on the sides that have any.
        let has = |side| usize::from(self.exits.iter().any(|&exit| self.way_out(exit) == side));
        let mut span = 1 - has(Side::Left)..width + 1 + has(Side::Right);
        if span.len() > columns {
            span = 1..width + 1;
        }
        // Two characters a cell are about square.
        let is_wide = 2 * span.len() <= columns;
        let rows = self.squares(classes).into_iter().enumerate();
        for (row, squares) in rows.take(height + 1 + has(Side::Down)).skip(1 - has(Side::Up)) {
            for column in span.clone() {
                let is_meeting = self.meeting.is_some_and(|at| framed(at) == (row, column));
                let halves = self.halves(squares[column], is_meeting, is_wide);
                for (mark, glyph) in halves.into_iter().take(1 + usize::from(is_wide)) {
                    pen.put(style(mark), glyph);
                }
            }
            pen.end_line();
        }
    }

    /// The two characters of a square. A narrow drawing has only the first.
    fn halves(&self, square: Square, is_meeting: bool, is_wide: bool) -> [(Mark, char); 2] {
        let first = match (square.mark, square.arrow) {
            (None, arrow) => (Mark::Way, arrow.map_or(' ', |side| ARROWS[side as usize])),
            (Some(Mark::Floor), _) if let Some(class) = square.class => {
                (Mark::Floor, SHADES[class])
            }
            (Some(Mark::Way), _) if square.corners > 0 => (Mark::Way, DIAGONALS[square.corners]),
            (Some(Mark::Way), _) => (Mark::Way, LINES[square.sides]),
            (Some(mark), _) => (mark, self.glyph(mark)),
        };
        let second = match first.1 {
            '█' | '░' | '▒' | '▓' => first,
            _ if square.sides & bit(Side::Right) != 0 => (Mark::Way, '─'),
            _ => (first.0, ' '),
        };
        let meeting = (Mark::Meeting, self.glyph(Mark::Meeting));
        match first.0 {
            _ if !is_meeting => [first, second],
            Mark::Opened | Mark::Start if is_wide => [first, meeting],
            _ => [meeting, second],
        }
    }

    /// The map in a frame of one square.
    fn squares(&self, classes: Option<&Classes>) -> Vec<Vec<Square>> {
        let mut squares =
            vec![vec![Square::default(); self.map.width() + 2]; self.map.height() + 2];
        let ground = self.map.points().map(|point| (point, self.ground(point)));
        for ((row, column), mark) in ground.chain(self.marks()) {
            squares[row + 1][column + 1].mark = Some(mark);
            squares[row + 1][column + 1].class = classes.and_then(|it| it.at((row, column)));
        }
        let mut steps: Vec<[Point; 2]> = Vec::new();
        steps.extend(
            self.ways
                .iter()
                .flat_map(|way| way.windows(2))
                .map(|pair| [framed(pair[0]), framed(pair[1])]),
        );
        for &exit in &self.exits {
            let ((row, column), side) = (framed(exit), self.way_out(exit));
            let outside =
                [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
                    [side as usize];
            squares[outside.0][outside.1].arrow = Some(side);
            steps.push([(row, column), outside]);
        }
        for mut step in steps {
            step.sort_unstable();
            let [upper, lower] = step;
            if upper.0 != lower.0 && upper.1 != lower.1 {
                let falls_to_the_right = upper.1 < lower.1;
                squares[upper.0][upper.1].corners |= if falls_to_the_right { 8 } else { 4 };
                squares[lower.0][lower.1].corners |= if falls_to_the_right { 1 } else { 2 };
                continue;
            }
            let sides = if step[0].0 == step[1].0 {
                [Side::Right, Side::Left]
            } else {
                [Side::Down, Side::Up]
            };
            for ((row, column), side) in step.into_iter().zip(sides) {
                squares[row][column].sides |= bit(side);
            }
        }
        squares
    }
}

fn framed((row, column): Point) -> Point {
    (row + 1, column + 1)
}

fn bit(side: Side) -> usize {
    1 << side as usize
}

pub(crate) fn style(mark: Mark) -> Style {
    match mark {
        Mark::Floor | Mark::Wall | Mark::Unreached => AnsiColor::BrightBlack.on_default(),
        Mark::Door => Style::new(),
        Mark::Way => AnsiColor::Cyan.on_default().bold(),
        Mark::Opened => AnsiColor::Red.on_default().bold(),
        Mark::Start | Mark::Goal => AnsiColor::Magenta.on_default().bold(),
        Mark::Meeting => AnsiColor::Green.on_default().bold(),
    }
}

/// Writes an escape sequence only where the style changes.
#[derive(Default)]
pub(crate) struct Pen {
    pub(crate) text: String,
    style: Style,
}

impl Pen {
    pub(crate) fn put(&mut self, style: Style, text: impl std::fmt::Display) {
        if style != self.style {
            let _ = write!(self.text, "{:#}{style}", self.style);
            self.style = style;
        }
        let _ = write!(self.text, "{text}");
    }

    pub(crate) fn end_line(&mut self) {
        self.put(Style::new(), '\n');
    }

    /// Writes each sample with its name, in lines of at most `columns` after an empty one.
    pub(crate) fn keys(
        &mut self,
        keys: impl Iterator<Item = (Style, char, String)>,
        columns: usize,
    ) {
        let mut used = columns;
        for (style, glyph, name) in keys {
            let fits = used + name.len() + 4 <= columns;
            self.put(Style::new(), if fits { "  " } else { "\n" });
            used = if fits { used + 2 } else { 0 } + 2 + name.len();
            self.put(style, glyph);
            self.put(Style::new(), format_args!(" {name}"));
        }
        self.end_line();
    }
}
