//! Finds the other files of a program: those of its author's own that its source uses.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::java::{JavaNames, identifiers};
use super::language::{Language, Uses, as_utf8};
use super::source::{SOURCE_BYTES, read_source};
use super::submission::{Submission, is_helper};
use crate::Error;

/// A file with such a name stands for its folder.
const FOLDER_MODULES: [&str; 3] = ["__init__", "index", "mod"];

/// One more file of a program.
pub(super) struct Part {
    /// The path that its copy needs, from the author's folder.
    pub(super) name: PathBuf,
    /// Where it is.
    pub(super) file: PathBuf,
    pub(super) bytes: Vec<u8>,
    /// Whether the compiler must be given it. It finds the others by itself.
    pub(super) is_linked: bool,
}

/// The files that `bytes` use, directly or not. The compiler will miss any others.
pub(super) fn find(
    submission: &Submission,
    language: &'static Language,
    bytes: &[u8],
    follows_links: bool,
) -> Result<Vec<Part>, Error> {
    let mut search = PartSearch {
        submission,
        language,
        follows_links,
        neighbours: submission.neighbours(language),
        parts: Vec::new(),
        classes: HashSet::new(),
    };
    search.scan(&submission.name, &as_utf8(bytes))?;
    let mut scanned = 0;
    while let Some(part) = search.parts.get(scanned) {
        let name = part.name.clone();
        let text = as_utf8(&part.bytes);
        search.scan(&name, &text)?;
        scanned += 1;
    }
    Ok(search.parts)
}

struct PartSearch<'a> {
    submission: &'a Submission,
    language: &'static Language,
    follows_links: bool,
    /// The sources in the same language that may be the author's.
    neighbours: Vec<PathBuf>,
    parts: Vec<Part>,
    /// The Java classes that the program has so far.
    classes: HashSet<String>,
}

