//! `jailbreak compare`. Nothing here depends on how fast anything is.

use std::fs;
use std::path::Path;

use crate::{assert_says, folder_with, jailbreak};

/// The job, the workload and the solver of each row of a run.
fn benchmarks(run: &Path) -> Vec<String> {
    let results = fs::read_to_string(run.join("results.csv")).unwrap();
    let rows = results.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>());
    rows.map(|columns| [columns[1], columns[2], columns[6]].join(" ")).collect()
}

#[test]
fn each_file_is_a_workload_with_the_job_that_suits_it() {
    let folder = folder_with(&[
        ("a.in", "1\n2 3\n$#*\n.$.\n"),
        ("._a.in", "\0\x05\x16\x07"),
        ("b.in", "Sample input\n3 1\n010\n"),
        ("c.csv", "0,7\n1,0\n"),
        ("input1.txt", "2 2\n$$\n$.\n"),
        ("output1.txt", "0\n1\n"),
        ("notes.txt", "Drawn on Monday.\n"),
        ("torn.in", "2\n2 3\n$#*\n"),
        ("walls.map", "**\n"),
    ]);
    let run = jailbreak(folder.path(), "compare . a.in --door 7 --solver bitset --seconds 0.01");
    assert_says(
        &run.assert().success(),
        &[
            "left out ./notes.txt",
            "left out ./torn.in",
            "left out ./walls.map: ./walls.map has only walls",
            "input1.txt is taken as a plain map",
            "b.in: skipped 1 line as a title",
            "a.in is a judge's input, so --floor, --door and --wall do not apply",
            "comparison-1",
        ],
    );
    let expected = [
        "jailbreak a.in bitset",
        "algospot b.in bitset",
        "field c.csv bitset",
        "field input1.txt bitset",
    ];
    assert_eq!(benchmarks(&folder.path().join("comparison-1")), expected);

    let page = fs::read_to_string(folder.path().join("comparison-1/index.html")).unwrap();
    assert!(
        page.contains("Left out 3 of 7 files: notes.txt, torn.in and walls.map, because no map")
    );

    // The results of that run are no maps.
    let routes = jailbreak(
        folder.path(),
        "compare . --door 7 --job route --solver deque --seconds 0.01 --out r",
    );
    assert_says(&routes.assert().success(), &["Left out 3 of 7", "--job does not apply"]);
    assert_eq!(benchmarks(&folder.path().join("r"))[2], "route c.csv deque");

    let again = jailbreak(folder.path(), "compare b.in --seconds 0.01");
    assert_says(&again.assert().success(), &["comparison-2"]);
    assert_eq!(benchmarks(&folder.path().join("comparison-2")).len(), jailbreak::ALGORITHMS.len());
}

#[test]
fn a_solver_that_is_slower_than_before_is_a_finding() {
    let folder = folder_with(&[("a.txt", ".#\n#.\n")]);
    let compare = |flags: &str| {
        jailbreak(folder.path(), &format!("compare a.txt --solver deque --seconds 0.1 {flags}"))
    };
    compare("--out before").assert().success();
    let path = folder.path().join("before/results.csv");
    let results = fs::read_to_string(&path).unwrap();
    let (header, row) = results.split_once('\n').unwrap();
    for (nanoseconds, status, verdict) in [("0.001", 1, "1 slower"), ("1e12", 0, "1 faster")] {
        let mut columns: Vec<&str> = row.split(',').collect();
        columns[7..10].fill(nanoseconds);
        fs::write(&path, format!("{header}\n{}", columns.join(","))).unwrap();
        assert_says(&compare("--against before").assert().code(status), &[verdict]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_solver_that_would_not_fit_in_memory_is_skipped_with_the_reason() {
    let folder = folder_with(&[("doors.txt", &("#".repeat(1500) + "\n").repeat(1500))]);
    for limit in ["-v 300000", "-d 150000"] {
        let script = format!("ulimit {limit}; exec \"$0\" compare doors.txt --solver regions");
        let run = snapbox::cmd::Command::new("sh").current_dir(&folder).args(["-c", &script]);
        assert_says(
            &run.arg(env!("CARGO_BIN_EXE_jailbreak")).assert().success(),
            &["Skipped regions on doors.txt: it would not fit in memory"],
        );
    }
}

#[test]
fn bad_usage_is_refused_before_anything_is_written() {
    let folder = folder_with(&[("a.txt", ".#\n"), ("b.txt", ".7\n"), ("walls.txt", "**\n")]);
    for (arguments, cause) in [
        ("a.txt b.txt", "'7'"),
        ("walls.txt", "only walls"),
        ("b.txt --door 7 --wall 7", "two of --floor"),
        ("a.txt --gate work", "--against"),
        ("a.txt absent.txt", "absent.txt"),
        ("a.txt --seconds 0", "more than 0"),
        ("a.txt --against .", "machine.json"),
        ("a.txt --out b.txt", "cannot write to b.txt"),
    ] {
        let run = jailbreak(folder.path(), &format!("compare {arguments}"));
        assert_says(&run.assert().code(2), &[cause]);
        assert!(!folder.path().join("comparison-1").exists());
    }
}
