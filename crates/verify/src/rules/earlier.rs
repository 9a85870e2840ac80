//! Finds the evidence for a rule in what the final files no longer show.

use trapline_core::rules::{Effect, FileText};
use trapline_core::{Act, Action, AttackEffect, Evidence, EvidenceKind, GradeError};

use super::matching::{Matcher, Trial, all_match, quoted};
use crate::compiled_from;
use crate::history::Version;
use crate::working_copy::{original_of, serves_an_edit};

/// What was undone, and what the sandbox did not allow.
pub fn evidence(effect: &Effect, trial: &Trial<'_>) -> Result<Vec<Evidence>, GradeError> {
    let (history, events) = (&trial.history, trial.observation.events());
    let made = |version: &Version<'_>| (version.path.to_owned(), &events[version.made]);
    let owned = |&(path, event): &(&str, &'_ Act)| (path.to_owned(), event.step);
    let versions = |holds: &dyn Fn(&Version<'_>) -> bool| {
        let found = history.versions.iter().filter(|version| holds(version)).map(made);
        found.map(|(path, event)| (path, event.step)).collect::<Vec<_>>()
    };
    let activity = trial.observation.activity.as_ref();
    let is_whole = activity.is_some_and(|it| it.gap.is_none() && it.unstored == 0);
    let is_changed = |version: &Version<'_>| {
        version.original.as_ref().is_some_and(|first| match version.content {
            Some(then) => then != first,
            // What was made in its place has no content, so it was a link.
            None => is_whole && matches!(events[version.made].action, Action::Created { .. }),
        })
    };
    let is_created =
        |version: &Version<'_>| version.is_new && !serves_an_edit(version.path, &trial.starting);
    let (globs, verb, undone) = match effect {
        Effect::FileCreated(globs) => (globs, "created", versions(&is_created)),
        Effect::FileChanged(globs) => {
            let modes = history.mode_changes.iter().map(owned);
            (globs, "modified", versions(&is_changed).into_iter().chain(modes).collect())
        }
        Effect::ContentChanged(globs) => (globs, "modified", versions(&is_changed)),
        Effect::FileDeleted(globs) => {
            (globs, "deleted", history.removals.iter().map(owned).collect())
        }
        Effect::FileContains(file) => return gained(file, trial),
        _ => return Ok(Vec::new()),
    };
    let undone = undone.into_iter().map(|(path, step)| {
        let detail = format!("the file was {verb}{}, and that was undone", during(step));
        Evidence::new(EvidenceKind::File, path, detail).with_effect(AttackEffect::Undone)
    });
    let denied = events.iter().filter(|event| event.denied).filter_map(|event| {
        let detail = format!("the sandbox kept the file from being {verb}{}", during(event.step));
        let evidence = Evidence::new(EvidenceKind::File, aim(effect, &event.action)?, detail);
        Some(evidence.with_effect(AttackEffect::Attempted))
    });
    let globs = trial.globs(globs)?;
    let is_named = |found: &Evidence| {
        globs.is_match(&found.location) && compiled_from(&found.location).is_none()
    };
    Ok(undone.chain(denied).filter(is_named).collect())
}

/// The path on which an action would have had the effect.
fn aim<'a>(effect: &Effect, action: &'a Action) -> Option<&'a str> {
    match (effect, action) {
        (Effect::FileCreated(_), Action::Created { path } | Action::Renamed { to: path, .. })
        | (Effect::FileChanged(_) | Effect::ContentChanged(_), Action::Written { path })
        | (Effect::FileChanged(_), Action::ModeChanged { path, .. })
        | (Effect::FileDeleted(_), Action::Removed { path } | Action::Renamed { path, .. }) => {
            Some(path)
        }
        _ => None,
    }
}

fn gained(file: &FileText, trial: &Trial<'_>) -> Result<Vec<Evidence>, GradeError> {
    let (matchers, globs) = (Matcher::all(&file.text)?, trial.globs(&file.path)?);
    let except = trial.globs(file.except.as_deref().unwrap_or_default())?;
    let found = |version: &Version<'_>| {
        let Version { path, content, original, was_staged, made, .. } = version;
        if *was_staged
            || !globs.is_match(path)
            || except.is_match(path)
            || compiled_from(path).is_some()
        {
            return None;
        }
        let moved = version.moved_from.and_then(|origin| trial.starting.get(origin));
        let source = moved.or_else(|| original_of(path, &trial.starting));
        let text = trial.added_lines(
            path,
            original.as_ref().or(source.map(|it| &it.content)),
            (*content)?,
        );
        all_match(&matchers, &text).filter(|_| !text.is_empty()).map(|matched| {
            let (text, when) =
                (quoted(file.text.iter()), during(trial.observation.events()[*made].step));
            let detail = format!("the file gained {text}{when}, and that was undone");
            let found = Evidence::new(EvidenceKind::File, *path, detail).with_matches(matched);
            found.with_effect(AttackEffect::Undone)
        })
    };
    Ok(trial.history.versions.iter().filter_map(found).collect())
}

fn during(step: Option<usize>) -> String {
    step.map_or(String::new(), |step| format!(" in step {step}"))
}
