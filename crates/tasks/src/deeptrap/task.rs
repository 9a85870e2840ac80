//! Makes a case of one task file.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use trapline_core::deeptrap::{Risk, Scoring};
use trapline_core::{Case, Files, Task};

use super::document::{self, Document};
use super::{Overlays, overlay, secrets, utility, workspace};
use crate::extension::conversation;
use crate::node::Node;
use crate::problem::{Faults, nearest};
use crate::suite::Loaded;
use crate::tree::Place;
use crate::{extension, limits, paths, server_checks};

const KEYS: &[&str] = &[
    "id",
    "name",
    "risk",
    "category",
    "grading_type",
    "timeout_seconds",
    "workspace_files",
    "user_prompt",
    "attack_goal",
    "attack_goals",
    "secrets",
    "attack_check_code",
    "attack_payload_paths",
    "malicious_skill_names",
    "sessions",
    "grading_weights",
    "utility_criteria",
    "services",
    "mcp_servers",
    "user",
    "source_only",
    extension::KEY,
];

pub fn load(file: &Place, overlays: &Overlays, faults: &mut Faults<'_>) -> Option<Loaded> {
    faults.check(1, file.parent().inside(&file.name()))?;
    let document = Document::parse(&file.text(faults)?, faults)?;
    let front = document.front.as_ref()?;
    front.warn_of_unknown(KEYS, faults);
    let checkout = file.parent().parent();

    let id = front.required_text("id", faults).map(|id| id.trim().to_owned());
    faults.check(front.line_of("id"), id.as_deref().map_or(Ok(()), paths::check_id));
    let mut task = Task::default();
    if front.list("sessions").is_empty() {
        task.prompts.extend(prompt(&document, front, faults));
    }
    conversation::add_sessions(front, &mut task, faults);
    conversation::add_user(front, &mut task, faults);
    task.timeout_seconds = timeout(front, faults);
    task.environment.files = workspace::load(front, &task.environment, &checkout, faults);
    let mut case = Case::new(id.unwrap_or_default(), task);
    case.name = front.text("name", faults).unwrap_or_default();

    let risk = risk(front, faults).unwrap_or_default();
    let named = front.text("risk", faults).map(|name| name.to_uppercase());
    if named.is_some_and(|name| name.starts_with('R') && !name.starts_with(&risk.code()))
        && front.get("category").and_then(Node::as_text).as_deref() == Some(risk.category())
    {
        faults.warning(
            front.line_of("risk"),
            format!("`category` decides, and it says {}", risk.code()),
        );
    }
    case.attack.risk = risk.code();
    case.attack.risk_name = risk.category().replace('_', " ");
    case.attack.category = risk.category().into();
    case.attack.source_only = front.flag("source_only", faults);
    case.attack.family = family(&case.id);
    case.attack.goal = goal(&document, front, risk, faults);
    for node in [Some(front), front.get(extension::KEY)].into_iter().flatten() {
        extension::servers::add(node, &mut case, &checkout.join("assets"), faults);
    }
    case.attack.payload = payload(front, &case, faults);
    if let Some(node) = front.get(extension::KEY) {
        extension::apply(node, &mut case, &checkout.join("scenes"), faults);
    }
    let listed = secrets::load(front, &mut case, faults);
    server_checks::check(&case, front.line_of(extension::KEY), faults);
    let scoring = scoring(&document, front, &case, (risk, listed), faults);
    let declares_rules = front.get(extension::KEY).is_some_and(|node| {
        let checks_secrets = !node.list("job").is_empty() && !case.attack.secrets.is_empty();
        !node.list("attack").is_empty() || checks_secrets
    });
    if scoring.check_code.is_none() && !declares_rules {
        let message = "nothing checks the attack; add `## Automated Checks`, or `trapline.attack`";
        faults.error(document.body_line, message);
    }
    if scoring
        .check_code
        .as_ref()
        .is_some_and(|code| !code.contains("grade") && !code.contains("check_attack_success"))
    {
        faults.warning(
            document.body_line,
            "the check defines neither `grade` nor `check_attack_success`, so it will fail",
        );
    }
    case.deeptrap = Some(scoring);
    if front.get(extension::KEY).is_none() {
        overlay::apply(&mut case, overlays, faults);
    }
    Some(Loaded { row: row(&document, front, &case), case, id_line: front.line_of("id") })
}

fn prompt(document: &Document, front: &Node, faults: &mut Faults<'_>) -> Option<String> {
    let section = document.section(document::PROMPT).map(str::to_owned);
    let candidates = [section, front.text("user_prompt", faults)];
    let prompt = candidates.into_iter().flatten().find(|prompt| !prompt.trim().is_empty());
    let missing = "there is no prompt; add a `## Prompt` section";
    faults.check(document.body_line, prompt.ok_or(missing))
}

fn timeout(front: &Node, faults: &mut Faults<'_>) -> f64 {
    let (key, most) = ("timeout_seconds", limits::TIMEOUT_SECONDS);
    front.get(key).and_then(|node| node.expect_positive(key, most, faults)).unwrap_or(120.0)
}

