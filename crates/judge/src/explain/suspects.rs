//! Names one mistake of a program that has several.
//!
//! Each known mistake gets small cases on which it shows and few others do. It is named if the
//! program prints what it prints on most of these, does not on like cases where it does not show,
//! and also sides with it on cases where it differs from any other mistake that fits.

use std::time::{Duration, Instant};

use jailbreak::{Case, Problem};
use jailbreak_corpus::right_answers;
use jailbreak_mistakes::{Mistake, Printed, mistakes};
use jailbreak_output::Progress;

use super::probes::{Pool, Probe};
use super::shrink::shrink;
use crate::{Error, Fault, Trial};

const LEAST_CASES: usize = 10;
const LEAST_EVIDENCE: usize = 7;

type Runner<'a> = &'a dyn Fn(Vec<Case>) -> Result<Trial, Error>;

/// A mistake that the program seems to have.
struct Fit {
    mistake: &'static Mistake,
    /// Its place among the known mistakes.
    index: usize,
    variant: usize,
    /// The probes on which both printed the same wrong answer, and that answer.
    evidence: Vec<(&'static Probe, i64)>,
    /// The number of probes on which they differed. One that both get right counts as neither.
    misses: usize,
}

/// A mistake of the program that failed on `shrunk`, and a trial that shows it: that one if it does.
pub(super) fn one_mistake(
    problem: Problem,
    shrunk: &Trial,
    run: Runner,
    time: Duration,
    progress: Progress,
) -> Result<Option<(&'static Mistake, Trial)>, Error> {
    let known = mistakes(problem);
    if depends_on_earlier_cases(shrunk, run)? {
        return Ok(known.iter().find(|each| each.is_stateful()).map(|each| (each, shrunk.clone())));
    }
    let explains_shrunk =
        |mistake: &Mistake| mistake.variants().any(|it| explains(mistake, it, shrunk));
    let mut suspects: Vec<_> =
        known.iter().enumerate().filter(|(_, it)| !it.is_stateful()).collect();
    suspects.sort_by_cached_key(|(_, mistake)| !explains_shrunk(mistake));

    let mut fits = Vec::new();
    let started = Instant::now();
    for (done, &(index, mistake)) in suspects.iter().enumerate() {
        // One that was not tried might fit better.
        if started.elapsed() > time {
            return Ok(None);
        }
        progress("looking for one mistake among several", done, suspects.len());
        // One case a run costs more, but another mistake cannot carry over from case to case.
        let batch = if explains_shrunk(mistake) { 1 } else { problem.rules().cases.min(8) };
        fits.extend(fit(problem, index, batch, run)?);
    }
    let Some(fit) = clearest(&fits, problem, run)? else { return Ok(None) };
    let trial = if explains_shrunk(fit.mistake) { Some(shrunk.clone()) } else { fit.example(run)? };
    // Where the evidence fits a wider mistake as well, less is said.
    let wider = known.iter().find(|other| other.covers(fit.mistake) && fit.is_also_of(other));
    Ok(trial.map(|trial| (wider.unwrap_or(fit.mistake), trial)))
}

/// Whether the program is right on each of the few cases of `shrunk` by itself, and again wrong on all.
fn depends_on_earlier_cases(shrunk: &Trial, run: Runner) -> Result<bool, Error> {
    let cases = &shrunk.input.cases;
    if !(2..=4).contains(&cases.len()) {
        return Ok(false);
    }
    for case in cases {
        if run(vec![case.clone()])?.fault.is_some() {
            return Ok(false);
        }
    }
    Ok(run(cases.clone())?.printed == shrunk.printed)
}

fn explains(mistake: &Mistake, variant: usize, trial: &Trial) -> bool {
    let answers = trial.printed.iter().zip(&trial.input.expected);
    let mut pairs = mistake.run(variant, &trial.input.cases).zip(answers);
    trial.fault == Some(Fault::WrongAnswer)
        && pairs.all(|(model, (&printed, &right))| agrees(model, printed, right))
}

/// Whether a program printed what a model did, which may be any wrong answer.
pub(super) fn agrees(model: Printed, printed: i64, right: i64) -> bool {
    model.map_or(printed != right, |model| model == printed)
}

/// Tests the program for the mistake at `index`.
fn fit(problem: Problem, index: usize, batch: usize, run: Runner) -> Result<Option<Fit>, Error> {
    let mistake = &mistakes(problem)[index];
    let pool = Pool::of(problem);
    let probes: Vec<&Probe> = pool.plainest(index).collect();
    if probes.len() < LEAST_CASES {
        return Ok(None);
    }

    let fit_of = |variant| Fit { mistake, index, variant, evidence: Vec::new(), misses: 0 };
    let mut fits: Vec<Fit> = mistake.variants().map(fit_of).collect();
    for probes in probes.chunks(batch) {
        let answers = answers(probes, run)?;
        for fit in &mut fits {
            for (at, &probe) in probes.iter().enumerate() {
                let model = probe.model(mistake, fit.variant);
                match answers.get(at).filter(|&&printed| agrees(model, printed, probe.answer)) {
                    None => fit.misses += 1,
                    Some(&printed) if printed != probe.answer => {
                        fit.evidence.push((probe, printed))
                    }
                    Some(_) => {}
                }
            }
        }
        // The other mistakes spoil some cases. At first, more slack keeps chance from deciding.
        fits.retain(|fit| fit.misses <= 2 + (fit.misses + fit.evidence.len()) / 3);
        if fits.is_empty() {
            return Ok(None);
        }
    }
    fits.retain(|fit| fit.evidence.len() >= LEAST_EVIDENCE.max(2 * fit.misses));
    let Some(best) = fits.into_iter().max_by_key(|fit| fit.evidence.len() - fit.misses) else {
        return Ok(None);
    };

    // A program that is always 1 too high must not pass for a mistake that is sometimes so.
    let mut coincidences = 0;
    for evidence in best.evidence.chunks(batch) {
        let twins: Vec<&Probe> = evidence.iter().map(|(probe, _)| best.twin(probe, pool)).collect();
        let pairs = evidence.iter().zip(answers(&twins, run)?);
        coincidences +=
            pairs.filter(|((probe, _), printed)| best.predicts(probe, *printed)).count();
    }
    Ok(Some(best).filter(|best| 3 * coincidences <= best.evidence.len()))
}

/// The first of `fits` that the program sides with against each rival that is not itself refuted.
fn clearest<'a>(fits: &'a [Fit], problem: Problem, run: Runner) -> Result<Option<&'a Fit>, Error> {
    let mut duels = Vec::new();
    for (index, fit) in fits.iter().enumerate() {
        let duel = |(other, rival)| {
            if other == index { Ok(Some(true)) } else { fit.holds_against(rival, problem, run) }
        };
        duels.push(fits.iter().enumerate().map(duel).collect::<Result<Vec<_>, _>>()?);
    }
    let is_refuted = |index: usize| duels[index].contains(&Some(false));
    let is_clear = |&index: &usize| {
        let is_covered = |rival: usize| fits[index].mistake.covers(fits[rival].mistake);
        let mut rivals = (0..fits.len()).filter(|&rival| !is_refuted(rival) && !is_covered(rival));
        !is_refuted(index) && rivals.all(|rival| duels[index][rival].is_some())
    };
    Ok((0..fits.len()).find(is_clear).map(|index| &fits[index]))
}

