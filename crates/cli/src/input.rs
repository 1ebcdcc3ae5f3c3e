//! Finds and opens input files, and shows what is wrong with one.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anyhow::{Context, Result, anyhow, ensure};
use jailbreak::{Case, Problem, ReadError, Reader};
use jailbreak_judge::files;
use jailbreak_words::{printable, shown};

use crate::{Status, counted, note, output, print};

/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";

pub(crate) enum Source {
    Stdin(io::Stdin),
    File(File),
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Stdin(stdin) => stdin.read(buffer),
            Self::File(file) => file.read(buffer),
        }
    }
}

pub(crate) fn open(path: &Path) -> Result<Source> {
    output::ensure_stdout_is_not(path)?;
    if path == STDIN {
        if io::stdin().is_terminal() {
            note("note: reading standard input; end it with Ctrl-D (Ctrl-Z on Windows)");
        }
        return Ok(Source::Stdin(io::stdin()));
    }
    ensure!(!path.is_dir(), "{} is a folder, not a file", name(path));
    File::open(path).map(Source::File).with_context(|| format!("cannot open {}", name(path)))
}

/// A path as it is safe to print. Every message names a file through this.
pub(crate) fn name(path: &Path) -> String {
    if path == STDIN { "<stdin>".to_owned() } else { shown(path) }
}

/// The cases of a file, with a note if a title was skipped.
pub(crate) fn cases(
    path: &Path,
    problem: Option<Problem>,
) -> Result<impl Iterator<Item = Result<Case>> + Send> {
    Ok(cases_in(open(path)?, path, problem))
}

/// The same for a file that is open already.
pub(crate) fn cases_in<'a>(
    source: impl Read + Send + 'a,
    path: &'a Path,
    problem: Option<Problem>,
) -> impl Iterator<Item = Result<Case>> + Send {
    let mut reader = Reader::new(source);
    if let Some(problem) = problem {
        reader = reader.expecting(problem);
    }
    let first = reader.next();
    note_title(path, reader.title_lines());
    first.into_iter().chain(reader).map(|case| case.map_err(|error| located(path, &error)))
}

pub(crate) fn note_title(path: &Path, lines: usize) {
    if lines > 0 {
        note(format_args!("note: {}: skipped {} as a title", name(path), counted(lines, "line")));
    }
}

/// An error that shows the file, the line and the cause, and points into that line.
pub(crate) fn located(path: &Path, error: &ReadError) -> anyhow::Error {
    let (name, line, excerpt) = (name(path), error.line() as usize, error.excerpt());
    if line == 0 {
        return anyhow!("{name}: {error}");
    }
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
    /// Input files; a folder means every input under it, such as a.in or input1.txt
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

/// What came of one file, in words.
pub(crate) enum Outcome {
    Fine(String),
    Finding(String),
}

impl Paths {
    /// Prints a verdict on every file, going on past bad ones, and returns the worst status.
    pub(crate) fn for_each(&self, examine: fn(&Path) -> Result<Outcome>) -> Result<Status> {
        let files: Vec<_> = self.paths.iter().flat_map(|path| inputs_under(path)).collect();
        files.iter().flatten().try_for_each(|file| output::ensure_stdout_is_not(file))?;
        let mut statuses = Vec::new();
        for file in files {
            statuses.push(match file.and_then(|file| Ok((examine(&file)?, name(&file)))) {
                Ok((Outcome::Fine(summary), name)) => {
                    print(format_args!("ok    {name}: {summary}")).map(|()| Status::Fine)?
                }
                Ok((Outcome::Finding(finding), _)) => {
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

fn inputs_under(path: &Path) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let found = files::under(path).map(|file| file.map_err(|error| anyhow!(printable(error))));
    let mut inputs: Vec<_> =
        found.filter(|file| file.as_ref().map_or(true, |file| files::is_input(file))).collect();
    if inputs.is_empty() {
        inputs.push(Err(anyhow!(
            "there is no .in file, nor one named like input1.txt, under {}",
            name(path)
        )));
    }
    inputs
}
