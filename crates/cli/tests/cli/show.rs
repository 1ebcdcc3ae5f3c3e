//! `show`. What a drawing looks like is tested in the crate that draws it.

use std::fs;

use jailbreak::Problem;

use crate::{TWO, assert_says, folder_with, jailbreak, piped};

#[test]
fn the_heading_names_the_sides_and_the_answer() {
    let run = piped("show", "***#***\n*$.#.$*\n*******\n").success();
    assert_says(&run, &["Case 1, height 3, width 7: open 2 doors\n", "O opened door"]);
    assert_says(&piped("show", "3 2\n011\n110\n").success(), &["width 3, height 2: break 2 walls"]);
    assert_says(&piped("show --case 2", TWO).success(), &["no way out"]);
}

#[test]
fn explain_derives_the_answer_from_the_fields() {
    let run = piped("show --explain", "***#***\n*$##.$*\n*******\n").success();
    assert_says(
        &run,
        &[
            "row 1, column 1 to each cell:\n█████████ 3 █████████\n███ 0  1 [2] 2  2 ███\n",
            "row 1, column 5 to each cell:\n█████████ 2 █████████\n███ 2  2 [1] 0  0 ███\n",
            "outside to each cell:\n█████████ 1 █████████\n███ 3  3 [2] 2  2 ███\n",
            "opened once:\n█████████ 4 █████████\n███ 5  4 [3] 4  4 ███\n",
            "the meeting cell, row 1, column 3: 2 + 1 + 2 - 2 = 3.",
            "3 + 2 = 5 doors.\nThe better plan gives the answer, 3.",
        ],
    );
    assert_says(
        &piped("show --explain", "$*$\n").success(),
        &["column 0 to each cell:\n 0 ███ 0 \n", "the answer, 0."],
    );
    assert_says(
        &piped("show --explain --case 2", TWO).success(),
        &["A - marks", "the answer is -1."],
    );
    let maze = piped("show --explain", "3 2\n011\n110\n").success();
    assert_says(&maze, &[" 0  1  2 \n 1  2 [2]\n", "the answer is 2."]);
}

#[test]
fn each_flag_writes_the_picture_of_the_case() {
    let folder = folder_with(&[("two.in", TWO)]);
    let case = &jailbreak::parse(TWO).unwrap()[0];
    let plan = jailbreak::DEFAULT.solver().plan(case);
    let scene = jailbreak_draw::Scene::plan(case, plan.as_ref());
    for (flag, file, picture) in [
        ("--svg", "a.svg", scene.svg().into_bytes()),
        ("--draw", "b.svg", scene.svg().into_bytes()),
        ("--draw", "c.png", scene.png()),
    ] {
        let run =
            jailbreak(folder.path(), &format!("show two.in {flag} {file}")).assert().success();
        assert_says(&run, &[&format!("open 3 doors. Wrote {file}")]);
        assert_eq!(fs::read(folder.path().join(file)).unwrap(), picture);
    }
    assert_eq!(piped("show --svg -", TWO).success().get_output().stdout, scene.svg().as_bytes());
}

#[test]
fn svg_replaces_only_an_svg_or_an_empty_file() {
    let others = [("a.in", TWO), ("notes.svg", "notes"), ("page", "<html><svg/></html>")];
    let folder = folder_with(&[&others[..], &[("b.in", TWO), ("empty", "")]].concat());
    let show = |out| jailbreak(folder.path(), &format!("show --svg {out} b.in")).assert();
    for (name, content) in others {
        assert_says(&show(name).code(2), &["is not an SVG"]);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), content);
    }
    // The second time, it holds the picture.
    show("empty").success();
    show("empty").success();
}

#[test]
fn a_large_map_is_pointed_to_svg_which_stays_small() {
    let folder = tempfile::tempdir().unwrap();
    for family in ["noise", "door-corridor"] {
        let family = jailbreak_families::family(family).unwrap();
        let case = family.generate(Problem::Jailbreak, (1024, 1024), 1, 0).unwrap();
        jailbreak::write(fs::File::create(folder.path().join("map.in")).unwrap(), &[case]).unwrap();
        assert_says(
            &jailbreak(folder.path(), "show map.in").assert().success(),
            &["--draw map.svg"],
        );
        jailbreak(folder.path(), "show map.in --svg map.svg").assert().success();
        assert!(fs::metadata(folder.path().join("map.svg")).unwrap().len() < 1 << 20);
    }
}
