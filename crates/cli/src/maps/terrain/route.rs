//! `jailbreak route` on a terrain, for one route or for `--pairs`.

use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;
use jailbreak::{CostMap, CostRoute, Georeferencing, Mask, Place, Places, Point, Search, Sources};
use jailbreak_draw::Scene;
use jailbreak_format::{Pairs, spell_cost};
use serde::Serialize;
use serde_json::Number;

use super::{into_terrain, refuse_door_flags, search};
use crate::input;
use crate::maps::pairs;
use crate::maps::place::{self, Named};
use crate::maps::raster::RasterFile;
use crate::maps::route::Options;
use crate::stream::Ask;

pub(in crate::maps) fn run(options: &Options) -> Result<()> {
    let Options { terrain: flags, costs, .. } = options;
    refuse_door_flags(costs, &options.solver, options.files.door_flag())?;
    if let Some(file) = &options.pairs {
        return run_pairs(options, file);
    }
    let names = || options.from.iter().chain(&options.to);
    let mut outputs = crate::maps::outputs(&options.map, names());
    outputs.guard(flags.costs.cost_table.as_deref());
    let picture = options.printing.picture(&mut outputs)?;
    let files = options.files.prepare(&mut outputs)?;
    let corridor =
        RasterFile::beside_answer(&mut outputs, "--corridor", options.corridor.as_deref())?;
    let map = options.map.read_costs(&flags.costs, costs.door_cost, names())?;
    let sources = find(&map, "--from", &options.from)?;
    let targets = find(&map, "--to", &options.to)?;
    let (mut terrain, georeferencing) = into_terrain(map, flags)?;

    let mut starts = Sources::from(&sources);
    let has_outside = |names: &[Named]| names.iter().any(|name| matches!(name, Named::Outside));
    if has_outside(&options.from) && !has_outside(&options.to) {
        starts.push(Place::Outside, 0, flags.outside_start());
    }
    if let Some(file) = corridor {
        let field = terrain.corridor(starts.clone(), &targets, search(costs.within))?;
        file.write_costs(&mut outputs, &field, &georeferencing)?;
    }
    let route = terrain.route(starts, &targets, search(costs.within))?;
    let route = route.as_ref();
    let empty = || Mask::empty(terrain.height(), terrain.width());
    let cells = route.into_iter().flat_map(CostRoute::cells).copied();
    files.write_passed(&mut outputs, empty, cells, &georeferencing)?;
    options.printing.answer(
        outputs,
        picture,
        || Scene::cost_route(&terrain, &sources, &targets, route),
        spell_cost(route.map_or(f64::INFINITY, CostRoute::cost)),
        || Json::of(route, &georeferencing),
    )
}

fn find(map: &CostMap, flag: &str, names: &[Named]) -> Result<Places> {
    let mut places = Places::default();
    place::find_each(map, flag, names, false)?
        .into_iter()
        .for_each(|found| found.add_to(&mut places));
    Ok(places)
}

/// Prints a line for each pair in `file`.
fn run_pairs(options: &Options, file: &Path) -> Result<()> {
    let Options { terrain: flags, costs, .. } = options;
    anyhow::ensure!(
        file != crate::paths::STDIN || flags.costs.cost_table.as_deref() != Some(file),
        "--cost-table and --pairs both want standard input; give one of them a file"
    );
    let map = options.map.read_costs(&flags.costs, costs.door_cost, [])?;
    let (mut terrain, georeferencing) = into_terrain(map, flags)?;
    let reader = terrain.clone();
    let read = |source: &mut (dyn Read + Send), ask: Ask<[Point; 2]>| {
        Pairs::on(source, (reader.height(), reader.width()), |point| reader.check(point).is_ok())
            .try_for_each(|pair| ask(pair.map_err(|error| input::located(file, &error))?))
    };
    let (within, threads, as_json) = (costs.within, options.threads, options.printing.json);
    pairs::answer_all(file, read, |pairs, watch, text| {
        let search = || Search::new().within(within).threads(threads);
        if as_json {
            for (&[from, to], done) in pairs.iter().zip(1..) {
                let route = terrain.route(from, to, search())?;
                let json = Json::of(route.as_ref(), &georeferencing);
                serde_json::to_writer(&mut *text, &json).map_err(io::Error::from)?;
                writeln!(text)?;
                _ = watch(done);
            }
            return Ok(());
        }
        for cost in terrain.routes(pairs, search().watch(|progress| watch(progress.done)))? {
            writeln!(text, "{}", spell_cost(cost.unwrap_or(f64::INFINITY)))?;
        }
        Ok(())
    })
}

#[derive(Serialize)]
struct Json<'a> {
    answer: Option<Number>,
    route: &'a [Point],
    steps: Option<usize>,
    length: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    xy: Option<Vec<[f64; 2]>>,
}

impl<'a> Json<'a> {
    fn of(route: Option<&'a CostRoute>, georeferencing: &Georeferencing) -> Self {
        let cells = route.map_or(&[][..], CostRoute::cells);
        Self {
            answer: route.map(CostRoute::cost).and_then(number),
            route: cells,
            steps: route.map(CostRoute::steps),
            length: route.map(CostRoute::length).and_then(number),
            xy: place::xy(georeferencing, cells.iter().copied()),
        }
    }
}

/// A whole number gets no `.0`, as in the plain answer.
fn number(cost: f64) -> Option<Number> {
    let is_whole = cost.fract() == 0.0 && cost < 1e15;
    if is_whole { Some((cost as u64).into()) } else { Number::from_f64(cost) }
}
