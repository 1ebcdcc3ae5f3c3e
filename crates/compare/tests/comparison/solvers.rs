//! Solvers from outside the workspace: right, wrong, slow and threaded ones, and the docs' recipes.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use jailbreak::{Algorithm, Counter, Driver, Field, Grid, Query, Solver};
use jailbreak_bench::suite::{enter, specs};
use jailbreak_compare::unstable::{Budget, Job, Race, Results, SEED};
use jailbreak_compare::{Comparison, Gate, MapJob};
use tempfile::tempdir;

use crate::{assert_has, read, stripes};

#[path = "../../examples/own_solver.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod example;

/// How [`MINE`] departs from the default solver, on this test's thread.
#[derive(Clone, Copy, Default)]
pub(crate) struct Quirks {
    /// What it counts for each search.
    pub(crate) steps: usize,
    /// How long each search dawdles, and the next one besides.
    pub(crate) delay: Duration,
    pub(crate) delay_once: Duration,
    pub(crate) is_off_by_one: bool,
    pub(crate) panics: bool,
    pub(crate) uses_a_thread: bool,
}

thread_local! {
    pub(crate) static QUIRKS: Cell<Quirks> = Cell::default();
}

pub(crate) const MINE: Algorithm =
    Algorithm::new("mine", || Driver::new(Quirky(jailbreak::DEFAULT.solver())));

struct Quirky(Driver);

impl Solver for Quirky {
    fn search(&mut self, grid: &Grid, query: &Query, field: &mut Field, steps: &impl Counter) {
        let quirks = QUIRKS.get();
        QUIRKS.set(Quirks { delay_once: Duration::ZERO, ..quirks });
        assert!(!quirks.panics, "out of {}", "luck");
        let dawdle = || {
            let start = Instant::now();
            while start.elapsed() < quirks.delay + quirks.delay_once {}
        };
        match quirks.uses_a_thread {
            true => std::thread::scope(|scope| drop(scope.spawn(dawdle))),
            false => dawdle(),
        }
        self.0.search(grid, query, field);
        steps.count(quirks.steps);
        if quirks.is_off_by_one {
            let labels = grid.points().filter_map(|at| Some((at, field.get(at)?)));
            let (last, distance) = labels.last().unwrap();
            field.set(last, distance + 1);
        }
    }
}

/// One maze of three cells, which a turn solves thousands of times.
pub(crate) fn tiny_maze() -> Vec<jailbreak::Case> {
    jailbreak::parse("3 1\n010\n").unwrap()
}

#[test]
fn the_docs_own_solver_runs_in_every_job_and_gets_counts_pictures_and_the_work_gate() {
    let program = read("examples", "own_solver.rs");
    assert_has(&read("../../docs", "compare.md"), &[&program[program.find("use ").unwrap()..]]);

    let alone = || Comparison::of([example::MINE]).seconds(0.01);
    let prisons = jailbreak::parse(read("../../examples", "prison.in")).unwrap();
    let on_maps = [MapJob::Field, MapJob::Route, MapJob::Join]
        .map(|job| alone().map("a", stripes(9)).job(job));
    for comparison in
        on_maps.into_iter().chain([alone().cases("a", prisons), alone().cases("a", tiny_maze())])
    {
        let folder = tempdir().unwrap();
        comparison.run(&folder).unwrap();
        assert_has(&read(&folder, "index.html"), &["<figcaption><b>two-stacks</b>"]);
        let again = comparison.against(&folder).gate(Gate::Work).threshold(0.0).run(&folder);
        assert_has(&again.unwrap().to_string(), &["0 with more work, 0 with less, and 1 within"]);
    }
}

#[test]
fn a_wrong_or_panicking_solver_fails_the_run_and_leaves_its_map_with_a_command() {
    let on_map = |job| Comparison::of([MINE]).map("a", stripes(9)).job(job);
    let on_maze = Comparison::of([MINE]).cases("a", tiny_maze());
    let wrong = Quirks { is_off_by_one: true, ..Quirks::default() };
    let panicking = Quirks { panics: true, ..Quirks::default() };
    let maze = "3 1\n010\n";
    let map = &*(".........\n#########\n".repeat(4) + ".........\n");
    for (quirks, comparison, content, parts) in [
        (
            wrong,
            on_maze,
            maze,
            ["task 1: it gives 2, and deque gives 1", "solve FILE --solver deque"],
        ),
        (
            wrong,
            on_map(MapJob::Field),
            map,
            ["(0, 5) to (8, 8) it gives 5, and deque gives 4", "field FILE --from 0,5"],
        ),
        (
            panicking,
            on_map(MapJob::Route),
            map,
            ["mine panicked on a: out of luck", "route FILE --from"],
        ),
        (
            panicking,
            on_map(MapJob::Join),
            map,
            ["mine panicked on a: out of luck", "join FILE --at"],
        ),
    ] {
        QUIRKS.set(quirks);
        let folder = tempdir().unwrap();
        let error = comparison.run(&folder).unwrap_err();
        assert!(error.is_wrong_result());
        let message = error.to_string();
        let path = message.split("The map is in ").nth(1).unwrap().split(". This").next().unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), content);
        assert_has(&message.replace(path, "FILE"), &parts);
    }
}

