//! Finds and opens input files, and shows what is wrong with one.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anyhow::{Context, Result, anyhow, ensure};
use jailbreak::{Case, Problem, ReadError, Reader};
use walkdir::WalkDir;

use crate::{Status, counted, note, print};

/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";

pub(crate) fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == STDIN {
        if io::stdin().is_terminal() {
            note("note: reading standard input; end it with Ctrl-D (Ctrl-Z on Windows)");
        }
        return Ok(Box::new(io::stdin()));
    }
    ensure!(!path.is_dir(), "{} is a folder, not a file", name(path));
    Ok(Box::new(File::open(path).with_context(|| format!("cannot open {}", name(path)))?))
}

pub(crate) fn name(path: &Path) -> String {
    if path == STDIN { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// The cases of a file, with a note if a title was skipped.
pub(crate) fn cases(
    path: &Path,
    problem: Option<Problem>,
) -> Result<impl Iterator<Item = Result<Case>> + Send> {
    let mut reader = Reader::new(open(path)?);
    if let Some(problem) = problem {
        reader = reader.expecting(problem);
    }
    let first = reader.next();
    if reader.title_lines() > 0 {
        note(format_args!(
            "note: {}: skipped {} as a title",
            name(path),
            counted(reader.title_lines(), "line")
        ));
    }
    Ok(first.into_iter().chain(reader).map(|case| case.map_err(|error| located(path, &error))))
}

/// An error that shows the file, the line and the cause, and points into that line.
pub(crate) fn located(path: &Path, error: &ReadError) -> anyhow::Error {
    let (name, line, excerpt) = (name(path), error.line() as usize, error.excerpt());
    let title = Level::ERROR.no_name().primary_title(error.to_string());
    let group = if excerpt.is_empty() {
        title.element(Origin::path(&name).line(line))
    } else {
        let span = error.culprit().map_or(0..excerpt.len(), |start| {
            start..start + excerpt[start..].chars().next().map_or(0, char::len_utf8)
        });
        let snippet = Snippet::source(excerpt).path(&name).line_start(line);
        title.element(snippet.annotation(AnnotationKind::Primary.span(span)))
    };
    anyhow!("{name}: {}", Renderer::styled().render(&[group]))
}

pub(crate) fn complain(error: &anyhow::Error) {
    note(format_args!("error: {error:#}"));
}

#[derive(clap::Args)]
pub(crate) struct Paths {
    /// Input files; a folder means every .in file under it
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

/// What came of one file: all is well, or there is a finding.
pub(crate) type Verdict = std::result::Result<String, String>;

impl Paths {
    /// Prints a verdict on every file, going on past bad ones, and returns the worst status.
    pub(crate) fn for_each(&self, examine: fn(&Path) -> Result<Verdict>) -> Result<Status> {
        let mut statuses = Vec::new();
        for file in self.paths.iter().flat_map(|path| files_under(path)) {
            statuses.push(match file.and_then(|file| Ok((examine(&file)?, name(&file)))) {
                Ok((Ok(summary), name)) => {
                    print(format_args!("ok    {name}: {summary}")).map(|()| Status::Fine)?
                }
                Ok((Err(finding), _)) => {
                    print(format_args!("FAIL  {finding}")).map(|()| Status::Finding)?
                }
                Err(error) => {
                    complain(&error);
                    Status::Unusable
                }
            });
        }
        let count = |status: Status| statuses.iter().filter(|&&each| each == status).count();
        if statuses.len() > 1 {
            let [fine, failed, unreadable] =
                [Status::Fine, Status::Finding, Status::Unusable].map(count);
            print(format_args!(
                "{} files: {fine} ok, {failed} failed, {unreadable} unreadable",
                statuses.len()
            ))?;
        }
        Ok(statuses.into_iter().max().unwrap_or(Status::Fine))
    }
}

fn files_under(path: &Path) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let is_input = |file: &PathBuf| {
        file.extension().is_some_and(|end| end.eq_ignore_ascii_case("in")) && !file.is_dir()
    };
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let found = entries.map(|entry| Ok(entry?.into_path()));
    let mut files: Vec<_> = found.filter(|file| file.as_ref().map_or(true, is_input)).collect();
    if files.is_empty() {
        files.push(Err(anyhow!("there is no .in file under {}", path.display())));
    }
    files
}
