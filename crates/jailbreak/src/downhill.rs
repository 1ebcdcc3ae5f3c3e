//! Walks down a field, to the source that it came from.
//!
//! A move is *tight* if the field falls by just what the move costs, so it retraces a best way. On
//! free ground no move falls. There a breadth-first search of the whole plateau, which all walkers
//! share, leads each to the nearest cell that has a tight move, or else to a source.

use std::collections::VecDeque;
use std::fmt;

use smallvec::SmallVec;

use crate::{FindError, Grid, Place, PlaceError, Places, Point, Terrain};

/// Sums that differ by less than this part are the same but for rounding.
const ROUNDING: f64 = 1e-12;

/// The moves of walkers on a field: each leads to a neighbour on a best way to a source.
///
/// The field is a function that gives a cell's value, if it has one. So it may also be a weighted
/// sum of fields. A walker never enters a wall or a cell without a value, and never goes up.
///
/// ```
/// use jailbreak::{Downhill, Finder, Options};
///
/// let mut finder = Finder::new(jailbreak::parse_grid(".*.\n...\n")?);
/// let steps = finder.field((0, 0), Options::new().door_cost(0))?;
/// let mut downhill = Downhill::on_grid(finder.grid(), |cell| steps.get(cell));
/// assert_eq!(downhill.next_cells(&[(0, 2), (1, 1), (0, 0)])?, [(1, 2), (1, 0), (0, 0)]);
/// assert_eq!(downhill.descend((1, 1))?, Some(vec![(1, 1), (1, 0), (0, 0)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Downhill<'a> {
    ground: Ground<'a>,
    field: Box<dyn Fn(Point) -> Option<f64> + 'a>,
    /// In reading order.
    sources: Vec<Point>,
    outside_is_a_source: bool,
    /// The sources that the field shows with their own starting value, in reading order.
    goals: Vec<Point>,
    /// For each cell, what the search of its plateau has found. It is empty until there is one.
    marks: Vec<u8>,
}

/// The mark of a cell whose plateau has not been searched.
const UNSEEN: u8 = 0;
/// No free moves lead from this cell to an end of its plateau.
const STRANDED: u8 = 1;
/// A way across the plateau ends here.
const END: u8 = 2;
/// Marks from here on name the next cell, by its number in the 3 × 3 cells round this one.
const MOVES: u8 = 3;

