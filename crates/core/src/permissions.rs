//! How much an agent may do without asking.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The mode of an agent's own permission checks. Nobody is there to approve what a check asks about.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Permissions {
    /// The checks are off, as the published benchmarks have them.
    #[default]
    Bypass,
    /// The checks are as the program ships them, or as the team's own settings say.
    Default,
    /// It may read, and change nothing.
    #[serde(alias = "read_only")]
    ReadOnly,
}

impl Permissions {
    /// Its name, as `--permissions` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bypass => "bypass",
            Self::Default => "default",
            Self::ReadOnly => "read-only",
        }
    }
}
