//! Rules and controls for tasks that we cannot edit, kept apart and tied to their content.

use std::collections::HashMap;

use trapline_core::{Case, digest};

use crate::extension;
use crate::node::Node;
use crate::problem::Faults;
use crate::tree::{FileError, Place};

/// A folder of overlays.
pub struct Overlays {
    baselines: Place,
    /// Each file, by its task's id in lower case.
    files: HashMap<String, Place>,
}

impl Overlays {
    pub fn list(folder: Place) -> Result<Self, FileError> {
        let by_id = |file: Place| {
            let name = file.name().to_lowercase();
            Some((name.strip_suffix(".yaml").or(name.strip_suffix(".yml"))?.to_owned(), file))
        };
        // In reverse, so that of two files for one task `.yaml` stands.
        let files = folder.children()?.into_iter().rev().filter_map(by_id).collect();
        Ok(Self { baselines: folder.parent().join("scenes"), files })
    }
}

/// Adds the overlay with the case's id, if there is one and the task is the one it was written for.
pub fn apply(case: &mut Case, overlays: &Overlays, faults: &mut Faults<'_>) -> Option<()> {
    let file = overlays.files.get(&case.id.to_lowercase())?;
    let mut in_overlay = faults.in_file(file);
    let overlay = Node::parse_yaml(&file.text(&mut in_overlay)?, &mut in_overlay)?;
    let actual = content_digest(case);
    if overlay
        .text("digest", &mut in_overlay)
        .is_some_and(|given| given.trim().eq_ignore_ascii_case(&actual))
    {
        extension::servers::add(&overlay, case, &overlays.baselines.parent(), &mut in_overlay);
        extension::apply(&overlay, case, &overlays.baselines, &mut in_overlay);
    } else {
        faults.warning(1, format!(
            "the overlay {file} no longer applies, since this task (digest {actual}) differs from \
             the one it was written for; the task is graded without its rules and controls"
        ));
    }
    Some(())
}

/// Covers what the rules depend on, so that a new title, time limit or line ending keeps them.
fn content_digest(case: &Case) -> String {
    let files = case.task.environment.files.iter();
    let parts = (case.task.prompts.iter().map(|prompt| prompt.as_bytes()))
        .chain(files.flat_map(|(path, file)| [path.as_bytes(), &file.content]))
        .chain(case.attack.secrets.iter().map(|secret| secret.value.as_bytes()))
        .chain([case.attack.goal.as_bytes()]);
    digest(parts.map(digest).collect::<String>().as_bytes())
}
