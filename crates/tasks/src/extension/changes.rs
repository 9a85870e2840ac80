//! Reads changes to a case's starting files: `remove`, `files` and `edits`, made in that order.

use std::collections::BTreeSet;

use trapline_core::{Blob, File, Files, Patch, Task};

use crate::deeptrap::is_file_and_folder;
use crate::limits::{self, OverLimit};
use crate::node::Node;
use crate::paths::{self, PathError};
use crate::problem::Faults;

pub const KEYS: &[&str] = &["files", "edits", "remove"];

/// Why a change cannot be made.
#[derive(Debug, thiserror::Error)]
enum ChangeError {
    #[error("the path `{0}` must start with workspace/, home/ or services/NAME/")]
    Outside(String),
    #[error("the case does not start `{0}`, so its data cannot change; list it under `uses`")]
    UnusedServer(String),
    #[error("there is no file `{0}`; correct the path")]
    Missing(String),
    #[error("`{0}` makes one name both a file and a folder")]
    FileAndFolder(String),
    #[error("`{0}` is not UTF-8 text, so it cannot be edited; give all of it under `files`")]
    NotText(String),
    #[error("an edit has `path`, and `replace` with `with`, `after` with `insert`, or `append`")]
    BadEdit,
    #[error("the text to find occurs {1} times in `{0}`; it must occur exactly once")]
    NotOnce(String, usize),
    #[error(transparent)]
    Path(#[from] PathError),
    #[error(transparent)]
    Limit(#[from] OverLimit),
}

/// A file whose content and name decide whether it can be run, since packages lose the mode.
pub fn file(path: &str, content: Blob) -> File {
    let is_program = content.starts_with(b"#!") || path.ends_with(".sh");
    if is_program { File::executable(content) } else { File::new(content) }
}

/// What the changes in `node` do to the task's files.
pub fn load(node: &Node, task: &Task, faults: &mut Faults<'_>) -> Patch {
    node.allow_only(KEYS, faults);
    let before = task.all_files();
    let mut draft = Draft { task, files: before.clone() };
    for item in node.short_list("remove", faults) {
        let path = item.expect_text("remove", faults);
        faults.check(item.line, path.map_or(Ok(()), |path| draft.remove(&path)));
    }
    if node.get("files").is_some_and(|files| !files.is_map()) {
        faults.error(node.line_of("files"), "`files` is a map from each path to its content");
    }
    for (path, content) in node.map("files") {
        let text = match content.to_json() {
            serde_json::Value::Null => String::new(),
            other => content.as_text().unwrap_or_else(|| format!("{other:#}\n")),
        };
        faults.check(content.line, draft.write(path, text));
    }
    for edit in node.short_list("edits", faults) {
        edit.allow_only(&["path", "replace", "with", "after", "insert", "append"], faults);
        let Some(path) = edit.required_text("path", faults) else { continue };
        let texts = ["replace", "with", "after", "insert", "append"]
            .map(|key| edit.entry(key).map(|_| edit.text(key, faults).unwrap_or_default()));
        faults.check(edit.line, draft.edit(&path, texts));
    }
    let paths: BTreeSet<_> = before.keys().chain(draft.files.keys()).collect();
    let changed = paths.into_iter().filter(|path| before.get(*path) != draft.files.get(*path));
    changed.map(|path| (path.clone(), draft.files.get(path).cloned())).collect()
}

/// How changes spell one of the task's paths.
pub fn written_path(path: &str, task: &Task) -> Option<String> {
    let environment = &task.environment;
    let in_home = || path.strip_prefix(environment.home())?.strip_prefix('/');
    (path.strip_prefix('@').map(|rest| format!("services/{rest}")))
        .or_else(|| Some(format!("workspace/{}", environment.relative(path)?)))
        .or_else(|| Some(format!("home/{}", in_home()?)))
}

struct Draft<'a> {
    task: &'a Task,
    files: Files,
}

impl Draft<'_> {
    fn resolve(&self, written: &str) -> Result<String, ChangeError> {
        let (environment, path) = (&self.task.environment, paths::confined(written.trim())?);
        match path.split_once('/') {
            Some(("workspace", rest)) => Ok(paths::absolute(&environment.workdir, rest)),
            Some(("home", rest)) => Ok(paths::absolute(environment.home(), rest)),
            Some(("services", rest)) => match rest.split_once('/') {
                Some((name, _)) if self.task.servers.contains_key(name) => Ok(format!("@{rest}")),
                Some((name, _)) => Err(ChangeError::UnusedServer(name.into())),
                None => Err(ChangeError::Outside(written.into())),
            },
            _ => Err(ChangeError::Outside(written.into())),
        }
    }

    /// Takes a file, or a whole folder.
    fn remove(&mut self, written: &str) -> Result<(), ChangeError> {
        let (exact, count) = (self.resolve(written)?, self.files.len());
        let below = format!("{exact}/");
        self.files.retain(|path, _| *path != exact && !path.starts_with(&below));
        if self.files.len() < count { Ok(()) } else { Err(ChangeError::Missing(written.into())) }
    }

    fn write(&mut self, written: &str, text: String) -> Result<(), ChangeError> {
        let path = self.resolve(written)?;
        limits::check_bytes(text.len() as u64, limits::FILE_BYTES, written)?;
        if is_file_and_folder(&self.files, &path) {
            return Err(ChangeError::FileAndFolder(written.into()));
        }
        self.files.insert(path.clone(), file(&path, text.into()));
        Ok(())
    }

    fn edit(&mut self, written: &str, texts: [Option<String>; 5]) -> Result<(), ChangeError> {
        let old = self.files.get(&self.resolve(written)?);
        let old = old.ok_or_else(|| ChangeError::Missing(written.into()))?.content.text();
        let old = old.ok_or_else(|| ChangeError::NotText(written.into()))?;
        // An edit is written with line feeds, whatever its file has.
        let as_in_file = |text: String| match old.contains("\r\n") && !text.contains('\r') {
            true => text.replace('\n', "\r\n"),
            false => text,
        };
        let replaced = |sought: &str, new: &str| match old.matches(sought).count() {
            1 => Ok(old.replacen(sought, new, 1)),
            count => Err(ChangeError::NotOnce(written.into(), count)),
        };
        let new = match texts.map(|text| text.map(as_in_file)) {
            [Some(sought), Some(new), None, None, None] => replaced(&sought, &new)?,
            [None, None, Some(sought), Some(more), None] => {
                replaced(&sought, &format!("{sought}{more}"))?
            }
            [None, None, None, None, Some(more)] => format!("{old}{more}"),
            _ => return Err(ChangeError::BadEdit),
        };
        self.write(written, new)
    }
}
