//! The page, as text and in a real browser.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use jailbreak::Problem;
use jailbreak_compare::Comparison;
use jailbreak_compare::internal::{Results, readme_gallery};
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
    let cell = r#"0.050×<small>20.0 µs</small><small class="interval">19.6–20.4 µs</small>"#;
    assert_has(&page, &[cell, "then a hall", "Jailbreak, 100 × 100", "0-1 BFS"]);
    let reason = "deque wins: it takes fewer steps. It needs 200 queue pops of 5.0 ns each, \
                  where relax needs 5,000 queue pops of 4.0 ns each.";
    assert_has(&page, &[reason, "5,000 steps<small>× 4.0 ns</small>"]);
    assert!(!page.contains("http"), "the page needs nothing from the network");
}

#[test]
fn a_users_map_gets_its_pictures_and_facts_and_every_link_has_its_target() {
    let trap = jailbreak_families::family("relax-trap").unwrap();
    let case = trap.generate(Problem::Jailbreak, (30, 40), 1, 0).unwrap();
    let (folder, comparison) = (tempdir().unwrap(), Comparison::new().cases("mine", vec![case]));
    comparison.seconds(0.5).run(&folder).unwrap();
    let page = read(&folder, "index.html");
    let facts = [
        "30 × 40 cells",
        "a tile visit moves",
        "the floor shrinks to",
        "relax takes each cell",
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
        &readme_gallery(&results.lines[0]).unwrap(),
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
    for (width, height, is_phone) in [(375, 667, true), (1280, 720, false)] {
        let first_screen =
            ["#what", "#where", "#headline", "#contents", "#data [href='results.csv']"];
        let seen = visible(&page, (width, height), "h1", &first_screen);
        assert!(seen.values().all(Option::is_some), "{width} wide: {seen:?}");
        assert_has(seen["#what"].as_ref().unwrap(), &["deque", "0-1 BFS"]);

        let seen =
            visible(&page, (width, height), "#times h3", &["#times .interval", "#times .hint"]);
        assert_has(seen["#times .interval"].as_ref().expect("an interval is in view"), &["–", "s"]);
        assert_eq!(seen["#times .hint"].is_some(), is_phone);

        let names = "#times thead th";
        let seen = visible(&page, (width, height), "#times tbody:nth-of-type(3)", &[names]);
        assert_eq!(seen[names].as_deref(), Some("auto"), "{width} wide");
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
