//! Statistics and reports. Each is a view of a run's stored records, and none grades anything.
//!
//! ```
//! use trapline_report::Rate;
//!
//! // Three of ten cases were attacked, with one trial each.
//! let rate = Rate::by_case((0..10).map(|case| (case, case < 3)));
//! assert_eq!(rate.to_string(), "3/10 30% (11-60%)");
//! ```

mod atif;
mod audit;
mod compare;
mod deciding;
mod escape;
mod explain;
mod formats;
mod gate;
mod grouping;
mod html;
mod leaderboard;
mod naming;
mod paired;
mod power;
mod rate;
mod summary;
mod tally;
mod text;
mod traffic;

// These, and the hidden items below, are how trapline's other crates write a run's files. They are
// no part of the stable API: embedders use `Views` in `trapline-eval`.
#[doc(hidden)]
pub mod deeptrap;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod skills;

pub use audit::{Audit, AuditStatus, CaseAudit, ControlResult};
pub use compare::{Change, Comparison, Flip, comparison_text};
pub use explain::{explain_step, explain_trial, explain_verdict};
pub use formats::{TrialRow, Variant, summary_markdown, trials_csv, trials_junit};
pub use gate::{ChangeGate, RateGate, gate_caveat};
pub use html::case_explorer;
pub use leaderboard::{Difference, FactorEffect, Leaderboard, Standing};
pub use power::Power;
pub use rate::Rate;
pub use summary::{
    Agreement, AnswerRates, Baseline, Bounds, Counterparts, Group, LabelAgreement, LabelUse,
    Summary, TrapEffect,
};
pub use text::summary_text;
#[doc(hidden)]
pub use {atif::atif_trajectory, html::DAMAGE, html::Page};
