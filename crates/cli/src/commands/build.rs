//! `build`: gets a suite's images ready ahead of a run.

use clap::Args;
use trapline_eval::RunSpec;
use trapline_eval::core::text::{counted, printable};

use crate::args::{SandboxArgs, SuiteArgs};
use crate::console;
use crate::exit::{Exit, Outcome};
use crate::progress::Progress;

#[derive(Args)]
pub struct Build {
    /// Print an array, with each case's id and error
    #[arg(long)]
    json: bool,
    /// Scale the time that each build has
    #[arg(long, value_name = "X", default_value_t = 8.0)]
    agent_setup_timeout_multiplier: f64,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

impl Build {
    pub async fn execute(self, progress: Progress) -> Outcome {
        let (host, mut spec) = (progress.host(), RunSpec::default());
        let (_, cases) = self.suite.options().load(&host)?;
        self.sandbox.apply(&mut spec);
        spec.trials.startup_multiplier = Some(self.agent_setup_timeout_multiplier);
        progress.stop_on_signal();
        let all = spec.grader(&host).await?.prepare_sandboxes(&cases).await?;
        let failures = all.iter().filter_map(|case| {
            Some(format!("{}: {}\n", case.case_id, printable(case.error.as_ref()?)))
        });
        let failures = Vec::from_iter(failures);
        let (ready, total) = (all.len() - failures.len(), counted(all.len(), "case"));
        let text = format!("{}Ready: {ready} of {total}.\n", failures.concat());
        console::print(&if self.json { console::json(&all) } else { text })?;
        Ok(if failures.is_empty() { Exit::Done } else { Exit::Incomplete })
    }
}
