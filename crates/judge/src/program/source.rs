//! Reads a submission, with those of the headers that it includes which are its author's own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use jailbreak_core::words::shown;

use super::language::{Language, as_utf8};
use super::scratch::Scratch;
use crate::Error;

const SOURCE_BYTES: u64 = 16 << 20;
const HEADER_EXTENSIONS: [&str; 7] = ["h", "hh", "hpp", "hxx", "inl", "ipp", "tpp"];
/// The folder of a build to which headers are copied.
const HEADERS: &str = "headers";

/// All that a student handed in: where each file is, by its path as its author knows it.
type OwnFiles = Arc<BTreeMap<PathBuf, PathBuf>>;

/// A source file to judge.
#[derive(Clone, Debug)]
pub struct Submission {
    /// Where it is.
    pub file: PathBuf,
    /// Whose it is, in a class that is judged by student.
    pub student: Option<String>,
    /// Its path among `own_files`. Its extension names its language.
    pub(crate) name: PathBuf,
    /// `None` if it may lie among other people's files.
    pub(crate) own_files: Option<OwnFiles>,
}

/// The content of a submission.
pub(crate) struct Source {
    pub(crate) language: &'static Language,
    /// The file's name, for messages.
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
    headers: Headers,
}

enum Headers {
    /// The compiler may read this folder itself.
    In(PathBuf),
    /// Their contents, and the source's folder, by their paths among the author's files.
    Copies { files: BTreeMap<PathBuf, Vec<u8>>, beside: PathBuf },
}

impl Submission {
    pub(crate) fn alone(file: &Path) -> Self {
        let name = file.file_name().unwrap_or_default().into();
        Self { file: file.to_owned(), student: None, name, own_files: None }
    }

    /// Where the file that its author knows as `name` is, if it is theirs.
    fn own_file(&self, name: &Path) -> Option<PathBuf> {
        if let Some(files) = &self.own_files {
            return files.get(name).cloned();
        }
        let extension = name.extension()?.to_str()?.to_ascii_lowercase();
        let folder = std::path::absolute(&self.file).ok()?.parent()?.canonicalize().ok()?;
        let header = folder.join(name);
        let is_plain = header.canonicalize().is_ok_and(|real| real == header);
        // A header goes with another's source if it has its name, or lies in its subfolder.
        let is_claimed = |place: &Path| {
            let files = fs::read_dir(place).into_iter().flatten().flatten();
            let mut sources = files.map(|file| file.path()).filter(|it| Language::of(it).is_some());
            sources.any(|source| {
                place != folder
                    || source.file_stem() == name.file_stem() && source != folder.join(&self.name)
            })
        };
        let mut places = header.ancestors().skip(1).take(name.components().count());
        let is_own =
            HEADER_EXTENSIONS.contains(&&*extension) && is_plain && !places.any(is_claimed);
        is_own.then_some(header)
    }
}

impl Source {
    /// Fails with [`Error::Rejected`] if the author handed in something that is no source.
    pub(crate) fn read(submission: &Submission, trusts: bool) -> Result<Self, Error> {
        let Submission { file, name, .. } = submission;
        let bytes = read(file, trusts)?;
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
        // Canvas renames files, so there even a trusted compiler would not find them.
        let headers = if trusts && file.ends_with(name) || !language.has_headers() {
            Headers::In(std::path::absolute(file)?.with_file_name(""))
        } else {
            let files = included_files(submission, &bytes, trusts)?;
            Headers::Copies { files, beside: name.with_file_name("") }
        };
        let name = name.file_name().unwrap_or_default().display().to_string();
        Ok(Self { language, name, bytes, headers })
    }

    pub(super) fn control(language: &'static Language) -> Self {
        let headers = Headers::Copies { files: BTreeMap::new(), beside: PathBuf::new() };
        let name = format!("nothing.{}", language.extensions[0]);
        Self { language, name, bytes: language.control.into(), headers }
    }

    /// Returns the folder in which the compiler should look for them.
    pub(super) fn provide_headers(&self, scratch: &Scratch) -> Result<PathBuf, Error> {
        match &self.headers {
            Headers::In(folder) => Ok(folder.clone()),
            Headers::Copies { files, beside } => {
                for (name, bytes) in files {
                    let copy = Path::new(HEADERS).join(name);
                    scratch.make_folder(copy.with_file_name(""))?;
                    scratch.write(copy, bytes)?;
                }
                scratch.make_folder(Path::new(HEADERS).join(beside))
            }
        }
    }
}

fn read(file: &Path, follows_links: bool) -> Result<Vec<u8>, Error> {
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

/// The author's files that `bytes` include, directly or not. The compiler will miss any others.
fn included_files(
    submission: &Submission,
    bytes: &[u8],
    follows_links: bool,
) -> Result<BTreeMap<PathBuf, Vec<u8>>, Error> {
    let (mut files, mut total) = (BTreeMap::new(), 0);
    let mut unscanned = vec![(submission.name.clone(), as_utf8(bytes))];
    while let Some((includer, text)) = unscanned.pop() {
        let directives = text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
        let mut quoted: Vec<&str> = directives.filter_map(|line| line.split('"').nth(1)).collect();
        quoted.sort_unstable();
        quoted.dedup();
        // A compiler looks beside the includer, and then beside the source.
        let places = |path| [&includer, &submission.name].map(|from| resolve(from, path));
        for name in quoted.into_iter().flat_map(places).flatten() {
            if !files.contains_key(&name)
                && let Some(file) = submission.own_file(&name)
            {
                let bytes = read(&file, follows_links)?;
                total += bytes.len() as u64;
                if total > SOURCE_BYTES {
                    return Err(Error::Rejected("its headers hold over 16 MiB".to_owned()));
                }
                unscanned.push((name.clone(), as_utf8(&bytes)));
                files.insert(name, bytes);
            }
        }
    }
    Ok(files)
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
