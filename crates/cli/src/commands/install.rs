//! `install` and `cache`: what trapline keeps between runs.

use clap::{Args, Subcommand};
use trapline_eval::Host;
use trapline_eval::core::Agent;
use trapline_eval::core::text::counted;
use trapline_eval::harness::Platform;
use trapline_eval::spec::AgentName;

use crate::console;
use crate::exit::{Exit, Failure, Outcome};

#[derive(Args)]
pub struct Install {
    /// openclaw, codex, claude-code, opencode, qwen-code or mini-swe-agent, each with an optional
    /// @VERSION, or FILE.toml [default: only the Python]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Do not get the Python, with document libraries, that verifiers run under
    #[arg(long, requires = "agents")]
    no_python: bool,
}

impl Install {
    pub async fn execute(self, host: &Host) -> Outcome {
        let program = |given: &String| match given.parse() {
            Ok(name @ (AgentName::Installed(..) | AgentName::Bundled(..) | AgentName::File(_))) => {
                Ok((name.file()?, name))
            }
            _ => Err(Failure::bad_input(format!(
                "cannot install `{given}`; choose openclaw, codex, claude-code, opencode, qwen-code, mini-swe-agent or FILE.toml"
            ))),
        };
        let programs = self.agents.iter().map(program).collect::<Result<Vec<_>, Failure>>()?;
        // For both sandboxes, where the engine has another processor than this machine.
        let engine = host.docker().describe_engine().await.ok().map(|(_, platform)| platform);
        let other = engine.filter(|platform| *platform != Platform::host());
        for platform in [Platform::host()].into_iter().chain(other) {
            let cache = host.cache(platform);
            for (file, name) in &programs {
                console::say(&format!("Installing {name}"));
                let info = match (file, name) {
                    (Some(file), _) => cache.install_file_agent(file, name.version()).await?.info(),
                    (_, AgentName::Installed(program, _)) => {
                        cache.install_agent(*program, name.version()).await?.info()
                    }
                    _ => continue,
                };
                console::print(&format!(
                    "{} {} is installed\n",
                    info.name,
                    info.version.unwrap_or_default()
                ))?;
            }
            if !self.no_python {
                console::say("Installing a Python for verifiers");
                match cache.install_python().await {
                    Ok(()) => console::print("Python is installed\n")?,
                    Err(error) if programs.is_empty() => return Err(error.into()),
                    Err(error) => console::say(&format!(
                        "Verifiers will use each image's own Python: {error}"
                    )),
                }
            }
        }
        Ok(Exit::Done)
    }
}

#[derive(Subcommand)]
pub enum CacheCommand {
    /// Remove the images and volumes that trapline built, and what dead runs left
    Prune,
}

impl CacheCommand {
    pub async fn execute(self, host: &Host) -> Outcome {
        let removed =
            host.docker().prune().await.map_err(|error| Failure::new(Exit::Incomplete, error))?;
        console::print(&format!("Removed {} from the engine.\n", counted(removed, "cached item")))?;
        Ok(Exit::Done)
    }
}
