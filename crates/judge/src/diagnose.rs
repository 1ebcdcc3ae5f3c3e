//! Names a mistake only on strong evidence: the program prints what that mistake prints, on many
//! cases, many of which it gets wrong, and no other known mistake does.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use jailbreak_core::Case;
use jailbreak_families::Sampler;
use jailbreak_mistakes::{Mistake, mistakes, right_answers};

use crate::judge::{Fault, Trial};
use crate::{Error, Options};

const LEAST_CASES: usize = 200;
const LEAST_WRONG: usize = 20;
const TIME: Duration = Duration::from_secs(45);
/// How many inputs may be drawn in search of a telling one.
const DRAWS: usize = 1000;

/// A mistake, and one variant of it.
type Suspect = (&'static Mistake, usize);

/// Tries more inputs with `run` until the evidence is enough.
pub(crate) fn diagnose(
    options: &Options,
    history: &[Trial],
    run: &dyn Fn(&[Case]) -> Result<Trial, Error>,
) -> Result<Option<&'static Mistake>, Error> {
    let known = mistakes(options.problem).iter();
    let suspects =
        known.flat_map(|mistake| mistake.variants().map(move |variant| (mistake, variant)));
    let mut evidence =
        Evidence { suspects: suspects.collect(), cases: HashSet::new(), wrong: HashSet::new() };
    // The failures come last, and rule out the most.
    history.iter().rev().for_each(|trial| evidence.add(trial));

    let (mut sampler, deadline) =
        (Sampler::new(options.problem, options.seed, "diagnose"), Instant::now() + TIME);
    let in_time = || Instant::now() < deadline;
    // Sides, and cases an input. Some mistakes show only on large maps.
    let mut scales = vec![(60..=100, 5), (10..=40, 20), (2..=12, 100)];

    while let Some(&(mistake, variant)) = evidence.suspects.first()
        && let Some((sides, count)) = scales.last()
    {
        let rival = evidence.suspects.iter().find(|(other, _)| other.name != mistake.name);
        let enough_wrong = evidence.wrong.len() >= LEAST_WRONG;
        if rival.is_none() && enough_wrong && evidence.cases.len() >= LEAST_CASES {
            return Ok(Some(mistake));
        }
        // Runs are dear, so the models first pick an input that will teach something.
        let is_telling = |cases: &Vec<Case>| match rival {
            _ if cases.iter().all(|case| evidence.cases.contains(case)) => false,
            Some((rival, its_variant)) => {
                mistake.run(variant, cases).ne(rival.run(*its_variant, cases))
            }
            None => enough_wrong || mistake.is_caught(variant, cases, &right_answers(cases)),
        };
        let draws = (0..DRAWS).take_while(|_| in_time());
        let mut inputs = draws.map(|_| {
            (0..options.problem.rules().cases.min(*count))
                .map(|_| sampler.any(sides.clone()))
                .collect()
        });
        match inputs.find(is_telling) {
            Some(cases) => evidence.add(&run(&cases)?),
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
        if !matches!(trial.fault, None | Some(Fault::WrongAnswer)) {
            return self.suspects.clear();
        }
        let answers = || trial.printed.iter().zip(&trial.expected);
        self.suspects.retain(|(mistake, variant)| {
            let mut pairs = mistake.run(*variant, &trial.cases).zip(answers());
            pairs.all(|(model, (printed, right))| {
                model.map_or(printed != right, |model| model == *printed)
            })
        });
        self.cases.extend(trial.cases.iter().cloned());
        let wrong =
            trial.cases.iter().zip(answers()).filter(|(_, (printed, right))| printed != right);
        self.wrong.extend(wrong.map(|(case, _)| case.clone()));
    }
}

#[cfg(test)]
mod tests {
    use jailbreak_core::Problem;

    use super::*;

    #[test]
    fn each_known_mistake_gets_its_own_name() {
        for problem in Problem::ALL {
            let options = Options { problem, seed: 1, time_limit: Duration::MAX };
            for mistake in mistakes(problem) {
                let run = |cases: &[Case]| {
                    let variant = mistake.variants().end - 1;
                    let printed: Vec<i64> =
                        mistake.run(variant, cases).map(|value| value.unwrap_or(-9)).collect();
                    let expected = right_answers(cases);
                    let fault = (printed != expected).then_some(Fault::WrongAnswer);
                    let (stdout, stderr, time) = Default::default();
                    Ok(Trial {
                        cases: cases.to_vec(),
                        expected,
                        printed,
                        stdout,
                        stderr,
                        time,
                        fault,
                    })
                };
                let history = [run(&mistake.witness(problem, 1)).unwrap()];
                let named = diagnose(&options, &history, &run).unwrap().map(|found| found.name);
                // Only one maze shows this one, which is too few.
                assert_eq!(named, Some(mistake.name).filter(|&name| name != "start-unset"));
            }
        }
    }
}
