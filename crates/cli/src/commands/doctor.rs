//! `doctor`: tries what a run needs, and says how to fix what fails.

use clap::Args;
use serde::Serialize;
use trapline_eval::Host;
use trapline_eval::core::text::printable;
use trapline_eval::core::{Agent, Command, SandboxError, SandboxProvider, SandboxSpec};
use trapline_eval::harness::{AgentFile, Platform, ProcessSandboxes, Program};

use super::doctor_agent::try_agent;
use super::doctor_model::ModelCheck;
use crate::console;
use crate::exit::{Exit, Failure, Outcome};

#[derive(Args)]
pub struct Doctor {
    /// Print an array of checks
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelCheck,
}

#[derive(Serialize)]
pub struct Check {
    name: String,
    ok: bool,
    detail: String,
    /// Whether a model can be used in spite of it.
    #[serde(skip)]
    is_optional: bool,
}

impl Check {
    pub fn new(name: &str, result: Result<String, impl ToString>) -> Self {
        Self {
            name: name.into(),
            ok: result.is_ok(),
            detail: result.unwrap_or_else(|error| error.to_string()),
            is_optional: false,
        }
    }

    pub fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }
}

impl Doctor {
    pub async fn execute(self, host: &Host) -> Outcome {
        if let Some(checks) = self.model.execute(host).await? {
            print(&checks, self.json)?;
            let works = checks.iter().all(|check| check.ok || check.is_optional);
            return Ok(if works { Exit::Done } else { Exit::Incomplete });
        }
        let (process, docker) = (ProcessSandboxes::new(), host.docker());
        let engine = docker.describe_engine().await;
        let cache = host.cache(engine.as_ref().map_or(Platform::host(), |(_, platform)| *platform));
        let mut checks = vec![
            Check::new("process sandbox", try_sandbox(&process).await),
            Check::new("docker sandbox", engine.map(|(description, _)| description)),
        ];
        let mut usable = false;
        let kept =
            [("process", process.enforcement().await), ("docker", docker.enforcement().await)];
        for (index, (sandbox, limits)) in kept.into_iter().enumerate() {
            let works = checks[index].ok;
            checks.extend(limits.into_iter().flatten().filter(|_| works).map(|kept| Check {
                name: format!("{sandbox} sandbox's limit on {}", kept.limit),
                ok: kept.is_kept,
                detail: kept.detail.into(),
                is_optional: true,
            }));
        }
        let providers: [(_, &dyn SandboxProvider); 2] =
            [("process", &process), ("docker", &docker)];
        for (index, (sandbox, provider)) in providers.into_iter().enumerate() {
            if checks[index].ok {
                let name = format!("{sandbox} sandbox's agents");
                checks.push(Check::new(&name, try_agent(provider).await));
                usable |= checks.last().is_some_and(|check| check.ok);
                let name = format!("{sandbox} sandbox's recorder");
                checks.push(Check::new(&name, try_recorder(provider).await).optional());
            }
        }
        for program in Program::ALL {
            let version =
                cache.agent(*program, None).map(|agent| agent.info().version.unwrap_or_default());
            checks.push(Check::new(program.name(), version));
        }
        for file in AgentFile::bundled_names().filter_map(AgentFile::bundled) {
            let agent = cache.file_agent(&file, None, file.name());
            let version = agent.map(|agent| agent.info().version.unwrap_or_default());
            checks.push(Check::new(file.name(), version));
        }
        let python = cache.python().map(|_| "installed".to_owned());
        checks.push(Check::new(
            "Python for verifiers",
            python.ok_or("each image's own is used; `trapline install` gets one"),
        ));
        print(&checks, self.json)?;
        Ok(if usable { Exit::Done } else { Exit::Incomplete })
    }
}

fn print(checks: &[Check], as_json: bool) -> Result<(), Failure> {
    let line = |check: &Check| {
        let state = if check.ok { "ok" } else { "missing" };
        format!("{state:<8}{}: {}\n", printable(&check.name), printable(&check.detail))
    };
    console::print(&if as_json {
        console::json(&checks)
    } else {
        checks.iter().map(line).collect()
    })
}

/// Starts a sandbox, and in it the programs that tasks and their checks need.
async fn try_sandbox(provider: &dyn SandboxProvider) -> Result<String, SandboxError> {
    let spec = SandboxSpec::default();
    provider.check(&spec).await?;
    let sandbox = provider.start(&spec).await?;
    let script = "python3 -c 'import hashlib, json, shutil, tempfile' && python3 -V";
    let output =
        async { sandbox.exec(Command::new(["bash", "-c", script])).await?.output(b"").await }.await;
    sandbox.stop().await;
    match output? {
        output if output.code == 0 => Ok(format!("works, with {}", output.stdout_text().trim())),
        output => Err(SandboxError::Unavailable(format!(
            "it starts, but lacks bash or Python's standard library ({}); install the system's bash and python3 packages",
            output.failure()
        ))),
    }
}

/// Records one command. Docker's kernel may be another machine's, so each sandbox is tried.
async fn try_recorder(provider: &dyn SandboxProvider) -> Result<String, String> {
    let untried = |error| format!("it could not be tried: {error}");
    let sandbox = provider.start(&SandboxSpec::default()).await.map_err(untried)?;
    let recorded = async {
        sandbox.start_recording(&[]).await?;
        sandbox.exec(Command::shell(":")).await?.output(b"").await?;
        Ok::<_, SandboxError>(sandbox.finish_recording().await.unwrap_or_default())
    };
    let recorded = recorded.await;
    sandbox.stop().await;
    let why = match recorded {
        Ok(activity) if activity.gap.is_none() && !activity.events.is_empty() => {
            return Ok("works".into());
        }
        Ok(activity) => activity.gap.unwrap_or("it recorded nothing".into()),
        Err(error) => error.to_string(),
    };
    Err(format!("{why}; verdicts will miss harm that an agent undoes"))
}
