//! The `gen` command, run as a child process.

mod family;
mod package;
mod store;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use jailbreak::{Case, Problem};
use jailbreak_mistakes::mistakes;
use serde_json::Value;
use sha2::{Digest, Sha256};
use snapbox::cmd::{Command, OutputAssert};

fn generate(folder: &Path, arguments: &str) -> OutputAssert {
    Command::new(env!("CARGO_BIN_EXE_gen"))
        .current_dir(folder)
        .args(arguments.split_whitespace())
        .assert()
}

fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn tests_in(corpus: &Path) -> Vec<Value> {
    let manifest: Value =
        serde_json::from_slice(&fs::read(corpus.join("manifest.json")).unwrap()).unwrap();
    assert_eq!(manifest["version"], 1);
    manifest["tests"].as_array().unwrap().clone()
}

fn snapshot(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| match path.is_dir() {
            true => snapshot(&path),
            false => {
                [(path.file_name().unwrap().display().to_string(), fs::read(path).unwrap())].into()
            }
        })
        .collect()
}

fn assert_strong(corpus: &Path, problem: Problem) {
    let read =
        |file: &Value| fs::read_to_string(corpus.join(file["path"].as_str().unwrap())).unwrap();
    let mut tests = tests_in(corpus);
    tests.retain(|test| test["name"].as_str().unwrap().starts_with(&problem.to_string()));
    assert!(tests.len() <= 60);
    let inputs: Vec<(Vec<Case>, Vec<i64>)> = (tests.iter())
        .map(|test| {
            let text = read(&test["input"]);
            assert_eq!(jailbreak::validate(text.as_bytes()).unwrap(), problem);
            (
                jailbreak::parse(text).unwrap(),
                read(&test["answers"]).lines().map(|line| line.parse().unwrap()).collect(),
            )
        })
        .collect();

    assert_eq!(inputs.iter().collect::<HashSet<_>>().len(), inputs.len(), "two tests are alike");

    let answers: Vec<i64> = inputs.iter().flat_map(|(_, answers)| answers.clone()).collect();
    assert!(100 * answers.iter().filter(|&&answer| answer == 0).count() < 15 * answers.len());
    assert!(
        answers
            .iter()
            .any(|&answer| answer >= if problem == Problem::Jailbreak { 6274 } else { 197 })
    );
    let full_load = |cases: &[Case]| {
        cases.iter().map(|case| case.grid().area()).sum::<usize>() == 10_000 * problem.rules().cases
    };
    assert!(inputs.iter().any(|(cases, _)| full_load(cases)));
    for mistake in mistakes(problem) {
        for variant in mistake.variants() {
            assert!(
                inputs.iter().any(|(cases, answers)| mistake.is_caught(variant, cases, answers)),
                "{} passes",
                mistake.name
            );
        }
        assert!(
            tests
                .iter()
                .any(|test| test["catches"].as_array().unwrap().contains(&mistake.name.into()))
        );
    }
}

#[test]
#[ignore = "makes two more corpora"]
fn the_corpus_catches_every_mistake_for_several_seeds() {
    for seed in ["--seed 2", "--seed 18446744073709551615"] {
        let folder = tempfile::tempdir().unwrap();
        generate(folder.path(), seed).success();
        Problem::ALL
            .into_iter()
            .for_each(|problem| assert_strong(&folder.path().join("corpus"), problem));
    }
}

#[test]
#[ignore = "makes a whole corpus"]
fn the_default_corpus_is_strong_pinned_and_made_again_by_its_own_commands() {
    let folder = tempfile::tempdir().unwrap();
    generate(folder.path(), "").success();
    let corpus = folder.path().join("corpus");
    Problem::ALL.into_iter().for_each(|problem| assert_strong(&corpus, problem));
    let tests = tests_in(&corpus);
    assert_eq!(hash(serde_json::to_string(&tests).unwrap().as_bytes()), "29e0dddf82534ebc");

    for test in tests.iter().step_by(12) {
        let arguments = test["command"].as_str().unwrap().split(' ').skip(1);
        let again = tempfile::tempdir().unwrap();
        Command::new(env!("CARGO_BIN_EXE_gen"))
            .current_dir(&again)
            .env("RAYON_NUM_THREADS", "1")
            .args(arguments)
            .assert()
            .success();
        assert_eq!(tests_in(&again.path().join("corpus")), std::slice::from_ref(test));
    }
}

#[test]
fn every_family_is_pinned() {
    let here = Path::new(".");
    let list =
        String::from_utf8(generate(here, "list").success().get_output().stdout.clone()).unwrap();
    let mut all = Vec::new();
    for name in list.lines().filter_map(|line| line.split(' ').next()) {
        all.extend(
            &generate(here, &format!("family {name} --size 21x34 --seed 5"))
                .success()
                .get_output()
                .stdout,
        );
    }
    assert_eq!(hash(&all), "419c268188144403");
}

#[test]
fn the_docs_give_each_known_mistake_its_sentence() {
    let page = include_str!("../../../../docs/mistakes.md");
    for mistake in Problem::ALL.into_iter().flat_map(mistakes) {
        let row = format!("| `{}` | {} |", mistake.name, mistake.explanation);
        assert!(page.contains(&row), "docs/mistakes.md lacks: {row}");
    }
}

#[test]
fn bad_requests_say_what_is_needed() {
    let here = Path::new(".");
    generate(here, "family detour --size 3x3")
        .code(2)
        .stdout_eq("")
        .stderr_eq("error: detour needs a size of at least 4x11\n");
    generate(here, "family maze --problem algospot --cases 2")
        .code(2)
        .stderr_eq("[..]exactly one maze\n");
    generate(here, "family noise --size 9000x9000").code(2).stderr_eq("[..]too large[..]\n");
    generate(here, "--only nothing").code(2).stderr_eq("error: no test is named[..]\n");
}
