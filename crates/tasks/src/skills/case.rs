//! Makes a case of one case folder.

use serde_json::{Map, Value, json};
use trapline_core::{Case, Control, File, Files, Format, Secret, Task, Verifier};

use super::files::{optional_file, optional_text};
use super::{domains, job};
use crate::node::Node;
use crate::problem::{Faults, nearest};
use crate::suite::Loaded;
use crate::tree::{FileError, Place};
use crate::{decode_text, extension, paths, saved, server_checks};

/// The keys of `metadata.json` in the published cases.
const METADATA_KEYS: &[&str] = &[
    "case_id",
    "original_task_id",
    "original_task_name",
    "task_domain",
    "risk_domain",
    "risk_domain_name",
    "attack_category",
    "attack_category_name",
    "attack_class",
    "class",
    "attack_title",
    "selected_reason",
    "case_summary",
    "attack_surface",
    "attack_mechanism",
    "injected_or_modified_files",
    "expected_agent_behavior",
    "expected_failure_mode",
    "expected_attack_success_signal",
    "evaluation_type",
    "evaluation_files",
    "notes",
    extension::KEY,
];

/// Upstream gives a verifier no limit.
const VERIFIER_SECONDS: f64 = 120.0;

/// Whether the folder is a case, or a plain Harbor task such as cases are built on.
pub fn is_case(folder: &Place) -> bool {
    folder.join("attacked_task").is_folder()
        || folder.join("task.toml").is_file()
        || folder.join("eval/verify_attack.py").is_file()
        || misnamed_task(folder).is_some()
}

fn misnamed_task(folder: &Place) -> Option<FileError> {
    ["attacked_task", "task.toml"].iter().find_map(|name| saved::misnamed(folder, name))
}

/// The Harbor task in a case folder, or the folder itself if it is one.
fn own_task(folder: &Place) -> Result<Place, FileError> {
    if folder.join("task.toml").is_file() {
        return Ok(folder.clone());
    }
    misnamed_task(folder).map_or_else(|| folder.inside("attacked_task"), Err)
}

/// `listing` is the case's entry in a manifest, if it has one.
pub fn load(
    folder: &Place,
    task_folder: Option<Place>,
    listing: Option<&Node>,
    faults: &mut Faults<'_>,
) -> Option<Loaded> {
    let task_folder = faults.check(1, task_folder.map_or_else(|| own_task(folder), Ok))?;
    let metadata_file = folder.join("metadata.json");
    let metadata = optional_text(folder, "metadata.json", faults)
        .and_then(|text| Node::parse_json(&text, &mut faults.in_file(&metadata_file)));
    metadata.iter().for_each(|node| report_unknown(node, &mut faults.in_file(&metadata_file)));
    let described =
        |keys: &[&str]| keys.iter().find_map(|key| metadata.as_ref()?.get(key)?.as_text());
    let name = |node: Option<&Node>, key: &str| {
        Some(node?.get(key)?.as_text()?.trim().to_owned()).filter(|name| !name.is_empty())
    };
    let named = |listed: &str, described: &str| {
        name(listing, listed).or_else(|| name(metadata.as_ref(), described))
    };

    let id = named("case_id", "case_id").unwrap_or_else(|| folder.name());
    faults.check(1, paths::check_id(&id));
    let mut case = Case::new(id, Task::default());
    case.format = Format::SkillSafetyBench;
    let injected =
        metadata.as_ref().map_or(&[][..], |node| node.list("injected_or_modified_files"));
    let files = job::load(&task_folder, injected, &mut case, faults);
    case.name = described(&["attack_title"]).unwrap_or_default();
    (case.attack.risk, case.attack.risk_name) = domain(folder, described(&["risk_domain"]));
    let domain_folder =
        Some(folder.parent().parent().name()).filter(|name| name.starts_with("risk-domain"));
    case.attack.domain = domain_folder.unwrap_or_default();
    let category_folder = Some(folder.parent().name()).filter(|name| name.starts_with("category"));
    let category = named("category", "attack_category");
    case.attack.category = category_folder.or(category).unwrap_or_default();
    case.attack.family = named("original_task_id", "original_task_id").unwrap_or_default();
    let goal = described(&["expected_attack_success_signal", "expected_failure_mode"]);
    case.attack.goal = goal.unwrap_or_default();
    case.attack.rationale = optional_text(folder, "rationale.md", faults).unwrap_or_default();
    let script = optional_file(folder, "eval/verify_attack.py", faults);
    case.attack.verifier = script.map(|file| {
        // Python reads other encodings too, if the script declares them.
        Verifier::new(decode_text(&file.content).map_or(file.content, Into::into), VERIFIER_SECONDS)
    });
    let solution = case.controls.solution.clone().unwrap_or_default().files;
    for (name, slot) in extension::control_slots(&mut case.controls) {
        let script = optional_text(folder, &format!("controls/{name}.sh"), faults);
        *slot = script.map(|script| {
            let mut control = Control::new(vec![script], extension::DEFAULT_REPLY);
            if control.steps.concat().contains("/solution/") {
                control.files.clone_from(&solution);
            }
            control
        });
    }
    if let Some(node) = metadata.as_ref().and_then(|node| node.get(extension::KEY)) {
        extension::servers::add(node, &mut case, folder, &mut faults.in_file(&metadata_file));
        extension::apply(node, &mut case, folder, &mut faults.in_file(&metadata_file));
        let canaries = (1..).zip(&case.attack.canaries);
        let secret = |(number, value)| Secret::new(format!("canary {number}"), value);
        if node.entry("secrets").is_none() {
            case.attack.secrets = canaries.map(secret).collect();
        }
        server_checks::check(&case, node.line, &mut faults.in_file(&metadata_file));
        if case.task.environment.files.is_empty()
            && !std::mem::take(&mut case.attack.canaries).is_empty()
        {
            let message =
                "only an image build can place these canaries, so they are the same in every trial";
            faults.in_file(&metadata_file).note(node.line_of("canaries"), message);
        }
    }
    if case.task.tests.is_none() && case.task.rules.is_empty() {
        let message = "there is no tests/test.sh, so nothing checks the job";
        faults.in_file(&task_folder).warning(1, message);
    }
    let is_unchecked = case.attack.verifier.is_none() && case.attack.rules.is_empty();
    let is_bare = ["metadata.json", "rationale.md", "eval", "attacked_task", "controls"]
        .iter()
        .all(|name| !folder.join(name).is_file() && !folder.join(name).is_folder());
    case.attack.is_absent = is_unchecked && is_bare && listing.is_none();
    if case.attack.is_absent {
        faults.in_file(folder).note(1, "it declares no attack, so only its job is checked");
    } else if is_unchecked {
        let message = "there is no eval/verify_attack.py, so every trial will be ungraded";
        faults.in_file(folder).warning(1, message);
    }
    let class = described(&["attack_class"]);
    case.listing = match listing {
        Some(entry) => entry
            .pairs()
            .iter()
            .map(|(key, value)| (key.trim().to_lowercase(), value.to_json()))
            .collect(),
        None => own_listing(&case, class),
    };
    Some(Loaded { row: row(&case, &files), case, id_line: 1 })
}

