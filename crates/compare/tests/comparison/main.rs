//! The comparison from outside. Nothing here depends on how fast anything is.

mod gate;
mod page;
mod solvers;

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use jailbreak::{Algorithm, Cell, Grid};
use jailbreak_compare::unstable::{
    Against, Earlier, Entry, Job, Line, Machine, Origin, Results, Skip, WorkloadInfo, open_folder,
    open_folder_for_page, write_report,
};
use jailbreak_compare::{Comparison, Gate, MapJob, Report};
use tempfile::{TempDir, tempdir};

/// A run in which each solver on each family took that many nanoseconds in every round.
/// 0 stands for skipped.
fn made_up(solvers: &[&str], families: &[(&str, &[f64])]) -> Results {
    let entry = |(name, &time): (&&str, &f64)| match time {
        0.0 => Entry::skipped(name, Skip { reason: "too slow".into(), trial_ns: None }),
        _ => Entry::timed(name, vec![time; 10]),
    };
    let lines = families.iter().map(|&(family, times)| {
        let (job, name, origin) = (Job::Jailbreak, family.to_owned(), Origin::RealisticFamily);
        let info =
            WorkloadInfo { job, name, origin, size: [100; 2], maps: 1, cells: 10_000, hash: None };
        Line::new(info, solvers.iter().zip(times).map(entry).collect())
    });
    let machine = Machine::here(jailbreak::ALGORITHMS, solvers.len() * families.len()).unwrap();
    let machine = Machine { debug_build: false, control_ns: Some(1000.0), ..machine };
    Results { machine, lines: lines.collect() }
}

fn saved(results: &Results) -> TempDir {
    let folder = tempdir().unwrap();
    open_folder(folder.path(), &|_| ()).unwrap().write(&results.files().unwrap()).unwrap();
    folder
}

/// The results after an edit to each row of their file.
fn reloaded(results: &Results, edit: impl Fn(&mut HashMap<String, String>)) -> Results {
    try_reloaded(results, edit).unwrap()
}

fn try_reloaded(
    results: &Results,
    edit: impl Fn(&mut HashMap<String, String>),
) -> anyhow::Result<Results> {
    let folder = saved(results);
    let text = read(&folder, "results.csv");
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let mut writer = csv::Writer::from_path(folder.path().join("results.csv")).unwrap();
    let columns = reader.headers().unwrap().clone();
    writer.write_record(&columns).unwrap();
    for mut row in reader.deserialize().map(Result::unwrap) {
        edit(&mut row);
        writer.write_record(columns.iter().map(|column| &row[column])).unwrap();
    }
    drop(writer);
    Results::load(folder.path())
}

/// The report, and the folder with its page.
fn reported(results: &Results, against: Option<&Against>) -> anyhow::Result<(Report, TempDir)> {
    let folder = tempdir().unwrap();
    let report =
        write_report(results, against, &mut open_folder(folder.path(), &|_| ())?, Vec::new())?;
    Ok((report, folder))
}

fn summary(results: &Results) -> String {
    reported(results, None).unwrap().0.to_string()
}

fn against(before: &Results, after: &Results, threshold: f64) -> anyhow::Result<Report> {
    Ok(against_with(before, after, threshold, Gate::Both)?.0)
}

/// The report and the page.
fn against_with(
    before: &Results,
    after: &Results,
    threshold: f64,
    gate: Gate,
) -> anyhow::Result<(Report, String)> {
    let earlier = Earlier::load(saved(before).path(), threshold, gate)?;
    let (report, folder) = reported(after, Some(&Against::new(&earlier, after)))?;
    Ok((report, read(&folder, "index.html")))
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
Jailbreak: bitset and regions tie for first place. bitset is on average 4.00× as fast as deque.

Jailbreak (noise and maze, 100 × 100), speed against deque
   1= bitset     4.00×  3.92–4.08
   1= regions    3.96×  3.88–4.04
   3. deque         1×
      relax       800×  ran 1 of 2
";
    assert_has(&summary(&results), &[expected, "Skipped relax on jailbreak-maze-100: too slow."]);
}

#[test]
fn the_headline_never_compares_the_baseline_with_itself() {
    for (solvers, times, headline) in [
        (
            ["deque", "relax"],
            [10.0, 20.0],
            "deque is the fastest. Next is relax, 0.500× as fast as deque.",
        ),
        (["bitset", "deque"], [10.0, 20.0], "bitset is the fastest, 2.00× as fast as deque."),
        (["deque", "relax"], [100.0, 101.0], "deque and relax tie for first place.\n"),
        (["bitset", "regions"], [10.0, 20.0], "bitset is the fastest, 2.00× as fast as regions."),
        (
            ["deque", "relax"],
            [10.0, 0.0],
            "no ranking.\n\n  deque on jailbreak-noise-100: 10.0 ns ±2%",
        ),
        (
            ["bitset", "deque"],
            [10.0, 0.0],
            "no ranking.\n\n  bitset on jailbreak-noise-100: 10.0 ns",
        ),
        (["bitset", "deque"], [0.0, 0.0], "no ranking"),
    ] {
        assert_has(&summary(&made_up(&solvers, &[("noise", &times)])), &[headline]);
    }
}

