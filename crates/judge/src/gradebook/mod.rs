//! Keeps the grades of a class in a folder. A run renews what it judged, and keeps the rest.

mod conditions;
mod marks;
mod overview;
mod record;
mod sheets;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jailbreak::Problem;
use jailbreak_core::words::shown;
use jailbreak_output::{Folder, Owner, Progress};

pub use self::marks::{Mark, Standing, standings};
use self::record::{Record, Row, StoredPath};
use crate::Settings;
use crate::class::{KnownClass, Roster, Suite};
use crate::files::place_of;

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

/// What the feedback on one submission is called.
#[derive(Debug)]
pub struct PageName {
    /// What the page calls the submission: its path from the folder that holds them all.
    pub title: PathBuf,
    /// The name of each file without its extension.
    pub stem: String,
}

/// The files for the author of one submission.
#[derive(Debug)]
pub struct Feedback {
    /// The page to hand out.
    pub page: String,
    /// The extension and the content of each file that goes with the page.
    pub attachments: Vec<(&'static str, Vec<u8>)>,
}

impl Gradebook {
    /// Waits for any other run on the folder, and reads the grades that it holds.
    pub fn open(path: &Path, progress: Progress) -> Result<Self> {
        let folder = Folder::open(path, Owner::Judge, progress)?;
        let record = folder.read(record::NAME)?.map(|json| Record::parse(&json)).transpose();
        let record =
            record.with_context(|| format!("cannot use {}", shown(&path.join(record::NAME))))?;
        Ok(Self { folder, real_path: path.canonicalize()?, record: record.unwrap_or_default() })
    }

    pub fn has_grades(&self) -> bool {
        !self.record.rows.is_empty()
    }

    /// The problem that its grades are for, if it has any.
    pub fn problem(&self) -> Option<Problem> {
        self.record.problem.parse().ok()
    }

    /// What was judged by student.
    pub fn known_class(&self) -> KnownClass {
        let Record { classes, layouts, students, .. } = &self.record;
        KnownClass {
            folders: classes.iter().map(|class| class.path(&self.real_path)).collect(),
            layouts: layouts.iter().map(|(class, it)| (class.path(&self.real_path), *it)).collect(),
            students: students.iter().map(|student| student.name.clone()).collect(),
        }
    }

    /// Whether some grade will still be there, and not renewed, after `roster` is judged.
    pub fn keeps_grades(&self, roster: &Roster) -> bool {
        !self.kept_rows(roster).is_empty()
    }

    /// A name for each submission's feedback. It fails if anything is in the way of the results.
    pub fn name_pages(&self, roster: &Roster) -> Result<Vec<PageName>> {
        let rows = &self.record.rows;
        let sources = self.sources();
        let files = places(roster);
        let everybody = || sources.iter().chain(&files).chain(&roster.classes);
        let mut folders = files.iter().take(1).flat_map(|first| first.ancestors().skip(1));
        let common = folders.find(|folder| everybody().all(|path| path.starts_with(folder)));

        let mut taken: HashSet<String> =
            rows.iter().map(|row| stem_of(row).to_lowercase()).collect();
        let pages = files.iter().map(|file| {
            let title = common.and_then(|it| file.strip_prefix(it).ok()).unwrap_or(file).to_owned();
            let stem = match sources.iter().position(|source| source == file) {
                Some(index) => stem_of(&rows[index]).to_owned(),
                None => unique_stem(&title, &mut taken),
            };
            PageName { title, stem }
        });
        let pages: Vec<PageName> = pages.collect();

        self.folder.check([RESULTS])?;
        if !roster.students.is_empty() {
            self.folder.check([STUDENTS, OVERVIEW])?;
        }
        self.folder.check(pages.iter().flat_map(|page| file_names(&page.stem)))?;
        Ok(pages)
    }

