//! Sorts the workloads of a run into sections, and says what each is.

use jailbreak_core::words::counted;

use crate::job::{Job, RANKED_SIDE};
use crate::results::{Line, Origin, WorkloadInfo};
use crate::words::listed_or_counted;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Realistic,
    WorstCases,
    OtherSizes,
    Files,
}

impl Kind {
    fn of(info: &WorkloadInfo) -> Self {
        match info.origin {
            Origin::File => Self::Files,
            _ if info.side() != RANKED_SIDE => Self::OtherSizes,
            Origin::RealisticFamily => Self::Realistic,
            Origin::AdversarialFamily => Self::WorstCases,
        }
    }
}

/// The workloads of one job and one kind.
pub(super) struct Section<'a> {
    pub(super) job: Job,
    pub(super) kind: Kind,
    pub(super) lines: Vec<&'a Line>,
}

/// The sections that compare solvers, in the order of the lines.
pub(super) fn sections(lines: &[Line]) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    for line in lines.iter().filter(|line| line.info.job.compares_solvers()) {
        let (job, kind) = (line.info.job, Kind::of(&line.info));
        match sections.iter_mut().find(|section| (section.job, section.kind) == (job, kind)) {
            Some(section) => section.lines.push(line),
            None => sections.push(Section { job, kind, lines: vec![line] }),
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

    /// Names or counts some of its lines.
    pub(super) fn describe(&self, lines: &[&Line]) -> String {
        let names: Vec<String> = lines.iter().map(|line| name(&line.info)).collect();
        let plural = match self.kind {
            Kind::Realistic => "realistic families",
            Kind::WorstCases => "families",
            Kind::OtherSizes => "workloads",
            Kind::Files => "files",
        };
        listed_or_counted(&names, plural)
    }
}

/// "100 × 100", or "10 × 10 to 1024 × 1024".
pub(super) fn sizes(lines: &[&Line]) -> String {
    let subjects = || lines.iter().map(|line| &line.info);
    let ends = [subjects().min_by_key(|it| it.area()), subjects().max_by_key(|it| it.area())];
    let mut sizes: Vec<String> = ends.into_iter().flatten().map(WorkloadInfo::sides).collect();
    sizes.dedup();
    sizes.join(" to ")
}

/// A workload's name within its section.
pub(super) fn name(info: &WorkloadInfo) -> String {
    match Kind::of(info) {
        Kind::OtherSizes => format!("{} {}", info.name, info.sides()),
        _ => info.name.clone(),
    }
}

/// What a workload's maps are like.
pub(super) fn description(info: &WorkloadInfo) -> String {
    if !info.is_file() {
        let summary = jailbreak_families::family(&info.name).map_or("", |family| family.summary);
        let mut letters = summary.chars();
        let first = letters.next().map(|first| first.to_ascii_uppercase());
        return first.map_or(String::new(), |first| format!("{first}{}.", letters.as_str()));
    }
    let ([height, width], maps) = (info.size, info.maps);
    let size = format!("{} by {}", counted(height, "row"), counted(width, "column"));
    match info.job {
        Job::Field => format!("{size}, from {}.", counted(maps, "source")),
        Job::Route => format!("{size}, with {}.", counted(maps, "route")),
        Job::Join => format!("{size}, with {}.", counted(maps, "join")),
        _ if maps == 1 => format!("One case of {size}."),
        _ => format!("{maps} cases of up to {size}."),
    }
}
