//! `route` and `field` with costs or diagonal moves.

pub(super) mod field;
mod flags;
pub(super) mod route;

use std::ops::ControlFlow;

use anyhow::{Result, bail};
use jailbreak::{CostMap, DEFAULT, Georeferencing, Search, Terrain};
use jailbreak_output::Bar;

pub(crate) use self::flags::RefusedFlags;
pub(super) use self::flags::TerrainFlags;
use super::cost_file;
use super::costs::Costs;
use crate::solvers::SolverChoice;

/// Takes the costs out of `map`, whose places must have been found.
fn into_terrain(map: CostMap, flags: &TerrainFlags) -> Result<(Terrain, Georeferencing)> {
    let size = flags.cell_size.map_or_else(|| cost_file::cell_size(&map, &flags.costs), Ok)?;
    let georeferencing = map.georeferencing().clone();
    Ok((Terrain::new(map.into_costs(), flags.moves(size))?, georeferencing))
}

/// A search that shows its progress on a terminal.
fn search(within: Option<f64>) -> Search<'static> {
    let bar = Bar::if_slow();
    Search::new().within(within).watch(move |progress| {
        bar.show(progress.done, progress.all, "cells reached");
        ControlFlow::Continue(())
    })
}

/// Refuses `--limit`, `--solver` and the `file_flag` that writes doors, if one is given.
fn refuse_door_flags(costs: &Costs, solver: &SolverChoice, file_flag: Option<&str>) -> Result<()> {
    let (flag, advice) = match file_flag {
        Some(flag) => (flag, "--mask writes the cells of the route"),
        None if costs.limit.is_some() => ("--limit", "--within limits the cost"),
        None if solver.algorithm.name() != DEFAULT.name() => ("--solver", "leave it out"),
        None => return Ok(()),
    };
    bail!("{flag} is about doors, and does not go with costs or diagonal moves; {advice}")
}

/// Whether a command needs a terrain. `file_flag` is `--nearest` or `--corridor`, if it is given.
pub(super) fn is_needed(
    flags: &TerrainFlags,
    costs: &Costs,
    file_flag: Option<&str>,
) -> Result<bool> {
    match file_flag {
        Some(flag) if !flags.are_given() && costs.door_cost.is_none() => bail!(
            "{flag} needs costs; add --door-cost K to count steps, or count only doors with \
             --costs, or on a map of text with --cost .=0 --cost '#=1'"
        ),
        _ => Ok(flags.are_given() || file_flag.is_some()),
    }
}
