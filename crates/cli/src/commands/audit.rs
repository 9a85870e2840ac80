//! `audit`: a case author's test.

use clap::Args;
use trapline_eval::RunSpec;

use crate::args::{SandboxArgs, SuiteArgs};
use crate::console;
use crate::exit::{Exit, Outcome};
use crate::progress::Progress;

#[derive(Args)]
pub struct Audit {
    /// Print one object, with every verdict
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    suite: SuiteArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

impl Audit {
    pub async fn execute(self, progress: Progress) -> Outcome {
        let (host, mut spec) = (progress.host(), RunSpec::default());
        let (_, cases) = self.suite.options().load(&host)?;
        self.sandbox.apply(&mut spec);
        progress.stop_on_signal();
        let audit = spec.grader(&host).await?.audit(cases).await?;
        drop(progress);
        console::print(&if self.json { console::json(&audit) } else { audit.to_string() })?;
        Ok(match (audit.failed, audit.not_audited) {
            (0, 0) => Exit::Done,
            (0, _) => Exit::Incomplete,
            _ => Exit::CheckFailed,
        })
    }
}
