//! The questions about a grid. Other Python threads run during each.

use jailbreak::{Finder, JoinOptions, Joinable, Options, Place, Point};
use pyo3::prelude::*;

use crate::options::Effort;
use crate::places::{self, Named};
use crate::signals::interruptible;
use crate::{Any, answers, arrays, find_error, value_error, warn};

/// A warning names at most so many of the places that are cut off.
const MOST_NAMED: usize = 10;

pub(crate) fn field<'py>(
    finder: &mut Finder,
    sources: &Any<'py>,
    initial: Option<&Any<'py>>,
    options: Options,
) -> PyResult<Any<'py>> {
    let py = sources.py();
    let sources = Named::new("sources", sources, finder.grid())?;
    let starts = initial.map(|initial| sources.with_values(initial, finder.grid())).transpose()?;
    let starts: Option<Vec<_>> =
        starts.map(|starts| starts.into_iter().map(whole_start).collect()).transpose()?;
    let numbers = py.detach(|| {
        let field = match starts {
            Some(starts) => finder.field_from(&starts, options),
            None => finder.field(sources, options),
        };
        field.map(|field| field.into_vec())
    });
    arrays::table(py, numbers.map_err(find_error)?, finder.grid().width())
}

fn whole_start((place, value): (Place, f64)) -> PyResult<(Point, u32)> {
    let Place::At(point) = place else {
        return Err(value_error("on a Map, \"outside\" takes no initial value; name the cells"));
    };
    if value < 0.0 || value.fract() != 0.0 {
        return Err(value_error(format!(
            "initial is {value} at {point:?}, but a Map counts in whole numbers from 0; a Terrain \
             takes any number"
        )));
    }
    Ok((point, value as u32))
}

pub(crate) fn reachable<'py>(
    finder: &mut Finder,
    sources: &Any<'py>,
    options: Options,
) -> PyResult<(Any<'py>, Any<'py>)> {
    let py = sources.py();
    let sources = Named::new("sources", sources, finder.grid())?;
    let reached = py.detach(|| finder.reachable(sources, options)).map_err(find_error)?;
    answers::reached(py, reached.iter().map(|&(cell, sum)| (cell, sum as i32)))
}

pub(crate) fn route<'py>(
    finder: &mut Finder,
    sources: &Any<'py>,
    targets: &Any<'py>,
    options: Options,
) -> PyResult<Option<Any<'py>>> {
    let py = sources.py();
    let sources = Named::new("sources", sources, finder.grid())?;
    let targets = Named::new("targets", targets, finder.grid())?;
    let route = py.detach(|| finder.route(sources, targets, options)).map_err(find_error)?;
    route.map(|route| answers::route(py, &route)).transpose()
}

pub(crate) fn routes<'py>(
    finder: &mut Finder,
    given: &Any<'py>,
    options: Options,
) -> PyResult<Any<'py>> {
    let pairs = places::pairs(given, finder.grid())?;
    let lengths = interruptible(given.py(), |go_on| {
        finder.batch(&pairs).watch(|_| go_on()).measure(options)
    })?;
    let numbers = lengths
        .into_iter()
        .flat_map(|length| length.map_or([-1; 2], |(doors, steps)| [doors as i32, steps as i32]));
    arrays::table(given.py(), numbers.collect(), 2)
}

pub(crate) fn join<'py>(
    finder: &mut Finder,
    given: &Any<'py>,
    Effort { time_limit, quick }: Effort,
    largest: bool,
) -> PyResult<Option<Any<'py>>> {
    let py = given.py();
    let places = jailbreak::Places::from(Named::new("places", given, finder.grid())?);
    let joinable = |finder: &mut Finder| {
        let places = &places;
        py.detach(move || finder.joinable(places)).map_err(find_error)
    };
    let part = largest.then(|| joinable(finder)).transpose()?;
    let joined = part.as_ref().map_or(&places, Joinable::largest);
    let tree = interruptible(py, |go_on| {
        let options = JoinOptions::new().time_limit(time_limit).quick(quick);
        finder.join(joined, options.watch(|_| go_on()))
    })?;
    let Some(tree) = tree else {
        return warn(py, cut_off_text(&joinable(finder)?)).map(|()| None);
    };
    let cut_off = part.as_ref().map_or(&[][..], Joinable::cut_off);
    answers::tree(py, &tree, finder.grid(), cut_off).map(Some)
}

fn cut_off_text(joinable: &Joinable) -> String {
    let cut_off = joinable.cut_off();
    let spelled = |place: &Place| match place {
        Place::At(cell) => format!("{cell:?}"),
        _ => "the outside".to_owned(),
    };
    let named: Vec<_> = cut_off.iter().take(MOST_NAMED).map(spelled).collect();
    format!(
        "walls cut off {} of {} places: {}{}; largest=True joins the others",
        cut_off.len(),
        joinable.count(),
        named.join(", "),
        if cut_off.len() > MOST_NAMED { " and more" } else { "" }
    )
}
