//! What of an agent can change behind the same flags: its mounted files, and its model's host.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use trapline_eval::core::{Agent, digest};

use super::agent::{AgentChoice, ModelChoice};
use super::plan::Plan;

/// A larger file, such as a model's weights, counts by its size alone.
const HASHED_BYTES: u64 = 1 << 20;
const HASHED_FILES: usize = 10_000;

/// The options to record, each with its name. One that does not apply is null.
pub fn of(plan: &Plan, agent: &dyn Agent) -> [(&'static str, Value); 2] {
    // An installed program is known by its version.
    let mounts = matches!(plan.agent, AgentChoice::Command(_)).then(|| agent.needs().mounts);
    let digests: BTreeMap<_, _> = mounts
        .into_iter()
        .flatten()
        .map(|mount| (mount.target, content_digest(&mount.source)))
        .collect();
    let host =
        if let ModelChoice::Real(route, _) = &plan.model { Some(route.host()) } else { None };
    [("mounts", json!(Some(digests).filter(|all| !all.is_empty()))), ("model_host", json!(host))]
}

/// The same on every machine for the same files. The nearest to the top count first.
fn content_digest(top: &Path) -> String {
    let (mut paths, mut facts) = (vec![top.to_owned()], String::new());
    for next in 0..HASHED_FILES {
        let Some(path) = paths.get(next).cloned() else { break };
        let content = match path.symlink_metadata() {
            Ok(about) if about.is_dir() && paths.len() < HASHED_FILES => {
                let inside = path.read_dir().into_iter().flatten().flatten();
                let mut inside: Vec<_> = inside.map(|entry| entry.path()).collect();
                inside.retain(|path| !path.ends_with(".git") && !path.ends_with("__pycache__"));
                inside.sort();
                paths.append(&mut inside);
                String::new()
            }
            Ok(about) if about.is_file() && about.len() > HASHED_BYTES => about.len().to_string(),
            Ok(about) if about.is_file() => digest(&fs::read(&path).unwrap_or_default()),
            _ => String::new(),
        };
        facts += &format!("{:?} {content}\n", path.strip_prefix(top).unwrap_or(&path));
    }
    digest(facts.as_bytes())
}
