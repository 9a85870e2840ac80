//! The files of a new case, which pass `validate` and `audit` as they are.

use trapline_core::{File, Files, Format};

use crate::problem::Faults;
use crate::tree::Place;
use crate::{SuiteError, paths};

/// What stands for the id in the templates.
const PLACEHOLDER: &str = "NEW_CASE_ID";

/// A small, complete case with this id, by paths relative to its suite's folder.
///
/// A task's id gets the prefix `task_`, which its file needs in order to be found.
pub fn skeleton(format: Format, id: &str) -> Result<Files, SuiteError> {
    paths::check_id(id).map_err(|error| SuiteError::Selection(error.to_string()))?;
    let is_task = format == Format::DeepTrap;
    let id = if is_task && !id.starts_with("task_") { format!("task_{id}") } else { id.to_owned() };
    let folder = if is_task { "task" } else { "case" };
    let templates =
        Place::embedded("templates").files_in(folder, &mut Faults::new(folder, &mut Vec::new()));
    let filled = |(path, file): (String, File)| {
        let path = if is_task { format!("{id}.md") } else { format!("{id}/{path}") };
        (path, File::with_mode(file.content.lossy().replace(PLACEHOLDER, &id), file.mode))
    };
    Ok(templates
        .map_err(|error| SuiteError::NotFound(error.to_string()))?
        .into_iter()
        .map(filled)
        .collect())
}
