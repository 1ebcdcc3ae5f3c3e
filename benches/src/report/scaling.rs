//! Log-log charts of the time a cell against the side of the map.

use super::{Estimate, Job, Label, Line};

// The plot's edges within a picture of 420 × 300.
const LEFT: f64 = 46.0;
const RIGHT: f64 = 326.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 260.0;
const LABEL_HEIGHT: f64 = 13.0;

pub(super) struct Chart<'a> {
    pub(super) family: &'a str,
    /// Positions and texts.
    pub(super) x_ticks: Vec<(f64, usize)>,
    pub(super) y_ticks: Vec<(f64, String)>,
    pub(super) curves: Vec<Curve<'a>>,
}

pub(super) struct Curve<'a> {
    pub(super) solver: Label<'a>,
    /// x, then the y of the mean and of both ends of its interval.
    pub(super) points: Vec<(f64, f64, f64, f64)>,
    pub(super) label_y: f64,
}

pub(super) fn charts<'a>(lines: &[Line<'a>], solvers: &[Label<'a>]) -> Vec<Chart<'a>> {
    let mut lines: Vec<Line> =
        lines.iter().copied().filter(|line| line.head().job == Job::Jailbreak).collect();
    lines.sort_by_key(|line| (&line.head().family, line.head().side_cells));
    let sweeps =
        lines.chunk_by(|a, b| a.head().family == b.head().family).filter(|sweep| sweep.len() > 1);
    sweeps.filter_map(|sweep| chart(sweep, solvers)).collect()
}

fn chart<'a>(sweep: &[Line<'a>], solvers: &[Label<'a>]) -> Option<Chart<'a>> {
    let side = |line: &Line| line.head().side_cells as f64;
    let per_cell = |line: &Line, name: &str| {
        let Estimate { low, mid, high, .. } = line.time(name)?;
        Some([mid, low, high].map(|time| (time / side(line).powi(2)).log10()))
    };
    let all = sweep
        .iter()
        .flat_map(|line| solvers.iter().filter_map(move |solver| per_cell(line, solver.name)))
        .flatten();
    let (least, most) =
        (all.clone().reduce(f64::min)?.floor(), all.reduce(f64::max)?.floor() + 1.0);
    let (first, last) = (side(&sweep[0]).ln(), side(&sweep[sweep.len() - 1]).ln());
    let tenths = |value: f64| (value * 10.0).round() / 10.0;
    let x =
        |line: &Line| tenths(LEFT + (RIGHT - LEFT) * (side(line).ln() - first) / (last - first));
    let y = |log: f64| tenths(BOTTOM - (BOTTOM - TOP) * (log - least) / (most - least));

    let curves = solvers.iter().filter_map(|&solver| {
        let points = sweep.iter().filter_map(|line| {
            per_cell(line, solver.name).map(|[mid, low, high]| (x(line), y(mid), y(low), y(high)))
        });
        let points: Vec<_> = points.collect();
        Some(Curve { solver, label_y: points.last()?.1, points })
    });
    let mut curves: Vec<Curve> = curves.collect();
    // Each curve is named at its end, so colour is never the only clue. Names must not collide.
    curves.sort_by(|a, b| a.label_y.total_cmp(&b.label_y));
    for index in 1..curves.len() {
        curves[index].label_y =
            tenths(curves[index].label_y.max(curves[index - 1].label_y + LABEL_HEIGHT));
    }
    let decades = (least as i32..=most as i32).map(|power| {
        (y(power.into()), format!("{:.*}", (-power).max(0) as usize, 10_f64.powi(power)))
    });
    Some(Chart {
        family: &sweep[0].head().family,
        x_ticks: sweep.iter().map(|line| (x(line), line.head().side_cells)).collect(),
        y_ticks: decades.collect(),
        curves,
    })
}
