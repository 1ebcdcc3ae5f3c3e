//! Finds the submissions among files and folders.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use jailbreak_core::words::{printable, shown};
use jailbreak_output::recorded_files;

use super::students::{Entry, Student, enrol};
use crate::program::Language;
use crate::{Error, Submission, files};

const MOST_FILES_NAMED: usize = 10;

/// How to read the paths that the user gave.
#[derive(Debug)]
pub struct Search<'a> {
    /// Whether to tell whose each submission is.
    pub by_student: bool,
    /// The folders that earlier runs read by student. A path in one of them stands for its student.
    pub classes: &'a [PathBuf],
    /// The folder of the tests, whose sources are the teacher's.
    pub tests: Option<&'a Path>,
    /// The folder of the results.
    pub out: Option<&'a Path>,
    /// Whether links in a folder may be followed.
    pub trusts: bool,
}

/// Who and what there is to judge.
#[derive(Debug, Default)]
pub struct Roll {
    /// Each source once.
    pub submissions: Vec<Submission>,
    /// Empty unless the search was by student.
    pub students: Vec<Student>,
    /// What was left out, so that nothing vanishes in silence.
    pub notes: Vec<String>,
    /// The folders that were read as whole classes.
    pub(crate) classes: Vec<PathBuf>,
}

/// For each student, the class in which they were first found, and their files: the name that they
/// know it by, and where it is.
type Belongings = BTreeMap<String, (PathBuf, Vec<(PathBuf, PathBuf)>)>;

impl Search<'_> {
    /// A file stands for itself, and a folder for what is under it.
    pub fn among(&self, paths: &[PathBuf]) -> Result<Roll, Error> {
        let (mut roll, mut belongings) = (Roll::default(), Belongings::new());
        for path in paths {
            if !path.is_symlink() {
                path.metadata().map_err(|error| Error::unreadable(path, error))?;
            }
            if self.by_student {
                self.add_students(path, &mut belongings, &mut roll)?;
            } else if path.is_dir() {
                for file in self.files_under(path, &mut roll.notes) {
                    match Language::of(&file) {
                        Some(_) => roll.submissions.push(Submission::alone(&file)),
                        None => roll.notes.push(left_out(&file)),
                    }
                }
            } else {
                roll.submissions.push(Submission::alone(path));
            }
        }
        for (name, (_, files)) in belongings {
            let (student, submissions) = enrol(&name, files);
            roll.students.push(student);
            roll.submissions.extend(submissions);
        }

        let mut seen = HashSet::new();
        roll.submissions.retain(|submission| seen.insert(files::place_of(&submission.file)));
        let has_source = roll.submissions.iter().any(|each| Language::of(&each.name).is_some());
        if !has_source && roll.students.is_empty() {
            return Err(Error::Setup(format!(
                "there is no source file to judge; the known extensions are {}",
                Language::known_extensions()
            )));
        }
        if roll.notes.len() > MOST_FILES_NAMED {
            let more = roll.notes.split_off(MOST_FILES_NAMED).len();
            roll.notes.push(format!("and {more} more like it"));
        }
        Ok(roll)
    }

    fn add_students(
        &self,
        path: &Path,
        belongings: &mut Belongings,
        roll: &mut Roll,
    ) -> Result<(), Error> {
        let (class, only) = match self.entry_holding(path) {
            Some(entry) => (entry.with_file_name(""), Some(Entry::of(&entry).student)),
            None => {
                roll.classes.push(path.canonicalize()?);
                (path.to_owned(), None)
            }
        };
        let listing = fs::read_dir(Path::new(".").join(&class))
            .map_err(|it| Error::unreadable(&class, it))?;
        let mut names: Vec<_> = listing.map(|it| Ok(it?.file_name())).collect::<io::Result<_>>()?;
        names.sort();
        let ours = recorded_files(&class);
        for path in names.iter().filter(|it| !files::is_hidden(it)).map(|name| class.join(name)) {
            let entry = Entry::of(&path);
            if ours.contains(&path) || only.as_ref().is_some_and(|only| *only != entry.student) {
                continue;
            }
            if only.is_none() && !entry.is_a_students(&path) {
                roll.notes.push(left_out(&path));
                continue;
            }
            let is_part_of_a_solution = entry.may_be_part_of_a_solution(&path);
            let mut files = vec![(entry.own_name, path.clone())];
            if path.is_dir() && (self.trusts || !path.is_symlink()) {
                let named = |file: PathBuf| {
                    (file.strip_prefix(&path).unwrap_or(&file).into(), file.clone())
                };
                files = self.files_under(&path, &mut roll.notes).into_iter().map(named).collect();
                if files.is_empty() && !entry.is_downloaded && self.is_the_teachers(&path) {
                    continue;
                }
            }
            let home = files::place_of(&Path::new(".").join(&class));
            let (first_home, own) =
                belongings.entry(entry.student.clone()).or_insert((home.clone(), Vec::new()));
            if *first_home != home {
                let (path, student) = (shown(&path), printable(&entry.student));
                if is_part_of_a_solution {
                    return Err(Error::Setup(format!(
                        "{path} would be a second student named {student}; pass the folder that \
                         holds the whole class"
                    )));
                }
                roll.notes.push(format!("{path} is counted to the student of that name before it"));
            }
            own.extend(files);
        }
        Ok(())
    }

    /// The file or folder of one student that `path` is or lies in, or `None` if it is a class.
    fn entry_holding(&self, path: &Path) -> Option<PathBuf> {
        let is_class = |folder: &Path| {
            Path::new(".")
                .join(folder)
                .canonicalize()
                .is_ok_and(|real| self.classes.contains(&real))
        };
        if is_class(path) {
            return None;
        }
        // The path as it was typed goes first, since the sheets show it.
        let whole = files::place_of(path);
        let mut entries = path.ancestors().chain(whole.ancestors());
        let known =
            entries.find(|it| it.file_name().is_some() && it.parent().is_some_and(is_class));
        let is_entry = !path.is_dir() || Entry::of(path).is_downloaded;
        known.or(is_entry.then_some(path)).map(Path::to_owned)
    }

    /// Whether `folder` is there to hold tests or results.
    fn is_the_teachers(&self, folder: &Path) -> bool {
        let real = files::place_of(folder);
        let mut own = self.tests.into_iter().chain(self.out).flat_map(Path::canonicalize);
        own.any(|own| own.starts_with(&real)) || !recorded_files(folder).is_empty()
    }

    /// Without the tests and what lies with them, unless the folder itself holds the tests.
    fn files_under(&self, folder: &Path, notes: &mut Vec<String>) -> Vec<PathBuf> {
        let mut found = files::others_under(folder, self.trusts);
        let tests = self.tests.and_then(|tests| tests.canonicalize().ok());
        let is_whole_path = !self.by_student && tests == folder.canonicalize().ok();
        if let Some(tests) = tests.filter(|_| !is_whole_path) {
            let is_among_tests = |file: &mut PathBuf| files::place_of(file).starts_with(&tests);
            let sources =
                found.extract_if(.., is_among_tests).filter(|it| Language::of(it).is_some());
            notes.extend(
                sources.map(|it| format!("{} is left out: it is among the tests", shown(&it))),
            );
        }
        found
    }
}

fn left_out(file: &Path) -> String {
    let reason = match file.symlink_metadata() {
        Ok(it) if it.is_symlink() => "it is a symbolic link",
        Ok(it) if it.is_dir() => "the folder cannot be read",
        _ => "it is in no known language",
    };
    format!("{} is left out: {reason}", shown(file))
}
