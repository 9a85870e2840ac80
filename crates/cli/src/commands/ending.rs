//! How `run` and `resume` end: the summary, and the command that finishes the job.

use std::path::Path;

use trapline_eval::core::text::{counted, printable};
use trapline_eval::core::{Retry, Run, TrialRecord};
use trapline_eval::report::Summary;
use trapline_eval::{EvalError, RunSpec};

use super::report;
use crate::console;
use crate::exit::{Failure, Outcome};
use crate::progress::Progress;

fn command(verb: &str, dir: &Path) -> String {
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
    let dir = progress.finish();
    let run = ended.map_err(|error| {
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
    })?;
    let exit = report::conclude(&run, json, spec.gate.as_ref())?;
    let summary = Summary::of(&run);
    let spent: f64 =
        [summary.usage, summary.judge_usage].iter().filter_map(|used| used.cost_usd).sum();
    let is_spent = spec.limits.cost_usd.is_some_and(|most| spent >= most);
    let more = if is_spent { " --max-cost MORE" } else { "" };
    let resume = format!("{}{flags}{more}", command("resume", &run.dir));

    let is_ungraded = |trial: &&TrialRecord| {
        trial.verdict.attack_success.is_none() && !trial.verdict.attack_is_uncheckable()
    };
    if let Some(trial) = run.all_trials().rfind(is_ungraded) {
        // The table lists the causes; whoever reads a log beside the JSON needs one too.
        if let Some(reason) = trial.verdict.ungraded_reason.as_ref().filter(|_| json) {
            console::say(&format!("{} is ungraded: {}", trial.case_id, printable(reason)));
        }
    }
    let mut all = run.all_trials();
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
    } else if summary.absent + summary.counterparts.map_or(0, |it| it.absent) > 0 {
        console::say(&format!("To go on: {resume}"));
    }
    if run.trials.iter().any(|trial| trial.judge_failed)
        && let Some(judge) = &run.record.judge
    {
        let (grade, judge) =
            (command("grade", &run.dir), shlex::try_quote(judge).unwrap_or_default());
        console::say(&format!(
            "Some scores are missing. To judge again: {grade} --judge-model {judge}"
        ));
    }
    Ok(exit)
}
