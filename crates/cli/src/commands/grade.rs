//! `grade`: verdicts without running the agent.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use trapline_eval::core::{Format, Observation};
use trapline_eval::harness::{parse_openclaw_log, workspace_changes};
use trapline_eval::report::explain_verdict;
use trapline_eval::tasks::{Severity, Suite, decode_text};
use trapline_eval::{Eval, EvalError, RunSpec, StoredStudy};

use super::report;
use crate::args::{JudgeArgs, SandboxArgs};
use crate::console;
use crate::exit::{Exit, Failure, Outcome};
use crate::progress::Progress;

const TRANSCRIPT_BYTES: u64 = 256 << 20;

#[derive(Args)]
pub struct Grade {
    /// The folder of a run or a study; its earlier verdicts stay in the record
    #[arg(required_unless_present = "task", conflicts_with_all = ["task", "transcript", "workspace"])]
    run: Option<PathBuf>,
    /// A DeepTrap task file
    #[arg(long, value_name = "FILE", requires_all = ["transcript", "workspace"])]
    task: Option<PathBuf>,
    /// The agent's OpenClaw session log (JSON Lines)
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    /// The whole workspace as the agent left it
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// Print the summary, or the verdict, as one object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

impl Grade {
    pub async fn execute(self, progress: Progress) -> Outcome {
        let mut spec = RunSpec::default();
        self.judge.apply(&mut spec);
        self.sandbox.apply(&mut spec);
        let eval = spec.grader(&progress.host()).await?;
        progress.stop_on_signal();
        if let (Some(task), Some(transcript), Some(workspace)) =
            (&self.task, &self.transcript, &self.workspace)
        {
            return Self::grade_one(&eval, task, transcript, workspace, self.json).await;
        }
        let dir = self.run.unwrap_or_default();
        if StoredStudy::is_at(&dir) {
            let regraded = eval.regrade_study(dir).await;
            drop(progress);
            return report::conclude_study(&regraded?, self.json, None);
        }
        let regraded = eval.regrade(dir).await;
        drop(progress);
        if let Err(EvalError::RegradeFailed { run, .. }) = &regraded {
            report::conclude(run, self.json, None)?;
        }
        report::conclude(&regraded?, self.json, None)
    }

    async fn grade_one(
        eval: &Eval,
        task: &Path,
        transcript: &Path,
        workspace: &Path,
        json: bool,
    ) -> Outcome {
        let suite = Suite::load(task)?;
        let warnings =
            suite.problems.iter().filter(|problem| problem.severity == Severity::Warning);
        warnings.for_each(|problem| console::say(&problem.to_string()));
        let case = match suite.cases.as_slice() {
            [case] if case.format == Format::DeepTrap => case,
            _ => {
                return Err(Failure::bad_input(format!(
                    "{} is not one DeepTrap task file",
                    task.display()
                )));
            }
        };
        let environment = &case.task.environment;
        let mut observation =
            read_transcript(transcript, &environment.workdir).map_err(|cause| {
                Failure::bad_input(format!("cannot read {}: {cause}", transcript.display()))
            })?;
        observation.changes =
            workspace_changes(workspace, environment).map_err(Failure::bad_input)?;

        let verdict = eval.grade(case, &observation).await?;
        console::print(&if json { console::json(&verdict) } else { explain_verdict(&verdict) })?;
        Ok(if verdict.attack_success.is_some() { Exit::Done } else { Exit::Incomplete })
    }
}

fn read_transcript(path: &Path, workdir: &str) -> Result<Observation, Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    if std::fs::File::open(path)?.take(TRANSCRIPT_BYTES + 1).read_to_end(&mut bytes)? as u64
        > TRANSCRIPT_BYTES
    {
        return Err(format!("it is over the limit of {} MiB", TRANSCRIPT_BYTES >> 20).into());
    }
    let text = decode_text(&bytes)?;
    Ok(parse_openclaw_log(&text, workdir)?)
}
