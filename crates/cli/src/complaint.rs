//! Shows what went wrong.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use anyhow::anyhow;
use jailbreak::ReadError;

use crate::note;

/// An error in the file of this `name`, which quotes the line and points into it.
pub(crate) fn quoting(name: &str, error: &ReadError) -> anyhow::Error {
    let (line, excerpt) = (error.line() as usize, error.excerpt());
    if line == 0 {
        return anyhow!("{name}: {error}");
    }
    let title = Level::ERROR.no_name().primary_title(error.to_string());
    let group = if excerpt.is_empty() {
        title.element(Origin::path(name).line(line))
    } else {
        let span = error.culprit().map_or(0..excerpt.len(), |start| {
            start..start + excerpt[start..].chars().next().map_or(0, char::len_utf8)
        });
        let snippet = Snippet::source(excerpt).path(name).line_start(line);
        title.element(snippet.annotation(AnnotationKind::Primary.span(span)))
    };
    anyhow!("{name}: {}", Renderer::styled().render(&[group]))
}

pub(crate) fn complain(error: &anyhow::Error) {
    note(format_args!("error: {error:#}"));
}
