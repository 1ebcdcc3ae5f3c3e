//! `jailbreak check`.

use std::path::Path;

use anyhow::Result;
use jailbreak::ALGORITHMS;
use jailbreak_format::read_answers;
use jailbreak_judge::files;

use crate::cases::cases;
use crate::input::{self, located};
use crate::paths::{self, name};
use crate::verdicts::Outcome;
use crate::{counted, note};

const MAX_FINDINGS_SHOWN: usize = 10;

pub(crate) fn file(path: &Path) -> Result<Outcome> {
    let expected = match files::answer_file(path).filter(|_| path != paths::STDIN) {
        Some(file) => Some((
            read_answers(input::open(&file)?).map_err(|error| located(&file, &error))?,
            name(&file),
        )),
        None => None,
    };

    let (mut count, mut findings) = (0, Vec::new());
    for case in cases(path, None)? {
        let case = case?;
        count += 1;
        let mut answers = Vec::new();
        for &algorithm in ALGORITHMS {
            match algorithm.solve_bounded(&case) {
                Ok(answer) => answers.push((algorithm.name(), answer.map_or(-1, i64::from))),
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
