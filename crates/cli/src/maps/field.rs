//! `jailbreak field`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jailbreak::Finder;
use jailbreak_draw::Scene;
use jailbreak_format::RasterFormat;

use super::PLACES_HELP;
use super::costs::Costs;
use super::file::MapFile;
use super::place::{self, Named};
use crate::Status;
use crate::paths::{self, STDOUT, extension};
use crate::picture::Picture;
use crate::solvers::SolverChoice;

/// Find the fewest doors from a place to every cell, on your own map
///
/// Prints them as CSV, a line for each row of the map, with -1 where there is no way. With
/// --door-cost, the only --limit that it takes is 0, which counts steps with the doors shut.
#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\n{EXAMPLES}"))]
pub(crate) struct Options {
    /// Where to start; repeat it to measure from the nearest of several
    #[arg(long, value_name = "PLACE", required = true, allow_negative_numbers = true)]
    from: Vec<Named>,
    #[command(flatten)]
    costs: Costs,
    #[command(flatten)]
    solver: SolverChoice,
    /// Write the distances into a .csv, .npy or .tif file instead
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draw a heat map into a .svg or .png file; - draws it in the terminal
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
    #[command(flatten)]
    map: MapFile,
}

const EXAMPLES: &str = "\
Examples:
  jailbreak field yard.csv --from 0,0 --draw -
  jailbreak field grid.npy --from outside --out depth.npy --draw depth.png
  jailbreak field level.txt --from S --floor E --door-cost 0";

pub(crate) fn run(options: &Options) -> Result<Status> {
    let mut outputs = super::outputs(&options.map, &options.from);
    let picture = options.draw.as_deref().map(|path| Picture::prepare(&mut outputs, path));
    let picture = picture.transpose()?;
    let draws_on_stdout = picture.as_ref().is_some_and(Picture::is_terminal);
    // Somebody who asks for a picture does not want their screen full of numbers too.
    let is_csv_unwanted = draws_on_stdout || picture.is_some() && io::stdout().is_terminal();
    let out = options.out.as_deref().or((!is_csv_unwanted).then_some(Path::new(STDOUT)));
    let format = out.map_or(Ok(RasterFormat::Csv), |path| raster_format("--out", path))?;
    let out = out.map(|path| outputs.add("--out", path)).transpose()?;

    let map = options.map.read(&options.from)?;
    let sources = place::find(&map, "--from", &options.from)?;
    let field = Finder::with_algorithm(map.grid().clone(), options.solver.algorithm)
        .field(&sources, options.costs.options())?;
    // The files come first, since a closed pipe ends the command.
    let (early, late) = if draws_on_stdout { (None, picture) } else { (picture, None) };
    let scene = || Scene::field(map.grid(), &sources, &field, options.costs.door_cost);
    early.map(|picture| picture.draw(&mut outputs, &scene(), "Map")).transpose()?;
    if let Some(out) = out {
        outputs.write(out, |out| format.write_field(out, &field, map.georeferencing()))?;
    }
    late.map(|picture| picture.draw(&mut outputs, &scene(), "Map")).transpose()?;
    outputs.finish()?;
    Ok(Status::Fine)
}

/// The format for the numbers that `flag` writes to `path`.
pub(super) fn raster_format(flag: &str, path: &Path) -> Result<RasterFormat> {
    if path == STDOUT {
        return Ok(RasterFormat::Csv);
    }
    RasterFormat::of_extension(&extension(path)).with_context(|| {
        format!("{flag} takes a .csv, .npy or .tif file, not {}", paths::name(path))
    })
}
