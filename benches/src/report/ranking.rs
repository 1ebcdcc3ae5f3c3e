//! Ranks the solvers by the geometric mean of their speed, and says in words who wins.

use super::{Estimate, Label, Line, listed, number};
use crate::workload::{Job, RANKED_SIDE};

/// The height of one bar with its gap, and the length of the longest.
pub(super) const BAR: usize = 22;
const LONGEST: f64 = 160.0;

pub(super) struct Ranking<'a> {
    pub(super) title: &'static str,
    /// Which workloads it covers.
    pub(super) scope: String,
    pub(super) bars: Vec<Bar<'a>>,
    lines: Vec<Line<'a>>,
}

pub(super) struct Bar<'a> {
    pub(super) solver: Label<'a>,
    /// "2." for second place, and "2=" if it is shared.
    pub(super) rank: String,
    pub(super) ratio: String,
    pub(super) length: f64,
    pub(super) y: usize,
}

pub(super) fn all<'a>(
    lines: &[Line<'a>],
    solvers: &[Label<'a>],
    baseline: &str,
) -> Vec<Ranking<'a>> {
    let realistic = [Job::Jailbreak, Job::Algospot, Job::Field].map(|job| (job.title(), job, true));
    let kinds = realistic.into_iter().chain([("Worst cases", Job::Jailbreak, false)]);
    let rankings = kinds.filter_map(|(title, job, realistic)| {
        let belongs = |line: &Line| {
            (line.head().job, line.head().realistic, line.head().side_cells)
                == (job, realistic, RANKED_SIDE)
        };
        let all_ran = |line: &Line| solvers.iter().all(|solver| line.time(solver.name).is_some());
        let (lines, left_out): (Vec<Line>, Vec<Line>) =
            lines.iter().copied().filter(belongs).partition(all_ran);
        let mut scope = match lines.len() {
            0 => return None,
            1..=3 => families(&lines),
            count => format!("{count} realistic families"),
        };
        if !left_out.is_empty() {
            scope += &format!("; not all ran {}", families(&left_out));
        }
        Some(Ranking { title, scope, bars: bars(&lines, solvers, baseline), lines })
    });
    rankings.collect()
}

fn families(lines: &[Line]) -> String {
    listed(&lines.iter().map(|line| &*line.head().family).collect::<Vec<_>>())
}

fn bars<'a>(lines: &[Line], solvers: &[Label<'a>], baseline: &str) -> Vec<Bar<'a>> {
    let mean_time = |name: &str| {
        let mean = |part: fn(Estimate) -> f64| {
            let logs = lines.iter().filter_map(|line| line.time(name)).map(|time| part(time).ln());
            (logs.sum::<f64>() / lines.len() as f64).exp()
        };
        Estimate {
            low: mean(|time| time.low),
            mid: mean(|time| time.mid),
            high: mean(|time| time.high),
            // Drift averages out over several workloads.
            drift: mean(|time| time.drift).powf((lines.len() as f64).sqrt().recip()),
        }
    };
    let mut times: Vec<(Label, Estimate)> =
        solvers.iter().map(|&solver| (solver, mean_time(solver.name))).collect();
    times.sort_by(|a, b| a.1.mid.total_cmp(&b.1.mid));

    // Each place goes to the fastest that is left, and to all that tie with that one.
    let mut bars = Vec::new();
    while let Some(&(_, leader)) = times.get(bars.len()) {
        let tied = times[bars.len()..].iter().take_while(|(_, time)| leader.ties(*time));
        let rank =
            format!("{}{}", bars.len() + 1, if tied.clone().count() > 1 { '=' } else { '.' });
        for &(solver, time) in tied {
            let ratio = format!("{}×", number(mean_time(baseline).mid / time.mid));
            let length = (LONGEST * times[0].1.mid / time.mid).round().max(1.0);
            bars.push(Bar { solver, rank: rank.clone(), ratio, length, y: BAR * bars.len() });
        }
    }
    bars
}

pub(super) fn sentence(rankings: &[Ranking], baseline: &str) -> String {
    let Some(ranking) = rankings.first().filter(|ranking| ranking.bars.len() > 1) else {
        return "This run has no 100 × 100 workload that two or more solvers all ran, so it names no winner.".to_owned();
    };
    let first = &ranking.bars[0];
    let leaders: Vec<&str> = ranking
        .bars
        .iter()
        .filter(|bar| bar.rank == first.rank)
        .map(|bar| bar.solver.name)
        .collect();
    let verb = if leaders.len() > 1 { "tie for fastest, at up to" } else { "is fastest, at" };
    let mut sentence = format!(
        "{}: {} {verb} {} the speed of {baseline}.",
        ranking.title,
        listed(&leaders),
        first.ratio
    );

    // The default only picks among the others, so it is the methods that win or lose a family.
    let default = jailbreak::DEFAULT.name();
    let methods = ranking.bars.iter().map(|bar| bar.solver.name).filter(|&name| name != default);
    let wins = methods.clone().filter_map(|name| {
        let beats = |line: &Line, other: &str| {
            line.time(name)
                .zip(line.time(other))
                .is_some_and(|(own, other)| own.mid < other.mid && !own.ties(other))
        };
        let won: Vec<Line> = ranking
            .lines
            .iter()
            .copied()
            .filter(|line| methods.clone().all(|other| other == name || beats(line, other)))
            .collect();
        (!won.is_empty()).then(|| (won.len(), format!("{name} wins on {}", families(&won))))
    });
    let (counts, mut clauses): (Vec<usize>, Vec<String>) = wins.unzip();
    let ties = ranking.lines.len() - counts.iter().sum::<usize>();
    if ties > 0 {
        clauses.push(format!("{ties} of {} ended in a tie", ranking.lines.len()));
    }
    if methods.count() > 1 {
        sentence += &format!(" Among single methods, {}.", clauses.join("; "));
    }
    sentence
}
