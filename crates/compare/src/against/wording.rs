//! What the terminal and the page say about a run against an earlier one.

use jailbreak_core::words::counted;

use super::gate::{Against, Gate, Pair};
use super::verdict::{Change, Verdict};
use crate::machine::Machine;
use crate::words::{change, count, duration, listed, listed_or_counted};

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
        let gaps = self.pairs.iter().filter(|pair| pair.gap.is_some()).count();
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
            parts.push(format!("{gaps} unclear for lack of a figure."));
        }
        format!("Against {name}: {}", parts.join(" "))
    }

    /// A line for each change that is worth a look, the worst kind first.
    pub(crate) fn findings(&self) -> Vec<(Verdict, String)> {
        let mut findings = Vec::new();
        for pair in &self.pairs {
            let (solver, workload) = (&pair.solver, pair.subject.label());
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
                let figures = figures(work, |steps| format!("{} steps", count(steps)));
                findings.push((
                    work.verdict,
                    format!("{solver} does {word} work on {workload}: {figures}"),
                ));
            }
            let gap = |why| (Verdict::Unclear, format!("{solver} is unclear on {workload}: {why}"));
            findings.extend(pair.gap.map(gap));
        }
        findings.retain(|&(verdict, _)| verdict != Verdict::Same);
        findings.sort_by_key(|&(verdict, _)| verdict);
        findings
    }

    /// A line for each workload of the earlier run that could not be compared in full.
    pub(crate) fn missing(&self) -> Vec<String> {
        let gone = self.gone.iter().map(|(workload, solvers)| {
            format!(
                "{workload} with {}: in the earlier run, and gone from this one.",
                listed(solvers)
            )
        });
        let changed = self
            .changed
            .iter()
            .map(|it| format!("{it}: its maps have changed since the earlier run."));
        gone.chain(changed).collect()
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.earlier.gate != Gate::Work {
            warnings.extend(differences(self.machines()));
            let factor = self.judge().machine_factor;
            if factor.max(1.0 / factor) > 1.1 {
                warnings.push(format!(
                    "The time of fixed work changed by {}, so the machine itself ran at another \
                     speed. That counts as noise, and can hide a real change.",
                    change(factor)
                ));
            }
        }
        let recounted = self.later.solvers.iter().filter(|now| {
            let before = self.earlier.results.machine.work_unit(&now.name);
            self.earlier.gate != Gate::Time && before.is_some_and(|unit| unit != now.work_unit)
        });
        let recounted: Vec<&str> = recounted.map(|solver| solver.name.as_str()).collect();
        if !recounted.is_empty() {
            let names = listed(&recounted);
            warnings.push(format!(
                "The work of {names} is counted in another unit now, so it is not compared."
            ));
        }
        if !self.changed.is_empty() {
            let names = listed_or_counted(&self.changed, "workloads");
            warnings.push(format!("The maps of {names} have changed, so they are not compared."));
        }
        if !self.gone.is_empty() {
            let benchmarks = self.gone.iter().map(|(_, solvers)| solvers.len()).sum::<usize>();
            let names: Vec<&String> = self.gone.iter().map(|(workload, _)| workload).collect();
            warnings.push(format!(
                "This run lacks {} of the earlier one, on {}.",
                counted(benchmarks, "benchmark"),
                listed_or_counted(&names, "workloads")
            ));
        }
        warnings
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
fn figures(found: &Change, words: fn(f64) -> String) -> String {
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
        ("method of timing", machines.map(|machine| format!("schema {}", machine.schema_version))),
    ];
    let different = facts.into_iter().filter(|(_, [before, after])| before != after);
    let warnings = different.map(|(what, [before, after])| {
        format!("The earlier run had another {what}: {before}, and now {after}. That alone can change the times.")
    });
    warnings.collect()
}
