//! Causes of failure that lie outside the algorithm. Each takes only a few runs to confirm.

use std::sync::Arc;

use jailbreak::Problem;
use jailbreak_corpus::right_answers;
use jailbreak_families::Sampler;

use super::Inquiry;
use crate::{Clue, Error, Fault, Input, Trial};

const PROBES: usize = 8;

pub(super) fn find(inquiry: &Inquiry, failure: &Trial) -> Result<Option<Clue>, Error> {
    if matches!(failure.fault, Some(Fault::TooSlow | Fault::Hang)) {
        return Ok(None);
    }
    // Reading a file can go unseen, but reading a pipe cannot. A program that takes its input only
    // as a file, through `mmap`, shows itself by printing something else when it gets the pipe.
    let has_read = inquiry.history.iter().chain([failure]).any(|trial| trial.has_read);
    if !has_read && failure.fault != Some(Fault::OverMemory) {
        let piped = inquiry.program.run_on_a_pipe(&failure.input.text)?;
        let piped = Trial::of(&failure.input, piped);
        let has_passed = |trial: &Trial| trial.fault.is_none() && trial.printed != failure.printed;
        if !piped.has_read
            && (&piped.fault, &piped.printed) == (&failure.fault, &failure.printed)
            && !inquiry.history.iter().any(has_passed)
        {
            return Ok(Some(Clue::NeverReads));
        }
    }
    for other in Problem::ALL.into_iter().filter(|&other| other != inquiry.problem) {
        // A program that knows both formats is not one for the other problem.
        if passes(inquiry, other, PROBES)? && !passes(inquiry, inquiry.problem, 2)? {
            return Ok(Some(Clue::Solves(other)));
        }
    }
    Ok(None)
}

/// Whether the program gets at least `least` probes right. They are small maps whose answer is not
/// 0, which a program prints too easily by chance.
fn passes(inquiry: &Inquiry, problem: Problem, least: usize) -> Result<bool, Error> {
    let mut sampler = Sampler::new(problem, inquiry.seed, "probe");
    let maps = std::iter::repeat_with(|| sampler.any(4..=8));
    let mut maps = maps.filter(|case| right_answers(std::slice::from_ref(case)) != [0]);
    let mut wrong = 0;
    for _ in 0..PROBES {
        let input = Input::new(maps.by_ref().take(problem.rules().cases.min(2)).collect());
        wrong += usize::from(inquiry.program.test(&Arc::new(input))?.fault.is_some());
        if wrong > PROBES - least {
            return Ok(false);
        }
    }
    Ok(true)
}
