//! The comparison from outside. Nothing here depends on how fast anything is.

mod page;

use std::fs;
use std::path::Path;

use jailbreak::{Algorithm, Cell, Field, Grid, Place, Scratch, Solver};
use jailbreak_compare::internal::{Earlier, Job, Machine, Results, Row, write_report};
use jailbreak_compare::{Comparison, Report};
use tempfile::tempdir;

const SCHEMA_1: &str = "tests/schema-1";

/// A run in which each solver on each family took that many nanoseconds in every round.
/// 0 stands for skipped.
fn made_up(solvers: &[&str], families: &[(&str, &[f64])]) -> Results {
    let mut measured = Vec::new();
    for (family, times) in families {
        for (name, &time) in solvers.iter().zip(*times) {
            let skipped = if time == 0.0 { "too slow" } else { "" }.to_owned();
            let row = Row {
                contender: name.to_string(),
                skipped,
                ..Row::new(Job::Jailbreak, family, 100, 1)
            };
            measured.push((row, vec![time; if time == 0.0 { 0 } else { 10 }]));
        }
    }
    let machine = Machine::here(jailbreak::ALGORITHMS, measured.len()).unwrap();
    Results::new(Machine { debug_build: false, control_ns: Some(1000.0), ..machine }, measured)
}

fn summary(results: &Results) -> String {
    write_report(results, None, tempdir().unwrap().path()).unwrap().to_string()
}

