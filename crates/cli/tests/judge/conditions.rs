//! The tests and limits that grades are made with, and how a folder of grades keeps to them.

use std::fs;
use std::path::Path;

use jailbreak_output::sha256;
use serde_json::json;

use crate::gradebook::rows;
use crate::{ANSWERS_TWO, TWO_DOORS, assert_says, class_with, folder_with, judge, read};

#[test]
fn a_folder_keeps_to_one_problem() {
    let folder =
        class_with([("a.rs", ""), ("b.rs", ""), ("mazes/1.in", "1 1\n0\n"), ("mazes/1.ans", "0")]);
    let folder = folder.path();
    judge(folder, "a.rs b.rs --tests mazes --out graded").assert().code(1);
    let run = judge(folder, "a.rs --tests t --out graded").assert().code(2);
    assert_says(&run, &["are for algospot, not jailbreak"]);
    assert_says(&judge(folder, "a.rs --out graded").assert().code(1), &["1 test of algospot"]);
    judge(folder, "a.rs b.rs --tests t --out graded").assert().code(1);
}

#[test]
fn a_folder_uses_its_tests_and_limits_again_and_refuses_others() {
    let folder =
        class_with([("a.rs", ANSWERS_TWO), ("b.rs", ""), ("u/1.in", TWO_DOORS), ("u/1.ans", "3")]);
    let folder = folder.path();
    let run = |arguments: &str| judge(folder, &format!("{arguments} --out graded")).assert();
    run("a.rs --tests t --time-limit 7 --memory-limit 99").success();
    assert_says(&run("b.rs").code(1), &["on 1 test of jailbreak"]);
    let sheet = read(folder, "graded/results.csv");
    for (flags, cause) in [
        ("--tests u", "were made with other tests (--tests "),
        ("--time-limit 2", "a time limit of 7 s"),
        ("--memory-limit 256", "a memory limit of 99 MiB"),
    ] {
        assert_says(&run(&format!("b.rs {flags}")).code(2), &[cause, "judge everybody again"]);
    }
    fs::write(folder.join("t/1.ans"), "4").unwrap();
    assert_says(&run("b.rs").code(2), &["have changed since"]);
    fs::rename(folder.join("t"), folder.join("moved")).unwrap();
    assert_says(&run("b.rs").code(2), &["pass --tests with their new place"]);
    assert_eq!(read(folder, "graded/results.csv"), sheet);

    fs::write(folder.join("moved/1.ans"), "2").unwrap();
    assert_says(&run("a.rs --tests moved").success(), &["time limit 7 s, memory limit 99 MiB"]);
}

#[test]
#[ignore = "makes several corpora"]
fn the_fresh_seed_is_printed_kept_and_can_be_given() {
    let folder = folder_with([("a.rs", ""), ("b.rs", "")]);
    let run =
        |arguments: &str| judge(folder.path(), &format!("{arguments} --problem algospot")).assert();
    let seed = |arguments: &str| {
        let run = run(arguments).code(1);
        let notes = String::from_utf8_lossy(&run.get_output().stderr);
        notes.split_once("--seed ").unwrap().1.lines().next().unwrap().to_owned()
    };
    let first = seed("a.rs --out graded");
    assert_eq!(seed("b.rs --out graded"), first);
    assert_ne!(seed("b.rs"), first);
    assert_says(&run("b.rs --seed 5 --out graded").code(2), &[&format!("(--seed {first})")]);
}

#[test]
fn a_corpus_that_is_not_whole_is_refused() {
    let file = |path: String, text: &str| json!({"path": path, "sha256": sha256(text.as_bytes())});
    let entry = |name: &str| {
        let input = file(format!("{name}.in"), TWO_DOORS);
        let answers = file(format!("{name}.ans"), "2\n");
        json!({"name": name, "command": "", "cases": 1, "input": input, "answers": answers, "catches": []})
    };
    let tests = ["jailbreak/01", "jailbreak/02", "algospot/01"].map(entry);
    let manifest =
        json!({"format": "jailbreak-corpus", "version": 1, "generator": "", "tests": tests});
    let folder = folder_with([
        ("a.rs", ""),
        ("c/manifest.json", &manifest.to_string()),
        ("c/jailbreak/01.in", &TWO_DOORS.replace('\n', "\r\n")),
        ("c/jailbreak/01.ans", "2\r\n"),
        ("c/jailbreak/02.in", TWO_DOORS),
        ("c/jailbreak/02.ans", "2\n"),
    ]);
    let folder = folder.path();
    let run = |flags: &str| judge(folder, &format!("a.rs {flags}")).assert();
    assert_says(&run("--tests c").code(1), &["on 2 tests"]);
    let assert_refused = || {
        for tests in ["--tests c", "--tests c/jailbreak"] {
            assert_says(&run(tests).code(2), &["is not whole", "jailbreak/02", "--partial"]);
        }
    };
    fs::write(folder.join("c/jailbreak/02.ans"), "3\n").unwrap();
    assert_refused();
    fs::remove_file(folder.join("c/jailbreak/02.in")).unwrap();
    assert_refused();
    assert_says(&run("--tests c --partial --out graded").code(1), &["on 1 test"]);
    assert_says(&run("--out graded").code(1), &["on 1 test"]);
}

/// A class, and its grades as release 0.1.2 wrote them.
fn released(grades: &str) -> tempfile::TempDir {
    let sample =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/judge/grades-0.1.2").join(grades);
    let files = fs::read_dir(sample).unwrap().map(|file| file.unwrap());
    let grades =
        files.map(|it| (Path::new("graded").join(it.file_name()), fs::read(it.path()).unwrap()));
    class_with(grades.chain(["class/ann.rs", "class/bob.rs"].map(|name| (name.into(), Vec::new()))))
}

#[test]
fn grades_of_version_1_open_whole_and_keep_their_tests_and_limits() {
    let folder = released("own-tests");
    let folder = folder.path();
    let run = |flags: &str| judge(folder, &format!("class/bob.rs {flags} --out graded")).assert();
    let page = read(folder, "graded/ann.rs.txt");
    let sheet = read(folder, "graded/results.csv");
    assert_says(&run("--tests t --time-limit 2").code(2), &["a time limit of 7 s"]);
    run("--tests t").code(1);
    run("").code(1);
    assert_eq!(
        rows(&read(folder, "graded/students.csv")),
        ["ann accepted 1", "bob compile-error 0"]
    );
    assert!(read(folder, "graded/results.csv").contains(sheet.lines().nth(1).unwrap()));
    assert_eq!(read(folder, "graded/ann.rs.txt"), page);
    assert_says(&run("--memory-limit 256").code(2), &["a memory limit of 99 MiB"]);
}

#[test]
#[ignore = "makes several corpora"]
fn grades_of_version_1_stay_on_the_public_tests_or_ask_for_theirs() {
    let run = |grades: &str| judge(released(grades).path(), "class/bob.rs --out graded").assert();
    assert_says(&run("public-tests").code(1), &["on 57 tests of algospot"]);
    assert_says(&run("own-tests").code(2), &["pass the same --tests once more"]);
}
