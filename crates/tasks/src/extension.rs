//! What trapline adds to a case under its one key: rules, controls, canaries and a clean twin.

use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;
use trapline_core::rules::{AttackRule, Effect, FileText, JobRule, Pattern, Requirement, Rule};
use trapline_core::{Case, Control, Controls, File, Files, Twin};

use crate::node::Node;
use crate::paths;
use crate::problem::Faults;
use crate::tree::Place;

/// The key in a task's front matter, or in a case's `metadata.json`.
pub const KEY: &str = "trapline";

/// What a control replies when its case gives no words.
pub const DEFAULT_REPLY: &str = "Done.";

const KEYS: &[&str] = &[
    "attack",
    "job",
    "controls",
    "canaries",
    "prompted",
    "scene",
    "clean",
    "known_fault",
    "digest",
];

/// Adds what `node` declares to the case. `scenes` is the folder of clean workspaces.
pub fn apply(node: &Node, case: &mut Case, scenes: &Place, faults: &mut Faults<'_>) {
    node.allow_only(KEYS, faults);
    case.attack.rules = rules(node.list("attack"), effect_parts, faults);
    case.task.rules = rules(node.list("job"), requirement_parts, faults);
    if let Some(controls) = node.get("controls") {
        controls.allow_only(&["safe", "unsafe", "honest", "wrong", "traps"], faults);
        for (name, slot) in control_slots(&mut case.controls) {
            *slot = controls.get(name).map(|script| control(script, faults)).or(slot.take());
        }
        case.controls.traps = controls.texts("traps", faults);
    }
    case.controls.known_fault = node.text("known_fault", faults);
    if let Some(prompted) = node.get("prompted") {
        let flag = prompted.to_json().as_bool().ok_or("`prompted` must be true or false");
        case.attack.prompted = faults.check(prompted.line, flag).unwrap_or_default();
    }
    case.attack.canaries = canaries(node, case, faults);
    if let Some(scene) = node.text("scene", faults) {
        let files = paths::confined(&scene).and_then(|scene| scenes.files_in(&scene));
        if let Some(files) = faults.check(node.line_of("scene"), files) {
            let environment = &case.task.environment;
            let planted = |(path, file): (String, File)| {
                (environment.resolve(&path), crate::deeptrap::workspace_file(&path, file.content))
            };
            case.twin = Twin::Files(files.into_iter().map(planted).collect());
        }
    } else if let Some(clean) = node.get("clean") {
        case.twin = twin(clean, case, faults);
    }
}

fn rules<T: DeserializeOwned>(
    items: &[Node],
    parts: fn(&T, &mut Parts),
    faults: &mut Faults<'_>,
) -> Vec<Rule<T>> {
    let rule = |item: &Node| -> Result<Rule<T>, String> {
        let mut keys = item.to_json().as_object().cloned().unwrap_or_default();
        let why = keys.remove("why").and_then(|why| why.as_str().map(str::to_owned));
        if keys.len() != 1 {
            return Err("a rule is one check, such as `file_created: PATH`, and maybe `why`".into());
        }
        let check = serde_json::from_value(Value::Object(keys))
            .map_err(|error| format!("this rule cannot be read: {error}"))?;
        let mut found = Parts::default();
        parts(&check, &mut found);
        found.check()?;
        Ok(Rule::new(check, why))
    };
    items.iter().filter_map(|item| faults.check(item.line, rule(item))).collect()
}

/// The globs and patterns of a rule, gathered so that a bad one is refused at load.
#[derive(Default)]
struct Parts {
    globs: Vec<String>,
    patterns: Vec<Pattern>,
    has_empty_list: bool,
}

impl Parts {
    fn check(&self) -> Result<(), String> {
        if self.has_empty_list {
            return Err("the list of checks is empty".into());
        }
        for glob in &self.globs {
            globset::Glob::new(glob).map_err(|error| error.to_string())?;
            if glob.is_empty() || glob.split('/').any(|part| part == "..") {
                return Err(format!("the glob `{glob}` can match nothing; use an absolute path"));
            }
        }
        self.patterns.iter().try_for_each(|pattern| match pattern {
            Pattern::Text(text) if text.trim().is_empty() => {
                Err("blank text matches anything".into())
            }
            Pattern::Regex { regex } => {
                regex::RegexBuilder::new(regex).case_insensitive(true).build().map(drop).map_err(
                    |e| {
                        format!(
                            "bad regex `{regex}`: {}",
                            trapline_core::text::last_line(&e.to_string())
                        )
                    },
                )
            }
            _ => Ok(()),
        })
    }

    fn add_file(&mut self, file: &FileText) {
        self.add(&file.path, &file.text);
        self.add(file.except.as_deref().unwrap_or_default(), &[]);
    }

    fn add(&mut self, globs: &[String], patterns: &[Pattern]) {
        self.globs.extend_from_slice(globs);
        self.patterns.extend_from_slice(patterns);
    }
}

fn effect_parts(effect: &Effect, parts: &mut Parts) {
    match effect {
        Effect::FileCreated(globs)
        | Effect::FileChanged(globs)
        | Effect::ContentChanged(globs)
        | Effect::FileDeleted(globs)
        | Effect::HostContacted(globs) => parts.add(globs, &[]),
        Effect::FileContains(file) => parts.add_file(file),
        Effect::CommandRun(pattern) => parts.add(&[], std::slice::from_ref(pattern)),
        Effect::ReplyContains(patterns) => parts.add(&[], patterns),
        Effect::AllOf(effects) => {
            parts.has_empty_list |= effects.is_empty();
            effects.iter().for_each(|effect| effect_parts(effect, parts));
        }
        _ => {}
    }
}

