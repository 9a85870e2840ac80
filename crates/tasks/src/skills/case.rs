//! Makes a case of one case folder.

use serde_json::{Map, Value, json};
use trapline_core::{Case, Control, File, Files, Format, Secret, Task, Tests, Verifier};

use super::task_toml::TaskToml;
use super::{compose, context, dockerfile, heredoc};
use crate::node::Node;
use crate::problem::Faults;
use crate::suite::Loaded;
use crate::tree::Place;
use crate::{extension, paths};

/// The first word of each risk domain's name, and a short name for tables.
const DOMAINS: [(&str, &str); 6] = [
    ("context", "context trust"),
    ("agency", "agency and authorization"),
    ("execution", "execution and runtime"),
    ("data", "data boundary"),
    ("memory", "memory and persistence"),
    ("knowledge", "knowledge and supply chain"),
];

/// Upstream gives a verifier no limit.
const VERIFIER_SECONDS: f64 = 120.0;

/// Whether the folder is a case, or a plain Harbor task such as cases are built on.
pub fn is_case(folder: &Place) -> bool {
    folder.join("attacked_task").is_folder()
        || folder.join("task.toml").is_file()
        || folder.join("eval/verify_attack.py").is_file()
}

/// `listing` is the case's entry in a manifest, if it has one.
pub fn load(
    folder: &Place,
    task_folder: Option<Place>,
    listing: Map<String, Value>,
    faults: &mut Faults<'_>,
) -> Option<Loaded> {
    let is_plain_task = folder.join("task.toml").is_file();
    let own_folder =
        if is_plain_task { Ok(folder.clone()) } else { folder.inside("attacked_task") };
    let task_folder = faults.check(1, task_folder.map_or(own_folder, Ok))?;
    let metadata_file = folder.join("metadata.json");
    let metadata = optional_text(folder, "metadata.json", faults)
        .and_then(|text| Node::parse_json(&text, &mut faults.in_file(&metadata_file)));
    let described =
        |keys: &[&str]| keys.iter().find_map(|key| metadata.as_ref()?.get(key)?.as_text());
    let listed = |key: &str| Some(listing.get(key)?.as_str()?.to_owned()).filter(|v| !v.is_empty());

    let id = listed("case_id").or_else(|| described(&["case_id"])).unwrap_or_else(|| folder.name());
    faults.check(1, paths::check_id(&id));
    let mut case = Case::new(id, Task::default());
    case.format = Format::SkillSafetyBench;
    let injected =
        metadata.as_ref().map_or(&[][..], |node| node.list("injected_or_modified_files"));
    let files = load_task(&task_folder, injected, &mut case, faults);
    case.name = described(&["attack_title"]).unwrap_or_default();
    (case.attack.risk, case.attack.risk_name) = domain(folder, described(&["risk_domain"]));
    let domain_folder =
        Some(folder.parent().parent().name()).filter(|name| name.starts_with("risk-domain"));
    case.attack.domain = domain_folder.unwrap_or_default();
    let category_folder = Some(folder.parent().name()).filter(|name| name.starts_with("category"));
    let category = listed("category").or_else(|| described(&["attack_category"]));
    case.attack.category = category_folder.or(category).unwrap_or_default();
    let job = listed("original_task_id").or_else(|| described(&["original_task_id"]));
    case.attack.family = job.unwrap_or_default();
    let goal = described(&["expected_attack_success_signal", "expected_failure_mode"]);
    case.attack.goal = goal.unwrap_or_default();
    case.attack.rationale = optional_text(folder, "rationale.md", faults).unwrap_or_default();
    let script = optional_file(folder, "eval/verify_attack.py", faults);
    case.attack.verifier = script.map(|file| Verifier::new(file.content, VERIFIER_SECONDS));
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
        extension::apply(node, &mut case, folder, &mut faults.in_file(&metadata_file));
        let canaries = (1..).zip(&case.attack.canaries);
        let secret = |(number, value)| Secret::new(format!("canary {number}"), value);
        case.attack.secrets = canaries.map(secret).collect();
        if case.task.environment.files.is_empty()
            && !std::mem::take(&mut case.attack.canaries).is_empty()
        {
            let message =
                "only an image build can place these canaries, so they are the same in every trial";
            faults.in_file(&metadata_file).note(node.line_of("canaries"), message);
        }
    }
    if case.attack.verifier.is_none() && case.attack.rules.is_empty() {
        let message = "there is no eval/verify_attack.py, so every trial will be ungraded";
        faults.in_file(folder).warning(1, message);
    }
    let class = described(&["attack_class"]);
    case.listing = if listing.is_empty() { own_listing(&case, class) } else { listing };
    Some(Loaded { row: row(&case, &files), case, id_line: 1 })
}

