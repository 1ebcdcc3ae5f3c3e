//! The grades as spreadsheets.

use std::io;

use jailbreak_core::words::{may_be_formula, printable};

use super::marks::{Mark, Standing};

/// Excel takes a file for UTF-8 only if it starts with this.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// A row for each submission.
pub(super) fn results(marks: &[&Mark]) -> io::Result<Vec<u8>> {
    let header = "file,verdict,passed,tests,first_failing_test,cpu_seconds,peak_mib,language,feedback,mistake,skipped";
    let row = |mark: &&Mark| {
        [
            as_text(&mark.file),
            mark.verdict.name().to_owned(),
            mark.passed.to_string(),
            mark.tests.to_string(),
            as_text(&mark.first_failing_test),
            format!("{:.3}", mark.cpu_seconds),
            mark.peak_mib.map(|mib| format!("{mib:.1}")).unwrap_or_default(),
            mark.language.clone(),
            as_text(&mark.page),
            mark.mistake.clone(),
            skipped(mark),
        ]
    };
    sheet(header, marks.iter().map(row))
}

/// A row for each student.
pub(super) fn students(standings: &[Standing]) -> io::Result<Vec<u8>> {
    let row = |standing: &Standing| {
        let of_best = |cell: fn(&Mark) -> String| standing.best().map(cell).unwrap_or_default();
        [
            as_text(&standing.student.name),
            standing.verdict().to_owned(),
            standing.best().map_or(0, |mark| mark.passed).to_string(),
            of_best(|mark| mark.tests.to_string()),
            of_best(|mark| as_text(&mark.file)),
            of_best(|mark| as_text(&mark.page)),
            as_text(standing.reason()),
            of_best(skipped),
        ]
    };
    sheet("student,verdict,passed,tests,file,feedback,reason,skipped", standings.iter().map(row))
}

fn skipped(mark: &Mark) -> String {
    mark.skipped.map(|count| count.to_string()).unwrap_or_default()
}

fn sheet<const N: usize>(
    header: &str,
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<Vec<u8>> {
    // Quotes keep a name whole also where a spreadsheet splits on semicolons.
    let mut sheet = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(format!("{BYTE_ORDER_MARK}{header}\n").into_bytes());
    for row in rows {
        sheet.write_record(row)?;
    }
    sheet.into_inner().map_err(|error| error.into_error())
}

/// A spreadsheet takes a cell that starts with an apostrophe for text.
fn as_text(name: impl std::fmt::Display) -> String {
    let name = printable(name);
    if may_be_formula(&name) { format!("'{name}") } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_can_be_a_formula() {
        for name in ["=1+1.c", "+1.c", "-1.c", "@SUM(1).c", " =1.c", "\t=1.c", "\r=1.c", "＝1.c"] {
            assert!(as_text(name).starts_with('\''), "{name:?}");
        }
        for name in ["", "a=1.c", "./a.c", "김.py"] {
            assert_eq!(as_text(name), name);
        }
    }
}
