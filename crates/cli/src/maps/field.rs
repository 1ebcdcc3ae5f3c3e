//! `jailbreak field`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;
use jailbreak::Finder;
use jailbreak_draw::Scene;

use super::PLACES_HELP;
use super::costs::Costs;
use super::file::MapFile;
use super::place::{self, Named};
use super::raster::RasterFile;
use super::terrain::{self, TerrainFlags};
use crate::Status;
use crate::output::Outputs;
use crate::paths::STDOUT;
use crate::picture::Picture;
use crate::solvers::SolverChoice;

#[derive(clap::Args)]
#[command(after_help = format!("{PLACES_HELP}\n\n{EXAMPLES}"))]
pub(crate) struct Options {
    /// Where to start; repeat it to measure from the nearest of several
    #[arg(long, value_name = "PLACE", required = true, allow_negative_numbers = true)]
    pub(super) from: Vec<Named>,
    #[command(flatten)]
    pub(super) costs: Costs,
    #[command(flatten)]
    pub(super) solver: SolverChoice,
    /// Write the distances into a .csv, .npy or .tif file instead
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// Draw a heat map into a .svg or .png file; - draws it in the terminal
    #[arg(long, value_name = "FILE")]
    pub(super) draw: Option<PathBuf>,
    /// With costs: write into a .csv, .npy or .tif file which start is cheapest for each cell, by
    /// the number of its --from, or by its value in @FILE
    #[arg(long, value_name = "FILE")]
    pub(super) nearest: Option<PathBuf>,
    #[command(flatten)]
    pub(super) terrain: TerrainFlags,
    #[command(flatten)]
    pub(super) map: MapFile,
}

const EXAMPLES: &str = "\
Examples:
  jailbreak field yard.csv --from 0,0 --draw -
  jailbreak field grid.npy --from outside --out depth.npy --draw depth.png
  jailbreak field level.txt --from S --floor E --door-cost 0
  jailbreak field slope.tif --costs --diagonal --from @towns.tif --out cost.tif --nearest town.tif";

pub(crate) fn run(options: &Options) -> Result<Status> {
    let files = FieldFiles::prepare(options)?;
    let nearest = options.nearest.as_ref().map(|_| "--nearest");
    if terrain::is_needed(&options.terrain, &options.costs, nearest)? {
        terrain::field::run(options, files)?;
        return Ok(Status::Fine);
    }
    let map = options.map.read(&options.from)?;
    let sources = place::find(&map, "--from", &options.from)?;
    let field = Finder::with_algorithm(map.grid().clone(), options.solver.algorithm)
        .field(&sources, options.costs.options())?;
    files.finish(
        || Scene::field(map.grid(), &sources, &field, options.costs.door_cost),
        |file, outputs| file.write_doors(outputs, &field, map.georeferencing()),
    )?;
    Ok(Status::Fine)
}

/// Where a field goes.
pub(super) struct FieldFiles {
    pub(super) outputs: Outputs,
    pub(super) nearest: Option<RasterFile>,
    picture: Option<Picture>,
    out: Option<RasterFile>,
}

impl FieldFiles {
    fn prepare(options: &Options) -> Result<Self> {
        let mut outputs = super::outputs(&options.map, &options.from);
        outputs.guard(options.terrain.costs.cost_table.as_deref());
        let nearest =
            RasterFile::beside_answer(&mut outputs, "--nearest", options.nearest.as_deref())?;
        let picture = options.draw.as_deref().map(|path| Picture::prepare(&mut outputs, path));
        let picture = picture.transpose()?;
        // Somebody who asks for a picture or another file does not want a screen full of numbers too.
        let is_csv_unwanted = picture.as_ref().is_some_and(Picture::is_terminal)
            || (picture.is_some() || nearest.is_some()) && io::stdout().is_terminal();
        let out = options.out.as_deref().or((!is_csv_unwanted).then_some(Path::new(STDOUT)));
        let out = RasterFile::prepare(&mut outputs, "--out", out)?;
        Ok(Self { outputs, nearest, picture, out })
    }

    /// Draws the `scene` and has `write` put out the numbers, each if it is wanted.
    pub(super) fn finish<'a>(
        self,
        scene: impl Fn() -> Scene<'a>,
        write: impl FnOnce(RasterFile, &mut Outputs) -> Result<()>,
    ) -> Result<()> {
        let Self { mut outputs, mut picture, out, .. } = self;
        // The files come first, since a closed pipe ends the command.
        let in_file = picture.take_if(|picture| !picture.is_terminal());
        in_file.map(|picture| picture.draw(&mut outputs, &scene(), "Map")).transpose()?;
        out.map(|file| write(file, &mut outputs)).transpose()?;
        picture.map(|picture| picture.draw(&mut outputs, &scene(), "Map")).transpose()?;
        outputs.finish()
    }
}
