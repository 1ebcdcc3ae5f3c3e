//! Keeps the grades of a class in a folder. A run renews what it judged, and keeps the rest.

mod marks;
mod overview;
mod record;
mod sheets;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jailbreak::Problem;
use jailbreak_core::words::{counted, shown};
use jailbreak_output::{Folder, Owner, Progress};

pub use self::marks::{Mark, Standing, standings};
use self::record::{Record, Row, StoredPath};
use crate::files::place_of;
use crate::{Roll, Suite};

const RESULTS: &str = "results.csv";
const STUDENTS: &str = "students.csv";
const OVERVIEW: &str = "index.html";
const PAGE: &str = "txt";
/// Every file that a submission may get.
const EXTENSIONS: [&str; 4] = [PAGE, "in", "ans", "svg"];
/// Leaves room for a number and an extension in the 255 bytes that a file's name may have.
const MAX_NAME_BYTES: usize = 200;

/// The folder of `judge --out`. No other run can use it until this is dropped.
#[derive(Debug)]
pub struct Gradebook {
    folder: Folder,
    /// Its path without links.
    real_path: PathBuf,
    record: Record,
}

/// The files for the author of one submission.
#[derive(Debug)]
pub struct Feedback {
    /// What the page calls the submission: its path from the folder that holds them all.
    pub name: PathBuf,
    /// The name of each file without its extension.
    pub stem: String,
    /// The page to hand out.
    pub page: String,
    /// The extension and the content of each file that goes with the page.
    pub enclosures: Vec<(&'static str, Vec<u8>)>,
}

impl Gradebook {
    /// Waits for any other run on the folder, and reads the grades that it holds.
    pub fn open(path: &Path, progress: Progress) -> Result<Self> {
        let folder = Folder::open(path, Owner::Judge, progress)?;
        let record = folder.read(record::NAME)?.map(|bytes| record::KIND.parse(&bytes)).transpose();
        let record =
            record.with_context(|| format!("cannot use {}", shown(&path.join(record::NAME))))?;
        Ok(Self { folder, real_path: path.canonicalize()?, record: record.unwrap_or_default() })
    }

    /// Whether it has been written by student, and so must stay.
    pub fn has_students(&self) -> bool {
        !self.record.students.is_empty()
    }

    /// The problem that its grades are for, if it has any.
    pub fn problem(&self) -> Option<Problem> {
        self.record.problem.parse().ok()
    }

    /// The folders that were judged by student.
    pub fn classes(&self) -> Vec<PathBuf> {
        self.record.classes.iter().map(|class| class.path(&self.real_path)).collect()
    }

    /// Empty feedback for each submission. It fails if anything is in the way of the results.
    pub fn prepare(&self, roll: &Roll, problem: Problem) -> Result<Vec<Feedback>> {
        let (rows, sources) = (&self.record.rows, self.sources());
        let files: Vec<PathBuf> = roll.submissions.iter().map(|it| place_of(&it.file)).collect();
        if let Some(earlier) = self.problem().filter(|&earlier| earlier != problem) {
            ensure!(
                sources.iter().all(|source| files.contains(source)),
                "the other grades in {} are for {earlier}, not {problem}; choose another --out",
                shown(&self.real_path)
            );
        }
        let everybody = || sources.iter().chain(&files).chain(&roll.classes);
        let mut folders = files.iter().take(1).flat_map(|first| first.ancestors().skip(1));
        let common = folders.find(|folder| everybody().all(|path| path.starts_with(folder)));

        let mut taken: HashSet<String> =
            rows.iter().map(|row| stem_of(row).to_lowercase()).collect();
        let feedback = files.iter().map(|file| {
            let name = common.and_then(|it| file.strip_prefix(it).ok()).unwrap_or(file).to_owned();
            let stem = match sources.iter().position(|source| source == file) {
                Some(index) => stem_of(&rows[index]).to_owned(),
                None => unique_stem(&name, &mut taken),
            };
            Feedback { name, stem, page: String::new(), enclosures: Vec::new() }
        });
        let feedback: Vec<Feedback> = feedback.collect();

        self.folder.check([RESULTS])?;
        if !roll.students.is_empty() {
            self.folder.check([STUDENTS, OVERVIEW])?;
        }
        self.folder.check(feedback.iter().flat_map(|each| file_names(&each.stem)))?;
        Ok(feedback)
    }

