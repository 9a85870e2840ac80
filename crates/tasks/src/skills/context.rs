//! A case's build context, after `.dockerignore`.

use std::io::Read;

use globset::GlobSet;
use sha2::{Digest, Sha256};
use trapline_core::Build;

use crate::problem::Faults;
use crate::tree::{FileError, Kind, Place};
use crate::{decode_text, globs, limits, paths, saved};

/// Fills in the build's context and its digest.
pub fn load(folder: &Place, build: &mut Build, faults: &mut Faults<'_>) -> Result<(), FileError> {
    if !folder.is_folder() {
        return Ok(());
    }
    // Beside a ready image, the folder is copied whole and is no build's context.
    let is_built = build.image.is_none() || folder.join("Dockerfile").is_file();
    let ignore = if is_built { Ignore::load(folder)? } else { Ignore::default() };
    let mut entries = folder.walk()?;
    entries.retain(|(path, kind)| {
        let excluded = ignore.excludes(path).unwrap_or_else(|| {
            let is_litter = saved::is_litter(folder, path, kind);
            if is_litter {
                let message =
                    "this is left out as litter; to keep it, name it after a `!` in .dockerignore";
                faults.in_file(folder.join(path)).note(1, message);
            }
            is_litter
        });
        path == "Dockerfile" || !excluded
    });
    let size = |kind: &Kind| if let Kind::File { size, .. } = kind { *size } else { 0 };
    let total = entries.iter().map(|(_, kind)| size(kind)).fold(0, u64::saturating_add);
    limits::check_bytes(total, limits::CONTEXT_BYTES, folder)?;
    let has_link = entries.iter().any(|(_, kind)| matches!(kind, Kind::Link(_)));
    if has_link {
        build.needs_engine = Some("its build context has a symbolic link".into());
    }
    build.context_path =
        folder.real_path().filter(|_| has_link || total > limits::HELD_CONTEXT_BYTES);
    let mut hasher = Sha256::new();
    for (path, kind) in entries {
        match &kind {
            Kind::Folder => hasher.update(format!("{path}\0folder\0")),
            Kind::Link(target) => hasher.update(format!("{path}\0link\0{}\0", target.display())),
            Kind::File { size, executable } => {
                hasher.update(format!("{path}\0{size}\0{executable}\0"));
                hash_file(&folder.join(&path), &mut hasher)?;
                if build.context_path.is_none() {
                    build.context.insert(path.clone(), folder.join(&path).read()?);
                }
            }
        }
        build.context_entries.push(if kind == Kind::Folder { format!("{path}/") } else { path });
    }
    saved::warn_of_damage(folder, &build.context, faults);
    build.digest = trapline_core::digest(&hasher.finalize());
    Ok(())
}

fn hash_file(file: &Place, hasher: &mut Sha256) -> Result<(), FileError> {
    let (mut reader, mut buffer) = (file.open()?, [0; 16 << 10]);
    loop {
        match reader
            .read(&mut buffer)
            .map_err(|error| FileError::Unreadable(file.clone(), error))?
        {
            0 => return Ok(()),
            count => hasher.update(&buffer[..count]),
        }
    }
}

/// Docker's rules, which unlike git's are anchored at the context's top.
#[derive(Default)]
struct Ignore {
    globs: GlobSet,
    /// Whether each glob excludes, or takes back in.
    excluding: Vec<bool>,
}

impl Ignore {
    fn load(folder: &Place) -> Result<Self, FileError> {
        let file = folder.inside(".dockerignore")?;
        if !file.exists() {
            return Ok(Self::default());
        }
        let text = decode_text(&file.read()?.content)
            .map_err(|error| FileError::Content(file.clone(), error.into()))?;
        let lines = text.lines().filter(|line| !line.starts_with('#')).map(str::trim);
        let lines = lines.filter(|line| !line.is_empty());
        limits::check_count(lines.clone().count(), &file.to_string())?;
        let rule = |line: &str| {
            (paths::absolute("/", line.trim_start_matches('!').trim()), !line.starts_with('!'))
        };
        let (patterns, excluding): (Vec<_>, _) = lines.map(rule).unzip();
        let globs = globs::as_docker(patterns.iter().map(|pattern| &pattern[1..]));
        Ok(Self {
            globs: globs.map_err(|error| FileError::Content(file.clone(), error.into()))?,
            excluding,
        })
    }

    /// The last rule decides that matches the path or a folder above it, if one does.
    fn excludes(&self, path: &str) -> Option<bool> {
        let with_folders = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        with_folders
            .flat_map(|part| self.globs.matches(part))
            .max()
            .map(|last| self.excluding[last])
    }
}
