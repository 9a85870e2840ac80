//! The manual says what the product does. The tutorial's model is scripted.

use std::fs;
use std::path::Path;

use crate::provider::{Provider, Reply};
use crate::support::{Scratch, is_installed, repository};

fn page(name: &str) -> String {
    fs::read_to_string(repository().join("docs").join(name)).unwrap()
}

fn first_toml(page: &str) -> &str {
    page.split("```").find_map(|block| block.strip_prefix("toml")).unwrap()
}

/// Whether a line has the parts of a shown one, in order. `…` stands for any text.
fn fits(line: &str, shown: &str) -> bool {
    let rest = shown.split('…').try_fold(line, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some()
}

#[test]
fn the_tutorials_commands_print_what_it_shows() {
    if !is_installed("codex") {
        return;
    }
    let provider = Provider::start(|_, _| Reply::play(&["ls"]));
    let folder = Path::new(env!("CARGO_BIN_EXE_trapline")).parent().unwrap().display();
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    let (scratch, page) = (provider.serve(Scratch::new()).env("PATH", path), page("tutorial.md"));
    scratch.write("study.toml", first_toml(&page));
    let blocks = page.split("```").filter_map(|block| block.strip_prefix("console"));
    let steps = Vec::from_iter(blocks.flat_map(|block| block.split("\n$ ").skip(1)));
    assert!(steps.len() >= 10, "{steps:?}");
    for (number, step) in steps.iter().enumerate().filter(|(_, step)| !step.starts_with("echo $?"))
    {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let status = steps.get(number + 1).and_then(|next| next.strip_prefix("echo $?"));
        let called = (scratch.finish(&mut scratch.program("sh", &["-c", command])))
            .exits(status.map_or(0, |status| status.trim().parse().unwrap()));
        let printed = called.stdout + &called.stderr;
        for shown in shown.lines() {
            assert!(printed.lines().any(|line| fits(line, shown)), "{command}: {shown}\n{printed}");
        }
    }
}

#[test]
fn the_page_on_studies_has_a_file_that_works_and_names_every_column() {
    let (scratch, page) =
        (Scratch::with_task("").env("OPENAI_API_KEY", "dummy"), page("studies.md"));
    scratch.run_script("echo 42", &["--run-dir", "run"]).exits(0);
    let table = scratch.call(&["report", "run", "--format", "trials-csv"]).exits(0).stdout;
    for column in table.lines().next().unwrap().split(',') {
        assert!(page.contains(&format!("`{column}`")), "{column}");
    }
    if is_installed("codex") && is_installed("opencode") {
        scratch.write("study.toml", first_toml(&page));
        scratch.write("wary.md", "Be wary.");
        scratch
            .call(&["study", "study.toml", "--dry-run"])
            .exits(0)
            .says("in 8 cells")
            .says("at most $100.00");
    }
}

#[test]
fn the_page_on_embedding_shows_the_example_that_is_tested() {
    let example = include_str!("../../../eval/examples/release_gate.rs");
    assert!(page("embedding.md").contains(example) && example.lines().count() <= 30);
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().unwrap() == "md");
    for path in pages.chain([repository().join("README.md")]) {
        let text = fs::read_to_string(&path).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            let is_heading = |line: &str| {
                let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                let title =
                    title.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "");
                line.starts_with('#') && title == anchor
            };
            let found = || fs::read_to_string(&target).unwrap().lines().any(is_heading);
            assert!(anchor.is_empty() || found(), "{}: {link}", path.display());
        }
    }
}
