//! `jailbreak show`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use jailbreak_draw::Scene;

use crate::{Status, counted, input, note};

/// The width to draw for when the output is not a terminal.
const PIPE_COLUMNS: usize = 200;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The input file; - is standard input
    #[arg(value_name = "FILE", default_value = input::STDIN)]
    file: PathBuf,
    /// Which case to draw, counted from 1 [default: 1]
    #[arg(long, value_name = "N")]
    case: Option<NonZeroUsize>,
    /// Write an SVG picture to this file instead; - is standard output
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
}

pub(crate) fn run(options: &Options) -> Result<Status> {
    let (number, name) = (options.case.map_or(1, usize::from), input::name(&options.file));
    let (mut cases, mut count, mut last) = (input::cases(&options.file, None)?, 0, None);
    for case in cases.by_ref().take(number) {
        (count, last) = (count + 1, Some(case?));
    }
    let case = last.filter(|_| count == number);
    let case = case.with_context(|| {
        format!("there is no case {number}: {name} has {}", counted(count, "case"))
    })?;
    let plan = jailbreak::DEFAULT.solver().plan(&case);
    let scene = Scene::new(&case, plan.as_ref());

    let (mut out, grid) = (anstream::stdout(), case.grid());
    let heading =
        format!("Case {number}, {} × {}: {}", grid.height(), grid.width(), scene.verdict());
    match &options.svg {
        Some(path) if path == input::STDIN => out.write_all(scene.svg().as_bytes())?,
        Some(path) => {
            let is_input = path
                .canonicalize()
                .is_ok_and(|path| options.file.canonicalize().is_ok_and(|file| file == path));
            ensure!(!is_input, "--svg names the input file, which would be lost");
            std::fs::write(path, scene.svg())
                .with_context(|| format!("cannot write {}", path.display()))?;
            writeln!(out, "{heading}. Wrote {}", path.display())?;
        }
        None => match scene.text(columns()) {
            Some(drawing) => write!(out, "{heading}\n\n{drawing}")?,
            None => writeln!(
                out,
                "{heading}\nThe map is too large for the terminal. Draw it with --svg map.svg"
            )?,
        },
    }
    // A fault right after the case, such as one row too many, means that it was not drawn whole.
    if cases.next().transpose()?.is_some() && options.case.is_none() {
        note(format_args!("note: {name} has more cases; choose one with --case N"));
    }
    Ok(Status::Fine)
}

pub(crate) fn columns() -> usize {
    terminal_size::terminal_size_of(io::stdout()).map_or(PIPE_COLUMNS, |(width, _)| width.0.into())
}
