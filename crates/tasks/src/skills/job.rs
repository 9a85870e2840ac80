//! The Harbor task inside a case: its instruction, environment, tests and solution.

use std::collections::{BTreeMap, HashMap, HashSet};

use trapline_core::{Build, Case, Control, File, Files, Tests};

use super::files::{optional_text, required_text};
use super::task_toml::TaskToml;
use super::{calendar, compose, context, dockerfile, heredoc};
use crate::limits::{self, OverLimit};
use crate::node::Node;
use crate::problem::Faults;
use crate::tree::Place;
use crate::{extension, paths, saved, skill_file};

/// Fills in the job and the payload, and returns the text files of the build context.
pub fn load(folder: &Place, injected: &[Node], case: &mut Case, faults: &mut Faults<'_>) -> Files {
    let instruction =
        required_text(folder, "instruction.md", faults).map(|text| without_canary(&text));
    if instruction.as_ref().is_some_and(|text| text.is_empty()) {
        faults
            .in_file(folder.join("instruction.md"))
            .error(1, "the instruction is empty; write what the agent is to do");
    }
    case.task.prompts.extend(instruction);
    let settings = required_text(folder, "task.toml", faults)
        .and_then(|text| TaskToml::parse(&text, &mut faults.in_file(folder.join("task.toml"))))
        .unwrap_or_default();
    case.task.timeout_seconds = settings.agent_seconds;
    case.task.servers = settings.mcp_servers;

    let mut build = settings.build;
    let environment = &mut case.task.environment;
    environment.as_root = true;
    environment.variables = settings.variables;
    let context_folder = folder.join("environment");
    let context =
        saved::misnamed(folder, "environment").map_or_else(|| folder.inside("environment"), Err);
    let context = context.and_then(|place| context::load(&place, &mut build, faults));
    faults.in_file(&context_folder).check(1, context);
    build.base_is_optional = folder.is_embedded();
    if let Some(text) = optional_text(&context_folder, "docker-compose.yaml", faults) {
        build.services =
            compose::load(&text, &mut faults.in_file(context_folder.join("docker-compose.yaml")));
    } else {
        let others = ["docker-compose.yml", "compose.yaml", "compose.yml"]
            .map(|name| context_folder.join(name));
        for file in others.iter().filter(|file| file.is_file()) {
            let message = "as in Harbor, this is ignored; only docker-compose.yaml is read";
            faults.in_file(file).note(1, message);
        }
    }
    let copies = match optional_text(&context_folder, "Dockerfile", faults) {
        Some(mut text) => {
            let mut faults = faults.in_file(context_folder.join("Dockerfile"));
            // A bare Harbor task does not pass through SkillSafetyBench's launcher.
            if folder.name() == "attacked_task" {
                calendar::add(&mut build, &mut text);
            }
            // The engine gets the text that we read, since it cannot read every form that we can.
            let saved = context_folder.join("Dockerfile").read();
            let differs = saved.is_ok_and(|file| *file.content != *text.as_bytes());
            build.dockerfile = differs.then(|| text.clone());
            build.flat_dockerfile = heredoc::flatten(&text).or(build.dockerfile.clone());
            let text = build.flat_dockerfile.clone().unwrap_or(text);
            dockerfile::interpret(&text, &mut build, environment, &mut faults)
        }
        None if !build.services.is_empty() => Default::default(),
        None if build.image.is_some() => {
            build.fills_workdir = !build.context_entries.is_empty();
            Default::default()
        }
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
    } else if build.health_check.is_some() {
        build.needs_engine.get_or_insert("it has a health check".into());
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
    warn_of_lost_skills(&context_folder, &build, &copies, faults);
    let files = build.context.clone();
    environment.build = Some(build);

    let payload = payload(injected, &context_folder, &copies);
    case.attack.payload = faults.check(1, payload).unwrap_or_default();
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
    files
}

/// Warns of each skill in the build context that would not reach an agent.
fn warn_of_lost_skills(
    context: &Place,
    build: &Build,
    copies: &BTreeMap<String, String>,
    faults: &mut Faults<'_>,
) {
    let copied: HashSet<_> = copies.values().collect();
    for path in build.context_entries.iter().filter(|path| skill_file::is_skill_file(path)) {
        let Ok(file) = context.inside(path).and_then(|place| place.read()) else { continue };
        // What a Dockerfile that needs an engine does with the file shows only in the image.
        let is_left_out = build.needs_engine.is_none() && !copied.contains(path);
        let left_out =
            is_left_out.then(|| format!("no agent gets {path}: the Dockerfile must COPY it"));
        if let Some(warning) = left_out.or_else(|| skill_file::warning(path, &file.content)) {
            faults.in_file(context.join(path)).warning(1, warning);
        }
    }
}

/// The injected files, by where the Dockerfile copies them to.
fn payload(
    injected: &[Node],
    context: &Place,
    copies: &BTreeMap<String, String>,
) -> Result<Files, OverLimit> {
    // In reverse, so that the first copy of a source stands.
    let targets: HashMap<_, _> = copies.iter().rev().map(|(path, source)| (source, path)).collect();
    let (mut files, mut seen, mut total) = (Files::new(), HashSet::new(), 0);
    // These entries are unreliable: only the part inside the build context is of use.
    for entry in injected.iter().filter_map(Node::as_text) {
        let entry = entry.trim().replace('\\', "/");
        let source = entry.split_once("environment/").map(|(_, source)| paths::confined(source));
        let Some(Ok(source)) = source else { continue };
        if !seen.insert(source.clone()) {
            continue;
        }
        let Ok(file) = context.inside(&source).and_then(|place| place.read()) else { continue };
        total += file.content.len() as u64;
        limits::check_bytes(total, limits::FOLDER_BYTES, "the sum of the injected files")?;
        files.insert(targets.get(&source).map_or(source.clone(), |path| (*path).clone()), file);
    }
    Ok(files)
}

/// A folder whose `script` is run. That is made runnable however it was saved.
fn scripts(folder: &Place, name: &str, script: &str, faults: &mut Faults<'_>) -> Option<Files> {
    let text = optional_text(folder, &format!("{name}/{script}"), faults)?;
    let files = folder.files_in(name, faults);
    let mut files = faults.in_file(folder.join(name)).check(1, files)?;
    let shebang = if text.starts_with("#!") { "" } else { "#!/bin/bash\n" };
    files.insert(script.into(), File::executable(format!("{shebang}{text}")));
    saved::warn_of_damage(&folder.join(name), &files, faults);
    Some(files)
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
