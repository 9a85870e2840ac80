//! Why a run could not be made or read. A trial that fails is a result, not an error.

use std::any::Any;
use std::path::{Path, PathBuf};

use tokio::task::JoinError;
use trapline_core::Run;
use trapline_harness::{InstallError, SettingsError};
use trapline_models::RouteError;
use trapline_report::files::WriteError;
use trapline_tasks::SuiteError;

/// Why a run could not be made, read or finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EvalError {
    /// A setting or an input is wrong.
    #[error("{0}")]
    Invalid(String),
    /// The machine lacks something.
    #[error("{0}")]
    Unavailable(String),
    /// A stored run cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// The cause, and what to do.
        cause: String,
    },
    /// The run's folder cannot be written.
    #[error("cannot write {}: {source}", path.display())]
    Unwritable {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: std::io::Error,
    },
    /// Some trials could not be graded again. They keep their earlier scores.
    #[error("{cause}")]
    RegradeFailed {
        /// The run as it now stands.
        run: Box<Run>,
        /// How many trials, why, and what to do.
        cause: String,
    },
    /// The work was cancelled.
    #[error("interrupted")]
    Cancelled,
    /// A suite or an `.envrc` cannot be loaded.
    #[error(transparent)]
    Suite(#[from] SuiteError),
    /// A model's id, key or price is wrong or missing.
    #[error(transparent)]
    Route(#[from] RouteError),
    /// An agent program is not installed.
    #[error(transparent)]
    Install(#[from] InstallError),
    /// An agent's file or settings cannot be read or honoured.
    #[error(transparent)]
    Settings(#[from] SettingsError),
}

impl From<WriteError> for EvalError {
    fn from(WriteError { path, source }: WriteError) -> Self {
        Self::Unwritable { path, source }
    }
}

impl EvalError {
    pub(crate) fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self::Unreadable { path: path.into(), cause: cause.to_string() }
    }

    pub(crate) fn unwritable(path: &Path, source: std::io::Error) -> Self {
        Self::Unwritable { path: path.into(), source }
    }
}

/// The result of a task, or its panic as an error.
pub(crate) fn joined<T>(task: Result<Result<T, EvalError>, JoinError>) -> Result<T, EvalError> {
    task.map_err(|error| EvalError::Unavailable(format!("a trial broke: {error}")))?
}

pub(crate) fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
