//! Writes into a sandbox's file system from the host, following no link on the way.

use std::fs;
use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};

use rustix::fs::{AtFlags, Gid, Mode, OFlags, Uid};
use rustix::io::Errno;
use trapline_core::File;

/// A sandbox's `/`.
pub struct Tree {
    pub root: OwnedFd,
    /// Who must own what we make, where that is not we.
    pub owner: Option<u32>,
}

impl Tree {
    /// Opens a folder, which is made if need be. Anything else in its place is removed.
    pub fn folder(&self, path: &str) -> io::Result<OwnedFd> {
        let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let mut folder = self.root.try_clone()?;
        for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
            if name == ".." {
                return Err(Errno::INVAL.into());
            }
            folder = match rustix::fs::openat(&folder, name, flags, Mode::empty()) {
                Err(Errno::NOENT | Errno::NOTDIR | Errno::LOOP) => {
                    let _ = rustix::fs::unlinkat(&folder, name, AtFlags::empty());
                    rustix::fs::mkdirat(&folder, name, Mode::RWXU)?;
                    let made = rustix::fs::openat(&folder, name, flags, Mode::empty())?;
                    self.hand_over(&made, 0o755)?;
                    made
                }
                opened => opened?,
            };
        }
        Ok(folder)
    }

    pub fn write(&self, path: &str, file: &File) -> io::Result<()> {
        let (folder, name) = path.rsplit_once('/').ok_or(Errno::INVAL)?;
        let folder = self.folder(folder)?;
        let _ = rustix::fs::unlinkat(&folder, name, AtFlags::empty());
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mut made = fs::File::from(rustix::fs::openat(&folder, name, flags, Mode::RUSR)?);
        made.write_all(&file.content)?;
        self.hand_over(&made, file.mode & 0o777)
    }

    /// Makes something the sandbox's own, with a mode that our umask has no part in.
    pub fn hand_over(&self, file: impl AsFd, mode: u32) -> io::Result<()> {
        if let Some(owner) = self.owner {
            rustix::fs::fchown(&file, Some(Uid::from_raw(owner)), Some(Gid::from_raw(owner)))?;
        }
        Ok(rustix::fs::fchmod(&file, Mode::from_raw_mode(mode))?)
    }
}
