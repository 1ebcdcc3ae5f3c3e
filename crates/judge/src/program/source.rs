//! Reads a submission, with the other files of its program.

use std::fs;
use std::path::{Path, PathBuf};

use jailbreak_core::words::shown;

use super::language::{Language, Uses};
use super::parts::{self, Part};
use super::scratch::Scratch;
use super::submission::Submission;
use crate::Error;

pub(super) const SOURCE_BYTES: u64 = 16 << 20;

/// The content of a submission.
pub(crate) struct Source {
    pub(crate) language: &'static Language,
    /// Its path, as its author knows it.
    pub(super) name: PathBuf,
    pub(super) bytes: Vec<u8>,
    parts: Vec<Part>,
    /// Its real folder, if a trusted compiler may take any header from there.
    pub(super) header_folder: Option<PathBuf>,
}

impl Source {
    /// Fails with [`Error::Rejected`] if the author handed in something that is no source.
    pub(crate) fn read(submission: &Submission, trusts: bool) -> Result<Self, Error> {
        let Submission { file, name, .. } = submission;
        let bytes = read_source(file, trusts)?;
        let language = Language::of(name).ok_or_else(|| {
            Error::Rejected(format!(
                "cannot tell the language of {}: the known extensions are {}. To run anything \
                 else, use `jailbreak stress -- COMMAND...`",
                shown(file),
                Language::known_extensions()
            ))
        })?;
        if bytes.trim_ascii().is_empty() {
            return Err(Error::Rejected(format!("{} is empty", shown(file))));
        }
        let parts = parts::find(submission, language, &bytes, trusts)?;
        // Canvas renames files, so there even a trusted compiler would not find them.
        let is_in_place = trusts
            && language.uses == Uses::Headers
            && parts.iter().all(|part| part.file.ends_with(&part.name));
        let header_folder = Some(std::path::absolute(file)?.with_file_name(""));
        let header_folder = header_folder.filter(|_| is_in_place);
        Ok(Self { language, name: name.clone(), bytes, parts, header_folder })
    }

    pub(super) fn empty_program(language: &'static Language) -> Self {
        let name = format!("nothing.{}", language.extensions[0]).into();
        let bytes = language.empty_program.into();
        Self { language, name, bytes, parts: Vec::new(), header_folder: None }
    }

    /// Where the other files of its program are.
    pub(crate) fn part_files(&self) -> impl Iterator<Item = &Path> {
        self.parts.iter().map(|part| &*part.file)
    }

    /// Copies those files to `scratch`. Returns the ones that the compiler must be given.
    pub(super) fn provide_parts(&self, scratch: &Scratch) -> Result<Vec<PathBuf>, Error> {
        let mut linked = Vec::new();
        for part in &self.parts {
            let path = match self.header_folder {
                Some(_) => std::path::absolute(&part.file)?,
                None => scratch.write(&part.name, &part.bytes)?,
            };
            linked.extend(part.is_linked.then_some(path));
        }
        for (name, text) in self.language.extra_files {
            scratch.write(self.name.with_file_name(name), text.as_bytes())?;
        }
        Ok(linked)
    }
}

pub(super) fn read_source(file: &Path, follows_links: bool) -> Result<Vec<u8>, Error> {
    let unreadable = |error| Error::unreadable(file, error);
    let metadata = if follows_links { file.metadata() } else { file.symlink_metadata() };
    let fault = match metadata {
        Err(_) if file.is_symlink() => "is a link that leads nowhere",
        Err(error) => return Err(unreadable(error)),
        Ok(it) if it.is_symlink() => "is a symbolic link, which could lead to anybody's file",
        Ok(it) if !it.is_file() => "is not a file",
        Ok(it) if it.len() > SOURCE_BYTES => "is over 16 MiB",
        Ok(_) => return fs::read(file).map_err(unreadable),
    };
    Err(Error::Rejected(format!("{} {fault}", shown(file))))
}
