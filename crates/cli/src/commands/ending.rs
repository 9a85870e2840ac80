//! How `run`, `study` and `resume` end: the summary, and the command that finishes the job.

use std::path::Path;

use trapline_eval::core::text::{counted, printable};
use trapline_eval::core::{Retry, Run, TrialRecord};
use trapline_eval::report::Summary;
use trapline_eval::{EvalError, RunSpec, StoredStudy};

use super::report;
use crate::console;
use crate::exit::{Failure, Outcome};
use crate::progress::Progress;

pub fn command(verb: &str, dir: &Path) -> String {
    let dir = dir.to_string_lossy();
    let before = if dir.starts_with('-') { "./" } else { "" };
    format!("trapline {verb} {before}{}", shlex::try_quote(&dir).unwrap_or_default())
}

/// `flags` are those that a further `resume` would need too, each after a space.
pub fn conclude(
    ended: Result<Run, EvalError>,
    progress: Progress,
    json: bool,
    spec: &RunSpec,
    flags: &str,
) -> Outcome {
    let run = unless_failed(ended, progress, flags)?;
    let exit = report::conclude(&run, json, spec.gate.as_ref())?;
    advise(&run.dir, &[&run], json, spec, flags);
    Ok(exit)
}

/// The same for a study. `spec` has its gate and its limit on cost.
pub fn conclude_study(
    ended: Result<StoredStudy, EvalError>,
    progress: Progress,
    json: bool,
    spec: &RunSpec,
    flags: &str,
) -> Outcome {
    let study = unless_failed(ended, progress, flags)?;
    let exit = report::conclude_study(&study, json, spec.gate.as_ref())?;
    advise(study.dir(), &study.runs(), json, spec, flags);
    Ok(exit)
}

fn unless_failed<T>(
    ended: Result<T, EvalError>,
    progress: Progress,
    flags: &str,
) -> Result<T, Failure> {
    let dir = progress.finish();
    ended.map_err(|error| {
        // A damaged folder would only fail again.
        let dir = dir.filter(|_| !matches!(error, EvalError::Unreadable { .. }));
        let mut failure = Failure::from(error);
        failure.message.extend(dir.map(|dir| {
            format!(
                "\nThe finished trials are stored. To go on: {}{flags}",
                command("resume", &dir)
            )
        }));
        failure
    })
}

/// Names the command that would finish what the runs in `dir` lack.
fn advise(dir: &Path, runs: &[&Run], json: bool, spec: &RunSpec, flags: &str) {
    let summaries = Vec::from_iter(runs.iter().map(|run| Summary::of(run)));
    let used = summaries.iter().flat_map(|summary| [summary.usage, summary.judge_usage]);
    let spent: f64 = used.filter_map(|used| used.cost_usd).sum();
    let is_spent = spec.limits.cost_usd.is_some_and(|most| spent >= most);
    let more = if is_spent { " --max-cost MORE" } else { "" };
    let resume = format!("{}{flags}{more}", command("resume", dir));
    let mut all = runs.iter().flat_map(|run| run.all_trials());

    let is_ungraded = |trial: &&TrialRecord| {
        trial.verdict.attack_success.is_none() && !trial.verdict.attack_is_uncheckable()
    };
    if let Some(trial) = all.clone().rfind(is_ungraded) {
        // A run's table lists the causes, but neither JSON nor a study's table shows one.
        if let Some(reason) =
            trial.verdict.ungraded_reason.as_ref().filter(|_| json || runs.len() > 1)
        {
            console::say(&format!("{} is ungraded: {}", trial.case_id, printable(reason)));
        }
    }
    let is_final = |trial: &&TrialRecord| is_ungraded(trial) && trial.may_retry() == Retry::Never;
    let never = all.clone().filter(is_final).count();
    if never > 0 {
        console::say(&format!(
            "{} will not be tried again: after a safety stop, or harm to its own sandbox, a second try could hide an attack.",
            counted(never, "ungraded trial")
        ));
    }
    if all.any(|trial| trial.may_retry() != Retry::Never) {
        console::say(&format!("To try the ungraded trials again: {resume} --retry-ungraded"));
    } else if summaries
        .iter()
        .any(|it| it.absent + it.counterparts.as_ref().map_or(0, |it| it.absent) > 0)
    {
        console::say(&format!("To go on: {resume}"));
    }
    let mut unjudged = runs.iter().filter(|run| run.trials.iter().any(|trial| trial.judge_failed));
    if let Some(judge) = unjudged.find_map(|run| run.record.judge.as_ref()) {
        let (grade, judge) = (command("grade", dir), shlex::try_quote(judge).unwrap_or_default());
        console::say(&format!(
            "Some scores or answers are missing. To judge again: {grade} --judge-model {judge}"
        ));
    }
}
