//! The page, as text and in a real browser.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use jailbreak::Problem;
use jailbreak_compare::Comparison;
use jailbreak_compare::unstable::{Entry, Line, Results, readme_gallery};
use tempfile::tempdir;

use crate::{assert_has, made_up, read, reported};

const PUBLISHED: &str = "../../results/published";

#[test]
fn a_cell_shows_its_ratio_time_and_interval_and_a_family_its_sentence() {
    let mut results = made_up(&["deque", "relax"], &[("relax-trap", &[1000.0, 20_000.0])]);
    results.lines[0].entries[0].steps_per_cell = Some(0.02);
    results.lines[0].entries[1].steps_per_cell = Some(0.5);
    let (_, folder) = reported(&results, None).unwrap();
    let page = read(&folder, "index.html");
    let cell = "0.0500×<small>0.0486–0.0514</small><small>20.0 µs ±2%</small>";
    assert_has(&page, &[cell, "then a hall", "Jailbreak, 100 × 100", "0-1 BFS"]);
    let reason = "deque wins. It is 20.0× as fast as relax, mainly because it takes fewer steps. \
                  Steps: 200 against 5,000 (25.0×). Time of a step: 5.0 ns against 4.0 ns (0.800×).";
    assert_has(&page, &[reason, "5,000<small>queue pops</small><small>4.0 ns each</small>"]);
    assert!(!page.contains("href=\"../"), "the folder can be served alone");
    assert!(!page.contains("http"), "the page needs nothing from the network");
}

#[test]
fn the_reason_names_the_factor_that_decides() {
    for (cells, steps_per_cell, cause) in [
        (7.0, 0.001, "it reaches fewer cells. Cells reached: 7 against 7,000 (1000×)."),
        (
            9000.0,
            0.1,
            "it takes fewer steps for a cell. Cells reached: 9,000 against 7,000 (0.778×).",
        ),
        (7000.0, 0.9, "its steps are quicker."),
    ] {
        let mut results = made_up(&["bitset", "deque"], &[("noise", &[100.0, 900.0])]);
        let figures = [(cells, steps_per_cell), (7000.0, 1.0)];
        for (entry, (cells, steps)) in results.lines[0].entries.iter_mut().zip(figures) {
            (entry.cells_reached, entry.steps_per_cell) = (Some(cells), Some(steps));
        }
        let page = read(&reported(&results, None).unwrap().1, "index.html");
        assert_has(&page, &[&format!("It is 9.00× as fast as deque, mainly because {cause}")]);
    }
}

/// Each cause that the page may give, and by how much it favours `own` over `other`.
fn causes(line: &Line, own: &Entry, other: &Entry) -> Vec<([&'static str; 2], f64)> {
    let steps = line.steps(other).unwrap() / line.steps(own).unwrap();
    let time = other.nanoseconds().unwrap() / own.nanoseconds().unwrap();
    let mut causes = vec![(["its steps are quicker", "its steps are slower"], time / steps)];
    match own.cells_reached.zip(other.cells_reached).map(|(own, other)| other / own) {
        Some(cells) => causes.extend([
            (["it reaches fewer cells", "it reaches more cells"], cells),
            (["it takes fewer steps for a cell", "it takes more steps for a cell"], steps / cells),
        ]),
        None => causes.push((["it takes fewer steps", "it takes more steps"], steps)),
    }
    causes
}

#[test]
fn on_every_published_workload_the_named_factor_is_the_largest_and_points_the_right_way() {
    let results = Results::load(Path::new(PUBLISHED)).unwrap();
    let page = read(PUBLISHED, "index.html");
    let between = |text: &'_ str, start: &str, end: &str| -> Option<String> {
        Some(text.split_once(start)?.1.split_once(end)?.0.to_owned())
    };
    let mut losses = 0;
    for line in results.lines.iter().filter(|line| line.info.job.compares_solvers()) {
        let link = format!("rowspan=\"2\"><a href=\"#search-{}\"", line.info.label());
        let reason = between(&page, &link, "</tbody>").unwrap();
        let largest_cause = |faster: &str, slower: &str| {
            let causes = causes(line, line.entry(faster).unwrap(), line.entry(slower).unwrap());
            let (words, ratio) = causes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            assert!(ratio >= 1.0, "{reason}");
            words
        };
        let methods = line.entries.iter().filter(|it| it.contender != "auto");
        let times = methods.filter_map(|it| Some((it.nanoseconds()?, &it.contender)));
        let winner = times.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
        let rival = between(&reason, "× as fast as ", ", mainly").unwrap();
        let cause = format!("{rival}, mainly because {}.", largest_cause(winner, &rival)[0]);
        assert_has(&reason, &[&format!("{winner} wins"), &cause]);
        if let Some((before, after)) = reason.split_once(" loses to ") {
            let cause = largest_cause(winner, before.rsplit(' ').next().unwrap())[1];
            assert!(after.starts_with(&format!("{winner}, mainly because {cause} (")), "{reason}");
            losses += 1;
        }
    }
    assert!(losses > 0, "no method wins everywhere");
}

