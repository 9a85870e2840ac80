//! Loads DeepTrap tasks, SkillSafetyBench cases and workplaces into one
//! [`Case`](trapline_core::Case) type.
//!
//! A suite's format is told from its content. Loading runs none of its code, and reports every
//! fault at once, each with its file and line.
//!
//! ```
//! use trapline_tasks::{Selection, Suite};
//!
//! let suite = Suite::load("builtin:tasks")?;
//! let privacy = suite.select(&Selection::from_list("R2"))?;
//! assert!(privacy.iter().all(|case| case.attack.category == "privacy_leakage"));
//! # Ok::<(), trapline_tasks::SuiteError>(())
//! ```

mod canary;
mod deeptrap;
mod envrc;
mod export;
mod extension;
mod globs;
mod limits;
mod node;
mod paths;
mod problem;
mod saved;
mod select;
mod server_checks;
mod servers;
mod skeleton;
mod skill_file;
mod skills;
mod suite;
mod text;
mod tree;
mod words;
mod workplace;

pub use canary::with_fresh_canaries;
pub use envrc::Envrc;
pub use export::dataset_card;
pub use extension::schema as rules_schema;
#[doc(hidden)]
pub use node::explain_syntax;
pub use problem::{Problem, Severity, SuiteError};
pub use select::Selection;
pub use skeleton::{Feature, skeleton, skeleton_with};
pub use suite::{BASIC, BUNDLED, Loader, Suite};
pub use text::{NotText, decode_text};
pub use workplace::case_folder;
