//! `against`: what fails a run, and what does not.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use jailbreak::{Algorithm, Counter, Driver, Field, Grid, Query, Solver};
use jailbreak_compare::internal::{Results, Skip};
use jailbreak_compare::{Comparison, Gate};
use tempfile::tempdir;

use crate::{against, against_with, assert_has, made_up, read, reloaded, stripes};

/// The same run with every interval this many times as wide either way.
fn noisy(run: &Results, factor: f64) -> Results {
    reloaded(run, |row| {
        let mean: f64 = row["mean_ns_per_map"].parse().unwrap();
        row.insert("ci95_low_ns_per_map".into(), (mean / factor).to_string());
        row.insert("ci95_high_ns_per_map".into(), (mean * factor).to_string());
    })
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

    let (mut on_a_slow_day, mut on_a_busy_day) = (run(130.0), run(130.0));
    on_a_slow_day.machine.control_ns = Some(1300.0);
    on_a_busy_day.machine.processor_share = Some(0.2);
    for after in [noisy(&run(130.0), 1.8), on_a_slow_day, on_a_busy_day] {
        let report = against(&run(100.0), &after, 15.0).unwrap();
        assert!(!report.has_regression());
        assert_has(&report.to_string(), &["0 slower, 0 faster, 1 unclear", "bitset is unclear on"]);
    }

    let mut now_skipped = run(0.0);
    assert_has(&against(&run(100.0), &now_skipped, 15.0).unwrap().to_string(), &["it was skipped"]);
    now_skipped.lines[0].entries[0].skip =
        Some(Skip { reason: "slow".into(), trial_ns: Some(5000.0) });
    assert!(is_slower(&now_skipped, 15.0));

    for (after, finding) in [
        (340.0, "bitset is slower on jailbreak-noise-100: 100 ns → 340 ns, +240%"),
        (86.0, "0 slower, 0 faster"),
        (84.0, "0 slower, 1 faster"),
    ] {
        assert_has(&against(&run(100.0), &run(after), 15.0).unwrap().to_string(), &[finding]);
    }
}

#[test]
fn on_a_noisy_machine_the_other_solvers_show_who_became_slower() {
    let run =
        |times: [f64; 3]| noisy(&made_up(&["bitset", "deque", "relax"], &[("noise", &times)]), 1.7);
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
fn each_gate_looks_at_its_own_figures_and_work_only_in_the_same_unit_on_the_same_maps() {
    let run = |time: f64, steps: f64| {
        let mut run = made_up(&["deque"], &[("noise", &[time])]);
        run.lines[0].entries[0].steps_per_cell = Some(steps);
        run.lines[0].subject.hash = Some("h1".into());
        run
    };
    let fails = |before: &Results, after: &Results| {
        let gates = [Gate::Work, Gate::Time, Gate::Both];
        gates.map(|gate| against_with(before, after, 15.0, gate).unwrap().0.has_regression())
    };
    let (mut before, busier) = (run(100.0, 1.0), run(100.0, 1.2));
    assert_eq!(fails(&before, &busier), [true, false, true]);
    assert_eq!(fails(&before, &run(200.0, 1.1)), [false, true, true]);
    let finding = "deque does more work on jailbreak-noise-100: 10,000 steps → 12,000 steps, +20%";
    assert_has(&against(&before, &busier, 15.0).unwrap().to_string(), &[finding]);

    before.machine.solvers.iter_mut().for_each(|solver| solver.work_unit = "hops".into());
    assert_eq!(fails(&before, &busier), [false; 3]);
    let (report, _) = against_with(&before, &busier, 15.0, Gate::Work).unwrap();
    assert_has(&report.to_string(), &["deque is unclear", "another unit"]);

    let mut of_unknown_maps = run(100.0, 1.0);
    of_unknown_maps.lines[0].subject.hash = None;
    assert!(!against(&of_unknown_maps, &busier, 15.0).unwrap().has_regression());
}

#[test]
fn other_machines_other_maps_and_lost_benchmarks_are_named() {
    let run = || made_up(&["deque"], &[("noise", &[100.0]), ("maze", &[100.0]), ("yard", &[1.0])]);
    assert_eq!(against(&run(), &run(), 15.0).unwrap().warnings(), [""; 0]);

    let (mut before, mut after) = (run(), run());
    (before.machine.processor, before.machine.vector_level) = ("Z80\x1b[2J".into(), "none".into());
    before.lines[1].subject.hash = Some("h1".into());
    after.lines[1].subject.hash = Some("h2".into());
    after.lines.pop();
    let (report, page) = against_with(&before, &after, 15.0, Gate::Both).unwrap();
    let changed = "jailbreak-maze-100 have changed";
    let warnings = ["machine: Z80\\u{1b}[2J", "vector level: none", changed, "lacks 1 benchmark"];
    assert_has(&report.warnings().join("\n"), &warnings);
    assert_has(&page, &["jailbreak-yard-100 with deque: in the earlier run, and gone"]);
}

#[test]
fn nothing_in_common_is_an_error_and_the_page_says_so() {
    let (folder, on) =
        (tempdir().unwrap(), |name| Comparison::new().map(name, stripes(4)).seconds(0.05));
    on("a").run(&folder).unwrap();
    let error = on("b").against(&folder).run(&folder).unwrap_err();
    let page = read(&folder, "index.html");
    assert!(!page.contains("0 slower"));
    [error.to_string(), page]
        .iter()
        .for_each(|text| assert_has(text, &["nothing can be compared"]));
}

/// How often `Repeating` does each search.
static REPEATS: AtomicU32 = AtomicU32::new(1);

struct Repeating(Driver);

impl Solver for Repeating {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, _: &impl Counter) {
        (0..REPEATS.load(Relaxed)).for_each(|_| self.0.search(grid, query, field));
    }
}

/// The slowdowns are far beyond any noise, so this does not hang on the machine.
#[test]
fn a_slowdown_fails_the_run_only_if_it_is_still_there_when_timed_again() {
    let mine = Algorithm::new("mine", || Driver::new(Repeating(jailbreak::DEFAULT.solver())));
    let comparison = Comparison::of([mine]).map("stripes", stripes(100)).seconds(0.5);
    let (before, after) = (tempdir().unwrap(), tempdir().unwrap());
    comparison.run(&before).unwrap();
    let comparison = comparison.against(&before).threshold(400.0);
    for (repeats_later, verdict) in [(30, "timed again +"), (1, "0 slower")] {
        REPEATS.store(30, Relaxed);
        let mut progress = |activity: &str| {
            if activity.contains("again") {
                REPEATS.store(repeats_later, Relaxed);
            }
        };
        let report = comparison.run_with_progress(&after, &mut progress).unwrap();
        assert_has(&report.to_string(), &[verdict]);
        assert_eq!(report.has_regression(), repeats_later > 1);
    }
}
