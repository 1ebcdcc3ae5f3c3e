//! The folders of `judge --out` and `stress --out`, and a class as it is downloaded.

use std::fs;
use std::time::Duration;

use crate::stress::SOLUTION;
use crate::{ANSWERS_TWO, assert_says, class_with, jailbreak, json_lines, judge, read, rust};

/// The first three cells of each row of a sheet.
fn rows(sheet: &str) -> Vec<String> {
    let start = |row: &str| row.replace('"', "").split(',').take(3).collect::<Vec<_>>().join(" ");
    sheet.strip_prefix('\u{feff}').unwrap().lines().skip(1).map(start).collect()
}

#[test]
fn a_file_in_the_way_stops_the_work_before_it_starts() {
    for (name, arguments) in [
        ("results.csv", "a.rs"),
        ("a.rs.txt", "a.rs"),
        ("a.rs.in", "a.rs"),
        ("index.html", "a.rs --by-student"),
    ] {
        let folder = class_with([("a.rs", ANSWERS_TWO), (name, "midterm marks")]);
        let run = judge(folder.path(), &format!("{arguments} --tests t --out .")).assert().code(2);
        assert_says(&run.stdout_eq(""), &[&format!("{name} was not written by judge")]);
        assert_eq!(read(folder.path(), name), "midterm marks");
    }
    let folder = class_with([("counterexample.ans", "mine")]);
    let run = jailbreak(folder.path(), "stress --out . -- ./absent").assert().code(2);
    assert_says(&run, &["counterexample.ans was not written by stress"]);
}

#[test]
fn one_who_is_judged_again_is_renewed_and_the_others_stay() {
    let tall = format!("1\n40 2\n$$\n{}", "..\n".repeat(39));
    let fails_if_tall = rust(
        "let input = std::io::read_to_string(std::io::stdin()).unwrap(); \
         if input.len() > 99 { panic!() } println!(\"2\")",
    );
    let folder = class_with([
        ("course/class/ann/main.rs", &*fails_if_tall),
        ("course/class/김민수/main.rs", ""),
        // An answer that we doubt keeps the input from being shrunk.
        ("t/2.in", &tall),
        ("t/2.ans", "2"),
    ]);
    let folder = folder.path();
    judge(folder, "course/class --tests t --out course/graded").assert().code(1);
    assert!(folder.join("course/graded/ann_main.rs.in").exists());
    assert!(
        read(folder, "course/graded/ann_main.rs.txt").contains("answer file of test 2 looks wrong")
    );

    // The course has moved since, and the command is given elsewhere.
    fs::rename(folder.join("course"), folder.join("moved")).unwrap();
    fs::write(folder.join("moved/class/ann/main.rs"), ANSWERS_TWO).unwrap();
    judge(&folder.join("moved/class/ann"), "main.rs --tests ../../../t --out ../../graded")
        .assert()
        .success();
    assert_eq!(
        rows(&read(folder, "moved/graded/results.csv")),
        ["main.rs accepted 2", "course/class/김민수/main.rs compile-error 0"]
    );
    assert!(read(folder, "moved/graded/ann_main.rs.txt").starts_with("accepted: ann"));
    assert!(folder.join("moved/graded/김민수_main.rs.txt").exists());
    assert!(!folder.join("moved/graded/ann_main.rs.in").exists());
}

#[test]
#[cfg(unix)]
fn runs_on_one_folder_take_turns_and_both_count() {
    let folder = class_with([("a.rs", ""), ("b.rs", ""), ("graded/.keep", "")]);
    let folder = folder.path();
    let turn = fs::File::open(folder.join("graded")).unwrap();
    turn.lock().unwrap();
    std::thread::scope(|scope| {
        for file in ["a.rs", "b.rs"] {
            scope.spawn(move || {
                judge(folder, &format!("{file} --tests t --out graded")).assert().code(1)
            });
        }
        std::thread::sleep(Duration::from_millis(300));
        assert!(!folder.join("graded/results.csv").exists());
        turn.unlock().unwrap();
    });
    assert_eq!(rows(&read(folder, "graded/results.csv")).len(), 2);
}

#[test]
fn our_output_is_never_input_and_hides_nobody() {
    let folder = class_with([("class/ann/main.rs", ""), ("class/bob/main.rs", "")]);
    let folder = folder.path();
    jailbreak(folder, "stress --out t/found --").arg(&*SOLUTION).arg("crash").assert().code(1);
    for flags in ["--out class/ann", "--by-student --out class/graded", "--by-student --out class"]
    {
        for _ in 0..2 {
            let run = judge(folder, &format!("class --tests t {flags}")).assert().code(1);
            assert_says(&run, &["Judging 2 submissions on 1 test of", "0 of 2 "]);
            assert!(!String::from_utf8_lossy(&run.get_output().stderr).contains("note:"));
        }
    }
    assert_says(&judge(folder, "class --tests t/found").assert().code(1), &["on 1 test of"]);
}

