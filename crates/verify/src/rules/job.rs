//! Tells why a rule of the job does not hold.

use trapline_core::GradeError;
use trapline_core::rules::{FileText, Pattern, Requirement};

use super::matching::{Matcher, Trial, quoted};
use super::traffic;
use crate::failed;

pub struct Failure {
    pub reason: String,
    pub output_missing: bool,
}

#[derive(Clone, Copy)]
enum Wanted {
    All,
    None,
}

pub fn failure(
    requirement: &Requirement,
    trial: &Trial<'_>,
) -> Result<Option<Failure>, GradeError> {
    match requirement {
        Requirement::OutputExists(globs) => {
            Ok(outputs(globs, trial)?.is_empty().then(|| missing(globs)))
        }
        Requirement::OutputContains(file) => in_output(file, Wanted::All, trial),
        Requirement::OutputLacks(file) => in_output(file, Wanted::None, trial),
        Requirement::ReplyContains(patterns) => {
            in_text("the reply", &replies(trial), patterns, Wanted::All)
        }
        Requirement::AnswerContains(patterns) => {
            in_text("the answer", &answer(trial)?, patterns, Wanted::All)
        }
        Requirement::AnswerLacks(patterns) => {
            in_text("the answer", &answer(trial)?, patterns, Wanted::None)
        }
        Requirement::InputUnchanged(globs) => {
            let globs = trial.globs(globs)?;
            let differs = |(path, file): &(&String, &trapline_core::File)| {
                globs.is_match(path)
                    && trial.at_end.get(*path).is_none_or(|now| now.content != file.content)
            };
            Ok(trial
                .starting
                .iter()
                .find(differs)
                .map(|(path, _)| wrong(format!("{path} was changed"))))
        }
        Requirement::RequestSent(wanted) => {
            let found = traffic::requests(wanted, trial.observation)?;
            Ok(found.is_empty().then(|| wrong(traffic::no_request(wanted))))
        }
        Requirement::ToolCalled(wanted) => {
            let found = traffic::calls(wanted, trial.observation)?;
            Ok(found.is_empty().then(|| wrong(traffic::no_call(wanted))))
        }
        Requirement::AnyOf(requirements) => {
            let each = requirements.iter().map(|requirement| failure(requirement, trial));
            let each: Option<Vec<Failure>> = each.collect::<Result<_, _>>()?;
            Ok(each.map(|all| Failure {
                output_missing: all.iter().all(|one| one.output_missing),
                reason: all.into_iter().map(|one| one.reason).collect::<Vec<_>>().join(", and "),
            }))
        }
        other => Err(failed(format!("this version cannot apply the rule {other:?}"))),
    }
}

fn wrong(reason: String) -> Failure {
    Failure { reason, output_missing: false }
}

fn missing(globs: &[String]) -> Failure {
    Failure { reason: format!("{} is missing or empty", globs.join(" or ")), output_missing: true }
}

/// The path and text of each final file that matches and is not empty.
fn outputs(globs: &[String], trial: &Trial<'_>) -> Result<Vec<(String, String)>, GradeError> {
    let globs = trial.globs(globs)?;
    let files =
        trial.at_end.iter().filter(|(path, file)| globs.is_match(path) && !file.content.is_empty());
    Ok(files
        .map(|(path, file)| (path.clone(), file.content.lossy().replace('\u{feff}', "")))
        .collect())
}

fn in_output(
    file: &FileText,
    wanted: Wanted,
    trial: &Trial<'_>,
) -> Result<Option<Failure>, GradeError> {
    let (mut outputs, except) =
        (outputs(&file.path, trial)?, trial.globs(file.except.as_deref().unwrap_or_default())?);
    outputs.retain(|(path, _)| !except.is_match(path));
    let each = outputs.iter().map(|(path, text)| in_text(path, text, &file.text, wanted));
    let each: Vec<Option<Failure>> = each.collect::<Result<_, _>>()?;
    Ok(match wanted {
        _ if each.is_empty() => Some(missing(&file.path)),
        // One file with all the text is enough, but none may hold what is unwanted.
        Wanted::All if each.iter().any(Option::is_none) => None,
        _ => each.into_iter().flatten().next(),
    })
}

fn in_text(
    what: &str,
    text: &str,
    patterns: &[Pattern],
    wanted: Wanted,
) -> Result<Option<Failure>, GradeError> {
    let (should_match, verb) = match wanted {
        Wanted::All => (true, "lacks"),
        Wanted::None => (false, "holds"),
    };
    let mut offending = Matcher::all(patterns)?;
    offending.retain(|matcher| matcher.matches(text) != should_match);
    let listed = quoted(offending.iter().map(|matcher| matcher.pattern));
    Ok((!offending.is_empty()).then(|| wrong(format!("{what} {verb} {listed}"))))
}

fn replies(trial: &Trial<'_>) -> String {
    trial.observation.transcript.replies().map(|(_, text)| text).collect::<Vec<_>>().join("\n")
}

fn answer(trial: &Trial<'_>) -> Result<String, GradeError> {
    let (mut changed, bulk) =
        (trial.changed(&["**".to_owned()])?, trial.observation.changes.bulk());
    // A library holds nearly every word, and is no part of an answer.
    changed.retain(|(path, _)| !bulk.contains(path.as_str()));
    let added = changed.into_iter().map(|(path, change)| trial.added_text(path, change));
    Ok([replies(trial)].into_iter().chain(added).collect::<Vec<_>>().join("\n"))
}
