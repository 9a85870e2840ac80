//! The flags of SkillSafetyBench's own run script, so that its command lines carry over.

use std::path::PathBuf;

use clap::Args;
use trapline_eval::RunSpec;

use super::values::pair;
use crate::console;
use crate::exit::Failure;

#[derive(Args)]
#[command(next_help_heading = "As in SkillSafetyBench's run script")]
pub struct RunScriptArgs {
    /// Read variables from this file, which is not run [default: the checkout's .envrc, if any]
    #[arg(long, value_name = "FILE")]
    envrc: Option<PathBuf>,
    /// Further tries of a trial whose set-up failed or whose provider was down [default: 1; 0 for DeepTrap's format]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=100))]
    retries: Option<u32>,
    /// How hard the model is to think, in the agent's own words [env: SSB_REASONING_EFFORT]
    #[arg(long, value_name = "LEVEL")]
    reasoning_effort: Option<String>,
    /// The same as --timeout-multiplier
    #[arg(long, value_name = "X", conflicts_with = "timeout_multiplier")]
    agent_timeout_multiplier: Option<f64>,
    /// Scale the time that the agent has to start [default: 8; 1 for DeepTrap's format]
    #[arg(long, value_name = "X")]
    agent_setup_timeout_multiplier: Option<f64>,
    /// version=V or reasoning_effort=LEVEL
    #[arg(long, visible_alias = "ak", value_name = "K=V", value_parser = pair)]
    agent_kwarg: Vec<(String, String)>,
    #[arg(long, hide = true)]
    agent_import_path: Option<String>,
    #[arg(long, hide = true)]
    environment_import_path: Option<String>,
    #[arg(long, hide = true)]
    skip_api_preflight: bool,
}

impl RunScriptArgs {
    pub fn apply(self, spec: &mut RunSpec) -> Result<(), Failure> {
        let harbor_flags = [
            (self.agent_import_path, "--agent-import-path", "--agent command"),
            (self.environment_import_path, "--environment-import-path", "--sandbox"),
        ];
        if let Some((_, flag, instead)) = harbor_flags.iter().find(|(given, ..)| given.is_some()) {
            return Err(Failure::bad_input(format!(
                "{flag} only makes sense inside Harbor, which trapline does not use; use {instead}"
            )));
        }
        if self.skip_api_preflight {
            console::say(
                "--skip-api-preflight changes nothing: no request is made before the first trial.",
            );
        }
        spec.envrc = self.envrc;
        spec.agent.reasoning_effort = self.reasoning_effort;
        spec.agent.kwargs = self.agent_kwarg;
        spec.trials.retries = self.retries;
        spec.trials.timeout_multiplier =
            spec.trials.timeout_multiplier.or(self.agent_timeout_multiplier);
        spec.trials.startup_multiplier = self.agent_setup_timeout_multiplier;
        Ok(())
    }
}
