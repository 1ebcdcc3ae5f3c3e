//! Closures that stand in for programs, so that tests need no compiler and wait for no clock.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use jailbreak::{Case, Problem};
use jailbreak_corpus::right_answers;
use jailbreak_mistakes::mistakes;

use crate::run::{End, Run, Timeouts};
use crate::{Error, Program};

/// Turns the text of an input into a run.
#[derive(Clone)]
pub(crate) struct Function(Arc<dyn Fn(&str) -> Run + Send + Sync>);

impl Function {
    pub(crate) fn run(&self, text: &[u8], timeouts: Timeouts) -> Result<Run, Error> {
        let mut run = self.0(&String::from_utf8_lossy(text));
        if run.usage.cpu > timeouts.cpu {
            run = Run::ended(End::OverTime);
            run.usage.cpu = timeouts.cpu;
        }
        Ok(run)
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Function")
    }
}

pub(crate) fn on_text(run: impl Fn(&str) -> Run + Send + Sync + 'static) -> Program {
    Program::from_function(Function(Arc::new(run)))
}

/// `run` gets the cases and their right answers. Any input but one of `problem` makes it crash.
pub(crate) fn on_cases(
    problem: Problem,
    run: impl Fn(&[Case], &[i64]) -> Run + Send + Sync + 'static,
) -> Program {
    on_text(move |text| match jailbreak::parse(text) {
        Ok(cases) if cases[0].problem() == problem => run(&cases, &right_answers(&cases)),
        _ => crash(),
    })
}

/// It prints `line` for each prison and its right answer.
pub(crate) fn on_each_prison<T: fmt::Display>(
    line: impl Fn(&Case, i64) -> T + Send + Sync + 'static,
) -> Program {
    on_cases(Problem::Jailbreak, move |cases, answers| {
        printing(cases.iter().zip(answers).map(|(case, &answer)| line(case, answer)))
    })
}

pub(crate) fn printing(lines: impl IntoIterator<Item = impl fmt::Display>) -> Run {
    let stdout = lines.into_iter().map(|line| format!("{line}\n")).collect();
    Run { stdout, ..Run::ended(End::Fine) }
}

pub(crate) fn taking(seconds: f64, mut run: Run) -> Run {
    run.usage.cpu = Duration::from_secs_f64(seconds);
    run
}

pub(crate) fn crash() -> Run {
    Run::ended(End::Crashed("exit status: 1".to_owned()))
}

/// What a program with the mistake `sealed-floor` prints.
pub(crate) fn with_sealed_floor(case: &Case) -> i64 {
    let mut known = mistakes(Problem::Jailbreak).iter();
    let mistake = known.find(|mistake| mistake.name == "sealed-floor").unwrap();
    mistake.run(0, std::slice::from_ref(case)).next().flatten().unwrap()
}

#[track_caller]
pub(crate) fn assert_says(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

#[track_caller]
pub(crate) fn assert_never_says(text: &str, part: &str) {
    assert!(!text.to_lowercase().contains(part), "{part:?} in:\n{text}");
}
