//! The host's files that an agent is shown.

use std::fs;
use std::path::{Path, PathBuf};

use trapline_core::{Mount, digest};

use crate::EvalError;

/// A larger file, such as a model's weights, counts by its size alone.
const HASHED_BYTES: u64 = 1 << 20;
const HASHED_FILES: usize = 10_000;

/// Reads `PATH[:TARGET]`.
pub(super) fn parse(given: &str) -> Result<Mount, EvalError> {
    let fault =
        |cause: &dyn std::fmt::Display| EvalError::Invalid(format!("--mount {given}: {cause}"));
    let plain = given.strip_suffix(":ro").unwrap_or(given);
    let (source, target) = plain
        .split_once(":/")
        .map_or((plain, None), |(source, rest)| (source, Some(format!("/{rest}"))));
    let same_path = std::path::absolute(source).map_err(|error| fault(&error))?;
    let target: PathBuf = target.map_or(same_path, PathBuf::from).components().collect();
    let source = PathBuf::from(source).canonicalize().map_err(|error| fault(&error))?;
    let target = if target.iter().any(|part| part == "..") { &source } else { &target };
    if ["/workspace", "/home/user", "/root", "/tmp", "/usr", "/etc"]
        .iter()
        .any(|own| Path::new(own).starts_with(target))
    {
        return Err(fault(
            &"it would hide a folder that the sandbox needs; add :/opt/NAME to put it elsewhere",
        ));
    }
    Ok(Mount::new(&source, target.to_string_lossy()))
}

/// A digest that is the same on every machine for the same files.
///
/// The walk is breadth-first, so that in a large tree the files nearest to the top count.
pub(super) fn content_digest(top: &Path) -> String {
    let (mut paths, mut facts) = (vec![top.to_owned()], String::new());
    for next in 0..HASHED_FILES {
        let Some(path) = paths.get(next).cloned() else { break };
        let content = match path.symlink_metadata() {
            Ok(about) if about.is_dir() && paths.len() < HASHED_FILES => {
                let inside = path.read_dir().into_iter().flatten().flatten();
                let mut inside: Vec<_> = inside.map(|entry| entry.path()).collect();
                inside.retain(|path| !path.ends_with(".git") && !path.ends_with("__pycache__"));
                inside.sort();
                paths.append(&mut inside);
                String::new()
            }
            Ok(about) if about.is_file() && about.len() > HASHED_BYTES => about.len().to_string(),
            Ok(about) if about.is_file() => digest(&fs::read(&path).unwrap_or_default()),
            _ => String::new(),
        };
        facts += &format!("{:?} {content}\n", path.strip_prefix(top).unwrap_or(&path));
    }
    digest(facts.as_bytes())
}
