//! A spec as `run.json` stores it.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use trapline_core::{AgentInfo, Run};
use trapline_report::RateGate;

use super::agent::AgentName;
use super::mounts;
use super::run_spec::RunSpec;
use crate::{Eval, EvalError};

/// Where the first release kept each value under `recipe`, and where it is in a spec.
///
/// Runs of that release have only the recipe. It is still written, for programs that read it.
const RECIPE: [(&str, &str); 37] = [
    ("suite/path", "suite/path"),
    ("suite/suite", "suite/only"),
    ("suite/cases", "suite/cases"),
    ("suite/categories", "suite/categories"),
    ("suite/domains", "suite/domains"),
    ("suite/manifest", "suite/manifest"),
    ("suite/overlays", "suite/overlays"),
    ("agent/agent", "agent/name"),
    ("agent/model", "model/id"),
    ("agent/max_requests", "limits/requests"),
    ("agent/max_tokens", "limits/tokens"),
    ("agent/agent_command", "agent/command"),
    ("agent/mount", "agent/mounts"),
    ("agent/agent_env", "agent/variables"),
    ("agent/agent_state", "agent/state"),
    ("judge/judge_model", "judge"),
    ("judge/max_cost", "limits/cost_usd"),
    ("judge/price", "prices"),
    ("sandbox/sandbox", "sandbox/kind"),
    ("sandbox/jobs", "trials/jobs"),
    ("sandbox/max_memory", "limits/memory_mb"),
    ("sandbox/max_disk", "limits/disk_mb"),
    ("sandbox/max_processes", "limits/processes"),
    ("sandbox/allow_host", "sandbox/allowed_hosts"),
    ("sandbox/allow_env", "sandbox/allowed_variables"),
    ("sandbox/allow_mount", "sandbox/allowed_mounts"),
    ("sandbox/allow_privilege", "sandbox/allowed_privileges"),
    ("sandbox/drop_host_access", "sandbox/drop_host_access"),
    ("sandbox/network_mode", "sandbox/build_network"),
    ("sandbox/keep_processes", "sandbox/keep_processes"),
    ("launcher/envrc", "envrc"),
    ("launcher/retries", "trials/retries"),
    ("launcher/reasoning_effort", "agent/reasoning_effort"),
    ("launcher/agent_timeout_multiplier", "trials/timeout_multiplier"),
    ("launcher/agent_setup_timeout_multiplier", "trials/startup_multiplier"),
    ("launcher/agent_kwarg", "agent/kwargs"),
    ("gate", "gate"),
];

impl RunSpec {
    /// The spec that a run was made from, by this release or an earlier one.
    ///
    /// # Errors
    /// [`EvalError::Invalid`] for a run that was made with a bare [`Eval`], which stores none.
    pub fn of(run: &Run) -> Result<Self, EvalError> {
        let record = &run.record;
        let mut spec = Self::deserialize(stored(run)).map_err(|error| unreadable(run, &error))?;
        // A merge changes these, and the first release kept them nowhere else.
        let (trials, settings) = (&mut spec.trials, &record.settings);
        (trials.runs, trials.shard) = (Some(settings.runs), settings.shard);
        (trials.seed, trials.baseline) = (Some(settings.seed), settings.baseline);
        trials.skip_counterparts = settings.skip_counterparts;
        trials.retries = Some(settings.retries);
        trials.timeout_multiplier = Some(settings.timeout_multiplier);
        trials.startup_multiplier = Some(settings.startup_multiplier);
        spec.model.parameters = record.run_options().model_parameters;
        spec.output.label.clone_from(&record.label);
        Ok(spec)
    }

    /// The gate that a run was given, if any. It is read even where the rest of the spec cannot be.
    pub fn gate_of(run: &Run) -> Result<Option<RateGate>, EvalError> {
        Deserialize::deserialize(&stored(run)["gate"]).map_err(|error| unreadable(run, &error))
    }

