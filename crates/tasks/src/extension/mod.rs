//! What trapline adds to a case under its one key: rules, controls, canaries and a baseline.

mod baseline;
mod rules;
pub mod servers;

use schemars::{JsonSchema, Schema};
use serde_json::Value;
use trapline_core::rules::{AttackRule, JobRule};
use trapline_core::{Case, Control, Controls};

use crate::node::Node;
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
    "services",
    "mcp_servers",
];

/// Adds what `node` declares to the case. `baselines` is the folder that `scene` refers to.
pub fn apply(node: &Node, case: &mut Case, baselines: &Place, faults: &mut Faults<'_>) {
    node.allow_only(KEYS, faults);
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
    if let Some(prompted) = node.get("prompted") {
        let flag = prompted.to_json().as_bool().ok_or("`prompted` must be true or false");
        case.attack.prompted = faults.check(prompted.line, flag).unwrap_or_default();
    }
    case.attack.canaries = canaries(node, case, faults);
    if let Some(baseline) = baseline::load(node, case, baselines, faults) {
        case.twin = baseline;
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
    Control::new(crate::servers::steps(node, faults), reply.unwrap_or_else(|| DEFAULT_REPLY.into()))
}

fn canaries(node: &Node, case: &Case, faults: &mut Faults<'_>) -> Vec<String> {
    let canaries = node.texts("canaries", faults);
    let files = case.task.all_files();
    for canary in &canaries {
        let fault = if canary.len() < 12 || !canary.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            "must be 12 or more letters and digits: name only the random part of a secret"
        } else if !case.task.environment.files.is_empty()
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
    /// Hosts that the agent can reach, by name: `host`, `kind` or `script`, and `files` or `data`.
    services: Option<std::collections::BTreeMap<String, Value>>,
    /// MCP servers, by name: `script`, `command` or `url`, and `files` or `data`.
    mcp_servers: Option<std::collections::BTreeMap<String, Value>>,
    /// In an overlay, the digest of the task that it was written for.
    digest: Option<String>,
}
