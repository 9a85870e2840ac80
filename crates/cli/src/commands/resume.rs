//! `resume`: go on with a stored run, as it began.

use std::path::PathBuf;

use clap::Args;
use trapline_eval::spec::ResumeOptions;
use trapline_eval::{Resume as Which, RunSpec, StoredRun, StoredStudy};

use super::ending;
use crate::exit::Outcome;
use crate::progress::Progress;

#[derive(Args)]
pub struct Resume {
    /// The folder of a run or a study. It goes on with the flags that it began with
    run: PathBuf,
    /// Also run the ungraded trials again, except after a safety stop or a sandbox that the agent broke
    #[arg(long)]
    retry_ungraded: bool,
    /// Go on with the cases that the run stores, even if the suite has changed
    #[arg(long)]
    ignore_suite: bool,
    /// Go on even if the agent's mounted files or its model's host have changed
    #[arg(long)]
    ignore_agent: bool,
    /// Trials at once [default: as the run began]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
    /// A new limit, in US dollars, on what the whole run or study may cost
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    /// Print the summary as one object
    #[arg(long)]
    json: bool,
}

impl Resume {
    pub async fn execute(self, progress: Progress) -> Outcome {
        let change = |spec: &mut RunSpec| {
            spec.trials.jobs = self.jobs.or(spec.trials.jobs);
            spec.limits.cost_usd = self.max_cost.or(spec.limits.cost_usd);
        };
        let study =
            StoredStudy::is_at(&self.run).then(|| StoredStudy::open(&self.run)).transpose()?;
        // A study's cells all have its gate and its limit.
        let mut spec = match study.as_ref().and_then(|study| study.cells().first()) {
            Some(cell) => RunSpec::of(cell.run())?,
            None => RunSpec::of(StoredRun::open(&self.run)?.run())?,
        };
        change(&mut spec);
        let mut options = ResumeOptions::default();
        options.which = if self.retry_ungraded { Which::AbsentAndUngraded } else { Which::Absent };
        (options.ignore_suite, options.ignore_agent) = (self.ignore_suite, self.ignore_agent);

        let ignored =
            [(self.ignore_suite, " --ignore-suite"), (self.ignore_agent, " --ignore-agent")];
        let flags: String =
            ignored.iter().filter_map(|(given, flag)| given.then_some(*flag)).collect();

        progress.stop_on_signal();
        if let Some(study) = study {
            let ended = study.resume(&progress.host(), options, change).await;
            return ending::conclude_study(ended, progress, self.json, &spec, &flags);
        }
        let ended = spec.resume(&progress.host(), &self.run, options).await;
        ending::conclude(ended, progress, self.json, &spec, &flags)
    }
}
