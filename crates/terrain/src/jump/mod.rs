//! Jump point search, for routes on even ground with diagonal steps that cut no corner.
//!
//! Of all equally short ways it follows only those that take their diagonal steps first. Such a way
//! turns only just past the corner of a wall, so only those cells, the *jump points*, are filed.
//! A scan finds the next one in a word of bits at a time (Harabor and Grastien, 2011 and 2014).

use std::f64::consts::SQRT_2;

use jailbreak_core::{FindError, Point};

use crate::buckets::Entry;
use crate::distances::Distances;
use crate::ground::Ground;
use crate::layout::Layout;
use crate::options::Search;
use crate::search::{CELLS_PER_REPORT, Scratch};
use crate::storage::{ReadCosts, Storage, with_costs};

/// The cells that one read of a word covers, wherever in a byte it starts.
const WINDOW: usize = 56;

/// A scan stops after so many cells and waits for its turn, so a near route reads little of a map.
const LONGEST_SCAN: usize = 8 * WINDOW;

/// The same for a diagonal, once it has added this much to the estimate.
const LONGEST_DETOUR: f64 = 24.0;

/// Spare bits before the first row, so that a word can be read backwards from there.
const MARGIN: usize = 64;

/// A bit for each open cell, line by line.
#[derive(Clone)]
struct Plane {
    layout: Layout,
    bytes: Vec<u8>,
}

impl Plane {
    fn new(layout: Layout) -> Self {
        Self { layout, bytes: vec![0; (layout.size() + 3 * MARGIN) / 8] }
    }

    #[inline(always)]
    fn bit(&self, point: Point) -> usize {
        self.layout.index(point) + MARGIN
    }

    #[inline(always)]
    fn has(&self, bit: usize) -> bool {
        self.bytes[bit / 8] >> (bit % 8) & 1 == 1
    }

    fn set(&mut self, point: Point, is_open: bool) {
        let bit = self.bit(point);
        let byte = &mut self.bytes[bit / 8];
        *byte = *byte & !(1 << (bit % 8)) | u8::from(is_open) << (bit % 8);
    }

    /// `bit` and those after it from the lowest bit up, or those before it from the highest down.
    #[inline(always)]
    fn window<const FORWARD: bool>(&self, bit: usize) -> u64 {
        let first = if FORWARD { bit / 8 } else { bit / 8 - 7 };
        let word = u64::from_le_bytes(*self.bytes[first..].first_chunk().expect("it has a margin"));
        if FORWARD { word >> (bit % 8) } else { word << (7 - bit % 8) }
    }

    /// The steps along the line from `from` to the next jump point or to `target`, if no wall is first.
    #[inline(always)]
    fn scan<const FORWARD: bool>(&self, from: usize, target: usize) -> Option<usize> {
        let onward = |word: u64| if FORWARD { word >> 1 } else { word << 1 };
        let first_set =
            |word: u64| if FORWARD { word.trailing_zeros() } else { word.leading_zeros() };
        let to_target = if FORWARD { target.wrapping_sub(from) } else { from.wrapping_sub(target) };
        let mut steps = 0;
        while steps < LONGEST_SCAN {
            let bit = if FORWARD { from + steps } else { from - steps };
            let one_side = self.window::<FORWARD>(bit - self.layout.stride);
            let other_side = self.window::<FORWARD>(bit + self.layout.stride);
            // From here on, the first bit stands for the cell one step ahead.
            let walls = !onward(self.window::<FORWARD>(bit));
            let corners = onward(one_side) & !one_side | onward(other_side) & !other_side;
            let free = first_set(walls | corners) as usize;
            if free < WINDOW {
                steps += free + 1;
                let is_wall = first_set(walls) as usize == free;
                return if to_target <= steps {
                    Some(to_target)
                } else {
                    (!is_wall).then_some(steps)
                };
            }
            steps += WINDOW;
        }
        Some(steps.min(to_target))
    }
}

/// The open cells by rows and by columns.
#[derive(Clone)]
pub(crate) struct OpenBits {
    rows: Plane,
    columns: Plane,
}

