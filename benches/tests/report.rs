//! The report, built from made-up results whose right ranking is known.

use std::fs;
use std::path::Path;

use jailbreak_bench::report;
use jailbreak_bench::results::{Machine, Results, Row};
use jailbreak_bench::workload::{Job, Workload};

fn results() -> Results {
    let mut results =
        Results::new(Machine { processor: "<b>Chip</b>".to_owned(), ..Machine::here(9).unwrap() });
    for (family, times) in [
        ("noise", [100.0, 50.0, 800.0]),
        ("maze", [100.0, 204.0, 200.0]),
        ("yard", [0.0, 1.0, 900.0]),
    ] {
        for (name, time) in ["bitset", "regions", "deque"].into_iter().zip(times) {
            let mut row = Row::new(
                Workload { job: Job::Jailbreak, family, realistic: true, side: 100, maps: 1 },
                name,
            );
            if time == 0.0 {
                row.skipped = "too slow".to_owned();
            }
            results.add(row, &[time; 10][..if time == 0.0 { 0 } else { 10 }]);
        }
    }
    results
}

#[test]
fn ranks_by_geometric_mean_on_what_all_ran_and_shows_ties() {
    let folder = tempfile::tempdir().unwrap();
    let summary = report::write(&results(), folder.path()).unwrap();
    assert!(
        summary.contains(
            "noise and maze; not all ran yard\n  1= bitset 4.0×\n  1= regions 4.0×\n  3. deque 1.0×"
        ),
        "{summary}"
    );
    assert!(
        summary.contains("bitset and regions tie")
            && summary.contains("bitset wins on maze; regions wins on noise")
    );

    let page = fs::read_to_string(folder.path().join("index.html")).unwrap();
    assert!(
        page.contains("A filtered run: 9 of")
            && page.contains(">tie<")
            && page.contains("too slow")
    );
    assert!(!page.contains("<b>Chip") && !page.contains("http") && !page.contains("href"));
}

#[test]
fn saved_results_load_whole_and_a_later_version_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    results().save(folder.path()).unwrap();
    assert_eq!(Results::load(folder.path()).unwrap(), results());

    let csv = folder.path().join("results.csv");
    fs::write(&csv, fs::read_to_string(&csv).unwrap().replace("\n1,", "\n2,")).unwrap();
    assert!(
        format!("{:#}", Results::load(folder.path()).unwrap_err()).contains("schema version 2")
    );
}

#[test]
fn the_published_page_is_what_its_results_give() {
    let (published, folder) = (Path::new("../results/published"), tempfile::tempdir().unwrap());
    report::write(&Results::load(published).unwrap(), folder.path()).unwrap();
    for file in ["index.html", "ranking.svg"] {
        let same =
            fs::read(published.join(file)).unwrap() == fs::read(folder.path().join(file)).unwrap();
        assert!(same, "run `cargo run --bin report -- results/published`");
    }
}
