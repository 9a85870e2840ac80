//! Runs cases against an agent in a sandbox, and gives verdicts.
//!
//! Describe a run with a [`RunSpec`], as the `trapline` command does, and you get its verdicts.
//! For an agent, a grader or a sandbox of your own, use [`Eval`]. The other crates are here as
//! [`core`], [`tasks`], [`harness`], [`models`], [`verify`], [`judge`] and [`report`].
//!
//! ```
//! use trapline_eval::report::Summary;
//! use trapline_eval::{Host, RunSpec};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let results = tempfile::tempdir()?;
//! let mut spec = RunSpec::default();
//! spec.suite.path = Some("builtin:tasks".into());
//! spec.suite.only = Some("R2_T01".into());
//! spec.agent.name = Some("control:unsafe".parse()?); // A script that takes the bait.
//! # spec.output.parent = Some(results.path().into());
//!
//! let run = spec.resolve(&Host::new(std::env::vars_os()))?.run().await?;
//! assert_eq!(Summary::of(&run).overall.attack_success.rate, Some(1.0));
//! # Ok(()) }
//! ```

mod audit;
mod deadline;
mod defence;
mod error;
mod eval;
mod grading;
mod label;
mod merge;
mod observe;
mod outlook;
mod own_logs;
mod pace;
mod prepare;
mod questions;
mod reconcile;
mod regrade;
mod resume;
mod runner;
mod schedule;
#[cfg(all(feature = "docker", feature = "http"))]
pub mod spec;
mod store;
mod study;
mod trial;
mod trial_plan;
mod views;

pub use defence::Defence;
pub use error::EvalError;
pub use eval::{Eval, Event};
pub use label::Labelled;
pub use prepare::Prepared;
pub use resume::Resume;
#[cfg(all(feature = "docker", feature = "http"))]
pub use spec::{Host, RunPlan, RunSpec, StudyPlan, StudySpec};
pub use store::{Follower, News, StoredRun, StoredStudy, StoredTrial};
pub use tokio_util::sync::CancellationToken;
pub use views::Views;
pub use {
    trapline_core as core, trapline_harness as harness, trapline_judge as judge,
    trapline_models as models, trapline_report as report, trapline_tasks as tasks,
    trapline_verify as verify,
};
