//! The default solver, which hands each map to `bitset`, `regions` or `corridors`.
//!
//! Tiles are fastest wherever the frontier is wide. Where ways seldom fork it is one cell wide, and
//! a whole vector moves that one cell, so contracting pays. Where they seldom even turn, sliding
//! pays more. A sample of the map's words tells which kind it is.

use jailbreak_core::internal::Entry;
use jailbreak_core::{Algorithm, Field, Grid, Maze, Place, Prison, Scratch, Solver};

use crate::transpose;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Bitset,
    Regions,
    Corridors,
}

/// In the order of [`Method`].
const METHODS: [Algorithm; 3] =
    [jailbreak_bitset::ALGORITHM, jailbreak_regions::ALGORITHM, jailbreak_corridors::ALGORITHM];

pub(crate) const ALGORITHM: Algorithm = Algorithm::of(&Entry {
    name: "auto",
    method: "The default. It counts forks, turns and doors in a sample of each map. It runs \
             corridors where ways seldom turn, regions where they seldom fork, and else bitset.",
    work: "steps of the solver chosen",
    quadratic: false,
    build: |vectors| Box::new(Auto(METHODS.map(|method| method.solver_on(vectors)))),
    build_metered: |vectors, meter| {
        Box::new(Auto(METHODS.map(|method| method.metered(vectors, meter.clone()))))
    },
});

struct Auto([Box<dyn Solver>; 3]);

impl Auto {
    fn solver(&mut self, method: Method) -> &mut dyn Solver {
        &mut *self.0[method as usize]
    }
}

impl Solver for Auto {
    fn search(&mut self, grid: &Grid, source: Place, targets: &[Place], field: &mut Field) {
        self.solver(choose(grid)).search(grid, source, targets, field);
    }

    fn scratch(&mut self) -> &mut Scratch {
        self.solver(Method::Bitset).scratch()
    }

    fn jailbreak(&mut self, prison: &Prison) -> Option<u32> {
        let method = choose(prison.grid());
        // Tiles are square, so they gain nothing from a turn.
        let transposed = (method != Method::Bitset).then(|| transpose::if_narrow(prison)).flatten();
        self.solver(method).jailbreak(transposed.as_ref().unwrap_or(prison))
    }

    /// A maze has no solid walls, so every cell is a fork.
    fn algospot(&mut self, maze: &Maze) -> u32 {
        self.solver(Method::Bitset).algospot(maze)
    }
}

/// On a few tiles there is too little to gain to pay for the sample.
const SMALL: usize = 512;
/// Above this a graph with many forks outgrows the processor's cache.
const LARGE: usize = 1 << 19;
/// Next to an open cell, what a door costs `regions`, and a cell that is not straight `corridors`.
const DOOR_COST: u32 = 14;
const STOP_COST: u32 = 50;

fn choose(grid: &Grid) -> Method {
    if grid.area() <= SMALL || grid.height().min(grid.width()) < 3 {
        return Method::Bitset;
    }
    let Counts { open, doors, stops, forks } = sample(grid);
    if STOP_COST * stops < open + DOOR_COST * doors {
        Method::Corridors
    } else if forks * if grid.area() > LARGE { 10 } else { 6 } < open {
        Method::Regions
    } else {
        Method::Bitset
    }
}

#[derive(Default)]
struct Counts {
    open: u32,
    doors: u32,
    /// Open cells that are not the inside of a straight corridor.
    stops: u32,
    /// Open cells with three or four open neighbours. Those along the wall of a wider way do not
    /// count, so that a corridor two cells wide is still a corridor.
    forks: u32,
}

fn sample(grid: &Grid) -> Counts {
    let (words, per_row, mut counts) = (grid.words(), grid.words_per_row(), Counts::default());
    let inner = words.len() - 2 * per_row;
    for nth in 1..=(8 + words.len() / 128).min(2048) as u32 {
        // Steps of the golden ratio fall in line with no pattern of the map.
        let fraction = u64::from(nth.wrapping_mul(0x9e37_79b9));
        let first = ((fraction * inner as u64) >> 32) as usize;
        // Two rows at a time, since walls often take every other one.
        for above in [first, first + per_row].into_iter().filter(|&above| above < inner) {
            let [up, here, down] = [0, 1, 2].map(|row| words[above + row * per_row].open());
            let (left, right) = (here << 1, here >> 1);
            // The first and last cell of a word have a neighbour that is out of sight.
            let open = here & (!0 >> 2 << 1);
            let straight = !((left ^ right) | (up ^ down)) & (left ^ up);
            let forks = left & right & (up | down) | up & down & (left | right);
            let (across, upright) = (|row: u64| row & row << 1 & row >> 1, up & here & down);
            let along_wall = across(here) & (across(up) & !down | across(down) & !up)
                | upright & (upright << 1 & !right | upright >> 1 & !left);
            counts.open += open.count_ones();
            counts.doors += (open & words[above + per_row].door).count_ones();
            counts.stops += (open & !straight).count_ones();
            counts.forks += (open & forks & !along_wall).count_ones();
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_map_goes_to_its_method() {
        let narrow = [("maze", Method::Regions), ("door-corridor", Method::Corridors)];
        let wide =
            ["noise", "noise-dense", "yard", "caves", "ties"].map(|name| (name, Method::Bitset));
        for (name, expected) in narrow.into_iter().chain(wide) {
            for size in [(64, 64), (100, 100), (40, 900), (800, 800)] {
                let family = jailbreak_families::family(name).unwrap();
                let case = family.generate(crate::Problem::Jailbreak, size, 1, 0).unwrap();
                assert_eq!(choose(case.grid()), expected, "{name} {size:?}");
            }
        }
    }

    #[test]
    fn ways_two_cells_wide_are_not_open_floor() {
        for (wide, expected) in [(2, Method::Regions), (3, Method::Bitset)] {
            for across in [|(row, _)| row, |(_, column)| column] {
                let grid =
                    Grid::from_fn(100, 100, |at: crate::Point| match across(at) % (wide + 1) {
                        0 => crate::Cell::Wall,
                        _ => crate::Cell::Floor,
                    });
                assert_eq!(choose(&grid.unwrap()), expected, "{wide}");
            }
        }
    }
}
