//! The pictures of one workload: its map, and how each solver searched it.

use askama::Template;

use super::reason::fact;
use crate::heat::{GROUND, HEAT, Key, MOST_PIXELS};
use crate::results::{Line, Subject};
use crate::words::listed;

/// The longer side of a picture, in the units of the page and of the README's picture.
const SIDE: f64 = 200.0;
/// A thinner map is stretched to this, or nothing of it would be seen.
const LEAST_SIDE: f64 = 25.0;

pub(super) struct Gallery<'a> {
    pub(super) subject: &'a Subject,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) pictures: Vec<Picture<'a>>,
}

pub(super) struct Picture<'a> {
    /// "The map", or the solvers whose pictures are this one.
    pub(super) title: String,
    pub(super) caption: String,
    /// In Base64.
    pub(super) png: &'a str,
}

impl<'a> Gallery<'a> {
    pub(super) fn new(line: &'a Line) -> Option<Self> {
        let (subject, searches) = (&line.subject, line.searches.as_ref()?);
        let true_sides = subject.size.map(|side| SIDE * side as f64 / subject.side() as f64);
        let [height, width] = true_sides.map(|side| side.max(LEAST_SIDE).round() as usize);
        let mut caption = format!("{} cells", subject.sides());
        if subject.side() > MOST_PIXELS {
            caption += ", several to a pixel";
        }
        if true_sides.iter().any(|&side| side < LEAST_SIDE) {
            caption += ", stretched";
        }
        let mut pictures =
            vec![Picture { title: "The map".to_owned(), caption, png: &searches.map_png }];

        for search in &searches.solvers {
            if pictures[1..].iter().any(|picture| picture.png == search.heat_png) {
                continue;
            }
            let alike = || searches.solvers.iter().filter(|it| it.heat_png == search.heat_png);
            let mut facts: Vec<String> = Vec::new();
            for other in alike() {
                let Some(fact) = fact(other, searches) else { continue };
                let fact = match fact.strip_prefix("it ").filter(|_| other.choice.is_some()) {
                    Some(chose) => format!("{} {chose}", other.solver),
                    None => fact,
                };
                if !facts.contains(&fact) {
                    facts.push(fact);
                }
            }
            let names: Vec<&str> = alike().map(|it| it.solver.as_str()).collect();
            pictures.push(Picture {
                title: listed(&names),
                caption: facts.join("; "),
                png: &search.heat_png,
            });
        }
        Some(Self { subject, width, height, pictures })
    }

    pub(super) fn title(&self) -> String {
        format!("{} on {}, {}", self.subject.job.title(), self.subject.name, self.subject.sides())
    }
}

/// The legend's rows. Each has its title, and colours as CSS has them, with their meanings.
pub(super) fn legend() -> [(&'static str, Vec<(String, &'static str)>); 2] {
    let css = |&(rgb, meaning): &Key| (format!("#{rgb:06x}"), meaning);
    [("Times worked on:", &HEAT[..]), ("Otherwise:", &GROUND[..])]
        .map(|(title, keys)| (title, keys.iter().map(css).collect()))
}

/// One gallery, three abreast, as a picture for a README.
#[derive(Template)]
#[template(path = "searches.svg", escape = "html")]
pub(super) struct ReadmeGallery<'a> {
    gallery: Gallery<'a>,
    /// The height of one picture with its title and caption.
    step: usize,
}

impl<'a> ReadmeGallery<'a> {
    pub(super) fn new(gallery: Gallery<'a>) -> Self {
        Self { step: gallery.height + 72, gallery }
    }

    /// SVG does not break lines.
    fn lines(text: &str) -> Vec<String> {
        textwrap::wrap(text, 36).into_iter().map(String::from).collect()
    }
}
