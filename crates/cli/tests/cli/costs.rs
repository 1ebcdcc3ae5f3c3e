//! `route` and `field` with costs and diagonal moves.

use std::fs;
use std::path::Path;

use crate::common::{assert_says, jailbreak};
use crate::{folder_with, piped};

const COSTS: &str = "1,9,1\n1,2.5,1\n-1,1,0\n";

#[track_caller]
fn assert_prints(arguments: &str, map: &str, expected: &str) {
    let run = piped(arguments, map).success();
    assert_eq!(String::from_utf8_lossy(&run.get_output().stdout), expected, "{arguments}");
}

#[test]
fn each_rule_changes_what_a_route_costs() {
    for (flags, expected) in [
        ("--to 0,2", "5.5"),
        ("--to 0,2 --within 5.5", "5.5"),
        ("--to 0,2 --within 5.4", "-1"),
        ("--to 2,2 --step mean", "5"),
        ("--to 2,1 --cell-size 10,100", "145"),
        ("--to 2,1 --cell-size 3,4 --diagonal", "14.5"),
        ("--to 2,1 --cell-size 3,4 --diagonal --cut-corners", "9"),
        ("--to outside --step mean", "0.5"),
    ] {
        assert_prints(
            &format!("route - --costs --from 0,0 {flags}"),
            COSTS,
            &format!("{expected}\n"),
        );
    }
}

#[test]
fn doors_need_a_cost_to_go_with_diagonal_moves() {
    let route = "route - --from 0,0 --to 0,2 --diagonal";
    assert_says(&piped(route, ".#.\n").code(2), &["--door-cost"]);
    assert_prints(&format!("{route} --door-cost 4"), ".#.\n", "6\n");
    assert_prints("field - --from 0,0 --door-cost 4 --within 5.5", ".#.\n", "0,5,-1\n");
}

#[test]
fn a_map_of_doors_has_the_same_field_with_and_without_costs() {
    let map = "1,0,1,-1,0\n0,1,1,0,1\n-1,1,0,-1,1\n1,1,1,0,-1\n";
    for from in ["0,0", "2,2", "outside", "floor"] {
        let plain = piped(&format!("field - --from {from}"), map).success();
        let plain = String::from_utf8_lossy(&plain.get_output().stdout);
        assert_prints(&format!("field - --costs --from {from}"), map, &plain);
    }
}

#[test]
fn json_and_pairs_have_a_line_for_each_route() {
    let folder = folder_with(&[("map.csv", "1,0.5,-1,1\n")]);
    let run = |flags: &str| {
        let command = jailbreak(folder.path(), &format!("route map.csv --costs --pairs - {flags}"));
        let run = command.stdin("0,0,0,1\n0,0,0,3\n0,1,0,0\n").assert().success();
        String::from_utf8_lossy(&run.get_output().stdout).into_owned()
    };
    assert_eq!(run(""), "0.5\n-1\n1\n");
    assert_eq!(run("--within 0.5 --threads 1"), "0.5\n-1\n-1\n");
    assert!(run("--json").lines().eq([
        r#"{"answer":0.5,"route":[[0,0],[0,1]],"steps":1,"length":1}"#,
        r#"{"answer":null,"route":[],"steps":null,"length":null}"#,
        r#"{"answer":1,"route":[[0,1],[0,0]],"steps":1,"length":1}"#,
    ]));
}

#[test]
fn nearest_corridor_and_mask_go_into_their_files() {
    let folder = folder_with(&[("map.csv", COSTS), ("towns.csv", "0,0,70\n0,0,0\n0,80,0\n")]);
    let run = |arguments: &str| jailbreak(folder.path(), arguments).assert().success();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    run(
        "field map.csv --costs --from @towns.csv --from 0,0 --within 5 --nearest n.csv --out f.csv",
    );
    assert_eq!(read("f.csv"), "0,-1,0\n1,2.5,1\n-1,0,0\n");
    assert_eq!(read("n.csv"), "2,0,70\n2,80,70\n0,80,80\n");
    run("route map.csv --costs --from 0,0 --to 0,2 --corridor c.csv --mask m.csv");
    assert_eq!(read("c.csv"), "5.5,10,5.5\n5.5,5.5,5.5\n-1,6.5,6.5\n");
    assert_eq!(read("m.csv"), "1,0,1\n1,1,1\n0,0,0\n");
}

