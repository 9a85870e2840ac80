//! Files and folders that are still whole after a crash or a loss of power.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{RUN_FILE, STUDY_FILE, Side};
use crate::EvalError;

/// Files that are written together, and then made to last together, which is much quicker.
#[derive(Default)]
pub struct Batch(Vec<PathBuf>);

impl Batch {
    pub fn json(
        &mut self,
        path: PathBuf,
        value: &(impl Serialize + ?Sized),
    ) -> Result<(), EvalError> {
        let write = || {
            let mut file = BufWriter::with_capacity(1 << 16, File::create(&path)?);
            serde_json::to_writer_pretty(&mut file, value)?;
            file.write_all(b"\n")?;
            file.flush()
        };
        write().map_err(|error| EvalError::unwritable(&path, error))?;
        self.0.push(path);
        Ok(())
    }

    /// Adds a file that was written before.
    pub fn include(&mut self, path: PathBuf) {
        self.0.push(path);
    }

    pub fn copy(&mut self, source: &Path, path: PathBuf) -> Result<(), EvalError> {
        let mut source =
            File::open(source).map_err(|error| EvalError::unreadable(source, error))?;
        File::create(&path)
            .and_then(|mut file| io::copy(&mut source, &mut file))
            .map_err(|error| EvalError::unwritable(&path, error))?;
        self.0.push(path);
        Ok(())
    }

    /// Returns once the files are on the disk, with the names that lead to them from `top`.
    pub fn sync(self, top: &Path) -> Result<(), EvalError> {
        let mut folders = std::collections::BTreeSet::new();
        for path in &self.0 {
            let synced = File::open(path).and_then(|file| file.sync_data());
            synced.map_err(|error| EvalError::unwritable(path, error))?;
            folders.extend(path.ancestors().skip(1).take_while(|above| above.starts_with(top)));
        }
        folders.into_iter().for_each(sync_folder);
        Ok(())
    }
}

/// Some file systems cannot do this, and some need not.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Adds a line of JSON for each value, all or none. They are yet to be synced.
pub fn append_lines(path: &Path, values: &[impl Serialize]) -> io::Result<File> {
    let mut bytes = Vec::new();
    for value in values {
        serde_json::to_writer(&mut bytes, value)?;
        bytes.push(b'\n');
    }
    let mut file = File::options().append(true).create(true).open(path)?;
    let length = file.metadata()?.len();
    // Half a line would spoil the next one too.
    file.write_all(&bytes).inspect_err(|_| _ = file.set_len(length))?;
    if length == 0 {
        path.parent().into_iter().for_each(sync_folder);
    }
    Ok(file)
}

/// Ends a last line that is whole, and drops one that a crash tore.
pub fn mend_last_line(path: &Path) -> io::Result<()> {
    let Ok(bytes) = fs::read(path) else { return Ok(()) };
    let last = bytes.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let mut file = File::options().append(true).open(path)?;
    match serde_json::from_slice::<serde::de::IgnoredAny>(last) {
        Ok(_) => file.write_all(b"\n"),
        Err(_) => file.set_len((bytes.len() - last.len()) as u64),
    }
}

/// Fails if the folder holds a run, or trials of one.
pub fn check_unused(dir: &Path) -> Result<(), EvalError> {
    let has_lines =
        |side: Side| fs::metadata(dir.join(side.lines_file())).is_ok_and(|about| about.len() > 0);
    let taken = if dir.join(RUN_FILE).exists() {
        "a run already; resume it, or name a new folder"
    } else if dir.join(STUDY_FILE).exists() {
        "a study already; resume it, or name a new folder"
    } else if has_lines(Side::Trapped) || has_lines(Side::Baseline) {
        "trials of another run; name a new folder"
    } else {
        return Ok(());
    };
    Err(EvalError::Invalid(format!("{} holds {taken}", dir.display())))
}

/// Fails if the folder could not be made, or written in.
pub fn check_writable(dir: &Path) -> Result<(), EvalError> {
    let nearest = dir.ancestors().find(|above| above.exists()).unwrap_or(Path::new("."));
    // Permissions alone would pass a folder such as `/proc` for root.
    let probe = nearest.join(format!(".trapline-{:016x}", fastrand::u64(..)));
    fs::create_dir(&probe)
        .and_then(|()| fs::remove_dir(&probe))
        .map_err(|error| EvalError::unwritable(dir, error))
}

/// Makes a folder, which may exist already as long as it holds no run.
pub fn unused_folder(dir: &Path) -> Result<(), EvalError> {
    check_unused(dir)?;
    fs::create_dir_all(dir).map_err(|error| EvalError::unwritable(dir, error))
}

/// A time in RFC 3339, as a part of a folder's name.
pub fn time_in_name(time: &str) -> String {
    time.replace(['-', ':', 'Z'], "").replace('T', "-")
}

/// Writes a file whole or not at all, and returns once it is on the disk.
pub fn publish(dir: &Path, name: &str, value: &impl Serialize) -> Result<(), EvalError> {
    let (draft, path) = (dir.join(format!(".{name}")), dir.join(name));
    let mut batch = Batch::default();
    batch.json(draft.clone(), value)?;
    batch.sync(&draft)?;
    fs::rename(draft, &path).map_err(|error| EvalError::unwritable(&path, error))?;
    [dir.into(), dir.join("..")].iter().for_each(|folder| sync_folder(folder));
    Ok(())
}

/// Makes a folder that nobody else has, named `name` or else `name-2` and so on.
pub fn new_folder(parent: &Path, name: &str) -> Result<String, EvalError> {
    fs::create_dir_all(parent).map_err(|error| EvalError::unwritable(parent, error))?;
    let mut candidate = name.to_owned();
    for attempt in 2.. {
        match fs::create_dir(parent.join(&candidate)) {
            Ok(()) => break,
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                candidate = format!("{name}-{attempt}")
            }
            Err(error) => return Err(EvalError::unwritable(parent, error)),
        }
    }
    Ok(candidate)
}
