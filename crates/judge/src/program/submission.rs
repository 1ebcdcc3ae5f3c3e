//! A source file to judge, and which other files are its author's own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::language::{Language, as_utf8};
use super::source::read_source;

const HEADER_EXTENSIONS: [&str; 7] = ["h", "hh", "hpp", "hxx", "inl", "ipp", "tpp"];

/// All that a student handed in: where each file is, by its path as its author knows it.
pub(crate) type OwnFiles = Arc<BTreeMap<PathBuf, PathBuf>>;

/// A source file to judge.
#[derive(Clone, Debug)]
pub(crate) struct Submission {
    /// Where it is.
    pub(crate) file: PathBuf,
    /// Whose it is, in a class that is judged by student.
    pub(crate) student: Option<String>,
    /// Its path among `own_files`. Its extension names its language.
    pub(crate) name: PathBuf,
    /// `None` if it may lie among other people's files.
    pub(crate) own_files: Option<OwnFiles>,
}

impl Submission {
    pub(crate) fn alone(file: &Path) -> Self {
        let name = file.file_name().unwrap_or_default().into();
        Self { file: file.to_owned(), student: None, name, own_files: None }
    }

    /// Whether it can only be a part of a program.
    pub(crate) fn is_helper(&self) -> bool {
        is_helper(&self.name, &self.file)
    }

    /// Where the file that its author knows as `name` is, if it is theirs.
    ///
    /// Among other people's files, that is only a header or a helper, so never a whole solution.
    pub(super) fn own_file(&self, name: &Path) -> Option<PathBuf> {
        if let Some(files) = &self.own_files {
            return files.get(name).cloned();
        }
        let extension = name.extension()?.to_str()?.to_ascii_lowercase();
        let folder = self.folder()?;
        let file = folder.join(name);
        let is_plain = file.canonicalize().is_ok_and(|real| real == file);
        // A source without `main` may have it in a header, so it is no helper to another such.
        let may_help = |source: &Path| is_helper(source, source) && !self.is_helper();
        // A file goes with another program if it has its name, or lies in its subfolder.
        let is_claimed = |place: &Path| {
            let files = fs::read_dir(place).into_iter().flatten().flatten();
            let mut sources = files.map(|file| file.path()).filter(|it| Language::of(it).is_some());
            sources.any(|source| {
                let is_namesake =
                    source.file_stem() == name.file_stem() && source != folder.join(&self.name);
                (place != folder || is_namesake) && !may_help(&source)
            })
        };
        let mut places = file.ancestors().skip(1).take(name.components().count());
        let is_own = is_plain
            && (HEADER_EXTENSIONS.contains(&&*extension) || may_help(&file))
            && !places.any(is_claimed);
        is_own.then_some(file)
    }

    /// The names of the sources in `language` that may be [its author's](Self::own_file).
    pub(super) fn neighbours(&self, language: &Language) -> Vec<PathBuf> {
        let mut names: Vec<PathBuf> = match (&self.own_files, self.folder()) {
            (Some(files), _) => files.keys().cloned().collect(),
            (None, Some(folder)) if !language.is_script => {
                let entries = WalkDir::new(&folder).max_depth(2).sort_by_file_name().into_iter();
                let name = |file: &Path| file.strip_prefix(&folder).map(Path::to_owned);
                entries.flatten().flat_map(|entry| name(entry.path())).collect()
            }
            (None, _) => Vec::new(),
        };
        names.retain(|name| Language::of(name).is_some_and(|its| its.name == language.name));
        names
    }

    fn folder(&self) -> Option<PathBuf> {
        std::path::absolute(&self.file).ok()?.parent()?.canonicalize().ok()
    }
}

/// Whether the source `file`, known as `name`, lacks the `main` that a program in its language needs.
pub(super) fn is_helper(name: &Path, file: &Path) -> bool {
    Language::of(name).is_some_and(|language| !language.is_script)
        && read_source(file, false).is_ok_and(|bytes| !has_main(&as_utf8(&bytes)))
}

fn has_main(text: &str) -> bool {
    text.match_indices("main").any(|(at, word)| {
        let before = text[..at].rsplit('\n').next().unwrap_or_default();
        let is_in_comment = before.contains("//") || before.trim_start().starts_with(['*', '/']);
        let is_in_word = before.ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
        !is_in_comment && !is_in_word && text[at + word.len()..].trim_start().starts_with('(')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_counts_only_where_it_is_defined() {
        for program in ["int main() {}", "main (void)", "int\nmain\n(", "pub fn main() {}"] {
            assert!(has_main(program), "{program}");
        }
        for helper in ["", "// see main()", " * main() calls it", "remain(1);", "Main.main(a);"] {
            assert!(!has_main(helper), "{helper}");
        }
    }
}
