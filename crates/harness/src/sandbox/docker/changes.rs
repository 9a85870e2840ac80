//! Reads what changed in a container: the relay or the engine lists the paths, and archives bring their content.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::{self, Read};

use bollard::models::ChangeType;
use tar::EntryType;
use trapline_core::{Changes, Entry, File, SandboxError, SandboxSpec, limits};

use super::exec::Runner;
use super::failed;
use super::survey::Listing;
use super::volume_changes::Volume;
use crate::sandbox::{Collector, blocking, folders_above};

/// The engine does not see `/dev` or the files that it mounts in `/etc`, so they are copied here first.
pub const MOUNTS_COPY: &str = "/.mounts";

/// The most archives that are asked for; each costs the engine a process.
const MOST_ARCHIVES: usize = 2000;

/// With this many changes in it, a folder is fetched whole.
const BUSY_FOLDER: usize = 16;

/// The most bytes that are read of all the archives, kept or not.
const STREAMED_BYTES: u64 = 2 * limits::READ_TRIAL_BYTES as u64;

/// How a container began.
pub struct Start {
    pub spec: SandboxSpec,
    /// The starting files that were laid over the image. The others are the image's own.
    pub laid: BTreeSet<String>,
    pub folders: BTreeSet<String>,
    /// The volumes that the agent can write.
    pub volumes: Vec<Volume>,
    pub workdir: String,
    pub home: String,
}

/// Without the relay's listing, the engine compares the container with its image.
pub async fn collect(
    runner: &Runner,
    start: &Start,
    surveyed: Option<Listing>,
) -> Result<Changes, SandboxError> {
    let is_against_image = surveyed.is_none();
    let Listing { kinds: mut listed, files } = match surveyed {
        Some(listing) => listing,
        None => {
            let listed = runner.api.container_changes(&runner.container).await.map_err(failed)?;
            let kinds = listed.into_iter().flatten().map(|change| (change.path, change.kind));
            Listing { kinds: kinds.collect(), ..Listing::default() }
        }
    };
    let mut unread = Vec::new();
    for volume in &start.volumes {
        // The engine lists the mount point that it made as new.
        listed.remove(&volume.path);
        match volume.changes(runner).await {
            Ok(changes) => listed.extend(changes),
            Err(why) => unread.push((&volume.path, format!("this volume was not compared: {why}"))),
        }
    }
    let mut starting = start.spec.environment.files.clone();
    let is_deleted = |path: &str| listed.get(path) == Some(&ChangeType::_2);
    starting.retain(|path, _| {
        (is_against_image && start.laid.contains(path))
            || listed.contains_key(path)
            || folders_above(path).any(is_deleted)
    });
    let mut collector = Collector::new(starting, &start.spec, &start.workdir, &start.home)?;

    let parents: BTreeSet<&str> = listed.keys().flat_map(|path| folders_above(path)).collect();
    let mut wanted = BTreeMap::new();
    for (path, kind) in &listed {
        let is_wanted = collector.wants(&shown(path))
            && !parents.contains(path.as_str())
            && !start.folders.contains(path);
        match kind {
            ChangeType::_2 if is_wanted => collector.deleted(path),
            _ if is_wanted && !collector.is_full() => {
                let is_copy_of_etc =
                    path.strip_prefix(MOUNTS_COPY).is_some_and(|rest| rest.starts_with("/etc/"));
                let existed = *kind == ChangeType::_0 || is_copy_of_etc;
                match files.get(path).filter(|_| path.matches('/').count() <= limits::FOLDER_DEPTH)
                {
                    Some(File { content, mode, .. }) => collector.file(
                        &shown(path),
                        (*mode, content.len() as u64),
                        existed,
                        &**content,
                    ),
                    None => _ = wanted.insert(path.clone(), existed),
                }
            }
            _ => {}
        }
    }
    // A folder that is new holds nothing but changes, so one archive brings them all.
    let has_mount = |folder: &str| {
        start.spec.mounts.iter().any(|mount| mount.target.starts_with(&format!("{folder}/")))
    };
    let is_new = |folder: &&str| {
        (listed.get(*folder) == Some(&ChangeType::_1) || *folder == "/tmp") && !has_mount(folder)
    };
    let mut changed_in = BTreeMap::<&str, usize>::new();
    wanted
        .keys()
        .filter_map(|path| folders_above(path).last())
        .for_each(|folder| *changed_in.entry(folder).or_default() += 1);
    let is_busy = |folder: &&str| {
        changed_in.get(folder).is_some_and(|count| *count >= BUSY_FOLDER) && !has_mount(folder)
    };
    let root_of = |path: &String| {
        folders_above(path)
            .find(|folder| is_new(folder) || is_busy(folder))
            .unwrap_or(path)
            .to_owned()
    };
    let mut roots = BTreeMap::<String, usize>::new();
    wanted.keys().for_each(|path| *roots.entry(root_of(path)).or_default() += 1);
    unread.into_iter().for_each(|(volume, why)| collector.skip(volume, why));
    // Bulk comes last, in case the limits are reached.
    let mut roots = Vec::from_iter(roots);
    roots.sort_by_key(|(root, paths)| (!root.starts_with(&start.workdir), *paths));
    let roots = roots.into_iter().map(|(root, _)| root).collect();

    let runner = runner.clone();
    let mut reader = Reader { collector, wanted, roots, bytes_left: STREAMED_BYTES };
    blocking(move || {
        for _ in 0..MOST_ARCHIVES {
            let Some(root) = reader.roots.pop_front() else { break };
            if let Err(error) = reader.read(&root, runner.download(&root)) {
                reader.collector.unreadable(&shown(&root), &error);
            }
        }
        Ok(reader.finish())
    })
    .await
}

