//! Jump point search, for routes on even ground with diagonal steps that cut no corner.
//!
//! Of all equally short ways it follows only those that take their diagonal steps first. Such a way
//! turns only just past the corner of a wall, so only those cells, the *jump points*, are filed.
//! A scan finds the next one in a word of bits at a time (Harabor and Grastien, 2011 and 2014).

mod bits;
mod graph;

use std::f64::consts::SQRT_2;

use jailbreak_core::{FindError, Point};

pub(crate) use self::bits::OpenBits;
use self::graph::Graph;
use crate::buckets::{Buckets, Entry};
use crate::direct::nearer;
use crate::distances::Distances;
use crate::ground::Ground;
use crate::options::Search;
use crate::search::CELLS_PER_REPORT;

/// A way from the source to a jump point.
#[derive(Clone, Copy)]
struct Way {
    end: [u32; 2],
    node: u32,
    /// Its steps of each kind. Equal ways then have equal lengths, with no rounding between them.
    straight: u32,
    diagonal: u32,
    /// The position of the way to the jump point before.
    before: u32,
}

impl Way {
    #[inline(always)]
    fn end(self) -> Point {
        (self.end[0] as usize, self.end[1] as usize)
    }

    #[inline(always)]
    fn length(self) -> f64 {
        f64::from(self.straight) + f64::from(self.diagonal) * SQRT_2
    }

    /// Its length if it goes on to `target` and meets no wall.
    #[inline(always)]
    fn length_to(self, target: Point) -> f64 {
        let rows = self.end[0].abs_diff(target.0 as u32);
        let columns = self.end[1].abs_diff(target.1 as u32);
        let straight = self.straight + rows.abs_diff(columns);
        Self { straight, diagonal: self.diagonal + rows.min(columns), ..self }.length()
    }
}

/// The memory of these searches.
#[derive(Default)]
pub(crate) struct Jumps {
    graph: Graph,
    /// Every way that was the shortest to its end for a while. The first has no step.
    ways: Vec<Way>,
    batch: Vec<Entry>,
    found: Vec<Entry>,
    /// The position of the way from whose end the best route goes directly to the target.
    last: usize,
}

impl Jumps {
    /// Must hear of each edit of the map.
    pub(crate) fn forget_map(&mut self) {
        self.graph = Graph::default();
    }

    /// The length in sides of a shortest way between two open cells.
    pub(crate) fn search(
        &mut self,
        ground: &Ground,
        distances: &mut Distances,
        buckets: &mut Buckets,
        [source, target]: [Point; 2],
        search: &mut Search,
    ) -> Result<Option<f64>, FindError> {
        let Self { graph, ways, batch, found, last } = self;
        let (layout, bits) = (ground.layout, ground.open_bits());
        distances.reset(layout)?;
        distances.lower(layout.index(source), 0.0);
        let end = [source.0 as u32, source.1 as u32];
        ways.clear();
        ways.push(Way { end, node: graph.source(source), straight: 0, diagonal: 0, before: 0 });
        buckets.reset(1.0);
        buckets.extend([Entry { key: ways[0].length_to(target), item: 0, tag: 0 }].into_iter());

        let mut best = f64::INFINITY;
        let mut since_report = 0;
        while buckets.pop(batch) {
            let bucket_end = buckets.current_end();
            let mut redone = 0;
            for &Entry { key, item, .. } in &*batch {
                let way = ways[item as usize];
                if key >= best || distances.get(layout.index(way.end())) < way.length() {
                    continue;
                }
                let (jumps, reach) = graph.jumps(bits, way.node, way.end());
                let gap = way.end().0.abs_diff(target.0).max(way.end().1.abs_diff(target.1));
                if gap <= reach && is_free(ground, way.end(), target) {
                    best = key;
                    *last = item as usize;
                    continue;
                }
                for jump in jumps {
                    let straight = way.straight + u32::from(jump.straight);
                    let diagonal = way.diagonal + u32::from(jump.diagonal);
                    let next =
                        Way { end: jump.end, node: jump.node, straight, diagonal, before: item };
                    let old = distances.lower(layout.index(next.end()), next.length());
                    if next.length() < old {
                        let key = next.length_to(target);
                        redone += usize::from(key + (old - next.length()) < bucket_end);
                        found.push(Entry { key, item: ways.len() as u32, tag: 0 });
                        ways.push(next);
                    }
                }
            }
            buckets.extend(found.drain(..));
            buckets.note_pass(batch.len(), redone);
            since_report += batch.len();
            if since_report >= CELLS_PER_REPORT {
                since_report = 0;
                search.report(distances.reached(), ground.census().open_cells)?;
            }
        }
        Ok(Some(best).filter(|length| length.is_finite()))
    }

    /// The cells of the way to `target` that the last search found.
    pub(crate) fn cells(&self, target: Point) -> Vec<Point> {
        let before = |&at: &usize| (at > 0).then(|| self.ways[at].before as usize);
        let turns = std::iter::successors(Some(self.last), before).map(|at| self.ways[at].end());
        let turns: Vec<_> = std::iter::once(target).chain(turns).collect();
        let mut cells = vec![self.ways[0].end()];
        cells.extend(turns.windows(2).rev().flat_map(|jump| diagonals_first(jump[1], jump[0])));
        cells
    }
}

/// The cells after `from` on a shortest way to `to`, if no wall is in between.
fn diagonals_first(from: Point, to: Point) -> impl Iterator<Item = Point> {
    std::iter::successors(Some(from), move |&at| (at != to).then(|| nearer(at, to))).skip(1)
}

/// Whether no wall is in between.
fn is_free(ground: &Ground, mut from: Point, to: Point) -> bool {
    let is_open = |point| ground.is_open(ground.layout.index(point));
    diagonals_first(from, to).all(|next| {
        let at = std::mem::replace(&mut from, next);
        is_open(next) && is_open((at.0, next.1)) && is_open((next.0, at.1))
    })
}