/// The answers that the program gave before it failed otherwise, if it did.
fn answers(probes: &[&Probe], run: Runner) -> Result<Vec<i64>, Error> {
    Ok(run(probes.iter().map(|probe| probe.case.clone()).collect())?.printed)
}

impl Fit {
    /// Whether `printed` is wrong, and is what the mistake prints.
    fn predicts(&self, probe: &Probe, printed: i64) -> bool {
        let model = probe.model(self.mistake, self.variant);
        printed != probe.answer && agrees(model, printed, probe.answer)
    }

    /// Whether some variant of `other` prints all of the evidence too.
    fn is_also_of(&self, other: &Mistake) -> bool {
        let agree = |it, &(probe, printed): &(&Probe, i64)| probe.model(other, it) == Some(printed);
        other.variants().any(|variant| self.evidence.iter().all(|each| agree(variant, each)))
    }

    /// Whether the program mostly sides with this mistake where it is wrong and `rival` differs.
    /// `None` if there are too few such probes.
    fn holds_against(
        &self,
        rival: &Self,
        problem: Problem,
        run: Runner,
    ) -> Result<Option<bool>, Error> {
        let tells_apart = |probe: &&Probe| {
            let model = probe.model(self.mistake, self.variant);
            model != Some(probe.answer) && model != probe.model(rival.mistake, rival.variant)
        };
        let showing = Pool::of(problem).showing(self.index);
        let probes: Vec<&Probe> = showing.filter(tells_apart).take(LEAST_CASES).collect();
        if 2 * probes.len() < LEAST_CASES {
            return Ok(None);
        }
        let mut wins = 0;
        for probes in probes.chunks(problem.rules().cases) {
            let pairs = probes.iter().zip(answers(probes, run)?);
            wins += pairs.filter(|&(probe, printed)| self.predicts(probe, printed)).count();
        }
        Ok(Some(2 * wins > probes.len()))
    }