#[test]
fn the_terminal_says_on_which_files_the_fastest_on_average_loses() {
    let mut results = made_up(
        &["bitset", "regions", "deque"],
        &[("a", &[1.0, 90.0, 100.0]), ("b", &[30.0, 20.0, 100.0]), ("c", &[101.0, 100.0, 200.0])],
    );
    results.lines.iter_mut().for_each(|line| line.info.origin = Origin::File);
    let summary = summary(&results);
    assert_has(
        &summary,
        &["bitset is the fastest", "bitset loses on b: regions is 1.50× as fast."],
    );
    assert_eq!(summary.matches("loses on").count(), 1);
}

#[test]
fn a_job_without_a_map_is_an_error() {
    let on_cases = Comparison::new().cases("a", solvers::tiny_maze());
    for comparison in [Comparison::new(), on_cases] {
        let error = comparison.job(MapJob::Route).run(tempdir().unwrap()).unwrap_err();
        assert_has(&error.to_string(), &["a job needs a map"]);
    }
}

#[test]
fn the_ranking_claims_only_the_sizes_that_it_covers() {
    let mut results =
        made_up(&["bitset", "deque"], &[("small", &[1.0, 2.0]), ("large", &[1.0, 0.0])]);
    results.lines.iter_mut().for_each(|line| line.info.origin = Origin::File);
    results.lines[1].info.size = [4000, 4000];
    let expected = [
        "fastest, 2.00× as",
        "(small, 100 × 100)",
        "Not ranked: large, where deque was not timed.",
    ];
    assert_has(&summary(&results), &expected);
}

#[test]
fn results_of_each_released_schema_open_whole() {
    for (schema, parts) in [
        (1, ["Jailbreak: auto is the fastest", "Skipped relax on jailbreak-noise-1024"]),
        (2, ["Distance field (caves.png and level.txt, ", "Jailbreak (prison.in, "]),
        (3, ["Jailbreak, worst cases (near-exit, ", "chose bitset"]),
    ] {
        let released = format!("tests/schema-{schema}");
        let old = Results::load(Path::new(&released)).unwrap();
        assert_has(&summary(&old), &parts);
        let again = saved(&old);
        for file in ["results.csv", "samples.csv"] {
            let (before, after) = (read(&released, file), read(&again, file));
            assert_eq!(before.lines().count(), after.lines().count());
            assert!(before.lines().zip(after.lines()).all(|(old, new)| new.starts_with(old)));
        }

        // The folder has no record, and still gets its page.
        let copy = tempdir().unwrap();
        for file in fs::read_dir(&released).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
        }
        let mut folder = open_folder_for_page(copy.path(), &|_| ()).unwrap().unwrap();
        write_report(&old, None, &mut folder, Vec::new()).unwrap();
        let page = read(&copy, "index.html");
        assert_eq!(
            page.contains("Times worked on:") && page.contains("data:image/png"),
            schema == 3
        );
        assert_eq!(read(&copy, "results.csv"), read(&released, "results.csv"));
    }
}

#[test]
fn a_map_has_the_hash_that_the_last_release_gave_it() {
    let (old, folder) = (Results::load(Path::new("tests/schema-2")).unwrap(), tempdir().unwrap());
    let cases = jailbreak::parse(read("../../examples", "prison.in")).unwrap();
    let level = jailbreak::parse_grid(read("tests/schema-2", "level.txt")).unwrap();
    Comparison::new()
        .cases("prison.in", cases)
        .map("level.txt", level)
        .seconds(0.01)
        .run(&folder)
        .unwrap();
    for line in Results::load(folder.path()).unwrap().lines {
        assert!(old.lines.iter().any(|old| old.info == line.info), "{:?}", line.info);
    }
}

