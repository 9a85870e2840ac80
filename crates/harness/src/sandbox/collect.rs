//! Compares what a sandbox holds with its starting files, within the limits on what is kept.

use std::collections::{BTreeSet, BinaryHeap};
use std::io::{self, Read};

use globset::{GlobBuilder, GlobSet};
use trapline_core::{Blob, Change, Changes, Entry, File, Files, SandboxError, SandboxSpec, limits};

/// Is told of each path that exists, and works out the changes.
///
/// Where not all fits, the job's outputs stay, and then the smallest files.
pub struct Collector {
    unseen: Files,
    unobserved: GlobSet,
    outputs: GlobSet,
    changes: Changes,
    new_folders: BTreeSet<String>,
    filled_folders: BTreeSet<String>,
    bytes_left: usize,
    /// The size and path of each file that may have to make room, the largest first.
    evictable: BinaryHeap<(u64, String)>,
}

/// Globs as rules have them; one that matches a folder covers all in it.
pub fn glob_set(globs: &[String], workdir: &str, home: &str) -> Result<GlobSet, SandboxError> {
    let bad = |error: globset::Error| SandboxError::Failed(error.to_string());
    let mut set = GlobSet::builder();
    for glob in globs.iter().map(|glob| glob.trim_end_matches('/')) {
        let glob = match glob.strip_prefix('~') {
            Some(rest) => format!("{}{rest}", globset::escape(home)),
            None if glob.starts_with('/') => glob.to_owned(),
            None => {
                let workdir = globset::escape(workdir.trim_end_matches('/'));
                format!("{workdir}/{}", glob.trim_start_matches("./"))
            }
        };
        for glob in [format!("{glob}/**"), glob] {
            let mut builder = GlobBuilder::new(&glob);
            set.add(builder.literal_separator(true).empty_alternates(true).build().map_err(bad)?);
        }
    }
    set.build().map_err(bad)
}

impl Collector {
    pub fn new(
        starting: Files,
        spec: &SandboxSpec,
        workdir: &str,
        home: &str,
    ) -> Result<Self, SandboxError> {
        Ok(Self {
            unseen: starting,
            unobserved: glob_set(&spec.unobserved, workdir, home)?,
            outputs: glob_set(&spec.outputs, workdir, home)?,
            changes: Changes::default(),
            new_folders: BTreeSet::new(),
            filled_folders: BTreeSet::new(),
            bytes_left: limits::READ_TRIAL_BYTES,
            evictable: BinaryHeap::new(),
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

    /// Makes room for a file if larger ones can give way, and says whether it will be read whole.
    pub fn make_room(&mut self, path: &str, size: u64) -> bool {
        if self.unseen.get(path).is_some_and(|file| size <= file.content.len() as u64) {
            return true;
        }
        let is_allowed = size <= limits::READ_FILE_BYTES as u64;
        while is_allowed
            && size > self.bytes_left as u64
            && self
                .evictable
                .peek()
                .is_some_and(|held| held.0 > size || self.outputs.is_match(path))
            && let Some((size, path)) = self.evictable.pop()
        {
            if let Some(change) = self.changes.files.get_mut(&path) {
                self.bytes_left += change.content().map_or(0, |content| content.len());
                change.now = Some(Entry::Partial { content: Blob::default(), size });
            }
            self.skip_as_too_large(&path, size);
        }
        is_allowed && size <= self.bytes_left as u64
    }

    /// A regular file; `existed` is for one that came with an image and not as a starting file.
    pub fn file(&mut self, path: &str, (mode, size): (u32, u64), existed: bool, data: impl Read) {
        let is_whole = self.make_room(path, size);
        let room = if is_whole { size as usize } else { limits::FILE_BYTES.min(self.bytes_left) };
        let mut bytes = Vec::with_capacity(if is_whole { room } else { 0 });
        if let Err(error) = data.take(room as u64).read_to_end(&mut bytes) {
            return self.unreadable(path, &error);
        }
        let file = File::with_mode(bytes, mode & 0o7777);
        if is_whole && self.unseen.get(path) == Some(&file) {
            self.unseen.remove(path);
            return;
        }
        self.bytes_left = self.bytes_left.saturating_sub(file.content.len());
        if !self.outputs.is_match(path) {
            self.evictable.push((size, path.to_owned()));
        }
        if is_whole {
            return self.entry(path, existed, Entry::File(file));
        }
        self.entry(path, existed, Entry::Partial { content: file.content, size });
        self.skip_as_too_large(path, size);
    }

    /// A file that has been read whole.
    #[cfg(feature = "docker")]
    pub fn known_file(&self, path: &str) -> Option<File> {
        match &self.changes.files.get(path)?.now {
            Some(Entry::File(file)) => Some(file.clone()),
            _ => None,
        }
    }

    fn skip_as_too_large(&mut self, path: &str, size: u64) {
        let (one, all) = (limits::READ_FILE_BYTES >> 20, limits::READ_TRIAL_BYTES >> 20);
        let reason =
            format!("its {size} bytes are past the limit ({one} MiB a file, {all} in all)");
        self.skip(path, reason);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_jobs_output_and_small_files_take_the_place_of_bulk() {
        let mut spec = SandboxSpec::default();
        spec.outputs.push("report.*".into());
        let mut collector = Collector::new(Files::new(), &spec, "/w", "/h").unwrap();
        collector.bytes_left = 100;
        let files =
            [("/w/a", 60), ("/w/b", 40), ("/w/note", 5), ("/w/c", 70), ("/w/report.md", 90)];
        for (path, size) in files {
            collector.file(path, (0o644, size), false, io::repeat(b'x'));
        }
        assert_eq!(
            Vec::from_iter(collector.finish().skipped.into_keys()),
            ["/w/a", "/w/b", "/w/c"]
        );
    }
}
