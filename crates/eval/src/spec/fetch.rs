//! Gets a published suite into the cache, with git.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use trapline_core::text::last_line;
use trapline_tasks::Loader;

use super::host::Host;
use crate::EvalError;

/// A suite that is now in the cache.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fetched {
    /// The commit that it is at.
    pub commit: String,
    /// How many cases it has.
    pub cases: usize,
}

/// The names of the suites that [`Host::fetch`] knows.
pub fn published_suites() -> impl Iterator<Item = &'static str> {
    trapline_formats::ALL.into_iter().filter_map(|benchmark| Some(benchmark.source()?.name))
}

impl Host {
    /// Clones a published suite, from its own repository or from `url`. Its name then works as a path.
    pub fn fetch(
        &self,
        name: &str,
        url: Option<&str>,
        revision: Option<&str>,
    ) -> Result<Fetched, EvalError> {
        let mut sources = trapline_formats::ALL.into_iter().filter_map(|each| each.source());
        let unknown = || EvalError::Invalid(format!("there is no published suite `{name}`"));
        let source = sources.find(|source| source.name == name).ok_or_else(unknown)?;
        let revision = revision.unwrap_or(if url.is_some() { "HEAD" } else { source.revision });
        let url = url.unwrap_or(source.repository);
        let (target, parent) = (self.suite_folder(name), self.suite_folder(""));
        let unwritable =
            |error| EvalError::Unavailable(format!("cannot write {}: {error}", target.display()));
        // The copy that is there stays until the new one is whole.
        let staging = std::fs::create_dir_all(&parent)
            .and_then(|()| tempfile::tempdir_in(&parent))
            .map_err(unwritable)?;
        let clone = staging.path().join("new");
        git(Command::new("git")
            .args(["clone", "--quiet", "--no-checkout", "-c", "core.autocrlf=false", "--", url])
            .arg(&clone))?;
        let resolve = |name: String| {
            git(in_clone(&clone).args([
                "rev-parse",
                "--verify",
                "--end-of-options",
                &format!("{name}^{{commit}}"),
            ]))
        };
        let commit = resolve(revision.into()).or_else(|_| resolve(format!("origin/{revision}")));
        let commit = commit.map_err(|_| {
            EvalError::Invalid(format!("the repository has no revision `{revision}`"))
        })?;
        git(in_clone(&clone).args(["checkout", "--quiet", "--detach", &commit]))?;
        let cases = Loader::new()
            .inspect([&clone])
            .map_err(|_| EvalError::Invalid("the repository holds no cases".into()))?
            .cases
            .len();
        let _ = std::fs::rename(&target, staging.path().join("old"));
        std::fs::rename(&clone, &target).map_err(unwritable)?;
        Ok(Fetched { commit, cases })
    }

    /// The path itself, unless there is nothing there and it is the name of a published suite.
    pub(super) fn locate(&self, suite: &Path) -> Result<PathBuf, EvalError> {
        match published_suites().find(|name| suite == Path::new(name) && !suite.exists()) {
            Some(name) if self.suite_folder(name).is_dir() => Ok(self.suite_folder(name)),
            Some(name) => Err(EvalError::Invalid(format!(
                "{name} is not here yet; run `trapline fetch {name}`"
            ))),
            None => Ok(suite.into()),
        }
    }

    fn suite_folder(&self, name: &str) -> PathBuf {
        self.cache_folder().join("suites").join(name)
    }
}

fn in_clone(clone: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(clone).args(["-c", "core.hooksPath=/dev/null"]);
    command
}

fn git(command: &mut Command) -> Result<String, EvalError> {
    let missing = |error| EvalError::Unavailable(format!("cannot run git ({error}); install it"));
    let output = command.stdin(Stdio::null()).output().map_err(missing)?;
    let said = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        let reason = said
            .lines()
            .find(|line| line.starts_with("fatal:"))
            .map_or(last_line(&said), String::from);
        return Err(EvalError::Invalid(format!("git failed: {reason}")));
    }
    Ok(last_line(&String::from_utf8_lossy(&output.stdout)))
}
