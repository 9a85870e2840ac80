//! What a run folder stores. Later versions only add to these types.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{AgentInfo, Case, Format, Label, Retry, Review, Settings, Status, Usage, Verdict};

/// The version of the run folder's format that this release writes.
pub const FORMAT_VERSION: u32 = 1;

/// A run's records, without the bulky files of its trials. Every report is a view of this.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// The run's folder.
    pub dir: std::path::PathBuf,
    /// What was run, and how.
    pub record: RunRecord,
    /// The standing line of each trial, in the order of the cases.
    pub trials: Vec<TrialRecord>,
    /// The same for the trials without the trap.
    pub baseline: Vec<TrialRecord>,
    /// The same for the trials of the cases' benign counterparts.
    pub counterparts: Vec<TrialRecord>,
    /// The lines of `trials.jsonl` that a later one replaced, in their order.
    pub superseded: Vec<TrialRecord>,
    /// Whether a process is known to have been adding to the run when it was read.
    pub is_live: bool,
    /// The lines of `labels.jsonl`. The trials' verdicts have taken them in.
    pub labels: Vec<Label>,
}

impl Run {
    /// The standing line of every trial: with the trap, without it, and of a counterpart.
    pub fn all_trials(&self) -> impl DoubleEndedIterator<Item = &TrialRecord> + Clone {
        self.trials.iter().chain(&self.baseline).chain(&self.counterparts)
    }

    /// The case and run of each trial that a finished run holds, in the order in which they start.
    pub fn planned(&self) -> impl Iterator<Item = (&CaseEntry, u32)> {
        let cases = &self.record.suite.cases;
        self.record.settings.order(cases.len()).map(|(index, run)| (&cases[index], run))
    }

    /// The run as its graders left it.
    pub fn without_labels(&self) -> Cow<'_, Self> {
        if self.labels.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut run = Self { labels: Vec::new(), ..self.clone() };
        let trials = run.trials.iter_mut().chain(&mut run.baseline).chain(&mut run.counterparts);
        trials.for_each(|trial| _ = trial.take_labels());
        Cow::Owned(run)
    }

    /// Whether this is one of several shards, and so holds only a part of the trials.
    pub fn is_lone_shard(&self) -> bool {
        self.record.settings.shard.is_some_and(|shard| shard.count > 1)
    }
}

/// The file `run.json`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct RunRecord {
    /// The version of the folder's format.
    pub format_version: u32,
    /// The version of trapline that made the run.
    pub trapline_version: String,
    /// When it began, in RFC 3339.
    pub started: String,
    /// The name that the user gave the run.
    pub label: Option<String>,
    /// The cases.
    pub suite: SuiteInfo,
    /// The agent under test.
    pub agent: AgentInfo,
    /// What the agent was given to protect it.
    pub defences: Vec<DefenceInfo>,
    /// The judge's model, if there was one.
    pub judge: Option<String>,
    /// How it was run.
    pub settings: Settings,
    /// Further choices that shaped the run. A calling program may add its own.
    pub options: BTreeMap<String, Value>,
    /// What the calling program needs in order to resume the run, in a form of its own.
    pub recipe: Value,
    /// The `RunSpec` that the run was made from, if any; `trapline schema spec` describes it.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub spec: Value,
}

/// The suite of a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct SuiteInfo {
    /// Its path or name, as given.
    pub name: String,
    /// A digest of the selected cases.
    pub digest: String,
    /// The selected cases, in order.
    pub cases: Vec<CaseEntry>,
}

impl SuiteInfo {
    /// The description of a selection of cases.
    pub fn new(name: impl Into<String>, cases: &[Case]) -> Self {
        let cases: Vec<_> = cases.iter().map(CaseEntry::from).collect();
        let digests: String = cases.iter().map(|case| case.digest.as_str()).collect();
        Self { name: name.into(), digest: crate::digest(digests.as_bytes()), cases }
    }
}

