//! Reads the files to compare on. Each is a judge's input or a plain map.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use jailbreak::{Case, Grid, Legend, Map, Reader};
use jailbreak_compare::unstable::{MOST_FILES, NOT_IN_SAMPLE, sample_key};
use jailbreak_core::words::shown;
use jailbreak_format::{Flags, is_judges_input};

use super::files::File;
use crate::maps::file::{LegendFlags, print_notes};
use crate::paths;
use crate::{input, note};

/// So much of a file's start tells whether it is a judge's input.
const HEADING_BYTES: u64 = 1 << 20;
/// So many unreadable files get a note. The page names them all.
const MOST_NOTES: usize = 5;

pub(super) enum Content {
    Cases(Vec<Case>),
    Map(Grid),
    /// With the reason.
    LeftOut(&'static str),
}

/// The content of each file. Of more than can be read in `time`, it reads a sample, and all
/// whose names a gate looks for.
pub(super) fn read_all(
    files: &[File],
    flags: &LegendFlags,
    time: Duration,
    is_gated: &dyn Fn(&str) -> bool,
) -> Result<Vec<Content>> {
    let flags = flags.flags();
    let reading = Reading { legend: flags.legend()?, flags };
    let mut contents: Vec<Content> =
        files.iter().map(|_| Content::LeftOut(NOT_IN_SAMPLE)).collect();
    let mut waiting: Vec<_> = files.iter().zip(&mut contents).collect();
    waiting.sort_by_cached_key(|(file, _)| sample_key(&file.name));
    let start = Instant::now();
    let mut maps = 0;
    let mut unreadable = 0;
    for (file, content) in waiting {
        let has_enough = maps >= MOST_FILES || (maps > 0 && start.elapsed() > time);
        if has_enough && !is_gated(&file.name) {
            continue;
        }
        match reading.read(&file.path) {
            Ok(found) => {
                *content = found;
                maps += 1;
            }
            Err(error) if file.is_from_folder => {
                *content = Content::LeftOut("no map could be read there");
                unreadable += 1;
                if unreadable <= MOST_NOTES {
                    let cause = format!("{error:#}");
                    let cause = cause.lines().next().unwrap_or_default();
                    let name = shown(&file.path);
                    let cause = cause.trim_start_matches(&format!("{name}: "));
                    note(format_args!("note: left out {name}: {cause}"));
                }
            }
            Err(error) => return Err(error),
        }
    }
    ensure!(maps > 0, "there is no map to compare on");
    Ok(contents)
}

struct Reading {
    legend: Legend,
    flags: Flags,
}

impl Reading {
    fn read(&self, path: &Path) -> Result<Content> {
        let (mut start, mut rest) = (Vec::new(), input::open(path)?);
        let was_read = rest.by_ref().take(HEADING_BYTES).read_to_end(&mut start);
        was_read.with_context(|| format!("cannot read {}", paths::name(path)))?;
        let whole = start.as_slice().chain(rest);
        if !is_judges_input(start.as_slice()) {
            // By its path, the files beside a raster count too.
            let map = if path.is_file() { self.legend.open(path) } else { self.legend.read(whole) };
            return self.plain(path, map.map_err(|error| input::located(path, &error))?);
        }
        let mut reader = Reader::new(whole);
        let error = match reader.by_ref().collect() {
            Ok(cases) => {
                input::note_title(path, reader.title_lines());
                if self.flags.are_given() {
                    let name = paths::name(path);
                    note(format_args!(
                        "note: {name} is a judge's input, so --floor, --door and --wall do not apply"
                    ));
                }
                return Ok(Content::Cases(cases));
            }
            Err(error) => error,
        };
        // A map with a line of sides need not be a case: it may have no prisoners, or three.
        let map = path.is_file().then(|| self.legend.open(path).ok()).flatten();
        let map = map.ok_or_else(|| input::located(path, &error))?;
        note(format_args!("note: {} is taken as a plain map: {error}", paths::name(path)));
        self.plain(path, map)
    }

    fn plain(&self, path: &Path, map: Map) -> Result<Content> {
        print_notes(path, &map);
        // A folder may hold maps of several kinds.
        if let Err(unused) = self.flags.check_use_on(&map) {
            note(format_args!("note: {}: {unused}", paths::name(path)));
        }
        let grid = map.into_grid();
        ensure!(
            grid.points().any(|cell| grid.is_open(cell)),
            "{} has only walls",
            paths::name(path)
        );
        Ok(Content::Map(grid))
    }
}
