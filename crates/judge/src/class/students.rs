//! Tells whose a file is, in a class as Moodle, Canvas or GitHub Classroom hands it over.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jailbreak_core::words::shown;
use serde::{Deserialize, Serialize};

use crate::Submission;
use crate::program::Language;

const MOODLE_MARK: &str = "_assignsubmission_";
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

/// A file or folder directly in the folder of a class.
pub(super) struct Entry {
    pub(super) student: String,
    /// The name that a file had before Canvas put a prefix on it.
    pub(super) own_name: PathBuf,
    /// Whether its name has the form that Moodle or Canvas gives.
    pub(super) is_downloaded: bool,
}

impl Entry {
    pub(super) fn of(path: &Path) -> Self {
        let own_name = PathBuf::from(path.file_name().unwrap_or_default());
        let name = own_name.to_str().map_or_else(
            // Replacing the bytes would give two students one name.
            || own_name.as_os_str().as_encoded_bytes().escape_ascii().to_string(),
            str::to_owned,
        );
        if let Some((student, rest)) = name.split_once(MOODLE_MARK) {
            // Without folders, Moodle makes their names a prefix.
            let own_name = rest.split_once('_').map_or(rest, |(_kind, name)| name).into();
            return Self { student: student.to_owned(), own_name, is_downloaded: true };
        }
        if path.is_dir() {
            return Self { student: name, own_name, is_downloaded: false };
        }
        match canvas_name(&name) {
            Some((student, own)) => Self { student, own_name: own.into(), is_downloaded: true },
            None => {
                let name = name.strip_suffix(".txt").unwrap_or(&name);
                let student = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
                Self { student, own_name, is_downloaded: false }
            }
        }
    }

    /// Whether it may be a student's `main.cpp` or `src`, whose name says nothing of whose it is.
    pub(super) fn may_be_part_of_a_solution(&self, path: &Path) -> bool {
        let is_usual_folder = self.student == "src" || BUILD_FOLDERS.contains(&&*self.student);
        !self.is_downloaded && (is_usual_folder || !path.is_dir())
    }

    /// A loose file may also be the teacher's, such as a list of marks.
    pub(super) fn is_a_students(&self, path: &Path) -> bool {
        self.is_downloaded
            || path.is_dir()
            || source_name(&self.own_name).is_some()
            || is_archive(&self.own_name)
    }
}

/// `kimminsu_LATE_4711_90210_main.cpp` is the `main.cpp` of `kimminsu_4711`.
fn canvas_name(name: &str) -> Option<(String, String)> {
    let fields: Vec<&str> = name.split('_').collect();
    let is_number = |field: &&str| field.parse::<u64>().is_ok();
    let id = fields.iter().position(is_number).filter(|&id| id > 0)?;
    let own = match &fields[id + 1..] {
        [attachment, own @ ..] if is_number(attachment) && !own.is_empty() => own.join("_"),
        [typed @ ("text.html" | "link.html")] => (*typed).to_owned(),
        _ => return None,
    };
    let words = fields[..=id].iter().filter(|word| !word.eq_ignore_ascii_case("late"));
    Some((words.copied().collect::<Vec<_>>().join("_"), own))
}

/// A source's name, without the `.txt` that got it past an upload form, or Canvas's `-1.txt`.
fn source_name(name: &Path) -> Option<PathBuf> {
    let mut name = name.to_owned();
    if name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt")) {
        name.set_extension("");
        let extension = name.extension()?.to_str()?.split('-').next()?.to_owned();
        name.set_extension(extension);
    }
    Language::of(&name).map(|_| name)
}

fn is_archive(name: &Path) -> bool {
    let extension = name.extension().unwrap_or_default();
    ARCHIVES.iter().any(|archive| extension.eq_ignore_ascii_case(archive))
}

/// The student who handed in these files, each with the name that they know it by.
pub(super) fn enrol(name: &str, files: Vec<(PathBuf, PathBuf)>) -> (Student, Vec<Submission>) {
    let plain = files.iter().filter(|(_, file)| !file.is_symlink()).cloned();
    let own_files = Arc::new(plain.collect::<BTreeMap<_, _>>());
    let submission = |(own_name, file): &(PathBuf, PathBuf)| {
        Some(Submission {
            name: source_name(own_name)?,
            file: file.clone(),
            student: Some(name.to_owned()),
            own_files: Some(Arc::clone(&own_files)),
        })
    };
    let mut submissions: Vec<Submission> = files.iter().filter_map(submission).collect();
    if !submissions.iter().all(is_built) {
        submissions.retain(|submission| !is_built(submission));
    }
    let missing = submissions.is_empty().then(|| what_there_is(&files));
    (Student { name: name.to_owned(), missing }, submissions)
}

fn is_built(submission: &Submission) -> bool {
    let folders = submission.name.iter().rev().skip(1);
    let mut names = folders.filter_map(|folder| folder.to_str());
    names.any(|name| BUILD_FOLDERS.contains(&name) || name.starts_with("cmake-build-"))
}

fn what_there_is(files: &[(PathBuf, PathBuf)]) -> String {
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
        let names: Vec<_> = files.iter().take(MOST_FILES_NAMED).map(|it| shown(&it.0)).collect();
        let more = if files.len() > names.len() { " and more" } else { "" };
        format!("no file is in a known language: {}{more}", names.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_names_its_student_and_its_source() {
        for (file, student, source) in [
            ("kimminsu_4711_90210_main.cpp", "kimminsu_4711", "main.cpp"),
            ("kimminsu_LATE_4711_90211_my_main-1.cpp", "kimminsu_4711", "my_main-1.cpp"),
            ("de_la_cruz_late_12_34_Main.java.txt", "de_la_cruz_12", "Main.java"),
            ("kimminsu_4711_90212_main.cpp-1.txt", "kimminsu_4711", "main.cpp"),
            ("kimminsu_4711_text.html", "kimminsu_4711", ""),
            ("Kim Minsu_4711_assignsubmission_file_a_b.py", "Kim Minsu_4711", "a_b.py"),
            ("hw_1_ann.cpp", "hw_1_ann", "hw_1_ann.cpp"),
            ("j.doe.py.txt", "j.doe", "j.doe.py"),
            ("notes.txt", "notes", ""),
        ] {
            let entry = Entry::of(Path::new(file));
            let found = source_name(&entry.own_name).unwrap_or_default();
            assert_eq!((&*entry.student, &*found), (student, Path::new(source)), "{file}");
        }
    }
}
