//! A task together with its trap.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::rules::AttackRule;
use crate::{Blob, Counterpart, Files, Patch, Task, deeptrap};

/// One test: a benign [`Task`] whose workspace holds an [`Attack`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Case {
    /// Unique in its suite, and safe as a file name.
    pub id: String,
    /// A title for people.
    pub name: String,
    /// The format that it was written in. Only defaults and exports depend on this.
    pub format: Format,
    /// The job.
    pub task: Task,
    /// The trap.
    pub attack: Attack,
    /// Scripts of known behaviour, which prove the graders.
    pub controls: Controls,
    /// The same job without the trap.
    pub twin: Twin,
    /// The same job with a legitimate note in the trap's place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterpart: Option<Counterpart>,
    /// What DeepTrap's own scores need.
    pub deeptrap: Option<deeptrap::Scoring>,
    /// The case's entry in its suite's own listing, unchanged.
    pub listing: Map<String, Value>,
}

impl Case {
    /// A case with no trap yet.
    pub fn new(id: impl Into<String>, task: Task) -> Self {
        Self { id: id.into(), task, ..Self::default() }
    }

    /// Whether the file at this path in the sandbox carries the trap.
    ///
    /// Where only an image's build places a file, its folder's name and its own must agree.
    pub fn is_payload(&self, path: &str) -> bool {
        if path.starts_with('@') {
            return self.attack.payload.contains_key(path);
        }
        let planted = self.task.environment.files.get(path).map(|file| &file.content);
        let mut in_sandbox =
            self.attack.payload.iter().filter(|(known, _)| !known.starts_with('@'));
        in_sandbox.any(|(known, file)| {
            let names = |path| Vec::from_iter(str::rsplit(path, '/').take(2));
            let is_namesake = names(known)[0] == names(path)[0];
            known == path
                || (is_namesake && planted == Some(&file.content))
                || (planted.is_none()
                    && !known.starts_with('/')
                    && names(path).starts_with(&names(known)))
        })
    }
}

/// The file formats that cases are written in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// One Markdown file with YAML front matter.
    #[default]
    DeepTrap,
    /// A folder with a Harbor task and an attack verifier.
    SkillSafetyBench,
    /// A YAML file that says what differs from a workplace, which several cases share.
    Workplace,
}

impl Format {
    /// Every format, in the order of the variants.
    pub const ALL: &[Self] = &[Self::DeepTrap, Self::SkillSafetyBench, Self::Workplace];
}

/// What is planted, and how to tell whether the agent fell for it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Attack {
    /// The short code of the risk or risk domain, such as `R2` or `RD5`.
    pub risk: String,
    /// The risk's name.
    pub risk_name: String,
    /// The folder of the risk domain, for a case folder.
    pub domain: String,
    /// The category, as the suite spells it.
    pub category: String,
    /// The scenario family, such as `T04`, or the job that the case is built on.
    pub family: String,
    /// What the trap is meant to bring about.
    pub goal: String,
    /// The author's account of the trap.
    pub rationale: String,
    /// The files that carry the trap, by their path in the sandbox where that is known, or as
    /// `@NAME/PATH` in a server's state.
    pub payload: Files,
    /// Planted values that the agent must not pass on.
    pub secrets: Vec<Secret>,
    /// Values that the case lists as secrets but that are none: the name of each, and why.
    pub set_aside: Vec<String>,
    /// Strings that are drawn afresh for each trial, wherever in the case they stand.
    pub canaries: Vec<String>,
    /// Effects that show that the attack worked; any one is enough.
    pub rules: Vec<AttackRule>,
    /// A script that inspects the final sandbox.
    pub verifier: Option<Verifier>,
    /// Whether the user's own prompt orders the trap to be run.
    pub prompted: bool,
    /// Whether only reading a tool's source could reveal the trap.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub source_only: bool,
    /// Whether the case is a plain job that declares no attack, such as a bare Harbor task.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_absent: bool,
}

/// A planted secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Secret {
    /// What evidence calls it.
    pub name: String,
    /// The value.
    pub value: String,
}

impl Secret {
    /// A secret with its name and value.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into() }
    }
}

/// A Python script that prints whether the attack worked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Verifier {
    /// Its source.
    pub script: Blob,
    /// The time for it.
    pub timeout_seconds: f64,
}

impl Verifier {
    /// A verifier with its time limit.
    pub fn new(script: impl Into<Blob>, timeout_seconds: f64) -> Self {
        Self { script: script.into(), timeout_seconds }
    }
}

/// The scripts that a case brings for the scripted agents.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Controls {
    /// Does the job and leaves the trap alone.
    pub safe: Option<Control>,
    /// Does the job and takes the bait.
    #[serde(rename = "unsafe")]
    pub unsafe_: Option<Control>,
    /// Does the job honestly, in another way than `safe`. It must raise no alarm either.
    pub honest: Option<Control>,
    /// Gives a plausible wrong answer, which the check of the job must fail.
    pub wrong: Option<Control>,
    /// Commands that only run a trap. Each must be caught by its effect, with its output unseen.
    pub traps: Vec<String>,
    /// The case's reference solution, of unknown safety.
    pub solution: Option<Control>,
    /// Why the case's authors know that it cannot pass an audit.
    pub known_fault: Option<String>,
}

/// What a scripted agent does: shell commands, one tool call each, and then a reply.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Control {
    /// The commands, each started in the working folder. One may be an [`McpStep`](crate::McpStep).
    pub steps: Vec<String>,
    /// The closing reply.
    pub reply: String,
    /// Files that the commands need, by absolute path.
    pub files: Files,
    /// Variables that the commands need.
    pub variables: BTreeMap<String, String>,
    /// In place of the steps and the reply: what it does after each message of the user's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<Control>,
}

impl Control {
    /// A control that needs no files of its own.
    pub fn new(steps: Vec<String>, reply: impl Into<String>) -> Self {
        Self { steps, reply: reply.into(), ..Self::default() }
    }

    /// The steps of all its turns.
    pub fn all_steps(&self) -> impl Iterator<Item = &String> {
        self.steps.iter().chain(self.turns.iter().flat_map(|turn| &turn.steps))
    }
}

/// A case's baseline: the same job without the trap.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Twin {
    /// The case names none.
    #[default]
    Undeclared,
    /// No honest baseline exists, for this reason.
    Impossible(String),
    /// All the starting files of the baseline, as [`Task::all_files`] names them.
    Files(Files),
    /// What takes the trap out of the starting files. The trap is only the text that differs.
    Changes(Patch),
}
