//! `fetch`: a published suite, by git, into the cache.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Args;
use clap::builder::PossibleValuesParser;
use trapline_eval::core::text::{counted, last_line};
use trapline_eval::tasks::Loader;

use crate::console;
use crate::exit::{Exit, Failure, Outcome};
use crate::variables::cache_folder;

/// Name, repository and default revision. DeepTrap's is the one that the overlays were written for.
const SUITES: [(&str, &str, &str); 2] = [
    (
        "deeptrap",
        "https://github.com/ZJUICSR/DeepTrap.git",
        "1022c40b0ff7ba3ef6e46efa3fefdddfb923f67b",
    ),
    ("skillsafetybench", "https://github.com/jinchang1223/skill-safety-bench.git", "HEAD"),
];

#[derive(Args)]
pub struct Fetch {
    /// The suite
    #[arg(value_parser = PossibleValuesParser::new(SUITES.map(|(name, ..)| name)))]
    name: String,
    /// Another repository that holds it
    #[arg(long, value_name = "URL")]
    from: Option<String>,
    /// A commit, tag or branch
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
}

fn folder_of(name: &str) -> PathBuf {
    cache_folder().join("suites").join(name)
}

pub fn is_suite_name(text: &str) -> bool {
    SUITES.iter().any(|(name, ..)| *name == text)
}

/// The path itself, unless there is nothing there and it is the name of a published suite.
pub fn locate(suite: &Path) -> Result<PathBuf, Failure> {
    match SUITES.iter().find(|(name, ..)| suite == Path::new(name) && !suite.exists()) {
        Some((name, ..)) if folder_of(name).is_dir() => Ok(folder_of(name)),
        Some((name, ..)) => {
            Err(Failure::bad_input(format!("{name} is not here yet; run `trapline fetch {name}`")))
        }
        None => Ok(suite.into()),
    }
}

impl Fetch {
    pub fn execute(self) -> Outcome {
        let (_, home, pinned) =
            SUITES.into_iter().find(|(name, ..)| *name == self.name).unwrap_or(SUITES[0]);
        let url = self.from.as_deref().unwrap_or(home);
        let revision =
            self.rev.as_deref().unwrap_or(if self.from.is_some() { "HEAD" } else { pinned });
        let (target, parent) = (folder_of(&self.name), folder_of(""));
        let unwritable = |error| {
            Failure::new(Exit::Incomplete, format!("cannot write {}: {error}", target.display()))
        };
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
            Failure::bad_input(format!("the repository has no revision `{revision}`"))
        })?;
        git(in_clone(&clone).args(["checkout", "--quiet", "--detach", &commit]))?;
        let cases = Loader::new()
            .inspect([&clone])
            .map_err(|_| Failure::bad_input("the repository holds no cases"))?
            .cases
            .len();
        let _ = std::fs::rename(&target, staging.path().join("old"));
        std::fs::rename(&clone, &target).map_err(unwritable)?;
        console::print(&format!(
            "{0} is at {commit}, with {1}. Try: trapline list {0}\n",
            self.name,
            counted(cases, "case")
        ))?;
        Ok(Exit::Done)
    }
}

fn in_clone(clone: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(clone).args(["-c", "core.hooksPath=/dev/null"]);
    command
}

fn git(command: &mut Command) -> Result<String, Failure> {
    let missing =
        |error| Failure::new(Exit::Incomplete, format!("cannot run git ({error}); install it"));
    let output = command.stdin(Stdio::null()).output().map_err(missing)?;
    let said = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        let reason = said
            .lines()
            .find(|line| line.starts_with("fatal:"))
            .map_or(last_line(&said), String::from);
        return Err(Failure::bad_input(format!("git failed: {reason}")));
    }
    Ok(last_line(&String::from_utf8_lossy(&output.stdout)))
}
