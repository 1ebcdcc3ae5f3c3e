//! Every format, clean, as people save it, and damaged.

#[cfg(all(feature = "png", feature = "npy"))]
mod binary_maps;
mod text;
mod text_maps;

use std::io::{self, Read};

use jailbreak::internal::Vectors;
use jailbreak::{Legend, Map};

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

/// The map as `.#*`, with a slash between rows.
fn sketch(map: Result<Map, String>) -> Result<String, String> {
    Ok(map?.grid().to_string().trim_end().replace('\n', "/"))
}
