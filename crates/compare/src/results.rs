//! What a run measured. `record.rs` turns it into files and back.

use jailbreak_core::words::printable;

use crate::check::BASELINE;
use crate::job::Job;
use crate::machine::Machine;
use crate::search::Searches;
use crate::statistics::{Estimate, Timing, rounded, timings};

/// All that a run measured.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub machine: Machine,
    pub lines: Vec<Line>,
}

/// One workload, and how each contender did on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub info: WorkloadInfo,
    pub entries: Vec<Entry>,
    pub(crate) searches: Option<Searches>,
}

/// Which workload it is: a job on a pool of maps.
#[derive(Clone, Debug, PartialEq)]
pub struct WorkloadInfo {
    pub job: Job,
    /// The name of the family, or of the file.
    pub name: String,
    pub origin: Origin,
    /// The height and the width of the largest map.
    pub size: [usize; 2],
    /// How many maps are timed, and their cells together.
    pub maps: usize,
    pub cells: usize,
    /// Equal where two runs timed the same tasks. The first release had none.
    pub hash: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    RealisticFamily,
    AdversarialFamily,
    File,
}

/// One contender on one workload. Times are nanoseconds for a map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub contender: String,
    /// The time of each round. One that was skipped has none.
    pub samples: Vec<f64>,
    pub(crate) timing: Option<Timing>,
    pub(crate) last_round_ns: Option<f64>,
    pub skip: Option<Skip>,
    /// Whether it was timed by the wall clock, as one that uses threads must be.
    pub is_wall_time: bool,
    /// How far its speed against the baseline may move on other maps of the family.
    pub(crate) maps_spread: Option<f64>,
    pub steps_per_cell: Option<f64>,
    /// The mean for a map.
    pub cells_reached: Option<f64>,
    pub peak_heap_bytes: Option<usize>,
    /// From the folder of the results.
    pub criterion_page: Option<String>,
}

/// Why a contender was not timed.
#[derive(Clone, Debug, PartialEq)]
pub struct Skip {
    pub reason: String,
    /// The time of its try, if that was what ruled it out.
    pub trial_ns: Option<f64>,
}

impl Results {
    /// The solver that speeds are given against: the usual one, or if that was never timed, the last
    /// of those that were timed most often.
    pub(crate) fn baseline(&self) -> &str {
        let merit = |&name: &&str| {
            let timed = self.lines.iter().filter(|line| line.time(name).is_some()).count();
            (name == BASELINE && timed > 0, timed, name == BASELINE)
        };
        let names = self.machine.solvers.iter().map(|note| note.name.as_str());
        names.max_by_key(merit).unwrap_or(BASELINE)
    }
}

impl WorkloadInfo {
    pub fn is_file(&self) -> bool {
        self.origin == Origin::File
    }

    pub fn side(&self) -> usize {
        self.size[0].max(self.size[1])
    }

    /// The cells of the largest map.
    pub(crate) fn area(&self) -> usize {
        self.size[0].saturating_mul(self.size[1])
    }

    /// "30 × 40", height first.
    pub(crate) fn sides(&self) -> String {
        format!("{} × {}", self.size[0], self.size[1])
    }

    /// Its name in messages: that of the file, or the one that criterion shows.
    pub fn label(&self) -> String {
        printable(match self.is_file() {
            true => self.name.clone(),
            false => self.job.workload_name(&self.name, self.side()),
        })
    }

    /// Whether it has the same label. Its maps may have changed, and so may a file's job.
    pub(crate) fn is_namesake_of(&self, other: &Self) -> bool {
        let is_alike = self.is_file() || (self.job, self.side()) == (other.job, other.side());
        self.name == other.name && self.is_file() == other.is_file() && is_alike
    }
}

impl Entry {
    pub fn timed(contender: &str, samples: Vec<f64>) -> Self {
        Self { contender: contender.to_owned(), samples, ..Self::default() }
    }

    pub fn skipped(contender: &str, skip: Skip) -> Self {
        Self { skip: Some(skip), ..Self::timed(contender, Vec::new()) }
    }

    pub(crate) fn time(&self) -> Option<Estimate> {
        Some(self.timing?.time)
    }

    /// Its time for a map, if it was timed.
    pub fn nanoseconds(&self) -> Option<f64> {
        Some(self.time()?.mid)
    }

    /// A count of 0 is no count: the solver does not report its steps.
    pub(crate) fn counted_steps_per_cell(&self) -> Option<f64> {
        self.steps_per_cell.filter(|&steps| steps > 0.0)
    }

    /// The time with only its own spread, to be set against another contender on the workload.
    fn own_time(&self) -> Option<Estimate> {
        let Timing { time, own_spread } = self.timing?;
        Some(own_spread.map_or(time, |spread| Estimate::around(time.mid, spread)))
    }
}

impl Line {
    /// Works out the times from the samples, rounded as the files will hold them.
    pub fn new(info: WorkloadInfo, mut entries: Vec<Entry>) -> Self {
        let samples: Vec<&[f64]> = entries.iter().map(|entry| &entry.samples[..]).collect();
        let timings = timings(&samples);
        let tenths = |time: f64| rounded(time, 1).max(0.1);
        for (entry, timing) in entries.iter_mut().zip(timings) {
            entry.samples.iter_mut().for_each(|time| *time = tenths(*time));
            entry.last_round_ns = entry.samples.last().copied();
            entry.timing = timing.map(|Timing { time, own_spread }| Timing {
                time: time.map(tenths),
                own_spread: own_spread.map(|spread| rounded(spread, 4)),
            });
        }
        Self { info, entries, searches: None }
    }

    pub fn entry(&self, contender: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.contender == contender)
    }

    pub(crate) fn time(&self, contender: &str) -> Option<Estimate> {
        self.entry(contender)?.time()
    }

    /// How many times as fast as `baseline` it is. The interval covers the noise and the choice of
    /// maps. There is no speed for the baseline itself.
    pub(crate) fn speed(&self, entry: &Entry, baseline: &str) -> Option<Estimate> {
        let baseline = self.entry(baseline).filter(|it| it.contender != entry.contender)?;
        let speed = baseline.own_time()?.divided_by(entry.own_time()?);
        Some(speed.widened(entry.maps_spread.unwrap_or(0.0)))
    }

    /// The mean steps for a map.
    pub fn steps(&self, entry: &Entry) -> Option<f64> {
        Some(entry.counted_steps_per_cell()? * self.info.cells as f64 / self.info.maps as f64)
    }

    /// The fastest of `contenders`, and those that tie with it.
    pub(crate) fn winners<'n>(&self, contenders: &[&'n str]) -> Vec<&'n str> {
        let times = contenders.iter().filter_map(|&name| Some((name, self.time(name)?)));
        let best = times.clone().map(|(_, time)| time).min_by(|a, b| a.mid.total_cmp(&b.mid));
        let winners = times.filter(|(_, time)| best.is_some_and(|best| best.ties(*time)));
        winners.map(|(name, _)| name).collect()
    }
}
