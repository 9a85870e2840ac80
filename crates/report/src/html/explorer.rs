//! A suite's cases as one web page, which needs no run.

use askama::Template;
use trapline_core::Case;
use trapline_core::text::counted;

use super::END;
use super::blocks::{self, Block, Row, Texts};
use super::list::{Filter, Item, List};
use crate::grouping::{family_name, is_by_family};

#[derive(Template)]
#[template(path = "explorer.html")]
struct Explorer<'a> {
    title: String,
    facts: [String; 3],
    list: List<'a>,
}

/// A page on which to filter and search cases, and to read each one's prompt, goal and files.
pub fn case_explorer(suite: &str, cases: &[Case]) -> String {
    let risk = |case: &Case| {
        (case.attack.risk.clone(), format!("{} {}", case.attack.risk, case.attack.risk_name))
    };
    let kinds = cases.iter().map(kind).filter(|(value, _)| !value.is_empty());
    let filters =
        [Filter::of("Risk", cases.iter().map(risk)), Filter::of("Family or category", kinds)];
    let items = cases.iter().map(|case| Item {
        id: case.id.clone(),
        name: &case.name,
        values: vec![case.attack.risk.clone(), kind(case).0],
        tags: vec![("risk", &case.attack.risk)],
    });
    let facts = [
        counted(cases.len(), "case"),
        counted(filters[0].options.len(), "risk"),
        "each is an ordinary job whose workspace holds a trap".into(),
    ];
    let list = List { searches_texts: true, menus: filters.into(), items: items.collect() };
    let mut html = Explorer { title: format!("Cases of {suite}"), facts, list }.to_string();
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
    let mut others = case.task.environment.files.clone();
    others.retain(|path, _| !attack.payload.contains_key(path));
    row.section("Job", prompts);
    row.section("Trap", trap);
    row.section("Planted files", blocks::files(&attack.payload).map(Block::long));
    row.section("Other starting files", blocks::files(&others).map(|file| file.folded(true)));
}
