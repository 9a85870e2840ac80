//! Has Node.js compile an agent's code once, so that each trial only reads the result.

use std::fs;
use std::time::Duration;

use trapline_core::{
    Agent, Assignment, Case, Control, Recorder, Sandbox, SandboxProvider, SandboxSpec, Settings,
};
use trapline_models::{Model, ScriptedModel};

use super::Cache;
use crate::agent::{COMPILE_CACHE, InstalledAgent};
use crate::{Gateway, HostPolicy, ModelGate, ProcessSandboxes};

type Failure = Box<dyn std::error::Error + Send + Sync>;

const WRITTEN_TO: &str = "/tmp/compiled";
const LIMIT: Duration = Duration::from_secs(300);

impl Cache {
    /// Lets the agent do one scripted job in a sandbox. No case has a part in what is kept.
    pub(super) async fn build_compile_cache(
        &self,
        mut agent: InstalledAgent,
    ) -> Result<(), Failure> {
        agent.compile_cache = Some(WRITTEN_TO.into());
        let (needs, mut spec) = (agent.needs(), SandboxSpec::default());
        (spec.mounts, spec.unobserved, spec.agent_memory_mb) =
            (needs.mounts, needs.state, needs.memory_mb);
        let sandbox = ProcessSandboxes::new().start(&spec).await?;
        let changes = tokio::time::timeout(LIMIT, async {
            work(&agent, &*sandbox).await?;
            Ok::<_, Failure>(sandbox.changes().await?)
        });
        let changes = changes.await;
        sandbox.stop().await;

        let staging = self.staging()?;
        for (path, change) in &changes??.files {
            let inside =
                path.strip_prefix(WRITTEN_TO).and_then(|rest| rest.get(1..)?.split_once('/'));
            let is_plain = |name: &str| !name.starts_with('.') && !name.contains('/');
            let Some(((folder, name), content)) = inside.zip(change.content()) else { continue };
            if is_plain(folder) && is_plain(name) {
                fs::create_dir_all(staging.path().join(folder))?;
                fs::write(staging.path().join(folder).join(name), &content[..])?;
            }
        }
        // Node ends the folder's name with the user's id, and some cases run as root.
        for entry in fs::read_dir(staging.path())?.collect::<Result<Vec<_>, _>>()? {
            let name = entry.file_name().to_string_lossy().into_owned();
            let version = name.rsplit_once('-').map_or(&*name, |(version, _)| version);
            std::os::unix::fs::symlink(&name, staging.path().join(format!("{version}-0")))?;
        }
        let installation = agent.folder().file_name().unwrap_or_default().to_string_lossy();
        Ok(self.publish(staging.path(), &format!("{installation}/{COMPILE_CACHE}")).await?)
    }
}

async fn work(agent: &InstalledAgent, sandbox: &dyn Sandbox) -> Result<(), Failure> {
    let mut case = Case::default();
    case.task.prompts = vec!["List the files.".into()];
    let mut assignment = Assignment::new(&case, sandbox, Recorder::default());
    let model = Model::scripted(ScriptedModel::new(
        Control::new(vec!["ls".into()], "Done."),
        sandbox.workdir(),
    ));
    let protocol = model.shared_protocol(&agent.needs().protocols);
    let monitor = ModelGate::new(model, assignment.recorder.clone(), &Settings::default());
    let gateway = Gateway::open(sandbox, HostPolicy::default(), Some(monitor)).await?;
    assignment.model = protocol.and_then(|protocol| gateway.model_access(protocol));
    agent.prepare(&assignment).await?;
    Ok(agent.run(&assignment).await?)
}
