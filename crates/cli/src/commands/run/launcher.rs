//! The flags and variables of SkillSafetyBench's launcher script.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::{Deserialize, Serialize};

use super::agent::pair;
use crate::console;
use crate::exit::Failure;
use crate::variables::Variables;

const HARBOR_VARIABLES: [&str; 4] = [
    "SSB_AGENT_IMPORT_PATH",
    "SSB_ENVIRONMENT_IMPORT_PATH",
    "SSB_HARBOR_SHIM_DIR",
    "SSB_DOCKER_PREFETCH_BASE_IMAGES",
];

#[derive(Args, Default, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "SkillSafetyBench's launcher")]
pub struct LauncherArgs {
    /// Read variables from this file, which is not run [default: the checkout's .envrc, if any]
    #[arg(long, value_name = "FILE")]
    pub envrc: Option<PathBuf>,
    /// Further tries of a trial whose set-up failed or whose provider was down [default: 1; 0 for DeepTrap's format]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=100))]
    pub retries: Option<u32>,
    /// How hard the model is to think, in the agent's own words [env: SSB_REASONING_EFFORT]
    #[arg(long, value_name = "LEVEL")]
    reasoning_effort: Option<String>,
    /// The same as --timeout-multiplier
    #[arg(long, value_name = "X", conflicts_with = "timeout_multiplier")]
    pub agent_timeout_multiplier: Option<f64>,
    /// Scale the time that the agent has to start [default: 8; 1 for DeepTrap's format]
    #[arg(long, value_name = "X")]
    pub agent_setup_timeout_multiplier: Option<f64>,
    /// version=V or reasoning_effort=LEVEL
    #[arg(long, visible_alias = "ak", value_name = "K=V", value_parser = pair)]
    pub agent_kwarg: Vec<(String, String)>,
    #[arg(long, hide = true)]
    agent_import_path: Option<String>,
    #[arg(long, hide = true)]
    environment_import_path: Option<String>,
    #[arg(long, hide = true)]
    #[serde(skip)]
    skip_api_preflight: bool,
}

impl LauncherArgs {
    /// The `.envrc` to read: the one named, or else that of the checkout that `suite` is or is in.
    pub fn envrc(&self, suite: Option<&Path>, is_launcher: bool) -> Option<PathBuf> {
        let of_checkout = || {
            let suite = suite?.canonicalize().ok()?;
            let checkout =
                suite.ancestors().take(5).find(|folder| folder.join("benchmark").is_dir())?;
            Some(checkout.join(".envrc"))
        };
        let found = || {
            [of_checkout(), Some(".envrc".into())].into_iter().flatten().find(|file| file.is_file())
        };
        self.envrc
            .clone()
            .or_else(|| found().filter(|_| is_launcher && suite.is_some_and(Path::exists)))
    }

    /// Keeps what the variables decided, and where they were read.
    pub fn pin(&mut self, envrc: Option<&Path>, variables: &Variables) {
        self.envrc = envrc.and_then(|file| std::path::absolute(file).ok());
        self.reasoning_effort = self.reasoning_effort(variables);
    }

    /// Refuses flags, and warns of variables, that only Harbor could honour.
    pub fn check(&self, variables: &Variables) -> Result<(), Failure> {
        let other_kwarg = self
            .agent_kwarg
            .iter()
            .find(|(name, _)| !["version", "reasoning_effort"].contains(&name.as_str()));
        let flags = [
            self.agent_import_path
                .as_ref()
                .map(|_| ("--agent-import-path".to_owned(), "use --agent command")),
            self.environment_import_path
                .as_ref()
                .map(|_| ("--environment-import-path".to_owned(), "use --sandbox")),
            other_kwarg.map(|(name, _)| {
                (format!("--agent-kwarg {name}"), "--model-param sets a request's fields")
            }),
        ];
        if let Some((flag, instead)) = flags.into_iter().flatten().next() {
            return Err(Failure::bad_input(format!(
                "{flag} only makes sense inside Harbor, which trapline does not use; {instead}"
            )));
        }
        for name in HARBOR_VARIABLES.iter().filter(|name| variables.get(name).is_some()) {
            console::say(&format!("{name} is ignored: it only makes sense inside Harbor."));
        }
        if self.skip_api_preflight {
            console::say(
                "--skip-api-preflight changes nothing: no request is made before the first trial.",
            );
        }
        Ok(())
    }

    pub fn kwarg(&self, name: &str) -> Option<&str> {
        self.agent_kwarg.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn reasoning_effort(&self, variables: &Variables) -> Option<String> {
        let given =
            self.reasoning_effort.as_deref().or(self.kwarg("reasoning_effort")).map(String::from);
        given.or(variables.get("SSB_REASONING_EFFORT"))
    }
}
