//! Draws the pictures of docs/corpora.md. Run it from the root of the workspace.

use jailbreak::Problem;
use jailbreak_draw::Scene;
use jailbreak_families::{cliffs, families};

const SIDE: usize = 25;
const PIXELS_PER_CELL: usize = 4;

fn main() -> anyhow::Result<()> {
    for family in families().chain(cliffs()) {
        let (height, width) = (family.default_size.0.min(SIDE), family.default_size.1.min(SIDE));
        let case =
            family.generate(family.only.unwrap_or(Problem::Jailbreak), (height, width), 3, 0)?;
        let picture = Scene::plan(&case, None).thumbnail();
        let (height, width) = (PIXELS_PER_CELL * height, PIXELS_PER_CELL * width);
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\">\
             <image width=\"{width}\" height=\"{height}\" style=\"image-rendering:pixelated\" href=\"{picture}\"/></svg>\n"
        );
        std::fs::write(format!("docs/families/{}.svg", family.name), svg)?;
    }
    Ok(())
}
