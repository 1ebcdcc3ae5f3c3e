//! What each kind of scene looks like: in the terminal, as SVG and as PNG.

use std::io::Cursor;

use base64::Engine;
use jailbreak::{
    Cell, Costs, Finder, Grid, JoinOptions, Mask, Moves, Place, Places, Search, Terrain, parse_grid,
};
use jailbreak_draw::Scene;

const WALL: [u8; 3] = [0x33, 0x38, 0x40];
const FLOOR: [u8; 3] = [0xf6, 0xf4, 0xee];
const DOOR: [u8; 3] = [0xd9, 0xbd, 0x8a];
const WAY: [u8; 3] = [0x00, 0x72, 0xb2];
const OPENED: [u8; 3] = [0xd5, 0x5e, 0x00];
const START: [u8; 3] = [0x00, 0x9e, 0x73];
const GOAL: [u8; 3] = [0x7b, 0x32, 0x94];

/// Where the map's top left corner is in a picture.
const CORNER: [usize; 2] = [28, 60];

/// The lines without colours and trailing spaces.
fn text(scene: &Scene, columns: usize) -> Vec<String> {
    let text = anstream::adapter::strip_str(&scene.text(columns).unwrap()).to_string();
    text.lines().map(|line| line.trim_end().to_owned()).collect()
}

fn with_plan<T>(case: &str, look: impl Fn(&Scene) -> T) -> T {
    let case = &jailbreak::parse(case).unwrap()[0];
    look(&Scene::plan(case, jailbreak::DEFAULT.solver().plan(case).as_ref()))
}

fn with_route<T>(grid: &Grid, [from, to]: [Place; 2], look: impl Fn(&Scene) -> T) -> T {
    look(&Scene::route(
        grid,
        &from.into(),
        &to.into(),
        jailbreak::route(grid, &[from], &[to]).as_ref(),
        None,
    ))
}

struct Pixels {
    width: usize,
    colours: Vec<[u8; 3]>,
}

impl Pixels {
    fn of(file: &[u8]) -> Self {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, colours: bytes.as_chunks().0.to_vec() }
    }

    /// The colours at the centres of the first cells of a row, in a map of 32 pixels a cell.
    fn row<const N: usize>(&self, [left, top]: [usize; 2], row: usize) -> [[u8; 3]; N] {
        std::array::from_fn(|column| {
            self.colours[(top + 32 * row + 16) * self.width + left + 32 * column + 16]
        })
    }

    fn count(&self, colour: [u8; 3]) -> usize {
        self.colours.iter().filter(|&&each| each == colour).count()
    }
}

#[test]
fn a_plan_is_legible_without_colour() {
    let prison = "***#***\n*$##.$*\n*******\n";
    let wide = with_plan(prison, |scene| text(scene, 40));
    assert_eq!(wide[..4], ["      ↑", "██████O ██████", "██$─O─OM──$ ██", "██████████████"]);
    assert_eq!(
        wide[5..],
        ["$ prisoner  ─ route  M meeting cell", "O opened door  # closed door  █ wall", "· floor"]
    );
    assert_eq!(with_plan(prison, |scene| text(scene, 13))[2], "█$OM─$█");
    assert_eq!(with_plan(prison, |scene| scene.text(6)), None);
    assert_eq!(with_plan("3 1\n010\n", |scene| text(scene, 80))[0], "@─X─@");
}

#[test]
fn a_way_out_shows_on_every_side() {
    assert_eq!(with_plan("$#\n#$\n", |scene| text(scene, 80))[..3], ["↑", "$ #", "# $─→"]);
    let lines = with_plan("***\n$**\n*$*\n", |scene| text(scene, 80));
    assert_eq!(lines[1..4], ["←─$ ████", "  ██$ ██", "    ↓"]);
}

#[test]
fn a_tree_branches_and_leaves_the_map_only_for_the_outside() {
    let grid = parse_grid("*****\n*...*\n**#**\n**.**").unwrap();
    let draw = |third| {
        let places = [Place::At((1, 1)), Place::At((1, 3)), third];
        text(
            &Scene::tree(&grid, &places.into(), jailbreak::join(&grid, &places).unwrap().as_ref()),
            80,
        )
    };
    assert_eq!(draw(Place::At((3, 2)))[1..5], ["██$─┬─$ ██", "████O ████", "████$ ████", ""]);
    assert_eq!(draw(Place::Outside)[3..5], ["████│ ████", "    ↓"]);
}

