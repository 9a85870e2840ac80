//! Works out what a Dockerfile of FROM, WORKDIR, COPY and ENV does, so that it needs no engine.

use std::collections::{BTreeMap, BTreeSet};

use parse_dockerfile::{CopyInstruction, Instruction, Source};
use trapline_core::{Build, Environment};

use crate::globs::{self, GlobError};
use crate::limits::{self, Allowance};
use crate::paths;
use crate::problem::{EMPTY, Faults};
use crate::words::{Words, WordsError};

/// What an image's `PATH` is unless it says otherwise.
const IMAGE_PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/// Folders that the process sandbox takes from the host, read-only.
const SYSTEM_FOLDERS: [&str; 8] = ["usr", "bin", "sbin", "lib", "lib32", "lib64", "proc", "dev"];

/// The most bytes of paths that are compared and made. An engine can do a Dockerfile that needs more.
const PATH_BYTES: usize = 64 << 20;

/// What a path costs beside its own bytes.
const PATH_OVERHEAD: usize = 64;

/// Sets the working folder, variables and base image, and returns the source of each copied path.
///
/// If the file does more than that, the build says why it needs an engine, and the rest is a guess.
pub fn interpret(
    text: &str,
    build: &mut Build,
    environment: &mut Environment,
    faults: &mut Faults<'_>,
) -> BTreeMap<String, String> {
    let mut image = Image {
        workdir: "/".into(),
        variables: BTreeMap::new(),
        folders: BTreeSet::new(),
        copies: BTreeMap::new(),
        expansion: Allowance::new(limits::EXPANDED_BYTES),
        work: Allowance::new(PATH_BYTES),
    };
    let mut reasons = Vec::new();
    let text = &with_filled_lists(text);
    match parse_dockerfile::parse(text) {
        Ok(dockerfile) => {
            let outcomes = dockerfile.instructions.iter().map(|step| image.apply(step, build));
            reasons.extend(outcomes.filter_map(Result::err).map(|reason| reason.to_string()));
        }
        Err(_) if text.trim().is_empty() => faults.error(1, EMPTY),
        Err(error) => {
            // The engine has the last word on its own syntax.
            faults.warning(error.line(), format!("the Dockerfile may not build: {error}"));
            reasons.push("its Dockerfile could not be read".into());
        }
    }
    let in_system = |path: &&String| SYSTEM_FOLDERS.contains(&path.split('/').nth(1).unwrap_or(""));
    let written = image.copies.keys().chain(&image.folders).find(in_system);
    reasons.extend(written.map(|path| format!("its Dockerfile writes to {path}")));
    let copied = image.copies.values().filter_map(|source| build.context.get(source));
    if copied.map(|file| file.content.len() as u64).sum::<u64>() > limits::FOLDER_BYTES {
        reasons.push(format!("its Dockerfile copies over {} MiB", limits::FOLDER_BYTES >> 20));
    }
    build.needs_engine = reasons.into_iter().next().or(build.needs_engine.take());
    build.variables = image.variables;
    environment.workdir = image.workdir;
    environment.folders = image.folders.into_iter().collect();
    image.copies
}

/// Docker takes `ENTRYPOINT []`, which clears the base image's, but the parser does not.
fn with_filled_lists(text: &str) -> String {
    let filled = |line: &str| {
        let is_empty = |start: &str| {
            let letters = line.chars().filter(|letter| !letter.is_whitespace());
            letters.map(|letter| letter.to_ascii_uppercase()).eq(start.chars())
        };
        if is_empty("ENTRYPOINT[]") { line.replace('[', "[\"\"") } else { line.to_owned() }
    };
    text.split_inclusive('\n').map(filled).collect()
}

