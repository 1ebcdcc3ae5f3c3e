//! How each solver searched one map of a workload, as `searches.json` holds it.

use jailbreak::Choice;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Searches {
    pub(crate) map_png: String,
    pub(crate) solvers: Vec<Search>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Search {
    pub(crate) solver: String,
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

impl From<Choice> for Chosen {
    fn from(choice: Choice) -> Self {
        Self {
            solver: choice.solver.to_owned(),
            reason: choice.reason.to_string(),
            after_failed_try: choice.after_failed_try,
        }
    }
}

impl Searches {
    pub(crate) fn of(&self, solver: &str) -> Option<&Search> {
        self.solvers.iter().find(|search| search.solver == solver)
    }
}
