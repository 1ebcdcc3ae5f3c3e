//! Door costs, limits and `--pairs`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::{assert_says, folder_with, jailbreak, piped};

/// From 0,0 to 0,2 it is one door and two steps, or no door and six.
const MAP: &str = ".#.*.\n.*.*.\n...*.\n";

#[test]
fn a_door_cost_and_a_limit_decide_the_answer() {
    for (flags, answer) in [
        ("--to 0,2 --door-cost 3", "5\n"),
        ("--to 0,2 --door-cost 5", "6\n"),
        ("--to 0,2 --door-cost 0 --limit 0", "6\n"),
        ("--to 0,1 --limit 0", "-1\n"),
        ("--to 0,1 --door-cost 4294967295", "4294967296\n"),
    ] {
        piped(&format!("route - --from 0,0 {flags}"), MAP).success().stdout_eq(answer);
    }
    let tie = piped("route - --from 0,0 --to 0,2 --door-cost 4 --json", MAP).success();
    assert_says(&tie, &["{\"answer\":6,\"open\":[],", "\"steps\":6}"]);
    piped("field - --from 0,0 --door-cost 10", ".#.#\n").success().stdout_eq("0,11,12,23\n");
    piped("field - --from 0,0 --limit 1", ".#.#\n").success().stdout_eq("0,1,1,-1\n");
    let shut = piped("field - --from 0,0 --door-cost 0 --limit 0", "..#.\n");
    shut.success().stdout_eq("0,1,-1,-1\n");
}

#[test]
fn from_outside_to_outside_costs_nothing_whatever_the_border_is() {
    let json = "{\"answer\":0,\"open\":[],\"route\":[],\"steps\":0}\n";
    for map in ["###\n#.#\n###\n", "***\n*.*\n***\n"] {
        for flags in ["", " --door-cost 3", " --limit 0", " --from 1,1 --solver deque"] {
            let route = format!("route - --from outside --to outside{flags}");
            piped(&format!("{route} --json"), map).success().stdout_eq(json);
            assert_says(&piped(&format!("{route} --draw -"), map).success(), &["open 0 doors"]);
        }
    }
}

#[test]
fn sums_that_overflow_and_flags_that_clash_are_refused() {
    for (arguments, cause) in [
        ("field - --from 0,0 --door-cost 600000000", "too high for this map"),
        ("route - --from 0,0 --to 0,1 --door-cost 4294967296", "--door-cost"),
        ("route - --from 0,0 --to 0,1 --limit -1", "--limit"),
        ("field - --from 0,0 --door-cost 1 --limit 1", "not both, unless the limit is 0"),
        ("route - --from 0,0 --to 0,1 --threads 2", "cannot be used with"),
        ("route - --pairs a.csv --from 0,0", "cannot be used with"),
        ("route - --pairs -", "both want standard input"),
    ] {
        assert_says(&piped(arguments, MAP).code(2).stdout_eq(""), &[cause]);
    }
}

#[test]
fn pairs_are_answered_in_order_up_to_a_bad_row() {
    // Enough for several batches.
    let pairs = "0,0,0,2\n0,0,0,4\n0,1,0,1\n2,0,0,1\n".repeat(3000) + "0,0,1,1\n0,0,0,0\n";
    let folder = folder_with(&[("map", MAP), ("pairs", &pairs), ("one", "0,0,0,2")]);
    for arguments in ["route map --pairs pairs", "route map --pairs pairs --threads 1"] {
        assert_says(
            &jailbreak(folder.path(), arguments)
                .assert()
                .code(2)
                .stdout_eq("0,6\n-1,-1\n0,0\n1,3\n".repeat(3000)),
            &["pairs: line 12001: 1,1 is on a wall"],
        );
    }
    let one =
        |flags: &str| jailbreak(folder.path(), &format!("route map --pairs one {flags}")).assert();
    one("--door-cost 1").success().stdout_eq("1,2\n");
    let json = "{\"answer\":3,\"open\":[[0,1]],\"route\":[[0,0],[0,1],[0,2]],\"steps\":2}\n";
    one("--door-cost 1 --json").success().stdout_eq(json);
}

/// If an answer were held back, this would wait for it for ever.
#[test]
fn through_a_pipe_each_pair_is_answered_before_the_next() {
    let folder = folder_with(&[("map", MAP)]);
    let mut child = Command::new(env!("CARGO_BIN_EXE_jailbreak"))
        .args(["route", "map", "--pairs", "-"])
        .current_dir(folder.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (row, answer) in [("0,0,0,2\n", "0,6"), ("0,0,0,4\r\n", "-1,-1")].repeat(300) {
        input.write_all(row.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}
