//! `route`, `field` and `join`, and the files that they write.

use std::fs::{self, File};
use std::process::Command;

use crate::{assert_says, folder_with, jailbreak, piped};

const MAP: &str = "**S#*\n***#E\n";

#[test]
fn route_prints_the_doors_and_the_cells() {
    for algorithm in jailbreak::ALGORITHMS {
        let arguments = format!("route - --from S --to E --solver {}", algorithm.name());
        piped(&arguments, MAP).success().stdout_eq("2\n").stderr_eq("");
    }
    let json = "{\"answer\":2,\"open\":[[0,3],[1,3]],\"route\":[[0,2],[0,3],[1,3]],\"steps\":2}\n";
    piped("route - --from S --to 1,3 --floor E --json", MAP).success().stdout_eq(json);
    piped("route - --from S --from 1,3 --to E", MAP).success().stdout_eq("0\n");
    piped("route - --from S --to E --wall #", MAP).success().stdout_eq("-1\n");
    let none = "{\"answer\":null,\"open\":[],\"route\":[],\"steps\":null}\n";
    piped("route - --from S --to E --wall # --json", MAP).success().stdout_eq(none);
}

#[test]
fn field_prints_or_writes_every_distance() {
    let csv = "-1,-1,0,1,-1\n-1,-1,-1,2,2\n";
    piped("field - --from S --floor E", MAP).success().stdout_eq(csv);
    let folder = folder_with(&[("map", MAP)]);
    for file in ["a.csv", "a.npy --draw a.png"] {
        let arguments = format!("field map --from S --floor E --out {file}");
        jailbreak(folder.path(), &arguments).assert().success().stdout_eq("");
    }
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert_eq!(read("a.csv"), csv.as_bytes());
    assert!(read("a.npy").ends_with(&[-1, 2, 2].map(i32::to_ne_bytes).concat()));
    assert!(read("a.png").starts_with(b"\x89PNG"));
}

#[test]
fn join_leaves_the_map_only_by_way_of_the_outside() {
    let json = "{\"answer\":2,\"open\":[[0,3],[1,3]],\"exact\":true,\"bound\":2,\
                \"ways\":[[0,2],[0,3],[1,3],[1,4]],\"cut_off\":[]}\n";
    piped("join - --at S --at E --json", MAP).success().stdout_eq(json).stderr_eq("");
    piped("join - --at S --at E --at outside", MAP).success().stdout_eq("0\n");
    piped("join - --at 0,0", "#.\n").success().stdout_eq("1\n");
}

#[test]
fn join_names_the_places_that_are_cut_off_and_can_join_the_rest() {
    let map = "....*.#.\n";
    let run = piped("join - --at floor", map).success().stdout_eq("-1\n");
    assert_says(&run, &["cut off 1 of 3 places: 0,0", "--largest joins the other 2"]);
    let none = "{\"answer\":null,\"open\":[],\"exact\":true,\"bound\":null,\"ways\":[],\
                \"cut_off\":[[0,0]]}\n";
    piped("join - --at floor --json", map).success().stdout_eq(none);
    let run = piped("join - --at floor --largest --json", map).success();
    assert_says(&run, &["\"open\":[[0,6]]", "\"cut_off\":[[0,0]]", "is for the other 2"]);
    piped("join - --at floor --largest", ".#.\n").success().stdout_eq("1\n").stderr_eq("");

    let run = piped("join - --at $ --at outside --json", "*****\n*$#$*\n*****\n").success();
    assert_says(&run, &["1 of 3 places: outside", "\"cut_off\":[\"outside\"]"]);
    assert_says(&piped("join - --at $", &"$*".repeat(30)).success(), &["0,40 and 9 more"]);
}

#[test]
fn a_join_prints_one_number_only_if_that_is_proven_or_quick() {
    let map = "$#".repeat(20);
    piped("join - --at floor", &map).success().stdout_eq("19\n").stderr_eq("");
    // The first bound counts the doors round the places, and stops at half of the tree.
    let far_apart = format!("${}", "#".repeat(99)).repeat(2000);
    let run = piped("join - --at $ --seconds 0", &far_apart).success();
    assert_says(&run, &["..197901\n"]);
    assert_says(&run, &["range", "--seconds"]);
    assert_says(&piped("join - --at $ --seconds -1", &map).code(2), &["number of seconds"]);
    let run = piped("join - --at $ --quick", &map).success().stdout_eq("19\n");
    assert_says(&run, &["not proven best"]);
    assert_says(&piped("join - --at $ --quick --json", &map).success(), &["\"exact\":false"]);
}

#[test]
fn a_drawing_in_the_terminal_replaces_the_number() {
    let run = piped("route - --from S --to E --draw -", MAP).success();
    assert!(
        run.get_output()
            .stdout
            .starts_with("Map, height 2, width 5: open 2 doors\n\n████S─O ██\n".as_bytes())
    );
    assert_says(&piped("field - --from S --floor E --draw -", MAP).success(), &["████ S 1██\n"]);
}

