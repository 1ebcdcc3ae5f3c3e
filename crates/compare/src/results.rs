//! The saved form of a run: `results.csv`, `samples.csv` and `machine.json`.
//! docs/benchmarks.md describes the columns.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jailbreak_words::printable;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::folder::{self, MACHINE, RESULTS, SAMPLES};
use crate::machine::Machine;
use crate::statistics::{Estimate, Timing, timings};

/// The version that is written. All from 1 on are read.
pub(crate) const SCHEMA: u32 = 2;

/// What the contenders are asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Job {
    Jailbreak,
    Algospot,
    Field,
    Route,
    Join,
    Parse,
    Batch,
}

impl Job {
    pub fn compares_solvers(self) -> bool {
        !matches!(self, Self::Parse | Self::Batch)
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Jailbreak => "Jailbreak",
            Self::Algospot => "Algospot",
            Self::Field => "Distance field",
            Self::Route => "Route",
            Self::Join => "Join",
            Self::Parse => "Parsing",
            Self::Batch => "A batch with the default solver",
        }
    }

    /// Such as `jailbreak-maze-100`.
    pub fn workload_name(self, family: &str, side: usize) -> String {
        format!("{}-{family}-{side}", format!("{self:?}").to_lowercase())
    }
}

/// One contender on one workload. The columns with a default came with schema 2.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub schema_version: u32,
    pub job: Job,
    /// The name of the family, or of the file.
    pub family: String,
    pub realistic: bool,
    pub side_cells: usize,
    pub pool_maps: usize,
    pub contender: String,
    pub mean_ns_per_map: Option<f64>,
    pub ci95_low_ns_per_map: Option<f64>,
    pub ci95_high_ns_per_map: Option<f64>,
    pub recheck_ns_per_map: Option<f64>,
    pub peak_heap_bytes: Option<usize>,
    pub work_steps_per_cell: Option<f64>,
    /// The reason, if it was not measured.
    pub skipped: String,
    /// From the folder of the results.
    pub criterion_page: String,
    #[serde(default)]
    pub from_file: bool,
    #[serde(default)]
    pub height_cells: Option<usize>,
    #[serde(default)]
    pub width_cells: Option<usize>,
    #[serde(default)]
    pub pool_cells: Option<usize>,
    #[serde(default)]
    pub pool_hash: String,
    /// The time of the one pass after which it was skipped as too slow.
    #[serde(default)]
    pub trial_ns_per_map: Option<f64>,
    /// The spread of its time against the others on the workload, as a logarithm.
    #[serde(default)]
    pub own_spread: Option<f64>,
}

impl Row {
    /// A row that knows only its workload.
    pub fn new(job: Job, family: &str, side_cells: usize, pool_maps: usize) -> Self {
        Self {
            schema_version: SCHEMA,
            job,
            family: family.to_owned(),
            realistic: true,
            side_cells,
            pool_maps,
            contender: String::new(),
            mean_ns_per_map: None,
            ci95_low_ns_per_map: None,
            ci95_high_ns_per_map: None,
            recheck_ns_per_map: None,
            peak_heap_bytes: None,
            work_steps_per_cell: None,
            skipped: String::new(),
            criterion_page: String::new(),
            from_file: false,
            height_cells: None,
            width_cells: None,
            pool_cells: None,
            pool_hash: String::new(),
            trial_ns_per_map: None,
            own_spread: None,
        }
    }

    /// Equal for the rows of one workload.
    pub(crate) fn workload(&self) -> (Job, &str, usize, bool) {
        (self.job, &self.family, self.side_cells, self.from_file)
    }

    /// The workload's name in messages: that of the file, or the one that criterion shows.
    pub fn label(&self) -> String {
        printable(match self.from_file {
            true => self.family.clone(),
            false => self.job.workload_name(&self.family, self.side_cells),
        })
    }

    /// The height and the width of the largest map.
    pub(crate) fn size(&self) -> [usize; 2] {
        [self.height_cells, self.width_cells].map(|side| side.unwrap_or(self.side_cells))
    }

    /// The cells of all timed maps together.
    pub(crate) fn cells(&self) -> f64 {
        let of_squares = self.pool_maps as f64 * (self.side_cells as f64).powi(2);
        self.pool_cells.map_or(of_squares, |cells| cells as f64)
    }

    /// The nanoseconds a map, if it was measured.
    pub(crate) fn time(&self) -> Option<Estimate> {
        let (low, high) = (self.ci95_low_ns_per_map?, self.ci95_high_ns_per_map?);
        Some(Estimate { low, mid: self.mean_ns_per_map?, high })
    }

    /// The same with only its own spread, to be set against another contender on the workload.
    pub(crate) fn own_time(&self) -> Option<Estimate> {
        let time = self.time()?;
        Some(self.own_spread.map_or(time, |spread| Estimate::around(time.mid, spread)))
    }

