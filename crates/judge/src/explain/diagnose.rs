//! Names a mistake only on strong evidence: the program prints what that mistake prints, on many
//! cases, many of which it gets wrong, and no other known mistake does.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use jailbreak::{Case, Problem};
use jailbreak_corpus::{dearest_prison, right_answers};
use jailbreak_families::Sampler;
use jailbreak_mistakes::{Mistake, mistakes};
use jailbreak_output::Progress;

use super::suspects::agrees;
use crate::{Error, Fault, Trial};

const LEAST_CASES: usize = 200;
const LEAST_WRONG: usize = 20;
/// How many maps of one size may be drawn in search of a telling input.
const DRAWS: usize = 2000;
const SMALL: (RangeInclusive<usize>, usize) = (2..=12, 100);
/// At these sides, the dearest prisons have higher answers than any family.
const DEAREST_SIDES: RangeInclusive<usize> = 92..=100;

/// A mistake, and one variant of it.
type Suspect = (&'static Mistake, usize);

/// Tries more inputs with `run` until the evidence is enough, or `time` is up.
pub(super) fn diagnose<'a>(
    problem: Problem,
    seed: u64,
    history: impl IntoIterator<Item = &'a Trial>,
    run: &dyn Fn(Vec<Case>) -> Result<Trial, Error>,
    time: Duration,
    progress: Progress,
) -> Result<Option<&'static Mistake>, Error> {
    let known = mistakes(problem).iter();
    let suspects =
        known.flat_map(|mistake| mistake.variants().map(move |variant| (mistake, variant)));
    let mut evidence =
        Evidence { suspects: suspects.collect(), cases: HashSet::new(), wrong: HashSet::new() };
    // A trial that broke a limit has no answers to compare.
    let has_answers = |trial: &&Trial| {
        !matches!(trial.fault, Some(Fault::TimeOut | Fault::Hang | Fault::OverMemory))
    };
    let history = history.into_iter().filter(has_answers).filter(|trial| trial.input.is_regular());
    history.for_each(|trial| evidence.add(trial));

    let mut sampler = Sampler::new(problem, seed, "diagnose");
    let started = Instant::now();
    // Sides, and cases an input. Some mistakes show only on the largest maps.
    let mut scales = vec![(98..=100, 5), (10..=40, 20), SMALL];
    if problem == Problem::Jailbreak {
        scales.insert(0, (DEAREST_SIDES, 5));
    }

    while let Some(&(mistake, variant)) = evidence.suspects.first()
        && let Some(scale) = scales.last()
    {
        let seen = evidence.cases.len().min(LEAST_CASES);
        progress("comparing with known mistakes", seen, LEAST_CASES);
        let rival = evidence.suspects.iter().find(|(other, _)| !mistake.covers(other));
        let enough_wrong = evidence.wrong.len() >= LEAST_WRONG;
        if rival.is_none() && enough_wrong && evidence.cases.len() >= LEAST_CASES {
            return Ok(Some(mistake));
        }
        // Once only the number of cases is lacking, small ones will do.
        let (sides, count) = if rival.is_none() && enough_wrong { &SMALL } else { scale };
        // Runs are slow, so the models first pick an input that will teach something.
        let is_telling = |cases: &Vec<Case>| match rival {
            _ if cases.iter().all(|case| evidence.cases.contains(case)) => false,
            Some((rival, its_variant)) => {
                mistake.run(variant, cases).ne(rival.run(*its_variant, cases))
            }
            None => enough_wrong || mistake.is_caught(variant, cases, &right_answers(cases)),
        };
        let count = problem.rules().cases.min(*count);
        let draws = (0..DRAWS / count).take_while(|_| started.elapsed() < time);
        let mut draw = || {
            let case = sampler.any(sides.clone());
            let size = (case.grid().height(), case.grid().width());
            if *sides == DEAREST_SIDES { dearest_prison(size) } else { case }
        };
        let mut inputs = draws.map(|_| (0..count).map(|_| draw()).collect());
        match inputs.find(is_telling) {
            Some(cases) => evidence.add(&run(cases)?),
            None => drop(scales.pop()),
        }
    }
    Ok(None)
}