#[test]
fn doors_that_become_floor_as_a_place_get_a_note() {
    let run = piped("route - --from 0,0 --to #", "..##\n").success().stdout_eq("0\n");
    assert_says(&run, &["every '#' is a place, and so floor"]);
    piped("route - --from 0,0 --to # --door #", "..##\n").success().stdout_eq("1\n").stderr_eq("");
}

#[test]
fn one_character_at_both_ends_is_pointed_to_join() {
    let run = piped("route - --from $ --to $", "$#$\n").success().stdout_eq("0\n");
    assert_says(&run, &["each '$' is both a start and a goal", "join --at '$'"]);
}

#[test]
fn a_picture_of_one_shade_gets_a_note() {
    let folder = tempfile::tempdir().unwrap();
    for (pixels, answer, note) in [
        ([9, 9], "1\n", "note: a.png: every pixel is darker than half, so every cell is a door\n"),
        (
            [200, 200],
            "0\n",
            "note: a.png: every pixel is lighter than half, so every cell is floor\n",
        ),
        ([255, 0], "1\n", ""),
    ] {
        let encoder = png::Encoder::new(File::create(folder.path().join("a.png")).unwrap(), 2, 1);
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        let run = jailbreak(folder.path(), "route a.png --from 0,0 --to 0,1").assert();
        run.success().stdout_eq(answer).stderr_eq(note);
    }
}

#[test]
fn bad_places_and_flags_are_refused_with_the_cause() {
    for (arguments, message) in [
        ("route - --from S --to 2,0 --floor E", "--to 2,0 is off the map, which has rows 0 to 1"),
        ("route - --from 0,0 --to E --floor S", "--from 0,0 is on a wall"),
        ("route - --from S --to E --wall E", "--to 'E' is on a wall"),
        ("join - --at S --at E --at Z", "--at 'Z': the map has no such character"),
        ("join - --at 1;2", "a place is ROW,COLUMN"),
        ("join - --at S", "line 2: unknown cell 'E' at row 1, column 4"),
        ("join - --at S --door E --wall xE", "'E' is given to two of"),
        ("join - --at S --wall -1", "--wall-values -1"),
        ("join - --at S --wall-values 1..x", "--wall-values: '1..x' is no value"),
        ("join - --at S --floor E --wall-values 2", "these are rows of characters"),
        ("join - --at S --floor E --at -7", "--at -7: the map has no such value"),
        ("join - --at S --out a.gif", "--out takes a .txt, .csv, .npy, .tif or .png file"),
        ("join - --at S --floor E --out a.png", "the map has walls"),
        ("join - --at S --out a.csv --mask ./a.csv", "two flags would write ./a.csv"),
        ("join - --at S --json --draw -", "both want standard output"),
        ("field - --from S --out - --draw -", "both want standard output"),
        ("field - --from S --out a.txt", "--out takes a .csv, .npy or .tif file"),
        ("field - --from S --out absent/a.csv", "cannot write absent/a.csv"),
    ] {
        assert_says(&piped(arguments, MAP).code(2).stdout_eq(""), &[message]);
    }
}

#[test]
fn a_place_may_be_the_floor_a_value_or_a_file() {
    let folder = folder_with(&[
        ("map", "20,1,0,1,1,20\n"),
        ("two", "[[0,0,7,0,null,0.5]]"),
        ("small", "1,0"),
        ("drawn", "..#..."),
    ]);
    let run = |arguments| jailbreak(folder.path(), arguments).assert();
    run("join map --at floor --floor-values 20").success().stdout_eq("3\n");
    run("field map --from 20").success().stdout_eq("0,1,1,2,1,0\n");
    run("join map --at @two --floor-values 20").success().stdout_eq("2\n");
    for (arguments, message) in [
        ("join map --at 20 --at @small", "the shape of small is 1 by 2"),
        ("join map --at 20 --at @drawn", "holds only numbers or greys"),
        ("join map --at @two --wall-values 20", "--at @two is on a wall, at row 0, column 5"),
    ] {
        assert_says(&run(arguments).code(2), &[message]);
    }
}

#[test]
fn route_and_join_write_the_dug_map_and_the_mask() {
    let folder = folder_with(&[("map", MAP)]);
    let run = |arguments: &str| jailbreak(folder.path(), arguments).assert();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    for question in ["route map --from S --to E", "join map --at S --at E"] {
        run(&format!("{question} --out dug.txt --mask way.csv")).success().stdout_eq("2\n");
        assert_eq!(read("dug.txt"), "**..*\n***..\n");
        assert_eq!(read("way.csv"), "0,0,1,1,0\n0,0,0,1,1\n");
    }
    assert_says(&run("join dug.txt --at @way.csv --mask way.csv").code(2), &["would be lost"]);
    run("route map --from S --to E --wall # --mask way.csv").success().stdout_eq("-1\n");
    assert_eq!(read("way.csv"), "0,0,0,0,0\n0,0,0,0,0\n");
}

