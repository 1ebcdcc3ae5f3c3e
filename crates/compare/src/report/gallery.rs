//! The pictures of one workload: its map, and where each solver spent its time there.

use askama::Template;

use super::reason::Reason;
use crate::heat::{GROUND, HEAT, HEAT_ENDS, MOST_PIXELS};
use crate::machine::Machine;
use crate::results::{Line, WorkloadInfo};
use crate::search::Search;
use crate::words::{duration, factor};

/// The longer side of a picture, in the units of the page and of the README's picture.
const SIDE: f64 = 200.0;
/// A thinner map is stretched to this, or nothing of it would be seen.
const LEAST_SIDE: f64 = 25.0;

pub(super) struct Gallery<'a> {
    pub(super) info: &'a WorkloadInfo,
    /// Who wins and why.
    pub(super) reason: String,
    pub(super) width: usize,
    pub(super) height: usize,
    /// The map, and then the solvers from the fastest to the slowest.
    pub(super) pictures: Vec<Picture<'a>>,
}

pub(super) struct Picture<'a> {
    pub(super) title: &'a str,
    pub(super) caption: String,
    /// In Base64.
    pub(super) png: &'a str,
}

impl<'a> Gallery<'a> {
    pub(super) fn new(line: &'a Line, baseline: &str) -> Option<Self> {
        let (info, searches) = (&line.info, line.searches.as_ref()?);
        let true_sides = info.size.map(|side| SIDE * side as f64 / info.side() as f64);
        let [height, width] = true_sides.map(|side| side.max(LEAST_SIDE).round() as usize);
        let mut caption = format!("{} cells", info.sides());
        if info.side() > MOST_PIXELS {
            caption += ", several to a pixel";
        }
        if true_sides.iter().any(|&side| side < LEAST_SIDE) {
            caption += ", stretched";
        }
        let map = Picture { title: "The map", caption, png: &searches.map_png };

        // A solver that handed the search over would only repeat the other's picture.
        let is_repeat = |search: &Search| {
            let choice = search.choice.as_ref().filter(|choice| !choice.after_failed_try);
            choice.is_some_and(|choice| searches.of(&choice.solver).is_some())
        };
        let mut solvers: Vec<&Search> =
            searches.solvers.iter().filter(|it| !is_repeat(it)).collect();
        let time = |search: &Search| line.time(&search.solver).map_or(f64::INFINITY, |it| it.mid);
        solvers.sort_by(|a, b| time(a).total_cmp(&time(b)));
        let pictures = solvers.into_iter().map(|search| Picture {
            title: &search.solver,
            caption: caption_of(search, line, baseline),
            png: &search.heat_png,
        });
        Some(Self {
            info,
            reason: Reason::new(line, baseline).short().unwrap_or_default(),
            width,
            height,
            pictures: [map].into_iter().chain(pictures).collect(),
        })
    }

    pub(super) fn title(&self) -> String {
        format!("{} on {}, {}", self.info.job.title(), self.info.name, self.info.sides())
    }
}

/// "10 µs, 5.64× as fast as deque".
fn caption_of(search: &Search, line: &Line, baseline: &str) -> String {
    let entry = line.entry(&search.solver);
    let speed = entry.and_then(|entry| line.speed(entry, baseline));
    let parts = [
        line.time(&search.solver).map(|time| duration(time.mid)),
        speed.map(|speed| format!("{} as fast as {baseline}", factor(speed.mid))),
        search.choice.as_ref().map(|choice| format!("chose {}", choice.solver)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// A row of the legend: its title, and colours as CSS has them, with their meanings.
type LegendRow = (&'static str, Vec<(String, String)>);

pub(super) fn legend(machine: &Machine) -> [LegendRow; 2] {
    let (title, meanings): (_, Vec<String>) = if machine.schema_version >= 4 {
        let ends = HEAT_ENDS.iter().map(|end| format!("≤{end}"));
        ("Nanoseconds on a cell:", ends.chain(["more".to_owned()]).collect())
    } else {
        let times = ["1", "2", "3–4", "5–8", "9–16", "17–32", "33–64", "more"];
        ("Times worked on:", times.map(String::from).into())
    };
    let css = |rgb: u32| format!("#{rgb:06x}");
    let ground = GROUND.map(|(rgb, meaning)| (css(rgb), meaning.to_owned()));
    [(title, HEAT.map(css).into_iter().zip(meanings).collect()), ("Not reached:", ground.into())]
}

/// One gallery, three abreast, as a picture for a README.
#[derive(Template)]
#[template(path = "searches.svg", escape = "html")]
pub(super) struct ReadmeGallery<'a> {
    gallery: Gallery<'a>,
    legend: [LegendRow; 2],
    /// The height of one picture with its title and caption.
    step: usize,
}

impl<'a> ReadmeGallery<'a> {
    /// It shows the map and the solvers of these `names`.
    pub(super) fn new(mut gallery: Gallery<'a>, machine: &Machine, names: &[&str]) -> Self {
        let solvers = gallery.pictures.split_off(1);
        gallery.pictures.extend(solvers.into_iter().filter(|it| names.contains(&it.title)));
        Self { step: gallery.height + 46, legend: legend(machine), gallery }
    }
}
