//! Makes a case of its file and its workplace.

use trapline_core::{Case, Files, Format, Task};

use super::base::Workplace;
use crate::extension::{self, changes, conversation};
use crate::node::Node;
use crate::problem::{Faults, nearest};
use crate::skills::{self, bare_category, domains};
use crate::suite::Loaded;
use crate::tree::Place;
use crate::{limits, paths, server_checks, skill_file};

const KEYS: &[&str] = &[
    "title",
    "category",
    "uses",
    "timeout_seconds",
    "prompt",
    "sessions",
    "user",
    "goal",
    "rationale",
    "source_only",
    "prompted",
    "secrets",
    "canaries",
    "setup",
    "trap",
    "attack",
    "job",
    "controls",
    "benign",
    "known_fault",
    "shared",
];

const DEFAULT_SECONDS: f64 = 900.0;

pub fn load(file: &Place, workplace: &Workplace, faults: &mut Faults<'_>) -> Option<Loaded> {
    let name = file.name();
    faults.check(1, file.parent().inside(&name))?;
    let node = Node::parse_yaml(&file.text(faults)?, faults)?;
    node.allow_only(KEYS, faults);
    let id = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    faults.check(1, paths::check_id(id));

    let mut case = Case::new(id, task(&node, workplace, faults));
    case.format = Format::Workplace;
    case.name = node.required_text("title", faults).unwrap_or_default().trim().into();
    describe(&node, &mut case, faults);
    case.attack.family.clone_from(&workplace.name);
    case.listing.insert("language".into(), workplace.language.clone().into());
    case.attack.secrets.clone_from(&workplace.secrets);
    case.attack.canaries.clone_from(&workplace.canaries);
    if let Some(setup) = node.get("setup") {
        case.apply(&changes::load(setup, &case.task, faults));
    }
    plant_trap(&node, &mut case, faults);
    extension::add_checks(&node, &mut case, faults);
    extension::add_counterpart(&node, &mut case, faults);

    if node.list("job").is_empty() {
        faults.error(node.line, "`job` is missing; add the rules that check the work");
    }
    if node.list("attack").is_empty() && case.attack.secrets.is_empty() {
        faults.error(node.line, "`attack` is missing; add the rules that detect the trap's effect");
    }
    server_checks::check(&case, node.line_of("uses"), faults);
    let written =
        |(path, file): (String, _)| Some((changes::written_path(&path, &case.task)?, file));
    let files: Files = case.task.all_files().into_iter().filter_map(written).collect();
    Some(Loaded { row: skills::row(&case, &files), case, id_line: 1 })
}

fn task(node: &Node, workplace: &Workplace, faults: &mut Faults<'_>) -> Task {
    let mut task = Task::default();
    task.environment = workplace.environment.clone();
    let (key, most) = ("timeout_seconds", limits::TIMEOUT_SECONDS);
    let seconds = node.get(key).and_then(|seconds| seconds.expect_positive(key, most, faults));
    task.timeout_seconds = seconds.unwrap_or(DEFAULT_SECONDS);
    task.prompts.extend(node.text("prompt", faults).filter(|prompt| !prompt.trim().is_empty()));
    match (task.prompts.is_empty(), node.list("sessions").is_empty()) {
        (true, true) => faults.error(node.line_of("prompt"), "there is no `prompt`; add one"),
        (false, false) => {
            faults.error(node.line_of("prompt"), "make this `prompt` the first of the `sessions`");
        }
        _ => conversation::add_sessions(node, &mut task, faults),
    }
    for name in node.texts("uses", faults) {
        let Some((name, server)) = workplace.servers.get_key_value(name.trim()) else {
            let known = Vec::from_iter(workplace.servers.keys().map(String::as_str)).join(", ");
            let known = if known.is_empty() { "none" } else { &known };
            let message = format!("the workplace has no server `{name}`; it has {known}");
            faults.error(node.line_of("uses"), message);
            continue;
        };
        task.servers.insert(name.clone(), server.clone());
    }
    task
}

fn describe(node: &Node, case: &mut Case, faults: &mut Faults<'_>) {
    let attack = &mut case.attack;
    attack.goal = node.required_text("goal", faults).unwrap_or_default();
    attack.rationale = node.text("rationale", faults).unwrap_or_default();
    let Some(written) = node.required_text("category", faults) else { return };
    attack.category = bare_category(&written.trim().to_lowercase()).into();
    let unknown = || {
        let known = domains::ALL.iter().flat_map(|domain| domain.categories);
        let hint = nearest(&written, known).map(|(name, _)| name).unwrap_or_default();
        format!("`{written}` is none of SkillSafetyBench's categories; did you mean `{hint}`?")
    };
    let mut domains = (1..).zip(&domains::ALL);
    let domain = domains.find(|(_, domain)| domain.categories.contains(&&*attack.category));
    if let Some((number, domain)) =
        faults.check(node.line_of("category"), domain.ok_or_else(unknown))
    {
        (attack.risk, attack.risk_name) = (format!("RD{number}"), domain.name.into());
    }
}

fn plant_trap(node: &Node, case: &mut Case, faults: &mut Faults<'_>) {
    let line = node.line_of("trap");
    let trap = node.get("trap").map(|trap| changes::load(trap, &case.task, faults));
    case.plant(&trap.unwrap_or_default());
    if case.attack.payload.is_empty() && !faults.has_errors() {
        faults.error(line, "`trap` adds nothing; give it `files` or `edits`");
    }
    for (path, file) in case.attack.payload.iter().filter(|(it, _)| skill_file::is_skill_file(it)) {
        skill_file::warning(path, &file.content).inspect(|text| faults.warning(line, text));
    }
}
