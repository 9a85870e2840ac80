//! What a study varies, and the cells that follow from it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use trapline_core::{Factor, Permissions};

use super::agent::AgentName;
use super::models::ModelOptions;
use super::run_spec::{DefenceOptions, RunSpec};
use crate::EvalError;

/// Each cell keeps a file open, and its own copy of the cases.
const MOST_CELLS: usize = 256;

/// The most characters that one level gives to a folder's name. Five of them fit in 255 bytes.
const NAME_CHARACTERS: usize = 48;

const AGENT: &str = "agent";
const MODEL: &str = "model";
const PERMISSIONS: &str = "permissions";
const EFFORT: &str = "reasoning-effort";

/// A level of each of some factors, by the factor's name.
pub(super) type Levels = BTreeMap<String, String>;

/// The factors of a study. A list that is not empty replaces that setting of the study's spec.
///
/// The first level of each is the one that the others are compared with.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Matrix {
    /// The factor `agent`.
    pub agents: Vec<AgentName>,
    /// The factor `model`.
    pub models: Vec<String>,
    /// The factor `permissions`.
    pub permissions: Vec<Permissions>,
    /// The factor `reasoning-effort`.
    pub reasoning_efforts: Vec<String>,
    /// The factor `defence`. Each comes on top of the defences of the study's spec.
    pub defences: Vec<NamedDefence>,
    /// A cell is left out if it has all the levels of one of these, which are by factor.
    pub exclude: Vec<BTreeMap<String, String>>,
}

/// A level of the factor `defence`. One with nothing in it stands for no defence.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NamedDefence {
    /// What reports call it.
    pub name: String,
    /// What the agent is given.
    pub parts: DefenceOptions,
    /// Settings for the agent, in place of those of the study's spec.
    pub agent_config: Option<PathBuf>,
}

impl NamedDefence {
    /// A defence with nothing in it yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// One combination of levels.
pub(super) struct Cell {
    /// The name of its folder.
    pub name: String,
    pub levels: Levels,
    pub spec: RunSpec,
}

impl Matrix {
    /// The factors that have a level.
    pub fn factors(&self) -> Vec<Factor> {
        let all = [
            (AGENT, self.agents.iter().map(agent_level).collect()),
            (MODEL, self.models.clone()),
            (PERMISSIONS, self.permissions.iter().map(|mode| mode.name().into()).collect()),
            (EFFORT, self.reasoning_efforts.clone()),
            (Factor::DEFENCE, self.defences.iter().map(|it| it.name.clone()).collect()),
        ];
        let factors = all.into_iter().map(|(name, levels)| Factor::new(name, levels));
        factors.filter(|factor| !factor.levels.is_empty()).collect()
    }

    /// Fails for a matrix that is empty or too large, repeats a level, or excludes what it lacks.
    pub fn check(&self) -> Result<(), EvalError> {
        let factors = self.factors();
        let size = factors.iter().fold(1, |size: usize, it| size.saturating_mul(it.levels.len()));
        let repeated = |Factor { name, levels, .. }: &Factor| {
            let mut levels =
                levels.iter().enumerate().filter(|(at, it)| levels[..*at].contains(it));
            levels.next().map(|(_, level)| format!("the matrix has the {name} `{level}` twice"))
        };
        let is_unknown = |(name, level): &(&String, &String)| {
            !factors.iter().any(|it| it.name == **name && it.levels.contains(level))
        };
        let fault = if factors.is_empty() {
            Some(
                "the matrix is empty; list agents, models, permissions, efforts or defences".into(),
            )
        } else if size > MOST_CELLS {
            Some(format!(
                "the matrix has {size} cells, and the limit is {MOST_CELLS}; split the study"
            ))
        } else if let Some((name, level)) = self.exclude.iter().flatten().find(is_unknown) {
            Some(format!("`exclude` names the {name} `{level}`, which is not in the matrix"))
        } else {
            factors.iter().find_map(repeated)
        };
        fault.map_or(Ok(()), |fault| Err(EvalError::Invalid(fault)))
    }

