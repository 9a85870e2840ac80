//! trapline's own format: a folder with a workplace, and a YAML file for each case that is set in it.

mod base;
mod case;
mod folder;

pub use folder::case_folder;

use self::base::Workplace;
use crate::problem::Faults;
use crate::tree::Place;
use crate::{Suite, saved};

const SETTINGS_FILE: &str = "workplace.yaml";
const CASES_FOLDER: &str = "cases";

pub fn is_workplace(folder: &Place) -> bool {
    folder.join(SETTINGS_FILE).is_file()
}

/// Whether this is the file of one case in a workplace, or the workplace's own.
pub fn is_workplace_file(file: &Place) -> bool {
    let is_case = file.parent().name() == CASES_FOLDER && is_workplace(&file.parent().parent());
    file.is_file() && (is_case || file.name() == SETTINGS_FILE)
}

/// Loads one case's file, a workplace, a folder of them, or the `workplaces/` of a checkout.
pub fn load_all(place: &Place, suite: &mut Suite) {
    if place.is_file() {
        match place.name().as_str() {
            SETTINGS_FILE => load(&place.parent(), None, suite),
            _ => load(&place.parent().parent(), Some(place), suite),
        }
    } else if place.name() == CASES_FOLDER && is_workplace(&place.parent()) {
        load(&place.parent(), None, suite);
    } else if is_workplace(place) {
        load(place, None, suite);
    } else {
        for parent in [place.clone(), place.join("workplaces")] {
            let is_own = |child: &Place| {
                !child.name().starts_with(['.', '_']) && parent.inside(&child.name()).is_ok()
            };
            for folder in parent.children().into_iter().flatten().filter(is_own) {
                if is_workplace(&folder) {
                    load(&folder, None, suite);
                } else if ["workspace", CASES_FOLDER].iter().all(|it| folder.join(it).is_folder()) {
                    let misnamed = saved::misnamed(&folder, SETTINGS_FILE).map(|it| it.to_string());
                    let missing = format!("there is no {SETTINGS_FILE} here; add it");
                    Faults::new(&folder, &mut suite.problems).error(1, misnamed.unwrap_or(missing));
                }
            }
        }
    }
}

fn load(folder: &Place, only: Option<&Place>, suite: &mut Suite) {
    let errors = suite.errors().count();
    let mut faults = Faults::new(folder.join(SETTINGS_FILE), &mut suite.problems);
    let Some(workplace) = Workplace::load(folder, &mut faults) else { return };
    let files = only.map_or_else(|| case_files(folder, &mut faults), |file| vec![file.clone()]);
    // Each of its cases would only repeat its faults in other words.
    if suite.errors().count() == errors {
        suite.add_all(&files, |file, faults| case::load(file, &workplace, faults));
    }
}

fn case_files(folder: &Place, faults: &mut Faults<'_>) -> Vec<Place> {
    let children = folder.inside(CASES_FOLDER).and_then(|cases| cases.children());
    let mut files = faults.check(1, children).unwrap_or_default();
    files.retain(|file| {
        let name = file.name().to_lowercase();
        let is_case = name.ends_with(".yaml") || name.ends_with(".yml");
        let is_hidden = name.starts_with(['.', '_']);
        if !is_case && !is_hidden && name.contains(".y") {
            faults.in_file(file).warning(1, "skipped, since its name does not end in .yaml");
        }
        is_case && !is_hidden
    });
    files
}
