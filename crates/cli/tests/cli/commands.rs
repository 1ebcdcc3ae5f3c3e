//! `solve`, `check` and `validate`, and what all commands share.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use crate::{TWO, assert_says, folder_with, jailbreak, piped};

#[test]
fn solve_prints_answers_and_nothing_else() {
    for algorithm in jailbreak::ALGORITHMS {
        piped(&format!("solve --solver {}", algorithm.name()), TWO)
            .success()
            .stdout_eq("3\n-1\n")
            .stderr_eq("");
    }
    piped("solve", "Sample\n3 1\n010\n")
        .success()
        .stdout_eq("1\n")
        .stderr_eq("note: <stdin>: skipped 1 line as a title\n");
}

#[test]
fn json_lists_the_doors() {
    let expected = "{\"case\":1,\"answer\":3,\"open\":[[0,3],[1,2],[1,4]]}\n{\"case\":2,\"answer\":null,\"open\":[]}\n";
    piped("solve --json", TWO).success().stdout_eq(expected);
}

#[test]
fn a_fault_is_shown_after_the_answers_before_it() {
    let run = piped("solve", &TWO.replace("*$$*", "*$\x07*")).code(2).stdout_eq("3\n");
    assert_says(&run, &["<stdin>: line 8: unknown cell '\\u{7}'", "8 | *$\\u{7}*"]);
}

#[test]
fn a_mistyped_count_is_no_title() {
    let run = piped("solve", "2O\n1 2\n$$\n").code(2).stdout_eq("");
    assert!(run.get_output().stderr.starts_with(b"error: <stdin>: line 1: a mistyped number"));
}

#[test]
fn bad_usage_is_status_2() {
    for (arguments, message) in [
        ("solve --solver fastest", "invalid value 'fastest' for '--solver"),
        ("solve --threads 0", "invalid value '0' for '--threads"),
        ("solve --problem algospot", "line 1: expected the width and the height"),
        ("solve absent.in", "cannot open absent.in"),
        ("solve .", ". is a folder"),
        ("check src", "there is no .in file"),
        ("show --case 3", "there is no case 3: <stdin> has 2 cases"),
        ("show --svg plan.PNG", "--svg writes SVG"),
        ("show --draw plan.jpg", "--draw takes a .svg or .png file"),
        ("stress", "required arguments were not provided"),
    ] {
        assert_says(&piped(arguments, TWO).code(2).stdout_eq(""), &[message]);
    }
    let run = jailbreak(Path::new("."), "solve")
        .env("JAILBREAK_SIMD", "sse9")
        .stdin(TWO)
        .assert()
        .code(2);
    assert_says(&run, &["baseline, avx2 or avx512"]);
}

#[test]
fn a_closed_pipe_is_quiet_and_hides_no_finding() {
    for (arguments, status) in [(&["solve"][..], 0), (&["validate", "-"], 1)] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_jailbreak"));
        let mut child = command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(TWO.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(status), &b""[..]));
    }
}

#[test]
fn check_and_validate_tell_findings_from_unreadable_input() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, write) = (folder.path(), |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap()
    });
    fs::create_dir(folder.join("deep")).unwrap();
    write("deep/a.in", TWO);
    write("deep/a.out", "\u{feff}3\r\n-1\r\n");
    jailbreak(folder, "check .").assert().success();
    assert_says(
        &jailbreak(folder, "validate .").assert().code(1),
        &["line 8: this prisoner has no way out"],
    );

    write("deep/a.out", "3\n4\n");
    assert_says(
        &jailbreak(folder, "check .").assert().code(1),
        &["case 2: every solver gives -1", "has 4"],
    );
    write("deep/a.out", "3\n");
    assert_says(
        &jailbreak(folder, "check .").assert().code(1),
        &["it has 2 cases", "has 1 answer"],
    );
    write("b.in", "1\n");
    assert_says(
        &jailbreak(folder, "check .").assert().code(2),
        &["2 files: 0 ok, 1 failed, 1 unreadable"],
    );
    assert_says(&jailbreak(folder, "validate absent.in").assert().code(2), &["cannot open"]);
}

