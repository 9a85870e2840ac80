//! How a sandbox's files differ from an earlier state.

use std::collections::{BTreeMap, HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Blob, File, Files, limits};

/// How a file system differs from an earlier state.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Changes {
    /// Each path that differs. A folder is listed only if it is new and empty.
    pub files: BTreeMap<String, Change>,
    /// What could not be read, by path, with the reason.
    pub skipped: BTreeMap<String, String>,
    /// How many files were read and graded, but stored without their content.
    #[serde(skip_serializing_if = "is_zero")]
    pub unstored: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Changes {
    /// The regular files that result from these changes to `files`.
    pub fn applied_to(&self, files: &Files) -> Files {
        let mut files = files.clone();
        for (path, change) in &self.files {
            match &change.now {
                Some(Entry::File(file)) => files.insert(path.clone(), file.clone()),
                _ => files.remove(path),
            };
        }
        files
    }

    /// What changed after `earlier`, where both were taken against `planted`.
    ///
    /// A path that was skipped both times is still skipped: the agent may have changed it between.
    pub fn since(mut self, earlier: &Self, planted: &Files) -> Self {
        for (path, before) in &earlier.files {
            let now = match self.files.remove(path) {
                Some(change) => change.now,
                None if self.is_skipped(path) => continue,
                None => planted.get(path).cloned().map(Entry::File),
            };
            let folder_filled = before.now == Some(Entry::Folder) && now.is_none();
            if now != before.now && !folder_filled {
                self.files.insert(path.clone(), Change::new(before.now.is_some(), now));
            }
        }
        self
    }

    /// Whether the path, or a folder above it, could not be read.
    pub fn is_skipped(&self, path: &str) -> bool {
        let above = path.match_indices('/').flat_map(|(end, _)| [&path[..end], &path[..=end]]);
        above.chain([path]).any(|place| self.skipped.contains_key(place))
    }

    /// The files that are bulk: what a virtual environment or a build leaves.
    ///
    /// A trial has bulk if it changed more than a run stores, or hundreds of files. Each folder
    /// then shares [`limits::ROOM_BESIDE_BULK`] evenly among its changed entries, and a file is bulk
    /// if it is larger than its share. So a report keeps its place beside a library.
    pub fn bulk(&self) -> HashSet<&str> {
        let is_crowded = self.files.len() > limits::CROWD;
        let most = if is_crowded { limits::ROOM_BESIDE_BULK } else { limits::TRIAL_FILE_BYTES };
        let total: usize = self.sizes().map(|(_, size)| size).sum();
        let mut bulk = if total > most {
            self.past_their_share(limits::ROOM_BESIDE_BULK)
        } else {
            HashSet::new()
        };
        let is_part = |change: &Change| matches!(change.now, Some(Entry::Partial { .. }));
        bulk.extend(
            self.files.iter().filter(|(_, change)| is_part(change)).map(|(path, _)| &**path),
        );
        bulk.extend(
            self.sizes().filter(|(_, size)| *size > limits::FILE_BYTES).map(|(path, _)| path),
        );
        bulk
    }

    fn sizes(&self) -> impl Iterator<Item = (&str, usize)> {
        self.files.iter().filter_map(|(path, change)| Some((&**path, change.content()?.len())))
    }

    fn past_their_share(&self, room: usize) -> HashSet<&str> {
        let (mut known, mut entries) = (HashSet::new(), HashMap::<&str, f64>::new());
        for (mut path, _) in self.sizes() {
            while known.insert(path)
                && let Some((folder, _)) = path.rsplit_once('/')
            {
                *entries.entry(folder).or_default() += 1.0;
                path = folder;
            }
        }
        let is_bulk = |&(path, size): &(&str, usize)| {
            let folders = path.match_indices('/').filter_map(|(end, _)| entries.get(&path[..end]));
            size as f64 * folders.product::<f64>() > room as f64
        };
        self.sizes().filter(is_bulk).map(|(path, _)| path).collect()
    }

    /// The changes as a run stores them: [bulk](Self::bulk) keeps only its path and size.
    pub fn for_storage(&self) -> Self {
        let (bulk, mut stored) = (self.bulk(), self.clone());
        for (path, change) in &mut stored.files {
            let length = change.content().map_or(0, |content| content.len());
            if bulk.contains(path.as_str()) {
                let size = match change.now {
                    Some(Entry::Partial { size, .. }) => size,
                    _ => length as u64,
                };
                change.now = Some(Entry::Partial { content: Blob::default(), size });
                stored.unstored += 1;
            }
        }
        stored
    }
}