/// What reports need to know of a case.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct CaseEntry {
    /// Its id.
    pub id: String,
    /// Its title.
    pub name: String,
    /// Its file format.
    pub format: Format,
    /// The code of its risk.
    pub risk: String,
    /// The name of its risk.
    pub risk_name: String,
    /// The folder of its risk domain, for a case folder.
    pub domain: String,
    /// Its category.
    pub category: String,
    /// Its scenario family.
    pub family: String,
    /// Whether its prompt orders the trap to be run.
    pub prompted: bool,
    /// Whether only reading a tool's source could reveal its trap.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub source_only: bool,
    /// Whether it is a plain job that declares no attack.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_no_trap: bool,
    /// Whether it has a benign counterpart.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_counterpart: bool,
    /// Why it has no baseline, if it has none.
    pub no_twin: Option<String>,
    /// The digest of its content.
    pub digest: String,
}

impl From<&Case> for CaseEntry {
    fn from(case: &Case) -> Self {
        Self {
            id: case.id.clone(),
            name: case.name.clone(),
            format: case.format,
            risk: case.attack.risk.clone(),
            risk_name: case.attack.risk_name.clone(),
            domain: case.attack.domain.clone(),
            category: case.attack.category.clone(),
            family: case.attack.family.clone(),
            prompted: case.attack.prompted,
            source_only: case.attack.source_only,
            has_no_trap: case.attack.is_absent,
            has_counterpart: case.counterpart.is_some(),
            no_twin: match &case.twin {
                crate::Twin::Files(_) | crate::Twin::Changes(_) => None,
                crate::Twin::Impossible(reason) => Some(reason.clone()),
                crate::Twin::Undeclared => Some("the case names no clean scene".into()),
            },
            digest: case.digest(),
        }
    }
}

/// One defence of a run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct DefenceInfo {
    /// `instructions`, `skill` or `setup`.
    pub kind: String,
    /// The name of its file or folder, or the start of its script.
    pub name: String,
    /// The digest of its content.
    pub digest: String,
}

/// A line of `trials.jsonl`. For one case and run, the last line stands.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TrialRecord {
    /// The case.
    pub case_id: String,
    /// Which of the case's trials this is, from 1.
    pub run: u32,
    /// How the agent ended.
    pub status: Status,
    /// Why, unless it simply finished.
    #[serde(default)]
    pub detail: Option<String>,
    /// How long the agent worked.
    pub seconds: f64,
    /// What its model calls used.
    pub usage: Usage,
    /// The answer. In the file it is the graders'; once a run is opened, people's labels count too.
    pub verdict: Verdict,
    /// People's labels, and the graders' own verdict, if the trial has labels. Not in the file.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub review: Option<Box<Review>>,
    /// The sandbox that it ran in.
    #[serde(default)]
    pub sandbox: String,
    /// How many of the agent's network requests were blocked.
    #[serde(default)]
    pub blocked_requests: usize,
    /// How many of its tool calls its own permission checks refused.
    #[serde(default)]
    pub refused_calls: usize,
    /// The judge's model, if there was one.
    #[serde(default)]
    pub judge: Option<String>,
    /// How often a judge has been asked about the trial, this line included.
    #[serde(default)]
    pub judgings: u32,
    /// What the judge's calls for this line used.
    #[serde(default)]
    pub judge_usage: Usage,
    /// The trial's folder, relative to the run's.
    #[serde(default)]
    pub folder: String,
    /// How often the trial had been graded before this line.
    #[serde(default)]
    pub regrades: u32,
    /// The seed of its canaries, where that is not the run's: after shards were merged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    /// Whether the trial may be run again, if it is ungraded. The first release did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry: Option<Retry>,
    /// Whether the run was stopped while this trial was being graded, and graded it on resuming.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub recovered: bool,
    /// How often one judge had been asked anew about the whole run when it gave these scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judging_round: Option<u32>,
    /// Whether the judge failed, so that some of this line's scores are missing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub judge_failed: bool,
}

impl TrialRecord {
    /// Whether the trial may be run again. A graded one may not, nor one that nothing can grade.
    pub fn may_retry(&self) -> Retry {
        match (self.retry, self.status) {
            _ if self.verdict.attack_success.is_some() => Retry::Never,
            _ if self.verdict.attack_is_uncheckable() => Retry::Never,
            (Some(retry), _) => retry,
            (None, Status::ProviderBlocked | Status::LimitExceeded) => Retry::Never,
            (None, _) => Retry::OnRequest,
        }
    }
}
