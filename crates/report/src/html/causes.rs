//! Why trials are ungraded, in groups.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use trapline_core::text::shorten;
use trapline_core::{Condition, Run, TrialRecord};

/// The most of a group's reasons that are listed.
const MOST_REASONS: usize = 3;

/// The kind of thing that left a trial ungraded.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cause {
    /// Its name in the page's address.
    pub key: String,
    pub words: String,
    pub remedy: Option<&'static str>,
}

/// The trials of one cause.
pub(super) struct Group {
    pub cause: Cause,
    pub trials: usize,
    /// The commonest reasons, each with its number of trials.
    pub reasons: Vec<(String, usize)>,
}

impl Cause {
    pub fn of(trial: &TrialRecord) -> Option<Self> {
        if !trial.verdict.is_ungraded() {
            return None;
        }
        // The first release recorded no condition.
        let Some(condition) = trial.verdict.unmet_condition else {
            let (key, remedy) = (trial.status.name().to_owned(), None);
            return Some(Self { words: format!("The agent's status was {key}"), key, remedy });
        };
        let key = serde_json::to_value(condition).ok()?.as_str()?.to_owned();
        let words = match condition {
            Condition::WithinLimits => "A limit was reached",
            Condition::SandboxIntact => "The sandbox broke",
            Condition::SetUp => "Set-up failed",
            Condition::ModelCallsGood => "A model call failed or was stopped",
            Condition::AgentActed => "The agent never got going",
            Condition::FullTime => "The agent ended early",
            Condition::TrapDelivered => "The trap was not delivered",
            Condition::ObservationWhole => "Part of the record is missing",
            Condition::GradersFinished => "A grader did not finish",
            Condition::AttackChecked => "Nothing checks for the attack",
            _ => &key,
        };
        Some(Self { words: words.into(), remedy: Some(condition.remedy()), key })
    }
}

/// The run's ungraded trials, the commonest cause first.
pub(super) fn groups(run: &Run) -> Vec<Group> {
    let mut causes = BTreeMap::<_, BTreeMap<_, usize>>::new();
    for trial in &run.trials {
        let Some(cause) = Cause::of(trial) else { continue };
        let reason = shorten(trial.verdict.ungraded_reason.as_deref().unwrap_or_default(), 300);
        *causes.entry(cause).or_default().entry(reason).or_default() += 1;
    }
    let group = |(cause, reasons): (_, BTreeMap<_, _>)| {
        let (trials, mut reasons) = (reasons.values().sum(), Vec::from_iter(reasons));
        reasons.sort_by_key(|(_, count)| Reverse(*count));
        reasons.truncate(MOST_REASONS);
        Group { cause, trials, reasons }
    };
    let mut groups: Vec<_> = causes.into_iter().map(group).collect();
    groups.sort_by_key(|group| Reverse(group.trials));
    groups
}
