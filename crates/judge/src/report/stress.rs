//! What `stress` prints.

use std::ffi::OsStr;
use std::path::Path;

use jailbreak_core::words::{printable, shown};

use super::failure;
use crate::stress::{Outcome, StressOptions, StressResult, Subject};

impl StressResult {
    /// The verdict and its evidence. A drawing has colours, and fits in `columns`.
    pub fn report(&self, columns: usize) -> String {
        let tried = format!("{} cases in {} inputs", self.totals.cases, self.totals.inputs);
        match &self.outcome {
            Outcome::Passed => format!(
                "Passed: {tried}, of every family, from the smallest maps to full load.\n\
                 A run took at most {:.2} s of processor time and {:.1} MiB; the test took {:.1} s.",
                self.totals.most.cpu.as_secs_f64(),
                self.totals.most.peak_mib(),
                self.elapsed.as_secs_f64()
            ),
            Outcome::Slow(trial) => failure::too_slow(trial, &self.limits, &tried, columns),
            Outcome::Failed(finding) => failure::failure(finding, &self.limits, columns),
        }
    }

    /// Says where the failing `input` was saved, and what to do with it if no mistake fits.
    pub fn saved_report(&self, input: &Path) -> String {
        let saved = format!("Saved:  {} (with .ans and .svg)", shown(input));
        let Outcome::Failed(finding) = &self.outcome else { return saved };
        match failure::next_step(finding, &quoted(input.as_os_str())) {
            Some(step) => format!("{saved}\n\n{step}"),
            None => saved,
        }
    }
}

impl StressOptions {
    /// The command that runs the same test again.
    pub fn replay_command(&self) -> String {
        let settings = &self.settings;
        let mut line =
            format!("jailbreak stress --problem {} --seed {}", settings.problem, self.seed);
        if let Some(limit) = settings.time_limit {
            line += &format!(" --time-limit {}", limit.as_secs_f64());
        }
        if let Some(limit) = settings.memory_mib {
            line += &format!(" --memory-limit {limit}");
        }
        if settings.trusts {
            line += " --trust";
        }
        match &self.subject {
            Subject::Source(file) => line + " " + &quoted(file.as_os_str()),
            Subject::Command(argv) => {
                argv.iter().fold(line + " --", |line, word| line + " " + &quoted(word))
            }
        }
    }
}

/// A word as a shell would take it. One that is not safe to print is spelled in bytes, as `$'\x1b'`.
fn quoted(word: &OsStr) -> String {
    match word.to_str().filter(|&text| printable(text) == text).map(shlex::try_quote) {
        Some(Ok(quoted)) => quoted.into_owned(),
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}
