//! Finds and reads the files to compare on. Each is a judge's input or a plain map.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use jailbreak::{Case, Grid, Legend, Map, Reader};
use jailbreak_format::{Flags, is_judges_input};
use jailbreak_judge::files;
use jailbreak_words::{printable, shown};

use crate::maps::file::{LegendFlags, print_notes};
use crate::output::extension;
use crate::{input, note};

/// So much of a file's start tells whether it is a judge's input.
const HEADING_BYTES: u64 = 1 << 20;

const MAPS: [&str; 11] =
    ["in", "map", "png", "npy", "tif", "tiff", "asc", "pbm", "pgm", "ppm", "pnm"];
const MAY_BE_MAPS: [&str; 4] = ["txt", "csv", "tsv", "json"];

pub(super) enum Content {
    Cases(Vec<Case>),
    Map(Grid),
}

/// The name and content of each file, once however often it is named.
pub(super) fn read_all(paths: &[PathBuf], flags: &LegendFlags) -> Result<Vec<(String, Content)>> {
    let flags = flags.flags();
    let reading = Reading { legend: flags.legend()?, flags };
    let (mut files, mut contents, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for path in paths {
        for file in if path.is_dir() { maps_under(path)? } else { vec![path.clone()] } {
            if !seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
                continue;
            }
            match reading.read(&file) {
                Ok(content) => {
                    files.push(file);
                    contents.push(content);
                }
                // A folder may well hold notes and tables beside its maps.
                Err(_) if path.is_dir() && has_extension(&file, &MAY_BE_MAPS) => {
                    note(format_args!(
                        "note: left out {}, which cannot be read as a map; name it alone to see why",
                        shown(&file)
                    ));
                }
                Err(error) => return Err(error),
            }
        }
    }
    ensure!(!contents.is_empty(), "there is no map to compare on");
    Ok(files.iter().map(|file| workload_name(file, &files)).zip(contents).collect())
}

fn maps_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let found: Result<Vec<_>, _> = files::under(folder).collect();
    let mut maps = found.map_err(|error| anyhow!(printable(error)))?;
    maps.retain(|it| it.is_file() && (has_extension(it, &MAPS) || has_extension(it, &MAY_BE_MAPS)));
    // A column of answers such as 0 and 1 would pass for a map.
    let answers: HashSet<_> = maps.iter().filter_map(|file| files::answer_file(file)).collect();
    maps.retain(|file| !answers.contains(file));
    ensure!(!maps.is_empty(), "there is no map under {}", shown(folder));
    Ok(maps)
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    extensions.contains(&extension(file).as_str())
}

/// The file's own name, so that a run from another folder matches. Namesakes keep their paths.
fn workload_name(path: &Path, all: &[PathBuf]) -> String {
    let namesakes = all.iter().filter(|other| other.file_name() == path.file_name()).count();
    let own = path.file_name().filter(|_| namesakes == 1);
    input::name(own.map_or(path, Path::new))
}

struct Reading {
    legend: Legend,
    flags: Flags,
}

impl Reading {
    fn read(&self, path: &Path) -> Result<Content> {
        let (mut start, mut rest) = (Vec::new(), input::open(path)?);
        let was_read = rest.by_ref().take(HEADING_BYTES).read_to_end(&mut start);
        was_read.with_context(|| format!("cannot read {}", input::name(path)))?;
        let whole = start.as_slice().chain(rest);
        if !is_judges_input(start.as_slice()) {
            let map = self.legend.read(whole).map_err(|error| input::located(path, &error))?;
            return Ok(self.plain(path, map));
        }
        let mut reader = Reader::new(whole);
        let error = match reader.by_ref().collect() {
            Ok(cases) => {
                input::note_title(path, reader.title_lines());
                if self.flags.are_given() {
                    let name = input::name(path);
                    note(format_args!(
                        "note: {name} is a judge's input, so --floor, --door and --wall do not apply"
                    ));
                }
                return Ok(Content::Cases(cases));
            }
            Err(error) => error,
        };
        // A map with a line of sides need not be a case: it may have no prisoners, or three.
        let again = path.is_file().then(|| input::open(path)).transpose()?;
        let map = again.and_then(|file| self.legend.read(file).ok());
        let map = map.ok_or_else(|| input::located(path, &error))?;
        note(format_args!("note: {} is taken as a plain map: {error}", input::name(path)));
        Ok(self.plain(path, map))
    }

    fn plain(&self, path: &Path, map: Map) -> Content {
        print_notes(path, &map);
        // A folder may hold maps of several kinds.
        if let Err(unused) = self.flags.check_use_on(&map) {
            note(format_args!("note: {}: {unused}", input::name(path)));
        }
        Content::Map(map.into_grid())
    }
}