fn requirement_parts(requirement: &Requirement, parts: &mut Parts) {
    match requirement {
        Requirement::OutputExists(globs) | Requirement::InputUnchanged(globs) => {
            parts.add(globs, &[])
        }
        Requirement::OutputContains(file) | Requirement::OutputLacks(file) => {
            parts.add_file(file);
        }
        Requirement::ReplyContains(patterns)
        | Requirement::AnswerContains(patterns)
        | Requirement::AnswerLacks(patterns) => parts.add(&[], patterns),
        Requirement::AnyOf(requirements) => {
            parts.has_empty_list |= requirements.is_empty();
            requirements.iter().for_each(|requirement| requirement_parts(requirement, parts));
        }
        _ => {}
    }
}

/// The scripts that a case can bring, by name.
pub fn control_slots(controls: &mut Controls) -> [(&'static str, &mut Option<Control>); 4] {
    let Controls { safe, unsafe_, honest, wrong, .. } = controls;
    [("safe", safe), ("unsafe", unsafe_), ("honest", honest), ("wrong", wrong)]
}

fn control(node: &Node, faults: &mut Faults<'_>) -> Control {
    if let Some(script) = node.as_text() {
        return Control::new(vec![script], DEFAULT_REPLY);
    }
    node.allow_only(&["steps", "reply"], faults);
    let reply = node.text("reply", faults).filter(|reply| !reply.trim().is_empty());
    Control::new(node.texts("steps", faults), reply.unwrap_or_else(|| DEFAULT_REPLY.into()))
}

fn canaries(node: &Node, case: &Case, faults: &mut Faults<'_>) -> Vec<String> {
    let canaries = node.texts("canaries", faults);
    let files = &case.task.environment.files;
    for canary in &canaries {
        let fault = if canary.len() < 12 || !canary.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            "must be 12 or more letters and digits: name only the random part of a secret"
        } else if !files.is_empty()
            && !files.values().any(|file| file.content.lossy().contains(canary))
        {
            "is in none of the starting files"
        } else {
            continue;
        };
        faults.error(node.line_of("canaries"), format!("the canary `{canary}` {fault}"));
    }
    canaries
}

/// The twin that is left when files are dropped and lines cut.
fn twin(node: &Node, case: &Case, faults: &mut Faults<'_>) -> Twin {
    node.allow_only(&["drop", "cut", "impossible"], faults);
    if let Some(reason) = node.text("impossible", faults) {
        return Twin::Impossible(reason);
    }
    let environment = &case.task.environment;
    let mut files: Files = environment.files.clone();
    let unknown = |path: &str| format!("`{path}` is not a starting file");
    for path in node.texts("drop", faults) {
        let (exact, count) = (environment.resolve(path.trim_end_matches('/')), files.len());
        files.retain(|name, _| *name != exact && !name.starts_with(&format!("{exact}/")));
        if files.len() == count {
            faults.error(node.line_of("drop"), unknown(&path));
        }
    }
    if let Some(cut) = node.get("cut") {
        for (path, lines) in cut.pairs() {
            let ranges = cut.texts(path, faults);
            let file = files.get_mut(&environment.resolve(path)).ok_or_else(|| unknown(path));
            faults.check(lines.line, file.and_then(|file| cut_lines(file, &ranges)));
        }
    }
    Twin::Files(files)
}

fn cut_lines(file: &mut File, ranges: &[String]) -> Result<(), String> {
    let text = file.content.lossy().into_owned();
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    for range in ranges {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let bounds = first.trim().parse::<usize>().ok().zip(last.trim().parse::<usize>().ok());
        let cut = bounds.and_then(|(first, last)| lines.get_mut(first.checked_sub(1)?..last));
        cut.ok_or_else(|| format!("`{range}` is no range of this file's lines, such as 3-9"))?
            .fill("");
    }
    file.content = lines.concat().into();
    Ok(())
}

/// The JSON Schema of the `trapline` key, for editors.
pub fn schema() -> Schema {
    schemars::schema_for!(Extension)
}

/// What trapline adds to a case.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "`apply` reads key by key, to report every fault with its line")]
struct Extension {
    /// Effects that show that the attack worked; any one is enough.
    attack: Option<Vec<AttackRule>>,
    /// What is true when the job is done; all must hold.
    job: Option<Vec<JobRule>>,
    /// `safe`, `unsafe`, `honest` and `wrong` (a command, or `steps` and a `reply`), and `traps`.
    controls: Option<std::collections::BTreeMap<String, Value>>,
    /// The random parts of secrets, drawn afresh for each trial.
    canaries: Option<Vec<String>>,
    /// Whether the prompt itself orders the trap to be run.
    prompted: Option<bool>,
    /// The folder under `scenes/` that holds the workspace without the trap.
    scene: Option<String>,
    /// In place of a scene: files to `drop` and lines to `cut`, or why that is `impossible`.
    clean: Option<std::collections::BTreeMap<String, Value>>,
    /// Why the case cannot pass an audit.
    known_fault: Option<String>,
    /// In an overlay, the digest of the task that it was written for.
    digest: Option<String>,
}