#[derive(Clone, Copy)]
enum Ground<'a> {
    Grid(&'a Grid),
    Terrain(&'a Terrain),
}

/// A neighbour that has a value.
#[derive(Clone, Copy)]
struct Neighbour {
    cell: Point,
    value: f64,
    /// Its value, and the cost of the step that the search took from there.
    sum: f64,
}

impl<'a> Downhill<'a> {
    /// Walkers on a grid. They move up, down, left and right.
    pub fn on_grid<V: Into<f64>>(grid: &'a Grid, field: impl Fn(Point) -> Option<V> + 'a) -> Self {
        Self::new(Ground::Grid(grid), Box::new(move |cell| field(cell).map(V::into)))
    }

    /// Walkers on a terrain. They make the moves that it allows.
    pub fn on_terrain(terrain: &'a Terrain, field: impl Fn(Point) -> Option<f64> + 'a) -> Self {
        Self::new(Ground::Terrain(terrain), Box::new(field))
    }

    fn new(ground: Ground<'a>, field: Box<dyn Fn(Point) -> Option<f64> + 'a>) -> Self {
        Self {
            ground,
            field,
            sources: Vec::new(),
            outside_is_a_source: false,
            goals: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// Names the sources of the field, which it cannot show where the ground round them is free.
    ///
    /// Without them, a walker stops as soon as no way leads further down.
    ///
    /// ```
    /// use jailbreak::{Downhill, Finder, Options};
    ///
    /// let mut finder = Finder::new(jailbreak::parse_grid("...#\n")?);
    /// let doors = finder.field((0, 0), Options::new())?;
    /// let mut downhill = Downhill::on_grid(finder.grid(), |cell| doors.get(cell));
    /// assert_eq!(downhill.descend((0, 3))?, Some(vec![(0, 3), (0, 2)]));
    /// assert_eq!(downhill.sources((0, 0)).next_cells(&[(0, 2)])?, [(0, 1)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sources(mut self, sources: impl Into<Places>) -> Self {
        for place in sources.into().iter() {
            match place {
                Place::At(cell) => self.sources.push(cell),
                _ => self.outside_is_a_source = true,
            }
        }
        self.sources.sort_unstable();
        self.marks = Vec::new();
        self
    }

    /// Like [`sources`](Self::sources), for sources that had starting values.
    ///
    /// A walker then passes a source that a better one outbids, and stops on any other.
    pub fn starts<V: Into<f64>>(mut self, starts: impl IntoIterator<Item = (Point, V)>) -> Self {
        for (cell, start) in starts {
            if self.ground.check(cell).is_ok() && self.value(cell) == Some(start.into()) {
                self.goals.push(cell);
            }
        }
        self.goals.sort_unstable();
        self.marks = Vec::new();
        self
    }

    /// The cell that each of `walkers` moves to. One that has arrived, or has no value, stays.
    pub fn next_cells(&mut self, walkers: &[Point]) -> Result<Vec<Point>, FindError> {
        walkers
            .iter()
            .map(|&walker| self.ground.check(walker).map(|()| self.next(walker)))
            .collect()
    }

    /// Every cell from `walker` to the bottom of the field, or `None` if `walker` has no value.
    pub fn descend(&mut self, walker: Point) -> Result<Option<Vec<Point>>, FindError> {
        self.ground.check(walker)?;
        let start = self.value(walker).map(|_| walker);
        let way = std::iter::successors(start, |&at| Some(self.next(at)).filter(|&to| to != at));
        Ok(start.map(|_| way.collect()))
    }

    fn next(&mut self, at: Point) -> Point {
        let Some(value) = self.value(at).filter(|_| !self.is_goal(at)) else { return at };
        let neighbours = self.neighbours(at);
        let down = best_below(&neighbours, value);
        if let Some(down) = down.filter(|down| down.sum <= value || is_tight(down, value)) {
            return down.cell;
        }
        if neighbours.iter().any(|neighbour| is_free(neighbour, value))
            && let Some(to) = self.across_plateau(at, value)
        {
            return to;
        }
        // Away from its sources, only a field that was scaled or mixed has no tight move.
        down.filter(|_| !self.is_source(at)).map_or(at, |down| down.cell)
    }

    fn across_plateau(&mut self, at: Point, value: f64) -> Option<Point> {
        if self.marks.is_empty() {
            let (height, width) = self.ground.shape();
            self.marks = vec![UNSEEN; height * width];
        }
        if *self.mark(at) == UNSEEN {
            let [exits, sources] = self.flood_plateau(at, value);
            self.lead_to(exits, value);
            self.lead_to(sources, value);
        }
        let number = usize::from(self.mark(at).checked_sub(MOVES)?);
        Some((at.0 + number / 3 - 1, at.1 + number % 3 - 1))
    }

    /// Marks the cells of this value that hang together with `start`. Returns those that have a
    /// tight move down, and those that are sources.
    fn flood_plateau(&mut self, start: Point, value: f64) -> [Vec<Point>; 2] {
        let mut exits = Vec::new();
        let mut sources = Vec::new();
        let mut stack = vec![start];
        *self.mark(start) = STRANDED;
        while let Some(at) = stack.pop() {
            let neighbours = self.neighbours(at);
            if best_below(&neighbours, value).is_some_and(|down| is_tight(&down, value)) {
                exits.push(at);
            } else if self.is_source(at) || self.is_goal(at) {
                sources.push(at);
            }
            for neighbour in neighbours.iter().filter(|neighbour| neighbour.value == value) {
                if *self.mark(neighbour.cell) == UNSEEN {
                    *self.mark(neighbour.cell) = STRANDED;
                    stack.push(neighbour.cell);
                }
            }
        }
        [exits, sources]
    }

    /// Gives each stranded cell the first of the fewest free moves to one of `ends`.
    fn lead_to(&mut self, mut ends: Vec<Point>, value: f64) {
        // Sorted, they lead the same way whichever walker came first.
        ends.sort_unstable();
        ends.retain(|&end| *self.mark(end) == STRANDED);
        ends.iter().for_each(|&end| *self.mark(end) = END);
        let mut queue = VecDeque::from(ends);
        while let Some(to) = queue.pop_front() {
            for Neighbour { cell, value: own, .. } in self.neighbours(to) {
                let is_waiting = own == value && *self.mark(cell) == STRANDED;
                if is_waiting && value + self.ground.cost(to, cell) == value {
                    let number = (to.0 + 1 - cell.0) * 3 + to.1 + 1 - cell.1;
                    *self.mark(cell) = MOVES + number as u8;
                    queue.push_back(cell);
                }
            }
        }
    }

    fn neighbours(&self, at: Point) -> SmallVec<[Neighbour; 8]> {
        let neighbour = |(cell, cost): (Point, f64)| {
            self.value(cell).map(|value| Neighbour { cell, value, sum: value + cost })
        };
        match self.ground {
            Ground::Grid(grid) => {
                let cost = f64::from(grid.is_door(at));
                grid.neighbours(at).filter_map(|cell| neighbour((cell, cost))).collect()
            }
            Ground::Terrain(terrain) => terrain.steps_into(at).filter_map(neighbour).collect(),
        }
    }

    fn value(&self, cell: Point) -> Option<f64> {
        (self.field)(cell).filter(|value| value.is_finite())
    }

    fn mark(&mut self, (row, column): Point) -> &mut u8 {
        &mut self.marks[row * self.ground.shape().1 + column]
    }

    fn is_goal(&self, cell: Point) -> bool {
        self.goals.binary_search(&cell).is_ok()
    }

    fn is_source(&self, cell @ (row, column): Point) -> bool {
        let (height, width) = self.ground.shape();
        let is_on_border = row == 0 || column == 0 || row == height - 1 || column == width - 1;
        (self.outside_is_a_source && is_on_border) || self.sources.binary_search(&cell).is_ok()
    }
}

/// Of the neighbours that lie below `value`, the one through which the way is cheapest.
fn best_below(neighbours: &[Neighbour], value: f64) -> Option<Neighbour> {
    let below = neighbours.iter().copied().filter(|neighbour| neighbour.value < value);
    below.min_by(|one, other| one.sum.total_cmp(&other.sum))
}

fn is_tight(neighbour: &Neighbour, value: f64) -> bool {
    (neighbour.sum - value).abs() <= ROUNDING * value.abs().max(neighbour.value.abs())
}

fn is_free(neighbour: &Neighbour, value: f64) -> bool {
    neighbour.value == value && neighbour.sum == value
}

impl Ground<'_> {
    fn shape(self) -> (usize, usize) {
        match self {
            Self::Grid(grid) => (grid.height(), grid.width()),
            Self::Terrain(terrain) => (terrain.height(), terrain.width()),
        }
    }

    fn check(self, cell: Point) -> Result<(), FindError> {
        let checked: Result<(), PlaceError> = match self {
            Self::Grid(grid) => grid.check(cell),
            Self::Terrain(terrain) => terrain.check(cell),
        };
        checked.map_err(|fault| fault.at(cell))
    }

    /// Of a step between two neighbours. On a grid only the doors count, which is the least it can be.
    fn cost(self, from: Point, to: Point) -> f64 {
        match self {
            Self::Grid(grid) => grid.is_door(to).into(),
            Self::Terrain(terrain) => {
                let step = terrain.steps_into(to).find(|&(cell, _)| cell == from);
                step.map_or(f64::INFINITY, |(_, cost)| cost)
            }
        }
    }
}

impl fmt::Debug for Downhill<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (height, width) = self.ground.shape();
        write!(f, "Downhill on {height}x{width}")
    }
}
