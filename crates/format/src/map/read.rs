//! The calls that read a map.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use jailbreak_core::unstable::Vectors;
use jailbreak_core::{Cell, Costs, Grid, Mask};

use super::pricing::Pricing;
use super::request::{Goal, Request};
use super::sheet::Sheet;
use super::sidecars::Sidecars;
use super::{CostMap, Legend, Map, detect};
use crate::ReadError;

/// Reads one map, and tells its format from its content. It does its own buffering.
///
/// | Format | Floor | Door | Wall |
/// |---|---|---|---|
/// | Rows of characters, with or without a judge's header | `.` `0` `$` | `#` `1` | `*` |
/// | Moving AI | `.` `G` `S` | `@` `O` `T` `W` | |
/// | Tables: CSV, or rows in brackets | 0 `.` `$` | 1 `#` | −1 `*` |
/// | Rasters: NumPy, TIFF, Esri ASCII grid | 0 | 1 | −1 |
/// | Pictures: PNG, PBM, PGM, PPM | light | dark | |
///
/// Any other character or value is refused, and so is a picture of several colours that is no grey
/// scan. A [`Legend`] admits more. The binary formats need the Cargo features `npy`, `tiff`, `png`
/// and `pnm`. For a file, use [`open_map`].
///
/// ```
/// # mod jailbreak { pub use {jailbreak_core::*, jailbreak_format::*}; }
/// use jailbreak::Cell;
///
/// let map = jailbreak::read_map("[[0, 1, 0], [0, 0, 1]]".as_bytes())?;
/// assert_eq!(map.grid().get((1, 2)), Some(Cell::Door));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub fn read_map(source: impl Read + Send) -> Result<Map, ReadError> {
    Legend::new().read(source)
}

/// Reads the map in a file, as [`read_map`] does, along with the files that a GIS keeps beside it.
///
/// Those are an `.aux.xml`, a `.msk`, a world file and a `.prj`. They may say which cells are
/// missing, and where the map lies.
///
/// ```no_run
/// # use jailbreak_format as jailbreak;
/// let map = jailbreak::open_map("land.tif")?;
/// map.notes().iter().for_each(|note| eprintln!("note: {note}"));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub fn open_map(path: impl AsRef<Path>) -> Result<Map, ReadError> {
    Legend::new().open(path)
}

/// Reads a map whose numbers are costs, in any format of [`read_map`].
///
/// A cost is a number from 0 up. −1, NaN, infinity and no-data are walls, and any other negative
/// number is refused. In rows of digits, each digit is a cost. A [`Legend`] gives costs to
/// characters, classes and colours. For a file, use [`open_costs`].
///
/// ```
/// # use jailbreak_format as jailbreak;
/// let map = jailbreak::read_costs("0.5,8,2\n3,-1,2\n".as_bytes())?;
/// assert_eq!(map.costs().get((0, 1)), Some(8.0));
/// assert_eq!(map.costs().get((1, 1)), Some(f64::INFINITY));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub fn read_costs(source: impl Read + Send) -> Result<CostMap, ReadError> {
    Legend::new().read_costs(source)
}

/// Reads the costs in a file, as [`read_costs`] does, along with the files that [`open_map`] reads.
pub fn open_costs(path: impl AsRef<Path>) -> Result<CostMap, ReadError> {
    Legend::new().open_costs(path)
}

/// The grid of a text map. See [`read_map`] for the characters.
///
/// ```
/// # mod jailbreak { pub use {jailbreak_core::*, jailbreak_format::*}; }
/// let grid = jailbreak::parse_grid(".#.\n.*.")?;
/// assert_eq!(grid.get((1, 1)), Some(jailbreak::Cell::Wall));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
pub fn parse_grid(text: impl AsRef<[u8]>) -> Result<Grid, ReadError> {
    read_map(text.as_ref()).map(Map::into_grid)
}

impl Legend {
    /// Reads the map in a file, as [`open_map`] does.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Map, ReadError> {
        self.sheet_at(path.as_ref(), Goal::Cells).map(Sheet::into_grid)
    }

    /// Reads one map, as [`read_map`] does. A TIFF is held in memory while it is read.
    pub fn read(&self, source: impl Read + Send) -> Result<Map, ReadError> {
        self.read_on(Vectors::detect(), source)
    }

    /// The same for an open file, in which a TIFF is read piece by piece.
    pub fn read_file(&self, file: &File) -> Result<Map, ReadError> {
        sheet_in(file, &self.request(Goal::Cells)).map(Sheet::into_grid)
    }

    /// Reads the costs in a file, as [`open_costs`] does.
    pub fn open_costs(&self, path: impl AsRef<Path>) -> Result<CostMap, ReadError> {
        self.costs_of(|goal| self.sheet_at(path.as_ref(), goal))
    }

    /// Reads a map of costs, as [`read_costs`] does.
    pub fn read_costs(&self, mut source: impl Read + Send) -> Result<CostMap, ReadError> {
        self.costs_of(|goal| detect::read(&mut source, None, &self.request(goal)))
    }

    /// Tests read at every vector level.
    #[doc(hidden)]
    pub fn read_on(
        &self,
        vectors: Vectors,
        mut source: impl Read + Send,
    ) -> Result<Map, ReadError> {
        let request = Request { vectors, ..self.request(Goal::Cells) };
        detect::read(&mut source, None, &request).map(Sheet::into_grid)
    }

    pub(super) fn request(&self, goal: Goal) -> Request<'_> {
        Request { legend: self, goal, sidecars: Sidecars(None), vectors: Vectors::detect() }
    }

    pub(super) fn sheet_at(&self, path: &Path, goal: Goal) -> Result<Sheet, ReadError> {
        let file = File::open(path).map_err(|error| ReadError::io(0, error))?;
        sheet_in(&file, &Request { sidecars: Sidecars(Some(path)), ..self.request(goal) })
    }

    fn costs_of(
        &self,
        read: impl FnOnce(Goal) -> Result<Sheet, ReadError>,
    ) -> Result<CostMap, ReadError> {
        if self.pricing == Some(Pricing::Cells) {
            let map = read(Goal::Cells)?.into_grid();
            let costs = self.price(map.grid())?;
            let floor = Some(Mask::of(map.grid(), Cell::Floor));
            return Ok(Map { floor, ..map.convert(|_| costs) });
        }
        let map = read(Goal::Costs)?.into_numbers()?;
        Ok(map.convert(|(values, [height, width])| Costs::from_checked(height, width, values)))
    }

    fn price(&self, grid: &Grid) -> Result<Costs, ReadError> {
        if self.door_cost.is_none()
            && let Some((row, column)) = Mask::of(grid, Cell::Door).iter().next()
        {
            return Err(ReadError::binary(format_args!(
                "the door at row {row}, column {column} has no cost; give doors one with \
                 --door-cost, or make them walls with --wall or --wall-values"
            )));
        }
        let door = 1.0 + self.door_cost.unwrap_or(0.0);
        let costs = Costs::from_fn(grid.height(), grid.width(), |point| match grid.get(point) {
            Some(Cell::Floor) => 1.0,
            Some(Cell::Door) => door,
            _ => f64::INFINITY,
        });
        costs.map_err(ReadError::binary)
    }
}

fn sheet_in(file: &File, request: &Request) -> Result<Sheet, ReadError> {
    let can_seek = file.metadata().is_ok_and(|metadata| metadata.is_file());
    detect::read(&mut &*file, can_seek.then_some(file), request)
}
