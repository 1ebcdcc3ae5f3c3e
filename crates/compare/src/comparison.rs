//! The front door: choose solvers and maps, and run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jailbreak::{ALGORITHMS, Algorithm, Case, Grid};
use jailbreak_words::printable;

use crate::against::{DEFAULT_THRESHOLD, Earlier};
use crate::machine::Machine;
use crate::race::Race;
use crate::report::write_report;
use crate::results::Job;
use crate::workload::{RANKED_SIDE, Workload};
use crate::{Error, Report, folder};

/// How long a comparison takes, unless the user says otherwise.
pub const DEFAULT_SECONDS: f64 = 20.0;
const MOST_SECONDS: f64 = 86_400.0;

/// The solvers and the maps to compare, and for how long.
///
/// With no maps of your own, it solves Jailbreak on the realistic families of `cargo bench`.
///
/// ```
/// use jailbreak::{Cell, Grid};
/// use jailbreak_compare::Comparison;
///
/// # let folder = tempfile::tempdir()?;
/// # let (before, after) = (folder.path().join("before"), folder.path().join("after"));
/// let stripes = Grid::from_fn(20, 20, |(row, _)| [Cell::Floor, Cell::Door][row % 2])?;
/// let comparison = Comparison::new().map("stripes", stripes).seconds(0.2);
/// comparison.run(&before)?;
/// let report = comparison.against(&before).threshold(25.0).run(&after)?;
/// if report.has_regression() {
///     println!("{report}");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison {
    algorithms: Vec<Algorithm>,
    inputs: Vec<(String, Input)>,
    seconds: f64,
    against: Option<PathBuf>,
    threshold_percent: f64,
}

#[derive(Clone, Debug)]
enum Input {
    Cases(Vec<Case>),
    Map(Grid),
}

impl Default for Comparison {
    fn default() -> Self {
        Self::new()
    }
}

impl Comparison {
    /// A comparison of all the library's solvers.
    pub fn new() -> Self {
        Self::of(ALGORITHMS.iter().copied())
    }

    /// A comparison of these solvers only.
    pub fn of(algorithms: impl IntoIterator<Item = Algorithm>) -> Self {
        Self {
            algorithms: algorithms.into_iter().collect(),
            inputs: Vec::new(),
            seconds: DEFAULT_SECONDS,
            against: None,
            threshold_percent: DEFAULT_THRESHOLD,
        }
    }

    /// Adds a solver. Its name must be new, and start with a letter or a digit.
    pub fn solver(mut self, algorithm: Algorithm) -> Self {
        self.algorithms.push(algorithm);
        self
    }

    /// Adds a workload in which the solvers answer `cases`, which must all be of one problem.
    pub fn cases(mut self, name: &str, cases: Vec<Case>) -> Self {
        self.inputs.push((inert(name), Input::Cases(cases)));
        self
    }

    /// Adds a workload in which the solvers make distance fields, from sources all over `grid`.
    pub fn map(mut self, name: &str, grid: Grid) -> Self {
        self.inputs.push((inert(name), Input::Map(grid)));
        self
    }

    /// Sets about how long the run takes; the default is 20. Solvers too slow for it are skipped.
    pub fn seconds(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// Also compares with the run that was saved in `folder`. See [`Report::has_regression`].
    pub fn against(self, folder: impl AsRef<Path>) -> Self {
        Self { against: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Sets the percentage by which a solver may be slower than before; the default is 15.
    pub fn threshold(self, percent: f64) -> Self {
        Self { threshold_percent: percent, ..self }
    }

    /// Checks and times the solvers, and writes the page and the result files into `folder`.
    ///
    /// A solver whose result differs from that of `deque` is an error. So is a file in `folder`
    /// that is in the way and that no comparison wrote.
    pub fn run(&self, folder: impl AsRef<Path>) -> Result<Report, Error> {
        self.run_with_progress(folder, &mut |_| ())
    }

    /// Like [`run`](Self::run), and often tells `progress` in a few words what it is doing.
    pub fn run_with_progress(
        &self,
        folder: impl AsRef<Path>,
        progress: &mut dyn FnMut(&str),
    ) -> Result<Report, Error> {
        self.try_run(folder.as_ref(), progress).map_err(Error)
    }

    fn try_run(&self, folder: &Path, progress: &mut dyn FnMut(&str)) -> Result<Report> {
        // Whatever can be refused is refused before the long part.
        self.check_settings()?;
        let earlier = self.against.as_deref().map(|old| Earlier::load(old, self.threshold_percent));
        let (earlier, workloads) = (earlier.transpose()?, self.workloads()?);
        let machine = Machine::here(&self.algorithms, self.algorithms.len() * workloads.len())?;
        folder::prepare(folder)?;

        let mut race = Race::new(Duration::from_secs_f64(self.seconds));
        for workload in &workloads {
            progress(&format!("checking {}", workload.row.label()));
            race.enter(workload, &self.algorithms)?;
        }
        let results = race.run(machine, &mut |round| progress(&format!("timing round {round}")));
        results.save(folder)?;
        write_report(&results, earlier.as_ref(), folder)
    }

    fn check_settings(&self) -> Result<()> {
        ensure!(
            self.seconds > 0.0 && self.seconds <= MOST_SECONDS,
            "the seconds must be more than 0 and at most {MOST_SECONDS}"
        );
        ensure!(!self.algorithms.is_empty(), "there is no solver to compare");
        let mut solvers = HashSet::new();
        for name in self.algorithms.iter().map(|algorithm| algorithm.name()) {
            ensure!(
                name.starts_with(char::is_alphanumeric) && printable(name) == name,
                "a solver's name must be plain text that starts with a letter or a digit, \
                 unlike {name:?}"
            );
            ensure!(solvers.insert(name), "two solvers are named {name}");
        }
        let mut workloads = HashSet::new();
        for (name, _) in &self.inputs {
            ensure!(workloads.insert(name), "two workloads are named {name}");
        }
        Ok(())
    }

    fn workloads(&self) -> Result<Vec<Workload>> {
        if self.inputs.is_empty() {
            let realistic = jailbreak_families::families().filter(|family| family.realistic);
            return realistic
                .map(|it| Workload::generated(Job::Jailbreak, it, RANKED_SIDE))
                .collect();
        }
        let workloads = self.inputs.iter().map(|(name, input)| {
            let workload = match input.clone() {
                Input::Cases(cases) => Workload::of_cases(name, cases),
                Input::Map(grid) => Workload::of_map(name, grid),
            };
            workload.with_context(|| format!("cannot compare on {name}"))
        });
        workloads.collect()
    }
}

/// A name that stays text. A spreadsheet would run `=1+1` as a formula, but not `./=1+1`.
fn inert(name: &str) -> String {
    let prefix = if name.trim_start().starts_with(['=', '+', '-', '@']) { "./" } else { "" };
    format!("{prefix}{}", printable(name))
}
