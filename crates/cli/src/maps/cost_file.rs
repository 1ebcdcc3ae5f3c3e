//! A map that is read as costs, and the flags that say what its cells cost.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use jailbreak::{CostMap, Legend, Terrain};
use jailbreak_format::spell_cost;
use jailbreak_output::Bar;

use super::file::MapFile;
use super::place::Named;
use crate::paths::STDIN;
use crate::{input, note};

#[derive(clap::Args)]
pub(super) struct CostFlags {
    /// Take the map's numbers as the costs of its cells; -1, nan, inf and no-data are walls
    #[arg(long, help_heading = HEADING)]
    costs: bool,
    /// Give a cost to a character, a value, a range or a colour: '~=5', 41..42=8, '#0000ff=wall'
    #[arg(long, value_name = "LABEL=COST", allow_hyphen_values = true, help_heading = HEADING)]
    cost: Vec<String>,
    /// Take such costs from the rows LABEL,COST of this file
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub(super) cost_table: Option<PathBuf>,
}

pub(super) const HEADING: &str = "Costs and moves";

impl CostFlags {
    pub(super) fn are_given(&self) -> bool {
        self.costs || !self.cost.is_empty() || self.cost_table.is_some()
    }

    fn add_to(&self, mut legend: Legend) -> Result<Legend> {
        if !self.are_given() {
            return Ok(legend.plain_costs());
        }
        for entry in &self.cost {
            legend = legend.cost(entry).context("--cost")?;
        }
        if let Some(path) = &self.cost_table {
            let table = input::open(path)?;
            legend = legend.cost_table(table).map_err(|error| input::located(path, &error))?;
        }
        Ok(legend.numbers_are_costs(self.costs))
    }
}

impl MapFile {
    /// Reads the map's costs. Without `flags`, floor costs 1, and a door `door_cost` more.
    pub(super) fn read_costs<'a>(
        &self,
        flags: &CostFlags,
        door_cost: Option<u32>,
        places: impl IntoIterator<Item = &'a Named>,
    ) -> Result<CostMap> {
        ensure!(
            self.path != *STDIN || flags.cost_table.as_ref().is_none_or(|path| path != STDIN),
            "the map and --cost-table both want standard input; give one of them a file"
        );
        let legend = flags.add_to(self.legend(places)?)?;
        let legend = door_cost.map(f64::from).into_iter().fold(legend, Legend::door_cost);
        let legend = legend.check_size(|height, width| {
            Terrain::check_memory(height, width).map_err(|error| error.to_string())
        });
        let bar = Bar::if_slow();
        let legend = legend.watch(Arc::new(move |done, all| bar.show(done, all, "rows read")));
        self.read_by(legend, |legend, path| legend.open_costs(path), Legend::read_costs)
    }
}

/// The width and the height of a cell, where --cell-size does not give them.
pub(super) fn cell_size(map: &CostMap, flags: &CostFlags) -> Result<[f64; 2]> {
    let georeferencing = map.georeferencing();
    let Some(size) = georeferencing.cell_size().filter(|_| flags.are_given()) else {
        return Ok([1.0; 2]);
    };
    let [width, height] = size.map(spell_cost);
    ensure!(
        !georeferencing.is_in_degrees(),
        "the map's cells are {width} by {height} degrees, which is not square on the ground; \
         project the map, or give a cell's sides with --cell-size X,Y"
    );
    note(format_args!(
        "note: a cell is {width} by {height}, as the map's georeferencing says; --cell-size 1 \
         counts in cells"
    ));
    Ok(size)
}
