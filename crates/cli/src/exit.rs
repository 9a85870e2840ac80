//! The exit codes, and which failure gets which.

use std::fmt::Display;

use trapline_eval::EvalError;
use trapline_eval::harness::InstallError;
use trapline_eval::tasks::SuiteError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// Whatever the agent did.
    Done = 0,
    /// A gate or an audit failed. This outranks `Incomplete`.
    CheckFailed = 1,
    BadInput = 2,
    /// A trial is ungraded, or the machine lacks something.
    Incomplete = 3,
    Interrupted = 130,
}

pub type Outcome = Result<Exit, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub exit: Exit,
    pub message: String,
}

impl Failure {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, message: message.to_string() }
    }

    pub fn bad_input(message: impl Display) -> Self {
        Self::new(Exit::BadInput, message)
    }
}

impl From<SuiteError> for Failure {
    fn from(error: SuiteError) -> Self {
        Self::bad_input(error)
    }
}

impl From<InstallError> for Failure {
    fn from(error: InstallError) -> Self {
        EvalError::from(error).into()
    }
}

impl From<EvalError> for Failure {
    fn from(error: EvalError) -> Self {
        use std::io::ErrorKind::{
            AlreadyExists, NotADirectory, NotFound, PermissionDenied, ReadOnlyFilesystem,
        };
        let exit = match &error {
            EvalError::Invalid(_)
            | EvalError::Unreadable { .. }
            | EvalError::Suite(_)
            | EvalError::Route(_)
            | EvalError::Settings(_)
            | EvalError::Install(InstallError::BadVersion(_)) => Exit::BadInput,
            EvalError::Unwritable { source, .. } => match source.kind() {
                AlreadyExists | NotADirectory | NotFound | PermissionDenied
                | ReadOnlyFilesystem => Exit::BadInput,
                _ => Exit::Incomplete,
            },
            EvalError::Cancelled => Exit::Interrupted,
            _ => Exit::Incomplete,
        };
        Self::new(exit, error)
    }
}
