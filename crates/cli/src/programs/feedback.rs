//! The page that `judge --out` writes for the author of a submission.

use jailbreak_core::words::{printable, shown};
use jailbreak_judge::{Feedback, Grade};

use super::{report, tables};

/// The widest map of the judge fits, at one character a cell.
const COLUMNS: usize = 100;

pub(super) fn fill_in(feedback: &mut Feedback, grade: &Grade) {
    let mut page =
        format!("{}: {}\n\n{}", grade.verdict().name(), shown(&feedback.name), body(grade));
    let trial = grade.finding.as_ref().map(report::main_trial);
    if let Some(trial) = trial.filter(|trial| report::is_large(&trial.input)) {
        feedback.enclosures = report::files(trial);
        page += &format!("\nThe input is too large for this page. It is in {}.in\n", feedback.stem);
    }
    feedback.page = anstream::adapter::strip_str(&page).to_string();
}

fn body(grade: &Grade) -> String {
    let (language, limits) = match &grade.build {
        Ok(build) => build,
        Err(cause) => return format!("{cause}\n"),
    };
    let (seconds, mib) = (grade.most().cpu.as_secs_f64(), grade.most().peak_mib());
    let memory = if mib > 0.0 { format!(" and {mib:.1} MiB") } else { String::new() };
    let failed = grade.trials.iter().filter(|trial| trial.fault.is_some());
    let doubts = failed.filter_map(|trial| {
        let (test, doubt) = (printable(&trial.input.number), trial.input.doubt.as_ref()?);
        Some(format!("The answer file of test {test} looks wrong: {doubt}. Tell your teacher.\n"))
    });
    let failure = grade.finding.iter().map(|each| report::failure(each, limits, COLUMNS));
    format!(
        "It {}\nA test took it at most {seconds:.2} s{memory}.\n\
         It was run as {language}, {limits}.\n{}",
        tables::summary(grade),
        doubts.chain(failure).map(|text| format!("\n{text}")).collect::<String>()
    )
}
