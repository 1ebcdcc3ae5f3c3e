//! Writes a picture as SVG. Its texts are our own words and numbers, so none needs escaping.

use crate::colours::Rgb;
use crate::layout::{Picture, Shape, Spot, Style};
use crate::scene::Scene;

impl Scene<'_> {
    /// A whole SVG document, with a title and a legend.
    pub fn svg(&self) -> String {
        let Picture { title, size: [width, height], shapes } = Picture::of(self);
        let elements: String = shapes.iter().map(|shape| element(shape) + "\n").collect();
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="15" stroke-linecap="round" stroke-linejoin="round">
<title>{title}</title>
<rect width="100%" height="100%" fill="#fff"/>
{elements}</svg>
"##
        )
    }
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Rectangle { corner: [x, y], size: [width, height], colour } => format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{}" shape-rendering="crispEdges"/>"#,
            hex(*colour)
        ),
        Shape::Lines { lines, width, colour } => format!(
            r#"<path d="{}" fill="none" stroke="{}" stroke-width="{}"/>"#,
            lines.iter().map(|line| path(line)).collect::<String>(),
            hex(*colour),
            short(*width)
        ),
        Shape::Text { spot: [x, y], text, style, colour } => {
            let style = match style {
                Style::Title => r#" font-weight="bold""#,
                Style::Plain => "",
                Style::Centred => r#" text-anchor="middle""#,
            };
            format!(r#"<text x="{x}" y="{}" fill="{}"{style}>{text}</text>"#, y + 5.0, hex(*colour))
        }
        Shape::Map { corner: [x, y], cells } => format!(
            r#"<image x="{x}" y="{y}" width="{}" height="{}" style="image-rendering:pixelated" href="{}"/>"#,
            cells.width,
            cells.height,
            cells.url()
        ),
    }
}

fn path(line: &[Spot]) -> String {
    let stretches = line.windows(2).map(|pair| match (pair[0], pair[1]) {
        ([_, from], [x, to]) if from == to => format!("H{}", short(x)),
        ([from, _], [to, y]) if from == to => format!("V{}", short(y)),
        (_, [x, y]) => format!("L{} {}", short(x), short(y)),
    });
    match line {
        [] => String::new(),
        // Round ends turn a line of no length into a dot.
        [[x, y]] => format!("M{} {}h0", short(*x), short(*y)),
        [[x, y], ..] => format!("M{} {}{}", short(*x), short(*y), stretches.collect::<String>()),
    }
}

fn short(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
