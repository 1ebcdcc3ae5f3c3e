//! The files of a run, in every released schema. docs/benchmarks.md describes them.

use std::collections::HashMap;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jailbreak_core::words::{printable, shown};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::folder::{MACHINE, RESULTS, SAMPLES, SEARCHES};
use crate::job::Job;
use crate::machine::{Machine, SCHEMA};
use crate::results::{Entry, Line, Origin, Results, Skip, WorkloadInfo};
use crate::search::Searches;
use crate::statistics::{Estimate, Timing, rounded};

/// No run gives a figure outside these, so one there is damage.
const NANOSECONDS: RangeInclusive<f64> = 1e-6..=1e18;
const SPREADS: RangeInclusive<f64> = 0.0..=7.0;
const STEPS_PER_CELL: RangeInclusive<f64> = 0.0..=1e12;
const CELLS: RangeInclusive<f64> = 1e-12..=1e12;

/// A row of `results.csv`. The columns with a default came after schema 1.
#[derive(Serialize, Deserialize)]
struct ResultRecord {
    schema_version: u32,
    job: Job,
    family: String,
    realistic: bool,
    side_cells: usize,
    pool_maps: usize,
    contender: String,
    mean_ns_per_map: Option<f64>,
    ci95_low_ns_per_map: Option<f64>,
    ci95_high_ns_per_map: Option<f64>,
    recheck_ns_per_map: Option<f64>,
    peak_heap_bytes: Option<usize>,
    work_steps_per_cell: Option<f64>,
    skipped: Option<String>,
    criterion_page: Option<String>,
    #[serde(default)]
    from_file: bool,
    #[serde(default)]
    height_cells: Option<usize>,
    #[serde(default)]
    width_cells: Option<usize>,
    #[serde(default)]
    pool_cells: Option<usize>,
    #[serde(default)]
    pool_hash: Option<String>,
    #[serde(default)]
    trial_ns_per_map: Option<f64>,
    #[serde(default)]
    own_spread: Option<f64>,
    #[serde(default)]
    maps_spread: Option<f64>,
    /// These three follow from the other columns.
    #[serde(skip_deserializing)]
    speed: Option<f64>,
    #[serde(skip_deserializing)]
    speed_ci95_low: Option<f64>,
    #[serde(skip_deserializing)]
    speed_ci95_high: Option<f64>,
    #[serde(default)]
    reached_cells_per_map: Option<f64>,
    #[serde(default)]
    wall_time: bool,
}

/// A row of `samples.csv`.
#[derive(Serialize, Deserialize)]
struct SampleRecord {
    schema_version: u32,
    job: Job,
    family: String,
    side_cells: usize,
    contender: String,
    ns_per_map: f64,
    #[serde(default)]
    round: Option<usize>,
}

/// An item of `searches.json`, which came with schema 3.
#[derive(Serialize, Deserialize)]
struct SearchesRecord {
    job: Job,
    family: String,
    side_cells: usize,
    #[serde(flatten)]
    searches: Searches,
}

impl ResultRecord {
    fn new(schema_version: u32, line: &Line, entry: &Entry, baseline: &str) -> Self {
        let info = &line.info;
        let speed = line.speed(entry, baseline).map(|speed| speed.map(|it| rounded(it, 5)));
        Self {
            schema_version,
            job: info.job,
            family: info.name.clone(),
            realistic: info.origin != Origin::AdversarialFamily,
            side_cells: info.side(),
            pool_maps: info.maps,
            contender: entry.contender.clone(),
            mean_ns_per_map: entry.time().map(|time| time.mid),
            ci95_low_ns_per_map: entry.time().map(|time| time.low),
            ci95_high_ns_per_map: entry.time().map(|time| time.high),
            recheck_ns_per_map: entry.last_round_ns,
            peak_heap_bytes: entry.peak_heap_bytes,
            work_steps_per_cell: entry.steps_per_cell,
            skipped: entry.skip.as_ref().map(|skip| skip.reason.clone()),
            criterion_page: entry.criterion_page.clone(),
            from_file: info.is_file(),
            height_cells: Some(info.size[0]),
            width_cells: Some(info.size[1]),
            pool_cells: Some(info.cells),
            pool_hash: info.hash.clone(),
            trial_ns_per_map: entry.skip.as_ref().and_then(|skip| skip.trial_ns),
            own_spread: entry.timing.and_then(|timing| timing.own_spread),
            maps_spread: entry.maps_spread,
            speed: speed.map(|speed| speed.mid),
            speed_ci95_low: speed.map(|speed| speed.low),
            speed_ci95_high: speed.map(|speed| speed.high),
            reached_cells_per_map: entry.cells_reached,
            wall_time: entry.is_wall_time,
        }
    }

