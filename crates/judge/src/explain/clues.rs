//! Causes of failure that lie outside the algorithm. Each takes only a few runs to confirm.

use std::sync::Arc;

use jailbreak::{Case, Problem};
use jailbreak_corpus::right_answers;
use jailbreak_families::Sampler;
use jailbreak_mistakes::{SWAPPED_SIDES, mistakes};

use super::Investigation;
use crate::{Clue, Error, Fault, Input, Trial};

const PROBES: usize = 8;

pub(super) fn find(investigation: &Investigation, failure: &Trial) -> Result<Option<Clue>, Error> {
    if matches!(failure.fault, Some(Fault::TooSlow | Fault::Hang)) {
        return Ok(None);
    }
    // Reading a file can go unseen, but reading a pipe cannot. A program that takes its input only
    // as a file, through `mmap`, shows itself by printing something else when it gets the pipe.
    let has_read = investigation.history.iter().chain([failure]).any(|trial| trial.has_read);
    if !has_read && failure.fault != Some(Fault::OverMemory) {
        let piped = investigation.program.run_on_a_pipe(&failure.input.text)?;
        let piped = Trial::of(&failure.input, piped);
        let has_passed = |trial: &Trial| trial.fault.is_none() && trial.printed != failure.printed;
        if !piped.has_read
            && (&piped.fault, &piped.printed) == (&failure.fault, &failure.printed)
            && !investigation.history.iter().any(has_passed)
        {
            return Ok(Some(Clue::NeverReads));
        }
    }
    let problem = investigation.problem;
    let as_stated = |problem, least| passes(investigation, problem, least, |input| input);
    for other in Problem::ALL.into_iter().filter(|&other| other != problem) {
        // A program that knows both formats is not one for the other problem.
        if as_stated(other, PROBES)? && !as_stated(problem, 2)? {
            return Ok(Some(Clue::Solves(other)));
        }
    }
    // Rows that are read with the wrong length lead to any kind of failure, which no model foresees.
    if passes(investigation, problem, PROBES, with_sides_swapped)? && !as_stated(problem, PROBES)? {
        let mistake = mistakes(problem).iter().find(|mistake| mistake.name == SWAPPED_SIDES);
        return Ok(mistake.map(Clue::BehavesLike));
    }
    Ok(None)
}

/// Whether the program gets at least `least` probes right, when each is given as `spell` makes it.
/// They are small maps, not square, whose answer is not 0, which a program prints too easily.
fn passes(
    investigation: &Investigation,
    problem: Problem,
    least: usize,
    spell: fn(Input) -> Input,
) -> Result<bool, Error> {
    let mut sampler = Sampler::new(problem, investigation.seed, "probe");
    let is_telling = |case: &Case| {
        case.grid().height() != case.grid().width()
            && right_answers(std::slice::from_ref(case)) != [0]
    };
    let mut maps = std::iter::repeat_with(|| sampler.any(4..=8)).filter(is_telling);
    let mut wrong = 0;
    for _ in 0..PROBES {
        let input = Input::new(maps.by_ref().take(problem.rules().cases.min(2)).collect());
        wrong += usize::from(investigation.program.test(&Arc::new(spell(input)))?.fault.is_some());
        if wrong > PROBES - least {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Only the line with a map's sides has a space in it.
fn with_sides_swapped(input: Input) -> Input {
    let swap = |line: &str| match line.split_once(' ') {
        Some((first, second)) => format!("{second} {first}\n"),
        None => format!("{line}\n"),
    };
    let text: String = String::from_utf8_lossy(&input.text).lines().map(swap).collect();
    Input { text: text.into(), ..input }
}
