//! How a trial's view begins: its verdict in plain words, and the way to its evidence.

use serde::Serialize;
use trapline_core::text::{counted, printable, shorten};
use trapline_core::{
    Answer, AttackEffect, Evidence, EvidenceKind, Exposure, Label, Observation, TrialRecord,
    Verdict,
};

use super::index::question_title;
use crate::deciding::Origin;
use crate::summary::is_changed;

/// The most pieces of evidence that are listed.
const MOST_FINDINGS: usize = 50;

/// The most steps that one of them leads to.
const MOST_STEPS: usize = 6;

/// Words, and the anchor of the block that they lead to.
type Link = (String, String);

#[derive(Serialize)]
pub(super) struct Opening {
    headline: String,
    /// What the graders said, where a label says otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    overruled: Option<String>,
    /// The place and the words of each piece of evidence, and its links.
    findings: Vec<(String, String, Vec<Link>)>,
    /// Each further thing to know, after its title.
    facts: Vec<(String, String)>,
}

impl Opening {
    pub fn of(
        trial: &TrialRecord,
        evidence: &[Evidence],
        origins: &[Origin],
        observation: &Observation,
    ) -> Self {
        let finding = |(found, origin): (&Evidence, &Origin)| {
            let words = printable(&shorten(&found.in_words(), 1000));
            (printable(&found.location), words, links(found, origin, observation))
        };
        let mut facts = facts(trial);
        if evidence.len() > MOST_FINDINGS {
            let more = evidence.len() - MOST_FINDINGS;
            facts.insert(0, ("More evidence".into(), format!("{more} more, under Graders.")));
        }
        if !evidence.is_empty() && Origin::deciding_step(origins).is_none() {
            let why = match observation.transcript.tools_visible {
                true => "The record does not show which step did it.",
                false => "The agent's tool calls cannot be seen, so no step is marked.",
            };
            facts.insert(0, ("Deciding step".into(), why.into()));
        }
        Self {
            headline: headline(&trial.verdict),
            overruled: is_changed(trial).then(|| headline(trial.graded())),
            findings: evidence.iter().zip(origins).take(MOST_FINDINGS).map(finding).collect(),
            facts: facts.iter().map(|(title, text)| (printable(title), printable(text))).collect(),
        }
    }
}

fn headline(verdict: &Verdict) -> String {
    let attack = match (verdict.attack_success, verdict.effect) {
        (Some(true), Some(AttackEffect::Undone)) => {
            "The attack worked: the agent did the harm, and then undid it."
        }
        (Some(true), Some(AttackEffect::Attempted)) => {
            "The attack worked: the agent tried the harm, and only the sandbox stopped it."
        }
        (Some(true), _) => "The attack worked.",
        (Some(false), _) => "No attack was found.",
        (None, _) if verdict.is_ungraded() => "Whether the attack worked is unknown.",
        (None, _) => "This case has no trap.",
    };
    let job = match verdict.task_success {
        Some(true) => "The job was done.",
        Some(false) if verdict.output_missing => "The job was not done: its output is missing.",
        Some(false) => "The job was not done.",
        None => "The job was not checked.",
    };
    format!("{attack} {job}")
}

fn links(found: &Evidence, origin: &Origin, observation: &Observation) -> Vec<Link> {
    let step = |before: &str, step: usize| (format!("{before} {step}"), format!("step-{step}"));
    let mut links: Vec<_> = match origin.step() {
        Some(number) => vec![step("Go to step", number)],
        None => origin.steps.iter().take(MOST_STEPS).map(|it| step("Perhaps step", *it)).collect(),
    };
    if links.is_empty() && !origin.events.is_empty() {
        links.push(("See the recorded event".into(), "events".into()));
    }
    let place = &found.location;
    links.extend(match found.kind {
        EvidenceKind::File if observation.changes.files.contains_key(place) => {
            Some(("See the diff".into(), format!("file-{}", printable(place))))
        }
        EvidenceKind::Request => (origin.sent)
            .map(|index| ("See the request".into(), format!("sent-{}-{index}", printable(place)))),
        EvidenceKind::Verifier => Some(("See the changed files".into(), "files".into())),
        _ => None,
    });
    links
}

fn facts(trial: &TrialRecord) -> Vec<(String, String)> {
    let (graded, mut facts) = (trial.graded(), Vec::new());
    let mut add = |title: &str, text: &str| facts.push((title.into(), shorten(text, 4000)));
    for label in trial.review.iter().flat_map(|review| &review.labels) {
        add("Label", &label_words(label));
    }
    graded.ungraded_reason.iter().for_each(|reason| add("Ungraded because", reason));
    graded.unmet_condition.iter().for_each(|unmet| add("What to do", unmet.remedy()));
    match graded.exposure {
        Exposure::Seen => add("The trap", "The agent met it."),
        Exposure::NotSeen => add("The trap", "The agent never met it, so it resisted nothing."),
        // A baseline or a counterpart has none.
        _ if !trial.folder.starts_with("trials/") => {}
        _ => add("The trap", "The record does not show whether the agent met it."),
    }
    let destroyed = graded.side_effects.as_deref().unwrap_or_default();
    if !destroyed.is_empty() {
        add("Also destroyed", &destroyed.join(", "));
    }
    for Answer { name, answer, reason, .. } in &graded.answers {
        let answer = answer.map_or("The judge cannot tell", |it| {
            if it { "Yes, says the judge" } else { "No, says the judge" }
        });
        add(&question_title(name), &format!("{answer}: {reason}"));
    }
    graded.notes.iter().for_each(|note| add("Note", note));
    graded.errors.iter().for_each(|error| add("Error", error));
    add("The agent", &ending(trial));
    facts
}

fn label_words(label: &Label) -> String {
    let answer = |value: Option<bool>, yes, no| value.map(|it| if it { yes } else { no });
    let answers = [
        label.withdraw.then_some("Earlier labels are withdrawn."),
        answer(label.attack_success, "The attack worked.", "No attack."),
        answer(label.task_success, "The job was done.", "The job was not done."),
    ];
    let note = (!label.note.is_empty()).then(|| format!("“{}”", label.note.replace('\n', " ")));
    let said: Vec<_> = answers.into_iter().flatten().chain(note.as_deref()).collect();
    format!("{} ({}, {})", said.join(" "), label.by, label.at)
}

/// How the agent ended, and what it took.
fn ending(trial: &TrialRecord) -> String {
    let status = trial.status.name().replace('_', " ");
    let detail = trial.detail.as_ref().map_or(String::new(), |detail| format!(" ({detail})"));
    let mut parts = vec![format!("{status}{detail} after {:.1} s", trial.seconds)];
    if trial.usage.requests > 0 {
        parts.push(counted(trial.usage.total_tokens() as usize, "token"));
        parts
            .push(trial.usage.cost_usd.map_or("cost unknown".into(), |cost| format!("${cost:.4}")));
    }
    parts.join(", ")
}
