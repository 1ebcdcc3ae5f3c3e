//! What is measured of a program's children, what is left of them, and what signals do.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::stress::{SOLUTION, failing};
use crate::{assert_says, class_with, judge, rust, signal, verdicts};

/// How many children of the solution are running with this mark.
fn running(mark: &str) -> usize {
    let entries = fs::read_dir("/proc").unwrap();
    let lines = entries.filter_map(|entry| fs::read(entry.ok()?.path().join("cmdline")).ok());
    lines.filter(|line| line.ends_with(format!("\0hang\0{mark}\0").as_bytes())).count()
}

/// Starts a stress test through `wrapper`, and waits until the solution has left its children.
fn stuck_test(wrapper: &str, mark: &str) -> Child {
    let mut command = Command::new(wrapper);
    command.args([env!("CARGO_BIN_EXE_jailbreak"), "stress", "--time-limit", "100", "--"]);
    command.arg(&*SOLUTION).args(["children-and-hang", mark]);
    command.env("TMPDIR", env!("CARGO_TARGET_TMPDIR")).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    while running(mark) < 2 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    child
}

fn mark(name: &str) -> String {
    format!("{name}-{}", std::process::id())
}

#[test]
fn children_do_not_outlive_their_run() {
    assert_says(&failing("", &["children", &mark("exit")]).0, &["fewer answers"]);
    assert_eq!(running(&mark("exit")), 0);
}

#[test]
fn nor_an_interrupt() {
    for name in ["INT", "TERM"] {
        let mut child = stuck_test("env", &mark(name));
        signal(&child, name);
        assert_eq!((child.wait().unwrap().code(), running(&mark(name))), (Some(130), 0));
    }
}

#[test]
fn nor_our_own_death() {
    let mut child = stuck_test("env", &mark("KILL"));
    child.kill().and_then(|()| child.wait()).unwrap();
    let is_clean = |_| {
        std::thread::sleep(Duration::from_millis(20));
        running(&mark("KILL")) == 0
    };
    assert!((0..1000).any(is_clean));
}

#[test]
fn under_nohup_a_closed_terminal_does_not_end_the_test() {
    let mut child = stuck_test("nohup", &mark("HUP"));
    signal(&child, "HUP");
    std::thread::sleep(Duration::from_millis(300));
    assert_eq!(running(&mark("HUP")), 2);
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn the_time_and_memory_of_children_count() {
    assert_says(&failing("--time-limit 0.1", &["delegates", "spin"]).0, &["It was stopped after"]);
    // Neither child is over the limit by itself.
    let (run, _) = failing("--memory-limit 64", &["delegates", "holds-40-mib"]);
    assert_says(&run, &["Over the memory limit"]);
}

#[test]
fn so_does_the_time_of_children_that_nobody_waits_for() {
    // With SIGCHLD ignored, 200 children compute for 4 ms each.
    let program = r#"
        extern "C" { fn signal(_: i32, _: usize); fn fork() -> i32; fn wait(_: usize); fn clock() -> isize; }
        fn main() { unsafe {
            signal(17, 1);
            for _ in 0..200 {
                if fork() == 0 { while clock() < 4000 {} return }
                wait(0);
            }
            println!("2")
        } }"#;
    let folder = class_with([("a.rs", program)]);
    let run = judge(folder.path(), "a.rs --tests t --time-limit 0.2 --json").assert();
    assert_eq!(verdicts(&run), ["time-limit"]);
}

#[test]
#[ignore = "waits for 10 seconds"]
fn a_hang_is_ended() {
    let folder = class_with([("a.rs", rust("loop { std::thread::park() }"))]);
    let run = judge(folder.path(), "a.rs --tests t --time-limit 0.1 --json").assert();
    assert_eq!(verdicts(&run), ["time-limit"]);
    assert!(crate::json_lines(&run)[0]["cpu_seconds"].as_f64().unwrap() < 0.1);
}
