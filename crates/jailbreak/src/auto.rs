//! The default solver, which hands each map to `bitset` or to `regions`.
//!
//! Tiles are fastest wherever the frontier is wide. In a corridor it is one cell wide, and a whole
//! vector moves that one cell, so contracting pays, unless many doors keep the graph large.
//! A sample of the map's words tells which kind it is.

use jailbreak_core::internal::{Entry, Word};
use jailbreak_core::{Algorithm, Field, Grid, Maze, Place, Prison, Scratch, Solver};

const TILES: &Entry = jailbreak_bitset::ALGORITHM.0;
const REGIONS: &Entry = jailbreak_regions::ALGORITHM.0;

pub(crate) const ALGORITHM: Algorithm = Algorithm(&Entry {
    name: "auto",
    method: "The default. It counts corridors and doors in a sample of each map, then runs regions \
             on maps of rooms and corridors, and bitset on all others.",
    work: "steps of the solver chosen",
    quadratic: false,
    build: |vectors| Box::new(Auto([TILES, REGIONS].map(|entry| (entry.build)(vectors)))),
    build_metered: |vectors, meter| {
        Box::new(Auto([TILES, REGIONS].map(|entry| (entry.build_metered)(vectors, meter.clone()))))
    },
});

/// `bitset`, then `regions`.
struct Auto([Box<dyn Solver>; 2]);

impl Auto {
    fn choose(&mut self, grid: &Grid) -> &mut dyn Solver {
        &mut *self.0[usize::from(suits_regions(grid))]
    }
}

impl Solver for Auto {
    fn search(&mut self, grid: &Grid, source: Place, targets: &[Place], field: &mut Field) {
        self.choose(grid).search(grid, source, targets, field);
    }

    fn scratch(&mut self) -> &mut Scratch {
        self.0[0].scratch()
    }

    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        self.choose(prison.grid()).jailbreak(prison)
    }

    /// A maze has no solid walls, so it has no corridors.
    fn algospot(&mut self, maze: &Maze) -> u32 {
        self.0[0].algospot(maze)
    }
}

/// On a few tiles there is too little to gain to pay for the sample.
const SMALL: usize = 512;
/// Above this the graph outgrows the processor's cache, so each door costs more.
const LARGE: usize = 1 << 19;

fn suits_regions(grid: &Grid) -> bool {
    if grid.area() <= SMALL || grid.height() < 4 {
        return false;
    }
    let (words, per_row) = (grid.words(), grid.words_per_row());
    let inner = words.len() - 3 * per_row;
    let (mut open, mut doors, mut corridor, mut doorways) = (0, 0, 0, 0);
    for sample in 1..=(8 + words.len() / 128).min(2048) as u32 {
        // Steps of the golden ratio fall in line with no pattern of the map.
        let fraction = u64::from(sample.wrapping_mul(0x9e37_79b9));
        let first = ((fraction * inner as u64) >> 32) as usize;
        // Two rows at a time, since walls often take every other one.
        for above in [first, first + per_row] {
            let [up, here, down]: [Word; 3] = [0, 1, 2].map(|row| words[above + row * per_row]);
            let (beside, over_or_under) =
                (here.open() << 1 | here.open() >> 1, up.open() | down.open());
            open += here.open().count_ones();
            doors += here.door.count_ones();
            let between_walls = !(beside & over_or_under);
            corridor += (here.open() & between_walls).count_ones();
            doorways += (here.door & between_walls).count_ones();
        }
    }
    let few_doors = doors * if grid.area() > LARGE { 6 } else { 4 } < open;
    let has_rooms = 10 * doorways > 9 * doors;
    10 * corridor > 9 * open || (few_doors && (2 * corridor > open || has_rooms))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corridors_go_to_regions_and_open_maps_to_tiles() {
        let corridors = ["maze", "rooms", "door-corridor"].map(|name| (name, true));
        let open = ["noise", "noise-dense", "yard", "caves", "ties"].map(|name| (name, false));
        for (name, expected) in corridors.into_iter().chain(open) {
            for size in [(64, 64), (100, 100), (40, 900), (800, 800)] {
                let family = jailbreak_families::family(name).unwrap();
                let case = family.generate(crate::Problem::Jailbreak, size, 1, 0).unwrap();
                assert_eq!(suits_regions(case.grid()), expected, "{name} {size:?}");
            }
        }
    }
}
