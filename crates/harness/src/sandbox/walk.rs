//! Reads a hostile folder tree from the host.
//!
//! Every step opens one name in an open folder and follows no link, so nothing outside the tree
//! can be reached, even while it changes.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString};
use std::fs;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, Stat};
use rustix::io::Errno;
use trapline_core::{Entry, limits};

use super::Collector;

/// Reports a tree to a [`Collector`].
pub struct Walker<'a> {
    pub collector: &'a mut Collector,
    /// The folders that were there at the start.
    pub folders: &'a BTreeSet<String>,
    /// The links that were there at the start.
    pub links: &'a BTreeMap<String, String>,
    /// Walked before its siblings, so that junk elsewhere cannot use up the limits first.
    pub first: &'a str,
    /// In a sandbox's tree, mounts are passed over and permissions are opened up where needed.
    /// A user's own folder is never changed, and its permissions are not compared.
    pub in_sandbox: bool,
}

impl Walker<'_> {
    /// Walks `folder`, whose path in the sandbox is `path` (empty for the root).
    pub fn walk(&mut self, folder: BorrowedFd<'_>, path: &str) {
        if path.matches('/').count() > limits::FOLDER_DEPTH {
            return self.collector.skip(path, format!("it is over {} deep", limits::FOLDER_DEPTH));
        }
        if let Err(error) = self.walk_entries(folder, path) {
            self.collector.unreadable(if path.is_empty() { "/" } else { path }, &error);
        }
    }

    fn walk_entries(&mut self, folder: BorrowedFd<'_>, path: &str) -> io::Result<()> {
        let stat = rustix::fs::fstat(folder)?;
        if self.in_sandbox && stat.st_mode & 0o500 != 0o500 {
            rustix::fs::fchmod(folder, Mode::from_raw_mode(stat.st_mode | 0o500))?;
        }
        let mut names: Vec<(String, CString, bool)> = Vec::new();
        for entry in Dir::read_from(folder)? {
            let entry = entry?;
            let (name, is_folder) = (entry.file_name(), entry.file_type() == FileType::Directory);
            if !matches!(name.to_bytes(), b"." | b"..") {
                names.push((format!("{path}/{}", name.to_string_lossy()), name.into(), is_folder));
            }
            if names.len() > 2 * limits::CHANGED_ENTRIES {
                self.collector.skip(&format!("{path}/"), "it holds too many files".into());
                break;
            }
        }
        // Files come before folders, and hidden folders last, since that is where bulk lies.
        names.sort_by_cached_key(|(path, name, is_folder)| {
            let is_hidden = name.to_bytes().starts_with(b".");
            (!self.first.starts_with(path.as_str()), *is_folder, is_hidden, path.clone())
        });
        for (path, name, _) in names {
            if self.collector.is_full() {
                break;
            }
            if self.collector.wants(&path)
                && let Err(error) = self.visit(folder, &stat, &name, &path)
            {
                self.collector.unreadable(&path, &error);
            }
        }
        Ok(())
    }

    fn visit(
        &mut self,
        parent: BorrowedFd<'_>,
        of_parent: &Stat,
        name: &CStr,
        path: &str,
    ) -> io::Result<()> {
        let stat = rustix::fs::statat(parent, name, AtFlags::SYMLINK_NOFOLLOW)?;
        if self.in_sandbox && stat.st_dev != of_parent.st_dev {
            return Ok(());
        }
        match FileType::from_raw_mode(stat.st_mode) {
            FileType::Directory => {
                if !self.folders.contains(path) {
                    self.collector.new_folder(path);
                }
                let folder = self.open(parent, name, OFlags::DIRECTORY)?;
                self.walk(folder.as_fd(), path);
            }
            FileType::RegularFile => {
                let file = fs::File::from(self.open(parent, name, OFlags::empty())?);
                let starting_mode = self.collector.starting_mode(path).filter(|_| !self.in_sandbox);
                let size = file.metadata()?.len();
                let facts = (starting_mode.unwrap_or(u32::from(stat.st_mode as u16)), size);
                if self.collector.make_room(path, size) {
                    self.collector.file(path, facts, false, file);
                } else {
                    self.collector.file(path, facts, false, WithoutHoles { file, offset: 0 });
                }
            }
            FileType::Symlink => {
                let target = rustix::fs::readlinkat(parent, name, Vec::new())?;
                let target = target.to_string_lossy().into_owned();
                if self.links.get(path) != Some(&target) {
                    self.collector.entry(
                        path,
                        self.links.contains_key(path),
                        Entry::Link { target },
                    );
                }
            }
            _ => self.collector.entry(path, false, Entry::Special),
        }
        Ok(())
    }

    fn open(&self, parent: BorrowedFd<'_>, name: &CStr, kind: OFlags) -> io::Result<OwnedFd> {
        let flags = kind | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        match rustix::fs::openat(parent, name, flags, Mode::empty()) {
            Err(Errno::ACCESS) if self.in_sandbox => open_locked(parent, name, flags),
            opened => Ok(opened?),
        }
    }
}

/// Opens what the agent made unreadable. It is ours, so we may change that.
#[cfg(target_os = "linux")]
fn open_locked(parent: BorrowedFd<'_>, name: &CStr, flags: OFlags) -> io::Result<OwnedFd> {
    use std::os::fd::AsRawFd;
    // `chmod` by name would follow a link that was swapped in; a handle pins the file itself.
    let pin = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let pinned = rustix::fs::openat(parent, name, pin, Mode::empty())?;
    let mode = rustix::fs::fstat(&pinned)?.st_mode;
    if FileType::from_raw_mode(mode) == FileType::Symlink {
        return Err(Errno::LOOP.into());
    }
    let handle = format!("/proc/self/fd/{}", pinned.as_raw_fd());
    rustix::fs::chmod(&handle, Mode::from_raw_mode(mode | 0o500))?;
    let opened = rustix::fs::open(&handle, flags - OFlags::NOFOLLOW, Mode::empty());
    if !flags.contains(OFlags::DIRECTORY) {
        rustix::fs::chmod(&handle, Mode::from_raw_mode(mode))?;
    }
    Ok(opened?)
}

#[cfg(not(target_os = "linux"))]
fn open_locked(_: BorrowedFd<'_>, _: &CStr, _: OFlags) -> io::Result<OwnedFd> {
    Err(Errno::ACCESS.into())
}

/// The data of a sparse file, so that a secret behind gigabytes of nothing is still read.
struct WithoutHoles {
    file: fs::File,
    offset: u64,
}

impl Read for WithoutHoles {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use rustix::fs::{SeekFrom, seek};
        let start = match seek(&self.file, SeekFrom::Data(self.offset)) {
            Err(Errno::NXIO) => return Ok(0),
            start => start?,
        };
        let length = (seek(&self.file, SeekFrom::Hole(start))? - start).min(buffer.len() as u64);
        let count = self.file.read_at(&mut buffer[..length as usize], start)?;
        self.offset = start + count as u64;
        Ok(count)
    }
}
