//! What a run measured. `record.rs` turns it into files and back.

use jailbreak_core::words::printable;

use crate::job::Job;
use crate::machine::Machine;
use crate::search::Searches;
use crate::statistics::{Estimate, Timing, rounded, timings};

/// All that a run measured.
#[derive(Debug, PartialEq)]
pub struct Results {
    pub machine: Machine,
    pub lines: Vec<Line>,
}

/// One workload, and how each contender did on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub subject: Subject,
    pub entries: Vec<Entry>,
    pub(crate) searches: Option<Searches>,
}

/// Which workload it is: a job on a pool of maps.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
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
    pub steps_per_cell: Option<f64>,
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

impl Subject {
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

    /// Whether it is the same job on the same file or family, whose maps may have changed since.
    pub(crate) fn is_namesake_of(&self, other: &Self) -> bool {
        let is_alike = self.is_file() || self.side() == other.side();
        (self.job, &self.name, self.is_file()) == (other.job, &other.name, other.is_file())
            && is_alike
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

    /// The time with only its own spread, to be set against another contender on the workload.
    pub(crate) fn own_time(&self) -> Option<Estimate> {
        let Timing { time, own_spread } = self.timing?;
        Some(own_spread.map_or(time, |spread| Estimate::around(time.mid, spread)))
    }
}

impl Line {
    /// Works out the times from the samples, rounded as the files will hold them.
    pub fn new(subject: Subject, mut entries: Vec<Entry>) -> Self {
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
        Self { subject, entries, searches: None }
    }

    pub(crate) fn entry(&self, contender: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.contender == contender)
    }

    pub(crate) fn time(&self, contender: &str) -> Option<Estimate> {
        self.entry(contender)?.time()
    }

    /// The mean steps for a map.
    pub(crate) fn steps(&self, entry: &Entry) -> Option<f64> {
        Some(entry.steps_per_cell? * self.subject.cells as f64 / self.subject.maps as f64)
    }

    /// The fastest of `contenders`, and those that tie with it.
    pub(crate) fn winners<'n>(&self, contenders: &[&'n str]) -> Vec<&'n str> {
        let times = contenders.iter().filter_map(|&name| Some((name, self.time(name)?)));
        let best = times.clone().map(|(_, time)| time).min_by(|a, b| a.mid.total_cmp(&b.mid));
        let winners = times.filter(|(_, time)| best.is_some_and(|best| best.ties(*time)));
        winners.map(|(name, _)| name).collect()
    }
}
