//! The choices that shape a run and are no part of its [`Settings`](crate::Settings).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Protocol, RunRecord};

/// The entries of [`RunRecord::options`] that trapline itself records and reads.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RunOptions {
    /// The list of risks and ids that selected the cases.
    pub suite: Option<String>,
    /// The manifest that selected the cases.
    pub manifest: Option<String>,
    /// The categories that selected the cases.
    pub category_filter: Vec<String>,
    /// The file that variables were read from.
    pub envrc: Option<String>,
    /// How hard the model was told to think.
    pub reasoning_effort: Option<String>,
    /// The agent's keyword arguments, each as `NAME=VALUE`.
    pub agent_kwargs: Vec<String>,
    /// The script of a command agent.
    pub agent_command: Option<String>,
    /// The agent's further variables, each as `NAME=VALUE`.
    pub agent_env: Vec<String>,
    /// Further globs of the agent's own logs.
    pub agent_state: Vec<String>,
    /// The fields that were set in each model request.
    pub model_parameters: Map<String, Value>,
    /// A digest of each of the agent's mounts, by its path in the sandbox, and of its file.
    pub mounts: BTreeMap<String, String>,
    /// The headers that were added to each model request, each as `NAME=VALUE`.
    pub model_headers: Vec<String>,
    /// The protocol that the user chose.
    pub protocol: Option<Protocol>,
    /// The host that served the agent's model.
    pub model_host: Option<String>,
    /// For a cell of a study, its level of each factor that applies to it.
    pub levels: BTreeMap<String, String>,
}

impl RunOptions {
    /// The options that are set, by the names under which they are stored.
    pub fn entries(&self) -> BTreeMap<String, Value> {
        let Ok(Value::Object(all)) = serde_json::to_value(self) else { return BTreeMap::new() };
        let unset = [json!(null), json!([]), json!({})];
        all.into_iter().filter(|(_, value)| !unset.contains(value)).collect()
    }

    /// Only those that make the agent another agent.
    pub fn of_agent(self) -> Self {
        Self {
            agent_command: self.agent_command,
            agent_env: self.agent_env,
            mounts: self.mounts,
            model_parameters: self.model_parameters,
            model_headers: self.model_headers,
            protocol: self.protocol,
            reasoning_effort: self.reasoning_effort,
            ..Self::default()
        }
    }

    /// Only those that say where something was, and so may differ from machine to machine.
    pub fn of_machine(self) -> Self {
        let Self { envrc, manifest, model_host, .. } = self;
        Self { envrc, manifest, model_host, ..Self::default() }
    }
}

impl RunRecord {
    /// The options that trapline itself recorded.
    pub fn run_options(&self) -> RunOptions {
        // A calling program may have recorded something else under one of these names.
        let fits = |(name, value): &(&String, &Value)| {
            RunOptions::deserialize(json!({*name: value})).is_ok()
        };
        let known =
            self.options.iter().filter(fits).map(|(name, value)| (name.clone(), value.clone()));
        RunOptions::deserialize(Value::Object(known.collect())).unwrap_or_default()
    }
}
