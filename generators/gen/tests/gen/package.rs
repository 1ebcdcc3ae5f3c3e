//! `gen package`. `.ci/judge` also gives the packages to `verifyproblem`.

use std::collections::BTreeSet;
use std::fs;

use jailbreak::Problem;
use jailbreak_families::Sampler;
use snapbox::cmd::Command;

use crate::{generate, snapshot};

const PACKAGE: &str = "package --problem algospot --out .";

#[test]
#[ignore = "makes five packages"]
fn a_package_is_the_same_for_the_same_seed_and_replaces_only_its_own_files() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, root) = (folder.path(), folder.path().join("algospot"));
    generate(folder, PACKAGE).success();
    let first = snapshot(folder);
    assert_eq!(fs::read_dir(root.join("data/secret")).unwrap().count(), 2 * 57);
    assert!(String::from_utf8_lossy(&first["problem.yaml"]).contains("memory: 128"));
    assert!(String::from_utf8_lossy(&first["problem.yaml"]).contains("license: cc by\n"));
    assert_eq!(first["domjudge-problem.ini"], b"name=Algospot\ntimelimit=1\n");
    for name in ["problem.md", "problem.txt"] {
        assert_eq!(
            fs::read_to_string(root.join(name)).unwrap(),
            jailbreak_corpus::statement(Problem::Algospot)
        );
    }
    for (name, text) in first.iter().filter(|(name, _)| name.ends_with(".cpp")) {
        assert!(!String::from_utf8_lossy(text).contains("#include \""), "{name} needs a header");
    }

    fs::write(root.join("submissions/accepted/mine.py"), "mine").unwrap();
    generate(folder, &format!("{PACKAGE} --seed 2")).success();
    assert_ne!(snapshot(folder)["algospot.zip"], first["algospot.zip"]);
    generate(folder, PACKAGE).success();
    let mut again = snapshot(folder);
    assert!(again.remove("mine.py").is_some() && again == first);

    for file in [root.join("problem.yaml"), folder.join("algospot.zip")] {
        fs::write(&file, "edited").unwrap();
        let before = snapshot(folder);
        let name = file.file_name().unwrap().display();
        generate(folder, PACKAGE)
            .code(2)
            .stderr_eq(format!("[..]{name} was not written by gen[..]\n"));
        assert!(snapshot(folder) == before);
    }
}

/// Valid inputs, each of their one-byte changes, and inputs at and past each limit.
fn inputs(problem: Problem) -> BTreeSet<Vec<u8>> {
    let mut inputs = BTreeSet::new();
    let mut sampler = Sampler::new(problem, 1, "validator");
    for _ in 0..4 {
        let cases: Vec<_> = (0..problem.rules().cases.min(2)).map(|_| sampler.any(3..=4)).collect();
        let text = jailbreak_corpus::input_text(&cases);
        for at in 0..=text.len() {
            let (head, tail) = text.split_at(at);
            let rest = tail.get(1..).unwrap_or_default();
            inputs.extend([head.to_vec(), [head, rest].concat()]);
            inputs.extend(b"01 \n\r\0\xff+".map(|byte| [head, &[byte], tail].concat()));
            inputs.extend(b"012.*#$ ".map(|byte| [head, &[byte], rest].concat()));
        }
    }
    let sides = [0, 1, 2, 100, 101];
    for (first, second) in sides.into_iter().flat_map(|first| sides.map(|second| (first, second))) {
        let maze = ("0".repeat(first) + "\n").repeat(second);
        let prison = (".".repeat(second) + "\n").repeat(first).replacen('.', "$", 2);
        inputs.insert(format!("{first} {second}\n{maze}").into());
        inputs.insert(format!("1\n{first} {second}\n{prison}").into());
    }
    inputs.extend(sides.map(|count| format!("{count}\n{}", "2 2\n$$\n..\n".repeat(count)).into()));
    inputs.extend(["1\n3 3\n$**\n*$*\n**.\n", "4294967297\n2 2\n$$\n..\n"].map(Vec::from));
    inputs
}

#[test]
#[ignore = "needs g++"]
fn the_validators_agree_with_ours() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    generate(folder, "package --out .").success();
    for problem in Problem::ALL {
        let source = folder.join(format!("{problem}/input_validators/validate.cpp"));
        let validator = folder.join("validate.exe");
        Command::new("g++").args(["-O1", "-o"]).arg(&validator).arg(source).assert().success();
        let mut valid = 0;
        for input in inputs(problem) {
            let is_valid = jailbreak::validate(&input[..]).is_ok_and(|found| found == problem);
            fs::write(folder.join("input"), &input).unwrap();
            let mut command = std::process::Command::new(&validator);
            let run =
                command.stdin(fs::File::open(folder.join("input")).unwrap()).output().unwrap();
            let expected = if is_valid { 42 } else { 43 };
            assert_eq!(run.status.code(), Some(expected), "{}", input.escape_ascii());
            valid += usize::from(is_valid);
        }
        assert!(valid > 30);
    }
}
