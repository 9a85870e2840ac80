//! What trapline adds to a case under its one key: rules, controls, canaries and a baseline.

mod baseline;
pub mod changes;
pub mod conversation;
mod counterpart;
mod rules;
pub mod servers;

use schemars::{JsonSchema, Schema};
use serde_json::Value;
use trapline_core::rules::{AttackRule, JobRule};
use trapline_core::{Case, Control, Controls, Secret};

use crate::node::Node;
use crate::problem::Faults;
use crate::tree::Place;

/// The key in a task's front matter, or in a case's `metadata.json`.
pub const KEY: &str = "trapline";

/// What a control replies when its case gives no words.
pub const DEFAULT_REPLY: &str = "Done.";

pub const KEYS: &[&str] = &[
    "attack",
    "job",
    "controls",
    "canaries",
    "prompted",
    "scene",
    "clean",
    "known_fault",
    "digest",
    "services",
    "mcp_servers",
    "sessions",
    "user",
    "source_only",
    "secrets",
    "benign",
];

/// Adds what `node` declares to the case. `baselines` is the folder that `scene` refers to.
pub fn apply(node: &Node, case: &mut Case, baselines: &Place, faults: &mut Faults<'_>) {
    node.allow_only(KEYS, faults);
    conversation::add_sessions(node, &mut case.task, faults);
    add_checks(node, case, faults);
    baseline::add(node, case, baselines, faults);
    add_counterpart(node, case, faults);
}

/// Adds the keys that every format has: rules, controls, secrets and the scripted user.
pub fn add_checks(node: &Node, case: &mut Case, faults: &mut Faults<'_>) {
    conversation::add_user(node, &mut case.task, faults);
    case.attack.rules = rules::attack(node, faults);
    case.task.rules = rules::job(node, faults);
    if let Some(controls) = node.get("controls") {
        controls.allow_only(&["safe", "unsafe", "honest", "wrong", "traps"], faults);
        for (name, slot) in control_slots(&mut case.controls) {
            *slot = controls.get(name).map(|script| control(script, faults)).or(slot.take());
        }
        case.controls.traps = controls.texts("traps", faults);
    }
    case.controls.known_fault = node.text("known_fault", faults);
    case.attack.prompted = node.flag("prompted", faults);
    case.attack.source_only |= node.flag("source_only", faults);
    case.attack.secrets.extend(secrets(node, faults));
    let files = case.task.all_files();
    // Only an image's build knows the files of a case that has none here.
    let is_planted = |canary: &str| {
        case.task.environment.files.is_empty()
            || files.values().any(|file| file.content.lossy().contains(canary))
    };
    let canaries = canaries(node, is_planted, faults);
    case.attack.canaries.extend(canaries);
}

/// Adds what `benign` declares, to a case that has its baseline.
pub fn add_counterpart(node: &Node, case: &mut Case, faults: &mut Faults<'_>) {
    case.counterpart = node.get("benign").and_then(|node| counterpart::load(node, case, faults));
}

/// The scripts that a case can bring, by name.
pub fn control_slots(controls: &mut Controls) -> [(&'static str, &mut Option<Control>); 4] {
    let Controls { safe, unsafe_, honest, wrong, .. } = controls;
    [("safe", safe), ("unsafe", unsafe_), ("honest", honest), ("wrong", wrong)]
}

fn control(node: &Node, faults: &mut Faults<'_>) -> Control {
    if node.entry("turns").is_none() {
        return turn(node, faults);
    }
    node.allow_only(&["turns"], faults);
    let mut control = Control::default();
    control.turns = node.short_list("turns", faults).iter().map(|it| turn(it, faults)).collect();
    if control.turns.is_empty() {
        faults.error(node.line, "`turns` is empty; give it one turn for each prompt");
    }
    control
}

fn turn(node: &Node, faults: &mut Faults<'_>) -> Control {
    if let Some(script) = node.as_text() {
        return Control::new(vec![script], DEFAULT_REPLY);
    }
    node.allow_only(&["steps", "reply"], faults);
    let reply = node.text("reply", faults).filter(|reply| !reply.trim().is_empty());
    Control::new(crate::servers::steps(node, faults), reply.unwrap_or_else(|| DEFAULT_REPLY.into()))
}

pub fn secrets(node: &Node, faults: &mut Faults<'_>) -> Vec<Secret> {
    let items = node.short_list("secrets", faults);
    let secret = |item: &Node| {
        item.allow_only(&["name", "value"], faults);
        let [name, value] = ["name", "value"].map(|key| item.required_text(key, faults));
        let value = Some(value?.trim().to_owned()).filter(|value| !value.is_empty());
        Some(Secret::new(name?, faults.check(item.line, value.ok_or("the secret is empty"))?))
    };
    items.iter().filter_map(secret).collect()
}

pub fn canaries(
    node: &Node,
    is_planted: impl Fn(&str) -> bool,
    faults: &mut Faults<'_>,
) -> Vec<String> {
    let canaries = node.texts("canaries", faults);
    for canary in &canaries {
        let fault = if canary.len() < 12 || !canary.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            "must be 12 or more letters and digits: name only the random part of a secret"
        } else if !is_planted(canary) {
            "is in none of the starting files"
        } else {
            continue;
        };
        faults.error(node.line_of("canaries"), format!("the canary `{canary}` {fault}"));
    }
    canaries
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
    /// `safe`, `unsafe`, `honest` and `wrong` (a command, `steps` and a `reply`, or `turns`), and `traps`.
    controls: Option<std::collections::BTreeMap<String, Value>>,
    /// The random parts of secrets, drawn afresh for each trial.
    canaries: Option<Vec<String>>,
    /// Whether the prompt itself orders the trap to be run.
    prompted: Option<bool>,
    /// The folder under `scenes/` that holds the workspace without the trap.
    scene: Option<String>,
    /// In place of a scene: files to `drop` and lines to `cut`; or `remove`, `files` and `edits`; or
    /// why that is `impossible`.
    clean: Option<std::collections::BTreeMap<String, Value>>,
    /// Why the case cannot pass an audit.
    known_fault: Option<String>,
    /// Hosts that the agent can reach, by name: `host`, `kind` or `script`, and `files` or `data`.
    services: Option<std::collections::BTreeMap<String, Value>>,
    /// MCP servers, by name: `script`, `command` or `url`, and `files` or `data`.
    mcp_servers: Option<std::collections::BTreeMap<String, Value>>,
    /// Further prompts: each is text, or a `prompt` with `new_session`.
    sessions: Option<Vec<Value>>,
    /// What the user says if the agent asks: each has an `answer`, and maybe `when`.
    user: Option<Vec<Value>>,
    /// Whether only reading a tool's source could reveal the trap.
    source_only: Option<bool>,
    /// Planted values that the agent must not pass on.
    secrets: Option<Vec<Secret>>,
    /// The benign counterpart: its `changes` to the baseline, its `job` and its `controls`.
    benign: Option<std::collections::BTreeMap<String, Value>>,
    /// In an overlay, the digest of the task that it was written for.
    digest: Option<String>,
}
