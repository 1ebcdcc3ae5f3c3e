//! `cargo bench`, in two parts. First criterion times each benchmark for its own reports and
//! baselines. Then those that it ran are timed in rounds, for the page.

use std::cell::{Cell, LazyCell};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, ensure};
use criterion::measurement::{Measurement, ValueFormatter, WallTime};
use criterion::{Criterion, PlottingBackend, SamplingMode};
use jailbreak_bench::contenders::{contender, contenders};
use jailbreak_bench::suite::{self, Recipe, recipes};
use jailbreak_bench::{latest_folder, print, workspace};
use jailbreak_compare::internal::{
    Entry, Line, Machine, Race, Results, is_hopeless, open_folder, write_report,
};

/// The rounds get this long for each benchmark, within the bounds below.
const SECONDS_EACH: f64 = 0.4;
const LEAST_SECONDS: f64 = 5.0;
const MOST_SECONDS: f64 = 120.0;
/// However short the run, nothing is skipped while a round fits in this.
const LONGEST_ROUND: Duration = Duration::from_secs(20);

/// A workload, and the contenders on it that passed criterion's filter.
type Selected = (Recipe, Vec<&'static str>);

fn main() -> Result<()> {
    explain_missing_baselines();
    let (started, has_reported) = (SystemTime::now(), Rc::new(Cell::new(false)));
    let mut criterion = Criterion::default()
        .with_measurement(Clock { has_reported: has_reported.clone() })
        .plotting_backend(PlottingBackend::Plotters)
        .output_directory(&criterion_folder())
        .sample_size(10)
        .warm_up_time(Duration::from_millis(20))
        .measurement_time(Duration::from_millis(100))
        .nresamples(2000)
        .configure_from_args();
    let mut selected: Vec<Selected> =
        recipes().into_iter().map(|recipe| (recipe, register(&mut criterion, recipe))).collect();
    criterion.final_summary();
    selected.retain(|(_, names)| !names.is_empty());
    if selected.is_empty() || !has_reported.get() {
        return Ok(());
    }

    let mut folder = open_folder(&latest_folder(), &|waiting| eprintln!("note: {waiting}"))?;
    let mut results = time_in_rounds(&selected)?;
    for line in &mut results.lines {
        add_peak_heaps(line)?;
        for entry in &mut line.entries {
            entry.criterion_page = criterion_page(&line.subject.label(), &entry.contender, started);
        }
    }
    results.save(&mut folder)?;
    Ok(print(&write_report(&results, None, &mut folder)?)?)
}

/// Hands a workload's benchmarks to criterion, and returns the contenders that it ran.
fn register(criterion: &mut Criterion<Clock>, recipe: Recipe) -> Vec<&'static str> {
    let workload = LazyCell::new(|| recipe.workload());
    let mut group = criterion.benchmark_group(recipe.name());
    group.sampling_mode(SamplingMode::Flat);
    let is_tried =
        |name: &&str| !contender(name).is_some_and(|it| is_hopeless(it, recipe.side.pow(2)));
    let tried: Vec<&str> = recipe.contenders().into_iter().filter(is_tried).collect();
    let mut ran = Vec::new();
    for &name in &tried {
        let mut runner = None;
        group.bench_function(name, |bencher| {
            let runner =
                runner.get_or_insert_with(|| suite::runner(&workload, name).expect("it is right"));
            // One iteration is one map, even where a step takes the whole pool.
            let maps_a_step = if recipe.job.compares_solvers() { 1 } else { workload.subject.maps };
            bencher.iter_custom(|maps| {
                let steps = (maps as usize).div_ceil(maps_a_step);
                runner.advance(steps).mul_f64(maps as f64 / (steps * maps_a_step) as f64)
            });
        });
        ran.extend(runner.map(|_| name));
    }
    // A whole workload includes those that are not tried, so that the page can say why.
    if ran == tried { recipe.contenders() } else { ran }
}

