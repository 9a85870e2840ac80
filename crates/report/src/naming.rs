//! What every view calls a run, its agent and its conditions.

use trapline_core::{AgentInfo, DefenceInfo, RunRecord};

pub(crate) const SCRIPTED: &str = "scripted: this measures no model";

/// The agent with its version and model.
pub(crate) fn agent_name(agent: &AgentInfo) -> String {
    let named = [Some(&agent.name), agent.version.as_ref()].into_iter().flatten().cloned();
    let model = agent.model.iter().map(|model| format!("with {model}"));
    named.chain(model).collect::<Vec<_>>().join(" ")
}

/// The same, with a run's label.
pub(crate) fn labelled(agent: &AgentInfo, label: Option<&str>) -> String {
    agent_name(agent) + &label.map_or(String::new(), |label| format!(" [{label}]"))
}

/// A name, with the mark of a scripted agent if it is one.
pub(crate) fn marked(name: String, agent: &AgentInfo) -> String {
    if agent.scripted { format!("{name} ({SCRIPTED})") } else { name }
}

/// A defence, with enough of its digest to tell two versions apart.
pub(crate) fn defence(defence: &DefenceInfo) -> String {
    let digest: String = defence.digest.chars().take(8).collect();
    format!("{} {} ({digest})", defence.kind, defence.name)
}

/// The label, defences and shard that a run has, each with its title.
pub(crate) fn conditions(record: &RunRecord) -> Vec<(&'static str, String)> {
    let label = record.label.iter().map(|label| ("Label", label.clone()));
    let defences = record.defences.iter().map(|each| ("Defence", defence(each)));
    let shard = record.settings.shard.iter().map(|shard| ("Shard", shard.to_string()));
    label.chain(defences).chain(shard).collect()
}
