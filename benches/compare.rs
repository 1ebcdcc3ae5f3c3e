//! `cargo bench`. The benchmarks are timed once, in rounds. That one measurement makes the page, and
//! is then handed to criterion for its own reports and baselines.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use criterion::{Bencher, Criterion, PlottingBackend, SamplingMode};
use jailbreak_bench::contenders::contenders;
use jailbreak_bench::suite::{self, WorkloadSpec, specs};
use jailbreak_bench::{latest_folder, print, say_waiting, seed, whole_folder, workspace};
use jailbreak_compare::unstable::{
    Budget, DEFAULT_THRESHOLD, ENOUGH_ROUNDS, Entry, LEAST_ROUNDS, Line, Machine, Race, Results,
    open_folder, save_failed_map, write_report,
};

/// The rounds get this long for each benchmark, within the bounds below.
const SECONDS_EACH: f64 = 0.4;
const LEAST_SECONDS: f64 = 5.0;
const MOST_SECONDS: f64 = 140.0;
/// `--quick` takes this share of that.
const QUICK_SHARE: f64 = 0.2;
/// criterion takes no fewer samples.
const LEAST_SAMPLES: usize = 10;

/// A workload, and the contenders on it that passed the filter.
type Selected = (WorkloadSpec, Vec<&'static str>);

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<()> {
    let mut criterion = Criterion::default()
        .plotting_backend(PlottingBackend::Plotters)
        .output_directory(&criterion_folder())
        .measurement_time(Duration::from_secs_f64(SECONDS_EACH))
        .noise_threshold(DEFAULT_THRESHOLD / 100.0)
        .nresamples(2000)
        .configure_from_args();
    let seed = seed()?;
    if has_flag("--list") || has_flag("--ignored") {
        return run_untimed(&mut criterion, seed);
    }
    let selected = selected()?;
    check_baselines(&selected)?;
    let is_untimed = ["--test", "--profile-time", "--load-baseline"].into_iter().any(has_flag);
    if is_untimed || !has_flag("--bench") {
        return run_untimed(&mut criterion, seed);
    }

    let mut folder = open_folder(&latest_folder(), &say_waiting)?;
    let mut results = measure(&selected, seed).map_err(|it| save_failed_map(it, &mut folder))?;
    if results.machine.is_whole_run() {
        // This copy has no links to criterion's pages, which any later run may replace.
        let mut whole = open_folder(&whole_folder(), &say_waiting)?;
        write_report(&results, None, &mut whole, results.files()?)?;
    }
    for line in &mut results.lines {
        hand_to_criterion(&mut criterion, line);
    }
    criterion.final_summary();
    Ok(print(&write_report(&results, None, &mut folder, results.files()?)?)?)
}

/// criterion has checked the arguments, but does not tell what they are.
fn flag_value(flag: &str) -> Option<String> {
    let arguments: Vec<String> = std::env::args().collect();
    let words = arguments.iter().flat_map(|argument| argument.splitn(2, '='));
    let mut words = words.skip_while(|&word| word != flag);
    words.next().map(|_| words.next().unwrap_or_default().to_owned())
}

fn has_flag(flag: &str) -> bool {
    flag_value(flag).is_some()
}

/// What passes criterion's filter. Only its `--list` tells that before anything runs.
fn selected() -> Result<Vec<Selected>> {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    // These two do not go with `--list`.
    arguments.retain(|it| it != "--test" && !it.starts_with("--profile-time="));
    if let Some(at) = arguments.iter().position(|it| it == "--profile-time") {
        arguments.drain(at..at + 2);
    }
    let mut list = Command::new(std::env::current_exe()?);
    let output = list.arg("--list").args(arguments).env_remove("CARGO_CRITERION_PORT").output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let list = String::from_utf8(output.stdout)?;
    let names: Vec<&str> = list.lines().filter_map(|it| it.strip_suffix(": benchmark")).collect();

    let mut selected = Vec::new();
    for spec in specs() {
        let mut passed = spec.tried_contenders();
        passed.retain(|contender| names.contains(&format!("{}/{contender}", spec.name()).as_str()));
        if passed == spec.tried_contenders() {
            // With those that are never tried, so that the page can say why.
            selected.push((spec, spec.contenders()));
        } else if !passed.is_empty() {
            selected.push((spec, passed));
        }
    }
    ensure!(
        !selected.is_empty(),
        "no benchmark matches the filter; `cargo bench -- --list` shows their names"
    );
    Ok(selected)
}

/// criterion would panic over a baseline that it lacks, and only after the long part.
fn check_baselines(selected: &[Selected]) -> Result<()> {
    for baseline in ["--baseline", "-b", "--load-baseline"].into_iter().filter_map(flag_value) {
        for (spec, names) in selected {
            for name in spec.tried_contenders().into_iter().filter(|name| names.contains(name)) {
                ensure!(
                    criterion_folder().join(spec.name()).join(name).join(&baseline).is_dir(),
                    "{}/{name} has no baseline {baseline:?}; make it with --save-baseline, \
                     or use --baseline-lenient",
                    spec.name()
                );
            }
        }
    }
    Ok(())
}

/// For criterion's modes that take no new times: listing, testing, profiling and old baselines.
fn run_untimed(criterion: &mut Criterion, seed: u64) -> Result<()> {
    for spec in specs() {
        let workload = LazyCell::new(|| spec.workload(seed));
        let mut group = criterion.benchmark_group(spec.name());
        for name in spec.tried_contenders() {
            let mut runner = LazyCell::new(|| suite::runner(&workload, name).expect("it is right"));
            group.bench_function(name, |bencher| {
                let runner = &mut *runner;
                bencher.iter(|| runner.pass().expect("it does not panic"));
            });
        }
    }
    criterion.final_summary();
    Ok(())
}

fn measure(selected: &[Selected], seed: u64) -> Result<Results> {
    let benchmarks = selected.iter().map(|(_, names)| names.len()).sum();
    let usual_seconds = (SECONDS_EACH * benchmarks as f64).clamp(LEAST_SECONDS, MOST_SECONDS);
    let seconds = match flag_value("--measurement-time") {
        Some(each) => each.parse::<f64>()? * benchmarks as f64,
        None if has_flag("--quick") => QUICK_SHARE * usual_seconds,
        None => usual_seconds,
    };
    let shortened = seconds < usual_seconds;
    let machine = Machine {
        benchmarks_in_all: specs().iter().map(|spec| spec.contenders().len()).sum(),
        shortened,
        seed,
        ..Machine::here(&contenders().collect::<Vec<_>>(), benchmarks)?.with_build()
    };
    let least_rounds = if shortened { LEAST_ROUNDS } else { ENOUGH_ROUNDS };
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| time.as_secs() < 1 << 20);
    let budget =
        Budget::for_rounds(time.context("the measurement time is too long")?, least_rounds);

    eprintln!("Checking the contenders, and counting their steps.");
    let workloads: Vec<_> = selected.iter().map(|(spec, _)| spec.workload(seed)).collect();
    let mut race = Race::new(budget);
    for (workload, (_, names)) in workloads.iter().zip(selected) {
        suite::enter(&mut race, workload, names)?;
    }
    let mut is_timing = false;
    let mut results = race.run(machine, &mut |activity| {
        if activity.starts_with("timing") && !std::mem::replace(&mut is_timing, true) {
            eprintln!("Timing them for {seconds:.0} s, or as long as {least_rounds} rounds take.");
        }
    })?;
    results.lines.iter_mut().try_for_each(add_peak_heaps)?;
    Ok(results)
}

