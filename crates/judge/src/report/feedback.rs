//! The page that `judge --out` writes for the author of a submission.

use jailbreak_core::words::{printable, shown};

use super::{failure, tables};
use crate::class::Grade;
use crate::gradebook::{Feedback, PageName};

/// The widest map of the judge fits, at one character a cell.
const COLUMNS: usize = 100;

/// Until the failure `is_investigated`, nothing can be said about known mistakes.
pub(crate) fn feedback(grade: &Grade, name: &PageName, is_investigated: bool) -> Feedback {
    let mut page = format!("{}: {}\n\n{}", grade.verdict().name(), shown(&name.title), body(grade));
    let mut attachments = Vec::new();
    if let Some(finding) = &grade.finding {
        let trial = &finding.main().trial;
        let input = format!("{}.in", name.stem);
        let is_attached = failure::is_large(&trial.input);
        if is_attached {
            attachments = failure::files(trial);
            page += &format!("\nThe input is too large for this page. It is in {input}\n");
        }
        if let Some(step) = failure::next_step(finding, &input).filter(|_| is_investigated) {
            page += &format!("\n{step}\n");
            if !is_attached {
                page += &format!("For that, save the input above as {input}\n");
            }
        }
    }
    Feedback { page: anstream::adapter::strip_str(&page).to_string(), attachments }
}

fn body(grade: &Grade) -> String {
    let (language, limits) = match &grade.build {
        Ok(build) => build,
        Err(cause) => return format!("{cause}\n"),
    };
    let seconds = grade.most().cpu.as_secs_f64();
    let mib = grade.most().peak_mib();
    let memory = if mib > 0.0 { format!(" and {mib:.1} MiB") } else { String::new() };
    let failed = grade.trials.iter().filter(|trial| trial.fault.is_some());
    let doubts = failed.filter_map(|trial| {
        let test = printable(&trial.input.number);
        let doubt = trial.input.doubt.as_ref()?;
        Some(format!("The answer file of test {test} looks wrong: {doubt}. Tell your teacher.\n"))
    });
    let failure = grade.finding.iter().map(|each| failure::failure(each, limits, COLUMNS));
    format!(
        "It {}\nA test took it at most {seconds:.2} s{memory}.\n\
         It was run as {language}, {limits}.\n{}",
        tables::summary(grade),
        doubts.chain(failure).map(|text| format!("\n{text}")).collect::<String>()
    )
}
