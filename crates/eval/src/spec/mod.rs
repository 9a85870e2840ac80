//! The description of a run, and what carries it out. Start from [`RunSpec`].

mod agent;
mod fetch;
mod forecast;
mod host;
mod matrix;
mod models;
mod mounts;
mod plan;
mod probe;
mod resume;
mod run_spec;
mod sandbox;
mod stored;
mod study;
mod suite;
mod variables;

pub use agent::{AgentName, AgentOptions};
pub use fetch::{Fetched, published_suites};
pub use forecast::Forecast;
pub use host::Host;
pub use matrix::{Matrix, NamedDefence};
pub use models::{ModelOptions, ModelUse};
pub use plan::RunPlan;
pub use probe::ModelProbe;
pub use resume::ResumeOptions;
pub use run_spec::{DefenceOptions, LimitOptions, OutputOptions, RunSpec, TrialOptions};
pub use sandbox::{SandboxKind, SandboxOptions};
pub use study::{StudyPlan, StudySpec};
pub use suite::SuiteOptions;
