//! Where a raster lies on the earth.

use jailbreak_core::Point;

/// Two rasters lie in one place if their corners are closer than this part of a cell.
const TOLERANCE: f64 = 0.01;

/// The numbers of GeoTIFF's keys, and of their values.
const MODEL_TYPE: u16 = 1024;
const GEOGRAPHIC: u16 = 2;
const RASTER_TYPE: u16 = 1025;
const PIXEL_IS_AREA: u16 = 1;
const GEOGRAPHIC_CODE: u16 = 2048;
const PROJECTED_CODE: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const USER_DEFINED: u16 = 32767;
const IN_TEXTS: u16 = 34737;

/// After these words, GDAL and ArcGIS take a citation for a coordinate system in well-known text.
const WKT_PREFIX: &str = "ESRI PE String = ";

/// Where a raster lies on the earth. By default, and for most text, that is nowhere.
///
/// ```
/// # use jailbreak_format as jailbreak;
/// let grid = "ncols 2\nnrows 1\nxllcorner 500\nyllcorner 100\ncellsize 30\n0 1\n";
/// let map = jailbreak::read_map(grid.as_bytes())?;
/// assert_eq!(map.georeferencing().cell_size(), Some([30.0, 30.0]));
/// assert_eq!(map.georeferencing().centre((0, 1)), Some([545.0, 115.0]));
/// assert_eq!(map.georeferencing().cell_at([531.0, 101.0]), Some((0, 1)));
/// # Ok::<(), jailbreak::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Georeferencing {
    pub(crate) transform: Option<Transform>,
    /// A GeoTIFF with no transform may tie single pixels to the ground. Those are only copied.
    pub(crate) control_points: Vec<f64>,
    pub(crate) system: CoordinateSystem,
}

impl Georeferencing {
    /// The width and the height of a cell, in the raster's own unit.
    pub fn cell_size(&self) -> Option<[f64; 2]> {
        let Transform { across, down, .. } = self.transform?;
        Some([across, down].map(|[x, y]| x.hypot(y)))
    }

    /// Whether x and y are longitude and latitude, so that cells are not square on the ground.
    pub fn is_in_degrees(&self) -> bool {
        self.system.is_geographic()
    }

    /// The x and y of the middle of a cell.
    pub fn centre(&self, (row, column): Point) -> Option<[f64; 2]> {
        Some(self.transform?.apply(row as f64 + 0.5, column as f64 + 0.5))
    }

    /// The cell that holds a point. It is `None` above the first row and left of the first column,
    /// but may lie past the last.
    pub fn cell_at(&self, xy: [f64; 2]) -> Option<Point> {
        let [row, column] = self.transform?.invert(xy);
        (row >= 0.0 && column >= 0.0).then_some((row as usize, column as usize))
    }

    /// How another raster of this `shape` lies elsewhere, as far as both say where they lie.
    #[doc(hidden)]
    pub fn difference(&self, other: &Self, (height, width): (usize, usize)) -> Option<String> {
        if let (Some(own), Some(theirs)) = (self.system.code(), other.system.code())
            && own != theirs
        {
            return Some(format!("its coordinates are EPSG:{theirs}, and the map's EPSG:{own}"));
        }
        let (own, theirs) = (self.transform?, other.transform?);
        let corners = [(0, 0), (0, width), (height, 0), (height, width)];
        corners.into_iter().find_map(|(row, column)| {
            let corner = [row as f64, column as f64];
            let [x, y] = theirs.apply(corner[0], corner[1]);
            let [own_x, own_y] = own.apply(corner[0], corner[1]);
            let mut offsets = own.invert([x, y]).into_iter().zip(corner).map(|(a, b)| a - b);
            offsets.any(|offset| offset.abs() > TOLERANCE).then(|| {
                format!("it has a corner at x={x},y={y} where the map has x={own_x},y={own_y}")
            })
        })
    }

    /// Takes a transform of the cells' corners, whatever the keys said before.
    pub(crate) fn place(&mut self, transform: Transform) {
        self.transform = Some(transform);
        self.control_points.clear();
        self.system.set(RASTER_TYPE, PIXEL_IS_AREA);
    }
}

/// From rows and columns to x and y. Each field is an x and a y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    /// The outer corner of the first cell.
    pub(crate) origin: [f64; 2],
    /// From one column to the next.
    pub(crate) across: [f64; 2],
    /// From one row to the next.
    pub(crate) down: [f64; 2],
}

