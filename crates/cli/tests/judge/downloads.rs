//! A class as it is downloaded: whose each file is, and programs of several files.

use std::fs;

use crate::gradebook::rows;
use crate::{ANSWERS_TWO, assert_says, class_with, json_lines, judge, read, rust, verdicts};

#[test]
fn each_student_of_a_download_gets_one_row_from_their_best_file() {
    let wrong = ANSWERS_TWO.replace('2', "3");
    let script = rust("println!(\"ready\")");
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
    let sheet = read(folder, "graded/students.csv");
    let page = read(folder, "graded/index.html");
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
fn two_people_never_share_a_row() {
    let folder = class_with([
        ("named/boj_1261_20231234_kim.c", ""),
        ("named/boj_1261_20235678_lee.c", ""),
        ("blackboard/Task_2_8801_attempt_2026-11-02-10-11-12.txt", ""),
        ("blackboard/Task_2_8801_attempt_2026-11-02-10-11-12_a.c", ""),
        ("blackboard/Task_2_8801_attempt_2026-11-03-09-00-00_a.c", ""),
        ("blackboard/Task_2_8802_attempt_2026-11-02-10-11-12_a.c", ""),
        ("monday/kim/a.c", ""),
        ("friday/kim/a.c", ""),
    ]);
    let run = |arguments: &str| judge(folder.path(), &format!("{arguments} --tests t")).assert();
    let students = |name: &str| rows(&read(folder.path(), &format!("{name}/students.csv")));
    for paths in ["named", "named/boj_1261_20231234_kim.c"] {
        let refused = run(&format!("{paths} --by-student")).code(2).stdout_eq("");
        assert_says(&refused, &["may be one student's or two", "--layout plain"]);
    }
    assert_says(&run("monday friday --by-student").code(2), &["a second student named kim"]);

    // The flag also mends a folder in which they were taken for one, and then holds for it.
    run("named --layout canvas --out graded").code(1);
    assert_eq!(students("graded"), ["boj_1261 compile-error 0"]);
    assert_says(&run("named --layout plain --out graded").code(1), &["as a plain folder"]);
    run("named/boj_1261_20235678_lee.c --out graded").code(1);
    assert_eq!(
        students("graded"),
        ["boj_1261_20231234_kim compile-error 0", "boj_1261_20235678_lee compile-error 0"]
    );

    assert_says(&run("blackboard --by-student --out other").code(1), &["a Blackboard download"]);
    assert_eq!(students("other"), ["Task_2_8801 compile-error 0", "Task_2_8802 compile-error 0"]);
}

#[test]
fn rust_may_have_modules_that_canvas_renamed_and_any_edition() {
    let main =
        "mod util;\nfn main() { if let Some(n) = util::answer() && n > 0 { print!(\"{n}\") } }";
    let folder = class_with([
        ("class/ann_1_10_main-1.rs", main),
        ("class/ann_1_11_util-1.rs", "pub fn answer() -> Option<u8> { Some(2) }"),
    ]);
    let run = judge(folder.path(), "class --by-student --tests t --out graded").assert().success();
    assert_says(&run, &["as a Canvas download", "Judging 1 submission"]);
    assert!(read(folder.path(), "graded/results.csv").contains("Rust 2024"));
}

#[test]
#[ignore = "needs gcc, python3, a JDK, Node.js and Go"]
fn a_program_may_have_several_files_in_any_language() {
    let c = "#include <stdio.h>\n#include \"util.h\"\nint main() { printf(\"%d\", two()); }";
    let c_util = "#include \"util.h\"\nint two(void) { return 2; }";
    let java = "public class Main { public static void main(String[] a) { \
                System.out.println(new Point().x); } }";
    let point = "public class Point { int x = 2; }";
    let folder = class_with([
        ("canvas/LATE_anon_x7Qa2_7001_main.c", c),
        ("canvas/LATE_anon_x7Qa2_7002_util.h", "#error the old one"),
        ("canvas/LATE_anon_x7Qa2_7003_util-1.h", "int two(void);"),
        ("canvas/LATE_anon_x7Qa2_7004_two-1.c", c_util),
        ("canvas/anon_b_7005_Main-1.java", java),
        ("canvas/anon_b_7006_Point-2.java", point),
        ("canvas/anon_b_7007_Broken.java", "class Broken {"),
        ("canvas/anon_c_7008_main.py", "from solution import two\nprint(two)"),
        ("canvas/anon_c_7009_solution-1.py", "two = 2"),
        ("canvas/anon_d_7010_main.js", "console.log(require('./my-util').two)"),
        ("canvas/anon_d_7011_my-util.js.txt", "exports.two = '2'"),
        (
            "canvas/anon_e_7012_main.go",
            "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(two) }",
        ),
        ("canvas/anon_e_7013_util.go", "package main\nconst two = \"2\""),
        ("flat/Main.java", java),
        ("flat/Point.java", point),
        ("flat/c/main.c", c),
        ("flat/c/util.c", c_util),
        ("flat/c/util.h", "int two(void);"),
        (
            "flat/java/Ann.java",
            "class Main { public static void main(String[] a) { System.out.print(2); } }",
        ),
        ("flat/java/Bob.java", "class Main { void main( }"),
        ("flat/java/System.java", "class System {}"),
        ("flat/rust/ann.rs", "pub fn main() { println!(\"2\") }"),
        ("flat/rust/bob.rs", "mod ann;\nfn main() { ann::main() }"),
    ]);
    let run = judge(folder.path(), "canvas --by-student --tests t").assert();
    assert_says(&run, &["5 of 5 students accepted"]);
    // Without --by-student, a whole program beside a source is a classmate's.
    let run = judge(folder.path(), "flat --tests t --json").assert().code(1);
    let [fine, refused] = ["accepted", "compile-error"];
    assert_eq!(verdicts(&run), [fine, fine, fine, refused, "crash", fine, refused]);
    assert_says(&run, &["Point.java has no main, and is built with"]);
}