#[test]
fn one_slow_search_takes_no_solver_out_of_the_run() {
    QUIRKS.set(Quirks { delay_once: Duration::from_millis(20), ..Quirks::default() });
    let comparison = Comparison::of([MINE]).map("a", stripes(30)).seconds(0.01);
    assert_has(&comparison.run(tempdir().unwrap()).unwrap().to_string(), &["  mine on a: "]);
}

#[test]
fn the_slowest_is_left_out_although_it_comes_first() {
    QUIRKS.set(Quirks { delay: Duration::from_millis(5), ..Quirks::default() });
    let solvers = [MINE, jailbreak::algorithm("bitset").unwrap()];
    let comparison = Comparison::of(solvers).cases("a", tiny_maze()).seconds(0.01);
    let report = comparison.run(tempdir().unwrap()).unwrap().to_string();
    assert_has(&report, &["  bitset on a: ", "Skipped mine on a: one turn would take about"]);
}

#[test]
fn a_solver_with_threads_is_timed_by_the_wall_clock_even_if_it_counts_its_steps() {
    let delay = Duration::from_millis(2);
    QUIRKS.set(Quirks { steps: 1, delay, uses_a_thread: true, ..Quirks::default() });
    let case = jailbreak::Maze::new(stripes(101)).unwrap().into();
    let folder = tempdir().unwrap();
    Comparison::of([MINE]).cases("a", vec![case]).seconds(0.01).run(&folder).unwrap();
    let entry = &Results::load(folder.path()).unwrap().lines[0].entries[0];
    assert!(entry.is_wall_time && entry.nanoseconds().unwrap() >= 2e6, "{entry:?}");
}

#[test]
fn every_contender_of_cargo_bench_is_right_in_every_job() {
    let mut specs = specs();
    specs.sort_by_key(|spec| (spec.job, spec.side));
    specs.dedup_by_key(|spec| spec.job);
    for mut spec in specs {
        spec.side = match spec.job {
            Job::Near => spec.side,
            _ => 32,
        };
        let workload = spec.workload(SEED);
        assert!(workload.info.maps >= 16);
        let mut race = Race::new(Budget::for_rounds(Duration::ZERO, 0));
        enter(&mut race, &workload, &spec.contenders()).unwrap();
        race.check(&mut |_| ()).unwrap();
    }
}

/// Follows both recipes of docs/benchmarks.md in a copy of the workspace.
#[test]
#[ignore = "checks a copy of the workspace with cargo"]
fn the_recipes_for_adding_a_solver_compile() {
    let root = Path::new("../..").canonicalize().unwrap();
    let folder = tempdir().unwrap();
    let copy = folder.path().join("jailbreak");
    let shell = |within: &Path, script: &str| {
        let status = Command::new("sh")
            .args(["-ec", script])
            .env("COPY", &copy)
            .current_dir(within)
            .status();
        assert!(status.unwrap().success(), "{script}");
    };
    shell(
        &root,
        r#"mkdir "$COPY"; tar -c --exclude=./target --exclude=./.git . | tar -xm -C "$COPY""#,
    );
    let docs = read(&root, "docs/benchmarks.md");
    let replace = |file: &str, old: &str, new: &str| {
        let text = read(&copy, file);
        assert_has(&text, &[old]);
        fs::write(copy.join(file), text.replacen(old, new, 1)).unwrap();
    };
    let add = |file: &str, after: &str, line: &str| {
        assert_has(&docs, &[&format!("| `{file}`"), &format!("`{line}` |")]);
        replace(file, after, &format!("{after}\n{line}"));
    };

    shell(&copy, "mkdir -p ../mine/src");
    let manifest = "[package]\nname = \"mine\"\nedition = \"2024\"\n\
                    [dependencies]\njailbreak.path = \"../jailbreak/crates/jailbreak\"\n";
    fs::write(copy.join("../mine/Cargo.toml"), manifest).unwrap();
    let program = read("examples", "own_solver.rs");
    let (head, rest) = program.split_once("fn main()").unwrap();
    let library = head.replace("use jailbreak_compare::{Comparison, Error};", "")
        + rest.split_once("\n}\n").unwrap().1;
    fs::write(copy.join("../mine/src/lib.rs"), library).unwrap();
    add("benches/Cargo.toml", "[dependencies]", r#"mine.path = "../../mine""#);
    add("benches/src/contenders.rs", "const GUESTS: &[Algorithm] = &[", "mine::MINE,");

    let copying = "cp -r crates/solvers/deque crates/solvers/stacks";
    assert_has(&docs, &[copying]);
    shell(&copy, copying);
    replace("crates/solvers/stacks/Cargo.toml", "jailbreak-deque", "jailbreak-stacks");
    replace("crates/solvers/stacks/src/lib.rs", r#"new("deque""#, r#"new("stacks""#);
    let dependency = r#"jailbreak-stacks.path = "../solvers/stacks""#;
    add("crates/jailbreak/Cargo.toml", "[dependencies]", dependency);
    add(
        "crates/jailbreak/src/lib.rs",
        "jailbreak_relax::ALGORITHM,",
        "jailbreak_stacks::ALGORITHM,",
    );

    // With these arguments and this folder, it reuses the dependencies that clippy has checked.
    let mut check = Command::new(env!("CARGO"));
    check.args(["check", "--quiet", "--workspace", "--bench", "compare", "--target-dir"]);
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    assert!(check.arg(target).current_dir(&copy).status().unwrap().success());
}
