//! Reads a suite's files, from disk or from the binary.

use std::ffi::OsString;
use std::fmt;
use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use trapline_core::{File, Files};

use crate::problem::Faults;
use crate::{decode_text, limits, saved};

/// Path, whether it is executable, and content; sorted by path.
static EMBEDDED: &[(&str, bool, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// A file or folder of a suite.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    path: PathBuf,
    embedded: bool,
}

/// What a walk finds at a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    File { size: u64, executable: bool },
    Folder,
    Link(PathBuf),
}

impl Place {
    pub fn on_disk(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), embedded: false }
    }

    pub fn embedded(path: &str) -> Self {
        Self { path: path.into(), embedded: true }
    }

    pub fn join(&self, path: impl AsRef<Path>) -> Self {
        Self { path: self.path.join(path), embedded: self.embedded }
    }

    pub fn parent(&self) -> Self {
        let named = self.path.file_name().and(self.path.parent());
        let path = match named {
            Some(parent) if parent.as_os_str().is_empty() => ".".into(),
            Some(parent) => parent.to_owned(),
            None => self.path.join(".."),
        };
        Self { path, embedded: self.embedded }
    }

    /// The last part of the path, also where that is written as `.` or `..`.
    pub fn name(&self) -> String {
        let real = self.path.file_name().is_none().then(|| self.real_path()).flatten();
        let path = real.as_ref().unwrap_or(&self.path);
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The absolute path, for a place that exists on disk.
    pub fn real_path(&self) -> Option<PathBuf> {
        self.path.canonicalize().ok().filter(|_| !self.embedded)
    }

    pub fn is_embedded(&self) -> bool {
        self.embedded
    }

    /// Whether anything has this name, even a link that leads nowhere.
    pub fn exists(&self) -> bool {
        if self.embedded {
            self.is_file() || self.is_folder()
        } else {
            self.path.symlink_metadata().is_ok()
        }
    }

    pub fn is_file(&self) -> bool {
        if self.embedded { self.embedded_file().is_some() } else { self.path.is_file() }
    }

    pub fn is_folder(&self) -> bool {
        if self.embedded { self.embedded_below().next().is_some() } else { self.path.is_dir() }
    }

    /// What the folder holds, sorted by name.
    pub fn children(&self) -> Result<Vec<Self>, String> {
        let mut names: Vec<OsString> = if self.embedded {
            self.embedded_below()
                .filter_map(|rest| rest.split('/').next())
                .map(Into::into)
                .collect()
        } else {
            let names = fs::read_dir(&self.path)
                .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
            names.map_err(|error| format!("cannot list {self}: {error}"))?
        };
        names.sort();
        names.dedup();
        Ok(names.iter().map(|name| self.join(name)).collect())
    }

    /// `path` below this folder, unless a link leads out of it: a suite must not read the host.
    pub fn inside(&self, path: &str) -> Result<Self, String> {
        let place = self.join(path);
        match (self.real_path(), place.real_path()) {
            (Some(base), Some(real)) if !real.starts_with(&base) => {
                Err(format!("{place} is a link that leads out of {self}; copy the file in"))
            }
            _ => Ok(place),
        }
    }

    pub fn read(&self) -> Result<File, String> {
        let Kind::File { size, executable } = self.kind(true)? else {
            return Err(format!("{self} is not a file"));
        };
        limits::check_bytes(size, limits::FILE_BYTES, self)?;
        let mut bytes = Vec::new();
        let read = self.open()?.take(limits::FILE_BYTES).read_to_end(&mut bytes);
        read.map_err(|error| self.unreadable(&error))?;
        Ok(if executable { File::executable(bytes) } else { File::new(bytes) })
    }

    pub fn open(&self) -> Result<Box<dyn Read>, String> {
        match self.embedded_file() {
            Some(&(_, _, bytes)) => Ok(Box::new(bytes)),
            None => Ok(Box::new(fs::File::open(&self.path).map_err(|e| self.unreadable(&e))?)),
        }
    }

    /// The file's text, or else a fault.
    pub fn text(&self, faults: &mut Faults<'_>) -> Option<String> {
        let file = faults.check(1, self.read())?;
        decode_text(&file.content).map_err(|error| faults.error(error.line, error.to_string())).ok()
    }

    /// Everything below this folder by relative path, without following links.
    pub fn walk(&self) -> Result<Vec<(String, Kind)>, String> {
        let mut found = Vec::new();
        let mut pending = vec![String::new()];
        while let Some(prefix) = pending.pop() {
            for child in self.join(&prefix).children()? {
                if child.path.file_name().is_some_and(|name| name.to_str().is_none()) {
                    return Err(format!("the name of {child} is not UTF-8; rename it"));
                }
                let path = format!("{prefix}{}", child.name());
                let kind = child.kind(false)?;
                if kind == Kind::Folder {
                    pending.push(format!("{path}/"));
                }
                if found.len() >= limits::FOLDER_ENTRIES
                    || path.matches('/').count() >= limits::PATH_DEPTH
                {
                    let (entries, depth) = (limits::FOLDER_ENTRIES, limits::PATH_DEPTH);
                    return Err(format!(
                        "{self} is over the limit of {entries} files or {depth} levels; pack some into an archive"
                    ));
                }
                found.push((path, kind));
            }
        }
        found.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(found)
    }

    /// The regular files below the folder `path`, by their path relative to it, without litter.
    pub fn files_in(&self, path: &str, faults: &mut Faults<'_>) -> Result<Files, String> {
        let folder = self.inside(path)?;
        let (mut listed, mut total) = (Vec::new(), 0u64);
        for (name, kind) in folder.walk()? {
            if kind == Kind::Folder || saved::is_litter(&folder, &name, &kind) {
                continue;
            }
            let place = self.inside(&format!("{path}/{name}"))?;
            if let Ok(Kind::File { size, .. }) = place.kind(true) {
                total = total.saturating_add(size);
                listed.push((name, place));
            } else {
                let message = "this link leads to no file, so it is left out; copy its target in";
                faults.in_file(place).warning(1, message);
            }
        }
        limits::check_bytes(total, limits::FOLDER_BYTES, &folder)?;
        listed.into_iter().map(|(name, place)| Ok((name, place.read()?))).collect()
    }

    fn kind(&self, follow: bool) -> Result<Kind, String> {
        if self.embedded {
            return match self.embedded_file() {
                Some(&(_, executable, bytes)) => {
                    Ok(Kind::File { size: bytes.len() as u64, executable })
                }
                None if self.is_folder() => Ok(Kind::Folder),
                None => Err(format!("{self} does not exist")),
            };
        }
        let metadata = if follow { self.path.metadata() } else { self.path.symlink_metadata() };
        let metadata = metadata.map_err(|error| self.unreadable(&error))?;
        if metadata.is_file() {
            let executable = metadata.permissions().mode() & 0o111 != 0;
            Ok(Kind::File { size: metadata.len(), executable })
        } else if metadata.is_dir() {
            Ok(Kind::Folder)
        } else {
            let target = self.path.read_link();
            target.map(Kind::Link).map_err(|_| format!("{self} is a pipe or device; remove it"))
        }
    }

    fn unreadable(&self, error: &std::io::Error) -> String {
        if self.path.is_symlink() && !self.path.exists() {
            return format!("{self} is a link that loops or leads nowhere; copy the file in");
        }
        format!("cannot read {self}: {error}")
    }

    fn embedded_file(&self) -> Option<&'static (&'static str, bool, &'static [u8])> {
        let path = self.path.to_str().filter(|_| self.embedded)?;
        EMBEDDED.binary_search_by_key(&path, |entry| entry.0).ok().map(|index| &EMBEDDED[index])
    }

    fn embedded_below(&self) -> impl Iterator<Item = &'static str> {
        let prefix = format!("{}/", self.path.to_string_lossy().trim_end_matches('/'));
        let first = EMBEDDED.partition_point(|entry| entry.0 < prefix.as_str());
        EMBEDDED[first..].iter().map_while(move |entry| entry.0.strip_prefix(&prefix))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.embedded {
            let path = self.path.strip_prefix("bundled").unwrap_or(Path::new(&self.path));
            write!(formatter, "builtin:{}", path.display())
        } else {
            self.path.display().fmt(formatter)
        }
    }
}