#[test]
fn saved_results_load_whole_and_damaged_ones_are_refused() {
    let results = made_up(&["deque"], &[("noise", &[100.0])]);
    let folder = saved(&results);
    let clean = read(&folder, "results.csv");
    let load = |text: String| {
        fs::write(folder.path().join("results.csv"), text).unwrap();
        Results::load(folder.path()).map_err(|error| format!("{error:#}"))
    };
    assert_eq!(load(format!("\u{feff}{}", clean.replace('\n', "\r\n"))).as_ref(), Ok(&results));
    assert_has(&load(clean.replace(',', ";")).unwrap_err(), &["commas do not separate"]);
    for (column, value, cause) in [
        ("schema_version", "5", "schema version 5"),
        ("mean_ns_per_map", "NaN", "must be positive numbers"),
        ("mean_ns_per_map", "", "or all be empty"),
        ("ci95_high_ns_per_map", "1e308", "must be positive numbers"),
        ("ci95_low_ns_per_map", "500", "interval is impossible"),
        ("own_spread", "1000", "own_spread is impossible"),
        ("work_steps_per_cell", "inf", "work_steps_per_cell is impossible"),
        ("maps_spread", "-1", "maps_spread is impossible"),
        ("reached_cells_per_map", "0", "reached_cells_per_map is impossible"),
        ("pool_maps", "0", "cannot be 0"),
    ] {
        let error = try_reloaded(&results, |row| drop(row.insert(column.into(), value.into())));
        assert_has(&format!("{:#}", error.unwrap_err()), &["results.csv", cause]);
    }
}

#[test]
fn each_job_runs_on_a_users_map_and_its_counts_repeat() {
    for (job, title) in
        [(MapJob::Field, "Distance field: "), (MapJob::Route, "Route: "), (MapJob::Join, "Join: ")]
    {
        let (folder, comparison) =
            (tempdir().unwrap(), Comparison::new().map("a", stripes(9)).job(job));
        assert_has(&comparison.clone().seconds(0.01).run(&folder).unwrap().to_string(), &[title]);
        let again = comparison.seconds(0.01).against(&folder).gate(Gate::Work).threshold(0.0);
        assert_has(
            &again.run(&folder).unwrap().to_string(),
            &["0 with more work, 0 with less, and 7 within"],
        );
    }
}

#[test]
fn of_many_files_it_takes_a_sample_and_says_so_in_a_line() {
    let add = |all: Comparison, number| all.map(&format!("{number}.txt"), stripes(4));
    let (folder, comparison) = (tempdir().unwrap(), (0..3000).fold(Comparison::new(), add));
    let report = comparison.seconds(1e-6).run(&folder).unwrap().to_string();
    assert_has(&report, &[" of 3000 files: 2992 files, because there is time for only a sample"]);
    assert!(report.lines().count() < 30, "{report}");
    let page = read(&folder, "index.html");
    assert!((0..3000).step_by(100).all(|number| page.contains(&format!("{number}.txt"))));
}

#[test]
fn a_run_in_which_all_are_skipped_gives_the_reason_and_opens() {
    let folder = tempdir().unwrap();
    let relax = Comparison::of(jailbreak::algorithm("relax")).map("large", stripes(400));
    let report = relax.run(&folder).unwrap().to_string();
    assert_has(&report, &["Skipped relax on large: its time can grow with the square"]);
    assert!(Results::load(folder.path()).unwrap().lines[0].entries[0].skip.is_some());
    relax.run(&folder).unwrap();
}

#[test]
fn only_files_from_a_comparison_are_replaced() {
    let (folder, comparison) =
        (tempdir().unwrap(), Comparison::new().map("a", stripes(4)).seconds(0.01));
    comparison.run(&folder).unwrap();
    comparison.run(&folder).unwrap();
    let marked = read(&folder, "results.csv") + "my remark\n";
    fs::write(folder.path().join("results.csv"), marked).unwrap();
    assert_has(&comparison.run(&folder).unwrap_err().to_string(), &["has been changed since"]);
    for name in
        ["results.csv", "samples.csv", "machine.json", "searches.json", "index.html", "ranking.svg"]
    {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(name), "mine").unwrap();
        let error = comparison.run(&folder).unwrap_err().to_string();
        assert_has(&error, &[name, "was not written by compare"]);
        assert_eq!(
            (read(&folder, name).as_str(), fs::read_dir(&folder).unwrap().count()),
            ("mine", 1)
        );
    }

    // Without the hidden record, nothing tells an edited page from ours.
    let (original, copy) = (tempdir().unwrap(), tempdir().unwrap());
    comparison.run(&original).unwrap();
    let edited = read(&original, "index.html") + "my remark";
    fs::write(copy.path().join("index.html"), &edited).unwrap();
    assert_has(&comparison.run(&copy).unwrap_err().to_string(), &["index.html was not written by"]);
    assert!(open_folder_for_page(copy.path(), &|_| ()).unwrap().is_none());
    assert_eq!(read(&copy, "index.html"), edited);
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