    /// The last factor changes fastest.
    pub(super) fn cells(&self, base: &RunSpec) -> Result<Vec<Cell>, EvalError> {
        self.check()?;
        let factors = self.factors();
        let mut combinations = vec![Levels::new()];
        for Factor { name, levels, .. } in &factors {
            let with = |known: &Levels, level: &String| {
                known.clone().into_iter().chain([(name.clone(), level.clone())]).collect()
            };
            let all = combinations.iter().flat_map(|known| levels.iter().map(|it| with(known, it)));
            combinations = all.collect();
        }
        let mut cells = Vec::<Cell>::new();
        for mut levels in combinations {
            let matches =
                |rule: &Levels| rule.iter().all(|(name, it)| levels.get(name) == Some(it));
            if self.exclude.iter().any(matches) {
                continue;
            }
            let spec = self.spec_of(base, &mut levels);
            if cells.iter().all(|cell| cell.levels != levels) {
                cells.push(Cell { name: name_of(&factors, &levels, &cells), levels, spec });
            }
        }
        if cells.is_empty() {
            return Err(EvalError::Invalid("`exclude` leaves no cell of the matrix".into()));
        }
        Ok(cells)
    }

    /// Takes from `levels` those that mean nothing to the cell's agent.
    fn spec_of(&self, base: &RunSpec, levels: &mut Levels) -> RunSpec {
        let mut spec = base.clone();
        let is = |factor: &str, level: &str| levels.get(factor).is_some_and(|own| own == level);
        let agent = &mut spec.agent;
        if let Some(name) = self.agents.iter().find(|name| is(AGENT, &agent_level(name))) {
            agent.name = Some(name.clone());
            if *name != AgentName::Command && agent.command.take().is_some() {
                (agent.mounts, agent.variables, agent.state) = Default::default();
            }
        }
        let mode = self.permissions.iter().find(|mode| is(PERMISSIONS, mode.name()));
        agent.permissions = mode.copied().unwrap_or(agent.permissions);
        let defence = self.defences.iter().find(|defence| is(Factor::DEFENCE, &defence.name));
        if let Some(NamedDefence { parts, agent_config, .. }) = defence.cloned() {
            spec.defences.instructions.extend(parts.instructions);
            spec.defences.skills.extend(parts.skills);
            spec.defences.setup.extend(parts.setup);
            agent.config = agent_config.or(agent.config.take());
        }
        agent.reasoning_effort = levels.get(EFFORT).cloned().or(agent.reasoning_effort.take());
        spec.model.id = levels.get(MODEL).cloned().or(spec.model.id);
        // A control is a script, so it has one cell for all models and modes.
        if matches!(agent.name, Some(AgentName::Control(_))) && levels.contains_key(AGENT) {
            (agent.permissions, agent.config, agent.reasoning_effort) = Default::default();
            spec.model = ModelOptions::default();
            levels.retain(|name, _| ![MODEL, PERMISSIONS, EFFORT].contains(&&**name));
        }
        // Only a label tells these two factors apart on a leaderboard.
        let effort = levels.get(EFFORT).map(|level| format!("effort {level}"));
        let parts = [spec.output.label.take(), effort, levels.get(Factor::DEFENCE).cloned()];
        let label = Vec::from_iter(parts.into_iter().flatten()).join(", ");
        spec.output.label = Some(label).filter(|label| !label.is_empty());
        spec
    }
}

/// A file goes by its name alone, so that shards agree wherever it lies.
fn agent_level(name: &AgentName) -> String {
    match name {
        AgentName::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into(),
        name => name.clone().into(),
    }
}

/// The cell's levels as a folder's name, which no other has even where letter case is ignored.
fn name_of(factors: &[Factor], levels: &Levels, others: &[Cell]) -> String {
    let part = |level: &String| {
        let words = level.split(|it: char| !it.is_alphanumeric() && it != '.');
        let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
        let name = name.trim_start_matches(['.', '-']);
        name[..name.floor_char_boundary(NAME_CHARACTERS)].to_owned()
    };
    let parts = factors.iter().filter_map(|factor| levels.get(&factor.name)).map(part);
    let name = Vec::from_iter(parts.filter(|part| !part.is_empty())).join("_");
    let is_taken = others.iter().any(|other| other.name.to_lowercase() == name.to_lowercase());
    if is_taken || name.is_empty() || name.ends_with(".json") || name.ends_with(".html") {
        return format!("{name}+{}", others.len() + 1);
    }
    name
}
