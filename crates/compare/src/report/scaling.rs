//! Log-log charts of the time for a cell against the side of the map.

use super::Label;
use super::section::{Line, Section};
use crate::results::{Job, rounded};

// The plot's edges within a picture of 440 × 300.
const LEFT: f64 = 46.0;
const RIGHT: f64 = 326.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 260.0;
const LABEL_HEIGHT: f64 = 14.0;

pub(super) struct Chart<'a> {
    pub(super) family: &'a str,
    /// Positions and texts.
    pub(super) x_ticks: Vec<(f64, usize)>,
    pub(super) y_ticks: Vec<(f64, String)>,
    pub(super) curves: Vec<Curve<'a>>,
}

pub(super) struct Curve<'a> {
    pub(super) solver: Label<'a>,
    /// x, then the y of the time and of both ends of its interval.
    pub(super) points: Vec<(f64, f64, f64, f64)>,
    /// The last point. A thin line leads from there to the name, which stands at `label_y`.
    pub(super) end: (f64, f64),
    pub(super) label_y: f64,
}

pub(super) fn charts<'a>(sections: &[Section<'a>], solvers: &[Label<'a>]) -> Vec<Chart<'a>> {
    let lines = sections.iter().flat_map(|section| &section.lines);
    let mut lines: Vec<&Line> =
        lines.filter(|line| line.head.job == Job::Jailbreak && !line.head.from_file).collect();
    lines.sort_by_key(|line| (&line.head.family, line.head.side_cells));
    let sweeps = lines.chunk_by(|a, b| a.head.family == b.head.family);
    sweeps.filter(|sweep| sweep.len() > 1).filter_map(|sweep| chart(sweep, solvers)).collect()
}

fn chart<'a>(sweep: &[&Line<'a>], solvers: &[Label<'a>]) -> Option<Chart<'a>> {
    let side = |line: &Line| line.head.side_cells.max(1) as f64;
    let per_cell = |line: &Line, name: &str| {
        let time = line.time(name)?;
        Some([time.mid, time.low, time.high].map(|time| (time / side(line).powi(2)).log10()))
    };
    let all = sweep
        .iter()
        .flat_map(|line| solvers.iter().filter_map(move |solver| per_cell(line, solver.name)))
        .flatten();
    let (least, most) =
        (all.clone().reduce(f64::min)?.floor(), all.reduce(f64::max)?.floor() + 1.0);
    let (first, last) = (side(sweep[0]).ln(), side(sweep[sweep.len() - 1]).ln());
    let x = |line: &Line| {
        rounded(LEFT + (RIGHT - LEFT) * (side(line).ln() - first) / (last - first), 1)
    };
    let y = |log: f64| rounded(BOTTOM - (BOTTOM - TOP) * (log - least) / (most - least), 1);

    let curves = solvers.iter().filter_map(|&solver| {
        let points = sweep.iter().filter_map(|line| {
            per_cell(line, solver.name).map(|[mid, low, high]| (x(line), y(mid), y(low), y(high)))
        });
        let points: Vec<_> = points.collect();
        let &(end_x, end_y, ..) = points.last()?;
        Some(Curve { solver, points, end: (end_x, end_y), label_y: end_y })
    });
    let mut curves: Vec<Curve> = curves.collect();
    curves.sort_by(|a, b| a.end.0.total_cmp(&b.end.0).then(a.end.1.total_cmp(&b.end.1)));
    curves.chunk_by_mut(|a, b| a.end.0 == b.end.0).for_each(part_labels);

    let decades = (least as i32..=most as i32).map(|power| {
        (y(power.into()), format!("{:.*}", (-power).max(0) as usize, 10_f64.powi(power)))
    });
    Some(Chart {
        family: &sweep[0].head.family,
        x_ticks: sweep.iter().map(|line| (x(line), line.head.side_cells)).collect(),
        y_ticks: decades.collect(),
        curves,
    })
}

/// Moves names that would collide apart. Each goes halfway between where it would be if all
/// gave way downwards, and where if all gave way upwards.
fn part_labels(top_first: &mut [Curve]) {
    let mut above = f64::MIN;
    for curve in top_first.iter_mut() {
        above = curve.end.1.max(above + LABEL_HEIGHT);
        curve.label_y = above;
    }
    let mut below = f64::MAX;
    for curve in top_first.iter_mut().rev() {
        below = curve.end.1.min(below - LABEL_HEIGHT);
        curve.label_y = rounded(curve.label_y.midpoint(below), 1);
    }
}
