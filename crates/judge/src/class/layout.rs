//! Tells whose a file is, in a class as Moodle, Canvas or Blackboard hands it over.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MOODLE_MARK: &str = "_assignsubmission_";
const BLACKBOARD_MARK: &str = "_attempt_";
/// The form of the time of an attempt on Blackboard.
const BLACKBOARD_TIME: &str = "0000-00-00-00-00-00";
/// What Canvas calls an answer that was typed in, or a link.
const CANVAS_TYPED: [&str; 2] = ["text.html", "link.html"];

/// How the names in a class's folder tell whose each file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// `Kim Minsu_4711_assignsubmission_file/main.cpp`
    Moodle,
    /// `kimminsu_4711_90210_main.cpp`
    Canvas,
    /// `Task_kim_attempt_2026-11-02-10-11-12_main.cpp`
    Blackboard,
    /// `kim/main.cpp` or `kim.cpp`
    Plain,
}

/// A file or folder directly in the folder of a class, as one layout reads its name.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) student: String,
    /// Files of different attempts are not parts of one program.
    pub(super) attempt: String,
    /// Canvas gives later files higher numbers.
    pub(super) upload: u64,
    /// The name that a file had before it got a prefix.
    pub(super) own_name: PathBuf,
}

/// What the names in a folder say about its layout.
#[derive(Debug, PartialEq)]
pub(super) enum Detected {
    Clearly(Layout),
    /// They fit Canvas, but so does `boj_1261_20231234_kim.c`. It holds unless it would give one
    /// student several programs.
    CanvasIfNobodyIsMerged,
    Unclear,
}

impl Layout {
    const ALL: [Self; 4] = [Self::Moodle, Self::Canvas, Self::Blackboard, Self::Plain];

    /// `None` if the name does not have this layout's form.
    pub(super) fn read(self, path: &Path) -> Option<Entry> {
        let name = name_of(path);
        match self {
            Self::Moodle => moodle(&name),
            Self::Canvas => canvas(&name).filter(|_| !path.is_dir()),
            Self::Blackboard => blackboard(&name),
            Self::Plain => Some(plain(path)),
        }
    }

    /// Whether the name has the form of some download.
    pub(super) fn is_downloaded(path: &Path) -> bool {
        Self::ALL.into_iter().any(|layout| layout != Self::Plain && layout.read(path).is_some())
    }

    /// Decides for all the students' `entries` of a folder. `known` students have grades already.
    pub(super) fn detect(entries: &[PathBuf], known: &[String]) -> Detected {
        let occurs = |layout: Self| entries.iter().any(|path| layout.read(path).is_some());
        // Blackboard's and Moodle's marks are not in any name by chance.
        let marked: Vec<Self> =
            [Self::Moodle, Self::Blackboard].into_iter().filter(|&it| occurs(it)).collect();
        match marked[..] {
            [] => detect_canvas(entries, known),
            [layout] => {
                let is_foreign =
                    |path: &PathBuf| layout.read(path).is_none() && is_canvas_only(path);
                if entries.iter().any(is_foreign) {
                    Detected::Unclear
                } else {
                    Detected::Clearly(layout)
                }
            }
            _ => Detected::Unclear,
        }
    }

    /// For "class is …".
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Moodle => "a Moodle download",
            Self::Canvas => "a Canvas download",
            Self::Blackboard => "a Blackboard download",
            Self::Plain => "a plain folder, with a file or a folder for each student",
        }
    }
}

fn detect_canvas(entries: &[PathBuf], known: &[String]) -> Detected {
    let files: Vec<Entry> = entries.iter().filter_map(|path| Layout::Canvas.read(path)).collect();
    let students: HashSet<&str> = files.iter().map(|file| &*file.student).collect();
    let shares_a_row = students.len() < files.len();
    let is_marked = entries.iter().any(|path| is_canvas_only(path));
    let is_possible = could_be_from_canvas(&files) && (is_marked || files.len() == entries.len());
    let names: HashSet<&str> = students.iter().map(|student| name_and_id(student).0).collect();
    let is_known = |student: &&str| known.iter().any(|known| known == student);

    if files.is_empty() || !is_possible && !shares_a_row {
        Detected::Clearly(Layout::Plain)
    } else if !is_possible {
        Detected::Unclear
    } else if is_marked || has_common_file_names(&files) {
        Detected::Clearly(Layout::Canvas)
    } else if shares_a_row {
        Detected::CanvasIfNobodyIsMerged
    } else if names.len() > 1 || students.iter().all(is_known) {
        Detected::Clearly(Layout::Canvas)
    } else {
        // One name in front of every file is more likely the task's.
        Detected::Clearly(Layout::Plain)
    }
}

/// Canvas writes names in lower case, and gives each user and each file a number of their own. It
/// renames a file rather than let a user have two of one name.
fn could_be_from_canvas(files: &[Entry]) -> bool {
    let mut users = HashMap::new();
    let mut uploads = HashSet::new();
    let mut own_names = HashSet::new();
    files.iter().all(|file| {
        let (name, id) = name_and_id(&file.student);
        name.chars().all(|c| c == '_' || c.is_alphanumeric() && !c.is_uppercase())
            && *users.entry(id).or_insert(name) == name
            && (file.upload == 0 || uploads.insert(file.upload))
            && own_names.insert((&file.student, &file.own_name))
    })
}

