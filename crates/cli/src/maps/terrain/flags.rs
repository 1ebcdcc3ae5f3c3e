//! The flags that turn a map into a terrain, and the same flags where a command refuses them.

use anyhow::{Result, bail};
use jailbreak::{Moves, Step};

use crate::maps::cost_file::{CostFlags, HEADING};

#[derive(clap::Args)]
pub(in crate::maps) struct TerrainFlags {
    #[command(flatten)]
    pub(in crate::maps) costs: CostFlags,
    /// Step to eight neighbours, but never past the corner of a wall
    #[arg(long, help_heading = HEADING)]
    diagonal: bool,
    /// Let a diagonal step pass the corner of a wall
    #[arg(long, requires = "diagonal", help_heading = HEADING)]
    cut_corners: bool,
    /// What a step pays for each unit of its length [default: entered]
    #[arg(long, value_name = "RULE", help_heading = HEADING)]
    step: Option<StepRule>,
    /// The width and the height of a cell [default: what a raster of costs says, or else 1]
    #[arg(long, value_name = "X[,Y]", value_parser = cell_size, allow_hyphen_values = true, help_heading = HEADING)]
    pub(super) cell_size: Option<[f64; 2]>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum StepRule {
    /// The cost of the cell that it enters
    Entered,
    /// The mean of its two cells, as GIS tools have it
    Mean,
}

fn cell_size(text: &str) -> Result<[f64; 2], &'static str> {
    let side =
        |text: &str| text.trim().parse().ok().filter(|&side: &f64| side > 0.0 && side.is_finite());
    let (x, y) = text.split_once(',').unwrap_or((text, text));
    side(x).zip(side(y)).map(Into::into).ok_or("a size is a number above 0, or two with a comma")
}

impl TerrainFlags {
    pub(in crate::maps) fn are_given(&self) -> bool {
        self.costs.are_given() || self.diagonal || self.step.is_some() || self.cell_size.is_some()
    }

    /// The starting value of the outside. With `--door-cost` alone, the step onto the map is not
    /// counted, and `--nearest` or `--corridor` must not change that.
    pub(super) fn outside_start(&self) -> f64 {
        if self.are_given() { 0.0 } else { -1.0 }
    }

    pub(super) fn moves(&self, [x, y]: [f64; 2]) -> Moves {
        let step = if self.step == Some(StepRule::Mean) { Step::Mean } else { Step::Entered };
        Moves::new()
            .diagonal(self.diagonal)
            .cut_corners(self.cut_corners)
            .step(step)
            .cell_size(x, y)
    }
}

// They are hidden. Clap would call them unknown, which does not tell what to do.
#[derive(clap::Args)]
pub(crate) struct RefusedFlags {
    #[arg(long, hide = true)]
    costs: bool,
    #[arg(long, hide = true, allow_hyphen_values = true)]
    cost: Vec<String>,
    #[arg(long, hide = true)]
    cost_table: Option<String>,
    #[arg(long, hide = true)]
    diagonal: bool,
    #[arg(long, hide = true)]
    cut_corners: bool,
    #[arg(long, hide = true)]
    step: Option<String>,
    #[arg(long, hide = true)]
    cell_size: Option<String>,
    #[arg(long, hide = true)]
    within: Option<String>,
    #[arg(long, hide = true)]
    nearest: Option<String>,
    #[arg(long, hide = true)]
    corridor: Option<String>,
}

impl RefusedFlags {
    pub(crate) fn refuse(&self, command: &str, reason: &str) -> Result<()> {
        let flags = [
            ("--costs", self.costs),
            ("--cost", !self.cost.is_empty()),
            ("--cost-table", self.cost_table.is_some()),
            ("--diagonal", self.diagonal),
            ("--cut-corners", self.cut_corners),
            ("--step", self.step.is_some()),
            ("--cell-size", self.cell_size.is_some()),
            ("--within", self.within.is_some()),
            ("--nearest", self.nearest.is_some()),
            ("--corridor", self.corridor.is_some()),
        ];
        match flags.into_iter().find(|&(_, is_given)| is_given) {
            Some((flag, _)) => bail!(
                "{command} does not take {flag}, because {reason}; costs and diagonal moves are \
                 for route and field"
            ),
            None => Ok(()),
        }
    }
}
