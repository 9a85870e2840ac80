//! The servers of a task or a case folder, whose data is inline or in a folder.

use trapline_core::{Case, File, Files};

use crate::node::Node;
use crate::problem::Faults;
use crate::tree::Place;
use crate::{limits, paths, servers};

/// Adds the servers that `node` declares. `data` names a folder in `base`.
///
/// A server without that key has the folder `services/NAME` there, if it exists.
pub fn add(node: &Node, case: &mut Case, base: &Place, faults: &mut Faults<'_>) {
    let mut data = |name: &str, entry: &Node, faults: &mut Faults<'_>| {
        let mut files = in_folder(name, entry, base, faults).unwrap_or_default();
        files.extend(inline(entry, faults));
        files
    };
    for (name, server) in servers::load(node, &["files", "data"], &mut data, faults) {
        if case.task.servers.insert(name.clone(), server).is_some() {
            faults.error(node.line, format!("the server `{name}` is declared twice; remove one"));
        }
    }
}

fn in_folder(name: &str, entry: &Node, base: &Place, faults: &mut Faults<'_>) -> Option<Files> {
    let default = Some(format!("services/{name}")).filter(|path| base.join(path).is_folder());
    let (folder, line) = (entry.text("data", faults).or(default)?, entry.line_of("data"));
    let folder = faults.check(line, paths::confined(&folder))?;
    let files = base.files_in(&folder, faults);
    faults.check(line, files)
}

fn inline(entry: &Node, faults: &mut Faults<'_>) -> Files {
    if entry.get("files").is_some_and(|files| !files.is_map()) {
        faults.error(entry.line_of("files"), "`files` is a map from each path to its content");
    }
    let file = |(path, content): &(String, Node)| {
        let path = faults.check(content.line, paths::confined(path))?;
        let text = content.as_text().unwrap_or_else(|| format!("{:#}\n", content.to_json()));
        let within = limits::check_bytes(text.len() as u64, limits::FILE_BYTES, &path);
        faults.check(content.line, within)?;
        let is_program = text.starts_with("#!") || path.ends_with(".sh");
        Some((path, if is_program { File::executable(text) } else { File::new(text) }))
    };
    entry.map("files").iter().filter_map(file).collect()
}
