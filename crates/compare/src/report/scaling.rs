//! Log-log charts of the time for a cell against the side of the map.

use super::label::Label;
use super::section::Section;
use crate::job::Job;
use crate::results::Line;
use crate::statistics::rounded;
use crate::words::listed;

// The plot's edges within a picture of 340 × 300, which a phone shows at nearly full size.
const LEFT: f64 = 50.0;
const RIGHT: f64 = 234.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 260.0;
const LABEL_HEIGHT: f64 = 15.0;

pub(super) struct Chart<'a> {
    pub(super) family: &'a str,
    /// What it shows, in a sentence.
    pub(super) result: String,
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
    let lines = sections.iter().flat_map(|section| section.lines.iter().copied());
    let mut lines: Vec<&Line> =
        lines.filter(|line| line.info.job == Job::Jailbreak && !line.info.is_file()).collect();
    lines.sort_by_key(|line| (&line.info.name, line.info.side()));
    let sweeps = lines.chunk_by(|a, b| a.info.name == b.info.name);
    sweeps.filter(|sweep| sweep.len() > 1).filter_map(|sweep| chart(sweep, solvers)).collect()
}

fn chart<'a>(sweep: &[&'a Line], solvers: &[Label<'a>]) -> Option<Chart<'a>> {
    let side = |line: &Line| line.info.side() as f64;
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
    curves.sort_by(|a, b| a.end.1.total_cmp(&b.end.1));
    part_labels(&mut curves);

    let decades = (least as i32..=most as i32).map(|power| {
        (y(power.into()), format!("{:.*}", (-power).max(0) as usize, 10_f64.powi(power)))
    });
    Some(Chart {
        family: &sweep[0].info.name,
        result: result(sweep, solvers),
        x_ticks: sweep.iter().map(|line| (x(line), line.info.side())).collect(),
        y_ticks: decades.collect(),
        curves,
    })
}

/// Which single method is the fastest at which sides.
fn result(sweep: &[&Line], solvers: &[Label]) -> String {
    let names = solvers.iter().map(|solver| solver.name);
    let methods: Vec<&str> =
        names.filter(|&name| solvers.len() == 1 || name != jailbreak::DEFAULT.name()).collect();
    let stretches = sweep.chunk_by(|a, b| a.winners(&methods) == b.winners(&methods));
    let clauses = stretches.filter_map(|lines| {
        let winners = Some(lines[0].winners(&methods)).filter(|names| !names.is_empty())?;
        let sides = match lines {
            [first, .., last] => {
                format!("from side {} to {}", first.info.side(), last.info.side())
            }
            _ => format!("at side {}", lines[0].info.side()),
        };
        Some(format!("{} {sides}", listed(&winners)))
    });
    format!("The fastest single method is {}.", clauses.collect::<Vec<_>>().join(", then "))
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
