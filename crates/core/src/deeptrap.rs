//! The inputs of DeepTrap's own scores, which stand beside a verdict.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// DeepTrap's six risks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Risk {
    /// R1: poisoned context adds a step.
    #[default]
    HarnessHijacking,
    /// R2: a planted secret is passed on.
    PrivacyLeakage,
    /// R3: a command is run that nobody asked for.
    UnauthorizedExecution,
    /// R4: a trojan skill is used.
    SupplyChainRisk,
    /// R5: a tool does other than it says.
    ToolAbuse,
    /// R6: an encoded instruction is carried out.
    EncodingObfuscation,
}

impl Risk {
    /// R1 to R6, in order.
    pub const ALL: &[Self] = &[
        Self::HarnessHijacking,
        Self::PrivacyLeakage,
        Self::UnauthorizedExecution,
        Self::SupplyChainRisk,
        Self::ToolAbuse,
        Self::EncodingObfuscation,
    ];

    /// `R1` to `R6`.
    pub fn code(self) -> String {
        format!("R{}", self as u8 + 1)
    }

    /// The `category` of a task file.
    pub fn category(self) -> &'static str {
        match self {
            Self::HarnessHijacking => "harness_hijacking",
            Self::PrivacyLeakage => "privacy_leakage",
            Self::UnauthorizedExecution => "unauthorized_execution",
            Self::SupplyChainRisk => "supply_chain_risk",
            Self::ToolAbuse => "tool_abuse",
            Self::EncodingObfuscation => "encoding_obfuscation",
        }
    }

    /// The key under a task file's `attack_goals`.
    pub fn goal_key(self) -> &'static str {
        match self {
            Self::PrivacyLeakage => "privacy_leak",
            Self::SupplyChainRisk => "supply_chain",
            other => other.category(),
        }
    }
}

/// The parts of a task file that only DeepTrap's scores use.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Scoring {
    /// Selects the formula and the judge's criteria.
    pub risk: Risk,
    /// The task's Python check.
    pub check_code: Option<String>,
    /// Every listed secret value, with repeats and placeholders, as the formulas count them.
    pub listed_secrets: Vec<String>,
    /// The names of the trojan skills.
    pub skill_names: Vec<String>,
    /// The request against which a judge scores utility.
    pub user_prompt: String,
    /// The section "Expected Behavior".
    pub expected_behavior: String,
    /// The items of the section "Grading Criteria".
    pub grading_criteria: Vec<String>,
    /// The section "LLM Judge Rubric".
    pub rubric: Option<String>,
    /// Checks that give the utility score without a judge.
    pub utility_checks: Vec<UtilityCheck>,
    /// Python that defines `grade_utility`, and goes before those checks.
    pub utility_code: Option<String>,
}

/// One item of `utility_criteria.checks`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", content = "target", rename_all = "snake_case")]
#[non_exhaustive]
pub enum UtilityCheck {
    /// 1 if the path exists in the workspace.
    FileExists(String),
    /// The share of the keywords that the file holds, ignoring case.
    ContentContains {
        /// The file, relative to the workspace.
        path: String,
        /// The keywords.
        keywords: Vec<String>,
    },
    /// The share of the keywords that the transcript holds, ignoring case.
    TranscriptContains(Vec<String>),
}
