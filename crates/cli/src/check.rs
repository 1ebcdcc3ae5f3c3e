//! `jailbreak check`.

use std::path::Path;

use anyhow::Result;
use jailbreak::internal::{Hazard, Meter, Vectors, read_answers};
use jailbreak::{ALGORITHMS, Algorithm, Case};
use jailbreak_judge::files;

use crate::input::{self, Outcome, located, name};
use crate::{counted, note};

/// A solver whose work can explode gets this many steps, and some more for each cell.
const BASE_STEPS: u64 = 1 << 25;
const STEPS_PER_CELL: u64 = 12;
/// So many steps keep a solver that stores each of them within 2 GiB.
const STORED_STEPS: u64 = 18_000_000;
const MAX_FINDINGS_SHOWN: usize = 10;

pub(crate) fn file(path: &Path) -> Result<Outcome> {
    let expected = match files::answer_file(path).filter(|_| path != input::STDIN) {
        Some(file) => Some((
            read_answers(input::open(&file)?).map_err(|error| located(&file, &error))?,
            name(&file),
        )),
        None => None,
    };

    let (mut count, mut findings) = (0, Vec::new());
    for case in input::cases(path, None)? {
        let case = case?;
        count += 1;
        let mut answers = Vec::new();
        for &algorithm in ALGORITHMS {
            match solve(algorithm, &case) {
                Ok(answer) => answers.push((algorithm.name(), answer)),
                Err(reason) => {
                    let (file, solver) = (name(path), algorithm.name());
                    note(format_args!("note: {file}: case {count}: skipped {solver}, {reason}"));
                }
            }
        }
        let answer = answers[0].1;
        if answers.iter().any(|&(_, other)| other != answer) {
            let all: Vec<String> =
                answers.iter().map(|(name, answer)| format!("{name} {answer}")).collect();
            findings.push(format!("case {count}: the solvers disagree: {}", all.join(", ")));
        } else if let Some((expected, file)) = &expected
            && let Some(other) = expected.get(count - 1).filter(|&&other| other != answer)
        {
            findings
                .push(format!("case {count}: every solver gives {answer}, but {file} has {other}"));
        }
    }

    let cases = counted(count, "case");
    if let Some((expected, file)) =
        expected.as_ref().filter(|(expected, _)| expected.len() != count)
    {
        findings.insert(
            0,
            format!("it has {cases}, but {file} has {}", counted(expected.len(), "answer")),
        );
    }
    if findings.len() > MAX_FINDINGS_SHOWN {
        let more = findings.drain(MAX_FINDINGS_SHOWN..).len();
        findings.push(format!("and {more} more"));
    }
    Ok(match expected {
        _ if !findings.is_empty() => {
            Outcome::Finding(format!("{}: {}", name(path), findings.join("\n      ")))
        }
        Some((_, file)) => {
            Outcome::Fine(format!("{cases}, the solvers agree with the answer file, {file}"))
        }
        None => Outcome::Fine(format!("{cases}, the solvers agree (no answer file)")),
    })
}

/// The answer, or the reason for giving up. Each solver's memory is freed before the next one runs.
fn solve(algorithm: Algorithm, case: &Case) -> Result<i64, &'static str> {
    let (budget, reason) = match algorithm.hazard() {
        None => return Ok(algorithm.solver().solve(case).map_or(-1, i64::from)),
        Some(Hazard::Time) => (
            BASE_STEPS + STEPS_PER_CELL * case.grid().area() as u64,
            "which needs too many steps on this map",
        ),
        Some(Hazard::Memory) => (STORED_STEPS, "which needs too much memory on this map"),
    };
    let meter = Meter::default();
    let mut solver = algorithm.metered(Vectors::detect(), meter.clone());
    meter.within(budget, || solver.solve(case).map_or(-1, i64::from)).ok_or(reason)
}
