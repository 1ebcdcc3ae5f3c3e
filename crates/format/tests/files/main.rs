//! Every format, clean, as people save it, and damaged.

mod costs;
mod damage;
mod export;
mod legends;
mod pairs;
mod pictures;
mod rasters;
mod sidecars;
mod text;
mod text_maps;
mod tiffs;

use std::io::{self, Read};

use jailbreak_core::unstable::Vectors;
use jailbreak_format::{Flags, Legend, Map};

/// Hands out a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = buffer.len().min(self.1);
        self.0.read(&mut buffer[..count])
    }
}

/// Reads at every vector level and in pieces of several sizes, which must all come to the same.
fn read_map(legend: &Legend, file: impl AsRef<[u8]>) -> Result<Map, String> {
    let whole = legend.read(file.as_ref()).map_err(|error| error.to_string());
    for (vectors, piece) in Vectors::available().into_iter().zip([1, 7, 1 << 20]) {
        let map = legend.read_on(vectors, Trickle(file.as_ref(), piece));
        assert_eq!(
            map.as_ref().map(Map::grid).map_err(ToString::to_string),
            whole.as_ref().map(Map::grid).map_err(String::clone)
        );
    }
    whole
}

/// A legend from flags such as `floor=12&wall-values=nan&at=S`.
fn legend(flags: &str) -> Legend {
    let (mut given, mut places) = (Flags::default(), Vec::new());
    for (flag, text) in flags.split('&').filter_map(|flag| flag.split_once('=')) {
        match ["floor", "door", "wall"].iter().position(|cell| flag.starts_with(cell)) {
            Some(cell) if flag.ends_with("-values") => given.values[cell].push(text.to_owned()),
            Some(cell) => given.characters[cell].push(text.to_owned()),
            None => places.push(text.parse().unwrap()),
        }
    }
    places.into_iter().fold(given.legend().unwrap(), Legend::place)
}

fn plain(file: impl AsRef<[u8]>) -> Result<String, String> {
    sketch(read_map(&Legend::new(), file))
}

/// `expected` is a sketch, or else `!` and a part of the error.
#[track_caller]
fn assert_reads(file: impl AsRef<[u8]>, flags: &str, expected: &str) {
    let result = sketch(read_map(&legend(flags), &file));
    assert_outcome(
        &result,
        expected,
        &format!("{:?} with {flags:?}", String::from_utf8_lossy(file.as_ref())),
    );
}

#[track_caller]
fn assert_outcome(result: &Result<String, String>, expected: &str, case: &str) {
    let is_right = match expected.strip_prefix('!') {
        Some(part) => result.as_ref().is_err_and(|error| error.contains(part)),
        None => result.as_deref() == Ok(expected),
    };
    assert!(is_right, "{case}: expected {expected}, found {result:?}");
}

/// The map as `.#*`, with a slash between rows.
fn sketch(map: Result<Map, String>) -> Result<String, String> {
    Ok(map?.grid().to_string().trim_end().replace('\n', "/"))
}
