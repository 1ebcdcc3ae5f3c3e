//! The sheet that a family draws on, and the last steps that make any drawing a valid case.

use std::ops::{Index, IndexMut};

use jailbreak_core::Cell::{self, Door, Floor, Wall};
use jailbreak_core::unstable::can_escape;
use jailbreak_core::{Case, Grid, MapError, Maze, Point, Prison, Problem};

use crate::Size;
use crate::mix::Mix;
use crate::sampler::Dice;

pub(crate) struct Canvas {
    pub(crate) problem: Problem,
    pub(crate) height: usize,
    pub(crate) width: usize,
    pub(crate) cells: Vec<Cell>,
    pub(crate) dice: Dice,
    /// Left unset, they are placed at random.
    pub(crate) prisoners: Option<[Point; 2]>,
    mix: Mix,
}

impl Canvas {
    /// All wall.
    pub(crate) fn new(problem: Problem, (height, width): Size, mix: Mix, dice: Dice) -> Self {
        Self {
            problem,
            height,
            width,
            cells: vec![Wall; height * width],
            dice,
            prisoners: None,
            mix,
        }
    }

    pub(crate) fn fill(&mut self, mut cell: impl FnMut(&mut Dice, Point) -> Cell) {
        for (row, cells) in self.cells.chunks_exact_mut(self.width).enumerate() {
            for (column, slot) in cells.iter_mut().enumerate() {
                *slot = cell(&mut self.dice, (row, column));
            }
        }
    }

    /// Independent cells, with these percentages of walls and doors unless others were ordered.
    pub(crate) fn scatter(&mut self, walls: usize, doors: usize) {
        // An order may have decimals.
        let (faces, percentages) = match self.mix.is_given() {
            true => (1_000_000, self.mix.or([walls, doors], self.problem)),
            false => (100, [walls as f64, doors as f64]),
        };
        let [walls, doors] =
            percentages.map(|share| (share * (faces / 100) as f64).round() as usize);
        self.fill(|dice, _| match dice.below(faces) {
            roll if roll < walls => Wall,
            roll if roll < walls + doors => Door,
            _ => Floor,
        });
    }

    /// Fills the rectangle that has these two opposite corners.
    pub(crate) fn block(&mut self, a: Point, b: Point, cell: Cell) {
        for row in a.0.min(b.0)..=a.0.max(b.0) {
            self.cells[row * self.width..][a.1.min(b.1)..=a.1.max(b.1)].fill(cell);
        }
    }

    /// Lays floor along `way`, with exactly `doors` doors at random places on it.
    pub(crate) fn corridor(&mut self, way: impl Iterator<Item = Point>, doors: usize) {
        let mut way: Vec<Point> = way.collect();
        self.dice.shuffle(&mut way);
        for (nth, point) in way.into_iter().enumerate() {
            self[point] = if nth < doors { Door } else { Floor };
        }
    }

    pub(crate) fn door_or(&mut self, cell: Cell, doors: usize) -> Cell {
        if self.dice.percent(doors) { Door } else { cell }
    }

    /// Puts an outer wall with a few doors round a prison. A maze has no outside, so it needs none.
    pub(crate) fn enclose(&mut self, exits: usize) {
        let (bottom, right) = (self.height - 1, self.width - 1);
        if self.problem != Problem::Jailbreak || bottom.min(right) < 2 {
            return;
        }
        for corner in [(0, 0), (bottom, right)] {
            self.block(corner, (0, right), Wall);
            self.block(corner, (bottom, 0), Wall);
        }
        for _ in 0..exits {
            let (row, column) = self.inner_point();
            let exit = self.dice.pick(&[(0, column), (bottom, column), (row, 0), (row, right)]);
            self[exit] = Door;
        }
    }

    /// A random point that keeps off the border, as far as the size allows.
    pub(crate) fn inner_point(&mut self) -> Point {
        let mut inner = |side: usize| match side {
            ..3 => self.dice.below(side),
            _ => self.dice.within(1..=side - 2),
        };
        (inner(self.height), inner(self.width))
    }

    pub(crate) fn transpose(&mut self) {
        let (old, old_width) = (self.cells.clone(), self.width);
        (self.height, self.width) = (self.width, self.height);
        self.fill(|_, (row, column)| old[column * old_width + row]);
        self.prisoners = self.prisoners.map(|both| both.map(|(row, column)| (column, row)));
    }

    /// Draws on the canvas as if rows were columns.
    pub(crate) fn transposed(&mut self, draw: impl FnOnce(&mut Self)) {
        self.transpose();
        draw(self);
        self.transpose();
    }

    pub(crate) fn finish(mut self) -> Result<Case, MapError> {
        let (height, width) = (self.height, self.width);
        if self.problem == Problem::Algospot {
            let is_floor =
                |at: Point| self[at] == Floor || at == (0, 0) || at == (height - 1, width - 1);
            let grid = Grid::from_fn(height, width, |at| if is_floor(at) { Floor } else { Door })?;
            return Ok(Maze::new(grid)?.into());
        }

        let prisoners = self.prisoners.unwrap_or_else(|| self.random_prisoners());
        prisoners.iter().for_each(|&prisoner| self[prisoner] = Floor);
        let prison = Prison::new(Grid::from_fn(height, width, |at| self[at])?, prisoners)?;
        for (prisoner, is_free) in prison.prisoners().into_iter().zip(can_escape(&prison)) {
            if !is_free {
                self.dig_out(prisoner);
            }
        }
        // A random mirror image, so that no family favours one order of trying the neighbours.
        let (flip_rows, flip_columns) = (self.dice.percent(50), self.dice.percent(50));
        let mirror = |(row, column): Point| {
            let row = if flip_rows { height - 1 - row } else { row };
            (row, if flip_columns { width - 1 - column } else { column })
        };
        let grid = Grid::from_fn(height, width, |at| self[mirror(at)])?;
        Ok(Prison::new(grid, prisoners.map(mirror))?.into())
    }

    /// Two different points, on inner floor if a few tries find some.
    fn random_prisoners(&mut self) -> [Point; 2] {
        let mut spot = |taken: Option<Point>| {
            let tries: [Point; 16] = std::array::from_fn(|_| self.inner_point());
            let free = tries.into_iter().filter(|&point| Some(point) != taken);
            free.min_by_key(|&point| (self[point] != Floor, self[point] == Wall))
        };
        let first = spot(None).expect("nothing is taken yet");
        let second = spot(Some(first));
        [first, second.unwrap_or_else(|| self.next_to(first))]
    }

    /// The point after `point` in reading order, or the first after the last.
    pub(crate) fn next_to(&self, (row, column): Point) -> Point {
        let index = (row * self.width + column + 1) % self.cells.len();
        (index / self.width, index % self.width)
    }

    /// Turns the walls on a straight line to the border into doors. The line never runs up,
    /// so a family can keep something sealed in its top rows.
    fn dig_out(&mut self, (row, column): Point) {
        let end = self.dice.pick(&[(row, 0), (row, self.width - 1), (self.height - 1, column)]);
        for row in row..=end.0 {
            for column in column.min(end.1)..=column.max(end.1) {
                if self[(row, column)] == Wall {
                    self[(row, column)] = Door;
                }
            }
        }
    }
}

impl Index<Point> for Canvas {
    type Output = Cell;

    fn index(&self, (row, column): Point) -> &Cell {
        &self.cells[row * self.width..][..self.width][column]
    }
}

impl IndexMut<Point> for Canvas {
    fn index_mut(&mut self, (row, column): Point) -> &mut Cell {
        &mut self.cells[row * self.width..][..self.width][column]
    }
}
