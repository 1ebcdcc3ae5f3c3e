//! The one writer of output files. Each appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use jailbreak_core::words::shown;

/// File systems allow 255 bytes, and [`AtomicWriteFile`] adds eight for its temporary name.
const LONGEST_NAME: usize = 247;

/// A file that is about to be written. Make it before the work, so that a bad path wastes none.
///
/// It gets the mode of the file that it replaces, or else that of the umask. A link stays, and its
/// target is written.
#[derive(Debug)]
pub struct NewFile {
    path: PathBuf,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    /// A device or a named pipe, which cannot be replaced.
    Stream(File),
    /// It is committed as `stand_in`, which differs from `target` only if that name is too long.
    Whole { file: AtomicWriteFile, stand_in: PathBuf, target: PathBuf },
}

impl NewFile {
    /// Nothing changes on disk until it is finished.
    pub fn create(path: &Path) -> Result<Self> {
        let sink = Sink::open(path).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), sink })
    }

    /// Fills and finishes it. If `fill` fails, the old file stays.
    pub fn write(mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        fill(self.sink.file()).with_context(|| cannot_write(&self.path))?;
        self.finish()
    }

    /// Puts what was written in the place of the old file.
    pub fn finish(self) -> Result<()> {
        let Sink::Whole { file, stand_in, target } = self.sink else { return Ok(()) };
        let rename = |()| if stand_in == target { Ok(()) } else { fs::rename(stand_in, target) };
        file.commit().and_then(rename).with_context(|| cannot_write(&self.path))
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.sink.file().write(bytes);
        written
            .map_err(|it| io::Error::new(it.kind(), format!("{}: {it}", cannot_write(&self.path))))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.file().flush()
    }
}

/// Writes a [`NewFile`] whose content is at hand.
pub(crate) fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    NewFile::create(path)?.write(|out| out.write_all(content.as_ref()))
}

impl Sink {
    fn file(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(file) => file,
            Self::Whole { file, .. } => file,
        }
    }

    fn open(path: &Path) -> io::Result<Self> {
        // Replacing a file needs no right to write to it, so that is tried first.
        let mode = match File::options().write(true).open(path) {
            Ok(old) if !old.metadata()?.is_file() => return Ok(Self::Stream(old)),
            Ok(old) => Some(old.metadata()?.permissions()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = behind_links(path);
        let stand_in = match target.file_name() {
            Some(name) if name.len() > LONGEST_NAME => {
                target.with_file_name(format!(".jailbreak-{}", std::process::id()))
            }
            _ => target.clone(),
        };
        let file = AtomicWriteFile::open(&stand_in)?;
        if let Some(mode) = mode.filter(|_| stand_in != target) {
            file.set_permissions(mode)?;
        }
        Ok(Self::Whole { file, stand_in, target })
    }
}

/// Unlike `canonicalize`, it also follows a link to a file that is not there yet. A circle of links
/// has failed to open by now.
fn behind_links(path: &Path) -> PathBuf {
    match fs::read_link(path) {
        Ok(next) => behind_links(&path.with_file_name(next)),
        Err(_) => path.to_owned(),
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", shown(path))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn the_mode_is_the_umasks_or_the_old_files_under_any_name_and_behind_any_link() {
        for name in ["a".to_owned(), "b".repeat(LONGEST_NAME), "탈".repeat(85)] {
            let folder = tempfile::tempdir().unwrap();
            let [plain, link, target] = ["plain", "link", &name].map(|it| folder.path().join(it));
            fs::write(&plain, "").unwrap();
            symlink(&name, &link).unwrap();
            write_file(&link, "first").unwrap();
            assert_eq!(mode(&target), mode(&plain));

            fs::set_permissions(&target, PermissionsExt::from_mode(0o604)).unwrap();
            for path in [&link, &target] {
                write_file(path, "second").unwrap();
                assert_eq!((mode(&target), fs::read(&target).unwrap()), (0o604, b"second".into()));
            }
            assert!(link.is_symlink());
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
        }
    }

    #[test]
    fn a_failure_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let [path, circle] = ["a", "circle"].map(|name| folder.path().join(name));
        fs::write(&path, "old").unwrap();
        let half = |out: &mut dyn Write| out.write_all(b"ne").and(Err(ErrorKind::Other.into()));
        NewFile::create(&path).unwrap().write(half).unwrap_err();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

        symlink("circle", &circle).unwrap();
        NewFile::create(&circle).unwrap_err();
    }
}