impl PartSearch<'_> {
    /// Adds what the file `user`, which holds `text`, needs.
    fn scan(&mut self, user: &Path, text: &str) -> Result<(), Error> {
        match self.language.uses {
            Uses::Headers => self.add_headers(user, text),
            Uses::Modules(keywords) => self.add_modules(keywords, text),
            Uses::Classes => self.add_classes(text),
            Uses::Folder => self.add_folder(user),
        }
    }

    fn add_headers(&mut self, user: &Path, text: &str) -> Result<(), Error> {
        for header in self.included(user, text) {
            // A source that is included must not be linked as well.
            if let Some(part) = self.parts.iter_mut().find(|part| part.name == header) {
                part.is_linked = false;
            } else if let Some(part) = self.read(&header, false)? {
                self.add(part)?;
                self.link_sources_of(&header)?;
            }
        }
        Ok(())
    }

    /// Among other people's files, only the source with the header's name is known to go with it.
    fn link_sources_of(&mut self, header: &Path) -> Result<(), Error> {
        let is_anyones = self.submission.own_files.is_none();
        for name in self.neighbours.clone() {
            let is_namesake = name.file_stem() == header.file_stem();
            if (is_namesake || !is_anyones)
                && let Some(part) = self.read(&name, true)?
                && is_helper(&name, &part.file)
                && (is_namesake
                    || self.included(&name, &as_utf8(&part.bytes)).iter().any(|it| it == header))
            {
                self.add(part)?;
            }
        }
        Ok(())
    }

    /// Where the `#include "…"` lines of a file may lead.
    fn included(&self, user: &Path, text: &str) -> Vec<PathBuf> {
        let directives = text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
        let mut quoted: Vec<&str> = directives.filter_map(|line| line.split('"').nth(1)).collect();
        quoted.sort_unstable();
        quoted.dedup();
        // A compiler looks beside the includer, and then beside the source.
        let places = |path| [user, &self.submission.name].map(|from| resolve(from, path));
        quoted.into_iter().flat_map(places).flatten().collect()
    }

    fn add_modules(&mut self, keywords: &[&str], text: &str) -> Result<(), Error> {
        let lines = text.lines().filter(|line| identifiers(line).any(|it| keywords.contains(&it)));
        let words: HashSet<&str> = lines.flat_map(identifiers).collect();
        for name in self.neighbours.clone() {
            let is_named = |module: &str| identifiers(module).all(|word| words.contains(word));
            if module_name(&name).is_some_and(is_named)
                && let Some(part) = self.read(&name, false)?
            {
                self.add(part)?;
            }
        }
        Ok(())
    }

    fn add_classes(&mut self, text: &str) -> Result<(), Error> {
        // A classmate's `Queue` would take the place of the library's.
        let is_other_program = |name: &PathBuf| {
            *name != self.submission.name && self.submission.own_file(name).is_none()
        };
        let mut beside = self.neighbours.iter().filter(|name| name.iter().count() == 1);
        if self.submission.own_files.is_none() && beside.any(is_other_program) {
            return Ok(());
        }
        let user = JavaNames::of(text);
        self.classes.extend(user.outer_classes);
        for name in self.neighbours.clone() {
            let Some(mut part) = self.read(&name, true)? else { continue };
            let JavaNames { file_stem, outer_classes, .. } = JavaNames::of(&as_utf8(&part.bytes));
            let is_used = outer_classes.iter().any(|class| user.foreign_words.contains(class));
            if is_used && !outer_classes.iter().any(|class| self.classes.contains(class)) {
                if outer_classes.contains(&file_stem) {
                    part.name.set_file_name(format!("{file_stem}.java"));
                }
                self.classes.extend(outer_classes);
                self.add(part)?;
            }
        }
        Ok(())
    }

    /// Nothing names these files, so among other people's none is known to belong.
    fn add_folder(&mut self, user: &Path) -> Result<(), Error> {
        if self.submission.own_files.is_none() {
            return Ok(());
        }
        for name in self.neighbours.clone() {
            if name.parent() == user.parent()
                && let Some(part) = self.read(&name, true)?
                && is_helper(&name, &part.file)
            {
                self.add(part)?;
            }
        }
        Ok(())
    }

    /// `None` if the file is not the author's, or is in the program already.
    fn read(&self, name: &Path, is_linked: bool) -> Result<Option<Part>, Error> {
        if name == self.submission.name {
            return Ok(None);
        }
        let Some(file) = self.submission.own_file(name) else { return Ok(None) };
        // A file that was renamed on its way to us is known by both names.
        let is_taken = |part: &Part| part.name == name || is_linked && part.file == file;
        if file == self.submission.file || self.parts.iter().any(is_taken) {
            return Ok(None);
        }
        let mut copies = (self.language.copies)(&read_source(&file, self.follows_links)?);
        Ok(copies.pop().map(|copy| Part { name: name.into(), file, bytes: copy.bytes, is_linked }))
    }

    fn add(&mut self, part: Part) -> Result<(), Error> {
        self.parts.push(part);
        if self.parts.iter().map(|part| part.bytes.len() as u64).sum::<u64>() > SOURCE_BYTES {
            return Err(Error::Rejected("the files that it uses hold over 16 MiB".to_owned()));
        }
        Ok(())
    }
}

fn module_name(file: &Path) -> Option<&str> {
    let stem = file.file_stem()?.to_str()?;
    if FOLDER_MODULES.contains(&stem) { file.parent()?.file_name()?.to_str() } else { Some(stem) }
}

/// Where `path` leads from the file `from`, unless that is out of the author's folder.
fn resolve(from: &Path, path: &str) -> Option<PathBuf> {
    let mut resolved = from.parent()?.to_owned();
    for part in Path::new(path).components() {
        match part {
            Component::Normal(name) => resolved.push(name),
            Component::CurDir => {}
            Component::ParentDir if resolved.pop() => {}
            _ => return None,
        }
    }
    Some(resolved)
}
