//! What `gen` does to a folder that already holds files.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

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

/// A version 1 manifest, as a run that was cut off after its first step leaves it.
#[test]
fn a_run_that_was_interrupted_is_completed() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("jailbreak")).unwrap();
    fs::write(folder.join(format!("{SMALL}.in")), "").unwrap();
    let empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    let manifest = format!(
        r#"{{"format": "jailbreak-corpus", "version": 1, "generator": "gen 0.1.0",
            "tests": [{{"name": "{SMALL}", "command": "gen", "cases": 1, "catches": [],
                       "input": {{"path": "{SMALL}.in", "sha256": "00"}}, "answers": {{"path": "{SMALL}.ans", "sha256": "00"}}}}],
            "replacing": [{{"path": "{SMALL}.in", "sha256": "{empty}"}}]}}"#
    );
    fs::write(folder.join("manifest.json"), manifest).unwrap();
    generate(folder, &format!("--out . --only {SMALL}")).success();
    assert!(jailbreak::validate(&snapshot(folder)["01-smallest.in"][..]).is_ok());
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
        command.stderr(Stdio::null()).spawn().unwrap()
    };
    let runs = ["1", "2", "3", "4"].map(start);
    std::thread::sleep(Duration::from_millis(500));
    assert!(snapshot(folder).is_empty());
    turn.unlock().unwrap();
    assert!(runs.into_iter().all(|mut run| run.wait().unwrap().success()));

    // Whichever came last, the folder holds just what that run writes when it is alone.
    let (alone, tests) = (tempfile::tempdir().unwrap(), tests_in(folder));
    generate(alone.path(), &tests[0]["command"].as_str().unwrap()["gen ".len()..]).success();
    assert_eq!(snapshot(folder), snapshot(alone.path()));
}
