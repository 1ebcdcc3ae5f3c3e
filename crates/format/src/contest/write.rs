//! Writes cases as the judges do.

use std::io::{self, ErrorKind, Write};

use jailbreak_core::{Case, Problem};

/// Writes one input in the judge's format: one or more prisons, or exactly one maze.
///
/// Any other list has no such form, and is refused with [`ErrorKind::InvalidInput`].
///
/// ```
/// # use jailbreak_format as jailbreak;
/// let mut text = Vec::new();
/// jailbreak::write(&mut text, &jailbreak::parse("1 3\n$ # $")?)?;
/// assert_eq!(text, b"1\n1 3\n$#$\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write(mut out: impl Write, cases: &[Case]) -> io::Result<()> {
    let problem = cases.first().map(Case::problem);
    let rules = problem
        .filter(|&problem| cases.iter().all(|case| case.problem() == problem))
        .map(Problem::rules)
        .filter(|rules| rules.has_count() || cases.len() == 1);
    let Some(rules) = rules else {
        let rule = "an input holds one or more prisons, or exactly one maze";
        return Err(io::Error::new(ErrorKind::InvalidInput, rule));
    };
    if rules.has_count() {
        writeln!(out, "{}", cases.len())?;
    }
    cases.iter().try_for_each(|case| out.write_all(&case_text(case)))
}

/// One case without the count before it.
#[doc(hidden)]
pub fn case_text(case: &Case) -> Vec<u8> {
    let (grid, rules) = (case.grid(), case.problem().rules());
    let [first, second] = rules.reorder([grid.height(), grid.width()]);
    let mut text = format!("{first} {second}\n").into_bytes();
    let first_row = text.len();
    for row in 0..grid.height() {
        let cells = (0..grid.width()).filter_map(|column| grid.get((row, column)));
        text.extend(cells.map(|cell| rules.character(cell)));
        text.push(b'\n');
    }
    for (&(row, column), mark) in case.prisoners().iter().zip(rules.prisoner.iter().cycle()) {
        text[first_row + row * (grid.width() + 1) + column] = *mark;
    }
    text
}
