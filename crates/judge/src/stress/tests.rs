//! What `stress` finds and says, for a program with one fault after another.

use std::sync::LazyLock;

use jailbreak::Case;
use jailbreak::Problem::Jailbreak;

use super::*;
use crate::fake::*;
use crate::run::{End, Run};

static INPUTS: LazyLock<Inputs> = LazyLock::new(|| Inputs::new(Jailbreak, 1));

/// The report on `program`, and the cases that would be saved.
fn failing(program: Program) -> (String, Vec<Case>) {
    let (outcome, totals) = find_failure(&program, &INPUTS, Jailbreak, 1, &|_, _, _| {}).unwrap();
    let input = match &outcome {
        Outcome::Passed => panic!("it passed"),
        Outcome::Slow(trial) => trial.input.clone(),
        Outcome::Failed(finding) => finding.main().trial.input.clone(),
    };
    assert!(input.is_regular());
    let limits = program.limits;
    let result = StressResult { outcome, totals, limits, elapsed: Duration::ZERO, folder: None };
    (result.report(100) + &result.saved_report(Path::new("my dir/a.in")), input.cases.clone())
}

fn is_odd_one(case: &Case, answer: i64) -> bool {
    answer == 2 && case.grid().height() % 2 == 1
}

#[test]
fn every_input_is_valid_for_the_judge_and_the_last_is_a_full_load() {
    let mazes = Inputs::new(jailbreak::Problem::Algospot, 7);
    for (problem, inputs) in [(Jailbreak, &*INPUTS), (jailbreak::Problem::Algospot, &mazes)] {
        for (_, input) in inputs.iter() {
            assert_eq!(jailbreak::validate(&input.text[..]).unwrap(), problem);
        }
        assert_eq!(inputs.iter().last().unwrap().1.cells(), 10_000 * problem.rules().cases);
    }
}

#[test]
fn a_right_program_passes() {
    let program = on_each_prison(|_, answer| answer);
    let (outcome, totals) = find_failure(&program, &INPUTS, Jailbreak, 1, &|_, _, _| {}).unwrap();
    assert!(matches!(outcome, Outcome::Passed));
    assert_eq!(totals.inputs, INPUTS.iter().count());
}

#[test]
fn one_of_two_mistakes_is_named() {
    let (report, _) = failing(on_each_prison(|case, _| {
        Some(with_sealed_floor(case)).filter(|&answer| !is_odd_one(case, answer)).unwrap_or(1)
    }));
    assert_says(&report, &["one of its mistakes: It adds up the -1", "Actual:\n-"]);
    assert_never_says(&report, "--explain");
}

#[test]
fn an_unknown_mistake_gets_no_name_but_a_next_step() {
    let (report, _) =
        failing(on_each_prison(|case, answer| if is_odd_one(case, answer) { 1 } else { answer }));
    assert_says(&report, &["Wrong answer", "jailbreak show 'my dir/a.in' --explain"]);
    assert_never_says(&report, "behaves like");
    assert_never_says(&report, "one of its mistakes");
}

#[test]
fn a_fault_keeps_the_cases_and_the_size_that_it_needs() {
    let remembers = on_cases(Jailbreak, |_, answers| {
        printing([0].iter().chain(answers).zip(answers).map(|(previous, it)| previous.max(it)))
    });
    assert_eq!(failing(remembers).1.len(), 2);
    let wide = on_each_prison(|case, answer| answer + i64::from(case.grid().width() > 90));
    let (_, cases) = failing(wide);
    assert_eq!((cases.len(), cases[0].grid().height(), cases[0].grid().width()), (1, 2, 91));
}

#[test]
fn swapped_sides_are_named_also_where_they_end_in_a_crash() {
    let program = on_text(|text| {
        let swap = |line: &str| line.rsplit(' ').collect::<Vec<_>>().join(" ") + "\n";
        let cases = jailbreak::parse(text.lines().map(swap).collect::<String>());
        let cases = cases.ok().filter(|cases| cases[0].problem() == Jailbreak);
        cases.map_or_else(crash, |cases| printing(jailbreak_corpus::right_answers(&cases)))
    });
    assert_says(&failing(program).0, &["Crash", "(swapped-sides)"]);
}

#[test]
fn extra_text_is_shown_as_text_with_a_word_on_the_answers_among_it() {
    let right = "Without the extra text, its answers would be right";
    let (report, _) = failing(on_each_prison(|_, answer| format!("Answer: {answer}")));
    assert_says(&report, &["Stray output", "Answer: 0", right]);
    let floods = on_cases(Jailbreak, |cases, answers| match cases[0].grid().area() {
        ..1000 => printing([7].iter().chain(answers)),
        _ => Run::ended(End::Flooded),
    });
    assert_says(&failing(floods).0, &[right, "printed so much"]);

    let debug = |case: &Case, _| format!("\x1b[31mrows: 3\n{}", with_sealed_floor(case));
    let report = anstream::adapter::strip_str(&failing(on_each_prison(debug)).0).to_string();
    assert_says(&report, &["\\u{1b}[31mrows", "Stray output", "answers would be wrong"]);
    assert_says(&report, &["Wrong answer on", "(sealed-floor)"]);
}

#[test]
fn a_program_that_never_reads_its_input_is_told_so_and_gets_no_drawing() {
    let (report, _) = failing(on_text(|_| Run { has_read: false, ..crash() }));
    assert_says(&report, &["Crash", "It never read its input"]);
    assert_never_says(&report, "prisoner");
}

#[test]
fn too_slow_comes_first_with_the_time_and_the_family_and_is_not_called_wrong() {
    type IsSlow = fn(&[Case], &[i64]) -> bool;
    let on_full_loads: IsSlow =
        |cases, _| cases.iter().map(|case| case.grid().area()).sum::<usize>() > 900_000;
    let on_corridors: IsSlow = |_, answers| answers.iter().any(|it| (4000..5000).contains(it));
    for (is_slow, count, family) in [
        (on_full_loads, 100, "100 × 100 cells each"),
        (on_corridors, 1, "one winding corridor of doors"),
    ] {
        let (report, cases) = failing(on_cases(Jailbreak, move |cases, answers| {
            taking(if is_slow(cases, answers) { 1.6 } else { 0.0 }, printing(answers))
        }));
        assert!(report.starts_with("Too slow at full load") && report.lines().count() < 8);
        assert_says(&report, &["It took 1.6", "the time limit is 1 s", family, "docs/tutorial.md"]);
        assert_never_says(&report, "wrong");
        assert_eq!(cases.len(), count);
    }
}

#[test]
fn a_hang_is_shrunk() {
    let (report, cases) = failing(on_cases(Jailbreak, |_, answers| {
        if answers.contains(&2) { Run::ended(End::Hung) } else { printing(answers) }
    }));
    assert_says(&report, &["Time-out on 1 case", "It hung"]);
    assert_eq!(jailbreak::solve(&cases[0]), Some(2));
}
