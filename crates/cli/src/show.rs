//! `jailbreak show`.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jailbreak_draw::Scene;
use roxmltree::{Document, ParsingOptions};

use crate::cases::cases;
use crate::explain::explanation;
use crate::output::{Output, Outputs};
use crate::paths::{self, STDOUT, extension};
use crate::picture::Picture;
use crate::{Status, counted, note, print};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// The input file; - is standard input
    #[arg(value_name = "FILE", default_value = paths::STDIN)]
    file: PathBuf,
    /// Which case to draw, counted from 1 [default: 1]
    #[arg(long, value_name = "N")]
    case: Option<NonZeroUsize>,
    /// Draw into a .svg or .png file instead of the terminal
    #[arg(long, value_name = "FILE", conflicts_with = "svg")]
    draw: Option<PathBuf>,
    /// Like --draw, but always SVG; - is standard output
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    /// Also print the distances that the answer comes from, and say how it follows
    #[arg(long)]
    explain: bool,
}

const EXAMPLES: &str = "\
Examples:
  jailbreak show prison.in --explain
  jailbreak show prison.in --case 2 --draw plan.png";

pub(crate) fn run(options: &Options) -> Result<Status> {
    let path = options.svg.as_deref().or(options.draw.as_deref()).unwrap_or(Path::new(STDOUT));
    let mut outputs = Outputs::guarding([options.file.as_path()]);
    let picture = if options.svg.is_some() {
        svg(&mut outputs, path, options)?
    } else {
        Picture::prepare(&mut outputs, path)?
    };
    let (number, name) = (options.case.map_or(1, usize::from), paths::name(&options.file));
    let (mut cases, mut count, mut last) = (cases(&options.file, None)?, 0, None);
    for case in cases.by_ref().take(number) {
        (count, last) = (count + 1, Some(case?));
    }
    let case = last.filter(|_| count == number);
    let case = case.with_context(|| {
        format!("there is no case {number}: {name} has {}", counted(count, "case"))
    })?;

    let plan = jailbreak::DEFAULT.solver().plan(&case);
    let scene = Scene::plan(&case, plan.as_ref());
    picture.draw(&mut outputs, &scene, &format!("Case {number}"))?;
    outputs.finish()?;
    if path != STDOUT {
        print(format_args!("Case {number}, {}. Wrote {}", scene.title(), paths::name(path)))?;
    }
    if options.explain {
        print(explanation(&case, plan.as_ref()))?;
    }
    // A fault right after the case, such as one row too many, means that it was not drawn whole.
    if cases.next().transpose()?.is_some() && options.case.is_none() {
        note(format_args!("note: {name} has more cases; choose one with --case N"));
    }
    Ok(Status::Fine)
}

fn svg(outputs: &mut Outputs, path: &Path, options: &Options) -> Result<Picture> {
    ensure!(
        !["png", "jpg", "jpeg", "gif", "bmp", "webp", "tif", "tiff", "pdf"]
            .contains(&&*extension(path)),
        "--svg writes SVG, which {} does not say; use a .svg name, or --draw for a PNG",
        paths::name(path)
    );
    ensure!(path != STDOUT || !options.explain, "--svg - and --explain both want standard output");
    let out = outputs.add("--svg", path)?;
    // In `show --svg *.in`, the shell puts an input where the picture's name should be.
    let has_content = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
    ensure!(
        out == Output::Stdout || !has_content || is_svg(path),
        "{} is not an SVG, so it stays; --svg takes the name of the picture to write",
        paths::name(path)
    );
    Ok(Picture::Svg(out))
}

fn is_svg(path: &Path) -> bool {
    fs::read_to_string(path).is_ok_and(|text| {
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(&text, options);
        document.is_ok_and(|document| document.root_element().has_tag_name("svg"))
    })
}