    fn info(&self) -> Result<WorkloadInfo> {
        let size = [self.height_cells, self.width_cells].map(|it| it.unwrap_or(self.side_cells));
        let of_squares = size.into_iter().fold(self.pool_maps, usize::saturating_mul);
        let cells = self.pool_cells.unwrap_or(of_squares);
        ensure!(of_squares > 0 && cells > 0, "its sizes and its number of maps cannot be 0");
        let origin = match (self.from_file, self.realistic) {
            (true, _) => Origin::File,
            (false, true) => Origin::RealisticFamily,
            (false, false) => Origin::AdversarialFamily,
        };
        let (name, hash) = (self.family.clone(), self.pool_hash.clone());
        Ok(WorkloadInfo { job: self.job, name, origin, size, maps: self.pool_maps, cells, hash })
    }

    fn timing(&self) -> Result<Option<Timing>> {
        const TIMES: &str = "its time and the ends of its interval must be positive numbers";
        let times = [self.ci95_low_ns_per_map, self.mean_ns_per_map, self.ci95_high_ns_per_map];
        let single_times = [self.recheck_ns_per_map, self.trial_ns_per_map];
        let is_time = |time| NANOSECONDS.contains(time);
        ensure!(
            times.iter().chain(&single_times).flatten().all(is_time),
            "{TIMES} of a likely size"
        );
        let [Some(low), Some(mid), Some(high)] = times else {
            ensure!(times == [None; 3], "{TIMES}, or all be empty");
            return Ok(None);
        };
        let (time, own_spread) = (Estimate { low, mid, high }, self.own_spread);
        ensure!(low <= high && SPREADS.contains(&time.spread()), "its interval is impossible");
        ensure!(own_spread.is_none_or(|it| SPREADS.contains(&it)), "its own_spread is impossible");
        Ok(Some(Timing { time, own_spread }))
    }

    fn entry(&self) -> Result<Entry> {
        let steps_per_cell = self.work_steps_per_cell;
        let is_count = steps_per_cell.is_none_or(|steps| STEPS_PER_CELL.contains(&steps));
        ensure!(is_count, "its work_steps_per_cell is impossible");
        let is_cells = self.reached_cells_per_map.is_none_or(|cells| CELLS.contains(&cells));
        ensure!(is_cells, "its reached_cells_per_map is impossible");
        let is_spread = self.maps_spread.is_none_or(|spread| SPREADS.contains(&spread));
        ensure!(is_spread, "its maps_spread is impossible");
        Ok(Entry {
            contender: self.contender.clone(),
            samples: Vec::new(),
            timing: self.timing()?,
            last_round_ns: self.recheck_ns_per_map,
            skip: self
                .skipped
                .clone()
                .map(|reason| Skip { reason, trial_ns: self.trial_ns_per_map }),
            is_wall_time: self.wall_time,
            maps_spread: self.maps_spread,
            steps_per_cell,
            cells_reached: self.reached_cells_per_map,
            peak_heap_bytes: self.peak_heap_bytes,
            criterion_page: self.criterion_page.clone(),
        })
    }
}