    /// Writes the mark and the feedback of each submission, and all that speaks of everybody.
    pub fn enter(
        &mut self,
        roster: &Roster,
        suite: &Suite,
        settings: &Settings,
        pages: &[PageName],
        entries: Vec<(Mark, Feedback)>,
    ) -> Result<()> {
        let fingerprint = suite.fingerprint();
        let mut stale: HashSet<String> = self.strike_out(roster).into_iter().collect();
        let mut files = Vec::new();
        let sources = self.sources();
        for ((file, page), (mut mark, feedback)) in places(roster).iter().zip(pages).zip(entries) {
            let name = |extension| format!("{}.{extension}", page.stem);
            mark.page = name(PAGE);
            stale.extend(file_names(&page.stem));
            files.push((name(PAGE), feedback.page.into_bytes()));
            files.extend(feedback.attachments.into_iter().map(|(end, bytes)| (name(end), bytes)));
            let source = StoredPath::new(file, &self.real_path);
            let row = Row { source, suite: fingerprint.clone(), mark };
            match sources.iter().position(|source| source == file) {
                Some(index) => self.record.rows[index] = row,
                None => self.record.rows.push(row),
            }
        }
        self.enter_students(roster);
        self.remember(suite, settings)?;

        // The record goes first, since the first file survives even a kill.
        files.splice(0..0, self.summaries(suite)?);
        self.folder.replace(&files, |name| stale.contains(name))
    }

    /// The rows that judging `roster` neither renews nor strikes out.
    fn kept_rows(&self, roster: &Roster) -> Vec<&Row> {
        let judged = places(roster);
        let is_kept = |row: &&Row| {
            let source = row.source.path(&self.real_path);
            !judged.contains(&source) && !is_outdated(row, &source, roster)
        };
        self.record.rows.iter().filter(is_kept).collect()
    }

    /// Removes the outdated rows. Returns the names of their feedback.
    fn strike_out(&mut self, roster: &Roster) -> Vec<String> {
        let judged = places(roster);
        let is_gone = |row: &mut Row| {
            let source = row.source.path(&self.real_path);
            !judged.contains(&source) && is_outdated(row, &source, roster)
        };
        self.record.rows.extract_if(.., is_gone).flat_map(|row| file_names(stem_of(&row))).collect()
    }

    fn enter_students(&mut self, roster: &Roster) {
        let known = self.known_class();
        let Record { classes, layouts, students, rows, .. } = &mut self.record;
        let stored = |folder| StoredPath::new(folder, &self.real_path);
        let new = roster.classes.iter().filter(|class| !known.folders.contains(class));
        classes.extend(new.map(|class| stored(class)));
        for (folder, layout) in &roster.settled {
            layouts.retain(|(earlier, _)| earlier.path(&self.real_path) != *folder);
            layouts.push((stored(folder), *layout));
        }

        // Under another layout, a student's files can all turn out to be other people's.
        let has_row = |name: &String| rows.iter().any(|it| it.mark.student.as_ref() == Some(name));
        students.retain(|student| student.missing.is_some() || has_row(&student.name));
        students.retain(|student| roster.students.iter().all(|new| new.name != student.name));
        students.extend(roster.students.iter().cloned());
        students.sort_by_cached_key(|student| student.name.to_lowercase());
    }

    /// The files that speak of everybody.
    fn summaries(&self, suite: &Suite) -> Result<Vec<(String, Vec<u8>)>> {
        let marks: Vec<&Mark> = self.record.rows.iter().map(|row| &row.mark).collect();
        let mut files = vec![
            (record::NAME.to_owned(), record::KIND.to_json(&self.record)?.into_bytes()),
            (RESULTS.to_owned(), sheets::results(&marks)?),
        ];
        if !self.record.students.is_empty() {
            let standings = standings(&self.record.students, &marks);
            let title = suite.problem.rules().title;
            let page = overview::page(title, &suite.description(), &suite.notes, &standings)?;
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

fn places(roster: &Roster) -> Vec<PathBuf> {
    roster.submissions.iter().map(|submission| place_of(&submission.file)).collect()
}

/// Whether the row's file, which is not judged now, is gone or has been replaced by its student.
fn is_outdated(row: &Row, source: &Path, roster: &Roster) -> bool {
    let student = row.mark.student.as_ref();
    let is_renewed = roster.students.iter().any(|it| Some(&it.name) == student);
    let has_others = roster.submissions.iter().any(|it| it.student.as_ref() == student);
    is_renewed && (has_others || source.symlink_metadata().is_err())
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