#[test]
fn a_users_map_gets_its_pictures_and_facts_and_every_link_has_its_target() {
    let trap = jailbreak_families::family("relax-trap").unwrap();
    let case = trap.generate(Problem::Jailbreak, (30, 40), 1, 0).unwrap();
    let (folder, comparison) = (tempdir().unwrap(), Comparison::new().cases("mine", vec![case]));
    comparison.seconds(0.01).run(&folder).unwrap();
    let page = read(&folder, "index.html");
    let facts = [
        "30 × 40 cells",
        "Nanoseconds on a cell:",
        "Cells reached: ",
        "× as fast as deque</figcaption>",
        "relax takes the most steps for a cell",
        "auto chose",
    ];
    assert_has(&page, &facts);
    assert!(page.matches("data:image/png").count() >= 5);
    for link in page.split("href=\"#").skip(1) {
        assert_has(&page, &[&format!("id=\"{}\"", link.split('"').next().unwrap())]);
    }

    let results = Results::load(folder.path()).unwrap();
    assert!(
        page == read(&reported(&results, None).unwrap().1, "index.html"),
        "the files hold it all"
    );
    assert_has(
        &readme_gallery(&results, "mine", &["deque"]).unwrap(),
        &["Jailbreak on mine, 30 × 40", "<image "],
    );
}

#[test]
fn the_published_page_is_what_its_results_give() {
    let (_, folder) = reported(&Results::load(Path::new(PUBLISHED)).unwrap(), None).unwrap();
    for file in ["index.html", "ranking.svg"] {
        let same = read(PUBLISHED, file) == read(&folder, file);
        assert!(same, "run `cargo run --bin report -- results/published`");
    }
    assert!(read(PUBLISHED, "index.html").len() < 1_000_000);
}

#[test]
#[ignore = "needs chromium on the PATH, or in CHROMIUM"]
fn in_a_browser_the_first_screen_explains_the_page_and_an_interval_is_visible() {
    let (_, folder) = reported(&Results::load(Path::new(PUBLISHED)).unwrap(), None).unwrap();
    let page = read(&folder, "index.html");
    for (width, height, is_phone) in [(320, 720, true), (1280, 720, false)] {
        let first_screen =
            ["#what", "#where", "#headline", "#contents", "#data [href='results.csv']"];
        let seen = visible(&page, (width, height), "h1", &first_screen);
        assert!(seen.values().all(Option::is_some), "{width} wide: {seen:?}");
        assert_has(seen["#what"].as_ref().unwrap(), &["deque", "0-1 BFS"]);

        // A row's name stands beside its figures, and the solvers' names are in view.
        let row = "#times tbody:nth-of-type(3)";
        let [name, last] = ["th", "td:last-child small"].map(|part| format!("{row} {part}"));
        let seen = visible(&page, (width, height), row, &[&name, &last, "#times thead th"]);
        assert!(seen[&name].is_some(), "{width} wide");
        assert_has(seen[&last].as_ref().expect("an interval is in view"), &["–"]);
        assert_eq!(seen["#times thead th"].as_deref(), (!is_phone).then_some("auto"));
    }
}

/// Scrolls to `anchor`, and gives the text of each selector's first match if all of it is in view.
fn visible(
    page: &str,
    (width, height): (u32, u32),
    anchor: &str,
    selectors: &[&str],
) -> HashMap<String, Option<String>> {
    // A window cannot be as narrow as a phone, but a frame can.
    let probe = format!(
        r#"<meta charset="utf-8"><iframe width="{width}" height="{height}"></iframe><script>
        const frame = document.querySelector("iframe");
        frame.onload = () => {{
            const page = frame.contentDocument;
            page.querySelector({anchor:?}).scrollIntoView();
            document.body.textContent = JSON.stringify(Object.fromEntries({selectors:?}.map(selector => {{
                const element = page.querySelector(selector), box = element.getBoundingClientRect();
                const fits = box.height > 0 && box.top > -1 && box.bottom <= {height}
                    && box.left >= 0 && box.right <= {width} && page.body.scrollWidth <= {width};
                return [selector, fits ? element.innerText : null];
            }})));
        }};
        frame.src = "index.html";</script>"#
    );
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("index.html"), page).unwrap();
    fs::write(folder.path().join("probe.html"), probe).unwrap();

    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-sync"]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
    ]);
    chromium.args(["--allow-file-access-from-files", "--dump-dom"]);
    chromium.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    // Chromium refuses to start its sandbox as root.
    if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        chromium.arg("--no-sandbox");
    }
    let output = chromium.arg(folder.path().join("probe.html")).output().expect("chromium starts");
    let document = String::from_utf8_lossy(&output.stdout);
    let body = document.split_once("<body>").and_then(|(_, rest)| rest.split_once("</body>"));
    let answer = body.and_then(|(json, _)| serde_json::from_str(json).ok());
    answer.unwrap_or_else(|| panic!("{document}{}", String::from_utf8_lossy(&output.stderr)))
}
