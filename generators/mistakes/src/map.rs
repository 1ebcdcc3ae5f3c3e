//! What the wrong solutions share: a map of characters, and the searches that contestants write.

use std::collections::VecDeque;

use jailbreak_core::{Case, Cell, Problem};

/// Steps as (down, right), in the order in which they are tried.
pub(crate) type Moves<'a> = &'a [(isize, isize)];

pub(crate) const UP: (isize, isize) = (-1, 0);
pub(crate) const DOWN: (isize, isize) = (1, 0);
pub(crate) const LEFT: (isize, isize) = (0, -1);
pub(crate) const RIGHT: (isize, isize) = (0, 1);
pub(crate) const FOUR: Moves = &[UP, DOWN, LEFT, RIGHT];
pub(crate) const EIGHT: Moves = &[UP, DOWN, LEFT, RIGHT, (-1, -1), (-1, 1), (1, -1), (1, 1)];
pub(crate) const ORDERS: usize = 24;

/// The `nth` permutation of the four moves.
pub(crate) fn order(mut nth: usize) -> [(isize, isize); 4] {
    let mut moves = [UP, DOWN, LEFT, RIGHT];
    for first in 0..3 {
        moves.swap(first, first + nth % (4 - first));
        nth /= 4 - first;
    }
    moves
}

/// Cells in reading order, in Jailbreak's alphabet for both problems.
#[derive(Clone)]
pub(crate) struct Map {
    pub(crate) height: usize,
    pub(crate) width: usize,
    pub(crate) cells: Vec<u8>,
}

/// How a search treats a cell that it meets.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Queue {
    /// Rightly: floor to the front, doors to the back.
    Deque,
    /// First in, first out, and the first label stays.
    FirstVisit,
    /// First in, first out. A better label replaces the old one, but goes no further.
    NoRequeue,
}

/// The result of a search.
pub(crate) struct Tree {
    pub(crate) distances: Vec<Option<i64>>,
    parents: Vec<usize>,
}

impl Tree {
    /// The cells from `at` back to a source.
    pub(crate) fn way(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| Some(self.parents[at]).filter(|&parent| parent != at))
    }
}

impl Map {
    pub(crate) fn of(case: &Case) -> Self {
        let grid = case.grid();
        let rules = Problem::Jailbreak.rules();
        let character = |point| {
            let prisoner = rules.prisoner.filter(|_| case.prisoners().contains(&point));
            prisoner.unwrap_or(rules.character(grid.get(point).unwrap_or(Cell::Wall)))
        };
        Self {
            height: grid.height(),
            width: grid.width(),
            cells: grid.points().map(character).collect(),
        }
    }

    /// With a ring of floor round it, so that cell 0 is outside.
    pub(crate) fn ringed(&self) -> Self {
        let (height, width) = (self.height + 2, self.width + 2);
        let mut cells = vec![b'.'; height * width];
        for (row, line) in self.cells.chunks(self.width).enumerate() {
            cells[(row + 1) * width + 1..][..self.width].copy_from_slice(line);
        }
        Self { height, width, cells }
    }

    pub(crate) fn cost(&self, at: usize) -> i64 {
        i64::from(self.cells[at] == b'#')
    }

    pub(crate) fn prisoners(&self) -> [usize; 2] {
        let mut found = (0..self.cells.len()).filter(|&at| self.cells[at] == b'$');
        [(); 2].map(|()| found.next().expect("a prison has two prisoners"))
    }

    pub(crate) fn on_border(&self, at: usize) -> bool {
        [0, self.height - 1].contains(&(at / self.width))
            || [0, self.width - 1].contains(&(at % self.width))
    }

    /// The border cells that are not walls.
    pub(crate) fn exits(&self) -> Vec<usize> {
        (0..self.cells.len()).filter(|&at| self.on_border(at) && self.cells[at] != b'*').collect()
    }

    /// Where `moves` lead from `at`, without the walls and what is off the map.
    pub(crate) fn neighbours(&self, at: usize, moves: Moves) -> impl Iterator<Item = usize> {
        let (row, column) = (at / self.width, at % self.width);
        moves.iter().filter_map(move |&(down, right)| {
            let row = row.checked_add_signed(down).filter(|&row| row < self.height)?;
            let column = column.checked_add_signed(right).filter(|&column| column < self.width)?;
            Some(row * self.width + column).filter(|&to| self.cells[to] != b'*')
        })
    }

    /// The right distances from one cell.
    pub(crate) fn distances(&self, source: usize) -> Vec<Option<i64>> {
        self.search(&[source], FOUR, Queue::Deque).distances
    }

    pub(crate) fn search(&self, sources: &[usize], moves: Moves, rule: Queue) -> Tree {
        let count = self.cells.len();
        let mut tree = Tree { distances: vec![None; count], parents: (0..count).collect() };
        let mut queue = VecDeque::new();
        let push = |queue: &mut VecDeque<usize>, at: usize| match (rule, self.cost(at)) {
            (Queue::Deque, 0) => queue.push_front(at),
            _ => queue.push_back(at),
        };
        for &source in sources {
            tree.distances[source] = Some(self.cost(source));
            push(&mut queue, source);
        }
        while let Some(at) = queue.pop_front() {
            for to in self.neighbours(at, moves) {
                let offer = tree.distances[at].map(|distance| distance + self.cost(to));
                if tree.distances[to].is_none() {
                    (tree.distances[to], tree.parents[to]) = (offer, at);
                    push(&mut queue, to);
                } else if rule == Queue::NoRequeue {
                    tree.distances[to] = tree.distances[to].min(offer);
                }
            }
        }
        tree
    }
}
