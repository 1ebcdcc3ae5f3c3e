//! The benchmarks that compare ways of using the library: parsing, threads, a `Finder` and joins.
//! One step of each takes the whole pool of maps.

use std::hint::black_box;

use anyhow::{Result, ensure};
use jailbreak::{
    Algorithm, Case, Cell, DEFAULT, Finder, Grid, JoinOptions, Options, Place, Places, Point,
    Reader, Tree,
};
use jailbreak_compare::unstable::{BASELINE, Job, Runner, Workload};

use crate::costs;

/// The side of the largest square map.
const LARGEST_SIDE: usize = 8192;
/// A near route has at most so many steps.
const NEAR_STEPS: u32 = 24;

/// A runner, and whether its results are right.
pub(crate) type Checked = (Runner<'static>, bool);

pub(crate) fn contenders(job: Job) -> [&'static str; 2] {
    match job {
        Job::Parse => ["clean", "spaced-cells"],
        Job::Batch => ["one-thread", "all-threads"],
        Job::Finder => ["first-question", "second-question"],
        Job::Near => ["256x256", "8192x8192"],
        Job::CostField | Job::CostRoute => ["terrain", "pathfinding"],
        _ => ["default", "quick"],
    }
}

/// The contender of that name, once its results have been checked.
pub(crate) fn runner(workload: &Workload, name: &str) -> Result<Runner<'static>> {
    let (job, cases) = (workload.info.job, workload.cases());
    let is_first = name == contenders(job)[0];
    let (runner, is_right) = match job {
        Job::Parse => parsing(cases, !is_first)?,
        Job::Batch => batch(cases, !is_first),
        Job::Finder => questions(&cases, is_first),
        Job::Near => near_routes(&cases, !is_first),
        Job::CostField | Job::CostRoute => costs::searches(&cases, job == Job::CostRoute, is_first),
        Job::Join12 => joins(&cases, 12, !is_first),
        _ => joins(&cases, 200, !is_first),
    };
    ensure!(is_right, "{name} is wrong on {}", workload.info.label());
    Ok(runner)
}

fn baseline() -> Algorithm {
    jailbreak::algorithm(BASELINE).expect("the library has it")
}

pub(crate) fn checked<T>(
    mut step: impl FnMut() -> T + 'static,
    is_right: impl FnOnce(T) -> bool,
) -> Checked {
    let is_right = is_right(step());
    let runner = Runner::new(1, 1, move |_| {
        black_box(step());
        Ok(())
    });
    (runner, is_right)
}

fn parsing(cases: Vec<Case>, is_spaced: bool) -> Result<Checked> {
    let mut text = Vec::new();
    jailbreak::write(&mut text, &cases)?;
    if is_spaced {
        let rules = cases[0].problem().rules();
        let spaced = |&byte: &u8| [byte].into_iter().chain(rules.cell(byte).map(|_| b' '));
        text = text.iter().flat_map(spaced).collect();
    }
    let is_right = jailbreak::parse(&text)? == cases;
    let parse = move || Reader::new(&text[..]).for_each(|case| drop(black_box(case)));
    Ok(checked(parse, |()| is_right))
}

fn batch(cases: Vec<Case>, on_all_threads: bool) -> Checked {
    let right = jailbreak::solve_batch(&cases, baseline());
    let solve = move || {
        if on_all_threads {
            return jailbreak::solve_batch(&cases, DEFAULT);
        }
        let mut solver = DEFAULT.solver();
        cases.iter().map(|case| solver.solve(case)).collect()
    };
    let (runner, is_right) = checked(solve, |answers| answers == right);
    (if on_all_threads { runner.on_wall_clock() } else { runner }, is_right)
}

/// The doors and the steps. There are none from or to a wall.
fn route(finder: &mut Finder, [from, to]: [Point; 2]) -> Option<(u32, u32)> {
    let route = finder.route(from, to, Options::new()).ok()??;
    Some((route.cost(), route.steps()))
}

/// A route on each map. It runs the other way each time, so no question follows itself.
fn questions(cases: &[Case], is_first: bool) -> Checked {
    let by_baseline = |case: &Case| {
        route(&mut Finder::with_algorithm(case.grid().clone(), baseline()), case.ends())
    };
    let right: Vec<_> = cases.iter().map(by_baseline).collect();
    let mut maps: Vec<_> =
        cases.iter().map(|it| (Finder::new(it.grid().clone()), it.ends())).collect();
    let ask = move |(finder, ends): &mut (Finder, [Point; 2])| {
        // A clone has the map, but a new solver.
        let found = if is_first { route(&mut finder.clone(), *ends) } else { route(finder, *ends) };
        ends.reverse();
        found
    };
    checked(move || maps.iter_mut().map(ask).collect::<Vec<_>>(), |found| found == right)
}

