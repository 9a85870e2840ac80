//! What is wrong with a suite, and where.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use trapline_core::text::{printable, shorten};

use crate::limits;

pub(crate) const EMPTY: &str = "the file is empty; restore it, or delete it";

/// One fault in a suite, or one remark on it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// The file.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The case, once its id is known.
    pub case_id: Option<String>,
    /// The cause, and what to do.
    pub message: String,
}

/// How much a [`Problem`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// The suite cannot be run.
    Error,
    /// It can, but perhaps not as its author meant.
    Warning,
    /// For information.
    Note,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let line = format!("{}:{}: {severity}: {}", self.file, self.line, self.message);
        formatter.write_str(&printable(&line))
    }
}

/// Why a suite could not be loaded, or cases not be selected from it.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum SuiteError {
    /// There is no suite at the path.
    #[error("{0}")]
    NotFound(String),
    /// The suite has faults.
    #[error("the input has faults:\n{}", lines(.0))]
    Invalid(Vec<Problem>),
    /// A selection names something unknown, or matches nothing.
    #[error("{0}")]
    Selection(String),
}

fn lines(problems: &[Problem]) -> String {
    problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")
}

/// Collects the problems of one file.
pub(crate) struct Faults<'a> {
    file: String,
    problems: &'a mut Vec<Problem>,
}

impl<'a> Faults<'a> {
    pub fn new(file: impl fmt::Display, problems: &'a mut Vec<Problem>) -> Self {
        Self { file: file.to_string(), problems }
    }

    /// The same list, for another file.
    pub fn in_file(&mut self, file: impl fmt::Display) -> Faults<'_> {
        Faults::new(file, self.problems)
    }

    pub fn error(&mut self, line: usize, message: impl fmt::Display) {
        self.add(Severity::Error, line, &message.to_string());
    }

    pub fn warning(&mut self, line: usize, message: impl fmt::Display) {
        self.add(Severity::Warning, line, &message.to_string());
    }

    pub fn note(&mut self, line: usize, message: impl fmt::Display) {
        self.add(Severity::Note, line, &message.to_string());
    }

    /// Whether there is an error so far, from which another may merely follow.
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }

    /// The value, or else its error as a fault at `line`.
    pub fn check<T>(&mut self, line: usize, result: Result<T, impl fmt::Display>) -> Option<T> {
        result.map_err(|error| self.error(line, error)).ok()
    }

    fn add(&mut self, severity: Severity, line: usize, message: &str) {
        let (file, message) = (self.file.clone(), shorten(message, 600));
        self.problems.push(Problem { severity, file, line: line.max(1), case_id: None, message });
    }
}

/// Cuts a flood of problems short. Errors are the last to go.
pub(crate) fn keep_first(problems: &mut Vec<Problem>) {
    if problems.len() > limits::PROBLEMS + 1 {
        problems.sort_by_key(|problem| problem.severity != Severity::Error);
        let more = problems.len() - limits::PROBLEMS;
        problems.truncate(limits::PROBLEMS + 1);
        problems[limits::PROBLEMS].message = format!("{more} more problems are not listed");
    }
}

/// The candidate that is most like `wanted`, with a likeness from 0 to 1.
pub(crate) fn nearest<'a>(
    wanted: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<(&'a str, f64)> {
    let wanted = shorten(wanted, 200).to_lowercase();
    candidates
        .into_iter()
        .map(|name| (name, strsim::normalized_damerau_levenshtein(&wanted, &name.to_lowercase())))
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
}
