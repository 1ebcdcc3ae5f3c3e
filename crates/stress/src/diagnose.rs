//! Names a mistake only on strong evidence: the program prints what that mistake prints, on many
//! cases, many of which it gets wrong, and no other known mistake does.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use jailbreak_core::Case;
use jailbreak_families::Sampler;
use jailbreak_mistakes::{Mistake, mistakes, right_answers};

use crate::judge::{self, Fault, Trial};
use crate::{Error, Options, Program};

const LEAST_CASES: usize = 200;
const LEAST_WRONG: usize = 20;
const TIME: Duration = Duration::from_secs(45);
/// How many inputs may be drawn in search of one more that a suspect gets wrong.
const DRAWS: usize = 4000;

/// A mistake, and one variant of it.
type Suspect = (&'static Mistake, usize);

pub(crate) fn diagnose(
    program: &Program,
    options: &Options,
    history: &[Trial],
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
    let per_input = options.problem.judge_cases();
    // A mistake that showed only on a large map needs more of those.
    let side = history
        .last()
        .into_iter()
        .flat_map(|trial| &trial.cases)
        .map(|case| case.grid().height().max(case.grid().width()));
    let side = side.max().unwrap_or(0);
    let (sides, per_input) =
        if side > 12 { (side..=100, per_input.min(10)) } else { (2..=12, per_input) };

    while let (Some(&(mistake, variant)), true) = (evidence.suspects.first(), in_time()) {
        let alone = evidence.suspects.iter().all(|(other, _)| other.name == mistake.name);
        let enough_wrong = evidence.wrong.len() >= LEAST_WRONG;
        if enough_wrong
            && evidence.cases.len() >= LEAST_CASES
            && (alone || evidence.cases.len() >= 2 * LEAST_CASES)
        {
            return Ok(alone.then_some(mistake));
        }
        let inputs = (0..DRAWS).take_while(|_| in_time());
        let mut inputs = inputs
            .map(|_| (0..per_input).map(|_| sampler.any(sides.clone())).collect::<Vec<Case>>());
        let telling = inputs.find(|cases| {
            cases.iter().any(|case| !evidence.cases.contains(case))
                && (enough_wrong || mistake.is_caught(variant, cases, &right_answers(cases)))
        });
        let Some(cases) = telling else { break };
        evidence.add(&judge::run(program, &cases, options.time_limit)?);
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