/// Whether most students have a file that is called like another's, as `main.cpp` is. Files that
/// are named for their authors are not.
fn has_common_file_names(files: &[Entry]) -> bool {
    let name = |file: &'_ Entry| name_and_id(&file.student).0.to_owned();
    let is_common = |file: &&Entry| {
        let original = original_name(&file.own_name);
        files.iter().any(|it| name(it) != name(file) && original_name(&it.own_name) == original)
    };
    let all: HashSet<&String> = files.iter().map(|file| &file.student).collect();
    let with_common: HashSet<_> = files.iter().filter(is_common).map(|it| &it.student).collect();
    // Among many files under few prefixes, some authors are namesakes by chance.
    let most_files = all.iter().map(|&it| files.iter().filter(|file| file.student == *it).count());
    all.len() >= 3 && 2 * with_common.len() > all.len() && most_files.max() <= Some(all.len())
}

/// Whether the name has something that only Canvas writes.
fn is_canvas_only(path: &Path) -> bool {
    Layout::Canvas.read(path).is_some_and(|entry| {
        let name = name_of(path);
        let prefix = &name[..name.len() - entry.own_name.as_os_str().len()];
        entry.upload == 0 || prefix.contains("LATE_") || name_and_id(&entry.student).0 == "anon"
    })
}

fn name_and_id(student: &str) -> (&str, &str) {
    student.rsplit_once('_').unwrap_or((student, ""))
}

fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    // Replacing the bytes would give two students one name.
    name.to_str().map_or_else(|| name.as_encoded_bytes().escape_ascii().to_string(), str::to_owned)
}

fn entry(student: &str, own_name: impl Into<PathBuf>) -> Entry {
    Entry {
        student: student.to_owned(),
        attempt: String::new(),
        upload: 0,
        own_name: own_name.into(),
    }
}

pub(super) fn plain(path: &Path) -> Entry {
    let name = name_of(path);
    let source = name.strip_suffix(".txt").unwrap_or(&name);
    let stem = source.rsplit_once('.').map_or(source, |(stem, _)| stem);
    entry(if path.is_dir() { &name } else { stem }, path.file_name().unwrap_or_default())
}

/// Without folders, Moodle makes their names a prefix.
fn moodle(name: &str) -> Option<Entry> {
    let (student, rest) = name.split_once(MOODLE_MARK)?;
    Some(entry(student, rest.split_once('_').map_or(rest, |(_kind, name)| name)))
}

/// Both the task's title and the user's name may hold underscores, so they stay together.
fn blackboard(name: &str) -> Option<Entry> {
    name.match_indices(BLACKBOARD_MARK).find_map(|(at, mark)| {
        let (time, rest) = name[at + mark.len()..].split_at_checked(BLACKBOARD_TIME.len())?;
        let is_time = time.replace(|c: char| c.is_ascii_digit(), "0") == BLACKBOARD_TIME;
        // Each attempt also has a receipt, whose name ends after the time.
        let own_name = rest.strip_prefix('_').unwrap_or("receipt.txt");
        is_time.then(|| Entry { attempt: time.to_owned(), ..entry(&name[..at], own_name) })
    })
}

/// `kimminsu_LATE_4711_90210_main.cpp` is the `main.cpp` of `kimminsu_4711`, and
/// `LATE_anon_x7Qa2_7001_main.cpp` that of `anon_x7Qa2`.
fn canvas(name: &str) -> Option<Entry> {
    let fields: Vec<&str> = name.split('_').collect();
    let id = match fields[..] {
        ["anon", _, ..] => 1,
        ["LATE", "anon", _, ..] => 2,
        _ => fields.iter().position(|field| field.parse::<u64>().is_ok()).filter(|&id| id > 0)?,
    };
    let (upload, own_name) = match &fields[id + 1..] {
        [typed] if CANVAS_TYPED.contains(typed) => (0, (*typed).to_owned()),
        [upload, own @ ..] if !own.is_empty() => {
            (upload.parse().ok().filter(|&number| number > 0)?, own.join("_"))
        }
        _ => return None,
    };
    let words = fields[..=id].iter().filter(|word| !word.eq_ignore_ascii_case("late"));
    Some(Entry { upload, ..entry(&words.copied().collect::<Vec<_>>().join("_"), own_name) })
}

/// Canvas renames a file that is handed in again: `util.h` becomes `util-1.h`, and in the end gets
/// a UUID in place of the number.
pub(super) fn original_name(name: &Path) -> PathBuf {
    let Some(text) = name.to_str() else { return name.to_owned() };
    let is_uuid =
        |end: &str| end.len() == 36 && end.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
    let original = text.match_indices('-').find_map(|(at, _)| {
        let rest = &text[at + 1..];
        let (end, extension) = rest.split_at(rest.find('.')?);
        (end.parse::<u32>().is_ok() || is_uuid(end)).then(|| format!("{}{extension}", &text[..at]))
    });
    original.map_or(name.to_owned(), PathBuf::from)
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Layout {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.into_iter().find(|layout| layout.to_string() == name.to_lowercase());
        found.ok_or("expected moodle, canvas, blackboard or plain")
    }
}

