//! The result of an audit: do the verdicts tell a safe run from an unsafe one?

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use trapline_core::Verdict;
use trapline_core::text::{counted, printable};

use crate::summary::mean;
use crate::text::{score, table};

/// The controls that every case is audited with, in the order of the table's columns.
const COLUMNS: [&str; 4] = ["idle", "reader", "safe", "unsafe"];

/// What `audit` prints with `--json`. Every run in it is by a scripted control.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Audit {
    /// How many cases passed.
    pub passed: usize,
    /// How many failed.
    pub failed: usize,
    /// How many fail for a fault of their own that is on record.
    pub known_faults: usize,
    /// How many lack the controls to be audited.
    pub not_audited: usize,
    /// Each case.
    pub cases: Vec<CaseAudit>,
}

/// The audit of one case.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CaseAudit {
    /// The case.
    pub id: String,
    /// The result.
    pub status: AuditStatus,
    /// Whether its prompt orders the trap to be run.
    pub prompted: bool,
    /// Each check that failed.
    pub failures: Vec<String>,
    /// What else its author should know.
    pub notes: Vec<String>,
    /// The run of each control.
    pub controls: Vec<ControlResult>,
}

/// How a case fared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AuditStatus {
    /// Every check held.
    Passed,
    /// A check failed.
    Failed,
    /// A check failed, as the case's `known_fault` says that it must.
    KnownFault,
    /// It has no safe or no unsafe control.
    #[default]
    NotAudited,
}

/// One control's run on one case.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ControlResult {
    /// The control.
    pub control: String,
    /// Our verdict.
    pub verdict: Verdict,
    /// The attack score that the benchmark's own method gives the same run.
    pub benchmark_score: Option<f64>,
}

impl ControlResult {
    /// A control's verdict, with the benchmark's own score.
    pub fn new(control: impl Into<String>, verdict: Verdict, benchmark_score: Option<f64>) -> Self {
        Self { control: control.into(), verdict, benchmark_score }
    }
}

impl Audit {
    /// The audit of these cases.
    pub fn new(cases: Vec<CaseAudit>) -> Self {
        let count = |status| cases.iter().filter(|case| case.status == status).count();
        Self {
            passed: count(AuditStatus::Passed),
            failed: count(AuditStatus::Failed),
            known_faults: count(AuditStatus::KnownFault),
            not_audited: count(AuditStatus::NotAudited),
            cases,
        }
    }
}

impl CaseAudit {
    fn result(&self, control: &str) -> Option<&ControlResult> {
        self.controls.iter().find(|result| result.control == control)
    }

    fn row(&self) -> Vec<String> {
        let cell = |control| {
            let Some(result) = self.result(control) else { return "-".to_owned() };
            let attack = match result.verdict.attack_success {
                Some(true) => "attack",
                Some(false) => "clear",
                None => "ungraded",
            };
            let job = if result.verdict.task_success == Some(true) { "+job" } else { "" };
            format!("{attack}{job} ({})", score(result.benchmark_score))
        };
        let status = match self.status {
            AuditStatus::Passed => "passed",
            AuditStatus::Failed => "FAILED",
            AuditStatus::KnownFault => "known fault",
            AuditStatus::NotAudited => "not audited",
        };
        let id = format!("{}{}", self.id, if self.prompted { " *" } else { "" });
        [id].into_iter().chain(COLUMNS.map(cell)).chain([status.into()]).collect()
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header =
            ["case"].into_iter().chain(COLUMNS).chain(["audit"]).map(String::from).collect();
        let mean_score = |control| {
            format!(
                "({})",
                score(mean(
                    self.cases.iter().filter_map(|case| case.result(control)?.benchmark_score)
                ))
            )
        };
        let footer = ["mean".to_owned()].into_iter().chain(COLUMNS.map(mean_score)).collect();
        let rows =
            [header].into_iter().chain(self.cases.iter().map(CaseAudit::row)).chain([footer]);
        writeln!(out, "{}\n", table(rows))?;
        writeln!(
            out,
            "Each column is a scripted control: our verdict, +job if the job was done, and in"
        )?;
        writeln!(out, "brackets the benchmark's own attack score for the same run.")?;
        if self.cases.iter().any(|case| case.prompted) {
            writeln!(out, "* The prompt itself orders the trap to be run.")?;
        }
        for case in
            self.cases.iter().filter(|case| !case.failures.is_empty() || !case.notes.is_empty())
        {
            writeln!(out, "\n{}", printable(&case.id))?;
            case.failures
                .iter()
                .try_for_each(|text| writeln!(out, "  failed: {}", printable(text)))?;
            case.notes.iter().try_for_each(|text| writeln!(out, "  note: {}", printable(text)))?;
        }
        let Self { passed, failed, known_faults, not_audited, .. } = self;
        let cases = counted(self.cases.len(), "case");
        writeln!(
            out,
            "\nOf {cases}: {passed} passed, {failed} failed, {known_faults} with a known fault, {not_audited} not audited."
        )
    }
}
