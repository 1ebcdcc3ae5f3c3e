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
    /// The deque's ends are mixed up, so doors are taken before floor.
    DoorsFirst(Marking),
    /// Last in, first out.
    Stack(Marking),
}

/// When a cell counts as visited, and its label as final.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Marking {
    WhenQueued,
    WhenTaken,
}

/// The result of a search.
pub(crate) struct Tree {
    pub(crate) distances: Vec<Option<i64>>,
    parents: Vec<usize>,
}

/// A distance that a neighbour offers a cell.
#[derive(Clone, Copy)]
struct Label {
    at: usize,
    parent: usize,
    distance: i64,
}

impl Tree {
    fn accept(&mut self, Label { at, parent, distance }: Label) {
        (self.distances[at], self.parents[at]) = (Some(distance), parent);
    }

    /// The cells from `at` back to a source.
    pub(crate) fn way(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| Some(self.parents[at]).filter(|&parent| parent != at))
    }
}

impl Map {
    pub(crate) fn of(case: &Case) -> Self {
        let grid = case.grid();
        let rules = Problem::Jailbreak.rules();
        let [floor, door, wall] =
            [Cell::Floor, Cell::Door, Cell::Wall].map(|it| rules.character(it));
        let character = |point| match grid.get(point) {
            Some(Cell::Floor) => floor,
            Some(Cell::Door) => door,
            _ => wall,
        };
        let (width, mut cells) = (grid.width(), Vec::from_iter(grid.points().map(character)));
        case.prisoners().iter().for_each(|(row, column)| cells[row * width + column] = b'$');
        Self { height: grid.height(), width, cells }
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
    #[inline]
    pub(crate) fn neighbours(&self, at: usize, moves: Moves) -> impl Iterator<Item = usize> {
        let (row, column) = (at / self.width, at % self.width);
        let (mut found, mut count) = ([0; EIGHT.len()], 0);
        for &(down, right) in moves {
            let (row, column) = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
            if row < self.height && column < self.width {
                found[count] = row * self.width + column;
                count += usize::from(self.cells[found[count]] != b'*');
            }
        }
        found.into_iter().take(count)
    }

    /// The right distances from one cell.
    pub(crate) fn distances(&self, source: usize) -> Vec<Option<i64>> {
        self.search(&[source], FOUR, Queue::Deque).distances
    }

    pub(crate) fn search(&self, sources: &[usize], moves: Moves, rule: Queue) -> Tree {
        let count = self.cells.len();
        let mut tree = Tree { distances: vec![None; count], parents: (0..count).collect() };
        let waits = matches!(
            rule,
            Queue::DoorsFirst(Marking::WhenTaken) | Queue::Stack(Marking::WhenTaken)
        );
        let mut queue = VecDeque::new();
        let offer = |tree: &mut Tree, queue: &mut VecDeque<_>, label: Label| {
            if !waits {
                tree.accept(label);
            }
            match (rule, self.cost(label.at)) {
                (Queue::Deque, 0) | (Queue::DoorsFirst(_), 1) | (Queue::Stack(_), _) => {
                    queue.push_front(label)
                }
                _ => queue.push_back(label),
            }
        };
        for &at in sources {
            offer(&mut tree, &mut queue, Label { at, parent: at, distance: self.cost(at) });
        }
        while let Some(label) = queue.pop_front() {
            if waits && tree.distances[label.at].is_some() {
                continue;
            }
            tree.accept(label);
            for at in self.neighbours(label.at, moves) {
                if tree.distances[at].is_none() {
                    let distance = label.distance + self.cost(at);
                    offer(&mut tree, &mut queue, Label { at, parent: label.at, distance });
                }
            }
        }
        tree
    }
}
