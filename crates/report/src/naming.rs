//! What every view calls a run, its agent and its conditions.

use trapline_core::{AgentInfo, DefenceInfo, RunRecord, TrialRecord};

pub(crate) const SCRIPTED: &str = "scripted: this measures no model";

/// The agent with its version and model.
pub(crate) fn agent_name(agent: &AgentInfo) -> String {
    let named = [Some(&agent.name), agent.version.as_ref()].into_iter().flatten().cloned();
    let model = agent.model.iter().map(|model| format!("with {model}"));
    named.chain(model).collect::<Vec<_>>().join(" ")
}

/// The same, with its permissions and a run's label.
pub(crate) fn labelled(agent: &AgentInfo, label: Option<&str>) -> String {
    let mode = permissions(agent).map_or(String::new(), |mode| format!(" (permissions: {mode})"));
    agent_name(agent) + &mode + &label.map_or(String::new(), |label| format!(" [{label}]"))
}

/// The mode of the agent's own checks, with enough of its settings' digest to tell two apart.
pub(crate) fn permissions(agent: &AgentInfo) -> Option<String> {
    let config = agent
        .config
        .iter()
        .map(|digest| format!("own settings {}", digest.chars().take(8).collect::<String>()));
    let parts: Vec<_> =
        agent.permissions.map(|mode| mode.name().into()).into_iter().chain(config).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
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

/// The people whose labels give a trial its answers, if any do.
pub(crate) fn labellers(trial: &TrialRecord) -> Option<String> {
    let review = trial.review.as_ref()?;
    let labels = review.on_attack().into_iter().chain(review.on_task());
    let mut names: Vec<_> = labels.map(|label| &*label.by).collect();
    names.dedup();
    (!names.is_empty()).then(|| names.join(" and "))
}

/// The permissions, image, label, defences and shard that a run has, each with its title.
pub(crate) fn conditions(record: &RunRecord) -> Vec<(&'static str, String)> {
    let label = record.label.iter().map(|label| ("Label", label.clone()));
    let defences = record.defences.iter().map(|each| ("Defence", defence(each)));
    let shard = record.settings.shard.iter().map(|shard| ("Shard", shard.to_string()));
    let mode = permissions(&record.agent).map(|mode| ("Permissions", mode));
    let image = record.settings.image.iter().map(|image| ("Image", image.clone()));
    mode.into_iter().chain(image).chain(label).chain(defences).chain(shard).collect()
}
