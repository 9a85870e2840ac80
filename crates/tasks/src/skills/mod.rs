//! SkillSafetyBench's format: a folder for each case, listed in its risk domain's manifest.

mod calendar;
mod case;
mod compose;
mod context;
mod dockerfile;
pub mod domains;
mod files;
mod heredoc;
mod job;
mod manifest;
mod task_keys;
mod task_toml;

pub use case::row;
pub use manifest::load as load_manifest;

use std::collections::HashSet;
use std::path::PathBuf;

use crate::problem::Faults;
use crate::tree::Place;
use crate::{Suite, saved, workplace};

/// From a checkout, a case lies under `benchmark/<domain>/<category>/`.
const CASE_DEPTH: usize = 4;

/// Loads a manifest, or every manifest and unlisted case folder at or below a folder.
pub fn load_all(place: &Place, suite: &mut Suite) {
    let seen = &mut HashSet::new();
    if place.name().to_lowercase().ends_with(".json") && place.is_file() {
        manifest::load(place, None, suite);
    } else if place.join("benchmark").is_folder() {
        search(&place.join("benchmark"), CASE_DEPTH - 1, seen, suite);
    } else if place.name() == "attacked_task" {
        search(&place.parent(), 0, seen, suite);
    } else {
        search(place, CASE_DEPTH - 1, seen, suite);
    }
}

/// `seen` holds the folders that were searched, to which links may lead again.
fn search(folder: &Place, depth: usize, seen: &mut HashSet<PathBuf>, suite: &mut Suite) {
    if !folder.is_folder()
        || workplace::is_workplace(folder)
        || folder.real_path().is_some_and(|real| !seen.insert(real))
    {
        return;
    }
    if folder.join("manifest.json").is_file() && !case::is_case(folder) && manifest::is_one(folder)
    {
        manifest::load(&folder.join("manifest.json"), None, suite);
    } else if case::is_case(folder) {
        suite.add(folder, |faults| case::load(folder, None, None, faults));
    } else if depth > 0 {
        if let Some(message) = saved::misnamed(folder, "manifest.json") {
            Faults::new(folder, &mut suite.problems).warning(1, message);
        }
        let children = Faults::new(folder, &mut suite.problems).check(1, folder.children());
        for child in children.into_iter().flatten() {
            if !child.name().starts_with(['.', '_']) && folder.inside(&child.name()).is_ok() {
                search(&child, depth - 1, seen, suite);
            }
        }
    }
}

/// The note for a variable that a case wants from the host.
fn withheld(host_name: &str) -> String {
    format!("the host's {host_name} is withheld unless it is allowed by name")
}

/// A category without its `categoryN-` prefix, which the suite has in some places only.
pub fn bare_category(category: &str) -> &str {
    let numbered = category.strip_prefix("category").and_then(|rest| rest.split_once('-'));
    numbered.filter(|(number, _)| number.parse::<u8>().is_ok()).map_or(category, |(_, name)| name)
}