impl Results {
    /// The name and the content of each file. They have every column, under the schema version of
    /// the run that made them.
    pub fn files(&self) -> Result<Vec<(&'static str, String)>> {
        let schema_version = self.machine.schema_version;
        let baseline = self.baseline();
        let mut results = Vec::new();
        let mut samples = Vec::new();
        let mut all_searches = Vec::new();
        for line @ Line { info, entries, searches } in &self.lines {
            let (job, family, side_cells) = (info.job, &info.name, info.side());
            for entry in entries {
                results.push(ResultRecord::new(schema_version, line, entry, baseline));
                samples.extend(entry.samples.iter().zip(1..).map(|(&time, round)| SampleRecord {
                    schema_version,
                    job,
                    family: family.clone(),
                    side_cells,
                    contender: entry.contender.clone(),
                    ns_per_map: time,
                    round: Some(round),
                }));
            }
            let record =
                |searches| SearchesRecord { job, family: family.clone(), side_cells, searches };
            all_searches.extend(searches.clone().map(record));
        }
        Ok(vec![
            (RESULTS, to_csv(&results)?),
            (SAMPLES, to_csv(&samples)?),
            (MACHINE, serde_json::to_string_pretty(&self.machine)? + "\n"),
            (SEARCHES, serde_json::to_string_pretty(&all_searches)? + "\n"),
        ])
    }

    /// Reads any schema, and refuses figures that no run gives.
    pub fn load(folder: &Path) -> Result<Self> {
        ensure!(folder.is_dir(), "there is no saved run in {}", shown(folder));
        let machine: Machine = read(folder, MACHINE, |text| {
            let value: serde_json::Value = serde_json::from_str(text)?;
            check_schema(&value["schema_version"].to_string())?;
            Ok(serde_json::from_value(value)?)
        })?;
        let mut lines = read(folder, RESULTS, |text| lines(&from_csv(text)?))?;
        let key = |Line { info, .. }: &Line| (info.job, info.name.clone(), info.side());
        let mut line_of: HashMap<_, &mut Line> =
            lines.iter_mut().map(|line| (key(line), line)).collect();

        for sample in read(folder, SAMPLES, from_csv::<SampleRecord>)? {
            let line = line_of.get_mut(&(sample.job, sample.family, sample.side_cells));
            let mut entries = line.into_iter().flat_map(|line| &mut line.entries);
            if let Some(entry) = entries.find(|entry| entry.contender == sample.contender) {
                entry.samples.push(sample.ns_per_map);
            }
        }
        // Only the page needs it, so a run that is kept for `--against` may go without.
        if machine.schema_version >= 3 && folder.join(SEARCHES).exists() {
            let parse = |text: &str| Ok(serde_json::from_str::<Vec<SearchesRecord>>(text)?);
            for record in read(folder, SEARCHES, parse)? {
                if let Some(line) = line_of.get_mut(&(record.job, record.family, record.side_cells))
                {
                    line.searches = Some(record.searches);
                }
            }
        }
        Ok(Self { machine, lines })
    }
}

/// The rows of a workload need not stand together, as a spreadsheet may have sorted them.
fn lines(records: &[ResultRecord]) -> Result<Vec<Line>> {
    ensure!(!records.is_empty(), "it has no rows");
    let mut lines: Vec<Line> = Vec::new();
    for (record, number) in records.iter().zip(2..) {
        let place = || format!("row {number}, {} on {}", record.contender, record.family);
        let (info, entry) =
            (record.info().with_context(place)?, record.entry().with_context(place)?);
        match lines.iter_mut().rfind(|line| line.info.is_namesake_of(&info)) {
            Some(line) => line.entries.push(entry),
            None => lines.push(Line { info, entries: vec![entry], searches: None }),
        }
    }
    Ok(lines)
}

fn read<T>(folder: &Path, name: &str, parse: fn(&str) -> Result<T>) -> Result<T> {
    let path = folder.join(name);
    let text = fs::read_to_string(&path).map_err(anyhow::Error::from);
    text.and_then(|text| parse(text.trim_start_matches('\u{feff}')))
        .map_err(|error| anyhow::Error::msg(printable(format_args!("{error:#}"))))
        .with_context(|| format!("cannot read {}", shown(&path)))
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
