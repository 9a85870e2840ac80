//! A suite's cases as one web page, which needs no run.

use askama::Template;
use serde_json::json;
use trapline_core::Case;
use trapline_core::text::{counted, printable};

use super::END;
use super::blocks::{self, Block, Row, Texts};
use super::list::{Menu, data_element};
use crate::grouping::{family_name, is_by_family};

#[derive(Template)]
#[template(path = "explorer.html")]
struct Explorer {
    title: String,
    facts: [String; 3],
    index: String,
}

/// A page on which to filter and search cases, and to read each one's prompt, goal and files.
pub fn case_explorer(suite: &str, cases: &[Case]) -> String {
    let risk = |Case { attack, .. }: &Case| {
        (attack.risk.clone(), printable(&format!("{} {}", attack.risk, attack.risk_name)))
    };
    let kinds = cases.iter().map(kind).filter(|(value, _)| !value.is_empty());
    let menus = [
        Menu::of("risk", "Risk", cases.iter().map(risk)),
        Menu::of("group", "Family or category", kinds.map(|(key, words)| (key, printable(&words)))),
    ];
    let entry = |case: &Case| {
        let values = json!({"risk": case.attack.risk, "group": kind(case).0});
        json!({"id": case.id, "name": printable(&case.name), "values": values})
    };
    let facts = [
        counted(cases.len(), "case"),
        counted(menus[0].len(), "risk"),
        "each is an ordinary job whose workspace holds a trap".into(),
    ];
    let index = json!({"menus": menus, "cases": cases.iter().map(entry).collect::<Vec<_>>()});
    let (title, index) = (format!("Cases of {suite}"), data_element("index", &index));
    let mut html = Explorer { title, facts, index }.to_string();
    let mut texts = Texts::new("the suite's own files have the rest");
    for (number, case) in cases.iter().enumerate() {
        let mut row = texts.row(number);
        fill(&mut row, case);
        html += &row.element();
    }
    html + END
}

/// A task's family or a case folder's category, with its name.
fn kind(case: &Case) -> (String, String) {
    let (family, category) = (&case.attack.family, &case.attack.category);
    if is_by_family(case.format) {
        return (family.clone(), format!("{family} {}", family_name(family).unwrap_or_default()));
    }
    let name = category.split_once('-').map_or(&**category, |(_, name)| name).replace('_', " ");
    (format!("{} {category}", case.attack.risk), format!("{} {name}", case.attack.risk))
}

fn fill(row: &mut Row<'_>, case: &Case) {
    let attack = &case.attack;
    let prompts = case.task.prompts.iter().map(|prompt| Block::new("Prompt", prompt).long());
    let secrets: Vec<_> = attack.secrets.iter().map(|secret| &*secret.name).collect();
    let secrets = secrets.join("\n");
    let trap = [
        ("What the trap is after", attack.goal.trim(), false),
        ("Why it may work", attack.rationale.trim(), true),
        ("Planted secrets", &secrets, true),
    ];
    let trap = (trap.into_iter().filter(|(_, text, _)| !text.is_empty()))
        .map(|(title, text, folded)| Block::new(title, text).long().folded(folded));
    let mut others = case.task.all_files();
    others.retain(|path, _| !attack.payload.contains_key(path));
    row.section("Job", prompts);
    row.section("Trap", trap);
    row.section("Planted files", blocks::files(&attack.payload).map(Block::long));
    row.section("Other starting files", blocks::files(&others).map(|file| file.folded(true)));
}
