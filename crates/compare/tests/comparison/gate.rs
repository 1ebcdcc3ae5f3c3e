//! `against`: what fails a run, and what does not.

use std::path::Path;
use std::time::Duration;

use jailbreak_compare::unstable::Results;
use jailbreak_compare::{Comparison, Gate, MapJob};
use tempfile::tempdir;

use crate::solvers::{MINE, QUIRKS, Quirks, tiny_maze};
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

    let now_skipped = against(&run(100.0), &run(0.0), 15.0).unwrap();
    assert!(now_skipped.has_regression());
    let gap = "bitset on jailbreak-noise-100: not compared, because it was timed before, \
               and is skipped now: too slow";
    assert_has(&now_skipped.to_string(), &[gap]);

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
fn each_gate_looks_at_its_own_figures_and_fails_where_it_cannot_compare_them() {
    let run = |time: f64, steps: f64| {
        let mut run = made_up(&["deque"], &[("noise", &[time])]);
        run.lines[0].entries[0].steps_per_cell = Some(steps);
        run.lines[0].info.hash = Some("h1".into());
        run
    };
    let fails = |before: &Results, after: &Results| {
        let gates = [Gate::Work, Gate::Time, Gate::Both];
        gates.map(|gate| against_with(before, after, 15.0, gate).unwrap().0.has_regression())
    };
    let (before, busier) = (run(100.0, 1.0), run(100.0, 1.2));
    assert_eq!(fails(&before, &busier), [true, false, true]);
    assert_eq!(fails(&before, &run(200.0, 1.1)), [false, true, true]);
    let finding = "deque does more work on jailbreak-noise-100: \
                   10,000 queue pops → 12,000 queue pops, +20%";
    assert_has(&against(&before, &busier, 15.0).unwrap().to_string(), &[finding]);

    type Edit = fn(&mut Results);
    let edits: [(Edit, _, _); 5] = [
        (
            |run| run.machine.solvers.iter_mut().for_each(|it| it.work_unit = "hops".into()),
            [true, false, true],
            "counted queue pops, and this one counts hops; measure the earlier run again",
        ),
        (|run| run.machine.clock = "sand".into(), [false, true, true], "another clock; measure"),
        (|run| run.lines[0].info.hash = Some("h2".into()), [true; 3], "the same maps; measure"),
        (|run| run.lines[0].entries[0].steps_per_cell = None, [true, false, true], "are not now"),
        (|run| run.lines[0].entries[0].steps_per_cell = Some(0.0), [true, false, true], "not now"),
    ];
    for (edit, failing, reason) in edits {
        let mut after = before.clone();
        edit(&mut after);
        assert_eq!(fails(&before, &after), failing, "{reason}");
        let (report, page) = against_with(&before, &after, 15.0, Gate::Both).unwrap();
        for text in [report.to_string(), page] {
            assert_has(&text, &["deque on jailbreak-noise-100: not compared", reason]);
        }
    }
    let uncounted = run(100.0, 0.0);
    assert_eq!(fails(&uncounted, &uncounted), [true, false, false]);
}

#[test]
fn the_times_of_the_first_schemas_fail_the_gate_until_they_are_measured_again() {
    for schema in ["tests/schema-1", "tests/schema-2"] {
        let old = Results::load(Path::new(schema)).unwrap();
        let today = Results { machine: made_up(&[], &[]).machine, ..old.clone() };
        let (report, _) = against_with(&old, &today, 15.0, Gate::Time).unwrap();
        assert!(report.has_regression());
        assert_has(&report.to_string(), &["another clock; measure the earlier run again"]);
    }
}

#[test]
fn the_counts_that_a_gate_needs_are_taken_however_short_the_run() {
    // Of more than eight files, a very short run would take a sample.
    let add = |all: Comparison, number| all.cases(&format!("{number}.in"), tiny_maze());
    let comparison = (0..10).fold(Comparison::of([MINE]), add);
    let (before, after) = (tempdir().unwrap(), tempdir().unwrap());
    let mut earlier = Vec::new();
    QUIRKS.set(Quirks { steps: 100, ..Quirks::default() });
    for number in 0..10 {
        add(Comparison::of([MINE]), number).seconds(1e-6).run(&before).unwrap();
        earlier.push(Results::load(before.path()).unwrap());
    }
    let lines = earlier.iter().flat_map(|run| run.lines.clone()).collect();
    let before = crate::saved(&Results { lines, ..earlier.remove(0) });

    let comparison = comparison.seconds(1e-6).against(&before);
    for (steps, gate, fails, finding) in [
        (100, Gate::Work, false, "0 with more work, 0 with less, and 10 within"),
        (200, Gate::Work, true, "10 with more work"),
        (100, Gate::Time, true, "mine on 9.in: not compared, because it was timed before"),
    ] {
        // This makes it too slow to be timed.
        QUIRKS.set(Quirks { steps, delay: Duration::from_millis(2), ..Quirks::default() });
        let report = comparison.clone().gate(gate).run(&after).unwrap();
        assert_has(&report.to_string(), &["Skipped mine on 10 of 10", finding]);
        assert_eq!(report.has_regression(), fails);
    }
}

