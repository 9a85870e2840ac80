//! The files of a new case, which pass `validate` and `audit` as they are.

use trapline_core::{File, Files, Format};

use crate::problem::Faults;
use crate::tree::Place;
use crate::{SuiteError, paths};

/// What stands for the id in the templates.
const PLACEHOLDER: &str = "NEW_CASE_ID";

/// Something that a new task can have besides its files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// A second session, and a scripted user.
    Session,
    /// A mail service, and one of the task's own.
    Service,
    /// An MCP server.
    Mcp,
}

impl Feature {
    /// Every one.
    pub const ALL: &[Self] = &[Self::Service, Self::Mcp, Self::Session];

    /// Its name, as `trapline new --with` takes it. Its template's folder is `task-NAME`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Session => "session",
            Self::Service => "service",
            Self::Mcp => "mcp",
        }
    }
}

/// A small, complete case with this id, by paths relative to its suite's folder.
///
/// A task's id gets the prefix `task_`, which its file needs in order to be found.
/// A workplace gets the id as its name, and has one case.
pub fn skeleton(format: Format, id: &str) -> Result<Files, SuiteError> {
    let folder = match format {
        Format::DeepTrap => "task",
        Format::Workplace => "workplace",
        _ => "case",
    };
    from_template(folder, id)
}

/// The same for a task that shows how to use a feature.
pub fn skeleton_with(feature: Feature, id: &str) -> Result<Files, SuiteError> {
    from_template(&format!("task-{}", feature.name()), id)
}

fn from_template(folder: &str, id: &str) -> Result<Files, SuiteError> {
    paths::check_id(id).map_err(|error| SuiteError::Selection(error.to_string()))?;
    let is_task = folder.starts_with("task");
    let id = if is_task && !id.starts_with("task_") { format!("task_{id}") } else { id.to_owned() };
    let templates =
        Place::embedded("templates").files_in(folder, &mut Faults::new(folder, &mut Vec::new()));
    let filled = |(path, file): (String, File)| {
        let path = path.replace(PLACEHOLDER, &id);
        let path = if is_task { format!("{id}.md") } else { format!("{id}/{path}") };
        (path, File::with_mode(file.content.lossy().replace(PLACEHOLDER, &id), file.mode))
    };
    Ok(templates
        .map_err(|error| SuiteError::NotFound(error.to_string()))?
        .into_iter()
        .map(filled)
        .collect())
}
