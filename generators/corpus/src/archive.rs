//! Puts a package on disk, as a folder and as a zip, without harming anything else there.
//!
//! The zip is the record of what `gen` wrote: a file in the folder is `gen`'s own only while it
//! equals its copy in the zip. The zip in turn carries a hash of its files in its comment.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use anyhow::Result;
use jailbreak_output::{Folder, Progress, Written, sha256};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

/// Contents by path, with forward slashes.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

/// Writes `files` to the folder `name` in `out`, and to `name.zip` beside it.
pub(crate) fn save(out: &Path, name: &str, files: &Files, progress: Progress) -> Result<()> {
    let mut folder = Folder::without_record(out, "gen", progress)?;
    let (zip, inside) = (format!("{name}.zip"), |path: &String| format!("{name}/{path}"));
    if let Some(bytes) = folder.unlisted(&zip)?
        && let Some(old) = unpack(&bytes)
    {
        folder.adopt(old.iter().map(|(path, content)| Written::new(&inside(path), content)));
        folder.adopt([Written::new(&zip, &bytes)]);
    }
    let packed = pack(files)?;
    let mut all = vec![(zip, &packed)];
    all.extend(files.iter().map(|(path, content)| (inside(path), content)));
    folder.replace(&all, |_| true)
}

/// The same files give the same bytes: nothing of the clock or the platform goes in.
fn pack(files: &Files) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.set_comment(signature(files))?;
    for (path, content) in files {
        zip.start_file(path, options)?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The files of a zip that `pack` made, or `None` for any other.
fn unpack(bytes: &[u8]) -> Option<Files> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut files = Files::new();
    for index in 0..zip.len() {
        let (mut file, mut content) = (zip.by_index(index).ok()?, Vec::new());
        let path = file.enclosed_name()?.to_str()?.replace('\\', "/");
        file.read_to_end(&mut content).ok()?;
        files.insert(path, content);
    }
    (zip.comment() == signature(&files).as_bytes()).then_some(files)
}

fn signature(files: &Files) -> String {
    let list: String =
        files.iter().map(|(path, content)| format!("{} {path}\n", sha256(content))).collect();
    format!("jailbreak-package 1 {}", sha256(list.as_bytes()))
}
