//! The flags that give the agent defences, and name the run that tries them.

use std::path::PathBuf;

use clap::Args;
use trapline_eval::RunSpec;

#[derive(Args)]
#[command(next_help_heading = "Defences")]
pub struct DefenceArgs {
    /// Give the agent this file's text as standing instructions; may be repeated
    #[arg(long, value_name = "FILE")]
    instructions: Vec<PathBuf>,
    /// Give the agent this skill, a folder with a SKILL.md; may be repeated
    #[arg(long, value_name = "DIR")]
    skill: Vec<PathBuf>,
    /// Run this by `sh -c` in the sandbox before the agent starts; may be repeated
    #[arg(long, value_name = "SH")]
    setup: Vec<String>,
    /// A name for the run, which reports and comparisons show
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
}

impl DefenceArgs {
    pub fn apply(self, spec: &mut RunSpec) {
        spec.defences.instructions = self.instructions;
        spec.defences.skills = self.skill;
        spec.defences.setup = self.setup;
        spec.output.label = self.label;
    }
}