impl Transform {
    /// There is none if the cells would have no area.
    pub(crate) fn new(origin: [f64; 2], across: [f64; 2], down: [f64; 2]) -> Option<Self> {
        let this = Self { origin, across, down };
        (origin.iter().all(|it| it.is_finite()) && this.area().is_normal()).then_some(this)
    }

    /// For a file that gave the middle of the first cell as its origin.
    pub(crate) fn moved_to_corner(self) -> Self {
        Self { origin: self.apply(-0.5, -0.5), ..self }
    }

    pub(crate) fn is_upright(self) -> bool {
        self.across[1] == 0.0 && self.down[0] == 0.0
    }

    fn area(self) -> f64 {
        self.across[0] * self.down[1] - self.across[1] * self.down[0]
    }

    fn apply(self, row: f64, column: f64) -> [f64; 2] {
        [0, 1].map(|axis| self.origin[axis] + (column * self.across[axis] + row * self.down[axis]))
    }

    /// The row and the column, with their fractions.
    fn invert(self, xy: [f64; 2]) -> [f64; 2] {
        let [x, y] = [0, 1].map(|axis| xy[axis] - self.origin[axis]);
        // One division rounds less, so a point on an edge stays in the cell that starts there.
        if self.is_upright() {
            return [y / self.down[1], x / self.across[0]];
        }
        let row = y * self.across[0] - x * self.across[1];
        let column = x * self.down[1] - y * self.down[0];
        [row / self.area(), column / self.area()]
    }
}

/// A coordinate system in the three tags of a GeoTIFF, which are copied whole.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CoordinateSystem {
    /// A header and the keys. Each has four numbers: its name, the tag that holds its value or else
    /// 0, a count, and the value or its offset.
    pub(crate) keys: Vec<u16>,
    pub(crate) reals: Vec<f64>,
    pub(crate) texts: String,
}

impl CoordinateSystem {
    /// There is none if the `text` is not well-known text, or is too long for a key.
    pub(crate) fn of_wkt(text: &str) -> Option<Self> {
        let one_line: String = text.lines().map(str::trim).collect();
        let texts = ascii(&format!("{WKT_PREFIX}{one_line}|"));
        let length = u16::try_from(texts.len()).ok().filter(|_| one_line.ends_with(']'))?;
        let keys = [
            [1, 1, 0, 3],
            [MODEL_TYPE, 0, 1, USER_DEFINED],
            [RASTER_TYPE, 0, 1, PIXEL_IS_AREA],
            [PROJECTED_CITATION, IN_TEXTS, length, 0],
        ];
        Some(Self { keys: keys.concat(), reals: Vec::new(), texts })
    }

    /// Longitude and latitude, on a datum that is not known.
    pub(crate) fn geographic() -> Self {
        Self { keys: [[1, 1, 0, 1], [MODEL_TYPE, 0, 1, GEOGRAPHIC]].concat(), ..Self::default() }
    }

    /// Whether a tie point is the middle of its pixel, and not the corner.
    pub(crate) fn ties_centres(&self) -> bool {
        self.get(RASTER_TYPE).is_some_and(|kind| kind != PIXEL_IS_AREA)
    }

    fn is_geographic(&self) -> bool {
        match self.texts.split_once(WKT_PREFIX) {
            // A projected system holds a geographic one, and a compound system either.
            Some((_, wkt)) => wkt.contains("GEOGC") && !wkt.contains("PROJC"),
            None => match self.get(MODEL_TYPE) {
                Some(model) => model == GEOGRAPHIC,
                None => self.get(PROJECTED_CODE).is_none() && self.get(GEOGRAPHIC_CODE).is_some(),
            },
        }
    }

    /// Its number in the EPSG registry.
    fn code(&self) -> Option<u16> {
        let code = self.get(if self.is_geographic() { GEOGRAPHIC_CODE } else { PROJECTED_CODE });
        code.filter(|code| (1..USER_DEFINED).contains(code))
    }

    fn get(&self, name: u16) -> Option<u16> {
        let mut keys = self.keys.as_chunks::<4>().0.iter().skip(1);
        keys.find(|key| key[..2] == [name, 0]).map(|key| key[3])
    }

    fn set(&mut self, name: u16, value: u16) {
        let keys = self.keys.as_chunks_mut::<4>().0.iter_mut().skip(1);
        keys.filter(|key| key[..2] == [name, 0]).for_each(|key| key[3] = value);
    }
}

/// A TIFF's text is ASCII, and the keys point into it by the byte.
pub(crate) fn ascii(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii() && byte != 0;
    text.bytes().map(|byte| if is_plain(byte) { char::from(byte) } else { '?' }).collect()
}
