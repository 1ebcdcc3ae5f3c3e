//! `jailbreak route`.

use anyhow::Result;
use jailbreak::{Place, Point, Route};
use jailbreak_draw::Scene;

use super::dug::DugFiles;
use super::file::MapFile;
use super::place::{self, Named};
use super::{PLACES_HELP, Printing};
use crate::solvers::SolverChoice;
use crate::{Status, note};

/// Find the fewest doors on a way from one place to another, on your own map
///
/// Prints their number, or -1 if there is no way. A door under the goal counts, and one under
/// the start does not.
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\n{EXAMPLES}"))]
pub(crate) struct Options {
    /// Where to start; repeat it to start at the best of several
    #[arg(long, value_name = "PLACE", required = true, allow_negative_numbers = true)]
    from: Vec<Named>,
    /// Where to go; repeat it to go to the nearest of several
    #[arg(long, value_name = "PLACE", required = true, allow_negative_numbers = true)]
    to: Vec<Named>,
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
  jailbreak route plan.png --from 40,25 --to outside --draw route.svg";

#[derive(serde::Serialize)]
struct Json<'a> {
    answer: Option<u32>,
    open: &'a [Point],
    route: &'a [Point],
}

pub(crate) fn run(options: &Options) -> Result<Status> {
    let picture = options.printing.picture(&options.map)?;
    let files = options.files.prepare(&options.map, options.printing.draw.as_deref())?;
    let names = || options.from.iter().chain(&options.to);
    place::protect(names(), options.files.paths().chain(options.printing.draw.as_deref()))?;
    let map = options.map.read(names())?;
    files.check(&map)?;
    let sources: Vec<Place> = place::find(&map, "--from", &options.from)?.iter().collect();
    let targets: Vec<Place> = place::find(&map, "--to", &options.to)?.iter().collect();
    let mut starts = options.from.iter().filter_map(Named::label);
    if let Some(both) = starts.find(|&from| options.to.iter().any(|to| to.label() == Some(from))) {
        note(format_args!(
            "note: each {both} is both a start and a goal; `jailbreak join --at {both}` connects them"
        ));
    }
    let route = options.solver.algorithm.solver().route(map.grid(), &sources, &targets);

    let route = route.as_ref();
    let cells = route.into_iter().flat_map(Route::cells).copied();
    files.write(&map, route.into_iter().flat_map(Route::doors).copied(), cells)?;
    let answer = route.map(Route::cost);
    let json = || Json {
        answer,
        open: route.map_or(&[], Route::doors),
        route: route.map_or(&[], Route::cells),
    };
    options.printing.answer(
        picture,
        || Scene::route(map.grid(), &sources, &targets, route),
        answer,
        json,
    )?;
    Ok(Status::Fine)
}
