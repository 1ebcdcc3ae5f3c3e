//! Tests one program on fresh inputs, smallest first, until it fails.

use std::time::Duration;

use jailbreak::Problem;
use jailbreak_output::Progress;

use super::budget::TimeBudget;
use super::inputs::Inputs;
use crate::explain::Investigation;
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
pub struct Totals {
    /// Runs with every answer right.
    pub inputs: usize,
    /// The cases in those runs.
    pub cases: usize,
    /// The most time and the most memory of those runs.
    pub most: Usage,
    /// Whether the test ended early, as extra text that it ignored had grown too long.
    was_flooded: bool,
}

/// Tests `program` until it fails or the inputs run out.
pub fn find_failure(
    program: &Program,
    inputs: &Inputs,
    problem: Problem,
    seed: u64,
    progress: Progress,
) -> Result<(Outcome, Totals), Error> {
    let mut budget = TimeBudget::new(program.limits);
    let mut history = Vec::new();
    let mut was_flooded = false;
    for (done, (stage, input)) in inputs.iter().enumerate() {
        if !budget.may_go_on_to(*stage) {
            break;
        }
        progress(stage.name(), done, inputs.count_so_far());
        let trial = program.test_with(input, budget.timeouts(*stage))?;
        if budget.is_merely_slow(&trial, *stage) {
            budget.charge(&trial);
        } else if program.ignores_extra_text && trial.fault == Some(Fault::Flood) {
            // Larger inputs would only bring more of it.
            was_flooded = true;
            break;
        } else if trial.fault.is_some() {
            if program.ignores_extra_text && trial.has_extra_text() {
                return Ok((Outcome::Failed(Finding::unexplained(trial)), Totals::of(&history)));
            }
            let investigation =
                Investigation { program, problem, seed, history: &history, progress };
            let mut finding = investigation.explain(&trial, SHRINKING_TIME)?;
            if finding.is_about_extra_text() {
                let bare = program.without_extra_text();
                let (outcome, totals) = find_failure(&bare, inputs, problem, seed, progress)?;
                match outcome {
                    Outcome::Passed if !totals.was_flooded => {
                        finding.clue = Some(Clue::OnlyExtraText)
                    }
                    Outcome::Passed if totals.inputs == 0 => {}
                    Outcome::Passed => finding.clue = Some(Clue::OnlyExtraTextUntilStopped),
                    Outcome::Failed(other) if other.trial.has_extra_text() => {}
                    Outcome::Failed(other) => finding.behind_the_text = Some(other.into()),
                    Outcome::Slow(late) => {
                        finding.behind_the_text = Some(Finding::unexplained(late).into());
                    }
                }
            }
            return Ok((Outcome::Failed(finding), Totals::of(&history)));
        }
        if matches!(trial.fault, None | Some(Fault::TooSlow)) {
            history.push(trial);
        }
    }
    Ok((
        budget.slowest().map_or(Outcome::Passed, Outcome::Slow),
        Totals { was_flooded, ..Totals::of(&history) },
    ))
}

impl Totals {
    fn of(trials: &[Trial]) -> Self {
        Self {
            was_flooded: false,
            inputs: trials.len(),
            cases: trials.iter().map(|trial| trial.input.cases.len()).sum(),
            most: trials.iter().map(|trial| trial.usage).fold(Usage::default(), Usage::max),
        }
    }
}