/// The path as the agent knew it.
fn shown(path: &str) -> String {
    path.strip_prefix(MOUNTS_COPY).filter(|rest| rest.starts_with('/')).unwrap_or(path).into()
}

struct Reader {
    collector: Collector,
    /// The paths that are still to be read, and whether the image had each.
    wanted: BTreeMap<String, bool>,
    roots: VecDeque<String>,
    bytes_left: u64,
}

impl Reader {
    fn read(&mut self, root: &str, archive: impl Read) -> io::Result<()> {
        let parent = root.rsplit_once('/').map_or("", |(parent, _)| parent);
        for entry in tar::Archive::new(archive).entries()? {
            let entry = entry?;
            let path = format!(
                "{parent}/{}",
                String::from_utf8_lossy(&entry.path_bytes()).trim_end_matches('/')
            );
            let (size, is_folder) = (entry.size(), entry.header().entry_type().is_dir());
            if let Some(existed) = self.wanted.remove(&path) {
                self.take(&path, parent, existed, entry)?;
                if is_folder && path == root {
                    return Ok(());
                }
            }
            self.bytes_left =
                self.bytes_left.saturating_sub(size.min(limits::READ_FILE_BYTES as u64));
            if self.bytes_left == 0 {
                self.roots.clear();
                return Ok(());
            }
            // The rest of a huge file is not waited for; what lies behind it is asked for anew.
            if size > limits::READ_FILE_BYTES as u64 {
                self.roots.extend(
                    self.wanted
                        .keys()
                        .filter(|other| other.starts_with(&format!("{root}/")))
                        .cloned(),
                );
                return Ok(());
            }
        }
        // Sockets are in no archive.
        let is_absent = |path: &String| {
            (path == root || path.starts_with(&format!("{root}/"))) && !self.roots.contains(path)
        };
        let absent = self.wanted.extract_if(.., |path, _| is_absent(path));
        for (path, existed) in absent.collect::<Vec<_>>() {
            if path.contains('\u{fffd}') {
                self.collector.skip(&shown(&path), "its name is not UTF-8".into());
            } else {
                self.collector.entry(&shown(&path), existed, Entry::Special);
            }
        }
        Ok(())
    }

    fn take(
        &mut self,
        real_path: &str,
        parent_of_root: &str,
        existed: bool,
        entry: tar::Entry<'_, impl Read>,
    ) -> io::Result<()> {
        let path = &shown(real_path);
        if path.matches('/').count() > limits::FOLDER_DEPTH {
            self.collector.skip(path, format!("it is over {} deep", limits::FOLDER_DEPTH));
            return Ok(());
        }
        match entry.header().entry_type() {
            EntryType::Regular => {
                self.collector.file(path, (entry.header().mode()?, entry.size()), existed, entry)
            }
            EntryType::Directory if existed => {}
            EntryType::Directory => self.collector.new_folder(path),
            EntryType::Symlink => {
                let target = String::from_utf8_lossy(&entry.link_name_bytes().unwrap_or_default())
                    .into_owned();
                self.collector.entry(path, existed, Entry::Link { target });
            }
            // A second name of a file has no content here.
            EntryType::Link => {
                let first = entry.link_name_bytes().unwrap_or_default();
                let first = shown(&format!("{parent_of_root}/{}", String::from_utf8_lossy(&first)));
                if let Some(File { content, mode, .. }) = self.collector.known_file(&first) {
                    self.collector.file(path, (mode, content.len() as u64), existed, &*content);
                } else {
                    self.wanted.insert(real_path.into(), existed);
                    self.roots.push_back(real_path.into());
                }
            }
            _ => self.collector.entry(path, existed, Entry::Special),
        }
        Ok(())
    }

    fn finish(mut self) -> Changes {
        for path in self.wanted.keys() {
            self.collector
                .skip(&shown(path), "too much changed in the container to read it all".into());
        }
        self.collector.finish()
    }
}