#[test]
fn check_skips_relax_for_its_work_and_not_for_the_size_of_the_map() {
    let check = |family| {
        let family = jailbreak_families::family(family).unwrap();
        let case = family.generate(jailbreak::Problem::Jailbreak, (512, 512), 1, 0).unwrap();
        let mut text = Vec::new();
        jailbreak::write(&mut text, &[case]).unwrap();
        piped("check -", &String::from_utf8(text).unwrap()).success()
    };
    assert_says(&check("relax-trap"), &["skipped relax, which needs too many steps", "agree"]);
    check("maze").stderr_eq("");
}

#[test]
fn check_pairs_input_with_output_files() {
    let folder = folder_with(&[("input1.txt", TWO), ("output1.txt", "3\n4\n")]);
    for arguments in ["check input1.txt", "check ."] {
        assert_says(&jailbreak(folder.path(), arguments).assert().code(1), &["output1.txt has 4"]);
    }
}

#[cfg(unix)]
#[test]
fn a_files_name_cannot_forge_a_line() {
    let name = "a\nok    b\x1b[2J.in";
    let folder = folder_with(&[(name, "1\n1 2\n$x\n")]);
    std::os::unix::fs::symlink("absent", folder.path().join("c\nok.in")).unwrap();
    for command in ["check .", "validate .", "solve", "show", "join --at 0,0", "show a"] {
        let run =
            jailbreak(folder.path(), command).arg(name).env("CLICOLOR_FORCE", "1").assert().code(2);
        assert_says(&run, &["a\\nok    b\\u{1b}[2J.in"]);
        let output = run.get_output();
        let text =
            String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        assert!(!text.contains("\nok") && !text.contains("\x1b[2J"), "{text}");
    }
}

/// If an answer were held back, this would wait for it for ever.
#[test]
fn solve_answers_before_it_waits_for_more() {
    let small = "3 3\n*#*\n*$*\n*$*\n".to_owned();
    // Enough cells to start the threads.
    let large =
        format!("800 800\n$${}\n{}", ".".repeat(798), format!("{}\n", "#".repeat(800)).repeat(799));
    for threads in ["1", "2", "4"] {
        let mut child = std::process::Command::new(env!("CARGO_BIN_EXE_jailbreak"))
            .args(["solve", "--threads", threads])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        let cases = [&small, &large, &small, &small, &large, &small];
        write!(input, "{}\n{}", cases.len(), &small[..1]).unwrap();
        for (nth, case) in cases.iter().enumerate() {
            // The input stalls within the next case.
            let next = cases.get(nth + 1).map_or("", |next| &next[..1]);
            input.write_all([&case[1..], next].concat().as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), "0");
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn many_cases_keep_their_order_on_any_number_of_threads() {
    // Each third case fills a batch. The prisoners of case `n` are behind `n % 7` doors.
    let case = |nth: usize| {
        let width = if nth.is_multiple_of(3) { 60_000 } else { 12 };
        let row = format!("{:*<width$}\n", format!("{}$$", "#".repeat(nth % 7)));
        let wall = format!("{}\n", "*".repeat(width));
        format!("9 {width}\n{}{row}{}", wall.repeat(4), wall.repeat(4))
    };
    let folder = folder_with(&[("a.in", &format!("40\n{}", String::from_iter((0..40).map(case))))]);
    let answers = String::from_iter((0..40).map(|nth| format!("{}\n", nth % 7)));
    for threads in [1, 3] {
        let run =
            jailbreak(folder.path(), &format!("solve a.in a.in --threads {threads}")).assert();
        run.success().stdout_eq(answers.repeat(2));
    }
}

/// The doc comment of a group of flags would take the place of its command's description.
#[test]
fn each_command_has_the_description_that_the_list_of_commands_gives_it() {
    let stdout = |arguments: &str| {
        let text = String::from_utf8(piped(arguments, "").success().get_output().stdout.clone());
        text.unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let list = stdout("--help");
    for command in
        "route field join solve check validate show compare stress judge statement".split(' ')
    {
        let help = stdout(&format!("{command} -h"));
        let (description, _) = help.split_once(" Usage:").unwrap();
        assert!(list.contains(&format!("{command} {description}")), "{command}: {description}");
    }
}

#[test]
fn help_gives_an_example_of_each_command() {
    for command in ["route", "field", "join", "solve", "check", "validate", "show"] {
        let example = format!(":\n  jailbreak {command} ");
        assert_says(&piped(&format!("{command} --help"), "").success(), &[&example]);
    }
    assert_says(&piped("solve --help", "").success(), &["deque:", "0-1 BFS"]);
}