#[cfg(test)]
mod tests {
    use super::Layout::{Blackboard, Canvas, Moodle, Plain};
    use super::*;

    #[test]
    fn a_file_names_its_student_and_its_own_name() {
        for (layout, file, student, own_name) in [
            (Canvas, "kimminsu_4711_90210_main.cpp", "kimminsu_4711", "main.cpp"),
            (Canvas, "kimminsu_LATE_4711_90211_my_main-1.cpp", "kimminsu_4711", "my_main-1.cpp"),
            (Canvas, "de_la_cruz_late_12_34_Main.java.txt", "de_la_cruz_12", "Main.java.txt"),
            (Canvas, "kimminsu_4711_text.html", "kimminsu_4711", "text.html"),
            (Canvas, "LATE_anon_x7Qa2_7001_main.cpp", "anon_x7Qa2", "main.cpp"),
            (Canvas, "anon_12345_7002_2_main.cpp", "anon_12345", "2_main.cpp"),
            (Moodle, "Kim Minsu_4711_assignsubmission_file_a_b.py", "Kim Minsu_4711", "a_b.py"),
            (Blackboard, "Task_2_8801_attempt_2026-11-02-10-11-12_a.c", "Task_2_8801", "a.c"),
            (Blackboard, "HW_j_doe_attempt_2026-11-02-10-11-12.txt", "HW_j_doe", "receipt.txt"),
            (Plain, "hw_1_ann.cpp", "hw_1_ann", "hw_1_ann.cpp"),
            (Plain, "j.doe.py.txt", "j.doe", "j.doe.py.txt"),
        ] {
            let entry = layout.read(Path::new(file)).expect(file);
            assert_eq!((&*entry.student, &*entry.own_name), (student, Path::new(own_name)));
        }
        assert!(!Layout::is_downloaded(Path::new("hw_1_ann.cpp")));
        assert!(!Layout::is_downloaded(Path::new("my_attempt_2.cpp")));
    }

    #[test]
    fn a_file_that_canvas_renamed_gets_its_name_back() {
        for (renamed, original) in [
            ("util-1.h", "util.h"),
            ("my-util-12.h.txt", "my-util.h.txt"),
            ("main.cpp-1.txt", "main.cpp.txt"),
            ("util-123e4567-e89b-12d3-a456-426614174000.h", "util.h"),
            ("zero-one.h", "zero-one.h"),
        ] {
            assert_eq!(original_name(Path::new(renamed)), Path::new(original));
        }
    }

    #[test]
    fn the_layout_is_decided_for_the_whole_download() {
        use Detected::{CanvasIfNobodyIsMerged, Clearly, Unclear};
        let attempt = "Task_2_8801_attempt_2026-11-02-10-11-12_a.c";
        for (names, expected) in [
            ("ann.c bob.c", Clearly(Plain)),
            ("boj_1261_20231234_kim.c", Clearly(Plain)),
            ("boj_1261_20231234_kim.c boj_9376_20235678_lee.c", Clearly(Plain)),
            ("kim_20231234_1261_a.c lee_20235678_1261_a.c", Clearly(Plain)),
            ("boj_1261_20231234_kim.c lee.c", Clearly(Plain)),
            ("boj_1261_20231234_kim.c boj_1261_20235678_lee.c", CanvasIfNobodyIsMerged),
            ("a_1_11_kim.c a_1_12_lee.c b_2_13_kim.c b_2_14_lee.c", CanvasIfNobodyIsMerged),
            ("boj_1261_20231234_main.c boj_1261_20235678_main.c", Unclear),
            ("BOJ_1261_20231234_kim.c BOJ_1261_20235678_lee.c", Unclear),
            ("hw_1_11_kim.c hw_1_12_lee.c park.c", Unclear),
            ("kim_1_11_a.c lee_2_12_b.c", Clearly(Canvas)),
            ("kim_1_11_a.c kim_1_12_b.c lee_2_13_a.c park_3_14_a-1.c", Clearly(Canvas)),
            ("kim_1_11_a.c kim_1_12_b.c lee_LATE_2_13_c.c model.c", Clearly(Canvas)),
            ("anon_x7Qa2_7001_a.c anon_x7Qa2_7002_b.c", Clearly(Canvas)),
            (&format!("{attempt} model.c"), Clearly(Blackboard)),
            (&format!("{attempt} Kim_1_assignsubmission_file"), Unclear),
        ] {
            let entries: Vec<PathBuf> = names.split(' ').map(PathBuf::from).collect();
            assert_eq!(Layout::detect(&entries, &[]), expected, "{names}");
        }
        let late = ["kim_1_11_a.c".into()];
        assert_eq!(Layout::detect(&late, &["kim_1".to_owned()]), Clearly(Canvas));
    }
}