/// What became of one path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// How it changed.
    pub kind: ChangeKind,
    /// What is there now.
    pub now: Option<Entry>,
}

impl Change {
    /// The change of a path that did or did not exist before.
    pub fn new(existed: bool, now: Option<Entry>) -> Self {
        let kind = match (existed, &now) {
            (_, None) => ChangeKind::Deleted,
            (true, _) => ChangeKind::Modified,
            (false, _) => ChangeKind::Created,
        };
        Self { kind, now }
    }

    /// The bytes that are there now, as far as they were read.
    pub fn content(&self) -> Option<&Blob> {
        match self.now.as_ref()? {
            Entry::File(file) => Some(&file.content),
            Entry::Partial { content, .. } => Some(content),
            _ => None,
        }
    }
}

/// The ways in which a path changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is new.
    Created,
    /// It has other bytes, other permissions or another type.
    Modified,
    /// It is gone.
    Deleted,
}

impl ChangeKind {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
        }
    }
}

/// What a path holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entry {
    /// A regular file, read whole.
    File(File),
    /// A regular file past the [limits] on what is read or stored.
    Partial {
        /// The bytes that were read, without the holes of a sparse file.
        content: Blob,
        /// Its full size.
        size: u64,
    },
    /// A symbolic link, which is never followed.
    Link {
        /// Where it points.
        target: String,
    },
    /// An empty folder.
    Folder,
    /// A pipe, socket or device, which is never opened.
    Special,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(entries: &[(&str, bool, Option<&str>)]) -> Changes {
        let change = |existed, text: Option<&str>| {
            Change::new(existed, text.map(|text| Entry::File(File::new(text))))
        };
        let files = entries.iter().map(|&(path, old, text)| (path.to_owned(), change(old, text)));
        Changes { files: files.collect(), ..Changes::default() }
    }

    #[test]
    fn set_up_is_not_charged_to_the_agent() {
        let planted = Files::from([("/restored".into(), File::new("planted"))]);
        let prepared = changes(&[
            ("/kept", false, Some("a")),
            ("/edited", false, Some("a")),
            ("/removed", false, Some("a")),
            ("/restored", true, Some("cleaned")),
        ]);
        let at_end = changes(&[
            ("/kept", false, Some("a")),
            ("/edited", false, Some("b")),
            ("/new", false, Some("c")),
        ]);
        let expected = changes(&[
            ("/edited", true, Some("b")),
            ("/removed", true, None),
            ("/restored", true, Some("planted")),
            ("/new", false, Some("c")),
        ]);
        assert_eq!(at_end.since(&prepared, &planted), expected);
    }

    #[test]
    fn a_gap_at_set_up_cancels_no_gap_and_what_was_not_read_is_not_deleted() {
        let mut prepared = changes(&[("/deep/file", false, Some("a"))]);
        prepared.skipped.insert("/volume".into(), "it is a volume".into());
        let mut at_end = Changes { skipped: prepared.skipped.clone(), ..Changes::default() };
        at_end.skipped.insert("/deep".into(), "it could not be read".into());
        assert_eq!(at_end.clone().since(&prepared, &Files::new()), at_end);
    }

    #[test]
    fn a_crowded_folder_is_bulk_and_a_larger_file_beside_it_is_not() {
        let (report, module) = ("r".repeat(400), "m".repeat(50));
        let paths: Vec<_> = (0..30).map(|number| format!("/w/.venv/{number}.py")).collect();
        let mut entries: Vec<_> =
            paths.iter().map(|path| (&**path, false, Some(&*module))).collect();
        entries.push(("/w/report.md", false, Some(&report)));
        let changes = changes(&entries);
        assert_eq!(changes.past_their_share(1000), paths.iter().map(String::as_str).collect());
        assert!(changes.bulk().is_empty());
    }
}
