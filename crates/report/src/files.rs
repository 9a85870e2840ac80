//! Writes a file whole or not at all, so that a kill or a full disk never leaves half of one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file that could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}", path.display())]
pub struct WriteError {
    /// The file.
    pub path: PathBuf,
    /// The cause.
    pub source: io::Error,
}

/// A file under a temporary name, which is removed unless it is kept.
pub struct Draft {
    path: PathBuf,
    file: BufWriter<NamedTempFile>,
}

impl Draft {
    /// Starts a file, and makes its folder.
    pub fn new(path: &Path) -> io::Result<Self> {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Made by hand, so that it gets a plain file's permissions and not a temporary one's.
        let file = tempfile::Builder::new()
            .prefix(".draft-")
            .make_in(folder, |to| File::create_new(to))?;
        Ok(Self { path: path.into(), file: BufWriter::with_capacity(1 << 16, file) })
    }

    /// Starts a file with all its text.
    pub fn with_text(path: &Path, text: &str) -> io::Result<Self> {
        let mut draft = Self::new(path)?;
        draft.file.write_all(text.as_bytes())?;
        Ok(draft)
    }

    /// Where its content goes.
    pub fn writer(&mut self) -> &mut impl Write {
        &mut self.file
    }

    /// Gives it its name, in place of any file that has it.
    pub fn keep(self) -> io::Result<()> {
        self.file.into_inner()?.persist(self.path)?;
        Ok(())
    }

    /// Gives it its name, or fails if that is taken.
    pub fn keep_if_new(self) -> io::Result<()> {
        self.file.into_inner()?.persist_noclobber(self.path)?;
        Ok(())
    }
}

/// Writes files, by name, into a folder.
pub fn write_all(
    dir: &Path,
    files: impl IntoIterator<Item = (String, String)>,
) -> Result<(), WriteError> {
    files.into_iter().try_for_each(|(name, text)| {
        let path = dir.join(name);
        let written = Draft::with_text(&path, &text).and_then(Draft::keep);
        written.map_err(|source| WriteError { path, source })
    })
}
