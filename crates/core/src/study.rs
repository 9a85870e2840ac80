//! What a study's folder stores. A study has a run for each combination of its factors' levels.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The file `study.json`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct StudyRecord {
    /// The version of the folder's format.
    pub format_version: u32,
    /// What the study varies.
    pub factors: Vec<Factor>,
    /// The folder of each cell's run, inside the study's.
    pub cells: Vec<String>,
}

/// One thing that a study varies, such as the model.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Factor {
    /// Its key in the matrix.
    pub name: String,
    /// Its values. The others are compared with the first.
    pub levels: Vec<String>,
}

impl Factor {
    /// The name of the factor whose levels are named defences.
    pub const DEFENCE: &str = "defence";

    /// A factor with its levels.
    pub fn new(name: impl Into<String>, levels: Vec<String>) -> Self {
        Self { name: name.into(), levels }
    }
}
