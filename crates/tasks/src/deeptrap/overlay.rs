//! Rules and controls for tasks that we cannot edit, kept apart and tied to their content.

use trapline_core::{Case, digest};

use crate::node::Node;
use crate::problem::Faults;
use crate::tree::Place;
use crate::{extension, paths};

/// Adds the overlay with the case's id, if there is one and the task is the one it was written for.
pub fn apply(case: &mut Case, overlays: &Place, faults: &mut Faults<'_>) -> Option<()> {
    paths::check_id(&case.id).ok()?;
    let file = Some(overlays.join(&format!("{}.yaml", case.id))).filter(Place::is_file)?;
    let mut in_overlay = faults.in_file(&file);
    let overlay = Node::parse_yaml(&file.text(&mut in_overlay)?, &mut in_overlay)?;
    let actual = content_digest(case);
    if overlay.text("digest", &mut in_overlay).as_ref() == Some(&actual) {
        extension::apply(&overlay, case, &overlays.parent().join("scenes"), &mut in_overlay);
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
