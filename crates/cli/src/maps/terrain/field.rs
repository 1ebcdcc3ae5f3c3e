//! `jailbreak field` on a terrain.

use anyhow::Result;
use jailbreak::{Place, Places, Sources};
use jailbreak_draw::Scene;

use super::{into_terrain, refuse_door_flags, search};
use crate::maps::field::{FieldFiles, Options};
use crate::maps::place::{self, Found};

pub(in crate::maps) fn run(options: &Options, mut files: FieldFiles) -> Result<()> {
    let Options { terrain: flags, costs, .. } = options;
    refuse_door_flags(costs, &options.solver, None)?;
    let map = options.map.read_costs(&flags.costs, costs.door_cost, &options.from)?;
    let found = place::find_each(&map, "--from", &options.from, files.nearest.is_some())?;
    let (mut terrain, georeferencing) = into_terrain(map, flags)?;

    let mut sources = Sources::new();
    let mut marked = Places::default();
    for (found, number) in found.into_iter().zip(1..) {
        if options.draw.is_some() {
            found.clone().add_to(&mut marked);
        }
        match found {
            Found::Labelled(mask, labels) => sources.push_labelled(mask, labels),
            Found::Outside => sources.push(Place::Outside, number, flags.outside_start()),
            found => sources.push(found.into_places(), number, 0.0),
        }
    }
    let field = match files.nearest {
        None => terrain.field(sources, search(costs.within))?,
        Some(file) => {
            let (field, nearest) = terrain.nearest(sources, search(costs.within))?;
            file.write_labels(&mut files.outputs, &nearest, &georeferencing)?;
            field
        }
    };
    files.finish(
        || Scene::cost_field(&terrain, &marked, &field),
        |file, outputs| file.write_costs(outputs, &field, &georeferencing),
    )
}