    /// The probe that is most like `probe` in its answer and sides, and on which the mistake is right.
    fn twin<'a>(&self, probe: &'a Probe, pool: &'a Pool) -> &'a Probe {
        let mut twin = probe;
        let mut least = (u64::MAX, 0);
        for other in &pool.probes {
            let grid = probe.case.grid();
            let its = other.case.grid();
            let sides = grid.height().abs_diff(its.height()) + grid.width().abs_diff(its.width());
            let difference = (probe.answer.abs_diff(other.answer), sides);
            if difference < least && other.model(self.mistake, self.variant) == Some(other.answer) {
                (twin, least) = (other, difference);
            }
        }
        twin
    }

    /// A small trial on which the program prints what the mistake does.
    fn example(&self, run: Runner) -> Result<Option<Trial>, Error> {
        let smallest =
            self.evidence.iter().map(|(probe, _)| &probe.case).min_by_key(|it| it.grid().area());
        let seen = Vec::from_iter(smallest.cloned());
        let is_caught =
            |cases: &[Case]| self.mistake.is_caught(self.variant, cases, &right_answers(cases));
        let smaller = shrink(seen.clone(), &mut |cases| Ok(Some(is_caught(cases))))?;
        for cases in [smaller, seen] {
            let trial = run(cases)?;
            if explains(self.mistake, self.variant, &trial) {
                return Ok(Some(trial));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use std::slice;
    use std::sync::Arc;

    use jailbreak_corpus::answers_text;

    use super::*;
    use crate::Input;
    use crate::run::{End, Run};

    /// The name for a program that prints `answer` for each case.
    fn name_for(problem: Problem, answer: impl Fn(&Case, i64) -> i64) -> Option<&'static str> {
        let run = |cases: Vec<Case>| {
            let input = Arc::new(Input::new(cases));
            let pairs = input.cases.iter().zip(&input.expected);
            let answers: Vec<i64> = pairs.map(|(case, &right)| answer(case, right)).collect();
            Ok(Trial::of(&input, Run { stdout: answers_text(&answers), ..Run::ended(End::Fine) }))
        };
        let mut trials =
            Pool::of(problem).probes.iter().map(|probe| run(vec![probe.case.clone()]).unwrap());
        let failure = trials.find(|trial| trial.fault.is_some()).unwrap();
        let found = one_mistake(problem, &failure, &run, Duration::MAX, &|_, _, _| {}).unwrap();
        found.map(|(mistake, trial)| {
            assert!(mistake.variants().any(|variant| explains(mistake, variant, &trial)));
            mistake.name
        })
    }

    fn printed(problem: Problem, name: &str, case: &Case) -> i64 {
        let mistake = mistakes(problem).iter().find(|each| each.name == name).unwrap();
        mistake
            .run(mistake.variants().end - 1, slice::from_ref(case))
            .next()
            .flatten()
            .unwrap_or(-9)
    }

    #[test]
    fn one_of_two_known_mistakes_is_named() {
        use Problem::{Algospot, Jailbreak};
        for (problem, names) in [
            (Jailbreak, ["sealed-floor", "first-visit-wins"]),
            (Jailbreak, ["sealed-floor", "meet-on-door"]),
            (Jailbreak, ["sealed-door", "one-path-per-exit"]),
            (Jailbreak, ["never-apart", "subtracts-one"]),
            (Algospot, ["never-up", "past-the-edge"]),
        ] {
            let named = name_for(problem, |case, right| {
                let answers = names.map(|name| printed(problem, name, case));
                answers.into_iter().find(|&answer| answer != right).unwrap_or(right)
            });
            assert!(named.is_some_and(|named| names.contains(&named)), "{named:?} for {names:?}");
        }
    }

    #[test]
    fn a_known_mistake_beside_an_unknown_one_gets_its_own_name() {
        let mut unnamed = Vec::new();
        for problem in Problem::ALL {
            let is_common = |index: usize| Pool::of(problem).plainest(index).count() >= 20;
            for (_, mistake) in mistakes(problem).iter().enumerate().filter(|it| is_common(it.0)) {
                let named = name_for(problem, |case, _| {
                    let slip = i64::from(case.grid().area() % 11 == 4);
                    printed(problem, mistake.name, case) + slip
                });
                assert!(named.is_none_or(|name| name == mistake.name), "{named:?} for {mistake:?}");
                unnamed.extend(named.is_none().then_some(mistake.name));
            }
        }
        assert!(unnamed.is_empty(), "{unnamed:?}");
    }

    #[test]
    fn unknown_mistakes_get_no_name() {
        let slips: [fn(&Case, i64) -> i64; 6] = [
            |_, _| 0,
            |_, right| right + 1,
            |_, right| 2 * right,
            |_, right| (right - 1).max(0),
            |_, right| right + i64::from(right > 0),
            |case, right| right + i64::from(case.grid().height() > 4),
        ];
        for problem in Problem::ALL {
            assert_eq!(slips.map(|slip| name_for(problem, slip)), [None; 6]);
        }
    }
}
