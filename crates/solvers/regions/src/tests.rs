//! Sets the bit formulas and the graph against the same rules in plain words, cell by cell.

use std::collections::HashSet;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use jailbreak_core::Cell::{Door, Floor, Wall};
use jailbreak_core::unstable::strips::{BLOCK, Cells};
use jailbreak_core::unstable::{Meter, Spent, Vectors};
use jailbreak_core::{Cell, Grid, Point};

use crate::batch::BATCH;
use crate::edges::Detail;
use crate::events::{Roles, roles};
use crate::graph::Graph;
use crate::map::Map;

/// Maps whose sides lie round the ends of blocks, strips and batches.
fn maps() -> impl Iterator<Item = Grid> {
    let sizes =
        [(1, 9), (19, 1), (7, 63), (8, 64), (30, 65), (40, 66), (19, 128), (BATCH + 9, 130)];
    let percents = [(40, 5), (45, 15), (15, 5), (10, 50), (0, 2)];
    let mut random = fastrand::Rng::with_seed(1);
    let kinds = sizes.into_iter().flat_map(move |size| percents.map(|percents| (size, percents)));
    kinds.map(move |((height, width), (walls, doors))| {
        let cell = |_| match random.u32(..100) {
            number if number < walls => Wall,
            number if number < walls + doors => Door,
            _ => Floor,
        };
        Grid::from_fn(height, width, cell).unwrap()
    })
}

fn up((row, column): Point) -> Point {
    (row.wrapping_sub(1), column)
}

fn down((row, column): Point) -> Point {
    (row.wrapping_add(1), column)
}

fn left((row, column): Point) -> Point {
    (row, column.wrapping_sub(1))
}

fn right((row, column): Point) -> Point {
    (row, column.wrapping_add(1))
}

/// The words of the modules `map` and `events`.
struct Rules<'a>(&'a Grid);

impl Rules<'_> {
    fn is(&self, cell: Cell, points: &[Point]) -> bool {
        points.iter().all(|&at| self.0.get(at) == Some(cell))
    }

    fn is_gate(&self, at: Point) -> bool {
        let [row, column] = [[left(at), right(at)], [up(at), down(at)]];
        let leads_along = |way: &[Point], sides| self.is(Floor, way) && self.is(Wall, sides);
        self.is(Door, &[at]) && (leads_along(&row, &column) || leads_along(&column, &row))
    }

    fn is_hub(&self, at: Point) -> bool {
        self.is(Door, &[at]) && !self.is_gate(at)
    }

    fn has_contact(&self, at: Point) -> bool {
        (self.is(Floor, &[at]) || self.is_gate(at)) && self.is(Floor, &[up(at)])
    }

    fn follows_floor(&self, at: Point) -> bool {
        !at.1.is_multiple_of(64) && self.is(Floor, &[left(at), at])
    }

    fn is_cut(&self, at: Point) -> bool {
        self.follows_floor(at) && self.starts_run(left(at)) && self.is_hub(down(left(at)))
    }

    fn continues_run(&self, at: Point) -> bool {
        self.follows_floor(at) && !self.is_cut(at)
    }

    fn starts_run(&self, at: Point) -> bool {
        match self.0.get(at) {
            Some(Floor) => !self.continues_run(at),
            Some(Door) => self.is_hub(at) || self.has_contact(at),
            _ => false,
        }
    }

    /// Whether an edge ends on `at` and comes from `other`, or passes through it.
    fn has_edge(&self, at: Point, other: Point) -> bool {
        self.is(Floor, &[at]) && self.is(Door, &[other]) || self.is_hub(at) && self.0.is_open(other)
    }

    fn crosses_seam(&self, at: Point) -> bool {
        let crosses = |at| self.is(Floor, &[left(at), at]);
        at.1.is_multiple_of(64) && crosses(at) && !crosses(up(at))
    }

    fn is_exit(&self, at @ (row, column): Point) -> bool {
        let tops_floor = self.is(Floor, &[at]) && !self.has_contact(at);
        [0, self.0.height() - 1].contains(&row) && self.starts_run(at)
            || [0, self.0.width() - 1].contains(&column) && (self.is_hub(at) || tops_floor)
    }

    /// The roles of the cells of a row, from left to right.
    fn row(&self, row: usize) -> impl Iterator<Item = Roles<bool>> {
        let mut is_stacked = false;
        let mut lacks_label = false;
        (0..self.0.width()).map(move |column| {
            let at = (row, column);
            let contact = self.has_contact(at);
            let continues = self.continues_run(at);
            if !continues {
                is_stacked = contact && !self.follows_floor(up(at));
                lacks_label = self.starts_run(at) && !is_stacked;
            }
            let edge_up = self.has_edge(at, up(at));
            let is_first = lacks_label && (contact || edge_up || !self.continues_run(right(at)));
            lacks_label &= !is_first;
            let merges = contact && continues && !self.has_contact(left(at)) && !is_first;
            let merges_left = |at| self.is_cut(at) || self.crosses_seam(at);
            let is_needed = [left(at), right(at)].iter().any(|&side| self.is(Door, &[side]))
                || merges_left(at)
                || merges_left(right(at))
                || self.is_exit(at);
            let is_after_seam = column % 64 == 0 || column % 64 == 1 && self.is_gate(left(at));
            let starts = |at| self.starts_run(at) || self.is(Door, &[at]);
            Roles {
                starts: starts(at),
                starts_above: starts(up(at)),
                events: is_first || merges || edge_up || is_stacked && is_needed,
                fresh: is_first && !contact,
                copies: is_first && contact,
                merges_up: merges,
                edges_up: edge_up,
                edges_left: self.has_edge(at, left(at)) && !is_after_seam,
                edges_across: self.has_edge(at, left(at)) && is_after_seam,
                merges_left: merges_left(at),
                hubs: self.is_hub(at),
                exits: self.is_exit(at),
            }
        })
    }
}

