//! Sorts the rows of a run into lines, one for each workload, and the lines into sections.

use jailbreak_words::counted;

use super::words::listed_or_counted;
use crate::results::{Job, Row};
use crate::statistics::Estimate;
use crate::workload::{JOINED_PLACES, RANKED_SIDE};

/// The rows of one workload.
pub(super) struct Line<'a> {
    pub(super) head: &'a Row,
    rows: Vec<&'a Row>,
}

impl<'a> Line<'a> {
    pub(super) fn row(&self, contender: &str) -> Option<&'a Row> {
        self.rows.iter().copied().find(|row| row.contender == contender)
    }

    pub(super) fn time(&self, contender: &str) -> Option<Estimate> {
        self.row(contender)?.time()
    }

    /// The fastest of `contenders`, and those that tie with it.
    pub(super) fn winners<'n>(&self, contenders: &[&'n str]) -> Vec<&'n str> {
        let times = contenders.iter().filter_map(|&name| Some((name, self.time(name)?)));
        let best = times.clone().map(|(_, time)| time).min_by(|a, b| a.mid.total_cmp(&b.mid));
        let winners = times.filter(|(_, time)| best.is_some_and(|best| best.ties(*time)));
        winners.map(|(name, _)| name).collect()
    }

    /// "30 × 40", height first.
    fn size(&self) -> String {
        let [height, width] = self.head.size();
        format!("{height} × {width}")
    }

    /// Its name within a section.
    pub(super) fn name(&self) -> String {
        match Kind::of(self.head) {
            Kind::OtherSizes => format!("{} {}", self.head.family, self.size()),
            _ => self.head.family.clone(),
        }
    }

    /// What its maps are like.
    pub(super) fn sentence(&self) -> String {
        let Row { job, family, pool_maps, from_file, .. } = self.head;
        let [height, width] = self.head.size();
        let size = format!("{} by {}", counted(height, "row"), counted(width, "column"));
        match (from_file, job) {
            (true, Job::Field) => format!("{size}, from {}.", counted(pool_maps, "source")),
            (true, _) if *pool_maps == 1 => format!("One case of {size}."),
            (true, _) => format!("{pool_maps} cases of up to {size}."),
            (false, _) if family == "relax-trap" => TRAP.to_owned(),
            (false, _) => jailbreak_families::family(family).map_or(String::new(), |family| {
                let mut letters = family.summary.chars();
                let first = letters.next().map(|letter| letter.to_ascii_uppercase());
                first.into_iter().chain(letters).chain(['.']).collect()
            }),
        }
    }
}

const TRAP: &str = "Each door has a longer free way round it, and a hall lies behind them all. \
                    relax finds the ways round one by one, and labels the hall again after each.";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Realistic,
    WorstCases,
    OtherSizes,
    Files,
}

impl Kind {
    fn of(row: &Row) -> Self {
        match row {
            Row { from_file: true, .. } => Self::Files,
            Row { side_cells, .. } if *side_cells != RANKED_SIDE => Self::OtherSizes,
            Row { realistic: true, .. } => Self::Realistic,
            Row { realistic: false, .. } => Self::WorstCases,
        }
    }
}

/// The workloads of one job and one kind.
pub(super) struct Section<'a> {
    pub(super) job: Job,
    pub(super) kind: Kind,
    pub(super) lines: Vec<Line<'a>>,
}

/// The sections that compare solvers, in the order of the rows.
pub(super) fn sections(rows: &[Row]) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    for row in rows.iter().filter(|row| row.job.compares_solvers()) {
        let (job, kind) = (row.job, Kind::of(row));
        let known = sections.iter().position(|section| (section.job, section.kind) == (job, kind));
        let lines = match known {
            Some(index) => &mut sections[index].lines,
            None => &mut sections.push_mut(Section { job, kind, lines: Vec::new() }).lines,
        };
        match lines.iter_mut().rfind(|line| line.head.workload() == row.workload()) {
            Some(line) => line.rows.push(row),
            None => lines.push(Line { head: row, rows: vec![row] }),
        }
    }
    sections
}

impl Section<'_> {
    pub(super) fn title(&self) -> String {
        let suffix = match self.kind {
            Kind::Realistic | Kind::Files => "",
            Kind::WorstCases => ", worst cases",
            Kind::OtherSizes => " at other sizes",
        };
        format!("{}{suffix}", self.job.title())
    }

    /// "100 × 100", or "10 × 10 to 1024 × 1024".
    pub(super) fn sizes(&self) -> String {
        let area =
            |line: &&Line| line.head.size().map(|side| side as u128).iter().product::<u128>();
        let ends = [self.lines.iter().min_by_key(area), self.lines.iter().max_by_key(area)];
        let mut sizes: Vec<String> = ends.into_iter().flatten().map(Line::size).collect();
        sizes.dedup();
        sizes.join(" to ")
    }

    /// Names or counts some of its lines.
    pub(super) fn describe(&self, lines: &[&Line]) -> String {
        let names: Vec<String> = lines.iter().map(|line| line.name()).collect();
        let plural = match self.kind {
            Kind::Realistic => "realistic families",
            Kind::WorstCases => "families",
            Kind::OtherSizes => "workloads",
            Kind::Files => "files",
        };
        listed_or_counted(&names.iter().map(String::as_str).collect::<Vec<_>>(), plural)
    }

    /// What the solvers are asked.
    pub(super) fn question(&self) -> String {
        match self.job {
            Job::Jailbreak => {
                "Open the fewest doors so that two prisoners can leave the map.".into()
            }
            Job::Algospot => "Open the fewest doors from the top left to the bottom right.".into(),
            Job::Field => "Count the doors from one cell to every other. Nobody can stop early, \
                           so all solvers do the same work."
                .into(),
            Job::Route => {
                "Find the way with the fewest doors between two cells, and list it.".into()
            }
            Job::Join => format!("Open the fewest doors that connect {JOINED_PLACES} cells."),
            Job::Parse | Job::Batch => String::new(),
        }
    }
}
