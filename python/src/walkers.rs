//! `next_cells` and `descend`, on a field that is any array of the map's shape.

use jailbreak::{Downhill, FindError, Place, Places, Point};
use numpy::prelude::*;
use pyo3::prelude::*;

use crate::arrays::{self, shape_text};
use crate::ground::Ground;
use crate::places::{self, Named};
use crate::{Any, answers, find_error, value_error};

pub(crate) fn next_cells<'py>(
    ground: &impl Ground,
    field: &Any<'py>,
    walkers: &Any<'py>,
    sources: Option<&Any<'py>>,
    initial: Option<&Any<'py>>,
) -> PyResult<Any<'py>> {
    let array = arrays::of_numbers("walkers", walkers)?;
    if !matches!(array.shape(), [0] | [2] | [_, 2]) {
        let shape = shape_text(array.shape());
        return Err(value_error(format!("walkers has shape {shape}, but must have (N, 2)")));
    }
    let cells = places::points("walkers", &array, |at| ground.check(at))?;
    let next = walk(ground, field, sources, initial, |downhill| downhill.next_cells(&cells))?;
    let next = answers::points(field.py(), next.into_iter())?;
    if array.shape() == [2] { next.get_item(0) } else { Ok(next) }
}

pub(crate) fn descend<'py>(
    ground: &impl Ground,
    field: &Any<'py>,
    walker: &Any<'py>,
    sources: Option<&Any<'py>>,
    initial: Option<&Any<'py>>,
) -> PyResult<Option<Any<'py>>> {
    let array = arrays::of_numbers("walker", walker)?;
    if array.shape() != [2] {
        let shape = shape_text(array.shape());
        return Err(value_error(format!("walker has shape {shape}, but must be a (row, column)")));
    }
    let cell = places::points("walker", &array, |at| ground.check(at))?[0];
    let way = walk(ground, field, sources, initial, |downhill| downhill.descend(cell))?;
    way.map(|way| answers::points(field.py(), way.into_iter())).transpose()
}

/// The two types that searches give are read where they lie, so a step costs no pass over the field.
fn walk<T: Send>(
    ground: &impl Ground,
    field: &Any,
    sources: Option<&Any>,
    initial: Option<&Any>,
    ask: impl FnOnce(&mut Downhill) -> Result<T, FindError> + Send,
) -> PyResult<T> {
    let py = field.py();
    let sources = sources.map(|given| Named::new("sources", given, ground)).transpose()?;
    let mut plain = Places::default();
    let mut starts = Vec::new();
    match (sources, initial) {
        (None, None) => {}
        (None, Some(_)) => return Err(value_error("initial needs the sources that it belongs to")),
        (Some(sources), None) => plain = sources.into(),
        (Some(sources), Some(initial)) => {
            for (place, value) in sources.with_values(initial, ground)? {
                match place {
                    Place::At(cell) => starts.push((cell, value)),
                    outside => plain.push(outside),
                }
            }
        }
    }
    let array = arrays::of_numbers("field", field)?;
    let shape @ [_, width] = ground.shape();
    if array.shape() != shape {
        let own = shape_text(array.shape());
        let wanted = shape_text(&shape);
        return Err(value_error(format!("field has shape {own}, but the map's is {wanted}")));
    }
    let run = |value: &(dyn Fn(usize) -> Option<f64> + Sync)| {
        let field = |(row, column): Point| value(row * width + column);
        py.detach(|| ask(&mut ground.downhill(field).sources(plain).starts(starts)))
            .map_err(find_error)
    };
    if array.dtype().is_equiv_to(&numpy::dtype::<i32>(py)) {
        let values = arrays::read::<i32>(&array)?;
        let values = values.as_slice()?;
        return run(&|index| (values[index] != -1).then(|| values[index].into()));
    }
    let is_whole = array.dtype().kind() == b'i';
    let values = arrays::read::<f64>(&array)?;
    let values = values.as_slice()?;
    run(&|index| Some(values[index]).filter(|&value| !is_whole || value != -1.0))
}
