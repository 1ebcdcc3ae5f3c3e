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

    /// The cells from `at`, which must have been reached, back to a source.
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
        let width = grid.width();
        let mut cells = Vec::from_iter(grid.points().map(character));
        case.prisoners().iter().for_each(|(row, column)| cells[row * width + column] = b'$');
        Self { height: grid.height(), width, cells }
    }

    /// With a ring of floor round it, so that cell 0 is outside.
    pub(crate) fn ringed(&self) -> Self {
        let height = self.height + 2;
        let width = self.width + 2;
        let mut cells = vec![b'.'; height * width];
        for (row, line) in self.cells.chunks(self.width).enumerate() {
            cells[(row + 1) * width + 1..][..self.width].copy_from_slice(line);
        }
        Self { height, width, cells }
    }

    /// Read character by character with the sides mixed up, the cells flow into the other shape.
    pub(crate) fn with_sides_swapped(&self) -> Self {
        Self { height: self.width, width: self.height, cells: self.cells.clone() }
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
    #[inline(always)]
    pub(crate) fn neighbours(&self, at: usize, moves: Moves) -> impl Iterator<Item = usize> {
        let row = at / self.width;
        let column = at % self.width;
        moves.iter().filter_map(move |&(down, right)| {
            let row = row.wrapping_add_signed(down);
            let column = column.wrapping_add_signed(right);
            let is_inside = row < self.height && column < self.width;
            is_inside.then(|| row * self.width + column).filter(|&to| self.cells[to] != b'*')
        })
    }

    /// The right distances from one cell.
    pub(crate) fn distances(&self, source: usize) -> Vec<Option<i64>> {
        self.search(&[source], FOUR, Queue::Deque).distances
    }

    /// The ways that a depth-first search ends with, if it enters a cell again only at a lower cost.
    /// Also the cells, in the order in which they get their last way.
    ///
    /// Only a cheapest way can lead on to a cheapest way, so all others are left out here.
    pub(crate) fn depth_first(&self, source: usize, moves: Moves) -> (Tree, Vec<usize>) {
        let mut tree = self.search(&[source], FOUR, Queue::Deque);
        let mut is_visited = vec![false; self.cells.len()];
        let mut order = Vec::new();
        let mut stack = vec![(source, source)];
        while let Some((at, parent)) = stack.pop() {
            if std::mem::replace(&mut is_visited[at], true) {
                continue;
            }
            tree.parents[at] = parent;
            order.push(at);
            let is_cheapest =
                |&to: &usize| tree.distances[to] == tree.distances[at].map(|it| it + self.cost(to));
            let first_new = stack.len();
            stack.extend(self.neighbours(at, moves).filter(is_cheapest).map(|to| (to, at)));
            stack[first_new..].reverse();
        }
        (tree, order)
    }

    pub(crate) fn search(&self, sources: &[usize], moves: Moves, rule: Queue) -> Tree {
        let count = self.cells.len();
        let tree = Tree { distances: vec![None; count], parents: vec![0; count] };
        let waits = matches!(
            rule,
            Queue::DoorsFirst(Marking::WhenTaken) | Queue::Stack(Marking::WhenTaken)
        );
        let mut search = Search { tree, queue: VecDeque::with_capacity(64), rule, waits };
        for &at in sources {
            search.offer(Label { at, parent: at, distance: self.cost(at) }, self.cost(at));
        }
        while let Some(label) = search.queue.pop_front() {
            if waits {
                if search.tree.distances[label.at].is_some() {
                    continue;
                }
                search.tree.accept(label);
            }
            for at in self.neighbours(label.at, moves) {
                if search.tree.distances[at].is_none() {
                    let cost = self.cost(at);
                    search.offer(
                        Label { at, parent: label.at, distance: label.distance + cost },
                        cost,
                    );
                }
            }
        }
        search.tree
    }
}

/// A search under way.
struct Search {
    tree: Tree,
    queue: VecDeque<Label>,
    rule: Queue,
    /// Whether a label counts only once it is taken from the queue.
    waits: bool,
}

impl Search {
    /// Queues `label` for a cell of this `cost`.
    #[inline(always)]
    fn offer(&mut self, label: Label, cost: i64) {
        if !self.waits {
            self.tree.accept(label);
        }
        match (self.rule, cost) {
            (Queue::Deque, 0) | (Queue::DoorsFirst(_), 1) | (Queue::Stack(_), _) => {
                self.queue.push_front(label)
            }
            _ => self.queue.push_back(label),
        }
    }
}
