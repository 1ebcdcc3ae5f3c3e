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
use super::terrain::{self, TerrainFlags};
use super::{PLACES_HELP, Printing, pairs};
use crate::paths::STDIN;
use crate::solvers::SolverChoice;
use crate::{Status, note};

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
    pub(super) from: Vec<Named>,
    /// Where to go; repeat it to go to the nearest of several
    #[arg(
        long,
        value_name = "PLACE",
        required_unless_present = "pairs",
        allow_negative_numbers = true
    )]
    pub(super) to: Vec<Named>,
    /// Find a route for each row ROW,COLUMN,ROW,COLUMN of this file, or of a Moving AI scenario,
    /// and print DOORS,STEPS, or with costs the cost; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "draw", "out", "mask", "opened", "corridor"])]
    pub(super) pairs: Option<PathBuf>,
    /// The most threads for --pairs [default: one for each core, as far as memory allows]
    #[arg(long, value_name = "N", conflicts_with_all = ["from", "to"])]
    pub(super) threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub(super) costs: Costs,
    #[command(flatten)]
    pub(super) solver: SolverChoice,
    #[command(flatten)]
    pub(super) printing: Printing,
    #[command(flatten)]
    pub(super) files: DugFiles,
    /// With costs: write into a .csv, .npy or .tif file the cost of the best route through each cell
    #[arg(long, value_name = "FILE")]
    pub(super) corridor: Option<PathBuf>,
    #[command(flatten)]
    pub(super) terrain: TerrainFlags,
    #[command(flatten)]
    pub(super) map: MapFile,
}

const EXAMPLES: &str = "\
Examples:
  jailbreak route level.txt --from S --to E --draw -
  jailbreak route plan.png --from 40,25 --to outside --draw route.svg
  jailbreak route city.map --pairs trips.csv --door-cost 10
  jailbreak route slope.tif --costs --diagonal --from 40,25 --to 90,310 --mask way.tif";

pub(crate) fn run(options: &Options) -> Result<Status> {
    ensure!(
        options.map.path != *STDIN || options.pairs.as_ref().is_none_or(|file| file != STDIN),
        "the map and --pairs both want standard input; give one of them a file"
    );
    let corridor = options.corridor.as_ref().map(|_| "--corridor");
    if terrain::is_needed(&options.terrain, &options.costs, corridor)? {
        terrain::route::run(options)?;
        return Ok(Status::Fine);
    }
    if let Some(file) = &options.pairs {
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