impl OpenBits {
    pub(crate) fn new(layout: Layout, storage: &Storage) -> Self {
        let mut rows = Plane::new(layout);
        let mut columns = Plane::new(Layout::new(layout.width, layout.height));
        with_costs!(storage, costs => {
            for (first, byte) in (0..layout.size()).step_by(8).zip(&mut rows.bytes[MARGIN / 8..]) {
                let is_open = |bit: usize| ReadCosts::get(costs, (first + bit).min(layout.size() - 1)).is_finite();
                *byte = (0..8).fold(0, |byte, bit| byte | u8::from(is_open(bit)) << bit);
            }
        });
        for row in 0..layout.height {
            for column in 0..layout.width {
                columns.set((column, row), rows.has(rows.bit((row, column))));
            }
        }
        Self { rows, columns }
    }

    pub(crate) fn set(&mut self, (row, column): Point, is_open: bool) {
        self.rows.set((row, column), is_open);
        self.columns.set((column, row), is_open);
    }
}

/// The end of a way. From the jump point before, it came by diagonal steps and then straight ones.
#[derive(Clone, Copy)]
pub(crate) struct JumpPoint {
    row: i32,
    column: i32,
    /// The steps of the whole way. Equal ways then have equal lengths, with no rounding between them.
    straight: u32,
    diagonal: u32,
    before: u32,
    /// The direction of its last step.
    down: i8,
    right: i8,
}

impl JumpPoint {
    #[inline(always)]
    fn point(self) -> Point {
        (self.row as usize, self.column as usize)
    }

    #[inline(always)]
    fn length(self) -> f64 {
        f64::from(self.straight) + f64::from(self.diagonal) * SQRT_2
    }

    #[inline(always)]
    fn moved(self, down: i8, right: i8, steps: usize) -> Self {
        let is_diagonal = down != 0 && right != 0;
        Self {
            row: self.row + i32::from(down) * steps as i32,
            column: self.column + i32::from(right) * steps as i32,
            straight: self.straight + if is_diagonal { 0 } else { steps as u32 },
            diagonal: self.diagonal + if is_diagonal { steps as u32 } else { 0 },
            down,
            right,
            ..self
        }
    }
}

struct Jumper<'a> {
    bits: &'a OpenBits,
    target: Point,
    distances: &'a mut Distances,
    points: &'a mut Vec<JumpPoint>,
    /// What the current batch has found, and has yet to file.
    found: Vec<Entry>,
    /// The shortest way to the target so far, and its position among the `points`.
    best: (f64, usize),
    bucket_end: f64,
    redone: usize,
}

impl Jumper<'_> {
    /// The length of the way, and the least that can be left.
    #[inline(always)]
    fn key(&self, at: JumpPoint) -> f64 {
        let rows = at.row.abs_diff(self.target.0 as i32);
        let columns = at.column.abs_diff(self.target.1 as i32);
        f64::from(at.straight + rows.abs_diff(columns))
            + f64::from(at.diagonal + rows.min(columns)) * SQRT_2
    }

    #[inline(always)]
    fn file(&mut self, at: JumpPoint) {
        let length = at.length();
        let old = self.distances.lower(self.bits.rows.layout.index(at.point()), length);
        if length < old {
            let key = self.key(at);
            self.redone += usize::from(key + (old - length) < self.bucket_end);
            if at.point() == self.target {
                self.best = (length, self.points.len());
            }
            self.found.push(Entry { key, item: self.points.len() as u32, tag: 0 });
            self.points.push(at);
        }
    }

    #[inline(always)]
    fn is_open(&self, at: JumpPoint, down: i8, right: i8) -> bool {
        let rows = &self.bits.rows;
        let offset = isize::from(down) * rows.layout.stride as isize + isize::from(right);
        rows.has(rows.bit(at.point()).wrapping_add_signed(offset))
    }

    #[inline(always)]
    fn go_straight(&mut self, at: JumpPoint, down: i8, right: i8) {
        let turned = |(row, column): Point| (column, row);
        let (plane, from, target) = match down {
            0 => (&self.bits.rows, at.point(), self.target),
            _ => (&self.bits.columns, turned(at.point()), turned(self.target)),
        };
        let (from, target) = (plane.bit(from), plane.bit(target));
        let steps = if down + right > 0 {
            plane.scan::<true>(from, target)
        } else {
            plane.scan::<false>(from, target)
        };
        if let Some(steps) = steps {
            self.file(at.moved(down, right, steps));
        }
    }

    #[inline(always)]
    fn go_diagonally(&mut self, mut at: JumpPoint, down: i8, right: i8) {
        let last_key = self.key(at) + LONGEST_DETOUR;
        while self.is_open(at, down, 0) & self.is_open(at, 0, right) & self.is_open(at, down, right)
        {
            at = at.moved(down, right, 1);
            if at.point() == self.target || self.key(at) > last_key {
                return self.file(at);
            }
            self.go_straight(at, down, 0);
            self.go_straight(at, 0, right);
        }
    }

    /// Goes on from a jump point that was reached by a straight step.
    #[inline(always)]
    fn go_past_corners(&mut self, at: JumpPoint, down: i8, right: i8) {
        self.go_straight(at, down, right);
        for side in [-1, 1] {
            let (side_down, side_right) = if down == 0 { (side, 0) } else { (0, side) };
            let was_blocked = !self.is_open(at, side_down - down, side_right - right);
            if was_blocked & self.is_open(at, side_down, side_right) {
                self.go_straight(at, side_down, side_right);
                self.go_diagonally(at, side_down + down, side_right + right);
            }
        }
    }

    fn expand(&mut self, at: JumpPoint) {
        // With its direction a constant, each arm is compiled to scans without a choice in them.
        match (at.down, at.right) {
            (0, 1) => self.go_past_corners(at, 0, 1),
            (0, -1) => self.go_past_corners(at, 0, -1),
            (1, 0) => self.go_past_corners(at, 1, 0),
            (-1, 0) => self.go_past_corners(at, -1, 0),
            (down, right) => {
                self.go_straight(at, down, 0);
                self.go_straight(at, 0, right);
                self.go_diagonally(at, down, right);
            }
        }
    }
}

