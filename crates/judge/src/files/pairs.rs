//! Which files are test inputs, and which file holds the answers to each.
//!
//! | Input | Its answers |
//! |---|---|
//! | `a.in`, or any other `a.*` | `a.ans` or `a.out` |
//! | `input1.txt`, `sample_in.txt`, `a.in.1` | `output1.txt`, `sample_ans.txt`, `a.out.1` |
//! | `in/01.txt`, `input/input01.txt` | `out/01.txt`, `output/output01.txt` |

use std::ffi::OsStr;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Longest first, so that `input` is not taken for `in`.
const INPUT_WORDS: [&str; 3] = ["inputs", "input", "in"];

/// A file that says "answer" goes before one that says "output", which a wrong program may have written.
const ANSWER_WORDS: [&str; 8] =
    ["ans", "answer", "answers", "expected", "expected_output", "out", "output", "outputs"];

/// The file that holds the answers to `input`, if there is one.
pub fn answer_file(input: &Path) -> Option<PathBuf> {
    let beside = ["ans", "out"].map(|extension| input.with_extension(extension));
    first_file(beside, input).or_else(|| renamed_answer_file(input))
}

/// Whether `file`, met in a folder, is a test's input.
///
/// `a.in` and `input1.txt` always are. A name such as `logged-in.txt` is one only if it has answers.
pub fn is_input(file: &Path) -> bool {
    let lower = |part: Option<&OsStr>| part.unwrap_or_default().to_string_lossy().to_lowercase();
    let is_numbering = |c: char| c.is_ascii_digit() || "-_. ".contains(c);
    let stem = lower(file.file_stem());
    let extension = lower(file.extension());
    let is_text = extension == "txt" || extension.chars().all(is_numbering);
    let is_plainly_input = INPUT_WORDS.contains(&stem.trim_matches(is_numbering));
    (extension == "in" || is_text && (is_plainly_input || renamed_answer_file(file).is_some()))
        && !file.is_dir()
}

/// Looks under the names that say "output" where the file's name, or its folder's, says "input".
fn renamed_answer_file(input: &Path) -> Option<PathBuf> {
    let folder = input.parent()?;
    let name = input.file_name()?.to_str()?;
    let mut names = answer_names(name);
    first_file(names.iter().map(|name| folder.join(name)), input).or_else(|| {
        // A bare `01.txt`, run from inside `in/`, does not spell its folder.
        let whole = std::path::absolute(input).ok()?;
        let folder = if folder.file_name().is_some() { folder } else { whole.parent()? };
        let folders = answer_names(folder.file_name()?.to_str()?);
        names.push(name.to_owned());
        let folders = folders.iter().map(|other| folder.with_file_name(other));
        first_file(folders.flat_map(|other| names.iter().map(move |name| other.join(name))), input)
    })
}

fn first_file(candidates: impl IntoIterator<Item = PathBuf>, input: &Path) -> Option<PathBuf> {
    candidates.into_iter().find(|file| file != input && file.exists() && !file.is_dir())
}

/// `name` with its word for "input" replaced by each word for "answers", in the same letter case.
fn answer_names(name: &str) -> Vec<String> {
    let Some(span) = input_word(name) else { return Vec::new() };
    let capitals = name[span.clone()].bytes().take_while(u8::is_ascii_uppercase).count();
    let rename = |word: &str| {
        let (upper, lower) = word.split_at(if capitals > 1 { word.len() } else { capitals });
        format!("{}{}{lower}{}", &name[..span.start], upper.to_uppercase(), &name[span.end..])
    };
    ANSWER_WORDS.map(rename).into()
}

/// Where `name` last says "input", or has "in" as a word of its own.
fn input_word(name: &str) -> Option<Range<usize>> {
    let lower = name.to_ascii_lowercase();
    let is_letter = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_alphabetic);
    INPUT_WORDS.iter().find_map(|word| {
        let mut spans = lower.rmatch_indices(word).map(|(start, _)| start..start + word.len());
        spans.find(|span| {
            let starts_word = !is_letter(span.start.wrapping_sub(1))
                || name.as_bytes()[span.start].is_ascii_uppercase();
            *word != "in" || starts_word && !is_letter(span.end)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(names: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for file in names.iter().map(|name| folder.path().join(name)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        folder
    }

    #[test]
    fn inputs_find_their_answers_under_the_names_that_judges_use() {
        for [input, answers] in [
            ["a.in", "a.ans"],
            ["a.in", "a.out"],
            ["A.IN", "A.OUT"],
            ["input1.txt", "output1.txt"],
            ["Input_01.txt", "Answer_01.txt"],
            ["in1.txt", "ans1.txt"],
            ["sampleIn2.txt", "sampleOut2.txt"],
            ["testinput.txt", "testoutput.txt"],
            ["main.in.txt", "main.out.txt"],
            ["j.in.3", "j.out.3"],
            ["in/01.txt", "out/01.txt"],
            ["inputs/a.in", "outputs/a.out"],
            ["input/input00.txt", "output/output00.txt"],
        ] {
            let folder = folder_with(&[input, answers]);
            let [input, answers] = [input, answers].map(|name| folder.path().join(name));
            assert_eq!(answer_file(&input).as_ref(), Some(&answers));
            assert!(is_input(&input) && !is_input(&answers), "{input:?}");
        }
    }

    #[test]
    fn other_files_are_left_alone() {
        let names = ["logged-in.txt", "input.cpp", "output.cpp", "main.txt", "maout.txt"];
        let folder = folder_with(&[&names[..], &["input2.txt", "output1.txt"]].concat());
        assert!(!names.iter().any(|name| is_input(&folder.path().join(name))));
        let alone = folder.path().join("input2.txt");
        assert!(is_input(&alone) && answer_file(&alone).is_none());
    }
}
