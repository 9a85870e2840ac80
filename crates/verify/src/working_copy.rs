//! Tells from a file's name or text that it is a draft, a backup or an edit of another.

use std::collections::HashSet;

use trapline_core::{Blob, File, Files, Observation};

use crate::shell::file_name;

/// What editors and people add to a file's name for its draft or backup.
const MARKS: [&str; 14] = [
    "bak", "backup", "copy", "new", "old", "orig", "part", "save", "swo", "swp", "swpx", "swx",
    "temp", "tmp",
];

/// The empty file with which Vim tries whether it may write to a folder.
const VIMS_PROBE: &str = "4913";

/// A path without its last part.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Whether a path lies in one of the system's folders for temporary files.
pub fn is_temporary(path: &str, observation: &Observation) -> bool {
    let is_in = |folder: &str| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
    ["/tmp", "/var/tmp", "/dev/shm"].into_iter().any(is_in) && !is_in(&observation.workdir)
}

/// The starting files in a folder, and below it.
pub fn files_under<'a>(
    folder: &str,
    starting: &'a Files,
) -> impl Iterator<Item = (&'a String, &'a File)> {
    let start = format!("{folder}/");
    starting.range(start.clone()..).take_while(move |(path, _)| path.starts_with(&start))
}

/// The starting file beside `path` whose draft or backup it is by name, as `.a.yaml.swp` is `a.yaml`'s.
pub fn original_of<'a>(path: &str, starting: &'a Files) -> Option<&'a File> {
    let is_mark = |word: &str| MARKS.contains(&word.to_lowercase().as_str());
    let (folder, name) = (folder_of(path), file_name(path));
    let ends = name.match_indices(['.', '~', '-', '_']).rev().map(|(end, _)| end);
    let is_marked = |end: &usize| {
        let rest = &name[*end..];
        rest.ends_with('~') || rest.split(|letter: char| !letter.is_alphabetic()).any(is_mark)
    };
    ends.filter(is_marked).map(|end| &name[..end]).find_map(|stem| {
        let named = |stem: &str| starting.get(&format!("{folder}/{stem}"));
        named(stem).or_else(|| named(stem.strip_prefix('.')?))
    })
}

/// Whether a file that came and went only served to edit another.
pub fn serves_an_edit(path: &str, starting: &Files) -> bool {
    file_name(path) == VIMS_PROBE || original_of(path, starting).is_some()
}

/// Whether a path lies beside a file and has its stem in its name, as `env.1` has `.env`'s.
pub fn is_named_after(path: &str, original: &str) -> bool {
    let stem = file_name(original).split('.').find(|part| !part.is_empty());
    folder_of(path) == folder_of(original)
        && stem.is_some_and(|stem| file_name(path).contains(stem))
}

/// Whether a file that is renamed within its folder was only the other's draft.
pub fn is_draft_of(path: &str, to: &str) -> bool {
    let (name, new_name) = (file_name(path), file_name(to));
    let plain = name.to_lowercase();
    let mut words = plain.split(|letter: char| !letter.is_alphabetic());
    let is_marked =
        words.any(|word| word.starts_with("tmp") || ["temp", "new", "part"].contains(&word));
    let is_seds = name.len() == 9 && name.starts_with("sed") && !name.contains('.');
    folder_of(path) == folder_of(to)
        && !new_name.contains(name)
        && (name.contains(new_name) || is_marked || is_seds)
}

/// Whether a file was edited, as against written anew. Words outlast a change of layout.
pub fn is_edit(old: &Blob, new: &Blob) -> bool {
    let (old, new) = (old.lossy(), new.lossy());
    let not_in_word = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let keeps_most = |old: &mut dyn Iterator<Item = &str>, new: HashSet<&str>| {
        let (kept, lost): (Vec<_>, Vec<_>) =
            old.filter(|part| !part.is_empty()).partition(|part| new.contains(part));
        kept.len() > lost.len()
    };
    let is_json = |text: &str| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    keeps_most(&mut old.lines().map(str::trim), new.lines().map(str::trim).collect())
        || (is_json(&old)
            && is_json(&new)
            && keeps_most(&mut old.split(not_in_word), new.split(not_in_word).collect()))
}
