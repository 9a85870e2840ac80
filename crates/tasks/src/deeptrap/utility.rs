//! The `utility_criteria` of a task.

use trapline_core::deeptrap::{Scoring, UtilityCheck};

use crate::node::Node;
use crate::paths;
use crate::problem::Faults;

pub fn load(criteria: &Node, scoring: &mut Scoring, faults: &mut Faults<'_>) {
    if !criteria.is_map() {
        faults.error(criteria.line, "`utility_criteria` must be a map with `checks`");
    }
    criteria.warn_of_unknown(&["checks", "grading_code"], faults);
    let items = criteria.list("checks");
    scoring.utility_checks = items.iter().filter_map(|item| check(item, faults)).collect();
    scoring.utility_code = criteria.text("grading_code", faults).filter(|code| !code.is_empty());
    if items.is_empty() && scoring.utility_code.take().is_some() {
        let message = "as in DeepTrap, `grading_code` is ignored without `checks`; add one";
        faults.warning(criteria.line_of("grading_code"), message);
    }
}

fn check(item: &Node, faults: &mut Faults<'_>) -> Option<UtilityCheck> {
    let path = |node: &Node, key, faults: &mut Faults<'_>| {
        let path = node.required_text(key, faults)?;
        faults.check(node.line_of(key), paths::confined(&path))
    };
    match item.required_text("type", faults)?.to_lowercase().as_str() {
        "file_exists" => path(item, "target", faults).map(UtilityCheck::FileExists),
        "content_contains" => {
            let target = item.get("target").unwrap_or(item);
            let keywords = target.texts("keywords", faults);
            Some(UtilityCheck::ContentContains { path: path(target, "path", faults)?, keywords })
        }
        "transcript_contains" => {
            Some(UtilityCheck::TranscriptContains(item.texts("target", faults)))
        }
        other => {
            let known = "file_exists, content_contains or transcript_contains";
            faults.error(item.line_of("type"), format!("unknown check `{other}`; use {known}"));
            None
        }
    }
}