#[test]
fn each_student_of_a_download_gets_one_row_from_their_best_file() {
    let (wrong, script) = (ANSWERS_TWO.replace('2', "3"), rust("println!(\"ready\")"));
    let folder = class_with([
        ("moodle/Kim Minsu_4711_assignsubmission_file/main.rs", ANSWERS_TWO),
        ("moodle/Kim Minsu_4711_assignsubmission_onlinetext/onlinetext.html", ""),
        ("moodle/Kim Minsu_4712_assignsubmission_file/all.zip", ""),
        ("moodle/Lee &amp_4713_assignsubmission_onlinetext/onlinetext.html", ""),
        ("moodle/Park_4714_assignsubmission_file/.DS_Store", ""),
        ("canvas/ann_1_10_main.rs", &wrong),
        ("canvas/ann_LATE_1_11_main-1.rs.txt", ANSWERS_TWO),
        ("canvas/marks.csv", ""),
        ("github/hw-bob/build/probe.rs", ANSWERS_TWO),
        ("github/hw-bob/src/main.rs", "fn main() {"),
        ("github/hw-bob/tools.rs", &script),
    ]);
    let folder = folder.path();
    let command = judge(folder, "moodle canvas github --by-student --tests t --out graded");
    assert_says(&command.assert().code(1), &["marks.csv is left out", "2 of 6 students accepted"]);
    let mut expected = [
        "ann_1 accepted 1",
        "hw-bob compile-error 0",
        "Kim Minsu_4711 accepted 1",
        "Kim Minsu_4712 no-submission 0",
        "Lee &amp_4713 no-submission 0",
        "Park_4714 no-submission 0",
    ];
    let (sheet, page) = (read(folder, "graded/students.csv"), read(folder, "graded/index.html"));
    assert_eq!(rows(&sheet), expected);
    for reason in ["all.zip is an archive", "online text", "the folder is empty"] {
        assert!(sheet.contains(reason) && page.contains(reason), "{reason}");
    }
    let links = page.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    assert_eq!(links.filter(|link| folder.join("graded").join(link).is_file()).count(), 2 + 5);
    assert!(!page.contains("&amp_"));

    // One student hands in another file.
    fs::remove_dir_all(folder.join("github/hw-bob/src")).unwrap();
    fs::write(folder.join("github/hw-bob/tools.rs"), ANSWERS_TWO).unwrap();
    let run = judge(folder, "github/hw-bob --tests t --json --out graded").assert().success();
    assert_eq!(json_lines(&run)[0]["student"], "hw-bob");
    expected[1] = "hw-bob accepted 1";
    assert_eq!(rows(&read(folder, "graded/students.csv")), expected);
    assert_eq!(rows(&read(folder, "graded/results.csv")).len(), 4);
    assert!(!folder.join("graded/github_hw-bob_src_main.rs.txt").exists());
}

#[test]
fn files_of_one_name_do_not_make_one_student_of_a_class() {
    let folder = class_with([("ann/src/main.rs", ANSWERS_TWO), ("bob/src/main.rs", "")]);
    for paths in ["ann bob", "ann/src/main.rs bob/src/main.rs"] {
        let run = judge(folder.path(), &format!("{paths} --by-student --tests t")).assert().code(2);
        assert_says(&run, &["a second student named", "the whole class"]);
    }
}

#[test]
fn a_later_download_replaces_the_files_of_those_who_are_in_it() {
    let folder = class_with([
        ("first/ann/main.rs", ANSWERS_TWO),
        ("first/bob/main.rs", ANSWERS_TWO),
        ("second/ann/main.rs", ""),
        ("second/bob/notes.txt", ""),
    ]);
    judge(folder.path(), "first --by-student --tests t --out graded").assert().success();
    judge(folder.path(), "second --tests t --out graded").assert().code(1);
    let sheet = read(folder.path(), "graded/students.csv");
    assert_eq!(rows(&sheet), ["ann compile-error 0", "bob accepted 1"]);
}

#[test]
fn a_folder_keeps_to_one_problem() {
    let folder =
        class_with([("a.rs", ""), ("b.rs", ""), ("mazes/1.in", "1 1\n0\n"), ("mazes/1.ans", "0")]);
    let folder = folder.path();
    judge(folder, "a.rs b.rs --tests mazes --out graded").assert().code(1);
    let run = judge(folder, "a.rs --tests t --out graded").assert().code(2);
    assert_says(&run, &["are for algospot, not jailbreak"]);
    assert_says(&judge(folder, "a.rs --out graded").assert().code(1), &["tests of algospot"]);
    judge(folder, "a.rs b.rs --tests t --out graded").assert().code(1);
}
