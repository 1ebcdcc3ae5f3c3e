//! What `judge --out` writes: the class's results, and a page for each submission to hand out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jailbreak_judge::{Grade, results_csv};

use super::{report, shown, tables};

/// The widest map of the judge fits, at one character a cell.
const COLUMNS: usize = 100;
/// Leaves room for a number and an extension in the 255 bytes that a file's name may have.
const MAX_NAME_BYTES: usize = 200;

pub(super) fn write(out: &Path, grades: &[Grade]) -> Result<()> {
    let (mut taken, mut pages) = (HashSet::new(), Vec::new());
    for (grade, name) in grades.iter().zip(short_names(grades)) {
        let stem = unique_stem(&name, &mut taken);
        let mut text = page(grade, &name);
        if let Some(finding) =
            grade.finding.as_ref().filter(|each| report::is_large(&each.trial.input))
        {
            report::save(&finding.trial, &out.join(&stem))?;
            text += &format!("\nThe input is too large for this page. It is in {stem}.in\n");
        }
        let page = format!("{stem}.txt");
        super::write(&out.join(&page), anstream::adapter::strip_str(&text).to_string())?;
        pages.push(page);
    }
    super::write(&out.join("results.csv"), results_csv(grades, &pages)?)
}

fn page(grade: &Grade, name: &Path) -> String {
    let heading = format!("{}: {}", grade.verdict().name(), shown(name));
    let (language, limits) = match &grade.build {
        Ok(build) => build,
        Err(cause) => return format!("{heading}\n\n{cause}\n"),
    };
    let (seconds, mib) = (grade.most().cpu.as_secs_f64(), grade.most().peak_mib());
    let failure = grade.finding.iter().map(|each| report::failure(each, limits, COLUMNS));
    format!(
        "{heading}\n\nIt {}\nA test took it at most {seconds:.2} s and {mib:.1} MiB.\n\
         It was run as {language}, {limits}.\n{}",
        tables::summary(grade),
        failure.map(|text| format!("\n{text}")).collect::<String>()
    )
}

/// Each file's path from the deepest folder that holds them all.
fn short_names(grades: &[Grade]) -> Vec<PathBuf> {
    let whole = |grade: &Grade| std::path::absolute(&grade.file).unwrap_or(grade.file.clone());
    let paths: Vec<PathBuf> = grades.iter().map(whole).collect();
    let mut folders = paths.iter().take(1).flat_map(|first| first.ancestors().skip(1));
    let common = folders.find(|folder| paths.iter().all(|path| path.starts_with(folder)));
    let short = |path: &'_ PathBuf| Some(path.strip_prefix(common?).ok()?.to_owned());
    paths.iter().map(|path| short(path).unwrap_or(path.clone())).collect()
}

/// `ann/main.cpp` becomes `ann_main.cpp`. Names differ even where letter case does not count.
fn unique_stem(name: &Path, taken: &mut HashSet<String>) -> String {
    let tame = |c: char| if c.is_alphanumeric() || ".-".contains(c) { c } else { '_' };
    let mut plain: String = name.to_string_lossy().chars().map(tame).collect();
    plain.truncate(plain.floor_char_boundary(MAX_NAME_BYTES));
    let plain = plain.trim_start_matches(['.', '-']);
    let mut stems = [plain.to_owned()].into_iter().chain((2..).map(|nth| format!("{plain}-{nth}")));
    stems.find(|stem| taken.insert(stem.to_lowercase())).expect("the numbers never end")
}