/// A short route on each map, or the same routes on one large map that is tiled with them all.
fn near_routes(cases: &[Case], on_large_map: bool) -> Checked {
    let (mut pairs, right): (Vec<_>, Vec<_>) = cases.iter().map(|it| near_pair(it.grid())).unzip();
    let mut finders: Vec<Finder> = cases.iter().map(|it| Finder::new(it.grid().clone())).collect();
    if on_large_map {
        let side = cases[0].grid().width();
        let copies = LARGEST_SIDE / side;
        finders = vec![Finder::new(tiled(cases, copies))];
        for (nth, ends) in pairs.iter_mut().enumerate() {
            let (top, left) = (nth * 7 % copies * side, nth * side);
            *ends = ends.map(|(row, column)| (top + row, left + column));
        }
    }
    let ask = move || {
        let count = finders.len();
        let routes =
            pairs.iter().enumerate().map(|(nth, &it)| route(&mut finders[nth % count], it));
        routes.collect::<Vec<_>>()
    };
    checked(ask, |found| found == right)
}

/// Two cells far from the map's border with a short route between them, and that route.
fn near_pair(grid: &Grid) -> ([Point; 2], Option<(u32, u32)>) {
    let mut finder = Finder::with_algorithm(grid.clone(), baseline());
    let pairs = (grid.width() / 4..3 * grid.width() / 4).map(|at| [(at, at), (at + 6, at + 6)]);
    let mut routes = pairs.map(|ends| (ends, route(&mut finder, ends)));
    let near = routes.find(|(_, found)| found.is_some_and(|(_, steps)| steps <= NEAR_STEPS));
    near.expect("noise has many short routes")
}

/// `copies` × `copies` tiles. Each column of tiles has the next map, whose width is whole words.
fn tiled(cases: &[Case], copies: usize) -> Grid {
    let rows: Vec<Vec<_>> = cases.iter().map(|case| case.grid().rows().collect()).collect();
    let side = cases[0].grid().width();
    let line = |row: usize| rows.iter().cycle().take(copies).flat_map(move |map| map[row]);
    let band: Vec<_> = (0..side).flat_map(line).copied().collect();
    Grid::from_words(side * copies, side * copies, band.repeat(copies))
}

/// A join of so many places on each map. It is right if opening its doors connects them.
fn joins(cases: &[Case], count: usize, is_quick: bool) -> Checked {
    let maps: Vec<(Finder, Vec<Point>)> =
        cases.iter().map(|it| (Finder::new(it.grid().clone()), places(it, count))).collect();
    let originals = maps.clone();
    let join = move |(finder, points): &(Finder, Vec<Point>)| {
        let places: Places = points.iter().copied().map(Place::At).collect();
        finder.clone().join(places, JoinOptions::new().quick(is_quick)).ok().flatten()
    };
    let all_connect = |trees: Vec<Option<Tree>>| {
        let mut pairs = trees.into_iter().zip(originals);
        pairs.all(|(tree, (finder, points))| tree.is_some_and(|it| connects(&it, finder, &points)))
    };
    checked(move || maps.iter().map(join).collect(), all_connect)
}

/// So many cells that can be reached from a prisoner, in even steps through the map.
fn places(case: &Case, count: usize) -> Vec<Point> {
    let field = jailbreak::field(case.grid(), &[Place::At(case.ends()[0])]);
    let cells: Vec<Point> = case.grid().points().filter(|&at| field.get(at).is_some()).collect();
    // Steps of the golden ratio never line up in a column.
    let nth_cell =
        |nth: usize| ((nth as f64 * 0.618_033_988_75).fract() * cells.len() as f64) as usize;
    (1..=count).map(|nth| cells[nth_cell(nth)]).collect()
}

fn connects(tree: &Tree, mut finder: Finder, points: &[Point]) -> bool {
    let are_open = tree.doors().iter().all(|&door| finder.set(door, Cell::Floor).is_ok());
    let field = finder.field(points[0], Options::new());
    are_open && field.is_ok_and(|field| points.iter().all(|&point| field.get(point) == Some(0)))
}
