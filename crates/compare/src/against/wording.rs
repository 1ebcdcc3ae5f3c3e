//! What the terminal and the page say about a run against an earlier one.

use jailbreak_core::words::counted;

use super::gate::{Against, Gap, Gate, Pair};
use super::verdict::{Change, Verdict};
use crate::machine::Machine;
use crate::words::{change, count, duration, grouped, listed, listed_or_counted};

impl Against<'_> {
    pub(crate) fn name(&self) -> &str {
        &self.earlier.name
    }

    pub(crate) fn threshold_percent(&self) -> f64 {
        self.earlier.threshold_percent
    }

    /// The outcome, in a sentence for the times and one for the work.
    pub(crate) fn sentence(&self) -> String {
        let (name, threshold) = (self.name(), self.threshold_percent());
        if self.has_nothing_in_common() {
            let what = if self.earlier.gate == Gate::Work { "counted" } else { "measured" };
            return format!(
                "Against {name}: nothing can be compared, since no solver was {what} on the same \
                 maps and with the same job in both runs."
            );
        }
        let tally = |of: fn(&Pair) -> Option<Verdict>| {
            [Verdict::Worse, Verdict::Better, Verdict::Unclear, Verdict::Same]
                .map(|verdict| self.pairs.iter().filter(|pair| of(pair) == Some(verdict)).count())
        };
        let [slower, faster, unclear, same] = tally(Pair::time_verdict);
        let [more, less, _, equal] = tally(Pair::work_verdict);
        let gaps = self.pairs.iter().filter(|pair| pair.has_gap()).count();
        let mut parts = Vec::new();
        if slower + faster + unclear + same > 0 {
            parts.push(format!(
                "{slower} slower, {faster} faster, {unclear} unclear, and {same} within {threshold}% \
                 or the noise."
            ));
        }
        if more + less + equal > 0 {
            parts.push(format!(
                "{more} with more work, {less} with less, and {equal} within {threshold}%."
            ));
        }
        if gaps > 0 {
            parts.push(format!("{gaps} could not be compared, which fails the run."));
        }
        format!("Against {name}: {}", parts.join(" "))
    }

    /// A line for each change that is worth a look, the worst kind first.
    pub(crate) fn findings(&self) -> Vec<(Verdict, String)> {
        let mut findings = Vec::new();
        for pair in &self.pairs {
            let (solver, workload) = (&pair.solver, pair.info.label());
            if let Some((time, verdict)) = pair.time.as_ref().zip(pair.time_verdict()) {
                let word = match verdict {
                    Verdict::Worse => "slower",
                    Verdict::Unclear => "unclear",
                    Verdict::Better | Verdict::Same => "faster",
                };
                let again = pair.when_timed_again().map(|again| format!("; timed again {again}"));
                let figures = figures(time, duration) + &again.unwrap_or_default();
                findings.push((verdict, format!("{solver} is {word} on {workload}: {figures}")));
            }
            if let Some(work) = &pair.work {
                let word = if work.verdict == Verdict::Worse { "more" } else { "less" };
                let unit = self.later.work_unit(solver);
                let figures = figures(work, |steps| format!("{} {unit}", count(steps)));
                findings.push((
                    work.verdict,
                    format!("{solver} does {word} work on {workload}: {figures}"),
                ));
            }
        }
        findings.retain(|&(verdict, _)| verdict != Verdict::Same);
        findings.sort_by_key(|&(verdict, _)| verdict);
        findings
    }

    /// A line for each workload and reason that kept some solvers from being compared.
    pub(crate) fn gaps(&self) -> Vec<String> {
        let gaps = self.pairs.iter().flat_map(|pair| {
            pair.gaps.iter().map(|gap| ((pair.info.label(), gap.reason()), &pair.solver))
        });
        let line = |((workload, reason), solvers): ((String, String), Vec<&String>)| {
            format!("{} on {workload}: not compared, because {reason}", listed(&solvers))
        };
        grouped(gaps).into_iter().map(line).collect()
    }

    /// A line for each workload of the earlier run that this run was not asked to repeat in full.
    pub(crate) fn not_asked(&self) -> Vec<String> {
        let line = |(workload, solvers): &(String, Vec<&str>)| {
            format!("{workload} with {}: in the earlier run, and not in this one.", listed(solvers))
        };
        self.not_asked.iter().map(line).collect()
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.earlier.gate != Gate::Work {
            warnings.extend(differences(self.machines()));
            let factor = self.tolerance().machine_factor;
            if factor.max(1.0 / factor) > 1.1 {
                warnings.push(format!(
                    "The time of fixed work changed by {}, so the machine itself ran at another \
                     speed. That counts as noise, and can hide a real change.",
                    change(factor)
                ));
            }
        }
        if !self.not_asked.is_empty() {
            let benchmarks: usize = self.not_asked.iter().map(|(_, solvers)| solvers.len()).sum();
            let names: Vec<&String> = self.not_asked.iter().map(|(workload, _)| workload).collect();
            warnings.push(format!(
                "This run lacks {} of the earlier one, on {}.",
                counted(benchmarks, "benchmark"),
                listed_or_counted(&names, "workloads")
            ));
        }
        warnings
    }
}

impl Gap {
    /// It follows "because".
    fn reason(&self) -> String {
        const AGAIN: &str = "measure the earlier run again";
        match self {
            Self::LeftOut(reason) => format!("the file was left out: {reason}"),
            Self::OtherJob => format!("the earlier run gave it another job; {AGAIN}"),
            Self::OtherMaps => format!("the earlier run does not show the same maps; {AGAIN}"),
            Self::OtherClock => format!("the earlier run was timed by another clock; {AGAIN}"),
            Self::OtherUnit(before, after) => {
                format!("the earlier run counted {before}, and this one counts {after}; {AGAIN}")
            }
            Self::NotTimed(reason) => format!("it was timed before, and is skipped now: {reason}"),
            Self::NotCounted => "its steps were counted before, and are not now".to_owned(),
            Self::NeverMeasured => format!(
                "the earlier run has no count or time of it that this gate looks at; \
                 have it count its steps or give it more seconds, and {AGAIN}"
            ),
        }
    }
}

impl Pair {
    /// Such as "+31% and +29%".
    pub(crate) fn when_timed_again(&self) -> Option<String> {
        let changes: Vec<String> = self.retimes.iter().map(|time| change(time.factor())).collect();
        (!changes.is_empty()).then(|| listed(&changes))
    }
}

/// "13 µs → 17 µs, +31%".
fn figures(found: &Change, words: impl Fn(f64) -> String) -> String {
    format!("{} → {}, {}", words(found.before), words(found.after), change(found.factor()))
}

/// Warnings about what differs between the runs, other than the solvers.
fn differences(machines: [&Machine; 2]) -> Vec<String> {
    let build =
        |machine: &Machine| if machine.debug_build { "debug" } else { "release" }.to_owned();
    let facts = [
        ("machine", machines.map(Machine::hardware)),
        ("vector level", machines.map(|machine| machine.vector_level.clone())),
        ("kind of build", machines.map(build)),
    ];
    let different = facts.into_iter().filter(|(_, [before, after])| before != after);
    let warnings = different.map(|(what, [before, after])| {
        format!("The earlier run had another {what}: {before}, and now {after}. That alone can change the times.")
    });
    warnings.collect()
}
