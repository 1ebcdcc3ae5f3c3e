//! Finds the submissions among files and folders.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use jailbreak_core::words::{counted, printable, shown};
use jailbreak_output::recorded_files;

use super::layout::{self, Detected, Entry, Layout, original_name};
use super::students::{self, HandedIn, Student, submissions_of};
use crate::program::{Language, Source, Submission};
use crate::{Error, files};

const MOST_FILES_NAMED: usize = 10;

/// How to read the paths that the user gave.
#[derive(Debug)]
pub struct Search<'a> {
    /// Whether to tell whose each submission is.
    pub by_student: bool,
    /// The layout of every class, if the user has settled it.
    pub layout: Option<Layout>,
    pub known: &'a KnownClass,
    /// The folder of the tests, whose sources are the teacher's.
    pub tests: Option<&'a Path>,
    /// The folder of the results.
    pub out: Option<&'a Path>,
    /// Whether links in a folder may be followed.
    pub trusts: bool,
}

/// What earlier runs into the same folder found. All paths are without links.
#[derive(Debug, Default)]
pub struct KnownClass {
    /// The folders that were read by student. A path in one of them stands for its student.
    pub folders: Vec<PathBuf>,
    /// The folders whose layout the user has settled.
    pub layouts: Vec<(PathBuf, Layout)>,
    pub students: Vec<String>,
}

/// Who and what there is to judge.
#[derive(Debug, Default)]
pub struct Roster {
    /// Each source once.
    pub submissions: Vec<Submission>,
    /// Empty unless the search was by student.
    pub students: Vec<Student>,
    /// What was left out, so that nothing vanishes in silence.
    pub notes: Vec<String>,
    /// A line for each class, on how it was read.
    pub layouts: Vec<String>,
    /// The folders that were read as whole classes.
    pub classes: Vec<PathBuf>,
    /// The folders whose layout the user has settled in this run.
    pub settled: Vec<(PathBuf, Layout)>,
}

/// The folder of a class, as it was typed.
struct Class {
    folder: PathBuf,
    /// The entries whose students are wanted, if not all are.
    only: Option<Vec<PathBuf>>,
}

type FilesByStudent = BTreeMap<String, Vec<HandedIn>>;

