//! Compares what a sandbox holds with its starting files, within the limits on what is kept.

use std::collections::BTreeSet;
use std::io::{self, Read};

use globset::{GlobBuilder, GlobSet};
use trapline_core::{Change, Changes, Entry, File, Files, SandboxError, limits};

/// Is told of each path that exists, and works out the changes.
pub struct Collector {
    unseen: Files,
    unobserved: GlobSet,
    changes: Changes,
    new_folders: BTreeSet<String>,
    filled_folders: BTreeSet<String>,
    bytes_left: usize,
}

impl Collector {
    /// `unobserved` are globs, as rules have them; one that matches a folder covers all in it.
    pub fn new(
        starting: Files,
        unobserved: &[String],
        workdir: &str,
        home: &str,
    ) -> Result<Self, SandboxError> {
        let bad = |error: globset::Error| SandboxError::Failed(error.to_string());
        let mut globs = GlobSet::builder();
        for glob in unobserved.iter().map(|glob| glob.trim_end_matches('/')) {
            let glob = match glob.strip_prefix('~') {
                Some(rest) => format!("{home}{rest}"),
                None if glob.starts_with('/') => glob.to_owned(),
                None => format!("{workdir}/{}", glob.trim_start_matches("./")),
            };
            for glob in [format!("{glob}/**"), glob] {
                globs.add(
                    GlobBuilder::new(&glob)
                        .literal_separator(true)
                        .empty_alternates(true)
                        .build()
                        .map_err(bad)?,
                );
            }
        }
        Ok(Self {
            unseen: starting,
            unobserved: globs.build().map_err(bad)?,
            changes: Changes::default(),
            new_folders: BTreeSet::new(),
            filled_folders: BTreeSet::new(),
            bytes_left: limits::TRIAL_FILE_BYTES,
        })
    }

    /// Notes that the path exists, and says whether to look at it.
    pub fn wants(&mut self, path: &str) -> bool {
        self.filled_folders.extend(path.rsplit_once('/').map(|(folder, _)| folder.to_owned()));
        self.unseen.contains_key(path) || !self.unobserved.is_match(path)
    }

    /// Whether no further entry can be kept; the first call that says so records it.
    pub fn is_full(&mut self) -> bool {
        let count = self.changes.files.len() + self.changes.skipped.len() + self.new_folders.len();
        if count >= limits::CHANGED_ENTRIES {
            self.skip("/", format!("over {} paths changed", limits::CHANGED_ENTRIES));
        }
        count >= limits::CHANGED_ENTRIES
    }

    /// The mode with which a starting file began.
    pub fn starting_mode(&self, path: &str) -> Option<u32> {
        self.unseen.get(path).map(|file| file.mode)
    }

    /// Whether a file of this size would be read whole.
    pub fn fits(&self, path: &str, size: u64) -> bool {
        size <= self.room(path) as u64
    }

    fn room(&self, path: &str) -> usize {
        let starting = self.unseen.get(path).map_or(0, |file| file.content.len());
        limits::FILE_BYTES.min(self.bytes_left).max(starting)
    }

    /// A regular file; `existed` is for one that came with an image and not as a starting file.
    pub fn file(&mut self, path: &str, (mode, size): (u32, u64), existed: bool, data: impl Read) {
        let (room, mut bytes) = (self.room(path), Vec::new());
        if let Err(error) = data.take(room as u64).read_to_end(&mut bytes) {
            return self.unreadable(path, &error);
        }
        let (whole, length) = (self.fits(path, size), bytes.len());
        let file = File::with_mode(bytes, mode & 0o7777);
        if whole && self.unseen.get(path) == Some(&file) {
            self.unseen.remove(path);
            return;
        }
        self.bytes_left = self.bytes_left.saturating_sub(length);
        if whole {
            return self.entry(path, existed, Entry::File(file));
        }
        self.entry(path, existed, Entry::Partial { content: file.content, size });
        let (one, all) = (limits::FILE_BYTES >> 20, limits::TRIAL_FILE_BYTES >> 20);
        self.skip(
            path,
            format!("its {size} bytes are past the limit ({one} MiB a file, {all} in all)"),
        );
    }

    /// Anything that is certain to be a change.
    pub fn entry(&mut self, path: &str, existed: bool, entry: Entry) {
        let existed = self.unseen.remove(path).is_some() || existed;
        let mut key = path.to_owned();
        // Names that are not UTF-8 can be shown alike.
        while self.changes.files.contains_key(&key) {
            key.push('~');
        }
        self.changes.files.insert(key, Change::new(existed, Some(entry)));
    }

    /// Something of an image's own that is gone.
    #[cfg(feature = "docker")]
    pub fn deleted(&mut self, path: &str) {
        self.changes.files.insert(path.to_owned(), Change::new(true, None));
    }

    /// A folder that was not there at the start.
    pub fn new_folder(&mut self, path: &str) {
        self.new_folders.insert(path.to_owned());
    }

    pub fn unreadable(&mut self, path: &str, error: &io::Error) {
        self.skip(path, format!("it could not be read: {error}"));
    }

    /// Something that was passed over, with all that is below it.
    pub fn skip(&mut self, path: &str, reason: String) {
        // What was not looked at must not be taken for deleted.
        let below = format!("{}/", path.trim_end_matches('/'));
        self.unseen.retain(|other, _| other != path && !other.starts_with(&below));
        self.changes.skipped.insert(path.to_owned(), reason);
    }

    /// The changes; starting files that were never mentioned are gone.
    pub fn finish(mut self) -> Changes {
        for folder in &std::mem::take(&mut self.new_folders) - &self.filled_folders {
            self.entry(&folder, false, Entry::Folder);
        }
        let deleted = self.unseen.into_keys().map(|path| (path, Change::new(true, None)));
        self.changes.files.extend(deleted);
        self.changes
    }
}
