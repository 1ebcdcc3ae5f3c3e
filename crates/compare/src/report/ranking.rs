//! Ranks the solvers of a section by their mean speed, and says in words who wins.

use super::label::Label;
use super::section::{Kind, Section, sizes};
use crate::results::Line;
use crate::statistics::Estimate;
use crate::words::{factor, listed, speed_and_interval};

/// The height of one bar with its gap, and the length of the longest.
pub(super) const BAR: usize = 22;
const LONGEST: f64 = 76.0;

pub(super) struct Ranking<'a> {
    pub(super) title: String,
    /// Which workloads it covers, and their size.
    pub(super) scope: String,
    pub(super) bars: Vec<Bar<'a>>,
    section: &'a Section<'a>,
    /// The workloads that it covers.
    lines: Vec<&'a Line>,
}

pub(super) struct Bar<'a> {
    pub(super) solver: Label<'a>,
    /// "2." for second place, and "2=" for a tie. It is empty if the solver missed a workload.
    pub(super) rank: String,
    /// The speed against the baseline, such as "14.0×".
    pub(super) ratio: String,
    /// The interval of that speed, or how many workloads it is over.
    pub(super) remark: String,
    pub(super) length: f64,
    pub(super) y: usize,
}

impl<'a> Ranking<'a> {
    /// It covers the workloads that `baseline` ran. There is none without a second solver there.
    pub(super) fn new(section: &'a Section, solvers: &[Label<'a>], baseline: &str) -> Option<Self> {
        let lines: Vec<&Line> =
            section.lines.iter().copied().filter(|line| line.time(baseline).is_some()).collect();
        let speeds = solvers.iter().filter_map(|&solver| {
            if solver.name == baseline {
                return Some((solver, Estimate::around(1.0, 0.0), lines.len()));
            }
            let speed = |line: &&Line| line.speed(line.entry(solver.name)?, baseline);
            let speeds: Vec<Estimate> = lines.iter().filter_map(speed).collect();
            Some((solver, Estimate::geometric_mean(&speeds)?, speeds.len()))
        });
        let mut speeds: Vec<(Label, Estimate, usize)> = speeds.collect();
        if speeds.len() < 2 {
            return None;
        }
        // A mean over fewer workloads cannot be set beside the others, so it goes last.
        let is_partial = |count: usize| count < lines.len();
        speeds.sort_by(|a, b| {
            is_partial(a.2).cmp(&is_partial(b.2)).then(b.1.mid.total_cmp(&a.1.mid))
        });
        let fastest = speeds.iter().map(|(_, speed, _)| speed.mid).reduce(f64::max)?;

        let whole = speeds.iter().filter(|(.., count)| !is_partial(*count));
        let mut ranks = ranks(&whole.map(|&(_, speed, _)| speed).collect::<Vec<_>>()).into_iter();
        let bars = speeds.iter().enumerate().map(|(index, &(solver, speed, count))| Bar {
            solver,
            rank: ranks.next().unwrap_or_default(),
            ratio: if solver.name == baseline { "1×".to_owned() } else { factor(speed.mid) },
            remark: match () {
                () if is_partial(count) => format!("ran {count} of {}", lines.len()),
                () if solver.name == baseline => String::new(),
                () => speed_and_interval(speed)[1].clone(),
            },
            length: (LONGEST * speed.mid / fastest).round().max(1.0),
            y: BAR * index,
        });
        let bars = bars.collect();
        let scope = format!("{}, {}", section.describe(&lines), sizes(&lines));
        Some(Self { title: section.title(), scope, bars, section, lines })
    }

    /// Those in first place.
    fn leaders(&self) -> Vec<&'a str> {
        let leaders = self.bars.iter().filter(|bar| bar.rank == self.bars[0].rank);
        leaders.map(|bar| bar.solver.name).collect()
    }

    /// The best placed solver but the default, which only picks among the others.
    pub(super) fn best_method(&self) -> Option<&'a str> {
        self.bars.iter().map(|bar| bar.solver.name).find(|&name| name != jailbreak::DEFAULT.name())
    }

    /// A sentence for each of the user's files on which a leader loses, the worst loss first.
    pub(super) fn losses(&self) -> Vec<String> {
        let names: Vec<&str> = self.bars.iter().map(|bar| bar.solver.name).collect();
        let is_average_of_files = self.section.kind == Kind::Files && self.lines.len() > 1;
        let mut losses = Vec::new();
        for line in self.lines.iter().filter(|_| is_average_of_files) {
            let winners = line.winners(&names);
            let times = winners.iter().filter_map(|&name| Some((name, line.time(name)?.mid)));
            let Some((winner, best)) = times.min_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
            for leader in self.leaders().into_iter().filter(|leader| !winners.contains(leader)) {
                let Some(time) = line.time(leader) else { continue };
                let (label, ratio) = (line.info.label(), time.mid / best);
                let speed = factor(ratio);
                losses.push((
                    ratio,
                    format!("{leader} loses on {label}: {winner} is {speed} as fast."),
                ));
            }
        }
        losses.sort_by(|a, b| b.0.total_cmp(&a.0));
        losses.into_iter().map(|(_, sentence)| sentence).collect()
    }

    /// Who is the fastest, and by how much.
    pub(super) fn headline(&self, baseline: &str) -> String {
        let ranked: Vec<&Bar> = self.bars.iter().filter(|bar| !bar.rank.is_empty()).collect();
        let [first, second, ..] = ranked[..] else {
            return format!(
                "{}: only {baseline} ran all of it, so there is no winner.",
                self.title
            );
        };
        let leaders = self.leaders();
        let verb = if leaders.len() > 1 { "tie for first place" } else { "is the fastest" };
        let average = if self.lines.len() > 1 { "on average " } else { "" };
        let margin = |bar: &Bar| format!("{average}{} as fast as {baseline}", bar.ratio);
        let rest = match leaders[..] {
            [only] if only == baseline => {
                format!(". Next is {}, {}", second.solver.name, margin(second))
            }
            [_] => format!(", {}", margin(first)),
            _ if leaders.contains(&baseline) => String::new(),
            _ => format!(". {} is {}", first.solver.name, margin(first)),
        };
        format!("{}: {} {verb}{rest}.", self.title, listed(&leaders))
    }

    /// Which method wins on which workload, if more than one wins somewhere.
    pub(super) fn winners(&self) -> Option<String> {
        // The default only picks among the others, so it is they that win or lose.
        let names = self.bars.iter().map(|bar| bar.solver.name);
        let methods: Vec<&str> = names.filter(|&name| name != jailbreak::DEFAULT.name()).collect();
        let clauses = methods.iter().filter_map(|&name| {
            let lines = self.section.lines.iter().copied();
            let won: Vec<&Line> = lines.filter(|line| line.winners(&methods) == [name]).collect();
            (!won.is_empty()).then(|| format!("{name} wins on {}", self.section.describe(&won)))
        });
        let clauses: Vec<String> = clauses.collect();
        (clauses.len() > 1)
            .then(|| format!("{}, among the single methods: {}.", self.title, clauses.join("; ")))
    }
}

/// Each place goes to the fastest that is left, and to all that tie with that one.
fn ranks(fastest_first: &[Estimate]) -> Vec<String> {
    let mut ranks = Vec::new();
    while let Some(leader) = fastest_first.get(ranks.len()) {
        let others = fastest_first[ranks.len() + 1..].iter();
        let tied = others.take_while(|&&speed| leader.ties(speed)).count();
        let rank = format!("{}{}", ranks.len() + 1, if tied > 0 { '=' } else { '.' });
        ranks.extend(vec![rank; tied + 1]);
    }
    ranks
}