fn against(before: &Results, after: &Results, threshold: f64) -> anyhow::Result<Report> {
    let folder = tempdir().unwrap();
    before.save(folder.path()).unwrap();
    write_report(after, Some(&Earlier::load(folder.path(), threshold)?), folder.path())
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

fn read(folder: impl AsRef<Path>, name: &str) -> String {
    fs::read_to_string(folder.as_ref().join(name)).unwrap()
}

fn stripes(side: usize) -> Grid {
    Grid::from_fn(side, side, |(row, _)| [Cell::Floor, Cell::Door][row % 2]).unwrap()
}

#[test]
fn solvers_are_ranked_by_geometric_mean_and_one_that_missed_a_workload_gets_no_rank() {
    let results = made_up(
        &["bitset", "regions", "deque", "relax"],
        &[("noise", &[100.0, 50.0, 800.0, 1.0]), ("maze", &[100.0, 204.0, 200.0, 0.0])],
    );
    let expected = "\
Jailbreak: bitset and regions tie for first place. bitset is on average 4.0× as fast as deque.

Jailbreak (noise and maze, 100 × 100), speed against deque
   1= bitset     4.0×  3.92–4.08
   1= regions    4.0×  3.88–4.04
   3. deque      1.0×
      relax      800×  ran 1 of 2

Skipped relax on jailbreak-maze-100: too slow.";
    assert_has(&summary(&results), &[expected]);
}

#[test]
fn the_headline_never_compares_the_baseline_with_itself() {
    for (solvers, times, headline) in [
        (
            ["deque", "relax"],
            [10.0, 20.0],
            "deque is the fastest. Next is relax, 0.50× as fast as deque.",
        ),
        (["bitset", "deque"], [10.0, 20.0], "bitset is the fastest, 2.0× as fast as deque."),
        (["deque", "relax"], [100.0, 101.0], "deque and relax tie for first place.\n"),
        (["deque", "relax"], [10.0, 0.0], "only deque ran all of it"),
        (["bitset", "deque"], [10.0, 0.0], "only bitset ran all of it"),
        (["bitset", "deque"], [0.0, 0.0], "No solver was timed"),
    ] {
        assert_has(&summary(&made_up(&solvers, &[("noise", &times)])), &[headline]);
    }
}

#[test]
fn a_regression_must_exceed_the_threshold_the_noise_and_the_machines_own_change() {
    let run = |time: f64| made_up(&["bitset", "deque"], &[("noise", &[time, 900.0])]);
    let is_slower = |after: &Results, threshold| {
        against(&run(100.0), after, threshold).unwrap().has_regression()
    };
    assert!(is_slower(&run(130.0), 15.0) && is_slower(&run(110.0), 5.0));
    assert!(!is_slower(&run(110.0), 15.0) && !is_slower(&run(130.0), 40.0));
    assert!(!is_slower(&run(101.0), 0.0) && !is_slower(&run(50.0), 15.0));

    let mut noisy = run(130.0);
    (noisy.rows[0].ci95_low_ns_per_map, noisy.rows[0].ci95_high_ns_per_map) =
        (Some(70.0), Some(240.0));
    let mut on_a_slow_day = run(130.0);
    on_a_slow_day.machine.control_ns = Some(1300.0);
    assert!(!is_slower(&noisy, 15.0) && !is_slower(&on_a_slow_day, 15.0));

    let mut now_skipped = run(0.0);
    now_skipped.rows[0].trial_ns_per_map = Some(5000.0);
    assert!(is_slower(&now_skipped, 15.0));

    let report = against(&run(100.0), &run(340.0), 15.0).unwrap().to_string();
    assert_has(
        &report,
        &["1 slower, 0 faster", "bitset is slower on jailbreak-noise-100: 100 ns → 340 ns, +240%"],
    );
}

#[test]
fn on_a_noisy_machine_the_other_solvers_show_who_became_slower() {
    let run = |times: [f64; 3]| {
        let mut run = made_up(&["bitset", "deque", "relax"], &[("noise", &times)]);
        for row in &mut run.rows {
            row.ci95_low_ns_per_map = row.mean_ns_per_map.map(|time| time / 1.7);
            row.ci95_high_ns_per_map = row.mean_ns_per_map.map(|time| time * 1.7);
        }
        run
    };
    for (after, verdict) in [
        ([130.0, 100.0, 100.0], "1 slower"),
        ([195.0, 150.0, 150.0], "1 slower"),
        ([165.0, 150.0, 145.0], "0 slower"),
        ([100.0, 50.0, 50.0], "0 slower"),
        ([200.0, 200.0, 200.0], "3 slower"),
    ] {
        assert_has(&against(&run([100.0; 3]), &run(after), 15.0).unwrap().to_string(), &[verdict]);
    }
}

#[test]
fn other_machines_and_maps_get_a_warning_and_nothing_in_common_is_an_error() {
    let run = || made_up(&["deque"], &[("noise", &[100.0]), ("maze", &[100.0])]);
    assert_eq!(against(&run(), &run(), 15.0).unwrap().warnings(), [""; 0]);

    let (mut before, mut after) = (run(), run());
    (before.machine.processor, before.machine.vector_level) = ("Z80\x1b[2J".into(), "none".into());
    (before.rows[1].pool_hash, after.rows[1].pool_hash) = ("h1".into(), "h2".into());
    let warnings = against(&before, &after, 15.0).unwrap().warnings().join("\n");
    assert_has(
        &warnings,
        &["machine: Z80\\u{1b}[2J", "vector level: none", "jailbreak-maze-100 have changed"],
    );

    let error = against(&run(), &made_up(&["deque"], &[("yard", &[1.0])]), 15.0).unwrap_err();
    assert_has(&error.to_string(), &["nothing can be compared"]);
}

#[test]
fn results_of_schema_1_open_whole_and_their_columns_stay() {
    let (old, folder) = (Results::load(Path::new(SCHEMA_1)).unwrap(), tempdir().unwrap());
    assert_has(
        &summary(&old),
        &["Jailbreak: auto is the fastest", "Skipped relax on jailbreak-noise-1024"],
    );
    old.save(folder.path()).unwrap();
    for file in ["results.csv", "samples.csv"] {
        let (before, after) = (read(SCHEMA_1, file), read(&folder, file));
        assert_eq!(before.lines().count(), after.lines().count());
        assert!(before.lines().zip(after.lines()).all(|(before, after)| after.starts_with(before)));
    }
    let report = against(&old, &made_up(&["deque"], &[("noise", &[900_000.0])]), 15.0).unwrap();
    assert!(report.has_regression());
    assert_has(&report.warnings().join("\n"), &["method of timing: schema 1"]);
}

#[test]
fn saved_results_load_whole_and_damaged_ones_are_refused() {
    let (results, folder) = (made_up(&["deque"], &[("noise", &[100.0])]), tempdir().unwrap());
    results.save(folder.path()).unwrap();
    let clean = read(&folder, "results.csv");
    let load = |text: String| {
        fs::write(folder.path().join("results.csv"), text).unwrap();
        Results::load(folder.path()).map_err(|error| format!("{error:#}"))
    };
    assert_eq!(load(format!("\u{feff}{}", clean.replace('\n', "\r\n"))), Ok(results));
    for (from, to, cause) in [
        ("\n2,", "\n3,", "schema version 3"),
        (",100.0,", ",NaN,", "must be positive numbers"),
        (",", ";", "commas do not separate"),
    ] {
        assert_has(&load(clean.replace(from, to)).unwrap_err(), &["results.csv", cause]);
    }
}

/// Right, but for the last cell that it labels.
struct OffByOne(Box<dyn Solver>);

impl Solver for OffByOne {
    fn search(&mut self, grid: &Grid, source: Place, _: &[Place], field: &mut Field) {
        self.0.search(grid, source, &[], field);
        let (at, distance) =
            grid.points().filter_map(|at| Some((at, field.get(at)?))).last().unwrap();
        field.set(at, distance + 1);
    }

    fn scratch(&mut self) -> &mut Scratch {
        self.0.scratch()
    }
}

#[test]
fn a_wrong_solver_fails_the_run() {
    let wrong = Comparison::of([Algorithm::new("mine", || {
        Box::new(OffByOne(jailbreak::DEFAULT.solver()))
    })]);
    let maze = jailbreak::parse("3 1\n010\n").unwrap();
    for (comparison, message) in [
        (
            wrong.clone().cases("maze", maze),
            "mine is wrong on maze, task 1: it gives 2, and deque gives 1",
        ),
        (wrong.map("stripes", stripes(5)), "to (4, 4) it gives 3, and deque gives 2"),
    ] {
        let error = comparison.run(tempdir().unwrap()).unwrap_err();
        assert!(error.is_wrong_result());
        assert_has(&error.to_string(), &[message]);
    }
}

#[test]
fn what_is_too_slow_is_skipped_with_the_reason() {
    let folder = tempdir().unwrap();
    let report = Comparison::new().map("large", stripes(400)).seconds(1e-6).run(&folder).unwrap();
    let reasons = [
        "relax on large: its time can grow with the square",
        "deque on large: one turn takes about",
    ];
    assert_has(&report.to_string(), &reasons);
    // Such a run still opens, and may be replaced.
    Results::load(folder.path()).unwrap().save(folder.path()).unwrap();
}

#[test]
fn only_files_from_a_comparison_are_replaced() {
    let (folder, comparison) =
        (tempdir().unwrap(), Comparison::new().map("a", stripes(4)).seconds(0.05));
    comparison.run(&folder).unwrap();
    comparison.run(&folder).unwrap();
    for name in ["results.csv", "samples.csv", "machine.json", "index.html", "ranking.svg"] {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(name), "mine").unwrap();
        let error = comparison.run(&folder).unwrap_err().to_string();
        assert_has(&error, &[name, "was not written by compare"]);
        assert_eq!(
            (read(&folder, name).as_str(), fs::read_dir(&folder).unwrap().count()),
            ("mine", 1)
        );
    }
}

#[test]
fn names_stay_text_on_the_terminal_the_page_and_the_csv() {
    let folder = tempdir().unwrap();
    let comparison = Comparison::new().map("=<b>\x1b[2J\n", stripes(4)).seconds(1e-6);
    assert_has(&comparison.run(&folder).unwrap().to_string(), &["./=<b>\\u{1b}[2J\\n"]);
    assert_has(&read(&folder, "results.csv"), &[",./=<b>\\u{1b}[2J\\n,"]);
    assert_has(&read(&folder, "index.html"), &["./=&#60;b&#62;\\u{1b}[2J\\n"]);

    for (name, cause) in [("=1+1", "must be plain text"), ("deque", "two solvers are named deque")]
    {
        let named = comparison.clone().solver(Algorithm::new(name, || jailbreak::DEFAULT.solver()));
        assert_has(&named.run(&folder).unwrap_err().to_string(), &[cause]);
    }
}
