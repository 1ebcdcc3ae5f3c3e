//! Tests one program on fresh inputs, smallest first, until it fails.

mod pace;
pub(crate) mod rounds;

use std::time::Duration;

use jailbreak::Problem;
use jailbreak_output::Progress;

use self::pace::Pace;
use crate::explain::Inquiry;
use crate::{Clue, Error, Fault, Finding, Program, Trial, Usage};

const SHRINKING_TIME: Duration = Duration::from_secs(20);

/// How a stress test ended.
#[derive(Debug)]
pub enum Outcome {
    /// Every answer was right and in time.
    Passed,
    /// Every answer was right, but some inputs took too long. This one took longest.
    Slow(Trial),
    /// The program failed.
    Failed(Finding),
}

/// What the program got right before the end.
#[derive(Debug)]
pub struct Tally {
    /// Runs with every answer right.
    pub inputs: usize,
    /// The cases in those runs.
    pub cases: usize,
    /// The most time and the most memory of those runs.
    pub most: Usage,
}

/// Tests `program` until it fails or the inputs run out. The same seed gives the same inputs.
pub fn stress(
    program: &Program,
    problem: Problem,
    seed: u64,
    progress: Progress,
) -> Result<(Outcome, Tally), Error> {
    let rounds = rounds::all(problem, seed);
    let (mut pace, mut history) = (Pace::new(program.limits), Vec::new());
    for (done, (stage, input)) in rounds.iter().enumerate() {
        if !pace.may_go_on_to(*stage) {
            break;
        }
        progress(stage.name(), done, rounds.len());
        let trial = program.test_with(input, pace.patience(*stage))?;
        if pace.is_merely_slow(&trial, *stage) {
            pace.charge(&trial);
        } else if trial.fault.is_some() {
            if program.may_chatter && trial.has_extra_text() {
                return Ok((Outcome::Failed(Finding::unexplained(trial)), Tally::of(&history)));
            }
            let inquiry = Inquiry { program, problem, seed, history: &history, progress };
            let mut finding = inquiry.explain(&trial, SHRINKING_TIME)?;
            if finding.is_about_extra_text() {
                match stress(&program.without_extra_text(), problem, seed, progress)?.0 {
                    Outcome::Passed => finding.clue = Some(Clue::OnlyExtraText),
                    Outcome::Failed(other) if other.trial.has_extra_text() => {}
                    Outcome::Failed(other) => finding.behind_the_text = Some(other.into()),
                    Outcome::Slow(late) => {
                        finding.behind_the_text = Some(Finding::unexplained(late).into());
                    }
                }
            }
            return Ok((Outcome::Failed(finding), Tally::of(&history)));
        }
        if matches!(trial.fault, None | Some(Fault::TooSlow)) {
            history.push(trial);
        }
    }
    Ok((pace.slowest().map_or(Outcome::Passed, Outcome::Slow), Tally::of(&history)))
}

impl Tally {
    fn of(trials: &[Trial]) -> Self {
        Self {
            inputs: trials.len(),
            cases: trials.iter().map(|trial| trial.input.cases.len()).sum(),
            most: trials.iter().map(|trial| trial.usage).fold(Usage::default(), Usage::max),
        }
    }
}
