//! Puts a package on disk, as a folder and as a zip, without harming anything else there.
//!
//! The zip is the record of what `gen` wrote: a file in the folder is `gen`'s own only while it
//! equals its copy in the zip. The zip in turn carries a hash of its files in its comment.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use crate::manifest::sha256;
use crate::{Progress, folder};

/// Contents by path, with forward slashes.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

/// Writes `files` to the folder `name` in `out`, and to `name.zip` beside it.
pub(crate) fn save(out: &Path, name: &str, files: &Files, progress: Progress) -> Result<()> {
    let _turn = folder::lock(out, progress)?;
    let (root, zip) = (out.join(name), out.join(format!("{name}.zip")));
    let old = match folder::read(&zip)? {
        Some(bytes) => unpack(&bytes).with_context(|| folder::in_the_way(&zip))?,
        None => Files::new(),
    };

    let mut outdated = Vec::new();
    for path in files.keys().chain(old.keys().filter(|&path| !files.contains_key(path))) {
        let Some(found) = folder::read(&root.join(path))? else { continue };
        match (files.get(path), old.get(path)) {
            (Some(new), _) if *new == found => {}
            (_, Some(old)) if *old == found => outdated.push(root.join(path)),
            (new, _) => ensure!(new.is_none(), folder::in_the_way(&root.join(path))),
        }
    }
    // In this order, an interrupted run leaves only files that match the zip beside them.
    outdated.iter().try_for_each(|path| folder::remove(path))?;
    folder::write(&zip, &pack(files)?)?;
    files.iter().try_for_each(|(path, content)| folder::write(&root.join(path), content))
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
