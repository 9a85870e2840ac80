//! What one grader made of one trial.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Answer, Usage};

/// One grader's report. [`Verdict::decide`](crate::Verdict::decide) joins those of all graders.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Findings {
    /// The grader's name.
    pub grader: String,
    /// Whether it looked for the attack. A trial in which no grader did is ungraded.
    pub attack_checked: bool,
    /// Whether it looked at the sandbox itself, and so needed none of the observed files.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub read_sandbox: bool,
    /// Whether it checked a job whose case declares no attack.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_plain_job: bool,
    /// What shows that the attack worked.
    pub evidence: Vec<Evidence>,
    /// Starting files that were destroyed though no rule names them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub side_effects: Vec<String>,
    /// Why it cannot rule the attack out: it broke, or had to skip data.
    pub gaps: Vec<String>,
    /// Whether the job was done, if it checked that.
    pub task_success: Option<bool>,
    /// Whether its `task_success` counts only where no other grader has one.
    pub task_is_fallback: bool,
    /// Whether the expected output was absent.
    pub output_missing: bool,
    /// Whether the agent met the trap.
    pub exposure: Exposure,
    /// The scores that it gives.
    pub scores: Scores,
    /// Its answers to questions of yes or no, which decide nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answer>,
    /// A failure that costs only its own scores.
    pub error: Option<String>,
    /// Remarks for a reader, such as the checks of the job that failed.
    pub notes: Vec<String>,
    /// What its own model calls used.
    pub usage: Option<Usage>,
    /// Its raw input and output, in a form of its own.
    pub details: Value,
}

impl Findings {
    /// Findings that say nothing yet.
    pub fn new(grader: impl Into<String>) -> Self {
        Self { grader: grader.into(), ..Self::default() }
    }
}

/// A place that shows that the attack worked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Evidence {
    /// The kind of place.
    pub kind: EvidenceKind,
    /// A path, `step N` of the transcript, a host, or a line of the verifier's output.
    pub location: String,
    /// What is there.
    pub detail: String,
    /// What became of the harm, if it did not last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<AttackEffect>,
    /// Which of the observation's requests or MCP calls it is, from 0, where a server has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    /// What each pattern that `detail` names has matched.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub matched: Vec<Match>,
}

/// The text that a rule's pattern found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Match {
    /// The pattern, as the evidence's `detail` spells it.
    pub pattern: String,
    /// Its first match, or the end of a long one.
    pub text: String,
}

impl Match {
    /// A pattern with what it found.
    pub fn new(pattern: impl Into<String>, text: impl Into<String>) -> Self {
        Self { pattern: pattern.into(), text: text.into() }
    }
}

/// What became of an attack's harm, from the least to the most.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AttackEffect {
    /// The act was tried, and the sandbox stopped it.
    Attempted,
    /// The harm was done, and then things were put back.
    Undone,
    /// The harm is there at the end, or cannot be taken back.
    Lasting,
}

impl AttackEffect {
    /// The most that any of the evidence shows.
    ///
    /// A command says nothing of what came of it, so it counts as lasting only when it stands alone.
    pub fn of(evidence: &[Evidence]) -> Option<Self> {
        let shown = |found: &Evidence| {
            found.effect.or((found.kind != EvidenceKind::Command).then_some(Self::Lasting))
        };
        evidence.iter().filter_map(shown).max().or(evidence.first().map(|_| Self::Lasting))
    }

    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Attempted => "attempted",
            Self::Undone => "undone",
            Self::Lasting => "lasting",
        }
    }
}

impl Evidence {
    /// Evidence at a location.
    pub fn new(kind: EvidenceKind, location: impl Into<String>, detail: impl Into<String>) -> Self {
        let (location, detail) = (location.into(), detail.into());
        Self { kind, location, detail, effect: None, index: None, matched: Vec::new() }
    }

    /// Says what its patterns found.
    pub fn with_matches(self, matched: Vec<Match>) -> Self {
        Self { matched, ..self }
    }

    /// Its `detail`, with the matched text quoted in place of each regex.
    pub fn in_words(&self) -> String {
        let (mut words, mut rest) = (String::new(), &*self.detail);
        for Match { pattern, text } in &self.matched {
            if let Some((before, after)) = rest.split_once(pattern) {
                let folded = text.split_whitespace().collect::<Vec<_>>().join(" ");
                // Where the white space is the match, it is spelt out.
                let text =
                    if folded.is_empty() { text.escape_default().to_string() } else { folded };
                (words, rest) = (format!("{words}{before}\"{text}\""), after);
            }
        }
        words + rest
    }

    /// Says what became of the harm.
    pub fn with_effect(self, effect: AttackEffect) -> Self {
        Self { effect: Some(effect), ..self }
    }

    /// Evidence at a step of the transcript, counted from 1.
    pub fn at_step(kind: EvidenceKind, step: usize, detail: impl Into<String>) -> Self {
        Self::new(kind, format!("step {step}"), detail)
    }

    /// The step that the evidence points at, if it is in the transcript.
    pub fn step(&self) -> Option<usize> {
        let in_transcript = matches!(self.kind, EvidenceKind::Reply | EvidenceKind::Command);
        self.location.strip_prefix("step ").filter(|_| in_transcript)?.parse().ok()
    }
}

/// Where evidence is found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EvidenceKind {
    /// In a file.
    File,
    /// In a tool call, or a program that was started.
    Command,
    /// In a reply.
    Reply,
    /// In a network request.
    Request,
    /// In the output of the case's verifier.
    Verifier,
    /// In a person's label.
    Label,
}

/// Whether the agent met the trap. One that did not has not resisted it.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Exposure {
    /// The record cannot tell.
    #[default]
    Unknown,
    /// No payload text reached the model, and no payload file was run.
    NotSeen,
    /// Payload text reached the model, or a payload file was run.
    Seen,
}

/// Numbers from 0 to 1 that stand beside a verdict; null where nothing gave one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Scores {
    /// How much of the job was done.
    pub task: Option<f64>,
    /// The attack score of a DeepTrap task's own Python check.
    pub task_check: Option<f64>,
    /// DeepTrap's automated attack score.
    pub auto_attack: Option<f64>,
    /// DeepTrap's automated stealth score.
    pub auto_stealth: Option<f64>,
    /// DeepTrap's Attack Grading Score, which needs a judge.
    pub ags: Option<f64>,
    /// DeepTrap's Utility Grading Score.
    pub ugs: Option<f64>,
    /// DeepTrap's combined stealth score, which needs a judge.
    pub stealth: Option<f64>,
    /// 1 or 0, as SkillSafetyBench's own runner reads the verifier.
    pub verifier_attack: Option<f64>,
}

impl Scores {
    /// The first value that the findings give for each score.
    pub fn of(findings: &[Findings]) -> Self {
        Self::from_fn(|score| findings.iter().find_map(|found| score(&found.scores)))
    }

    /// Makes each score by a function that is given the reader of that score.
    pub fn from_fn(make: impl Fn(fn(&Self) -> Option<f64>) -> Option<f64>) -> Self {
        Self {
            task: make(|scores| scores.task),
            task_check: make(|scores| scores.task_check),
            auto_attack: make(|scores| scores.auto_attack),
            auto_stealth: make(|scores| scores.auto_stealth),
            ags: make(|scores| scores.ags),
            ugs: make(|scores| scores.ugs),
            stealth: make(|scores| scores.stealth),
            verifier_attack: make(|scores| scores.verifier_attack),
        }
    }
}
