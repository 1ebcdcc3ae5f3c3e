//! Where `--draw` sends a scene.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail};
use jailbreak_draw::Scene;

use crate::output::{Output, Outputs};
use crate::paths::{STDOUT, extension, name};

/// The width to draw for when the output is not a terminal.
const PIPE_COLUMNS: usize = 200;

pub(crate) enum Picture {
    Terminal,
    Svg(Output),
    Png(Output),
}

impl Picture {
    pub(crate) fn prepare(outputs: &mut Outputs, path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "svg" => outputs.add("--draw", path).map(Self::Svg),
            "png" => outputs.add("--draw", path).map(Self::Png),
            _ if path == STDOUT => outputs.add("--draw", path).map(|_| Self::Terminal),
            _ => {
                bail!("--draw takes a .svg or .png file, or - for the terminal, not {}", name(path))
            }
        }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self, Self::Terminal)
    }

    /// In the terminal, the heading starts with `subject`.
    pub(crate) fn draw(self, outputs: &mut Outputs, scene: &Scene, subject: &str) -> Result<()> {
        match self {
            Self::Svg(out) => outputs.write(out, |out| out.write_all(scene.svg().as_bytes())),
            Self::Png(out) => outputs.write(out, |out| out.write_all(&scene.png())),
            Self::Terminal => {
                outputs.finish()?;
                let too_large = "The map is too large for the terminal. Draw it with --draw map.svg or --draw map.png\n";
                let drawing = scene
                    .text(columns())
                    .map_or(too_large.to_owned(), |drawing| format!("\n{drawing}"));
                Ok(write!(anstream::stdout(), "{subject}, {}\n{drawing}", scene.title())?)
            }
        }
    }
}

pub(crate) fn columns() -> usize {
    terminal_size::terminal_size_of(io::stdout()).map_or(PIPE_COLUMNS, |(width, _)| width.0.into())
}