#[test]
fn nearest_and_corridor_do_not_change_the_answer_of_a_door_cost() {
    let folder = folder_with(&[("map.txt", "###\n#..\n###\n")]);
    for (question, flag) in [("field", "--nearest"), ("route --to 1,1", "--corridor")] {
        let [plain, with_file] = [String::new(), format!("{flag} a.csv")].map(|flag| {
            let arguments = format!("{question} map.txt --door-cost 3 --from outside {flag}");
            jailbreak(folder.path(), &arguments).assert().success().get_output().stdout.clone()
        });
        assert_eq!(plain, with_file);
    }
}

#[test]
fn what_makes_no_sense_is_refused_with_the_reason() {
    let folder = folder_with(&[
        ("map.csv", "0,1\n"),
        ("bad.csv", "1,1\n1,-2\n"),
        ("huge.csv", "1,1e308,1e308\n"),
        ("table.csv", "0,1\n1,2\n"),
    ]);
    for (arguments, reason) in [
        ("field bad.csv --costs --from 0,0", "-2"),
        ("field huge.csv --costs --from 0,0", "row 0, column 2 is too large"),
        ("field map.csv --costs --from 0,0 --limit 1", "--within"),
        ("field map.csv --costs --from 0,0 --within -1", "from 0 up"),
        ("field map.csv --costs --from 0,0 --cell-size 0", "above 0"),
        ("field map.csv --costs --from 0,0 --cut-corners", "--diagonal"),
        ("field map.csv --from 0,0 --nearest n.csv", "--nearest needs costs"),
        ("field map.csv --cost-table table.csv --from 0,0 --out table.csv", "would be lost"),
        ("route map.csv --costs --from 0,0 --to 0,1 --out dug.csv", "--mask"),
        ("route map.csv --costs --from 0,0 --to 0,1 --corridor -", "a file of its own"),
        ("route map.csv --costs --from 0,0 --to 0,1 --corridor map.csv", "would be lost"),
        ("join map.csv --at floor --diagonal", "join does not take --diagonal, because"),
        ("compare map.csv --cost 1=5", "compare does not take --cost, because"),
    ] {
        assert_says(&jailbreak(folder.path(), arguments).assert().code(2), &[reason]);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}

/// The page's commands write files, so they run in a folder of their own.
#[test]
fn the_worked_example_gives_what_the_page_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = folder_with(&[]);
    let path = |name: &str| folder.path().join(name);
    fs::create_dir_all(path("examples/maps")).and_then(|()| fs::create_dir(path("docs"))).unwrap();
    for name in ["marsh.txt", "yard.csv", "landcover.tif", "walking.csv"] {
        let name = format!("examples/maps/{name}");
        fs::copy(root.join(&name), path(&name)).unwrap();
    }
    let page = fs::read_to_string(root.join("docs/costs.md")).unwrap().replace("\\\n", "");
    for example in page.split("\n$ jailbreak ").skip(1) {
        let (arguments, rest) = example.split_once('\n').unwrap();
        let run = jailbreak(folder.path(), &arguments.replace('\'', "")).assert().success();
        let output = run.get_output();
        let shown =
            String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
        let expected = rest.split("```").next().unwrap();
        assert_eq!(
            Vec::from_iter(shown.lines().map(str::trim_end)),
            Vec::from_iter(expected.lines())
        );
    }

    let input = jailbreak::open_costs(path("examples/maps/landcover.tif")).unwrap();
    let [way, corridor, seconds, post] = ["way", "corridor", "seconds", "post"].map(|name| {
        let map = jailbreak::open_costs(path(&format!("{name}.tif"))).unwrap();
        assert_eq!(map.georeferencing().centre((5, 7)), input.georeferencing().centre((5, 7)));
        let cells =
            (0..map.costs().height()).flat_map(|row| (0..340).map(move |column| (row, column)));
        Vec::from_iter(cells.map(|cell| map.costs().get(cell).unwrap()))
    });
    let least = corridor.iter().copied().fold(f64::INFINITY, f64::min);
    assert!(way.contains(&1.0));
    assert!(way.iter().zip(&corridor).all(|(&is_passed, &cost)| is_passed == 0.0 || cost == least));
    assert!([1.0, 2.0, 3.0, f64::INFINITY].iter().all(|label| post.contains(label)));
    assert!(seconds.iter().zip(&post).all(|(&time, post)| (time <= 3600.0) == post.is_finite()));
}
