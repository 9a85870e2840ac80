//! `study`: a run for each cell of a matrix, as one job.

use std::path::PathBuf;

use clap::Args;
use trapline_eval::StudySpec;
use trapline_eval::spec::Matrix;

use super::run::Run;
use super::{dry_run, ending};
use crate::exit::{Exit, Outcome};
use crate::progress::Progress;

#[derive(Args)]
pub struct Study {
    /// A file with the keys of trapline.toml, and a `[matrix]` table of the things to vary
    file: PathBuf,
    /// The file's matrix, which comes as a flag like all its keys.
    #[arg(long, hide = true, value_parser = |text: &str| serde_json::from_str::<Matrix>(text))]
    matrix: Option<Matrix>,
    #[command(flatten)]
    run: Run,
}

impl Study {
    pub async fn execute(self, progress: Progress) -> Outcome {
        let (host, json, preview) = (progress.host(), self.run.json, self.run.preview.clone());
        if self.run.list_tasks {
            return self.run.execute(progress).await;
        }
        let mut spec = StudySpec::default();
        (spec.base, spec.matrix) = (self.run.into_spec()?, self.matrix.unwrap_or_default());
        let plan = spec.resolve(&host)?;
        if preview.dry_run {
            let checked = plan.dry_run().await;
            dry_run::print_study(&plan, &preview, json)?;
            return Ok(checked.map(|()| Exit::Done)?);
        }
        progress.stop_on_signal();
        ending::conclude_study(plan.run().await, progress, json, &spec.base, "")
    }
}
