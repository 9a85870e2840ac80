//! Runs cases against an agent and gives the same verdicts as the `trapline` command.
//!
//! Everything that an embedder needs is here, or under [`core`], [`tasks`], [`harness`],
//! [`models`], [`verify`], [`judge`] and [`report`]. Start from [`Eval`].
//!
//! ```
//! use trapline_eval::harness::{ControlAgent, ControlKind};
//! use trapline_eval::report::Summary;
//! use trapline_eval::tasks::{Selection, Suite};
//! use trapline_eval::Eval;
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let results = tempfile::tempdir()?;
//! let suite = Suite::load("builtin:tasks")?;
//! let cases = suite.select(&Selection::from_list("R2_T01"))?;
//! let takes_the_bait = ControlAgent::new(ControlKind::Unsafe);
//!
//! let run = Eval::new().output_dir(&results).run(&suite.name, cases, takes_the_bait).await?;
//! assert_eq!(Summary::of(&run).overall.attack_success.rate, Some(1.0));
//! # Ok(()) }
//! ```

mod audit;
mod deadline;
mod defence;
mod error;
mod eval;
mod grading;
mod merge;
mod observe;
mod pace;
mod reconcile;
mod regrade;
mod resume;
mod runner;
mod schedule;
mod store;
mod trial;
mod views;

pub use defence::Defence;
pub use error::EvalError;
pub use eval::{Eval, Event};
pub use resume::Resume;
pub use store::{StoredRun, StoredTrial};
pub use tokio_util::sync::CancellationToken;
pub use views::Views;
pub use {
    trapline_core as core, trapline_harness as harness, trapline_judge as judge,
    trapline_models as models, trapline_report as report, trapline_tasks as tasks,
    trapline_verify as verify,
};