#[test]
fn an_added_solver_that_is_too_slow_in_both_runs_does_not_slip_through_the_gate() {
    let solvers = [MINE, jailbreak::algorithm("bitset").unwrap()];
    let comparison = Comparison::of(solvers).cases("a", tiny_maze()).seconds(0.01);
    let (before, after) = (tempdir().unwrap(), tempdir().unwrap());
    let slow = Quirks { steps: 100, delay: Duration::from_millis(2), ..Quirks::default() };
    QUIRKS.set(slow);
    comparison.run(&before).unwrap();
    QUIRKS.set(Quirks { steps: 200, ..slow });
    for (gate, finding) in
        [(Gate::Work, "mine does more work on a"), (Gate::Time, "mine on a: not compared")]
    {
        let report = comparison.clone().against(&before).gate(gate).run(&after).unwrap();
        assert!(report.has_regression());
        assert_has(&report.to_string(), &["Skipped mine", finding]);
    }
}

#[test]
fn a_file_that_was_edited_left_out_or_given_another_job_fails_the_gate_by_name() {
    let with_a =
        Comparison::of(jailbreak::algorithm("deque")).cases("a", tiny_maze()).seconds(0.01);
    let (before, after) = (tempdir().unwrap(), tempdir().unwrap());
    with_a.clone().map("b", stripes(4)).run(&before).unwrap();
    let with_a = with_a.against(&before).gate(Gate::Work);
    for (comparison, reason) in [
        (with_a.clone().map("b", stripes(5)), "the earlier run does not show the same maps"),
        (
            with_a.clone().map("b", stripes(4)).job(MapJob::Route),
            "the earlier run gave it another job",
        ),
        (with_a.left_out("b", "it is damaged"), "the file was left out: it is damaged"),
    ] {
        let report = comparison.run(&after).unwrap();
        assert!(report.has_regression());
        assert_has(&report.to_string(), &[&format!("deque on b: not compared, because {reason}")]);
    }
}

#[test]
fn other_machines_and_benchmarks_that_were_not_asked_for_are_named() {
    let run = || made_up(&["deque"], &[("noise", &[100.0]), ("maze", &[100.0]), ("yard", &[1.0])]);
    assert_eq!(against(&run(), &run(), 15.0).unwrap().warnings(), [""; 0]);

    let (mut before, mut after) = (run(), run());
    (before.machine.processor, before.machine.vector_level) = ("Z80\x1b[2J".into(), "none".into());
    after.lines.pop();
    let (report, page) = against_with(&before, &after, 15.0, Gate::Both).unwrap();
    assert!(!report.has_regression());
    let warnings = ["machine: Z80\\u{1b}[2J", "vector level: none", "lacks 1 benchmark"];
    assert_has(&report.warnings().join("\n"), &warnings);
    assert_has(&page, &["jailbreak-yard-100 with deque: in the earlier run, and not in this one"]);
}

#[test]
fn nothing_in_common_is_an_error_and_the_page_says_so() {
    let (folder, on) =
        (tempdir().unwrap(), |name| Comparison::new().map(name, stripes(4)).seconds(0.01));
    on("a").run(&folder).unwrap();
    let error = on("b").against(&folder).run(&folder).unwrap_err();
    let page = read(&folder, "index.html");
    assert!(!page.contains("0 slower"));
    [error.to_string(), page]
        .iter()
        .for_each(|text| assert_has(text, &["nothing can be compared"]));
}

/// The slowdowns are far beyond any noise, so this does not hang on the machine.
#[test]
fn a_slowdown_fails_the_run_only_if_it_is_still_there_when_timed_again() {
    let case = jailbreak::Maze::new(stripes(101)).unwrap().into();
    let comparison = Comparison::of([MINE]).cases("stripes", vec![case]).seconds(0.2);
    let (before, after) = (tempdir().unwrap(), tempdir().unwrap());
    comparison.run(&before).unwrap();
    let comparison = comparison.against(&before).threshold(1000.0);
    let slow = Quirks { delay: Duration::from_millis(10), ..Quirks::default() };
    for (stays_slow, verdict) in [(true, "timed again +"), (false, "0 slower")] {
        QUIRKS.set(slow);
        let mut progress = |activity: &str| {
            if activity.contains("again") && !stays_slow {
                QUIRKS.take();
            }
        };
        let report = comparison.run_with_progress(&after, &mut progress).unwrap();
        assert_has(&report.to_string(), &[verdict]);
        assert_has(&read(&after, "index.html"), &["<small>noise ", "<small>again "]);
        assert_eq!(report.has_regression(), stays_slow);
    }
}
