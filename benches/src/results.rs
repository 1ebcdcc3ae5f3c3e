//! The saved form of a run: `results.csv`, `samples.csv` and `machine.json`. See docs/benchmarks.md.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use jailbreak::internal::Vectors;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::contenders::contenders;
use crate::runner::Footprint;
use crate::workload::{Job, SEED, Workload, workloads};

const VERSION: u32 = 1;
pub(crate) const FILES: [&str; 3] = ["results.csv", "samples.csv", "machine.json"];

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is inside the workspace")
}

pub fn latest_folder() -> PathBuf {
    workspace().join("results").join("latest")
}

/// One contender on one workload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub schema_version: u32,
    pub job: Job,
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
}

impl Row {
    pub fn new(workload: Workload, contender: &str) -> Self {
        Self {
            schema_version: VERSION,
            job: workload.job,
            family: workload.family.to_owned(),
            realistic: workload.realistic,
            side_cells: workload.side,
            pool_maps: workload.maps,
            contender: contender.to_owned(),
            mean_ns_per_map: None,
            ci95_low_ns_per_map: None,
            ci95_high_ns_per_map: None,
            recheck_ns_per_map: None,
            peak_heap_bytes: None,
            work_steps_per_cell: None,
            skipped: String::new(),
            criterion_page: String::new(),
        }
    }

    pub fn set_footprint(&mut self, footprint: Option<Footprint>) {
        self.peak_heap_bytes = footprint.map(|known| known.peak_heap_bytes);
        self.work_steps_per_cell = footprint.map(|known| rounded(known.steps_per_cell, 6));
    }

    pub fn link_to(&mut self, page: &Path) {
        let link = page
            .strip_prefix(workspace())
            .map_or(page.to_owned(), |inside| Path::new("../..").join(inside));
        self.criterion_page = link.display().to_string().replace('\\', "/");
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
}

/// Where and on what a run was made.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub schema_version: u32,
    pub processor: String,
    pub cores: usize,
    pub system: String,
    pub vector_level: String,
    pub compiler: String,
    pub commit: String,
    pub seed: u64,
    pub benchmarks_selected: usize,
    pub benchmarks_in_all: usize,
    pub solvers: Vec<SolverNote>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SolverNote {
    pub name: String,
    pub method: String,
    pub work_unit: String,
}

impl Machine {
    pub fn here(benchmarks_selected: usize) -> Result<Self> {
        let output_of = |program: &str, arguments: &[&str]| {
            let output =
                Command::new(program).args(arguments).current_dir(workspace()).output().ok()?;
            output
                .status
                .success()
                .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
        };
        let linux = fs::read_to_string("/proc/cpuinfo").ok().and_then(|info| {
            Some(
                info.lines()
                    .find(|line| line.starts_with("model name"))?
                    .split_once(": ")?
                    .1
                    .to_owned(),
            )
        });
        let processor = linux
            .or_else(|| output_of("sysctl", &["-n", "machdep.cpu.brand_string"]))
            .or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok());
        let note = |algorithm: jailbreak::Algorithm| {
            let [name, method, work_unit] =
                [algorithm.name(), algorithm.method(), algorithm.work().unwrap_or_default()]
                    .map(String::from);
            SolverNote { name, method, work_unit }
        };
        let known = |fact: Option<String>| fact.unwrap_or_else(|| "unknown".to_owned());
        Ok(Self {
            schema_version: VERSION,
            processor: known(processor),
            cores: std::thread::available_parallelism()?.get(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            vector_level: Vectors::from_env()?.name().to_owned(),
            compiler: known(output_of("rustc", &["--version"])),
            commit: known(output_of("git", &["describe", "--always", "--dirty"])),
            seed: SEED,
            benchmarks_selected,
            benchmarks_in_all: workloads().iter().map(|workload| workload.contenders().len()).sum(),
            solvers: contenders().map(note).collect(),
        })
    }

    pub fn is_full_run(&self) -> bool {
        self.benchmarks_selected == self.benchmarks_in_all
    }
}

#[derive(Debug, PartialEq)]
pub struct Results {
    pub machine: Machine,
    pub rows: Vec<Row>,
    samples: Vec<Sample>,
}

impl Results {
    pub fn new(machine: Machine) -> Self {
        Self { machine, rows: Vec::new(), samples: Vec::new() }
    }

    /// Adds a row with its samples, in nanoseconds a map. A skipped row has none.
    pub fn add(&mut self, mut row: Row, samples: &[f64]) {
        if samples.len() > 1 {
            let count = samples.len() as f64;
            let mean = samples.iter().sum::<f64>() / count;
            let variance =
                samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1.0);
            // On a log scale, so that one wild sample cannot take the lower end below zero.
            let spread = (student_t(count - 1.0) * (variance / count).sqrt() / mean).exp();
            [row.mean_ns_per_map, row.ci95_low_ns_per_map, row.ci95_high_ns_per_map] =
                [mean, mean / spread, mean * spread].map(|time| Some(rounded(time, 1)));
        }
        self.samples.extend(samples.iter().map(|&time| Sample {
            schema_version: VERSION,
            job: row.job,
            family: row.family.clone(),
            side_cells: row.side_cells,
            contender: row.contender.clone(),
            ns_per_map: rounded(time, 1),
        }));
        self.rows.push(row);
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        let [rows, samples, machine] = FILES.map(|name| folder.join(name));
        fs::create_dir_all(folder)?;
        write_csv(&rows, &self.rows)?;
        write_csv(&samples, &self.samples)?;
        Ok(fs::write(machine, serde_json::to_string_pretty(&self.machine)? + "\n")?)
    }

    pub fn load(folder: &Path) -> Result<Self> {
        let [rows, samples, machine] = FILES.map(|name| folder.join(name));
        let read_machine = || -> Result<Machine> {
            let value: serde_json::Value = serde_json::from_slice(&fs::read(&machine)?)?;
            check_version(&value["schema_version"].to_string())?;
            Ok(serde_json::from_value(value)?)
        };
        let cannot_read = |path: &Path| format!("cannot read {}", path.display());
        Ok(Self {
            machine: read_machine().with_context(|| cannot_read(&machine))?,
            rows: read_csv(&rows).with_context(|| cannot_read(&rows))?,
            samples: read_csv(&samples).with_context(|| cannot_read(&samples))?,
        })
    }
}

/// The two-sided 95% point of Student's t, to within 1% at 1 and from 9 degrees of freedom.
fn student_t(degrees: f64) -> f64 {
    1.96 + 2.37 / degrees + 2.82 / degrees.powi(2) + 5.56 / degrees.powi(3)
}

fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}

fn check_version(version: &str) -> Result<()> {
    ensure!(
        version == VERSION.to_string(),
        "it has schema version {version}, and this program reads {VERSION}"
    );
    Ok(())
}

fn write_csv(path: &Path, records: &[impl Serialize]) -> Result<()> {
    let mut writer = csv::Writer::from_path(path)?;
    records.iter().try_for_each(|record| writer.serialize(record))?;
    Ok(writer.flush()?)
}

fn read_csv<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let mut reader = csv::Reader::from_path(path)?;
    let headers = reader.headers()?.clone();
    let parse = |record: csv::Result<csv::StringRecord>| {
        let record = record?;
        check_version(record.get(0).unwrap_or_default())?;
        Ok(record.deserialize(Some(&headers))?)
    };
    reader.records().map(parse).collect()
}
