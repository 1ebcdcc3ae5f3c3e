//! What the contenders are asked to do.

use jailbreak::Problem;
use serde::{Deserialize, Serialize};

/// The seed of the generated maps, unless the user chooses another.
pub const SEED: u64 = 1;
/// The side of the judges' largest maps, at which the solvers are ranked.
pub const RANKED_SIDE: usize = 100;
/// The places that the `join` job connects.
pub(crate) const JOINED_PLACES: usize = 5;

/// What the solvers do with a map of your own. [`Comparison::job`](crate::Comparison::job) has an
/// example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapJob {
    /// Count the doors from one cell to every other.
    #[default]
    Field,
    /// Find the best way between two cells.
    Route,
    /// Connect five cells.
    Join,
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Job {
    Jailbreak,
    Algospot,
    Field,
    Route,
    Join,
    Parse,
    Batch,
    Finder,
    Near,
    Join12,
    Join200,
    CostField,
    CostRoute,
}

impl From<MapJob> for Job {
    fn from(job: MapJob) -> Self {
        match job {
            MapJob::Field => Self::Field,
            MapJob::Route => Self::Route,
            MapJob::Join => Self::Join,
        }
    }
}

impl Job {
    /// The other jobs compare ways of using the library.
    pub fn compares_solvers(self) -> bool {
        matches!(self, Self::Jailbreak | Self::Algospot | Self::Field | Self::Route | Self::Join)
    }

    /// Such as `jailbreak-maze-100`.
    pub fn workload_name(self, family: &str, side: usize) -> String {
        let job = serde_json::to_value(self).unwrap_or_default();
        format!("{}-{family}-{side}", job.as_str().unwrap_or_default())
    }

    /// The problem whose maps it is run on.
    pub(crate) fn problem(self) -> Problem {
        if self == Self::Algospot { Problem::Algospot } else { Problem::Jailbreak }
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Jailbreak => "Jailbreak",
            Self::Algospot => "Algospot",
            Self::Field => "Distance field",
            Self::Route => "Route",
            Self::Join => "Join",
            Self::Parse => "Parsing a map",
            Self::Batch => "A map in a batch",
            Self::Finder => "A route on a Finder",
            Self::Near => "A near route on a Finder",
            Self::Join12 => "A join of 12 places",
            Self::Join200 => "A join of 200 places",
            Self::CostField => "A field on a map of costs",
            Self::CostRoute => "A route on a map of costs",
        }
    }

    /// What is timed, for the page.
    pub(crate) fn question(self) -> &'static str {
        match self {
            Self::Jailbreak => "Open the fewest doors so that two prisoners can leave the map.",
            Self::Algospot => "Open the fewest doors from the top left to the bottom right.",
            Self::Field => {
                "Count the doors from one cell to every other. Nobody can stop early, so all \
                 solvers label the same cells."
            }
            Self::Route => {
                "Find the way between two cells with the fewest doors, and then the fewest steps."
            }
            Self::Join => "Open the fewest doors that connect five cells.",
            Self::Parse => {
                "Clean text is parsed with vector instructions. Text with a space after each cell \
                 is tidied cell by cell."
            }
            Self::Batch => "The default solver answers many prisons, on one thread or on all.",
            Self::Finder => "A first question loads the map. A second one finds it loaded.",
            Self::Near => "The same short routes, in a small map and in one of the largest size.",
            Self::Join12 | Self::Join200 => {
                "The default join searches for the best tree and a proof. The quick one stops at \
                 its first tree."
            }
            Self::CostField => {
                "Find the least cost from one cell to every other, with costs from 1 to 20 and \
                 diagonal moves. The pathfinding crate runs Dijkstra's algorithm."
            }
            Self::CostRoute => {
                "Find the cheapest way between two cells, with costs from 1 to 20 and diagonal \
                 moves. The pathfinding crate runs A*."
            }
        }
    }
}
