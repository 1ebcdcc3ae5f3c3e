//! The grades and the feedback that programs get.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use jailbreak::Problem::{Algospot, Jailbreak};
use jailbreak::{Case, Problem};

use super::*;
use crate::fake::*;
use crate::gradebook::{Mark, PageName};
use crate::program::Submission;
use crate::report::{feedback, tables};
use crate::run::{End, Run};
use crate::{Input, Program};

const TWO_DOORS: &str = "1\n3 5\n*****\n#$*$#\n*****\n";
const SEALED_FLOOR: &str = "1\n4 5\n*****\n*.*$#\n***$*\n*****\n";

fn tests_of(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Arc<Input>> {
    let input = |(number, text): (usize, _)| {
        let cases = jailbreak::parse(AsRef::<str>::as_ref(&text)).unwrap();
        Arc::new(Input { number: number.to_string(), ..Input::new(cases) })
    };
    (1..).zip(texts).map(input).collect()
}

/// Mazes of one row of floor.
fn corridors(widths: impl IntoIterator<Item = usize>) -> Vec<Arc<Input>> {
    tests_of(widths.into_iter().map(|width| format!("{width} 1\n{}\n", "0".repeat(width))))
}

fn grading(program: Program, tests: &[Arc<Input>]) -> Grading {
    let submission = Submission::alone(Path::new("a.py"));
    Grading::test(&[submission], vec![Ok(program)], tests, &|_, _, _| {}).unwrap()
}

fn grade(program: Program, tests: &[Arc<Input>]) -> Grade {
    grading(program, tests).grades.remove(0)
}

fn page(program: Program, problem: Problem, tests: &[Arc<Input>]) -> String {
    let mut grading = grading(program, tests);
    grading.investigate(problem, Depth::Counterexamples, &|_, _, _| {}).unwrap();
    feedback(&grading.grades[0], &PageName { title: "a.py".into(), stem: "a.py".into() }, true).page
}

fn hanging_if(is_stuck: fn(usize) -> bool) -> Program {
    on_cases(Algospot, move |cases, answers| {
        if is_stuck(cases[0].grid().width()) { Run::ended(End::Hung) } else { printing(answers) }
    })
}

#[test]
fn a_table_of_the_public_answers_fails_on_the_fresh_tests() {
    let suite = Suite::generated(Algospot, Some(4711), &|_, _, _| {});
    let public = suite.tests.iter().filter(|test| !test.name.starts_with("fresh/"));
    let table: HashMap<_, _> = public.map(|it| (it.text.clone(), it.expected.clone())).collect();
    assert_eq!((table.len(), suite.tests.len()), (57, 114));
    let cheat = on_text(move |text| printing(table.get(text.as_bytes()).into_iter().flatten()));
    let grade = grade(cheat, &suite.tests);
    assert_eq!(grade.verdict(), Verdict::WrongAnswer);
    assert!(grade.first_failure().unwrap().input.number.starts_with("fresh/"));
}

#[test]
fn a_test_is_called_by_its_number_and_the_corpus_has_the_highest_answers() {
    let suite = Suite::generated(Jailbreak, None, &|_, _, _| {});
    let grade = grade(on_each_prison(|_, answer| answer.min(6200)), &suite.tests);
    assert_eq!(tables::summary(&grade), "passed 56 of 57 tests; the first to fail was test 57.");
}

#[test]
fn the_score_of_a_slow_program_does_not_depend_on_the_order_of_tests() {
    for tests in [corridors(1..=10), corridors((1..=10).rev())] {
        let grade = grade(hanging_if(|width| width > 3), &tests);
        assert_eq!((grade.verdict(), grade.passed(), grade.skipped()), (Verdict::TimeLimit, 3, 4));
        let mark = Mark::of(&grade);
        assert_says(&tables::json(&mark).unwrap(), &[r#""passed":3,"tests":10"#, r#""skipped":4"#]);
        let table = tables::by_submission(&[mark]);
        assert_says(&table, &["passed  skipped", "not run on the 4 larger tests", "it failed 3."]);
    }
}

#[test]
fn a_program_that_hangs_now_and_then_is_run_on_every_test() {
    let grade = grade(hanging_if(|width| width % 3 != 0), &corridors(1..=10));
    assert_eq!((grade.passed(), grade.skipped()), (3, 0));
}

#[test]
fn extra_text_is_called_the_only_fault_just_where_it_is() {
    let tests = tests_of([TWO_DOORS, SEALED_FLOOR]);
    let harmless = "its answers would be right";
    let only = on_each_prison(|_, answer| format!("debug\n{answer}"));
    assert_says(&page(only, Jailbreak, &tests), &[harmless]);
    let numbers = on_each_prison(|_, answer| format!("7\n{answer}"));
    assert_says(&page(numbers, Jailbreak, &tests), &[harmless]);
    let floods = on_cases(Jailbreak, |cases, _| match cases[0].grid().height() {
        4 => Run::ended(End::Flooded),
        _ => printing(["debug", "2"]),
    });
    assert_says(&page(floods, Jailbreak, &tests), &[harmless, "printed so much"]);

    let also_wrong = on_each_prison(|case, _| format!("debug\n{}", with_sealed_floor(case)));
    let also_large = on_cases(Jailbreak, |cases: &[Case], _| match cases[0].grid().height() {
        4 => Run::ended(End::OverMemory),
        _ => printing(["debug", "2"]),
    });
    for (program, words) in [(also_large, "Over the memory limit"), (also_wrong, "(sealed-floor)")]
    {
        let page = page(program, Jailbreak, &tests);
        assert_says(&page, &[words]);
        assert_never_says(&page, harmless);
    }
}

#[test]
fn a_page_without_a_known_mistake_gives_the_next_step() {
    let program = on_cases(Algospot, |_, answers| printing([answers[0] + 7]));
    let page = page(program, Algospot, &corridors([3]));
    assert_says(&page, &["jailbreak show a.py.in --explain", "save the input above as a.py.in"]);
}
