//! `gen family`, with maps made to order.

use std::fs;
use std::path::Path;

use jailbreak::{Case, Cell};

use crate::{generate, snapshot};

fn ordered(arguments: &str) -> Vec<Case> {
    let run = generate(Path::new("."), &format!("family {arguments}")).success();
    jailbreak::parse(&run.get_output().stdout).unwrap()
}

fn answers(cases: &[Case]) -> Vec<i64> {
    jailbreak_corpus::right_answers(cases)
}

#[test]
fn doors_and_walls_are_percentages_of_the_inner_cells() {
    for (order, walls, doors) in [
        ("noise --doors 60 --walls 5", 5.0, 60.0),
        ("cellblock --doors 12.5% --walls 0", 0.0, 12.5),
        ("yard --walls 20", 20.0, 6.0),
        ("noise --doors 90", 10.0, 90.0),
        ("noise-dense --problem algospot --walls 30", 0.0, 30.0),
    ] {
        let cases = ordered(&format!("{order} --size 202x202"));
        for (cell, expected) in [(Cell::Wall, walls), (Cell::Door, doors)] {
            let grid = cases[0].grid();
            let is_counted = |&at: &_| !grid.on_border(at) && grid.get(at) == Some(cell);
            let percent = grid.points().filter(is_counted).count() as f64 / 400.0;
            assert!((percent - expected).abs() < 1.0, "{order}: {percent}% are {cell:?}");
        }
    }
}

#[test]
fn cases_above_the_least_answer_stay_as_they_are() {
    let order = "noise --size 12x12 --cases 40";
    let (plain, hard) = (ordered(order), ordered(&format!("{order} --min-answer 3")));
    assert!(answers(&hard).iter().all(|&answer| answer >= 3));
    let were_hard: Vec<bool> = answers(&plain).iter().map(|&answer| answer > 3).collect();
    assert!(were_hard.contains(&true) && were_hard.contains(&false));
    for ((plain, hard), answer) in plain.iter().zip(&hard).zip(answers(&plain)) {
        assert!(answer == 3 || (plain == hard) == (answer > 3));
    }
}

#[test]
fn no_constant_passes_the_cases_of_a_least_answer() {
    for order in ["noise --size 30x30", "yard --size 30x30 --doors 30", "maze --size 21x21"] {
        let run = generate(Path::new("."), &format!("family {order} --cases 20 --min-answer 6"))
            .success();
        let mut answers = answers(&jailbreak::parse(&run.get_output().stdout).unwrap());
        answers.sort_unstable();
        let most_alike = answers.chunk_by(i64::eq).map(<[_]>::len).max().unwrap();
        assert!(answers[0] >= 6 && most_alike <= 8, "{order}: {answers:?}");
        run.stderr_eq(format!("The answers run from {} to {}.\n", answers[0], answers[19]));
    }
}

#[test]
fn an_input_past_the_limits_of_the_statement_says_so() {
    let note = "note: this input breaks the statement, which allows";
    for (order, notes) in [
        ("--size 100x2 --cases 100", String::new()),
        ("--size 5x101", format!("{note} sides from 2 to 100, and not 5x101\n")),
        ("--size 5x5 --cases 101", format!("{note} 100 cases, and not 101\n")),
    ] {
        generate(Path::new("."), &format!("family noise {order}")).success().stderr_eq(notes);
    }
}

#[test]
fn out_makes_its_folder_and_leaves_no_old_answers_beside_the_input() {
    let folder = tempfile::tempdir().unwrap();
    generate(folder.path(), "family maze --cases 2 --out new/er/a.in").success();
    generate(folder.path(), "family maze --cases 3 --out new/er/a.in --answers out").success();
    let read = |name| fs::read_to_string(folder.path().join("new/er").join(name)).unwrap();
    assert_eq!((read("a.out").lines().count(), read("a.out")), (3, read("a.ans")));
}

#[test]
fn out_writes_the_same_input_and_its_answers() {
    let folder = tempfile::tempdir().unwrap();
    for order in ["maze --cases 3 --size 9x21", "noise --problem algospot"] {
        generate(folder.path(), &format!("family {order} --out a.in")).success().stdout_eq("");
        let (files, cases) = (snapshot(folder.path()), ordered(order));
        assert_eq!(jailbreak::parse(&files["a.in"]).unwrap(), cases);
        assert_eq!(files["a.ans"], jailbreak_corpus::answers_text(&answers(&cases)).as_bytes());
    }
}

#[test]
fn an_order_that_cannot_be_filled_says_why_and_changes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a.in", "old"), ("a.ans", "1\n"), ("b.ans", "my notes")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let before = snapshot(folder.path());
    for (order, cause) in [
        ("maze --doors 10 --out a.in", "maze takes no --doors or --walls; only noise-sparse, "),
        ("noise --doors 60 --walls 41", "add up to more than 100"),
        ("noise --doors -1", "from 0 to 100"),
        ("noise --doors 0 --walls 0 --min-answer 1 --out a.in", "maps of noise was 0"),
        ("noise --out a.ans", "ends in .in"),
        ("noise --out b.in", "b.ans is in the way"),
    ] {
        let run = generate(folder.path(), &format!("family {order}")).code(2).stdout_eq("");
        let message = String::from_utf8_lossy(&run.get_output().stderr).into_owned();
        assert!(message.contains(cause), "{order}: {message}");
        assert_eq!(snapshot(folder.path()), before);
    }
}
