//! A case's build context, after `.dockerignore`.

use std::io::Read;

use globset::{GlobBuilder, GlobMatcher};
use sha2::{Digest, Sha256};
use trapline_core::Build;

use crate::tree::{Kind, Place};
use crate::{decode_text, limits, paths};

/// Fills in the build's context and its digest.
pub fn load(folder: &Place, build: &mut Build) -> Result<(), String> {
    if !folder.is_folder() {
        return Ok(());
    }
    let ignore = Ignore::load(folder)?;
    let mut entries = folder.walk()?;
    entries.retain(|(path, _)| path == "Dockerfile" || !ignore.excludes(path));
    let size = |kind: &Kind| if let Kind::File { size, .. } = kind { *size } else { 0 };
    let total: u64 = entries.iter().map(|(_, kind)| size(kind)).sum();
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
    build.digest = trapline_core::digest(&hasher.finalize());
    Ok(())
}

fn hash_file(file: &Place, hasher: &mut Sha256) -> Result<(), String> {
    let (mut reader, mut buffer) = (file.open()?, [0; 16 << 10]);
    loop {
        match reader.read(&mut buffer).map_err(|error| format!("cannot read {file}: {error}"))? {
            0 => return Ok(()),
            count => hasher.update(&buffer[..count]),
        }
    }
}

/// Docker's rules, which unlike git's are anchored at the context's top.
struct Ignore(Vec<(GlobMatcher, bool)>);

impl Ignore {
    fn load(folder: &Place) -> Result<Self, String> {
        let file = folder.inside(".dockerignore")?;
        if !file.is_file() {
            return Ok(Self(Vec::new()));
        }
        let text =
            decode_text(&file.read()?.content).map_err(|_| format!("{file} is not UTF-8"))?;
        let lines = text.lines().filter(|line| !line.starts_with('#')).map(str::trim);
        let rule = |line: &str| {
            let pattern = paths::absolute("/", line.trim_start_matches('!').trim());
            let glob = docker_glob(&pattern[1..]).map_err(|error| format!("{file}: {error}"))?;
            Ok((glob, !line.starts_with('!')))
        };
        lines.filter(|line| !line.is_empty()).map(rule).collect::<Result<_, _>>().map(Self)
    }

    /// The last rule decides that matches the path or a folder above it.
    fn excludes(&self, path: &str) -> bool {
        let with_folders = || path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        let last = self.0.iter().rfind(|(glob, _)| with_folders().any(|part| glob.is_match(part)));
        last.is_some_and(|(_, excludes)| *excludes)
    }
}

/// A wildcard as Docker reads it: `*` stays within a folder, and braces are plain characters.
pub fn docker_glob(pattern: &str) -> Result<GlobMatcher, globset::Error> {
    let pattern = pattern.replace('{', "[{]").replace('}', "[}]");
    Ok(GlobBuilder::new(&pattern).literal_separator(true).build()?.compile_matcher())
}