struct Evidence {
    /// Those that have matched every answer.
    suspects: Vec<Suspect>,
    cases: HashSet<Case>,
    wrong: HashSet<Case>,
}

impl Evidence {
    fn add(&mut self, trial: &Trial) {
        if !matches!(trial.fault, None | Some(Fault::WrongAnswer | Fault::TooSlow)) {
            return self.suspects.clear();
        }
        let answers = || trial.printed.iter().zip(&trial.input.expected);
        self.suspects.retain(|(mistake, variant)| {
            let mut pairs = mistake.run(*variant, &trial.input.cases).zip(answers());
            pairs.all(|(model, (&printed, &right))| agrees(model, printed, right))
        });
        self.cases.extend(trial.input.cases.iter().cloned());
        let wrong = trial
            .input
            .cases
            .iter()
            .zip(answers())
            .filter(|(_, (printed, right))| printed != right);
        self.wrong.extend(wrong.map(|(case, _)| case.clone()));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use jailbreak_corpus::answers_text;

    use super::*;
    use crate::Input;
    use crate::run::{End, Run};

    /// The name given to a program that prints `answers`, and first fails on `mistake`'s witness.
    fn name_for(
        problem: Problem,
        mistake: &Mistake,
        answers: impl Fn(&[Case]) -> Vec<i64>,
    ) -> Option<&'static str> {
        let run = |cases: Vec<Case>| {
            let stdout = answers_text(&answers(&cases));
            let run = Run { stdout, ..Run::ended(End::Fine) };
            Ok(Trial::of(&Arc::new(Input::new(cases)), run))
        };
        let mut failure = run(mistake.witness(problem, 1)).unwrap();
        if failure.fault.is_none() && problem == Problem::Jailbreak {
            failure = run(vec![dearest_prison((100, 100))]).unwrap();
        }
        let found = diagnose(problem, 1, [&failure], &run, Duration::MAX, &|_, _, _| {});
        found.unwrap().map(|found| found.name)
    }

    fn printed(mistake: &Mistake, cases: &[Case]) -> Vec<i64> {
        mistake.run(mistake.variants().end - 1, cases).map(|value| value.unwrap_or(-9)).collect()
    }

    #[test]
    fn the_wrong_solvers_print_what_real_programs_did() {
        for (name, prison, expected) in [
            ("unreached-is-zero", "4 3\n***\n*#*\n***\n$$*", -2),
            ("dfs-skips-ties", "4 4\n*.#*\n*#$*\n*$#*\n****", 2),
            // The answer is 2, but in five rows of three both prisoners stand on the border.
            ("swapped-sides", "3 5\n*****\n#$*$#\n*****", 0),
        ] {
            let mistake = mistakes(Problem::Jailbreak).iter().find(|it| it.name == name).unwrap();
            let cases = jailbreak::parse(format!("1\n{prison}\n")).unwrap();
            assert_eq!(mistake.run(0, &cases).collect::<Vec<_>>(), [Some(expected)], "{name}");
        }
    }

    #[test]
    fn each_known_mistake_gets_its_own_name() {
        for problem in Problem::ALL {
            for mistake in mistakes(problem) {
                let named = name_for(problem, mistake, |cases| printed(mistake, cases));
                // Only one maze shows this one, which is too few.
                assert_eq!(named, Some(mistake.name).filter(|&name| name != "start-unset"));
            }
        }
    }

    #[test]
    fn a_known_mistake_with_one_more_slip_gets_no_other_name() {
        for problem in Problem::ALL {
            for mistake in mistakes(problem) {
                let named = name_for(problem, mistake, |cases| {
                    let slip = cases.iter().map(|case| i64::from(case.grid().width() % 5 == 0));
                    printed(mistake, cases).into_iter().zip(slip).map(|(a, b)| a - b).collect()
                });
                assert!(named.is_none_or(|name| name == mistake.name), "{named:?} for {mistake:?}");
            }
        }
    }
}