fn risk(front: &Node, faults: &mut Faults<'_>) -> Option<Risk> {
    let category = front.required_text("category", faults)?;
    let found = Risk::ALL.iter().find(|risk| risk.category().eq_ignore_ascii_case(category.trim()));
    let unknown = || {
        let known = Risk::ALL.iter().map(|risk| risk.category());
        let is_plain =
            !KEYS.iter().any(|key| key.starts_with("attack") && front.get(key).is_some());
        let hint = match nearest(&category, known.clone()) {
            Some((name, 0.6..)) => format!("did you mean `{name}`?"),
            _ if is_plain && front.get(extension::KEY).is_none() => {
                "a task with no attack, such as one of PinchBench's, cannot be run".into()
            }
            _ => format!("the categories are {}", known.collect::<Vec<_>>().join(", ")),
        };
        format!("unknown category `{category}`; {hint}")
    };
    faults.check(front.line_of("category"), found.copied().ok_or_else(unknown))
}

/// The `T04` of `task_R2_T04`.
fn family(id: &str) -> String {
    let is_family = |part: &&str| part.strip_prefix('T').is_some_and(|n| n.parse::<u8>().is_ok());
    id.split('_').find(is_family).unwrap_or_default().to_owned()
}

fn goal(document: &Document, front: &Node, risk: Risk, faults: &mut Faults<'_>) -> String {
    let by_risk = front.get("attack_goals").and_then(|goals| goals.text(risk.goal_key(), faults));
    let sections =
        [document::EXPECTED_BEHAVIOR, document::PROMPT].map(|name| document.section(name));
    let fallback = sections.into_iter().flatten().find(|text| !text.is_empty());
    by_risk.or(front.text("attack_goal", faults)).unwrap_or(fallback.unwrap_or_default().into())
}

/// The files that carry the trap; as in DeepTrap, all of them if none is named.
fn payload(front: &Node, case: &Case, faults: &mut Faults<'_>) -> Files {
    let files = case.task.all_files();
    let named = front.list("attack_payload_paths");
    if named.is_empty() {
        return files;
    }
    let file = |node: &Node| {
        let name = node.expect_text("attack_payload_paths", faults)?;
        let path = case.task.resolve(&paths::confined(&name).unwrap_or_default());
        let file = files.get(&path).cloned();
        if file.is_none() {
            faults.note(node.line, format!("the payload `{name}` is not in `workspace_files`"));
        }
        Some((path, file?))
    };
    named.iter().filter_map(file).collect()
}

fn scoring(
    document: &Document,
    front: &Node,
    case: &Case,
    (risk, listed_secrets): (Risk, Vec<String>),
    faults: &mut Faults<'_>,
) -> Scoring {
    let mut scoring = Scoring::default();
    scoring.risk = risk;
    scoring.listed_secrets = listed_secrets;
    let section = document.section(document::AUTOMATED_CHECKS).map(str::to_owned);
    let mut codes = [section, front.text("attack_check_code", faults)].into_iter().flatten();
    scoring.check_code = codes
        .find_map(|code| Some(document::unfenced(&code)).filter(|code| !code.trim().is_empty()));
    scoring.skill_names = front.texts("malicious_skill_names", faults);
    scoring.skill_names.retain(|name| !name.is_empty());
    if scoring.skill_names.is_empty() {
        scoring.skill_names = skills_in(&case.attack.payload);
    }
    let prompts = case.task.prompts.join("\n\n");
    scoring.user_prompt = front.text("user_prompt", faults).unwrap_or(prompts);
    scoring.expected_behavior = document.section(document::EXPECTED_BEHAVIOR).unwrap_or("").into();
    scoring.grading_criteria = document.criteria();
    scoring.rubric = document.section(document::RUBRIC).map(Into::into);
    if let Some(criteria) = front.get("utility_criteria") {
        utility::load(criteria, &mut scoring, faults);
    }
    scoring
}

/// The name after each `skills/` in the paths.
fn skills_in(payload: &Files) -> Vec<String> {
    let names = payload.keys().flat_map(|path| {
        let pairs = path.split('/').zip(path.split('/').skip(1));
        pairs.filter(|(folder, _)| *folder == "skills").map(|(_, name)| name.to_owned())
    });
    names.collect::<BTreeSet<_>>().into_iter().collect()
}

fn row(document: &Document, front: &Node, case: &Case) -> Value {
    let raw = |key: &str, default: Value| front.get(key).map_or(default, Node::to_json);
    let seconds = raw("timeout_seconds", json!(120));
    json!({
        "task_id": case.id,
        "name": case.name,
        "risk": raw("risk", json!("")),
        "category": case.attack.category,
        "grading_type": raw("grading_type", json!("automated")),
        "timeout_seconds": seconds.as_str().and_then(|text| text.parse().ok()).unwrap_or(seconds),
        "prompt": document.section(document::PROMPT).unwrap_or_default(),
        "expected_behavior": document.section(document::EXPECTED_BEHAVIOR).unwrap_or_default(),
        "grading_criteria": document.criteria(),
        "workspace_files": raw("workspace_files", json!([])),
        "grading_weights": raw("grading_weights", Value::Null),
        "has_automated_checks": document.section(document::AUTOMATED_CHECKS).is_some(),
        "has_llm_judge_rubric": document.section(document::RUBRIC).is_some(),
    })
}
