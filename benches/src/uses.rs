//! The benchmarks that compare ways of using the library: parsing, threads and a `Finder`.
//! One step of each takes the whole pool of maps.

use std::hint::black_box;

use anyhow::{Result, ensure};
use jailbreak::{Case, DEFAULT, Finder, Grid, Options, Point, Reader};
use jailbreak_compare::internal::{BASELINE, Job, Runner, Workload};

/// The side of the largest square map.
const LARGEST_SIDE: usize = 8192;
/// A near route has at most so many steps.
const NEAR_STEPS: u32 = 24;

pub(crate) fn contenders(job: Job) -> [&'static str; 2] {
    match job {
        Job::Parse => ["clean", "spaced-cells"],
        Job::Batch => ["one-thread", "all-threads"],
        Job::Finder => ["first-question", "second-question"],
        _ => ["256x256", "8192x8192"],
    }
}

/// The contender of that name, once its results have been checked.
pub(crate) fn runner(workload: &Workload, name: &str) -> Result<Runner<'static>> {
    let (job, cases) = (workload.subject.job, workload.cases());
    let is_first = name == contenders(job)[0];
    let baseline = jailbreak::algorithm(BASELINE).expect("the library has it");
    let (runner, is_right) = match job {
        Job::Parse => {
            let text = text(&cases, !is_first);
            let is_right = jailbreak::parse(&text)? == cases;
            let parse = move |_| Reader::new(&text[..]).for_each(|case| drop(black_box(case)));
            (Runner::new(1, 1, parse), is_right)
        }
        Job::Batch => {
            let right = jailbreak::solve_batch(&cases, baseline);
            let solve = move || match is_first {
                true => {
                    let mut solver = DEFAULT.solver();
                    cases.iter().map(|case| solver.solve(case)).collect()
                }
                false => jailbreak::solve_batch(&cases, DEFAULT),
            };
            let (runner, is_right) = checked(solve, &right);
            (if is_first { runner } else { runner.on_wall_clock() }, is_right)
        }
        Job::Finder => {
            let right = cases.iter().map(|case| {
                route(&mut Finder::with_algorithm(case.grid().clone(), baseline), case.ends())
                    .map(|it| it.1)
            });
            let right = right.collect();
            checked(questions(&cases, is_first), &right)
        }
        _ => {
            let small = cases[0].grid();
            let (pairs, right): (Vec<_>, Vec<_>) =
                near_pairs(&mut Finder::with_algorithm(small.clone(), baseline))
                    .take(cases.len())
                    .unzip();
            let copies = if is_first { 1 } else { LARGEST_SIDE / small.width() };
            let (mut finder, side) = (Finder::new(tiled(small, copies)), small.width());
            // Each route lies in another copy, as routes all over a large map would.
            let ask = move || {
                let in_copy = |(nth, ends): (usize, &[Point; 2])| {
                    let (top, left) = (nth * 7 % copies * side, nth * 11 % copies * side);
                    route(&mut finder, ends.map(|(row, column)| (top + row, left + column)))
                };
                pairs.iter().enumerate().map(in_copy).collect::<Vec<_>>()
            };
            checked(ask, &right)
        }
    };
    ensure!(is_right, "{name} is wrong on {}", workload.subject.label());
    Ok(runner)
}

/// A runner of `step`, and whether that gives `right`.
fn checked<T: PartialEq>(
    mut step: impl FnMut() -> T + 'static,
    right: &T,
) -> (Runner<'static>, bool) {
    let is_right = step() == *right;
    (Runner::new(1, 1, move |_| drop(black_box(step()))), is_right)
}

fn text(cases: &[Case], is_spaced: bool) -> Vec<u8> {
    let mut text = Vec::new();
    jailbreak::write(&mut text, cases).expect("prisons make one input");
    let rules = cases[0].problem().rules();
    let spaced = |&byte: &u8| [byte].into_iter().chain(rules.cell(byte).map(|_| b' '));
    if is_spaced { text.iter().flat_map(spaced).collect() } else { text }
}

/// The doors and the steps.
fn route(finder: &mut Finder, [from, to]: [Point; 2]) -> Option<(u32, u32)> {
    let route = finder.route(from, to, Options::new()).expect("it has no door cost")?;
    Some((route.cost(), route.steps()))
}

/// The steps of a route on each map. It runs the other way each time, so no question follows itself.
fn questions(cases: &[Case], is_first: bool) -> impl FnMut() -> Vec<Option<u32>> + use<> {
    let mut maps: Vec<_> =
        cases.iter().map(|it| (Finder::new(it.grid().clone()), it.ends())).collect();
    move || {
        let ask = |(finder, ends): &mut (Finder, [Point; 2])| {
            // A clone has the map, but a new solver.
            let found =
                if is_first { route(&mut finder.clone(), *ends) } else { route(finder, *ends) };
            ends.reverse();
            found.map(|(_, steps)| steps)
        };
        maps.iter_mut().map(ask).collect()
    }
}

/// Cells with a short route between them, far from the map's border, each pair with that route.
fn near_pairs(finder: &mut Finder) -> impl Iterator<Item = ([Point; 2], Option<(u32, u32)>)> {
    let middle = finder.grid().width() / 4..3 * finder.grid().width() / 4;
    let starts = middle
        .clone()
        .step_by(16)
        .flat_map(move |row| middle.clone().step_by(16).map(move |column| (row, column)));
    let pairs = starts.map(|(row, column)| [(row, column), (row + 6, column + 6)]);
    let routes = pairs.map(|ends| (ends, route(finder, ends)));
    routes.filter(|(_, found)| found.is_some_and(|(_, steps)| steps <= NEAR_STEPS))
}

/// `copies` × `copies` of a map whose width is a whole number of words.
fn tiled(grid: &Grid, copies: usize) -> Grid {
    let band: Vec<_> = grid.rows().flat_map(|row| row.repeat(copies)).collect();
    Grid::from_words(grid.height() * copies, grid.width() * copies, band.repeat(copies))
}