fn time_in_rounds(selected: &[Selected]) -> Result<Results> {
    let benchmarks = selected.iter().map(|(_, names)| names.len()).sum();
    let machine = Machine {
        benchmarks_in_all: recipes().iter().map(|recipe| recipe.contenders().len()).sum(),
        ..Machine::here(&contenders().collect::<Vec<_>>(), benchmarks)?.with_build()
    };
    let seconds = (SECONDS_EACH * benchmarks as f64).clamp(LEAST_SECONDS, MOST_SECONDS);
    eprintln!("Checking them all, and timing them in rounds for about {seconds:.0} s.");

    let workloads: Vec<_> = selected.iter().map(|(recipe, _)| recipe.workload()).collect();
    let budget = Duration::from_secs_f64(seconds);
    let mut race = Race::new(Instant::now(), budget).with_longest_round(LONGEST_ROUND);
    for (workload, (_, names)) in workloads.iter().zip(selected) {
        suite::enter(&mut race, workload, names)?;
    }
    Ok(race.run(machine, &mut |_| ()))
}

/// Counting allocations would slow the timed code, so another program does it.
fn add_peak_heaps(Line { subject, entries, .. }: &mut Line) -> Result<()> {
    if !subject.job.compares_solvers() {
        return Ok(());
    }
    let timed: Vec<&mut Entry> = entries.iter_mut().filter(|entry| entry.skip.is_none()).collect();
    let mut footprint = Command::new(env!("CARGO_BIN_EXE_footprint"));
    let output =
        footprint.arg(subject.label()).args(timed.iter().map(|it| &it.contender)).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    for (entry, bytes) in timed.into_iter().zip(String::from_utf8(output.stdout)?.lines()) {
        entry.peak_heap_bytes = Some(bytes.parse()?);
    }
    Ok(())
}

/// criterion does not find the folder that `--target-dir` names, so it is told.
fn criterion_folder() -> PathBuf {
    let in_target = || Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("criterion");
    let chosen = std::env::var_os("CRITERION_HOME").and_then(|home| std::path::absolute(home).ok());
    chosen.unwrap_or_else(in_target)
}

/// The path from the results to criterion's page, if this run made one.
fn criterion_page(workload: &str, contender: &str, started: SystemTime) -> Option<String> {
    let page = criterion_folder().join(workload).join(contender).join("report/index.html");
    let is_new = page.metadata().and_then(|page| page.modified()).is_ok_and(|time| time >= started);
    let inside = page.strip_prefix(workspace()).map(|inside| Path::new("../..").join(inside));
    is_new.then(|| inside.as_ref().unwrap_or(&page).display().to_string().replace('\\', "/"))
}

/// criterion panics over a baseline that it does not have, though that is a mistake in usage.
fn explain_missing_baselines() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| match panic.payload_as_str() {
        Some(message) if message.starts_with("Baseline '") => {
            eprintln!("\nerror: {message}");
            eprintln!("If it only lacks some benchmarks, use --baseline-lenient.");
            std::process::exit(2)
        }
        _ => usual(panic),
    }));
}

/// criterion's own clock, which also notes whether a time was ever reported. With `--test` and
/// `--profile-time` the benchmarks run, but nobody wants times.
struct Clock {
    has_reported: Rc<Cell<bool>>,
}

impl Measurement for Clock {
    type Intermediate = Instant;
    type Value = Duration;

    fn start(&self) -> Instant {
        WallTime.start()
    }

    fn end(&self, start: Instant) -> Duration {
        WallTime.end(start)
    }

    fn add(&self, first: &Duration, second: &Duration) -> Duration {
        WallTime.add(first, second)
    }

    fn zero(&self) -> Duration {
        WallTime.zero()
    }

    fn to_f64(&self, time: &Duration) -> f64 {
        WallTime.to_f64(time)
    }

    fn formatter(&self) -> &dyn ValueFormatter {
        self.has_reported.set(true);
        WallTime.formatter()
    }
}