#[test]
fn all_the_floor_is_drawn_as_floor_but_lone_places_in_rock_are_marked() {
    let draw = |map: &str| {
        let mut finder = Finder::new(parse_grid(map).unwrap());
        let places = Places::from(Mask::of(finder.grid(), Cell::Floor));
        let tree = finder.join(places.clone(), JoinOptions::new()).unwrap();
        text(&Scene::tree(finder.grid(), &places, tree.as_ref()), 80).swap_remove(0)
    };
    assert_eq!(draw("...##..."), "· · ──O─O── · ·");
    assert_eq!(draw(".##."), "$─O─O─$");
}

#[test]
fn places_on_a_large_map_do_not_hide_the_door_between_them() {
    let is_place = |(row, column)| row == 100 && column % 2 == 0 && column < 60;
    let grid = Grid::from_fn(512, 512, |at| if is_place(at) { Cell::Floor } else { Cell::Door });
    let mut finder = Finder::new(grid.unwrap());
    let places = Places::from(Mask::of(finder.grid(), Cell::Floor));
    let tree = finder.join(places.clone(), JoinOptions::new()).unwrap().unwrap();
    let pixels = Pixels::of(&Scene::tree(finder.grid(), &places, Some(&tree)).png());
    let at = |&(row, column): &(usize, usize)| {
        pixels.colours[(CORNER[1] + 2 * row) * pixels.width + CORNER[0] + 2 * column]
    };
    assert_eq!(tree.doors().iter().map(at).collect::<Vec<_>>(), [OPENED; 29]);
}

#[test]
fn a_heat_map_has_numbers_where_they_fit_and_a_scale() {
    let grid = parse_grid(format!(".{}*.", "#".repeat(19))).unwrap();
    let start = [Place::At((0, 0))];
    let field = jailbreak::field(&grid, &start);
    let scene = Scene::field(&grid, &start.into(), &field, None);
    assert!(text(&scene, 80)[0].ends_with(" 17 18 19███  -"));
    assert_eq!(text(&scene, 30)[0], "Sabbccddeeffgghhiijj█-");
    assert!(text(&scene, 30).concat().contains("j 18-19 doors"));

    let svg = scene.svg();
    assert_eq!((svg.matches(">19</text>").count(), svg.matches(">unreached<").count()), (2, 1));
    let near_to_far: [_; 20] = Pixels::of(&scene.png()).row([CORNER[0] - 14, CORNER[1] - 14], 0);
    assert!(near_to_far.is_sorted_by(|near, far| near[1] > far[1]), "{near_to_far:?}");
}

#[test]
fn a_heat_map_with_a_door_cost_counts_steps_however_many() {
    let (grid, cost) = (parse_grid(format!(".#{}", ".".repeat(18))).unwrap(), 500_000_000);
    let options = jailbreak::Options::new().door_cost(cost);
    let field = jailbreak::Finder::new(grid.clone()).field((0, 0), options).unwrap();
    let scene = Scene::field(&grid, &(0, 0).into(), &field, Some(cost));
    assert!(text(&scene, 30).concat().contains("j 450000018-500000019 steps"));
    assert!(text(&scene, 300).concat().contains(" 500000019"));
    assert!(scene.svg().contains(">steps<"));
}

#[test]
fn both_kinds_of_picture_put_each_mark_on_its_cell() {
    let grid = parse_grid("..#.\n*#*.").unwrap();
    let (svg, png) =
        with_route(&grid, [(0, 0), (0, 3)].map(Place::At), |scene| (scene.svg(), scene.png()));
    let pixels = Pixels::of(&png);
    assert_eq!(pixels.row(CORNER, 0), [START, WAY, OPENED, GOAL]);
    assert_eq!(pixels.row(CORNER, 1), [WALL, DOOR, WALL, FLOOR]);

    let svg = roxmltree::Document::parse(&svg).unwrap();
    let first = |name, value: &str| {
        svg.descendants().find(|node| node.attribute(name) == Some(value)).unwrap()
    };
    let path = |[red, green, blue]: [u8; 3]| {
        first("stroke", &format!("#{red:02x}{green:02x}{blue:02x}")).attribute("d").unwrap()
    };
    assert_eq!(
        [START, WAY, OPENED, GOAL].map(path),
        ["M44 76h0", "M44 76H140", "M108 76h0", "M140 76h0"]
    );
    assert_eq!(first("font-weight", "bold").text(), Some("Height 2, width 4: open 1 door"));
    let (_, cells) = first("height", "64").attribute("href").unwrap().split_once(',').unwrap();
    let cells = Pixels::of(&base64::prelude::BASE64_STANDARD.decode(cells).unwrap());
    assert_eq!(
        [0, 1].map(|row| cells.row([0, 0], row)),
        [[FLOOR, FLOOR, DOOR, FLOOR], [WALL, DOOR, WALL, FLOOR]]
    );
}

