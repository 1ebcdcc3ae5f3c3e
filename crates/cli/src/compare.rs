//! `jailbreak compare`: reads the user's files, and hands them to the comparison.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use jailbreak::internal::{counted, printable};
use jailbreak::{ALGORITHMS, Algorithm, Case, Legend, Reader, is_judges_input, pairs};
use jailbreak_compare::Comparison;
use jailbreak_compare::internal::{DEFAULT_SECONDS, DEFAULT_THRESHOLD};
use walkdir::WalkDir;

use crate::maps::file::Characters;
use crate::solvers::algorithms;
use crate::{Status, input, note, print, progress};

/// Check and time every solver on your own files, and write a page that ranks them
///
/// The solvers answer a judge's input. On any other map, they find the distance to every cell from
/// several sources. Speeds are given against deque, the textbook 0-1 BFS.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Options {
    /// Maps or judges' inputs; a folder means the .in, .map, .png, .npy, .txt and .csv files under it
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Time only this solver; may be repeated
    #[arg(long, value_name = "NAME", value_parser = algorithms())]
    solver: Vec<Algorithm>,
    /// About how long to take. A solver that is too slow for that is skipped
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SECONDS)]
    seconds: f64,
    /// The folder for the page and the result files [default: a new comparison-N]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Compare with the earlier run in this folder, and exit with 1 if a solver became slower
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// With --against: by how many percent a solver may be slower than before
    #[arg(long, value_name = "PERCENT", default_value_t = DEFAULT_THRESHOLD, requires = "against")]
    threshold: f64,
    #[command(flatten)]
    characters: Characters,
}

/// So much of a file's start tells whether it is a judge's input.
const HEADING_BYTES: u64 = 1 << 20;

const AFTER_HELP: &str = "\
Examples:
  jailbreak compare level.png prisons.in --out before
  jailbreak compare level.png prisons.in --against before";

pub(crate) fn run(options: &Options) -> Result<Status> {
    let is_chosen =
        |name: &str| options.solver.is_empty() || options.solver.iter().any(|it| it.name() == name);
    let algorithms = ALGORITHMS.iter().copied().filter(|algorithm| is_chosen(algorithm.name()));
    let mut comparison = Comparison::of(algorithms.clone()).seconds(options.seconds);
    if let Some(earlier) = &options.against {
        comparison = comparison.against(earlier).threshold(options.threshold);
    }
    let contents = read_all(&options.paths, &options.characters.legend()?)?;
    for (path, content) in &contents {
        let name = workload_name(path, contents.iter().map(|(path, _)| path.as_path()));
        comparison = match content {
            Content::Cases(cases) => comparison.cases(&name, cases.clone()),
            Content::Map(grid) => comparison.map(&name, grid.clone()),
        };
    }

    let (bar, start, mut has_begun) = (progress::bar(), Instant::now(), false);
    bar.set_length(options.seconds.ceil() as u64);
    let folder = options.out.clone().unwrap_or_else(new_folder);
    let outcome = comparison.run_with_progress(folder, &mut |activity| {
        if !std::mem::replace(&mut has_begun, true) {
            let (solvers, files) =
                (counted(algorithms.clone().count(), "solver"), counted(contents.len(), "file"));
            note(format_args!("Comparing {solvers} on {files}, for about {} s.", options.seconds));
        }
        bar.set_position(start.elapsed().as_secs());
        bar.set_message(format!("s, {activity}"));
    });
    bar.finish_and_clear();
    match outcome {
        Ok(report) => {
            report.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
            print(&report)?;
            Ok(if report.has_regression() { Status::Finding } else { Status::Fine })
        }
        Err(error) if error.is_wrong_result() => {
            print(format_args!("FAIL  {error}"))?;
            Ok(Status::Finding)
        }
        Err(error) => Err(error.into()),
    }
}

enum Content {
    Cases(Vec<Case>),
    Map(jailbreak::Grid),
}

/// Each file once, however often it is named.
fn read_all(paths: &[PathBuf], legend: &Legend) -> Result<Vec<(PathBuf, Content)>> {
    let (mut contents, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let files = if path.is_dir() { maps_under(path)? } else { vec![path.clone()] };
        for file in files {
            if !seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
                continue;
            }
            match read(&file, legend) {
                Ok(content) => contents.push((file, content)),
                // A folder may well hold notes and tables beside its maps.
                Err(_) if path.is_dir() && has_extension(&file, &["txt", "csv"]) => {
                    note(format_args!(
                        "note: left out {}, which is no map; name it alone to see why",
                        printable(file.display())
                    ));
                }
                Err(error) => return Err(error),
            }
        }
    }
    ensure!(!contents.is_empty(), "there is no map to compare on");
    Ok(contents)
}

fn maps_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let file = entry.map_err(|error| anyhow::Error::msg(printable(error)))?.into_path();
        if file.is_file() && has_extension(&file, &["in", "map", "png", "npy", "txt", "csv"]) {
            files.push(file);
        }
    }
    // A column of answers such as 0 and 1 would pass for a map.
    let answers: HashSet<_> = files.iter().filter_map(|file| pairs::answer_file(file)).collect();
    files.retain(|file| !answers.contains(file));
    ensure!(!files.is_empty(), "there is no map under {}", printable(folder.display()));
    Ok(files)
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

fn read(path: &Path, legend: &Legend) -> Result<Content> {
    let (mut start, mut rest) = (Vec::new(), input::open(path)?);
    let was_read = rest.by_ref().take(HEADING_BYTES).read_to_end(&mut start);
    was_read.with_context(|| format!("cannot read {}", input::name(path)))?;
    let whole = start.as_slice().chain(rest);
    if !is_judges_input(start.as_slice()) {
        let map = legend.read(whole).map_err(|error| input::located(path, &error))?;
        return Ok(Content::Map(map.into_grid()));
    }
    Reader::new(whole).collect::<Result<_, _>>().map(Content::Cases).or_else(|error| {
        // A map with a line of sides need not be a case: it may have no prisoners, or three.
        let again = path.is_file().then(|| input::open(path)).transpose()?;
        let map = again.and_then(|file| legend.read(file).ok());
        let map = map.ok_or_else(|| input::located(path, &error))?;
        note(format_args!("note: {} is taken as a plain map: {error}", input::name(path)));
        Ok(Content::Map(map.into_grid()))
    })
}

/// The file's own name, so that a run from another folder matches. Namesakes keep their paths.
fn workload_name<'a>(path: &Path, all: impl Iterator<Item = &'a Path>) -> String {
    let namesakes = all.filter(|other| other.file_name() == path.file_name()).count();
    let own = path.file_name().filter(|_| namesakes == 1);
    input::name(own.map_or(path, Path::new))
}

fn new_folder() -> PathBuf {
    let mut names = (1..).map(|number| PathBuf::from(format!("comparison-{number}")));
    names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not end")
}