fn listed<Set>(roles: Roles<Set>) -> [(&'static str, Set); 12] {
    [
        ("starts", roles.starts),
        ("starts_above", roles.starts_above),
        ("events", roles.events),
        ("fresh", roles.fresh),
        ("copies", roles.copies),
        ("merges_up", roles.merges_up),
        ("edges_up", roles.edges_up),
        ("edges_left", roles.edges_left),
        ("edges_across", roles.edges_across),
        ("merges_left", roles.merges_left),
        ("hubs", roles.hubs),
        ("exits", roles.exits),
    ]
}

#[inline(always)]
fn roles_by_block<S: Simd>(simd: S, grid: &Grid, map: &mut Map) -> Vec<[[u64; BLOCK]; 12]> {
    map.load(simd, grid);
    let found =
        |block| listed(roles(map, block, Cells::splat(simd, !0))).map(|(_, set)| set.to_array());
    map.strips.blocks_from(simd, 0).map(found).collect()
}

#[test]
fn each_cell_has_the_roles_that_the_rules_give_it() {
    let mut map = Map::default();
    let mut seen = HashSet::new();
    for grid in maps() {
        let rules = Rules(&grid);
        let expected: Vec<_> = (0..grid.height()).flat_map(|row| rules.row(row)).collect();
        for vectors in Vectors::available() {
            let blocks = dispatch!(vectors.level(), simd => roles_by_block(simd, &grid, &mut map));
            for (at, &roles) in grid.points().zip(&expected) {
                let spot = map.strips.spot(at);
                for ((name, has), words) in listed(roles).into_iter().zip(blocks[spot.word / BLOCK])
                {
                    assert_eq!(words[spot.word % BLOCK] & spot.cell != 0, has, "{name} at {at:?}");
                    seen.insert((name, has));
                }
                assert_eq!(map.is_gate(at), rules.is_gate(at), "{at:?}");
            }
            assert_eq!(map.door_count, grid.points().filter(|&at| grid.is_door(at)).count());
            assert_eq!(map.hub_count, grid.points().filter(|&at| rules.is_hub(at)).count());
        }
    }
    assert_eq!(seen.len(), 2 * 12);
}

/// The cells of each region and of each hub.
fn flooded(grid: &Grid) -> Vec<Vec<Point>> {
    let mut seen = HashSet::new();
    let mut groups = Vec::new();
    for first in grid.points().filter(|&at| grid.is_open(at) && !Rules(grid).is_gate(at)) {
        let mut waiting = vec![first];
        let mut group = Vec::new();
        while let Some(at) = waiting.pop() {
            if seen.insert(at) {
                group.push(at);
                waiting.extend(grid.neighbours(at).filter(|&to| Rules(grid).is(Floor, &[at, to])));
            }
        }
        groups.extend(Some(group).filter(|group| !group.is_empty()));
    }
    groups
}

#[test]
fn the_graph_has_a_node_for_each_region_and_hub_and_an_arc_for_each_way_between_them() {
    let mut graph = Graph::default();
    let at_each_level =
        |grid: Grid| Vectors::available().into_iter().map(move |vectors| (grid.clone(), vectors));
    for (grid, vectors) in maps().flat_map(at_each_level) {
        graph.vectors = vectors;
        graph.build(&grid, Detail::Gaps, &()).unwrap();
        let rules = Rules(&grid);
        let mut nodes = HashSet::new();
        for group in flooded(&grid) {
            let node = graph.node_at(group[0]);
            assert!(nodes.insert(node));
            assert!(group.iter().all(|&at| graph.node_at(at) == node));
            assert_eq!(graph.is_hub(node), grid.is_door(group[0]));
            assert_eq!(graph.border().contains(&node), group.iter().any(|&at| grid.on_border(at)));

            let mut ways = Vec::new();
            for &at in &group {
                for next in grid.neighbours(at).filter(|&next| !rules.is(Floor, &[at, next])) {
                    let gate = Some(next).filter(|&next| rules.is_gate(next));
                    let to = gate.map_or(next, |gate| (2 * gate.0 - at.0, 2 * gate.1 - at.1));
                    ways.push(((at, gate, to), graph.node_at(to)));
                }
            }
            let arcs = graph.edges.of(node);
            let mut arcs: Vec<_> =
                arcs.map(|(arc, to)| (graph.edges.cells_of(&graph.map, arc), to)).collect();
            arcs.sort_unstable();
            ways.sort_unstable();
            assert_eq!(arcs, ways);
        }
    }
}

#[test]
fn open_floor_has_few_events_but_no_stack_without_end() {
    let inside = |(row, column): Point| if row > 0 && column % 50 > 0 { Floor } else { Wall };
    let grid = Grid::from_fn(5 * BATCH, 201, inside).unwrap();
    let mut graph = Graph::default();
    graph.build(&grid, Detail::Gaps, &()).unwrap();
    assert!(graph.labels.by_event.len() < grid.words().len() / 50);
    assert!(
        graph.labels.events.split(|&events| events != 0).all(|stack| stack.len() < BATCH + BLOCK)
    );
}

#[test]
fn a_sweep_gives_up_soon_after_its_budget_even_on_a_map_without_doors() {
    let chequered = |(row, column): Point| if (row + column) % 2 == 0 { Floor } else { Wall };
    let grid = Grid::from_fn(20 * BATCH, 64, chequered).unwrap();
    let mut graph = Graph::default();
    let meter = Meter::default();
    meter.within(100, || assert_eq!(graph.build(&grid, Detail::Gaps, &meter), Err(Spent)));
    assert_eq!(meter.read(), 32 * BATCH as u64);
}

#[test]
fn a_busy_first_batch_sets_aside_no_memory_for_a_whole_map_like_it() {
    let cell = |(row, column): Point| if row < BATCH && column < 64 { Door } else { Wall };
    let mut graph = Graph::default();
    graph.build(&Grid::from_fn(1000, 1000, cell).unwrap(), Detail::Nodes, &()).unwrap();
    for list in [&graph.labels.by_event, &graph.labels.parents] {
        assert_eq!(list.len(), 64 * BATCH);
        assert!(list.capacity() <= 4 * list.len());
    }
}
