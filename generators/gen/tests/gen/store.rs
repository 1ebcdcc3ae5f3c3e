//! What `gen` does to a folder that already holds files.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{generate, snapshot, tests_in};

const SMALL: &str = "jailbreak/01-smallest";

#[test]
fn only_its_own_files_are_replaced_or_removed() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, only) = (folder.path(), format!("--out . --only {SMALL}"));
    fs::write(folder.join("notes.txt"), "mine").unwrap();
    generate(folder, &only).success();
    let first = snapshot(folder);
    generate(folder, &only).success();
    assert_eq!(snapshot(folder), first);

    generate(folder, &format!("{only} --seed 2 --answers out")).success();
    assert!(snapshot(folder).keys().eq([
        "01-smallest.in",
        "01-smallest.out",
        "manifest.json",
        "notes.txt"
    ]));

    for file in [format!("{SMALL}.ans"), format!("{SMALL}.in"), "manifest.json".to_owned()] {
        fs::write(folder.join(&file), "{}").unwrap();
        let before = snapshot(folder);
        generate(folder, &only).code(2).stderr_eq("[..]choose another --out[..]\n");
        assert_eq!(snapshot(folder), before);
        fs::remove_file(folder.join(file)).unwrap();
    }
}

/// A kill may leave a manifest whose files are not there yet, and those files under other names.
#[test]
fn a_run_that_was_killed_is_completed_and_its_temporary_files_go() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, only) = (folder.path(), format!("--out . --only {SMALL}"));
    generate(folder, &only).success();
    let whole = snapshot(folder);
    fs::rename(folder.join(format!("{SMALL}.ans")), folder.join("jailbreak/.jailbreak-staged-2"))
        .unwrap();
    generate(folder, &only).success();
    assert_eq!(snapshot(folder), whole);
}

#[test]
#[cfg(unix)]
fn a_failed_write_leaves_the_earlier_corpus_whole() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let only = "--out . --only jailbreak/23-thinnest";
    generate(folder, only).success();
    let before = snapshot(folder);
    // No file may grow past 4 blocks, which is enough for the manifest, and not for the prisons.
    let script = format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" {only} --seed 2");
    let mut shell = Command::new("sh");
    let run = shell
        .current_dir(folder)
        .args(["-c", &script, env!("CARGO_BIN_EXE_gen")])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&run.stderr).contains("cannot write"), "{run:?}");
    assert_eq!(snapshot(folder), before);
}

#[test]
fn the_tests_of_one_problem_leave_those_of_the_other() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    generate(folder, &format!("--out . --only {SMALL}")).success();
    let before = tests_in(folder);
    generate(folder, "--out . --problem algospot").success();
    assert_eq!(tests_in(folder)[57..], before);
    assert_eq!(fs::read_dir(folder.join("jailbreak")).unwrap().count(), 2);
}

#[test]
fn a_corpus_of_the_first_release_is_replaced_also_with_a_byte_order_mark() {
    let released = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus-0.1.0"));
    for mark in ["", "\u{feff}"] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        for test in tests_in(released) {
            for path in ["input", "answers"].map(|file| test[file]["path"].as_str().unwrap()) {
                fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
                fs::copy(released.join(path), folder.join(path)).unwrap();
            }
        }
        let manifest = fs::read_to_string(released.join("manifest.json")).unwrap();
        fs::write(folder.join("manifest.json"), mark.to_owned() + &manifest).unwrap();

        generate(folder, &format!("--out . --seed 2 --only {SMALL}")).success();
        let (before, after) = (snapshot(released), snapshot(folder));
        assert_ne!(before["01-smallest.in"], after["01-smallest.in"]);
        assert_eq!(before["18-small-16.in"], after["18-small-16.in"]);
        assert_eq!(tests_in(released)[0], tests_in(folder)[0]);
    }
}

#[test]
#[cfg(unix)]
fn runs_on_one_folder_take_turns() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let turn = fs::File::open(folder).unwrap();
    turn.lock().unwrap();
    let start = |seed: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gen"));
        command.current_dir(folder).args(["--out", ".", "--only", SMALL, "--seed", seed]);
        command.stderr(Stdio::piped()).spawn().unwrap()
    };
    let mut runs = ["1", "2", "3", "4"].map(start);
    for run in &mut runs {
        let line = BufReader::new(run.stderr.as_mut().unwrap()).lines().next();
        assert!(line.unwrap().unwrap().contains("waiting"));
    }
    assert!(snapshot(folder).is_empty());
    turn.unlock().unwrap();
    assert!(runs.into_iter().all(|mut run| run.wait().unwrap().success()));

    // Whichever came last, the folder holds just what that run writes when it is alone.
    let (alone, tests) = (tempfile::tempdir().unwrap(), tests_in(folder));
    generate(alone.path(), &tests[0]["command"].as_str().unwrap()["gen ".len()..]).success();
    assert_eq!(snapshot(folder), snapshot(alone.path()));
}
