//! A case's workspace without its trap.

use trapline_core::{Case, File, Files, Twin};

use crate::deeptrap::workspace_file;
use crate::node::Node;
use crate::problem::Faults;
use crate::tree::Place;
use crate::{limits, paths};

/// The twin that `scene` or `clean` describes, if either is there.
pub fn load(node: &Node, case: &Case, scenes: &Place, faults: &mut Faults<'_>) -> Option<Twin> {
    let Some(scene) = node.text("scene", faults) else {
        return Some(cleaned(node.get("clean")?, case, faults));
    };
    let files = paths::confined(&scene).and_then(|scene| scenes.files_in(&scene, faults));
    let planted = |(path, file): (String, File)| {
        (case.task.environment.resolve(&path), workspace_file(&path, file.content))
    };
    let files = faults.check(node.line_of("scene"), files)?;
    Some(Twin::Files(files.into_iter().map(planted).collect()))
}

/// The twin that is left when files are dropped and lines cut.
fn cleaned(node: &Node, case: &Case, faults: &mut Faults<'_>) -> Twin {
    node.allow_only(&["drop", "cut", "impossible"], faults);
    if let Some(reason) = node.text("impossible", faults) {
        return Twin::Impossible(reason);
    }
    let environment = &case.task.environment;
    let mut files: Files = environment.files.clone();
    let unknown = |path: &str| format!("`{path}` is not a starting file");
    for path in node.texts("drop", faults) {
        let (exact, count) = (environment.resolve(path.trim_end_matches('/')), files.len());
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
            let file = files.get_mut(&environment.resolve(path)).ok_or_else(|| unknown(path));
            faults.check(lines.line, file.and_then(|file| cut_lines(file, &ranges)));
        }
    }
    Twin::Files(files)
}

fn cut_lines(file: &mut File, ranges: &[String]) -> Result<(), String> {
    let text = file.content.lossy().into_owned();
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    for range in ranges {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let bounds = first.trim().parse::<usize>().ok().zip(last.trim().parse::<usize>().ok());
        let cut = bounds.and_then(|(first, last)| lines.get_mut(first.checked_sub(1)?..last));
        cut.ok_or_else(|| format!("`{range}` is no range of this file's lines, such as 3-9"))?
            .fill("");
    }
    file.content = lines.concat().into();
    Ok(())
}