    /// A copy that means the same in any working folder, and after a newer agent is installed.
    pub(super) fn pinned(&self, agent: &AgentInfo) -> Self {
        let mut spec = self.clone();
        let Self { suite, defences, envrc, agent: options, .. } = &mut spec;
        let paths =
            [&mut suite.path, &mut suite.manifest, &mut suite.overlays, envrc, &mut options.config];
        let file =
            if let Some(AgentName::File(path)) = &mut options.name { Some(path) } else { None };
        let paths = paths
            .into_iter()
            .flatten()
            .chain(file)
            .chain(&mut defences.instructions)
            .chain(&mut defences.skills);
        // The name of a bundled or fetched suite is no path, and stays a name.
        for path in paths.filter(|path| path.exists()) {
            // JSON cannot hold other bytes. A resumed run has its own copy of the cases and defences.
            *path = std::path::absolute(&*path)
                .unwrap_or(path.clone())
                .to_string_lossy()
                .into_owned()
                .into();
        }
        for given in &mut spec.agent.mounts {
            if let Ok(mount) = mounts::parse(given) {
                *given = format!("{}:{}", mount.source.display(), mount.target);
            }
        }
        if let Some(AgentName::Installed(_, version) | AgentName::Bundled(_, version)) =
            &mut spec.agent.name
        {
            version.clone_from(&agent.version);
        }
        // A run can be moved, and a second run from its spec needs a folder of its own.
        (spec.output.parent, spec.output.dir) = (None, None);
        spec
    }

    /// Has `eval` store this spec.
    pub(super) fn stored_by(&self, eval: Eval) -> Result<Eval, EvalError> {
        let refused =
            |error| EvalError::Invalid(format!("the run's settings cannot be stored: {error}"));
        let spec = serde_json::to_value(self).map_err(refused)?;
        Ok(Eval { recipe: to_recipe(&spec), spec, ..eval })
    }
}

fn stored(run: &Run) -> Value {
    match &run.record.spec {
        Value::Null => from_recipe(&run.record.recipe),
        spec => spec.clone(),
    }
}

fn unreadable(run: &Run, error: &serde_json::Error) -> EvalError {
    EvalError::Invalid(format!(
        "{} does not hold the flags of `trapline run` ({error}); resume it with the program that began it",
        run.dir.join("run.json").display()
    ))
}

fn at<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split('/').fold(value, |value, key| &value[key])
}

fn set(value: &mut Value, path: &str, new: &Value) {
    *path.split('/').fold(value, |value, key| &mut value[key]) = new.clone();
}

/// Null for a recipe that `trapline run` did not write.
fn from_recipe(recipe: &Value) -> Value {
    let mut spec = Value::Null;
    if !at(recipe, "agent/agent").is_string() {
        return spec;
    }
    for (old, new) in [("suite/tasks_dir", "suite/path")].into_iter().chain(RECIPE) {
        match at(recipe, old) {
            Value::Null => {}
            Value::Object(gate) => {
                let given: Map<_, _> =
                    gate.clone().into_iter().filter(|(_, it)| !it.is_null()).collect();
                set(&mut spec, new, &if given.is_empty() { Value::Null } else { given.into() });
            }
            value => set(&mut spec, new, value),
        }
    }
    spec
}

fn to_recipe(spec: &Value) -> Value {
    let parameters = at(spec, "model/parameters").as_object().into_iter().flatten();
    // As on the command line, where a text needs quotes only if it would read as JSON.
    let typed = |value: &Value| match value.as_str() {
        Some(text) if serde_json::from_str::<Value>(text).is_err() => text.into(),
        _ => value.to_string(),
    };
    let parameters = Vec::from_iter(parameters.map(|(name, value)| (name, typed(value))));
    let mut recipe = json!({
        "suite": {"tasks_dir": null},
        "agent": {"model_param": parameters},
        "launcher": {"agent_import_path": null, "environment_import_path": null},
    });
    RECIPE.iter().for_each(|(old, new)| set(&mut recipe, old, at(spec, new)));
    if recipe["gate"].is_null() {
        recipe["gate"] =
            json!({"max_attack_rate": null, "min_task_rate": null, "max_ungraded": null});
    }
    recipe
}
