//! `jailbreak route`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use jailbreak::{Finder, Route};
use jailbreak_draw::Scene;

use super::costs::{Costs, Json};
use super::dug::DugFiles;
use super::file::MapFile;
use super::place::{self, Named};
use super::{PLACES_HELP, Printing, pairs};
use crate::paths::STDIN;
use crate::solvers::SolverChoice;
use crate::{Status, note};

/// Find the way with the fewest doors from one place to another, on your own map
///
/// Prints their number, or -1 if there is no way. Of those ways it takes one with the fewest steps.
/// A door under the goal counts, and one under the start does not.
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\n{EXAMPLES}"))]
pub(crate) struct Options {
    /// Where to start; repeat it to start at the best of several
    #[arg(
        long,
        value_name = "PLACE",
        required_unless_present = "pairs",
        allow_negative_numbers = true
    )]
    from: Vec<Named>,
    /// Where to go; repeat it to go to the nearest of several
    #[arg(
        long,
        value_name = "PLACE",
        required_unless_present = "pairs",
        allow_negative_numbers = true
    )]
    to: Vec<Named>,
    /// Find a route for each row ROW,COLUMN,ROW,COLUMN of this file, or of a Moving AI scenario,
    /// and print DOORS,STEPS; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "draw", "out", "mask", "opened"])]
    pairs: Option<PathBuf>,
    /// The most threads for --pairs [default: one for each core, as far as memory allows]
    #[arg(long, value_name = "N", conflicts_with_all = ["from", "to"])]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    costs: Costs,
    #[command(flatten)]
    solver: SolverChoice,
    #[command(flatten)]
    printing: Printing,
    #[command(flatten)]
    files: DugFiles,
    #[command(flatten)]
    map: MapFile,
}

const EXAMPLES: &str = "\
Examples:
  jailbreak route level.txt --from S --to E --draw -
  jailbreak route plan.png --from 40,25 --to outside --draw route.svg
  jailbreak route city.map --pairs trips.csv --door-cost 10";

pub(crate) fn run(options: &Options) -> Result<Status> {
    if let Some(file) = &options.pairs {
        ensure!(
            file != STDIN || options.map.path != *STDIN,
            "the map and --pairs both want standard input; give one of them a file"
        );
        let map = options.map.read([])?;
        let json = options.printing.json.then(|| map.georeferencing().clone());
        let finder = Finder::with_algorithm(map.into_grid(), options.solver.algorithm);
        pairs::run(file, finder, options.costs.options(), options.threads, json)?;
        return Ok(Status::Fine);
    }
    let names = || options.from.iter().chain(&options.to);
    let mut outputs = super::outputs(&options.map, names());
    let picture = options.printing.picture(&mut outputs)?;
    let files = options.files.prepare(&mut outputs)?;
    let map = options.map.read(names())?;
    files.check(&map)?;
    let sources = place::find(&map, "--from", &options.from)?;
    let targets = place::find(&map, "--to", &options.to)?;
    let mut starts = options.from.iter().filter_map(Named::label);
    if let Some(both) = starts.find(|&from| options.to.iter().any(|to| to.label() == Some(from))) {
        note(format_args!(
            "note: each {both} is both a start and a goal; `jailbreak join --at {both}` connects them"
        ));
    }
    let mut finder = Finder::with_algorithm(map.grid().clone(), options.solver.algorithm);
    let route = finder.route(&sources, &targets, options.costs.options())?;
    // The lists and pictures of a long route need the memory.
    drop(finder);

    let route = route.as_ref();
    let cells = route.into_iter().flat_map(Route::walk);
    files.write(&mut outputs, &map, route.into_iter().flat_map(Route::doors).copied(), cells)?;
    options.printing.answer(
        outputs,
        picture,
        || Scene::route(map.grid(), &sources, &targets, route, options.costs.door_cost),
        route.map_or(-1, |route| i128::from(route.total())),
        || Json::of(route, map.georeferencing()),
    )?;
    Ok(Status::Fine)
}
