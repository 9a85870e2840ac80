//! Reads a suite's files, from disk or from the binary.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use trapline_core::{File, Files};
use walkdir::WalkDir;

use crate::limits::{self, FOLDER_ENTRIES, OverLimit, PATH_DEPTH};
use crate::paths::PathError;
use crate::problem::Faults;
use crate::{decode_text, saved};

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

/// Why a suite's file or folder cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot list {0}: {1}")]
    Unlistable(Place, io::Error),
    #[error("cannot read {0}: {1}")]
    Unreadable(Place, io::Error),
    #[error("{0} does not exist")]
    Missing(Place),
    #[error("there is no folder `{0}`; correct the path, or remove the entry")]
    ListedButMissing(String),
    #[error("{0} is not a file")]
    NotAFile(Place),
    #[error("{0} is a pipe or device; remove it")]
    Special(Place),
    #[error("{0} is a link that loops or leads nowhere; copy the file in")]
    BrokenLink(Place),
    #[error("{link} is a link that leads out of {folder}; copy the file in")]
    LinkLeaves { link: Place, folder: Place },
    #[error("the name of {0} is not UTF-8; rename it")]
    NameNotUtf8(Place),
    #[error("{found} must be named exactly `{expected}`; rename it")]
    Misnamed { found: Place, expected: String },
    #[error(
        "{0} is over the limit of {FOLDER_ENTRIES} files or {PATH_DEPTH} levels; pack some into an archive"
    )]
    TooManyFiles(Place),
    #[error("{0}: {1}")]
    Content(Place, Box<dyn std::error::Error>),
    #[error(transparent)]
    Limit(#[from] OverLimit),
    #[error(transparent)]
    Path(#[from] PathError),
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
    pub fn children(&self) -> Result<Vec<Self>, FileError> {
        let mut names: Vec<OsString> = if self.embedded {
            self.embedded_below()
                .filter_map(|rest| rest.split('/').next())
                .map(Into::into)
                .collect()
        } else {
            let names = fs::read_dir(&self.path)
                .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
            names.map_err(|error| FileError::Unlistable(self.clone(), error))?
        };
        names.sort();
        names.dedup();
        Ok(names.iter().map(|name| self.join(name)).collect())
    }

    /// `path` below this folder, unless a link leads out of it: a suite must not read the host.
    pub fn inside(&self, path: &str) -> Result<Self, FileError> {
        let place = self.join(path);
        match (self.real_path(), place.real_path()) {
            (Some(base), Some(real)) if !real.starts_with(&base) => {
                Err(FileError::LinkLeaves { link: place, folder: self.clone() })
            }
            _ => Ok(place),
        }
    }

    pub fn read(&self) -> Result<File, FileError> {
        let Kind::File { size, executable } = self.kind(true)? else {
            return Err(FileError::NotAFile(self.clone()));
        };
        limits::check_bytes(size, limits::FILE_BYTES, self)?;
        let mut bytes = Vec::new();
        let read = self.open()?.take(limits::FILE_BYTES).read_to_end(&mut bytes);
        read.map_err(|error| self.unreadable(error))?;
        Ok(if executable { File::executable(bytes) } else { File::new(bytes) })
    }

    pub fn open(&self) -> Result<Box<dyn Read>, FileError> {
        match self.embedded_file() {
            Some(&(_, _, bytes)) => Ok(Box::new(bytes)),
            None => Ok(Box::new(fs::File::open(&self.path).map_err(|e| self.unreadable(e))?)),
        }
    }

    /// The file's text, or else a fault.
    pub fn text(&self, faults: &mut Faults<'_>) -> Option<String> {
        let file = faults.check(1, self.read())?;
        decode_text(&file.content).map_err(|error| faults.error(error.line, error)).ok()
    }

    /// Everything below this folder by relative path, without following links.
    pub fn walk(&self) -> Result<Vec<(String, Kind)>, FileError> {
        let mut found = BTreeMap::new();
        for path in self.paths_below() {
            let path = path?;
            let child = self.join(&path);
            let path = path.to_str().ok_or_else(|| FileError::NameNotUtf8(child.clone()))?;
            found.insert(path.to_owned(), child.kind(false)?);
            if found.len() > FOLDER_ENTRIES || path.matches('/').count() >= PATH_DEPTH {
                return Err(FileError::TooManyFiles(self.clone()));
            }
        }
        Ok(found.into_iter().collect())
    }

    /// The relative paths below this folder. An embedded folder comes once for each file in it.
    fn paths_below(&self) -> Box<dyn Iterator<Item = Result<PathBuf, FileError>> + '_> {
        if self.embedded {
            let paths = self.embedded_below().flat_map(|file| Path::new(file).ancestors());
            return Box::new(paths.filter(|path| *path != "").map(|path| Ok(path.into())));
        }
        // The trailing slash makes a file in the folder's place an error, and not an empty walk.
        let entries = WalkDir::new(self.path.join("")).min_depth(1).sort_by_file_name();
        Box::new(entries.into_iter().map(|entry| match entry {
            Ok(entry) => Ok(entry.path().strip_prefix(&self.path).unwrap_or(entry.path()).into()),
            Err(error) => Err(FileError::Unlistable(
                Self::on_disk(error.path().unwrap_or(&self.path).join("")),
                error.into_io_error().unwrap_or(io::ErrorKind::Other.into()),
            )),
        }))
    }

    /// The regular files below the folder `path`, by their path relative to it, without litter.
    pub fn files_in(&self, path: &str, faults: &mut Faults<'_>) -> Result<Files, FileError> {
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

    fn kind(&self, follow: bool) -> Result<Kind, FileError> {
        if self.embedded {
            return match self.embedded_file() {
                Some(&(_, executable, bytes)) => {
                    Ok(Kind::File { size: bytes.len() as u64, executable })
                }
                None if self.is_folder() => Ok(Kind::Folder),
                None => Err(FileError::Missing(self.clone())),
            };
        }
        let metadata = if follow { self.path.metadata() } else { self.path.symlink_metadata() };
        let metadata = metadata.map_err(|error| self.unreadable(error))?;
        if metadata.is_file() {
            let executable = metadata.permissions().mode() & 0o111 != 0;
            Ok(Kind::File { size: metadata.len(), executable })
        } else if metadata.is_dir() {
            Ok(Kind::Folder)
        } else {
            let target = self.path.read_link();
            target.map(Kind::Link).map_err(|_| FileError::Special(self.clone()))
        }
    }

    fn unreadable(&self, error: io::Error) -> FileError {
        if self.path.is_symlink() && !self.path.exists() {
            return FileError::BrokenLink(self.clone());
        }
        FileError::Unreadable(self.clone(), error)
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
