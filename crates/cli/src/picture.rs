//! Where `--draw` sends a scene.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail};
use jailbreak_draw::Scene;

use crate::output::Output;
use crate::paths::{STDOUT, extension, name};

/// The width to draw for when the output is not a terminal.
const PIPE_COLUMNS: usize = 200;

pub(crate) enum Picture {
    Terminal,
    Svg(Output),
    Png(Output),
}

impl Picture {
    pub(crate) fn prepare(path: &Path, input: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "svg" => Output::prepare(path, input).map(Self::Svg),
            "png" => Output::prepare(path, input).map(Self::Png),
            _ if path == STDOUT => Ok(Self::Terminal),
            _ => {
                bail!("--draw takes a .svg or .png file, or - for the terminal, not {}", name(path))
            }
        }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self, Self::Terminal)
    }

    /// In the terminal, the heading starts with `subject`.
    pub(crate) fn draw(self, scene: &Scene, subject: &str) -> Result<()> {
        match self {
            Self::Svg(out) => out.write(|out| out.write_all(scene.svg().as_bytes())),
            Self::Png(out) => out.write(|out| out.write_all(&scene.png())),
            Self::Terminal => {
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
