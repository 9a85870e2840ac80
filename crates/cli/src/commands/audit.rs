//! `audit`: a case author's test.

use clap::Args;
use trapline_eval::core::Needs;

use crate::args::{SandboxArgs, SuiteArgs};
use crate::console;
use crate::exit::{Exit, Outcome};
use crate::progress::Progress;
use crate::variables::Variables;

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
    pub async fn execute(self, verbose: bool) -> Outcome {
        let (_, cases) = self.suite.load()?;
        let progress = Progress::new(verbose);
        let cache = self.sandbox.cache().await;
        let audit = self
            .sandbox
            .eval(&Needs::default(), &cache, &Variables::default(), &progress)?
            .audit(cases)
            .await?;
        drop(progress);
        console::print(&if self.json { console::json(&audit) } else { audit.to_string() })?;
        Ok(match (audit.failed, audit.not_audited) {
            (0, 0) => Exit::Done,
            (0, _) => Exit::Incomplete,
            _ => Exit::CheckFailed,
        })
    }
}