/// Counting allocations would slow the timed code, so another program does it.
fn add_peak_heaps(Line { info, entries, .. }: &mut Line) -> Result<()> {
    if !info.job.compares_solvers() {
        return Ok(());
    }
    let timed: Vec<&mut Entry> = entries.iter_mut().filter(|entry| entry.skip.is_none()).collect();
    let mut footprint = Command::new(env!("CARGO_BIN_EXE_footprint"));
    let output = footprint.arg(info.label()).args(timed.iter().map(|it| &it.contender)).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    for (entry, bytes) in timed.into_iter().zip(String::from_utf8(output.stdout)?.lines()) {
        entry.peak_heap_bytes = Some(bytes.parse()?);
    }
    Ok(())
}

/// Has criterion analyse the turns of one workload, and links each entry to its page there.
fn hand_to_criterion(criterion: &mut Criterion, line: &mut Line) {
    let started = SystemTime::now() - Duration::from_secs(2);
    let label = line.info.label();
    let mut group = criterion.benchmark_group(&label);
    // Nothing runs, so these times only keep criterion from asking for more. With `--quick` it
    // stops at its first sample.
    let time =
        if has_flag("--quick") { Duration::from_nanos(1) } else { Duration::from_millis(50) };
    group.sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_nanos(1));
    group.measurement_time(time);
    for entry in &mut line.entries {
        let Some(samples) = samples_for_criterion(entry) else { continue };
        let mut in_turn = samples.iter().cycle();
        group.sample_size(samples.len()).bench_function(&entry.contender, |bencher| {
            replay(bencher, *in_turn.next().expect("a cycle has no end"));
        });
        entry.criterion_page = criterion_page(&label, &entry.contender, started);
    }
}

/// The time of each turn, scaled so that their mean is the time on the page. A plain mean would
/// take in the machine's slow phases, and criterion would print a second time for the benchmark.
fn samples_for_criterion(entry: &Entry) -> Option<Vec<f64>> {
    let time = entry.nanoseconds()?;
    if has_flag("--quick") {
        return Some(vec![time; LEAST_SAMPLES]);
    }
    let count = entry.samples.len().max(LEAST_SAMPLES);
    let turns = entry.samples.iter().cycle().take(count);
    let scale = time * count as f64 / turns.clone().sum::<f64>();
    Some(turns.map(|turn| turn * scale).collect())
}

fn replay(bencher: &mut Bencher, nanoseconds: f64) {
    bencher.iter_custom(|iterations| {
        // criterion warms up until its own clock has moved.
        let start = Instant::now();
        while start.elapsed() < Duration::from_micros(50) {}
        Duration::from_secs_f64(nanoseconds * iterations as f64 / 1e9)
    });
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