#[test]
fn a_picture_is_a_map_without_characters() {
    let folder = folder_with(&[("map", ".##.\n")]);
    let run = |arguments| jailbreak(folder.path(), arguments).assert();
    run("join map --at 0,1 --out map.png").success().stdout_eq("1\n");
    run("route map.png --from 0,0 --to 0,3").success().stdout_eq("1\n");
    assert_says(&run("join map.png --at .").code(2), &["no such character"]);
    assert_says(&run("join map.png --at 0,0 --wall #").code(2), &["is a picture"]);
}

#[cfg(unix)]
#[test]
fn the_input_is_never_written_to() {
    let folder = folder_with(&[("map.csv", "0,1\n"), ("first.in", "$$\n")]);
    let path = |name| folder.path().join(name);
    fs::hard_link(path("map.csv"), path("hard.svg")).unwrap();
    std::os::unix::fs::symlink("map.csv", path("soft.png")).unwrap();
    for (arguments, appends) in [
        ("field map.csv --from 0,0 --out ./map.csv", false),
        ("field - --from 0,0 --out map.csv", false),
        ("join map.csv --at 0,0 --draw hard.svg", false),
        ("route - --from 0,0 --to 0,1 --draw soft.png", false),
        ("show --svg hard.svg", false),
        ("field map.csv --from 0,0", true),
        ("solve", true),
        ("solve first.in map.csv", true),
        ("check first.in map.csv", true),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jailbreak"));
        command
            .current_dir(&folder)
            .args(arguments.split(' '))
            .stdin(File::open(path("map.csv")).unwrap());
        if appends {
            command.stdout(File::options().append(true).open(path("map.csv")).unwrap());
        }
        let run = snapbox::cmd::OutputAssert::new(command.output().unwrap()).code(2);
        assert_says(&run, &["the input file"]);
        assert_eq!(fs::read(path("map.csv")).unwrap(), b"0,1\n");
    }
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_all_the_old_files_and_no_other() {
    let map = format!("{}\n", "#".repeat(300)).repeat(300);
    let folder = folder_with(&[("map", &map), ("old.csv", "old"), ("old.png", "old")]);
    for arguments in [
        "field map --from 0,0 --limit 0 --draw old.png --out old.csv",
        "route map --from 0,0 --to 0,1 --out old.png --mask old.csv",
        "join map --at 0,0 --out old.png --mask old.csv",
    ] {
        // A limit on a file's size stands in for a full disk. The picture fits, and the table does not.
        let script = format!("trap '' XFSZ; ulimit -f 150; exec \"$0\" {arguments}");
        let shell = snapbox::cmd::Command::new("sh").current_dir(&folder);
        let run = shell.args(["-c", &script, env!("CARGO_BIN_EXE_jailbreak")]).assert().code(2);
        assert_says(&run, &["cannot write old.csv"]);
        for name in ["old.csv", "old.png"] {
            assert_eq!(fs::read(folder.path().join(name)).unwrap(), b"old");
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    }
}

#[cfg(unix)]
#[test]
fn two_outputs_that_meet_through_a_link_are_refused() {
    let folder = folder_with(&[("map", ".#.\n")]);
    for (link, target) in [("a.csv", "b.png"), ("c.svg", "a.csv")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    for arguments in [
        "route map --from 0,0 --to 0,2 --out a.csv --mask b.png",
        "join map --at floor --mask b.png --draw c.svg",
        "field map --from 0,0 --out a.csv --draw b.png",
    ] {
        let run = jailbreak(folder.path(), arguments).assert().code(2);
        assert_says(&run, &["two flags would write"]);
        assert!(!folder.path().join("b.png").exists());
    }
}

/// Runs each `$ jailbreak` line of the manual, and compares what it prints with the lines below.
#[test]
fn the_manuals_examples_are_true() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let trimmed =
        |text: &str| text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    for page in [
        "README.md",
        "docs/maps.md",
        "docs/join.md",
        "docs/formats.md",
        "docs/commands.md",
        "docs/tutorial.md",
    ] {
        let page = fs::read_to_string(root.join(page)).unwrap();
        assert!(page.contains("\n$ jailbreak "));
        for example in page.split("\n$ jailbreak ").skip(1) {
            let (arguments, rest) = example.split_once('\n').unwrap();
            let run = jailbreak(&root, &arguments.replace('\'', "")).assert().success();
            let expected = rest.split("```").next().unwrap();
            assert_eq!(
                trimmed(&String::from_utf8_lossy(&run.get_output().stdout)),
                trimmed(expected)
            );
        }
    }
}
