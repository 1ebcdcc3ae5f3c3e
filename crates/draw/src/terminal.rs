//! The scene as text. Every mark has its own character, so colour only adds emphasis.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::scene::{Mark, Scene};

/// Taller maps would scroll out of sight.
const MAX_ROWS: usize = 200;

/// Indexed by the sides that a route leaves a cell through: 1 up, 2 down, 4 left, 8 right.
const LINES: [char; 16] =
    [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];
const RIGHT: usize = 8;

impl Scene<'_> {
    /// The drawing and its legend, with ANSI colours, or `None` if it does not fit in `columns`.
    pub fn text(&self, columns: usize) -> Option<String> {
        if self.width > columns || self.height > MAX_ROWS {
            return None;
        }
        // Two characters a cell are about square.
        let wide = 2 * self.width <= columns;
        let sides = self.route_sides();
        let mut pen = Pen::default();
        for (marks, sides) in self.rows().zip(sides.chunks(self.width)) {
            for (&mark, &sides) in marks.iter().zip(sides) {
                let glyph = if mark == Mark::Route { LINES[sides] } else { self.glyph(mark) };
                pen.put(mark, glyph);
                match glyph {
                    _ if !wide => {}
                    '█' | '▒' => pen.put(mark, glyph),
                    _ if sides & RIGHT != 0 => pen.put(Mark::Route, '─'),
                    _ => pen.text.push(' '),
                }
            }
            pen.plain("\n");
        }
        let mut used = columns;
        for &(mark, name) in self.legend() {
            let fits = used + name.len() + 4 <= columns;
            pen.plain(if fits { "  " } else { "\n" });
            used = if fits { used + 2 } else { 0 } + 2 + name.len();
            pen.put(mark, self.glyph(mark));
            pen.plain(&format!(" {name}"));
        }
        Some(pen.text + "\n")
    }

    fn glyph(&self, mark: Mark) -> char {
        match (mark, self.is_maze()) {
            (Mark::Floor, _) => '·',
            (Mark::Wall, _) => '█',
            (Mark::Route, _) => '─',
            (Mark::Door, false) => '#',
            (Mark::Door, true) => '▒',
            (Mark::Opened, false) => 'O',
            (Mark::Opened, true) => 'X',
            (Mark::End, false) => '$',
            (Mark::End, true) => '@',
        }
    }

    fn route_sides(&self) -> Vec<usize> {
        let mut sides = vec![0; self.height * self.width];
        for route in self.routes() {
            for (from, to) in
                route.windows(2).flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])])
            {
                let (row, column) = (from.0 as usize, from.1 as usize);
                if row < self.height && column < self.width {
                    sides[row * self.width + column] |= match (to.0 - from.0, to.1 - from.1) {
                        (-1, _) => 1,
                        (1, _) => 2,
                        (_, -1) => 4,
                        _ => RIGHT,
                    };
                }
            }
        }
        sides
    }
}

/// Writes an escape sequence only where the style changes.
#[derive(Default)]
struct Pen {
    text: String,
    style: Style,
}

impl Pen {
    fn put(&mut self, mark: Mark, glyph: char) {
        self.switch(match mark {
            Mark::Floor | Mark::Wall => AnsiColor::BrightBlack.on_default(),
            Mark::Door => Style::new(),
            Mark::Route => AnsiColor::Cyan.on_default().bold(),
            Mark::Opened => AnsiColor::Red.on_default().bold(),
            Mark::End => AnsiColor::Magenta.on_default().bold(),
        });
        self.text.push(glyph);
    }

    fn plain(&mut self, text: &str) {
        self.switch(Style::new());
        self.text.push_str(text);
    }

    fn switch(&mut self, style: Style) {
        if style != self.style {
            let _ = write!(self.text, "{:#}{style}", self.style);
            self.style = style;
        }
    }
}
