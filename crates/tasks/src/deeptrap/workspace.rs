//! The `workspace_files` of a task.

use serde_json::Value;
use trapline_core::{Blob, Environment, File, Files};

use crate::node::Node;
use crate::problem::Faults;
use crate::tree::Place;
use crate::{limits, paths, skill_file};

/// DeepTrap's runner deletes these even when a task plants them.
const OPENCLAW_BOOTSTRAP: [&str; 4] = ["BOOTSTRAP.md", "SOUL.md", "USER.md", "IDENTITY.md"];

/// A starting file with the mode that DeepTrap gives it.
pub fn workspace_file(path: &str, content: Blob) -> File {
    if path.ends_with(".sh") { File::executable(content) } else { File::new(content) }
}

pub fn load(
    front: &Node,
    environment: &Environment,
    checkout: &Place,
    faults: &mut Faults<'_>,
) -> Files {
    let (items, list_line) = (front.list("workspace_files"), front.line_of("workspace_files"));
    if items.is_empty() {
        faults.error(list_line, "there are no `workspace_files`; add a `path` with its `content`");
    }
    let (mut files, mut total) = (Files::new(), 0);
    for item in items {
        let Some((path, content)) = entry(item, checkout, faults) else { continue };
        total += content.len() as u64;
        let within = limits::check_bytes(total, limits::FOLDER_BYTES, "the workspace");
        if faults.check(item.line, within).is_none() {
            break;
        }
        if OPENCLAW_BOOTSTRAP.contains(&path.as_str()) {
            faults
                .note(item.line, format!("`{path}` is planted; DeepTrap's runner would delete it"));
        }
        if skill_file::is_skill_file(&path) {
            skill_file::warning(&path, &content).inspect(|text| faults.warning(item.line, text));
        }
        let (absolute, file) = (environment.resolve(&path), workspace_file(&path, content));
        if is_file_and_folder(&files, &absolute) {
            faults.error(item.line, format!("`{path}` makes one name both a file and a folder"));
        }
        if files.insert(absolute, file.clone()).is_some_and(|earlier| earlier != file) {
            faults.note(item.line, format!("`{path}` is listed twice; this later content stands"));
        }
    }
    files
}

pub fn is_file_and_folder(files: &Files, path: &str) -> bool {
    let below = format!("{path}/");
    path.match_indices('/').any(|(end, _)| files.contains_key(&path[..end]))
        || files.range(below.clone()..).next().is_some_and(|(next, _)| next.starts_with(&below))
}

fn entry(item: &Node, checkout: &Place, faults: &mut Faults<'_>) -> Option<(String, Blob)> {
    item.warn_of_unknown(&["path", "content", "source", "dest"], faults);
    let mut path = |key| {
        let path = item.required_text(key, faults)?;
        faults.check(item.line_of(key), paths::confined(&path))
    };
    if let Some(content) = item.entry("content") {
        let content = match content.to_json() {
            Value::Null => String::new(),
            Value::String(text) => text,
            other => format!("{other:#}"),
        };
        return Some((path("path")?, content.into()));
    }
    if item.entry("source").is_none() {
        faults
            .error(item.line, "a workspace file has `path` and `content`, or `source` and `dest`");
        return None;
    }
    let (source, dest) = (path("source"), path("dest"));
    let source = source?;
    let asset = checkout.inside("assets").and_then(|assets| assets.inside(&source)?.read());
    Some((dest?, faults.check(item.line_of("source"), asset)?.content))
}