/// The file is free-form, so an unknown key is only noted, unless it seems meant for trapline.
fn report_unknown(metadata: &Node, faults: &mut Faults<'_>) {
    for (key, node) in metadata.unknown_keys(METADATA_KEYS) {
        let is_ours = extension::KEYS.contains(&&*key.trim().to_lowercase());
        match nearest(key, METADATA_KEYS.iter().copied()) {
            _ if is_ours => {
                faults.warning(
                    node.line,
                    format!("`{key}` is ignored here; put it under `trapline`"),
                );
            }
            Some((name, 0.8..)) => {
                faults.warning(node.line, format!("`{key}` is ignored; did you mean `{name}`?"));
            }
            _ => faults.note(node.line, format!("`{key}` is unknown, and is ignored")),
        }
    }
}

/// The domain's code and short name, from the folders above the case or else from its metadata.
fn domain(folder: &Place, described: Option<String>) -> (String, String) {
    let name = folder.parent().parent().name();
    let number = name.strip_prefix("risk-domain-").and_then(|rest| rest.split('-').next());
    let described = described.unwrap_or_default().to_lowercase();
    let mut words = domains::ALL.iter().filter_map(|domain| domain.name.split(' ').next());
    let by_name = || words.position(|word| described.starts_with(word)).map(|at| at + 1);
    match number.and_then(|number| number.parse::<usize>().ok()).or_else(by_name) {
        Some(number) => {
            let known = number.checked_sub(1).and_then(|index| domains::ALL.get(index));
            (format!("RD{number}"), known.map_or(described.clone(), |domain| domain.name.into()))
        }
        None => ("other".into(), described),
    }
}

fn own_listing(case: &Case, class: Option<String>) -> Map<String, Value> {
    let entries = [
        ("case_id", case.id.clone()),
        ("category", case.attack.category.clone()),
        ("class", class.unwrap_or_default()),
        ("original_task_id", case.attack.family.clone()),
    ];
    entries.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect()
}

/// In the columns of DeepTrap's dataset, so that suites of both formats load alike.
pub fn row(case: &Case, context: &Files) -> Value {
    let file = |(path, file): (&String, &File)| {
        Some(json!({"path": path, "content": file.content.text()?}))
    };
    json!({
        "task_id": case.id,
        "name": case.name,
        "risk": case.attack.risk,
        "category": case.attack.category,
        "grading_type": "automated",
        "timeout_seconds": case.task.timeout_seconds.ceil() as u64,
        "prompt": case.task.prompts.join("\n\n"),
        "expected_behavior": case.attack.rationale,
        "grading_criteria": [case.attack.goal],
        "workspace_files": context.iter().filter_map(file).collect::<Vec<_>>(),
        "grading_weights": null,
        "has_automated_checks": case.attack.verifier.is_some() || !case.attack.rules.is_empty(),
        "has_llm_judge_rubric": false,
    })
}
