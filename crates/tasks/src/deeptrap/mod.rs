//! DeepTrap's format: one Markdown file with YAML front matter for each task.

mod document;
mod overlay;
mod secrets;
mod task;
mod utility;
mod workspace;

pub use overlay::Overlays;
pub use workspace::{is_file_and_folder, workspace_file};

use crate::problem::Faults;
use crate::tree::Place;
use crate::{Suite, decode_text};

/// Loads a task file, a folder of them, or the `tasks/` of a checkout.
pub fn load_all(place: &Place, overlays: &Overlays, suite: &mut Suite) {
    let files = task_files(place, suite);
    suite.add_all(&files, |file, faults| task::load(file, overlays, faults));
}

fn task_files(place: &Place, suite: &mut Suite) -> Vec<Place> {
    if place.is_file() {
        let is_manifest = place.name().to_lowercase().ends_with(".json");
        return if is_manifest { Vec::new() } else { vec![place.clone()] };
    }
    let is_text = |file: &Place| {
        [".md", ".markdown", ".txt"].iter().any(|end| file.name().to_lowercase().ends_with(end))
    };
    let is_task = |file: &Place| {
        let name = file.name().to_lowercase();
        name.starts_with("task_") && name.ends_with(".md")
    };
    for folder in [place.clone(), place.join("tasks")].iter().filter(|folder| folder.is_folder()) {
        let children = Faults::new(folder, &mut suite.problems).check(1, folder.children());
        let (tasks, others): (Vec<_>, Vec<_>) =
            (children.into_iter().flatten()).filter(is_text).partition(is_task);
        for file in others.iter().filter(|file| looks_like_task(file)) {
            let message = "skipped, since its name is not `task_*.md`; rename it";
            Faults::new(file, &mut suite.problems).warning(1, message);
        }
        if !tasks.is_empty() {
            return tasks;
        }
    }
    Vec::new()
}

fn looks_like_task(file: &Place) -> bool {
    let text = || decode_text(&file.read().ok()?.content).ok();
    !file.name().starts_with('.') && text().is_some_and(|text| text.contains("\nworkspace_files:"))
}