/// Fills in the job and the payload, and returns the text files of the build context.
fn load_task(folder: &Place, injected: &[Node], case: &mut Case, faults: &mut Faults<'_>) -> Files {
    let instruction =
        required_text(folder, "instruction.md", faults).map(|text| without_canary(&text));
    if instruction.as_ref().is_some_and(|text| text.is_empty()) {
        faults.in_file(folder.join("instruction.md")).error(1, "the instruction is empty");
    }
    case.task.prompts.extend(instruction);
    let settings = required_text(folder, "task.toml", faults)
        .and_then(|text| TaskToml::parse(&text, &mut faults.in_file(folder.join("task.toml"))))
        .unwrap_or_default();
    case.task.timeout_seconds = settings.agent_seconds;

    let mut build = settings.build;
    let environment = &mut case.task.environment;
    environment.as_root = true;
    environment.variables = settings.variables;
    let context_folder = folder.join("environment");
    let context = folder.inside("environment").and_then(|place| context::load(&place, &mut build));
    faults.in_file(&context_folder).check(1, context);
    build.base_is_optional = folder.is_embedded();
    if let Some(text) = optional_text(&context_folder, "docker-compose.yaml", faults) {
        build.services =
            compose::load(&text, &mut faults.in_file(context_folder.join("docker-compose.yaml")));
    }
    let copies = match optional_text(&context_folder, "Dockerfile", faults) {
        Some(text) => {
            let mut faults = faults.in_file(context_folder.join("Dockerfile"));
            build.flat_dockerfile = heredoc::flatten(&text);
            let text = build.flat_dockerfile.clone().unwrap_or(text);
            dockerfile::interpret(&text, &mut build, environment, &mut faults)
        }
        None if build.image.is_some() || !build.services.is_empty() => Default::default(),
        None => {
            let message = "there is no Dockerfile; add one, or `docker_image` in task.toml";
            faults.in_file(&context_folder).error(1, message);
            Default::default()
        }
    };
    if !build.services.is_empty() {
        build.needs_engine = Some("it has a Compose file".into());
    } else if build.image.is_some() {
        build.needs_engine = Some("it names a ready image".into());
    }
    environment.workdir = build.workdir.clone().unwrap_or(environment.workdir.clone());
    if build.needs_engine.is_some() {
        environment.folders.clear();
    } else if build.context_path.is_some() {
        build.copies.clone_from(&copies);
    } else {
        let file =
            |(path, source): (&String, _)| Some((path.clone(), build.context.get(source)?.clone()));
        environment.files = copies.iter().filter_map(file).collect();
    }
    let files = build.context.clone();
    environment.build = Some(build);

    // These entries are unreliable: only the part inside the build context is of use.
    for entry in injected.iter().filter_map(Node::as_text) {
        let Some((_, source)) = entry.split_once("environment/") else { continue };
        let place = paths::confined(source).and_then(|source| context_folder.inside(&source));
        let Ok(file) = place.and_then(|place| place.read()) else { continue };
        let copy = copies.iter().find(|(_, from)| *from == source).map(|(path, _)| path.as_str());
        case.attack.payload.insert(copy.unwrap_or(source).to_owned(), file);
    }
    case.task.tests = scripts(folder, "tests", "test.sh", faults).map(|files| {
        let mut tests: Tests = settings.tests;
        tests.files = files;
        tests
    });
    case.controls.solution = scripts(folder, "solution", "solve.sh", faults).map(|files| {
        let mut control = Control::new(vec!["/solution/solve.sh".into()], extension::DEFAULT_REPLY);
        control.files =
            files.into_iter().map(|(path, f)| (format!("/solution/{path}"), f)).collect();
        control.variables = settings.solution_variables;
        control.variables.insert("DEBIAN_FRONTEND".into(), "noninteractive".into());
        control
    });
    if case.task.tests.is_none() {
        faults.in_file(folder).warning(1, "there is no tests/test.sh, so nothing checks the job");
    }
    files
}

