//! Writes cases as the judges do.

use std::io::{self, ErrorKind, Write};

use jailbreak_core::{Case, Cell};

/// Writes one input in the judge's format: one or more prisons, or exactly one maze.
///
/// Any other list has no such form, and is refused with [`ErrorKind::InvalidInput`].
///
/// ```
/// let mut text = Vec::new();
/// jailbreak::write(&mut text, &jailbreak::parse("1 3\n$ # $")?)?;
/// assert_eq!(text, b"1\n1 3\n$#$\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write(mut out: impl Write, cases: &[Case]) -> io::Result<()> {
    let all_prisons = cases.iter().all(|case| matches!(case, Case::Jailbreak(_)));
    if cases.is_empty() || (cases.len() > 1 && !all_prisons) {
        let rule = "an input holds one or more prisons, or exactly one maze";
        return Err(io::Error::new(ErrorKind::InvalidInput, rule));
    }
    if all_prisons {
        writeln!(out, "{}", cases.len())?;
    }
    cases.iter().try_for_each(|case| out.write_all(&case_text(case)))
}

/// One case without the count before it.
#[doc(hidden)]
pub fn case_text(case: &Case) -> Vec<u8> {
    let grid = case.grid();
    let (height, width) = (grid.height(), grid.width());
    let (header, [floor, door], prisoners) = match case {
        Case::Jailbreak(prison) => (format!("{height} {width}\n"), b".#", &prison.prisoners()[..]),
        _ => (format!("{width} {height}\n"), b"01", &[][..]),
    };
    let mut text = header.clone().into_bytes();
    for row in 0..height {
        text.extend((0..width).map(|column| match grid.get((row, column)) {
            Some(Cell::Floor) => floor,
            Some(Cell::Door) => door,
            _ => &b'*',
        }));
        text.push(b'\n');
    }
    for (row, column) in prisoners {
        text[header.len() + row * (width + 1) + column] = b'$';
    }
    text
}