#[test]
fn one_opened_door_can_be_seen_on_a_large_map() {
    for side in [512, 3000] {
        let grid = Grid::from_fn(
            side,
            side,
            |(_, column)| if column == 99 { Cell::Door } else { Cell::Floor },
        );
        let ends = [(200, 0), (200, 300)].map(Place::At);
        let pixels = Pixels::of(&with_route(&grid.unwrap(), ends, |scene| scene.png()));
        let in_legend =
            with_route(&parse_grid("..").unwrap(), [(0, 0), (0, 1)].map(Place::At), |scene| {
                Pixels::of(&scene.png()).count(OPENED)
            });
        assert!(pixels.width < 1100 && pixels.count(OPENED) > in_legend + 30);
    }
}

fn terrain(rows: &str) -> Terrain {
    let rows: Vec<_> = rows.lines().map(str::as_bytes).collect();
    let cost = |(row, column): (usize, usize)| match rows[row][column] {
        b'*' => -1.0,
        digit => f64::from(digit - b'0'),
    };
    let costs = Costs::from_fn(rows.len(), rows[0].len(), cost).unwrap();
    Terrain::new(costs, Moves::new().diagonal(true)).unwrap()
}

#[test]
fn a_route_over_costs_has_its_diagonals_in_every_kind_of_picture() {
    let mut land = terrain("1999911\n919919*\n9911995");
    let route = land.route((0, 0), (0, 6), Search::new()).unwrap();
    let scene = Scene::cost_route(&land, &(0, 0).into(), &(0, 6).into(), route.as_ref());
    assert_eq!(scene.title(), "height 3, width 7: a cost of 7.656854 in 6 steps");
    assert_eq!(
        text(&scene, 80),
        [
            "S ░░░░░░░░╱─G",
            "░░╲ ░░░░╱ ░░██",
            "░░░░╲─╱ ░░░░:",
            "",
            "S start  G goal  ─ route  █ wall  · cost 1  : 5  ░ 9"
        ]
    );
    assert!(scene.svg().contains(r#"d="M44 76L108 140H140L204 76H236""#));
    let pixels = Pixels::of(&scene.png());
    let corner_of_cells = pixels.colours[(CORNER[1] + 32) * pixels.width + CORNER[0] + 32];
    let [dear, on_the_way, .., wall] = pixels.row::<7>(CORNER, 1);
    let [.., middling] = pixels.row::<7>(CORNER, 2);
    assert_eq!([corner_of_cells, on_the_way, wall], [WAY, WAY, WALL]);
    assert!(dear[1] < middling[1]);
}

#[test]
fn many_costs_are_shaded_in_ranges() {
    let land = terrain("0123456789");
    let scene = Scene::cost_route(&land, &Places::default(), &Places::default(), None);
    let lines = text(&scene, 80);
    assert_eq!(lines[0], "· · : : ░░░░▒▒▒▒▓▓▓▓");
    assert_eq!(lines[2], "─ route  · cost 0 to 1  : 2 to 3  ░ 4 to 5  ▒ 6 to 7  ▓ 8 to 9");
}

#[test]
fn a_heat_map_of_costs_shows_fractions_and_sums_of_any_size() {
    let mut land = terrain("11*1\n11*1");
    let field = land.field((0, 0), Search::new()).unwrap();
    let lines = text(&Scene::cost_field(&land, &(0, 0).into(), &field), 80);
    assert_eq!(lines[..2], ["    S    1█████    -", "    1 1.41█████    -"]);

    for (cost, label) in [(0.0, "0"), (2.5e-300, "2.5e-300"), (1.7e308, "1.7e308")] {
        let mut land = terrain("11");
        land.set((0, 1), cost).unwrap();
        let field = land.field((0, 0), Search::new()).unwrap();
        let scene = Scene::cost_field(&land, &(0, 0).into(), &field);
        assert!(text(&scene, 80)[0].ends_with(&format!(" {label}")));
        assert!(scene.svg().contains(&format!(">{label}<")));
    }
}