impl Scratch {
    /// The length in sides of a shortest way between two open cells, and its last jump point.
    pub(crate) fn jump(
        &mut self,
        ground: &Ground,
        [source, target]: [Point; 2],
        search: &mut Search,
    ) -> Result<Option<(f64, usize)>, FindError> {
        let Self { distances, buckets, batch, jump_points: points, .. } = self;
        distances.reset(ground.layout)?;
        buckets.reset(1.0);
        points.clear();
        let mut jumper = Jumper {
            bits: ground.open_bits(),
            target,
            distances,
            points,
            found: Vec::new(),
            best: (f64::INFINITY, 0),
            bucket_end: f64::NEG_INFINITY,
            redone: 0,
        };
        let (row, column) = (source.0 as i32, source.1 as i32);
        let start =
            JumpPoint { row, column, straight: 0, diagonal: 0, before: 0, down: 1, right: 1 };
        jumper.file(start);
        if source != target {
            for (down, right) in [(1, -1), (-1, 1), (-1, -1)] {
                jumper.expand(JumpPoint { down, right, ..start });
            }
        }

        let mut since_report = 0;
        buckets.extend(jumper.found.drain(..));
        while buckets.pop(batch) {
            jumper.bucket_end = buckets.current_end();
            for entry in &*batch {
                let at = jumper.points[entry.item as usize];
                let is_fresh = jumper.distances.get(ground.layout.index(at.point())) == at.length();
                if is_fresh && entry.key < jumper.best.0 {
                    jumper.expand(JumpPoint { before: entry.item, ..at });
                }
            }
            buckets.extend(jumper.found.drain(..));
            buckets.note_pass(batch.len(), std::mem::take(&mut jumper.redone));
            since_report += batch.len();
            if since_report >= CELLS_PER_REPORT {
                since_report = 0;
                search.report(jumper.distances.reached(), ground.census().open_cells)?;
            }
        }
        Ok(Some(jumper.best).filter(|(length, _)| length.is_finite()))
    }

    /// The cells of the way that ends at this jump point of the last search.
    pub(crate) fn jumped_cells(&self, mut position: usize) -> Vec<Point> {
        let mut cells = vec![self.jump_points[position].point()];
        while position > 0 {
            let mut at = self.jump_points[position];
            position = at.before as usize;
            let before = self.jump_points[position];
            while at.point() != before.point() {
                let (rows, columns) = (at.row - before.row, at.column - before.column);
                at.row -= rows.signum() * i32::from(rows.abs() >= columns.abs());
                at.column -= columns.signum() * i32::from(columns.abs() >= rows.abs());
                cells.push(at.point());
            }
        }
        cells.reverse();
        cells
    }
}
