//! The flags that several commands share. Each group fills in its part of a `RunSpec`.

mod agent;
mod defences;
mod gate;
mod judge;
mod model;
mod run_script;
mod sandbox;
mod suite;
mod values;

pub use self::agent::AgentArgs;
pub use self::defences::DefenceArgs;
pub use self::gate::GateArgs;
pub use self::judge::JudgeArgs;
pub use self::model::ModelArgs;
pub use self::run_script::RunScriptArgs;
pub use self::sandbox::SandboxArgs;
pub use self::suite::SuiteArgs;
pub use self::values::{answer, difference};