    /// Writes the mark and the feedback of each submission. Returns what the user should know.
    pub fn enter(
        mut self,
        roll: &Roll,
        suite: &Suite,
        marks: &[Mark],
        feedback: Vec<Feedback>,
    ) -> Result<Option<String>> {
        let (fingerprint, mut files) = (suite.fingerprint(), Vec::new());
        let mut stale: HashSet<String> = self.renew_students(roll).into_iter().collect();
        self.record.problem = suite.problem.to_string();
        let sources = self.sources();
        for ((submission, mark), feedback) in roll.submissions.iter().zip(marks).zip(feedback) {
            let Feedback { stem, page, enclosures, .. } = feedback;
            let file = place_of(&submission.file);
            let mut mark = mark.clone();
            mark.page = format!("{stem}.{PAGE}");
            stale.extend(file_names(&stem));
            files.push((mark.page.clone(), page.into_bytes()));
            files.extend(
                enclosures.into_iter().map(|(end, bytes)| (format!("{stem}.{end}"), bytes)),
            );
            let row = Row {
                source: StoredPath::new(&file, &self.real_path),
                suite: fingerprint.clone(),
                mark,
            };
            match sources.iter().position(|source| *source == file) {
                Some(index) => self.record.rows[index] = row,
                None => self.record.rows.push(row),
            }
        }

        let others = self.record.rows.iter().filter(|row| row.suite != fingerprint).count();
        let note = (others > 0).then(|| {
            format!("other tests were used for {} from earlier runs", counted(others, "grade"))
        });
        files.extend(self.summaries(suite, note.as_ref())?);
        self.folder.write(&files)?;
        let is_new = |name: &str| files.iter().any(|(new, _)| new == name);
        self.folder.remove(|name| stale.contains(name) && !is_new(name))?;
        Ok(note)
    }

    /// Enters the students of `roll`, and strikes out those of their files that are gone, or that
    /// others have replaced. Returns the names of the feedback on these.
    fn renew_students(&mut self, roll: &Roll) -> Vec<String> {
        let known = self.classes();
        let Record { classes, students, rows, .. } = &mut self.record;
        let new = roll.classes.iter().filter(|class| !known.contains(class));
        classes.extend(new.map(|class| StoredPath::new(class, &self.real_path)));

        let is_renewed = |name: &String| roll.students.iter().any(|student| student.name == *name);
        students.retain(|student| !is_renewed(&student.name));
        students.extend(roll.students.iter().cloned());
        students.sort_by_cached_key(|student| student.name.to_lowercase());
        let judged: Vec<PathBuf> = roll.submissions.iter().map(|it| place_of(&it.file)).collect();
        let is_gone = |row: &mut Row| {
            let (student, source) = (&row.mark.student, row.source.path(&self.real_path));
            let has_others = roll.submissions.iter().any(|it| it.student == *student);
            let is_replaced = has_others && !judged.contains(&source);
            student.as_ref().is_some_and(is_renewed)
                && (is_replaced || source.symlink_metadata().is_err())
        };
        rows.extract_if(.., is_gone).flat_map(|row| file_names(stem_of(&row))).collect()
    }

    /// The files that speak of everybody.
    fn summaries(&self, suite: &Suite, note: Option<&String>) -> Result<Vec<(String, Vec<u8>)>> {
        let marks: Vec<&Mark> = self.record.rows.iter().map(|row| &row.mark).collect();
        let mut files = vec![
            (record::NAME.to_owned(), record::KIND.to_json(&self.record)?.into_bytes()),
            (RESULTS.to_owned(), sheets::results(&marks)?),
        ];
        if self.has_students() {
            let standings = standings(&self.record.students, &marks);
            let notes: Vec<String> = suite.notes.iter().chain(note).cloned().collect();
            let page = overview::page(suite.problem.rules().title, &notes, &standings)?;
            files.push((STUDENTS.to_owned(), sheets::students(&standings)?));
            files.push((OVERVIEW.to_owned(), page.into_bytes()));
        }
        Ok(files)
    }

    /// Where the source of each row is.
    fn sources(&self) -> Vec<PathBuf> {
        self.record.rows.iter().map(|row| row.source.path(&self.real_path)).collect()
    }
}

fn stem_of(row: &Row) -> &str {
    row.mark.page.rsplit_once('.').map_or("", |(stem, _)| stem)
}

fn file_names(stem: &str) -> [String; 4] {
    EXTENSIONS.map(|extension| format!("{stem}.{extension}"))
}

/// `ann/main.cpp` becomes `ann_main.cpp`. Names differ even where letter case does not count.
fn unique_stem(name: &Path, taken: &mut HashSet<String>) -> String {
    let tame = |c: char| if c.is_alphanumeric() || ".-".contains(c) { c } else { '_' };
    let mut plain: String = name.to_string_lossy().chars().map(tame).collect();
    plain.truncate(plain.floor_char_boundary(MAX_NAME_BYTES));
    let plain = plain.trim_start_matches(['.', '-']);
    let mut stems = [plain.to_owned()].into_iter().chain((2..).map(|nth| format!("{plain}-{nth}")));
    stems.find(|stem| taken.insert(stem.to_lowercase())).expect("the numbers never end")
}
