//! How each solver searched one map of a workload. The page's reasons and pictures come from this.

use jailbreak::Choice;
use jailbreak_core::unstable::Trace;
use serde::{Deserialize, Serialize};

use crate::heat::{heat_picture, map_picture};
use crate::task::Task;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Searches {
    /// The cells of the map that are no walls.
    pub(crate) open_cells: u64,
    pub(crate) map_png: String,
    pub(crate) solvers: Vec<Search>,
}

/// A fact that a solver does not have is 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Search {
    pub(crate) solver: String,
    /// The cells that it worked on, and how often it did so in all.
    pub(crate) cells_worked_on: u64,
    pub(crate) times_worked: u64,
    pub(crate) tile_visits: u64,
    pub(crate) cells_flooded: u64,
    pub(crate) regions: u64,
    pub(crate) door_nodes: u64,
    pub(crate) stops: u64,
    pub(crate) choice: Option<Chosen>,
    pub(crate) heat_png: String,
}

/// The solver that the default gave the question to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chosen {
    pub(crate) solver: String,
    pub(crate) reason: String,
    pub(crate) after_failed_try: bool,
}

impl Searches {
    pub(crate) fn new(task: &Task, solvers: Vec<Search>) -> Self {
        let words = task.grid().words().iter();
        Self {
            open_cells: words.map(|word| u64::from(word.open().count_ones())).sum(),
            map_png: map_picture(task.grid(), &task.points()),
            solvers,
        }
    }

    pub(crate) fn of(&self, solver: &str) -> Option<&Search> {
        self.solvers.iter().find(|search| search.solver == solver)
    }
}

impl Search {
    pub(crate) fn new(solver: &str, task: &Task, trace: &Trace, choice: Option<Choice>) -> Self {
        Self {
            solver: solver.to_owned(),
            cells_worked_on: trace.heat.iter().filter(|&&times| times > 0).count() as u64,
            times_worked: trace.heat.iter().copied().map(u64::from).sum(),
            tile_visits: trace.heat.iter().copied().map(u64::from).sum(),
            cells_flooded: trace.reached.iter().filter(|&&it| it).count() as u64,
            regions: 0,
            door_nodes: 0,
            stops: 0,
            choice: choice.map(|choice| Chosen {
                solver: choice.solver.to_owned(),
                reason: choice.reason.to_string(),
                after_failed_try: choice.after_failed_try,
            }),
            heat_png: heat_picture(task.grid(), &trace.heat),
        }
    }
}
