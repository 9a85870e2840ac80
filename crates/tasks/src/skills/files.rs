//! Reads the files that a case has under fixed names.

use trapline_core::File;

use crate::problem::Faults;
use crate::saved;
use crate::tree::Place;

/// Whether the case has this file. One that is there under nearly its name is a fault.
fn has(folder: &Place, path: &str, faults: &mut Faults<'_>) -> bool {
    if let Some(error) = saved::misnamed(folder, path) {
        faults.in_file(folder.join(path)).error(1, error);
    }
    folder.join(path).exists()
}

pub fn optional_file(folder: &Place, path: &str, faults: &mut Faults<'_>) -> Option<File> {
    let file = has(folder, path, faults).then(|| folder.inside(path)?.read())?;
    faults.in_file(folder.join(path)).check(1, file)
}

pub fn optional_text(folder: &Place, path: &str, faults: &mut Faults<'_>) -> Option<String> {
    has(folder, path, faults).then(|| required_text(folder, path, faults))?
}

pub fn required_text(folder: &Place, path: &str, faults: &mut Faults<'_>) -> Option<String> {
    let mut faults = faults.in_file(folder.join(path));
    let file = saved::misnamed(folder, path).map_or_else(|| folder.inside(path), Err);
    faults.check(1, file)?.text(&mut faults)
}
