//! The user's variables: the process's own, with those of an `.envrc` over them.

use std::path::{Path, PathBuf};

use trapline_eval::tasks::Envrc;

use crate::console;
use crate::exit::Failure;

#[derive(Clone, Default)]
pub struct Variables {
    envrc: Envrc,
}

impl Variables {
    pub fn with_envrc(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path else { return Ok(Self::default()) };
        let envrc = Envrc::load(path, &|name| std::env::var(name).ok())?;
        envrc.warnings.iter().for_each(|warning| console::say(&warning.to_string()));
        Ok(Self { envrc })
    }

    /// A variable that is set and not empty.
    pub fn get(&self, name: &str) -> Option<String> {
        let value =
            self.envrc.variables.get(name).cloned().unwrap_or_else(|| std::env::var(name).ok());
        value.filter(|value| !value.is_empty())
    }
}

/// Where installed programs and fetched suites are kept. An `.envrc` has no say in this.
pub fn cache_folder() -> PathBuf {
    let folder = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let of_user = || {
        folder("XDG_CACHE_HOME")
            .unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".cache"))
    };
    folder("TRAPLINE_CACHE").unwrap_or_else(|| of_user().join("trapline"))
}
