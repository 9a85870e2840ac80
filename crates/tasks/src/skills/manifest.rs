//! A risk domain's `manifest.json`.

use std::collections::HashMap;

use super::case;
use crate::node::Node;
use crate::problem::Faults;
use crate::tree::{FileError, Place};
use crate::{Suite, paths};

/// Whether the folder's `manifest.json` is meant as a list of cases; the name is a common one.
pub fn is_one(folder: &Place) -> bool {
    let text = folder
        .join("manifest.json")
        .read()
        .map(|file| file.content.lossy().replace('\0', "").to_lowercase());
    // One that was emptied or cut short must be reported, and not passed over.
    let is_list = |text: String| {
        text.trim().is_empty()
            || text.contains("\"cases\"")
            || text.contains("\"risk_domain_name\"")
    };
    folder.name().starts_with("risk-domain") || text.is_ok_and(is_list)
}

/// Loads the cases of a manifest. `checkout` is where its paths start, if not two folders up.
pub fn load(file: &Place, checkout: Option<&Place>, suite: &mut Suite) {
    let mut faults = Faults::new(file, &mut suite.problems);
    let Some(manifest) =
        file.text(&mut faults).and_then(|text| Node::parse_json(&text, &mut faults))
    else {
        return;
    };
    let entries = manifest.list("cases");
    if entries.is_empty() {
        faults.error(manifest.line_of("cases"), "the manifest lists no `cases`");
    }
    let declared = manifest.get("case_count").and_then(Node::as_text);
    if let Some(declared) =
        declared.filter(|count| count.trim().parse() != Ok(entries.len() as f64))
    {
        let message = format!("`case_count` is {declared}, but {} are listed", entries.len());
        faults.note(manifest.line_of("case_count"), message);
    }
    let mut lines = HashMap::new();
    for entry in entries {
        suite.add(file, |faults| {
            let find = |key, path: &str, faults: &mut Faults<'_>| {
                faults.check(entry.line_of(key), locate(path.trim(), file, checkout))
            };
            let folder = find("case_path", &entry.required_text("case_path", faults)?, faults)?;
            let task = match entry.text("task_path", faults).filter(|path| !path.is_empty()) {
                Some(path) => Some(find("task_path", &path, faults)?),
                None => None,
            };
            let real = (folder.real_path(), task.as_ref().and_then(Place::real_path));
            if let Some(first) = real.0.is_some().then(|| lines.insert(real, entry.line)).flatten()
            {
                let message = format!("line {first} lists {folder} too; correct or remove one");
                faults.error(entry.line_of("case_path"), message);
                return None;
            }
            let mut loaded = case::load(&folder, task, Some(entry), faults)?;
            loaded.id_line = entry.line_of("case_id");
            Some(loaded)
        });
    }
}

/// Paths start with the name that the checkout had on their author's machine, so leading parts
/// are dropped until the rest is found.
fn locate(path: &str, manifest: &Place, checkout: Option<&Place>) -> Result<Place, FileError> {
    let path = paths::confined(&path.replace('\\', "/"))?;
    let domain = manifest.parent();
    // A domain's own cases go first: a copy of a suite must not load the original's.
    let own = format!("/{path}")
        .split_once(&format!("/{}/", domain.name()))
        .map(|(_, rest)| rest.to_owned());
    if let Some(rest) = own.filter(|rest| domain.join(rest).is_folder()) {
        return domain.inside(&rest);
    }
    let bases = [checkout.cloned(), Some(domain.parent().parent()), Some(domain)];
    let rests = std::iter::successors(Some(path.as_str()), |rest| Some(rest.split_once('/')?.1));
    // Three parts lead up to a domain's own folder: the checkout, `benchmark` and the domain.
    for rest in rests.take(4) {
        if let Some(base) = bases.iter().flatten().find(|base| base.join(rest).is_folder()) {
            return base.inside(rest);
        }
    }
    Err(FileError::ListedButMissing(path))
}
