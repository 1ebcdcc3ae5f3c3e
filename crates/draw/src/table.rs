//! Distances as text: a table of numbers, and the heat map of the terminal.

use anstyle::{RgbColor, Style};
use jailbreak_core::{Grid, Point};

use crate::colours;
use crate::heat::Heat;
use crate::scene::{Mark, Scene};
use crate::terminal::{MAX_ROWS, Pen, style};

/// Where the numbers do not fit, each of these stands for a range of them.
const BANDS: &[u8] = b"abcdefghij";

/// The `value` of each cell, or `None` if the table does not fit in `columns`.
///
/// A wall is solid, and a cell without a value is `-`. Each of `marked` stands in brackets.
pub fn table(
    grid: &Grid,
    value: impl Fn(Point) -> Option<u32>,
    marked: &[Point],
    columns: usize,
) -> Option<String> {
    if grid.width() > columns || grid.height() > MAX_ROWS {
        return None;
    }
    let digits = grid.points().filter_map(&value).max().unwrap_or(0).to_string().len();
    let mut pen = Pen::default();
    for point in grid.points() {
        match value(point) {
            Some(value) if marked.contains(&point) => {
                pen.put(style(Mark::Meeting), format_args!("[{value:>digits$}]"))
            }
            Some(value) => pen.put(Style::new(), format_args!(" {value:>digits$} ")),
            None if grid.is_open(point) => {
                pen.put(style(Mark::Unreached), format_args!(" {:>digits$} ", '-'))
            }
            None => pen.put(style(Mark::Wall), "█".repeat(digits + 2)),
        }
        end_row(&mut pen, point, grid.width());
    }
    Some(pen.text).filter(|_| (digits + 2) * grid.width() <= columns)
}

impl Scene<'_> {
    /// Each cell is its distance on its colour, or a letter for its range if numbers are too wide.
    pub(crate) fn write_heat(&self, pen: &mut Pen, heat: &Heat, columns: usize) {
        let digits = heat.label_length();
        let room = (columns / self.map.width()).min(digits + 1);
        let has_numbers = room > digits || digits == 1;
        let (most, room) =
            if has_numbers { (heat.farthest + 1, room) } else { (BANDS.len() as u32, room.min(2)) };
        let tint = |shade: u32| {
            let ground = colours::heat(shade, heat.shades(most));
            let [ink, ground] = [colours::ink_on(ground), ground]
                .map(|[red, green, blue]| RgbColor(red, green, blue));
            ink.on(ground)
        };
        let band = |shade: u32| char::from(BANDS[shade as usize]);

        for point in self.map.points() {
            let Some(distance) = heat.get(point) else {
                let mark = self.ground(point);
                let fill = if mark == Mark::Wall { "█" } else { " " }.repeat(room - 1);
                pen.put(style(mark), format_args!("{fill}{}", self.glyph(mark)));
                end_row(pen, point, self.map.width());
                continue;
            };
            let shade = heat.shade(distance, most);
            let label = match has_numbers {
                _ if self.is_end(point) => self.glyph(Mark::Start).to_string(),
                true => heat.label(distance),
                false => band(shade).to_string(),
            };
            pen.put(tint(shade), format_args!("{label:>room$}"));
            end_row(pen, point, self.map.width());
        }

        let keys = self.legend().filter(|key| key.mark != Mark::Door);
        let keys = keys.map(|key| (style(key.mark), key.glyph, key.name.to_owned()));
        if has_numbers {
            pen.keys(keys, columns);
            pen.put(Style::new(), format_args!("{} ", heat.unit));
            let ticks = heat
                .farthest
                .min((columns.saturating_sub(6) / (digits + 2)).clamp(2, 10) as u32 - 1);
            for nth in 0..=u64::from(ticks) {
                let tick = (nth * u64::from(heat.farthest) / u64::from(ticks.max(1))) as u32;
                pen.put(tint(tick), format_args!(" {} ", heat.label(tick)));
            }
            pen.end_line();
        } else {
            let first = |shade: u32| {
                (u64::from(shade) * u64::from(heat.farthest + 1)).div_ceil(most.into()) as u32
            };
            let range = |shade| {
                let [first, last] = [first(shade), first(shade + 1) - 1].map(|it| heat.label(it));
                format!("{first}-{last} {}", heat.unit)
            };
            pen.keys(
                keys.chain((0..most).map(|shade| (tint(shade), band(shade), range(shade)))),
                columns,
            );
        }
    }
}

fn end_row(pen: &mut Pen, (_, column): Point, width: usize) {
    if column + 1 == width {
        pen.end_line();
    }
}
