//! The front door: choose solvers and maps, and run.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use jailbreak::{ALGORITHMS, Algorithm, Case, Grid};
use jailbreak_core::words::{may_be_formula, printable};

use crate::against::{Against, DEFAULT_THRESHOLD, Earlier, Gate, Gated};
use crate::budget::Budget;
use crate::error::Error;
use crate::failure::save_failed_map;
use crate::folder::open_folder;
use crate::inputs::{Input, Selection};
use crate::job::MapJob;
use crate::machine::{LeftOut, Machine};
use crate::race::Race;
use crate::report::{Report, write_report};
use crate::results::Results;

/// How long a comparison takes, unless the user says otherwise.
pub const DEFAULT_SECONDS: f64 = 20.0;
const MOST_SECONDS: f64 = 86_400.0;
/// A suspected slowdown is timed so many times more, each time for this share of the run.
const RETIMES: usize = 2;
const SHARE_OF_RETIME: f64 = 0.25;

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
/// let comparison = Comparison::new().map("stripes", stripes).seconds(0.1);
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
    left_out: Vec<LeftOut>,
    job: Option<MapJob>,
    seconds: f64,
    time_spent: Duration,
    against: Option<PathBuf>,
    threshold_percent: f64,
    gate: Gate,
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
            left_out: Vec::new(),
            job: None,
            seconds: DEFAULT_SECONDS,
            time_spent: Duration::ZERO,
            against: None,
            threshold_percent: DEFAULT_THRESHOLD,
            gate: Gate::default(),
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

    /// Adds a workload in which the solvers do the [`job`](Self::job) at places all over `grid`.
    pub fn map(mut self, name: &str, grid: Grid) -> Self {
        self.inputs.push((inert(name), Input::Map(grid)));
        self
    }

    /// Sets what the solvers do with each [`map`](Self::map). The default is to make distance fields.
    /// A comparison with a job and no map is an error.
    ///
    /// ```
    /// use jailbreak_compare::{Comparison, MapJob};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let level = jailbreak::parse_grid("..#.\n.*#.\n")?;
    /// let report = Comparison::new().map("level", level).job(MapJob::Route).seconds(0.1).run(&folder)?;
    /// assert!(report.to_string().starts_with("Route: "));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn job(self, job: MapJob) -> Self {
        Self { job: Some(job), ..self }
    }

    /// Has the page say that this file is missing, with a reason that follows "because".
    #[doc(hidden)]
    pub fn left_out(mut self, name: &str, reason: &str) -> Self {
        self.left_out.push(LeftOut::new(&inert(name), reason));
        self
    }

    /// Takes this much off the seconds, as the caller has spent it on reading the files.
    #[doc(hidden)]
    pub fn time_spent(self, time_spent: Duration) -> Self {
        Self { time_spent, ..self }
    }

    /// Sets about how long the run takes; the default is 20. To keep to that, it skips the slowest
    /// solvers and takes a sample of many workloads. The counts that a gate needs are always taken.
    pub fn seconds(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// Also compares with the run that was saved in `folder`. See [`Report::has_regression`].
    pub fn against(self, folder: impl AsRef<Path>) -> Self {
        Self { against: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Sets the percentage by which a solver's time and work may grow; the default is 15.
    pub fn threshold(self, percent: f64) -> Self {
        Self { threshold_percent: percent, ..self }
    }

    /// Sets what can count as a regression. The default is both time and work.
    ///
    /// ```
    /// use jailbreak_compare::{Comparison, Gate};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let comparison = Comparison::new().map("level", jailbreak::parse_grid("..#.\n")?).seconds(0.1);
    /// comparison.run(&folder)?;
    /// let report = comparison.against(&folder).gate(Gate::Work).threshold(0.0).run(&folder)?;
    /// assert!(!report.has_regression());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn gate(self, gate: Gate) -> Self {
        Self { gate, ..self }
    }

    /// Checks and times the solvers, and writes the page and the result files into `folder`.
    ///
    /// A solver that panics, or whose result differs from that of `deque`, is an error. The map on
    /// which it failed is then left in `folder`. A file in the way is an error too, unless a
    /// comparison wrote it and it is unchanged. While another run writes to `folder`, this one waits.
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
        let load = |earlier: &Path| Earlier::load(earlier, self.threshold_percent, self.gate);
        let earlier = self.against.as_deref().map(load).transpose()?;
        let progress = RefCell::new(progress);
        let tell = |activity: &str| progress.borrow_mut()(activity);
        let mut start = Instant::now() - self.time_spent;
        let time = Duration::from_secs_f64(self.seconds);
        let solvers = self.algorithms.len();
        let selection = Selection { start, time, solvers, earlier: earlier.as_ref() };
        let job = self.job.unwrap_or_default().into();
        let (workloads, left_out) = selection.workloads(&self.inputs, job)?;
        let machine = Machine {
            left_out: [self.left_out.clone(), left_out].concat(),
            ..Machine::here(&self.algorithms, solvers * workloads.len())?
        };
        let before_waiting = Instant::now();
        let mut folder = open_folder(folder, &tell)?;
        start += before_waiting.elapsed();

        let mut race = Race::new(Budget::for_whole_run(start, time));
        for workload in &workloads {
            race.enter_gated(workload, &self.algorithms, |solver| match &earlier {
                Some(earlier) => earlier.gated(&workload.info, solver),
                None => Gated::default(),
            });
        }
        let results = race.run(machine, &mut |activity| tell(activity));
        let results = results.map_err(|error| save_failed_map(error, &mut folder))?;
        let against = earlier.as_ref().map(|it| confirmed(it, &results, &mut race, time, &tell));
        let against = against.transpose().map_err(|error| save_failed_map(error, &mut folder))?;
        write_report(&results, against.as_ref(), &mut folder, results.files()?)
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
        let has_map = self.inputs.iter().any(|(_, input)| matches!(input, Input::Map(_)));
        ensure!(has_map || self.job.is_none(), "a job needs a map; add one with Comparison::map");
        let mut workloads = HashSet::new();
        for (name, _) in &self.inputs {
            ensure!(workloads.insert(name), "two workloads are named {name}");
        }
        Ok(())
    }
}

/// Sets a run of `time` against the earlier one, and times again what seems to have become slower.
fn confirmed<'a>(
    earlier: &'a Earlier,
    results: &'a Results,
    race: &mut Race,
    time: Duration,
    tell: &dyn Fn(&str),
) -> Result<Against<'a>> {
    let mut against = Against::new(earlier, results);
    for _ in 0..RETIMES {
        if !against.has_suspects() {
            break;
        }
        let again = race.run_again(
            |info| against.suspects(info),
            time.mul_f64(SHARE_OF_RETIME),
            results.machine.clone(),
            &mut |_| tell("timing a suspected slowdown again"),
        )?;
        against.add_retimes(&again);
    }
    Ok(against)
}

/// A name that stays text. A spreadsheet would run `=1+1` as a formula, but not `./=1+1`.
fn inert(name: &str) -> String {
    let prefix = if may_be_formula(name) { "./" } else { "" };
    format!("{prefix}{}", printable(name))
}
