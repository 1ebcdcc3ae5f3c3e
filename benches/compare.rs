//! `cargo bench`: runs every contender on every workload under criterion, then writes the report.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use criterion::{Criterion, PlottingBackend, SamplingMode, Throughput};
use jailbreak_bench::report;
use jailbreak_bench::results::{Machine, Results, Row, latest_folder};
use jailbreak_bench::runner::{Footprint, Pool};
use jailbreak_bench::workload::{Workload, workloads};

const SAMPLES: usize = 10;
/// A contender that needs longer than this for one pass over a pool is skipped there.
const PASS_LIMIT: Duration = Duration::from_secs(1);

fn main() -> Result<()> {
    let mut criterion = Criterion::default()
        .plotting_backend(PlottingBackend::Plotters)
        .sample_size(SAMPLES)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(300))
        .nresamples(2000)
        .configure_from_args();
    let other_modes = ["--list", "--test", "--profile-time", "--load-baseline"];
    if option("--bench").is_none() || other_modes.iter().any(|mode| option(mode).is_some()) {
        register_without_report(&mut criterion);
        return Ok(());
    }

    let selected = selected_benchmarks()?;
    if selected.is_empty() {
        eprintln!("No benchmark matches; `cargo bench -- --list` shows their names.");
        return Ok(());
    }
    // From here on the old report is out of date, even if this run fails.
    let folder = latest_folder();
    report::remove(&folder)?;
    let mut results = Results::new(Machine::here(selected.len())?);
    for workload in workloads() {
        let mut names = workload.contenders();
        names.retain(|name| selected.contains(&format!("{}/{name}", workload.name())));
        if !names.is_empty() {
            measure(&mut criterion, workload, &names, &mut results)?;
        }
    }
    criterion.final_summary();
    results.save(&folder)?;
    println!("{}", report::write(&Results::load(&folder)?, &folder)?);
    Ok(())
}

/// The value of one of criterion's options, or whatever follows a flag.
fn option(name: &str) -> Option<String> {
    let arguments = std::env::args()
        .flat_map(|argument| argument.splitn(2, '=').map(String::from).collect::<Vec<_>>());
    let mut rest = arguments.skip_while(|argument| argument != name);
    rest.next().map(|_| rest.next().unwrap_or_default())
}

/// Asks criterion itself which benchmarks the filter selects.
fn selected_benchmarks() -> Result<HashSet<String>> {
    let listing = Command::new(std::env::current_exe()?)
        .args(std::env::args_os().skip(1))
        .arg("--list")
        .output()?;
    ensure!(listing.status.success(), "{}", String::from_utf8_lossy(&listing.stderr));
    let listing = String::from_utf8(listing.stdout)?;
    Ok(listing
        .lines()
        .filter_map(|line| line.strip_suffix(": benchmark"))
        .map(String::from)
        .collect())
}

fn register_without_report(criterion: &mut Criterion) {
    for workload in workloads() {
        let pool = std::cell::LazyCell::new(|| Pool::new(workload));
        let mut group = criterion.benchmark_group(workload.name());
        for name in workload.contenders() {
            group.bench_function(name, |bencher| bencher.iter(pool.pass(name)));
        }
    }
}

fn measure(
    criterion: &mut Criterion,
    workload: Workload,
    names: &[&'static str],
    results: &mut Results,
) -> Result<()> {
    let (pool, started) = (Pool::new(workload), SystemTime::now());
    let checked: Vec<_> =
        names.iter().map(|name| pool.check(name, PASS_LIMIT)).collect::<Result<_>>()?;
    let folder = criterion_folder().join(workload.name());
    let in_baseline = |name: &str| {
        option("--baseline")
            .or(option("-b"))
            .is_none_or(|baseline| folder.join(name).join(baseline).exists())
    };
    // criterion's own error is the right one where a whole workload has no such baseline.
    let baseline_is_known = names.iter().any(|name| in_baseline(name));

    let mut group = criterion.benchmark_group(workload.name());
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(workload.maps as u64));
    let wanted = if option("--quick").is_some() {
        2
    } else {
        option("--sample-size").map_or(Ok(SAMPLES), |size| size.parse())?
    };
    let mut measured = Vec::new();
    for (&name, pass_time) in names.iter().zip(checked) {
        let mut row = Row::new(workload, name);
        if pass_time > PASS_LIMIT {
            row.skipped = format!(
                "one pass would take about {:.1} s; the limit is {} s",
                pass_time.as_secs_f64(),
                PASS_LIMIT.as_secs_f64()
            );
        } else if baseline_is_known && !in_baseline(name) {
            row.skipped = "the baseline does not have it".to_owned();
        }
        if !row.skipped.is_empty() {
            println!("{}/{name}: skipped: {}", workload.name(), row.skipped);
            measured.push((row, Vec::new(), None));
            continue;
        }

        // criterion's files are private, so the report takes its samples as they are handed over.
        let (mut pass, mut samples) = (pool.pass(name), Vec::new());
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|passes| {
                let start = Instant::now();
                (0..passes).for_each(|_| pass());
                let time = start.elapsed();
                samples.push(time.as_nanos() as f64 / (passes as f64 * workload.maps as f64));
                time
            });
        });
        let page = folder.join(name).join("report/index.html");
        if page.metadata().and_then(|page| page.modified()).is_ok_and(|time| time >= started) {
            row.link_to(&page);
        }
        // The earlier ones were the warm-up.
        measured.push((row, samples.split_off(samples.len().saturating_sub(wanted)), Some(pass)));
    }

    let ran = measured.iter().filter(|(.., pass)| pass.is_some()).map(|(row, ..)| &*row.contender);
    let mut footprints = footprints(workload, ran)?.into_iter();
    for (mut row, samples, pass) in measured {
        if let Some(mut pass) = pass {
            row.set_footprint(footprints.next());
            // Samples in a row see the same load on the machine. One more pass, later, shows its drift.
            let start = Instant::now();
            pass();
            row.recheck_ns_per_map =
                Some((start.elapsed().as_nanos() / workload.maps as u128) as f64);
        }
        results.add(row, &samples);
    }
    Ok(())
}

/// Counting allocations would slow the timed code, so another program does it.
fn footprints<'a>(
    workload: Workload,
    solvers: impl Iterator<Item = &'a str>,
) -> Result<Vec<Footprint>> {
    if !workload.job.compares_solvers() {
        return Ok(Vec::new());
    }
    let output = Command::new(env!("CARGO_BIN_EXE_footprint"))
        .arg(workload.name())
        .args(solvers)
        .output()?;
    serde_json::from_slice(&output.stdout)
        .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

fn criterion_folder() -> PathBuf {
    let in_target = || PathBuf::from(env!("CARGO_TARGET_TMPDIR")).with_file_name("criterion");
    std::env::var_os("CRITERION_HOME").map_or_else(in_target, PathBuf::from)
}
