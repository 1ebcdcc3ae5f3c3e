//! The ways that show a tree: again and again, the place with the fewest steps to an earlier way
//! walks there.
//!
//! ```text
//! $ . . . . .      Walks that each took the shortest way to the first place would fan out from
//! |                it, and run side by side.
//! +---------$
//!       |
//! . . . $ . .
//! ```
//!
//! A patch of places, such as a whole cave, needs only one walk, from its nearest cell.

use jailbreak_core::unstable::{Word, bits};
use jailbreak_core::{Grid, Mask, Place, Point};

use crate::effort::Effort;
use crate::first_tree::growth::Growth;
use crate::task::given::Given;
use crate::task::patches::Patches;

/// Up to so many places that touch are still walked one by one, since they make no area.
const SMALL_PATCH: usize = 2;

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Ways {
    cells: Vec<Point>,
    /// Where in `cells` each way begins.
    firsts: Vec<u32>,
}

impl Ways {
    /// With `doors` open, all of `given` must be connected.
    pub(crate) fn new(grid: &Grid, doors: &[Point], given: &Given) -> Self {
        let mut opened = Mask::new(grid);
        doors.iter().for_each(|&door| opened.insert(door));
        // Here every step counts, as if each cell were a door.
        let steps =
            opened.combine(grid, |word, opened| Word { floor: 0, door: word.floor | opened });
        let mut named = Mask::new(grid);
        given.named.iter().for_each(|&place| named.insert(place));
        let mut walker = Walker {
            growth: Growth::new(&steps, given.cells.iter()),
            patches: Patches::new(&given.cells),
            apart: given.cells.count(),
            centre: centre(&given.cells),
            ways: Self::default(),
            named,
        };
        let mut is_root_in_area = false;
        if given.outside {
            for border in steps.cells_of(Place::Outside) {
                walker.growth.start_from(walker.growth.map.index(border), 1);
            }
        } else if let Some(root) = given.cells.iter().next() {
            is_root_in_area = walker.walk_from(walker.growth.map.index(root));
        }
        walker.walk_from_targets();

        // A tree that is not the best may have a door that no walk needs. It is shown all the same.
        for &door in doors.iter().filter(|&&door| !given.cells.contains(door)) {
            let door = walker.growth.map.index(door);
            if walker.growth.distance(door) > 0 {
                walker.growth.aim_at(door);
                walker.apart += 1;
            }
        }
        walker.walk_from_targets();
        if is_root_in_area {
            walker.ways.trim_root(&given.cells, &walker.named);
        }
        walker.ways
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Point]> {
        let ends = self.firsts.iter().skip(1).map(|&next| next as usize).chain([self.cells.len()]);
        self.firsts.iter().zip(ends).map(|(&first, end)| &self.cells[first as usize..end])
    }

    /// The root was just some cell of its patch. This cuts off the walk across the patch to it.
    fn trim_root(&mut self, places: &Mask, named: &Mask) {
        let mut needed = named.clone();
        self.iter().skip(2).for_each(|way| needed.insert(way[way.len() - 1]));
        if needed.contains(self.cells[0]) {
            return;
        }
        let way = self.iter().nth(1).unwrap_or_default();
        let is_spare = |step: &&[Point]| places.contains(step[0]) && !needed.contains(step[1]);
        let end = 1 + way.len();
        let spare = way.windows(2).rev().take_while(is_spare).count();
        // The way's new end takes the place of the root, if there is a way.
        self.cells.drain(end - spare..end);
        self.cells[0] = self.cells[end - spare - 1];
        self.firsts.iter_mut().skip(2).for_each(|first| *first -= spare as u32);
    }
}

struct Walker {
    growth: Growth,
    /// The places whose patch no walk has reached yet.
    patches: Patches,
    named: Mask,
    /// The number of targets that are left.
    apart: usize,
    centre: Point,
    ways: Ways,
}

impl Walker {
    fn walk_from_targets(&mut self) {
        let mut effort = Effort::default();
        while self.apart > 0
            && let Ok(Some(target)) = self.growth.nearest_target(&mut effort)
        {
            self.walk_from(target);
        }
    }

    /// Walks to the nearest way, or off the map. Returns whether `start` lies in an area.
    fn walk_from(&mut self, start: usize) -> bool {
        self.ways.firsts.push(self.ways.cells.len() as u32);
        let mut at = start;
        let mut side = 0;
        loop {
            self.ways.cells.push(self.growth.map.point(at));
            let next = self.next_side(at, side);
            self.apart -= usize::from(self.growth.cross_off(at));
            let Some(next) = next else { break };
            (at, side) = (self.growth.map.around(at)[next], next);
        }
        // Only now, or the walk would take its own cells for an earlier way.
        let first = self.ways.firsts[self.ways.firsts.len() - 1] as usize;
        for &cell in &self.ways.cells[first..] {
            self.growth.add_to_tree(self.growth.map.index(cell));
        }
        self.cross_off_patch(self.growth.map.point(start))
    }

    /// Of the steps that lead nearer, takes one towards the centre, where later walks have the
    /// least far to go. Among those it keeps straight on.
    fn next_side(&self, at: usize, straight_on: usize) -> Option<usize> {
        let Self { growth, centre, .. } = self;
        let around = growth.map.around(at);
        let nearer = (0..4).filter(|&side| growth.distance(around[side]) < growth.distance(at));
        nearer.min_by_key(|&side| {
            let (row, column) = growth.map.point(around[side]);
            let from_centre = row.abs_diff(centre.0) + column.abs_diff(centre.1);
            (growth.distance(around[side]), from_centre, side != straight_on)
        })
    }

    /// Returns whether the patch of `place` is an area, whose other cells now need no walk.
    fn cross_off_patch(&mut self, place: Point) -> bool {
        let Self { growth, patches, named, apart, .. } = self;
        let mut held_back = Vec::new();
        let mut size = 0;
        patches.flood(place, |(row, first), cells| {
            size += cells.count_ones() as usize;
            held_back.extend(bits(cells).map(|bit| (row, first + bit as usize)));
            if size > SMALL_PATCH {
                for cell in held_back.drain(..).filter(|&cell| !named.contains(cell)) {
                    *apart -= usize::from(growth.cross_off(growth.map.index(cell)));
                }
            }
        });
        size > SMALL_PATCH
    }
}

fn centre(cells: &Mask) -> Point {
    let add = |(rows, columns), (row, column)| (rows + row as u64, columns + column as u64);
    let (rows, columns) = cells.iter().fold((0, 0), add);
    let count = cells.count().max(1) as u64;
    ((rows / count) as usize, (columns / count) as usize)
}
