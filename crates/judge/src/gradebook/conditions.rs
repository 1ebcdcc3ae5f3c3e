//! All grades in a folder must compare, so the folder keeps to its problem, tests and limits.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use jailbreak_core::words::{counted, shown};

use super::Gradebook;
use super::record::{Conditions, Row, StoredPath, StoredTests};
use crate::Settings;
use crate::class::{Roster, Suite, TestSource};
use crate::program::Language;

impl Gradebook {
    /// Where its tests came from, if that is on record.
    pub fn test_source(&self) -> Option<TestSource> {
        Some(match self.record.conditions.as_ref()?.tests {
            StoredTests::Generated { seed } => TestSource::Generated { seed },
            StoredTests::Folder { ref path, may_be_partial } => {
                TestSource::Folder { path: path.path(&self.real_path), may_be_partial }
            }
        })
    }

    /// The time limit and the memory limit in MiB, where the user gave them.
    pub fn limits(&self) -> (Option<Duration>, Option<u64>) {
        if let Some(conditions) = &self.record.conditions {
            return (conditions.time_limit, conditions.memory_mib);
        }
        // Version 1 of the record has none, but each page states them.
        let rows = self.record.rows.iter();
        let stated: Vec<_> = rows.filter_map(|row| Some((row, self.stated_limits(row)?))).collect();
        let mut times = stated.iter().map(|&(row, (time, _))| (row, time));
        let given = times.find(|&(row, time)| Some(time) != default_time(row));
        let default_mib = self.problem().map(|problem| problem.rules().memory_mib);
        let mut memories = stated.iter().map(|&(_, (_, mib))| mib);
        (given.map(|(_, time)| time), memories.find(|&mib| Some(mib) != default_mib))
    }

    fn stated_limits(&self, row: &Row) -> Option<(Duration, u64)> {
        let page = String::from_utf8(self.folder.read(&row.mark.page).ok()??).ok()?;
        let line = page.lines().find(|line| line.starts_with("It was run as "))?;
        let after = |words: &str| line.split_once(words)?.1.split(' ').next();
        let time = Duration::try_from_secs_f64(after("time limit ")?.parse().ok()?).ok()?;
        Some((time, after("memory limit ")?.parse().ok()?))
    }

    /// Where the tests are not on record, this fails unless they were `suite`.
    pub fn ensure_judged_on(&self, suite: &Suite) -> Result<()> {
        let fingerprint = suite.fingerprint();
        ensure!(
            self.record.rows.iter().all(|row| row.suite == fingerprint),
            "the grades in {} were made with --tests by an earlier release, which did not note \
             where they are; pass the same --tests once more",
            shown(self.folder.path())
        );
        Ok(())
    }

    /// Fails if `roster` would be judged otherwise than the grades that stay.
    pub fn ensure_same_conditions(
        &self,
        roster: &Roster,
        suite: &Suite,
        settings: &Settings,
    ) -> Result<()> {
        let kept = self.kept_rows(roster);
        if kept.is_empty() {
            return Ok(());
        }
        let fingerprint = suite.fingerprint();
        let (time_limit, memory_mib) = self.limits();
        let earlier = Settings { time_limit, memory_mib, ..*settings };
        let other_time = kept.iter().find_map(|row| {
            let default = default_time(row)?;
            let before = time_limit.unwrap_or(default);
            (before != settings.time_limit.unwrap_or(default)).then_some(before)
        });
        let difference = if let Some(problem) = self.problem().filter(|&it| it != suite.problem) {
            format!("are for {problem}, not {}", suite.problem)
        } else if kept.iter().any(|row| row.suite != fingerprint) {
            format!("were made with other tests{}", self.where_the_tests_were(suite))
        } else if let Some(time) = other_time {
            format!("were made with a time limit of {} s", time.as_secs_f64())
        } else if earlier.memory_mib() != settings.memory_mib() {
            format!("were made with a memory limit of {} MiB", earlier.memory_mib())
        } else {
            return Ok(());
        };
        bail!(
            "the other grades in {} {difference}. To change that, judge everybody again, which \
             takes {} more, or choose another --out",
            shown(self.folder.path()),
            counted(kept.len(), "submission")
        )
    }

    fn where_the_tests_were(&self, suite: &Suite) -> String {
        let now = suite.source.folder().and_then(|folder| folder.canonicalize().ok());
        match self.test_source() {
            Some(TestSource::Folder { path, .. }) if Some(&path) == now.as_ref() => {
                format!(": those in {} have changed since", shown(&path))
            }
            Some(TestSource::Folder { path, .. }) => format!(" (--tests {})", shown(&path)),
            Some(TestSource::Generated { seed: Some(seed) }) => format!(" (--seed {seed})"),
            Some(TestSource::Generated { seed: None }) | None => String::new(),
        }
    }

    pub(super) fn remember(&mut self, suite: &Suite, settings: &Settings) -> Result<()> {
        let tests = match suite.source {
            TestSource::Generated { seed } => StoredTests::Generated { seed },
            TestSource::Folder { ref path, may_be_partial } => {
                let path = StoredPath::new(&path.canonicalize()?, &self.real_path);
                StoredTests::Folder { path, may_be_partial }
            }
        };
        let Settings { time_limit, memory_mib, .. } = *settings;
        self.record.problem = suite.problem.to_string();
        self.record.conditions = Some(Conditions { tests, time_limit, memory_mib });
        Ok(())
    }
}

/// `None` if the submission was never run.
fn default_time(row: &Row) -> Option<Duration> {
    Language::default_seconds(&row.mark.language).map(Duration::from_secs)
}
