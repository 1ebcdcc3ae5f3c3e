//! Turns the files that one student handed in into their submissions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jailbreak_core::words::shown;
use serde::{Deserialize, Serialize};

use super::layout::{Entry, original_name};
use crate::program::{Language, OwnFiles, Submission};

const ARCHIVES: [&str; 8] = ["7z", "alz", "bz2", "gz", "rar", "tar", "tgz", "zip"];
/// Tools put their own sources there. So they do in `cmake-build-debug` and its like.
const BUILD_FOLDERS: [&str; 6] = ["CMakeFiles", "build", "node_modules", "out", "target", "venv"];
const MOST_FILES_NAMED: usize = 3;

/// One of a class.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Student {
    /// With the number that Moodle or Canvas gave them, since two may have one name.
    pub name: String,
    /// What they handed in, if no source was among it.
    pub missing: Option<String>,
}

/// A file of a student, with the name that they know it by.
pub(super) struct HandedIn {
    pub(super) entry: Entry,
    pub(super) file: PathBuf,
}

/// A loose file may also be the teacher's, such as a list of marks.
pub(super) fn may_be_a_students(path: &Path) -> bool {
    path.is_dir() || source_name(path).is_some() || is_archive(path)
}

/// Whether the name may be a student's `main.cpp` or `src`, which says nothing of whose it is.
pub(super) fn may_be_part_of_a_solution(path: &Path) -> bool {
    !path.is_dir() || path.ends_with("src") || BUILD_FOLDERS.iter().any(|it| path.ends_with(it))
}

/// Without the `.txt` that got a file past an upload form, or Canvas's `-1.txt`.
fn without_txt(name: &Path) -> PathBuf {
    let mut plain = name.to_owned();
    if name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt")) {
        plain.set_extension("");
        let extension = plain.extension().unwrap_or_default().to_string_lossy().into_owned();
        plain.set_extension(extension.split('-').next().unwrap_or_default());
    }
    plain
}

fn source_name(name: &Path) -> Option<PathBuf> {
    Some(without_txt(name)).filter(|name| Language::of(name).is_some())
}

fn is_archive(name: &Path) -> bool {
    let extension = name.extension().unwrap_or_default();
    ARCHIVES.iter().any(|archive| extension.eq_ignore_ascii_case(archive))
}

/// The student who handed in these files, and a submission for each source.
pub(super) fn submissions_of(name: &str, files: &[HandedIn]) -> (Student, Vec<Submission>) {
    let mut attempts: BTreeMap<String, OwnFiles> = BTreeMap::new();
    let submission = |HandedIn { entry, file }: &HandedIn| {
        let own_name = source_name(&entry.own_name)?;
        let own_files = attempts.entry(entry.attempt.clone());
        let own_files = own_files.or_insert_with(|| files_of_attempt(files, &entry.attempt));
        Some(Submission {
            name: own_name,
            file: file.clone(),
            student: Some(name.to_owned()),
            own_files: Some(own_files.clone()),
        })
    };
    let mut submissions: Vec<Submission> = files.iter().filter_map(submission).collect();
    if !submissions.iter().all(is_built) {
        submissions.retain(|submission| !is_built(submission));
    }
    let missing = submissions.is_empty().then(|| what_there_is(files));
    (Student { name: name.to_owned(), missing }, submissions)
}

/// A file that was renamed on its way here also goes by its first name. The latest upload wins.
fn files_of_attempt(files: &[HandedIn], attempt: &str) -> OwnFiles {
    let is_usable = |it: &&HandedIn| it.entry.attempt == attempt && !it.file.is_symlink();
    let mut files: Vec<&HandedIn> = files.iter().filter(is_usable).collect();
    files.sort_by_key(|it| it.entry.upload);
    let mut by_name = BTreeMap::new();
    for HandedIn { entry, file } in files {
        by_name.entry(without_txt(&entry.own_name)).or_insert(file.clone());
        by_name.insert(entry.own_name.clone(), file.clone());
        if entry.upload > 0 {
            by_name.insert(without_txt(&original_name(&entry.own_name)), file.clone());
        }
    }
    by_name.into()
}

fn is_built(submission: &Submission) -> bool {
    let folders = submission.name.iter().rev().skip(1);
    let mut names = folders.filter_map(|folder| folder.to_str());
    names.any(|name| BUILD_FOLDERS.contains(&name) || name.starts_with("cmake-build-"))
}

fn what_there_is(files: &[HandedIn]) -> String {
    let files: Vec<_> = files.iter().map(|it| (&it.entry.own_name, &it.file)).collect();
    let is_typed = |name: &Path| {
        ["onlinetext.html", "text.html", "link.html"].iter().any(|typed| name.ends_with(typed))
    };
    if let Some((name, _)) = files.iter().find(|(name, _)| is_archive(name)) {
        format!("{} is an archive, which is not unpacked", shown(name))
    } else if let Some((name, _)) = files.iter().find(|(_, file)| file.is_symlink()) {
        format!("{} is a symbolic link, which is not followed", shown(name))
    } else if files.iter().any(|(name, _)| is_typed(name)) {
        "there is online text, but no source file".to_owned()
    } else if files.is_empty() {
        "the folder is empty".to_owned()
    } else {
        let names: Vec<_> = files.iter().take(MOST_FILES_NAMED).map(|it| shown(it.0)).collect();
        let more = if files.len() > names.len() { " and more" } else { "" };
        format!("no file is in a known language: {}{more}", names.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_is_known_behind_the_txt_of_an_upload() {
        for (file, source) in [
            ("my_main-1.cpp", "my_main-1.cpp"),
            ("Main.java.txt", "Main.java"),
            ("main.cpp-1.txt", "main.cpp"),
            ("j.doe.py.txt", "j.doe.py"),
            ("text.html", ""),
            ("notes.txt", ""),
        ] {
            assert_eq!(source_name(Path::new(file)).unwrap_or_default(), Path::new(source));
        }
    }
}