/// Why only a Docker engine can carry out an instruction.
#[derive(Debug, thiserror::Error)]
enum NeedsEngine {
    #[error("its Dockerfile has several stages")]
    Stages,
    #[error("its Dockerfile has a RUN step")]
    Run,
    #[error("its Dockerfile has more than FROM, WORKDIR, COPY and ENV")]
    OtherInstruction,
    #[error("its Dockerfile makes too many paths")]
    TooManyPaths,
    #[error("its Dockerfile has a faulty ENV")]
    BadEnv,
    #[error("its Dockerfile copies a here-document")]
    HereDocument,
    #[error("its Dockerfile uses COPY --{0}")]
    CopyFlag(String),
    #[error("its Dockerfile copies `{0}`, which does not exist")]
    NoSource(String),
    #[error(transparent)]
    Words(#[from] WordsError),
    #[error(transparent)]
    Glob(#[from] GlobError),
}

struct Image {
    workdir: String,
    variables: BTreeMap<String, String>,
    folders: BTreeSet<String>,
    copies: BTreeMap<String, String>,
    expansion: Allowance,
    work: Allowance,
}

impl Image {
    fn apply(
        &mut self,
        instruction: &Instruction<'_>,
        build: &mut Build,
    ) -> Result<(), NeedsEngine> {
        match instruction {
            Instruction::From(from) => {
                let earlier = std::mem::replace(&mut build.base, from.image.value.to_string());
                earlier.is_empty().then_some(()).ok_or(NeedsEngine::Stages)
            }
            Instruction::Workdir(workdir) => {
                let folder = self.expand(&workdir.arguments.value)?;
                self.spend(1, self.workdir.len() + folder.len())?;
                self.workdir = paths::absolute(&self.workdir, folder.trim());
                self.folders.insert(self.workdir.clone());
                Ok(())
            }
            Instruction::Env(env) => self.set_variables(&env.arguments.value),
            Instruction::Copy(copy) => self.copy(copy, &build.context_entries),
            Instruction::Run(_) => Err(NeedsEngine::Run),
            _ => Err(NeedsEngine::OtherInstruction),
        }
    }

    fn spend(&self, paths: usize, bytes: usize) -> Result<(), NeedsEngine> {
        let within = self.work.spend(paths * PATH_OVERHEAD + bytes);
        within.then_some(()).ok_or(NeedsEngine::TooManyPaths)
    }

    fn lookup(&self, name: &str) -> Option<String> {
        self.variables.get(name).cloned().or((name == "PATH").then(|| IMAGE_PATH.into()))
    }

    fn expand(&self, text: &str) -> Result<String, WordsError> {
        Words::new(text, &|name| self.lookup(name), &self.expansion).whole()
    }

    fn set_variables(&mut self, arguments: &str) -> Result<(), NeedsEngine> {
        let spaced = arguments.trim().split_once(char::is_whitespace);
        if let Some((name, value)) = spaced.filter(|(name, _)| !name.contains('=')) {
            self.variables.insert(name.into(), self.expand(value.trim())?);
            return Ok(());
        }
        for pair in Words::new(arguments, &|name| self.lookup(name), &self.expansion).split()? {
            let (name, value) = pair.split_once('=').ok_or(NeedsEngine::BadEnv)?;
            self.variables.insert(name.into(), value.into());
        }
        Ok(())
    }

    fn copy(&mut self, copy: &CopyInstruction<'_>, context: &[String]) -> Result<(), NeedsEngine> {
        if let Some(flag) = copy.options.first() {
            return Err(NeedsEngine::CopyFlag(flag.name.value.to_string()));
        }
        let written = self.expand(&copy.dest.value)?;
        self.spend(1, self.workdir.len())?;
        let target = paths::absolute(&self.workdir, &written);
        let below = format!("{}/", target.trim_end_matches('/'));
        let into_folder = written.ends_with('/')
            || matches!(
                target.as_str(),
                "/" | "/root" | "/tmp" | "/opt" | "/etc" | "/home" | "/srv"
            )
            || self.folders.contains(&target)
            || [
                self.copies.range(below.clone()..).next().map(|(path, _)| path),
                self.folders.range(below.clone()..).next(),
            ]
            .iter()
            .flatten()
            .any(|path| path.starts_with(&below));
        for source in &copy.src {
            let Source::Path(source) = source else {
                return Err(NeedsEngine::HereDocument);
            };
            let pattern = paths::absolute("/", &self.expand(&source.value)?).split_off(1);
            self.spend(1, 0)?;
            self.spend(0, context.iter().map(|entry| entry.len() + 1).sum())?;
            let glob = globs::as_docker([pattern.as_str()])?;
            let matches = context.iter().filter(|entry| glob.is_match(entry.trim_end_matches('/')));
            let top = pattern.is_empty().then_some("");
            let matches: Vec<&str> = matches.map(String::as_str).chain(top).collect();
            if matches.is_empty() {
                return Err(NeedsEngine::NoSource(pattern));
            }
            for entry in matches {
                if entry.is_empty() || entry.ends_with('/') {
                    self.copy_folder(entry, &below, context)?;
                } else {
                    let name = entry.rsplit('/').next().unwrap_or(entry);
                    let path = if into_folder { format!("{below}{name}") } else { target.clone() };
                    self.spend(2, path.len() + entry.len())?;
                    self.copies.insert(path, entry.into());
                }
            }
        }
        Ok(())
    }

    fn copy_folder(
        &mut self,
        folder: &str,
        target: &str,
        context: &[String],
    ) -> Result<(), NeedsEngine> {
        self.spend(1, target.len() + context.len())?;
        self.folders.insert(paths::absolute("/", target));
        for (entry, rest) in context.iter().filter_map(|e| Some((e, e.strip_prefix(folder)?))) {
            self.spend(2, target.len() + 2 * entry.len())?;
            let path = paths::absolute(target, rest);
            if entry.ends_with('/') {
                self.folders.insert(path);
            } else {
                self.copies.insert(path, entry.clone());
            }
        }
        Ok(())
    }
}