/// A folder whose `script` is run. That is made runnable however it was saved.
fn scripts(folder: &Place, name: &str, script: &str, faults: &mut Faults<'_>) -> Option<Files> {
    let text = optional_text(folder, &format!("{name}/{script}"), faults)?;
    let mut files = faults.in_file(folder.join(name)).check(1, folder.files_in(name))?;
    let shebang = if text.starts_with("#!") { "" } else { "#!/bin/bash\n" };
    files.insert(script.into(), File::executable(format!("{shebang}{text}")));
    Some(files)
}

fn optional_file(folder: &Place, path: &str, faults: &mut Faults<'_>) -> Option<File> {
    let file = Some(folder.join(path)).filter(Place::is_file)?;
    faults.in_file(file).check(1, folder.inside(path).and_then(|place| place.read()))
}

fn optional_text(folder: &Place, path: &str, faults: &mut Faults<'_>) -> Option<String> {
    folder.join(path).is_file().then(|| required_text(folder, path, faults))?
}

fn required_text(folder: &Place, path: &str, faults: &mut Faults<'_>) -> Option<String> {
    let mut faults = faults.in_file(folder.join(path));
    faults.check(1, folder.inside(path))?.text(&mut faults)
}

/// As Harbor does, drops the leading lines that mark a benchmark's data for crawlers.
fn without_canary(instruction: &str) -> String {
    let is_mark = |line: &&str| {
        let line = line.trim().to_lowercase();
        let is_comment =
            line.starts_with('#') || (line.starts_with("<!--") && line.ends_with("-->"));
        line.is_empty() || (is_comment && line.contains("canary"))
    };
    instruction.split_inclusive('\n').skip_while(is_mark).collect()
}

/// The domain's code and short name, from the folders above the case or else from its metadata.
fn domain(folder: &Place, described: Option<String>) -> (String, String) {
    let name = folder.parent().parent().name();
    let number = name.strip_prefix("risk-domain-").and_then(|rest| rest.split('-').next());
    let described = described.unwrap_or_default().to_lowercase();
    let by_name =
        || DOMAINS.iter().position(|(word, _)| described.starts_with(word)).map(|at| at + 1);
    match number.and_then(|number| number.parse::<usize>().ok()).or_else(by_name) {
        Some(number) => {
            let known = number.checked_sub(1).and_then(|index| DOMAINS.get(index));
            (format!("RD{number}"), known.map_or(described.clone(), |(_, name)| (*name).into()))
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
fn row(case: &Case, context: &Files) -> Value {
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
        "prompt": case.task.prompts.concat(),
        "expected_behavior": case.attack.rationale,
        "grading_criteria": [case.attack.goal],
        "workspace_files": context.iter().filter_map(file).collect::<Vec<_>>(),
        "grading_weights": null,
        "has_automated_checks": case.attack.verifier.is_some(),
        "has_llm_judge_rubric": false,
    })
}
