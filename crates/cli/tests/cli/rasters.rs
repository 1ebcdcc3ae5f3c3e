//! Rasters that lie somewhere on the earth, and the files that go with them.

use std::fs;

use jailbreak::open_costs;

use crate::{assert_says, folder_with, jailbreak};

const LAND: &str = "ncols 3\nnrows 2\nxllcorner 500\nyllcorner -40\ncellsize 10\n0 1 2\n0 -1 3\n";

#[test]
fn places_and_routes_have_the_coordinates_of_their_raster() {
    let folder = folder_with(&[("land.asc", LAND), ("plain.csv", "0,0,0")]);
    let run = |arguments: &str| jailbreak(folder.path(), arguments).assert();
    let json = "{\"answer\":1,\"open\":[[0,1]],\"route\":[[0,0],[0,1],[0,2]],\"steps\":2,\
        \"xy\":[[505.0,-25.0],[515.0,-25.0],[525.0,-25.0]]}\n";
    run("route land.asc --from x=500,y=-29.5 --to 2.. --json").success().stdout_eq(json);
    run("join land.asc --at y=-35,x=501 --at 2..3").success().stdout_eq("1\n");
    for (arguments, cause) in [
        ("land.asc --from x=515,y=-35", "x=515,y=-35 is on a wall, at row 1, column 1"),
        ("land.asc --from x=530,y=-35", "off the map, whose first cell is at x=505,y=-25"),
        ("plain.csv --from x=0,y=0", "needs a map with georeferencing"),
    ] {
        assert_says(&run(&format!("field {arguments} --floor 23")).code(2), &[cause]);
    }
}

#[test]
fn every_tiff_lies_where_its_map_does() {
    let folder = folder_with(&[("land.asc", LAND)]);
    let run = |arguments: &str| jailbreak(folder.path(), arguments).assert().success();
    run("field land.asc --floor 23 --from 0,0 --out field.tif");
    run("route land.asc --from 0,0 --to 3 --floor 2 --opened route.tif --out dug.tif");
    run("join land.asc --at 0,0 --at 2.. --opened join.tif");
    let wall = f64::INFINITY;
    for (name, expected) in [
        ("field.tif", [0.0, 1.0, 1.0, 0.0, wall, 1.0]),
        ("dug.tif", [0.0, 0.0, 0.0, 0.0, wall, 0.0]),
        ("route.tif", [0.0, 1.0, 0.0, 0.0, 0.0, 0.0]),
        ("join.tif", [0.0, 1.0, 0.0, 0.0, 0.0, 0.0]),
    ] {
        let map = open_costs(folder.path().join(name)).unwrap();
        let numbers = (0..6).map(|cell| map.costs().get((cell / 3, cell % 3)).unwrap());
        assert!(numbers.eq(expected), "{name}");
        assert_eq!(map.georeferencing().centre((1, 2)), Some([525.0, -35.0]), "{name}");
    }
}

#[test]
fn a_mask_is_a_place_unless_it_lies_elsewhere() {
    let folder = folder_with(&[("land.asc", LAND), ("moved.asc", &LAND.replace("500", "510"))]);
    let run = |arguments: &str| jailbreak(folder.path(), arguments).assert();
    run("route land.asc --from 0,0 --to 2 --floor 3 --mask way.png --opened door.tif").success();
    run("field land.asc --floor 23 --from @way.png").success().stdout_eq("0,0,0\n0,-1,0\n");
    run("route land.asc --floor 23 --from 0,0 --to @door.tif").success().stdout_eq("1\n");
    let refusal = run("route moved.asc --floor 23 --from 0,0 --to @door.tif").code(2);
    assert_says(&refusal, &["the georeferencing of door.tif differs from the map's"]);
}

#[test]
fn a_file_beside_the_map_counts() {
    let folder = folder_with(&[("land.asc", LAND)]);
    let route = "route land.asc --from 0,0 --to 2.. --wall-values nodata";
    jailbreak(folder.path(), route).assert().success().stdout_eq("1\n");
    let band = "<PAMRasterBand band=\"1\"><NoDataValue>1</NoDataValue></PAMRasterBand>";
    let sidecar = folder.path().join("land.asc.aux.xml");
    fs::write(sidecar, format!("<PAMDataset>{band}</PAMDataset>")).unwrap();
    jailbreak(folder.path(), route).assert().success().stdout_eq("-1\n");
}
