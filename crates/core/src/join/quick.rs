//! A good tree, fast: begin at one place, and again and again dig to the nearest place not yet joined.
//!
//! This is the shortest-path heuristic. Its search is never begun afresh. A way that joins the tree
//! gets distance 0, and the search goes on from there, over just the cells that have come nearer.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::board::Board;
use crate::field::UNREACHED;
use crate::{Field, Grid, Place, Point};

/// In place of the side from which a cell was reached.
const IN_TREE: u8 = 4;

/// Doors that connect `places`, which are different floor cells.
pub(super) fn doors(grid: &Grid, places: &[Point]) -> Option<Vec<Point>> {
    let (mut board, mut field) = (Board::default(), Field::default());
    let targets: Vec<Place> = places.iter().map(|&place| Place::At(place)).collect();
    board.load(grid);
    board.aim_at(grid, targets[..].into());
    field.reset(grid);
    let Some(root) = places.first().map(|&root| field.index(root)) else { return Some(Vec::new()) };

    let labels = field.labels_mut();
    let mut sides = vec![0; labels.len()];
    (labels[root], sides[root]) = (0, IN_TREE);
    let mut search = Search {
        board,
        labels,
        sides,
        levels: BTreeMap::from([(0, vec![root as u32])]),
        met: BinaryHeap::new(),
    };
    let (mut opened, mut apart) = (Vec::new(), places.len() - 1);
    while apart > 0 {
        let mut at = search.nearest_place()?;
        while search.sides[at] != IN_TREE {
            apart -= usize::from(search.board.is_target(at));
            if search.board.cost(at) == Some(1) {
                opened.push(at);
            }
            at = search.add_to_tree(at);
        }
    }
    Some(opened.into_iter().map(|at| field.point(at)).collect())
}

struct Search<'a> {
    board: Board,
    /// The distances from the tree, as far as they are known.
    labels: &'a mut [u32],
    /// For each cell, which of its neighbours leads to the tree.
    sides: Vec<u8>,
    /// The cells to go on from, by distance.
    levels: BTreeMap<u32, Vec<u32>>,
    /// The places that the search has met, by distance.
    met: BinaryHeap<Reverse<(u32, usize)>>,
}

impl Search<'_> {
    /// The nearest place that the search has not handed out yet. It may be in the tree already.
    fn nearest_place(&mut self) -> Option<usize> {
        loop {
            let nearest = self.met.peek().map_or(UNREACHED, |&Reverse((distance, _))| distance);
            match self.levels.first_entry().filter(|level| *level.key() < nearest) {
                Some(level) => {
                    let (distance, cells) = level.remove_entry();
                    self.flood(distance, cells);
                }
                None => return self.met.pop().map(|Reverse((_, place))| place),
            }
        }
    }

    /// Goes on from `cells` over floor, and files the doors that it meets under the next level.
    fn flood(&mut self, distance: u32, mut cells: Vec<u32>) {
        let mut doors = Vec::new();
        // A cell that has come nearer since it was filed has been dealt with.
        cells.retain(|&at| self.labels[at as usize] == distance);
        while let Some(at) = cells.pop() {
            for (side, to) in self.board.around(at as usize).into_iter().enumerate() {
                if let Some(cost) = self.board.cost(to)
                    && distance + cost < self.labels[to]
                {
                    // Opposite sides differ in their last bit.
                    (self.labels[to], self.sides[to]) = (distance + cost, side as u8 ^ 1);
                    if cost == 0 { &mut cells } else { &mut doors }.push(to as u32);
                    if self.board.is_target(to) {
                        self.met.push(Reverse((distance, to)));
                    }
                }
            }
        }
        if !doors.is_empty() {
            self.levels.entry(distance + 1).or_default().extend(doors);
        }
    }

    /// Returns the next cell on the way to the tree.
    fn add_to_tree(&mut self, at: usize) -> usize {
        if std::mem::take(&mut self.labels[at]) > 0 {
            self.levels.entry(0).or_default().push(at as u32);
        }
        self.board.around(at)[usize::from(std::mem::replace(&mut self.sides[at], IN_TREE))]
    }
}
