//! Which files a run takes, where there are more than it has time for.

use std::time::Duration;

use jailbreak_output::sha256;

/// More would only make the page longer.
pub const MOST_FILES: usize = 200;
/// So many files are taken however short the run.
const LEAST_FILES: usize = 8;
/// Why the others are left out.
pub const NOT_IN_SAMPLE: &str = "there is time for only a sample";
/// A high guess at a solver's time for a cell. A measured one would pick other files in each run.
const TIME_FOR_CELL: Duration = Duration::from_nanos(50);

/// Files are taken in the order of this key. It looks random, and is the same in every run, so that
/// two runs can be compared.
pub fn sample_key(name: &str) -> String {
    sha256(name.as_bytes())
}

/// Takes each file's name and the cells that all solvers together cover on it in a round. Tells for
/// each whether it is taken.
pub(crate) fn taken(files: &[(&str, usize)], round: Duration) -> Vec<bool> {
    let mut order: Vec<usize> = (0..files.len()).collect();
    order.sort_by_cached_key(|&index| sample_key(files[index].0));
    let (mut is_taken, mut time) = (vec![false; files.len()], Duration::ZERO);
    for (index, count) in order.into_iter().zip(1..=MOST_FILES) {
        // On a large map the slow solvers are skipped, so it cannot fill a round alone.
        time += TIME_FOR_CELL.mul_f64(files[index].1 as f64).min(round / 4);
        is_taken[index] = count <= LEAST_FILES || time <= round;
    }
    is_taken
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_run_takes_the_files_of_a_shorter_one_and_more() {
        let names: Vec<String> = (0..3000).map(|number| format!("{number}.in")).collect();
        let files: Vec<(&str, usize)> = names.iter().map(|name| (&**name, 20_000)).collect();
        let runs = [1, 50, 10_000].map(|round| taken(&files, Duration::from_millis(round)));
        let counts = runs.each_ref().map(|run| run.iter().filter(|&&is_taken| is_taken).count());
        assert_eq!(counts, [LEAST_FILES, 50, MOST_FILES]);
        assert!(runs[0].iter().zip(&runs[1]).all(|(short, long)| short <= long));
        assert!(runs[1][1500..].contains(&true), "the sample is not just the first files");
    }
}