impl Search<'_> {
    /// A file stands for itself, and a folder for what is under it.
    pub fn among(&self, paths: &[PathBuf]) -> Result<Roster, Error> {
        for path in paths.iter().filter(|path| !path.is_symlink()) {
            path.metadata().map_err(|error| Error::unreadable(path, error))?;
        }
        let mut roster = Roster::default();
        if self.by_student {
            self.add_students(paths, &mut roster)?;
        } else {
            paths.iter().for_each(|path| self.add_files(path, &mut roster));
        }

        let mut seen = HashSet::new();
        roster.submissions.retain(|submission| seen.insert(files::place_of(&submission.file)));
        self.drop_helpers(&mut roster);
        let has_source = roster.submissions.iter().any(|each| Language::of(&each.name).is_some());
        if !has_source && roster.students.is_empty() {
            return Err(Error::Setup(format!(
                "there is no source file to judge; the known extensions are {}",
                Language::known_extensions()
            )));
        }
        if roster.notes.len() > MOST_FILES_NAMED {
            let more = roster.notes.split_off(MOST_FILES_NAMED).len();
            roster.notes.push(format!("and {more} more like it"));
        }
        Ok(roster)
    }

    /// A source without `main` that a program uses is judged with that program.
    fn drop_helpers(&self, roster: &mut Roster) {
        if !roster.submissions.iter().any(Submission::is_helper) {
            return;
        }
        let parts = self.parts_of(&roster.submissions);
        let is_part =
            |it: &mut Submission| parts.contains(&files::place_of(&it.file)) && it.is_helper();
        for helper in roster.submissions.extract_if(.., is_part) {
            if helper.student.is_none() {
                let file = shown(&helper.file);
                roster.notes.push(format!(
                    "{file} has no main, and is built with the program that uses it"
                ));
            }
        }
    }

    fn add_files(&self, path: &Path, roster: &mut Roster) {
        if !path.is_dir() {
            return roster.submissions.push(Submission::alone(path));
        }
        for file in self.files_under(path, &mut roster.notes) {
            match Language::of(&file) {
                Some(_) => roster.submissions.push(Submission::alone(&file)),
                None => roster.notes.push(left_out(&file)),
            }
        }
    }

    fn add_students(&self, paths: &[PathBuf], roster: &mut Roster) -> Result<(), Error> {
        let mut everybody = FilesByStudent::new();
        for class in self.classes_among(paths) {
            let (layout, students) = self.read_class(&class, roster)?;
            for (name, files) in students {
                // The other layouts have a number for each person.
                if layout == Layout::Plain && everybody.contains_key(&name) {
                    return Err(namesake(&class.folder, &name, &files));
                }
                everybody.entry(name).or_default().extend(files);
            }
        }
        for (name, files) in everybody {
            let (student, submissions) = submissions_of(&name, &files);
            roster.students.push(student);
            roster.submissions.extend(submissions);
        }
        Ok(())
    }

    /// The folders that `paths` are or lie in, each once.
    fn classes_among(&self, paths: &[PathBuf]) -> Vec<Class> {
        let mut classes: Vec<Class> = Vec::new();
        for path in paths {
            let entry = self.entry_holding(path);
            let folder = entry.as_ref().map_or(path.clone(), |entry| entry.with_file_name(""));
            match classes.iter_mut().find(|class| real(&class.folder) == real(&folder)) {
                None => classes.push(Class { folder, only: entry.map(|entry| vec![entry]) }),
                Some(class) => match (&mut class.only, entry) {
                    (Some(only), Some(entry)) => only.push(entry),
                    (only, _) => *only = None,
                },
            }
        }
        classes
    }

    /// Its layout, and the files of the students who are wanted.
    fn read_class(
        &self,
        class: &Class,
        roster: &mut Roster,
    ) -> Result<(Layout, FilesByStudent), Error> {
        let Class { folder, only } = class;
        let (entries, others) = self.entries_of(folder)?;
        let layout = self.layout_of(class, &entries)?;
        let read = |path: &Path| layout.read(path).unwrap_or_else(|| layout::plain(path));
        let wanted: Option<HashSet<String>> =
            only.as_ref().map(|only| only.iter().map(|path| read(path).student).collect());

        let mut students = FilesByStudent::new();
        for path in entries.iter().chain(&others) {
            let entry = read(path);
            let is_foreign = layout.read(path).is_none();
            let is_a_students =
                students::may_be_a_students(path) || !is_foreign && layout != Layout::Plain;
            match &wanted {
                Some(wanted) if !wanted.contains(&entry.student) => continue,
                None if !is_a_students => {
                    roster.notes.push(left_out(path));
                    continue;
                }
                _ if is_foreign => roster.notes.push(format!(
                    "{} is not named as in {}, so it counts as a student of its own",
                    shown(path),
                    layout.description()
                )),
                _ => {}
            }
            let files = self.files_of(path, &entry, &mut roster.notes);
            students.entry(entry.student).or_default().extend(files);
        }

        roster.classes.extend(only.is_none().then(|| real(folder)));
        roster.settled.extend(self.layout.map(|layout| (real(folder), layout)));
        roster.layouts.push(format!(
            "Read {} from {}, as {} (--layout {layout})",
            counted(students.len(), "student"),
            shown(folder_name(folder)),
            layout.description()
        ));
        Ok((layout, students))
    }

    /// What lies directly in `folder` and may be a student's, and the other files there.
    fn entries_of(&self, folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>), Error> {
        let listing =
            fs::read_dir(folder_name(folder)).map_err(|it| Error::unreadable(folder, it))?;
        let mut names: Vec<_> = listing.map(|it| Ok(it?.file_name())).collect::<io::Result<_>>()?;
        names.sort();
        let ours = recorded_files(folder);
        let is_the_teachers = |path: &PathBuf| {
            path.is_dir()
                && !Layout::is_downloaded(path)
                && self.is_the_teachers(path)
                && self.files_under(path, &mut Vec::new()).is_empty()
        };
        let paths = names.iter().filter(|name| !files::is_hidden(name)).map(|it| folder.join(it));
        let paths = paths.filter(|path| !ours.contains(path) && !is_the_teachers(path));
        Ok(paths.partition(|path| students::may_be_a_students(path) || Layout::is_downloaded(path)))
    }

    fn files_of(&self, path: &Path, entry: &Entry, notes: &mut Vec<String>) -> Vec<HandedIn> {
        if !path.is_dir() || !self.trusts && path.is_symlink() {
            return vec![HandedIn { entry: entry.clone(), file: path.to_owned() }];
        }
        let named = |file: PathBuf| {
            let own_name = file.strip_prefix(path).unwrap_or(&file).into();
            HandedIn { entry: Entry { own_name, ..entry.clone() }, file }
        };
        self.files_under(path, notes).into_iter().map(named).collect()
    }

    fn layout_of(&self, class: &Class, entries: &[PathBuf]) -> Result<Layout, Error> {
        let real = real(&class.folder);
        let earlier = self.known.layouts.iter().find(|(folder, _)| *folder == real);
        if let Some(layout) = self.layout.or(earlier.map(|&(_, layout)| layout)) {
            return Ok(layout);
        }
        if class.only.as_ref().is_some_and(|only| !only.iter().any(|it| Layout::is_downloaded(it)))
        {
            return Ok(Layout::Plain);
        }
        let doubt = match Layout::detect(entries, &self.known.students) {
            Detected::Clearly(layout) => return Ok(layout),
            Detected::CanvasIfNobodyIsMerged => match self.merged_by_canvas(entries) {
                None => return Ok(Layout::Canvas),
                Some([first, second]) => {
                    format!("{} and {} may be one student's or two", shown(&first), shown(&second))
                }
            },
            Detected::Unclear => "their names do not all fit one layout".to_owned(),
        };
        Err(Error::Setup(format!(
            "cannot tell whose the files in {} are: {doubt}. Pass --layout plain if each file or \
             folder is one student, or else --layout canvas, moodle or blackboard",
            shown(folder_name(&class.folder))
        )))
    }

    /// Two separate programs or archives that would be one student's in a Canvas download.
    fn merged_by_canvas(&self, entries: &[PathBuf]) -> Option<[PathBuf; 2]> {
        let mut students = FilesByStudent::new();
        for file in entries {
            let entry = Layout::Canvas.read(file)?;
            let own = students.entry(entry.student.clone()).or_default();
            own.push(HandedIn { entry, file: file.clone() });
        }
        students.iter().find_map(|(name, files)| {
            let parts = self.parts_of(&submissions_of(name, files).1);
            let original = |it: &HandedIn| original_name(&it.entry.own_name);
            let is_part = |it: &HandedIn| parts.contains(&files::place_of(&it.file));
            let mut separate = files.iter().filter(|it| {
                students::may_be_a_students(&it.file)
                    && !files.iter().any(|twin| original(twin) == original(it) && is_part(twin))
            });
            let first = separate.next()?;
            let second = separate.find(|other| original(other) != original(first))?;
            Some([first.file.clone(), second.file.clone()])
        })
    }

    /// The files that the programs among `submissions` use.
    fn parts_of(&self, submissions: &[Submission]) -> HashSet<PathBuf> {
        let programs = submissions.iter().filter(|submission| !submission.is_helper());
        let sources: Vec<Source> = programs.flat_map(|it| Source::read(it, self.trusts)).collect();
        sources.iter().flat_map(Source::part_files).map(files::place_of).collect()
    }

    /// The file or folder of one student that `path` is or lies in, or `None` if it is a class.
    fn entry_holding(&self, path: &Path) -> Option<PathBuf> {
        let is_class = |folder: &Path| self.known.folders.contains(&real(folder));
        if is_class(path) {
            return None;
        }
        // The path as it was typed goes first, since the sheets show it.
        let whole = files::place_of(path);
        let mut entries = path.ancestors().chain(whole.ancestors());
        let known =
            entries.find(|it| it.file_name().is_some() && it.parent().is_some_and(is_class));
        let is_entry = !path.is_dir() || Layout::is_downloaded(path);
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

/// The folder of a bare file name is the empty path.
fn folder_name(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

fn real(folder: &Path) -> PathBuf {
    folder_name(folder).canonicalize().unwrap_or(folder.to_owned())
}

/// Two folders have a file or folder of one name, and nothing says that it is one person's.
fn namesake(folder: &Path, name: &str, files: &[HandedIn]) -> Error {
    let is_part = |it: &HandedIn| {
        let entry = it.file.ancestors().find(|path| path.with_file_name("") == folder);
        entry.is_some_and(students::may_be_part_of_a_solution)
    };
    let advice = if files.iter().any(is_part) {
        "pass the folder that holds the whole class"
    } else {
        "rename one, or if they are one person, judge the later folder in a second run"
    };
    let folder = shown(folder_name(folder));
    Error::Setup(format!("{folder} has a second student named {}; {advice}", printable(name)))
}

fn left_out(file: &Path) -> String {
    let reason = match file.symlink_metadata() {
        Ok(it) if it.is_symlink() => "it is a symbolic link",
        Ok(it) if it.is_dir() => "the folder cannot be read",
        _ => "it is in no known language",
    };
    format!("{} is left out: {reason}", shown(file))
}