    fn check(&self) -> Result<()> {
        let times = [self.mean_ns_per_map, self.ci95_low_ns_per_map, self.ci95_high_ns_per_map];
        ensure!(
            times.iter().all(|time| time.is_some_and(|time| time.is_normal() && time > 0.0))
                || times == [None; 3],
            "the time of {} on {} and the ends of its interval must be positive numbers",
            printable(&self.contender),
            self.label()
        );
        Ok(())
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Sample {
    schema_version: u32,
    job: Job,
    family: String,
    side_cells: usize,
    contender: String,
    ns_per_map: f64,
    #[serde(default)]
    round: Option<usize>,
}

/// All that a run measured.
#[derive(Debug, PartialEq)]
pub struct Results {
    pub machine: Machine,
    pub rows: Vec<Row>,
    samples: Vec<Sample>,
}

impl Results {
    /// Takes each row with its nanoseconds a map in each round. A skipped row has none.
    pub fn new(machine: Machine, measured: Vec<(Row, Vec<f64>)>) -> Self {
        let workloads = measured.chunk_by(|(a, _), (b, _)| a.workload() == b.workload());
        let times: Vec<Option<Timing>> = workloads
            .flat_map(|rows| timings(&rows.iter().map(|(_, it)| it.as_slice()).collect::<Vec<_>>()))
            .collect();
        let mut results = Self { machine, rows: Vec::new(), samples: Vec::new() };
        for ((mut row, samples), time) in measured.into_iter().zip(times) {
            if let Some(Timing { time: Estimate { low, mid, high }, own_spread }) = time {
                row.own_spread = Some(rounded(own_spread, 4));
                [row.mean_ns_per_map, row.ci95_low_ns_per_map, row.ci95_high_ns_per_map] =
                    [mid, low, high].map(|time| Some(rounded(time, 1).max(0.1)));
                row.recheck_ns_per_map = samples.last().map(|&time| rounded(time, 1));
            }
            results.samples.extend(samples.iter().zip(1..).map(|(&time, round)| Sample {
                schema_version: SCHEMA,
                job: row.job,
                family: row.family.clone(),
                side_cells: row.side_cells,
                contender: row.contender.clone(),
                ns_per_map: rounded(time, 1),
                round: Some(round),
            }));
            results.rows.push(row);
        }
        results
    }

    /// Writes the three files into `folder`.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let machine = serde_json::to_string_pretty(&self.machine)? + "\n";
        let files = [(RESULTS, to_csv(&self.rows)?), (SAMPLES, to_csv(&self.samples)?)];
        folder::write(folder, files.into_iter().chain([(MACHINE, machine)]))
    }

    pub fn load(folder: &Path) -> Result<Self> {
        fn read<T>(folder: &Path, name: &str, parse: fn(&str) -> Result<T>) -> Result<T> {
            let path = folder.join(name);
            let text = fs::read_to_string(&path).map_err(anyhow::Error::from);
            text.and_then(|text| parse(text.trim_start_matches('\u{feff}')))
                .map_err(|error| anyhow::Error::msg(printable(error)))
                .with_context(|| format!("cannot read {}", printable(path.display())))
        }
        let machine = read(folder, MACHINE, |text| {
            let value: serde_json::Value = serde_json::from_str(text)?;
            check_schema(&value["schema_version"].to_string())?;
            Ok(serde_json::from_value(value)?)
        })?;
        let rows = read(folder, RESULTS, |text| {
            let rows: Vec<Row> = from_csv(text)?;
            ensure!(!rows.is_empty(), "it has no rows");
            rows.iter().try_for_each(Row::check)?;
            Ok(rows)
        })?;
        Ok(Self { machine, rows, samples: read(folder, SAMPLES, from_csv)? })
    }
}

pub(crate) fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}

fn check_schema(version: &str) -> Result<()> {
    ensure!(
        version.parse().is_ok_and(|version| (1..=SCHEMA).contains(&version)),
        "it has schema version {version}, and this program reads 1 to {SCHEMA}"
    );
    Ok(())
}

fn to_csv(records: &[impl Serialize]) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    records.iter().try_for_each(|record| writer.serialize(record))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn from_csv<T: DeserializeOwned>(text: &str) -> Result<Vec<T>> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let headers = reader.headers()?.clone();
    ensure!(
        headers.get(0).is_none_or(|first| first == "schema_version"),
        "its first column is not schema_version, or commas do not separate its columns"
    );
    let parse = |record: csv::Result<csv::StringRecord>| {
        let record = record?;
        check_schema(record.get(0).unwrap_or_default())?;
        Ok(record.deserialize(Some(&headers))?)
    };
    reader.records().map(parse).collect()
}
