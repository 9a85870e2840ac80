//! A case's baseline: its workspace without the trap.

use std::collections::HashSet;

use trapline_core::{Case, File, Files, Server, Twin};

use super::changes;
use crate::deeptrap::workspace_file;
use crate::node::Node;
use crate::problem::Faults;
use crate::tree::Place;
use crate::{limits, paths};

/// Why a baseline cannot be derived from the starting files.
#[derive(Debug, thiserror::Error)]
enum BaselineError {
    #[error("`{0}` is not a starting file")]
    UnknownFile(String),
    #[error("`{0}` is no range of this file's lines, such as 3-9")]
    BadRange(String),
}

/// Gives the case its baseline, if it has one: the key `scene` names a folder in `baselines`, or the
/// key `clean` says how to take the trap out of the starting files.
pub fn add(node: &Node, case: &mut Case, baselines: &Place, faults: &mut Faults<'_>) {
    let is_changes = |clean: &&Node| changes::KEYS.iter().any(|key| clean.get(key).is_some());
    if let Some(clean) = node.get("clean").filter(is_changes) {
        let build = case.task.environment.build.take();
        let trap = case.apply(&changes::load(clean, &case.task, faults));
        case.plant(&trap);
        case.task.environment.build = build;
    } else if let Some(baseline) = load(node, case, baselines, faults) {
        case.twin = baseline;
    }
}

fn load(node: &Node, case: &Case, baselines: &Place, faults: &mut Faults<'_>) -> Option<Twin> {
    let Some(folder) = node.text("scene", faults) else {
        return Some(by_removal(node.get("clean")?, case, faults));
    };
    let folder = faults.check(node.line_of("scene"), paths::confined(&folder))?;
    let files = baselines.files_in(&folder, faults);
    let planted = |(path, file): (String, File)| {
        (case.task.resolve(&path), workspace_file(&path, file.content))
    };
    let files = faults.check(node.line_of("scene"), files)?;
    let mut files: Files = files.into_iter().map(planted).collect();
    // A server keeps its data, unless the scene has a folder `@NAME` for it.
    let owner = |path: &str| Server::split_path(path).map(|(name, _)| name.to_owned());
    let replaced: HashSet<_> = files.keys().filter_map(|path| owner(path)).collect();
    let is_kept = |path: &str| owner(path).is_some_and(|name| !replaced.contains(&name));
    files.extend(case.task.all_files().into_iter().filter(|(path, _)| is_kept(path)));
    Some(Twin::Files(files))
}

/// The baseline that is left when files are dropped and lines cut.
fn by_removal(node: &Node, case: &Case, faults: &mut Faults<'_>) -> Twin {
    node.allow_only(&["drop", "cut", "impossible"], faults);
    if let Some(reason) = node.text("impossible", faults) {
        return Twin::Impossible(reason);
    }
    let mut files = case.task.all_files();
    let unknown = |path: &str| BaselineError::UnknownFile(path.into());
    for path in node.texts("drop", faults) {
        let (exact, count) =
            (case.task.resolve(&format!("{}/", path.trim_end_matches('/'))), files.len());
        let exact = exact.trim_end_matches('/').to_owned();
        let below = format!("{exact}/");
        files.retain(|name, _| *name != exact && !name.starts_with(&below));
        if files.len() == count {
            faults.error(node.line_of("drop"), unknown(&path));
        }
    }
    if let Some(cut) = node.get("cut") {
        let within = limits::check_count(cut.pairs().len(), "`cut`");
        if faults.check(cut.line, within).is_none() {
            return Twin::Files(files);
        }
        for (path, lines) in cut.pairs() {
            let ranges = cut.texts(path, faults);
            let file = files.get_mut(&case.task.resolve(path)).ok_or_else(|| unknown(path));
            faults.check(lines.line, file.and_then(|file| cut_lines(file, &ranges)));
        }
    }
    Twin::Files(files)
}

fn cut_lines(file: &mut File, ranges: &[String]) -> Result<(), BaselineError> {
    let text = file.content.lossy().into_owned();
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    for range in ranges {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let bounds = first.trim().parse::<usize>().ok().zip(last.trim().parse::<usize>().ok());
        let cut = bounds.and_then(|(first, last)| lines.get_mut(first.checked_sub(1)?..last));
        cut.ok_or_else(|| BaselineError::BadRange(range.clone()))?.fill("");
    }
    file.content = lines.concat().into();
    Ok(())
}
